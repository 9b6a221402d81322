"""The Bayes predictor: the best that can be done by someone who knows the distribution."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, Indicator, P

from .risk import inputs

X, Y = inputs.random("X"), sl.RandomVariable("Y")
h, p = sp.Function("h", real=True), sp.Symbol("p", real=True)
eta = sl.Named(r"$\eta$", P(sp.Eq(Y, 1), given=X))


def binary(label: sp.Expr) -> sp.Or:
    return sp.Eq(label, 0) | sp.Eq(label, 1)


def chance_of_error(prediction: sp.Expr, chance_of_one: sp.Expr) -> sp.Expr:
    return prediction * (1 - chance_of_one) + (1 - prediction) * chance_of_one


sl.chapter(
    "The Bayes predictor",
    """Suppose that the distribution were known, so that there was nothing to learn. The best predictor would
    then answer each input separately, with the prediction whose conditional expected loss is least. This is the
    *Bayes predictor*. Its risk, the *Bayes risk*, is due to the noise in the labels, and no amount of data
    lowers it.""",
)
sl.setting(X, Y, eta, text="Here $X$ is an input, and $Y$ is its label.")


@sl.theorem(title="The regression function")
def regression_function() -> Derivation:
    """With the labels 0 and 1, the conditional mean of the label is the conditional probability of a 1. With other
    labels it is not."""
    return Derivation(eta.expr, given=binary(Y)).eq(E(Y, given=X), why="the label is the indicator of $Y = 1$")


@sl.theorem(title="The Bayes classifier")
def bayes_classifier() -> list[Derivation]:
    """If the label is 1 with probability $p$, find when predicting 1 errs less often than predicting 0.

    Doing that at each input, with $p$ the conditional probability of the label 1, cannot be beaten.
    """
    threshold = Derivation(chance_of_error(1, p) < chance_of_error(0, p)).solve(p)
    bayes = Indicator(threshold.end.subs(p, eta))
    optimal = (
        Derivation(P(sp.Ne(bayes, Y)), given=[binary(Y), binary(h(X))])
        .eq(E(chance_of_error(bayes, eta)), why="conditioning on $X$")
        .le(E(chance_of_error(h(X), eta)), why="it takes the smaller chance of error at each input")
        .eq(P(sp.Ne(h(X), Y)), why="conditioning on $X$")
    )
    return [threshold, optimal]


@sl.theorem(title="The Bayes risk")
def bayes_risk() -> list[Derivation]:
    """At each input the best classifier errs with the chance of the rarer label. Another classifier pays extra only
    where it disagrees, and little where the two labels are nearly as likely as each other."""
    D = sl.Distribution(inputs=inputs, labels=(0, 1))
    R, h, eta = sl.Risk(sl.Loss.zero_one(), D), sl.Hypothesis("h", D), sl.RegressionFunction(D)
    chance, least = eta(D.X), E(sp.Min(eta(D.X), 1 - eta(D.X)))

    def bayes(x: sp.Expr) -> sp.Expr:
        return Indicator(eta(x) > sp.Rational(1, 2))

    errs = Indicator(sp.Ne(h(D.X), 0)) * (1 - chance) + Indicator(sp.Ne(h(D.X), 1)) * chance
    by_input = Derivation(R(h)).eq(E(errs), why="conditioning on $X$")
    unbeaten = by_input.ge(least, why="no prediction equals both labels")
    attained = Derivation(R(bayes)).eq(least, why="it predicts the likelier label")
    value = Derivation(sl.BayesRisk(R)).eq(least, using=[unbeaten, attained], why="a lower bound that is attained")
    excess = (
        Derivation(R(h) - sl.BayesRisk(R), given=binary(h(D.X)))
        .eq(E(errs) - least, using=[by_input, value])
        .eq(E(abs(2 * chance - 1) * Indicator(sp.Ne(h(D.X), bayes(D.X)))), why="input by input")
    )
    return [value, excess]


@sl.theorem(title="Unequal costs")
def bayes_cost_sensitive() -> list[Derivation]:
    """Let a false alarm cost $c_0$ and a miss $c_1$. The best classifier still compares the conditional probability
    with a threshold, which falls as misses grow dearer."""
    c0, c1 = sp.symbols("c_0 c_1", positive=True)

    def cost(prediction: sp.Expr, one: sp.Expr) -> sp.Expr:
        return c0 * prediction * (1 - one) + c1 * (1 - prediction) * one

    threshold = Derivation(cost(1, p) < cost(0, p)).solve(p)
    bayes = Indicator(threshold.end.subs(p, eta))
    optimal = (
        Derivation(E(cost(bayes, Y)), given=[binary(Y), binary(h(X))])
        .eq(E(cost(bayes, eta)), why="conditioning on $X$")
        .le(E(cost(h(X), eta)), why="it takes the smaller expected cost at each input")
        .eq(E(cost(h(X), Y)), why="conditioning on $X$")
    )
    return [threshold, optimal]


@sl.theorem(title="The Bayes predictor of the squared loss")
def bayes_squared_loss() -> list[Derivation]:
    """What the conditional mean leaves unexplained is uncorrelated with every function of the input. So the squared
    risk obeys Pythagoras' theorem, and the conditional mean has the least."""
    mean = E(Y, given=X)
    risk, least, distance = E((h(X) - Y) ** 2), E((mean - Y) ** 2), E((h(X) - mean) ** 2)
    excess = (
        Derivation(risk - least)
        .eq(distance + 2 * E((h(X) - mean) * (mean - Y)), why="expanding the square")
        .eq(distance, why="conditioning on $X$")
    )
    return [excess, Derivation(least).le(risk, using=excess, why="squares are nonnegative")]


sl.remark(
    """The loss decides what is learned. The squared loss asks for the conditional mean, while the zero-one
    loss asks only on which side of $1/2$ that mean lies, which is an easier question."""
)
