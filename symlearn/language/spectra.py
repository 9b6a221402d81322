"""Eigenvalues, eigenvectors and square roots of symmetric matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..kernel.errors import ShapeError
from ..kernel.terms import Term, node
from .kinds import REALS, Expression, describe, kind_of, matrices, tag
from .node import Node, expression

if TYPE_CHECKING:
    from .forward import Forward


def _square(value: object, user: str) -> Expression:
    matrix = expression(value)
    kind = kind_of(matrix)
    if tag(kind) != "matrix" or (kind[1] - kind[2]).expand() != 0:
        raise ShapeError(f"{user} needs a square matrix, but {matrix} is a {describe(kind)}")
    return matrix


class _Partial(Node):
    @property
    def may_lack_a_value(self) -> bool:
        return True


class _Numbered(_Partial):
    def integer_parts(self) -> tuple[Expression, ...]:
        return tuple(self.args[1:])

    def to_term(self, forward: Forward) -> Term:
        return node(self.op, forward.term(self.args[0]), forward.integer(self.args[1]))


class Eigenvalue(_Numbered):
    """The k-th largest eigenvalue of an n×n matrix, with repeats. It has a value if A is symmetric and 1 ≤ k ≤ n."""

    op = "eigenvalue"

    def __new__(cls, A: object, k: object) -> Any:
        return cls.build(REALS, _square(A, "an eigenvalue"), expression(k))

    def latex(self, *parts: str) -> str:
        return rf"\lambda_{{{parts[1]}}}\left({parts[0]}\right)"


class Eigenvector(_Numbered):
    """The eigenvector for `Eigenvalue(A, k)` in some orthonormal basis. It has a value where the eigenvalue has."""

    op = "eigenvector"

    def __new__(cls, A: object, k: object) -> Any:
        matrix = _square(A, "an eigenvector")
        return cls.build(matrices(kind_of(matrix)[1], 1), matrix, expression(k))

    def latex(self, *parts: str) -> str:
        return rf"\operatorname{{eigvec}}_{{{parts[1]}}}\left({parts[0]}\right)"


def MaxEigenvalue(A: object) -> Expression:
    """The largest eigenvalue. It has a value only if the matrix is symmetric."""
    return Eigenvalue(A, 1)


def MinEigenvalue(A: object) -> Expression:
    """The smallest eigenvalue. It has a value only if the matrix is symmetric."""
    return Eigenvalue(A, kind_of(_square(A, "an eigenvalue"))[1])


class MatrixRoot(_Partial):
    """The positive semidefinite square root, also written `A**Rational(1, 2)`. It has a value if A is semidefinite."""

    op, template = "matrix_root", r"{\left(%s\right)^{1/2}}"

    def __new__(cls, A: object) -> Any:
        matrix = _square(A, "a root")
        return cls.build(kind_of(matrix), matrix)
