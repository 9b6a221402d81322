"""Eigenvalues, eigenvectors and square roots of symmetric matrices."""

import numpy as np

from ...kernel.terms import Term
from ...multiprecision import mp
from .arithmetic import Value, each_matrix, missing, only_where
from .scope import Scope, padded, rule

_ROUNDING = 2**10  # the errors, in units of the last place, that a matrix which was computed may have


def _precisely(matrix: Value) -> Value:
    """The eigenvalues, upwards, in a row above their eigenvectors."""
    values, vectors = mp.eigsy(mp.matrix(matrix.tolist()))
    return np.array([list(values), *vectors.tolist()])


def _decomposed(matrix: Value, scope: Scope) -> tuple[Value, Value, Value]:
    """The eigenvalues in a row, downwards; their eigenvectors as columns; and how large a rounding error may be."""
    numbers = scope.numbers
    usable = ~np.any(missing(matrix) | (abs(matrix) == np.inf), axis=(-2, -1), keepdims=True)
    matrix = np.where(usable, matrix, 0)
    noise = abs(matrix).max(axis=(-2, -1), keepdims=True) * max(numbers.epsilon * _ROUNDING, numbers.tolerance)
    usable = usable & np.all(abs(matrix - np.swapaxes(matrix, -1, -2)) <= noise, axis=(-2, -1), keepdims=True)
    if numbers.precise:
        both = each_matrix(_precisely, matrix)
        values, vectors = both[..., :1, :], both[..., 1:, :]
    else:
        values, vectors = np.linalg.eigh(matrix)
        values = values[..., None, :]
    first = np.take_along_axis(vectors, np.argmax(abs(vectors) > 1e-9, axis=-2, keepdims=True), axis=-2)
    vectors = np.where(first < 0, -vectors, vectors)
    return only_where(usable, values[..., ::-1]), only_where(usable, vectors[..., ::-1]), noise


@rule("eigenvalue eigenvector", remember=True)
def _numbered(term: Term, scope: Scope) -> Value:
    values, vectors, _ = _decomposed(scope(term.args[0]), scope)
    table = values if term.op == "eigenvalue" else vectors
    k = np.asarray(scope(term.args[1]), float)[..., None, None]
    inside, axes = (k >= 1) & (k <= table.shape[-1]), max(k.ndim, table.ndim)
    at = padded(np.where(inside, k - 1, 0).astype(int), axes)
    column = only_where(inside, np.take_along_axis(padded(table, axes), at, axis=-1))
    return column[..., 0, 0] if term.op == "eigenvalue" else column


@rule("matrix_root", remember=True)
def _root(term: Term, scope: Scope) -> Value:
    values, vectors, noise = _decomposed(scope(term.args[0]), scope)
    roots = scope.numbers.call("pow", np.where(abs(values) <= noise, 0, values), 0.5)
    return (vectors * roots) @ np.swapaxes(vectors, -1, -2)
