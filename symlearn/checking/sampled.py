"""Checking a claim against sampled data, and evaluating an expression on data."""

from collections.abc import Callable, Mapping
from typing import Any

from ..language.translator import Translator, listed
from ..language.written.intake import as_written
from ..sampling.errors import BadValue
from ..sampling.options import FALSE_ALARM_RATE, TRIALS
from .derivation import Derivation
from .report import Report
from .theorem import Result


def simulate(
    claim: object,
    given: object = (),
    *,
    laws: Mapping[Any, Any] | None = None,
    values: Mapping[Any, Any] | None = None,
    seed: int = 0,
    trials: int = TRIALS,
    settings: int | None = None,
    false_alarm_rate: float = FALSE_ALARM_RATE,
    workers: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Evaluate the claim's own two sides on seeded samples, in settings that meet its hypotheses.

    A derivation is checked step by step, and a theorem part by part. Laws and values that are not given are chosen.
    Each part gets up to `settings` of them, and each sampled comparison `trials` draws. `false_alarm_rate` is for the
    whole report. `progress` is told the trials done and the trials in all.
    """
    from .simulation import simulate_statement

    options: dict[str, Any] = {"laws": laws, "values": values, "seed": seed, "trials": trials, "settings": settings}
    options |= {"false_alarm_rate": false_alarm_rate, "workers": workers, "progress": progress}
    claim, given = as_written(claim=claim, given=given)
    hypotheses = listed(given)
    if isinstance(claim, Derivation | Result):
        if hypotheses:
            raise BadValue("a derivation or theorem has its own hypotheses: leave out given=")
        return claim.simulate(**options)
    return simulate_statement(Translator([claim, *hypotheses]).statement(claim, hypotheses), **options)


def evaluate(expr: object, values: Any = None, digits: int | None = None) -> Any:
    """The value of an expression at numbers or arrays, as a float or an array. With `digits`, mpmath computes it."""
    from .evaluator import Evaluator

    return Evaluator(expr).rounded(values, digits)


class Compiled:
    """An expression, converted once, to be called many times with a mapping, a data frame or keywords."""

    def __init__(self, expr: object) -> None:
        from .evaluator import Evaluator

        self._evaluator = Evaluator(expr)

    def __repr__(self) -> str:
        return f"Compiled({self._evaluator})"

    def __call__(self, values: Any = None, /, **named: Any) -> Any:
        """The value in double precision: a float, a bool or an array."""
        return self._evaluator(values, **named)

    def precise(self, values: Any, digits: int) -> Any:
        """The value as an mpmath number, or an array of them, right to that many digits."""
        return self._evaluator.precise(values, digits)
