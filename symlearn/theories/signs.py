"""Random signs exist, whatever else is random."""

from ..kernel.binding import apply, lam
from ..kernel.build import ONE, forall
from ..kernel.errors import require
from ..kernel.terms import INT, REAL, Term, function_sort, node
from ..kernel.theorem import Sequent, Theorem, rule
from .laws import Named, has_law


def random_signs(signs: Term, others: Term) -> list[Term]:
    """That the sequence is of i.i.d. signs, and is independent of the others."""
    return [
        node("mutual", lam(INT, lambda i: apply(signs, i), "i")),
        forall(INT, lambda i: node("same_law", apply(signs, i), apply(signs, ONE)), "i"),
        forall(INT, lambda i: has_law(apply(signs, i), Named("rademacher", ())), "i"),
        node("independent", signs, others),
    ]


@rule
def new_signs(theorem: Theorem, signs: Term, others: Term) -> Sequent:
    """Drop the hypotheses that a new sequence is of i.i.d. random signs, independent of the others.

    It must occur nowhere else in the theorem. Warrant: the product of the probability space with that of tossing a coin
    has one, and nothing else changes there.
    """
    require(signs.op == "var" and signs.random and signs.sort == function_sort(INT, REAL), "name a random sequence")
    rest = theorem.hypotheses.difference(random_signs(signs, others))
    elsewhere = (others, theorem.conclusion, *rest)
    require(all(signs not in term.free for term in elsewhere), "the signs are not new: they occur elsewhere")
    return rest, theorem.conclusion
