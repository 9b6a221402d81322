"""Which statement gave a name its value."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def parent_of(node: ast.AST) -> ast.AST | None:
    return getattr(node, "parent", None)  # which `executing` sets


def is_global(node: ast.AST) -> bool:
    """Whether what this binds belongs to the module."""
    parent = parent_of(node)
    return parent is None or (not isinstance(parent, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)) and is_global(parent))


def appended_to(node: ast.AST) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [_])):
            return name
    return None


@lru_cache(maxsize=8192)
def _bound(node: ast.AST) -> frozenset[str]:
    """The names that it binds in the scope where it stands."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            return frozenset([name])
        case ast.ClassDef(name):
            return frozenset([name])
        case ast.alias(name, other):
            return frozenset([other or name.partition(".")[0]])
        case ast.Lambda() | ast.comprehension() | ast.Name() | ast.Constant():
            return frozenset()
    own = appended_to(node) or getattr(node, "name", None)  # `except ... as name`, and patterns
    return frozenset([own] if own else []).union(*map(_bound, ast.iter_child_nodes(node)))


def last_binding(name: str, statements: Sequence[ast.AST]) -> ast.AST | None:
    found = next((statement for statement in reversed(statements) if name in _bound(statement)), None)
    return (last_binding(name, found.body) or found) if isinstance(found, ast.With) else found


def assignments_in(name: str, statement: ast.AST) -> Iterator[ast.AST]:
    """Those in the branches or the body of a compound statement."""
    for part in ast.iter_child_nodes(statement):
        if name in _bound(part):
            is_simple = isinstance(part, ast.Assign | ast.AnnAssign | ast.AugAssign)
            yield from [part] if is_simple else assignments_in(name, part)


def binding(name: str, node: ast.AST, module: Sequence[ast.AST]) -> ast.AST | None:
    """The last statement, parameter or loop that can have bound the name when the node runs.

    `module` has the statements at the top level that have run so far.
    """
    deferred = False  # within a function, which runs later than where it stands
    while (parent := parent_of(node)) is not None:
        if isinstance(parent, ast.Module):
            return last_binding(name, module[: module.index(node)] if node in module and not deferred else module)
        block = next((part for _, part in ast.iter_fields(parent) if isinstance(part, list) and node in part), [])
        if isinstance(node, ast.stmt) and not (deferred and isinstance(parent, ast.ClassDef)):
            if found := last_binding(name, block if deferred else block[: block.index(node)]):
                return found
            if isinstance(parent, ast.For | ast.While) and name in _bound(parent):
                return parent
        if isinstance(parent, COMPREHENSIONS) and node is not parent.generators[0]:
            if found := next((loop for loop in parent.generators if name in _bound(loop.target)), None):
                return found
        elif isinstance(parent, FUNCTIONS) and (node is parent.body or block is parent.body):
            if found := next((parameter for parameter in _parameters(parent.args) if parameter.arg == name), None):
                return found
            deferred = True
        node = parent
    return None


def _parameters(arguments: ast.arguments) -> Iterator[ast.arg]:
    return (part for part in ast.iter_child_nodes(arguments) if isinstance(part, ast.arg))


def definition_of(code: CodeType, tree: ast.AST) -> ast.FunctionDef | ast.Lambda | None:
    """Where a function is written. Lambdas that share a line are told apart by their columns."""
    places = [(line, start) for line, _, start, end in code.co_positions() if line and start is not None and end]
    found: ast.FunctionDef | ast.Lambda | None = None
    for node in _functions(tree).get(code.co_firstlineno, ()):
        if isinstance(node, ast.FunctionDef):
            found = node if node.name == code.co_name else found
        elif code.co_name == "<lambda>" and places:
            body = node.body
            first, last = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
            found = node if any(first <= place < last for place in places) and max(places) < last else found
    return found


@lru_cache(maxsize=64)
def _functions(tree: ast.AST) -> dict[int, list[ast.FunctionDef | ast.Lambda]]:
    by_line: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            by_line.setdefault([*getattr(node, "decorator_list", ()), node][0].lineno, []).append(node)
    return by_line
