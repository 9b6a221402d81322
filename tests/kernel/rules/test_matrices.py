from symlearn.kernel.binding import bind
from symlearn.kernel.build import all_of, between, eq, exists, for_range, identity, ite, zero
from symlearn.kernel.terms import INT, matrix_sort, node, variable
from symlearn.theories import matrices

m, n, i, j, k = (variable(name, INT) for name in "mnijk")
A, B = (variable(name, matrix_sort(m, n)) for name in "AB")
S, T = (variable(name, matrix_sort(n, n)) for name in "ST")
x, v = variable("x"), variable("v", matrix_sort(n, 1))


def entry(matrix, row=i, column=j):
    return node("entry", matrix, row, column)


def trace(matrix):
    return node("trace", matrix)


def square(matrix):
    return trace(matrix.T @ matrix)


def det(matrix):
    return node("det", matrix)


def test_entry_of(concludes, refuses):
    for matrix, value in [
        (A + B, entry(A) + entry(B)),
        (x * A, x * entry(A)),
        (A.T, entry(A, j, i)),
        (A @ S, node("sum", bind(k, entry(A, i, k) * entry(S, k, j)), 0, n - 1)),
        (identity(n), ite(eq(i, j), 1, 0)),
        (zero(A.sort), 0),
        (node("matrix", bind(i, bind(j, i - j)), data=A.sort), i - j),
        (node("sum", bind(k, k * A), 1, 2), node("sum", bind(k, entry(k * A)), 1, 2)),
    ]:
        rows, columns = matrix.sort.shape
        inside = between(0, i, rows - 1) & between(0, j, columns - 1)
        concludes(matrices.entry_of(entry(matrix)), inside >> eq(entry(matrix), value))
    refuses(matrices.entry_of, entry(node("inverse", S)))


def test_entrywise_equal(concludes, refuses):
    agree = for_range(0, m - 1, lambda r: for_range(0, n - 1, lambda c: eq(entry(A, r, c), entry(B, r, c))))
    concludes(matrices.entrywise_equal(eq(A, B)), agree >> eq(A, B))
    refuses(matrices.entrywise_equal, eq(x, x))
    refuses(matrices.entrywise_equal, node("ne", A, B))


def test_trace_as_sum(concludes, refuses):
    concludes(matrices.trace_as_sum(trace(S)), eq(trace(S), node("sum", bind(k, entry(S, k, k)), 0, n - 1)))
    refuses(matrices.trace_as_sum, det(S))


def test_sum_of_squares(concludes, refuses):
    concludes(matrices.sum_of_squares(A), (square(A) >= 0) & (eq(square(A), 0) >> eq(A, zero(A.sort))))
    refuses(matrices.sum_of_squares, x)


def test_inverse_cancels(concludes, refuses):
    inverse = node("inverse", S)
    cancels = eq(S @ inverse, identity(n)) & eq(inverse @ S, identity(n))
    concludes(matrices.inverse_cancels(inverse), node("invertible", S) >> cancels)
    refuses(matrices.inverse_cancels, S.T)


def test_penrose(concludes, refuses):
    P = node("pinv", A)
    equations = [eq(A @ P @ A, A), eq(P @ A @ P, P), eq((A @ P).T, A @ P), eq((P @ A).T, P @ A)]
    concludes(matrices.penrose(P), all_of(equations))
    refuses(matrices.penrose, node("inverse", S))


def test_determinant_laws(concludes, refuses):
    concludes(matrices.determinant_laws(A, B.T), eq(det(identity(m) + A @ B.T), det(identity(n) + B.T @ A)))
    exchange = eq(det(identity(n) + S @ T), det(identity(n) + T @ S))
    concludes(matrices.determinant_laws(S, T), exchange & eq(det(S @ T), det(S) * det(T)))
    refuses(matrices.determinant_laws, A, S)


def test_determinant_of(concludes, refuses):
    M = x * S
    facts = [
        eq(det(M.T), det(M)),
        eq(det(identity(n)), 1),
        node("positive_definite", M) >> (det(M) > 0),
        eq(n, 1) >> eq(det(M), trace(M)),
        eq(n, 2) >> eq(2 * det(M), trace(M) ** 2 - trace(M @ M)),
        (n >= 0) >> eq(det(M), x**n * det(S)),
    ]
    concludes(matrices.determinant_of(det(M)), all_of(facts))
    assert len(matrices.determinant_of(det(S + T)).conclusion.args) == 5
    refuses(matrices.determinant_of, trace(S))


def test_null_vector(concludes, refuses):
    killed = exists(v.sort, lambda w: (square(w) > 0) & eq(S @ w, zero(v.sort)))
    concludes(matrices.null_vector(S), eq(det(S), 0) >> killed)
    refuses(matrices.null_vector, A)
    refuses(matrices.null_vector, x)


def test_operator_norm(concludes, refuses):
    norm = node("opnorm", A)
    attained = (n >= 1) >> exists(v.sort, lambda w: eq(square(w), 1) & eq(square(A @ w), norm**2))
    facts = [norm >= 0, square(A @ v) <= norm**2 * square(v), attained, eq(node("opnorm", A.T), norm)]
    concludes(matrices.operator_norm(norm, v), all_of(facts))
    refuses(matrices.operator_norm, node("norm", A), v)
    refuses(matrices.operator_norm, norm, B)
