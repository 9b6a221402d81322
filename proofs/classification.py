"""Binary classification: labels are 0 or 1, and a predictor pays for each mistake."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, Indicator, P

X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
h = sp.Function("h", real=True)
eta = P(sp.Eq(Y, 1), given=X)


def binary(label: sp.Expr) -> sp.Or:
    return sp.Eq(label, 0) | sp.Eq(label, 1)


def chance_of_error(prediction: sp.Expr, chance_of_one: sp.Expr) -> sp.Expr:
    return prediction * (1 - chance_of_one) + (1 - prediction) * chance_of_one


@sl.theorem(title="The Bayes classifier")
def bayes_classifier() -> list[Derivation]:
    """If the label is 1 with probability $p$, find when predicting 1 errs less often than predicting 0.

    Doing that at each input, with $p$ the conditional probability of the label 1, cannot be beaten.
    """
    p = sp.Symbol("p", real=True)
    threshold = Derivation(chance_of_error(1, p) < chance_of_error(0, p)).solve(p)
    bayes = Indicator(threshold.end.subs(p, eta))
    optimal = (
        Derivation(P(sp.Ne(bayes, Y)), given=[binary(Y), binary(h(X))])
        .eq(E(chance_of_error(bayes, eta)), why="conditioning on $X$")
        .le(E(chance_of_error(h(X), eta)), why="it takes the smaller chance of error at each input")
        .eq(P(sp.Ne(h(X), Y)), why="conditioning on $X$")
    )
    return [threshold, optimal]
