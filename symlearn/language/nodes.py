"""Expectation, probability, vector operations, and named groups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.logic.boolalg import BooleanAtom
from sympy.printing.latex import latex_escape

from ..kernel.build import all_of, flattened
from ..kernel.errors import ShapeError
from ..kernel.terms import BOOL, Term, make, node
from . import roles
from .errors import InvalidExpression, Unsupported, collapsed
from .kinds import REALS, TRUTHS, Expression, Kind, compound, describe, kind_of, tag, widened
from .node import Node, condition, expression, text

if TYPE_CHECKING:
    from .forward import Forward


def _value(value: object, user: str) -> Expression:
    result = expression(value)
    if tag(kind_of(result)) not in ("real", "int", "matrix"):
        way_out = ": use P or Indicator for a condition" if kind_of(result) == TRUTHS else ""
        raise InvalidExpression(f"{user} needs a scalar or a matrix, not {result}{way_out}")
    return result


def _matrix(value: object, user: str) -> Expression:
    result = expression(value)
    if tag(kind_of(result)) != "matrix":
        raise ShapeError(f"{user} needs a vector or a matrix, but {result} is a {describe(kind_of(result))}")
    return result


def _members(nest: Expression) -> list[Expression]:
    return [member for part in nest for member in _members(part)] if isinstance(nest, sp.Tuple) else [nest]


def _conditioning(given: object) -> tuple[Expression, ...]:
    if given is None:
        return ()
    result = expression(given)
    if not isinstance(result, sp.Tuple):
        return (result,)
    result = sp.Tuple(*_members(result))
    events = [kind_of(part) == TRUTHS for part in result]
    if any(events) and not all(events):
        raise InvalidExpression(f"given={given} mixes events and variables: give one event, or only variables")
    return () if not result else (sp.And(*result) if all(events) else result,)


def _conditional(value: Term, given: Term) -> Term:
    if given.sort != BOOL and any(part.op == "num" for part in flattened(given, "tuple")):
        raise Unsupported(
            "a number is given in place of a variable, as when subs reaches the X of given=X: "
            "to condition on a value, write given=Eq(X, value)"
        )
    return node("expect_given" if given.sort == BOOL else "cond", value, given)


class E(Node):
    """The expectation of a number, or of a matrix entry by entry. One that a statement contains is assumed finite.

    If `given` is a variable, a list of them, a `Stretch` or a `Sample`, it is the conditional expectation, which is
    random. If `given` is an event A, it is `E(expr * Indicator(A)) / P(A)`, which has no value if P(A) = 0.
    """

    def __new__(cls, expr: object, given: object = None) -> Any:
        value = _value(expr, "E")
        return cls.build(widened(kind_of(value)), value, *_conditioning(given))

    def to_term(self, forward: Forward) -> Term:
        value, *given = map(forward.term, self.args)
        return _conditional(value, *given) if given else node("expect", value)

    def latex(self, *parts: str) -> str:
        return r"\mathbb{E}\left[" + r" \mid ".join(parts) + r"\right]"


class P(Node):
    """The probability of an event, such as `X >= t`. `given` is as for `E`."""

    def __new__(cls, event: object, given: object = None) -> Any:
        return cls.build(REALS, condition(event, "P"), *_conditioning(given))

    def to_term(self, forward: Forward) -> Term:
        if isinstance(self.args[0], BooleanAtom):
            raise collapsed(self.args[0], "an event")
        event, *given = map(forward.term, self.args)
        return _conditional(node("indicator", event), *given) if given else node("prob", event)

    def latex(self, *parts: str) -> str:
        return r"\mathbb{P}\left(" + r" \mid ".join(parts) + r"\right)"


def _covariance_matrix(x: Expression, y: Expression) -> Expression:
    x, y = _matrix(x, "Cov"), _matrix(y, "Cov")
    if (x.shape[1], y.shape[1]) != (1, 1):
        raise ShapeError(f"Cov needs column vectors, not a {describe(kind_of(x))} and a {describe(kind_of(y))}")
    return E((x - E(x)) * (y - E(y)).T)


class Var(Node):
    """The variance of a number, or the covariance matrix of a vector."""

    op = "variance"

    def __new__(cls, X: object) -> Any:
        value = _value(X, "Var")
        return _covariance_matrix(value, value) if value.is_Matrix else cls.build(REALS, value)


class Cov(Node):
    """The covariance of two numbers, or the matrix of covariances of two vectors."""

    op = "covariance"

    def __new__(cls, X: object, Y: object) -> Any:
        x, y = _value(X, "Cov"), _value(Y, "Cov")
        return _covariance_matrix(x, y) if x.is_Matrix or y.is_Matrix else cls.build(REALS, x, y)


class Indicator(Node):
    """The number that is 1 where the condition holds, and 0 elsewhere."""

    op, template = "indicator", r"\mathbf{1}\left\{%s\right\}"

    def __new__(cls, event: object) -> Any:
        return cls.build(REALS, condition(event, "Indicator"))


class Independent(Node):
    """The condition that the variables, or tuples of them, are mutually independent."""

    def __new__(cls, X: object, Y: object, *others: object) -> Any:
        return cls.build(TRUTHS, *expression((X, Y, *others)))

    def to_term(self, forward: Forward) -> Term:
        parts = [forward.term(part) for part in self.args]
        earlier = [parts[0], *(node("tuple", *parts[:k]) for k in range(2, len(parts)))]
        return all_of(node("independent", *pair) for pair in zip(earlier, parts[1:], strict=True))

    def latex(self, *parts: str) -> str:
        return r" \perp ".join(parts)


class SameLaw(Node):
    """The condition that two variables, or tuples of them, have the same distribution."""

    op = "same_law"

    def __new__(cls, X: object, Y: object) -> Any:
        return cls.build(TRUTHS, *expression((X, Y)))


class AlmostSurely(Node):
    """The condition that the event has probability 1. Unlike the event, it is not random."""

    op, template = "almost_surely", r"%s\ \text{a.s.}"

    def __new__(cls, event: object) -> Any:
        return cls.build(TRUTHS, condition(event, "AlmostSurely"))


class Integrable(Node):
    """The condition that the expectation of X is finite."""

    op = "integrable"

    def __new__(cls, X: object) -> Any:
        return cls.build(TRUTHS, _value(X, "Integrable"))


class Dot(Node):
    """The inner product of two vectors, or of two matrices entry by entry."""

    op, template = "dot", r"\left\langle %s\right\rangle"

    def __new__(cls, u: object, v: object) -> Any:
        return cls.build(REALS, _matrix(u, "Dot"), _matrix(v, "Dot"))


class _OfMatrix(Node):
    def __new__(cls, A: object) -> Any:
        matrix = _matrix(A, cls.__name__)
        return cls.build(cls.gives(kind_of(matrix)), matrix)

    @staticmethod
    def gives(kind: Kind) -> Kind:
        return REALS


class Norm(_OfMatrix):
    """The Euclidean norm of a vector, or the Frobenius norm of a matrix."""

    op, template = "norm", r"\left\|%s\right\|"


class OpNorm(_OfMatrix):
    """The operator norm of a matrix, which is its largest singular value."""

    op, template = "opnorm", r"{\left\|%s\right\|_{\mathrm{op}}}"


class Rank(_OfMatrix):
    """The rank of a matrix."""

    op = "rank"


class Pinv(_OfMatrix):
    """The Moore-Penrose pseudoinverse."""

    op, template = "pinv", r"{\left(%s\right)^{\dagger}}"

    @staticmethod
    def gives(kind: Kind) -> Kind:
        return compound("matrix", kind[2], kind[1])


class PositiveSemidefinite(_OfMatrix):
    """The condition that the matrix is symmetric and has no negative eigenvalue.

    SymPy's `Q.positive_definite(A)` likewise includes here that A is symmetric.
    """

    op, template = "positive_semidefinite", r"%s \succeq 0"

    @staticmethod
    def gives(kind: Kind) -> Kind:
        return TRUTHS


class Named(Node):
    """An expression `expr` that stays together, and prints with its `label` under a brace.

    A label such as `"$V$"` or `"$J(w)$"` prints in place of the expression, and is defined once among the hypotheses.
    After `.subs(w, v)` the second prints as J(v).
    """

    def __new__(cls, label: object, expr: object) -> Any:
        held = expression(expr)
        return cls.build(kind_of(held), text(label), held)

    @property
    def label(self) -> str:
        return str(self.args[0].name)

    @property
    def expr(self) -> Expression:
        return self.args[1]

    def to_term(self, forward: Forward) -> Term:
        return roles.named((roles.GROUP, self.label), forward.term(self.expr))

    def _sympystr(self, printer: Any) -> str:
        return f"Named({self.label!r}, {printer._print(self.expr)})"

    def _latex(self, printer: Any) -> str:
        return rf"{{\underbrace{{{printer._print(self.expr)}}}_{{\text{{{latex_escape(self.label)}}}}}}}"


class Operation(Node):
    """Any kernel operator, for the terms that have no other spelling."""

    def __new__(cls, op: object, data: Expression, kind: Kind, *args: Expression) -> Any:
        return cls.build(kind, text(op), data, kind, *args)

    def to_term(self, forward: Forward) -> Term:
        op, data, _, *args = self.args
        return make(op.name, tuple(map(forward.term, args)), forward.data(op.name, data))

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({', '.join(map(printer._print, self.args[3:]))})"

    def _latex(self, printer: Any) -> str:
        parts = ", ".join(map(printer._print, self.args[3:]))
        return rf"\operatorname{{{latex_escape(self.args[0].name)}}}\left({parts}\right)"
