"""Definitions: a name and a notation for a formula. A use is a `named` term, so nothing new is trusted in a proof."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any, overload
from weakref import WeakSet

import sympy as sp

from ..kernel.errors import SymlearnError
from ..kernel.terms import OPERATORS, Sort, Term
from ..render.boxes import Glyph, Level
from ..render.latex import write
from ..render.layout import printer as layout
from ..render.layout.definitions import is_notation
from . import roles
from .domains import PARAMETER, needs
from .errors import InvalidExpression, Unsupported
from .forward import Forward
from .kinds import TRUTHS, Expression, kind_of, widened
from .node import Node
from .symbols import integer_symbols
from .tracing import as_arguments, blanks_for, sizes_of, stray_letter, traced
from .variables import Head

MAX_PARAMETERS = 9
LIBRARY: dict[str, Definition] = {}  # symlearn's own definitions, by name
_made: WeakSet[Definition] = WeakSet()
_tracing: ContextVar[str] = ContextVar("tracing", default="")  # the name of the definition whose body is being read


class Definition:
    """Call it on arguments for a SymPy expression that prints by name and means the body."""

    def __init__(self, function: Callable[..., Any], role: str, name: str, latex: str, words: str) -> None:
        if not inspect.isfunction(function):
            raise InvalidExpression(f"define takes a Python function of SymPy expressions, not {function!r}")
        self._function, self.__signature__, self.__doc__ = function, inspect.signature(function), function.__doc__
        parameters = self.__signature__.parameters
        name = function.__name__ if name == "" else name
        if not isinstance(name, str) or name == "<lambda>":
            raise InvalidExpression('a definition needs a name, as in define(lambda x: ..., name="softplus")')
        if role == roles.DEFINED and _tracing.get():  # its blanks would capture those of the other
            raise InvalidExpression(f"{name} is defined in the body of {_tracing.get()}: define it outside")
        if len(parameters) > MAX_PARAMETERS or any(p.kind > p.POSITIONAL_OR_KEYWORD for p in parameters.values()):
            raise InvalidExpression(f"{name} can have up to {MAX_PARAMETERS} parameters, with no * or ** among them")
        self._label = role, name, *_notation(name, list(parameters), latex, words)
        self._bodies: dict[tuple[Expression, ...], Body] = {}
        _made.add(self)

    def __call__(self, *arguments: object, **named: object) -> Expression:
        try:
            bound = self.__signature__.bind(*arguments, **named)
        except TypeError as error:
            raise InvalidExpression(f"{self._label[1]}{self.__signature__}: {error}") from None
        bound.apply_defaults()
        values = as_arguments(self._function, bound.args, self._label[1])
        return Defined(self._body(values), *values)

    def _body(self, arguments: Sequence[Expression]) -> Body:
        blanks = blanks_for(list(self.__signature__.parameters), arguments)
        if blanks not in self._bodies:
            outer = _tracing.set(self._label[1])
            try:
                self._bodies[blanks] = Body(self._label, blanks, traced(self._function, blanks, self._label[1]), self)
            finally:
                _tracing.reset(outer)
        return self._bodies[blanks]

    def __repr__(self) -> str:
        return f"<definition {self._label[1]}{self.__signature__}>"


def labelled(label: tuple[str, ...]) -> list[Definition]:
    """The definitions that a `named` term with this data can be a use of."""
    return [definition for definition in _made if definition._label == label[:4]]


def _notation(name: str, parameters: list[str], latex: str, words: str) -> tuple[str, str]:
    """Its form and its template, in which the parameters are numbered from 1."""
    if not (isinstance(latex, str) and isinstance(words, str)) or (latex and words):
        raise InvalidExpression(f"give {name} either latex= or words=, as a string")
    if not (latex or words):
        return "call", ""

    def numbered(slot: re.Match[str]) -> str:
        fitting = [parameter for parameter in parameters if slot[1].startswith(parameter)]
        if not fitting:
            raise InvalidExpression(f"{slot[0]} is no parameter of {name}, which has {', '.join(parameters)}")
        longest = max(fitting, key=len)
        return f"#{parameters.index(longest) + 1}{slot[1].removeprefix(longest)}"

    source = re.sub(r"#(\w*)", numbered, latex or words)
    if hidden := [parameter for k, parameter in enumerate(parameters, 1) if f"#{k}" not in source]:
        raise InvalidExpression(f"the notation of {name} must show each parameter, and has no #{hidden[0]}")
    if latex and not is_notation(source, len(parameters)):
        raise InvalidExpression(f"the notation of {name} is malformed, or has a command that is not known: {latex}")
    return "latex" if latex else "words", source


@overload
def define(function: Callable[..., Any], /, *, name: str = "", latex: str = "", words: str = "") -> Definition: ...
@overload
def define(*, name: str = "", latex: str = "", words: str = "") -> Callable[[Callable[..., Any]], Definition]: ...


def define(function: Callable[..., Any] | None = None, /, *, name: str = "", latex: str = "", words: str = "") -> Any:
    """Make a notion of a Python function on SymPy expressions. A use of it prints by name, and means the body.

    Write `@define` or `@define(words=...)`. It prints as a call of the function's name, or of `name`, which a lambda
    needs. Or it prints by a template, either `latex` or plain `words`, in which `#x` stands for the parameter `x`. A
    template must show every parameter. Notes print the function's docstring after the definition. `symlearn verify`
    prints the body, and so does a formula in which two notions would look alike.

    - There are up to nine parameters. An argument is a number, matrix, condition, sequence or function, random or not.
      For a sample, pass `S.X`, `S.Y` and its size.
    - The body sees a placeholder for each argument. It can read its `shape`, but not its value or assumptions.
    - Letters that the body binds never clash with those of an argument. Any other letter in the body is an error, and
      so is another `define`.
    - Expectations in the body are assumed finite, in a claim too. To assert that they are, put `Integrable` there.
    - What SymPy cancels in the body keeps its condition, so `lambda z: z / z` has no value at 0.

    >>> t, sigma, X = sp.Symbol("t", real=True), sp.Symbol("sigma", positive=True), sl.RandomVariable("X")
    >>> @sl.define(words="#X is #sigma-sub-Gaussian")
    ... def SubGaussian(X, sigma):
    ...     return sl.ForAll(sl.E(sp.exp(t * X)) <= sp.exp(sigma**2 * t**2 / 2), t)
    >>> sl.check(SubGaussian(X, 2 * sigma), given=SubGaussian(X, sigma)).status
    'proved'
    """
    make = partial(Definition, role=roles.DEFINED, name=name, latex=latex, words=words)
    return make if function is None else make(function)


def standard(*, latex: str = "", words: str = "") -> Callable[[Callable[..., Any]], Definition]:
    """As `define`, for one of symlearn's own notions, which `roles.standard_use` recognises by the function's name."""

    def register(function: Callable[..., Any]) -> Definition:
        LIBRARY[function.__name__] = Definition(function, roles.STANDARD, "", latex, words)
        return LIBRARY[function.__name__]

    return register


class Body(sp.Atom):
    """What a definition says of blank parameters. As an atom, it is out of the reach of `subs` and its like."""

    label: tuple[str, ...]
    blanks: tuple[Expression, ...]
    formula: Expression
    definition: Definition | None  # which a pickle leaves behind

    def __new__(
        cls, label: tuple[str, ...], blanks: Sequence[Expression], formula: Expression, definition: Any = None
    ) -> Any:
        body = super().__new__(cls)
        body.label, body.blanks, body.formula, body.definition = label, tuple(blanks), formula, definition
        return body

    def _hashable_content(self) -> tuple[Any, ...]:
        return *self.label, *self.blanks, self.formula

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Body, (self.label, self.blanks, self.formula)

    def _sympystr(self, printer: Any) -> str:
        return self.label[1]

    def _sympyrepr(self, printer: Any) -> str:
        return f"Body({self.label!r}, {printer._print(self.blanks)}, {printer._print(self.formula)})"

    @cached_property
    def is_partial(self) -> bool:
        """Whether it may have no value though its arguments have."""
        return not needs(self.formula) <= {("value", blank) for blank in self.blanks}

    def sizes(self, arguments: Sequence[Expression]) -> dict[Expression, Expression]:
        pairs = zip(self.blanks, arguments, strict=True)
        return dict(pair for blank, argument in pairs for pair in sizes_of(kind_of(blank), kind_of(argument)))


class Defined(Node):
    """A definition at its arguments."""

    def __new__(cls, body: Body, *arguments: Expression) -> Any:
        body = body.definition._body(arguments) if body.definition else body
        values = body.sizes(arguments) | dict(zip(body.blanks, arguments, strict=True))
        return cls.build(widened(kind_of(body.formula)).xreplace(values), body, *arguments)

    @property
    def may_lack_a_value(self) -> bool:
        return bool(self.args[0].is_partial)

    def written(self) -> tuple[Expression, ...]:
        return tuple(self.args[1:])

    def integer_parts(self) -> tuple[Expression, ...]:
        body, *arguments = self.args
        return tuple(
            a for blank, a in zip(body.blanks, arguments, strict=True) if blank in integer_symbols(body.formula)
        )

    def _eval_subs(self, old: Expression, new: Expression) -> Expression:
        body, *arguments = self.args
        if body.definition and any(isinstance(a, Head) and a.symbol == old for a in arguments):
            return body.definition(
                *(new if isinstance(a, Head) and a.symbol == old else a._subs(old, new) for a in arguments)
            )
        return None

    def to_term(self, forward: Forward) -> Term:
        body, *arguments = self.args
        integers = self.integer_parts()
        parts = [forward.integer(a) if a in integers else forward.term(a) for a in arguments]
        if any(part.random for part in parts) and any(map(_is_functional, parts)):
            raise Unsupported(
                f"{self} is given a function that takes a mean of its own argument. A function sees only the value "
                "of a random variable: write the mean in the body"
            )
        namesakes = forward.namesakes.setdefault((body.label, body.blanks), {})
        place = namesakes.setdefault(body, len(namesakes))
        label = (*body.label, str(place)) if place else body.label  # so that the printer can tell them apart
        forward.definitions[label] = partial(Defined, body)
        return roles.named(label, _Inside(forward, self, parts).term(body.formula), *parts)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0].label[1]}({', '.join(map(printer._print, self.written()))})"

    def _latex(self, printer: Any) -> str:
        return by_own_printer(self)


def _is_functional(term: Term) -> bool:
    """Whether it is a function such as x ↦ Var x, with a mean in which nothing is random."""
    means = (part for part in term.subterms() if part.loose and OPERATORS[part.op].freezes)
    return term.op == "lambda" and any(not any(arg.random for arg in mean.args) for mean in means)


def by_own_printer(expr: Expression) -> str:
    """LaTeX for `sympy.latex`, fit to stand under an exponent."""
    forward = Forward()
    try:
        forward.table.scan(expr)
        term = forward.term(expr)
        box = layout([term])(term, Level.RELATION if kind_of(expr) == TRUTHS else Level.APPLIED)
    except SymlearnError:  # it is printed all the same
        box = Glyph(str(expr), "text")
    return f"{{{write(box)}}}"


class _Inside(Forward):
    """Converts a body, in which each blank stands for the term of its argument, and no other letter is free."""

    def __init__(self, outer: Forward, use: Defined, parts: Sequence[Term]) -> None:
        super().__init__()
        body, *arguments = use.args
        self._outer, self._name, self._sizes = outer, body.label[1], body.sizes(arguments)
        self._arguments, self.definitions = dict(zip(body.blanks, arguments, strict=True)), outer.definitions
        self._parts, self.namesakes = dict(zip(body.blanks, parts, strict=True)), outer.namesakes
        self.table.scan(body.formula)
        sizes = [(blank, outer.size(size)) for blank, size in self._sizes.items()]
        for blank, term in (*self._parts.items(), *sizes):
            self.table.pair(blank, term)

    def variable(self, symbol: Expression) -> Term:
        if (known := self.table.lookup(symbol)) is None:
            raise stray_letter(self._name, symbol)
        return known

    def dependant(self, term: Term, parameter: Term) -> Expression | None:
        return self._outer.dependant(term, parameter)

    def size(self, expr: Expression) -> Term:
        self._require_unbound(expr.free_symbols, "the size of a matrix")
        if stray := sorted(map(str, expr.free_symbols - {*self._sizes, *self._arguments})):
            raise stray_letter(self._name, stray[0])
        return self._outer.size(expr.xreplace(self._sizes | self._arguments))

    @contextmanager
    def binding(self, symbol: Expression, sort: Sort) -> Iterator[Term]:
        # Slope(x**2, x) would be 0, for a body such as Derivative(y, x). In another body, only the terms show that.
        for blank, argument in self._arguments.items():
            reaches = self._arguments.get(symbol) in argument.free_symbols
            reaches |= symbol in self._parts and self.dependant(self._parts[blank], self._parts[symbol]) is not None
            if blank != symbol and (reaches or self._parts.get(symbol) in self._parts[blank].free):
                raise InvalidExpression(
                    f"{self._name} binds its parameter {symbol.name.removeprefix(PARAMETER)}, which does not reach "
                    f"inside the argument {str(argument).replace(PARAMETER, '')}: let it take a function"
                )
        with super().binding(symbol, sort) as x:
            yield x
