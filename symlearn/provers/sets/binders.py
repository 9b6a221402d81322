"""A quantifier, supremum or infimum over a finite set, as one over the places in its list."""

from ...kernel import logic
from ...kernel.binding import apply, bind, fresh, lam, open_with, substitute
from ...kernel.build import all_of, between, eq, expect
from ...kernel.definedness import domain
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import operators, whole_subterms
from ..comparisons.comparison import Comparison
from ..context import Context
from ..derived_rules import attempt, backwards, chain, follows, forwards, need, reflexive, right, then_rewrite
from ..probability.integrands import under
from .counting import speaks_of_finite_sets
from .listing import conditions, ends_of, first_time, own_list, with_witness, without_names

_BINDERS = ("forall", "exists", "inf", "sup")


def _finite(context: Context, x: Term, inside: Term) -> Theorem:
    need(not ends_of(x, inside))
    return context.prove(node("finite", bind(x, inside, "x")))


def _member(finite: Theorem, k: Term, inside: Theorem) -> Theorem:
    return logic.conjunct(first_time(finite, k, inside), 0)


def _at_each_place(finite: Theorem, general: Theorem) -> Theorem:
    """What holds of each member holds of the k-th."""
    (member,), k = finite.conclusion.args, fresh(INT)
    inside = logic.assume(between(1, k, node("card", member)))
    fact = logic.modus_ponens(logic.specialise(general, node("nth", member, k)), _member(finite, k, inside))
    return logic.generalise(logic.discharge(fact, inside.conclusion), k)


def _at_each_member(finite: Theorem, general: Theorem, wanted: Term) -> Theorem:
    """The converse."""
    x = fresh(wanted.args[0].data)
    inside, claim = open_with(wanted.args[0], x).args

    def at(k: Term, placed: Theorem) -> Theorem:
        fact = logic.modus_ponens(logic.specialise(general, k), logic.conjunct(placed, 0))
        return backwards(logic.rewrite(claim, logic.conjunct(placed, 1)), fact)

    return logic.generalise(logic.discharge(with_witness(own_list(finite, x, logic.assume(inside)).has, at), inside), x)


def _equivalent(one: Term, other: Term, forth: Theorem, back: Theorem) -> Theorem:
    return follows(eq(one, other), logic.discharge(forth, one), logic.discharge(back, other))


def _forall(context: Context, term: Term) -> Theorem:
    body = open_with(term.args[0], x := fresh(term.args[0].data))
    need(body.op == "implies")
    finite = _finite(context, x, body.args[0])
    forth = _at_each_place(finite, logic.assume(term))
    other = node("forall", bind(k := fresh(INT), open_with(forth.conclusion.args[0], k), "k"))
    return _equivalent(term, other, forth, _at_each_member(finite, logic.assume(other), term))


def _exists(context: Context, term: Term) -> Theorem:
    body = open_with(term.args[0], x := fresh(term.args[0].data))
    need(body.op == "and" and not ends_of(x, body))
    finite, claim = _finite(context, x, body.args[0]), all_of(conditions(node("and", *body.args[1:])))
    (member,) = finite.conclusion.args
    size = node("card", member)
    other = node(
        "exists", lam(INT, lambda k: between(1, k, size) & substitute(claim, {x: node("nth", member, k)}), "k")
    )

    def forth(y: Term, said: Theorem) -> Theorem:
        def at(k: Term, placed: Theorem) -> Theorem:
            moved = logic.rewrite(substitute(claim, {x: y}), logic.conjunct(placed, 1))
            return follows(other, logic.witness(other, k), placed, moved, said)

        return with_witness(own_list(finite, y, logic.conjunct(said, 0)).has, at)

    def back(k: Term, said: Theorem) -> Theorem:
        inside = _member(finite, k, logic.conjunct(said, 0))
        return follows(term, logic.witness(term, node("nth", member, k)), inside, said)

    return _equivalent(term, other, with_witness(logic.assume(term), forth), with_witness(logic.assume(other), back))


def _extremum(context: Context, term: Term) -> Theorem:
    """Each is a bound on the other's values."""
    value, member = term.args
    finite = _finite(context, x := fresh(member.data), open_with(member, x))
    places = lam(INT, lambda k: between(1, k, node("card", member)), "k")
    other = node(term.op, lam(INT, lambda k: apply(value, node("nth", member, k)), "k"), places)
    first = context.prove(apply(places, node("card", member)), 1)
    has_place = logic.modus_ponens(logic.witness(node("exists", places), node("card", member)), first)
    last = node("nth", member, node("card", member))
    has_member = logic.modus_ponens(logic.witness(node("exists", member), last), _member(finite, last.args[1], first))
    theirs = context.having(has_place, first).use(extrema.extremum_bounds(other), 1)
    bounded = _at_each_member(finite, theirs, extrema.is_bound(term, other))
    has_bound = logic.modus_ponens(logic.witness(domain(term).args[1], other), bounded)
    ours = logic.modus_ponens(extrema.extremum_bounds(term), logic.conjoin(has_member, has_bound))
    one = logic.modus_ponens(extrema.best_bound(term, other), logic.conjoin(has_member, bounded))
    two = logic.modus_ponens(extrema.best_bound(other, term), logic.conjoin(has_place, _at_each_place(finite, ours)))
    return follows(eq(term, other), one, two)


def _listed(context: Context, term: Term) -> Theorem:
    """The term, with its outermost binders over finite sets restated."""
    if operators(term).isdisjoint(_BINDERS) or term.op == "lambda":
        return reflexive(term)
    if term.op in _BINDERS:
        restate = {"forall": _forall, "exists": _exists}.get(term.op, _extremum)
        listed = attempt(restate, context, right(same := without_names(term)))
        return chain(same, listed) if listed else reflexive(term)
    if term.op == "prob":
        inside = _listed(context, expect(node("indicator", *term.args)))
        folded = logic.unfold(node("prob", *right(inside).args[0].args))
        return chain(logic.unfold(term), inside, logic.symmetric(folded))
    if term.op == "expect":
        return under(context.any_outcome(), term, _listed(context.any_outcome(), term.args[0]))
    if term.op == "named":
        return chain(logic.unfold(term), _listed(context, term.args[0]))
    return logic.rewrite(term, *(_listed(context, arg) for arg in term.args))


def by_listing(task: Comparison) -> Theorem:
    """What is known to be integrable is restated with the goal."""
    context = task.context
    need(speaks_of_finite_sets(context))
    listed = _listed(context, task.written)
    need("nth" in operators(right(listed)) and right(listed) != task.written)
    sums = [part for part in whole_subterms(right(listed)) if part.op == "set_sum"]
    listed = then_rewrite(listed, *map(context.simplify, sums))
    stated = context.facts_of("integrable")
    means = [forwards(under(context, f.conclusion, _listed(context, *f.conclusion.args)), f) for f in stated]
    return backwards(listed, context.having(*means).prove(right(listed), task.depth))
