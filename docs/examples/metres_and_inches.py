"""Metres and inches.

One height is recorded twice, in metres and in inches. Weights that are far apart then make the very same predictions,
and no sample can tell them apart. They part as soon as the inches are rounded, which is another distribution.
"""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure
from symlearn.demos.drawing import BLUE, GREY, ORANGE, RED, panels, save, tex

import symlearn as sl

INCH = sp.Rational("0.0254")
w1, w2, x1, x2 = sp.symbols("w_1 w_2 x_1 x_2", real=True)


def figures() -> list[Figure]:
    prediction = w1 * x1 + w2 * x2
    line = sl.solve(sp.Eq(w1 + w2 / INCH, 1), w1)
    sl.assert_proved(sp.Eq(prediction, x1), given=[line, sp.Eq(x2, x1 / INCH)])

    metres = np.linspace(1.5, 2, 45)
    inches = metres / float(INCH)
    least = sl.fit(sl.HypothesisClass.linear(), sl.Loss.squared(), np.column_stack([metres, inches]), metres)
    choices = [(least.parameters[1], BLUE, "o", 15), (0.25, ORANGE, "s", 9), (-0.5, RED, "^", 6)]

    title = "Far-apart weights predict alike, until the distribution changes"
    figure, (weights, same, other) = panels(title, 1, 3, 6)
    span = np.array([-0.6, 0.4])
    weights.plot(
        span, sl.evaluate(line.rhs, {w2: span}), color=GREY, label=f"zero error: $w_1 + w_2/{float(INCH)} = 1$"
    )
    for second, colour, marker, size in choices:
        w = {w1: sl.evaluate(line.rhs, {w2: second}), w2: second}
        label = f"$w$ = ({w[w1]:.2g}, {second:.2g})".replace("-", "−") + ", of least norm" * (colour == BLUE)
        weights.plot(second, w[w1], marker, color=colour, markersize=14, label=label)
        for ax, measured in ((same, inches), (other, np.round(inches))):
            predicted = sl.evaluate(prediction, w | {x1: metres, x2: measured})
            ax.plot(metres[::2], predicted[::2], marker, color=colour, markersize=size if ax is same else 8)
    weights.set(title="The minimisers", xlabel="$w_2$, on inches", ylabel="$w_1$, on metres", xticks=[-0.5, 0])
    for ax, name in ((same, "Exact inches"), (other, "Rounded inches")):
        ax.set(title=name, xlabel="height in metres", ylim=(1.25, 2.25), xticks=[1.5, 1.75, 2])
    same.set_ylabel(f"prediction {tex(prediction)}")
    figure.legend(loc="outside lower center", ncols=2)
    return [figure]


if __name__ == "__main__":
    save("metres-and-inches", figures)
