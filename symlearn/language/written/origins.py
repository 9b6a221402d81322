"""Where a value can have come from, when the way that it came cannot be followed.

All the code that can have made it is read, with stand-ins for what is not known. Nothing is recovered from such a
reading: it only shows whether SymPy or Python may have changed something.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from .bindings import bound_by, function_round, name_of, parent_of, tests_of
from .branches import doubts
from .flows import Place, aliases, arguments, attribute, defaults, fields, matched, place_of, results
from .recipe import Bound, Caveat, Recipe

if TYPE_CHECKING:
    from .scope import Scope


def readings(scope: Scope, nodes: Iterable[ast.AST]) -> Iterator[Recipe]:
    """Each expression in any round of its loops, and for each call of its function."""
    for node in nodes:
        home: Any = function_round(node)
        is_here = scope.now is not None and home is function_round(scope.now)
        for call in [None] if is_here else _calls(scope, home) or [None]:
            memory = scope.readings if is_here else scope.progress.readings
            if (node, call) not in memory:
                inner = scope if is_here else scope.apart(home, partial(_passed, scope, call, home))
                inner = replace(inner, loops={}, stale=inner.stale | _varying(node))
                found = inner.read(node)
                if tests := [doubt for test in tests_of(node, home) for doubt in doubts(inner.read(test))]:
                    found = Recipe(None, parts=(found, *tests))
                is_sum = isinstance(node, ast.AugAssign)
                memory[node, call] = Recipe(None, parts=(found,), caveat=Caveat.ROUNDED) if is_sum else found
            yield memory[node, call]


def _varying(node: ast.AST | None) -> frozenset[str]:
    if node is None:
        return frozenset()
    return _varying(parent_of(node)) | (bound_by(node) if isinstance(node, ast.For | ast.While) else frozenset())


def _calls(scope: Scope, function: ast.AST | None) -> list[Any]:
    if not isinstance(function, ast.FunctionDef):
        return []
    owner = parent_of(function)
    name = owner.name if isinstance(owner, ast.ClassDef) and function.name == "__init__" else function.name
    return scope.flows["calls", attribute(name)]


def _passed(scope: Scope, call: ast.Call | None, function: ast.FunctionDef) -> Bound:
    if call is None:
        return {}
    outer = replace(scope.apart(function_round(call)), stale=_varying(call))
    return {name: outer.read(node) for name, node in (defaults(function) | matched(call, function)).items()}


def of_parameter(scope: Scope, name: str, function: Any) -> Iterator[Recipe]:
    """Its default, what the calls pass, and what pytest may: the arguments of a decorator, or a fixture."""
    nodes: list[ast.AST] = [node for other, node in defaults(function).items() if other == name]
    for call in _calls(scope, function):
        passed = matched(call, function)
        nodes += [passed[name]] if name in passed else [n for n in arguments(call) if n not in passed.values()]
    for call, _ in scope.flows["passed", place_of(getattr(function, "name", ""), function)]:  # as to a pool's `map`
        nodes += arguments(call)
    if isinstance(call := parent_of(function), ast.Call):  # a lambda, which gets what else the call has
        nodes += [part for part in (call.func, *arguments(call)) if part is not function]
    for owner in (function, parent_of(function)):
        for decorator in getattr(owner, "decorator_list", ()):
            nodes += arguments(decorator) if isinstance(decorator, ast.Call) else []
    yield from readings(scope.apart(None), [*nodes, *scope.flows["values", ("pytestmark", None)]])
    shared = (vars(module) for key, module in [*sys.modules.items()] if key.rpartition(".")[2] == "conftest")
    for module in (scope.apart(None), *(scope.of_module(names) for names in shared if name in names)):
        for fixture in module.flows["functions", attribute(name)]:
            yield from readings(module, results(fixture) if fixture.decorator_list else ())


def of_field(scope: Scope, name: str) -> Iterator[Recipe]:
    """What is passed for a field of a dataclass or a named tuple."""
    for kind in scope.flows["fields", attribute(name)]:
        place = fields(kind).index(name)
        yield from readings(scope, scope.flows["keywords", attribute(name)])
        for call in scope.flows["calls", attribute(kind.name)]:
            yield from readings(scope, call.args[place : place + 1])


def _reached(scope: Scope, place: Place, seen: set[Place]) -> Iterator[tuple[Scope, Place, ast.Call | None]]:
    """The places through which an object can be changed, also in the functions that it is passed to, by which call."""
    for alias in aliases(scope.flows, place):
        if alias not in seen:
            seen.add(alias)
            yield scope, alias, None
            for call, argument in scope.flows["passed", alias]:
                for inner, function in _callees(scope, call):
                    for name in (name for name, node in matched(call, function).items() if node is argument):
                        yield from ((*found[:2], call) for found in _reached(inner, (name, function), seen))


def _callees(scope: Scope, call: Any) -> list[tuple[Scope, Any]]:
    if own := scope.flows["functions", attribute(name_of(call.func))]:
        return [(scope, function) for function in own]
    if not all(isinstance(node, ast.Name | ast.Attribute | ast.Load) for node in ast.walk(call.func)):
        return []
    if (call.func, None) not in scope.progress.readings:
        scope.progress.readings[call.func, None] = Recipe(None)  # reading it may lead back here
        scope.progress.readings[call.func, None] = scope.apart(None).read(call.func)
    function = scope.progress.readings[call.func, None].value
    function = getattr(function, "__func__", function) if type(function).__name__ == "method" else function
    found = scope.definition(function) if type(function) is FunctionType else None
    return [found] if found else []


def changes_from_afar(scope: Scope, place: Place) -> list[ast.AST]:
    """What may change a collection in place, other than the statements that name it in its own scope."""
    found = (
        (alias, change) for inner, alias, _ in _reached(scope, place, set()) for change in inner.flows["changes", alias]
    )
    return [change for alias, change in found if alias != place or function_round(change) is not place[1]]


def of_place(scope: Scope, place: Place) -> Iterator[Recipe]:
    """What is assigned to it, or put into what it holds."""
    for inner, alias, call in _reached(scope, place, set()):
        if alias == place or inner.flows["changes", alias]:
            yield from readings(inner, inner.flows["values", alias])
            yield from readings(scope, arguments(call) if call else ())
