"""Estimation error and approximation error.

The excess error of least squares over polynomials, averaged over many samples, is split into its two parts. A larger
class trades approximation error for estimation error. A larger sample lowers the estimation error alone.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, ORANGE, panels, save, tex

import symlearn as sl

M, DEGREE, SIGMA = 120, 2, 0.8


def figures() -> list[Figure]:
    # The distribution: 100 inputs, denser towards the ends, each with its label σ above or below the regression curve.
    X = np.tile(np.cos(np.linspace(0, np.pi, 100)), 2)
    y = 0.5 * np.sin(3 * X + 0.9) + np.repeat([-SIGMA, SIGMA], 100)

    def measured(degree: int, m: int) -> Any:
        return sl.measure_errors(sl.HypothesisClass.polynomials(degree), sl.Loss.squared(), (X, y), m, repeats=100)

    figure, (left, right) = panels("Excess error = estimation error + approximation error", 1, 2, 7, sharey=True)
    degrees, sizes = range(13), [20, 30, 50, 100, 200, 400, 1000]
    _split(left, degrees, [measured(degree, M) for degree in degrees])
    _split(right, sizes, [measured(DEGREE, m) for m in sizes])
    left.set(title=f"A larger class, with $m$ = {M}", xlabel="degree", ylabel="mean error", xticks=degrees[::2])
    right.set(title=f"A larger sample, at degree {DEGREE}", xlabel="sample size $m$", xscale="log")
    right.set_xticks([20, 100, 1000], ["20", "100", "1000"])
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center")
    return [figure]


def _split(ax: Any, places: Any, errors: list[Any]) -> None:
    def label(part: Any) -> str:
        return f"{part.name}  {tex(part.formula.expr)}"

    excess, floor = [e.excess.value for e in errors], [e.approximation.value for e in errors]
    ax.plot(places, excess, "o-", color="black", label=label(errors[0].excess))
    ax.fill_between(places, floor, excess, color=ORANGE, label=label(errors[0].estimation))
    ax.fill_between(places, floor, color=BLUE, label=label(errors[0].approximation)).sticky_edges.y[:] = [0]


if __name__ == "__main__":
    save("excess-error", figures)
