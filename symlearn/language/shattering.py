"""What a class of classifiers does on finitely many points. A classifier accepts x if h(x) > 0."""

import sympy as sp
from sympy.core.symbol import Str

from .binders import Exists, ForAll
from .definitions import standard
from .kinds import INTEGERS, Expression, functions
from .membership import member_kind
from .sets import Combination, Set, SetOf, Subsets
from .variables import Variable

_I, _B = sp.Symbol("i", integer=True), Set("B", sp.S.Integers)


def _labellings(m: Expression) -> tuple[Expression, Expression]:
    return _B, Subsets(SetOf(_I, (_I, 1, m)))


def _is_realised(H: Expression, x: Expression, m: Expression) -> Expression:
    h = Variable("h", member_kind(H))
    return Exists(ForAll(sp.Equivalent(_B.contains(_I), h(x[_I]) > 0), (_I, 1, m)), (h, H))


@standard(latex=r"\operatorname{restriction}(#H, #x, #m)")
def restriction(H: Expression, x: Expression, m: Expression) -> Expression:
    return SetOf(_B, _labellings(m), where=_is_realised(H, x, m))


def Restriction(H: Expression, x: Expression, m: Expression) -> Expression:
    """The set of the labellings that the class H gives to `x[1]`, …, `x[m]`.

    A labelling is the set of the indices i with h(x[i]) > 0, so the labels may be 0 and 1, or ±1.
    """
    return Combination(Str("union"), restriction(H, x, m))  # of one set, which so gets the operators of a set


@standard(words="#H shatters the first #m points of #x")
def Shatters(H: Expression, x: Expression, m: Expression) -> Expression:
    """The condition that H labels `x[1]`, …, `x[m]` in every way, in the sense of `Restriction`."""
    return ForAll(_is_realised(H, x, m), _labellings(m))


@standard(latex=r"\operatorname{VCdim}(#H) \le #d")
def VCDimensionAtMost(H: Expression, d: Expression) -> Expression:
    """The condition that H shatters no d + 1 points."""
    x = Variable("x", functions(INTEGERS, member_kind(H)[1]))
    return ForAll(~Shatters(H, x, d + 1), x)
