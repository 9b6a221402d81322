"""Surrogates: a small error in an easier problem gives a small excess risk in classification."""

import sympy as sp

import symlearn as sl
from symlearn import BayesRisk, Derivation, E, Indicator, Loss, Named, Risk

from .bayes import bayes_risk
from .risk import inputs

sl.remark(
    r"""A larger $\lambda$ makes the algorithm more stable, and makes it fit the sample less well. The two costs
    balance when $\lambda$ is of the order of $1/\sqrt{m}$."""
)


@sl.theorem(title="The plug-in classifier")
def plug_in_classifier() -> Derivation:
    r"""Estimate $\eta$, and classify as if the estimate were right. That costs something only where the two lie on
    opposite sides of $1/2$, and there $\eta$ is no further from $1/2$ than from its estimate."""
    D = sl.Distribution(inputs=inputs, labels=(0, 1))
    R, eta, estimate = Risk(Loss.zero_one(), D), sl.RegressionFunction(D), sl.Hypothesis("eta_hat", D)

    def plug_in(x: sp.Expr) -> sp.Expr:
        return Indicator(estimate(x) > sp.S.Half)

    differs = Indicator(sp.Ne(plug_in(D.X), Indicator(eta(D.X) > sp.S.Half)))
    return (
        Derivation(R(plug_in) - BayesRisk(R))
        .eq(E(abs(2 * eta(D.X) - 1) * differs), using=bayes_risk.at(h=plug_in))
        .le(2 * E(abs(estimate(D.X) - eta(D.X))), why="where they differ, $1/2$ lies between the two")
    )


@sl.define(latex=r"\operatorname{sign}(#t)")
def sign(t: sp.Expr) -> sp.Expr:
    """A classifier must give a label at a tie too."""
    return 2 * Indicator(t > 0) - 1


@sl.theorem(title="The hinge loss is calibrated")
def hinge_calibration() -> Derivation:
    r"""With labels $\pm 1$, let $\mu$ be the conditional mean of the label. No classifier errs less often than its
    sign does, and the hinge loss charges 2 for each of those errors. Wherever a score $g$ has the other sign, it pays
    at least as much extra in the hinge loss as in mistakes. The sign of 0 is taken to be $-1$."""
    D = sl.Distribution(inputs=inputs, labels=(-1, 1))
    errors, hinge = Risk(Loss.zero_one(), D), Risk(Loss.hinge(), D)
    g, h, eta = (sl.Hypothesis(name, D) for name in ("g", "h", "eta"))
    mean, clipped = Named(r"$\mu$", E(D.Y, given=D.X)), Named("$c$", sp.Max(-1, sp.Min(1, g(D.X))))
    least = E(1 - abs(mean))

    errs = Indicator(sp.Ne(h(D.X), 1)) * (1 + mean) / 2 + Indicator(sp.Ne(h(D.X), -1)) * (1 - mean) / 2
    unbeaten = Derivation(errors(h)).eq(E(errs), why="conditioning on $X$").ge(least / 2, why="input by input")
    floor = Derivation(BayesRisk(errors)).ge(least / 2, using=unbeaten)
    attained = Derivation(BayesRisk(hinge)).le(hinge(lambda x: sign(eta(x)))).eq(least, why="conditioning on $X$")
    ceiling = Derivation(BayesRisk(hinge)).le(least, by=sl.Choose(eta, sp.Eq(eta(D.X), mean.expr), attained))
    return (
        Derivation(errors(lambda x: sign(g(x))) - BayesRisk(errors))
        .eq(E(1 - sign(g(D.X)) * D.Y) / 2 - BayesRisk(errors), why="the product of two signs is $-1$ at a mistake")
        .le(E(1 - sign(g(D.X)) * D.Y) / 2 - least / 2, using=floor)
        .eq(E(1 - sign(g(D.X)) * mean) / 2 - least / 2, why="conditioning on $X$")
        .le(E(1 - clipped * mean) - least, why="input by input")
        .eq(E(1 - clipped * D.Y) - least, why="conditioning on $X$")
        .le(hinge(g) - least, why="clipping the score to $[-1, 1]$ does not raise its hinge loss")
        .le(hinge(g) - BayesRisk(hinge), using=ceiling)
    )


sl.remark(
    """Minimising the number of mistakes is hard even for linear classifiers, while the hinge loss is convex.
    This theorem justifies the exchange, provided that the class of scores is rich enough to come near the least
    hinge risk."""
)
