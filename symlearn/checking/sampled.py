"""Checking a claim against sampled data, and evaluating an expression on data."""

from typing import Any

from ..language.translator import Translator
from ..sampling.report import Report
from .claims import listed


def simulate(claim: object, given: object = (), **options: Any) -> Report:
    """Evaluate the claim's own two sides on seeded samples, in settings that meet its hypotheses.

    The options are `laws`, `values`, `seed`, `trials`, `settings`, `false_alarm_rate`, `workers` and `progress`.
    """
    from ..sampling.simulation import simulate_statement

    hypotheses = listed(given)
    return simulate_statement(Translator([claim, *hypotheses]).statement(claim, hypotheses), **options)


def evaluate(expr: object, values: Any = None, digits: int | None = None) -> Any:
    """The value of an expression at numbers or arrays, as a float or an array. With `digits`, mpmath computes it."""
    from ..sampling import compiled

    return compiled.evaluate(expr, values, digits)
