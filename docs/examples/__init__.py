"""Teaching scripts. `DEMOS` has them by name, and `DEMOS[name].figures()` runs one.

Each script's docstring is its title and description, and its `figures()` returns Matplotlib figures. A figure's
`get_suptitle()` is its caption.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass
from importlib import import_module, resources
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["DEMOS", "Demo"]


@dataclass(frozen=True)
class Demo:
    """A teaching script. `symlearn.demos.DEMOS` is a dict of them by `name`, and `symlearn demo` lists them.

    `theorems` names the results of the catalogue that it illustrates.
    """

    name: str
    theorems: tuple[str, ...]  # the results of the catalogue that it illustrates, the closest first

    @property
    def _module(self) -> str:
        return self.name.replace("-", "_")

    @property
    def source(self) -> str:
        """The script's text."""
        return resources.files(__name__).joinpath(f"{self._module}.py").read_text("utf-8")

    @property
    def _paragraphs(self) -> list[str]:
        return [" ".join(part.split()) for part in (ast.get_docstring(ast.parse(self.source)) or "").split("\n\n")]

    @property
    def title(self) -> str:
        """The first line of its docstring."""
        return self._paragraphs[0].removesuffix(".")

    @property
    def description(self) -> str:
        """The rest of its docstring."""
        return " ".join(self._paragraphs[1:])

    def figures(self) -> list[Figure]:
        """Run the script, and return its Matplotlib figures. The data are seeded, so they are always the same."""
        from .drawing import style

        with style():
            return list(import_module(f"{__name__}.{self._module}").figures())


DEMOS = {
    demo.name: demo
    for demo in (
        Demo("overfitting", ("erm-is-least-squares", "bias-variance")),
        Demo("excess-error", ("excess-risk-decomposition", "approximation-error-monotone", "ols-excess-risk")),
        Demo("tail-bounds", ("hoeffding", "hoeffding-lemma", "markov", "chebyshev", "bernstein")),
        Demo("bayes-threshold", ("bayes-classifier", "bayes-risk", "logistic-loss-limits")),
        Demo("metres-and-inches", ("collinear-features", "ols-all-minimisers", "linear-model-risk")),
        Demo("optimism", ("finite-class-generalization", "empirical-risk-unbiased", "test-set-bound")),
        Demo("beyond-sums", ("mcdiarmid", "azuma-hoeffding", "multiplicative-chernoff")),
        Demo("growth", ("sauer", "vc-thresholds")),
        Demo("descent-rates", ("gradient-descent-strongly-convex", "gradient-descent-convex")),
        Demo("random-signs", ("rademacher-linear", "rademacher-l1", "massart")),
        Demo("shrinkage", ("ridge-bias-variance", "soft-threshold")),
        Demo("divergence", ("donsker-varadhan", "gibbs-pinsker")),
    )
}
