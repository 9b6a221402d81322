"""Checking a claim against sampled data, and evaluating an expression on data."""

from typing import Any

from ..language.translator import Translator
from ..sampling.errors import BadValue
from ..sampling.report import Report
from .claims import listed
from .derivation import Derivation
from .theorem import Result


def simulate(claim: object, given: object = (), **options: Any) -> Report:
    """Evaluate the claim's own two sides on seeded samples, in settings that meet its hypotheses.

    A derivation is checked step by step, and a theorem part by part.
    The options are `laws`, `values`, `seed`, `trials`, `settings`, `false_alarm_rate`, `workers` and `progress`.
    """
    from ..sampling.simulation import simulate_statement

    hypotheses = listed(given)
    if isinstance(claim, Derivation | Result):
        if hypotheses:
            raise BadValue("a derivation or theorem has its own hypotheses: leave out given=")
        return claim.simulate(**options)
    return simulate_statement(Translator([claim, *hypotheses]).statement(claim, hypotheses), **options)


def evaluate(expr: object, values: Any = None, digits: int | None = None) -> Any:
    """The value of an expression at numbers or arrays, as a float or an array. With `digits`, mpmath computes it."""
    from ..sampling import compiled

    return compiled.evaluate(expr, values, digits)


class Compiled:
    """An expression, converted once, to be called many times with a mapping, a data frame or keywords."""

    def __init__(self, expr: object) -> None:
        from ..sampling.compiled import Evaluator

        self._evaluator = Evaluator(expr)

    def __repr__(self) -> str:
        return f"Compiled({self._evaluator})"

    def __call__(self, values: Any = None, /, **named: Any) -> Any:
        """The value in double precision: a float, a bool or an array."""
        return self._evaluator(values, **named)

    def precise(self, values: Any, digits: int) -> Any:
        """The value as an mpmath number, or an array of them, right to that many digits."""
        return self._evaluator.precise(values, digits)
