"""What `measure_errors` gives."""

from dataclasses import dataclass
from typing import Any

from ..language.nodes import Named
from ..language.translator import to_term
from ..render.text import text


@dataclass(frozen=True)
class Quantity:
    """One error or bound that `measure_errors` measured.

    It has a `name`, a SymPy `formula` and a `note`. `value` is its mean over the samples, and `error` is the standard
    error of that mean. `exact` is its closed form, if `closed_form` finds one within some seconds, or `None`.
    """

    name: str
    formula: Any  # a SymPy expression
    value: float  # if it depends on the sample: its mean
    error: float = 0.0  # the standard error of that mean
    note: str = ""
    exact: Any = None  # under a named distribution: its closed form, as a SymPy expression, if one was found


@dataclass(frozen=True, eq=False, repr=False)
class Errors:
    """What `measure_errors` returns. It prints as a table of each error beside its formula.

    - `excess`, `estimation`, `approximation`, `training` and `bayes` are each a `Quantity`: the four errors, and the
      Bayes risk.
    - `bounds` has a `Quantity` for each bound on the estimation error. Every class has the generalization gaps of the
      ERM and of the best member. Thresholds and listed classes have twice the uniform deviation, and the agnostic PAC
      bound. Least squares without a penalty has σ²d/m, which is a rate and not a bound.
    - `estimation_errors` is an array with an entry for each sample.
    - `m` and `seed` are as they were given.
    """

    excess: Quantity
    estimation: Quantity
    approximation: Quantity
    training: Quantity
    bayes: Quantity
    bounds: tuple[Quantity, ...]  # what theory says of the estimation error
    estimation_errors: Any  # an array, with an entry for each sample
    m: int
    seed: int

    def __repr__(self) -> str:
        measured = self.excess, self.estimation, self.approximation, self.training, self.bayes
        width = max(len(quantity.name) for quantity in (*measured, *self.bounds))
        lines = [
            f"Means over {len(self.estimation_errors):,} samples of {self.m:,} (± standard error; seed {self.seed})",
            *(_line(quantity, width) for quantity in measured),
            "Beside the estimation error",
            *(_line(quantity, width) for quantity in self.bounds),
        ]
        return "\n".join(lines)


def _line(quantity: Quantity, width: int) -> str:
    value = f"{quantity.value:.4g}"
    if quantity.error > 0:
        value += f" ± {quantity.error:.2g}"
    words = text(to_term(quantity.formula.expr if isinstance(quantity.formula, Named) else quantity.formula))
    if quantity.exact is not None:
        words += f" = {quantity.exact}"
    if quantity.note:
        words += f"; {quantity.note}"
    return f"  {quantity.name:{width}}  {value:18}  {words}"
