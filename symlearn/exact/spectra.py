"""Eigenvalues, eigenvectors and square roots of symmetric matrices."""

import operator
from functools import reduce

from flint import fmpq, fmpq_mat

from ..kernel.terms import Term
from .asymptotics import by_size, integer, power, sign
from .equality import same_entries
from .machine import Machine, Outcome, rule
from .matrices import Matrix, dot, identity, pinv, real_roots
from .reals import HALF, ONE
from .signals import Bindings, Undecided, Undefined, Value, charge


def _spectrum(matrix: Matrix) -> list[tuple[Value, int]]:
    """The different eigenvalues, the largest first, and how often each occurs."""
    if not same_entries(matrix, matrix.T):
        raise Undefined
    if len(matrix.rows) == 1:
        return [(matrix.entries[0], 1)]
    if any(type(entry) is not fmpq for entry in matrix.entries):
        raise Undecided("an eigenvalue needs rational entries")
    charge(20 + matrix.bulk * len(matrix.rows) ** 2)
    factors = fmpq_mat(matrix.rows).charpoly().factor()[1]
    found = [(root, int(count)) for factor, count in factors for root in real_roots(factor)]
    if sum(count for _, count in found) != len(matrix.rows):
        raise Undecided("an eigenvalue was not isolated")
    return sorted(found, key=lambda pair: by_size(pair[0]), reverse=True)


def _shifted(matrix: Matrix, amount: Value) -> Matrix:
    size = len(matrix.rows)
    return Matrix.of(size, size, lambda i, j: matrix.rows[i][j] - amount if i == j else matrix.rows[i][j])


def _eigenvectors(matrix: Matrix, value: Value) -> list[Matrix]:
    """What Gram and Schmidt make of the columns of the projection onto the eigenspace, short of scaling them."""
    shifted = _shifted(matrix, value)
    found: list[Matrix] = []
    for column in _shifted(pinv(shifted) @ shifted, ONE).T.rows:
        vector = Matrix([-entry] for entry in column)
        for earlier in found:
            vector += earlier * -(dot(earlier, vector) * power(dot(earlier, earlier), -ONE))
        found += [vector] * any(map(sign, vector.entries))
    return found


@rule("eigenvalue", "eigenvector")
def _numbered(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    matrix, k = (machine.value(arg, bindings, outcome) for arg in term.args)
    if not 1 <= integer(k) <= len(matrix.rows):
        raise Undefined
    value, place = [(value, place) for value, count in _spectrum(matrix) for place in range(count)][integer(k) - 1]
    if term.op == "eigenvalue":
        return value
    vector = _eigenvectors(matrix, value)[place]
    return vector * power(dot(vector, vector), -HALF)


@rule("matrix_root")
def _root(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Matrix:
    """By Lagrange's polynomial through the roots of the eigenvalues."""
    matrix = machine.value(term.args[0], bindings, outcome)
    values = [value for value, _ in _spectrum(matrix)]

    def part(value: Value) -> Matrix:
        factors = (_shifted(matrix, other) * power(value - other, -ONE) for other in values if other is not value)
        product: Matrix = reduce(operator.matmul, factors, identity(len(matrix.rows)) * power(value, HALF))
        return product

    return reduce(operator.add, map(part, values))
