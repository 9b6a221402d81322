"""How many labellings a class has.

On m points there are 2ᵐ labellings. Thresholds and intervals have all of them only up to their VC dimension. From there
on their number is a polynomial in m, and is exactly what Sauer's lemma allows.
"""

import numpy as np
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, RED, panels, save

import symlearn as sl

SIZES = np.arange(1, 17)


def counted(points: np.ndarray) -> tuple[int, int]:
    """The distinct labellings of the points by thresholds, and by intervals."""
    cuts = [*points, -np.inf, np.inf]
    thresholds = {tuple(points > t) for t in cuts}
    return len(thresholds), len({tuple((a <= points) & (points <= b)) for a in cuts for b in cuts})


def figures() -> list[Figure]:
    rng = np.random.default_rng(0)
    counts = np.array([counted(rng.normal(size=size)) for size in SIZES])
    binomials, power = (part.end for part in sl.catalogue["sauer"].parts)
    d, m = sorted(power.free_symbols, key=str)

    figure, ax = panels("Beyond the VC dimension, the labellings grow polynomially", height=7)
    ax.plot(SIZES, 2.0**SIZES, color=GREY, label="all $2^m$ labellings")
    for dimension, name, colour in ((2, "intervals", RED), (1, "thresholds", BLUE)):
        sharp, loose = ([sl.evaluate(bound, {m: size, d: dimension}) for size in SIZES] for bound in (binomials, power))
        ax.plot(SIZES, counts[:, dimension - 1], "o", color=colour, markersize=10, label=f"{name}, $d$ = {dimension}")
        ax.plot(SIZES, sharp, color=colour, linewidth=1.5)
        ax.plot(SIZES[dimension - 1 :], loose[dimension - 1 :], "--", color=colour, linewidth=1.5)
    ax.plot([], "k", linewidth=1.5, label=r"$\Sigma_{i \leq d} \binom{m}{i}$")
    ax.plot([], "k--", linewidth=1.5, label="$(em/d)^d$")
    ax.set(xlabel="points, $m$", ylabel="labellings", yscale="log", ylim=(1, 3000))
    figure.legend(loc="outside lower center", ncols=3)
    return [figure]


if __name__ == "__main__":
    save("growth", figures)
