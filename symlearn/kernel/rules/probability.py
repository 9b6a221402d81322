"""Almost-sure facts, expectation and conditional expectation. Linearity is in linearity.py."""

from ..binding import open_with
from ..build import all_of, eq, expect, forall, integrable, magnitude, surely
from ..errors import require
from ..measurability import determined_by
from ..terms import INT, Term, node
from ..theorem import Sequent, Theorem, parts, rule


def _almost(formula: Term) -> Term:
    return node("almost_surely", formula)


@rule
def almost_surely(theorem: Theorem) -> Sequent:
    """From Γ, φ ⊢ ψ with Γ not random, infer Γ, AS φ ⊢ AS ψ."""
    return frozenset(map(surely, theorem.hypotheses)), _almost(theorem.conclusion)


@rule
def certain(theorem: Theorem) -> Term:
    """What is not random, and holds almost surely, holds."""
    (formula,) = parts(theorem.conclusion, "almost_surely")
    require(not formula.random, "an almost-sure fact may fail at a given outcome")
    return formula


@rule
def countably_many(claims: Term) -> Term:
    """Countably many almost-sure facts hold together almost surely."""
    (function,) = parts(claims, "forall")
    require(function.data == INT, "only countably many null sets make a null set")
    return forall(INT, lambda i: _almost(open_with(function, i))) >> _almost(claims)


@rule
def almost_equal(term: Term, other: Term) -> Term:
    """Variables that agree almost surely have the same integrability, mean and conditional mean."""
    body, *given = parts(term, "expect", "cond", "integrable")
    return _almost(eq(body, other)) >> surely(eq(term, node(term.op, other, *given)))


@rule
def expectation_nonnegative(term: Term) -> Term:
    """A nonnegative variable has a nonnegative mean, conditional or not; its mean is 0 only if it is 0."""
    body = parts(term, "expect", "cond")[0]
    vanishes = eq(expect(body), 0) >> _almost(eq(body, 0))
    return (integrable(body) & _almost(body >= 0)) >> (surely(term >= 0) & vanishes)


@rule
def dominated(variable: Term, bound: Term) -> Term:
    """What is no larger in size than an integrable variable is integrable."""
    return (integrable(bound) & _almost(magnitude(variable) <= magnitude(bound))) >> integrable(variable)


@rule
def tower(term: Term) -> Term:
    """E E[Y | X] = E Y."""
    body, _ = parts(term, "cond")
    return integrable(body) >> (integrable(term) & eq(expect(term), expect(body)))


@rule
def coarser_tower(term: Term) -> Term:
    """E[E[Y | X] | W] = E[Y | W], for a W that X determines."""
    inner, coarse = parts(term, "cond")
    body, fine = parts(inner, "cond")
    return all_of([integrable(body), determined_by(coarse, fine)]) >> _almost(eq(term, node("cond", body, coarse)))


@rule
def take_out_known(term: Term) -> Term:
    """E[c Y | X] = c E[Y | X], for a c that X determines."""
    body, given = parts(term, "cond")
    require(len(parts(body, "mul", "scale", "matmul")) == 2, "write the variable as a product of two factors")
    known, rest = body.args
    conditions = all_of([integrable(body), integrable(rest), determined_by(known, given)])
    return conditions >> _almost(eq(term, body.with_args(known, node("cond", rest, given))))
