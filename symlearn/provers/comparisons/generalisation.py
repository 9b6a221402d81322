"""Proving something more general, or stronger, in which there is less to take apart."""

from collections import Counter

from ...kernel import logic
from ...kernel.binding import substitute, transform
from ...kernel.terms import Term, variable
from ...kernel.theorem import Theorem
from ..algebra import replace, whole_subterms
from ..context import LOCAL, is_local
from ..derived_rules import cut, first_of, instantiate, need
from ..scalars.decide import decide
from ..sums.functionals import as_mean
from .comparison import Comparison


def in_general(task: Comparison) -> Theorem:
    return first_of(lambda way: way(task), (_of_any_matrices, _centred, _at_stated_bounds))


def _of_any_matrices(task: Comparison) -> Theorem:
    """Put variables for the sums of matrices that stand twice, which expanding would only scatter."""
    uses = Counter(arg for part in whole_subterms(task.written) for arg in part.args)
    repeated = [part for part, count in uses.items() if count > 1 and part.op == "add" and part.sort.shape]
    need(repeated and not any(part.random for part in repeated))
    context, names = task.context, {}
    for part in repeated:
        names[part], context = context.fresh(part.sort)
    general = context.prove(replace(task.written, names), task.depth)
    return instantiate(general, {name: part for part, name in names.items()})


def _centred(task: Comparison) -> Theorem:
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


def _at_stated_bounds(task: Comparison) -> Theorem:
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
