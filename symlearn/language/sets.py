"""Sets, their cardinality, and sums over them. A set is a function whose values are conditions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import sympy as sp
from sympy.core.symbol import Str

from ..kernel.binding import bind, lam
from ..kernel.build import all_of, eq
from ..kernel.terms import Term, node
from ..theories.sets import subsets
from .binders import OverSet, Ranging
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, TRUTHS, Expression, Kind, functions, kind_of, shaped, widened
from .membership import (
    combination,
    combined_kind,
    is_set,
    member,
    member_kind,
    predicate,
    related,
    relation,
    value_kind,
)
from .node import Node, condition, expression
from .symbols import integer_symbols
from .variables import OBJECT, Origin, Variable

if TYPE_CHECKING:
    from .forward import Forward

_SIGNS = {"union": ("|", r"\cup"), "intersection": ("&", r"\cap"), "difference": ("-", r"\setminus")}


def as_set(value: object) -> Expression:
    """A Python set or range will do."""
    if isinstance(value, set | frozenset | range):
        return sp.Range(value.start, value.stop, value.step) if isinstance(value, range) else sp.FiniteSet(*value)
    result = expression(value)
    member_kind(result)
    return result


def _operation(name: str, *, reflected: bool = False) -> Any:
    return lambda self, other: Combination(Str(name), *[self, as_set(other)][:: -1 if reflected else 1])


class SetNode(Node):
    """A set, with `|`, `&` and `-` for union, intersection and difference."""

    __or__, __ror__ = _operation("union"), _operation("union", reflected=True)
    __and__, __rand__ = _operation("intersection"), _operation("intersection", reflected=True)
    __sub__, __rsub__ = _operation("difference"), _operation("difference", reflected=True)

    def contains(self, value: object) -> Expression:
        """The condition that the value is a member."""
        return In(value, self)

    def __contains__(self, value: object) -> NoReturn:
        raise InvalidExpression(f"`in` gives a Python bool: write {self}.contains({value})")


class In(Node):
    def __new__(cls, value: object, domain: object) -> Any:
        return cls.build(TRUTHS, as_set(value) if isinstance(value, set | range) else expression(value), as_set(domain))

    def to_term(self, forward: Forward) -> Term:
        value, domain = self.args
        kind = member_kind(domain)
        if is_set(value) and kind[2:] == (TRUTHS,):
            part = predicate(forward, value, kind[1])  # of a set of reals, this may keep only the integers
            if kind[1] == INTEGERS and combined_kind("union", [value, sp.S.Integers]) != INTEGERS:
                return relation(forward, "⊆", value, sp.S.Integers) & member(forward, part, domain)
            return member(forward, part, domain)
        return member(forward, forward.scalar(value) if widened(kind) == REALS else forward.term(value), domain)

    def _sympystr(self, printer: Any) -> str:
        return "{1}.contains({0})".format(*map(printer._print, self.args))

    def latex(self, *parts: str) -> str:
        return r" \in ".join(parts)


class IsFinite(Origin):
    def __new__(cls) -> Any:
        return cls.build(OBJECT)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return [node("finite", _as_lambda(variable))]


class Within(Origin):
    def __new__(cls, whole: Expression) -> Any:
        return cls.build(OBJECT, whole)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return [related("⊆", _as_lambda(variable), predicate(forward, self.args[0]))]


def _as_lambda(variable: Term) -> Term:
    return lam(variable.sort.parts[0], lambda x: node("apply", variable, x), "x")


class SetVariable(SetNode, Variable):
    pass


def Set(name: str, of: Expression = None, *, finite: bool = False) -> Expression:
    """An arbitrary set, which may be empty.

    Its members are reals by default. `of` is a set that contains it, such as `sp.Integers`, a size for vectors, or a
    `Space`. `finite=True` is a hypothesis.

    Sets have `A | B`, `A & B`, `A - B`, `A.contains(x)` and `Eq(A, B)`, and `(x, A)` is a domain for `ForAll` and the
    other binders. A `HypothesisClass` is a set. So are SymPy's `FiniteSet`, `Interval` and `Range`, which leaves out
    its upper end, and SymPy's `Union`, `Intersection` and `Complement` of these.

    >>> A, B = sl.Set("A", finite=True), sl.Set("B", finite=True)
    >>> sl.evaluate(sl.Card(A | B), {A: {1, 2}, B: {2, 5}})
    3.0
    """
    origins = [IsFinite()] * bool(finite)
    if not isinstance(of, set | frozenset | range) and not (isinstance(of, sp.Basic) and is_set(of)):
        return SetVariable(name, functions(shaped(of), TRUTHS), False, *origins)
    origins += [] if of is sp.S.Integers or of is sp.S.Reals else [Within(as_set(of))]
    return SetVariable(name, functions(member_kind(as_set(of)), TRUTHS), False, *origins)


def Listing(name: str, of: object) -> Expression:
    """A sequence `e[k]` of things of the same kind as the members of the set `of`.

    If A is finite, a proof can `Choose` one with `Eq(A, SetOf(e[k], (k, 1, Card(A))))`.
    """
    return Variable(name, functions(INTEGERS, member_kind(as_set(of))))


class Combination(SetNode):
    """A union, an intersection or a difference."""

    def __new__(cls, operation: Expression, *sets: Expression) -> Any:
        return cls.build(functions(combined_kind(operation.name, sets), TRUTHS), operation, *sets)

    @property
    def letter(self) -> str:
        return str(getattr(self.args[1], "letter", ""))

    def to_term(self, forward: Forward) -> Term:
        operation, *sets = self.args
        sort = forward.sort(member_kind(self))
        return lam(sort, lambda x: combination(forward, x, operation.name, sets), self.letter or "x")

    def _sympystr(self, printer: Any) -> str:
        return f"({f' {_SIGNS[self.args[0].name][0]} '.join(map(printer._print, self.args[1:]))})"

    def _latex(self, printer: Any) -> str:
        return rf"\left({f' {_SIGNS[self.args[0].name][1]} '.join(map(printer._print, self.args[1:]))}\right)"


class SetOf(SetNode, Ranging):
    """The set of the values of an expression over a domain, which is written as for `ForAll`.

    `SetOf(f(x), (x, A))` is {f(x) : x ∈ A}, and `SetOf(i, (i, 1, n), where=a[i] > 0)` is {i ∈ {1, …, n} : aᵢ > 0}. The
    set is random if its condition is.
    """

    def __new__(cls, expr: object, domain: Expression, *, where: object = None) -> Any:
        body = expression(expr)
        is_own = isinstance(body, sp.Tuple) and len(body) == 2 and kind_of(body[1]) == TRUTHS
        body = body if is_own else sp.Tuple(body, sp.true if where is None else condition(where, "where="))
        blank = cls.over(functions(REALS, TRUTHS), body, _with_sets(domain))
        (value, _), variable = blank.body, blank.variable
        counts = blank.over_integers or variable in integer_symbols(blank.body)
        members = value_kind(value.xreplace({variable: sp.Dummy(integer=True)}) if counts else value)
        return cls.build(functions(members, TRUTHS), *blank.args)

    @property
    def letter(self) -> str:
        """For a member."""
        return str(self.variable.name) if self.body[0] == self.variable else "y"

    def to_term(self, forward: Forward) -> Term:
        value, allowed = self.body
        sort = forward.sort(member_kind(self))

        def converted(_: Expression) -> Term:
            return node("tuple", forward.of_sort(value, sort), forward.term(allowed))

        x, inside, both = self.opened(forward, converted)
        (item, said), name = both.args, self.variable.name
        if item == x and x.sort == sort:
            return bind(x, all_of([inside, said]), name)
        return lam(sort, lambda y: node("exists", bind(x, all_of([inside, said, eq(y, item)]), name)), "y")

    def _sympystr(self, printer: Any) -> str:
        value, allowed = map(printer._print, self.body)
        where = "" if self.body[1] is sp.true else f", where={allowed}"
        return f"SetOf({value}, {printer._print(self.written()[1])}{where})"

    def _latex(self, printer: Any) -> str:
        value, allowed = map(printer._print, self.body)
        said = [self.latex_domain(printer), *[allowed] * (self.body[1] is not sp.true)]
        return rf"\left\{{{value} : {', '.join(said)}\right\}}"


def _with_sets(domain: Expression) -> Expression:
    is_pair = isinstance(domain, tuple | list | sp.Tuple) and len(domain) == 2
    return (domain[0], as_set(domain[1])) if is_pair else domain


class Subsets(SetNode):
    """The set of all the subsets of a set."""

    template = r"2^{%s}"
    letter = "B"

    def __new__(cls, whole: object) -> Any:
        return cls.build(functions(functions(member_kind(as_set(whole)), TRUTHS), TRUTHS), as_set(whole))

    def to_term(self, forward: Forward) -> Term:
        return subsets(predicate(forward, self.args[0]))


class _OfSet(Node):
    result: Kind

    def __new__(cls, members: object) -> Any:
        return cls.build(cls.result, as_set(members))

    def to_term(self, forward: Forward) -> Term:
        return node(self.op, predicate(forward, self.args[0]))


class Finite(_OfSet):
    """The condition that a set has finitely many members."""

    op, result, template = "finite", TRUTHS, r"%s \text{ is finite}"


class Card(_OfSet):
    """The number of a set's members. It has no value if the set is infinite.

    Equal members count once, and functions are equal if they agree everywhere. So `Card(HypothesisClass.finite(n))` may
    be less than n.
    """

    op, result, template = "card", INTEGERS, r"\left|%s\right|"
    may_lack_a_value = True


class Subset(Node):
    """The condition that each member of `part` is in `whole`."""

    def __new__(cls, part: object, whole: object) -> Any:
        combined_kind("union", sets := (as_set(part), as_set(whole)))
        return cls.build(TRUTHS, *sets)

    def to_term(self, forward: Forward) -> Term:
        return relation(forward, "⊆", *self.args)

    def latex(self, *parts: str) -> str:
        return r" \subseteq ".join(parts)


class SumOver(OverSet):
    """The sum of a scalar over `(x, A)` or `(i, low, high)`, keeping only the terms at which `where` holds.

    Each member counts once. It has no value if the set is infinite.
    """

    op, template = "set_sum", r"\left(\sum_{%s} %s\right)"
    may_lack_a_value = True

    def __new__(cls, expr: object, domain: Expression, *, where: object = None) -> Any:
        if where is not None and isinstance(domain, tuple | list | sp.Tuple) and domain:
            domain, where = (domain[0], SetOf(domain[0], domain, where=where)), None
        return super().__new__(cls, expr, _with_sets(domain), where=where)
