"""Tail bounds beside the truth.

Each bound on the mean of n coin flips uses more than the last: the mean, the variance, the range, or range and variance
together. Hoeffding's lemma, behind the third, is tight for a fair coin at the two ends of the range, and for small t.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from scipy import stats
from symlearn.demos.drawing import BLUE, GREEN, ORANGE, PURPLE, RED, panels, tex

import symlearn as sl

FLIPS = 100
n, eps, mu, sigma, s = sp.symbols("n epsilon mu sigma s", positive=True)
a, b, t = sp.symbols("a b t", real=True)


def tails() -> Figure:
    chernoff = s**2 * n / 8 - s * n * eps
    bounds = {
        "Markov": (mu / (mu + eps), PURPLE, ":"),
        "Chebyshev": (sigma**2 / (n * eps**2), ORANGE, "-."),
        "Hoeffding": (sp.exp(chernoff.subs(s, sl.minimise(chernoff, s))), BLUE, "-"),
        "Bernstein": (sp.exp(-n * eps**2 / (2 * sigma**2 + 2 * eps / 3)), GREEN, "--"),
    }
    figure, axes = panels(f"The chance that the mean of n = {FLIPS} flips reaches μ + ε", 1, 2, 8, sharey=True)
    for ax, p, coin in zip(axes, (0.5, 0.05), ("A fair coin", "A rare event"), strict=True):
        excess = np.arange(1, 26)
        values = {n: FLIPS, eps: excess / FLIPS, mu: p, sigma: np.sqrt(p * (1 - p))}
        truth = stats.binom.sf(round(p * FLIPS) + excess - 1, FLIPS, p)
        ax.plot(values[eps], truth, "o", color="black", label="the true tail")
        for name, (bound, colour, dashes) in bounds.items():
            ax.plot(values[eps], sl.evaluate(bound, values), dashes, color=colour, label=f"{name}  {tex(bound)}")
        ax.set(title=f"{coin}: μ = {p}", xlabel="ε", yscale="log", ylim=(1e-7, 2), xticks=[0, 0.1, 0.2])
    axes[0].set_ylabel("probability")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def lemma() -> Figure:
    X, grid = sl.RandomVariable("X"), np.linspace(-3.5, 3.5, 200)
    bound = sl.catalogue["hoeffding-lemma"].parts[0].end
    figure, ax = panels("Hoeffding's lemma is tight for a fair coin, near t = 0")
    ax.plot(grid, sl.evaluate(bound, {t: grid, a: 0, b: 1}), color="black", label=f"the bound {tex(bound)}")
    laws = {
        "a fair coin on 0 and 1": ([0, 1], [0.5, 0.5], RED, "--"),
        "a coin that is 1 with chance 0.1": ([0, 1], [0.9, 0.1], BLUE, "-."),
        "uniform on [0, 1]": (np.linspace(0.001, 0.999, 500), np.full(500, 1 / 500), GREEN, ":"),
    }
    for name, (points, chances, colour, dashes) in laws.items():
        centred = np.subtract(points, np.dot(points, chances))
        ax.plot(grid, np.exp(np.outer(grid, centred)) @ chances, dashes, color=colour, label=name)
    ax.set(xlabel="$t$", ylabel=tex(sl.E(sp.exp(t * (X - sl.E(X))))))
    ax.legend(loc="upper center")
    return figure


def figures() -> list[Figure]:
    return [tails(), lemma()]
