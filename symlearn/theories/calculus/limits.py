"""Limits: their definition, continuity, l'Hôpital's rule and the series of exp."""

from collections.abc import Callable

from ...kernel.binding import bind, fresh, lam, open_with
from ...kernel.build import TRUE, ZERO, all_of, eq, exp, forall, ne, provided
from ...kernel.errors import RuleError, require
from ...kernel.signature import binder, body_at, declare, sorted_as
from ...kernel.terms import BOOL, INT, REAL, Claim, Sort, Term, node
from ...kernel.theorem import parts, rule
from ..functions import FUNCTIONS

APPROACHES = ("+", "-", "+-", "oo", "-oo")  # towards an infinity, the point is ignored


def _approaching(result: Sort, kind: str) -> Callable[..., Sort]:
    def infer(side: str, function: Term, point: Term) -> Sort:
        # An integer can only go to infinity, and a matrix has no sides.
        domains = {"oo": "real int", "+-": "real matrix"}.get(side, "real").split()
        body_at(function, point, kind, *domains)
        return sorted_as(result, side in APPROACHES, "{!r} is none of {}", side, APPROACHES)

    return infer


def near(claim: Claim, side: str, function: Term, point: Term, *, at_point: bool = False) -> Term:
    """There are always points nearby, so what does not mention the variable is said outright."""
    x = fresh(function.data)
    whole = claim(x)
    conjuncts = whole.args if whole.op == "and" else (whole,)
    fixed, moving = (all_of(part for part in conjuncts if (x in part.free) == moves) for moves in (False, True))
    if moving == TRUE:
        return fixed
    nearby = node("eventually", bind(x, moving, function.hint), point, data=side)
    return all_of([claim(point) if at_point else fixed, nearby])


def _converges(side: str, function: Term, point: Term) -> Term:
    return node("converges", function, point, data=side)


def partial_sums(function: Term, low: Term) -> Term:
    return node("limit", lam(INT, lambda n: node("sum", function, low, n), "N"), ZERO, data="oo")


# The data is one of APPROACHES, and the point itself is left out.
declare("limit", "data lambda scalar", _approaching(REAL, "scalar"), domain=_converges, reads=near)
declare("converges grows falls", "data lambda scalar", _approaching(BOOL, "scalar"), reads=near)  # to a number, ∞, −∞
declare("eventually", "data lambda value", _approaching(BOOL, "bool"), reads=near)
declare("series", "lambda int", binder(REAL, "scalar", "int"), definition=partial_sums, transparent=True)


def _along(term: Term, op: str, function: Term) -> Term:
    """Another statement about the same approach."""
    return node(op, function, term.args[1], data=term.data)


def _eventually(term: Term, claim: Callable[[Term], Term]) -> Term:
    return _along(term, "eventually", lam(term.args[0].data, claim, term.args[0].hint))


def tends(term: Term, function: Term, value: Term) -> Term:
    """That the function has this limit, on the approach of the term."""
    return _along(term, "converges", function) & eq(_along(term, "limit", function), value)


def continuous(function: Term, point: Term) -> Term:
    limit = node("limit", function, point, data="+-")
    return node("differentiable", function, point) | tends(limit, function, open_with(function, point))


@rule
def approach(term: Term, bound: Term) -> Term:
    """The variable ends up beyond any bound, or on its side of the point. Warrant: definition of an approach."""
    _, point = parts(term, "eventually", "limit", "converges", "grows", "falls")
    beyond = {"oo": lambda x: bound < x, "-oo": lambda x: x < bound, "+": lambda x: point < x, "-": lambda x: x < point}
    return _eventually(term, beyond.get(term.data, lambda x: ne(x, point)))


@rule
def limit_definition(term: Term, value: Term) -> Term:
    """f tends to L just when it ends up within any ε > 0 of it. Warrant: definition; limits are unique."""
    function, _ = parts(term, "limit")

    def within(eps: Term) -> Term:
        return (eps > 0) >> _eventually(term, lambda x: node("abs", open_with(function, x) - value) < eps)

    return eq(tends(term, function, value), forall(REAL, within))


@rule
def infinite_limit(term: Term) -> Term:
    """f tends to ∞ just when it ends up above any bound, and to −∞ just when below. Warrant: definition."""
    function, _ = parts(term, "grows", "falls")
    relation = "gt" if term.op == "grows" else "lt"
    return eq(term, forall(REAL, lambda m: _eventually(term, lambda x: node(relation, open_with(function, x), m))))


@rule
def continuity(term: Term) -> Term:
    """A limit passes inside a sum, a product, or a function that is continuous there, if the arguments converge.
    Warrant: the limit laws."""
    function, point = parts(term, "limit")
    x = fresh(function.data)
    body = open_with(function, x)
    if x not in body.free or (body == x and term.data in ("+", "-", "+-")):
        return tends(term, function, point if body == x else body)
    require(body.args and all(arg.sort.scalar for arg in body.args), "no law gives this limit")
    inner = [bind(x, arg, function.hint) for arg in body.args]
    limits = [_along(term, "limit", f) if x in arg.free else arg for f, arg in zip(inner, body.args, strict=True)]
    converge = [_along(term, "converges", f) for f, arg in zip(inner, body.args, strict=True) if x in arg.free]
    conditions = all_of([*converge, _continuous_at(term, body.op, inner[0], limits)])
    return provided(conditions, tends(term, function, body.with_args(*limits)))


def _continuous_at(term: Term, op: str, first: Term, limits: list[Term]) -> Term:
    if op in ("add", "mul", "abs", "max", "min"):
        return TRUE
    if op == "pow":
        base, exponent = limits
        if exponent.op == "num" and exponent.sort == INT:
            return TRUE if exponent.data >= 0 else ne(base, 0)
        return (base > 0) | ((exponent > 0) & _eventually(term, lambda x: open_with(first, x) >= 0))
    if op in FUNCTIONS and FUNCTIONS[op].slope:
        return FUNCTIONS[op].smooth(*limits)
    raise RuleError(f"{op} is not known to be continuous")


@rule
def lhopital(term: Term, top: Term, bottom: Term) -> Term:
    """For a real variable, f/g has the limit of f′/g′, finite or not, if that has one.

    f and g must both tend to 0, or g to ∞. They must end up differentiable, with g′ ≠ 0. Warrant: l'Hôpital's rule.
    """
    parts(term, "limit", "grows", "falls")
    require(term.args[0].data == top.data == bottom.data == REAL, "the variable must be real")
    quotient = lam(REAL, lambda x: open_with(top, x) / open_with(bottom, x))
    require(term.args[0] == quotient, "the function is not this quotient")
    slopes = lam(REAL, lambda x: node("derivative", top, x) / node("derivative", bottom, x))
    smooth = _eventually(
        term,
        lambda x: all_of(
            [*(node("differentiable", f, x) for f in (top, bottom)), ne(node("derivative", bottom, x), 0)]
        ),
    )
    indeterminate = (tends(term, top, ZERO) & tends(term, bottom, ZERO)) | _along(term, "grows", bottom)
    if term.op == "limit":
        same = tends(term, quotient, _along(term, "limit", slopes))
        return all_of([smooth, indeterminate, _along(term, "converges", slopes)]) >> same
    return all_of([smooth, indeterminate, _along(term, term.op, slopes)]) >> term


@rule
def along_integers(term: Term) -> Term:
    """What holds for all large reals holds for all large integers. Warrant: integers are reals."""
    function, _ = parts(term, "eventually")
    require(function.data == REAL and term.data == "oo", "only a real variable that goes to ∞ passes the integers")
    return term >> _along(term, "eventually", lam(INT, lambda n: open_with(function, n), function.hint))


@rule
def composition(term: Term, growth: Term) -> Term:
    """What holds for all large reals, or integers, ends up holding of a function that tends to ∞.
    Warrant: definition of an approach."""
    claim, function = parts(term, "eventually")[0], parts(growth, "grows")[0]
    require(term.data == "oo", "the claim must be about all large numbers")
    return (term & growth) >> _eventually(growth, lambda x: open_with(claim, open_with(function, x)))


@rule
def exponential_series(x: Term) -> Term:
    """exp x is the sum of xᵏ/k! from k = 0. Warrant: definition of exp."""
    terms = lam(INT, lambda k: x**k / node("factorial", k), "k")
    partial = lam(INT, lambda n: node("sum", terms, ZERO, n), "N")
    return tends(node("limit", partial, ZERO, data="oo"), partial, exp(x))
