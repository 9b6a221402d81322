"""How well linear predictors follow random signs.

The inputs have entries ±1. Weights of length at most 1 follow the signs better as the dimension grows, like its root.
Weights whose sizes sum to at most 1 must choose among the features, and gain only the root of its logarithm.
"""

import numpy as np
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, ORANGE, panels, save, tex

import symlearn as sl

M, DRAWS = 100, 400
DIMENSIONS = 2 ** np.arange(11)


def figures() -> list[Figure]:
    rng = np.random.default_rng(0)
    means = rng.choice([-1.0, 1.0], (DRAWS, M)) @ rng.choice([-1.0, 1.0], (M, DIMENSIONS[-1])) / M
    figure, ax = panels(f"The Rademacher complexity of linear predictors on {M} points", height=7.5)
    for name, weights, dual, colour in (
        ("rademacher-linear", r"$\|w\|_2 \leq 1$", 2, BLUE),
        ("rademacher-l1", r"$\|w\|_1 \leq 1$", np.inf, ORANGE),
    ):
        bound = sl.catalogue[name].parts[-1].end
        values = {"B": 1, "R": DIMENSIONS ** (1 / dual), "m": M, "d": DIMENSIONS}
        measured = [np.linalg.norm(means[:, :d], dual, axis=1).mean() for d in DIMENSIONS]
        ax.plot(DIMENSIONS, measured, "o", markersize=10, color=colour, label=f"{weights}, mean of {DRAWS} draws")
        limit = sl.evaluate(bound, {letter: values[str(letter)] for letter in bound.free_symbols})
        ax.plot(DIMENSIONS, limit, "--", color=colour, label=f"its bound, {tex(bound)}")
    ax.set(xscale="log", yscale="log", xlabel="dimension $d$", ylabel="best correlation with random signs")
    figure.legend(loc="outside lower center", ncols=2)
    return [figure]


if __name__ == "__main__":
    save("random-signs", figures)
