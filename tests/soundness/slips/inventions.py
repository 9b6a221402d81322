"""Random claims: a law that is true, or tempting, with random terms in its holes and under random hypotheses."""

from fractions import Fraction

from symlearn.kernel.binding import apply, bind, lam
from symlearn.kernel.build import eq, exp, expect, for_range, forall, identity, log, ne
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable

HALF = Fraction(1, 2)
x, y, t = map(variable, "xyt")
n, d, k = (variable(name, INT) for name in "ndk")
a, b = (variable(name, function_sort(INT, REAL)) for name in "ab")
A, B = (variable(name, matrix_sort(d, d)) for name in "AB")
u, v = (variable(name, matrix_sort(d, 1)) for name in "uv")
M = variable("M", matrix_sort(n, d))
X, Y = (variable(name, random=True) for name in "XY")
Z = variable("Z", function_sort(INT, REAL), random=True)


def op(name):
    return lambda *args: node(name, *args)


size, most, least, one_if, norm, dot, trace, det = map(
    op, ["abs", "max", "min", "indicator", "norm", "dot", "trace", "det"]
)
inverse, pinv, rank, opnorm, prob, var, cov, cond = map(
    op, ["inverse", "pinv", "rank", "opnorm", "prob", "variance", "covariance", "cond"]
)


def related(rng, left, right):
    return node(rng.choice(("eq", "eq", "le", "ge", "le", "lt")) if left.sort.scalar else "eq", left, right)


def scalar(rng, leaves, depth):
    if depth <= 0 or rng.random() < 0.2:
        return rng.choice(leaves) if rng.random() < 0.85 else num(rng.choice((0, 1, 2, -1, HALF, 3)))
    p, q = scalar(rng, leaves, depth - 1), scalar(rng, leaves, depth - 2)
    common = [p + q, p - q, p * q, p**2, size(p), exp(p), -p, p**2 + 1]
    rare = [p / q, log(p), p**HALF, most(p, q), one_if(p > q), node("floor", p), node("sign", p), p**3, p**k]
    return rng.choice(common if rng.random() < 0.7 else rare)


def signs(rng, *names):
    p, q = rng.choice(names), rng.choice(names)
    return [p > 0, p >= 0, q > 0, q >= 0, p <= 1, ne(p, 0), p < 0, p >= 1, p <= q + rng.choice((0, 1)), eq(p, q**2)]


def scalars(rng):
    p, q = (scalar(rng, [x, x, y], rng.randrange(3)) for _ in range(2))

    def slope(term):
        return node("derivative", bind(x, term), x)

    def limit(term):
        return node("limit", bind(x, term), 0, data=side)

    side = rng.choice(("+", "-", "+-", "oo"))
    laws = [
        *[((p**2) ** HALF, p), ((p**2) ** HALF, size(p)), (p**HALF * q**HALF, (p * q) ** HALF), ((p**HALF) ** 2, p)],
        *[(log(p * q), log(p) + log(q)), (log(p**2), 2 * log(p)), (exp(log(p)), p), (log(p), p - 1), (1 + p, exp(p))],
        *[(p / p, num(1)), (p * q / q, p), (p**k * p, p ** (k + 1)), ((p**q) ** 2, p ** (2 * q)), (0 * p, num(0))],
        *[(size(p + q), size(p) + size(q)), (2 * p * q, p**2 + q**2), (most(p, q) + least(p, q), p + q), (p, q)],
        *[(node("floor", p + 1), node("floor", p) + 1), (node("sign", p) * p, size(p)), (p**2, p), (num(0), p)],
        *[(slope(p * q), slope(p) * q + p * slope(q)), (slope(p**2), 2 * p * slope(p)), (slope(p), q)],
        *[(slope(size(p)), node("sign", p) * slope(p)), (limit(p + q), limit(p) + limit(q)), (limit(p), num(0))],
    ]
    return rng.choice(laws), signs(rng, x, y, p, q)


def sums(rng):
    i = variable("i", INT)
    leaves = [apply(a, i), apply(a, i), apply(b, i), x, i]
    f, g = (bind(i, scalar(rng, leaves, rng.randrange(3))) for _ in range(2))
    low, high = rng.choice([(1, n), (1, n), (0, n), (1, n - 1), (k, n), (2, n)])

    def total(body, first=low, last=high, kind="sum"):
        return node(kind, lam(INT, lambda j: body(apply(f, j), apply(g, j)), "i"), first, last)

    def product(body):
        return total(body, kind="product")

    first, second = total(lambda p, q: p), total(lambda p, q: q)
    steps = node("sum", lam(INT, lambda j: apply(f, j + 1) - apply(f, j), "i"), low, high)
    laws = [
        *[(total(lambda p, q: p + q), first + second), (total(lambda p, q: p * q), first * second), (first, second)],
        *[(total(lambda p, q: x * p), x * first), (total(lambda p, q: p + 1), first + high - low + 1), (num(0), first)],
        *[(size(first), total(lambda p, q: size(p))), (first**2, n * total(lambda p, q: p**2))],
        (total(lambda p, q: p * q) ** 2, total(lambda p, q: p**2) * total(lambda p, q: q**2)),
        (first, total(lambda p, q: p, last=k) + total(lambda p, q: p, first=k + 1)),
        (first, total(lambda p, q: p, last=high - 1) + apply(f, high)),
        *[(steps, apply(f, high + 1) - apply(f, num(1))), (apply(f, num(1)), first), (apply(f, k), first)],
        *[(exp(first), product(lambda p, q: exp(p))), (log(product(lambda p, q: p)), total(lambda p, q: log(p)))],
        *[(product(lambda p, q: p), product(lambda p, q: q)), (product(lambda p, q: x), x**n)],
    ]
    each = [lambda j: apply(f, j) >= 0, lambda j: apply(f, j) > 0, lambda j: apply(f, j) < apply(g, j)]
    return rng.choice(laws), [*(for_range(1, n, fact) for fact in each * 2), k >= 1, k <= n, x > 0, n >= 2]


def square(rng, depth):
    if depth <= 0:
        return rng.choice((A, A, B))
    p, q = square(rng, depth - 1), square(rng, depth - 2)
    return rng.choice([p + q, p @ q, p.T, t * p, p.T @ p, M.T @ M, u @ v.T, p + t * identity(d), inverse(p), pinv(p)])


def matrices(rng):
    P, Q = square(rng, rng.randrange(3)), square(rng, rng.randrange(2))

    def gradient(term):
        return node("gradient", bind(u, term), u)

    laws = [
        *[(P @ Q, Q @ P), ((P @ Q).T, Q.T @ P.T), (P.T, P), (inverse(P @ Q), inverse(Q) @ inverse(P))],
        *[(P @ pinv(P) @ P, P), (pinv(P) @ P, identity(d)), (pinv(P @ Q), pinv(Q) @ pinv(P)), (pinv(P), inverse(P))],
        *[(pinv(t * P), t**-1 * pinv(P)), (trace(P @ Q), trace(Q @ P)), (trace(P @ Q), trace(P) * trace(Q))],
        *[(det(P @ Q), det(P) * det(Q)), (det(t * P), t * det(P)), (num(0), det(P)), (num(0), trace(P))],
        *[(num(0), dot(u, P @ u)), (dot(u, P @ v), dot(P @ u, v)), (dot(u, P @ v), norm(u) * norm(P @ v))],
        *[(norm(P @ u), opnorm(P) * norm(u)), (norm(P @ u), norm(u)), (opnorm(P), norm(P)), (rank(P @ Q), rank(P))],
        *[(opnorm(P + Q), opnorm(P) + opnorm(Q)), (rank(P), d), (norm(t * u), t * norm(u))],
        *[(gradient(dot(u, P @ u)), 2 * (P @ u)), (gradient(norm(P @ u - v) ** 2), 2 * (P.T @ (P @ u - v)))],
        (gradient(norm(u)), norm(u) ** -1 * u),
    ]
    kinds = ("symmetric", "invertible", "orthogonal", "positive_definite", "positive_semidefinite")
    facts = [node(kind, name) for kind in kinds for name in (A, B)]
    return rng.choice(laws), [*facts, node("invertible", M.T @ M), t > 0, eq(P @ u, v), eq(A @ B, B @ A)]


def probability(rng):
    U, V = (scalar(rng, [name, name, other, t], rng.randrange(3)) for name, other in ((X, rng.choice((X, Y))), (Y, Y)))
    total = node("sum", lam(INT, lambda i: apply(Z, i), "i"), 1, n)
    first, other = apply(Z, num(1)), apply(Z, k)
    laws = [
        *[(expect(U * V), expect(U) * expect(V)), (expect(U + V), expect(U) + expect(V)), (expect(U), expect(V))],
        *[(expect(U) ** 2, expect(U**2)), (size(expect(U)), expect(size(U))), (exp(expect(U)), expect(exp(U)))],
        *[(expect(log(U)), log(expect(U))), (var(U + V), var(U) + var(V)), (var(t * U), t * var(U)), (num(0), var(U))],
        *[(cov(U, V), num(0)), (cov(U, V) ** 2, var(U) * var(V)), (var(U), expect(U**2)), (U, expect(U))],
        *[(prob(t <= U), expect(U) / t), (prob(t < U), prob(t <= U)), (prob(t < U) + prob(t > U), num(1))],
        *[(prob((U > 0) | (V > 0)), prob(U > 0) + prob(V > 0)), (prob((U > 0) & (V > 0)), prob(U > 0) * prob(V > 0))],
        *[(expect(cond(U, Y)), expect(U)), (cond(U * V, Y), V * cond(U, Y)), (cond(U, Y), expect(U)), (cond(U, X), U)],
        *[
            (node("expect_given", U, V > 0), expect(U)),
            (expect(total), n * expect(first)),
            (var(total), n * var(first)),
        ],
        *[(expect(first * other), expect(first) ** 2), (prob(size(U - expect(U)) >= t), var(U) / t**2)],
    ]
    sequence = [
        node("mutual", lam(INT, lambda i: apply(Z, i), "i")),
        forall(INT, lambda i: node("same_law", apply(Z, i), first), "i"),
    ]
    law = rng.choice(laws)
    if Z in law[0].free:
        return law, [*sequence, *sequence, k >= 2]
    facts = [node("independent", X, Y)] * 3 + [node("same_law", X, Y), eq(expect(X), 0), eq(X, 0) | eq(X, 1), t > 0]
    return law, facts + signs(rng, X, Y, U)


AREAS = {"scalars": scalars, "sums": sums, "matrices": matrices, "probability": probability}


def invention(area, rng):
    sides, facts = AREAS[area](rng)
    claim, given = related(rng, *sides), rng.sample(facts, rng.choice((0, 1, 1, 2, 2, 3)))
    sizes = [name >= 1 for name in (n, d) if any(name in formula.free for formula in (claim, *given))]
    return Statement(claim, tuple(dict.fromkeys([*sizes, *given])))
