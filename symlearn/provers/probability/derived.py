"""Derived rules about functions of a variable and about joint laws. Each is proved once, for any spaces."""

from collections.abc import Callable

from ...kernel import logic
from ...kernel.binding import apply, bind, lam, open_with
from ...kernel.build import ONE, all_of, between, eq, expect, for_range, ite, magnitude, surely
from ...kernel.signature import common_sort
from ...kernel.spaces import instantiate_space
from ...kernel.terms import BOOL, INT, REAL, Claim, Sort, Term, function_sort, node, variable
from ...kernel.theorem import Theorem, parts
from ...theories import lists
from ...theories.probability import conditioning, expectation, independence, products
from ...theories.probability.conditioning import determined
from ..context import LOCAL
from ..derived_rules import (
    backwards,
    chain,
    conjuncts,
    cut,
    follows,
    forwards,
    instantiate,
    left,
    need,
    proved_once,
    reflexive,
    right,
)


def _letter(name: str, sort: Sort, *, random: bool = False) -> Term:
    return variable(f"{LOCAL} any {name}", sort, random=random)


_FIRST, _SECOND, _THIRD, _MEMBERS = (Sort("space", name=f"{LOCAL}{k}") for k in range(4))
_X, _X2 = (_letter(name, _FIRST, random=True) for name in ("X", "X2"))
_Y, _Y2 = (_letter(name, _SECOND, random=True) for name in ("Y", "Y2"))
_Z, _Z2 = (_letter(name, function_sort(INT, _MEMBERS), random=True) for name in ("Z", "Z2"))
_V = _letter("V", _THIRD, random=True)
_LOW, _HIGH, _I, _K = (_letter(name, INT) for name in ("low", "high", "i", "k"))


def _at(theorem: Theorem, sorts: dict[Sort, Sort], values: dict[Term, Term]) -> Theorem:
    """The theorem with sorts put for its spaces, and then terms for its letters."""
    for space, sort in sorts.items():
        theorem = instantiate_space(theorem, _letter("point", space), _letter("point", sort))

    def changed(sort: Sort) -> Sort:
        return function_sort(INT, sorts[_MEMBERS]) if sort == _Z.sort else sorts.get(sort, sort)

    names = (variable(name.data[0], changed(name.sort), random=name.random) for name in values)
    return instantiate(theorem, dict(zip(names, values.values(), strict=True)))


def _met(rule: Theorem, *facts: Theorem) -> Theorem:
    """What the rule concludes. Each of its conditions follows from the facts by arithmetic, for all integers."""

    def proof(goal: Term) -> Theorem:
        if goal.op == "and":
            return logic.conjoin(*map(proof, goal.args))
        if goal.op == "forall" and all(fact.conclusion != goal for fact in facts):
            return logic.generalise(proof(open_with(goal.args[0], _I)), _I)
        return follows(goal, *facts)

    return logic.modus_ponens(rule, proof(left(rule))) if rule.conclusion.op == "implies" else rule


def _provided(theorem: Theorem, *conditions: Term) -> Theorem:
    whole = all_of(conditions)
    return logic.discharge(cut(theorem, *conjuncts(logic.assume(whole))), whole)


def function_of_equal(equation: Theorem) -> Theorem:
    """X is a function of Y, from X = Y almost surely."""
    term, other = (
        equation.conclusion.args[0] if equation.conclusion.op == "almost_surely" else equation.conclusion
    ).args
    meaning = logic.unfold(determined(term, other))
    found = logic.witness(right(meaning), lam(other.sort, lambda x: x))
    return backwards(meaning, logic.modus_ponens(found, equation))


@proved_once
def _composed() -> Theorem:
    g, h = _letter("g", function_sort(_THIRD, _FIRST)), _letter("h", function_sort(_SECOND, _THIRD))
    outer, inner = logic.assume(eq(_X, apply(g, _V))), logic.assume(eq(_V, apply(h, _Y)))
    both = expectation.almost_surely(chain(outer, logic.rewrite(right(outer), inner)))
    meaning = logic.unfold(determined(_X, _Y))
    found = logic.witness(right(meaning), lam(_SECOND, lambda y: apply(g, apply(h, y))))
    theorem, given = (
        backwards(meaning, logic.modus_ponens(found, both)),
        (determined(_X, _V), determined(_V, _Y)),
    )
    for fact, name in zip(given, (g, h), strict=True):
        theorem = logic.choose(forwards(logic.unfold(fact), logic.assume(fact)), name, theorem)
    return _provided(theorem, *given)


def determined_through(first: Theorem, second: Theorem) -> Theorem:
    """A function of a function of W is a function of W."""
    (term, middle), (_, given) = parts(first.conclusion, "determined"), parts(second.conclusion, "determined")
    sorts = {_FIRST: term.sort, _SECOND: given.sort, _THIRD: middle.sort}
    rule = _at(_composed(), sorts, {_X: term, _Y: given, _V: middle})
    return logic.modus_ponens(rule, logic.conjoin(first, second))


def _event(sort: Sort) -> Term:
    return _letter("A", function_sort(sort, BOOL))


def _by_events(means: Theorem) -> Theorem:
    """X and Y have one law, from E 1{X ∈ A} = E 1{Y ∈ A} for an arbitrary A."""
    events = [mean.args[0].args[0] for mean in means.conclusion.args]
    ours, theirs = (logic.unfold(node("prob", event)) for event in events)
    agree = logic.generalise(chain(ours, means, logic.symmetric(theirs)), events[0].args[0])
    return logic.modus_ponens(products.law_by_events(*(event.args[1] for event in events)), agree)


@proved_once
def _equal_law() -> Theorem:
    inside = logic.rewrite(node("indicator", apply(_event(_FIRST), _X)), logic.assume(eq(_X, _X2)))
    rule = expectation.almost_equal(expect(left(inside)), right(inside))
    return _provided(_by_events(logic.modus_ponens(rule, expectation.almost_surely(inside))), surely(eq(_X, _X2)))


def equal_law(term: Term, other: Term) -> Theorem:
    """Variables that agree almost surely have one law."""
    rule, same = _at(_equal_law(), {_FIRST: common_sort(term, other)}, {_X: term, _X2: other}), eq(term, other)
    if same.random:
        return rule
    return logic.discharge(logic.modus_ponens(rule, expectation.almost_surely(logic.assume(same))), same)


@proved_once
def _pair_law() -> Theorem:
    """The chance of an event is a mean over the first part, of its chance with that part held fixed."""
    x, y, h = _letter("x", _FIRST), _letter("y", _SECOND), _letter("h", function_sort(_FIRST, REAL))
    apart = node("independent", _X, _Y), node("independent", _X2, _Y2)
    alike = node("same_law", _X, _X2), node("same_law", _Y, _Y2)

    def inside(*pair: Term) -> Term:
        return node("indicator", apply(_event(node("tuple", x, y).sort), node("tuple", *pair)))

    def iterated(independent: Term) -> Theorem:
        first, second = independent.args
        whole, constant = inside(first, second), logic.conjunct(expectation.expectation_linear(expect(ONE)), 0)
        small = expectation.almost_surely(follows(magnitude(whole) <= magnitude(ONE)))
        finite = _met(expectation.dominated(whole, ONE), constant, small)
        rule = conditioning.freezing(logic.assume(independent), bind(x, inside(x, second)), first)
        fubini = logic.conjunct(_met(rule, conditioning.written_in(first, first)), 0)
        frozen = logic.conjunct(logic.modus_ponens(fubini, finite), 1)
        mean, value = frozen.conclusion.args[0].args
        tower = logic.conjunct(logic.modus_ponens(expectation.tower(mean), finite), 1)
        return chain(logic.symmetric(tower), logic.modus_ponens(expectation.almost_equal(expect(mean), value), frozen))

    ours, theirs = map(iterated, apart)
    inner = logic.abstract(logic.conjunct(independence.same_law(logic.assume(alike[1]), inside(x, y), y), 0), x, "x")
    outer = logic.conjunct(independence.same_law(logic.assume(alike[0]), apply(h, x), x), 0)
    means = chain(
        ours, logic.rewrite(right(ours), inner), instantiate(outer, {h: right(inner)}), logic.symmetric(theirs)
    )
    return _provided(_by_events(means), *apart, *alike)


def pair_law(pair: Term, other: Term) -> Theorem:
    """Pairs of independent parts have one law if their parts have."""
    need(pair.op == other.op == "tuple" and len(pair.args) == len(other.args) == 2)
    (a, b), (c, d) = pair.args, other.args
    return _at(_pair_law(), {_FIRST: common_sort(a, c), _SECOND: common_sort(b, d)}, {_X: a, _Y: b, _X2: c, _Y2: d})


def _stretch(sequence: Term, high: Term) -> Term:
    return node("stretch", bind(_I, apply(sequence, _I), "i"), _LOW, high)


def _appended(earlier: Term, last: Term) -> Term:
    return node("stretch", bind(_I, ite(_I <= _K, node("member", earlier, _I - _LOW + 1), last), "i"), _LOW, _K + 1)


def _grown(sequence: Term) -> Theorem:
    """Almost surely, the stretch to k + 1 is that to k with one member appended."""
    earlier, guard = _stretch(sequence, _K), between(_LOW, _I, _K + 1)
    whole, inside = _appended(earlier, apply(sequence, _K + 1)), logic.assume(guard)
    case = open_with(whole.args[0], _I)
    early, late = logic.assume(_I <= _K), logic.assume(~(_I <= _K))
    read = _met(logic.conjunct(lists.members_of(earlier, _I - _LOW + 1), 1), inside, early)

    def at_i(equation: Theorem, side: Theorem) -> Theorem:
        index = follows(eq(right(equation).args[1], _I), inside, side)
        return logic.symmetric(chain(equation, logic.rewrite(right(equation), index)))

    if_so, if_not = map(logic.modus_ponens, conjuncts(logic.branches(case)), (early, late))
    member = logic.cases(_I <= _K, at_i(chain(if_so, read), early), at_i(if_not, late))
    rule = lists.same_members(_stretch(sequence, _K + 1), whole)
    each = logic.generalise(logic.discharge(member, guard), _I)
    return expectation.almost_surely(_met(rule, reflexive(left(rule).args[0].args[0]), each))


def _by_length(each: Term, claim: Claim, empty: Theorem, longer: Callable[[Theorem, Theorem], Theorem]) -> Theorem:
    """The claim at the high end, by induction, given something of each member.

    `empty` is the claim at k, if k is below the low end. `longer` takes the claim at k, and what is given of the next
    member, to the claim at k + 1.
    """
    so_far = (_LOW - 1 <= _K) & ((_K <= _HIGH) >> claim(_K))
    facts = logic.assume(so_far), logic.assume(_K + 1 <= _HIGH)
    after = longer(follows(claim(_K), *facts), _met(logic.specialise(logic.assume(each), _K + 1), *facts))
    step = logic.generalise(logic.discharge(logic.discharge(after, _K + 1 <= _HIGH), so_far), _K)
    first, none = (instantiate(logic.discharge(empty, _K < _LOW), {_K: high}) for high in (_LOW - 1, _HIGH))
    always = _met(logic.induction(bind(_K, so_far.args[1]), _LOW - 1), first, step)
    return follows(claim(_HIGH), logic.specialise(always, _HIGH), none)


@proved_once
def _determined_members() -> Theorem:
    each = for_range(_LOW, _HIGH, lambda i: determined(apply(_Z, i), _Y))

    def longer(earlier: Theorem, last: Theorem) -> Theorem:
        known = left(earlier), left(last)
        written = _met(conditioning.written_in(_appended(*known), _Y, *known), earlier, last)
        return determined_through(function_of_equal(_grown(_Z)), written)

    empty = _met(conditioning.written_in(_stretch(_Z, _K), _Y), logic.assume(_K < _LOW))
    return _provided(_by_length(each, lambda k: determined(_stretch(_Z, k), _Y), empty, longer), each)


def determined_members(term: Term, given: Term) -> Theorem:
    """A stretch is a function of W if each member is."""
    function, low, high = parts(term, "stretch")
    sorts = {_SECOND: given.sort, _MEMBERS: term.sort.parts[0]}
    return _at(_determined_members(), sorts, {_Z: function, _Y: given, _LOW: low, _HIGH: high})


@proved_once
def _stretch_law() -> Theorem:
    each = for_range(_LOW, _HIGH, lambda i: node("same_law", apply(_Z, i), apply(_Z2, i)))
    mutual = [node("mutual", _stretch(sequence, _K).args[0]) for sequence in (_Z, _Z2)]

    def of_equals(sure: Theorem) -> Theorem:
        return logic.modus_ponens(equal_law(*sure.conclusion.args[0].args), sure)

    def longer(earlier: Theorem, last: Theorem) -> Theorem:
        pairs = list(zip(earlier.conclusion.args, last.conclusion.args, strict=True))
        apart = (
            _met(independence.disjoint_blocks(logic.assume(family), bind(_I, _I <= _K), *pair))
            for family, pair in zip(mutual, pairs, strict=True)
        )
        joint = _met(pair_law(*(node("tuple", *pair) for pair in pairs)), *apart, earlier, last)
        names = _letter("earlier", left(earlier).sort), _letter("last", _MEMBERS)
        inside = node("indicator", apply(_event(left(earlier).sort), _appended(*names)))
        law = _by_events(logic.conjunct(independence.same_law(joint, inside, *names), 0))
        ours, theirs = (of_equals(_grown(sequence)) for sequence in (_Z, _Z2))
        across = logic.conjunct(independence.same_law_as(theirs, law), 0)
        return logic.conjunct(independence.same_law_as(ours, across), 0)

    rule = lists.same_members(_stretch(_Z, _K), _stretch(_Z2, _K))
    empty = of_equals(expectation.almost_surely(_met(rule, logic.assume(_K < _LOW))))
    law = _by_length(each, lambda k: node("same_law", _stretch(_Z, k), _stretch(_Z2, k)), empty, longer)
    return _provided(law, *mutual, each)


def stretch_law(term: Term, other: Term) -> Theorem:
    """Stretches of independent members, over one range, have one law if their members have."""
    (f, low, high), (g, *ends) = parts(term, "stretch"), parts(other, "stretch")
    need(ends == [low, high])
    sorts = {_MEMBERS: common_sort(term, other).parts[0]}
    return _at(_stretch_law(), sorts, {_Z: f, _Z2: g, _LOW: low, _HIGH: high})
