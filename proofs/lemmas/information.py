"""Inequalities for entropy, and for the distances between distributions."""

from sympy import Eq, Expr, IndexedBase, Piecewise, Sum, log, sqrt

from symlearn import Derivation, Named, lemma

from .letters import always, each, f, g, h, high, i, low, s, t, total, x, y

POSITIVE = [*always(f[i] > 0, g[i] > 0), Eq(total(f[i]), 1), Eq(total(g[i]), 1)]


def l1_distance(p: IndexedBase, q: IndexedBase, each: tuple[Expr, ...]) -> Expr:
    return Named(rf"$\|{p} - {q}\|_1$", Sum(abs(p[each[0]] - q[each[0]]), each))


def pinsker(divergence: Derivation, p: IndexedBase, q: IndexedBase, each: tuple[Expr, ...]) -> Derivation:
    """The chain that ends at the divergence of p from q, carried on to half the square of their distance."""
    j = each[0]
    rational = Derivation(log(s), s > 0).ge(
        1 - 1 / s + 3 * (s - 1) ** 2 / (2 * s * (s + 2)), why="compare derivatives on each side of $s = 1$"
    )
    term = Derivation(x * log(x / y) - x + y, [x > 0, y > 0]).ge(
        3 * (x - y) ** 2 / (2 * (x + 2 * y)), using=rational.at(s=x / y)
    )
    gap, weight = abs(p[j] - q[j]), (p[j] + 2 * q[j]) / 3
    distance = l1_distance(p, q, each)
    return (
        divergence.eq(Sum(p[j] * log(p[j] / q[j]) - p[j] + q[j], each), why="each distribution sums to 1")
        .ge(Sum(gap**2 / (2 * weight), each), using=term)
        .ge(Sum(distance * gap - distance**2 * weight / 2, each), why="completing the square in each term")
        .eq(distance**2 / 2, why="each distribution sums to 1")
    )


@lemma(total(abs(f[i] - g[i])), title="Pinsker's inequality")
def pinskers_inequality() -> list[Derivation]:
    return [pinsker(Derivation(total(p[i] * log(p[i] / q[i])), POSITIVE), p, q, each) for p, q in ((f, g), (g, f))]


def hellinger(f: IndexedBase, g: IndexedBase) -> Derivation:
    tangent = Derivation(log(s), s > 0).le(s - 1)
    scalar = Derivation((x - y) ** 2, [x > 0, y > 0]).le(2 * x**2 * log(x / y) - x**2 + y**2, using=tangent.at(s=y / x))
    gap, excess = (sqrt(f[i]) - sqrt(g[i])) ** 2, f[i] * log(f[i] / g[i]) - f[i] + g[i]
    term = Derivation(gap, [*POSITIVE[:2], low <= i, i <= high]).le(excess, using=scalar.at(x=sqrt(f[i]), y=sqrt(g[i])))
    return Derivation(total(gap), POSITIVE).le(total(excess), using=term).eq(total(f[i] * log(f[i] / g[i])))


@lemma(total((sqrt(f[i]) - sqrt(g[i])) ** 2), title="the divergence bounds the Hellinger distance")
def hellinger_below_divergence() -> list[Derivation]:
    return [hellinger(f, g), hellinger(g, f)]


@lemma(total((sqrt(f[i]) - sqrt(g[i])) ** 2), total(abs(h[i])), title="Le Cam's inequality")
def le_cam() -> Derivation:
    given, gap = [*always(f[i] >= 0, g[i] >= 0), *POSITIVE[2:]], (sqrt(f[i]) - sqrt(g[i])) ** 2
    scalar = Derivation(2 * t * abs(x**2 - y**2)).le((x - y) ** 2 + 2 * t**2 * (x**2 + y**2))
    above, distance = gap + 2 * t**2 * (f[i] + g[i]), total(abs(f[i] - g[i]))
    term = Derivation(2 * t * abs(f[i] - g[i]), [*given[:2], low <= i, i <= high])
    term = term.le(above, using=scalar.at(x=sqrt(f[i]), y=sqrt(g[i]), t=t))
    summed = Derivation(total(2 * t * abs(f[i] - g[i])), given).le(total(above), using=term).eq(total(gap) + 4 * t**2)
    return Derivation(distance**2, given).le(4 * total(gap), using=summed.at(t=distance / 4))


def surprise(p: Expr) -> Expr:
    return Piecewise((0, Eq(p, 0)), (p * log(p), True))


@lemma(total(surprise(f[i])), title="the range of the entropy")
def entropy_bounds() -> list[Derivation]:
    given, inside, count = [*always(f[i] >= 0), Eq(total(f[i]), 1), low <= high], [low <= i, i <= high], high - low + 1
    whole, line = total(surprise(f[i])), f[i] * (1 - log(s)) - 1 / s
    small = Derivation(f[i], given + inside).le(total(f[i])).eq(1)
    chord = Derivation(surprise(x), [x >= 0, x <= 1]).le(0)
    negative = Derivation(surprise(f[i]), given + inside).le(0, using=[small, chord.at(x=f[i])])
    tangent = Derivation(line, [given[0], s > 0, *inside]).le(surprise(f[i]))
    summed = Derivation(1 - log(s) - count / s, [*given, s > 0]).eq(total(line)).le(whole, using=tangent)
    return [
        Derivation(whole, given).le(0, using=negative),
        Derivation(whole, given).ge(-log(count), using=summed.at(s=count)),
    ]
