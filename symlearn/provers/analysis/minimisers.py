"""Minimisers: that there is one, that there is only one, and what follows from being one."""

from collections.abc import Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import apply, bind, lam, open_with
from ...kernel.build import ONE, TRUE, ZERO, eq, flattened, magnitude, times, zero
from ...kernel.definedness import domain
from ...kernel.definitions import bare, plain
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Term, node, num
from ...kernel.theorem import Theorem
from ...language.roles import standard_use
from ...theories import minimisers
from ...theories.calculus import extreme_values
from ...theories.functions import HALF
from ..algebra import opaque, operators, whole_subterms
from ..citing.instances import discharged, find
from ..citing.names import same
from ..context import Context
from ..derived_rules import attempt, first, first_of, follows, forwards, need
from ..knowledge import as_normalised
from ..matrices.vectors import triangle
from ..proposals import radii, special_points
from .gradients import vanishing
from .regularity import continuous_if_lipschitz
from .slopes import slope_at_least

_OPTIMISER = {"inf": "argmin", "sup": "argmax"}
OPTIMISERS = tuple(_OPTIMISER.values())
MAX_POINTS = 4


def by_parts(context: Context, goal: Term, depth: int) -> Theorem:
    """That a function is continuous, or a set closed."""
    if goal.op == "closed" and (stated := attempt(in_other_names, context, goal, depth)):
        return stated
    rule = (extreme_values.closed_parts if goal.op == "closed" else extreme_values.continuous_parts)(goal)
    if rule.conclusion.op != "implies" or goal not in rule.conclusion.args[0].subterms():
        return context.use(rule, depth)
    need(goal.op == "continuous")
    if theorem := attempt(continuous_if_lipschitz, context, goal):
        return theorem
    return follows(goal, rule, context.prove(node("differentiable", *goal.args), depth))


def in_other_names(context: Context, goal: Term, depth: int) -> Theorem:
    alike = (fact for fact in context.facts_of(goal.op) if plain(fact.conclusion) == plain(goal))
    return first_of(lambda fact: forwards(same(fact.conclusion, goal), fact), alike)


def _problems(context: Context, body: Term, x: Term) -> Iterator[Term]:
    """The infima and suprema that the formula may say are attained at x."""
    for part in flattened(plain(body), "and"):
        if part.op == "eq":
            yield from (side for side in part.args if side.op in _OPTIMISER and side.args[0].data == x.sort)
    for part in flattened(bare(body), "and"):
        if part.op == "forall" and part.args[0].data == x.sort:
            y = context.fresh(x.sort)[0]
            inside = open_with(part.args[0], y)
            guard, order = inside.args if inside.op == "implies" else (TRUE, inside)
            sides = order.args[:: -1 if order.op == "le" else 1] if order.op in ("le", "ge") else ()
            for op, side, other in zip(_OPTIMISER, sides, sides[::-1], strict=False):
                if y in side.free and x not in side.free | guard.free and open_with(bind(y, side), x) == other:
                    yield node(op, bind(y, side), bind(y, guard))


def prove_attained(context: Context, goal: Term, depth: int) -> Theorem:
    """That some point does as well as every other, and perhaps that no other does."""
    need(goal.args[0].data.kind in ("real", "matrix"))
    x, scope = context.fresh(goal.args[0].data)
    body = open_with(goal.args[0], x)

    def through(extremum: Term) -> Theorem:
        optimiser = node(_OPTIMISER[extremum.op], *extremum.args)
        if goal == domain(optimiser) and (known := attempt(_by_a_lemma, context, goal, optimiser)):
            return known
        need(depth)
        somewhere = _attained(context, extremum, optimiser, depth)
        attains = logic.assume(minimisers.attains(extremum, x))
        if goal == domain(optimiser):
            holds = logic.conjoin(attains, _alone(scope.having(attains), extremum, body.args[1], x))
        else:
            holds = scope.having(attains).prove(body, 1)
        return logic.choose(somewhere, x, logic.modus_ponens(logic.witness(goal, x), holds))

    return first_of(through, dict.fromkeys(_problems(scope, body, x)))


def _by_a_lemma(context: Context, goal: Term, optimiser: Term) -> Theorem:
    """A lemma about an argmin shows, by the way, that it has a value."""
    found = find(context, [optimiser], [], 2, concluding="exists")
    return first_of(lambda lemma: discharged(forwards(same(lemma.claim, goal), lemma.assumed), [lemma]), found)


def prove_bounded(context: Context, goal: Term) -> Theorem:
    """That an infimum or a supremum in the claim has a bound, because it is attained."""

    def through(extremum: Term) -> Theorem:
        somewhere = _from_a_member(context, extremum)
        x, _ = context.fresh(extremum.args[0].data)
        bound = logic.conjunct(logic.assume(minimisers.attains(extremum, x)), 1)
        return logic.choose(somewhere, x, logic.modus_ponens(logic.witness(goal, apply(extremum.args[0], x)), bound))

    extrema = (part for part in context.session.claim.subterms() if part.op in _OPTIMISER and not part.loose)
    return first_of(through, [part for part in extrema if part.args[0].data != INT and domain(part).args[1] == goal])


def _from_a_member(context: Context, extremum: Term) -> Theorem:
    need(extremum.args[0].data.kind in ("real", "matrix"))
    x, scope = context.fresh(extremum.args[0].data)
    if context.holds(apply(extremum.args[1], zero(x.sort))):
        return _by_compactness(context, extremum, zero(x.sort))
    somewhere = context.prove(node("exists", extremum.args[1]), 1)
    return logic.choose(somewhere, x, _by_compactness(scope.assuming(open_with(extremum.args[1], x)), extremum, x))


def _attained(context: Context, extremum: Term, optimiser: Term, depth: int) -> Theorem:
    """At a point that can be named, or else by the extreme value theorem."""
    x, scope = context.fresh(optimiser.sort)
    goal = node("exists", bind(x, minimisers.attains(extremum, x)))
    value, region = (open_with(part, x) for part in extremum.args)

    def named() -> Theorem:
        equations = [part for part in plain(context.session.claim).subterms() if part.op == "eq" and not part.loose]
        said = [side for part in equations if plain(optimiser) in part.args for side in part.args]
        points = [p for p in (*said, *special_points(scope, value, region, x)) if operators(p).isdisjoint(OPTIMISERS)]
        return first_of(lambda point: context.use(logic.witness(goal, point), depth), dict.fromkeys(points))

    return first(partial(_from_a_member, context, extremum), named)


def _by_compactness(context: Context, extremum: Term, start: Term) -> Theorem:
    rule = extreme_values.extreme_value(extremum, start)
    *routine, bounded = rule.conclusion.args[0].args
    conditions = [context.prove(condition, 1) for condition in routine]
    x, scope = context.fresh(start.sort if start.sort.shape else REAL)

    def within(radius: Term, *facts: Theorem | Term) -> Theorem:
        witness = logic.witness(bounded, radius)
        guard, order = open_with(witness.conclusion.args[0].args[0], x).args
        below = follows(guard >> order, *facts) if facts else scope.prove(guard >> order, 1)
        return logic.modus_ponens(witness, context.for_all(below, x))

    def in_the_set() -> Theorem:
        region = open_with(extremum.args[1], x)
        ends = [side for part in plain(region).subterms() if part.op in ("le", "ge") for side in part.args]
        sizes = [magnitude(end) for end in ends if x not in end.free and not end.loose]
        need(sizes)
        return first_of(within, [*radii(region, x), node("add", *sizes)])

    def by_a_penalty(penalty: tuple[Term, Term, Term]) -> Theorem:
        weight, centre, term = penalty
        here, there = (open_with(extremum.args[0], point) for point in (x, start))
        distance, inner = magnitude(x - centre), scope.assuming(open_with(extremum.args[1], x))
        below = logic.discharge(inner.prove(term <= here, 1), open_with(extremum.args[1], x))
        squared = scope.prove(eq(term, weight * distance**2))
        radius = magnitude(centre) + 1 + node("abs", there) / weight
        facts = below, squared, scope.prove(weight > 0), triangle(scope, x, centre)
        return within(radius, *facts, *opaque(here, there, term, weight))

    penalties = _penalties(open_with(extremum.args[0], x), x) if extremum.op == "inf" else ()
    radius = first(in_the_set, partial(first_of, by_a_penalty, penalties))
    return logic.modus_ponens(rule, logic.conjoin(*conditions, radius))


def _penalties(objective: Term, x: Term) -> Iterator[tuple[Term, Term, Term]]:
    """c and z of each summand c‖x − z‖², and the summand."""
    for summand in flattened(objective, "add"):
        factors = flattened(summand, "mul")
        square, *others = [part for part in factors if x in part.free] or [ONE]
        is_power = square.op == "pow" and square.args[1] == num(2)
        if not others and (is_power or (square.op == "dot" and square.args[0] == square.args[1])):
            base = square.args[0].args[0] if square.args[0].op in ("norm", "abs") else square.args[0]
            for centre in map(normal_form, (x - base, x + base)) if base.sort == x.sort else ():
                if x not in centre.free:
                    yield times(part for part in factors if x not in part.free), centre, summand


def _alone(context: Context, extremum: Term, goal: Term, x: Term) -> Theorem:
    """Were there two, the point halfway between them would do better. Each summand is first compared by itself."""
    y, scope = context.fresh(x.sort)
    guard, equal = open_with(goal.args[0], y).args
    inner, middle = scope.assuming(guard), HALF * x + HALF * y
    facts = [inner.use(logic.specialise(context.prove(minimisers.attains(extremum, x).args[1]), middle), 2)]
    summands = flattened(open_with(extremum.args[0], x), "add")
    for part in (bind(x, summand) for summand in summands if summands[1:] and not any(_penalties(summand, x))):
        values = open_with(part, middle), HALF * (open_with(part, x) + open_with(part, y))
        facts += filter(None, [scope.holds(node("le" if extremum.op == "inf" else "ge", *values), 2)])
    inner = inner.having(*facts)
    if x.sort.scalar:
        return context.for_all(inner.prove(equal, 2), y, [guard])
    apart = node("trace", (y - x).T @ (y - x))
    close = follows(eq(apart, 0), inner.prove(apart <= 0, 2), inner.prove(apart >= 0))
    return context.for_all(vanishing(y, x, close), y, [guard])


def prove_minimises(context: Context, goal: Term, depth: int) -> Theorem:
    """That an argmin minimises its own objective."""
    point = bare((standard_use(goal, "minimises") or (goal,))[0])
    need(point.op == "argmin")
    least = logic.conjunct(logic.conjunct(context.use(minimisers.minimiser(point), depth), 0), 1)
    y, _ = context.fresh(point.sort)
    general = context.for_all(context.use(logic.specialise(least, y)), y)
    return forwards(same(general.conclusion, goal), general)


def _optimisers(context: Context, goal: Term) -> list[Term]:
    """Those of the goal's normal form, in each spelling. One of these may be known to have a value."""
    wanted = [part for part in whole_subterms(context.normal(goal)) if part.op in OPTIMISERS]
    need(wanted)
    written = (part for part in whole_subterms(goal, *context.known) if part.op in OPTIMISERS)
    found = [part for part in (*written, *wanted) if context.normal(part) in wanted]
    return [part for part in dict.fromkeys(found) if context.normal(part) not in context.used]


def _characterised(context: Context, goal: Term) -> dict[Term, Theorem]:
    found: dict[Term, tuple[Term, Theorem]] = {}
    for term in _optimisers(context, goal):
        if context.normal(term) not in found and (fact := attempt(context.use, minimisers.minimiser(term), 1)):
            found[context.normal(term)] = term, fact
    need(found)
    return dict(found.values())


def by_minimality(context: Context, goal: Term, depth: int) -> Theorem:
    """An argmin is in its set, does as well as the points of the goal, and has no slope down towards them."""
    need(any(not operators(formula).isdisjoint(OPTIMISERS) for formula in (goal, *context.known)))
    found = _characterised(context, goal)
    members = [logic.conjunct(logic.conjunct(fact, 0), 0) for fact in found.values()]
    inner = context.setting_aside(*map(context.normal, found)).having(*members)
    if goal.op == "apply" and (theorem := attempt(as_normalised, inner, goal, members)):
        return theorem
    if goal.op == "eq" and (theorem := attempt(first_of, partial(_as_the_only_one, inner, goal, depth), found.items())):
        return theorem
    facts, ways = [], []
    for term, fact in found.items():
        least = logic.conjunct(logic.conjunct(fact, 0), 1)
        facts += [least] * ("apply" in operators(term.args[0]))
        facts += _signs(context, term)
        for point in _rivals(context, goal, term, list(found)):
            if instance := attempt(inner.use, logic.specialise(least, point), 1):
                facts.append(instance)
                ways += [partial(no_slope_down, inner, least, term, point)] * _has_easy_slopes(term, depth)
    knowing = inner.having(*facts)
    return knowing.holds(goal) or knowing.having(*filter(None, map(attempt, ways))).prove(goal, depth)


def _signs(context: Context, term: Term) -> Iterator[Theorem]:
    """Of the summands of its objective, before they are multiplied out."""
    x, scope = context.fresh(term.sort)
    summands = flattened(open_with(term.args[0], x), "add")
    for sign in filter(None, (scope.holds(summand >= 0, 1) for summand in summands if summands[1:])):
        yield from filter(None, [attempt(logic.specialise, context.for_all(sign, x), term)])


def _has_easy_slopes(term: Term, depth: int) -> bool:
    """Those of a sum bring many new sums, and are left to a deeper search."""
    return term.sort != INT and (depth > 1 or operators(term.args[0]).isdisjoint(("sum", "expect")))


def _rivals(context: Context, goal: Term, term: Term, others: list[Term]) -> list[Term]:
    parts = whole_subterms(plain(goal))
    written = [part.args[1] if part.op == "apply" else part for part in parts if part.op in ("apply", "var")]
    members = [x for fact in context.facts_of("apply") if (x := fact.conclusion.args[1]).free <= goal.free]
    points = (point for point in (*others, *members, *written, zero(term.sort)) if point.sort.fits(term.sort))
    return [point for point in dict.fromkeys(points) if context.normal(point) != context.normal(term)][:MAX_POINTS]


def no_slope_down(context: Context, least: Theorem, term: Term, point: Term) -> Theorem:
    """Along the segment from the argmin to another point, if that lies in the set."""
    sign = 1 if term.op == "argmin" else -1
    curve = lam(REAL, lambda t: sign * open_with(term.args[0], t * point + (1 - t) * term), "t")
    rule = slope_at_least(context, curve, ZERO)
    t, scope = context.fresh(REAL)
    guard, order = open_with(rule.conclusion.args[0].args[0], t).args
    inner = scope.assuming(guard)
    there = inner.use(logic.specialise(least, (ZERO + t) * point + (1 - (ZERO + t)) * term), 2)
    rises = inner.having(there).prove(order)
    return logic.modus_ponens(rule, context.for_all(rises, t, [guard]))


def _as_the_only_one(context: Context, goal: Term, depth: int, found: tuple[Term, Theorem]) -> Theorem:
    term, fact = found
    others = [side for side in goal.args if context.normal(side) != context.normal(term)]
    need(len(others) == 1 and others[0].sort.fits(term.sort))
    y, scope = context.fresh(term.sort)
    best = scope.prove(apply(term.args[1], y) >> minimisers.no_worse(term, others[0], y), depth)
    no_worse = logic.modus_ponens(
        logic.specialise(context.for_all(best, y), term), logic.conjunct(logic.conjunct(fact, 0), 0)
    )
    equal = context.having(no_worse).use(logic.specialise(logic.conjunct(fact, 1), others[0]), depth)
    return as_normalised(context, goal, [equal, logic.symmetric(equal)])
