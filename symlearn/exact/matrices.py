"""Matrices whose entries are any numbers, irrational and moving ones too."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable

from flint import fmpq, fmpq_mat

from .asymptotics import by_size, power, sign
from .reals import HALF, ONE, ZERO, Real, effort
from .signals import Undecided, Undefined, Value, charge

MAX_POLYNOMIAL = 1500  # degree times the bits of a coefficient


class Matrix:
    """At least one row and one column."""

    __slots__ = ("rows",)

    def __init__(self, rows: Iterable[Iterable[Value]]) -> None:
        self.rows = [list(row) for row in rows]

    @staticmethod
    def of(rows: int, columns: int, entry: Callable[[int, int], Value]) -> Matrix:
        return Matrix([[entry(i, j) for j in range(columns)] for i in range(rows)])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self.rows for entry in row]

    @property
    def bulk(self) -> int:
        """Roughly, the steps that one operation on each entry takes."""
        return sum([effort(x) for row in self.rows for x in row])

    @property
    def T(self) -> Matrix:
        return Matrix(zip(*self.rows, strict=True))

    def map(self, change: Callable[[Value], Value]) -> Matrix:
        return Matrix([map(change, row) for row in self.rows])

    def __add__(self, other: Matrix) -> Matrix:
        return Matrix([map(operator.add, *pair) for pair in zip(self.rows, other.rows, strict=True)])

    def __mul__(self, factor: Value) -> Matrix:
        return Matrix([[entry * factor for entry in row] for row in self.rows])

    def __matmul__(self, other: Matrix) -> Matrix:
        charge((self.bulk * other.shape[1] + other.bulk * self.shape[0]) // 6)
        columns = list(zip(*other.rows, strict=True))
        return Matrix([[sum(map(operator.mul, row, column), ZERO) for column in columns] for row in self.rows])


def entries(value: Value) -> list[Value]:
    """Of a matrix, or of a number taken as one."""
    return value.entries if isinstance(value, Matrix) else [value]


def identity(size: int) -> Matrix:
    return Matrix.of(size, size, lambda i, j: ONE if i == j else ZERO)


def dot(left: Matrix, right: Matrix) -> Value:
    return sum(map(operator.mul, left.entries, right.entries), ZERO)


def norm(matrix: Matrix) -> Value:
    """Of one entry it is that entry's size, which stays a polynomial along a line."""
    first, *others = matrix.entries
    return power(dot(matrix, matrix), HALF) if others else -first if sign(first) < 0 else first


def _reduced(matrix: Matrix) -> tuple[list[list[Value]], list[int], Value]:
    """The nonzero rows of the reduced echelon form, their pivot columns, and the signed product of the pivots."""
    rows, pivots, product = list(matrix.rows), list[int](), ONE
    for column in range(matrix.shape[1]):
        charge(Matrix(rows).bulk // 2)
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if sign(rows[i][column])), None)
        if found is not None:
            rows[top], rows[found] = rows[found], rows[top]
            product *= rows[top][column] if found == top else -rows[top][column]
            scale = power(rows[top][column], -ONE)
            unit = [entry * scale for entry in rows[top]]
            rows = [[entry - row[column] * part for entry, part in zip(row, unit, strict=True)] for row in rows]
            rows[top] = unit
            pivots.append(column)
    return rows[: len(pivots)], pivots, product


def rank(matrix: Matrix) -> int:
    return len(_reduced(matrix)[1])


def det(matrix: Matrix) -> Value:
    _, pivots, product = _reduced(matrix)
    return product if len(pivots) == len(matrix.rows) else ZERO


def inverse(matrix: Matrix) -> Matrix:
    size = len(matrix.rows)
    rows, pivots, _ = _reduced(Matrix(map(operator.add, matrix.rows, identity(size).rows)))
    if pivots[-1] >= size:
        raise Undefined
    return Matrix(row[size:] for row in rows)


def pinv(matrix: Matrix) -> Matrix:
    """If A = CR, both of full rank, then A† = Rᵀ(CᵀARᵀ)⁻¹Cᵀ."""
    rows, pivots, _ = _reduced(matrix)
    if not pivots:
        return matrix.T * ZERO
    right, left = Matrix(rows).T, Matrix([row[j] for row in matrix.rows] for j in pivots)
    return right @ inverse(left @ matrix @ right) @ left


def semidefinite(matrix: Matrix) -> bool:
    """Of a symmetric matrix, by Schur complements."""
    (corner, *edge), *rest = matrix.rows
    side = sign(corner)
    if side < 0 or (side == 0 and any(map(sign, edge))):
        return False
    scale = power(corner, -ONE) if side else ZERO
    size = len(rest)
    return not rest or semidefinite(Matrix.of(size, size, lambda i, j: rest[i][j + 1] - edge[i] * edge[j] * scale))


def real_roots(polynomial: Value) -> list[Value]:
    """Of a nonzero fmpq_poly. They are exact where a factor's degree is at most 2."""
    size = polynomial.degree() * polynomial.numer().height_bits()
    if polynomial.degree() > 2 and size > MAX_POLYNOMIAL:  # isolating close roots can take minutes, uninterrupted
        raise Undecided("a polynomial is too large to solve")
    charge(10 + size // 4)
    roots: list[Value] = []
    for factor, _ in polynomial.factor()[1]:
        c, b, *higher = map(fmpq, factor.coeffs())
        if not higher:
            roots.append(-c / b)
        elif len(higher) > 1:
            roots += [Real("root", ball=root.real) for root, _ in factor.complex_roots() if root.imag.is_zero()]
        elif (gap := b * b - 4 * higher[0] * c) > 0:
            roots += [(power(gap, HALF) * side - b) * (HALF / higher[0]) for side in (ONE, -ONE)]
    return roots


def opnorm(matrix: Matrix) -> Value:
    if math.prod(matrix.shape) == max(matrix.shape):
        return norm(matrix)
    if any(type(entry) is not fmpq for entry in matrix.entries):
        raise Undecided("an operator norm needs rational entries")
    charge(20 + matrix.bulk * matrix.shape[1] ** 2)
    return power(max(real_roots(fmpq_mat((matrix.T @ matrix).rows).charpoly()), key=by_size), HALF)
