"""Continuous functions and closed sets, of numbers or matrices, and the extreme value theorem."""

from ...kernel.binding import apply, bind, fresh, lam, open_with, substitute
from ...kernel.build import TRUE, all_of, exists, for_range, forall, index_range, magnitude, ne, provided
from ...kernel.definitions import definition
from ...kernel.errors import check_time
from ...kernel.signature import binder, declare
from ...kernel.terms import BOOL, INT, REAL, Term, node
from ...kernel.theorem import parts, rule
from ..functions import FUNCTIONS
from ..minimisers import attains, no_worse
from .derivatives import around, at_a_point

_CONTINUOUS = (
    "add",
    "mul",
    "scale",
    "matmul",
    "transpose",
    "trace",
    "dot",
    "det",
    "norm",
    "opnorm",
    "abs",
    "max",
    "min",
)


def _epsilon_delta(function: Term, point: Term) -> Term:
    def within(eps: Term, delta: Term) -> Term:
        def close(y: Term) -> Term:
            return (magnitude(y - point) < delta) >> (magnitude(apply(function, y) - apply(function, point)) < eps)

        return (delta > 0) & forall(function.data, close, "y")

    return forall(REAL, lambda eps: (eps > 0) >> exists(REAL, lambda delta: within(eps, delta), "delta"), "epsilon")


def _has_its_limit_points(member: Term) -> Term:
    def approached(x: Term, eps: Term) -> Term:
        return (eps > 0) >> exists(member.data, lambda y: apply(member, y) & (magnitude(y - x) < eps), "y")

    return forall(member.data, lambda x: forall(REAL, lambda eps: approached(x, eps), "epsilon") >> apply(member, x))


declare("continuous", "lambda value", at_a_point, definition=_epsilon_delta, reads=around)
declare("closed", "lambda", binder(BOOL, "bool", "real", "matrix"), definition=_has_its_limit_points)


def _continuous(term: Term, x: Term) -> Term:
    """A condition, about the point x alone, under which the term is continuous in x."""
    check_time()
    op, args = term.op, term.args
    moving = [k for k, arg in enumerate(args) if x in arg.free]
    if not moving:
        return TRUE
    if op in _CONTINUOUS or (op == "entry" and moving == [0]):
        return all_of(_continuous(args[k], x) for k in moving)
    if op == "pow":
        base, exponent = args
        whole = exponent.op == "num" and exponent.sort == INT
        inside = (TRUE if exponent.data >= 0 else ne(base, 0)) if whole else base > 0
        return all_of([_continuous(base, x), _continuous(exponent, x), inside])
    if op in FUNCTIONS and FUNCTIONS[op].slope:
        return all_of([_continuous(args[0], x), FUNCTIONS[op].smooth(args[0])])
    if op == "sum" and moving == [0]:
        return for_range(args[1], args[2], lambda i: _continuous(open_with(args[0], i), x))
    if op in ("inf", "sup") and moving == [0]:
        ends = index_range(i := fresh(args[0].data), apply(args[1], i))
        if ends and ends[0].sort == ends[1].sort == INT:  # between other ends there may be no integer
            return (ends[0] <= ends[1]) & for_range(*ends, lambda k: _continuous(open_with(args[0], k), x))
    if (meaning := definition(term)) is not None:
        return _continuous(meaning, x)
    if op == "apply" and moving == [1] and args[0].sort.parts[0].kind in ("real", "matrix"):
        outer = lam(args[0].sort.parts[0], lambda y: node("apply", args[0], y), "u")
        return all_of([_continuous(args[1], x), _is_continuous(outer, args[1])])
    return _is_continuous(bind(x, term), x)


def _is_continuous(function: Term, point: Term) -> Term:
    return node("continuous", function, point) | node("differentiable", function, point)


@rule
def continuous_parts(term: Term) -> Term:
    """Sums, products, norms, finite maxima and compositions of continuous functions are continuous.
    Warrant: the limit laws; a differentiable function is continuous."""
    function, point = parts(term, "continuous")
    x = fresh(function.data)
    return provided(substitute(_continuous(open_with(function, x), x), {x: point}), term)


def _closed(formula: Term, x: Term) -> Term:
    """A condition under which the x that meet the formula make a closed set."""
    check_time()
    op, args = formula.op, formula.args
    if x not in formula.free:
        return TRUE
    if op in ("and", "or"):
        return all_of(_closed(arg, x) for arg in args)
    if op == "implies" and x not in args[0].free:
        return provided(args[0], _closed(args[1], x))
    if op == "forall":
        return forall(args[0].data, lambda y: _closed(open_with(args[0], y), x))
    if op == "le" or (op == "eq" and args[0].sort.kind in ("int", "real", "matrix")):
        return forall(x.sort, lambda y: substitute(all_of(_continuous(arg, x) for arg in args), {x: y}))
    meaning = definition(formula)
    return node("closed", bind(x, formula)) if meaning is None else _closed(meaning, x)


@rule
def closed_parts(term: Term) -> Term:
    """Finite unions and any intersections of sets f ≤ g and f = g are closed, for continuous f and g.
    Warrant: preimages of closed sets."""
    (member,) = parts(term, "closed")
    x = fresh(member.data)
    return provided(_closed(open_with(member, x), x), term)


@rule
def extreme_value(term: Term, start: Term) -> Term:
    """A continuous function attains its infimum or supremum on a closed set, if the members that do at least as well as
    some one member are bounded. Warrant: the extreme value theorem."""
    value, member = parts(term, "inf", "sup")

    def within(radius: Term) -> Term:
        return forall(value.data, lambda x: (apply(member, x) & no_worse(term, x, start)) >> (magnitude(x) <= radius))

    continuous = forall(value.data, lambda x: apply(member, x) >> node("continuous", value, x))
    conditions = [apply(member, start), node("closed", member), continuous, exists(REAL, within, "r")]
    return node("and", *conditions) >> exists(value.data, lambda x: attains(term, x), value.hint)
