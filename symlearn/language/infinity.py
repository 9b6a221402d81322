"""What it means to write that something is less than ∞."""

from ..kernel.build import eq
from ..kernel.definedness import finite
from ..kernel.terms import Term


def is_finite(value: Term) -> Term:
    if any(part.op in ("expect", "variance", "covariance", "cond") for part in value.subterms()):
        return finite(value)  # with no mean written in it, which would be assumed finite
    return eq(value, value)  # which holds where it has a value
