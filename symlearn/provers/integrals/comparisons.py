"""Comparisons of integrals or series that have no closed form, and of the tails that erf measures."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel import logic
from ...kernel.binding import bind, substitute
from ...kernel.build import ONE, ZERO, in_order
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories.integrals import intervals, totals
from ...theories.integrals.intervals import INTEGRALS, Interval
from ..algebra import atoms, gap, opaque, split, whole_subterms
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, by_cases, first, first_of, follows, need, right
from ..scalars.decide import decide
from .evaluation import worked_out
from .fundamental import by_limits
from .pieces import zeros
from .scope import Scope, Solver, detach, equation, exists, subject, value


def _integrals(term: Term) -> list[Term]:
    return [part for part in whole_subterms(term) if part.op in INTEGRALS]


def nonnegative(scope: Scope, result: Theorem, op: str, depth: int) -> Theorem:
    """0 ≤ the value of a result, or 0 < it, because that is so of the body."""
    zero = scope.solved(ZERO)
    order = node(op, subject(zero), subject(result))
    sign = scope.throughout(scope.inner.prove(node(op, ZERO, scope.beside(subject(result))), depth))
    above = detach(scope.outer, totals.total_order(order), exists(zero), exists(result), sign)
    claim = node(op, ZERO, value(result))
    return follows(claim, above, equation(zero), equation(result), *opaque(value(result)))


def together(context: Context, goal: Term, depth: int, solve: Solver = worked_out) -> Theorem:
    """Write the difference of the sides as one integral or series. Over a finite range the rest is spread evenly."""
    kinds = INTEGRALS if solve is worked_out else ("series",)
    parts = split(gap(goal), lambda atom: atom.op in kinds)
    rest = parts.pop(ONE, ZERO)
    need(parts and all(part.op in kinds for part in parts) and len({(p.data, p.args[1:]) for p in parts}) == 1)
    scope = Scope(context, next(iter(parts)), solve)
    results = [(weight, logic.conjoin(exists(solve(context, p)), logic.rewrite(p))) for p, weight in parts.items()]
    facts = []
    if rest != ZERO and scope.term.op == "integral":
        length = scope.ends[1] - scope.ends[0]
        if not context.holds(length > 0) and context.holds(length >= 0):
            facts.append(logic.conjunct(intervals.reverse_integral(scope.term), 2))
        results.append((ONE, scope.solved(context.normal(rest / length))))
    whole = scope.combined(results)
    sign = first_of(lambda op: nonnegative(scope, whole, op, depth), ["lt"] * (goal.op == "lt") + ["le"])
    return decide(context, goal, [sign, *facts, *map(context.simplify, atoms(value(whole)))])


def _splittings(context: Context, goal: Term) -> Iterator[Theorem]:
    """What relates the integrals of one function over different ranges."""
    for whole, part in permutations(_integrals(goal), 2):
        if whole.args[0] != part.args[0]:
            continue
        for end in Interval.of(part):
            if end is not None and end not in Interval.of(whole):
                yield intervals.split_integral(whole, end)
        if part.op == "integral":
            yield intervals.reverse_integral(part)


def _by_ranges(context: Context, goal: Term, depth: int) -> Theorem:
    facts = list(_splittings(context, goal))
    need(facts)
    for term in dict.fromkeys(part for fact in facts for part in _integrals(fact.conclusion)):
        if result := attempt(worked_out, context, term):
            scope = Scope(context, term, worked_out)
            facts += [result, *filter(None, [attempt(nonnegative, scope, result, "le", 0)])]
    return decide(context, goal, facts)


def _by_sign(context: Context, goal: Term, depth: int) -> Theorem:
    """Take away an absolute value that stands round an integral."""
    sizes = [part for part in whole_subterms(goal) if part.op == "abs" and _integrals(part)]
    need(sizes and sizes[0] not in context.used)
    inner = context.setting_aside(sizes[0])
    return by_cases(sizes[0].args[0] >= 0, lambda case: inner.having(case).prove(goal, depth))


def by_integrands(context: Context, written: Term, normal: Theorem, depth: int) -> Theorem:
    """The comparison as it was written, given its normal form."""
    goal = right(normal)
    need(_integrals(written))
    methods = (_by_ranges,) if goal.op == "eq" else (_by_sign, together, _by_ranges)
    return first(
        lambda: backwards(normal, first_of(lambda method: method(context, goal, depth), methods)),
        lambda: first_of(
            lambda form: together(context, form, depth), [written] * (goal.op != "eq" and written != goal)
        ),
    )


def from_infinity(context: Context, goal: Term, depth: int) -> Theorem:
    """0 ≤ G(t), for a G with erf in it that falls from t on, towards a limit that is not negative."""
    tails = [part for part in whole_subterms(goal) if part.op == "erf"]
    need(tails and goal.op != "eq" and tails[0] not in context.used)

    def falling(inner: Context, t: Term) -> Theorem:
        function = bind(t, gap(goal))
        scope = Scope(inner, Interval(t, None).integral(function), worked_out)
        scope = scope.at(scope.of(scope.inner.normal(-node("derivative", function, scope.x))))
        sign = scope.throughout(scope.inner.prove(scope.body >= 0, 1))
        result = by_limits(scope, -substitute(gap(goal), {t: scope.x}), sign)
        return decide(inner, goal, [inner.simplified(nonnegative(scope, result, goal.op, 1))])

    def in_variable(t: Term) -> Theorem:
        if theorem := attempt(falling, context, t):
            return theorem
        need(depth > 1)
        turn = next(zeros(context, context.normal(node("derivative", bind(t, gap(goal)), t)), t), None)
        if turn is None:
            raise Stuck
        near = context.setting_aside(tails[0])
        far = falling(context.assuming(turn <= t), t)
        return logic.cases(turn <= t, far, near.assuming(~(turn <= t)).prove(goal, depth))

    return first_of(in_variable, [t for t in in_order(tails[0].free) if t.sort == REAL and not t.random])
