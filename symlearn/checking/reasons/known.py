"""The results that a proof may contain, by their proofs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...kernel.theorem import Theorem
from .. import registry
from .grounds import Known


def results() -> list[Any]:
    """The theorems and lemmas of the courses and of the user."""
    return list(
        dict.fromkeys([*registry.catalogue._results.values(), *registry.catalogue._lemmas, *registry.defined.values()])
    )


def known_proofs(cited: Iterable[Any] = ()) -> dict[Theorem, Known]:
    """Nothing is proved for this: what a proof contains has been proved already."""
    found = {}
    for source in dict.fromkeys([*cited, *results()]):
        title = getattr(source, "title", "")
        variants = [source, *vars(source).get("_variants", {}).values()]
        for part in (part for each in variants for part in (vars(each).get("parts", ()) if title else [each])):
            if (checked := vars(part).get("_attempted")) and checked.proof:
                found[checked.proof] = Known(source, title, checked.chain.statement)
    return found
