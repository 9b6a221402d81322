"""Joint laws: a function has one mean at any two lists of independent variables that have the same laws."""

import itertools
from collections.abc import Iterator, Sequence
from itertools import permutations

from ...kernel import logic
from ...kernel.binding import bind, open_with, substitute
from ...kernel.build import eq, in_order, ite
from ...kernel.terms import INT, REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories.probability import independence, products
from ...theories.probability.measurability import components
from ..algebra import operators, replace, whole_subterms
from ..context import LOCAL, Context
from ..derived_rules import Stuck, attempt, backwards, by_cases, chain, conjuncts, first_of, left, need, right
from ..knowledge import facts_about
from ..sums.stretches import same_inside, same_stretch
from . import derived, laws
from .integrands import under
from .sources import is_member, together

MAX_SOURCES, MAX_LINKS = 4, 3


def knows_laws(context: Context) -> bool:
    return any("same_law" in operators(fact) for fact in context.known)


def _reversed(law: Theorem) -> Theorem:
    return logic.conjunct(independence.same_law_as(law, law), 1)


def _then(first: Theorem, second: Theorem) -> Theorem:
    return logic.conjunct(independence.same_law_as(first, _reversed(second)), 0)


def _of_equals(context: Context, equation: Theorem) -> Theorem:
    sure = context.almost_surely(equation) if equation.conclusion.random else equation
    return logic.modus_ponens(derived.equal_law(*equation.conclusion.args), sure)


def representative(context: Context, term: Term) -> Theorem:
    """That the term has the law of the variable to which the facts lead from it."""
    law = _of_equals(context, context.simplify(term))
    for _ in range(MAX_LINKS):
        stated = facts_about(context, "same_law", right(law))
        link = next((fact for fact in stated if left(fact) == right(law) != right(fact)), None)
        if link is None:
            break
        law = _then(law, link)
    return law


def prove_same_law(context: Context, goal: Term) -> Theorem:
    if context.any_outcome() is not context:
        return context.any_outcome().prove(goal)
    ways = laws.of_members, _by_facts, _by_cases, _of_pairs, _of_stretches, _of_sequences, _of_functions, _by_events
    return first_of(lambda way: way(context, *goal.args), ways)


def _by_facts(context: Context, a: Term, b: Term) -> Theorem:
    return logic.conjunct(independence.same_law_as(representative(context, a), representative(context, b)), 0)


def _by_cases(context: Context, a: Term, b: Term) -> Theorem:
    normal = [_of_equals(context, context.simplify(side)) for side in (a, b)]
    simpler = node("same_law", *map(right, normal))
    if simpler.args != (a, b):
        return _then(_then(normal[0], context.prove(simpler)), _reversed(normal[1]))
    cases = [part.args[0] for part in whole_subterms(a, b) if part.op == "ite" and not part.args[0].random]
    need(cases and not context.holds(cases[0]) and not context.holds(~cases[0]))
    return by_cases(cases[0], lambda case: context.assuming(case.conclusion).prove(simpler))


def _of_pairs(context: Context, a: Term, b: Term) -> Theorem:
    return context.use(derived.pair_law(a, b))


def _of_stretches(context: Context, a: Term, b: Term) -> Theorem:
    need(a.op == b.op == "stretch")
    if a.args[1:] == b.args[1:]:
        return context.use(derived.stretch_law(a, b))
    i, _ = context.fresh(INT)
    moved = b.with_args(bind(i, open_with(b.args[0], context.normal(i + b.args[1] - a.args[1])), "i"), *a.args[1:])
    same = _of_equals(context, same_stretch(context, moved, b))
    return _then(context.use(derived.stretch_law(a, moved)), same)


def _as_family(context: Context, sequences: Term) -> Term:
    """The inverse of `columns`."""
    i, _ = context.fresh(INT)

    def member(part: Term) -> Term:
        if part.op == "tuple":
            return part.with_args(*map(member, part.args))
        need(part.sort.kind == "function")
        return open_with(part, i) if part.op == "lambda" else node("apply", part, i)

    return bind(i, member(sequences), "i")


def _of_sequences(context: Context, a: Term, b: Term) -> Theorem:
    ours, theirs = _as_family(context, a), _as_family(context, b)
    rule = products.sequence_law(context.prove(node("mutual", theirs)), ours)
    need(left(rule).args == (a, b))
    return backwards(rule, context.prove(right(rule)))


def _of_functions(context: Context, a: Term, b: Term) -> Theorem:
    need(a.sort.scalar or a.sort.shape)
    need(_sources(context, a) != [a])
    equations, same = _matched(context, a, b, several=False)
    return _then(equations[-1], _of_equals(context, same))


def _by_events(context: Context, a: Term, b: Term) -> Theorem:
    """For variables whose probabilities are stated."""
    need(a.sort.scalar and any("prob" in operators(fact) for fact in context.known))
    return context.use(products.law_by_events(a, b))


def _sources(context: Context, term: Term) -> list[Term]:
    """The variables, members and stretches that the term is written in. The parts of one example stay together."""

    def is_source(part: Term) -> bool:
        return part.random and not part.loose and (part.op in ("var", "stretch") or is_member(part))

    found = [part for part in term.subterms(lambda part: part.random and not is_source(part)) if is_source(part)]
    stated = [side for fact in facts_about(context, "same_law", term) for side in fact.conclusion.args]
    stated += [products.columns(fact.conclusion.args[0]) for fact in context.facts_of("mutual")]
    examples = [side for side in stated if side.op == "tuple"]
    return list(dict.fromkeys(next((whole for whole in examples if part in whole.args), part) for part in found))


def _flat(sources: Sequence[Term]) -> list[Term]:
    return [part for source in sources for part in components(source)]


def _symmetries(context: Context, ours: list[Term], a: Term, b: Term) -> Iterator[list[Term]]:
    """Sequences that may have the law of ours: one negated, or two that change places wherever a sign in b is not 1."""
    i, _ = context.fresh(INT)
    sequences = [k for k, source in enumerate(ours) if _flat([source])[0].sort.kind == "function"]
    for k in sequences if any("prob" in operators(fact) for fact in context.known) else ():
        if ours[k].sort == function_sort(INT, REAL):
            yield [*ours[:k], bind(i, -node("apply", ours[k], i), "i"), *ours[k + 1 :]]
    signs = [name for name in in_order(b.free - a.free) if not name.random and name.sort.fits(function_sort(INT, REAL))]

    def chosen(case: Term, first: Term, second: Term) -> Term:
        if first.op == "tuple":
            return first.with_args(*(chosen(case, *pair) for pair in zip(first.args, second.args, strict=True)))
        return bind(i, ite(case, node("apply", first, i), node("apply", second, i)), "i")

    if len(sequences) == len(ours) == 2 and ours[0].sort == ours[1].sort:
        yield from ([chosen(eq(node("apply", sign, i), 1), *pair) for pair in (ours, ours[::-1])] for sign in signs)


def _matched(context: Context, a: Term, b: Term, *, several: bool) -> tuple[list[Theorem], Theorem]:
    """What `same_law` says of a and of a term that equals b; and that equation."""
    ours, theirs = _sources(context, a), _sources(context, b)
    need(0 < len(ours) == len(theirs) <= MAX_SOURCES and "cond" not in operators(a))
    need(not several or len(ours) > 1 or _flat(ours)[0].sort.parts)
    names = [variable(f"{LOCAL} source {k}", part.sort) for k, part in enumerate(_flat(ours))]
    template = replace(a, dict(zip(_flat(ours), names, strict=True)))

    def at(chosen: Sequence[Term]) -> tuple[list[Theorem], Theorem]:
        need([part.sort for part in ours] == [part.sort for part in chosen])
        image = substitute(template, dict(zip(names, _flat(chosen), strict=True)))
        if context.normal(image) == context.normal(b):
            same = chain(context.simplify(image), logic.symmetric(context.simplify(b)))
        else:
            need(any(part.op == "lambda" for part in _flat(chosen)))
            same = same_inside(context, image, b)
        law = context.prove(node("same_law", together(ours), together(chosen)))
        return list(conjuncts(independence.same_law(law, template, *names))), same

    for chosen in itertools.chain(permutations(theirs), _symmetries(context, ours, a, b)):
        if found := attempt(at, chosen):
            return found
    raise Stuck


def exchanged(context: Context, term: Term, other: Term) -> Theorem:
    """E f(X, Y) = E f(X′, Y′), where the pairs have one law. Likewise for integrability."""
    (a,), (b,) = term.args, other.args
    fixed = [{name for name in side.free if not name.random and name.sort != INT} for side in (a, b)]
    if fixed[0] > fixed[1]:
        return logic.symmetric(exchanged(context, other, term))
    need(a.sort == b.sort and a.op == b.op and fixed[0] <= fixed[1])
    outcome = context.any_outcome()
    equations, same = _matched(outcome, a, b, several=True)
    equation = next(found for found in equations if left(found) == term)
    return chain(equation, under(outcome, right(equation), same))
