"""Computing a derivative, a solution or a minimiser. Each answer is returned only once the kernel has checked it."""

from typing import Any

import sympy as sp

from ..language.binders import Grad
from ..language.node import expression
from ..language.translator import listed
from ..language.written.intake import as_written
from .allowance import require_timeout
from .derivation import Derivation, computed
from .errors import CannotCompute
from .lines import Script


def _end_of(derivation: Derivation) -> Any:
    if not derivation:
        raise CannotCompute(f"the answer {derivation.end} is {derivation.verdict}")
    return derivation.end


def differentiate(expr: object, variable: object, given: object = (), *, timeout: float | None = None) -> Any:
    """The derivative in a scalar, or the gradient in a vector or matrix.

    The kernel checks the answer. It raises `CannotCompute` if there is none under the hypotheses `given`.
    """
    expr, given = as_written(expr=expr, given=given)
    slope = Grad(expr, variable) if isinstance(variable, sp.MatrixExpr) else sp.Derivative(expression(expr), variable)
    return _end_of(Derivation(slope, given, timeout=timeout).differentiate())


def solve(condition: object, unknown: object, given: object = (), *, timeout: float | None = None) -> Any:
    """The equivalent equation or inequality that has the unknown alone on its left, checked by the kernel.

    The condition must be linear or quadratic in the unknown, or in one exp, log or root of it. Otherwise it raises
    `CannotCompute`.
    """
    condition, given = as_written(condition=condition, given=given)
    return _end_of(Derivation(condition, given, timeout=timeout).solve(unknown))


def minimise(expr: object, variable: object, given: object = (), *, timeout: float | None = None) -> Any:
    """A value of the variable, among those that the hypotheses allow, at which the expression is least.

    The kernel checks the answer. The slope must be of a kind that `solve` handles, or it raises `CannotCompute`. But a
    convex function of one number may have kinks, as from `abs` or `Max`, and its minimiser is then a `Piecewise`.

    >>> s, t = sp.symbols("s t", positive=True)
    >>> sl.minimise(s**2 / 2 - s * t, s)
    t
    """
    require_timeout(timeout)
    expr, given = as_written(expr=expr, given=given)
    script = Script(expr, listed(given))
    line = computed(lambda steps: steps.minimised(script, variable, ""), timeout)
    assert line.chosen
    return script.translator.sympy(line.chosen[1])
