"""Identical laws."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE
from ...kernel.terms import INT, Term, node, variable
from ...kernel.theorem import Theorem
from ...theories.probability import expectation, independence
from ...theories.probability.measurability import components
from ..algebra import replace
from ..context import LOCAL, Context
from ..derived_rules import Stuck, attempt, conjuncts, first_of, forwards, need
from .independence import members_read


def identical_families(context: Context) -> Iterator[tuple[Theorem, Term, Term]]:
    """Each fact ∀i. same_law(F(i), T), with the family F and its standard member T."""
    for fact in context.facts_of("forall"):
        (function,) = fact.conclusion.args
        body = function.args[0]
        if body.op == "same_law" and not body.args[1].loose:
            yield fact, function.with_args(body.args[0]), body.args[1]


def transfer(identical: Theorem, term: Term, side: int) -> Theorem:
    """The equations for a function of one side of `same_law`, and the same function of the other."""
    sources = components(identical.conclusion.args[side])
    names = [variable(f"{LOCAL} member {k}", source.sort) for k, source in enumerate(sources)]
    return independence.same_law(identical, replace(term, dict(zip(sources, names, strict=True))), *names)


def standardised(context: Context, term: Term) -> Theorem:
    """E f(Zᵢ) = E f(Z₁) in a family with one law, and E f(Y) = E f(X) for a pair. Likewise for integrability."""
    (body,) = term.args
    for identical, side in _copies(context, body):
        equations = attempt(transfer, identical, body, side)
        for equation in conjuncts(equations) if equations else ():
            if equation.conclusion.args[side] == term:
                return logic.symmetric(equation) if side else equation
    raise Stuck


def _copies(context: Context, body: Term) -> Iterator[tuple[Theorem, int]]:
    """Facts of identical law, each with the side that the body may read and that is not the standard one."""
    for fact, family, standard in identical_families(context):
        indices = members_read(family, body)
        if len(indices) == 1 and open_with(family, indices[0]) != standard:
            yield logic.specialise(fact, indices[0]), 0
    for fact in (*context.facts_of("same_law"), *_memberwise(context, body)):
        a, b = fact.conclusion.args
        if a != b and body.random:
            yield fact, int(a.order < b.order)


def _memberwise(context: Context, body: Term) -> Iterator[Theorem]:
    """The facts that each member of one sequence has the law of that member of another, at the indices read."""
    for fact in context.facts_of("forall"):
        (function,) = fact.conclusion.args
        if function.args[0].op == "same_law" and all(side.loose for side in function.args[0].args):
            indices = (members_read(function.with_args(side), body) for side in function.args[0].args)
            yield from (logic.specialise(fact, found[0]) for found in indices if len(found) == 1)


def spread(context: Context) -> Iterator[Theorem]:
    """What holds almost surely of one member of a family with one law holds of all."""
    for identical, family, standard in identical_families(context):
        for fact in list(context.facts):
            if fact.conclusion.random and (theorem := attempt(_spread, context, fact, identical, family, standard)):
                yield theorem


def _spread(context: Context, fact: Theorem, identical: Theorem, family: Term, standard: Term) -> Theorem:
    claim = fact.conclusion
    if claim.op == "forall" and claim.args[0].data == INT:
        body = claim.args[0].args[0]
        need(body.op == "implies" and body.args[0].op == "and" and not body.args[0].args[0].args[0].loose)
        low = body.args[0].args[0].args[0]
        fact = context.use(logic.specialise(fact, low))
        i, _ = context.fresh(INT)
        changed = replace(open_with(claim.args[0], i).args[1], dict.fromkeys(components(open_with(family, i)), ONE))
        need(i not in changed.free)
    sure = context.almost_surely(fact)
    indices = members_read(family, fact.conclusion)
    if indices and open_with(family, indices[0]) != standard:
        sure = forwards(transfer(logic.specialise(identical, indices[0]), fact.conclusion, 0), sure)
    i, _ = context.fresh(INT)
    each = logic.modus_ponens(
        logic.symmetric(transfer(logic.specialise(identical, i), sure.conclusion.args[0], 1)), sure
    )
    everywhere = node("forall", bind(i, each.conclusion.args[0], "i"))
    every = logic.modus_ponens(expectation.countably_many(everywhere), logic.generalise(each, i))
    return logic.conjoin(sure, every)


def of_members(context: Context, a: Term, b: Term) -> Theorem:
    """One function of two members of a family with one law gives variables with one law."""

    def from_family(found: tuple[Theorem, Term, Term]) -> Theorem:
        fact, family, standard = found
        both = [_standard_law(fact, family, side) for side in (a, b)]
        return logic.conjunct(independence.same_law_as(*both), 0)

    law = first_of(from_family, identical_families(context))
    need(law.conclusion.args == (a, b))
    return law


def _standard_law(fact: Theorem, family: Term, term: Term) -> Theorem:
    indices = members_read(family, term)
    need(len(indices) <= 1)
    identical = logic.specialise(fact, indices[0] if indices else ONE)
    equations = list(conjuncts(transfer(identical, term, 0 if indices else 1)))
    if indices:
        return equations[-1]
    reverse = logic.conjunct(independence.same_law_as(equations[-1], equations[-1]), 1)
    return logic.conjunct(independence.same_law_as(reverse, reverse), 0)
