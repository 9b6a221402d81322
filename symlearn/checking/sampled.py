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
    """Compare a claim's two sides on sampled data, in settings that meet its hypotheses, and return a `Report`.

    It can expose a false claim, and never proves a true one. A derivation is checked step by step, and a theorem part
    by part; neither takes `given`. Laws and values that are not given are chosen.

    - `laws` maps symbols or names to a `scipy.stats` or `sympy.stats` distribution, a dict `{value: probability}`, or
      an array to resample. Separate laws are independent. A tuple of symbols, or a `Distribution`, takes a joint table,
      a list of rows, a tuple of arrays or a data frame.
    - `values` fixes symbols, as for `evaluate`, with one value each.
    - `seed` fixes the report, for any number of workers.
    - `trials` is the number of draws for each sampled comparison, at most 10¹⁰.
    - `settings` is the number of settings for each part of the claim. The default is 48, down to 12 when there are many
      parts, and fewer for a costly claim.
    - `false_alarm_rate` is the largest probability allowed that sampling error makes a true claim look violated
      anywhere in the report. For means it is approximate.
    - `workers` is the number of joblib jobs, or -1 for each core that the process may use. They are threads, unless
      `joblib.parallel_config` selects another back end, such as Dask. For other processes, laws and functions must be
      picklable by cloudpickle.
    - `progress` is called with the trials done and the trials in all. Without it, a terminal shows a bar from 5 million
      trials. Ctrl-C stops a run after the chunks in hand.

    A `sympy.stats` law is one variable with numeric parameters. It may be `given(X, X > 0)`, if X is finite or
    continuous and the condition leaves an interval. A density outside the common families is inverted numerically, and
    is refused if that takes more than 60,000 evaluations.

    It raises `BadValue` for a law or value that breaks a hypothesis, a law that lacks a moment which the claim needs,
    and NaN or infinity in data.

    >>> X = sl.RandomVariable("X")
    >>> sl.simulate(sl.E(X**2) <= sl.E(X) ** 2, laws={X: {0: 0.5, 1: 0.5}}).consistent
    False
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
    translator = Translator([claim, *hypotheses], numerical=True)
    return simulate_statement(translator.statement(claim, hypotheses), **options)


def evaluate(expr: object, values: Any = None, digits: int | None = None) -> Any:
    """The value of an expression at numbers or arrays, as a float, a bool or an array.

    `values` is a mapping from symbols or names, or a data frame. The values are not checked against their symbols'
    signs.

    - A scalar takes a number or an array. Arrays broadcast.
    - A matrix takes an array, with leading axes for several. A flat array serves for a vector. Sizes are read from the
      shapes.
    - A sequence takes an array whose first entry has index 1, or index 0 if the expression reads that.
    - A function takes a Python function of arrays, with vectors along the last axis.
    - A random variable under an expectation takes rows of data, and the expectation is their mean. A named distribution
      needs none. Under its density, the result is right to about 3 digits where the loss jumps, and 6 where it is
      smooth.
    - A sample takes arrays for `S.X` and `S.Y`, which also give its size.

    Logarithms and quotients of exponentials do not overflow. X†y and (XᵀX)⁻¹Xᵀy are solved as least-squares problems,
    and derivatives come from forward differentiation. It raises `NoValue` for a term that has none, and `BadValue` for
    a missing value or a label outside its loss's domain.

    With `digits`, up to 1,000, mpmath raises its precision until that many digits settle, and the result is rounded to
    floats. A lone float is then read as the decimal that it prints as, and a float in an array as the binary number
    that it is. `mpmath.mp.dps` does not matter, and changes only while a function among the values is called with
    mpmath numbers.

    >>> x = sp.Symbol("x", real=True)
    >>> sl.evaluate(sp.log(1 + sp.exp(-x)), {x: [-1000, 1000]}).tolist()
    [1000.0, 0.0]
    """
    from .evaluator import Evaluator

    return Evaluator(expr).rounded(values, digits)


class Compiled:
    """An expression that is converted once, to be called many times.

    A call takes the values as `evaluate` does, or as keywords, as in `Compiled(x**2)(x=3)`.
    """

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
