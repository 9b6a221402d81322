from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import between, eq, expect, for_range, ite, zero
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, variable
from symlearn.theories import sums

a, b, i, j, k = (variable(name, INT) for name in "abijk")
x, X, N = variable("x"), variable("X", random=True), variable("N", INT, random=True)
F, G = (variable(name, function_sort(INT, REAL)) for name in "fg")
f, g, M = apply(F, i), apply(G, i), variable("M", matrix_sort(2, 2))


def total(body, low=a, high=b, index=i):
    return node("sum", bind(index, body), low, high)


def product(body, low=a, high=b):
    return node("product", bind(i, body), low, high)


def each(claim):
    return for_range(a, b, lambda index: apply(bind(i, claim), index))


def test_sum_linear(concludes, refuses):
    term = total(node("add", x * f, f * g, x))
    count = ite(a <= b + 1, b - a + 1, 0)
    concludes(sums.sum_linear(term), eq(term, node("add", x * total(f), total(f * g), count * x)))
    for body in (f**2, node("entry", f * M, i, 0), (f * M) @ (g * M)):
        concludes(sums.sum_linear(total(body)), eq(total(body), total(body)))
    refuses(sums.sum_linear, product(f + g))


def test_termwise_equal(concludes, refuses):
    concludes(sums.termwise_equal(total(f), bind(i, g)), each(eq(f, g)) >> eq(total(f), total(g)))
    refuses(sums.termwise_equal, total(f), G)
    refuses(sums.termwise_equal, total(f), bind(x, x))
    refuses(sums.termwise_equal, total(f), bind(i, M))


def test_termwise_nonnegative(concludes, refuses):
    concludes(sums.termwise_nonnegative(total(f)), each(f >= 0) >> (total(f) >= 0))
    refuses(sums.termwise_nonnegative, total(M))
    refuses(sums.termwise_nonnegative, node("integral", bind(x, x), a, b))


def test_termwise_positive(concludes, refuses):
    concludes(sums.termwise_positive(total(f)), (each(f > 0) & (a <= b)) >> (total(f) > 0))
    concludes(sums.termwise_positive(product(f)), each(f > 0) >> (product(f) > 0))
    refuses(sums.termwise_positive, node("integral", bind(x, x), a, b))


def test_product_order(concludes, refuses):
    concludes(sums.product_order(product(f), bind(i, g)), each(between(0, f, g)) >> (product(f) <= product(g)))
    refuses(sums.product_order, total(f), bind(i, g))


def test_product_of_products(concludes, refuses):
    concludes(sums.product_of_products(product(f * g)), eq(product(f * g), product(f) * product(g)))
    refuses(sums.product_of_products, product(f + g))
    refuses(sums.product_of_products, total(f * g))


def test_constant_product(concludes, refuses):
    concludes(sums.constant_product(product(x)), (a <= b + 1) >> eq(product(x), x ** (b - a + 1)))
    refuses(sums.constant_product, product(f))
    refuses(sums.constant_product, total(x))


def test_empty_range(concludes, refuses):
    for term, value in [(total(f), 0), (product(f), 1), (total(M), zero(M.sort))]:
        concludes(sums.empty_range(term), (b < a) >> eq(term, value))
    refuses(sums.empty_range, node("integral", bind(x, x), a, b))


def test_split_at(concludes, refuses):
    for whole, op in [(total, "add"), (product, "mul")]:
        pieces = node(op, whole(f, a, k - 1), apply(F, k), whole(f, k + 1, b))
        concludes(sums.split_at(whole(f), k), between(a, k, b) >> eq(whole(f), pieces))
    refuses(sums.split_at, total(f), x)
    refuses(sums.split_at, total(expect(i * X)), N)


def test_shift_index(concludes, refuses):
    concludes(sums.shift_index(total(f), k), eq(total(f), total(apply(F, i + k), a - k, b - k)))
    refuses(sums.shift_index, total(f), x)
    refuses(sums.shift_index, total(expect(i * X)), N)


def test_swap_sums(concludes, refuses):
    term = total(total(f * j, 1, k, j))
    concludes(sums.swap_sums(term), eq(term, total(total(f * j), 1, k, j)))
    refuses(sums.swap_sums, total(total(f * j, 1, i, j)))
    refuses(sums.swap_sums, total(total(f * j, i, k, j)))
    refuses(sums.swap_sums, total(node("product", bind(j, f), 1, k)))
    refuses(sums.swap_sums, product(total(f, 1, k, j)))
