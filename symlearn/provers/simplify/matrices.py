"""Entries of compound matrices are written in terms of their parts."""

from ...kernel import arithmetic, logic
from ...kernel.binding import map_body
from ...kernel.build import ONE, eq
from ...kernel.polynomials import transposed
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices, sums
from ..algebra import is_ring_operation, operands
from ..context import Context
from ..derived_rules import Stuck, chain, follows, left, need, right
from ..sums.ranges import termwise


def _entry(context: Context, term: Term) -> Theorem:
    return context.use(matrices.entry_of(term))


def by_entries(context: Context, trace: Term) -> Theorem:
    """The trace as a sum over entries of its factors."""
    diagonal = matrices.trace_as_sum(trace)
    if trace.args[0].op != "matmul":
        return diagonal
    return chain(diagonal, termwise(context, right(diagonal), lambda inner, entry, _: _entry(inner, entry)))


def through_sum(trace: Term) -> Theorem:
    """tr(A (Σ Mₖ) B) = Σ tr(A Mₖ B)."""
    (matrix,) = trace.args
    inner = next((part for part in matrix.subterms(is_ring_operation) if part.op == "sum"), None)
    if inner is None:
        raise Stuck
    word = operands(matrix, "matmul")
    word = word if inner in word else transposed(word)
    k = word.index(inner)
    each = map_body(inner.args[0], lambda body: node("trace", node("matmul", *word[:k], body, *word[k + 1 :])))
    spread = sums.sum_linear(inner.with_args(each, *inner.args[1:]))
    return chain(arithmetic.ring(trace, right(spread)), logic.symmetric(spread))


def _determinant(context: Context, term: Term) -> Theorem:
    (matrix,) = term.args
    facts = matrices.determinant_of(term)
    if matrix.sort.shape[0] == ONE:
        return context.use(logic.conjunct(facts, 3))
    if matrix.op == "identity":
        return logic.conjunct(facts, 1)
    if matrix.op == "inverse":
        unit = logic.conjunct(context.use(matrices.inverse_cancels(matrix), 1), 0)
        product = logic.rewrite(term.with_args(left(unit)), unit)
        laws = matrices.determinant_laws(*left(unit).args), logic.conjunct(facts, 1)
        return follows(eq(term, term.with_args(*matrix.args) ** -1), product, *laws)
    if matrix.op == "transpose":
        return logic.conjunct(matrices.determinant_of(term.with_args(*matrix.args)), 0)
    if matrix.op == "scale":
        return context.use(logic.conjunct(facts, len(facts.conclusion.args) - 1))
    need(matrix.op == "matmul" and matrix.args[0].sort == matrix.sort)
    head, *rest = matrix.args
    tail = rest[0] if len(rest) == 1 else matrix.with_args(*rest)
    regrouped = logic.rewrite(term, arithmetic.ring(matrix, head @ tail))
    return chain(regrouped, logic.conjunct(matrices.determinant_laws(head, tail), 1))


STEPS = {"entry": _entry, "det": _determinant}
