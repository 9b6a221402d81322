"""Forward differentiation of terms.

It does not use the kernel's `differentials`, on purpose: a gradient that was proved by those rules would otherwise be
tested against itself. It also has another job. It gives no condition of smoothness, as `calculus` looks for kinks
numerically, and it differentiates under an expectation, which is a finite sum here.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from ...kernel.binding import bind, fresh, lam, substitute
from ...kernel.build import ONE, eq, ite, log, total, zero
from ...kernel.definitions import definition
from ...kernel.terms import INT, REAL, Term, node
from ...theories.functions import FUNCTIONS
from ..errors import NotComputable
from ..formulas import opened

_LINEAR = ("transpose", "trace", "entry", "expect", "expect_given", "cond")  # in their first argument
_MULTILINEAR = ("mul", "scale", "matmul", "dot")


class NoFormula(NotComputable):
    """Difference quotients must serve."""


@lru_cache(maxsize=1024)
def differential(function: Term) -> tuple[Term, Term]:
    """A variable for a direction, and the rate at which the lambda's body changes in that direction."""
    name, body = opened(function)
    direction = fresh(name.sort)

    @cache
    def d(term: Term) -> Term:
        if name not in term.free:
            return zero(term.sort)
        return direction if term == name else _change(term, d, name)

    return direction, d(body)


def _change(term: Term, d: Callable[[Term], Term], name: Term) -> Term:
    op, args = term.op, term.args
    if op in ("add", "table"):
        return term.with_args(*map(d, args))
    if op in _MULTILINEAR:
        moving = [k for k, part in enumerate(args) if name in part.free]
        return total(term.with_args(*args[:k], d(args[k]), *args[k + 1 :]) for k in moving)
    if op in _LINEAR and all(name not in part.free for part in args[1:]):
        return term.with_args(d(args[0]), *args[1:])
    if op in ("sum", "matrix") and all(name not in part.free for part in args[1:]):
        return term.with_args(_inside(args[0], d), *args[1:])
    if op in _RULES:
        return _RULES[op](term, d)
    if op in FUNCTIONS and (slope := FUNCTIONS[op].slope) is not None:
        return slope(args[0]) * d(args[0])
    if (meaning := definition(term)) is not None:
        return d(meaning)
    raise NoFormula(f"there is no formula for the derivative of {op}")


def _inside(function: Term, d: Callable[[Term], Term]) -> Term:
    index, body = opened(function)
    return bind(index, _inside(body, d) if body.op == "lambda" else d(body))


def _power(term: Term, d: Callable[[Term], Term]) -> Term:
    base, exponent = term.args
    if base.op == "norm" and exponent.op == "num" and exponent.data == 2:
        return 2 * node("dot", base.args[0], d(base.args[0]))
    if d(exponent) != zero(INT):
        return term * (d(exponent) * log(base) + exponent * d(base) / base)
    return ite(node("eq", exponent, 0), 0, exponent * base ** (exponent - 1) * d(base))


def _derivative(term: Term, d: Callable[[Term], Term]) -> Term:
    function, point = term.args
    direction, rate = differential(function)
    return d(substitute(rate, {opened(function)[0]: point, direction: ONE}))


def _gradient(term: Term, d: Callable[[Term], Term]) -> Term:
    """Each entry is the rate along one axis."""
    function, point = term.args
    direction, rate = differential(function)

    def entry(i: Term, j: Term) -> Term:
        axis = _tabulated(term, lambda row, column: ite(eq(row, i) & eq(column, j), 1, 0))
        return d(substitute(rate, {opened(function)[0]: point, direction: axis}))

    return _tabulated(term, entry)


def _tabulated(like: Term, entry: Callable[[Term, Term], Term]) -> Term:
    return node("matrix", lam(INT, lambda i: lam(INT, lambda j: entry(i, j), "j"), "i"), data=like.sort)


_RULES: dict[str, Callable[[Term, Callable[[Term], Term]], Term]] = {
    "pow": _power,
    "derivative": _derivative,
    "gradient": _gradient,
    "ite": lambda t, d: ite(t.args[0], d(t.args[1]), d(t.args[2])),
    "floor": lambda t, d: zero(REAL),
    "tanh": lambda t, d: d(t.args[0]) / node("cosh", t.args[0]) ** 2,
    "norm": lambda t, d: node("dot", t.args[0], d(t.args[0])) / t,
    "inverse": lambda t, d: -(t @ d(t.args[0]) @ t),
    "det": lambda t, d: t * node("trace", node("inverse", t.args[0]) @ d(t.args[0])),
}
