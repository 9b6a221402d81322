"""A named distribution as plain SymPy, and means under it."""

from typing import NamedTuple

import sympy as sp

from ...checking.errors import CannotCompute
from ...language.kinds import Expression
from .forms import tidy
from .integrals import integral
from .parameters import Parameters
from .pieces import pieces, settled

x, y, a = (sp.Dummy(name, real=True) for name in "xya")  # an input, its label, and a prediction


class Component(NamedTuple):
    """Inputs from low to high with a density, or at the point low = high with a probability; and their label."""

    low: Expression
    high: Expression
    mass: Expression
    label: Expression


class Population:
    def __init__(self, components: list[Component], noise: Expression, known: Parameters) -> None:
        self.components, self.noise, self.known = components, noise, known
        self.finite = components[0].low == components[0].high
        self.cuts: set[Expression] = set()  # where an integrand has been seen to change its formula

    def at_label(self, value: Expression, label: Expression) -> Expression:
        """The mean, over the noise, of an expression in y."""
        if self.noise == 0:
            return value.subs(y, label)
        if not value.is_polynomial(y) or sp.degree(value, y) > 2:
            raise CannotCompute(
                "only the mean and variance of the noise are known, and they settle only what is quadratic in the "
                "label: use the squared loss, or noise=0"
            )
        return (value + self.noise**2 * value.diff(y, 2) / 2).subs(y, label)

    def mean(self, value: Expression) -> Expression:
        """Of an expression in x and y."""
        return tidy(sum(self.share(self.at_label(value, part.label), part) for part in self.components))

    def share(self, value: Expression, part: Component) -> Expression:
        """The integral of an expression in x over one component."""
        if self.finite:
            return settled((value * part.mass).subs(x, part.low), self.known)
        total = sp.S.Zero
        for piece in pieces(sp.Tuple(value, part.mass), x, part.low, part.high, self.known):
            self.cuts |= {piece.low, piece.high}
            total += integral(piece.formula[0], piece.formula[1], x, piece.low, piece.high)
        if total.is_infinite or total is sp.nan:
            raise CannotCompute(f"the mean of {value.xreplace({x: sp.Symbol('X')})} is not finite")
        return total
