"""What `closed_form` gives."""

from dataclasses import dataclass
from typing import Any

from ..status import Status


@dataclass(frozen=True)
class ClosedForm:
    """What `closed_form` returns.

    - `value` is a SymPy expression, or a `Lambda` for a predictor.
    - `status` is its `Status`, and `reason` says how it was checked.
    - `minimiser` is a predictor with the least risk, in the class if one is named, or `None`.
    - `threshold` is where that predictor jumps, if it is constant on either side, or `None`.
    """

    value: Any  # a number, or a Lambda for a predictor
    status: Status
    reason: str  # how it was checked
    minimiser: Any = None  # a predictor with the least risk: in the class, if one is named
    threshold: Any = None  # where that jumps, if it is constant on either side

    def __str__(self) -> str:
        return f"{self.value}\n{self.status}: {self.reason}"

    def _repr_latex_(self) -> str:
        import sympy as sp

        return rf"$\displaystyle {sp.latex(self.value)} \quad \text{{({self.status})}}$"
