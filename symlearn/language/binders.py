"""The nodes that bind a variable. The arguments of each are a body and a tuple (variable, *what lies outside)."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

from ..kernel.binding import bind
from ..kernel.build import TRUE, all_of
from ..kernel.errors import ShapeError
from ..kernel.terms import INT, Term, node
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, TRUTHS, Expression, Kind, describe, functions, kind_of, tag, widened
from .membership import is_set, member_kind
from .node import Call, Node, condition, expression
from .variables import Assumed, Head, Variable, arguments_of, is_random, unused_name

if TYPE_CHECKING:
    from .forward import Forward

Rule: TypeAlias = Mapping[Expression, Expression]


def require_bindable(symbol: Expression) -> None:
    if not isinstance(symbol, sp.Symbol | sp.MatrixSymbol | Variable):
        raise InvalidExpression(f"only a symbol can be a bound variable, not {symbol}")
    if is_random(symbol):
        raise InvalidExpression(f"{symbol} is random, and cannot be a bound variable: use an ordinary symbol")


def _renamed(symbol: Expression, *expressions: Expression) -> Expression:
    name = unused_name(symbol.name, *expressions)
    return sp.Symbol(name, **symbol.assumptions0) if symbol.is_Symbol else symbol.func(name, *symbol.args[1:])


def _first_class(body: Expression, symbol: Expression) -> tuple[Expression, Expression]:
    """The body and its variable, with a Variable in place of a Function or an IndexedBase."""
    if not isinstance(symbol, UndefinedFunction | sp.IndexedBase):
        return body, expression(symbol)

    def is_use(part: Expression) -> bool:
        return isinstance(part, AppliedUndef | sp.Indexed) and Head(part).symbol == symbol

    heads = {Head(use) for use in body.find(is_use)}
    if len(heads) != 1:
        raise InvalidExpression(f"{symbol} is bound, so {body} must use it, and always with arguments of one kind")
    head = heads.pop()
    variable = Variable(head.name, kind_of(head), is_random(head), Assumed(*sorted(head.assumed.items())))
    body = body.xreplace({head: variable})  # where a definition takes it whole
    return body.replace(is_use, lambda use: Call(variable, *arguments_of(use))), variable


class Binder(Node):
    @classmethod
    def bind(cls, kind: Kind, body: Expression, variable: Expression, *outside: object) -> Any:
        body, variable = _first_class(body, variable)
        require_bindable(variable)
        return cls.build(kind, body, sp.Tuple(variable, *map(expression, outside)))

    @property
    def body(self) -> Expression:
        return self.args[0]

    @property
    def variable(self) -> Expression:
        return self.args[1][0]

    @property
    def outside(self) -> tuple[Expression, ...]:
        return tuple(self.args[1][1:])

    @property
    def free_symbols(self) -> set[Expression]:
        inside = set(self.body.free_symbols) - {self.variable}
        return inside.union(*(part.free_symbols for part in self.outside))

    def _eval_subs(self, old: Expression, new: Expression) -> Expression:
        return self._replaced({old: new}, lambda part, rule: part._subs(old, new) if rule else part)

    def _xreplace(self, rule: Any) -> tuple[Expression, bool]:
        # Calling a Lambda and a simultaneous subs both come here.
        if not isinstance(rule, Mapping) or self in rule:
            return super()._xreplace(rule)  # type: ignore[no-any-return]
        result = self._replaced(rule, lambda part, rule: part.xreplace(rule))
        return result, result is not self

    def _replaced(self, rule: Rule, replace: Callable[[Expression, Rule], Expression]) -> Expression:
        """With the rule applied, but not to the bound variable, which is renamed if it would capture a value."""
        body, variable = self.body, self.variable

        def mentions(part: Expression) -> bool:
            return isinstance(part, sp.Basic) and variable in part.free_symbols

        inside = {old: new for old, new in rule.items() if not mentions(old)}
        if any(mentions(new) and body.has(old) for old, new in inside.items()):
            variable = _renamed(variable, body, *(new for new in inside.values() if isinstance(new, sp.Basic)))
            body = body._subs(self.variable, variable)
        variable = variable if variable.is_Symbol else replace(variable, inside)
        parts = replace(body, inside), variable, *(replace(part, rule) for part in self.outside)
        if all(map(operator.is_, parts, (self.body, *self.args[1]))):
            return self
        return self.func(parts[0], sp.Tuple(*parts[1:]))


class Abstraction(Binder):
    """The function that takes the variable to the body. Its argument's kind is stated, or is that of the variable."""

    def __new__(cls, body: object, variable: Expression) -> Any:
        symbol, *stated = variable if isinstance(variable, tuple | sp.Tuple) else (variable,)
        value, symbol = _first_class(expression(body), symbol)
        kind = stated[0] if stated else kind_of(symbol)
        return cls.bind(functions(kind, widened(kind_of(value))), value, symbol, kind)

    def to_term(self, forward: Forward) -> Term:
        return forward.function(self.variable, forward.sort(self.outside[0]), self.body)

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.variable)} -> {printer._print(self.body)})"

    def _latex(self, printer: Any) -> str:
        return rf"\left({printer._print(self.variable)} \mapsto {printer._print(self.body)}\right)"


def _in_range(index: Term, low: Expression, high: Expression, forward: Forward) -> Term:
    above = [] if low == -sp.oo else [forward.integer(low) <= index]
    return all_of(above if high == sp.oo else [*above, index <= forward.integer(high)])


class Ranging(Binder):
    """The variable ranges over everything, over the integers (i, low, high), or over a set or class (h, H)."""

    @classmethod
    def over(cls, kind: Kind, body: Expression, domain: Expression) -> Any:
        limits = tuple(domain) if isinstance(domain, tuple | list | sp.Tuple) else (domain,)
        if not 1 <= len(limits) <= 3:
            raise InvalidExpression(f"{cls.__name__} ranges over x, (i, low, high) or (h, H), not over {domain}")
        return cls.bind(kind, body, *limits)

    def integer_parts(self) -> tuple[Expression, ...]:
        return self.outside if len(self.outside) == 2 else ()

    @property
    def over_integers(self) -> bool:
        """Whether the domain makes the variable an integer. SymPy's lists and sets of numbers do not."""
        if len(self.outside) != 1:
            return bool(self.outside)
        (domain,) = self.outside
        is_own = is_set(domain) and (isinstance(domain, sp.Range) or not isinstance(domain, sp.Set))
        return bool(is_own and self.variable.is_Symbol and member_kind(domain) == INTEGERS)

    def _plainly_counts(self, forward: Forward) -> bool:
        """Whether the variable is meant to be an integer: (x, 0, 1) might be an interval, as in an Integral."""
        symbol = self.variable
        if symbol in forward.integers_in(self.body) or (symbol.is_Symbol and symbol.is_integer):
            return True
        undeclared = symbol.is_Symbol and not symbol.is_real
        return undeclared and any(end.is_integer and end.free_symbols for end in self.outside)

    def opened(self, forward: Forward, convert: Callable[[Expression], Term]) -> tuple[Term, Term, Term]:
        """A variable, the condition that it is in the set, and the converted body at it."""
        ranged = len(self.outside) == 2
        if ranged and not self._plainly_counts(forward):
            raise InvalidExpression(
                f"{self.args[1]} ranges over integers, but {self.variable} is not declared one: declare it "
                f"integer=True, or write ({self.variable}, Interval(low, high))"
            )
        sort = INT if self.over_integers else forward.bound_sort(self.variable, self.body)
        with forward.binding(self.variable, sort) as x:
            body = convert(self.body)
            assumed = [] if ranged else forward.hypotheses(self.variable, x)
        if ranged:
            return x, _in_range(x, self.outside[0], self.outside[1], forward), body
        return x, all_of([*assumed, *(forward.member(x, domain) for domain in self.outside)]), body

    def written(self) -> tuple[Expression, ...]:
        return self.body, self.args[1] if self.outside else self.variable

    def latex_domain(self, printer: Any) -> str:
        return ("%s", r"%s \in %s", r"%s = %s, \dots, %s")[len(self.outside)] % tuple(map(printer._print, self.args[1]))

    def _latex(self, printer: Any) -> str:
        domain, body = self.latex_domain(printer), printer._print(self.body)
        return (self.template or rf"\left(\operatorname*{{{self.op}}}_{{%s}} %s\right)") % (domain, body)


class _Quantifier(Ranging):
    connective: ClassVar[str]  # between being in the set and the condition

    def __new__(cls, claim: object, domain: Expression) -> Any:
        return cls.over(TRUTHS, condition(claim, cls.__name__), domain)

    def to_term(self, forward: Forward) -> Term:
        x, inside, body = self.opened(forward, forward.term)
        restricted = body if inside == TRUE else node(self.connective, inside, body)
        return node(self.op, bind(x, restricted, self.variable.name))


class ForAll(_Quantifier):
    """The condition that the claim holds throughout the domain, which is one of:

    - `x`: every number, matrix, sequence or function that meets the symbol's assumptions.
    - `(x, A)`: those of them in a set or a class, such as `Interval(0, 1)`.
    - `(i, low, high)`: the integers from `low` to `high`, whatever the assumptions of `i`. So that it is not mistaken
      for an interval, `i` must be used as an index or be declared `integer=True`. A plain symbol will also do if an end
      has a symbol that is so declared.

    The bound variable cannot be random.
    """

    op, connective, template = "forall", "implies", r"\left(\forall %s:\ %s\right)"


class Exists(_Quantifier):
    """The condition that the claim holds somewhere in the domain, which is written as for `ForAll`.

    "X ≤ M for some M" has two readings, so `Exists` of a number, matrix, sequence or function round something random is
    refused. Write `Exists(AlmostSurely(X <= M), M)` for a constant, or `AlmostSurely(Exists(X <= M, M))` for a value
    that depends on the outcome. A predictor that is judged only on a sample, as in `Exists(L(h) < R(h), (h, H))`, is
    allowed, and may depend on that sample.
    """

    op, connective, template = "exists", "and", r"\left(\exists %s:\ %s\right)"


class OverSet(Ranging):
    """The base for an operator that takes "lambda lambda": a scalar, and the set over which its variable ranges."""

    def __new__(cls, expr: object, domain: Expression, *, where: object = None) -> Any:
        if where is not None:
            if isinstance(domain, tuple | list | sp.Tuple):
                raise InvalidExpression(f"with where=, give the variable alone, not {domain}")
            domain = domain, Abstraction(condition(where, "where="), domain)
        return cls.over(REALS, expression(expr), domain)

    def to_term(self, forward: Forward) -> Term:
        x, inside, body = self.opened(forward, forward.scalar)
        return node(self.op, bind(x, body, self.variable.name), bind(x, inside, self.variable.name))


class Inf(OverSet):
    """The infimum, which need not be attained. It has no value on a set that is empty or unbounded below.

    The domain is written as for `ForAll`, or is a variable alone with a condition in `where`.
    """

    op, template = "inf", r"\left(\inf_{%s} %s\right)"


class Sup(OverSet):
    """The supremum, written as for `Inf`. It has no value on a set that is empty or unbounded above."""

    op, template = "sup", r"\left(\sup_{%s} %s\right)"


class OverRange(Binder):
    """The base for an operator that takes "lambda int int", and gives what its body does."""

    sign: ClassVar[str] = ""  # in LaTeX, if it is not the operator's name

    def __new__(cls, expr: object, limits: Expression) -> Any:
        if not isinstance(limits, tuple | list | sp.Tuple) or len(limits) != 3:
            raise InvalidExpression(f"{cls.__name__} runs over (i, low, high), not over {limits}")
        body = expression(expr)
        return cls.bind(widened(kind_of(body)), body, *limits)

    def integer_parts(self) -> tuple[Expression, ...]:
        return self.outside

    def to_term(self, forward: Forward) -> Term:
        return node(self.op, forward.function(self.variable, INT, self.body), *map(forward.integer, self.outside))

    def _latex(self, printer: Any) -> str:
        body, index, low, high = map(printer._print, (self.body, *self.args[1]))
        sign = self.sign or rf"\operatorname*{{{self.op}}}"
        return rf"\left({sign}_{{{index}={low}}}^{{{high}}} \left({body}\right)\right)"


class MatrixSum(OverRange):
    """A sum of vectors or matrices over `(i, low, high)`. Unlike SymPy's `Sum`, it is itself a matrix expression."""

    op, sign = "sum", r"\sum"

    def __new__(cls, expr: object, limits: Expression) -> Any:
        if tag(kind_of(expression(expr))) != "matrix":
            raise ShapeError(f"MatrixSum adds vectors or matrices, but {expr} is a scalar: use Sum")
        return super().__new__(cls, expr, limits)


class Grad(Binder):
    """The gradient of a scalar in a vector or matrix variable, whose shape it has.

    It is taken at the variable, or at the point `at`, and has no value at a kink. Use it in place of SymPy's `diff`,
    which can be wrong for matrices. SymPy's `Derivative` serves for a number, one entry of a matrix, or one member of a
    sequence.
    """

    def __new__(cls, expr: object, variable: Expression, *, at: object = None) -> Any:
        symbol, point = variable if isinstance(variable, sp.Tuple) else (variable, variable if at is None else at)
        kind, body = kind_of(symbol), expression(expr)
        if tag(kind) != "matrix":
            raise ShapeError(f"Grad needs a vector or matrix variable, but {symbol} is a scalar: use Derivative")
        if body.is_Matrix and body.shape != (1, 1):
            raise ShapeError(f"Grad needs a scalar, but {body} is a {describe(kind_of(body))}")
        return cls.bind(kind, body, symbol, point)

    def to_term(self, forward: Forward) -> Term:
        return forward.gradient(self.body, self.variable, *self.outside)

    def _sympystr(self, printer: Any) -> str:
        body, variable, point = map(printer._print, (self.body, *self.args[1]))
        return f"Grad({body}, {variable}{'' if point == variable else f', at={point}'})"

    def _latex(self, printer: Any) -> str:
        body, variable, point = map(printer._print, (self.body, *self.args[1]))
        gradient = rf"\nabla_{{{variable}}} \left({body}\right)"
        return gradient if point == variable else rf"\left. {gradient} \right|_{{{variable} = {point}}}"
