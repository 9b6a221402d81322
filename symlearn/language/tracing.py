"""The body of a definition: what its Python function gives for blank parameters.

Nothing of an argument but its kind goes into a body, so SymPy cannot cancel or decide anything by an argument, and no
bound letter of the body can meet one of its letters.
"""

import contextlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.logic.boolalg import BooleanAtom

from .binders import Abstraction
from .callables import abstracted, at_symbols, require_no_branch
from .domains import PARAMETER, is_evident, needs
from .errors import InvalidExpression, collapsed
from .kinds import INTEGERS, REALS, Expression, Kind, compound, kind_of, tag, widened
from .node import expression
from .symbols import integer_symbols
from .variables import OBJECT, Head, Variable, symbol_of
from .written.calls import returned
from .written.intake import Spoiled, result_as_written
from .written.purity import is_constructor
from .written.recipe import RESULT, Recipe, is_same
from .written.replay import Replay

SIZE = "¶"  # starts the name of a blank size


def _blank(name: str, kind: Kind) -> Expression:
    return sp.Symbol(name) if kind in (REALS, INTEGERS) else Variable(name, kind)


def blanks_for(names: Sequence[str], arguments: Sequence[Expression]) -> tuple[Expression, ...]:
    """A parameter for each argument. Equal sizes get one blank, and a number stays."""
    sizes: dict[Expression, Expression] = {}

    def size(written: Expression) -> Expression:
        blank = sp.Symbol(f"{SIZE}{len(sizes)}", integer=True, positive=True)
        return written if written.is_Integer else sizes.setdefault(sp.expand(written), blank)

    def generic(kind: Kind) -> Kind:
        return (
            kind
            if tag(kind) == "space"
            else compound(tag(kind), *map(size if tag(kind) == "matrix" else generic, kind[1:]))
        )

    return tuple(_blank(PARAMETER + name, generic(kind_of(a))) for name, a in zip(names, arguments, strict=True))


def sizes_of(blank: Kind, kind: Kind) -> Iterator[tuple[Expression, Expression]]:
    """Each blank size, with the size that stands in its place."""
    if blank.is_Symbol:
        yield blank, kind
    elif isinstance(blank, sp.Tuple) and isinstance(kind, sp.Tuple):
        for ours, theirs in zip(blank, kind, strict=False):
            yield from sizes_of(ours, theirs)


def traced(function: Callable[..., Any], blanks: Sequence[Expression], name: str) -> Expression:
    """What the function gives, as it is written."""
    plain = at_symbols(function, blanks)
    written, numbers = result_as_written(function, blanks, plain)
    if isinstance(written, bool | BooleanAtom):
        raise collapsed(written, f"the body of {name}")
    body = expression(written)
    if not is_constructor(function):
        require_no_branch(function, blanks, expression(plain), numbers, f"the body of {name}", few=True)
    if isinstance(body, Spoiled) or not _is_read(function, blanks, plain):
        body = _with_what_was_lost(function, blanks, body)
    letters = [*body.free_symbols, *(call.func for call in body.atoms(AppliedUndef))]
    if free := sorted({str(x.name) for x in letters if not str(x.name).startswith((PARAMETER, SIZE))}):
        raise stray_letter(name, free[0])
    return body


def stray_letter(name: str, letter: object) -> InvalidExpression:
    return InvalidExpression(f"{letter} is free in the body of {name}: make it a parameter, or bind it")


def _is_read(function: Callable[..., Any], blanks: Sequence[Expression], result: object) -> bool:
    with contextlib.suppress(RecursionError):
        recipe = returned(Replay(None, [], {}), function, list(map(Recipe, blanks)), {})
        return is_same(recipe.value, result) if recipe.known else _has_a_result(recipe)
    return False


def _has_a_result(recipe: Recipe) -> bool:
    """Whether SymPy computed a part of it, which it cannot do while it evaluates nothing."""
    return (isinstance(recipe.value, sp.Dummy) and recipe.value.name == RESULT) or any(map(_has_a_result, recipe.parts))


def _with_what_was_lost(function: Callable[..., Any], blanks: Sequence[Expression], body: Expression) -> Expression:
    """Where there is no source, the function is run again while SymPy evaluates nothing."""
    try:
        with sp.evaluate(False):
            raw = expression(function(*blanks))
    except Exception:  # not all of SymPy works so
        return body
    return body if all(map(is_evident, needs(raw) - needs(body))) else raw


class _Spy:
    """Stands for a function or sequence that does not say what it takes, to see what the body gives it."""

    def __init__(self, function: Any) -> None:
        self.function, self.calls = function, list[tuple[Expression, ...]]()

    def __call__(self, *arguments: object) -> Expression:
        self.calls.append(tuple(expression(arguments)))
        return self.function[arguments] if isinstance(self.function, sp.IndexedBase) else self.function(*arguments)

    def __getitem__(self, index: object) -> Expression:
        return self(*index) if isinstance(index, tuple) else self(index)

    def typed(self) -> Expression:
        function, calls = self.function, self.calls or [(sp.S.Half,)]
        if isinstance(function, sp.IndexedBase):
            return Head(function[(0,) * len(calls[0])])
        kinds = [widened(kind_of(argument)) for argument in calls[0]]
        places = [_blank(f"{PARAMETER}{k}", kind) for k, kind in enumerate(kinds)]
        if isinstance(function, UndefinedFunction):
            return Head(function(*places))
        indices = integer_symbols(expression(function(*places)))
        for k, place in enumerate(places):
            if place in indices or all(call[k].is_integer for call in calls):
                kinds[k] = INTEGERS
        own = inspect.signature(function).parameters if inspect.isfunction(function) else ()
        letters = own if len(own) == len(kinds) else ["x" + "'" * k for k in range(len(kinds))]
        return abstracted(function, dict(zip(letters, kinds, strict=True)))


def as_arguments(function: Callable[..., Any], values: Sequence[object], name: str) -> list[Expression]:
    """The values as SymPy objects that have kinds. A function takes what the body applies it to."""
    found = [_Spy(value) if _is_untyped(value) else _typed(value, name) for value in values]
    if any(isinstance(value, _Spy) for value in found) and not _spied_with_blanks(function, found):
        found = [_Spy(value.function) if isinstance(value, _Spy) else value for value in found]
        function(*found)
    return [value.typed() if isinstance(value, _Spy) else value for value in found]


def _spied_with_blanks(function: Callable[..., Any], values: Sequence[Any]) -> bool:
    """That fails where an argument is the size of what a function takes."""
    try:
        function(*(v if isinstance(v, _Spy) else _blank(f"{PARAMETER}{k}", kind_of(v)) for k, v in enumerate(values)))
    except (TypeError, ValueError):
        return False
    kinds = (kind_of(call) for spy in values if isinstance(spy, _Spy) for call in map(expression, spy.calls))
    return not any(size.name.startswith(PARAMETER) for kind in kinds for size in kind.free_symbols)


def _is_untyped(value: object) -> bool:
    return isinstance(value, sp.IndexedBase) or (callable(value) and not isinstance(value, sp.Basic))


def _typed(value: object, name: str) -> Expression:
    found = expression(value)
    if kind_of(found) == OBJECT:
        raise InvalidExpression(f"{name} takes values, conditions and functions, not {found}: give it what it reads")
    if isinstance(found, sp.Lambda):  # whose variables SymPy lets capture
        variables, found = found.variables, found.expr
        for x in reversed(variables):
            found = Abstraction(found, (x, INTEGERS if x in integer_symbols(found) else kind_of(x)))
    return found


def point_of(function: object, name: str) -> Expression:
    """For a body to bind: a symbol that the function takes. It is real if the function does not say."""
    return symbol_of(name, kind_of(function)[1] if isinstance(function, sp.Basic) else REALS)
