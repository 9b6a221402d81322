"""Entries of compound matrices are written in terms of their parts."""

from ...kernel.rules import arithmetic, logic, matrices
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..context import Context
from ..derived import chain, need, right
from ..ranges import termwise


def _entry(context: Context, term: Term) -> Theorem:
    return context.use(matrices.entry_of(term))


def by_entries(context: Context, trace: Term) -> Theorem:
    """The trace as a sum over entries of its factors."""
    diagonal = matrices.trace_as_sum(trace)
    if trace.args[0].op != "matmul":
        return diagonal
    return chain(diagonal, termwise(context, right(diagonal), lambda inner, entry, _: _entry(inner, entry)))


def _determinant(context: Context, term: Term) -> Theorem:
    (matrix,) = term.args
    facts = matrices.determinant_of(term)
    if matrix.op == "identity":
        return logic.conjunct(facts, 1)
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
