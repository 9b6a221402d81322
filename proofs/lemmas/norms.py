"""The triangle inequality, for sums and means of vectors; and the 1-norm and the ∞-norm."""

from collections.abc import Callable

from sympy import Basic, Eq, Expr, FunctionMatrix, Lambda, MatrixSymbol, Sum, Symbol, sign, sqrt

from symlearn import (
    Derivation,
    Dot,
    E,
    ForAll,
    Indicator,
    Integrable,
    MatrixSum,
    Norm,
    Norm1,
    NormInf,
    RandomMatrix,
    Result,
    Sup,
    VectorSequence,
    lemma,
)

from .cauchy_schwarz import sum_of_sizes
from .letters import always, c, d, each, f, i, k, m, p, q, t, total, u, v, x, y

TITLE, HOELDER, COMPARISON = "the triangle inequality", "Hölder's inequality", "comparing norms"
DUALITY = "the 1-norm and the ∞-norm are dual"
j, w = Symbol("j", integer=True), MatrixSymbol("w", d, 1)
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


def by_duality(norm: Callable[[Expr], Expr], dual: Callable[[Expr], Expr], reached: Derivation) -> Derivation:
    best = Sup(Dot(p, q), p, where=norm(p) <= c)
    return Derivation(Eq(best, c * dual(q)), c >= 0).holds(using=[Derivation(best, c >= 0).le(c * dual(q)), reached])


def at_entries(norm: Callable[[Expr], Expr], entry: Expr, value: Expr, *given: Basic) -> Derivation:
    """The supremum over the ball is at least the value at the vector with these entries."""
    vector, best = FunctionMatrix(d, 1, Lambda((i, j), entry)), Sup(Dot(p, q), p, where=norm(p) <= c)
    member = Derivation(Dot(w, q), [c >= 0, norm(w) <= c]).le(best)
    return Derivation(value, [c >= 0, *given]).eq(Dot(vector, q)).le(best, using=member.at(w=vector))


@lemma(Sup(Dot(p, q), p, where=Norm1(p) <= c), title=DUALITY, routine=True)
def best_on_the_ball_of_the_one_norm() -> Derivation:
    best = Sup(Dot(p, q), p, where=Norm1(p) <= c)
    corner = at_entries(Norm1, Indicator(Eq(i, k)) * c * sign(q[k, 0]), c * abs(q[k, 0]), k >= 0, k <= d - 1)
    return by_duality(Norm1, NormInf, Derivation(c * NormInf(q), c >= 0).le(best, using=corner))


@lemma(Sup(Dot(p, q), p, where=NormInf(p) <= c), title=DUALITY, routine=True)
def best_on_a_cube() -> Derivation:
    return by_duality(NormInf, Norm1, at_entries(NormInf, c * sign(q[i, 0]), c * Norm1(q)))


def mirrored(result: Result, norm: Callable[[Expr], Expr], dual: Callable[[Expr], Expr]) -> Derivation:
    start = Derivation(Sup(Dot(q, p), p, where=norm(p) <= c), c >= 0).eq(Sup(Dot(p, q), p, where=norm(p) <= c))
    return start.eq(c * dual(q), using=result)


@lemma(Sup(Dot(q, p), p, where=Norm1(p) <= c), title=DUALITY, routine=True)
def mirrored_on_the_ball_of_the_one_norm() -> Derivation:
    return mirrored(best_on_the_ball_of_the_one_norm, Norm1, NormInf)


@lemma(Sup(Dot(q, p), p, where=NormInf(p) <= c), title=DUALITY, routine=True)
def mirrored_on_a_cube() -> Derivation:
    return mirrored(best_on_a_cube, NormInf, Norm1)


def scaled(result: Result, norm: Callable[[Expr], Expr], dual: Callable[[Expr], Expr]) -> Derivation:
    start = Derivation(Sup(t * Dot(p, q), p, where=norm(p) <= c), [c >= 0, t > 0])
    return start.eq(t * Sup(Dot(p, q), p, where=norm(p) <= c)).eq(t * c * dual(q), using=result)


@lemma(Sup(t * Dot(p, q), p, where=Norm1(p) <= c), title=DUALITY, routine=True)
def multiple_on_the_ball_of_the_one_norm() -> Derivation:
    return scaled(best_on_the_ball_of_the_one_norm, Norm1, NormInf)


@lemma(Sup(t * Dot(p, q), p, where=NormInf(p) <= c), title=DUALITY, routine=True)
def multiple_on_a_cube() -> Derivation:
    return scaled(best_on_a_cube, NormInf, Norm1)
