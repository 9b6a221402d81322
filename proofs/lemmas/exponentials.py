"""Bounds on exp and log."""

from sympy import Eq, Expr, exp, log

from symlearn import Derivation, E, lemma

from .letters import X, a, always, b, c, f, g, i, s, t, total, x

CHORD = "a convex function lies below its chord"


@lemma(exp(x), title="Taylor's bound")
def taylor_bounds() -> list[Derivation]:
    return [Derivation(exp(x), x <= 0).le(1 + x + x**2 / 2), Derivation(exp(x), x <= 1).le(1 + x + x**2)]


def chord(point: Expr) -> Expr:
    return (b - point) * exp(t * a) + (point - a) * exp(t * b)


@lemma((b - a) * exp(t * x), title=CHORD)
def below_chord() -> Derivation:
    tangent = Derivation(exp(t * x) * (1 + t * (s - x))).le(exp(t * s))
    return Derivation((b - a) * exp(t * x), [a <= x, x <= b]).le(chord(x), using=[tangent.at(s=a), tangent.at(s=b)])


@lemma(E(exp(t * X)), title=CHORD)
def mean_below_chord() -> Derivation:
    start = Derivation((b - a) * E(exp(t * X)), [a <= X, X <= b]).eq(E((b - a) * exp(t * X)))
    return start.le(E(chord(X)))


@lemma(total(exp(t * f[i])), title=CHORD)
def sum_below_chord() -> Derivation:
    start = Derivation((b - a) * total(exp(t * f[i])), always(a <= f[i], f[i] <= b)).eq(total((b - a) * exp(t * f[i])))
    return start.le(total(chord(f[i])))


@lemma(E(exp(t * X)), E(X**2), title="Bennett's bound")
def bennett() -> Derivation:
    curve = exp(t * b) - 1 - t * b
    parabola = Derivation(b**2 * exp(t * x), [x <= b, t >= 0]).le(b**2 * (1 + t * x) + x**2 * curve)
    given, above = [X <= b, b > 0, t >= 0], 1 + t * X + X**2 * curve / b**2
    pointwise = Derivation(exp(t * X), given).le(above, using=parabola.at(x=X, b=b, t=t))
    excess = t * E(X) + E(X**2) * curve / b**2
    return Derivation(E(exp(t * X)), given).le(1 + excess, using=pointwise)


@lemma(log(total(g[i])), Eq(total(f[i]), c), title="a change of weights")
def change_of_weights() -> Derivation:
    given, whole = [*always(f[i] > 0, g[i] > 0), Eq(total(f[i]), c), c > 0, total(g[i]) > 0], total(g[i])
    ratio = g[i] / (s * f[i])
    scaled = Derivation(total(f[i] * log(ratio)), [*given, s > 0]).le(total(f[i] * (ratio - 1)))
    return Derivation(total(f[i] * log(g[i] / f[i])), given).le(c * log(whole / c), using=scaled.at(s=whole / c))
