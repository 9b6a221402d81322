"""What a program can put under a name or an attribute, in whatever order its statements run."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from .bindings import MUTATORS, bound_by, function_round, is_shared, parameters, parent_of

# A name and the function that has it; ".name" for any such attribute; "name()" for what such a function returns.
Place: TypeAlias = tuple[str, ast.AST | None]
# For each place: the "values" given to it, the "changes" made in place to what it holds, the "holders" that are given
# that, the "sources" that it is an alias of, and the calls it is "passed" to. For ".name": "functions", "calls",
# the classes that have it among their "fields", and the "keywords" that are passed under that name.
Flows: TypeAlias = dict[tuple[str, Place], list[Any]]


def attribute(name: str) -> Place:
    return f".{name}", None


def place_of(name: str, node: ast.AST) -> Place:
    home = function_round(node)
    while home and (name not in _locals(home) or is_shared(name, node)):
        home = function_round(home)
    return name, home


@lru_cache(maxsize=1024)
def _locals(function: Any) -> frozenset[str]:
    stored = (node for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    own = (node.id for node in stored if function_round(node) is function)
    inner = (node.name for node in ast.walk(function) if isinstance(node, ast.FunctionDef) and node is not function)
    return frozenset([*own, *inner, *(parameter.arg for parameter in parameters(function.args))])


def _places(node: ast.AST, *, inside: bool = True) -> Iterator[Place]:
    """Those that hold the very object that the node gives or binds, or, with `inside`, its items."""
    match node:
        case ast.Name(name, ast.Store()) if isinstance(parent_of(parent_of(node) or node), ast.ClassDef):
            yield attribute(name)
        case ast.Name(name):
            yield place_of(name, node)
        case ast.Attribute(_, name):
            yield attribute(name)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            yield f"{name}()", None
        case ast.Subscript(whole, index) if not (isinstance(index, ast.Slice) and isinstance(node.ctx, ast.Load)):
            yield from _places(whole, inside=inside)
        case ast.Starred() | ast.IfExp() | ast.BoolOp() | ast.List() | ast.Tuple() | ast.Dict():
            if inside or isinstance(node, ast.IfExp | ast.BoolOp):
                yield from (place for part in ast.iter_child_nodes(node) for place in _places(part, inside=inside))


@lru_cache(maxsize=1024)
def results(function: ast.AST) -> list[ast.expr]:
    """What it returns or yields."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    exits = (node for node in ast.walk(function) if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom))
    return [node.value for node in exits if node.value and function_round(node) is function]


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def matched(call: ast.Call, function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    """The arguments of a call by parameter, as far as that can be told with no values."""
    names = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
    names = (
        [] if any(isinstance(node, ast.Starred) for node in call.args) else names[names[:1] in (["self"], ["cls"]) :]
    )
    return dict(zip(names, call.args, strict=False)) | {word.arg: word.value for word in call.keywords if word.arg}


def defaults(function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    own = function.args
    last = zip(reversed([*own.posonlyargs, *own.args]), reversed(own.defaults), strict=False)
    return {name.arg: node for name, node in (*last, *zip(own.kwonlyargs, own.kw_defaults, strict=True)) if node}


def fields(kind: ast.ClassDef) -> list[str]:
    """Those of a dataclass or a named tuple, in order."""
    return [part.target.id for part in kind.body if isinstance(part, ast.AnnAssign) and type(part.target) is ast.Name]


def is_update(name: str, statement: ast.AST) -> bool:
    """Whether it computes the name's new value from its old one."""
    reads = (node for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    is_own = isinstance(statement, ast.Assign) and name in bound_by(statement) and any(n.id == name for n in reads)
    return is_own or isinstance(statement, ast.AugAssign)


def _stored(target: ast.AST, value: ast.AST, statement: ast.AST) -> Iterator[tuple[str, Place, Any]]:
    targets, values = getattr(target, "elts", None), getattr(value, "elts", ())
    if targets is not None:
        is_paired = len(targets) == len(values) and not isinstance(statement, ast.For | ast.comprehension)
        for k, part in enumerate(targets):
            yield from _stored(part, values[k] if is_paired else value, statement)
        return
    for place in _places(target):
        yield "values", place, value
        yield from (("holders", source, place) for source in _places(value))
        yield from (("sources", place, source) for source in _places(value, inside=False))
        if isinstance(target, ast.Subscript):
            yield "changes", place, statement


def _entries(node: ast.AST) -> Iterator[tuple[str, Place, Any]]:
    match node:
        case ast.Assign(targets, value):
            yield from (entry for target in targets for entry in _stored(target, value, node))
        case ast.ClassDef():
            yield from (("fields", attribute(name), node) for name in fields(node))
        case ast.AnnAssign() | ast.NamedExpr() if node.value:
            yield from _stored(node.target, node.value, node)
        case ast.For(target, value) | ast.comprehension(target, value):
            yield from _stored(target, value, node)
        case ast.withitem(value, ast.expr() as target):
            yield from _stored(target, value, node)
        case ast.AugAssign(target):
            yield from ((kind, place, node) for place in _places(target) for kind in ("values", "changes"))
        case ast.Delete(targets):
            yield from (
                ("changes", p, node) for part in targets if isinstance(part, ast.Subscript) for p in _places(part)
            )
        case ast.FunctionDef(name):
            owner = parent_of(node)
            yield (
                "functions",
                attribute(owner.name if isinstance(owner, ast.ClassDef) and name == "__init__" else name),
                node,
            )
            for result in results(node):
                yield "values", attribute(name) if isinstance(owner, ast.ClassDef) else place_of(name, node), result
                for source in _places(result):
                    yield from [("holders", source, (f"{name}()", None)), ("sources", (f"{name}()", None), source)]
        case ast.Call(ast.Name("setattr"), [_, ast.Constant(str(name)), value]):
            yield "values", attribute(name), value
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as head):
            yield "calls", attribute(name), node
            yield from (("keywords", attribute(word.arg), word.value) for word in node.keywords if word.arg)
            yield from (("passed", place, (node, part)) for part in arguments(node) for place in _places(part))
            if name in ("shuffle", "setitem", "heappush", "heappop", "heapify", "insort") and node.args:
                yield from (("changes", place, node) for place in _places(node.args[0]))
            elif isinstance(head, ast.Attribute) and name in (*MUTATORS, "pop", "popitem"):
                for place in _places(head.value):
                    yield "changes", place, node
                    yield from (("values", place, part) for part in arguments(node))
                    yield from (("holders", source, place) for part in node.args for source in _places(part))


@lru_cache(maxsize=8192)
def _all_entries(statement: ast.AST) -> list[tuple[str, Place, Any]]:
    return [entry for node in ast.walk(statement) for entry in _entries(node)]


@lru_cache(maxsize=32)
def flows_in(statements: tuple[ast.AST, ...]) -> Flows:
    found: Flows = defaultdict(list)
    for statement in statements:
        for kind, place, item in _all_entries(statement):
            found[kind, place].append(item)
    return found


def aliases(flows: Flows, place: Place) -> list[Place]:
    """The places through which the object at this one can be reached, this one first."""
    found = [place]
    for kind in ("sources", "holders"):
        for known in found:
            others = (other for other in dict.fromkeys(flows[kind, known]) if other not in found)
            found += [other for other in others if other[0][-1] != ")" or flows["functions", attribute(other[0][:-2])]]
    return found
