"""From a name to the recipe of its value."""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib.util
import itertools
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any, Self, TypeAlias

import sympy as sp

from . import origins, sources
from .bindings import (
    appended_to,
    assignments_in,
    binding,
    bound_by,
    definition_of,
    function_round,
    has,
    is_global,
    is_shared,
    is_within,
    last_binding,
    may_be_skipped,
    moved_on,
    parent_of,
    tests_of,
)
from .branches import chosen, doubts
from .containers import binary, members, unpacked, with_item
from .flows import Flows, flows_in, is_update, place_of
from .purity import is_data, is_formula, is_library, is_number
from .recipe import Bound, Caveat, Recipe, any_of, applied, as_list, confirmed, is_same, unknown

MAX_STEPS = 50_000  # after which calls and loops are no longer followed
MAX_ROUNDS = 128  # of a loop and those inside it
MISSING = object()
Readings: TypeAlias = dict[tuple[ast.AST, ast.Call | None], Recipe]


@dataclass
class Progress:
    steps: int = 0
    numbers: dict[float, None] = field(default_factory=dict)  # those met, in order
    readings: Readings = field(default_factory=dict)
    attributes: dict[tuple[Any, str], Recipe] = field(
        default_factory=dict
    )  # one stand-in for each, so that they cancel

    @property
    def is_spent(self) -> bool:
        return self.steps > MAX_STEPS


@dataclass
class Scope(ABC):
    """A module, a running function or one that has returned, with the values that its names are known to have now."""

    now: ast.AST | None
    module: Sequence[ast.AST]
    globals: Mapping[str, Any]
    locals: Mapping[str, Any] = field(default_factory=dict)
    arguments: Callable[[], Bound] = dict
    progress: Progress = field(default_factory=Progress)
    loops: Bound = field(default_factory=dict)  # the variables of loops and comprehensions that are being read
    names: dict[tuple[str, ast.AST | None, frozenset[str]], Recipe] = field(default_factory=dict)
    stale: frozenset[str] = frozenset()  # names that may have had other values when what is being read ran
    caller: tuple[Scope, ast.Call | None] | None = None  # of a function that has returned
    readings: Readings = field(default_factory=dict)

    @abstractmethod
    def read(self, node: ast.AST) -> Recipe: ...

    @abstractmethod
    def attribute(self, owner: Recipe, name: str) -> Recipe: ...

    @property
    def flows(self) -> Flows:
        return flows_in(tuple(self.module))

    def apart(self, function: Any, arguments: Callable[[], Bound] = dict) -> Self:
        """The scope of a function of this module, or of the module itself, at no time in particular."""
        start = function and (function.body if isinstance(function, ast.Lambda) else function.body[0])
        return type(self)(start, self.module, self.globals, {}, cache(arguments), self.progress)

    def of_module(self, names: Mapping[str, Any]) -> Self:
        statements = sources.statements(sources.tree_of(names.get("__file__") or "", names), names)
        return type(self)(None, statements, names, progress=self.progress)

    def definition(self, function: FunctionType) -> tuple[Self, ast.FunctionDef | ast.Lambda] | None:
        """The module of one of the user's functions, and its source there."""
        code, names = function.__code__, function.__globals__
        tree = None if is_library(str(names.get("__name__"))) else sources.tree_of(code.co_filename, names)
        if tree is None or sources.is_edited(code, names) or (written := definition_of(code, tree)) is None:
            return None
        return type(self)(None, sources.statements(tree, names), names, progress=self.progress), written

    def is_now(self, node: ast.AST) -> bool:
        return self.caller is None and is_within(node, self.now)

    def truth(self, test: ast.AST) -> bool | None:
        found, branch = self.read(test), parent_of(test)
        is_guard = isinstance(branch, ast.If) and isinstance(branch.body[-1], ast.Raise)
        with contextlib.suppress(TypeError):
            if found.known and is_data(found.value) and (is_guard or not doubts(found)):
                return bool(found.value)
        return None

    def looked_up(self, name: str, node: ast.AST) -> Recipe:
        if name in self.loops:
            return self.loops[name]
        source = binding(name, node, self.module)
        home, caller, inner = function_round(source), self.caller, function_round(node)
        is_loose = is_shared(name, node)
        if not is_loose and isinstance(source, ast.stmt) and inner is not home:
            # An inner function may have run before the outer one last bound the name.
            is_loose = bool(home) and source.lineno > getattr(inner, "lineno", 0) and self._is_rebound(name, source)
            while caller and inner is function_round(self.now):  # a function sees an outer name as it was at the call
                scope, call = caller
                if call and scope.globals is self.globals and function_round(call) is home:
                    then = binding(name, call, scope.module)
                    if name in scope.loops and not isinstance(then, ast.comprehension):
                        return scope.loops[name]
                    return (scope if then is not source or name in scope.stale else self).named(name, then)
                caller = scope.caller
        if is_loose:
            value = self.locals.get(name, self.globals.get(name, MISSING)) if self.is_now(node) else MISSING
            found = self.names.setdefault((name, home, frozenset([name])), self._anywhere(name, node))
            return found if value is MISSING else confirmed(found, value)
        return self.named(name, source)

    def _is_rebound(self, name: str, source: ast.stmt) -> bool:
        before = binding(name, source, self.module)
        return _is_in_loop(source, *assignments_in(name, source)) or function_round(before) is function_round(source)

    def _anywhere(self, name: str, node: ast.AST) -> Recipe:
        return unknown(origin=partial(origins.of_place, self, place_of(name, node)))

    def named(self, name: str, source: ast.AST | None) -> Recipe:
        if (key := (name, source, self.stale)) not in self.names:
            self.names[key] = unknown()  # in case it is defined by itself
            value = MISSING if name in self.stale else self._current(name, source)
            recipe = cache(partial(replace(self, loops={})._traced, name, source, value))
            if value is MISSING:
                found = recipe()
            elif is_formula(value) or is_number(value) or type(value) in (list, tuple, dict):
                found = confirmed(recipe(), value)
            else:
                found = Recipe(value, origin=None if isinstance(value, sp.Basic) else lambda: [recipe()])
            self.names[key] = found
        return self.names[key]

    def _current(self, name: str, source: ast.AST | None) -> Any:
        """The value that the source gave the name, if the name still has it."""
        if source is None or is_global(source):
            is_module = isinstance(self.globals.get(name), ModuleType)  # which `module.add(...)` does not change
            is_last = is_module or source is last_binding(name, self.module) or self._is_last(name, source)
            return self.globals.get(name, vars(builtins).get(name, MISSING)) if is_last else MISSING
        return self.locals.get(name, MISSING) if self._is_last(name, source) else MISSING

    def _is_last(self, name: str, source: ast.AST | None) -> bool:
        return self.now is not None and source is binding(name, self.now, self.module)

    def _traced(self, name: str, source: ast.AST | None, value: Any) -> Recipe:
        """What the source assigns, unless something else may have come between."""
        if source is None:
            stars = (
                part for part in reversed(self.module) if isinstance(part, ast.ImportFrom) and "*" in bound_by(part)
            )
            modules = (module for module in map(self._imported, stars) if module and name in vars(module))
            return next((self.attribute(Recipe(module), name) for module in modules), unknown())
        if is_global(source) and (old := sources.replaced_code(self.globals)):
            return unknown(caveat=Caveat.EDITED if sources.may_cancel(old) else None)
        found = self._assigned(name, source, value)
        if may_be_skipped(source, self.now) and (before := self._otherwise_bound(name, source)):
            found = _one_of([found, self.named(name, before)], value)
        if is_global(source) and sources.may_be_edited(self.globals):
            return any_of(found)
        anywhere = self._anywhere(name, source)
        if type(found.value if value is MISSING else value) in (list, dict, tuple):
            changes = origins.changes_from_afar(self, place_of(name, source))
            if changes and (value is MISSING or not all(map(_only_adds, changes))):
                return unknown(origin=lambda: [found, anywhere])
            return replace(found, origin=lambda: [found, anywhere]) if changes else found
        is_wrong = found.known and value is not MISSING and not is_same(found.value, value)
        return unknown(origin=lambda: [found, anywhere]) if is_wrong else found

    def _otherwise_bound(self, name: str, source: ast.AST) -> ast.AST | None:
        """The binding before this one, passing over earlier runs of the same cell."""
        before = binding(name, source, self.module)
        while before and before is not source and ast.dump(before) == ast.dump(source):
            source, before = before, binding(name, before, self.module)
        return before

    def _assigned(self, name: str, source: ast.AST, value: Any) -> Recipe:
        match source:
            case ast.Assign([ast.Subscript(ast.Name(changed) as owner, index)], right) if changed == name:
                return with_item(self.read(owner), self.read(index), self.read(right))
            case ast.Assign(targets, right):
                whole = self.read(right)
                if found := next(filter(None, (unpacked(target, whole).get(name) for target in targets)), None):
                    return found
            case ast.AnnAssign(ast.Name(), _, right) if right:
                return self.read(right)
            case ast.AugAssign(ast.Name()):
                return self.read(source)
            case ast.Expr(ast.Call(ast.Attribute(owner, method), [added])) if appended_to(source) == name:
                more = self.read(added)
                return binary(ast.Add(), self.read(owner), applied(as_list, more) if method == "append" else more)
            case ast.For(target, values) | ast.comprehension(target, values) if name in unpacked(target, unknown()):
                whole = self.read(values)
                return _one_of([unpacked(target, item)[name] for item in members(whole) or [any_of(whole)]], value)
            case ast.If() | ast.For() | ast.While() | ast.Try() | ast.Match():
                return self._after(name, source) or self._in_some_branch(name, source, value)
            case ast.ImportFrom(_, aliases) if module := self._imported(source):
                original = next(alias.name for alias in aliases if (alias.asname or alias.name) == name)
                return self.attribute(Recipe(module), original)
            case ast.Import():
                return unknown()
            case ast.arg():
                function = function_round(source)
                passed = self.arguments() if self.now and function is function_round(self.now) else {}
                return passed.get(name) or unknown(origin=partial(origins.of_parameter, self, name, function))
        return self._anywhere(name, source)

    def _imported(self, statement: ast.ImportFrom) -> ModuleType | None:
        with contextlib.suppress(ImportError):
            name = "." * statement.level + (statement.module or "")
            return sys.modules.get(importlib.util.resolve_name(name, self.globals.get("__package__")))
        return None

    def _in_some_branch(self, name: str, source: ast.AST, value: Any) -> Recipe:
        assignments = list(assignments_in(name, source))
        scopes = {inner: replace(self, stale=self.stale | moved_on(inner, source, self.now)) for inner in assignments}
        options = [scope._assigned(name, inner, MISSING) for inner, scope in scopes.items()]
        before = binding(name, source, self.module)
        options += [self.named(name, before)] if before else []
        tests = (scope.read(test) for inner, scope in scopes.items() for test in tests_of(inner, source))
        unsure = [doubt for test in tests for doubt in doubts(test)]
        if any(is_update(name, inner) and _is_in_loop(inner) for inner in assignments):
            return unknown(*options, *unsure, caveat=Caveat.ROUNDED)
        if type(value) in (list, dict) and _is_in_loop(*assignments):
            return unknown(*options, *unsure)
        return any_of(*options, *unsure) if unsure else _one_of(options, value)

    def _after(self, name: str, block: ast.AST) -> Recipe | None:
        """By going through a loop or an `if` that is over."""
        is_running = is_within(self.now, block) or (function_round(self.now) and block in self.module[-1:])
        if not isinstance(block, ast.For | ast.While | ast.If) or is_running or name in self.stale:
            return None
        if has(block, ast.NamedExpr) or any(is_shared(other, block) for other in bound_by(block)):
            return None
        state = {other: self.named(other, binding(other, block, self.module)) for other in sorted(bound_by(block))}
        return state[name] if replace(self, loops=state)._followed([block], state, itertools.count()) else None

    def _followed(self, block: Sequence[ast.stmt], state: dict[str, Recipe], rounds: Iterator[int]) -> bool:
        """Whether the statements could be followed to their end. They update the state, which is `loops`."""
        for place, statement in enumerate(block):
            if not bound_by(statement) and not has(statement, ast.Break, ast.Continue):
                continue
            match statement:
                case ast.If(test, [ast.Continue()], []) if _is_loop_body(block):
                    return self._branched(test, [[], block[place + 1 :]], state, rounds)
                case ast.If(test, body, other):
                    done = self._branched(test, [body, other], state, rounds)
                case ast.For() | ast.While():
                    done = self._repeated(statement, state, rounds) and self._followed(statement.orelse, state, rounds)
                case _:
                    if done := not (hasattr(statement, "body") or isinstance(statement, ast.Break | ast.Continue)):
                        state |= {
                            name: self._assigned(name, statement, MISSING) for name in sorted(bound_by(statement))
                        }
            if not done or self.progress.is_spent:
                return False
        return True

    def _branched(
        self, test: ast.expr, blocks: list[Sequence[ast.stmt]], state: dict[str, Recipe], rounds: Iterator[int]
    ) -> bool:
        if (truth := self.truth(test)) is not None:
            return self._followed(blocks[not truth], state, rounds)
        if not (found := self.read(test)).known:
            return False
        body, other = dict(state), dict(state)
        for block, own in zip(blocks, (body, other), strict=True):
            if not replace(self, loops=own)._followed(block, own, rounds):
                return False
        state |= {name: chosen(found, body[name], other[name]) for name in state}
        return True

    def _repeated(self, loop: ast.For | ast.While, state: dict[str, Recipe], rounds: Iterator[int]) -> bool:
        items = members(self.read(loop.iter)) if isinstance(loop, ast.For) else []
        if items is None or len(items) > MAX_ROUNDS:
            return False
        for count in range(MAX_ROUNDS + 1):
            more = count < len(items) if isinstance(loop, ast.For) else self.truth(loop.test)
            if not more:
                return more is not None
            state |= unpacked(loop.target, items[count]) if isinstance(loop, ast.For) else {}
            if next(rounds) >= MAX_ROUNDS or not self._followed(loop.body, state, rounds):
                break
        return False


def _is_in_loop(*nodes: ast.AST) -> bool:
    parents = [parent for node in nodes if (parent := parent_of(node))]
    return any(isinstance(parent, ast.For | ast.While) or _is_in_loop(parent) for parent in parents)


def _is_loop_body(block: Sequence[ast.stmt]) -> bool:
    loop = parent_of(block[0])
    return isinstance(loop, ast.For | ast.While) and block[0] in loop.body


def _only_adds(change: ast.AST) -> bool:
    match change:
        case ast.Call(ast.Attribute(_, "append" | "extend")) | ast.AugAssign(ast.Name(), ast.Add()):
            return True
    return False


def _one_of(options: list[Recipe], value: Any) -> Recipe:
    """For a name that was bound in one of several ways."""
    possible = [option for option in options if value is MISSING or not option.known or is_same(option.value, value)]
    return possible[0] if len(possible) == 1 else any_of(*possible or options)
