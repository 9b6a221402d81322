"""Learning from one example at a time: online and stochastic gradient descent, and the perceptron."""

import sympy as sp
from sympy import Eq, Sum, sqrt

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Induction, Norm

from .gradient_descent import T, best, convex, d, error, f, gradient, least, u, v, x

t, (D, G, eta) = sp.Symbol("t", integer=True), sp.symbols("D G eta", positive=True)
rounds, any_round = (t, 1, T), [t >= 1, t <= T]
C, start = sl.HypothesisClass("C", like=x), sp.MatrixSymbol("w_1", d, 1)
closed_and_convex = [sl.ConvexSet(C), sl.ClosedSet(C)]


sl.setting()


@sl.theorem(title="The projection lemma", auxiliary=True)
def projection_is_nearer() -> Derivation:
    """Seen from its projection on a convex set, a point makes at least a right angle with every member."""
    nearest = sl.Projection(v, C)
    return (
        Derivation(Norm(nearest - u) ** 2, [*closed_and_convex, C.contains(u)])
        .eq(Norm(v - u) ** 2 - Norm(v - nearest) ** 2 + 2 * Dot(v - nearest, u - nearest))
        .le(Norm(v - u) ** 2, why="the distance from $v$ does not fall on the way from the projection to $u$")
    )


@sl.theorem(title="The telescoping lemma", auxiliary=True)
def summed_regret() -> Derivation:
    """The regret $r_t$ of each round is paid for by a fall in a squared distance $b_t$, but for a fixed charge."""
    r, b = sp.IndexedBase("r", real=True), sp.IndexedBase("b", real=True)
    paid = (b[t] - b[t + 1]) / (2 * eta) + eta * G**2 / 2
    return (
        Derivation(Sum(r[t], rounds), [ForAll(r[t] <= paid, rounds), b[1] <= D**2, b[T + 1] >= 0])
        .le(Sum(paid, rounds))
        .eq((b[1] - b[T + 1]) / (2 * eta) + eta * T * G**2 / 2, why="the sum telescopes")
        .le(D**2 / (2 * eta) + eta * T * G**2 / 2)
    )


def slope(t: sp.Expr, at: sp.Expr) -> sp.Expr:
    return sl.Grad(f(t, x), x, at=at)


@sl.theorem(title="Online gradient descent")
def online_gradient_descent() -> list[Derivation]:
    """In each round the learner picks $w_t$, and only then sees the loss $f_t$. Its regret against any fixed $u$ is
    paid for by a fall in the squared distance from $u$. The best step balances that distance against the gradients."""
    w = sl.Recursion("w", start, lambda t, w: sl.Projection(w - eta * slope(t, w), C), first=1)
    losses = [sl.Convex(f(t, x), x), sl.Differentiable(f(t, x), x), ForAll(Norm(slope(t, x)) <= G, (x, C))]
    diameter = ForAll(ForAll(Norm(x - v) <= D, (v, C)), (x, C))
    given = [*closed_and_convex, diameter, C.contains(start), C.contains(u), *(ForAll(each, rounds) for each in losses)]
    g, regret, distance = slope(t, w[t]), f(t, w[t]) - f(t, u), Norm(w[t] - u) ** 2

    def paid(following: sp.Expr, length: sp.Expr) -> sp.Expr:
        return (distance - Norm(following - u) ** 2) / (2 * eta) + eta * length**2 / 2

    inside = Derivation(C.contains(w[t]), given + any_round).holds(by=Induction(t))
    one_round = (
        Derivation(regret, given + any_round)
        .le(Dot(g, w[t] - u), why="convexity")
        .eq(paid(w[t] - eta * g, Norm(g)))
        .le(paid(w[t + 1], Norm(g)), using=projection_is_nearer.at(v=w[t] - eta * g))
        .le(paid(w[t + 1], G), using=inside)
    )
    total = summed_regret.at(r=sp.Lambda(t, regret), b=sp.Lambda(t, distance))
    bound = Derivation(Sum(regret, rounds), given).le(summed_regret.claim.rhs, using=[total, one_round])
    tuned = Derivation(Sum(regret, rounds), [*given, Eq(eta, sl.minimise(bound.end, eta))])
    return [bound, tuned.le(bound.end, using=bound).eq(D * G * sqrt(T))]


sl.remark(
    r"""Nothing was assumed about how the losses arise: an adversary may choose them. The regret for each round
    still falls as $1/\sqrt{T}$."""
)


@sl.theorem(title="Stochastic gradient descent")
def sgd_convex() -> Derivation:
    """The direction $g_t$ need only be the gradient on average, given where the method stands. The online argument
    then holds in expectation, and by convexity the mean iterate does as well as the iterates do on average."""
    g, z = sl.RandomSequence("g", d), sl.VectorSequence("z", d)
    w = sl.Recursion("w", start, lambda t, w: w - eta * g[t], first=1)
    objective = [convex, sl.Differentiable(f(x), x), least, ForAll(Eq(E(g[t], given=w[t]), gradient(w[t])), rounds)]
    bounds = [Norm(start - best) <= D, ForAll(E(Norm(g[t]) ** 2) <= G**2, rounds)]
    mean, expected = sl.MatrixSum(w[t], rounds) / T, Dot(E(g[t], given=w[t]), w[t] - best)

    square_integrable = ForAll(sl.Integrable(Norm(w[t] - best) ** 2), (t, 1, T + 1))
    finite = Derivation(square_integrable, ForAll(sl.Integrable(Norm(g[t]) ** 2), rounds)).holds(by=Induction(t))
    along, distance = E(Dot(g[t], w[t] - best)), E(Norm(w[t] - best) ** 2)
    total = summed_regret.at(r=sp.Lambda(t, along), b=sp.Lambda(t, distance))
    regret = Derivation(Sum(along, rounds), [*bounds, square_integrable])
    regret = regret.le(summed_regret.claim.rhs, using=total, why="expanding $\\|w_{t+1} - w^*\\|^2$ in each round")

    jensen = Derivation(f(sl.MatrixSum(z[t], rounds) / T), convex)
    jensen = jensen.le(Sum(f(z[t]), rounds) / T, why="convexity, by induction on $T$")
    pointwise = (
        Derivation(error(mean), objective)
        .le(Sum(error(w[t]), rounds) / T, using=jensen.at(z=sp.Lambda(t, w[t])))
        .le(Sum(Dot(gradient(w[t]), w[t] - best), rounds) / T, why="convexity")
        .eq(Sum(expected, rounds) / T, why="$g_t$ is unbiased")
    )
    bound = (
        Derivation(E(f(mean)) - f(best), [*objective, *bounds, square_integrable])
        .le(Sum(E(expected), rounds) / T, using=pointwise)
        .eq(Sum(along, rounds) / T, why="the tower rule")
        .le(sp.expand(regret.end / T), using=regret)
    )
    tuned = Derivation(E(f(mean)) - f(best), [*objective, *bounds, Eq(eta, D / (G * sqrt(T)))])
    return tuned.le(bound.end, using=[bound, finite]).eq(D * G / sqrt(T))


@sl.theorem(title="The perceptron's mistakes")
def perceptron() -> Derivation:
    """The perceptron adds $y_t x_t$ to its weights after each mistake, and a tie counts as one. That moves the weights
    at least $\\gamma$ along $u$, but adds at most $R^2$ to their squared length, so it cannot happen often."""
    x, y = sl.VectorSequence("x", d), sp.IndexedBase("y", real=True)
    R, gamma = sp.Symbol("R", real=True), sp.Symbol("gamma", positive=True)
    w = sl.Recursion("w", sp.ZeroMatrix(d, 1), lambda t, w: w + sl.Indicator(y[t] * Dot(w, x[t]) <= 0) * y[t] * x[t], 1)
    examples = (Eq(y[t], 1) | Eq(y[t], -1)) & (Norm(x[t]) <= R) & (y[t] * Dot(u, x[t]) >= gamma)
    given, wrong = [Eq(Norm(u), 1), ForAll(examples, rounds)], sl.Indicator(y[t] * Dot(w[t], x[t]) <= 0)
    M = sl.Named("$M$", Sum(wrong, rounds))

    aligned = (
        Derivation(gamma * M, given)
        .le(Sum(wrong * y[t] * Dot(u, x[t]), rounds), why="the margin")
        .eq(Sum(Dot(u, w[t + 1]) - Dot(u, w[t]), rounds), why="the update")
        .eq(Dot(u, w[T + 1]), why="the sum telescopes")
        .le(Norm(w[T + 1]), why="Cauchy–Schwarz")
    )
    short = (
        Derivation(Norm(w[T + 1]) ** 2, given)
        .eq(Sum(Norm(w[t + 1]) ** 2 - Norm(w[t]) ** 2, rounds), why="the sum telescopes")
        .eq(Sum(wrong * (2 * y[t] * Dot(w[t], x[t]) + Norm(x[t]) ** 2), rounds), why="the update")
        .le(R**2 * M, why="at a mistake the inner product has the wrong sign")
    )
    return Derivation(M, given).le(R**2 / gamma**2, using=[aligned, short])
