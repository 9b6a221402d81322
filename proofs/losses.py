"""Losses: what a prediction costs, once the label is known."""

import sympy as sp
from sympy import Limit, exp, log, oo

import symlearn as sl
from symlearn import Derivation, E, Indicator, Loss, P

sl.chapter(
    "Losses and risk",
    """A *loss* says what a prediction costs once the label is known. The *risk* of a predictor is its expected
    loss on a new example, which we cannot compute, and its *empirical risk* is its mean loss on the sample,
    which we can. *Empirical risk minimisation* picks from a class of predictors one whose empirical risk is
    least: the ERM. This chapter reduces the question of how good the ERM is to that of how far the two risks
    can differ.""",
)


@sl.theorem(title="The zero-one risk")
def zero_one_risk() -> Derivation:
    """If each mistake costs 1, the risk is the chance of a mistake."""
    D = sl.Distribution(inputs=sl.Space("X"))
    prediction = sl.Hypothesis("h", D)(D.X)
    return (
        Derivation(E(Indicator(sp.Ne(prediction, D.Y))))
        .eq(P(sp.Ne(prediction, D.Y)), why="a probability is the mean of an indicator")
        .eq(1 - sl.Named("accuracy", P(sp.Eq(prediction, D.Y))), why="the opposite event")
    )


@sl.theorem(title="The limits of the logistic loss")
def logistic_loss_limits() -> list[Derivation]:
    """The logistic loss depends only on the margin $u = \\hat{y} y$. A confident right answer is nearly free, a shrug
    costs $\\log 2$, and a confident wrong answer can cost any amount."""
    yhat, y, u = sp.symbols("yhat y u", real=True)
    loss, of_margin = Loss.logistic(), log(1 + exp(-u))
    label = sp.Eq(y, -1) | sp.Eq(y, 1)
    return [
        Derivation(loss(yhat, y), given=[label, sp.Eq(u, yhat * y)]).eq(of_margin, why="by definition"),
        Derivation(Limit(of_margin, u, oo)).eq(0, why="the logarithm is continuous at 1"),
        Derivation(loss(0, y), given=label).eq(log(2)),
        Derivation(sp.Eq(Limit(of_margin, u, -oo), oo, evaluate=False)).holds(why="the logarithm is unbounded"),
    ]


@sl.theorem(title="Softmax cross-entropy")
def softmax_cross_entropy() -> list[Derivation]:
    """The loss is the log-sum-exp of all scores, less the score of the true class. With two classes only the
    difference of the scores matters, and this is the logistic loss. Classes are counted from 0."""
    k, (j, y) = sp.Symbol("k", integer=True, positive=True), sp.symbols("j y", integer=True)
    scores, two = sp.MatrixSymbol("yhat", k, 1), sp.MatrixSymbol("s", 2, 1)
    total = sp.Sum(exp(scores[j, 0]), (j, 0, k - 1))
    many = Derivation(-log(exp(scores[y, 0]) / total), given=[y >= 0, y < k]).eq(-scores[y, 0] + log(total))
    binary = Derivation(Loss.cross_entropy(2)(two, y), given=sp.Eq(y, 0) | sp.Eq(y, 1)).eq(
        Loss.logistic()(two[0, 0] - two[1, 0], 1 - 2 * y), why="class 0 is the label $+1$, and class 1 is $-1$"
    )
    return [many, binary]
