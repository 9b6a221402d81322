"""Which statement gave a name its value."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MUTATORS = ("append", "extend", "insert", "remove", "clear", "reverse", "sort", "update", "setdefault", "add")


def parent_of(node: ast.AST) -> ast.AST | None:
    return getattr(node, "parent", None)  # which `executing` sets


def name_of(node: ast.AST) -> str:
    """The last word of `f` or `module.f`."""
    return getattr(node, "attr", "") or getattr(node, "id", "")


def is_global(node: ast.AST) -> bool:
    """Whether what this binds belongs to the module."""
    parent = parent_of(node)
    return parent is None or (not isinstance(parent, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)) and is_global(parent))


@lru_cache(maxsize=8192)
def function_round(node: ast.AST | None) -> ast.AST | None:
    parent = node and parent_of(node)
    return parent if parent is None or isinstance(parent, FUNCTIONS) else function_round(parent)


def is_within(node: ast.AST | None, whole: ast.AST | None) -> bool:
    return node is not None and (node is whole or is_within(parent_of(node), whole))


@lru_cache(maxsize=8192)
def is_shared(name: str, node: ast.AST) -> bool:
    """Whether a function in the node's file can rebind the name from afar, at a time that the source does not tell."""
    while (parent := parent_of(node)) is not None:
        node = parent
    return name in _shared(node)


@lru_cache(maxsize=64)
def _shared(tree: ast.AST) -> frozenset[str]:
    return frozenset(n for node in ast.walk(tree) if isinstance(node, ast.Global | ast.Nonlocal) for n in node.names)


@lru_cache(maxsize=1024)
def has(statement: ast.AST, *kinds: type[ast.AST]) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(statement))


def _changed_in_place(node: ast.AST) -> str | None:
    match node:
        case ast.Subscript(whole, _, ast.Store() | ast.Del()) | ast.Call(ast.Attribute(whole, "pop" | "popitem")):
            pass
        case ast.Expr(ast.Call(ast.Attribute(whole, method))) if method in MUTATORS:  # not `v = np.sort(v)`
            pass
        case _:
            return None
    while isinstance(whole, ast.Subscript):
        whole = whole.value
    return whole.id if isinstance(whole, ast.Name) else None


def appended_to(node: ast.AST) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [_])):
            return name
    return None


@lru_cache(maxsize=8192)
def bound_by(node: ast.AST) -> frozenset[str]:
    """The names that it binds in the scope where it stands, or whose values it changes."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            return frozenset([name])
        case ast.ClassDef(name):
            return frozenset([name])
        case ast.alias(name, other):
            return frozenset([other or name.partition(".")[0]])
        case ast.Lambda() | ast.comprehension() | ast.Name() | ast.Constant():
            return frozenset()
    own = _changed_in_place(node) or getattr(node, "name", None)  # `except ... as name`, and patterns
    return frozenset([own] if own else []).union(*map(bound_by, ast.iter_child_nodes(node)))


def last_binding(name: str, statements: Sequence[ast.AST]) -> ast.AST | None:
    found = next((statement for statement in reversed(statements) if name in bound_by(statement)), None)
    return (last_binding(name, found.body) or found) if isinstance(found, ast.With) else found


def may_be_skipped(statement: ast.AST, now: ast.AST | None) -> bool:
    """Whether an error may have cut it short and the program gone on: in a notebook's cell, or under `suppress`."""
    block = parent_of(statement)
    items = block.items if isinstance(block, ast.With) and not is_within(now, block) else ()
    is_guarded = any(word in ast.unparse(item).lower() for item in items for word in ("suppress", "raises"))
    return is_guarded or getattr(statement, "may_have_failed", False)  # which `notebooks` sets


def tests_of(node: ast.AST, whole: ast.AST | None) -> Iterator[ast.expr]:
    """Those within the whole that decide whether the node runs."""
    while node is not whole and (parent := parent_of(node)):
        node = parent
        if isinstance(node, ast.If | ast.While):
            yield node.test
        if isinstance(node, ast.For | ast.While):
            yield from (p.test for p in ast.walk(node) if isinstance(p, ast.If) and has(p, ast.Break, ast.Continue))


def assignments_in(name: str, statement: ast.AST) -> Iterator[ast.AST]:
    """Those in the branches or the body of a compound statement, and whatever else binds the name there."""
    for part in ast.iter_child_nodes(statement):
        if name in bound_by(part):
            is_compound = hasattr(part, "body") and not isinstance(part, (*FUNCTIONS, ast.ClassDef))
            yield from assignments_in(name, part) if is_compound else [part]


@lru_cache(maxsize=1024)
def moved_on(assignment: ast.AST, statement: ast.AST, now: ast.AST | None) -> frozenset[str]:
    """The names that a loop in the statement may have bound again since the assignment last ran."""
    loops = [part for part in ast.walk(statement) if isinstance(part, ast.For | ast.While)]
    jumps = has(statement, ast.Break, ast.Continue)
    if loops == [statement] and parent_of(assignment) is statement and not (jumps or is_within(now, statement)):
        return frozenset()  # it ran in the last round
    return frozenset().union(*(bound_by(loop) for loop in loops if is_within(assignment, loop)))


def binding(name: str, node: ast.AST, module: Sequence[ast.AST]) -> ast.AST | None:
    """The last statement, parameter or loop that can have bound the name when the node runs.

    `module` has the statements at the top level that have run so far.
    """
    found, top, deferred = _inner_binding(name, node)
    if top is None:
        return found
    return last_binding(name, module[: module.index(top)] if top in module and not deferred else module)


@lru_cache(maxsize=8192)
def _inner_binding(name: str, node: ast.AST) -> tuple[ast.AST | None, ast.AST | None, bool]:
    """That below the top level; or else the statement there that has the node, and whether a function lies between."""
    deferred, start = False, node
    while (parent := parent_of(node)) is not None:
        if isinstance(parent, ast.Module):
            return None, node, deferred
        block = next((part for _, part in ast.iter_fields(parent) if isinstance(part, list) and node in part), [])
        is_seen = isinstance(node, ast.stmt) and not (deferred and isinstance(parent, ast.ClassDef))
        if is_seen and (found := last_binding(name, block if deferred else block[: block.index(node)])):
            return found, None, deferred
        if isinstance(node, ast.stmt | ast.ExceptHandler) and any(name in bound_by(p) for p in _ahead(parent, node)):
            return parent, None, deferred
        if isinstance(parent, COMPREHENSIONS) and not is_within(start, parent.generators[0].iter):
            if found := next((loop for loop in parent.generators if name in bound_by(loop.target)), None):
                return found, None, deferred
        elif isinstance(parent, FUNCTIONS) and (node is parent.body or block is parent.body):
            if found := next((parameter for parameter in parameters(parent.args) if parameter.arg == name), None):
                return found, None, deferred
            deferred = True
        node = parent
    return None, None, deferred


def _ahead(statement: ast.AST, part: ast.AST) -> Sequence[ast.AST]:
    """What may have run before a block of a compound statement begins."""
    match statement:
        case ast.For() | ast.While():
            return [statement]
        case ast.Try(body) if part not in body:
            return [statement] if part in statement.finalbody else body
        case ast.If(head) | ast.match_case(head):
            return [head]
    return statement.items if isinstance(statement, ast.With) else []


def parameters(arguments: ast.arguments) -> Iterator[ast.arg]:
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
