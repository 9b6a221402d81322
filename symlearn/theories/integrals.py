"""The integral over an interval."""

from ..kernel.build import forall, provided
from ..kernel.signature import binder, declare
from ..kernel.terms import BOOL, REAL, Claim, Term, node


def _on_interval(claim: Claim, function: Term, a: Term, b: Term) -> Term:
    return forall(REAL, lambda x: provided(((a < x) & (x < b)) | ((b < x) & (x < a)), claim(x)), function.hint)


def _has_integral(function: Term, a: Term, b: Term) -> Term:
    return node("has_integral", function, a, b)


declare("integral", "lambda scalar scalar", binder(REAL, "scalar", "real"), domain=_has_integral, reads=_on_interval)
declare("has_integral", "lambda scalar scalar", binder(BOOL, "scalar", "real"), reads=_on_interval)
