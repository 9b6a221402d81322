"""Python functions as SymPy objects."""

import dis
import inspect
import itertools
from types import CodeType

import sympy as sp

from .binders import Abstraction
from .errors import InvalidExpression
from .kinds import Expression, Kind, tag
from .node import expression
from .variables import symbol_of, unused

_serial = itertools.count()
_SETTINGS = ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_GLOBAL", "LOAD_DEREF")  # these read no argument


def _compares_in_python(code: CodeType, local: tuple[str, ...] = ()) -> bool:
    """Whether it has ==, != or `in`, other than between two settings, as in `power == 2`."""
    local = (*local, *code.co_cellvars)
    if any(_compares_in_python(inner, local) for inner in code.co_consts if isinstance(inner, CodeType)):
        return True
    steps = [step for step in dis.get_instructions(code) if step.opname != "LOAD_ATTR"]

    def is_setting(step: dis.Instruction) -> bool:
        return step.opname in _SETTINGS and step.argval not in local

    return any(
        not (is_setting(left) and is_setting(right))
        for left, right, step in zip(steps, steps[1:], steps[2:], strict=False)
        if step.opname == "CONTAINS_OP" or (step.opname == "COMPARE_OP" and step.argval in ("==", "!="))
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
    result = expression(function(*places))
    if inspect.isfunction(function) and _compares_in_python(function.__code__):
        raise InvalidExpression(
            f"the function of {', '.join(takes)} uses ==, != or `in`, which compare how symbols are written, so it "
            "would always take one branch: write Indicator(Ne(a, b)), or Piecewise((..., Eq(a, b)), (..., True)). "
            "Compare anything else outside the function"
        )
    for (letter, kind), place in reversed([*zip(takes.items(), places, strict=True)]):
        symbol = unused(letter, kind, result)
        result = Abstraction(result.xreplace({place: symbol}), (symbol, kind))
    return result


def as_hypothesis(hypothesis: object, kind: Kind) -> Expression:
    """The hypothesis as a SymPy object. A predictor may be given as a Python function or a SymPy Function."""
    if tag(kind) == "function" and callable(hypothesis) and not isinstance(hypothesis, sp.Basic):
        return abstracted(hypothesis, {"x": kind[1]})
    return expression(hypothesis)
