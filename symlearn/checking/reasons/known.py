"""The results that a proof may contain, by their proofs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...kernel.theorem import Theorem
from .. import registry
from .grounds import Known


def known_proofs(cited: Iterable[Any], own: Theorem | None = None) -> dict[Theorem, Known]:
    """Those of the courses, of the user, and of what is cited. What a proof contains has been proved already.

    The proof of a theorem in one step is that step's `own`, and is no reason for it.
    """
    catalogue, found = registry.catalogue, {}
    for source in dict.fromkeys([*cited, *catalogue._results.values(), *catalogue._lemmas, *registry.defined.values()]):
        title = getattr(source, "title", "")
        variants = [source, *vars(source).get("_variants", {}).values()]
        for part in (part for each in variants for part in (vars(each).get("parts", ()) if title else [each])):
            if (checked := vars(part).get("_attempted")) and checked.proof not in (None, own):
                found[checked.proof] = Known(source, title, checked.chain.statement)
    return found
