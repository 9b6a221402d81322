"""Entries, inverses, determinants and norms of matrices. Their ring laws are in arithmetic.py."""

from collections.abc import Callable

from ..binding import apply, lam, map_body
from ..build import ONE, ZERO, all_of, between, eq, exists, for_range, identity, ite, zero
from ..signature import expect_kind
from ..terms import INT, Term, matrix_sort, node
from ..theorem import parts, rule


def _entry(matrix: Term, i: Term, j: Term) -> Term:
    return node("entry", matrix, i, j)


def _over(size: Term, summand: Callable[[Term], Term]) -> Term:
    return node("sum", lam(INT, summand, "k"), ZERO, size - 1)


def _product_entry(product: Term, i: Term, j: Term) -> Term:
    first, *rest = product.args
    if not rest:
        return _entry(first, i, j)
    tail = rest[0] if len(rest) == 1 else node("matmul", *rest)
    return _over(first.sort.shape[1], lambda k: _entry(first, i, k) * _entry(tail, k, j))


_ENTRIES: dict[str, Callable[[Term, Term, Term], Term]] = {
    "add": lambda a, i, j: node("add", *(_entry(part, i, j) for part in a.args)),
    "scale": lambda a, i, j: a.args[0] * _entry(a.args[1], i, j),
    "matmul": _product_entry,
    "transpose": lambda a, i, j: _entry(a.args[0], j, i),
    "zero": lambda a, i, j: ZERO,
    "identity": lambda a, i, j: ite(eq(i, j), 1, 0),
    "matrix": lambda a, i, j: apply(a.args[0], i, j),
    "sum": lambda a, i, j: node("sum", map_body(a.args[0], lambda part: _entry(part, i, j)), *a.args[1:]),
}


@rule
def entry_of(term: Term) -> Term:
    """An entry of a sum, product, transpose or listed matrix, in terms of its parts."""
    matrix, i, j = parts(term, "entry")
    parts(matrix, *_ENTRIES)
    rows, columns = matrix.sort.shape
    inside = between(0, i, rows - 1) & between(0, j, columns - 1)
    return inside >> eq(term, _ENTRIES[matrix.op](matrix, i, j))


@rule
def entrywise_equal(equation: Term) -> Term:
    """Matrices with the same entries are equal."""
    a, b = parts(equation, "eq")
    expect_kind("an entry", "matrix", a)
    rows, columns = a.sort.shape
    agree = for_range(0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: eq(_entry(a, i, j), _entry(b, i, j))))
    return agree >> equation


@rule
def trace_as_sum(term: Term) -> Term:
    """The trace is the sum of the diagonal."""
    (matrix,) = parts(term, "trace")
    return eq(term, _over(matrix.sort.shape[0], lambda k: _entry(matrix, k, k)))


def _square(matrix: Term) -> Term:
    return node("trace", matrix.T @ matrix)


@rule
def sum_of_squares(matrix: Term) -> Term:
    """tr AᵀA is nonnegative, and is 0 only for A = 0."""
    return (_square(matrix) >= 0) & (eq(_square(matrix), 0) >> eq(matrix, zero(matrix.sort)))


@rule
def inverse_cancels(term: Term) -> Term:
    """A A⁻¹ = A⁻¹A = I, for an invertible A."""
    (matrix,) = parts(term, "inverse")
    unit = identity(matrix.sort.shape[0])
    return node("invertible", matrix) >> (eq(matrix @ term, unit) & eq(term @ matrix, unit))


@rule
def penrose(term: Term) -> Term:
    """The four equations that define the pseudoinverse."""
    (matrix,) = parts(term, "pinv")
    left, right = term @ matrix, matrix @ term
    return all_of([eq(right @ matrix, matrix), eq(left @ term, term), eq(right.T, right), eq(left.T, left)])


def _det(matrix: Term) -> Term:
    return node("det", matrix)


@rule
def determinant_laws(a: Term, b: Term) -> Term:
    """det(I + AB) = det(I + BA). For square matrices, det AB = det A det B."""
    rows, columns = (a @ b).sort.shape[0], (b @ a).sort.shape[0]
    exchange = eq(_det(identity(rows) + a @ b), _det(identity(columns) + b @ a))
    return exchange & eq(_det(a @ b), _det(a) * _det(b)) if rows == columns else exchange


@rule
def determinant_of(term: Term) -> Term:
    """The determinant of a transpose, a multiple, I, a 1×1 or 2×2 matrix, and its sign for a definite one."""
    (matrix,) = parts(term, "det")
    size = matrix.sort.shape[0]
    facts = [eq(_det(matrix.T), term), eq(_det(identity(size)), 1), node("positive_definite", matrix) >> (term > 0)]
    trace = node("trace", matrix)
    facts += [eq(size, 1) >> eq(term, trace), eq(size, 2) >> eq(2 * term, trace**2 - node("trace", matrix @ matrix))]
    if matrix.op == "scale":
        facts.append((size >= 0) >> eq(term, matrix.args[0] ** size * _det(matrix.args[1])))
    return all_of(facts)


@rule
def null_vector(matrix: Term) -> Term:
    """A singular matrix takes some nonzero vector to 0."""
    vectors = matrix_sort(matrix.sort.shape[0], ONE) if matrix.sort.shape else matrix.sort
    return eq(_det(matrix), 0) >> exists(vectors, lambda v: (_square(v) > 0) & eq(matrix @ v, zero(vectors)), "v")


@rule
def operator_norm(term: Term, other: Term) -> Term:
    """‖A B‖ ≤ ‖A‖ₒₚ ‖B‖, with equality for some unit vector; and Aᵀ has the same operator norm."""
    (matrix,) = parts(term, "opnorm")
    columns = matrix.sort.shape[1]
    attained = exists(matrix_sort(columns, ONE), lambda v: eq(_square(v), 1) & eq(_square(matrix @ v), term**2), "v")
    bound = _square(matrix @ other) <= term**2 * _square(other)
    return all_of([term >= 0, bound, (columns >= 1) >> attained, eq(node("opnorm", matrix.T), term)])
