"""Python functions as SymPy objects."""

import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from .binders import Abstraction
from .errors import InvalidExpression
from .kinds import Expression, Kind, tag
from .node import expression
from .probing import disagreement
from .variables import symbol_of, unused
from .written.intake import result_as_written
from .written.purity import is_constructor

_serial = itertools.count()


def at_symbols(function: Callable[..., Any], places: Sequence[Expression]) -> Any:
    try:
        return function(*places)
    except TypeError as error:
        error.add_note(
            "symlearn calls this function with symbols. Use SymPy's functions in place of math's and NumPy's, "
            "Max and Min in place of max and min, and Piecewise in place of `if`"
        )
        raise


def _traced(function: Callable[..., Any], places: list[Expression], letters: str) -> Expression:
    """The function at symbols. Python's branches do not see what a symbol stands for, so numbers are tried too."""
    returned = at_symbols(function, places)
    traced = expression(returned)
    is_fitted = str(getattr(function, "__module__", "")).startswith("symlearn.fitting.")  # so its floats are data
    if is_fitted or is_constructor(function):
        return traced
    written, numbers = result_as_written(function, places, returned)
    require_no_branch(function, places, traced, numbers, f"the function of {letters}")
    return expression(written)


def require_no_branch(
    function: Callable[..., Any],
    places: Sequence[Expression],
    traced: Expression,
    numbers: Sequence[float],
    what: str,
    *,
    few: bool = False,
) -> None:
    if found := disagreement(function, places, traced, numbers, few=few):
        point, value, expected = found
        raise InvalidExpression(
            f"{what} gives {value} at {', '.join(map(str, point))}, but what it gives for symbols "
            f"is {expected} there. Python's ==, != and `in` compare how symbols are written, so it would always take "
            "one branch: write Indicator(Ne(a, b)), or Piecewise((..., Eq(a, b)), (..., True))"
        )


def abstracted(function: object, takes: dict[str, Kind]) -> Expression:
    """A Python or SymPy function as a curried Abstraction, given a letter and a kind for each argument."""
    if not callable(function) or isinstance(function, sp.Symbol):
        raise InvalidExpression(f"expected a function of {', '.join(takes)}, not {function!r}")
    places = [symbol_of(f"#{next(_serial)}", kind) for kind in takes.values()]
    try:
        if inspect.isfunction(function):
            inspect.signature(function).bind(*places)
    except TypeError:
        raise InvalidExpression(f"the function must take {len(takes)} argument(s): {', '.join(takes)}") from None
    result = _traced(function, places, ", ".join(takes))
    for (letter, kind), place in reversed([*zip(takes.items(), places, strict=True)]):
        symbol = unused(letter, kind, result)
        result = Abstraction(result.xreplace({place: symbol}), (symbol, kind))
    return result


def as_hypothesis(hypothesis: object, kind: Kind) -> Expression:
    """The hypothesis as a SymPy object. A predictor may be given as a Python function or a SymPy Function."""
    if tag(kind) == "function" and callable(hypothesis) and not isinstance(hypothesis, sp.Basic):
        return abstracted(hypothesis, {"x": kind[1]})
    return expression(hypothesis)
