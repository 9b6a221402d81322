"""Random variables, sequences, and variables that stand for functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from ..kernel.binding import apply, lam
from ..kernel.build import forall
from ..kernel.terms import INT, Term, node, num
from .assumptions import facts
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, TRUTHS, Expression, Kind, compound, functions, kind_of, matrices, shaped, widened
from .node import PRECEDENCE, Node, Uncancelled, text

if TYPE_CHECKING:
    from .forward import Forward

OBJECT = compound("object")


class RandomVariable(Uncancelled, sp.Symbol):
    """A real random variable. It has an arbitrary law, and may depend on others, unless a hypothesis says otherwise.

    Assumptions such as `nonnegative=True` hold almost surely. `law` is a named law, such as `Normal(0, 1)`, and cannot
    be given with assumptions: see `HasLaw`. Variables of `sympy.stats` are refused in a claim, because SymPy takes them
    to be independent.
    """

    _op_priority = sp.Expr._op_priority + PRECEDENCE

    def __new__(cls, name: str, *, law: object = None, **assumptions: bool) -> Any:
        if law is not None:
            return Variable(name, REALS, True, *_with_law(law, None, assumptions))
        return super().__new__(cls, text(name).name, **{"real": True, **assumptions})

    def as_dummy(self) -> Expression:
        return self  # a Dummy would not be random


class NamedObject(Node):
    """A node that prints as its `name`."""

    def _sympystr(self, printer: Any) -> str:
        return str(self.name)

    def _latex(self, printer: Any) -> str:
        return str(printer._print(sp.Symbol(self.name)))


class Origin(Node):
    """What a variable comes from, and so what is known of it."""

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return []

    def parameters(self) -> set[Expression]:
        """The symbols on which the variable's value depends."""
        return set(self.free_symbols)


class LawOrigin(Origin):
    """The base of the named laws."""


def _with_law(law: object, shape: Expression, assumptions: dict[str, bool]) -> list[Origin]:
    if law is None:
        return []
    if not isinstance(law, LawOrigin):
        raise InvalidExpression(f"law= takes one of symlearn's laws, such as Normal(0, 1), not {law!r}")
    if shape is not None or assumptions:
        raise InvalidExpression(f"{law} says all about one real number, so give no shape or assumption with it")
    return [law]


class Assumed(Origin):
    """SymPy assumptions on each value of a variable, as pairs (name, truth)."""

    def __new__(cls, *pairs: Expression) -> Any:
        return cls.build(OBJECT, *(sp.Tuple(text(name), truth) for name, truth in pairs))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return facts(variable, {name.name: bool(truth) for name, truth in self.args})


class Independence(Origin):
    """That a sequence's terms are independent and, if the argument is true, have one law."""

    def __new__(cls, identical: Expression) -> Any:
        return cls.build(OBJECT, sp.sympify(identical))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        mutual = node("mutual", lam(INT, lambda i: apply(variable, i), "i"))
        alike = forall(INT, lambda i: node("same_law", apply(variable, i), apply(variable, num(1))), "i")
        return [mutual, alike] if self.args[0] else [mutual]


class Variable(NamedObject):
    """A variable of any kind, with its origins."""

    is_symbol = True

    def __new__(cls, name: object, kind: Kind, random: object = False, *origins: Origin) -> Any:
        return cls.build(kind, text(name), kind, sp.sympify(random), *origins)

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def random(self) -> bool:
        return bool(self.args[2])

    @property
    def origins(self) -> tuple[Origin, ...]:
        return tuple(self.args[3:])

    @property
    def free_symbols(self) -> set[Expression]:
        return {self}.union(*(part.free_symbols for part in self.args))

    def to_term(self, forward: Forward) -> Term:
        return forward.variable(self)


class Head(NamedObject):
    """A SymPy Function or IndexedBase by itself. It is kept applied to zeros, which show what it takes."""

    def __new__(cls, applied: Expression) -> Any:
        if isinstance(applied, sp.Indexed):
            takes = [INTEGERS] * len(applied.indices)
            blank = applied.base[(0,) * len(takes)]
        else:
            takes = [widened(kind_of(argument)) for argument in arguments_of(applied)]
            blank = applied.func(*(0 if kind == REALS else _blank_matrix(applied, kind) for kind in takes))
        return cls.build(functions(*takes, INTEGERS if blank.is_integer else REALS), blank)

    @property
    def symbol(self) -> Expression:
        return self.args[0].base if isinstance(self.args[0], sp.Indexed) else self.args[0].func

    @property
    def name(self) -> str:
        return str(self.symbol.name)

    @property
    def assumed(self) -> dict[str, bool]:
        known = self.symbol.assumptions0 if isinstance(self.args[0], sp.Indexed) else self.symbol.default_assumptions
        return {name: truth for name, truth in known.items() if truth is not None}

    def at(self, *arguments: Expression) -> Expression:
        return self.symbol[arguments] if isinstance(self.args[0], sp.Indexed) else self.symbol(*arguments)

    def to_term(self, forward: Forward) -> Term:
        return forward.variable(self)


def _blank_matrix(applied: Expression, kind: Kind) -> Expression:
    if kind[0] in (Str("space"), Str("list")):
        return Variable("0", kind)
    if kind[0] != Str("matrix"):
        raise InvalidExpression(f"the arguments of {applied} must be scalars, matrices, stretches or points of a space")
    return sp.ZeroMatrix(*kind[1:])


def arguments_of(applied: Expression) -> tuple[Expression, ...]:
    """A Sample stands for the stretch of all its examples."""
    written = applied.indices if isinstance(applied, sp.Indexed) else applied.args
    return tuple(getattr(argument, "examples", argument) for argument in written)


def is_random(symbol: Expression) -> bool:
    if isinstance(symbol, Head):
        return isinstance(getattr(symbol.symbol, "label", None), RandomVariable)
    return symbol.random if isinstance(symbol, Variable) else isinstance(symbol, RandomVariable)


def parameters_of(symbol: Expression) -> set[Expression]:
    """The other symbols on which a symbol's value depends."""
    return set().union(*(origin.parameters() for origin in symbol.origins)) if isinstance(symbol, Variable) else set()


def symbol_of(name: str, kind: Kind, random: bool = False) -> Expression:
    """The most ordinary symbol of this kind."""
    if kind in (REALS, INTEGERS):
        return (RandomVariable if random else sp.Symbol)(name, **{"real" if kind == REALS else "integer": True})
    if kind[0] == Str("matrix") and not random:
        return sp.MatrixSymbol(name, *kind[1:])
    return Variable(name, kind, random)


def unused_name(name: str, *expressions: Expression) -> str:
    """The name, with primes until none of the expressions has it."""
    taken = {atom.name for whole in expressions for atom in whole.atoms(sp.Symbol, Str, AppliedUndef)}
    while name in taken:
        name += "'"
    return name


def unused(name: str, kind: Kind, *expressions: Expression) -> Expression:
    """A symbol that can be bound round these expressions without capture."""
    return symbol_of(unused_name(name, *expressions), kind)


def _sequence(name: str, shape: Expression, assumptions: dict[str, bool], *origins: Origin) -> Expression:
    if assumptions and shape is not None:
        raise InvalidExpression(f"assumptions are for scalars, but the terms of {name} are not")
    values = INTEGERS if sp.Dummy(**assumptions).is_integer else shaped(shape)
    assumed = [Assumed(*sorted(assumptions.items()))] if assumptions else []
    return Variable(name, functions(INTEGERS, values), bool(origins), *origins, *assumed)


def IIDSequence(name: str, shape: Expression = None, *, law: object = None, **assumptions: bool) -> Expression:
    """Independent random variables `Z[i]` with one law, which `law` may name.

    The members are numbers by default, vectors if `shape` is a size, matrices if it is a pair, and points if it is a
    `Space`. Numbers take assumptions such as `nonnegative=True`. `Z[1:n]` is a `Stretch`. Two sequences may depend on
    each other.
    """
    return _sequence(name, shape, assumptions, Independence(True), *_with_law(law, shape, assumptions))


def IndependentSequence(name: str, shape: Expression = None, **assumptions: bool) -> Expression:
    """Mutually independent random variables `Z[i]`, each with its own law. The arguments are as for `IIDSequence`."""
    return _sequence(name, shape, assumptions, Independence(False))


def RandomSequence(name: str, shape: Expression = None, **assumptions: bool) -> Expression:
    """Random variables `Z[i]` that may depend on each other. The arguments are as for `IIDSequence`."""
    return _sequence(name, shape, assumptions, Assumed())


def VectorSequence(name: str, shape: Expression) -> Expression:
    """Vectors `x[i]` that are not random. They are matrices if `shape` is a pair, and points if it is a `Space`."""
    return _sequence(name, shape, {})


def RandomVector(name: str, size: Expression) -> Expression:
    """A random column vector."""
    return RandomMatrix(name, size, 1)


def RandomMatrix(name: str, rows: Expression, columns: Expression) -> Expression:
    """A random matrix."""
    return Variable(name, matrices(rows, columns), True)


def Event(name: str) -> Expression:
    """An arbitrary event."""
    return Variable(name, TRUTHS, True)


def EventSequence(name: str) -> Expression:
    """Arbitrary events `A[i]`."""
    return Variable(name, functions(INTEGERS, TRUTHS), True)
