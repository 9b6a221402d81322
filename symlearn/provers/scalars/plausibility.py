"""A quick look at random points, so that no time goes into proving what is false. It only ever stops a search."""

import math
import operator
import random
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from ...kernel.build import TRUE, in_order
from ...kernel.definitions import definition
from ...kernel.errors import check_time, spend
from ...kernel.terms import BOOL, INT, Term
from ...theories.functions import FUNCTIONS, Function
from ..algebra import is_comparison, lowest_terms, operands, operators
from ..context import Context
from ..derived_rules import attempt
from .decide import Problem

Point = dict[Term, Any]
POINTS = 50
_TRIES = 12
_PATIENCE = 20  # points that may all fail before the facts are taken to be too hard to meet
_TOLERANCE = 1e-9
_FAILURES = (ArithmeticError, ValueError, TypeError)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: math.fsum(parts),
    "mul": lambda *parts: math.prod(parts),
    "pow": math.pow,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "not": operator.not_,
    "le": lambda a, b: a <= b + 1e-13 * abs(b),
    "lt": operator.lt,
    "eq": lambda a, b: math.isclose(a, b, rel_tol=1e-13),
    "true": lambda: True,
    "false": lambda: False,
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1) if 0 <= k <= n else 0,
    **{name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "floor")},
}


def _computed(term: Term) -> bool:
    known = term.op in _OPERATIONS or term.op in ("num", "ite", "implies") or term.op in FUNCTIONS
    return known and all(arg.sort.scalar or arg.sort == BOOL for arg in term.args)


@lru_cache(maxsize=4096)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The parts that take arbitrary values: variables, terms of sequences, means."""
    return tuple(part for part in term.subterms(_computed) if not _computed(part))


@lru_cache(maxsize=8192)
def compiled(term: Term) -> Callable[[Point], Any]:
    if not _computed(term):
        return lambda point: point[term]
    if term.op == "num":
        value = float(max(min(term.data, 10**300), -(10**300)))
        return lambda _: value
    if (meaning := definition(term)) is not None:
        return compiled(meaning)
    parts = [compiled(arg) for arg in term.args]
    if term.op == "ite":
        return lambda point: parts[1 if parts[0](point) else 2](point)
    if term.op == "implies":
        return lambda point: not parts[0](point) or parts[1](point)
    operation = _OPERATIONS.get(term.op) or partial(_from_record, FUNCTIONS[term.op])
    if len(parts) == 2:  # most are, and a list costs more than the operation
        first, second = parts
        operation = operator.mul if term.op == "mul" else operation
        return lambda point: operation(first(point), second(point))
    return lambda point: operation(*[part(point) for part in parts])


def _from_record(function: Function, *values: float) -> float:
    from flint import arb

    value = function.enclose(*map(arb, values)) if function.enclose else function.exact(*values)
    if value is None or math.isnan(value):
        raise ValueError("it has no value there")
    return float(value)


def value_at(term: Term, point: Point) -> Any:
    try:
        return compiled(term)(point)
    except _FAILURES:
        return None


def _draw(generator: random.Random, unknown: Term, point: Point) -> Any:
    if unknown.sort == BOOL:
        return generator.random() < 0.8
    if unknown.sort == INT:
        return generator.choice((-1, 0, 1, 1, 2, 2, 3, 5, 8, 30))
    ends = [0.0, 1.0, *(value for value in point.values() if not isinstance(value, bool))]
    kind = generator.random()
    if kind < 0.4:
        a, b = generator.choice(ends), generator.choice(ends)
        return a + (b - a) * generator.uniform(0.01, 0.99) if a != b else generator.random()
    if kind < 0.5:
        return generator.choice(ends)
    return generator.choice((1, 1, -1)) * (
        generator.uniform(0, 2) if kind < 0.75 else math.exp(generator.uniform(-4, 3))
    )


def points(context: Context, term: Term) -> list[Point]:
    """Values of the term's unknowns at which the routine facts about them hold."""
    wanted = tuple(in_order(unknowns(term)))
    return context.remember(("points", wanted), lambda: _sample(context, wanted), inherit=False)


def _sample(context: Context, wanted: tuple[Term, ...]) -> list[Point]:
    problem = Problem(context, TRUE, everything=True)
    for unknown in wanted:
        problem.include(unknown)
    problem.relate_unknowns()
    facts = [
        fact for fact, theorem in problem.facts.items() if theorem.hypotheses or any(u.args for u in unknowns(fact))
    ]
    order = in_order({*wanted, *(part for fact in facts for part in unknowns(fact))})
    found, work = _drawn(tuple(facts), tuple(order))
    spend(work)
    return found


@lru_cache(maxsize=256)
def _drawn(facts: tuple[Term, ...], order: tuple[Term, ...]) -> tuple[list[Point], int]:
    """The points, and the work that they took."""
    checks: dict[Term, list[Term]] = {unknown: [] for unknown in order}
    for fact in facts:
        if unknowns(fact):
            checks[max(unknowns(fact), key=order.index)].append(fact)
    equations = {unknown: _equations(own) for unknown, own in checks.items()}
    generator, found, work = random.Random(0), list[Point](), 0
    for tried in range(POINTS):
        if tried == _PATIENCE and not found:
            break
        check_time()
        work += 1
        point: Point = {}
        for unknown in order:
            for _ in range(_TRIES):
                point[unknown] = _draw(generator, unknown, point)
                if equations[unknown] and not all(value_at(fact, point) for fact in checks[unknown]):
                    point[unknown] = _root(generator.choice(equations[unknown]), unknown, point)
                if all(value_at(fact, point) for fact in checks[unknown]):
                    break
            else:
                work += len(checks[unknown]) // 4
                break
        else:
            found.append(point)
    return found, work


def _equations(facts: list[Term]) -> list[Term]:
    """The gap of each fact that is an equation, or has one among its alternatives, as a numerator."""
    options = (option for fact in facts for option in operands(fact, "or"))
    gaps = (option.args[0] - option.args[1] for option in options if option.op == "eq" and is_comparison(option))
    return [(attempt(lowest_terms, gap) or [gap])[0] if "pow" in operators(gap) else gap for gap in gaps]


def _root(difference: Term, unknown: Term, point: Point) -> Any:
    """The unknown's value that makes the difference 0 if that is linear in it, and else the value that it has."""
    at_zero, at_one = (value_at(difference, point | {unknown: x}) for x in (0, 1))
    if at_zero is None or at_one is None or at_zero == at_one or unknown.sort == BOOL:
        return point[unknown]
    root = at_zero / (at_zero - at_one)
    return root if unknown.sort != INT or root.is_integer() else point[unknown]


def plausible(context: Context, relation: Term) -> bool:
    """False if the comparison clearly fails somewhere, as far as arithmetic on the facts can tell."""
    difference = relation.args[1] - relation.args[0]
    parts = [part for side in relation.args for part in operands(side, "add")]
    for point in points(context, relation):
        value = value_at(difference, point)
        wrong = value is not None and (value < 0 or (value > 0 and relation.op == "eq"))
        if wrong and abs(value) > _TOLERANCE * (1 + sum(abs(value_at(part, point) or 0) for part in parts)):
            return False
    return True
