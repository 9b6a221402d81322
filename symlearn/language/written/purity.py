"""Which calls can be made again: those that only build a value, and run none of the user's code."""

import math
import operator
import sys
from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction
from sympy.logic.boolalg import Boolean

from ..sets import Combination, SetOf, Subsets
from ..variables import Variable

_BUILDERS = (sp.sqrt, sp.root, sp.cbrt, sp.det, sp.trace, sp.transpose, sp.symbols, sp.eye, sp.zeros, sp.ones, sp.diag)
_PYTHON = (abs, pow, max, min, range, len, round, Fraction)
_SIGNS = (operator.add, operator.sub, operator.mul, operator.matmul, operator.truediv, operator.pow, operator.neg)
_NUMERICAL = {
    name: getattr(sp, name)
    for name in [
        "sqrt",
        "exp",
        "log",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "floor",
        "factorial",
        "erf",
        "gamma",
    ]
}
_NUMERICAL |= {name: getattr(sp, f"a{name[-3:]}") for name in ["asin", "acos", "atan", "arcsin", "arccos", "arctan"]}
_NUMERICAL |= {"ceil": sp.ceiling, "fabs": sp.Abs, "pow": sp.Pow, "power": sp.Pow, "comb": sp.binomial}
_NUMERICAL |= {"log2": lambda x: sp.log(x, 2), "log10": lambda x: sp.log(x, 10), "log1p": lambda x: sp.log(1 + x)}
_NUMERICAL |= {"expm1": lambda x: sp.exp(x) - 1}


def package_of(thing: object) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]


def is_library(module: str) -> bool:
    """Whether the module is no part of what the user wrote. The catalogue and the demos are written as a user would."""
    package, _, rest = module.partition(".")
    if package == "symlearn":
        return rest.partition(".")[0] not in ("proofs", "demos")
    return package in ("sympy", "numpy", "scipy", "mpmath", "pytest", "_pytest") or package in sys.stdlib_module_names


def is_formula(value: object) -> bool:
    """A symbolic value or condition. Distributions, losses and their like are objects, and are taken as they are."""
    kinds = sp.Expr | Boolean | sp.MatrixBase | sp.Set | sp.Tuple | SetOf | Combination | Subsets
    return isinstance(value, kinds) and not isinstance(value, Variable)


def is_number(value: object) -> bool:
    return type(value) in (int, bool, float, Fraction) or (
        isinstance(value, float | Integral) and package_of(type(value)) == "numpy"
    )


def has_symbols(value: object) -> bool:
    return isinstance(value, sp.Basic | sp.MatrixBase) and bool(value.free_symbols)


def is_data(value: Any) -> bool:
    """Whether an operation can take it without calling back into the user's code."""
    if type(value) in (list, tuple, dict):
        return all(map(is_data, value.items() if type(value) is dict else value))
    plain = value is None or type(value) in (str, slice, range) or is_number(value)
    if isinstance(value, sp.Basic):
        return _is_inert(value)
    return plain or isinstance(value, UndefinedFunction) or (isinstance(value, sp.MatrixBase) and is_data([*value]))


@lru_cache(maxsize=8192)
def _is_inert(expr: Any) -> bool:
    """SymPy calls the `eval` of a class of the user's whenever it rebuilds an instance."""
    is_known = isinstance(expr.func, UndefinedFunction) or is_library(str(type(expr).__module__))
    return is_known and all(_is_inert(part) for part in expr.args if isinstance(part, sp.Basic))


def exact_counterpart(function: object) -> Any:
    """SymPy's function for one of math's or NumPy's, which round."""
    for module in (math, sys.modules.get("numpy")):
        for name, counterpart in _NUMERICAL.items():
            if module and vars(module).get(name) is function:
                return counterpart
    return None


def is_constructor(function: Any) -> bool:
    if any(function is known for known in (*_BUILDERS, *_PYTHON, *_SIGNS)) or isinstance(function, UndefinedFunction):
        return True
    if isinstance(function, sp.Basic):  # a Lambda, a predicate, a loss, a risk
        return package_of(type(function)) in ("sympy", "symlearn")
    if isinstance(function, type) and package_of(function) == "sympy":
        return issubclass(function, sp.Basic | sp.MatrixBase)
    return str(getattr(function, "__module__", "")).startswith("symlearn.language") or bool(exact_counterpart(function))
