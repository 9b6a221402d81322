"""A step that changes one part of a large term: go down to that part as it is written, and search only there.

A normal form multiplies out what the sides share, and asks again whether each mean and supremum in it exists.
"""

from functools import partial

from ...kernel import arithmetic, logic
from ...kernel.binding import apply, counterparts, open_with, transform
from ...kernel.build import ONE, ZERO, eq, in_order
from ...kernel.polynomials import expand
from ...kernel.terms import OPERATORS, REAL, Term, variable
from ...kernel.theorem import Theorem
from ...theories import extrema, sums
from ...theories.probability import expectation
from ..algebra import atoms, gap, is_comparison, opaque, operators, replace, split
from ..context import LOCAL, Context, is_local
from ..derived_rules import attempt, backwards, chain, cut, first_of, follows, instantiate, left, need, reflexive, right
from ..knowledge import concludes
from ..probability.integrands import under
from ..scalars.atom_facts import evident_sign
from ..sums.functionals import Functional
from .descent import descend

_MEANS, _EXTREMA = ("expect", "cond"), ("sup", "inf")
_BINDERS = ("sum", "product", *_EXTREMA)


def is_nested(goal: Term) -> bool:
    """Whether it compares numbers, and has a sum, mean or extremum to go into."""
    is_order = goal.op in ("le", "ge", "eq") and goal.args[0].sort.scalar
    return is_order and not operators(goal).isdisjoint((*_MEANS, *_BINDERS))


def by_congruence(context: Context, goal: Term, depth: int) -> Theorem:
    """`depth` is that of the search at the parts that differ."""
    if goal.op == "ge":
        return backwards(unfolded := logic.unfold(goal), by_congruence(context, right(unfolded), depth))
    need(is_comparison(goal))
    context = _with_values(context, goal)
    ways = _by_an_instance, _of_means, _of_extrema, _of_products, _of_parts, _in_general
    return first_of(lambda way: way(context, goal, depth), ways)


def _compared(depth: int, context: Context, goal: Term) -> Theorem:
    if is_comparison(goal) and goal.op != "lt" and expand(goal.args[0]) == expand(goal.args[1]):
        return follows(goal, arithmetic.ring(*goal.args), *opaque(*goal.args))
    context = _with_values(context, goal)
    is_deep = goal.op != "ge" and is_nested(goal)
    return (attempt(by_congruence, context, goal, depth) if is_deep else None) or context.prove(goal, depth)


def _with_values(context: Context, goal: Term) -> Context:
    """With what general facts say exists at the members and indices that have been taken."""
    general = [fact for fact in context.facts_of("forall") if concludes(fact.conclusion, "integrable", "exists")]
    for x in in_order(filter(is_local, goal.free)):
        fitting = (fact for fact in general if fact.conclusion.args[0].data == x.sort and not x.random)
        found = (attempt(context.use, logic.specialise(fact, x)) for fact in fitting)
        inner = context.having(*filter(None, found))
        context = inner if len(inner.known) > len(context.known) else context
    bounds = [fact.conclusion for fact in context.facts_of("exists") if _says_bounded(fact.conclusion)]
    return context if context.used.issuperset(bounds) else context.setting_aside(*bounds)


def _says_bounded(claim: Term) -> bool:
    """A name for such a bound is of no use beside the extremum, which is the best one."""
    return claim.args[0].data == REAL and claim.args[0].args[0].op == "forall"


def _by_an_instance(context: Context, goal: Term, depth: int) -> Theorem:
    """A general fact bounds the mean that is one side, just as that is written."""
    need(goal.op == "le" and goal.args[0].op == "expect")
    mean, limit = goal.args

    def through(fact: Theorem) -> Theorem:
        while fact.conclusion.op == "forall":
            x, _ = context.fresh(fact.conclusion.args[0].data)
            said = open_with(fact.conclusion.args[0], x)
            while said.op in ("forall", "lambda", "implies"):
                said = said.args[-1]
            values = list(counterparts(x, said.args[0], mean)) if said.op == "le" else []
            need(values)
            fact = context.use(logic.specialise(fact, values[0]))
        need(left(fact) == mean)
        return follows(goal, fact, _compared(depth, context, right(fact) <= limit), *opaque(right(fact), limit))

    return first_of(through, context.facts_of("forall"))


def _of_products(context: Context, goal: Term, depth: int) -> Theorem:
    """Products of means, factor by factor."""
    a, b = goal.args
    need(goal.op == "le" and a.op == b.op == "product" and a.args[1:] == b.args[1:])
    over = Functional.of(context, a)
    low, high = over.body(a), over.body(b)
    need(low.op == "expect")
    order = _compared(depth, over.inner, low <= high)
    mean = Functional.of(_with_values(over.inner, low), low)
    sign = mean.lift(attempt(evident_sign, mean.inner, low.args[0]) or mean.inner.prove(low.args[0] >= 0))
    both = logic.conjoin(follows(ZERO <= low, sign), order)
    return logic.modus_ponens(sums.product_order(a, b.args[0]), over.everywhere(both))


def _of_means(context: Context, goal: Term, depth: int) -> Theorem:
    """A relation that is linear in means of one kind, from the same between their integrands."""
    means = [atom for atom in atoms(goal) if atom.op in _MEANS]
    need(means and goal.op != "lt" and len({(mean.op, mean.args[1:]) for mean in means}) == 1)
    weights = split(gap(goal), lambda atom: atom in means)
    need(set(weights) <= {ONE, *means} and not any(weight.random for weight in weights.values()))
    rest = operators(weights.get(ONE, ZERO))  # which would stay outside, where the other means have gone
    is_uniform = goal.op == "le" and not operators(means[0]).isdisjoint(_EXTREMA)
    need((len(means) > 1 or is_uniform) and rest.isdisjoint((*_MEANS, "prob", *_EXTREMA)))
    integrands = [mean.args[0] for mean in means]
    low, high = (_lifted(side, means) for side in goal.args)
    whole, outcome = means[0].with_args(high - low, *means[0].args[1:]), context.any_outcome()
    linear = outcome.use(expectation.expectation_linear(whole, *integrands))
    pointwise = _compared(depth, outcome, goal.with_args(low, high))
    signed = follows(goal.with_args(ZERO, high - low), pointwise, *opaque(low, high))
    if goal.op == "eq":
        nothing = under(outcome, whole, logic.symmetric(signed))
        total = chain(nothing, outcome.simplify(right(nothing)))
    else:
        sign = outcome.almost_surely(follows(high - low >= 0, signed, *opaque(high - low)))
        rule = expectation.expectation_nonnegative(whole)
        total = logic.conjunct(logic.modus_ponens(rule, logic.conjoin(logic.conjunct(linear, 0), sign)), 0)
    return follows(goal, *context.having(total, logic.conjunct(linear, 1)).own)


def _lifted(side: Term, means: list[Term]) -> Term:
    """With its integrand for each of the means, outside any other."""
    outer = atoms(side)
    return transform(side, lambda part, *_: part.args[0] if part in means else part if part in outer else None)


def _of_extrema(context: Context, goal: Term, depth: int) -> Theorem:
    a, b = goal.args
    if goal.op == "eq":
        need(a.op == b.op in _EXTREMA and a.args[1] == b.args[1])
        return _of_equal_values(context, goal, depth)
    need(goal.op == "le")
    if a.op == "sup" or b.op == "inf":
        extremum, other = (a, b) if a.op == "sup" else (b, a)
        x, scope = context.fresh(extremum.args[0].data)
        member, value = apply(extremum.args[1], x), apply(extremum.args[0], x)
        each = _compared(depth, scope.assuming(member), value <= other if extremum is a else other <= value)
        return _at_best(context, extremum, other, context.for_all(each, x, [member]))
    chosen = [x for x in in_order(filter(is_local, goal.free)) if not x.random]
    return first_of(partial(_at_member, context, goal, depth), chosen[::-1])


def _at_best(context: Context, extremum: Term, bound: Term, everywhere: Theorem) -> Theorem:
    rule = extrema.best_bound(extremum, bound)
    return logic.modus_ponens(rule, logic.conjoin(context.prove(rule.conclusion.args[0].args[0], 1), everywhere))


def _as_bound(context: Context, scope: Context, extremum: Term, x: Term) -> Theorem:
    """How the extremum compares with the value at a member."""
    return scope.use(logic.specialise(context.use(extrema.extremum_bounds(extremum)), x))


def _at_member(context: Context, goal: Term, depth: int, x: Term) -> Theorem:
    """Each extremum that helps by being far out gives way to its value at a member that has been taken."""
    weights = split(gap(goal), lambda atom: atom.op in _EXTREMA and atom.args[0].data == x.sort and x not in atom.free)
    found = [atom for atom in weights if atom.op in _EXTREMA]
    helpful = [atom for atom in found if context.holds(weights[atom] * (1 if atom.op == "sup" else -1) >= 0)]
    need(helpful)
    facts = [_as_bound(context, context, atom, x) for atom in helpful]
    values = {atom: apply(atom.args[0], x) for atom in helpful}
    signs = [context.prove(weights[atom] * (1 if atom.op == "sup" else -1) >= 0) for atom in helpful]
    return follows(goal, _compared(depth, context, replace(goal, values)), *facts, *signs)


def _of_equal_values(context: Context, goal: Term, depth: int) -> Theorem:
    """If that takes no fact about the member, they need not be shown to exist."""
    a, b = goal.args
    x, scope = context.fresh(a.args[0].data)
    member, values = apply(a.args[1], x), {side: apply(side.args[0], x) for side in goal.args}
    scope = scope.assuming(member)
    same = _compared(depth, scope, eq(values[a], values[b]))
    if not any(x in hypothesis.free for hypothesis in same.hypotheses):
        return logic.rewrite(a, logic.abstract(same, x, a.args[0].hint), reflexive(a.args[1]))

    def within(ours: Term, theirs: Term) -> Theorem:
        order = values[ours] <= theirs if ours.op == "sup" else theirs <= values[ours]
        each = follows(order, same, _as_bound(context, scope, theirs, x), *opaque(*values.values()))
        return _at_best(context, ours, theirs, context.for_all(each, x, [member]))

    return follows(goal, within(a, b), within(b, a))


def _of_parts(context: Context, goal: Term, depth: int) -> Theorem:
    need(not any(side.op in (*_MEANS, *_EXTREMA) for side in goal.args))
    return descend(context, goal, partial(_compared, depth))


def _in_general(context: Context, goal: Term, depth: int) -> Theorem:
    """Put a letter for each sum or extremum that both sides have, and prove the goal for any values of those."""
    ours, theirs = ({part for part in side.subterms() if part.op in _BINDERS and not part.loose} for side in goal.args)
    shared = [part for part in goal.subterms(lambda part: part not in ours & theirs) if part in ours & theirs]
    need(shared)
    has_means = any(OPERATORS[part.op].freezes for part in goal.subterms(lambda part: part not in shared))
    names = {p: variable(f"{LOCAL} shared {k}", p.sort, random=p.random and has_means) for k, p in enumerate(shared)}
    values = {name: part for part, name in names.items()}

    def renamed(formula: Term) -> Term:
        return transform(formula, lambda part, *_: names.get(part))

    if not has_means:
        return instantiate(context.prove(renamed(goal), depth), values)
    means = [fact for fact in context.facts_of("integrable") if renamed(fact.conclusion) != fact.conclusion]
    inner = context.any_outcome().having(*(logic.assume(renamed(fact.conclusion)) for fact in means))
    general = inner.almost_surely(inner.prove(renamed(goal), depth))
    return context.pointwise(cut(instantiate(general, values), *means))
