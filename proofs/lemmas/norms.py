"""The triangle inequality, for sums and means of vectors; and the 1-norm and the ∞-norm."""

from sympy import Expr, Lambda, Sum, sqrt

from symlearn import (
    Derivation,
    Dot,
    E,
    ForAll,
    Integrable,
    MatrixSum,
    Norm,
    Norm1,
    NormInf,
    RandomMatrix,
    VectorSequence,
    lemma,
)

from .cauchy_schwarz import sum_of_sizes
from .letters import always, c, d, each, f, i, m, p, q, total, u, v, x, y

TITLE, HOELDER, COMPARISON = "the triangle inequality", "Hölder's inequality", "comparing norms"
entries = (i, 0, d - 1)
r, V = VectorSequence("r", m), RandomMatrix("V", m, d)


@lemma(MatrixSum(r[i], each), Norm(v), title=TITLE, routine=True)
def length_of_a_sum() -> Derivation:
    whole, lengths = MatrixSum(r[i], each), total(Norm(r[i]))
    square = Derivation(Norm(whole) ** 2).eq(total(Dot(whole, r[i]))).le(total(Norm(whole) * Norm(r[i])))
    return Derivation(Norm(whole)).le(lengths, using=square)


@lemma(E(V), Norm(v), title=TITLE, routine=True)
def length_of_a_mean() -> Derivation:
    along = Derivation(Dot(u, E(V)), Integrable(Norm(V))).eq(E(Dot(u, V))).le(E(Norm(u) * Norm(V)))
    return Derivation(Norm(E(V))).le(E(Norm(V)), using=along.at(u=E(V)))


@lemma(Norm1(p), NormInf(q), title=HOELDER, routine=True)
def hoelder() -> Derivation:
    products, sizes = Sum(p[i, 0] * q[i, 0], entries), Sum(abs(p[i, 0]) * abs(q[i, 0]), entries)
    return Derivation(abs(Dot(p, q))).eq(abs(products)).le(sizes).le(Norm1(p) * NormInf(q))


@lemma(Dot(p, q), Norm1(p), NormInf(q), title=HOELDER, routine=True)
def product_below_the_norms() -> list[Derivation]:
    return [Derivation(abs(Dot(p, q))).le(Norm1(p) * NormInf(q)), Derivation(NormInf(q)).ge(0)]


@lemma(Dot(q, p), Norm1(p), NormInf(q), title=HOELDER, routine=True)
def mirrored_product_below_the_norms() -> tuple[Derivation, ...]:
    return product_below_the_norms.parts


def by_squares(small: Expr, factor: Expr, large: Expr, squares: Derivation) -> Derivation:
    roots = Derivation(x, [x**2 <= c * y**2, c >= 0, y >= 0]).le(sqrt(c) * y)
    return Derivation(small).le(sqrt(factor) * large, using=[roots.at(x=small, c=factor, y=large), squares])


@lemma(Norm(p), Norm1(p), title=COMPARISON, routine=True)
def length_below_the_one_norm() -> Derivation:
    signs = always(f[i] >= 0)
    each_is_less = Derivation(ForAll(f[i] <= total(f[i]), each), signs).holds()
    of_squares = Derivation(total(f[i] ** 2), signs).le(total(f[i]) ** 2, using=each_is_less)
    of_sizes = of_squares.at(f=Lambda(i, abs(p[i, 0])), low=0, high=d - 1)
    squares = Derivation(Norm(p) ** 2).eq(Sum(abs(p[i, 0]) ** 2, entries)).le(Norm1(p) ** 2, using=of_sizes)
    return Derivation(Norm(p)).le(Norm1(p), using=squares)


@lemma(Norm1(p), Norm(p), title=COMPARISON, routine=True)
def one_norm_below_the_length() -> Derivation:
    squares = Derivation(Norm1(p) ** 2).le(d * Sum(p[i, 0] ** 2, entries), using=sum_of_sizes).eq(d * Norm(p) ** 2)
    return by_squares(Norm1(p), d, Norm(p), squares)


@lemma(Norm(p), NormInf(p), title=COMPARISON, routine=True)
def length_below_the_greatest_entry() -> Derivation:
    squares = Derivation(Norm(p) ** 2).eq(Sum(p[i, 0] ** 2, entries)).le(d * NormInf(p) ** 2)
    return by_squares(Norm(p), d, NormInf(p), squares)
