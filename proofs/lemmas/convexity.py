"""What convexity and smoothness say of a function's values and slopes, for a function of a vector or of a number."""

from functools import partial
from typing import Any

from sympy import Basic, Derivative, Eq, Expr, Function, Interval, Lambda, MatrixSymbol, Subs, symbols

from symlearn import (
    ClosedSet,
    Convex,
    ConvexSet,
    Derivation,
    Differentiable,
    Dot,
    ForAll,
    Grad,
    HypothesisClass,
    Lipschitz,
    Minimises,
    Norm,
    Projection,
    Result,
    Smooth,
    StronglyConvex,
    lemma,
)

from .letters import d, m, t, u

f, g = Function("f", real=True), Function("g", real=True)
L, mu = symbols("L mu", real=True)


def starts_level_or_down(curve: Expr) -> Any:
    """A curve that is no higher on [0, 1] than at 0 does not start upwards."""
    given = [Differentiable(g(t), t, at=0), ForAll(g(t) <= g(0), (t, Interval.Lopen(0, 1)))]
    return Derivation(Subs(Derivative(g(t), t), t, 0), given).le(0).at(g=Lambda(t, curve))


def ends_no_higher(curve: Expr) -> Any:
    """A curve that nowhere rises is no higher at 1 than at 0."""
    given = [Differentiable(g(t), t), ForAll(Derivative(g(t), t) <= 0, (t, Interval.open(0, 1)))]
    return Derivation(g(1), given).le(g(0), why="the mean value theorem").at(g=Lambda(t, curve))


def slope_of(w: Any, at: Expr) -> Expr:
    return Grad(f(w), w, at=at) if w.is_Matrix else Subs(Derivative(f(w), w), w, at)


def dot(a: Expr, b: Expr) -> Expr:
    return Dot(a, b) if a.is_Matrix else a * b


def size(a: Expr) -> Expr:
    return Norm(a) if a.is_Matrix else abs(a)


def below_a_parabola(w: Any, p: Any, q: Any) -> Derivation:
    """The descent lemma, which the course proves too: along the segment, f less the parabola never rises."""
    smooth, linear, square = Smooth(f(w), w, L), dot(slope_of(w, p), q - p), size(q - p) ** 2
    gap = f(p + t * (q - p)) - t * linear - L * t**2 / 2 * square
    change = slope_of(w, p + t * (q - p)) - slope_of(w, p)
    falls = (
        Derivation(Derivative(gap, t), [smooth, t > 0])
        .eq(dot(change, q - p) - L * t * square, why="the chain rule")
        .le(size(change) * size(q - p) - L * t * square, why="Cauchy–Schwarz")
        .le(0, why="the gradient is $L$-Lipschitz")
    )
    why = "that function of $t$ is no higher at 1 than at 0"
    return Derivation(f(q), smooth).le(f(p) + linear + L / 2 * square, why=why, using=[ends_no_higher(gap), falls])


def lemmas_for(w: Any, p: Any, q: Any) -> tuple[Result, ...]:
    slope = partial(slope_of, w)
    tangent, along, square = f(p) + dot(slope(p), q - p), f(p + t * (q - p)), size(q - p) ** 2
    change = slope(q) - slope(p)

    def differentiable(*points: Expr) -> list[Basic]:
        return [Differentiable(f(w), w, at=point) for point in points]

    def above_the_tangent(convex: Basic, gap: Expr) -> Derivation:
        curve = along - t * (f(q) - f(p)) + t * (1 - t) * gap
        return Derivation(tangent + gap, [convex, *differentiable(p)]).le(f(q), using=starts_level_or_down(curve))

    @lemma(slope(p), f(q), title="convexity")
    def first_order_condition() -> Derivation:
        return above_the_tangent(Convex(f(w), w), 0 * square)

    @lemma(slope(p), f(q), title="strong convexity")
    def strong_first_order_condition() -> Derivation:
        return above_the_tangent(StronglyConvex(f(w), w, mu), mu * square / 2)

    @lemma(slope(p), f(q), title="the descent lemma")
    def descent_lemma() -> Derivation:
        return below_a_parabola(w, p, q)

    def monotone(convex: Basic, gap: Expr, tangents: Result) -> Derivation:
        both = [tangents.at(p=p, q=q), tangents.at(p=q, q=p)]
        return Derivation(dot(change, q - p), [convex, *differentiable(p, q)]).ge(gap, using=both)

    @lemma(slope(p), slope(q), title="convexity")
    def monotone_slope() -> Derivation:
        return monotone(Convex(f(w), w), 0 * square, first_order_condition)

    @lemma(slope(p), slope(q), title="strong convexity")
    def strongly_monotone_slope() -> Derivation:
        return monotone(StronglyConvex(f(w), w, mu), mu * square, strong_first_order_condition)

    @lemma(slope(p), f(q), title="the Polyak–Łojasiewicz inequality")
    def gap_below_the_slope() -> Derivation:
        given = [StronglyConvex(f(w), w, mu), mu > 0, *differentiable(p)]
        chain = Derivation(f(p) - f(q), given)
        chain = chain.le(-dot(slope(p), q - p) - mu * square / 2, using=strong_first_order_condition.at(p=p, q=q))
        return chain.eq((size(slope(p)) ** 2 - size(slope(p) + mu * (q - p)) ** 2) / (2 * mu)).le(
            size(slope(p)) ** 2 / (2 * mu)
        )

    @lemma(slope(p), f(q), title="the descent lemma")
    def gap_above_the_slope() -> Derivation:
        step, given = p - slope(p) / L, [Smooth(f(w), w, L), L > 0, Minimises(q, f(w), w)]
        return Derivation(f(q), given).le(f(step)).le(f(p) - size(slope(p)) ** 2 / (2 * L))

    @lemma(slope(p), slope(q), title="co-coercivity")
    def cocoercive() -> list[Derivation]:
        given, between = [Smooth(f(w), w, L), Convex(f(w), w), L > 0], q - change / L
        gap = size(change) ** 2 / (2 * L)
        above = (
            Derivation(f(p) + dot(slope(p), between - p), given)
            .le(f(between), using=first_order_condition.at(p=p, q=between))
            .le(
                f(q) + dot(slope(q), between - q) + L / 2 * size(between - q) ** 2,
                using=descent_lemma.at(p=q, q=between),
            )
        )
        lifted = Derivation(tangent + gap, given).le(f(q), using=above.at(p=p, q=q))
        both = [lifted.at(p=p, q=q), lifted.at(p=q, q=p)]
        return [lifted, Derivation(dot(change, q - p), given).ge(2 * gap, using=both)]

    @lemma(slope(p), title="Fermat's theorem")
    def level_at_a_minimum() -> Derivation:
        given = [Minimises(p, f(w), w), *differentiable(p)]
        flat = Derivation(size(slope(p)) ** 2, given).le(0, using=starts_level_or_down(-f(p - t * slope(p))))
        return Derivation(slope(p), given).eq(0 * p, using=flat)

    @lemma(slope(p), f(q), title="convexity")
    def least_where_level() -> Derivation:
        given = [Eq(slope(p), 0 * p), Convex(f(w), w), *differentiable(p)]
        return Derivation(f(p), given).eq(tangent).le(f(q), using=first_order_condition.at(p=p, q=q))

    @lemma(slope(p), title="the Lipschitz condition")
    def slope_below_the_lipschitz_constant() -> Derivation:
        given, length = [Lipschitz(f(w), w, L), L >= 0, *differentiable(p)], size(slope(p))
        curve = f(p + t * slope(p)) - t * L * length
        squared = Derivation(length**2, given).le(L * length, using=starts_level_or_down(curve))
        return Derivation(length, given).le(L, using=squared)

    return (
        *(first_order_condition, strong_first_order_condition, descent_lemma, monotone_slope, strongly_monotone_slope),
        *(
            gap_below_the_slope,
            gap_above_the_slope,
            cocoercive,
            level_at_a_minimum,
            least_where_level,
            slope_below_the_lipschitz_constant,
        ),
    )


C = HypothesisClass("C", like=u)


@lemma(Projection(u, C), title="the projection theorem")
def nearest_member() -> Derivation:
    """Each step of a projected method needs its projection to exist, which is dear to show."""
    return Derivation(C.contains(Projection(u, C)), [ConvexSet(C), ClosedSet(C)]).holds()


OF_VECTORS = (*lemmas_for(*(MatrixSymbol(name, m, d) for name in "wpq")), nearest_member)
OF_NUMBERS = lemmas_for(*symbols("w p q", real=True))
