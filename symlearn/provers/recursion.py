"""The equations of a recursion: as a normal form, between two members, and in an induction."""

from functools import lru_cache, partial

from ..kernel import logic
from ..kernel.binding import bind, lam, open_with, transform
from ..kernel.build import TRUE, eq, in_order
from ..kernel.definitions import plain
from ..kernel.polynomials import expand, normal_form
from ..kernel.recursion import recursion_equations
from ..kernel.terms import INT, Term, node, variable
from ..kernel.theorem import Theorem
from ..language.roles import RECURSION, role_of
from .algebra import whole_subterms
from .context import Context, is_local
from .derived_rules import backwards, chain, first, first_of, follows, instantiate, left, need, right, then_rewrite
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


def _unknown_sequences(context: Context, term: Term) -> tuple[dict[Term, Term], Context]:
    """A new variable for each recursion in the term, and the context in which they are taken."""
    names, found = {}, map(_sequence, term.subterms(_is_outside_sequences))
    for sequence in dict.fromkeys(part for part in found if part is not None):
        name, context = context.fresh(sequence.sort)
        names[sequence] = variable(name.data[0], name.sort, random=sequence.random)
    need(names)
    return names, context


def _is_outside_sequences(term: Term) -> bool:
    return term.op != "recursion" and role_of(term) != RECURSION


def _sequence(term: Term) -> Term | None:
    """A recursion under its name, or the one of which this is a member."""
    if term.op == "recursion" and not any(part.loose for part in term.args[:3]):
        return lam(INT, partial(term.with_args, *term.args[:3]), "n")
    return term if role_of(term) == RECURSION and not term.loose else None


def _in_terms_of(names: dict[Term, Term], term: Term) -> Term:
    def visit(part: Term, *_: object) -> Term | None:
        if (sequence := _sequence(part)) not in names:
            return None
        return node("apply", names[sequence], part.args[3]) if part.op == "recursion" else names[sequence]

    return transform(term, visit)


def _restored(names: dict[Term, Term], theorem: Theorem) -> Theorem:
    need(all(hypothesis.free.isdisjoint(names.values()) for hypothesis in theorem.hypotheses))
    return instantiate(theorem, {name: sequence for sequence, name in names.items()})


def reindexed(context: Context, whole: Term) -> Theorem:
    """A sum that reads w(t + 1) is shifted, as for any sequence. Writing out the step would hide that it telescopes."""
    need(any(member.args[3].loose and member.args[3].op == "add" for member in _members(whole)))
    names, scope = _unknown_sequences(context, whole)
    shifted = _restored(names, scope.simplify(_in_terms_of(names, whole)))
    need(left(shifted) == whole != right(shifted))
    return shifted


def by_recursion(context: Context, goal: Term) -> Theorem:
    need(_members(goal))
    return context.holds(goal, 1) or first(
        partial(_from_an_earlier_member, context, goal),
        partial(_of_any_sequence, context, goal),
        partial(_one_by_one, context, goal),
        partial(by_induction, context, goal, 1),
        partial(_by_invariant, context, goal),
        partial(by_induction, context, goal, 2),
    )


def _of_any_sequence(context: Context, goal: Term) -> Theorem:
    """Without the equations: a lemma applies to a member as to any point, and a fact may say all that is needed."""
    names, scope = _unknown_sequences(context, goal)
    known = logic.conjoin(*(fact for fact in context.facts if _in_terms_of(names, fact.conclusion) != fact.conclusion))
    need(known.conclusion != TRUE or _applies_a_function(goal))
    said = _in_terms_of(names, known.conclusion)
    theorem = logic.discharge(scope.assuming(said).prove(_in_terms_of(names, goal), 2), said)
    return logic.modus_ponens(_restored(names, theorem), known)


def _applies_a_function(goal: Term) -> bool:
    calls = (part for part in whole_subterms(goal) if part.op in ("apply", "gradient", "derivative"))
    return any(_members(call.args[1]) for call in calls)


def _from_an_earlier_member(context: Context, goal: Term) -> Theorem:
    """Write w(n) with w(n − 1), if the goal has that or one shortly before it."""
    normal = context.simplify(goal)
    for _ in range(MAX_BEYOND):
        members = [part for part in right(normal).subterms() if part.op == "recursion" and not part.loose]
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
