"""What a penalty does.

A larger ridge penalty trades variance for bias, and the error is least in between. The lasso's penalty sets small
weights to exactly 0, where that of ridge regression only scales them down.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, ORANGE, RED, panels, save, tex

import symlearn as sl

M, D, NOISE = 40, 30, 1.0


def curve(expr: sp.Expr, name: str, points: np.ndarray, values: dict[str, object]) -> list[float]:
    """The expression as one of its letters runs through the points."""
    letters = [letter for letter in expr.free_symbols if str(letter) in (name, *values)]
    return [sl.evaluate(expr, {x: {**values, name: point}[str(x)] for x in letters}) for point in points]


def trade_off() -> Figure:
    rng = np.random.default_rng(0)
    design, truth = rng.standard_normal((M, D)) / np.sqrt(np.arange(1, D + 1)), rng.standard_normal((D, 1)) / 2
    values = {"X": design, "w^*": truth, "sigma": NOISE, "m": M, "d": D}
    error, bound = (part.end for part in sl.catalogue["ridge-bias-variance"].parts)
    penalties = np.geomspace(1e-3, 30, 40)
    figure, ax = panels(f"Ridge regression with {D} features and {M} examples", height=7.5)
    for expr, changed, label, colour, dashes in (
        (error, {"sigma": 0}, "squared bias", BLUE, "-"),
        (error, {"w^*": 0 * truth}, "variance", ORANGE, "-"),
        (error, {}, r"their sum, $E\|X(\hat w - w^*)\|^2/m$", "black", "-"),
        (bound, {}, f"the bound, {tex(bound)}", GREY, "--"),
    ):
        ax.plot(penalties, curve(expr, "lambda", penalties, values | changed), dashes, color=colour, label=label)
    ax.set(xscale="log", xlabel="penalty λ", ylabel="error per example", ylim=(0, 1.6))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def thresholding() -> Figure:
    (w, z), lam = sp.symbols("w z", real=True), sp.Symbol("lambda", positive=True)
    lasso, ridge = sl.catalogue["soft-threshold"].parts[0].end, sl.minimise((w - z) ** 2 / 2 + lam * w**2 / 2, w)
    points = np.linspace(-3, 3, 13)
    figure, ax = panels("The lasso sets small weights to 0, and ridge regression does not")
    ax.plot(points, points, ":", color=GREY, label="no penalty")
    ax.plot(points, curve(ridge, "z", points, {"lambda": 1}), "--", color=BLUE, label="ridge, $\\lambda w^2/2$")
    ax.plot(points, curve(lasso, "z", points, {"lambda": 1}), color=RED, label="lasso, $\\lambda |w|$")
    ax.set(xlabel="the weight without a penalty, $z$", ylabel="the weight with λ = 1")
    ax.legend()
    return figure


def figures() -> list[Figure]:
    return [trade_off(), thresholding()]


if __name__ == "__main__":
    save("shrinkage", figures)
