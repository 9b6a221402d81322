"""Entries, inverses, determinants and norms of matrices. Their ring laws are in the kernel."""

from collections.abc import Callable

from ..kernel.binding import apply, lam, map_body
from ..kernel.build import ONE, ZERO, all_of, between, eq, exists, for_range, forall, identity, ite, ne, zero
from ..kernel.signature import alike, body_of, declare, expect_kind, of_matrix_sort, sorted_as, transposed_sort
from ..kernel.terms import BOOL, INT, REAL, Claim, Sort, Term, matrix_sort, node
from ..kernel.theorem import parts, rule
from .functions import HALF


def _comprehension(sort: Sort, rows: Term) -> Sort:
    body_of(body_of(rows, "lambda", "int"), "scalar", "int")
    return of_matrix_sort(sort)


def _table(sort: Sort, *entries: Term) -> Sort:
    rows, columns = of_matrix_sort(sort).shape
    full = rows.op == columns.op == "num" and rows.data > 0 and rows.data * columns.data == len(entries)
    return sorted_as(sort, full, "{} entries do not fill a {}", len(entries), sort)


def _quadratic_form(matrix: Term, claim: Callable[[Term, Term], Term]) -> Term:
    vectors = matrix_sort(matrix.sort.shape[0], 1)
    return eq(matrix.T, matrix) & forall(vectors, lambda v: claim(v, node("dot", v, matrix @ v)), "v")


def _listed(sort: Sort, *entries: Term) -> Term:
    columns = int(sort.shape[1].data)

    def entry(i: Term, j: Term) -> Term:
        cells = [ite(eq(i, k // columns) & eq(j, k % columns), value, 0) for k, value in enumerate(entries)]
        return node("add", *cells)

    return node("matrix", lam(INT, lambda i: lam(INT, lambda j: entry(i, j), "j"), "i"), data=sort)


def _on_entries(claim: Claim, sort: Sort, _: Term) -> Term:
    rows, columns = sort.shape
    return for_range(0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: claim(i, j), "j"))


def _inside(matrix: Term, *indices: Term) -> Term:
    return all_of(between(0, index, size - 1) for index, size in zip(indices, matrix.sort.shape, strict=True))


def _orthogonal(a: Term) -> Term:
    unit = identity(a.sort.shape[0])
    return eq(a.T @ a, unit) & eq(a @ a.T, unit)


declare("matrix", "data lambda", _comprehension, reads=_on_entries)  # of this sort, with f(i)(j) as entry (i, j)
declare("table", "data scalar...", _table, definition=_listed)  # of this sort, with these entries row by row
declare("entry", "matrix int int", REAL, domain=_inside)  # counted from 0
declare("inverse", "square", lambda a: a.sort, domain=lambda a: node("invertible", a))
declare("pinv", "matrix", transposed_sort)
declare("det", "square", REAL)
declare("dot", "matrix matrix", alike(REAL), definition=lambda u, v: node("trace", u.T @ v))
declare("norm", "matrix", REAL, definition=lambda v: node("trace", v.T @ v) ** HALF)
declare("opnorm", "matrix", REAL)
declare("rank", "matrix", REAL, definition=lambda a: node("trace", node("pinv", a) @ a))
declare("invertible", "square", BOOL, definition=lambda a: ne(node("det", a), 0))
declare("symmetric", "square", BOOL, definition=lambda a: eq(a.T, a))
declare("orthogonal", "square", BOOL, definition=_orthogonal)
declare(
    "positive_definite",
    "square",
    BOOL,
    definition=lambda a: _quadratic_form(a, lambda v, form: ne(v, zero(v.sort)) >> (form > 0)),
)
declare("positive_semidefinite", "square", BOOL, definition=lambda a: _quadratic_form(a, lambda _, form: form >= 0))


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
    """An entry in range of a sum, product, transpose or listed matrix, in terms of its parts. Warrant: definition."""
    matrix, i, j = parts(term, "entry")
    parts(matrix, *_ENTRIES)
    rows, columns = matrix.sort.shape
    inside = between(0, i, rows - 1) & between(0, j, columns - 1)
    return inside >> eq(term, _ENTRIES[matrix.op](matrix, i, j))


@rule
def entrywise_equal(equation: Term) -> Term:
    """Matrices with the same entries are equal. Warrant: definition."""
    a, b = parts(equation, "eq")
    expect_kind("an entry", "matrix", a)
    rows, columns = a.sort.shape
    agree = for_range(0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: eq(_entry(a, i, j), _entry(b, i, j))))
    return agree >> equation


@rule
def trace_as_sum(term: Term) -> Term:
    """The trace is the sum of the diagonal. Warrant: definition."""
    (matrix,) = parts(term, "trace")
    return eq(term, _over(matrix.sort.shape[0], lambda k: _entry(matrix, k, k)))


def _square(matrix: Term) -> Term:
    return node("trace", matrix.T @ matrix)


@rule
def sum_of_squares(matrix: Term) -> Term:
    """tr AᵀA is nonnegative, and is 0 only for A = 0. Warrant: it is a sum of squares."""
    return (_square(matrix) >= 0) & (eq(_square(matrix), 0) >> eq(matrix, zero(matrix.sort)))


@rule
def inverse_cancels(term: Term) -> Term:
    """A A⁻¹ = A⁻¹A = I, if det A ≠ 0. Warrant: Cramer's rule."""
    (matrix,) = parts(term, "inverse")
    unit = identity(matrix.sort.shape[0])
    return node("invertible", matrix) >> (eq(matrix @ term, unit) & eq(term @ matrix, unit))


@rule
def penrose(term: Term) -> Term:
    """AA†A = A, A†AA† = A†, and AA† and A†A are symmetric. Warrant: definition; every matrix has a pseudoinverse."""
    (matrix,) = parts(term, "pinv")
    left, right = term @ matrix, matrix @ term
    return all_of([eq(right @ matrix, matrix), eq(left @ term, term), eq(right.T, right), eq(left.T, left)])


def _det(matrix: Term) -> Term:
    return node("det", matrix)


@rule
def determinant_laws(a: Term, b: Term) -> Term:
    """det(I + AB) = det(I + BA). For square matrices, det AB = det A det B.
    Warrant: Sylvester's determinant identity; the product rule."""
    rows, columns = (a @ b).sort.shape[0], (b @ a).sort.shape[0]
    exchange = eq(_det(identity(rows) + a @ b), _det(identity(columns) + b @ a))
    return exchange & eq(_det(a @ b), _det(a) * _det(b)) if rows == columns else exchange


@rule
def determinant_of(term: Term) -> Term:
    """det Aᵀ = det A, det I = 1, and det cA = cⁿ det A. det A is tr A for size 1, and ((tr A)² − tr A²)/2 for size 2.
    It is positive for a positive definite A. Warrant: Leibniz's formula; the eigenvalues of that A are positive."""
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
    """A singular matrix takes some nonzero vector to 0. Warrant: the invertible matrix theorem."""
    vectors = matrix_sort(matrix.sort.shape[0], ONE) if matrix.sort.shape else matrix.sort
    return eq(_det(matrix), 0) >> exists(vectors, lambda v: (_square(v) > 0) & eq(matrix @ v, zero(vectors)), "v")


@rule
def operator_norm(term: Term, other: Term) -> Term:
    """‖A B‖ ≤ ‖A‖ₒₚ ‖B‖, with equality for some unit vector if A has a column; and ‖Aᵀ‖ₒₚ = ‖A‖ₒₚ ≥ 0.
    Warrant: definition; the sphere is compact; duality."""
    (matrix,) = parts(term, "opnorm")
    columns = matrix.sort.shape[1]
    attained = exists(matrix_sort(columns, ONE), lambda v: eq(_square(v), 1) & eq(_square(matrix @ v), term**2), "v")
    bound = _square(matrix @ other) <= term**2 * _square(other)
    return all_of([term >= 0, bound, (columns >= 1) >> attained, eq(node("opnorm", matrix.T), term)])
