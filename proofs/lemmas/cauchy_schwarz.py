"""The Cauchy–Schwarz inequality, for vectors, sums and means."""

from collections.abc import Callable

from sympy import Basic, Eq, Expr, Max, Min

from symlearn import Derivation, Dot, E, Indicator, Norm, P, lemma

from .letters import X, Y, Z, always, f, g, h, i, t, total, u, v

TITLE = "Cauchy–Schwarz"


def by_discriminant(L: Callable[[Expr], Expr], p: Expr, q: Expr, r: Expr, given: list[Basic]) -> Derivation:
    """L(q)² ≤ L(p) L(r), since L(p + 2tq + t²r) is never negative."""
    square = Derivation(L(p) + 2 * t * L(q) + t**2 * L(r), given).ge(0)
    lowest = [square.at(t=-L(q) / L(r)), square.at(t=-(L(p) + 1) / (2 * L(q)))]
    return Derivation(L(q) ** 2, given).le(L(p) * L(r), using=lowest)


@lemma(Dot(u, v), Norm(u), Norm(v), title=TITLE, routine=True)
def cauchy_schwarz() -> Derivation:
    return Derivation(abs(Dot(u, v))).le(Norm(u) * Norm(v))


@lemma(total(f[i]), total(h[i]), total(g[i]), title=TITLE)
def cauchy_schwarz_for_sums() -> Derivation:
    return by_discriminant(total, f[i], g[i], h[i], always(f[i] >= 0, h[i] >= 0, Eq(g[i] ** 2, f[i] * h[i])))


@lemma(E(X), E(Z), E(Y), title=TITLE)
def cauchy_schwarz_for_means() -> Derivation:
    return by_discriminant(E, X, Y, Z, [X >= 0, Z >= 0, Eq(Y**2, X * Z)])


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
