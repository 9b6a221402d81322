"""Methods for comparisons of sums and means."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from ...kernel import logic
from ...kernel.binding import substitute, transform
from ...kernel.build import ZERO
from ...kernel.definitions import plain
from ...kernel.terms import Term, variable
from ...kernel.theorem import Theorem
from ..algebra import atoms, replace, whole_exponent, whole_subterms
from ..context import LOCAL, is_local
from ..derived import Stuck, attempt, backwards, cut, first_of, instantiate, need, right
from ..knowledge import ground
from ..probability import events, unions
from ..scalars.decide import Problem, decide
from ..totals.alignment import aligned
from ..totals.functionals import Functional, as_mean
from ..totals.inequalities import Family, families
from ..totals.jensen import tangents
from ..totals.lifting import as_means, lift
from ..totals.nested_sums import reordered
from .task import Comparison


def lifted(task: Comparison) -> Theorem:
    need(task.totals or (not task.context.used and any(part.op == "sum" for part in atoms(task.written))))
    as_written = as_means(task.context, task.written)
    if right(as_written) != task.goal and (theorem := attempt(lift, task.context, right(as_written), task.depth)):
        return backwards(as_written, theorem)
    return task.in_some_view(lambda context, claim: lift(context, claim, task.depth))


def with_facts(*kinds: Callable[[Family], Iterable[Theorem | None]]) -> Callable[[Comparison], Theorem]:
    """Add each kind of fact about sums and means in turn, until arithmetic can finish."""

    def method(task: Comparison) -> Theorem:
        need(task.totals)
        facts: list[Theorem] = []
        for kind in kinds:
            found = families(
                task.context,
                task.written,
                Problem(task.context, task.goal, facts if kind is Family.closed_forms else ()),
            )
            new = [fact for family in found for fact in kind(family) if fact]
            facts += new
            if new and (theorem := attempt(task.in_some_view, partial(decide, extra=facts))):
                return theorem
        raise Stuck

    return method


def one_term(task: Comparison) -> Theorem:
    """What a fact about a sum says of one of its terms."""
    need(task.has("apply") and not task.totals)
    need(any(atom.op == "sum" for fact in ground(task.context) for atom in atoms(fact.conclusion)))
    found = families(task.context, task.written, Problem(task.context, task.goal, everything=True))
    facts = [fact for family in found for fact in family.single_terms() if fact]
    need(facts)
    return task.done(decide(task.context, task.goal, facts))


def in_standard_order(task: Comparison) -> Theorem:
    need(task.has("sum"))
    standard = reordered(task.context, task.goal)
    return task.done(backwards(standard, decide(task.context, right(standard))))


def convexity(task: Comparison) -> Theorem:
    """Jensen's inequality comes first where functions are written both outside a total and inside one."""
    outside = [
        part for part in whole_subterms(task.written) if _is_curved(part) and any(map(_is_total, part.subterms()))
    ]
    need(outside and task.goal.op == "le" and not task.context.used)
    need(any(_is_curved(part) for total in task.totals for part in total.subterms()))
    return jensen(task)


def _is_total(term: Term) -> bool:
    return term.op in ("sum", "product", "expect")


def jensen(task: Comparison) -> Theorem:
    need(task.totals)
    found = families(task.context, task.written, Problem(task.context, task.goal))
    facts = [sign for family in found for sign in family.signs() if sign]
    for tangent in (tangent for family in found for tangent in tangents(family)):
        facts.append(tangent)
        if theorem := attempt(task.in_some_view, partial(decide, extra=facts)):
            return theorem
    raise Stuck


def _is_curved(term: Term) -> bool:
    return term.op in ("exp", "log") or (term.op == "pow" and whole_exponent(term) is None)


def centred(task: Comparison) -> Theorem:
    """Put a new variable for a combination, such as X − E X, that is all that the goal says of what is random."""
    context, written = task.context, task.written
    uses = Counter(arg for part in written.subterms() for arg in part.args)
    parts = [part for part, count in uses.items() if count > 1 and part.op == "add" and part.random and not part.loose]
    need(parts and not written.random and not any(map(is_local, written.free)))
    part = parts[0]
    name = variable(f"{LOCAL} centred", part.sort, random=True)

    def renamed(formula: Term) -> Term:
        return transform(formula, lambda inner, *_: name if inner == part else None)

    need([other for other in renamed(written).free if other.random] == [name])
    means = [fact for fact in context.facts_of("integrable") if name in renamed(fact.conclusion).free]
    general = context.having(*(logic.assume(renamed(fact.conclusion)) for fact in means))
    return cut(instantiate(context.closed(general.prove(renamed(written), task.depth)), {name: part}), *means)


def at_stated_bounds(task: Comparison) -> Theorem:
    """Where a fact bounds a total by a variable of the goal, as P(A) ≤ δ does, prove the goal for that total."""
    context, written = task.context, task.written

    def through(choice: tuple[Term, Term]) -> Theorem:
        name, whole = choice
        need(name.op == "var" and name in written.free and name not in whole.free and not whole.random)
        need(as_mean(whole).op in ("sum", "expect") and whole not in written.subterms())
        stronger = logic.assume(substitute(written, {name: whole}))
        theorem = task.done(decide(context, task.goal, [context.simplified(stronger)]))
        return cut(theorem, context.prove(stronger.conclusion, 1))

    need(task.totals)
    bounds = [fact.conclusion.args for fact in context.facts_of("le")]
    return first_of(through, [pair for a, b in bounds for pair in ((a, b), (b, a))])


def of_matrix_means(task: Comparison) -> Theorem:
    """What is linear in the mean of a matrix has the sign that it has at each outcome."""
    context, parts = task.context, whole_subterms(plain(task.written))
    means = [part for part in parts if part.op == "expect" and part.sort.shape]
    need(means and task.goal.op == "le" and not task.written.random)
    functional = Functional.of(context, means[0])
    low, high = plain(task.written).args
    body = replace(high - low, {mean: mean.args[0] for mean in means})
    return task.done(decide(context, task.goal, [functional.order(ZERO, body, task.depth + 1)]))


def on_one_range(task: Comparison) -> Theorem:
    need(task.has("sum"))
    shorter = aligned(task.context, task.goal)
    need(right(shorter) != task.goal)
    return task.done(backwards(shorter, task.context.prove(right(shorter))))


def by_events(task: Comparison) -> Theorem:
    ways = unions.by_union, events.by_implication, events.by_inclusion
    return first_of(lambda way: way(task.context, task.written, task.depth), ways)


def degenerate(task: Comparison) -> Theorem:
    need(any(name.random for name in task.written.free))
    return events.degenerate(task.context, task.written, task.depth)


def no_mean(task: Comparison) -> Theorem:
    need(task.written.random and events.says_vanishes(task.written) and events.vanishing_means(task.context))
    return degenerate(task)
