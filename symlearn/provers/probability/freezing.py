"""Freezing: a mean over what is independent of W is worked out with what W determines held fixed."""

from collections.abc import Iterator, Sequence

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with, unnamed
from ...kernel.build import ONE, ZERO, any_of, between, eq, integrable, ite, magnitude
from ...kernel.terms import INT, OPERATORS, Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import conditioning, expectation
from ...theories.probability.measurability import components
from ..algebra import operators, replace
from ..context import Context
from ..derived_rules import attempt, backwards, chain, conjuncts, first_of, forwards, instantiate, need, right
from ..knowledge import facts_about, instances
from ..sums.stretches import same_stretch
from .determination import is_known
from .integrands import under
from .sources import is_member, pieces, random_variables, together


def _known_parts(context: Context, term: Term, given: Term) -> list[Term]:
    """The largest parts of the term that are functions of what is given."""

    def is_fixed(part: Term) -> bool:
        is_value = part.op == "var" or part.sort.kind != "function"
        return part.random and not part.loose and is_value and is_known(context, part, given)

    def is_open(part: Term) -> bool:
        return part.random and part.op != "cond" and not is_fixed(part)

    return [part for part in term.subterms(is_open) if is_fixed(part)]


def _known_members(context: Context, stretch: Term, given: Term) -> Theorem:
    """The stretch, with each member that is given read from what is given."""
    i, inside = context.index(*stretch.args[1:])
    member, sources = open_with(stretch.args[0], i), components(unnamed(given))
    cases = [(case, known) for case, values in _read_from(sources, i) if (known := replace(member, values)) != member]
    need(cases)
    covered = any_of(case for case, _ in cases)
    gaps = (context.normal(source.args[2] + 1) for source in sources if source.op == "stretch" and len(cases) > 1)
    if inside.holds(covered):
        whole = cases.pop(0)[1]
    elif (gap := next((gap for gap in gaps if inside.holds(covered | eq(i, gap))), None)) is not None:
        whole = cases.pop(0)[1]
        cases.append((eq(i, gap), open_with(stretch.args[0], gap)))
    else:
        whole = member
    for case, known in cases:
        whole = ite(case, known, whole)
    return same_stretch(context, stretch, stretch.with_args(bind(i, whole, "i"), *stretch.args[1:]))


def _read_from(sources: Sequence[Term], i: Term) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """For each stretch or member that is given: when it has the i-th member, and how that is read from it."""
    for source in sources:
        if source.op == "stretch":
            function, low, high = source.args
            place = i if low == ONE else i - low + 1
            yield between(low, i, high), _parts(open_with(function, i), node("member", source, place))
        elif is_member(source):
            yield eq(i, source.args[1]), {source.with_args(source.args[0], i): source}


def _parts(member: Term, value: Term) -> dict[Term, Term]:
    parts = member.args if member.op == "tuple" else ()
    return {member: value} | {part: node("component", value, k) for k, part in enumerate(parts)}


def _freezing(context: Context, body: Term, given: Term) -> tuple[Theorem, Theorem]:
    """What the rule says of a term that equals the body; and that equation."""
    shared = [part for part in body.subterms(lambda part: part.random and part.op != "cond") if part.op == "stretch"]
    shared = [part for part in shared if part.random and not part.loose and not is_known(context, part, given)]
    shared = [part for part in shared if not context.holds(node("independent", given, part))]
    opened = logic.rewrite(body, *filter(None, (attempt(_known_members, context, part, given) for part in shared)))
    known = _known_parts(context, right(opened), given) or [ZERO]
    value = known[0] if len(known) == 1 else node("tuple", *known)
    x, _ = context.fresh(value.sort)
    places = {value: x} if len(known) == 1 else {part: node("component", x, k) for k, part in enumerate(known)}
    function = bind(x, replace(right(opened), places if value.random else {}), "x")
    independence = context.prove(node("independent", given, together(pieces(function))))
    rule = context.use(conditioning.freezing(independence, function, value))
    whole = rule.conclusion.args[1].args[1].args[0]
    selected = [logic.unfold(node("component", value, k)) for k in range(len(known)) if len(known) > 1]
    return rule, chain(opened, logic.symmetric(logic.rewrite(whole, *selected)))


def frozen(context: Context, mean: Term) -> tuple[Theorem, Theorem]:
    """That x ↦ E g(x, Y) is finite at X, and is E[g(X, Y) | W] there."""
    outcome, (body, given) = context.any_outcome(), mean.args
    rule, same = _freezing(outcome, body, given)
    finite = forwards(under(outcome, integrable(body), same), outcome.prove(integrable(body)))
    exists, value = conjuncts(logic.modus_ponens(logic.conjunct(rule, 0), finite))
    exists = outcome.pointwise(exists) if exists.conclusion.op == "almost_surely" else exists
    return exists, chain(under(outcome, mean, same), outcome.pointwise(value))


def integrable_by_freezing(context: Context, term: Term) -> Theorem:
    """Tonelli's theorem, where a fact bounds E |g(x, Y)| for all x."""
    general = [
        f
        for f in context.facts_of("forall")
        if f.conclusion.args[0].data != INT and "expect" in operators(f.conclusion)
    ]
    need(general and len(pieces(term)) > 1)

    def given(condition: Term) -> Theorem:
        rule, same = _freezing(context, term, condition)
        tonelli = logic.conjunct(rule, 1)
        exists, size = (part.args[0] for part in tonelli.conclusion.args[0].args)
        need(size.op == "apply")
        x, scope = context.fresh(size.args[0].data)
        mean = open_with(size.args[0], x)
        stated = (found.conclusion for fact in general for found in instances(scope, fact, list(mean.subterms())))
        limits = [claim.args[1] for claim in stated if claim.op in ("le", "lt", "eq") and claim.args[0] == mean]
        need(limits)
        limit = apply(bind(x, limits[0]), size.args[1])
        both = for_any_values(context, exists & (magnitude(size) <= magnitude(limit)), [], 1)
        finite, smaller = map(context.almost_surely, conjuncts(both))
        bounded = logic.modus_ponens(
            expectation.dominated(size, limit), logic.conjoin(context.prove(integrable(limit)), smaller)
        )
        return backwards(
            under(context, integrable(term), same), logic.modus_ponens(tonelli, logic.conjoin(finite, bounded))
        )

    return context.once("Tonelli", lambda: first_of(given, conditions(context, term)))


def _outside_means(*terms: Term) -> list[Term]:
    parts = (part for term in terms for part in term.subterms(lambda part: not OPERATORS[part.op].freezes))
    return random_variables(*(part for part in parts if part.op == "var"))


def for_any_values(context: Context, goal: Term, extra: Sequence[Theorem], depth: int) -> Theorem:
    """A random goal with no conditional mean, for any fixed values of its variables that meet the facts."""
    read = _outside_means(goal)
    facts = [f for f in context.facts if f.conclusion.random and not f.conclusion.free.isdisjoint(read)]
    facts = [
        fact
        for fact in (*extra, *facts)
        if not any(p.op == "cond" for p in fact.conclusion.subterms(lambda t: t.random))
    ]
    scope, values = context.any_outcome(), {}
    for name in _outside_means(goal, *(fact.conclusion for fact in facts)):
        values[name], scope = scope.fresh(name.sort)
    premises = logic.conjoin(*facts)
    general = scope.closed(scope.prove(replace(premises.conclusion >> goal, values), depth))
    return logic.modus_ponens(instantiate(general, {fixed: name for name, fixed in values.items()}), premises)


def by_freezing(context: Context, goal: Term, depth: int) -> Theorem:
    """A comparison of conditional means, as one of plain means at fixed values."""
    means = [part for part in goal.subterms(lambda part: part.random and part.op != "cond") if part.op == "cond"]
    need(means and not any(mean.loose for mean in means))
    facts = [frozen(context, mean) for mean in means]
    restated = logic.rewrite(goal, *(value for _, value in facts))
    return backwards(restated, for_any_values(context, right(restated), [exists for exists, _ in facts], depth))


def conditions(context: Context, *bodies: Term) -> Iterator[Term]:
    """What might be held fixed in the bodies, while a mean is taken over the rest."""
    read = list(dict.fromkeys(piece for body in bodies for piece in pieces(body)))
    names = frozenset(random_variables(*read))
    stated = [fact.conclusion.args for fact in facts_about(context, "independent", node("tuple", *bodies))]
    yield from (side for sides in stated if all(not names.isdisjoint(s.free) for s in sides) for side in sides)
    members = [piece for piece in read if is_member(piece)]
    yield from members if context.facts_of("mutual") and 1 < len(read) <= 3 else ()
