"""An mpmath context of symlearn's own. The global one, and its precision, are the user's."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.printing.pycode import MpmathPrinter


class _Context(threading.local):
    """One for each thread, since each sets its own precision."""

    def __init__(self) -> None:
        self.context = mpmath.mp.clone()
        self.context.prec = 53

    def __getattr__(self, name: str) -> Any:
        return getattr(self.context, name)

    @cached_property
    def names(self) -> dict[str, Any]:
        return {name: getattr(self.context, name) for name in dir(mpmath) if name[0] != "_" and hasattr(self, name)}


mp: Any = _Context()
_lending = threading.RLock()


def lambdified(arguments: Sequence[Any], expr: Any, **functions: Any) -> Callable[..., Any]:
    """A SymPy expression as a function that computes in this thread's context."""
    printer = MpmathPrinter({"fully_qualified_modules": False, "inline": True, "allow_unknown_functions": True})
    return sp.lambdify(arguments, expr, [mp.names | functions, "mpmath"], printer=printer)  # type: ignore[no-any-return]


def public(value: Any) -> Any:
    """With our numbers as `mpmath.mpf`, and all their digits."""
    return _moved(value, mpmath.mp)


def called_precisely(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """A user's function that calls `mpmath.exp` gets the global precision, so for that call alone it must be ours."""
    with _lending, mpmath.workprec(mp.prec):
        return _moved(function(*map(public, arguments)), mp)


def _moved(value: Any, context: Any) -> Any:
    def one(x: Any) -> Any:
        return context.make_mpf(x._mpf_) if hasattr(x, "_mpf_") else x

    try:
        array = np.asarray(value)
    except ValueError:  # ragged, which the caller reports
        return value
    return (np.vectorize(one, otypes=[object])(array) if array.dtype == object else array)[()]
