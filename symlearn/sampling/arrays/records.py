"""A scalar function that has no rule of its own, evaluated from its record in the kernel."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np
from mpmath.libmp import to_rational

from ...kernel.build import TRUE
from ...kernel.terms import Term
from ...multiprecision import mp
from ...theories.enclosures import working_precision
from ...theories.functions import FUNCTIONS, Function
from ..errors import NotComputable
from .arithmetic import Value, only_where
from .scope import Scope, rule

_GUARD_BITS = 64


@rule("function")
def _function(term: Term, scope: Scope) -> Value:
    record, numbers = FUNCTIONS[term.op], scope.numbers
    if not numbers.precise and (ufunc := _ufunc(term.op, len(term.args))) is not None:
        value = numbers.apply(ufunc, *scope.each(term.args))
    elif record.definition is not None:
        value = scope(record.definition(*term.args))
    else:
        value = numbers.apply(partial(_enclosed, term.op, numbers.precise), *scope.each(term.args))
    domain = record.domain(*term.args)
    return value if domain == TRUE else only_where(scope(domain) == 1, value)


@cache
def _ufunc(name: str, arity: int) -> Callable[..., Value] | None:
    """NumPy's or SciPy's function of this name, which is faster than the record and loses fewer digits."""
    from scipy import special

    spellings = [name, "arc" + name[1:]] if name.startswith("a") else [name]
    found = (getattr(library, spelling, None) for library in (np, special) for spelling in spellings)
    return next((f for f in found if isinstance(f, np.ufunc) and (f.nin, f.nout) == (arity, 1)), None)


def _enclosed(name: str, precise: bool, *args: Value) -> Value:
    with working_precision((mp.prec if precise else 53) + _GUARD_BITS):
        values = np.frompyfunc(partial(_at, name, FUNCTIONS[name]), len(args), 1)(*args)
    return values if precise else np.asarray(values, float)[()]


def _at(name: str, record: Function, *numbers: Any) -> Any:
    """The middle of Arb's ball, or else the exact value."""
    from flint import arb

    if not all(map(mp.isfinite, numbers)):
        return mp.nan
    if record.enclose is not None:
        ball = record.enclose(*(arb(mp.mpf(x)) for x in numbers))
        return mp.mpf(ball.mid()) if ball.is_finite() else mp.nan
    try:
        exact = record.exact(*(Fraction(*map(int, to_rational(mp.mpf(x)._mpf_))) for x in numbers))
    except (ArithmeticError, ValueError):  # outside the domain
        return mp.nan
    if exact is None:
        raise NotComputable(f"there is no numerical method for {name}")
    return mp.mpf(exact.numerator) / exact.denominator
