"""Why the training error is optimistic.

The labels are coin flips, so every classifier has a risk of one half. A fixed classifier's training error is centred on
that. The one chosen for its training error looks far better than it is, and only a bound for the whole class covers it.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, RED, panels, save, tex

import symlearn as sl

M, SIZE, DELTA, SAMPLES = 100, 1000, 0.05, 2000
m, N = sp.symbols("m N", integer=True, positive=True)
eps, delta = sp.symbols("epsilon delta", positive=True)


def figures() -> list[Figure]:
    rng = np.random.default_rng(0)
    predictions, labels = rng.choice([-1.0, 1.0], (SIZE, M)), rng.choice([-1.0, 1.0], (M, SAMPLES))
    errors = (1 - predictions @ labels / M) / 2  # of each classifier, on each labelling of the inputs

    D, loss = sl.Distribution(labels=(-1, 1)), sl.Loss.zero_one()
    R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, m))
    fixed, chosen = sl.Hypothesis("h", D), sl.ERM(sl.HypothesisClass.finite(N, D), L)
    figure, ax = panels(f"The best of {SIZE:,} classifiers looks good on {M} random labels", height=7.5)
    bins = (np.arange(M + 2) - 0.5) / M
    ax.hist(errors[0], bins, color=BLUE, label=f"a fixed classifier, {tex(L(fixed))}")
    ax.hist(errors.min(axis=0), bins, color=RED, alpha=0.85, label=f"the chosen one, {tex(L(chosen))}")
    ax.axvline(0.5, color="black", label=f"every true risk, {tex(R(fixed))}")
    radius = sl.solve(N * sp.exp(-2 * m * eps**2) <= delta, eps, delta < 1).rhs  # Hoeffding, for each of N members
    for size, name, colour, dashes in ((1, "one classifier", GREY, ":"), (N, "the class", "black", "--")):
        margin = radius.subs(N, size)
        edge = 0.5 - sl.evaluate(margin, {m: M, N: SIZE, delta: DELTA})
        ax.axvline(edge, color=colour, linestyle=dashes, label=f"bound for {name}: ½ − {tex(margin)}")
    ax.set(xlabel=f"training error ($m$ = {M}, $N$ = {SIZE:,}, δ = {DELTA})", ylabel="samples", xlim=(0.24, 0.68))
    figure.legend(loc="outside lower center", ncols=2)
    return [figure]


if __name__ == "__main__":
    save("optimism", figures)
