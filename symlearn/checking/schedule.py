"""The order in which a claim is put to the provers, the refuters and the known theorems."""

from typing import Literal, NamedTuple

from ..kernel.terms import Term
from ..language.roles import SAMPLE, role_of


class Turn(NamedTuple):
    method: Literal["prove", "refute", "cite", "look up"]
    level: int  # a prover's depth or a refuter's effort; to look up, 0 for the general tools and 1 for the rest
    share: float  # of the time that is left


def turns(claim: Term, *, citing: bool, expect_proof: bool) -> list[Turn]:
    """Cheap methods of both kinds come first. Each long proof attempt leaves time for the refuters."""
    harder = [Turn("refute", 2, 0.7), Turn("prove", 3, 0.5), Turn("refute", 3, 1)]
    if citing:
        return [Turn("cite", 0, 0.85), Turn("refute", 1, 1), Turn("prove", 2, 0.4), *harder]
    if expect_proof:
        order = [Turn("prove", 0, 0.3), Turn("prove", 1, 0.5), Turn("refute", 0, 1), Turn("prove", 2, 0.6)]
        order += [Turn("refute", 1, 1), Turn("look up", 0, 0.7)]
    else:
        order = [Turn("refute", 0, 1), Turn("prove", 0, 0.3), Turn("refute", 1, 1), Turn("prove", 1, 0.3)]
        order += [Turn("look up", 0, 0.9), Turn("prove", 2, 0.7)][:: 1 if _is_tail_bound(claim) else -1]
    order += harder
    early = 3 if _is_tail_bound(claim) else 4
    order.insert(early if _is_about_learning(claim) else -1, Turn("look up", 1, 0.7))
    return order


def _is_tail_bound(claim: Term) -> bool:
    """Such a claim is more often an instance of a theorem than a routine step."""
    return any(part.op == "prob" or (part.op == "expect" and part.args[0].op == "exp") for part in claim.subterms())


def _is_about_learning(claim: Term) -> bool:
    return any(role_of(part) == SAMPLE for part in claim.subterms())
