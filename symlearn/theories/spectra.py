"""The eigenvalues and eigenvectors of a symmetric matrix, and the square root of a semidefinite one."""

from collections.abc import Callable

from ..kernel.binding import lam
from ..kernel.build import ONE, all_of, between, eq, for_range, identity, ite
from ..kernel.signature import declare
from ..kernel.terms import INT, REAL, Term, matrix_sort, node
from ..kernel.theorem import rule
from .functions import HALF


def eigenvalue(matrix: Term, k: Term) -> Term:
    return node("eigenvalue", matrix, k)


def eigenvector(matrix: Term, k: Term) -> Term:
    return node("eigenvector", matrix, k)


def _over_eigenvectors(matrix: Term, weighted: Callable[[Term, Term], Term]) -> Term:
    """The sum over k of `weighted(k, uₖuₖᵀ)`."""
    each = lam(INT, lambda k: weighted(k, eigenvector(matrix, k) @ eigenvector(matrix, k).T), "k")
    return node("sum", each, ONE, matrix.sort.shape[0])


def _is_numbered(matrix: Term, k: Term) -> Term:
    return node("symmetric", matrix) & between(1, k, matrix.sort.shape[0])


# Counted from 1, the largest first. Which orthonormal basis the eigenvectors are is not specified.
declare("eigenvalue", "square int", REAL, domain=_is_numbered)
declare("eigenvector", "square int", lambda a, _: matrix_sort(a.sort.shape[0], 1), domain=_is_numbered)
declare(
    "matrix_root",
    "square",
    lambda a: a.sort,
    domain=lambda a: node("positive_semidefinite", a),
    definition=lambda a: _over_eigenvectors(a, lambda k, projection: eigenvalue(a, k) ** HALF * projection),
)


@rule
def spectral_theorem(matrix: Term) -> Term:
    """A symmetric matrix has an orthonormal basis of eigenvectors, whose eigenvalues descend.
    Warrant: the spectral theorem."""
    symmetric = node("symmetric", matrix)
    size = matrix.sort.shape[0]

    def stretched(k: Term) -> Term:
        return eq(matrix @ eigenvector(matrix, k), eigenvalue(matrix, k) * eigenvector(matrix, k))

    def orthonormal(i: Term, j: Term) -> Term:
        return eq(node("dot", eigenvector(matrix, i), eigenvector(matrix, j)), ite(eq(i, j), 1, 0))

    return symmetric >> all_of(
        [
            for_range(1, size, stretched, "k"),
            for_range(1, size, lambda i: for_range(1, size, lambda j: orthonormal(i, j), "j")),
            eq(_over_eigenvectors(matrix, lambda _, projection: projection), identity(size)),
            for_range(1, size, lambda i: for_range(i, size, lambda j: eigenvalue(matrix, j) <= eigenvalue(matrix, i))),
        ]
    )
