"""The normal form of a sum over a set: sums over ranges, or of monomials over sets that have no parts."""

from collections.abc import Callable, Sequence
from functools import partial

from ...kernel import arithmetic, logic
from ...kernel.binding import apply, bind, fresh, lam, open_with
from ...kernel.build import FALSE, ONE, TRUE, ZERO, all_of, any_of, between, eq, flattened, forall, total
from ...kernel.definitions import bare, definition
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import mentions, opaque, split
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, first, follows, left, need, reflexive, right
from ..sums.functionals import Functional
from ..sums.ranges import termwise
from . import listing
from .enumerations import Enumeration, chosen
from .listing import Listing, along, conditions, ends_of, image_of, own_list, point_of

Pointwise = Callable[[Context, Term, Term], Theorem]  # proves a claim about x


def _weighted(condition: Term, value: Term) -> Term:
    return value if condition == TRUE else node("indicator", condition) * value


def _without_repeats(context: Context, equation: Theorem, kept: Term, facts: Pointwise) -> Theorem:
    """The sum along a list that repeats nothing, with each term weighted by whether its item is in `kept`."""

    def step(inner: Context, term: Term, k: Term) -> Theorem:
        condition, value, _ = term.args
        known = facts(inner, k, condition)
        return follows(eq(term, _weighted(apply(kept, k), value)), known, *opaque(value))

    return chain(equation, termwise(context, right(equation), step))


def _in_range(context: Context) -> Theorem:
    """What `Context.index` has assumed of its integer."""
    return logic.conjoin(*context.own)


def over_own_list(context: Context, term: Term, whole: Enumeration, kept: Term) -> Theorem:
    """The sum along the members of a finite set that holds its set. Of those, `kept` tells which are in that."""

    def find(_: Context, x: Term, fact: Theorem) -> Listing:
        return own_list(whole, x, follows(apply(whole.member, x), fact))

    weight = lam(INT, lambda k: apply(kept, whole.item(k)))
    return _without_repeats(
        context, along(context, term, find), weight, lambda inner, k, _: whole.first_time(k, _in_range(inner))
    )


def signed(context: Context, term: Term, finite: Theorem, op: str) -> Theorem:
    """0 ≤ a sum or 0 < it, if that is routine for each term, and in the second case that there is one."""
    value, member = term.args
    x, scope = context.fresh(member.data)
    inside = apply(member, x)
    general = context.for_all(scope.assuming(inside).prove(node(op, ZERO, apply(value, x))), x, [inside])
    whole, scope = chosen(context, finite)
    listed = over_own_list(scope, term, whole, lam(member.data, lambda _: TRUE))
    terms = Functional.of(scope, right(listed))
    assert terms.index is not None
    lifted = terms.lift(whole.at_place(general, terms.index, _in_range(terms.inner)))
    return whole.forget(follows(node(op, ZERO, term), listed, lifted))


def _plainly_new(context: Context, k: Term, condition: Term) -> Theorem:
    j, inside = fresh(INT), _in_range(context)
    return logic.conjoin(inside, logic.generalise(follows(open_with(condition.args[1].args[0], j), inside), j))


def _over_few(context: Context, term: Term, x: Term) -> Theorem:
    """Over no member, one member, or some of a range of integers."""
    member = term.args[1]
    parts = conditions(formula := open_with(member, x))
    points = [a for part in parts if (a := point_of(x, part)) is not None]
    if FALSE in map(bare, parts):
        whole = along(context, term, lambda _, y, fact: listing.empty(y, fact))
        return chain(whole, context.use(sums.empty_range(right(whole))))
    if points:
        whole = along(context, term, lambda _, y, fact: listing.single(y, points[0], fact))
        return _without_repeats(context, whole, lam(INT, lambda _: apply(member, points[0])), _plainly_new)
    if (ends := ends_of(x, formula)) is None:
        raise Stuck
    whole = along(context, term, lambda scope, y, fact: listing.counted(scope, y, ends, fact))
    rest = all_of(part for part in parts if part not in between(ends[0], x, ends[1]).args)
    return _without_repeats(context, whole, bind(x, rest), _plainly_new)


def combined(context: Context, whole: Term, terms: Sequence[tuple[Term, Term]], op: str, show: Pointwise) -> Theorem:
    """0 ≤ Σ c·(a sum over a part of a finite set), or 0 = that, from the same of what each member adds to it."""
    finite = context.prove(node("finite", whole))
    x, scope = context.fresh(whole.data)
    shares = [c * _weighted(apply(term.args[1], x), apply(term.args[0], x)) for c, term in terms]
    inside = apply(whole, x)
    general = context.for_all(show(scope.assuming(inside), x, node(op, ZERO, node("add", *shares))), x, [inside])
    items, scope = chosen(context, finite)
    listed = [
        scope.remember(("listed", term, whole, items.items), partial(over_own_list, scope, term, items, term.args[1]))
        for _, term in terms
    ]
    summed = Functional.of(scope, right(listed[0]))
    assert summed.index is not None
    each = items.at_place(general, summed.index, _in_range(summed.inner))
    body = each.conclusion.args[1]
    facts = [sums.sum_linear(part) for part in (summed(body), *map(right, listed))]
    if op == "eq":
        facts += [termwise(scope, summed(body), lambda *_: logic.symmetric(each)), sums.sum_linear(summed(ZERO))]
    else:
        facts.append(summed.lift(each))
    return items.forget(follows(node(op, ZERO, node("add", *(c * term for c, term in terms))), *listed, *facts))


def by_logic(values: Sequence[Term], _: Context, x: Term, claim: Term) -> Theorem:
    """A claim about a member that holds whatever these functions are."""
    return follows(claim, *opaque(*(apply(value, x) for value in values)))


def _less_a_point(context: Context, term: Term, x: Term) -> Theorem:
    """Take off a member that is listed, or put back one that is left out."""
    value, member = term.args
    parts = conditions(formula := open_with(member, x))
    for part in parts:
        said, others = bare(part), [other for other in parts if other != part]
        denied = said.args[0] if said.op == "not" else node("eq", *said.args) if said.op == "ne" else FALSE
        cases = flattened(said, "or") if said.op == "or" else ()
        points = [case for case in cases if point_of(x, case) is not None]
        if points:
            rest = all_of([any_of(case for case in cases if case != points[-1]), *others])
            whole, sign, odd = formula, 1, all_of([points[-1], *others, ~rest])
        elif point_of(x, denied) is not None and others and context.holds(node("finite", bind(x, all_of(others)))):
            whole = rest = all_of(others)
            sign, odd = -1, all_of([denied, rest])
        else:
            continue
        most, one = (node("set_sum", value, bind(x, each, member.hint)) for each in (rest, odd))
        terms = [(-ONE, term), (ONE, most), (ONE if sign > 0 else -ONE, one)]
        parted = combined(context, bind(x, whole), terms, "eq", partial(by_logic, [value]))
        return follows(eq(term, most + sign * one), parted)
    raise Stuck


def _over_preimage(context: Context, term: Term) -> tuple[Enumeration, Context, Theorem, Theorem]:
    """For a sum of f over g(D): a list of D, its scope, the sum along that list, and Σ_D f∘g along it."""
    value, member = term.args
    x = fresh(member.data)
    if (found := image_of(x, open_with(member, x))) is None:
        raise Stuck
    function, domain = found
    items, scope = chosen(context, context.prove(node("finite", domain)))
    whole = along(scope, term, lambda _, y, fact: listing.image(y, function, items, fact))
    pulled = node("set_sum", lam(domain.data, lambda y: apply(value, apply(function, y)), domain.hint), domain)
    return items, scope, whole, over_own_list(scope, pulled, items, lam(domain.data, lambda _: TRUE))


def _one_to_one(context: Context, term: Term, x: Term) -> Theorem:
    """Over the image of a set under a function that takes no value twice."""
    if (found := image_of(x, open_with(term.args[1], x))) is None:
        raise Stuck
    function, domain = found

    def apart(y: Term, z: Term) -> Term:
        return all_of([apply(domain, y), apply(domain, z), eq(apply(function, y), apply(function, z))]) >> eq(y, z)

    claim = forall(domain.data, lambda y: forall(domain.data, partial(apart, y)))
    context.prove(node("finite", domain))
    injective = context.once(claim, partial(context.prove, claim, 1))
    listed, scope, whole, pulled = _over_preimage(context, term)

    def is_new(inner: Context, k: Term, condition: Term) -> Theorem:
        j, inside = fresh(INT), _in_range(inner)
        ours, earlier = listed.first_time(k, inside), open_with(condition.args[1].args[0], j)
        before = logic.assume(earlier.args[0])
        theirs = listed.first_time(j, follows(listed.has_place(j), before, inside))
        items = [listed.item(place) for place in (j, k)]
        facts = logic.specialise(logic.specialise(injective, items[0]), items[1]), ours, theirs, before
        differs = follows(earlier.args[1], *facts, logic.specialise(logic.conjunct(ours, 1), j))
        there = logic.witness(bare(condition.args[0]), items[1]), ours, reflexive(apply(function, items[1]))
        return logic.conjoin(*there, logic.generalise(logic.discharge(differs, before.conclusion), j))

    once = _without_repeats(scope, whole, lam(INT, lambda _: TRUE), is_new)
    return listed.forget(chain(once, logic.symmetric(pulled)))


def as_a_part(context: Context, term: Term) -> tuple[Theorem, Term]:
    """A finite set that holds the sum's, and the test of which of its members count. Stuck for the bare count of it."""
    value, member = term.args
    x = fresh(member.data)
    finite = listing.finite_part(context, x, formula := open_with(member, x))
    own = conditions(apply(finite.conclusion.args[0], x))
    rest = all_of(part for part in conditions(formula) if part not in own)
    need(rest != TRUE or value.args[0] != ONE)
    return finite, bind(x, rest)


def _by_monomials(context: Context, term: Term) -> Theorem:
    """Over a set with no parts, the other conditions being indicators."""
    finite, kept = as_a_part(context, term)
    (whole,), (value, member) = finite.conclusion.args, term.args
    x, scope = context.fresh(whole.data)
    inside, rest = apply(whole, x), apply(kept, x)
    body = _weighted(rest, apply(value, x))
    normal = scope.assuming(inside).simplify(body)
    groups = split(right(normal), mentions(x))
    terms = [(c, node("set_sum", bind(x, monomial, value.hint), whole)) for monomial, c in groups.items()]
    need(terms != [(ONE, term)])

    def adds_up(_: Context, __: Term, claim: Term) -> Theorem:
        weights = {inside: ONE, apply(member, x): _weighted(rest, ONE)}
        known = [follows(eq(node("indicator", c), weight), logic.assume(inside)) for c, weight in weights.items()]
        shares = logic.rewrite(claim.args[1], *known)
        same = chain(shares, arithmetic.ring(right(shares), right(normal) - body))
        return follows(claim, same, normal, *opaque(claim.args[1], body, right(normal)))

    result = total(c * part for c, part in terms)
    return follows(eq(term, result), combined(context, whole, [(-ONE, term), *terms], "eq", adds_up))


def over_simpler_sets(context: Context, term: Term) -> Theorem:
    x = fresh(term.args[1].data)
    if right(same := logic.rewrite(term, reflexive(term.args[0]), listing.without_names(term.args[1]))) != term:
        return same
    return first(*(partial(way, context, term, x) for way in (_over_few, _less_a_point, _one_to_one)))


def _set_sum(context: Context, term: Term) -> Theorem:
    step = attempt(over_simpler_sets, context, term) or _by_monomials(context, term)
    return chain(step, attempt(context.simplify, right(step)) or reflexive(right(step)))


def as_sum(term: Term) -> Term:
    """A cardinality as the sum that it abbreviates."""
    meaning = definition(term) if term.op == "card" else None
    return term if meaning is None else meaning


def at_most_preimage(context: Context, term: Term) -> Theorem:
    """Σ f over g(D) is at most Σ f∘g over D, if no term of that is negative."""
    items, scope, whole, pulled = _over_preimage(context, term)
    summed = Functional.of(scope, right(pulled))
    full, once = (summed.body(right(equation)) for equation in (pulled, whole))
    assert summed.index is not None
    x, inner = context.fresh(items.member.data)
    inside = apply(items.member, x)
    signs = context.for_all(inner.assuming(inside).prove(apply(left(pulled).args[0], x) >= 0), x, [inside])
    sign = items.at_place(signs, summed.index, _in_range(summed.inner))
    each = follows(full - once >= 0, sign, once.args[0], *opaque(full))
    linear = [sums.sum_linear(summed(body)) for body in (full - once, full, once)]
    return items.forget(follows(term <= left(pulled), whole, pulled, summed.lift(each), *linear))


BINDERS = {"set_sum": _set_sum}
