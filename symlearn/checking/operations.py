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
    """The derivative in a scalar, or the gradient in a vector or matrix."""
    expr, given = as_written(expr=expr, given=given)
    slope = Grad(expr, variable) if isinstance(variable, sp.MatrixExpr) else sp.Derivative(expression(expr), variable)
    return _end_of(Derivation(slope, given, timeout=timeout).differentiate())


def solve(condition: object, unknown: object, given: object = (), *, timeout: float | None = None) -> Any:
    """The equivalent equation or inequality that has the unknown alone on its left."""
    condition, given = as_written(condition=condition, given=given)
    return _end_of(Derivation(condition, given, timeout=timeout).solve(unknown))


def minimise(expr: object, variable: object, given: object = (), *, timeout: float | None = None) -> Any:
    """A value of the variable, among those that the hypotheses allow, at which the expression is least."""
    require_timeout(timeout)
    expr, given = as_written(expr=expr, given=given)
    script = Script(expr, listed(given))
    line = computed(lambda steps: steps.minimised(script, variable, ""), timeout)
    assert line.chosen
    return script.translator.sympy(line.chosen[1])
