"""From Python source to recipes. None of the user's code is run: it is read."""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import executing
import sympy as sp

from . import operations
from .bindings import (
    appended_to,
    assignments_in,
    binding,
    definition_of,
    function_round,
    is_global,
    is_shared,
    is_within,
    last_binding,
    moved_on,
)
from .edits import is_edited
from .operations import Attribute, Method
from .purity import is_constructor, is_data, is_formula, is_library, is_number
from .recipe import Recipe, applied, as_dict, as_list, as_tuple, confirmed, is_same, members, unknown

MAX_STEPS = 50_000
Bound = Mapping[str, Recipe]
_MISSING = object()


class TooLong(Exception):
    """The source computes more than is worth reading again."""


@dataclass
class Progress:
    steps: int = 0
    numbers: dict[float, None] = field(default_factory=dict)  # those met, in order


@lru_cache(maxsize=1024)
def _cell(text: str) -> list[ast.stmt]:
    tree = executing.Source("<cell>", text.splitlines(keepends=True)).tree
    return tree.body if isinstance(tree, ast.Module) else []


def _statements(tree: Any, names: Mapping[str, Any]) -> list[ast.AST]:
    """Those at the top level that have run, or are running. In a notebook they begin with the earlier cells."""
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_globals is names and frame.f_code.co_name == "<module>"):
        frame = frame.f_back
    cells = names.get("_ih") if "get_ipython" in names else None
    if frame and cells:
        tree = executing.Source.for_frame(frame).tree
    is_running = frame is not None and executing.Source.for_frame(frame).tree is tree
    own = [part for part in getattr(tree, "body", ()) if not (frame and is_running and part.lineno > frame.f_lineno)]
    return [*(part for cell in (cells or [])[:-1] for part in _cell(cell)), *own]


@dataclass
class Scope:
    """A module, a running function or one that has returned, with the values that its names are known to have now."""

    now: ast.AST | None
    module: Sequence[ast.AST]
    globals: Mapping[str, Any]
    locals: Mapping[str, Any] = field(default_factory=dict)
    arguments: Callable[[], Bound] = dict
    progress: Progress = field(default_factory=Progress)
    loops: Bound = field(default_factory=dict)  # the variables of comprehensions that are being read
    names: dict[tuple[str, ast.AST | None, frozenset[str]], Recipe] = field(default_factory=dict)
    stale: frozenset[str] = frozenset()  # names that may have had other values when what is being read ran
    caller: tuple[Scope, ast.Call] | None = None  # of a function that has returned

    def read(self, node: ast.AST) -> Recipe:
        self.progress.steps += 1
        if self.progress.steps > MAX_STEPS:
            raise TooLong
        found = self._read(node)
        for value in found.value if type(found.value) in (list, tuple, set, frozenset, dict) else [found.value]:
            if type(value) in (int, float):
                self.progress.numbers[value] = None
        return found

    def _read(self, node: ast.AST) -> Recipe:
        match node:
            case ast.Constant(value):
                return Recipe(value)
            case ast.Name(name):
                return self.loops.get(name) or self._looked_up(name, node)
            case ast.List(items) | ast.Tuple(items):
                return self._collection(as_list if isinstance(node, ast.List) else as_tuple, self._spread(items))
            case ast.Set(items):
                return unknown(*map(self.read, items))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return self._collection(as_list, self._comprehension(item, loops))
            case ast.Dict(keys, values) if all(keys):
                pairs = (applied(as_tuple, self.read(k), self.read(v)) for k, v in zip(keys, values, strict=True) if k)
                return _operated(as_dict, *pairs)
            case ast.BinOp(left, op, right):
                return _binary(op, self.read(left), self.read(right))
            case ast.UnaryOp(op, operand):
                return _operated(operations.SIGNS.get(type(op)), self.read(operand))
            case ast.BoolOp(op, values):
                return _operated(operations.SIGNS[type(op)], *map(self.read, values))
            case ast.Compare(left, ops, others):
                sides = itertools.pairwise(map(self.read, [left, *others]))
                links = [_operated(operations.SIGNS.get(type(op)), *pair) for op, pair in zip(ops, sides, strict=True)]
                return links[0] if len(links) == 1 else _operated(operations.both, *links)
            case ast.IfExp(test, body, other) if (truth := self._truth(test)) is not None:
                return self.read(body if truth else other)
            case ast.NamedExpr(_, value):
                return self.read(value)
            case ast.Slice():
                ends = (self.read(end) if end else Recipe(None) for end in (node.lower, node.upper, node.step))
                return _operated(slice, *ends)
            case ast.Subscript(whole, index):
                return _item(self.read(whole), self.read(index))
            case ast.Attribute(owner, name):
                return self._attribute(self.read(owner), name)
            case ast.Call():
                return self._call(node)
        return unknown()

    def _truth(self, test: ast.AST) -> bool | None:
        found = self.read(test)
        with contextlib.suppress(TypeError):
            return bool(found.value) if found.known and is_data(found.value) else None
        return None

    @staticmethod
    def _collection(kind: Callable[..., Any], items: list[Recipe] | None) -> Recipe:
        return unknown() if items is None else applied(kind, *items)

    def _listed(self, collection: Recipe) -> list[Recipe] | None:
        found = members(collection)
        items = None if found is None else list(itertools.islice(found, MAX_STEPS + 1))
        if items and len(items) > MAX_STEPS:
            raise TooLong
        return items

    def _spread(self, nodes: Iterable[ast.expr]) -> list[Recipe] | None:
        found: list[Recipe] = []
        for node in nodes:
            items = self._listed(self.read(node.value)) if isinstance(node, ast.Starred) else [self.read(node)]
            if items is None:
                return None
            found += items
        return found

    def _comprehension(self, item: ast.expr, loops: Sequence[ast.comprehension]) -> list[Recipe] | None:
        if not loops:
            return [self.read(item)]
        found: list[Recipe] = []
        if (values := self._listed(self.read(loops[0].iter))) is None:
            return None
        for value in values:
            inner = replace(self, loops={**self.loops, **self._unpacked(loops[0].target, value)})
            truths = [inner._truth(test) for test in loops[0].ifs]
            items = inner._comprehension(item, loops[1:]) if all(truths) else []
            if items is None or None in truths:
                return None
            found += items
        return found

    def _unpacked(self, target: ast.AST, value: Recipe) -> Bound:
        if isinstance(target, ast.Name):
            return {target.id: value}
        targets, items = getattr(target, "elts", []), self._listed(value) or []
        pairs = zip(targets, items if len(items) == len(targets) else (unknown() for _ in targets), strict=True)
        return {name: part for pair in pairs for name, part in self._unpacked(*pair).items()}

    def _looked_up(self, name: str, node: ast.AST) -> Recipe:
        source = binding(name, node, self.module)
        if is_shared(name, node):
            is_now = self.caller is None and is_within(node, self.now)
            value = self.locals.get(name, self.globals.get(name, _MISSING)) if is_now else _MISSING
            found = self._named(name, source)
            return unknown(found) if value is _MISSING else confirmed(unknown(found), value)
        home, caller = function_round(source), self.caller
        if isinstance(source, ast.stmt) and function_round(node) is function_round(self.now) is not home:
            while caller:  # a function sees an outer name as it was at the call
                scope, call = caller
                if scope.globals is self.globals and function_round(call) is home:
                    then = binding(name, call, scope.module)
                    if then is not source or name in scope.stale:
                        return scope._named(name, then)
                    break
                caller = scope.caller
        return self._named(name, source)

    def _named(self, name: str, source: ast.AST | None) -> Recipe:
        if (key := (name, source, self.stale)) not in self.names:
            self.names[key] = unknown()  # in case it is defined by itself
            value = _MISSING if name in self.stale else self._current(name, source)
            if value is _MISSING:
                found = self._assigned(name, source, value)
            elif is_formula(value) or is_number(value) or type(value) in (list, tuple, dict):
                found = confirmed(self._assigned(name, source, value), value)
            else:
                found = Recipe(value)
            self.names[key] = found
        return self.names[key]

    def _current(self, name: str, source: ast.AST | None) -> Any:
        """The value that the source gave the name, if the name still has it."""
        if source is None or is_global(source):
            is_last = source is last_binding(name, self.module) or self._is_last(name, source)
            return self.globals.get(name, vars(builtins).get(name, _MISSING)) if is_last else _MISSING
        return self.locals.get(name, _MISSING) if self._is_last(name, source) else _MISSING

    def _is_last(self, name: str, source: ast.AST | None) -> bool:
        return self.now is not None and source is binding(name, self.now, self.module)

    def _assigned(self, name: str, source: ast.AST | None, value: Any) -> Recipe:
        scope = replace(self, loops={})
        match source:
            case ast.Assign([ast.Subscript(ast.Name(changed) as owner, index)], right) if changed == name:
                return _with_item(scope.read(owner), scope.read(index), scope.read(right))
            case ast.Assign(targets, right):
                whole = scope.read(right)
                return {k: v for target in targets for k, v in self._unpacked(target, whole).items()}.get(
                    name, unknown()
                )
            case ast.AnnAssign(ast.Name(), _, right) if right:
                return scope.read(right)
            case ast.AugAssign(ast.Name() as target, op, right):
                return _binary(op, scope.read(target), scope.read(right))
            case ast.Expr(ast.Call(ast.Attribute(owner, method), [added])) if appended_to(source) == name:
                more = scope.read(added)
                return _binary(ast.Add(), scope.read(owner), applied(as_list, more) if method == "append" else more)
            case ast.For(target, values) | ast.comprehension(target, values) if name in self._unpacked(
                target, unknown()
            ):
                items = self._listed(scope.read(values)) or ()
                return _one_of([self._unpacked(target, item)[name] for item in items], value)
            case ast.If() | ast.For() | ast.While() | ast.Try() | ast.Match():
                options = [
                    replace(self, stale=self.stale | moved_on(inner, source, self.now))._assigned(name, inner, _MISSING)
                    for inner in assignments_in(name, source)
                ]
                before = binding(name, source, self.module)
                return _one_of([*options, *([self._named(name, before)] if before else [])], value)
            case ast.ImportFrom(module, aliases, 0) if module in sys.modules:
                original = next(alias.name for alias in aliases if (alias.asname or alias.name) == name)
                return self._attribute(Recipe(sys.modules[module]), original)
            case ast.arg() if self.now is not None and function_round(source) is function_round(self.now):
                return self.arguments().get(name, unknown())
        return unknown()

    def _attribute(self, owner: Recipe, name: str) -> Recipe:
        whole = owner.value
        if not owner.known and name not in operations.PARTS:
            return unknown()
        if isinstance(whole, ModuleType):
            return self._of_module(whole, name)
        if is_formula(whole) and name in operations.PARTS:
            return applied(Attribute(name), owner)
        if isinstance(whole, sp.Basic | sp.MatrixBase) or whole is sp.Q or whole is sp.S or is_constructor(whole):
            return Recipe(getattr(whole, name)) if hasattr(whole, name) else unknown()
        found = inspect.getattr_static(whole, name, _MISSING)  # which runs no property
        return Recipe(found) if is_data(found) else unknown()

    def _of_module(self, module: ModuleType, name: str) -> Recipe:
        names = vars(module)
        if is_library(module.__name__):
            found = getattr(module, name, _MISSING)
            if module.__name__ in ("math", "numpy") and name in ("pi", "e"):
                return applied(operations.pi if found == math.pi else operations.e)
            return unknown() if found is _MISSING else Recipe(found)
        tree = executing.Source.for_filename(names.get("__file__") or "", names).tree
        scope = Scope(None, _statements(tree, names), names, progress=self.progress)
        return scope._named(name, last_binding(name, scope.module))

    def inputs(self, call: ast.Call) -> tuple[list[Recipe] | None, dict[str, Recipe]]:
        options = {keyword.arg: self.read(keyword.value) for keyword in call.keywords if keyword.arg}
        return self._spread(call.args), options

    def _call(self, call: ast.Call) -> Recipe:
        if isinstance(call.func, ast.Attribute) and call.func.attr in operations.METHODS:
            head, owner = Recipe(Method(call.func.attr)), [self.read(call.func.value)]
            if not isinstance(owner[0].value, sp.Basic | sp.MatrixBase):
                head, owner = self.read(call.func), []
        else:
            head, owner = self.read(call.func), []
        function = head.value
        is_sympify = function is sp.S or function is sp.sympify
        repeatable = bool(owner) or is_sympify or is_constructor(function) or operations.is_listing(function)
        if not head.known or (not repeatable and is_library(str(getattr(function, "__module__", "")))):
            return unknown()  # what SymPy is asked to compute, as by simplify, is taken as it comes
        parts, options = self.inputs(call)
        if parts is None or len(options) < len(call.keywords):
            return unknown(*options.values())
        if operations.is_listing(function):
            return self._listing(function, parts) if not options else unknown(*parts)
        if isinstance(function, sp.Lambda):
            return _operated(operations.call, head, *parts)
        if repeatable and not (is_sympify and any(isinstance(part.value, str) for part in parts)):
            return _operated(function, *owner, *parts, **options)
        return returned(function, parts, options, self.progress, (self, call))

    def _listing(self, function: Any, parts: list[Recipe]) -> Recipe:
        lists = [self._listed(part) for part in (parts if function is zip else parts[:1])]
        if not lists or lists[0] is None or None in lists:
            return unknown(*parts)
        items = lists[0]
        if function in (sum, math.prod):
            start = parts[1:] or [Recipe(0 if function is sum else 1)]
            return _operated(operations.total if function is sum else operations.product, *start, *items)
        if function is enumerate and not parts[1:]:
            return applied(as_list, *(applied(as_tuple, Recipe(k), item) for k, item in enumerate(items)))
        if function is zip:
            return applied(
                as_list, *(applied(as_tuple, *row) for row in zip(*(row or [] for row in lists), strict=False))
            )
        return unknown(*parts) if parts[1:] else applied(as_tuple if function is tuple else as_list, *items)

    def outcome(self, block: Sequence[ast.stmt]) -> Recipe | None:
        """What a function's statements return, if they do."""
        for statement in block:
            if isinstance(statement, ast.Return):
                return self.read(statement.value) if statement.value else Recipe(None)
            if isinstance(statement, ast.FunctionDef) or not any(
                isinstance(n, ast.Return) for n in ast.walk(statement)
            ):
                continue
            if not isinstance(statement, ast.If) or (truth := self._truth(statement.test)) is None:
                return unknown()
            if found := self.outcome(statement.body if truth else statement.orelse):
                return found
        return None


def _one_of(options: list[Recipe], value: Any) -> Recipe:
    """For a name that was bound in one of several ways."""
    possible = [option for option in options if value is _MISSING or not option.known or is_same(option.value, value)]
    return possible[0] if len(possible) == 1 else unknown(*possible)


def _operated(function: Callable[..., Any] | None, *parts: Recipe, **options: Recipe) -> Recipe:
    inputs = (*parts, *options.values())
    if function is None or not all(is_data(part.value) for part in inputs):
        return unknown(*inputs)
    return applied(function, *parts, **options)


def _binary(op: ast.AST, left: Recipe, right: Recipe) -> Recipe:
    if isinstance(op, ast.Add) and type(left.value) in (list, tuple) and (more := members(right)) is not None:
        return applied(as_list if type(left.value) is list else as_tuple, *(members(left) or ()), *more)
    return _operated(operations.SIGNS.get(type(op)), left, right)


def _item(whole: Recipe, index: Recipe) -> Recipe:
    with contextlib.suppress(LookupError, TypeError):
        if whole.function in (as_list, as_tuple) and type(index.value) in (int, slice):
            found = whole.parts[index.value]
            return found if isinstance(found, Recipe) else applied(whole.function, *found)
        if whole.function is as_dict and is_data(index.value):
            return {pair.value[0]: pair.parts[1] for pair in whole.parts}[index.value]
        if type(whole.value) in (list, tuple, dict) and index.known and is_data(index.value):
            return Recipe(whole.value[index.value])
    return _operated(operator.getitem, whole, index)


def _with_item(whole: Recipe, index: Recipe, item: Recipe) -> Recipe:
    """A list or a dictionary after `whole[index] = item`."""
    with contextlib.suppress(LookupError, TypeError):
        if whole.function is as_list and type(index.value) is int:
            items = list(whole.parts)
            items[index.value] = item
            return applied(as_list, *items)
        if whole.function is as_dict and index.known and is_data(index.value):
            pairs = {pair.value[0]: pair for pair in whole.parts} | {index.value: applied(as_tuple, index, item)}
            return _operated(as_dict, *pairs.values())
    return unknown(whole, item)


def returned(
    function: Any,
    parts: Sequence[Recipe],
    options: Bound,
    progress: Progress,
    caller: tuple[Scope, ast.Call] | None = None,
) -> Recipe:
    """What one of the user's functions returns, by its source."""
    opaque = unknown(*parts, *options.values())
    if type(function) is not FunctionType or function.__code__.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
        return opaque
    code, names = function.__code__, function.__globals__
    tree = executing.Source.for_filename(code.co_filename, names).tree
    if tree is None or is_edited(code, names) or (written := definition_of(code, tree)) is None:
        return opaque
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*parts, **options)
        captured = dict(zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True))
    except (TypeError, ValueError):
        return opaque
    bound.apply_defaults()
    arguments = {name: _as_recipe(value) for name, value in bound.arguments.items()}
    start = written.body if isinstance(written, ast.Lambda) else written.body[0]
    scope = Scope(start, _statements(tree, names), names, captured, lambda: arguments, progress, caller=caller)
    found = scope.read(written.body) if isinstance(written, ast.Lambda) else scope.outcome(written.body)
    return found if found and found.known else unknown(*opaque.parts, *filter(None, [found]))


def _as_recipe(value: Any) -> Recipe:
    if isinstance(value, tuple):
        return applied(as_tuple, *map(_as_recipe, value))
    return value if isinstance(value, Recipe) else Recipe(value)


def passed_to(callee: FrameType, progress: Progress, wanted: Iterable[str] | None = None) -> Bound:
    """The arguments of a running function, by the source of the call."""
    frame = callee.f_back
    if frame is None or is_library(str(frame.f_globals.get("__name__"))):
        return {}
    running = executing.Source.executing(frame)
    if not isinstance(call := running.node, ast.Call) or is_edited(frame.f_code, frame.f_globals):
        return {}
    module = _statements(running.source.tree, frame.f_globals)
    scope = Scope(call, module, frame.f_globals, dict(frame.f_locals), partial(passed_to, frame, progress), progress)
    names = _positional(callee.f_code)
    if isinstance(call.func, ast.Name) and type(head := scope.read(call.func).value) is partial:
        names = names[len(head.args) :]
    elif isinstance(call.func, ast.Call) and len(call.func.args) > 1:  # as partial(f, first)(second)
        names = ()
    nodes: dict[str | None, ast.expr] = {keyword.arg: keyword.value for keyword in call.keywords}
    found: dict[str, Recipe] = {}
    if any(isinstance(node, ast.Starred) for node in call.args):
        found |= zip(names, scope._spread(call.args) or (), strict=False)
    else:
        nodes |= zip(names, call.args, strict=False)
    return found | {name: scope.read(node) for name, node in nodes.items() if name and (not wanted or name in wanted)}


def _positional(code: CodeType) -> Sequence[str]:
    names = code.co_varnames[: code.co_argcount]
    return names[1:] if names[:1] in (("self",), ("cls",)) else names
