"""From a running function to the recipes of its arguments."""

import ast
import inspect
import itertools
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from types import FrameType

import executing

from . import bytecode, notebooks, sources
from .bindings import name_of
from .calls import keywords
from .containers import dictionary
from .flows import arguments
from .purity import is_library
from .recipe import Bound, Caveat, Recipe, applied, as_tuple, confirmed, unknown
from .replay import Replay
from .scope import Progress


def _running(frame: FrameType | None, progress: Progress, callee: str = "") -> tuple[Replay, ast.Call] | None:
    """The call that the user's code is making in this frame, and its scope."""
    if frame is None or is_library(str(frame.f_globals.get("__name__"))):
        return None
    if frame.f_code.co_filename == "<string>":
        return _evaluated(frame, progress) or _without_source(frame, progress)
    running = executing.Source.executing(frame)
    written = sources.timed(frame.f_globals) if frame.f_code.co_filename in notebooks.TIMED else running.statements
    if not written:
        return _without_source(frame, progress)
    call = running.node or _call_in(written, frame)
    if not (isinstance(call, ast.Call) and name_of(call.func) == callee):
        call = next((one for one in _calls(written) if _is_handed(callee, one)), call)
    if not isinstance(call, ast.Call):
        return None
    module = sources.statements(running.source.tree, frame.f_globals)
    passed = cache(partial(passed_to, frame, progress))
    return Replay(call, module, frame.f_globals, dict(frame.f_locals), passed, progress), call


def _is_handed(callee: str, call: ast.Call) -> bool:
    """As in `map(check, claims)`."""
    return name_of(call.func) != "partial" and callee in map(name_of, arguments(call))


def _calls(statements: Iterable[ast.AST]) -> Iterator[ast.Call]:
    """Those that the statements make themselves, and not their blocks."""
    heads = (part for one in statements for part in ast.iter_child_nodes(one) if not isinstance(part, ast.stmt))
    return (node for head in heads for node in ast.walk(head) if isinstance(node, ast.Call))


def _without_source(frame: FrameType, progress: Progress) -> tuple[Replay, ast.Call] | None:
    match sources.parsed(bytecode.running_call(frame)):
        case [ast.Expr(ast.Call() as call)]:
            return Replay(call, [], {**frame.f_globals, **frame.f_locals}, progress=progress), call
    return None


def _evaluated(frame: FrameType, progress: Progress) -> tuple[Replay, ast.Call] | None:
    """The same under `eval` or `exec`, whose text is in the frame before."""
    if (found := _running(frame.f_back, progress)) is None:
        return None
    outer, evaluation = found
    if not evaluation.args or not any(outer.read(evaluation.func).value is known for known in (eval, exec)):
        return None
    if not (text := outer.read(evaluation.args[0])).known or not isinstance(text.value, str):
        return None
    body = [part for part in sources.parsed(text.value.lstrip(" \t")) if part.lineno <= frame.f_lineno]
    nodes = [node for part in body for node in ast.walk(part)]
    values = {**frame.f_globals, **frame.f_locals}
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)} & values.keys() - own
    outside = {name: confirmed(outer.looked_up(name, evaluation), values[name]) for name in sorted(used)}
    if (call := _call_in(body, frame)) is None:
        return None
    return Replay(call, body, values, progress=progress, loops={} if evaluation.args[1:] else outside), call


def _call_in(statements: Iterable[ast.AST], frame: FrameType) -> ast.Call | None:
    """By its position. `executing` finds none in a string, nor a call to a built-in that Python has specialised."""
    place = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    calls = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call))
    return next((c for c in calls if (c.lineno, c.end_lineno, c.col_offset, c.end_col_offset) == place), None)


def passed_to(callee: FrameType, progress: Progress, wanted: Collection[str] = ()) -> Bound:
    """The arguments of a running function, by the source of the call."""
    frame, (every, rest, others, _) = callee.f_back, inspect.getargvalues(callee)
    if (
        frame
        and not is_library(str(frame.f_globals.get("__name__")))
        and sources.is_edited(frame.f_code, frame.f_globals)
    ):
        return {name: unknown(caveat=Caveat.EDITED) for name in every if sources.may_cancel(frame.f_code)}
    if (running := _running(frame, progress, callee.f_code.co_name)) is None:
        return {}
    scope, call = running
    names = every[every[:1] in (["self"], ["cls"]) : callee.f_code.co_argcount]
    if _is_handed(callee.f_code.co_name, call) and name_of(call.func) != callee.f_code.co_name:
        return dict.fromkeys(every, unknown(origin=lambda: map(scope.read, arguments(call))))
    head = scope.read(call.func) if isinstance(call.func, ast.Name | ast.Call) else Recipe(None)
    if type(head.value) is partial or (isinstance(call.func, ast.Call) and len(call.func.args) > 1):
        return _moved(scope, call, head, names, every)
    if wanted and not any(isinstance(node, ast.Starred) for node in call.args) and all(k.arg for k in call.keywords):
        nodes = dict(zip(names, call.args, strict=False)) | {str(word.arg): word.value for word in call.keywords}
        return {name: scope.read(node) for name, node in nodes.items() if name in wanted}
    parts, options = scope.spread(call.args), keywords(scope, call)
    if parts is None or options is None:
        return dict.fromkeys(
            [*every, *filter(None, [rest, others])], unknown(origin=lambda: map(scope.read, arguments(call)))
        )
    found = dict(zip(names, parts, strict=False)) | {name: part for name, part in options.items() if name in every}
    found |= {rest: applied(as_tuple, *parts[len(names) :])} if rest else {}
    return found | ({others: dictionary({k: v for k, v in options.items() if k not in every})} if others else {})


def _moved(scope: Replay, call: ast.Call, head: Recipe, names: list[str], every: list[str]) -> Bound:
    """Those of a `partial`, which puts its own first."""
    found = {name: unknown(origin=lambda: [head, *map(scope.read, arguments(call))]) for name in every}
    if type(head.value) is partial:
        found |= zip(names[len(head.value.args) :], scope.spread(call.args) or (), strict=False)
    return found | (keywords(scope, call) or {})
