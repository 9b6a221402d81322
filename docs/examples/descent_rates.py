"""Gradient descent beside its bounds.

On a quadratic with curvatures between μ and L, the bound for convex functions is the better one for long, and the
geometric bound for strongly convex ones takes over in the end. The step 1/L descends, and 3/L does not.
"""

import numpy as np
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREEN, RED, panels, save, tex
from symlearn.proofs.gradient_descent import (
    L,
    best,
    f,
    gradient_descent_convex,
    gradient_descent_strongly_convex,
    mu,
    start,
)

import symlearn as sl

CURVATURES, STEPS = np.geomspace(0.02, 1, 8), np.arange(1, 301)


def objective(w: np.ndarray) -> np.ndarray:
    return np.asarray(w**2 @ CURVATURES / 2)


def errors(step: float, first: np.ndarray) -> np.ndarray:
    return objective(first * (1 - step * CURVATURES) ** STEPS[:, None])


def figures() -> list[Figure]:
    first = np.ones(len(CURVATURES))
    values = {f: objective, start: first, best: 0 * first, L: CURVATURES[-1], mu: CURVATURES[0], "T": STEPS}
    figure, ax = panels("Gradient descent on a quadratic with L/μ = 50")
    ax.plot(STEPS, errors(1, first), color="black", label="the error, with step 1/L")
    for theorem, colour, dashes in (
        (gradient_descent_convex, BLUE, "--"),
        (gradient_descent_strongly_convex, GREEN, "-."),
    ):
        bound = theorem.parts[0].end
        used = {name: value for name, value in values.items() if name == "T" or bound.has(name)}
        ax.plot(STEPS, sl.evaluate(bound, used), dashes, color=colour, label=tex(bound))
    ax.plot(STEPS[:4], errors(3, first)[:4], ":", color=RED, label="the error, with step 3/L")
    ax.set(xlabel="$T$", xscale="log", yscale="log", ylim=(1e-5, 30))
    ax.legend(loc="lower left")
    return [figure]


if __name__ == "__main__":
    save("descent-rates", figures)
