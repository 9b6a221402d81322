"""The Cauchy–Schwarz inequality, for vectors, sums and means."""

from collections.abc import Sequence

from sympy import Basic, Eq, Expr, Max, Min, Ne, Q

from symlearn import Derivation, Dot, E, Indicator, Norm, P, PositiveSemidefinite, lemma

from .letters import A, X, Y, Z, always, f, g, h, i, p, q, t, total, u, v

TITLE = "Cauchy–Schwarz"


def by_discriminant(a: Expr, b: Expr, c: Expr, given: Sequence[Basic] = (), square: Expr | None = None) -> Derivation:
    """b² ≤ a c, since a + 2tb + t²c is never negative: it is the square, or else a total of squares."""
    quadratic = Derivation(a + 2 * t * b + t**2 * c, given)
    quadratic = (quadratic if square is None else quadratic.eq(square)).ge(0)
    return Derivation(b**2, given).le(a * c, using=[quadratic.at(t=-b / c), quadratic.at(t=-(a + 1) / (2 * b))])


@lemma(Dot(u, v), Norm(u), Norm(v), title=TITLE)
def cauchy_schwarz_squared() -> Derivation:
    return by_discriminant(Norm(u) ** 2, Dot(u, v), Norm(v) ** 2, square=Norm(u + t * v) ** 2)


@lemma(Dot(u, v), Norm(u), Norm(v), title=TITLE, routine=True)
def cauchy_schwarz() -> Derivation:
    return Derivation(abs(Dot(u, v))).le(Norm(u) * Norm(v), using=cauchy_schwarz_squared.at(u=u, v=v))


def in_the_form(definite: Basic) -> Derivation:
    return by_discriminant(Dot(p, A * p), Dot(p, A * q), Dot(q, A * q), [definite], Dot(p + t * q, A * (p + t * q)))


@lemma(Dot(p, A * q), PositiveSemidefinite(A), title=TITLE)
def cauchy_schwarz_for_a_semidefinite_form() -> Derivation:
    return in_the_form(PositiveSemidefinite(A))


@lemma(Dot(p, A * q), Q.positive_definite(A), title=TITLE)
def cauchy_schwarz_for_a_definite_form() -> Derivation:
    return in_the_form(Q.positive_definite(A))


@lemma(total(f[i]), total(h[i]), total(g[i]), title=TITLE)
def cauchy_schwarz_for_sums() -> Derivation:
    given = always(f[i] >= 0, h[i] >= 0, Eq(g[i] ** 2, f[i] * h[i]))
    return by_discriminant(total(f[i]), total(g[i]), total(h[i]), given)


@lemma(E(X), E(Z), E(Y), title=TITLE)
def cauchy_schwarz_for_means() -> Derivation:
    return by_discriminant(E(X), E(Y), E(Z), [X >= 0, Z >= 0, Eq(Y**2, X * Z)])


@lemma(total(f[i] ** 2), total(g[i] ** 2), title=TITLE)
def two_sums_of_squares() -> Derivation:
    return Derivation(total(f[i] * g[i]) ** 2).le(total(f[i] ** 2) * total(g[i] ** 2))


@lemma(E(X**2), E(Y**2), title=TITLE)
def two_second_moments() -> Derivation:
    return Derivation(E(X * Y) ** 2).le(E(X**2) * E(Y**2))


@lemma(total(abs(f[i])), title=TITLE)
def sum_of_sizes() -> Derivation:
    return Derivation(total(abs(f[i])) ** 2).le(total(1) * total(f[i] ** 2))


@lemma(E(abs(X)), title=TITLE)
def mean_size() -> Derivation:
    return Derivation(E(abs(X)) ** 2).le(E(X**2))


@lemma(P(X >= Y), title="the second moment method")
def second_moment_method() -> list[Derivation]:
    def on(event: Basic, part: Expr) -> Derivation:
        there = E(Z * Indicator(event))
        bound = Derivation(part**2).le(there**2).le(P(event) * E(Z**2))
        return Derivation(bound.claim.subs(Z, X - Y)).holds(using=bound.at(Z=X - Y))

    return [on(Z >= 0, Max(E(Z), 0)), on(Z < 0, Min(E(Z), 0))]


@lemma(P(Eq(X, Y)), title="the second moment method")
def second_moment_of_a_difference() -> Derivation:
    off = Derivation(E(Z) ** 2).eq(E(Z * Indicator(Ne(Z, 0))) ** 2).le(P(Ne(Z, 0)) * E(Z**2))
    return Derivation(off.claim.subs(Z, X - Y)).holds(using=off.at(Z=X - Y))
