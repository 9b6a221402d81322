"""The Bayes threshold, and the losses of classification.

Predicting 1 is the better bet exactly where the chance η of the label 1 exceeds a threshold, which is solved for. Every
other threshold has a larger risk. The zero-one loss that this risk counts is shown beside its convex stand-ins.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREEN, GREY, ORANGE, RED, panels, save, tex

import symlearn as sl

x, p, c, yhat, y = sp.symbols("x eta c yhat y", real=True)
ETA = 1 / (1 + sp.exp(2 - 2 * x))


def threshold() -> Figure:
    rule = sl.solve(1 - p < p, p)  # predicting 1 errs with chance 1 − η, and predicting 0 with chance η
    best, grid, cuts = float(rule.rhs), np.linspace(-2, 4, 1200), np.linspace(0, 1, 201)
    eta = sl.evaluate(ETA, {x: grid})
    error = sl.Indicator(p > c) * (1 - p) + sl.Indicator(p <= c) * p
    risks = sl.evaluate(error, {p: eta, c: cuts[:, None]}).mean(axis=1)  # x is uniform on the grid

    figure, (left, right) = panels(f"The Bayes classifier predicts 1 where η exceeds {rule.rhs}", 1, 2)
    left.plot(grid, eta, color=BLUE, label=rf"$\eta(x)$ = {tex(ETA)}")
    left.fill_between(grid, np.minimum(eta, 1 - eta), color=ORANGE, label=f"the least error {tex(sp.Min(p, 1 - p))}")
    left.axhline(best, color=GREY, linestyle=":")
    left.axvline(boundary := grid[np.argmax(eta > best)], color=GREY, linestyle=":")
    left.text(boundary - 0.2, 1.04, "predict 0", ha="right")
    left.text(boundary + 0.2, 1.04, "predict 1")
    left.set(xlabel="$x$", ylabel="chance of the label 1", yticks=[0, best, 1], ylim=(0, 1.12))
    right.plot(cuts, risks, color=RED, label=f"risk of {tex(sl.Indicator(p > c))}")
    right.axhline(np.minimum(eta, 1 - eta).mean(), color=ORANGE, linestyle="--", label="Bayes risk")
    right.plot(best, np.interp(best, cuts, risks), "o", color="black", markersize=11)
    right.set(xlabel="threshold $c$", ylabel="risk", xticks=[0, best, 1], ylim=(0, None))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def losses() -> Figure:
    formulas = {
        "zero-one": (sl.Indicator(y * yhat <= 0), "black", "-"),
        "hinge": (sp.Max(0, 1 - y * yhat), BLUE, "--"),
        "logistic": (sp.log(1 + sp.exp(-y * yhat)), RED, "-"),
        "squared": ((yhat - y) ** 2, GREEN, ":"),
    }
    figure, ax = panels("The losses of a score, for a label y = ±1")
    margins = np.linspace(-3, 3, 1201)
    for name, (loss, colour, dashes) in formulas.items():
        ax.plot(margins, sl.evaluate(loss, {yhat: margins, y: 1}), dashes, color=colour, label=f"{name}  {tex(loss)}")
    ax.set(xlabel=f"margin {tex(y * yhat)}: wrong below 0, right above", ylabel="loss", ylim=(-0.1, 4))
    ax.legend(loc="upper center", bbox_to_anchor=(0.62, 1))
    return figure


def figures() -> list[Figure]:
    return [threshold(), losses()]


if __name__ == "__main__":
    save("bayes-threshold", figures)
