"""x_i as an entry of the bold x, and a_{ij} or A_{ij} as one of the bold A."""

from __future__ import annotations

from ...kernel.build import ONE
from ...kernel.terms import Term
from ..syntax.labels import bold_wholes
from ..syntax.tree import Node, key, number, spelled, symbol
from .reading import Reading
from .sorts import is_declared


def bold_whole(r: Reading, name: Node) -> Term | None:
    """The vector or matrix, if it is in the formula or defined, and the light letter has no meaning of its own."""
    family, light, indices = key(name), name.args[0], name.args[1:]
    is_taken = any(is_declared(r, own) or r.known.about(own, "random", "vector") for own in (family, key(light)))
    if not r.guesses.opaque or is_taken or light in r.bound or number(0) in indices:
        return None
    if family in r.usage.transposed or key(light) in r.usage.bare:
        return None
    for bold in bold_wholes(family):
        is_defined = any(not fact.parameters for fact in r.known.about(bold, "definition") if fact not in r.unfolding)
        is_present = bold in r.usage.bare or symbol(bold) in r.bound or is_defined
        is_listed = any(family in r.known.unfolded(fact.tree) for fact in r.known.about(bold, "definition"))
        if not is_present or is_listed or bold + "_" in r.guesses.sequences:
            continue
        whole = r.term(symbol(bold))
        if whole.sort.shape and sum(size != ONE for size in whole.sort.shape) == len(indices):
            r.caveat(f"{spelled(family)} is an entry of {bold}", default=True)
            return whole
    return None
