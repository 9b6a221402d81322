"""The cells of a notebook as plain Python: what IPython does besides running them is written out."""

import ast
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import executing

TIMED = ("<timed eval>", "<timed exec>")  # the file names of code under %time
_RUNNING = ("time", "capture")  # magics that run their text once, among the notebook's names


def parse(text: str) -> list[ast.stmt]:
    tree = executing.Source("<text>", text.splitlines(keepends=True)).tree
    return tree.body if isinstance(tree, ast.Module) else []


def earlier(names: Mapping[str, Any], is_running: bool) -> list[ast.stmt]:
    """The statements of the cells before the one that is running, if one is."""
    cells, outputs = names.get("_ih", ()), names.get("_oh", ())
    history = getattr(getattr(names["get_ipython"], "__self__", None), "history_manager", None)
    failed = getattr(history, "exceptions", range(len(cells)))  # IPython records them since version 9
    return [
        part
        for number, text in enumerate(cells[:-1] if is_running else cells)
        for part in _cell(text, number, number in outputs, number in failed and number not in outputs)
    ]


@lru_cache(maxsize=4096)
def _cell(text: str, number: int, has_output: bool, may_have_failed: bool) -> list[ast.stmt]:
    body = parse(text)
    if has_output and body and isinstance(body[-1], ast.Expr) and not body[-1].col_offset and not inside(body[-1]):
        lines = text.split("\n")
        lines[body[-1].lineno - 1] = f"___ = __; __ = _; _ = _{number} = {lines[body[-1].lineno - 1]}"
        body = parse("\n".join(lines))
    body = without_magics(body)
    for statement in body:
        vars(statement)["may_have_failed"] = may_have_failed
    return body


def without_magics(statements: Iterable[ast.stmt]) -> list[ast.stmt]:
    return [part for statement in statements for part in inside(statement) or [statement]]


@lru_cache(maxsize=8192)
def inside(statement: ast.stmt) -> list[ast.stmt]:
    """What it runs, if it is a magic."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(_, "run_line_magic" | "run_cell_magic"), [ast.Constant(magic), *_, ast.Constant(text)]
            )
        ) if magic in _RUNNING:
            return parse(str(text).lstrip())
    return []
