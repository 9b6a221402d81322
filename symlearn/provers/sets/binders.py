"""A sum, quantifier, supremum or infimum over a finite set, as one over the places in a chosen list.

The lists are chosen once for a whole goal. A set that varies with a bound variable, or with the outcome inside an
expectation, is left as it is until another method has fixed that.
"""

from collections.abc import Iterator
from functools import reduce

from ...kernel import logic
from ...kernel.binding import apply, bind, fresh, lam, open_with, substitute
from ...kernel.build import all_of, eq, expect
from ...kernel.definedness import domain
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import operators
from ..comparisons.comparison import Comparison
from ..context import Context
from ..derived_rules import attempt, backwards, chain, follows, forwards, need, reflexive, right
from ..probability.integrands import under
from .counting import speaks_of_finite_sets
from .enumerations import Enumeration, chosen
from .listing import conditions, ends_of, has_member, with_witness, without_names
from .sums import as_a_part, over_own_list, over_simpler_sets

_BINDERS, _SUMS = ("forall", "exists", "inf", "sup"), ("set_sum", "card")


def _at_each_place(whole: Enumeration, general: Theorem) -> Theorem:
    """What holds of each member holds of the k-th."""
    placed = logic.assume(whole.has_place(k := fresh(INT)))
    return logic.generalise(logic.discharge(whole.at_place(general, k, placed), placed.conclusion), k)


def _at_each_member(whole: Enumeration, general: Theorem, wanted: Term) -> Theorem:
    """The converse."""
    x = fresh(wanted.args[0].data)
    inside, claim = open_with(wanted.args[0], x).args

    def at(k: Term, placed: Theorem) -> Theorem:
        fact = logic.modus_ponens(logic.specialise(general, k), logic.conjunct(placed, 0))
        return backwards(logic.rewrite(claim, logic.conjunct(placed, 1)), fact)

    return logic.generalise(logic.discharge(with_witness(whole.has(x, logic.assume(inside)), at), inside), x)


def _equivalent(one: Term, other: Term, forth: Theorem, back: Theorem) -> Theorem:
    return follows(eq(one, other), logic.discharge(forth, one), logic.discharge(back, other))


def _forall(_: Context, term: Term, whole: Enumeration) -> Theorem:
    forth = _at_each_place(whole, logic.assume(term))
    other = node("forall", bind(k := fresh(INT), open_with(forth.conclusion.args[0], k), "k"))
    return _equivalent(term, other, forth, _at_each_member(whole, logic.assume(other), term))


def _exists(_: Context, term: Term, whole: Enumeration) -> Theorem:
    body = open_with(term.args[0], x := fresh(term.args[0].data))
    claim = all_of(conditions(node("and", *body.args[1:])))
    other = node("exists", lam(INT, lambda k: whole.has_place(k) & substitute(claim, {x: whole.item(k)}), "k"))

    def forth(y: Term, said: Theorem) -> Theorem:
        def at(k: Term, placed: Theorem) -> Theorem:
            moved = logic.rewrite(substitute(claim, {x: y}), logic.conjunct(placed, 1))
            return follows(other, logic.witness(other, k), placed, moved, said)

        return with_witness(whole.has(y, logic.conjunct(said, 0)), at)

    def back(k: Term, said: Theorem) -> Theorem:
        inside = whole.is_member(k, logic.conjunct(said, 0))
        return follows(term, logic.witness(term, whole.item(k)), inside, said)

    return _equivalent(term, other, with_witness(logic.assume(term), forth), with_witness(logic.assume(other), back))


def _extremum(context: Context, term: Term, whole: Enumeration) -> Theorem:
    """Each is a bound on the other's values."""
    places = lam(INT, whole.has_place, "k")
    other = node(term.op, lam(INT, lambda k: apply(term.args[0], whole.item(k)), "k"), places)
    last = context.prove(whole.has_place(whole.size), 1)
    has_place = logic.modus_ponens(logic.witness(node("exists", places), whole.size), last)
    nonempty = has_member(whole, last)
    theirs = context.having(has_place, last).use(extrema.extremum_bounds(other), 1)
    bounded = _at_each_member(whole, theirs, extrema.is_bound(term, other))
    has_bound = logic.modus_ponens(logic.witness(domain(term).args[1], other), bounded)
    ours = logic.modus_ponens(extrema.extremum_bounds(term), logic.conjoin(nonempty, has_bound))
    one = logic.modus_ponens(extrema.best_bound(term, other), logic.conjoin(nonempty, bounded))
    two = logic.modus_ponens(extrema.best_bound(other, term), logic.conjoin(has_place, _at_each_place(whole, ours)))
    return follows(eq(term, other), one, two)


def _set_of(term: Term) -> Term:
    """That over which a quantifier or an extremum ranges, unless it is a range already."""
    body = open_with(term.args[-1], x := fresh(term.args[0].data))
    need(body.op == {"forall": "implies", "exists": "and"}.get(term.op, body.op) and not ends_of(x, body))
    inside = body if term.op in ("inf", "sup") else body.args[0]
    need(not ends_of(x, inside))
    return bind(x, inside, "x")


class _Restating:
    """The lists of the sets met so far."""

    def __init__(self, context: Context) -> None:
        self.outer = self.scope = context
        self.lists: dict[Term, Enumeration] = {}
        self.may_choose, self.met_a_binder = True, False

    def restated(self, term: Term, bound: frozenset[Term] = frozenset(), frozen: bool = False) -> Theorem:
        """The term equals itself with ranges for sets. It stands under binders of `bound`, and perhaps in a mean."""

        def then(step: Theorem) -> Theorem:
            return chain(step, self.restated(right(step), bound, frozen))

        if operators(term).isdisjoint((*_BINDERS, *_SUMS)):
            return reflexive(term)
        if term.op == "lambda":
            x = fresh(term.data)
            return logic.abstract(self.restated(open_with(term, x), bound | {x}, frozen), x, term.hint)
        if term.op in (*_BINDERS, *_SUMS) and (step := attempt(self._along_a_list, term, bound, frozen)):
            return then(step)
        if term.op in _SUMS:
            return reflexive(term)
        if term.op in ("named", "variance", "covariance"):
            unfolded = then(step := logic.unfold(term))
            return reflexive(term) if right(unfolded) == right(step) else unfolded
        if term.op == "prob":
            inside = self.restated(expect(node("indicator", *term.args)), bound)
            folded = logic.unfold(node("prob", *right(inside).args[0].args))
            return chain(logic.unfold(term), inside, logic.symmetric(folded))
        if term.op in ("expect", "integrable", "cond"):
            inside = self.restated(term.args[0], bound, frozen=True)
            return attempt(under, self.outer.any_outcome(), term, inside) or reflexive(term)
        return logic.rewrite(term, *(self.restated(arg, bound, frozen) for arg in term.args))

    def _along_a_list(self, term: Term, bound: frozenset[Term], frozen: bool) -> Theorem:
        context = self.outer.any_outcome() if frozen else self.outer

        def list_of(member: Term) -> Enumeration:
            need(bound.isdisjoint(member.free) and not (frozen and member.random))
            if member not in self.lists:
                need(self.may_choose and node("finite", member) not in context.used)
                self.lists[member], self.scope = chosen(self.scope, context.prove(node("finite", member)))
            return self.lists[member]

        if term.op == "card":
            return chain(step := logic.unfold(term), self._along_a_list(right(step), bound, frozen))
        if term.op == "set_sum":
            if simpler := attempt(over_simpler_sets, context, term):
                return simpler
            finite, kept = as_a_part(context, term)
            whole = list_of(finite.conclusion.args[0])
            return over_own_list(self.scope, term, whole, kept)
        same = without_names(term)
        restate = {"forall": _forall, "exists": _exists}.get(term.op, _extremum)
        whole = list_of(_set_of(right(same)))
        self.met_a_binder = True
        return chain(same, restate(self.scope.any_outcome() if frozen else self.scope, right(same), whole))

    def facts(self) -> Iterator[Theorem]:
        """What is known, said of the items."""
        self.may_choose = False
        for whole in self.lists.values():
            placed = logic.assume(whole.has_place(k := fresh(INT)))
            inside = whole.is_member(k, placed)
            for fact in (inside, *self._of_an_item(whole.item(k), inside)):
                general = logic.generalise(logic.discharge(fact, placed.conclusion), k)
                yield forwards(self.restated(general.conclusion), general)
        for fact in self.outer.facts:
            if right(same := self.restated(fact.conclusion)) != fact.conclusion:
                yield forwards(same, fact)

    def _of_an_item(self, item: Term, inside: Theorem) -> Iterator[Theorem]:
        """Arithmetic finds the instances of a general fact by itself only at numbers and the like."""
        for general in self.outer.facts_of("forall") if item.sort.parts else ():
            if general.conclusion.args[0].data == item.sort:
                fact = logic.specialise(general, item)
                yield forwards(without_names(fact.conclusion), fact)

    def prove(self, listed: Theorem, depth: int) -> Theorem:
        need(self.lists and right(listed) != listed.conclusion.args[0])
        inner = self.scope.setting_aside(*(node("finite", member) for member in self.lists)).having(*self.facts())
        theorem = backwards(listed, inner.prove(right(listed), depth))
        return reduce(self._forget, reversed(self.lists.values()), theorem)

    def _forget(self, theorem: Theorem, whole: Enumeration) -> Theorem:
        """An almost-sure fact about the items may have been assumed at the outcome."""
        said = whole.said.conclusion
        if not any(h.random and h != said and whole.items in h.free for h in theorem.hypotheses):
            return whole.forget(theorem)
        return self.outer.pointwise(whole.forget(self.outer.almost_surely(theorem)))


def is_listed(context: Context) -> bool:
    """Whether the goal has been restated along lists."""
    return any(formula.op == "finite" for formula in context.used)


def along_lists(context: Context, goal: Term, depth: int) -> Theorem:
    need(not operators(goal).isdisjoint(_SUMS))
    restating = _Restating(context)
    return restating.prove(restating.restated(goal), depth)


def by_listing(task: Comparison) -> Theorem:
    """Where there are only sums, other methods come first."""
    need(any(part.op in _BINDERS for part in task.written.subterms(lambda part: part.op not in _SUMS)))
    need(speaks_of_finite_sets(task.context))
    restating = _Restating(task.context)
    listed = restating.restated(task.written)
    need(restating.met_a_binder)
    return restating.prove(listed, task.depth)
