"""The equations of a recursion: as a normal form, between two members, and in an induction."""

from functools import lru_cache, partial

from ..kernel import logic
from ..kernel.binding import bind, open_with
from ..kernel.build import eq, in_order
from ..kernel.definitions import plain
from ..kernel.polynomials import expand, normal_form
from ..kernel.recursion import recursion_equations
from ..kernel.terms import INT, Term
from ..kernel.theorem import Theorem
from .context import Context, is_local
from .derived_rules import backwards, chain, first, first_of, follows, need, right, then_rewrite
from .sums.induction import by_induction

MAX_UNROLLED, MAX_BEYOND = 12, 3


def _one_step(context: Context, member: Term) -> Theorem:
    return context.use(logic.conjunct(recursion_equations(member), 1))


def _unrolled(context: Context, member: Term) -> Theorem:
    """An early member is written out, and w(n + 1) is written with w(n)."""
    *_, start, n = member.args
    count = normal_form(n - start)
    if count.op == "num" and count.data == 0:
        return context.use(logic.conjunct(recursion_equations(member), 0))
    need(count.data <= MAX_UNROLLED if count.op == "num" else 0 < expand(n).get((frozenset(), ()), 0) <= MAX_BEYOND)
    return _one_step(context, member)


STEPS = {"recursion": _unrolled, "component": lambda _, term: logic.unfold(term)}


@lru_cache(maxsize=1024)
def _members(formula: Term) -> list[Term]:
    if all(part.op != "recursion" for part in formula.subterms()):
        return []
    return [part for part in plain(formula).subterms() if part.op == "recursion"]


def by_recursion(context: Context, goal: Term) -> Theorem:
    need(_members(goal))
    return context.holds(goal, 1) or first(
        partial(_from_an_earlier_member, context, goal),
        partial(_one_by_one, context, goal),
        partial(by_induction, context, goal, 1),
        partial(_by_invariant, context, goal),
        partial(by_induction, context, goal, 2),
    )


def _from_an_earlier_member(context: Context, goal: Term) -> Theorem:
    """Write w(n) with w(n − 1), if the goal has that or one shortly before it."""
    normal = context.simplify(goal)
    for _ in range(MAX_BEYOND):
        members = [member for member in _members(right(normal)) if not member.loose]
        later = [a for a in members if any(_is_shortly_after(a, b) for b in members)]
        if not later:
            break
        normal = then_rewrite(normal, *(_one_step(context, member) for member in later))
        normal = chain(normal, context.simplify(right(normal)))
    need(right(normal) != context.normal(goal))
    return backwards(normal, context.prove(right(normal), 1))


def _is_shortly_after(a: Term, b: Term) -> bool:
    gap = normal_form(a.args[3] - b.args[3])
    return a.args[:3] == b.args[:3] and gap.op == "num" and 0 < gap.data <= MAX_BEYOND


def _one_by_one(context: Context, goal: Term) -> Theorem:
    """At an index that has only a few values."""

    def up_to(choice: tuple[Term, Theorem]) -> Theorem:
        (*_, low, k), high = choice[0].args, context.normal(choice[1].conclusion.args[1])
        need(low.op == high.op == "num" and high.data - low.data < MAX_UNROLLED)
        cases = [eq(k, value) for value in range(int(low.data), int(high.data) + 1)]
        proofs = [logic.discharge(context.assuming(case).prove(goal, 1), case) for case in cases]
        return follows(goal, context.prove(low <= k), context.prove(k <= high), *proofs, goal)

    members = [member for member in _members(goal) if member.args[3].op == "var"]
    bounds = context.facts_of("le")
    return first_of(up_to, [(m, fact) for m in members for fact in bounds if fact.conclusion.args[0] == m.args[3]])


def _by_invariant(context: Context, goal: Term) -> Theorem:
    """At an index that the proof introduced: the goal holds of every member, or the claim does and gives it.

    So the claim that w(n) > 0 shows that a step which divides by w(t) has a value.
    """

    def using(choice: tuple[Term, Term, Term]) -> Theorem:
        formula, index, member = choice
        always = _always(context, bind(index, formula), member.args[2])
        return context.having(context.use(logic.specialise(always, member.args[3]))).prove(goal, 1)

    here = [member for member in _members(goal) if member.args[3].op == "var" and is_local(member.args[3])]
    indexed = [(f, m) for f in (goal, context.session.claim) for m in _members(f)]
    choices = [
        (formula, index, member)
        for member in here
        for formula, other in indexed
        for index in in_order(other.args[3].free)
        if other.args[:3] == member.args[:3] and other.args[3] == index
    ]
    return first_of(using, dict.fromkeys(choices))


def _always(context: Context, claim: Term, start: Term) -> Theorem:
    base = context.prove(open_with(claim, start), 1)
    k, scope = context.fresh(INT)
    so_far = (start <= k) & open_with(claim, k)
    step = context.for_all(scope.assuming(so_far).prove(open_with(claim, k + 1), 1), k, [so_far])
    return logic.modus_ponens(logic.induction(claim, start), logic.conjoin(base, step))
