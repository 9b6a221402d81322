"""Gradient descent on a smooth function."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, Induction, Norm

from .lemmas.convexity import below_a_parabola

d, T = sp.symbols("d T", integer=True, positive=True)
t, (L, mu) = sp.Symbol("t", integer=True, nonnegative=True), sp.symbols("L mu", positive=True)
f = sp.Function("f", real=True)
x, u, v, start, best = (sp.MatrixSymbol(name, d, 1) for name in ("x", "u", "v", "w_0", "w^*"))


def gradient(at: sp.Expr) -> sp.Expr:
    return sl.Grad(f(x), x, at=at)


def error(at: sp.Expr) -> sp.Expr:
    return f(at) - f(best)


smooth, convex, least = sl.Smooth(f(x), x, L), sl.Convex(f(x), x), sl.Minimises(best, f(x), x)
w = sl.Recursion("w", start, lambda t, w: w - gradient(w) / L)
gain = Norm(gradient(w[t])) ** 2 / (2 * L)


sl.chapter(
    "Optimisation and online learning",
    """So far a minimiser was simply there to be had. This chapter finds one by small steps against the
    gradient, and then lets the objective change at every step. An *online* learner is judged by its *regret*:
    how much more it loses than the best fixed choice would have. Most proofs here follow one quantity, such as
    a squared distance or a total weight, from each round to the next.""",
)


@sl.theorem(title="The descent lemma")
def descent_lemma() -> Derivation:
    """A function is $L$-smooth if its gradient is $L$-Lipschitz. It then lies below a parabola that touches it at $u$,
    because the difference between the two never rises on the way from $u$ to $v$."""
    return below_a_parabola(x, u, v)


sl.setting(w[0], smooth, text="""This is *gradient descent* with the step $1/L$.""")


@sl.theorem(title="The descent step", auxiliary=True)
def sufficient_decrease() -> Derivation:
    """The step $1/L$ goes to the bottom of that parabola."""
    step = w[t + 1] - w[t]
    return (
        Derivation(f(w[t + 1]), smooth)
        .le(f(w[t]) + Dot(gradient(w[t]), step) + L / 2 * Norm(step) ** 2, using=descent_lemma.at(u=w[t], v=w[t + 1]))
        .eq(f(w[t]) - gain)
    )


@sl.theorem(title="Gradient descent on a convex function")
def gradient_descent_convex() -> Derivation:
    """The error after each step is paid for by a fall in the squared distance from the minimiser. So the errors have a
    bounded sum, and the last of $T$ is the least."""
    given = [smooth, convex, least]

    def covered(a: sp.Expr, b: sp.Expr) -> sp.Expr:
        return L / 2 * (Norm(a - best) ** 2 - Norm(b - best) ** 2)

    nearer = (
        Derivation(error(w[t + 1]), given)
        .le(error(w[t]) - gain, using=sufficient_decrease)
        .le(Dot(gradient(w[t]), w[t] - best) - gain, why="convexity")
        .eq(covered(w[t], w[t + 1]))
    )
    step = (
        Derivation((t + 1) * error(w[t + 1]))
        .le(t * error(w[t]) + error(w[t + 1]), using=sufficient_decrease)
        .le(covered(start, w[t]) + error(w[t + 1]), why="the induction hypothesis")
        .le(covered(start, w[t + 1]), using=nearer.at(t=t))
    )
    total = Derivation(T * error(w[T]), given).le(covered(start, w[T]), by=Induction((t, 0, T), step))
    return Derivation(error(w[T]), given).le(L * Norm(start - best) ** 2 / (2 * T), using=total)


@sl.theorem(title="Gradient descent on a strongly convex function")
def gradient_descent_strongly_convex() -> Derivation:
    """Strong convexity keeps the gradient large while the error is. So each step removes a fixed share of the error,
    which falls geometrically."""
    given, T = [smooth, sl.StronglyConvex(f(x), x, mu), least], sp.Symbol("T", integer=True, nonnegative=True)
    curved = (
        Derivation(mu / 2 * Norm(v - u) ** 2, given[:2])
        .le(f(v) - f(u) - Dot(gradient(u), v - u), why="strong convexity")
        .le(L / 2 * Norm(v - u) ** 2, using=descent_lemma)
    )
    ordered = Derivation(mu, given[:2]).le(L, using=curved.at(u=sp.ZeroMatrix(d, 1), v=sp.OneMatrix(d, 1)))
    steep = (
        Derivation(error(u), given[:2])
        .le(Dot(gradient(u), u - best) - mu / 2 * Norm(u - best) ** 2, why="strong convexity")
        .eq((Norm(gradient(u)) ** 2 - Norm(gradient(u) - mu * (u - best)) ** 2) / (2 * mu), why="completing the square")
        .le(Norm(gradient(u)) ** 2 / (2 * mu))
    )
    step = (
        Derivation(error(w[t + 1]))
        .le(error(w[t]) - gain, using=sufficient_decrease)
        .le((1 - mu / L) * error(w[t]), using=steep.at(u=w[t]))
        .le((1 - mu / L) ** (t + 1) * error(start), why="the induction hypothesis")
    )
    falls = Derivation(error(w[T]), [*given, mu <= L]).le(
        (1 - mu / L) ** T * error(start), by=Induction((t, 0, T), step)
    )
    return Derivation(error(w[T]), given).le(falls.end, using=[falls, ordered])


sl.remark(
    r"""To come within $\varepsilon$ takes of the order of $1/\varepsilon$ steps with convexity alone, and
    $\log(1/\varepsilon)$ with strong convexity. The ratio $L/\mu$ that multiplies the logarithm is the
    *condition number*."""
)


@sl.theorem(title="Gradient descent without convexity")
def gradient_descent_stationary() -> Derivation:
    """Without convexity the minimum may never be found. But each large gradient lowers $f$, which can fall only so
    far, so some gradient is small."""
    square, steps = Norm(gradient(w[t])) ** 2, (t, 0, T - 1)
    paid = Derivation(square, smooth).le(2 * L * (f(w[t]) - f(w[t + 1])), using=sufficient_decrease)
    return (
        Derivation(sl.Inf(square, steps), [smooth, least])
        .le(sp.Sum(square, steps) / T, why="the least term is at most the mean")
        .le(sp.Sum(paid.end, steps) / T, using=paid)
        .eq(2 * L * (f(start) - f(w[T])) / T, why="the sum telescopes")
        .le(2 * L * error(start) / T, why="$w^*$ minimises $f$")
    )
