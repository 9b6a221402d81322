"""Finding a list that holds all the members of a set, and so showing that it is finite."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from ...kernel import arithmetic, logic
from ...kernel.binding import apply, bind, fresh, lam, open_with
from ...kernel.build import FALSE, ONE, ZERO, all_of, between, eq, ite
from ...kernel.definitions import bare, plain
from ...kernel.signature import ORDERS
from ...kernel.terms import INT, OPERATORS, Term, function_sort, node
from ...kernel.theorem import Theorem
from ...theories import sets
from ..algebra import opaque, operators
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, chain, first_of, follows, forwards, need, reflexive, right
from ..knowledge import facts_about
from .enumerations import Enumeration, enumerated


class Listing(NamedTuple):
    items: Term
    low: Term
    high: Term
    has: Theorem  # that some x is among them
    chosen: tuple[Enumeration, ...] = ()  # the lists of other sets that it is made of

    @property
    def parts(self) -> tuple[Term, Term, Term]:
        return self.items, self.low, self.high


Finder = Callable[[Context, Term, Theorem], Listing]


def conditions(formula: Term) -> list[Term]:
    """Its conjuncts, also those behind a name."""
    meaning = bare(formula)
    return [inner for part in meaning.args for inner in conditions(part)] if meaning.op == "and" else [formula]


def without_names(term: Term) -> Theorem:
    """term = its meaning, under binders too. Lemmas are matched without names, and a set must look the same in them."""
    if "named" not in operators(term):
        return reflexive(term)
    if bare(term) != term:
        step = logic.unfold(term)
    elif term.op == "lambda":
        return logic.abstract(without_names(open_with(term, x := fresh(term.data))), x, term.hint)
    elif OPERATORS[term.op].freezes:
        named = (part for part in term.subterms() if part.op == "named" and not (part.random or part.loose))
        step = logic.rewrite(term, *map(logic.unfold, named))
    else:
        return logic.rewrite(term, *map(without_names, term.args))
    return step if right(step) == term else chain(step, without_names(right(step)))


def point_of(x: Term, formula: Term) -> Term | None:
    """a, if the formula says that x = a."""
    equation = bare(formula)
    pairs = (equation.args, equation.args[::-1]) if equation.op == "eq" else ()
    return next((a for name, a in pairs if name == x and x not in a.free and a.sort.fits(x.sort)), None)


def ends_of(x: Term, formula: Term) -> tuple[Term, Term] | None:
    """Integers between which the formula keeps an integer."""
    ends: dict[bool, Term] = {}
    for order in (part for part in map(bare, conditions(formula)) if part.op in ORDERS):
        small, large = order.args if order.op[0] == "l" else order.args[::-1]
        end, upper = (large, True) if small == x else (small, False)
        if x in order.args and x not in end.free:
            whole = end + (-1 if upper else 1) if order.op[1] == "t" else end
            ends.setdefault(upper, whole if end.sort == INT else node("floor", end))
    return (ends[False], ends[True]) if x.sort == INT and len(ends) == 2 else None


def image_of(x: Term, formula: Term) -> tuple[Term, Term] | None:
    """g and D, if the formula says just that x = g(y) for some y in D."""
    existence = bare(formula)
    if existence.op != "exists":
        return None
    y, hint = fresh(existence.args[0].data), existence.args[0].hint
    parts = conditions(open_with(existence.args[0], y))
    own = [part for part in parts if x in part.free]
    if len(own) != 1 or (value := point_of(x, own[0])) is None:
        return None
    return bind(y, value, hint), bind(y, all_of(part for part in parts if part not in own), hint)


def whole_of(x: Term, formula: Term) -> Term | None:
    """U, if the formula says that x is a subset of U."""
    every = bare(formula)
    if every.op != "forall" or every.args[0].args[0].op != "implies":
        return None
    y = fresh(every.args[0].data)
    inside, outer = open_with(every.args[0], y).args
    is_subset = inside.op == "apply" and inside.args == (x, y) and x.sort.parts[0] == y.sort and x not in outer.free
    return bind(y, outer, every.args[0].hint) if is_subset else None


def equation_in(x: Term, value: Term, fact: Theorem) -> Theorem:
    """x = value, which the fact says one way round or the other."""
    return attempt(follows, eq(x, value), fact) or logic.symmetric(follows(eq(value, x), fact))


def with_witness(existence: Theorem, finish: Callable[[Term, Theorem], Theorem]) -> Theorem:
    """What follows from a name for the thing that exists, and from what is said of it."""
    function = existence.conclusion.args[0]
    name = fresh(function.data)
    return logic.choose(existence, name, finish(name, logic.assume(open_with(function, name))))


def _at(x: Term, parts: tuple[Term, Term, Term], k: Term, inside: Theorem, equation: Theorem) -> Theorem:
    return logic.modus_ponens(logic.witness(sets.among(x, *parts), k), logic.conjoin(inside, equation))


def own_list(whole: Enumeration, x: Term, inside: Theorem) -> Listing:
    return Listing(whole.items, ONE, whole.size, whole.has(x, inside), (whole,))


def single(x: Term, a: Term, fact: Theorem) -> Listing:
    parts = lam(INT, lambda _: a), ONE, ONE
    return Listing(*parts, _at(x, parts, ONE, follows(between(ONE, ONE, ONE)), equation_in(x, a, fact)))


def counted(context: Context, x: Term, ends: tuple[Term, Term], fact: Theorem) -> Listing:
    parts, inside = (lam(INT, lambda k: k, "k"), *ends), between(ends[0], x, ends[1])
    shown = attempt(follows, inside, fact) or context.having(fact).prove(inside)
    return Listing(*parts, _at(x, parts, x, shown, reflexive(x)))


def empty(x: Term, fact: Theorem) -> Listing:
    parts = fresh(function_sort(INT, x.sort)), ONE, ZERO
    return Listing(*parts, follows(sets.among(x, *parts), follows(FALSE, fact)))


def image(x: Term, function: Term, domain: Enumeration, fact: Theorem) -> Listing:
    """The values of a function at the members of a finite set."""
    parts = lam(INT, lambda k: apply(function, domain.item(k)), "k"), ONE, domain.size

    def from_argument(y: Term, said: Theorem) -> Theorem:
        equation = equation_in(x, apply(function, y), said)

        def from_place(k: Term, placed: Theorem) -> Theorem:
            moved = chain(equation, logic.rewrite(right(equation), logic.conjunct(placed, 1)))
            return _at(x, parts, k, logic.conjunct(placed, 0), moved)

        return with_witness(domain.has(y, follows(apply(domain.member, y), said)), from_place)

    return Listing(*parts, with_witness(follows(bare(fact.conclusion), fact), from_argument), (domain,))


def _joined(x: Term, one: Listing, other: Listing) -> Listing:
    """One list and then the other. What it has is proved from x being in either."""
    shift = one.high + 1 - other.low
    items = lam(INT, lambda k: ite(k <= one.high, apply(one.items, k), apply(other.items, k - shift)), "k")
    parts = items, node("min", one.low, one.high + 1), node("max", one.high, other.high + shift)
    ends = opaque(*(end for end in (one.low, one.high, other.low, other.high) if end.op in ("card", "min", "max")))

    def moved(side: int, k: Term, placed: Theorem) -> Theorem:
        place, inside = k + shift if side else k, logic.conjunct(placed, 0)
        branch = logic.conjunct(logic.branches(apply(items, place)), side)
        item = logic.modus_ponens(branch, follows(branch.conclusion.args[0], inside, *ends))
        item = chain(item, logic.rewrite(right(item), arithmetic.ring(place - shift, k))) if side else item
        equation = logic.transitive(logic.conjunct(placed, 1), logic.symmetric(item))
        return _at(x, parts, place, follows(between(parts[1], place, parts[2]), inside, *ends), equation)

    claims = [listing.has.conclusion for listing in (one, other)]
    cases = [with_witness(logic.assume(claim), partial(moved, side)) for side, claim in enumerate(claims)]
    either = logic.assume(node("or", *claims))
    has = follows(sets.among(x, *parts), either, *map(logic.discharge, cases, claims))
    return Listing(*parts, has, one.chosen + other.chosen)


def _union(context: Context, x: Term, fact: Theorem) -> Listing:
    def join(one: tuple[Term, Listing], other: tuple[Term, Listing]) -> tuple[Term, Listing]:
        both, either = _joined(x, one[1], other[1]), one[0] | other[0]
        steps = [logic.discharge(listing.has, case) for case, listing in (one, other)]
        steps.append(logic.discharge(both.has, one[1].has.conclusion | other[1].has.conclusion))
        return either, both._replace(has=follows(both.has.conclusion, logic.assume(either), *steps))

    cases = [(case, _listing(context, x, logic.assume(case))) for case in bare(fact.conclusion).args]
    either, found = reduce(join, cases)
    return found._replace(has=follows(found.has.conclusion, fact, logic.discharge(found.has, either)))


def _by_form(context: Context, x: Term, fact: Theorem) -> Listing:
    claim = fact.conclusion
    if (a := point_of(x, claim)) is not None:
        return single(x, a, fact)
    if bare(claim) == FALSE:
        return empty(x, fact)
    if found := image_of(x, claim):
        return image(x, found[0], enumerated(context.prove(node("finite", found[1]))), fact)
    if (whole := whole_of(x, claim)) is not None:
        finite = logic.conjunct(context.use(sets.power_set(node("finite", whole))), 0)
        return own_list(enumerated(finite), x, follows(bare(claim), fact))
    need(bare(claim).op == "or")
    return _union(context, x, fact)


def _stated(context: Context, x: Term, fact: Theorem) -> Iterator[Theorem]:
    found = (forwards(without_names(f.conclusion), f) for f in facts_about(context, "finite", fact.conclusion))
    return (finite for finite in found if finite.conclusion.args[0].data == x.sort and x not in finite.conclusion.free)


def supersets(context: Context, x: Term, fact: Theorem) -> Iterator[Theorem]:
    """What the facts say of all the members of a set that x is in."""
    parts = {*map(plain, conditions(fact.conclusion))}
    for general in (f for f in context.facts_of("forall") if f.conclusion.args[0].data == x.sort):
        claim = open_with(general.conclusion.args[0], x)
        if claim.op == "implies" and {*map(plain, conditions(claim.args[0]))} <= parts:
            ours, theirs = (forwards(without_names(f.conclusion), f) for f in (fact, logic.specialise(general, x)))
            yield logic.modus_ponens(theirs, follows(theirs.conclusion.args[0], ours))


def _listing(context: Context, x: Term, fact: Theorem) -> Listing:
    """By the form of a condition, or else within a set that is said to be finite."""
    if ends := ends_of(x, fact.conclusion):
        return counted(context, x, ends, fact)
    stated, parts = list(_stated(context, x, fact)), conditions(fact.conclusion)
    for finite in stated:
        if {*conditions(inside := apply(finite.conclusion.args[0], x))} <= {*parts}:
            return own_list(enumerated(finite), x, follows(inside, fact))
    for part in parts:
        if found := attempt(_by_form, context, x, follows(part, fact)):
            return found
    for wider in supersets(context, x, fact):
        if found := attempt(context.once, ("within", wider.conclusion), partial(_listing, context, x, wider)):
            return found
    for finite in stated:
        inside = apply(finite.conclusion.args[0], x)
        if shown := attempt(follows, inside, fact) or at_member(context, x).having(fact).holds(inside, 1):
            return own_list(enumerated(finite), x, shown)
    raise Stuck


def at_member(context: Context, x: Term) -> Context:
    """The context, with what its general facts say of x."""
    general = [fact for fact in context.facts_of("forall") if x.sort.fits(fact.conclusion.args[0].data)]
    key = ("at a member", x)
    return context.remember(key, lambda: context.having(*(logic.specialise(f, x) for f in general)), inherit=False)


def _along(context: Context, term: Term, find: Finder) -> tuple[Theorem, Listing]:
    x, scope = context.fresh(term.args[1].data)
    inside = open_with(term.args[1], x)
    found = find(scope, x, logic.assume(inside))
    return logic.modus_ponens(sets.sum_along(term, *found.parts), context.for_all(found.has, x, [inside])), found


def along(context: Context, term: Term, find: Finder) -> Theorem:
    """That the sum over a set is that along the list which `find` gives for a member."""
    return logic.conjunct(_along(context, term, find)[0], 1)


def prove_finite(context: Context, goal: Term) -> Theorem:
    def listed() -> Theorem:
        theorem, found = _along(context, sets.count(goal.args[0]), _listing)
        return reduce(lambda finite, whole: whole.forget(finite), found.chosen, logic.conjunct(theorem, 0))

    if right(same := without_names(goal)) != goal:
        return backwards(same, context.prove(right(same)))
    return context.once(goal, listed)


def has_member(whole: Enumeration, last: Theorem) -> Theorem:
    """That a set has a member, if its list has a last place."""
    found = logic.witness(node("exists", whole.member), whole.item(whole.size))
    return logic.modus_ponens(found, whole.is_member(whole.size, last))


def with_memberships(context: Context, goal: Term) -> Context:
    """If the goal asks for a member of a finite set that is counted as 1 or more: the context, knowing of one."""
    if goal.op != "exists" or not (stated := context.facts_of("finite")):
        return context
    x = fresh(goal.args[0].data)
    asked = {*map(plain, conditions(open_with(goal.args[0], x)))}
    for finite in stated:
        (member,) = finite.conclusion.args
        if member.data == x.sort and plain(apply(member, x)) in asked and node("exists", member) not in context.known:
            whole = enumerated(finite)
            if last := context.holds(whole.has_place(whole.size)):
                informed = partial(context.having, whole.forget(has_member(whole, last)))
                return context.remember(("a member", member), informed, inherit=False)
    return context


def finite_part(context: Context, x: Term, formula: Term) -> Theorem:
    """That the set of the first conjunct which makes a finite one is finite. Failing that, the whole is tried."""
    parts = dict.fromkeys([*conditions(formula), formula])
    return first_of(lambda part: context.prove(node("finite", bind(x, part, "x"))), parts)
