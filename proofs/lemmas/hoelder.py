"""The inequality of weighted means, and those of Young, Hölder and Lyapunov."""

from collections.abc import Callable
from functools import cache

from sympy import Basic, Eq, Expr, Lambda

from symlearn import Derivation, E, lemma

from .letters import X, Y, Z, a, always, b, f, g, h, high, i, low, s, t, total, x, y

TITLE = "Hölder's inequality"
WEIGHTS, SCALES = [s > 0, t > 0, Eq(t, 1 - s)], [a > 0, b > 0]
Total = Callable[[Expr], Expr]


def tangent_plane(u: Expr, v: Expr) -> Expr:
    """That of uˢ vᵗ at (a, b)."""
    return a**s * b**t * (s * u / a + t * v / b)


@cache
def below_its_tangent() -> Derivation:
    positive = Derivation(x**s * y**t, [*WEIGHTS, x > 0, y > 0]).le(s * x + t * y)
    inside = (
        Derivation(x**s * y**t, [*WEIGHTS, *SCALES, x > 0, y > 0])
        .eq(a**s * b**t * (x / a) ** s * (y / b) ** t)
        .le(tangent_plane(x, y), using=positive.at(x=x / a, y=y / b, s=s, t=t))
    )
    given = [*WEIGHTS, *SCALES, x >= 0, y >= 0]
    edges = [Derivation(x**s * y**t, [*given, Eq(side, 0)]).le(tangent_plane(x, y)) for side in (x, y)]
    return Derivation(x**s * y**t, given).le(tangent_plane(x, y), using=[inside, *edges])


@lemma(x**s * y**t, title="the weighted arithmetic and geometric means")
def weighted_means() -> Derivation:
    tangent = below_its_tangent().at(x=x, y=y, s=s, t=t, a=1, b=1)
    return Derivation(x**s * y**t, [*WEIGHTS, x >= 0, y >= 0]).le(s * x + t * y, using=tangent)


@lemma(x**a, y**b, title="Young's inequality")
def young() -> Derivation:
    given = [a > 1, b > 1, Eq(1 / a + 1 / b, 1), x >= 0, y >= 0]
    return Derivation(x * y, given).le(x**a / a + y**b / b, using=weighted_means.at(x=x**a, y=y**b, s=1 / a, t=1 / b))


def hoelder(whole: Total, u: Expr, v: Expr, w: Expr) -> Derivation:
    """Take the tangent at the totals of u and v, unless one of those is 0."""
    inside = [low <= i, i <= high] * (whole is total)

    def everywhere(*conditions: Basic) -> list[Basic]:
        return always(*conditions) if inside else list(conditions)

    given = [*WEIGHTS, *everywhere(u >= 0, v >= 0, w <= u**s * v**t)]
    bound, tangent = whole(u) ** s * whole(v) ** t, below_its_tangent().at(x=u, y=v, a=a, b=b, s=s, t=t)
    term = Derivation(w, given + SCALES + inside).le(u**s * v**t).le(tangent_plane(u, v), using=tangent)
    summed = Derivation(whole(w), given + SCALES).le(whole(tangent_plane(u, v)), using=term)
    at_totals = summed.eq(tangent_plane(whole(u), whole(v))).at(a=whole(u), b=whole(v))
    usual = Derivation(whole(w), [*given, whole(u) > 0, whole(v) > 0]).le(bound, using=at_totals)

    def vanishing(part: Expr) -> Derivation:
        none = [*everywhere(part >= 0), whole(part) <= 0]
        zero = Derivation(part, none + inside).le(0)
        term = Derivation(w, given + none + inside).le(u**s * v**t).le(0, using=zero)
        return Derivation(whole(w), given + none).le(0, using=term).le(bound)

    return Derivation(whole(w), given).le(bound, using=[usual, vanishing(u), vanishing(v)])


@lemma(total(f[i]) ** s, total(g[i]) ** t, total(h[i]), title=TITLE)
def hoelder_for_sums() -> Derivation:
    return hoelder(total, f[i], g[i], h[i])


@lemma(E(X) ** s, E(Y) ** t, E(Z), title=TITLE)
def hoelder_for_means() -> Derivation:
    return hoelder(E, X, Y, Z)


@lemma(total(f[i]) ** s, total(g[i]) ** t, abs(total(h[i])), title=TITLE)
def hoelder_for_the_size_of_a_sum() -> Derivation:
    given = [*WEIGHTS, *always(f[i] >= 0, g[i] >= 0, abs(h[i]) <= f[i] ** s * g[i] ** t)]
    of_sizes = hoelder_for_sums.at(
        f=Lambda(i, f[i]), g=Lambda(i, g[i]), h=Lambda(i, abs(h[i])), s=s, t=t, low=low, high=high
    )
    start = Derivation(abs(total(h[i])), given).le(total(abs(h[i])))
    return start.le(total(f[i]) ** s * total(g[i]) ** t, using=of_sizes)


@lemma(E(X) ** s, E(Y) ** t, abs(E(Z)), title=TITLE)
def hoelder_for_the_size_of_a_mean() -> Derivation:
    start = Derivation(abs(E(Z)), [*WEIGHTS, X >= 0, Y >= 0, abs(Z) <= X**s * Y**t]).le(E(abs(Z)))
    return start.le(E(X) ** s * E(Y) ** t, using=hoelder_for_means.at(X=X, Y=Y, Z=abs(Z), s=s, t=t))


@lemma(E(X) ** s, E(Z), title="Jensen's inequality")
def mean_of_a_root() -> Derivation:
    given = [s > 0, s <= 1, X >= 0, Z <= X**s]
    below = Derivation(E(Z), [*given, s < 1]).le(E(X) ** s, using=hoelder_for_means.at(X=X, Y=1, Z=Z, s=s, t=1 - s))
    return Derivation(E(Z), given).le(E(X) ** s, using=[below, Derivation(E(Z), [*given, Eq(s, 1)]).le(E(X) ** s)])


@cache
def rising() -> Derivation:
    return Derivation(x**s, [s > 0, x >= 0, x <= y]).le(y**s)


@lemma(E(X) ** s, E(Y) ** t, title="Lyapunov's inequality")
def lyapunov() -> Derivation:
    given = [t > 0, t <= s, X >= 0, Y >= 0, X <= Y ** (t / s)]
    root = Derivation(E(X), given).le(E(Y) ** (t / s), using=mean_of_a_root.at(X=Y, Z=X, s=t / s))
    raised = rising().at(x=E(X), y=E(Y) ** (t / s), s=s)
    return Derivation(E(X) ** s, given).le((E(Y) ** (t / s)) ** s, using=[root, raised]).eq(E(Y) ** t)


@lemma(E(X) ** s, E(Y), title="Jensen's inequality")
def power_of_a_mean() -> Derivation:
    given = [s >= 1, X >= 0, Eq(Y, X**s)]
    return Derivation(E(X) ** s, given).le(E(Y), using=lyapunov.at(X=X, Y=Y, s=s, t=1))


@lemma(abs(E(X)) ** s, title="Jensen's inequality")
def power_of_the_size_of_a_mean() -> Derivation:
    return (
        Derivation(abs(E(X)) ** s, s >= 1)
        .le(E(abs(X)) ** s, using=[Derivation(abs(E(X))).le(E(abs(X))), rising().at(x=abs(E(X)), y=E(abs(X)), s=s)])
        .le(E(abs(X) ** s), using=power_of_a_mean.at(X=abs(X), Y=abs(X) ** s, s=s))
    )
