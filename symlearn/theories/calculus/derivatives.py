"""Derivatives and gradients."""

from ...kernel.binding import fresh, lam, open_with, substitute
from ...kernel.build import ONE, all_of, between, eq, exists, forall, provided
from ...kernel.errors import require
from ...kernel.signature import averaged, body_at, declare
from ...kernel.terms import BOOL, REAL, Claim, Sort, Term, node
from ...kernel.theorem import parts, rule
from .differentials import Differentials
from .limits import near


def _derivative(function: Term, point: Term) -> Sort:
    return averaged(body_at(function, point, "value", "real"))


def _gradient(function: Term, point: Term) -> Sort:
    body_at(function, point, "scalar", "matrix")
    return point.sort


def at_a_point(function: Term, point: Term) -> Sort:
    """The sort of a claim about a function at a number or a matrix."""
    body_at(function, point, "value", "real", "matrix")
    return BOOL


def _differentiable(function: Term, point: Term) -> Term:
    return node("differentiable", function, point)


def around(claim: Claim, function: Term, point: Term) -> Term:
    return near(claim, "+-", function, point, at_point=True)


declare("derivative", "lambda scalar", _derivative, domain=_differentiable, reads=around)
declare("gradient", "lambda matrix", _gradient, domain=_differentiable, reads=around)
declare("differentiable", "lambda value", at_a_point, reads=around)


@rule
def differentiate(function: Term, point: Term, direction: Term) -> Term:
    """Where each part is differentiable, so is the whole, and the usual rules give its derivative, or its gradient's
    product with a direction.

    Warrant: the sum, product and chain rules; the slopes of the scalar functions, of an inverse and of a determinant
    (Jacobi's formula); that of an integral in its end, where the integrand is continuous.
    """
    smooth = node("differentiable", function, point)
    scalar = function.data == REAL
    require(direction == ONE if scalar else direction.sort == function.data, "the direction does not fit the variable")
    x = fresh(function.data)
    condition, rate = Differentials(x, direction).of(open_with(function, x))
    slope = node("derivative", function, point) if scalar else node("dot", node("gradient", function, point), direction)
    return substitute(provided(condition, smooth & eq(slope, rate)), {x: point})


@rule
def persists(term: Term) -> Term:
    """A strict inequality between differentiable functions that holds at a point holds near it.
    Warrant: a differentiable function is continuous."""
    function, point = parts(term, "eventually")
    require(term.data in ("+", "-", "+-"), "infinity is not a point")
    x = fresh(function.data)
    condition = Differentials(x, ONE if x.sort == REAL else x).persists(open_with(function, x))
    return substitute(condition, {x: point}) >> term


@rule
def agree_nearby(term: Term, other: Term) -> Term:
    """Functions that agree near a point have the same limit there. If they agree at the point too, they have the same
    derivative. Warrant: both are local."""
    function, point = parts(term, "derivative", "gradient", "differentiable", "limit", "converges", "grows", "falls")
    agree = lam(function.data, lambda x: eq(open_with(function, x), open_with(other, x)))
    conditions = [node("eventually", agree, point, data=term.data or "+-")]
    if term.data is None:
        conditions.append(open_with(agree, point))
    require(other.data == function.data, "the functions have different domains")
    return all_of(conditions) >> eq(term, term.with_args(other, point))


@rule
def mean_value(function: Term, a: Term, b: Term) -> Term:
    """f(b) − f(a) = f′(c)(b − a) for some c strictly between, if a < b and the real f is differentiable on [a, b].
    Warrant: the mean value theorem."""
    smooth = forall(REAL, lambda x: between(a, x, b) >> node("differentiable", function, x))
    rise = open_with(function, b) - open_with(function, a)
    require(rise.sort.scalar, "the mean value theorem is about real functions")

    def slope_at(c: Term) -> Term:
        return all_of([a < c, c < b, eq(rise, node("derivative", function, c) * (b - a))])

    return ((a < b) & smooth) >> exists(REAL, slope_at, "c")


@rule
def eventually_follows(term: Term, *others: Term) -> Term:
    """What follows at each point from things that hold eventually, in the same approach, holds eventually.
    Warrant: two neighbourhoods meet in one."""
    function, point = parts(term, "eventually")
    for other in others:
        same = parts(other, "eventually")[1] == point and (other.data, other.args[0].data) == (term.data, function.data)
        require(same, "the approaches differ")
    follows = forall(function.data, lambda x: all_of(open_with(o.args[0], x) for o in others) >> open_with(function, x))
    return all_of([follows, *others]) >> term
