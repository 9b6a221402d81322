"""Tail bounds beside the truth.

Each bound on the mean of n coin flips uses more than the last: the mean, the variance, the range, or range and variance
together. Hoeffding's lemma, behind the third, is tight for a fair coin at the two ends of the range, and for small t.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from scipy import stats
from symlearn.demos.drawing import BLUE, GREEN, ORANGE, PURPLE, RED, panels, save, tex
from symlearn.proofs.concentration import bernstein, hoeffding, hoeffding_lemma
from symlearn.proofs.probability import markov, weak_law_of_large_numbers

import symlearn as sl

FLIPS = 100
n, (eps, mu, M, level) = sp.Symbol("n", integer=True, positive=True), sp.symbols("epsilon mu M t", positive=True)
a, b, t, sigma = sp.symbols("a b t sigma", real=True)


def tails() -> Figure:
    # The catalogue's bounds, for a mean of flips: V adds up n ranges of 1, or n variances σ².
    of_sum = bernstein.parts[0].end.replace(sl.Named, lambda *_: n * sigma**2)
    bounds = {
        "Markov": (markov.parts[-1].end.replace(sl.E, lambda *_: mu).subs(level, mu + eps), PURPLE, ":"),
        "Chebyshev": (weak_law_of_large_numbers.parts[0].end, ORANGE, "-."),
        "Hoeffding": (hoeffding.parts[0].end.replace(sl.Named, lambda *_: n), BLUE, "-"),
        "Bernstein": (sp.exp(sp.factor(of_sum.args[0].subs({eps: n * eps, M: 1}))), GREEN, "--"),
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
    mgf, bound = sl.E(sp.exp(t * (X - sl.E(X)))), hoeffding_lemma.parts[0].end
    figure, ax = panels("Hoeffding's lemma is tight for a fair coin, near t = 0")
    ax.plot(grid, sl.evaluate(bound, {t: grid, a: 0, b: 1}), color="black", label=f"the bound {tex(bound)}")
    laws = {
        "a fair coin on 0 and 1": ([0, 1], RED, "--"),
        "a coin that is 1 with chance 0.1": ([0] * 9 + [1], BLUE, "-."),
        "uniform on [0, 1]": (np.linspace(0.001, 0.999, 500), GREEN, ":"),
    }
    for name, (rows, colour, dashes) in laws.items():
        ax.plot(grid, sl.evaluate(mgf, {X: rows, t: grid}), dashes, color=colour, label=name)
    ax.set(xlabel="$t$")
    ax.set_ylabel(tex(mgf), fontsize=24)
    ax.legend(loc="upper center")
    return figure


def figures() -> list[Figure]:
    return [tails(), lemma()]


if __name__ == "__main__":
    save("tail-bounds", figures)
