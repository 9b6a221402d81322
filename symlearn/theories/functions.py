"""The scalar functions, one record each: where it has a value, what is taken as given of it, and its slope."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from ..kernel.binding import lam
from ..kernel.build import FALSE, ONE, TRUE, ZERO, all_of, any_of, between, eq, exp, ite, log, ne, provided
from ..kernel.errors import require
from ..kernel.signature import common_sort, declare
from ..kernel.terms import INT, REAL, Sort, Term, node, num
from ..kernel.theorem import parts, rule


def _everywhere(*_: Term) -> Term:
    return TRUE


@dataclass(frozen=True)
class Function:
    """A function has a definition in terms of others, or else facts of its own. Off its domain it is unspecified."""

    takes: str
    gives: Sort | Callable[..., Sort] = REAL
    domain: Callable[..., Term] = _everywhere
    definition: Callable[..., Term] | None = None
    facts: Callable[..., list[Term]] = lambda *_: []  # they hold on the domain
    identities: Callable[..., list[Term]] = lambda *_: []  # so do these, which speak of it at other points too
    slope: Callable[[Term], Term] | None = None
    smooth: Callable[[Term], Term] = _everywhere  # where the slope holds
    exact: Callable[..., Fraction | int | None] = lambda *_: None  # at rationals of the domain, where it is rational
    enclose: Callable[..., Any] | None = None  # on Arb balls inside the domain

    def __post_init__(self) -> None:
        require(not self.slope or self.takes == "scalar", "only a function of one scalar has a slope")
        stated = self.domain is _everywhere or self.smooth is not _everywhere
        require(not self.slope or stated, "a function with a domain and a slope must say where it is smooth")


def is_integer(x: Term) -> Term:
    if x.sort == INT:
        return TRUE
    return FALSE if x.op == "num" else eq(node("floor", x), x)


def _power_sort(base: Term, exponent: Term) -> Sort:
    return INT if base.sort == exponent.sort == INT and exponent.op == "num" and exponent.data >= 0 else REAL


def power_domain(base: Term, exponent: Term) -> Term:
    if base.op == "num" and base.data > 0:
        return TRUE
    if exponent.op == "num":
        if exponent.sort == INT:
            return TRUE if exponent.data >= 0 else ne(base, 0)
        return base >= 0 if exponent.data > 0 else base > 0
    negative = all_of([base < 0, is_integer(exponent)])
    return any_of([base > 0, eq(base, 0) & (exponent >= 0), negative])


def power_facts(base: Term, exponent: Term) -> list[Term]:
    power = base**exponent
    facts = [
        (base > 0) >> eq(power, exp(exponent * log(base))),
        (eq(base, 0) & (exponent > 0)) >> eq(power, 0),
        eq(exponent, 0) >> eq(power, 1),
    ]
    if exponent.op == "num" and exponent.sort != INT:
        top, bottom = exponent.data.as_integer_ratio()
        facts.append(power_domain(base, exponent) >> ((power >= 0) & eq(power**bottom, base**top)))
    else:
        step = eq(base ** (exponent + 1), base * power)
        facts.append(provided(power_domain(base, exponent), eq(node("abs", power), node("abs", base) ** exponent)))
        facts.append(provided(all_of([is_integer(exponent), ne(base, 0) | (exponent >= 0)]), step))
    return facts


def _factorial_facts(n: Term) -> list[Term]:
    value = node("factorial", n)
    return [value >= 1, eq(n, 0) >> eq(value, 1), (n >= 1) >> eq(value, n * node("factorial", n - 1))]


def _binomial_facts(n: Term, k: Term) -> list[Term]:
    value, inside = node("binomial", n, k), between(0, k, n)
    quotient = eq(value * node("factorial", k) * node("factorial", n - k), node("factorial", n))
    return [value >= 0, inside >> quotient, ~inside >> eq(value, 0)]


def _pi() -> Any:
    from flint import arb

    return arb.pi()


def _sin(x: Term) -> Term:
    return node("sin", x)


def _cos(x: Term) -> Term:
    return node("cos", x)


def _circle(x: Term) -> list[Term]:
    return [eq(_sin(x) ** 2 + _cos(x) ** 2, 1), eq(x, 0) >> eq(_cos(x), 1)]


def _levels_off(name: str, x: Term, level: Term) -> list[Term]:
    """That the function is odd, and tends to the level at ∞."""
    far = lam(REAL, lambda t: node(name, t), "t"), ZERO
    limit = node("converges", *far, data="oo") & eq(node("limit", *far, data="oo"), level)
    return [eq(node(name, -x), -node(name, x)), limit]


def _gamma_facts(x: Term) -> list[Term]:
    value = node("gamma", x)
    return [ne(value, 0), (x > 0) >> (value > 0), eq(x, 1) >> eq(value, 1)]


def _gamma_identities(x: Term) -> list[Term]:
    whole = [eq(node("gamma", x), node("factorial", x - 1))] if x.sort == INT else []
    return [eq(node("gamma", x + 1), x * node("gamma", x)), eq(node("gamma", HALF), node("pi") ** HALF), *whole]


HALF = num(Fraction(1, 2))
MAX_FACTORIAL = 1000  # Γ is only enclosed beyond it

_FUNCTIONS = {
    "exp": Function(
        "scalar",
        facts=lambda x: [exp(x) > 0, exp(x) >= 1 + x, eq(eq(x, 0), eq(exp(x), 1 + x)), eq(log(exp(x)), x)],
        slope=exp,
        exact=lambda x: 1 if x == 0 else None,
        enclose=lambda x: x.exp(),
    ),
    "log": Function(
        "scalar",
        domain=lambda x: x > 0,
        facts=lambda x: [eq(exp(log(x)), x)],
        slope=lambda x: x**-1,
        smooth=lambda x: x > 0,
        exact=lambda x: 0 if x == 1 else None,
        enclose=lambda x: x.log(),
    ),
    "abs": Function("scalar", common_sort, definition=lambda x: ite(x >= 0, x, -x)),
    "max": Function("scalar scalar", common_sort, definition=lambda x, y: ite(x >= y, x, y)),
    "min": Function("scalar scalar", common_sort, definition=lambda x, y: ite(x <= y, x, y)),
    "sign": Function("scalar", INT, definition=lambda x: ite(x > 0, 1, ite(x < 0, -1, 0))),
    "indicator": Function("bool", INT, definition=lambda condition: ite(condition, 1, 0)),
    "floor": Function(
        "scalar",
        INT,
        facts=lambda x: [node("floor", x) <= x, x < node("floor", x) + 1],
        exact=math.floor,
        enclose=lambda x: x.floor(),
    ),
    "ceiling": Function("scalar", INT, definition=lambda x: -node("floor", -x)),
    "factorial": Function(
        "int", INT, domain=lambda n: n >= 0, facts=_factorial_facts, exact=lambda n: math.factorial(int(n))
    ),
    "binomial": Function(
        "int int",
        INT,
        domain=lambda n, k: n >= 0,
        facts=_binomial_facts,
        exact=lambda n, k: math.comb(int(n), int(k)) if k >= 0 else 0,
    ),
    "sinh": Function("scalar", definition=lambda x: HALF * (exp(x) - exp(-x))),
    "cosh": Function("scalar", definition=lambda x: HALF * (exp(x) + exp(-x))),
    "tanh": Function("scalar", definition=lambda x: (exp(2 * x) - ONE) / (exp(2 * x) + ONE)),
    "sin": Function(
        "scalar",
        facts=_circle,
        slope=lambda x: node("cos", x),
        exact=lambda x: 0 if x == 0 else None,
        enclose=lambda x: x.sin(),
    ),
    "cos": Function(
        "scalar",
        facts=_circle,
        slope=lambda x: -node("sin", x),
        exact=lambda x: 1 if x == 0 else None,
        enclose=lambda x: x.cos(),
    ),
    "tan": Function("scalar", domain=lambda x: ne(_cos(x), 0), definition=lambda x: _sin(x) / _cos(x)),
    "cot": Function("scalar", domain=lambda x: ne(_sin(x), 0), definition=lambda x: _cos(x) / _sin(x)),
    "sec": Function("scalar", domain=lambda x: ne(_cos(x), 0), definition=lambda x: _cos(x) ** -1),
    "csc": Function("scalar", domain=lambda x: ne(_sin(x), 0), definition=lambda x: _sin(x) ** -1),
    "coth": Function("scalar", domain=lambda x: ne(x, 0), definition=lambda x: node("tanh", x) ** -1),
    "atan": Function(
        "scalar",
        facts=lambda x: [node("abs", node("atan", x)) < node("pi") / 2, eq(x, 0) >> eq(node("atan", x), 0)],
        identities=lambda x: [*_levels_off("atan", x, node("pi") / 2), eq(node("atan", 1), node("pi") / 4)],
        slope=lambda x: (1 + x**2) ** -1,
        exact=lambda x: 0 if x == 0 else None,
        enclose=lambda x: x.atan(),
    ),
    "asin": Function(
        "scalar",
        domain=lambda x: between(-ONE, x, ONE),
        definition=lambda x: 2 * node("atan", x / (1 + (1 - x**2) ** HALF)),
    ),
    "acos": Function(
        "scalar", domain=lambda x: between(-ONE, x, ONE), definition=lambda x: node("pi") / 2 - node("asin", x)
    ),
    "erf": Function(
        "scalar",
        facts=lambda x: [node("abs", node("erf", x)) < 1, eq(node("sign", node("erf", x)), node("sign", x))],
        identities=lambda x: _levels_off("erf", x, ONE),
        slope=lambda x: 2 * exp(-(x**2)) / node("pi") ** HALF,
        exact=lambda x: 0 if x == 0 else None,
        enclose=lambda x: x.erf(),
    ),
    "gamma": Function(
        "scalar",
        domain=lambda x: (x > 0) | ~is_integer(x),
        facts=_gamma_facts,
        identities=_gamma_identities,
        exact=lambda x: math.factorial(int(x) - 1) if x.denominator == 1 and x <= MAX_FACTORIAL else None,
        enclose=lambda x: x.gamma(),
    ),
    "pi": Function("", facts=lambda: [eq(node("cos", node("pi")), -1)], enclose=_pi),
}
FUNCTIONS = MappingProxyType(_FUNCTIONS)

for _name, _function in FUNCTIONS.items():
    declare(_name, _function.takes, _function.gives, domain=_function.domain, definition=_function.definition)
declare("pow", "scalar scalar", _power_sort, domain=power_domain)


@rule
def function_facts(term: Term) -> Term:
    """The facts in the record of a scalar function, or those of a power, hold on its domain. For a fraction p/q that is
    not an integer, x^(p/q) is nonnegative and its q-th power is xᵖ. Warrant: definitions and elementary facts."""
    if term.op == "pow":
        return all_of(power_facts(*term.args))
    parts(term, *FUNCTIONS)
    function = FUNCTIONS[term.op]
    return provided(function.domain(*term.args), all_of(function.facts(*term.args)))


@rule
def function_identities(term: Term) -> Term:
    """The identities in the record of a scalar function hold on its domain. For an integer n, they include Γ(n) = (n −
    1)!. Warrant: standard identities."""
    parts(term, *FUNCTIONS)
    function = FUNCTIONS[term.op]
    return provided(function.domain(*term.args), all_of(function.identities(*term.args)))
