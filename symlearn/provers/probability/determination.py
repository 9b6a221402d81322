"""Showing that one variable is a function of another, and what a conditional mean then lets out."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import unnamed
from ...kernel.build import FALSE, TRUE, eq
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import conditioning, expectation
from ...theories.probability.conditioning import determined
from ...theories.probability.measurability import components, determined_by
from ..algebra import operators
from ..context import Context
from ..derived_rules import attempt, chain, first, first_of, left, need, right, then_rewrite
from ..knowledge import facts_about
from .derived import determined_members, determined_through, function_of_equal
from .integrands import under
from .sources import is_member, pieces, together


def states_functions(context: Context) -> bool:
    return any("determined" in operators(fact) for fact in context.known)


def is_known(context: Context, term: Term, given: Term) -> bool:
    """Whether the term is a function of what is given."""
    condition = determined_by(term, given)
    if condition == TRUE or (condition != FALSE and "stretch" in operators(given) and context.holds(condition)):
        return True
    is_sample = any(part.op == "lambda" for part in components(unnamed(given)))
    return (is_sample or states_functions(context)) and bool(context.holds(determined(term, given)))


def prove_determined(context: Context, goal: Term) -> Theorem:
    term, given = goal.args
    if context.any_outcome() is not context:
        return context.any_outcome().prove(goal)
    if written := attempt(context.use, conditioning.written_in(term, given)):
        return written
    if pieces(term) != (term,):
        known = term.args if term.op == "tuple" else pieces(term)
        return attempt(context.use, conditioning.written_in(term, given, *known)) or _given_less(context, term, given)
    if term.op == "stretch":
        return context.use(determined_members(term, given))

    def through(step: Theorem) -> Theorem:
        middle = step.conclusion.args[1]
        need(middle != term)
        return determined_through(step, context.prove(determined(middle, given)))

    def by_index(other: Term) -> Theorem:
        same = eq(term.args[1], other.args[1])
        need(not context.holds(~same))
        equal = _if_equal(context, logic.rewrite(term, logic.assume(same)))
        known = determined_through(equal, context.prove(determined(other, given)))
        return logic.cases(same, known, context.assuming(~same).prove(goal))

    members = [
        part for part in components(given) if is_member(part) and is_member(term) and part.args[0] == term.args[0]
    ]
    return attempt(first_of, by_index, members) or context.once(
        goal, lambda: first_of(through, _steps(context, term, given))
    )


def _given_less(context: Context, term: Term, given: Term) -> Theorem:
    """In normal form, a conditional mean may be given less than it was as written."""
    need("cond" in operators(term) and context.facts_of("mutual"))
    normal = context.simplify(term)
    need(pieces(right(normal)) != pieces(term))
    return determined_through(_if_equal(context, normal), context.use(conditioning.written_in(right(normal), given)))


def _steps(context: Context, term: Term, given: Term) -> Iterator[Theorem]:
    """What the term is said to be a function of, or is equal to."""
    for fact in facts_about(context, "determined", term):
        if term in components(unnamed(left(fact))):
            whole = context.use(conditioning.written_in(term, left(fact)))
            yield determined_through(whole, fact)
    stated = (fact for fact in facts_about(context, "eq", term) if term in fact.conclusion.args)
    for equation in (context.simplify(term), *stated):
        equation = equation if left(equation) == term else logic.symmetric(equation)
        if step := attempt(_if_equal, context, equation):
            yield step
    for sequence in components(given) if is_member(term) else ():
        if step := attempt(_in_sample, context, term, sequence):
            yield step


def _if_equal(context: Context, equation: Theorem) -> Theorem:
    """X is a function of Y, from X = Y."""
    term, other = equation.conclusion.args
    need(term != other and other.sort.fits(term.sort))
    return function_of_equal(context.almost_surely(equation))


def _in_sample(context: Context, term: Term, sample: Term) -> Theorem:
    """A member is a function of the sample at its index, which is a sequence that repeats beyond its size."""
    need(unnamed(sample).op == "lambda" and sample.sort.parts[0] == INT)
    read = node("apply", sample, term.args[1])
    value = logic.symmetric(context.simplify(read))
    part = context.use(conditioning.written_in(term, left(value)))
    steps = determined_through(part, _if_equal(context, value))
    return determined_through(steps, context.use(conditioning.written_in(read, sample)))


def also_given(context: Context, mean: Term, known: Term) -> Theorem:
    """E[Y | W] = E[Y | W, X], for a function X of W."""
    return context.pointwise(context.use(conditioning.same_information(mean, node("tuple", mean.args[1], known))))


def taken_out(context: Context, mean: Term) -> Theorem:
    """E[c Y | W] = c E[Y | W], for a function c of W."""

    def as_written(term: Term) -> Theorem:
        return context.pointwise(context.use(expectation.take_out_known(term)))

    def by_facts() -> Theorem:
        body, given = mean.args
        need(body.op == "mul" and determined_by(body.args[0], given) != TRUE and is_known(context, body.args[0], given))
        known, rest = body.args
        wider = also_given(context, mean, known)
        back = logic.symmetric(also_given(context, mean.with_args(rest, given), known))
        return then_rewrite(chain(wider, as_written(right(wider))), back)

    return first(lambda: as_written(mean), by_facts)


def coarser(context: Context, mean: Term) -> Theorem:
    """E[E[Y | V] | W] = E[Y | W], for a function W of V."""
    inner, given = mean.args
    if direct := attempt(context.use, expectation.coarser_tower(mean)):
        return context.pointwise(direct)
    need(is_known(context, given, inner.args[1]))
    wider = under(context, mean, also_given(context, inner, given))
    return chain(wider, context.pointwise(context.use(expectation.coarser_tower(right(wider)))))


def same_condition(context: Context, mean: Term, other: Term) -> Theorem:
    """Two conditional means of one variable agree, if what is given differs in form or by something irrelevant."""
    need(mean.args[0] == other.args[0])

    def restated(term: Term, given: Term) -> Theorem:
        return context.pointwise(context.use(conditioning.same_information(term, given)))

    def less(pair: tuple[Term, Term]) -> Theorem:
        more, fewer = (side.args[1] for side in pair)
        dropped = context.pointwise(context.use(conditioning.irrelevant_part(pair[1], _beyond(context, more, fewer))))
        return chain(restated(pair[0], left(dropped).args[1]), dropped)

    return attempt(restated, mean, other.args[1]) or first_of(less, [(mean, other), (other, mean)])


def without_unread(context: Context, mean: Term) -> Theorem:
    """E[Y | Z₁, …, Zₖ] = E[Y | Z₁, …, Zₖ₋₁], for independent members and a Y that does not read Zₖ."""
    body, given = mean.args
    need(given.op == "stretch" and context.facts_of("mutual"))
    fewer = given.with_args(*given.args[:2], context.normal(given.args[2] - 1))
    stated = (right(fact) for fact in facts_about(context, "determined", body) if left(fact) == body)
    read = pieces(next(stated, body))
    need(fewer in read and len(read) > 1)
    return same_condition(context, mean, mean.with_args(body, fewer))


def _beyond(context: Context, more: Term, fewer: Term) -> Term:
    """What the first gives and the second does not."""
    if more.op == fewer.op == "stretch" and more.args[:2] == fewer.args[:2]:
        return more.with_args(more.args[0], fewer.args[2] + 1, more.args[2])
    return together([part for part in components(more) if not is_known(context, part, fewer)])
