"""Random vectors: that the mean of an inner product exists, and what it is when one of its sides is known."""

from collections.abc import Iterator

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, expect, integrable, magnitude
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ...theories.probability import expectation
from ..algebra import whole_subterms
from ..context import Context
from ..derived_rules import backwards, chain, first_of, follows, forwards, left, need, right, then_rewrite
from ..knowledge import facts_about
from ..matrices.atoms import halves
from .determination import is_known
from .integrands import under, unwrapped


def _inner(p: Term, q: Term) -> Term:
    return node("trace", p.T @ q)


def _factors(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each p and q for which the term is ⟨p, q⟩."""
    for p, q in halves(term) if term.op == "trace" else ():
        yield from dict.fromkeys([(p, q), (q, p)])


def _dominated(context: Context, term: Term, bound: Term, smaller: Theorem, finite: Theorem) -> Theorem:
    return logic.modus_ponens(expectation.dominated(term, bound), logic.conjoin(finite, context.almost_surely(smaller)))


def _below_squares(context: Context, term: Term, squares: list[Theorem], *others: Term) -> Theorem:
    """The term is integrable, if it is at most twice the sum of these, because the others' squares are nonnegative."""
    pieces = [fact.conclusion.args[0] for fact in squares]
    bound = 2 * pieces[0] + 2 * pieces[1]
    finite = logic.conjunct(context.having(*squares).use(expectation.expectation_linear(expect(bound), *pieces)), 0)
    signs = [logic.conjunct(matrices.sum_of_squares(other), 0) for other in others]
    expanded = [arithmetic.expansion(part) for part in (term, *pieces, *(_inner(x, x) for x in others))]
    return _dominated(context, term, bound, follows(magnitude(term) <= magnitude(bound), *signs, *expanded), finite)


def integrable_inner_product(context: Context, term: Term) -> Theorem:
    """An inner product, or a linear combination of some. Linearity alone would go inside the trace."""
    if term.op == "trace":
        return first_of(lambda method: method(context, term), (_integrable_by_tower, _integrable_by_squares))
    products = [part for part in whole_subterms(term) if any(p.random and q.random for p, q in _factors(part))]
    need(products and term.op in ("add", "mul") and term.sort.scalar)
    rule = expectation.expectation_linear(expect(term), *products)
    need(rule.conclusion.args[0] != integrable(term))
    return logic.conjunct(context.use(rule), 0)


def integrable_vector(context: Context, term: Term) -> Theorem:
    """‖p‖ ≤ 1 + ‖p‖²."""
    need(term.sort.shape and term.op in ("var", "apply", "recursion") and any(_squared_lengths(context, term)))
    bound = 1 + _inner(term, term)
    return _dominated(
        context, term, bound, context.prove(magnitude(term) <= magnitude(bound), 1), context.prove(integrable(bound))
    )


def _as_matrix(context: Context, finite: Theorem) -> Theorem:
    """A matrix with one entry is integrable if its trace is."""
    (number,) = finite.conclusion.args
    (matrix,) = number.args
    return _dominated(context, matrix, number, context.prove(magnitude(matrix) <= magnitude(number), 1), finite)


def _integrable_by_squares(context: Context, term: Term) -> Theorem:
    """|⟨p, q⟩| ≤ ‖p‖² + ‖q‖²; and ‖p‖² is integrable if the squared distance from p to a fixed point is."""

    def by_both(pair: tuple[Term, Term]) -> Theorem:
        p, q = pair
        if p == q:
            return first_of(lambda fact: _from_a_distance(context, term, p, fact), _squared_lengths(context, term))
        return _below_squares(context, term, [context.prove(integrable(_inner(x, x))) for x in pair], p + q, p - q)

    need(any(_squared_lengths(context, term)))
    return first_of(by_both, halves(term))


def _squared_lengths(context: Context, term: Term) -> Iterator[Theorem]:
    """Those that are said to be integrable, or whose lengths are bounded."""
    for fact in context.facts_of("le"):
        length, limit = fact.conclusion.args
        if length.op == "norm" and length.random and not limit.random and not length.free.isdisjoint(term.free):
            smaller = follows(magnitude(length**2) <= magnitude(limit**2), fact, context.prove(length >= 0))
            yield _dominated(context, length**2, limit**2, smaller, context.prove(integrable(limit**2)))
    for fact in facts_about(context, "integrable", term):
        (known,) = fact.conclusion.args
        if known.op == "pow" and known.args[0].op == "norm" and known == known.args[0] ** 2:
            yield fact


def _from_a_distance(context: Context, term: Term, p: Term, fact: Theorem) -> Theorem:
    (square,) = fact.conclusion.args
    moved = square.args[0].args[0]
    need(moved.sort == p.sort)
    shift = context.normal(moved - p)
    need(not shift.random)
    same = chain(context.simplify(square), logic.symmetric(context.simplify(_inner(p + shift, p + shift))))
    squares = [forwards(under(context, fact.conclusion, same), fact), context.prove(integrable(_inner(shift, shift)))]
    return _below_squares(context, term, squares, p, p + 2 * shift)


def _taken_out(context: Context, p: Term, q: Term, given: Term) -> Theorem:
    """E[⟨p, q⟩ | W] = ⟨p, E[q | W]⟩, for columns of which W determines p."""
    need(p.random and p.sort.shape[1] == ONE and is_known(context, p, given))
    product, number = p.T @ q, _inner(p, q)
    knowing = context.having(_as_matrix(context, context.prove(integrable(number))))
    linear = unwrapped(context, knowing.use(expectation.expectation_linear(node("cond", number, given), product)))
    return then_rewrite(linear, context.pointwise(knowing.use(expectation.take_out_known(right(linear).args[0]))))


def known_vector(context: Context, mean: Term) -> Theorem:
    body, given = mean.args

    def through(pair: tuple[Term, Term]) -> Theorem:
        taken = _taken_out(context, *pair, given)
        return chain(under(context, mean, arithmetic.ring(body, _inner(*pair))), taken)

    return first_of(through, _factors(body))


def _as_conditional(context: Context, term: Term) -> Theorem:
    """⟨p, E[q | W]⟩ = E[⟨p, q⟩ | W]."""

    def through(pair: tuple[Term, Term]) -> Theorem:
        need(pair[1].op == "cond")
        taken = _taken_out(context, pair[0], *pair[1].args)
        return chain(arithmetic.ring(term, right(taken)), logic.symmetric(taken))

    return first_of(through, _factors(term))


def _integrable_by_tower(context: Context, term: Term) -> Theorem:
    equation = _as_conditional(context, term)
    finite = logic.conjunct(context.use(expectation.tower(right(equation))), 0)
    return backwards(under(context, integrable(left(equation)), equation), finite)


def mean_by_tower(context: Context, mean: Term) -> Theorem:
    """E ⟨p, E[q | W]⟩ = E ⟨p, q⟩."""
    equation = _as_conditional(context, mean.args[0])
    return chain(under(context, mean, equation), logic.conjunct(context.use(expectation.tower(right(equation))), 1))
