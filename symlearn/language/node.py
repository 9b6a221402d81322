"""The base of symlearn's inert SymPy nodes.

A node is a scalar, a matrix, a condition or a function according to its arguments: `E(X)` is an `Expr` and
`E(x*x.T)` a `MatrixExpr`. Each constructor accepts the node's own `args`, which is how SymPy rebuilds it;
parameters that serve only for that start with `_`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.multipledispatch import dispatch

from ..kernel.binding import apply
from ..kernel.errors import ShapeError, SortError
from ..kernel.terms import Term, node
from .errors import InvalidExpression, collapsed
from .kinds import INTEGERS, TRUTHS, Expression, Kind, describe, kind_of, tag, widened

if TYPE_CHECKING:
    from .forward import Forward

_Wanted = TypeVar("_Wanted")
PRECEDENCE = 1e-4  # over SymPy's plain expressions, and under its polynomials
NODES: dict[str, type[Node]] = {}  # by operator, for the way back from terms


def expression(value: object) -> Expression:
    """The value as a SymPy object. Text is never parsed."""
    if isinstance(value, bool):
        raise collapsed(value, "a condition")
    if isinstance(value, tuple | list):
        return sp.Tuple(*map(expression, value))
    try:
        result = sp.sympify(value, strict=True)
    except sp.SympifyError:
        result = None
    if not isinstance(result, sp.Basic):
        raise InvalidExpression(f"expected a SymPy expression or a number, not {value!r}")
    return result


def decimal(number: Expression) -> Fraction:
    """The decimal that a float prints as in Python. SymPy would print a double with 15 digits, and so round it."""
    is_double = number._prec == sys.float_info.mant_dig and sp.Float(float(number))._mpf_ == number._mpf_
    return Fraction(repr(float(number)) if is_double else str(number))


def exact(expr: Expression) -> Expression:
    """With each float as the decimal that it prints as, so that SymPy's arithmetic does not round."""
    return expr.xreplace({number: sp.Rational(decimal(number)) for number in expr.atoms(sp.Float)})


def require(value: object, wanted: type[_Wanted]) -> _Wanted:
    if not isinstance(value, wanted):
        raise InvalidExpression(f"expected a symlearn {wanted.__name__}, not {value!r}")
    return value


def text(value: object) -> Expression:
    if not isinstance(value, str | Str) or not str(value):
        raise InvalidExpression(f"a name or label must be a nonempty string, not {value!r}")
    return Str(str(value))


def condition(value: object, user: str) -> Expression:
    result = expression(value)
    if kind_of(result) != TRUTHS:
        raise SortError(f"{user} needs a condition such as X > 0, but {result} is a {describe(kind_of(result))}")
    return result


class Node(sp.Basic):
    """An inert node. By default its term is the kernel operator `op` on its arguments."""

    op: ClassVar[str] = ""
    template: ClassVar[str] = ""  # LaTeX, with %s for the arguments
    family: ClassVar[type[Node] | None] = None
    value_kind: Kind
    is_number = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "op" in vars(cls):
            NODES[cls.op] = cls

    @classmethod
    def build(cls, kind: Kind, *args: Expression) -> Any:
        family: Any = cls.family or cls
        built = sp.Basic.__new__(_flavoured(family, _FLAVOURS.get(tag(kind))), *map(_shielded, args))
        built.value_kind = kind
        return built

    def to_term(self, forward: Forward) -> Term:
        return node(self.op, *map(forward.term, self.args))

    @property
    def bare(self) -> Expression:
        """What to call it in a message."""
        return self

    @property
    def may_lack_a_value(self) -> bool:
        """Where its arguments have values. SymPy must then not cancel it."""
        return False

    def integer_parts(self) -> tuple[Expression, ...]:
        """The arguments that have a meaning only as integers."""
        return ()

    def written(self) -> tuple[Expression, ...]:
        """The arguments that are printed."""
        return tuple(self.args)

    def doit(self, **hints: object) -> Expression:
        # Matrix arithmetic calls doit, which would let SymPy evaluate the sums and limits inside.
        return self

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.family, self.args

    def _eval_simplify(self, **options: object) -> Expression:
        return self

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(map(printer._print, self.written()))})"

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self)

    def _latex(self, printer: Any) -> str:
        return self.latex(*map(printer._print, self.written()))

    def latex(self, *parts: str) -> str:
        template = self.template or rf"\operatorname{{{type(self).__name__}}}\left(%s\right)"
        return template % ", ".join(parts)


def _divisors(expr: Expression, *, below: bool = False) -> set[Expression]:
    """The factors that a product divides by, or those that dividing by it does, and that may be 0 or singular."""
    powers = [factor.args if factor.is_Pow else (factor, sp.S.One) for factor in sp.Mul.make_args(expr)]
    powers += [(factor.base, factor.exp) for factor in sp.Mul.make_args(expr) if isinstance(factor, sp.MatPow)]
    return {base for base, power in powers if (below or power.is_negative) and (base.is_Matrix or base.is_zero is None)}


def _uncancelled(name: str) -> Callable[[Expression, Expression], Expression]:
    def operate(self: Expression, other: Expression) -> Expression:
        result = getattr(super(Uncancelled, self), name)(other)
        if not isinstance(other, sp.Expr) or not isinstance(result, sp.Expr):
            return result
        left, right = (other, self) if name.startswith("__r") else (self, other)
        if _divisors(left) | _divisors(right, below="div" in name) <= _divisors(result):
            return result
        if isinstance(left, Hold) and not isinstance(right, Hold):  # it is the divisor that SymPy rewrites, as 1/sʳ
            right = Hold(right)
        return Hold(left) / right if "div" in name else Hold(left) * right

    return operate


class Uncancelled:
    """Multiplying or dividing by such a value keeps each divisor, and with it the need not to be 0.

    SymPy leaves the operation to the side of higher `_op_priority`.
    """

    __slots__ = ()
    __mul__, __rmul__ = _uncancelled("__mul__"), _uncancelled("__rmul__")
    __truediv__, __rtruediv__ = _uncancelled("__truediv__"), _uncancelled("__rtruediv__")


class _Scalar(Node, Uncancelled, sp.Expr):
    _op_priority = sp.Expr._op_priority + PRECEDENCE
    is_real = True
    is_commutative = True

    def _eval_Eq(self, other: Expression) -> Expression:
        if not isinstance(other, sp.MatrixExpr):
            return None
        _require_comparable(other, self)
        return sp.Eq(self, sp.Trace(other), evaluate=False)

    def _eval_derivative_matrix_lines(self, x: Expression) -> NoReturn:
        raise InvalidExpression(f"SymPy cannot differentiate {self} in {x}: use Grad")


class _Matrix(Node, Uncancelled, sp.MatrixExpr):
    _op_priority = sp.MatrixExpr._op_priority + PRECEDENCE

    @property
    def shape(self) -> tuple[Expression, ...]:
        return tuple(self.value_kind[1:])

    def _entry(self, i: Expression, j: Expression, **options: object) -> Expression:
        return MatrixElement(self, i, j)

    def _eval_derivative(self, x: Expression) -> None:
        """Left unevaluated."""

    def _eval_Eq(self, other: Expression) -> None:
        _require_comparable(self, other)

    # SymPy subtracts the sides of an equation, so these make Eq(Grad(f, w), 0) possible.
    def __sub__(self, other: Expression) -> Expression:
        if tag(kind_of(other)) == "matrix":
            return sp.MatrixExpr.__sub__(self, other)
        _require_comparable(self, other)
        return self if other == 0 else sp.Trace(self) - other

    def __rtruediv__(self, other: Expression) -> NoReturn:
        what = "a vector" if 1 in self.shape else "a matrix"
        raise ShapeError(f"{other}/{self.bare} is ill-typed: {self.bare} is {what}, and only a scalar can divide")

    def __rsub__(self, other: Expression) -> Expression:
        return sp.MatrixExpr.__rsub__(self, other) if tag(kind_of(other)) == "matrix" else -(self - other)


def _require_comparable(matrix: Expression, other: Expression) -> None:
    kind = kind_of(other)
    shape = tuple(kind[1:]) if tag(kind) == "matrix" else matrix.shape if other == 0 else (1, 1)
    if any(sp.expand(size - wanted) != 0 for size, wanted in zip(shape, matrix.shape, strict=True)):
        matrix, other = (side.bare if isinstance(side, Node) else side for side in (matrix, other))
        raise ShapeError(f"{matrix} is a {describe(kind_of(matrix))}, but {other} is a {describe(kind)}")


class _Condition(Node, Boolean):
    @property
    def binary_symbols(self) -> set[Expression]:
        return set()

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self} has no truth value until it is checked; combine conditions with &, | and ~")


class _Function(Node):
    # Without these, Python and SymPy would iterate through __getitem__ for ever.
    _iterable = False
    __iter__ = None

    def __call__(self, *arguments: object) -> Expression:
        return Call(self, *arguments)

    def __getitem__(self, index: object) -> Expression:
        if isinstance(index, slice):
            return sliced(self, index)
        return Call(self, *index) if isinstance(index, tuple) else Call(self, index)


@dispatch(_Matrix, (sp.MatrixExpr, sp.Expr))
def _eval_is_eq(left: Expression, right: Expression) -> None:
    """SymPy's own rule calls any equation between a matrix and a scalar false. Its `is_eq` documents this hook."""


@dispatch(sp.Set, _Function)  # type: ignore[no-redef]
def _eval_is_eq(left: Expression, right: Expression) -> None:  # noqa: F811
    """Likewise any equation between one of its sets and one of ours."""


class _List(Node):
    _iterable = False
    __iter__ = None

    def __getitem__(self, place: object) -> Expression:
        return sliced(self, place) if isinstance(place, slice) else NODES["member"](self, place)


def sliced(sequence: Expression, ends: slice) -> Expression:
    """Z[low:high], with both ends included."""
    if ends.start is None or ends.stop is None or ends.step is not None:
        raise InvalidExpression(f"write both ends of a stretch and no step, as in {sequence}[1:n], which includes n")
    stretch: Any = NODES["stretch"]
    return stretch.of(sequence, ends.start, ends.stop)


_FLAVOURS = {
    "real": _Scalar,
    "int": _Scalar,
    "matrix": _Matrix,
    "bool": _Condition,
    "function": _Function,
    "list": _List,
}


@cache
def _flavoured(family: Any, flavour: Any) -> type[Node]:
    bases = (family,) if flavour is None else (family, flavour)
    return type(family.__name__, bases, {"family": family, "__module__": family.__module__})


def _shielded(argument: Expression) -> Expression:
    """Sum and Integral hoist each Piecewise to the top, even out of an expectation or a binder, so none is kept."""
    if not argument.has(sp.Piecewise):
        return argument
    if isinstance(argument, sp.Piecewise):
        return Cases(*(branch.args for branch in argument.args))
    return argument.func(*map(_shielded, argument.args), **({"evaluate": False} if argument.is_Relational else {}))


class Hold(Node):
    """The expression, hidden from SymPy so that it is not simplified.

    `Hold(x)/x` does not cancel, `Hold(a) > 0` is not decided, and `Hold(a + b)/2` is not multiplied out. Use it for a
    `Piecewise` in an inner `Sum` too, which SymPy would move past its index. A product or quotient with one of
    symlearn's own values, such as `X*Y/Y` for a random Y, keeps its divisor without it.

    >>> x = sp.Symbol("x", real=True)
    >>> sl.check(sp.Eq(sl.Hold(x) / x, 1)).status
    'undefined'
    """

    template = r"\left(%s\right)"

    def __new__(cls, expr: object) -> Any:
        held = expression(expr)
        return cls.build(kind_of(held), held)

    def to_term(self, forward: Forward) -> Term:
        return forward.term(self.args[0])

    @property
    def bare(self) -> Expression:
        return self.args[0]


class Cases(Node):
    """A Piecewise that SymPy leaves alone. Its arguments are pairs (value, condition)."""

    def __new__(cls, *branches: Expression) -> Any:
        pairs = [sp.Tuple(value, sp.true if when is True else condition(when, "Cases")) for value, when in branches]
        return cls.build(widened(kind_of(pairs[0][0])), *pairs)

    def to_term(self, forward: Forward) -> Term:
        return forward.cases(self)

    def _latex(self, printer: Any) -> str:
        return str(printer._print(sp.Piecewise(*self.args, evaluate=False)))


class Call(Node):
    """A function or a sequence at its arguments."""

    def __new__(cls, function: Expression, *arguments: object) -> Any:
        if isinstance(function, Call):
            function, arguments = function.args[0], (*function.args[1:], *arguments)
        values, kind = expression(arguments), kind_of(function)
        for value in values:
            if tag(kind) != "function":
                raise SortError(f"{function} is a {describe(kind_of(function))}, and cannot also take {value}")
            kind = kind[2]
        return cls.build(kind, function, *values)

    @property
    def may_lack_a_value(self) -> bool:
        return isinstance(self.args[0], Node) and self.args[0].may_lack_a_value

    def integer_parts(self) -> tuple[Expression, ...]:
        kind, found = kind_of(self.args[0]), []
        for value in self.args[1:]:
            found += [value] * (kind[1] == INTEGERS)
            kind = kind[2]
        return tuple(found)

    def to_term(self, forward: Forward) -> Term:
        result = forward.term(self.args[0])
        for value in self.args[1:]:
            result = apply(result, forward.of_sort(value, result.sort.parts[0]))
        return result

    def _sympystr(self, printer: Any) -> str:
        head, *values = map(printer._print, self.args)
        return ("%s[%s]" if self.integer_parts() == self.args[1:] else "%s(%s)") % (head, ", ".join(values))

    def latex(self, *parts: str) -> str:
        template = "{%s}_{%s}" if self.integer_parts() == self.args[1:] else r"%s\left(%s\right)"
        return template % (parts[0], ", ".join(parts[1:]))
