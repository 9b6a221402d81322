"""McDiarmid's inequality."""

import sympy as sp
from sympy import Eq, Piecewise, Sum, exp

import symlearn as sl
from symlearn import Derivation, E, ForAll, FunctionOf, P, Replaced, Stretch

from .probability import chernoff

i, k, m = sp.symbols("i k m", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
s, eps = sp.symbols("s epsilon", positive=True)
b, B, p, u = sp.symbols("b B p u", real=True)
f, c = sp.Function("f", real=True), sp.IndexedBase("c", real=True)
F, G, Y = map(sl.RandomVariable, "FGY")
V, W, space = sl.Space("V").random("V"), sl.Space("W").random("W"), sl.Space("Z")
x, Z, z = space.point("x"), sl.IndependentSequence("Z", space), sl.VectorSequence("z", space)
given = [sl.BoundedDifferences(f, c, n, space)]


@sl.theorem(title="Compounding", auxiliary=True)
def compounding() -> Derivation:
    x, y = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
    given = [m >= 0, ForAll(x[k + 1] <= exp(y[k + 1]) * x[k], (k, 0, m - 1))]
    return Derivation(x[m], given).le(exp(Sum(y[i], (i, 1, m))) * x[0], why="by induction")


@sl.theorem(title="Small steps", auxiliary=True)
def small_steps() -> Derivation:
    x, y = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
    given = [m >= 0, ForAll(x[k + 1] <= x[k] + y[k + 1], (k, 0, m - 1))]
    return Derivation(x[m], given).le(x[0] + Sum(y[i], (i, 1, m)), why="by induction")


@sl.theorem(title="Hoeffding's lemma, conditionally", auxiliary=True)
def conditional_range() -> Derivation:
    mean, bounded = E(Y, given=W), [Y >= 0, Y <= b]
    two_point = Derivation(1 - p + p * exp(u), [p >= 0, p <= 1]).le(exp(p * u + u**2 / 8))
    at_mean = Derivation(1 - p / b + p / b * exp(s * b), [p >= 0, p <= b, b > 0]).le(
        exp(s * p + s**2 * b**2 / 8), using=two_point.at(p=p / b, u=s * b)
    )
    wide = (
        Derivation(E(exp(s * Y), given=W), [*bounded, b > 0])
        .le(E(1 - Y / b + Y / b * exp(s * b), given=W), why="a convex function lies below its chord")
        .eq(1 - mean / b + mean / b * exp(s * b))
        .le(exp(s * mean + s**2 * b**2 / 8), using=at_mean.at(p=mean))
    )
    flat = Derivation(E(exp(s * Y), given=W), [*bounded, b <= 0]).le(E(1, given=W)).le(wide.end)
    return Derivation(E(exp(s * Y), given=W), bounded).le(wide.end, using=[wide, flat])


@sl.theorem(title="One step of Doob's martingale", auxiliary=True)
def doob_step() -> Derivation:
    """If F is within b of a G about which V says no more than W, learning V moves the mean of F within a range b."""
    given = [abs(F) <= B, abs(G) <= B, G <= F, F <= G + b, FunctionOf(W, V), Eq(E(G, given=V), E(G, given=W))]
    low, rest = E(G, given=W), E(F - G, given=V)
    return (
        Derivation(E(exp(s * E(F, given=V))), given)
        .eq(E(exp(s * low) * exp(s * rest)))
        .eq(E(exp(s * low) * E(exp(s * rest), given=W)), why="the tower rule")
        .le(E(exp(s * low) * exp(s * E(rest, given=W) + s**2 * b**2 / 8)), using=conditional_range.at(Y=rest, W=W, b=b))
        .eq(exp(s**2 * b**2 / 8) * E(exp(s * E(F, given=W))))
    )


def mixed(k: sp.Expr) -> sp.Expr:
    return f(Stretch(Piecewise((Z[i], i <= k), (z[i], True)), (i, 1, n)))


@sl.theorem(title="A function with bounded differences is bounded", auxiliary=True)
def bounded() -> Derivation:
    def side(sign: int) -> Derivation:
        step = Derivation(sign * mixed(k + 1), [*given, k >= 0, k < n]).le(sign * mixed(k) + c[k + 1])
        steps = small_steps.at(a=sp.Lambda(k, sign * mixed(k)), b=sp.Lambda(k, c[k]), m=n)
        return Derivation(sign * f(Z[1:n]), given).le(sign * f(z[1:n]) + Sum(c[i], (i, 1, n)), using=[steps, step])

    return Derivation(abs(f(Z[1:n])), given).le(abs(f(z[1:n])) + Sum(c[i], (i, 1, n)), using=[side(1), side(-1)])


def mgf(k: sp.Expr) -> sp.Expr:
    return E(exp(s * E(f(Z[1:n]), given=Z[1:k])))


@sl.theorem(title="The moment generating function, under bounded differences", auxiliary=True)
def bounded_differences_mgf() -> Derivation:
    whole, other = f(Z[1:n]), f(Replaced(Z[1:n], k + 1, x))
    least, size = sl.Inf(other, x), B + c[k + 1]
    known = [*given, abs(whole) <= B]
    inside = [*known, k >= 0, k < n]
    near = Derivation(ForAll(whole - c[k + 1] <= other, x), inside).holds()
    between = Derivation((least <= whole) & (whole - c[k + 1] <= least), inside).holds(using=near)
    one = doob_step.at(F=whole, G=least, V=Z[1 : k + 1], W=Z[1:k], b=c[k + 1], B=size)
    step = Derivation(mgf(k + 1), [*inside, between.claim]).le(exp(s**2 * c[k + 1] ** 2 / 8) * mgf(k), using=one)
    step = Derivation(mgf(k + 1), inside).le(step.end, using=[step, between])
    means = compounding.at(a=sp.Lambda(k, mgf(k)), b=sp.Lambda(k, s**2 * c[k] ** 2 / 8), m=n)
    V = Sum(c[i] ** 2, (i, 1, n))
    return Derivation(E(exp(s * (whole - E(whole)))), known).le(exp(s**2 * V / 8), using=[means, step])


@sl.theorem(title="McDiarmid's inequality")
def mcdiarmid() -> list[Derivation]:
    """A function of independent variables, none of which matters much, is close to its expectation."""
    whole, V = f(Z[1:n]), sl.Named("$V$", Sum(c[i] ** 2, (i, 1, n)))
    tail = (
        Derivation(P(whole - E(whole) >= eps), [*given, V > 0, abs(whole) <= B])
        .le(exp(-s * eps) * E(exp(s * (whole - E(whole)))), using=chernoff)
        .le(exp(s**2 * V / 8 - s * eps), using=bounded_differences_mgf)
        .minimise(s)
    )
    size = abs(f(z[1:n])) + Sum(c[i], (i, 1, n))
    upper = Derivation(P(whole - E(whole) >= eps), [*given, V > 0]).le(
        tail.end, using=[tail.at(B=size), bounded.at(z=z)]
    )
    lower = Derivation(P(whole - E(whole) <= -eps), [*given, V > 0]).le(
        tail.end, using=upper.at(f=lambda z: -f(z), epsilon=eps), why="applied to $-f$"
    )
    return [upper, lower]
