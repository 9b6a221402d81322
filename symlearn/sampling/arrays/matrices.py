"""Vectors and matrices. A product never forms an inverse, nor the Gram matrix of a least-squares solution."""

from functools import lru_cache

import numpy as np

from ...kernel.definitions import bare
from ...kernel.terms import Term
from ..formulas import opened
from .arithmetic import Value, only_where
from .scalars import both, equal, order
from .scope import Scope, padded, rule, widened

rule("scale")(lambda term, scope: widened(scope(term.args[0]), term.sort) * scope(term.args[1]))
rule("transpose")(lambda term, scope: np.swapaxes(scope(term.args[0]), -1, -2))
rule("zero")(lambda term, scope: scope.numbers.convert(np.zeros(scope.shape(term.sort))))
rule("identity")(lambda term, scope: scope.numbers.convert(np.eye(scope.shape(term.sort)[0])))
rule("trace")(lambda term, scope: np.trace(scope(term.args[0]), axis1=-2, axis2=-1))
rule("dot")(lambda term, scope: (scope(term.args[0]) * scope(term.args[1])).sum(axis=(-2, -1)))
rule("opnorm")(lambda term, scope: scope.numbers.spectrum(scope(term.args[0]))[..., 0])
rule("det pinv", remember=True)(lambda term, scope: getattr(scope.numbers, term.op)(scope(term.args[0])))
rule("rank")(lambda term, scope: scope.numbers.convert(scope.numbers.rank(scope(term.args[0]))))


@rule("norm")
def _norm(term: Term, scope: Scope) -> Value:
    entries = scope(term.args[0])
    if scope.numbers.precise:
        return scope.numbers.call("pow", (entries * entries).sum(axis=(-2, -1)), 0.5)
    plain = np.sqrt((entries * entries).sum(axis=(-2, -1)))
    return plain if np.all((plain > 1e-140) & (plain < 1e140)) else np.hypot.reduce(abs(entries), axis=(-2, -1))


@rule("inverse", remember=True)
def _inverse(term: Term, scope: Scope) -> Value:
    matrix = scope(term.args[0])
    return scope.numbers.solve(matrix, np.eye(matrix.shape[-1]))


@rule("invertible")
def _invertible(term: Term, scope: Scope) -> Value:
    matrix = scope(term.args[0])
    return 1 + np.sign(scope.numbers.rank(matrix) - matrix.shape[-1])


@rule("positive_definite positive_semidefinite")
def _definite(term: Term, scope: Scope) -> Value:
    matrix = scope(term.args[0])
    sign = order(scope.numbers.least_eigenvalue(matrix), 0, scope)
    symmetric = equal(matrix, np.swapaxes(matrix, -1, -2), term.args[0].sort, scope)
    return both(symmetric, np.maximum(sign, 0) if term.op == "positive_definite" else np.minimum(sign + 1, 1))


@lru_cache(maxsize=8192)
def _factors(term: Term) -> tuple[Term, ...]:
    term = bare(term)
    return tuple(inner for part in term.args for inner in _factors(part)) if term.op == "matmul" else (term,)


@rule("matmul")
def _product(term: Term, scope: Scope) -> Value:
    factors, result = list(_factors(term)), None
    while factors:
        last = factors.pop()
        if factors and factors[-1].op == "inverse" and (design := _design(factors[-1].args[0], last)) is not None:
            factors.pop()
            matrix = scope(design)
            full = np.asarray(scope.numbers.rank(matrix) == matrix.shape[-1])[..., None, None]
            fit = scope.numbers.pinv(matrix) if result is None else scope.numbers.least_squares(matrix, result)
            result = only_where(full, fit)
        elif result is None:
            result = scope(last)
        elif last.op in ("inverse", "pinv"):
            solver = scope.numbers.solve if last.op == "inverse" else scope.numbers.least_squares
            result = solver(scope(last.args[0]), result)
        else:
            matrix = scope(last)
            exact = scope.world.jitter is None
            result = matrix @ result if exact else scope.rounded(matrix @ result, abs(matrix) @ abs(result))
    return result


def _design(gram: Term, following: Term) -> Term | None:
    """The X of a product that goes (XᵀX)⁻¹ Xᵀ."""
    if following.op == "transpose" and _factors(gram) == (following, following.args[0]):
        return following.args[0]
    return None


@rule("table")
def _table(term: Term, scope: Scope) -> Value:
    entries = np.stack(np.broadcast_arrays(*scope.each(term.args)), axis=-1)
    return entries.reshape(entries.shape[:-1] + scope.shape(term.sort))


@rule("matrix", remember=True)
def _comprehension(term: Term, scope: Scope) -> Value:
    rows, columns = scope.shape(term.sort)
    i, row = opened(term.args[0])
    j, entry = opened(row)
    inner = scope.across(j, np.arange(float(columns))).across(i, np.arange(float(rows)))
    entries = padded(inner(entry), inner.rank)
    return np.moveaxis(np.broadcast_to(entries, (rows, columns, *entries.shape[2:])), (0, 1), (-2, -1))


@rule("entry")
def _entry(term: Term, scope: Scope) -> Value:
    matrix = scope(term.args[0])
    i, j = (np.asarray(scope(index), float) for index in term.args[1:])
    rows, columns = matrix.shape[-2:]
    inside = (i >= 0) & (i < rows) & (j >= 0) & (j < columns)
    at = np.where(inside, i * columns + j, 0).astype(int)
    axes = max(at.ndim, matrix.ndim - 2) + 1
    flat = padded(matrix.reshape(*matrix.shape[:-2], rows * columns), axes)
    return only_where(inside, np.take_along_axis(flat, padded(at[..., None], axes), axis=-1)[..., 0])
