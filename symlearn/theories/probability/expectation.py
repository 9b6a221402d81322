"""Almost-sure facts, expectation and conditional expectation."""

from ...kernel.binding import lam, open_with
from ...kernel.build import all_of, eq, expect, for_range, forall, integrable, magnitude, provided, surely
from ...kernel.errors import require
from ...kernel.signature import averaged, declare
from ...kernel.terms import INT, REAL, Term, node
from ...kernel.theorem import Sequent, Theorem, parts, rule
from ..linearity import distribute
from .measurability import determined_by

declare("expect", "value", averaged, freezes=True, integrands=lambda x: [x])
# Given a variable, or a tuple of them.
declare("cond", "value any", averaged, freezes=True, random=True, integrands=lambda x, _: [x])
declare("prob", "bool", REAL, freezes=True, definition=lambda event: expect(node("indicator", event)))
declare(
    "expect_given",
    "value bool",
    averaged,
    freezes=True,
    definition=lambda x, event: expect(node("indicator", event) * x) / node("prob", event),
    transparent=True,
)
declare(
    "variance",
    "scalar",
    REAL,
    freezes=True,
    definition=lambda x: expect((x - expect(x)) ** 2),
    integrands=lambda x: [x, x**2],
)
declare(
    "covariance",
    "scalar scalar",
    REAL,
    freezes=True,
    definition=lambda x, y: expect((x - expect(x)) * (y - expect(y))),
    integrands=lambda x, y: [x, y, x * y],
)


def _almost(formula: Term) -> Term:
    return node("almost_surely", formula)


@rule
def almost_surely(theorem: Theorem) -> Sequent:
    """From Γ, φ ⊢ ψ with Γ not random, infer Γ, AS φ ⊢ AS ψ. Warrant: finitely many null sets make a null set."""
    return frozenset(map(surely, theorem.hypotheses)), _almost(theorem.conclusion)


@rule
def certain(theorem: Theorem) -> Term:
    """What is not random, and holds almost surely, holds. Warrant: P(Ω) = 1."""
    (formula,) = parts(theorem.conclusion, "almost_surely")
    require(not formula.random, "an almost-sure fact may fail at a given outcome")
    return formula


@rule
def countably_many(claims: Term) -> Term:
    """Almost-sure facts, one for each integer, hold together almost surely. Warrant: countable additivity."""
    (function,) = parts(claims, "forall")
    require(function.data == INT, "only countably many null sets make a null set")
    return forall(INT, lambda i: _almost(open_with(function, i))) >> _almost(claims)


@rule
def almost_equal(term: Term, other: Term) -> Term:
    """Variables that agree almost surely have the same integrability, mean and conditional mean.
    Warrant: the integral ignores null sets."""
    body, *given = parts(term, "expect", "cond", "integrable")
    return _almost(eq(body, other)) >> surely(eq(term, node(term.op, other, *given)))


@rule
def expectation_nonnegative(term: Term) -> Term:
    """An integrable X ≥ 0 has a nonnegative mean, conditional or not. E X is 0 only if X is 0 almost surely.
    Warrant: positivity of the integral."""
    body = parts(term, "expect", "cond")[0]
    vanishes = eq(expect(body), 0) >> _almost(eq(body, 0))
    return (integrable(body) & _almost(body >= 0)) >> (surely(term >= 0) & vanishes)


@rule
def dominated(variable: Term, bound: Term) -> Term:
    """What is almost surely no larger in size than an integrable variable is integrable.
    Warrant: monotonicity of the integral."""
    return (integrable(bound) & _almost(magnitude(variable) <= magnitude(bound))) >> integrable(variable)


@rule
def tower(term: Term) -> Term:
    """E E[Y | X] = E Y, for an integrable Y. Warrant: definition of conditional expectation."""
    body, _ = parts(term, "cond")
    return integrable(body) >> (integrable(term) & eq(expect(term), expect(body)))


@rule
def coarser_tower(term: Term) -> Term:
    """E[E[Y | X] | W] = E[Y | W], if Y is integrable and X determines W. Warrant: the tower property."""
    inner, coarse = parts(term, "cond")
    body, fine = parts(inner, "cond")
    return all_of([integrable(body), determined_by(coarse, fine)]) >> _almost(eq(term, node("cond", body, coarse)))


@rule
def take_out_known(term: Term) -> Term:
    """E[c Y | X] = c E[Y | X], if Y and c Y are integrable and X determines c. Warrant: taking out what is known."""
    body, given = parts(term, "cond")
    require(len(parts(body, "mul", "scale", "matmul")) == 2, "write the variable as a product of two factors")
    known, rest = body.args
    conditions = all_of([integrable(body), integrable(rest), determined_by(known, given)])
    return conditions >> _almost(eq(term, body.with_args(known, node("cond", rest, given))))


@rule
def expectation_linear(term: Term, *unsplit: Term) -> Term:
    """E(a X + Y + c) = a E X + E Y + c, conditional or not, if X and Y are integrable and a and c are not random.
    Warrant: linearity of the integral; E 1 = 1."""
    body, *given = parts(term, "expect", "cond")
    pieces = []

    def whole(part: Term) -> Term:
        if not part.random:
            return part
        pieces.append(integrable(part))
        return node(term.op, part, *given)

    linear = eq(term, distribute(body, lambda part: part.random, whole, set(unsplit)))
    return provided(all_of(pieces), integrable(body) & surely(linear))


@rule
def expectation_of_sum(term: Term) -> Term:
    """E Σ f(i) = Σ E f(i), conditional or not, over a finite range that is not random, if each term is integrable.
    Warrant: linearity of the integral."""
    body, *given = parts(term, "expect", "cond")
    function, low, high = parts(body, "sum")
    require(not low.random and not high.random, "the range of the sum is random")
    termwise = lam(INT, lambda i: node(term.op, open_with(function, i), *given), function.hint)
    each = for_range(low, high, lambda i: integrable(open_with(function, i)))
    return each >> (integrable(body) & surely(eq(term, node("sum", termwise, low, high))))
