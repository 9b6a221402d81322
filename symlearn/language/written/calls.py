"""The recipe of a call: to a constructor, to one of the user's functions, or to what parses a string."""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import operator
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass, replace
from functools import partial, reduce
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

import sympy as sp

from . import flows, operations, origins, sources
from .bindings import function_round, has, name_of, parameters
from .branches import chosen
from .containers import dictionary, entries, listing, members, operated, unpacked
from .operations import Method
from .purity import is_constructor, is_data, is_formula, is_library, package_of
from .recipe import (
    Bound,
    Caveat,
    Closure,
    Instance,
    Recipe,
    applied,
    as_dict,
    as_list,
    as_tuple,
    class_of,
    confirmed,
    counted,
    result,
    taken_from,
    unknown,
)
from .scope import MAX_ROUNDS

if TYPE_CHECKING:
    from .replay import Replay

MAX_DEPTH = 24  # of calls within calls
_HANDING_ON: tuple[str, ...] = ("next", "iter", "sorted", "choice", "sample", "copy", "deepcopy", "getattr", "param")
_HANDING_ON += ("items", "values", "get", "pop", "popitem", "popleft")
_COUNTING = ("len", "index", "rank", "degree")
_INVERSES = (sp.Inverse, Method("inv"), Method("inverse"))


def keywords(scope: Replay, call: ast.Call) -> dict[str, Recipe] | None:
    found: dict[str, Recipe] = {}
    for keyword in call.keywords:
        value = scope.read(keyword.value)
        if (more := {keyword.arg: value} if keyword.arg else entries(value)) is None:
            return None
        found |= more
    return found


def called(scope: Replay, call: ast.Call) -> Recipe:
    name, owner = "", []
    if isinstance(call.func, ast.Attribute) and (name := call.func.attr) in (*operations.METHODS, "items", "values"):
        whole = scope.read(call.func.value)
        if name in operations.METHODS:
            owner = [whole] if isinstance(whole.value, sp.Basic | sp.MatrixBase) else []
        elif (table := entries(whole)) is not None:
            pairs = (applied(as_tuple, Recipe(key), item) for key, item in table.items())
            return applied(as_list, *(pairs if name == "items" else table.values()))
    elif isinstance(call.func, ast.Attribute) and Method(name) in (*operations.REPEATED, *operations.ROUNDING):
        whole = scope.read(call.func.value)
        owner = [whole] if whole.known and isinstance(whole.value, sp.Basic | sp.MatrixBase) else []
    head = Recipe(Method(name)) if owner else scope.read(call.func)
    is_ours = _is_ours(head.value)
    if (name and not (head.known or head.parts or head.origin)) or (is_ours and not is_constructor(head.value)):
        return unknown()  # symlearn's functions and methods read their own arguments
    parts, options = scope.spread(call.args), keywords(scope, call)
    if parts is None or options is None:
        return unknown(head, *owner, *map(scope.read, flows.arguments(call)))
    if (head.value is map or head.value is reduce) and not options and (found := _each(scope, call, head, parts)):
        return found
    if name == "get" and isinstance(call.func, ast.Attribute) and parts and parts[0].known and is_data(parts[0].value):
        with contextlib.suppress(KeyError, TypeError):
            if (whole := scope.read(call.func.value)).known:
                return (entries(whole) or {})[parts[0].value]
    found = _applied(scope, call, head, [*owner, *parts], options)
    is_count = name_of(call.func) in _COUNTING and not found.known and isinstance(found.value, sp.Dummy)
    return counted(found) if is_count else found


def _each(scope: Replay, call: ast.Call, head: Recipe, parts: list[Recipe]) -> Recipe | None:
    """What `map` or `reduce` makes of collections that can be gone through again."""
    lists = [members(part) for part in (parts[1:] if head.value is map else parts[1:2])]
    if not lists or not all(lists) or isinstance(call.args[0], ast.Starred):
        return None
    rows = [row for row in lists if row]
    if len(rows[0]) > MAX_ROUNDS:
        return None

    def at(*items: Recipe) -> Recipe:
        return _applied(scope, call, parts[0], [*items], {})

    if head.value is not map:
        first, *rest = *parts[2:], *rows[0]
        return reduce(at, rest, first)
    return replace(applied(as_list, *map(at, *rows)), origin=lambda: parts[1:])  # it may be calling symlearn itself


def _applied(scope: Replay, call: ast.Call, head: Recipe, parts: list[Recipe], options: Bound) -> Recipe:
    inputs, name = [*parts, *options.values()], name_of(call.func)
    if _is_ours(head.value) and not all(is_data(part.value) for part in inputs):
        return unknown(*(part for part in inputs if is_data(part.value)))
    if found := head.known and _repeated(scope, call, head, parts, options):
        return found
    function = head.value
    if type(function) is Closure and not options and not scope.progress.is_spent:
        names = [parameter.arg for parameter in function.written.args.args]
        if len(names) == len(parts) == len([*parameters(function.written.args)]):
            return function.body(dict(zip(names, parts, strict=True)))
    if isinstance(function, type) and issubclass(function, sp.Function):
        rule = getattr(inspect.getattr_static(function, "eval"), "__func__", None)
        return unknown(*inputs, returned(scope, rule, [Recipe(function), *parts], {}))
    if type(inner := _opened(head, parts, options)[0]) is FunctionType and not is_library(str(inner.__module__)):
        return returned(scope, *_opened(head, parts, options), call)
    if isinstance(function, type) and function is not map:
        found = unknown(origin=lambda: [head, *inputs])
        if is_library(str(function.__module__)) or issubclass(function, sp.Basic):
            return found
        return _instance(scope, call, found, function, parts, options)
    if name in _HANDING_ON:
        return result(origin=lambda: [head, *inputs])
    if package_of(function) != "sympy" and not isinstance(function, Method):
        return unknown(head, *inputs)
    # What SymPy is asked to compute, as by simplify, is taken as it comes, unless it rounds on the way.
    may_round = any(_has_floats(part.value) for part in (*head.parts, *inputs))
    return result(head, *inputs, caveat=Caveat.ROUNDED if may_round else None)


def _instance(scope: Replay, call: ast.Call, made: Recipe, kind: type, parts: list[Recipe], options: Bound) -> Recipe:
    fields: dict[str, Recipe | None] = {}

    def field(name: str) -> Recipe | None:
        if name not in fields:
            fields[name] = None  # in case it is defined by itself
            start = inspect.getattr_static(kind, "__init__")
            if is_dataclass(kind) or issubclass(kind, tuple):
                later = getattr(getattr(kind, "__post_init__", None), "__code__", None)
                with contextlib.suppress(TypeError, ValueError):
                    passed = inspect.signature(kind).bind(*parts, **options).arguments
                    fields[name] = None if later and name in later.co_names else passed.get(name)
            elif (found := returned(scope, start, [itself, *parts], options, call, partial(_stored, name))).known:
                fields[name] = found
        return fields[name]

    itself = replace(made, value=Instance(kind, field))
    return itself


def _stored(name: str, scope: Replay, block: Sequence[ast.stmt]) -> Recipe | None:
    """What the statements of an `__init__` assign to an attribute, if they plainly do so once."""
    nodes = ((one, node) for one in block for node in ast.walk(one) if isinstance(node, ast.Attribute))
    match [one for one, node in nodes if node.attr == name and isinstance(node.ctx, ast.Store)]:
        case [ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value)]:
            return None if scope.is_reassigned(name) else unpacked(target, scope.read(value)).get(f".{name}")
    return None


def _has_floats(value: Any) -> bool:
    return any(map(_has_floats, value)) if type(value) in (list, tuple) else is_formula(value) and value.has(sp.Float)


def _opened(head: Recipe, parts: Sequence[Recipe], options: Bound) -> tuple[Any, Sequence[Recipe], Bound]:
    """The plain function behind a method, a `partial` or a callable object, with all that it is passed."""
    function = head.value
    if type(function) is MethodType:
        return function.__func__, [*(head.parts or [Recipe(function.__self__)]), *parts], options
    if type(function) is partial:
        fixed = {name: taken_from(head, value) for name, value in function.keywords.items()}
        first = [taken_from(head, value) for value in function.args]
        return _opened(Recipe(function.func), [*first, *parts], {**fixed, **options})
    method = inspect.getattr_static(class_of(function), "__call__", None)
    if type(method) is FunctionType and not is_library(str(method.__module__)):
        return method, [head, *parts], options
    return function, parts, options


def _repeated(scope: Replay, call: ast.Call, head: Recipe, parts: list[Recipe], options: Bound) -> Recipe | None:
    """A call that only builds a value."""
    function, inputs = head.value, [*parts, *options.values()]
    if any(function is known for known in (eval, sp.S, sp.sympify, sp.parse_expr)) and parts:
        if isinstance(parts[0].value, str):
            return _parsed(scope, call, function is eval, parts, options)
        return unknown() if function is eval else operated(function, *parts, **options)
    if operations.is_listing(function):
        return listing(function, parts, options)
    if isinstance(function, Method | FunctionType | type) and function in operations.ROUNDING:
        return operated(function, *parts) if parts and _is_roundable(parts[0]) and not options else unknown(*inputs)
    if function is str and len(inputs) == 1 and inputs[0].known and type(inputs[0].value) is sp.Symbol:
        return Recipe(inputs[0].value.name)
    if function is dict and not parts:
        return dictionary(options)
    if function is dict and not options and (pairs := members(parts[0])) is not None:
        rows = [members(pair) or [] for pair in pairs]
        is_plain = type(parts[0].value) is not dict and all(len(row) == 2 and row[0].known for row in rows)
        return operated(as_dict, *(applied(as_tuple, *row) for row in rows)) if is_plain else None
    if (isinstance(function, Method) or type(function) is FunctionType) and function in operations.REPEATED:
        is_known = all(part.known and is_data(part.value) for part in inputs)
        return applied(function, *parts, **options) if is_known else None
    if isinstance(function, sp.Lambda):
        return operated(operations.call, head, *parts)
    if not (isinstance(function, Method) or is_constructor(function)):
        return None
    if function in _INVERSES and len(inputs) == 1 and isinstance(inputs[0].value, sp.Dummy):
        return operated(operator.truediv, Recipe(1), inputs[0])  # a stand-in is a number
    return operated(function, *parts, **options)


def _is_roundable(recipe: Recipe) -> bool:
    """Not a truth value, nor a call to an `implemented_function`, whose number only the user's code can give."""
    calls = recipe.value.atoms(sp.Function) if is_formula(recipe.value) else ()
    return recipe.known and type(recipe.value) is not bool and not any(hasattr(one, "_imp_") for one in calls)


def _is_ours(function: Any) -> bool:
    module = str(getattr(function, "__module__", ""))
    return module.partition(".")[0] == "symlearn" and is_library(module) and not isinstance(function, Method)


def _parsed(scope: Replay, call: ast.Call, is_eval: bool, parts: list[Recipe], options: Bound) -> Recipe:
    """What `eval` or SymPy makes of a string."""
    text = parts[0].value.strip()
    body = sources.parsed(text) if is_eval else sources.parsed.__wrapped__(text.replace("^", "**"))
    if len(body) != 1 or not isinstance(body[0], ast.Expr) or options.keys() - {"locals", "local_dict"}:
        return unknown(*parts)
    spaces = [*parts[1:], *options.values()]
    tables = [entries(space) for space in spaces]
    given = {name: item for table in tables for name, item in (table or {}).items()}
    names: dict[str, Recipe] = {}
    for node in ast.walk(body[0]):
        if isinstance(node, ast.Name) and node.id not in names:
            if node.id in given:
                names[node.id] = given[node.id]
            elif is_eval and (not spaces or None in tables):
                names[node.id] = scope.looked_up(node.id, call)
            else:
                default = vars(builtins).get(node.id) if is_eval else _sympy_name(node)
                names[node.id] = Recipe(default)
        elif isinstance(node, ast.Constant) and type(node.value) is int and not is_eval:
            node.value = sp.Integer(node.value)
    found = replace(scope, loops=names).read(body[0].value)
    return found if parts[0].known and None not in tables else unknown(found)


def _sympy_name(node: ast.Name) -> Any:
    found = vars(sp).get(node.id) if node.id in sp.__all__ else {"abs": abs, "max": sp.Max, "min": sp.Min}.get(node.id)
    if isinstance(found, sp.Basic) or callable(found) or found is sp.Q:
        return found
    return sp.Function(node.id) if getattr(getattr(node, "parent", None), "func", None) is node else sp.Symbol(node.id)


def returned(
    scope: Replay,
    function: Any,
    parts: Sequence[Recipe],
    options: Bound,
    call: ast.Call | None = None,
    outcome: Callable[[Replay, Sequence[ast.stmt]], Recipe | None] | None = None,
) -> Recipe:
    """What one of the user's functions returns, by its source."""
    function, parts, options = _opened(Recipe(function), parts, options)
    inputs = (*parts, *options.values())
    if type(function) is not FunctionType:
        return unknown(*inputs)
    code = function.__code__
    if (source := scope.definition(function)) is None:
        is_lost = sources.is_edited(code, function.__globals__) and sources.may_cancel(code)
        return unknown(*inputs, caveat=Caveat.EDITED if is_lost else None)
    module, written = source
    anything = partial(origins.readings, module, flows.results(written))
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*parts, **options)
        captured = dict(zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True))
    except (TypeError, ValueError):
        return unknown(*inputs, origin=anything)
    if scope.progress.is_spent or _depth(scope) > MAX_DEPTH:
        return unknown(*inputs, origin=anything)
    omitted = {name: node for name, node in flows.defaults(written).items() if name not in bound.arguments}
    bound.apply_defaults()
    values = {name: confirmed(module.read(node), bound.arguments[name]) for name, node in omitted.items()}
    values |= {name: _as_recipe(value) for name, value in bound.arguments.items() if name not in omitted}
    inner = replace(module.apart(written, lambda: values), locals=captured, caller=(scope, call))
    is_plain = not code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE)
    outcome = outcome or _outcome
    found = inner.read(written.body) if isinstance(written, ast.Lambda) else is_plain and outcome(inner, written.body)
    if not found:
        return unknown(*inputs, origin=partial(origins.readings, inner, flows.results(written)))
    return found


def _depth(scope: Any) -> int:
    return 1 + _depth(scope.caller[0]) if scope.caller else 0


def _outcome(scope: Replay, block: Sequence[ast.stmt]) -> Recipe | None:
    """What a function's statements return, if they do."""
    for place, statement in enumerate(block):
        if isinstance(statement, ast.Return):
            return scope.read(statement.value) if statement.value else Recipe(None)
        if isinstance(statement, ast.FunctionDef) or not has(statement, ast.Return):
            continue
        if isinstance(statement, ast.If) and not scope.progress.is_spent:
            body, other = ([*branch, *block[place + 1 :]] for branch in (statement.body, statement.orelse))
            if (truth := scope.truth(statement.test)) is not None:
                return _outcome(scope, body if truth else other)
            if (test := scope.read(statement.test)).known:
                return chosen(test, *(_outcome(scope, branch) or Recipe(None) for branch in (body, other)))
        return unknown(origin=partial(origins.readings, scope, flows.results(function_round(statement) or statement)))
    return None


def _as_recipe(value: Any) -> Recipe:
    if isinstance(value, tuple):
        return applied(as_tuple, *value)
    return dictionary(value) if isinstance(value, dict) else value
