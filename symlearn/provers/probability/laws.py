"""Identical laws and independence."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import bind, lam, open_with
from ...kernel.build import ONE, any_of, between, eq
from ...kernel.terms import INT, Term, node, variable
from ...kernel.theorem import Theorem
from ...theories.probability import expectation, independence
from ...theories.probability.measurability import components, index_in
from ..algebra import replace
from ..context import LOCAL, Context
from ..derived import Stuck, attempt, conjuncts, first, first_of, forwards, need


def members_read(family: Term, term: Term) -> list[Term]:
    """The indices, free of the term's own bound variables, at which it reads the family."""
    parts = term.subterms(lambda part: part.random)
    found = (index_in(family, part) for part in parts if part.random and not part.loose)
    return list(dict.fromkeys(index for index in found if index is not None))


def identical_families(context: Context) -> Iterator[tuple[Theorem, Term, Term]]:
    """Each fact ∀i. same_law(F(i), T), with the family F and its standard member T."""
    for fact in context.facts_of("forall"):
        (function,) = fact.conclusion.args
        body = function.args[0]
        if body.op == "same_law" and not body.args[1].loose:
            yield fact, function.with_args(body.args[0]), body.args[1]


def _transfer(identical: Theorem, term: Term, side: int) -> Theorem:
    """The equations for a function of one side of `same_law`, and the same function of the other."""
    sources = components(identical.conclusion.args[side])
    names = [variable(f"{LOCAL} member {k}", source.sort) for k, source in enumerate(sources)]
    return independence.same_law(identical, replace(term, dict(zip(sources, names, strict=True))), *names)


def standardised(context: Context, term: Term) -> Theorem:
    """E f(Zᵢ) = E f(Z₁) in a family with one law, and E f(Y) = E f(X) for a pair. Likewise for integrability."""
    (body,) = term.args
    for identical, side in _copies(context, body):
        equations = attempt(_transfer, identical, body, side)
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
    for fact in context.facts_of("same_law"):
        a, b = fact.conclusion.args
        if a != b and body.random:
            yield fact, int(a.order < b.order)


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
        sure = forwards(_transfer(logic.specialise(identical, indices[0]), fact.conclusion, 0), sure)
    i, _ = context.fresh(INT)
    each = logic.modus_ponens(
        logic.symmetric(_transfer(logic.specialise(identical, i), sure.conclusion.args[0], 1)), sure
    )
    everywhere = node("forall", bind(i, each.conclusion.args[0], "i"))
    every = logic.modus_ponens(expectation.countably_many(everywhere), logic.generalise(each, i))
    return logic.conjoin(sure, every)


def prove_independent(context: Context, goal: Term) -> Theorem:
    a, b = goal.args

    def from_pair(fact: Theorem) -> Theorem:
        return first(
            lambda: logic.conjunct(context.use(independence.independent_functions(fact, a, b)), 0),
            lambda: logic.conjunct(context.use(independence.independent_functions(fact, b, a)), 1),
        )

    def from_family(fact: Theorem) -> Theorem:
        return context.use(independence.disjoint_blocks(fact, _block(fact.conclusion.args[0], a), a, b))

    return first(
        lambda: first_of(from_pair, context.facts_of("independent")),
        lambda: first_of(from_family, context.facts_of("mutual")),
    )


def _block(family: Term, term: Term) -> Term:
    """The set of indices that the term reads, taking a sum to read its whole range."""
    singles = members_read(family, term)
    ranges = [part.args[1:] for part in term.subterms() if part.op in ("sum", "product") and part.random]
    ranges = [ends for ends in ranges if not any(end.loose for end in ends)]
    for step, _, low, n in (part.args for part in term.subterms() if part.op == "recursion" and not part.loose):
        ranges += zip(*(members_read(family, open_with(step, t)) for t in (low, n - 1)), strict=False)
    return lam(INT, lambda k: any_of([*(eq(k, i) for i in singles), *(between(low, k, high) for low, high in ranges)]))


def prove_mutual(context: Context, goal: Term) -> Theorem:
    (family,) = goal.args
    return first_of(
        lambda fact: context.use(independence.memberwise_functions(fact, family)), context.facts_of("mutual")
    )


def prove_same_law(context: Context, goal: Term) -> Theorem:
    """Functions of identically distributed variables."""
    a, b = goal.args

    def from_family(found: tuple[Theorem, Term, Term]) -> Theorem:
        fact, family, standard = found
        both = [_standard_law(fact, family, side) for side in (a, b)]
        return logic.conjunct(independence.same_law_as(*both), 0)

    return first_of(from_family, identical_families(context))


def _standard_law(fact: Theorem, family: Term, term: Term) -> Theorem:
    indices = members_read(family, term)
    need(len(indices) <= 1)
    identical = logic.specialise(fact, indices[0] if indices else ONE)
    equations = list(conjuncts(_transfer(identical, term, 0 if indices else 1)))
    if indices:
        return equations[-1]
    reverse = logic.conjunct(independence.same_law_as(equations[-1], equations[-1]), 1)
    return logic.conjunct(independence.same_law_as(reverse, reverse), 0)
