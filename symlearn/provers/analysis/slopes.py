"""Between a function's values and its slope, where no formula is known for it."""

from functools import partial
from itertools import combinations

from ...kernel import logic
from ...kernel.binding import apply, bind, lam, open_with
from ...kernel.build import ZERO
from ...kernel.terms import REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives, difference_quotients, limits
from ..algebra import gap, linear_in, solve_linear, whole_subterms
from ..context import Context
from ..derived_rules import backwards, conjuncts, first_of, follows, forwards, instantiate, need, proved_once
from ..knowledge import instances
from ..scalars.decide import decide

MAX_PAIRS = 3
_F, _C = variable("F", function_sort(REAL, REAL)), variable("c")


@proved_once
def _above_a_line() -> Theorem:
    h, eps = variable("h"), variable("eps")
    slope = node("derivative", bind(h, apply(_F, h)), ZERO)
    smooth = node("differentiable", *slope.args)
    above = node("forall", bind(h, ((h > 0) & (h <= 1)) >> (apply(_F, ZERO) + _C * h <= apply(_F, ZERO + h))))
    converges, value, *_ = conjuncts(
        logic.modus_ponens(logic.conjunct(difference_quotients.difference_quotient(slope), 1), logic.assume(smooth))
    )
    limit = value.conclusion.args[0]
    always = forwards(limits.limit_definition(limit, slope), logic.conjoin(converges, value))
    near = logic.modus_ponens(
        logic.specialise(always, _C - slope), follows(_C - slope > 0, logic.assume(~(_C <= slope)))
    )
    small = near.conclusion.with_args(bind(h, h < 1), ZERO)
    known = [near, limits.approach(limit, ZERO), follows(small, derivatives.persists(small))]
    # No h meets all of these, so anything holds eventually, and the quotient tends to c as well.
    definition = limits.limit_definition(limit, _C)
    positive, close = open_with(definition.conclusion.args[1].args[0], eps).args
    rule = derivatives.eventually_follows(close, *(fact.conclusion for fact in known))
    each = open_with(rule.conclusion.args[0].args[0].args[0], h)
    each_holds = logic.generalise(follows(each, logic.specialise(logic.assume(above), h)), h)
    other = backwards(definition, logic.generalise(follows(positive >> close, rule, each_holds, *known), eps))
    theorem = logic.cases(_C <= slope, logic.assume(_C <= slope), follows(_C <= slope, other, value))
    return logic.discharge(logic.discharge(theorem, above), smooth)


def slope_at_least(context: Context, function: Term, bound: Term) -> Theorem:
    """If F(t) ≥ F(0) + ct for 0 < t ≤ 1, then F′(0) ≥ c. F must be differentiable at 0."""
    return context.use(instantiate(_above_a_line(), {_F: function, _C: bound}), 1)


def _unknown_slopes(goal: Term) -> list[Term]:
    return [part for part in whole_subterms(goal) if part.op == "derivative" and part.sort.scalar]


def by_difference_quotients(context: Context, goal: Term, depth: int) -> Theorem:
    """A bound on f′(a) follows from the same bound on the chords that start at a, to its right or to its left."""

    def through(choice: tuple[Term, int]) -> Theorem:
        (slope, way), (function, point) = choice, choice[0].args
        weight = linear_in(gap(goal), slope)[0]
        sign = 1 if context.holds(weight > 0) else -1
        curve = lam(REAL, lambda t: sign * way * open_with(function, point + way * t), "t")
        rule = slope_at_least(context, curve, sign * solve_linear(gap(goal), slope))
        return decide(context, goal, [context.simplified(context.setting_aside(slope).use(rule, 1))])

    need(goal.op == "le" and context.facts_of("forall"))
    return first_of(through, [(s, way) for s in _unknown_slopes(goal)[:2] if s not in context.used for way in (1, -1)])


def by_mean_value(context: Context, goal: Term) -> Theorem:
    """Between two points at which the goal reads a function, use what a general fact says of its derivative."""
    calls = [part for part in whole_subterms(goal) if part.op == "apply" and part.args[0].sort.parts == (REAL, REAL)]
    pairs = [(a, b) for a, b in combinations(calls, 2) if a.args[0] == b.args[0]]

    def between(pair: tuple[Term, Term]) -> Theorem:
        function, a, b = lam(REAL, partial(apply, pair[0].args[0]), "u"), pair[0].args[1], pair[1].args[1]
        general = [fact for fact in context.facts_of("forall") if _has_slope_of(fact.conclusion, function)]
        need(general)

        def in_order(low: Term, high: Term) -> Theorem:
            if never := context.holds(~(low < high)):
                return never
            inner = context.assuming(low < high)
            somewhere = inner.use(derivatives.mean_value(function, low, high), 1)
            c, scope = inner.fresh(REAL)
            scope = scope.assuming(open_with(somewhere.conclusion.args[0], c))
            found = [each for fact in general for each in instances(scope, fact, [node("derivative", function, c)])]
            theorem = decide(scope, goal, list(map(scope.simplified, found)))
            return logic.discharge(logic.choose(somewhere, c, theorem), low < high)

        return decide(context, goal, [in_order(a, b), in_order(b, a)])

    return first_of(between, pairs[:MAX_PAIRS])


def _has_slope_of(formula: Term, function: Term) -> bool:
    return any(part.op == "derivative" and part.args[0] == function for part in formula.subterms())
