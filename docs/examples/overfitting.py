"""From underfitting to overfitting.

Polynomials of growing degree are fitted by least squares to a small noisy sample of a cubic. The training error only
falls. The test error is least near the true degree, and then grows as the fit follows the noise.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, RED, panels, save, tex

import symlearn as sl

M, SIGMA, DEGREES = 24, 0.3, range(16)
x = sp.Symbol("x", real=True)
CUBIC = 4 * x**3 - 3 * x


def figures() -> list[Figure]:
    rng, loss, D = np.random.default_rng(1), sl.Loss.squared(), sl.Distribution()
    X, grid = rng.uniform(-1, 1, M), np.linspace(-1, 1, 20_000)
    y, y_test = (sl.evaluate(CUBIC, {x: at}) + rng.normal(0, SIGMA, len(at)) for at in (X, grid))
    fits = [sl.fit(sl.HypothesisClass.polynomials(degree), loss, X, y) for degree in DEGREES]

    curves, axes = panels(f"Polynomials fitted to {M} noisy examples", 2, 2, height=8, sharex=True, sharey=True)
    verdicts = {1: "underfits", 3: "is about right", 9: "follows the noise", 15: "overfits"}
    for ax, (degree, verdict) in zip(axes.flat, verdicts.items(), strict=True):
        truth = f"{tex(sl.E(D.Y, given=D.X))} = {tex(CUBIC.subs(x, D.X))}"
        ax.plot(grid[::40], sl.evaluate(CUBIC, {x: grid[::40]}), "--", color=GREY, label=truth)
        ax.plot(grid[::40], fits[degree](grid[::40]), color=RED, label="least-squares fit")
        ax.plot(X, y, "o", color=BLUE, markersize=7, label="sample")
        ax.set(title=f"Degree {degree} {verdict}", xlabel="$x$", ylabel="$y$", ylim=(-2.2, 2.2), xticks=[-1, 0, 1])
        ax.label_outer()
    curves.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, M))
    erm = sl.ERM(sl.HypothesisClass("H", D), L)
    errors, ax = panels("The training error keeps falling; the test error does not")
    ax.plot(DEGREES, [fit.risk(grid, y_test) for fit in fits], "o-", color=RED, label=f"test error {tex(R(erm))}")
    ax.plot(DEGREES, [fit.training_error for fit in fits], "s-", color=BLUE, label=f"training error {tex(L(erm))}")
    ax.axhline(SIGMA**2, linestyle="--", color=GREY, label=rf"noise {tex(sl.BayesRisk(R))} = $\sigma^2$")
    ax.set(xlabel="degree", ylabel="mean squared error", xticks=DEGREES, yscale="log")
    ax.yaxis.set_major_formatter("{x:,g}")
    ax.legend(loc="upper left")
    return [curves, errors]


if __name__ == "__main__":
    save("overfitting", figures)
