"""The source of running code, and whether a file still has it."""

import ast
import contextlib
import dis
import itertools
import marshal
import os
import sys
import time
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import executing

from . import notebooks

_LOADED = time.time()
_PARTIAL = frozenset(
    ["log", "ln", "sqrt", "root", "cbrt", "Pow", "pow", "Inverse", "inv", "inverse", "I", "asin", "acos"]
)


def tree_of(path: str, names: Any) -> ast.AST | None:
    tree: ast.AST | None = executing.Source.for_filename(path, names).tree
    return tree


@lru_cache(maxsize=1024)
def parsed(text: str) -> list[ast.stmt]:
    return notebooks.parse(text)


def _running(names: Mapping[str, Any]) -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_globals is names and _is_module(frame.f_code)):
        frame = frame.f_back
    return frame


def _is_module(code: CodeType) -> bool:
    return code.co_name == "<module>" and code.co_filename not in ("<string>", *notebooks.TIMED)


def statements(tree: Any, names: Mapping[str, Any]) -> list[ast.AST]:
    """Those at the top level that have run, or are running. In a notebook they begin with the earlier cells."""
    frame = _running(names)
    cells = names.get("_ih") if "get_ipython" in names else None
    if frame and cells:
        tree = executing.Source.for_frame(frame).tree
    is_running = frame is not None and executing.Source.for_frame(frame).tree is tree
    own = [part for part in getattr(tree, "body", ()) if not (frame and is_running and part.lineno > frame.f_lineno)]
    if not cells:
        return [*own]
    return [*notebooks.earlier(names, frame is not None), *notebooks.without_magics(own if frame else ())]


def timed(names: Mapping[str, Any]) -> list[ast.stmt]:
    """The statements that %time is running."""
    frame = _running(names)
    running = executing.Source.for_frame(frame).statements_at_line(frame.f_lineno) if frame else ()
    return [part for statement in running for part in notebooks.inside(statement)]


def _changed(path: str, names: Mapping[str, Any]) -> float | None:
    """When the file changed, if after this module was loaded. No other is compared: import hooks may alter the code."""
    if "@pytest_ar" in names or ("get_ipython" in names and names.get("__file__") != path):
        return None
    with contextlib.suppress(OSError, ValueError):
        return changed if (changed := os.path.getmtime(path)) > _LOADED else None
    return None


def is_edited(code: CodeType, names: Mapping[str, Any], path: str = "") -> bool:
    changed = _changed(path := path or code.co_filename, names)
    return changed is not None and code not in _compiled(path, changed)


def _module_code(names: Mapping[str, Any]) -> CodeType | None:
    """Python keeps it only while it runs, and in the file that it was cached in."""
    if frame := _running(names):
        return frame.f_code
    with contextlib.suppress(OSError, ValueError, EOFError, TypeError):
        code = marshal.loads(Path(names.get("__cached__") or "").read_bytes()[16:])
        return code if isinstance(code, CodeType) else None
    return None


def replaced_code(names: Mapping[str, Any]) -> CodeType | None:
    """The code that the module ran, if its file now has another."""
    path = names.get("__file__") or ""
    code = _changed(path, names) and _module_code(names)
    return code if isinstance(code, CodeType) and is_edited(code, names, path) else None


def may_be_edited(names: Mapping[str, Any]) -> bool:
    return _changed(names.get("__file__") or "", names) is not None and _module_code(names) is None


def may_cancel(code: CodeType) -> bool:
    """Whether code whose source is gone has an operation that can lack a value."""
    for part in _nested(code):
        for before, step in itertools.pairwise(dis.get_instructions(part)):
            sign = step.argrepr.rstrip("=") if step.opname == "BINARY_OP" else ""
            number = before.argval if type(before.argval) in (int, float) and "LOAD" in before.opname else 0
            if (sign == "/" and not number) or (sign == "**" and not (number > 0 and number % 1 == 0)):
                return True
    return any(_PARTIAL.intersection(part.co_names) for part in _nested(code))


@lru_cache(maxsize=64)
def _compiled(path: str, changed: float) -> frozenset[CodeType]:
    with contextlib.suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return frozenset(_nested(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)))
    return frozenset()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    yield from (inner for part in code.co_consts if isinstance(part, CodeType) for inner in _nested(part))
