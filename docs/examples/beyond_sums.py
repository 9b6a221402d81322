"""Concentration beyond Hoeffding's inequality.

The number of bins that stay empty is no sum of independent terms, but one ball changes it by at most 1. Its mean given
the first k balls is Doob's martingale, whose small steps give McDiarmid's bound. For a count of rare events, the
multiplicative bound sees the mean, where Hoeffding's sees only the number of terms.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from scipy import stats
from symlearn.demos.drawing import BLUE, GREEN, ORANGE, PURPLE, RED, panels, save, tex
from symlearn.proofs.bounded_differences import mcdiarmid
from symlearn.proofs.concentration import hoeffding
from symlearn.proofs.distributions import multiplicative_chernoff

import symlearn as sl

BALLS, BINS, RUNS, SHOWN = 100, 200, 20_000, 5
EVENTS, CHANCE = 1000, 0.02
n, (eps, gamma, mu) = sp.Symbol("n", integer=True, positive=True), sp.symbols("epsilon gamma mu", positive=True)


def martingale() -> Figure:
    throws = np.random.default_rng(0).integers(BINS, size=(RUNS, BALLS))
    empty = BINS - 1 - np.count_nonzero(np.diff(np.sort(throws), axis=1), axis=1)
    mean, thrown = BINS * (1 - 1 / BINS) ** BALLS, np.arange(BALLS + 1)
    figure, (paths, tail) = panels(f"The empty bins, when n = {BALLS} balls fall into {BINS}", 1, 2)
    for run, colour in zip(throws[:SHOWN], (BLUE, ORANGE, GREEN, RED, PURPLE), strict=True):
        so_far = np.array([BINS - len(set(run[:k])) for k in thrown])
        paths.plot(thrown, so_far * (1 - 1 / BINS) ** (BALLS - thrown), color=colour, linewidth=2)
    paths.set(title="Doob's martingale, in five runs", xlabel="balls seen", ylabel="expected empty bins")

    bound = mcdiarmid.parts[0].end.replace(sl.Named, lambda *_: n)  # each difference is 1
    excess = np.arange(np.ceil(mean), empty.max() + 1) - mean
    tail.plot(excess, [np.mean(empty - mean >= level) for level in excess], "o", color="black", label="sampled")
    tail.plot(excess, sl.evaluate(bound, {n: BALLS, eps: excess}), color=BLUE, label=f"McDiarmid  {tex(bound)}")
    tail.set(title="The chance of ε more than the mean", xlabel="ε", yscale="log")
    tail.legend(loc="lower left")
    return figure


def rare_events() -> Figure:
    mean, counts = EVENTS * CHANCE, np.arange(21, 41)
    values = {n: EVENTS, mu: mean, gamma: counts / mean - 1, eps: (counts - mean) / EVENTS}
    additive = hoeffding.parts[0].end.replace(sl.Named, lambda *_: n)
    relative = multiplicative_chernoff.parts[1].end.replace(sl.Named, lambda *_: mu)
    figure, ax = panels(f"A count of rare events: n = {EVENTS}, with mean μ = {mean:g}")
    ax.plot(counts, stats.binom.sf(counts - 1, EVENTS, CHANCE), "o", color="black", label="the true tail")
    ax.plot(counts, sl.evaluate(additive, values), color=BLUE, label=f"Hoeffding  {tex(additive)}")
    ax.plot(counts, sl.evaluate(relative, values), "--", color=GREEN, label=f"multiplicative  {tex(relative)}")
    ax.set(xlabel="the count reached, (1 + γ)μ = μ + nε", ylabel="probability", yscale="log", xticks=range(20, 41, 5))
    ax.legend(loc="lower left")
    return figure


def figures() -> list[Figure]:
    return [martingale(), rare_events()]


if __name__ == "__main__":
    save("beyond-sums", figures)
