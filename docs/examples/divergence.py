"""What the divergence bounds, and what it costs.

Pinsker's inequality is nearly tight for some distributions that are close, and loose for those far apart. A mean less
the divergence is greatest at the Gibbs distribution, where it is the logarithm of an exponential moment.
"""

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, ORANGE, RED, panels, save

import symlearn as sl

n = sp.Symbol("n", integer=True, positive=True)
p, q, f = (sp.IndexedBase(name, real=True) for name in "pqf")


def sides(claim: sp.Basic, values: dict[object, object]) -> list[float]:
    return [sl.evaluate(side, values) for side in claim.args]


def pinsker(ax: Axes) -> None:
    rng, points, claim = np.random.default_rng(0), [], sl.catalogue["gibbs-pinsker"].parts[0].claim
    for size in rng.integers(2, 6, 70):
        first, second = rng.dirichlet(np.full(size, 2), 2)
        points.append([abs(first - second).sum(), *sides(claim, {p: first, q: second, n: size})])
    distance, divergence, bound = np.array(sorted(points)).T
    ax.plot(distance, divergence, "o", color=BLUE, alpha=0.6, label="KL(p ‖ q), for random p and q")
    ax.plot(distance, bound, color=RED, label="Pinsker's lower bound")
    ax.set(xlabel=r"$\|p - q\|_1$", ylim=(0, None))
    ax.legend(loc="upper left")


def donsker_varadhan(ax: Axes) -> None:
    prior, reward, heads = np.array([0.3, 0.7]), np.array([1.5, 0]), np.linspace(0.01, 0.99, 30)
    claim = sl.catalogue["donsker-varadhan"].parts[0].claim
    both = [sides(claim, {p: prior, q: [x, 1 - x], f: reward, n: 2}) for x in heads]
    worth, most = np.array(both).T
    ax.plot(heads, most, "--", color=RED, label=r"$\log\, \mathrm{E}_p\, e^f$")
    ax.plot(heads, worth, color=BLUE, label=r"$\mathrm{E}_q f$ − KL(q ‖ p)")
    ax.axvline(prior[0], color=GREY, linestyle=":")
    ax.axvline(gibbs := prior[0] * np.exp(reward[0] - most[0]), color=ORANGE, linestyle=":")
    ax.set(xlabel="$q_1$, on two points with f = (1.5, 0)", ylim=(-0.7, None))
    ax.set_xticks([0, prior[0], gibbs, 1], ["0", "$p_1$", "Gibbs", "1"])
    ax.legend(loc="lower right", frameon=True, framealpha=1, edgecolor="white")


def figures() -> list[Figure]:
    figure, (left, right) = panels("The divergence bounds a distance, and prices a change", 1, 2)
    pinsker(left)
    donsker_varadhan(right)
    return [figure]


if __name__ == "__main__":
    save("divergence", figures)
