"""A finite stretch of a sequence as one value, and what is said of functions of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from ..kernel.errors import SortError
from .binders import ForAll, OverRange
from .callables import abstracted
from .definitions import by_own_printer, standard
from .errors import InvalidExpression
from .kinds import INTEGERS, TRUTHS, Expression, Kind, compound, describe, functions, kind_of, shaped, tag, widened
from .node import Call, Cases, Node, expression
from .variables import Head, Variable, symbol_of, unused


def _widened(kind: Kind) -> Kind:
    return compound("tuple", *map(_widened, kind[1:])) if tag(kind) == "tuple" else widened(kind)


class Stretch(OverRange):
    """The list of the values of an expression over `(i, low, high)`, as one value. It may be empty.

    For a sequence or a `Sample`, `Z[1:n]` is `Stretch(Z[i], (i, 1, n))`, so both ends are included and `Z[1:0]` is
    empty. You can apply a function to a stretch, as in `f(Z[1:n])`, or condition on it. `f(S)` is a function of all the
    examples of a sample. In a simulation, a Python function gets a stretch as an array with a row for each member.
    """

    op = "stretch"

    def __new__(cls, expr: object, limits: Expression) -> Any:
        if not isinstance(limits, tuple | list | sp.Tuple) or len(limits) != 3:
            raise InvalidExpression(f"Stretch runs over (i, low, high), not over {limits}")
        body = expression(expr)
        return cls.bind(compound("list", _widened(kind_of(body))), body, *limits)

    @classmethod
    def of(cls, sequence: Expression, low: object, high: object) -> Expression:
        if tag(kind_of(sequence)) == "function" and kind_of(sequence)[1] != INTEGERS:
            raise SortError(f"only a sequence has a stretch, and {sequence} is a {describe(kind_of(sequence))}")
        ends = expression((low, high))
        index = unused("j", INTEGERS, sequence, ends)
        return cls(sequence[index], (index, *ends))

    def _sympystr(self, printer: Any) -> str:
        low, high = map(printer._print, self.outside)
        is_member = isinstance(self.body, Call) and self.body.args[1:] == (self.variable,)
        if is_member and isinstance(self.body.args[0], Variable):
            return f"{printer._print(self.body.args[0])}[{low}:{high}]"
        return super()._sympystr(printer)

    def _latex(self, printer: Any) -> str:
        return by_own_printer(self)


def _stretch(value: object, user: str) -> Expression:
    found = expression(getattr(value, "examples", value))
    if not isinstance(found, Stretch):
        raise InvalidExpression(f"{user} needs a Sample or a stretch such as Z[1:n], not {found}")
    return found


def Replaced(sample: object, index: object, value: object) -> Expression:
    """The `Stretch` or `Sample` with `value` for its member at `index`. An index out of range changes nothing."""
    whole, place, member = _stretch(sample, "Replaced"), expression(index), expression(value)
    if _widened(kind_of(member)) != (wanted := kind_of(whole)[1]):
        raise SortError(
            f"each member of {sample} is a {describe(wanted)}, but {member} is a {describe(kind_of(member))}"
        )
    j = unused("j", INTEGERS, whole, place, member)
    body = Cases((member, sp.Eq(j, place, evaluate=False)), (whole.body.xreplace({whole.variable: j}), True))
    return Stretch(body, (j, *whole.outside))


class Member(Node):
    """The member of a list at a place, which is counted from 1."""

    op = "member"

    def __new__(cls, whole: Expression, place: object) -> Any:
        return cls.build(kind_of(whole)[1], whole, expression(place))

    @property
    def may_lack_a_value(self) -> bool:
        return True

    def integer_parts(self) -> tuple[Expression, ...]:
        return (self.args[1],)

    def _sympystr(self, printer: Any) -> str:
        return "{}[{}]".format(*map(printer._print, self.args))

    def latex(self, *parts: str) -> str:
        return "{{{}}}_{{{}}}".format(*parts)


class FunctionOf(Node):
    """The condition that X is almost surely a fixed function of W, which may be a tuple, a stretch or a sample."""

    op = "determined"

    def __new__(cls, X: object, W: object) -> Any:
        return cls.build(TRUTHS, *expression([getattr(part, "examples", part) for part in (X, W)]))

    def latex(self, *parts: str) -> str:
        return r"{} \text{{ is a function of }} {}".format(*parts)


@standard(words="#f has differences bounded by #c in its #n arguments")
def bounded_differences(f: Expression, c: Expression, n: Expression) -> Expression:
    members = kind_of(f)[1][1]
    z, x, i = Variable("z", functions(INTEGERS, members)), symbol_of("x", members), symbol_of("i", INTEGERS)
    return ForAll(ForAll(ForAll(abs(f(z[1:n]) - f(Replaced(z[1:n], i, x))) <= c[i], x), z), (i, 1, n))


def BoundedDifferences(f: Callable[..., Any], c: object, n: object, shape: Expression = None) -> Expression:
    """The condition that f changes by at most `c[i]` when the i-th of its n arguments is replaced.

    f is a function of a `Stretch`. `c` is a sequence or one number. `shape` is that of each argument, as for
    `IIDSequence`.
    """
    takes = compound("list", shaped(shape))
    is_symbol = isinstance(f, sp.FunctionClass)
    function = Head(f(Variable("z", takes))) if is_symbol else abstracted(f, {"z": takes})
    is_sequence = isinstance(c, sp.IndexedBase) or tag(kind_of(expression(c))) == "function"
    return bounded_differences(function, c if is_sequence else abstracted(lambda i: c, {"i": INTEGERS}), n)
