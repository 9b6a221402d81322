"""Comparing sums and expectations by comparing what stands under them."""

import dataclasses
from collections.abc import Callable, Iterator
from itertools import permutations

from ...kernel import logic
from ...kernel.binding import bind, transform
from ...kernel.build import ONE, TRUE, ZERO, eq, expect, integrable, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories import sums
from ...theories.calculus.differentials import Differentials
from ...theories.probability import expectation
from ...theories.probability.measurability import determined_by
from ..algebra import atoms, gap, is_random, monomials, product, replace, separate, whole_subterms
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, first_of, follows, forwards, need, reflexive, right
from ..knowledge import ground
from ..probability.integrands import under
from ..scalars.decide import decide
from .functionals import Functional, as_mean
from .ranges import termwise


def functionals_in(context: Context, terms: list[Term] | tuple[Term, ...]) -> list[Functional]:
    usable = [atom for atom in terms if atom.op in ("sum", "expect", "cond") and atom not in context.used]
    found = {(atom.op, atom.args[1:]): atom for atom in usable if atom.sort.scalar}
    return [Functional.of(context, atom) for atom in found.values()]


def as_means(context: Context, formula: Term) -> Theorem:
    """Write probabilities and variances as means; beside those, a sum of means as the mean of a sum."""
    plain = [part for part in atoms(formula) if as_mean(part).op == "expect"]
    totals = [attempt(_mean_of_sum, context, part) for part in atoms(formula) if plain and part.op == "sum"]
    return logic.rewrite(formula, *(logic.unfold(part) for part in plain if part.op != "expect"), *filter(None, totals))


def _mean_of_sum(context: Context, term: Term) -> Theorem:
    unfolded = termwise(
        context, term, lambda _, body, __: reflexive(body) if body.op == "expect" else logic.unfold(body)
    )
    function, low, high = right(unfolded).args
    need(function.args[0].op == "expect")
    whole = expect(node("sum", function.with_args(*function.args[0].args), low, high))
    return chain(unfolded, logic.symmetric(logic.conjunct(context.use(expectation.expectation_of_sum(whole)), 1)))


def linear_parts(functional: Functional, term: Term) -> tuple[dict[Term, Term], Term]:
    """The term as Σ cₖ L(fₖ) + c: the coefficients by atom, and c."""
    parts: dict[Term, Term] = {}
    rest = []
    for coefficient, powers in monomials(term):
        covered = [atom for atom, _ in powers if functional.covers(atom)]
        if not covered or (functional.op == "expect" and dict(powers)[covered[-1]] > 1):
            rest.append(coefficient * product(powers))
            continue
        others = product((atom, k - (atom == covered[-1])) for atom, k in powers if (atom, k) != (covered[-1], 1))
        parts[covered[-1]] = normal_form(parts.get(covered[-1], ZERO) + coefficient * others)
    return parts, normal_form(total(rest))


def lift(context: Context, goal: Term, depth: int) -> Theorem:
    """A relation that is linear in sums over one range, or in means, from the same relation between their terms."""
    difference = gap(goal)
    return first_of(
        lambda functional: _lift(functional, goal, difference, depth), functionals_in(context, atoms(difference))
    )


def _lift(functional: Functional, goal: Term, difference: Term, depth: int) -> Theorem:
    parts, rest = linear_parts(functional, difference)
    need(parts and not any(functional.moving(c) for c in (rest, *parts.values())))
    need(not any(functional.covers(a) for p in whole_subterms(rest) if p.op in ("abs", "max", "min") for a in atoms(p)))
    bodies = [functional.body(atom) for atom in parts]
    fixed = [
        p
        for p in whole_subterms(functional.outer.normal(difference), *map(functional.inner.normal, bodies))
        if not functional.moving(p)
    ]
    functional = dataclasses.replace(
        functional, inner=functional.inner.setting_aside(*(p for p in fixed if p.op in ("sum", "expect")))
    )
    combined = [c * body for c, body in zip(parts.values(), bodies, strict=True)]

    def sharing(share: Term) -> Theorem:
        whole = node("add", *combined, share)
        facts = [*_lifted(functional, whole, goal.op, depth), spread(functional, whole, bodies)]
        if theorem := attempt(follows, goal, *facts):
            return theorem
        normal = functional.outer.simplify(goal)
        if functional.op == "sum" and (last := _potential(functional, rest, functional.setting[1] + 1)) != rest:
            facts += filter(None, [functional.outer.holds(last >= 0, 1)])
        return forwards(
            logic.symmetric(normal), decide(functional.outer, right(normal), map(functional.outer.simplified, facts))
        )

    return first_of(sharing, _shares(functional, rest))


def _shares(functional: Functional, constant: Term) -> Iterator[Term]:
    """Ways to spread a constant over the terms: by weights of known total, as a telescoping sum, evenly or not."""
    if functional.op != "sum" or constant == ZERO:
        yield constant
        yield from _balanced(functional) if functional.op == "sum" else ()
        return
    low, high = functional.setting
    shares = [constant * w / amount for w, amount in weights(functional, "eq", "le") if amount != ZERO]
    yield from [*shares, total(shares) / 2] if len(shares) == 2 else shares
    if (i := functional.index) is not None and (here := _potential(functional, constant, i)) != constant:
        drop = here - _potential(functional, constant, i + 1)
        steady = separate(here, functional.moving)[1]
        yield drop
        yield from [drop + steady / normal_form(high - low + 1)] * (steady != ZERO)
    yield constant / normal_form(high - low + 1)
    yield ZERO


def _potential(functional: Functional, constant: Term, index: Term) -> Term:
    """The constant, with each sequence read at this index in place of the sum's first."""

    def moved(part: Term, *_: object) -> Term | None:
        is_first = part.op == "apply" and part.args[1] == functional.setting[0] and not part.loose
        return part.with_args(part.args[0], index) if is_first else None

    return transform(constant, moved)


def weights(functional: Functional, *ops: str) -> list[tuple[Term, Term]]:
    """The terms of each sum that a fact compares with something, and that amount."""
    relations = [fact.conclusion.args for fact in ground(functional.outer) if fact.conclusion.op in ops]
    pairs = (pair for sides in relations for pair in (sides, sides[::-1]))
    return [(functional.body(whole), amount) for whole, amount in pairs if functional.covers(whole)]


def _balanced(functional: Functional) -> Iterator[Term]:
    """Terms whose total is 0: the difference of two sets of weights with one total."""
    return (a - b for (a, one), (b, other) in permutations(weights(functional, "eq")[:3], 2) if one == other)


def spread(functional: Functional, whole: Term, bodies: list[Term]) -> Theorem:
    """L(Σ cₖ fₖ) = Σ cₖ L(fₖ), with the fₖ left whole."""
    context = functional.outer
    if functional.op == "sum":
        marked = [sums.sum_linear(functional(body)) for body in (whole, *bodies)]
        return logic.conjoin(*marked)
    equation = logic.conjunct(functional.inner.use(expectation.expectation_linear(functional(whole), *bodies)), 1)
    return context.pointwise(equation) if functional.op == "cond" else equation


def _lifted(functional: Functional, whole: Term, op: str, depth: int) -> list[Theorem]:
    """L(g) has the sign that g has."""
    inner = functional.inner
    if functional.op == "expect" and (corrected := attempt(_without_noise, functional, whole, op, depth)):
        return corrected
    if op == "eq":
        vanishes = inner.prove(eq(whole, 0), depth)
        if functional.index is None:
            return [
                chain(under(functional.outer, functional(whole), vanishes), functional.outer.simplify(functional(ZERO)))
            ]
        rule = sums.termwise_equal(functional(whole), bind(functional.index, ZERO))
        equal = logic.modus_ponens(rule, functional.everywhere(vanishes))
        return [chain(equal, functional.outer.simplify(right(equal)))]
    strict = op == "lt" and (positive := inner.holds(whole > 0, depth)) and attempt(functional.lift, positive)
    return [strict or functional.lift(inner.prove(whole >= 0, depth))]


def _without_noise(functional: Functional, whole: Term, op: str, depth: int) -> list[Theorem]:
    """Take out of g a term c·(Y − E[Y | X]) with c known from X, whose mean is 0."""
    inner = functional.inner
    normal = inner.normal(whole)
    means = [part for part in normal.subterms(is_random) if part.op == "cond" and part.sort.scalar and not part.loose]
    found = next(
        ((mean, *pair) for mean in means if mean not in inner.used for pair in _slopes(inner, normal, mean)), None
    )
    if found is None:
        raise Stuck
    mean, slope, intercept = found
    target, given = mean.args
    noise, rest = slope * (target - mean), inner.normal(intercept + slope * mean)
    same = inner.prove(eq(whole, rest + noise), 1)
    finite = _both_integrable(inner, whole, rest, noise, same)
    spread = logic.conjunct(finite.use(expectation.expectation_linear(expect(rest + noise), rest, noise)), 1)
    joined = node("cond", noise, given)
    taken = chain(finite.pointwise(finite.use(expectation.take_out_known(joined))))
    vanishes = chain(taken, finite.simplify(right(taken)))
    need(right(vanishes) == ZERO)
    silent = [logic.conjunct(finite.use(expectation.tower(joined)), 1), under(finite, expect(joined), vanishes)]
    lifted = _lifted(dataclasses.replace(functional, inner=finite.setting_aside(mean)), rest, op, depth)
    return [*lifted, under(inner, expect(whole), same), spread, *silent, inner.simplify(expect(ZERO))]


def _both_integrable(context: Context, whole: Term, rest: Term, noise: Term, same: Theorem) -> Context:
    """Of two parts of an integrable variable, one is integrable if the other is."""
    context = context.having(context.prove(integrable(whole)))
    one, other = (rest, noise) if context.holds(integrable(rest)) else (noise, rest)
    context = context.having(context.prove(integrable(one)))
    remainder = logic.conjunct(context.use(expectation.expectation_linear(expect(whole - one), whole, one)), 0)
    equation = follows(eq(whole - one, other), same, whole, rest, noise)
    return context.having(forwards(under(context, remainder.conclusion, equation), remainder))


def _slopes(context: Context, body: Term, mean: Term) -> Iterator[tuple[Term, Term]]:
    """c and d with body = c·Y + d, where X determines c. Any function of a two-valued label has this form."""
    target, given = mean.args

    def unknown(term: Term) -> bool:
        return determined_by(term, given) != TRUE

    for fact in ground(context):
        options = fact.conclusion.args if fact.conclusion.op == "or" else ()
        if len(options) == 2 and all(o.op == "eq" and o.args[0] == options[0].args[0] for o in options):
            (g0, g1), (y0, y1) = ([replace(term, {o.args[0]: o.args[1]}) for o in options] for term in (body, target))
            rise, run = context.normal(g1 - g0), context.normal(y1 - y0)
            if ZERO not in (rise, run) and not unknown(rise):
                yield context.normal(rise / run), g0 - rise / run * y0
    # Otherwise take the slope at the conditional mean, as in Jensen's inequality.
    y, _ = context.fresh(REAL)
    curve = replace(body, {target: y})
    if y in curve.free and (rate := attempt(Differentials(y, ONE).of, curve)):
        slope = context.normal(replace(rate[1], {y: mean}))
        if slope != ZERO and not unknown(slope):
            yield slope, body - slope * target


def under_functional(context: Context, goal: Term, inner: Callable[[Context, Term], Theorem]) -> Theorem:
    """A relation between two totals of one kind, from what `inner` proves of their terms."""
    a, b = goal.args
    need(a.args[1:] == b.args[1:])
    functional = Functional.of(context, a)
    f, g = functional.body(a), functional.body(b)
    pointwise = inner(functional.inner, goal.with_args(f, g))
    if goal.op == "eq":
        return under(context, a, pointwise) if functional.index is None else termwise(context, a, lambda *_: pointwise)
    if a.op == "product":
        between_them = logic.conjoin(functional.inner.prove(f >= 0, 1), pointwise)
        return logic.modus_ponens(sums.product_order(a, b.args[0]), functional.everywhere(between_them))
    lifted = functional.lift(follows(goal.with_args(ZERO, g - f), pointwise))
    return follows(goal, lifted, spread(functional, g - f, [f, g]))
