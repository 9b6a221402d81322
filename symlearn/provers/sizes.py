"""A bound on the size of a term, found from its form, that holds throughout a set."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from ..kernel import arithmetic, logic
from ..kernel.binding import bind, lam, open_with
from ..kernel.build import ONE, ZERO, eq, exp, flattened, index_range, integrable, magnitude, times, total
from ..kernel.definedness import domain
from ..kernel.definitions import bare, plain
from ..kernel.terms import BOOL, REAL, Term, node, variable
from ..kernel.theorem import Theorem
from ..language.roles import standard_use
from ..theories import extrema, sums
from ..theories.functions import HALF
from ..theories.probability import expectation
from .algebra import (
    gap,
    is_comparison,
    linear_in,
    opaque,
    replace,
    root_degree,
    whole_exponent,
    whole_subterms,
)
from .context import LOCAL, Context
from .derived_rules import Stuck, attempt, cut, first_of, follows, instantiate, left, need, proved_once, right
from .images import by_parameters
from .knowledge import concludes, instances
from .matrices.atoms import halves
from .matrices.vectors import cauchy_schwarz
from .probability.fixed_samples import is_at_a_sample
from .scalars.atom_facts import evident_sign
from .scalars.exponentials import facts_at, monotone
from .sets.counting import speaks_of_finite_sets
from .sets.listing import image_of
from .simplify.polynomials import root_facts
from .sums.functionals import Functional

Varying = frozenset[Term]  # the variables that a bound must not have
_ORDERS = ("le", "lt", "ge", "gt", "eq")


def size(context: Context, term: Term, varying: Varying) -> Theorem:
    """|term| ≤ M, or ‖term‖ ≤ M, for an M without these variables. It is random only where no fact gives a bound."""
    if term.free.isdisjoint(varying) and not term.random:
        return _itself(term)

    def find() -> Theorem:
        failures = context.session.failures
        ways = _WAYS.get(term.op, (_stated, _in_normal_form))
        found = attempt(first_of, lambda way: way(context, term, varying), ways)
        if found:
            context.session.failures = failures  # a bound is as good however it was found
            return found
        need(term.free.isdisjoint(varying))
        return _itself(term)

    return context.remember(("size", term, varying), find)


def _itself(term: Term) -> Theorem:
    return follows(magnitude(term) <= magnitude(term), magnitude(term))


def _through(equation: Theorem, known: Theorem) -> Theorem:
    """A bound on the size of the left side, from one on that of the right."""
    same = logic.rewrite(magnitude(left(equation)), equation)
    return follows(left(same) <= right(known), same, known, *opaque(*same.conclusion.args, right(known)))


def _unfolded(context: Context, term: Term, varying: Varying) -> Theorem:
    equation = logic.unfold(term)
    return _through(equation, size(context, right(equation), varying))


def _in_normal_form(context: Context, term: Term, varying: Varying) -> Theorem:
    equation = context.simplify(term)
    need(right(equation) != term)
    return _through(equation, size(context, right(equation), varying))


_PARTS, _LIMITS = ([variable(f"{LOCAL} {kind} {k}") for k in range(2)] for kind in ("part", "limit"))
_CASE = variable(f"{LOCAL} case", BOOL)


@cache
def _rule(shape: Term) -> Callable[[], Theorem]:
    """The size of an operation on one or two parts, from theirs."""
    limits = [limit for part, limit in zip(_PARTS, _LIMITS, strict=True) if part in shape.free]
    known = [logic.assume(magnitude(part) <= limit) for part, limit in zip(_PARTS, limits, strict=False)]

    def derive() -> Theorem:
        if shape.op == "exp":
            facts = monotone(_PARTS[0], limits[0]), *facts_at(_PARTS[0])
            return follows(magnitude(shape) <= exp(limits[0]), *known, *facts)
        return follows(magnitude(shape) <= (times if shape.op == "mul" else total)(limits), *known, effort=2)

    return proved_once(derive)


def _of_parts(context: Context, term: Term, varying: Varying) -> Theorem:
    need(term.sort.scalar)
    cases, parts = (term.args[:1], term.args[1:]) if term.op == "ite" else ((), term.args)
    if len(parts) > 2:
        equation = arithmetic.ring(term, term.with_args(parts[0], term.with_args(*parts[1:])))
        return _through(equation, size(context, right(equation), varying))
    sizes = [size(context, part, varying) for part in parts]
    values = [*zip(_PARTS, parts, strict=False), *zip(_LIMITS, map(right, sizes), strict=False)]
    rule = _rule(term.with_args(*[_CASE] * len(cases), *_PARTS[: len(parts)]))()
    return cut(instantiate(rule, dict([*values, *zip([_CASE], cases, strict=False)])), *sizes)


def _clipped(_: Context, term: Term, varying: Varying) -> Theorem:
    """Between constants, as min(1, max(0, x)) is whatever x is."""
    parts = flattened(term, "max", "min")
    ends = [part for part in parts if part.free.isdisjoint(varying) and not part.random]
    need(len(ends) > 1)
    return follows(magnitude(term) <= total(map(magnitude, ends)), *opaque(*parts))


def _of_power(context: Context, term: Term, varying: Varying) -> Theorem:
    need((k := whole_exponent(term) or 0) > 1)
    equation = arithmetic.ring(term, node("mul", *[term.args[0]] * k))
    return _through(equation, size(context, right(equation), varying))


def _of_root(context: Context, term: Term, varying: Varying) -> Theorem:
    need(root_degree(term) == 2)
    base = term.args[0]
    known, sign = size(context, base, varying), attempt(evident_sign, context, base) or context.prove(base >= 0)
    return follows(magnitude(term) <= ONE + right(known), root_facts(term), sign, known, *_apart(base, right(known)))


def _at_most_one(_: Context, term: Term, __: Varying) -> Theorem:
    return follows(magnitude(term) <= ONE, *opaque(*term.args))


def _of_product(context: Context, term: Term, varying: Varying) -> Theorem:
    """An inner product, by the lengths of its factors."""
    if term.op == "trace":
        equation = first_of(lambda pair: context.prove(eq(term, node("dot", *pair))), halves(term))
        return _through(equation, size(context, right(equation), varying))
    lengths = [size(context, part, varying) for part in term.args]
    claim = magnitude(term) <= right(lengths[0]) * right(lengths[1])
    whole = opaque(term, *(side for length in lengths for side in length.conclusion.args))
    return follows(claim, cauchy_schwarz(context, *term.args), *lengths, *whole)


def _of_entry(context: Context, term: Term, varying: Varying) -> Theorem:
    """An entry or a length is at most the length."""
    length = size(context, term.args[0], varying)
    smaller = context.prove(magnitude(term) <= left(length), 1)
    return follows(magnitude(term) <= right(length), smaller, length, *opaque(magnitude(term), *length.conclusion.args))


def _of_sum(context: Context, term: Term, varying: Varying) -> Theorem:
    need(term.sort.scalar and all(end.free.isdisjoint(varying) for end in term.args[1:]))
    over = Functional.of(context, term)
    body = over.body(term)
    known = size(over.inner, body, varying)
    sides = [right(known) + body, right(known) - body]
    signs = [over.lift(follows(side >= 0, known, *_apart(body, right(known)))) for side in sides]
    linear = [sums.sum_linear(over(part)) for part in (*sides, body, right(known))]
    return follows(magnitude(term) <= over(right(known)), *signs, *linear)


def _of_mean(context: Context, term: Term, varying: Varying) -> Theorem:
    need(term.sort.scalar and all(given.free.isdisjoint(varying) for given in term.args[1:]))
    mean, body = Functional.of(context, term), term.args[0]
    known = size(mean.inner, body, varying)
    limit, inner, facts = right(known), mean.inner.having(dominated(mean.inner, known)), []
    for side in (node("add", limit, body), node("add", limit, -1 * body)):
        linear = inner.use(expectation.expectation_linear(mean(side), body, limit))
        conditions = logic.conjoin(logic.conjunct(linear, 0), inner.almost_surely(follows(side >= 0, known, body)))
        sign = logic.modus_ponens(expectation.expectation_nonnegative(mean(side)), conditions)
        facts += inner.having(logic.conjunct(linear, 1), logic.conjunct(sign, 0)).own
    return follows(magnitude(term) <= (mean(limit) if limit.random else limit), *facts)


def dominated(context: Context, known: Theorem) -> Theorem:
    """That a term is integrable, from a bound on its size."""
    (term,), limit = left(known).args, right(known)
    smaller = follows(left(known) <= magnitude(limit), known, *opaque(left(known), limit))
    conditions = logic.conjoin(context.prove(integrable(limit)), context.almost_surely(smaller))
    return logic.modus_ponens(expectation.dominated(term, limit), conditions)


def _at_a_sample(context: Context, term: Term, varying: Varying) -> Theorem:
    """A bound that holds for any list of examples holds for those that were drawn."""
    need(is_at_a_sample(term))
    z, scope = context.any_outcome().fresh(term.args[1].sort)
    return instantiate(scope.closed(size(scope, term.with_args(term.args[0], z), varying | {z})), {z: term.args[1]})


def _comparisons(context: Context, term: Term) -> Iterator[Theorem]:
    """The comparisons that share a variable with the term. A fact about two points is taken at the term's and at 0."""
    parts = whole_subterms(term)
    calls = [part for part in parts if part.op == "apply" and part.args[1].sort == REAL]
    points = [*parts, *(call.with_args(call.args[0], ZERO) for call in calls)]
    heads = term.args[0].free if term.op == "apply" else term.free
    for fact in reversed(list(context.facts)):
        claim = fact.conclusion
        is_of_any = claim.op == "forall" and any(x.sort == claim.args[0].data != REAL for x in heads)
        bears = (is_of_any or not claim.free.isdisjoint(heads)) and concludes(claim, *_ORDERS, "named")
        if bears and _is_about_values(claim, term):
            said = context.having(*instances(context, fact, points)).own
            yield from (found for found in said if is_comparison(found.conclusion))


def _is_about_values(claim: Term, term: Term) -> bool:
    """The normal form of a fact about means or extrema might ask for the very bound that is being looked for."""
    parts = claim.subterms(lambda part: standard_use(part, "norm_inf") is None)
    return not any(part.op in ("prob", "expect", "stretch", "sup", "inf") and part.op != term.op for part in parts)


def _limits(fact: Theorem, term: Term) -> Iterator[tuple[bool, Theorem]]:
    """What the comparison says that the term is at most, or at least."""
    difference = gap(plain(fact.conclusion))
    around = [part for part in whole_subterms(difference) if part.op == "abs" and term in whole_subterms(part)][:1]
    for form in [replace(difference, {a: sign * a.args[0]}) for a in around for sign in (1, -1)] or [difference]:
        slope, rest = attempt(linear_in, form, term) or (ZERO, ZERO)
        if slope.op == "num" and slope != ZERO and term not in rest.subterms():
            limit = gap(ZERO <= -rest / slope.data)
            for upper in (True, False) if fact.conclusion.op == "eq" else (slope.data < 0,):
                if found := attempt(follows, term <= limit if upper else limit <= term, fact):
                    yield upper, found


def _stated(context: Context, term: Term, varying: Varying) -> Theorem:
    """Between two limits that facts give, and whose own sizes have bounds."""
    need(term.sort.scalar and bare(term) == term == context.normal(term))
    found: dict[bool, tuple[Theorem, Theorem]] = {}

    def search() -> Theorem:
        for fact in _comparisons(context, term):
            is_plain = term in whole_subterms(plain(fact.conclusion))
            for upper, order in _limits(fact if is_plain else context.simplified(fact), term):
                if upper not in found and (known := attempt(size, context, order.conclusion.args[upper], varying)):
                    found[upper] = order, known
                if len(found) == 2:
                    facts = [fact for pair in found.values() for fact in pair]
                    return follows(magnitude(term) <= right(facts[1]) + right(facts[3]), *facts, term)
        raise Stuck

    return context.once(("size", term.args[0] if term.op == "apply" else term), search)


def _stated_length(context: Context, vector: Term, varying: Varying) -> Theorem:
    """From a bound on its length, or on its 1-norm or ∞-norm."""
    length = magnitude(vector)

    def through(fact: Theorem) -> Theorem:
        low, high = fact.conclusion.args
        need(vector in low.subterms() and vector not in high.subterms())
        known = size(context, high, varying)
        if low == length:
            return follows(length <= right(known), fact, known, length)
        factor = vector.sort.shape[0] ** HALF if standard_use(low, "norm_inf") else ONE
        smaller, sign = context.prove(length <= factor * low, 1), context.prove(factor >= 0)
        return follows(length <= factor * right(known), fact, smaller, sign, known, *opaque(length, low, factor))

    need(vector.sort.shape)
    return first_of(through, sorted(_comparisons(context, vector), key=lambda fact: left(fact) != length))


def _of_extremum(context: Context, term: Term, varying: Varying) -> Theorem:
    """It lies between the value at some member and the bound on all."""
    somewhere, everywhere = _has_member(context, term.args[1]), throughout(context, term.args[0], term.args[1], varying)
    x, _ = context.fresh(term.args[0].data)
    guard, limit = open_with(term.args[1], x), open_with(everywhere.conclusion.args[0], x).args[1].args[1]
    far = limit if term.op == "sup" else -limit
    bound = one_side(context, everywhere, extrema.is_bound(term, far))
    bounded = logic.modus_ponens(logic.witness(domain(term).args[1], far), bound)
    own = logic.modus_ponens(extrema.extremum_bounds(term), logic.conjoin(somewhere, bounded))
    best = logic.modus_ponens(extrema.best_bound(term, far), logic.conjoin(somewhere, bound))
    at_x = [logic.modus_ponens(logic.specialise(fact, x), logic.assume(guard)) for fact in (everywhere, own)]
    value = open_with(term.args[0], x)
    return logic.choose(somewhere, x, follows(magnitude(term) <= limit, best, *at_x, *_apart(value, limit)))


def _apart(value: Term, limit: Term) -> list[Term]:
    """What arithmetic need not look inside, to use that |value| ≤ limit."""
    return opaque(value) if limit == magnitude(value) else opaque(value, limit)


def throughout(context: Context, value: Term, member: Term, varying: Varying) -> Theorem:
    """∀x in the set: |value(x)| ≤ M."""
    x, scope = context.fresh(value.data)
    guard, body = open_with(member, x), open_with(value, x)
    inner = scope.assuming(guard)
    ends = index_range(x, guard)
    if ends is None or not guard.free.isdisjoint(varying):
        known = attempt(_at_a_member, scope, x, guard, body, varying) or _on_finitely_many(
            inner, body, x, member, varying
        )
    else:
        known = _below_the_sum(context, inner, size(inner, body, varying), x, ends)
    return context.for_all(known, x, [guard])


def _at_a_member(context: Context, x: Term, guard: Term, term: Term, varying: Varying) -> Theorem:
    """Assuming the guard. A member that is given by parameters, as a linear predictor is, is written in those."""
    if image_of(x, guard) is None:
        return size(context.assuming(guard), term, varying | {x})

    def at(scope: Context, w: Term, allowed: Term, equation: Theorem) -> Theorem:
        written = logic.rewrite(term, equation)
        return _through(written, _at_a_member(scope, w, allowed, right(written), varying))

    return by_parameters(context, x, guard, at)


def _below_the_sum(context: Context, inner: Context, known: Theorem, k: Term, ends: tuple[Term, Term]) -> Theorem:
    """Over a range of integers, the bound may depend on the member: it is at most the sum of all the bounds."""
    limit = right(known)
    if k not in limit.free:
        return known
    whole = node("sum", bind(k, magnitude(limit), "k"), *ends)
    pieces = inner.use(sums.split_at(whole, k))
    others = [(Functional.of(inner, part), part) for part in right(pieces).args[::2]]
    signs = [each.lift(follows(each.body(part) >= 0, *opaque(*each.body(part).args))) for each, part in others]
    return follows(left(known) <= whole, known, pieces, *signs, *opaque(left(known), limit))


def _on_finitely_many(context: Context, term: Term, x: Term, member: Term, varying: Varying) -> Theorem:
    """Likewise on any finite set."""
    need(speaks_of_finite_sets(context) and member.free.isdisjoint(varying) and context.holds(node("finite", member)))
    known = size(context, term, varying)
    limit = right(known)
    whole = node("set_sum", bind(x, magnitude(limit), "x"), member)
    return follows(left(known) <= whole, known, _term_of(context, whole, x), *opaque(left(known), limit, whole))


def _term_of(context: Context, whole: Term, x: Term) -> Theorem:
    """|f(x)| ≤ Σ|f|, proved of any function."""
    function, member = whole.args
    f, scope = context.fresh(function.sort)
    general = magnitude(node("apply", f, x)) <= whole.with_args(
        lam(x.sort, lambda y: magnitude(node("apply", f, y))), member
    )
    return instantiate(scope.prove(general, 1), {f: function.with_args(*function.args[0].args)})


def one_side(context: Context, everywhere: Theorem, wanted: Term) -> Theorem:
    """That the bound on the sizes is an upper bound, or its negative a lower one."""
    x, _ = context.fresh(wanted.args[0].data)
    guard, order = open_with(wanted.args[0], x).args
    known = logic.modus_ponens(logic.specialise(everywhere, x), logic.assume(guard))
    return context.for_all(follows(order, known, *_apart(left(known).args[0], right(known))), x, [guard])


def _has_member(context: Context, member: Term) -> Theorem:
    goal = node("exists", member)
    return context.holds(goal) or context.once(goal, partial(context.prove, goal, 1))


_Way = Callable[[Context, Term, Varying], Theorem]
_WAYS: dict[str, tuple[_Way, ...]] = {
    **dict.fromkeys(("add", "mul", "abs", "ite", "exp"), (_of_parts,)),
    **dict.fromkeys(("max", "min"), (_clipped, _of_parts)),
    **dict.fromkeys(("indicator", "sign"), (_at_most_one,)),
    **dict.fromkeys(("named", "prob"), (_unfolded,)),
    **dict.fromkeys(("expect", "cond"), (_of_mean, _stated)),
    **dict.fromkeys(("sup", "inf"), (_of_extremum,)),
    **dict.fromkeys(("dot", "trace"), (_of_product,)),
    "sum": (_of_sum, _stated),
    "norm": (_of_entry,),
    "entry": (_in_normal_form, _stated, _of_entry),
    "pow": (_of_power, _of_root, _stated),
    "var": (_in_normal_form, _stated, _stated_length),
    "apply": (_unfolded, _at_a_sample, _in_normal_form, _stated, _stated_length),
}
