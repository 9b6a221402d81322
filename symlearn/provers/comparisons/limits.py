"""An inequality holds in the limit if it holds far out: of series, and of the chance that some event ever happens."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import apply, bind, fresh, lam, open_with
from ...kernel.build import ZERO, between, expect, flattened, in_order, total
from ...kernel.terms import INT, REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives, limits
from ...theories.integrals import totals
from ...theories.probability import expectation
from ..algebra import atoms, gap, linear_in, opaque, replace
from ..analysis.limits import Approach, Tendency
from ..context import Context
from ..derived_rules import (
    attempt,
    backwards,
    by_cases,
    chain,
    follows,
    forwards,
    instantiate,
    need,
    proved_once,
    right,
)
from ..scalars.decide import decide
from .comparison import Comparison

_N = variable("n", INT)
_F = variable("f", function_sort(INT, REAL))


def _far_out(op: str, function: Term) -> Term:
    return node(op, function, ZERO, data="oo")


def _eventually(goal: Term, facts: list[Theorem], *support: Theorem | Term) -> Theorem:
    """What arithmetic gives at each integer, from these eventual facts."""
    rule, n = derivatives.eventually_follows(goal, *(fact.conclusion for fact in facts)), fresh(INT)
    each = open_with(flattened(rule.conclusion.args[0], "and")[0].args[0], n)
    always = logic.generalise(follows(each, *support), n)
    return logic.modus_ponens(rule, logic.conjoin(always, *facts) if facts else always)


def _tends(function: Term, value: Term, facts: list[Theorem], *support: Theorem | Term) -> Theorem:
    """That a sequence tends to the value, if these eventual facts make it equal to that."""
    definition, eps = limits.limit_definition(_far_out("limit", function), value), fresh(REAL)
    positive, close = open_with(right(definition).args[0], eps).args
    each = logic.discharge(_eventually(close, facts, logic.assume(positive), *support), positive)
    return backwards(definition, logic.generalise(each, eps))


@proved_once
def _limits_keep_signs() -> Theorem:
    """Were the limit negative, nothing would be far out, and so the sequence would also tend to 0."""
    function = lam(INT, lambda n: apply(_F, n))
    limit = _far_out("limit", function)
    said = logic.assume(_far_out("converges", function) & _far_out("eventually", bind(_N, 0 <= apply(_F, _N))))
    within = forwards(
        limits.limit_definition(limit, limit), logic.conjoin(logic.conjunct(said, 0), logic.rewrite(limit))
    )
    negative = logic.assume(-limit > 0)
    close = logic.modus_ponens(logic.specialise(within, -limit), negative)
    vanishes = logic.discharge(_tends(function, ZERO, [close, logic.conjunct(said, 1)]), negative.conclusion)
    return logic.discharge(follows(0 <= limit, vanishes), said.conclusion)


def _start_of_union(term: Term) -> tuple[Term, Term] | None:
    """a and k ↦ B(k), if the term is the probability that B(k) for some integer k ≥ a."""
    if term.op != "prob" or term.args[0].op != "exists" or term.args[0].args[0].data != INT:
        return None
    body = open_with(term.args[0].args[0], k := fresh(INT))
    if body.op != "and" or len(body.args) != 2 or body.args[0].op != "le" or body.args[0].args[1] != k:
        return None
    low = body.args[0].args[0]
    return None if k in low.free or low.random else (low, bind(k, body.args[1], term.args[0].args[0].hint))


def _up_to(low: Term, events: Term, n: Term) -> Term:
    return node("exists", lam(INT, lambda k: between(low, k, n) & open_with(events, k), events.hint))


def _implied(some: Term, other: Term) -> Theorem:
    """One "for some" implies another that has the same witness."""
    said = logic.assume(open_with(some.args[0], k := fresh(INT)))
    return logic.discharge(logic.choose(logic.assume(some), k, follows(other, said, logic.witness(other, k))), some)


def _indicators_converge(ever: Term, low: Term, events: Term) -> Theorem:
    """From the first event that happens on, the indicator of those up to n is 1."""
    n = fresh(INT)
    so_far = _up_to(low, events, n)
    members, whole = bind(n, node("indicator", so_far)), node("indicator", ever)
    definition, eps = limits.limit_definition(_far_out("limit", members), whole), fresh(REAL)
    positive, close = open_with(right(definition).args[0], eps).args

    def beyond(k: Term, *known: Theorem) -> Theorem:
        far = limits.approach(close, k)
        each = follows((k < n) >> open_with(close.args[0], n), logic.assume(positive), *known)
        rule = derivatives.eventually_follows(close, far.conclusion)
        return logic.modus_ponens(rule, logic.conjoin(logic.generalise(each, n), far))

    def given(case: Theorem) -> Theorem:
        if case.conclusion != ever:
            return beyond(low, case, _implied(so_far, ever))
        said = logic.assume(open_with(ever.args[0], k := fresh(INT)))
        return logic.choose(case, k, beyond(k, case, said, logic.witness(so_far, k)))

    return backwards(definition, logic.generalise(logic.discharge(by_cases(ever, given), positive), eps))


def _continuity_from_below(context: Context, chance: Term, low: Term, events: Term) -> Theorem:
    """The chance that some event up to n happens tends to the chance that some event ever does."""
    n, (ever,) = fresh(INT), chance.args
    now, later = (_up_to(low, events, end) for end in (n, n + 1))
    member, whole = node("indicator", now), node("indicator", ever)
    rises = follows(between(0, member, node("indicator", later)), _implied(now, later))
    each = logic.conjoin(context.prove(node("integrable", member)), expectation.almost_surely(rises))
    pointwise = expectation.almost_surely(_indicators_converge(ever, low, events))
    rule = totals.monotone_convergence(_far_out("limit", bind(n, expect(member))), expect(whole))
    found = logic.modus_ponens(rule, logic.conjoin(logic.generalise(logic.discharge(each, n >= 1), n), pointwise))
    exists = context.prove(node("integrable", whole))
    value = chain(logic.modus_ponens(logic.conjunct(found, 1), exists), logic.symmetric(logic.unfold(chance)))
    tends = logic.conjoin(backwards(logic.conjunct(found, 0), exists), value)
    folded = logic.abstract(logic.symmetric(logic.unfold(node("prob", now))), n, "n")
    return forwards(logic.rewrite(tends.conclusion, folded), tends)


def _as_limit(context: Context, atom: Term) -> Theorem:
    """That some sequence converges, and to the atom."""
    if union := _start_of_union(atom):
        return _continuity_from_below(context, atom, *union)
    same = logic.symmetric(logic.unfold(atom)) if atom.op == "series" else logic.rewrite(atom)
    return logic.conjoin(context.prove(_far_out("converges", same.conclusion.args[0].args[0]), 1), same)


def _is_limit(atom: Term) -> bool:
    is_of_a_sequence = atom.op == "limit" and atom.data == "oo" and atom.args[0].data == INT and atom.args[1] == ZERO
    return atom.op == "series" or is_of_a_sequence or _start_of_union(atom) is not None


def _in_the_limit(context: Context, goal: Term, depth: int) -> Theorem:
    approach = Approach(context, _far_out("limit", lam(INT, lambda n: n, "n")))
    n, members = approach.x, {}
    for atom in filter(_is_limit, atoms(goal)):
        tends = _as_limit(context, atom)
        members[atom] = open_with(tends.conclusion.args[0].args[0], n)
        approach.know(members[atom], Tendency(tends))
    each = replace(goal, members)
    slack = each.args[1] - each.args[0]
    sizes = [node("abs", name) for name in in_order(goal.free) if name.sort == INT and not name.random]
    far = limits.approach(
        approach.like, total([*sizes, *(node("abs", a.args[1]) for a in members if a.op == "series")])
    )
    is_far = open_with(far.conclusion.args[0], n)
    sign = follows(0 <= slack, approach.context.assuming(is_far).prove(each, depth), *opaque(*members.values()))
    rule = derivatives.eventually_follows(approach.about("eventually", 0 <= slack), far.conclusion)
    eventually = logic.modus_ponens(rule, logic.conjoin(context.for_all(sign, n, [is_far]), far))
    found = approach.of(slack)
    need(not found.sign)
    lemma = instantiate(_limits_keep_signs(), {_F: bind(n, slack)})
    kept = logic.modus_ponens(lemma, logic.conjoin(logic.conjunct(found.theorem, 0), eventually))
    value = forwards(logic.rewrite(kept.conclusion, logic.conjunct(found.theorem, 1)), kept)
    normal = context.simplify(goal)
    return backwards(normal, decide(context, right(normal), [context.simplified(value)]))


def by_limits(task: Comparison) -> Theorem:
    context, goal = task.context, task.written
    need(goal.op == "le" and any(map(_is_limit, atoms(goal))))
    unions = list(filter(_start_of_union, atoms(goal)))
    need(unions or task.depth > 1)  # a series is first left to its own methods
    for union in unions:  # its first events seldom bound it from below
        context.prove(linear_in(gap(goal), union)[0] <= 0)
    return context.once("in the limit", lambda: _in_the_limit(context, goal, task.depth))


def _bounds_its_terms(context: Context, series: Term) -> Theorem:
    k, scope = context.fresh(INT)
    reached, term = series.args[1] <= k, open_with(series.args[0], k)
    inner = scope.assuming(reached)
    inner.prove(term >= 0)
    return context.for_all(_in_the_limit(inner, term <= series, 1), k, [reached])


def terms_of_series(context: Context) -> Iterator[Theorem]:
    """No term is above the sum, if a fact bounds the series of an unknown sequence that is not negative."""
    bounds = (fact for fact in context.known if fact.op in ("le", "lt", "eq") and fact.args[0].op == "series")
    for series in dict.fromkeys(fact.args[0] for fact in bounds):
        if series.args[0].args[0].op == "apply" and (found := attempt(_bounds_its_terms, context, series)):
            yield found
