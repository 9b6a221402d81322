"""The 1-norm and the ∞-norm of a vector."""

import sympy as sp

from ..kernel.errors import ShapeError
from .binders import Sup
from .definitions import standard
from .kinds import Expression, describe, kind_of, tag
from .node import expression

_I = sp.Symbol("i", integer=True)


@standard(latex=r"\|#v\|_1")
def norm_1(v: Expression) -> Expression:
    return sp.Sum(sp.Abs(v[_I, 0]), (_I, 0, v.shape[0] - 1))


@standard(latex=r"\|#v\|_\infty")
def norm_inf(v: Expression) -> Expression:
    return Sup(sp.Abs(v[_I, 0]), (_I, 0, v.shape[0] - 1))


def column(value: object, user: str) -> Expression:
    vector = expression(value)
    kind = kind_of(vector)
    if tag(kind) != "matrix" or kind[2] != 1:
        raise ShapeError(f"{user} needs a column vector, but {vector} is a {describe(kind)}")
    return vector


def Norm1(v: object) -> Expression:
    """The sum of the absolute values of a column vector's entries."""
    return norm_1(column(v, "Norm1"))


def NormInf(v: object) -> Expression:
    """The largest absolute value of a column vector's entries."""
    return norm_inf(column(v, "NormInf"))
