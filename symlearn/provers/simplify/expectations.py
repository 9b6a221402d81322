"""Expectations are split into means of monomials, as far as those are integrable, and factorised by independence."""

from itertools import combinations

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, ZERO, eq, expect, in_order, integrable, ite, times, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import expectation, independence
from ...theories.probability.measurability import components
from ..algebra import PIECEWISE, is_random, opaque, operands, operators, split
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, first_of, follows, left, need, reflexive, right
from ..integrals.named_laws import mean_by_law
from ..knowledge import facts_about
from ..probability import laws
from ..probability.determination import coarser, is_known, taken_out, without_unread
from ..probability.finite_laws import over_values
from ..probability.fixed_samples import over_samples
from ..probability.independence import members_read
from ..probability.integrands import absorbed, as_outer_product, independent_factors, merged, under, unwrapped
from ..probability.moments import stated_moment
from ..probability.projections import pulled_out
from ..probability.vectors import known_vector, mean_by_tower
from .separation import separated

_OF_SCALARS = ("add", "mul", "pow", "exp", "log", "le", "lt", "eq", "not", *PIECEWISE)


def _mean(context: Context, term: Term) -> Theorem:
    outcome = context.any_outcome()
    if outcome is not context:
        return outcome.simplify(term)
    if term.op == "cond" and right(ends := _plain_ends(context, term)) != term:
        return chain(ends, context.simplify(right(ends)))

    def moving(part: Term) -> bool:
        return part.random and not (term.op == "cond" and is_known(context, part, term.args[1]))

    inside = under(context, term, separated(context, term.args[0], moving))
    for method in (_spread, *(_CONDITIONAL if term.op == "cond" else _PLAIN)):
        step = attempt(method, context, right(inside))
        if step and left(step) != right(step):
            return chain(inside, step, attempt(context.simplify, right(step)) or reflexive(right(step)))
    return inside


def _plain_ends(context: Context, term: Term) -> Theorem:
    """With the ends of each stretch that is given, and the index of each member, in normal form."""
    parts = [part for part in components(term.args[1]) if part.op in ("stretch", "apply")]
    ends = [end for part in parts for end in part.args[1:] if end.sort == INT and not end.random]
    return logic.rewrite(term, *map(context.simplify, ends))


def _spread(context: Context, term: Term) -> Theorem:
    """Linearity. The monomials that are not known to be integrable stay together."""
    body = term.args[0]
    whole = expectation.expectation_linear(term)
    need(body.op in ("add", "mul", "scale", "matmul", "transpose", "trace", "entry") or not body.random)
    if spread := attempt(context.use, whole):
        return unwrapped(context, spread)
    need(body.op == "add" and body.sort.scalar)
    groups = split(body, is_random)
    good = {key: c for key, c in groups.items() if context.holds(integrable(key))}
    need(good)
    rest = normal_form(total(c * key for key, c in groups.items() if key not in good))
    regrouped = under(context, term, arithmetic.ring(body, total([*(c * key for key, c in good.items()), rest])))
    spread = context.use(expectation.expectation_linear(right(regrouped), rest, *good))
    return chain(regrouped, unwrapped(context, spread))


def _of_sum(context: Context, term: Term) -> Theorem:
    inside = under(context, term, absorbed(context, term.args[0], is_random))
    return chain(inside, unwrapped(context, context.use(expectation.expectation_of_sum(right(inside)))))


def _of_sums(context: Context, term: Term) -> Theorem:
    """Sums over one range that are integrable only together become one sum."""
    (body,) = term.args
    need(body.op == "add" and body.sort.scalar)
    inside = under(context, term, merged(context, body))
    return chain(inside, unwrapped(context, context.use(expectation.expectation_of_sum(right(inside)))))


def _common_factor(context: Context, term: Term) -> Theorem:
    """A sum that cannot be split is scaled so that its last coefficient is 1."""
    (body,) = term.args
    need(body.op == "add" and body.sort.scalar)
    scale = [c for key, c in split(body, is_random).items() if key != ONE][-1]
    need(scale != ONE)
    scaled = context.normal(body / scale)
    inside = under(context, term, logic.symmetric(context.simplify(scale * scaled)))
    return chain(inside, unwrapped(context, context.use(expectation.expectation_linear(right(inside), scaled))))


def _tower(context: Context, term: Term) -> Theorem:
    """E(c E[Y | X]) = E(c Y), for a c that X determines."""
    (body,) = term.args
    if body.op == "cond":
        return logic.conjunct(context.use(expectation.tower(body)), 1)
    need(body.op == "mul")
    conditional = [factor for factor in body.args if (factor.args[0] if factor.op == "pow" else factor).op == "cond"]
    need(len(conditional) == 1 and conditional[0].op == "cond")
    known = times(factor for factor in body.args if factor != conditional[0])
    need(conditional[0] not in known.subterms(is_random))
    return pulled_out(context, term, known, conditional[0])


def _stated_given(context: Context, term: Term) -> Theorem:
    """E(c Y) = E(c m), where a fact says that E[Y | X] is m, a constant, and X determines c."""
    (body,) = term.args

    def through(fact: Theorem) -> Theorem:
        conditional, value = fact.conclusion.args
        need(conditional.op == "cond" and conditional.sort.scalar and not value.random and body.sort.scalar)
        known = times(factor for factor in operands(body, "mul") if factor != conditional.args[0])
        same = under(context, term, arithmetic.ring(body, known * conditional.args[0]))
        pulled = pulled_out(context, expect(known * conditional), known, conditional)
        stated = under(context, left(pulled), logic.rewrite(known * conditional, fact, reflexive(known)))
        return chain(same, logic.symmetric(pulled), stated)

    return first_of(through, _stated_conditional(context, body))


def _stated_conditional(context: Context, body: Term) -> list[Theorem]:
    """The equations that give a conditional mean, general ones at the indices that the body reads."""
    if not any("cond" in operators(fact) for fact in context.known):
        return []
    return [fact for fact in facts_about(context, "eq", body) if left(fact).op == "cond"]


def _stated_given_more(context: Context, term: Term) -> Theorem:
    """E[Y | W] = m, where a fact says that E[Y | V] is m, a constant, and W is a function of V."""

    def through(fact: Theorem) -> Theorem:
        need(
            left(fact).args[0] == term.args[0]
            and not right(fact).random
            and right(_plain_ends(context, left(fact))) != term
        )
        nested = term.with_args(left(fact), term.args[1])
        return chain(logic.symmetric(coarser(context, nested)), under(context, nested, fact))

    return first_of(through, _stated_conditional(context, term.args[0]))


def _factorise(context: Context, term: Term) -> Theorem:
    inside = under(context, term, independent_factors(context, term.args[0]))
    return chain(inside, logic.conjunct(context.use(independence.factorise(right(inside))), 1))


def _two_valued(context: Context, term: Term) -> Theorem:
    """Any function of a variable with two values is a linear one."""
    (body,) = term.args
    sources = [part for part in body.subterms(lambda t: t.random and t.op in _OF_SCALARS) if part.random]
    sources = [part for part in sources if part.op not in _OF_SCALARS]
    need(body.sort.scalar and len(sources) == 1 and sources[0].sort.scalar and body != sources[0])
    (x,) = sources
    alternatives = [fact.conclusion.args for fact in context.facts_of("or") if len(fact.conclusion.args) == 2]
    stated = [[case.args[1] for case in both] for both in alternatives if all(case.args[:1] == (x,) for case in both)]

    def between(values: list[Term]) -> Theorem:
        a, b = values
        either, apart = context.prove(eq(x, a) | eq(x, b)), context.prove(~eq(a, b))
        cases = [logic.rewrite(body, logic.assume(eq(x, value))) for value in values]
        line = (right(cases[0]) * (b - x) + right(cases[1]) * (x - a)) / (b - a)
        need(not any(value.random for value in map(right, cases)))
        facts = (logic.discharge(case, eq(x, value)) for case, value in zip(cases, values, strict=True))
        return under(context, term, follows(eq(body, line), either, apart, *facts, body, *opaque(*map(right, cases))))

    return first_of(between, [*stated, [ZERO, ONE], [-ONE, ONE]])


def _second_moment(context: Context, term: Term) -> Theorem:
    """E(xᵀA y) = tr(A E[y xᵀ])."""
    need(term.sort.scalar)
    equation, outer = as_outer_product(term.args[0])
    inside = under(context, term, equation)
    return chain(inside, unwrapped(context, context.use(expectation.expectation_linear(right(inside), outer))))


def _same_or_different(context: Context, term: Term) -> Theorem:
    """E(Zᵢ Zⱼ) depends on whether i = j."""
    for fact in context.facts_of("mutual"):
        indices = members_read(fact.conclusion.args[0], term.args[0])
        for i, j in combinations(in_order(indices), 2):
            if j.op == "var" and not context.holds(~eq(i, j)) and not context.holds(eq(i, j)):
                return _split_on(context, term, eq(j, i))
    raise Stuck


def _split_on(context: Context, term: Term, same: Term) -> Theorem:
    values = {case: context.assuming(case).simplify(term) for case in (same, ~same)}
    then, otherwise = map(right, values.values())
    need(term not in (then, otherwise))
    either = otherwise + node("indicator", same) * (then - otherwise)
    return follows(eq(term, either), *(logic.discharge(value, case) for case, value in values.items()))


def _known_factors(context: Context, term: Term) -> Theorem:
    body, given = term.args
    need(body.sort.scalar)
    factors = operands(body, "mul")
    known = [factor for factor in factors if is_known(context, factor, given)]
    need(known)
    regrouped = times(known) * times(factor for factor in factors if factor not in known)
    inside = under(context, term, arithmetic.ring(body, regrouped))
    return chain(inside, taken_out(context, right(inside)))


def _known_or_not(context: Context, term: Term) -> Theorem:
    """The mean of a member, given a stretch of its family, depends on whether the stretch has it."""
    body, given = term.args
    need(given.op == "stretch" and body.sort.scalar and len(indices := members_read(given.args[0], body)) == 1)
    inside = indices[0] <= given.args[2]
    need(not context.holds(inside) and not context.holds(~inside))
    values = {case: context.assuming(case).simplify(term) for case in (inside, ~inside)}
    need(all("cond" not in operators(right(value)) for value in values.values()))
    either = ite(inside, *map(right, values.values()))
    return follows(eq(term, either), *(logic.discharge(value, case) for case, value in values.items()))


def _irrelevant(context: Context, term: Term) -> Theorem:
    return context.pointwise(context.use(independence.irrelevant_condition(term)))


_PLAIN = (
    laws.standardised,
    stated_moment,
    _of_sum,
    _of_sums,
    _common_factor,
    _tower,
    mean_by_tower,
    over_samples,
    _stated_given,
    _factorise,
    mean_by_law,
    over_values,
    _two_valued,
    _second_moment,
    _same_or_different,
)
_CONDITIONAL = (
    _known_factors,
    known_vector,
    _of_sum,
    coarser,
    _irrelevant,
    _stated_given_more,
    _known_or_not,
    without_unread,
)
BINDERS = {"expect": _mean, "cond": _mean}
