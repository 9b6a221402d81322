"""The call that a frame is making, where there is no source: at Python's prompt, or on standard input."""

import dis
import math
from fractions import Fraction
from types import FrameType
from typing import Any

from .roundings import is_long

_UNKNOWN = "__unread__"  # a name that nothing binds
_NAMES = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF", "LOAD_FAST_CHECK", "LOAD_FAST_BORROW")
_SILENT = ("PUSH_NULL", "PRECALL", "EXTENDED_ARG", "NOP")
_FORMS = {"UNARY_NEGATIVE": "(-{})", "UNARY_INVERT": "(~{})", "BINARY_SUBSCR": "{}[{}]"}


def running_call(frame: FrameType) -> str:
    """As text. What was computed before an instruction that is not known here, or before a jump, is left unread."""
    stack: list[str] = []
    keywords: tuple[str, ...] = ()
    last: Any = None

    def popped(count: int) -> list[str]:
        return [stack.pop() if stack else _UNKNOWN for _ in range(count)][::-1]

    for step in dis.get_instructions(frame.f_code):
        if step.offset > frame.f_lasti and last.opname != "PRECALL":
            break
        name, count = step.opname, step.arg or 0
        if step.is_jump_target:
            stack.clear()
        if name in _NAMES:
            stack.append(step.argval)
        elif name in ("LOAD_CONST", "LOAD_SMALL_INT"):
            stack.append(_constant(step.argval, step.positions))
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            stack.append(f"{popped(1)[0]}.{step.argval}")
        elif name in _FORMS or step.argrepr == "[]":
            form = _FORMS.get(name, "{}[{}]")
            stack.append(form.format(*popped(form.count("{}"))))
        elif name in ("BINARY_OP", "COMPARE_OP"):
            stack.append("({1} {0} {2})".format(step.argrepr if name == "BINARY_OP" else step.argval, *popped(2)))
        elif name in ("BUILD_LIST", "BUILD_TUPLE"):
            stack.append(("[{}]" if name == "BUILD_LIST" else "({})").format("".join(f"{v}, " for v in popped(count))))
        elif name == "KW_NAMES":
            keywords = frame.f_code.co_consts[count]
        elif name in ("CALL", "CALL_KW"):
            if name == "CALL_KW":
                keywords = last.argval
                popped(1)
            head, *parts = popped(count + 1)
            labels = [""] * (count - len(keywords)) + [f"{word}=" for word in keywords]
            stack.append(f"{head}({', '.join(map(str.__add__, labels, parts))})")
            keywords = ()
        elif name not in _SILENT:
            stack.clear()
        last = step
    return stack[-1] if last.opname in ("CALL", "CALL_KW") else ""


def _constant(value: Any, place: dis.Positions | None = None) -> str:
    if type(value) is tuple:
        return f"({''.join(f'{_constant(part)}, ' for part in value)})"
    if type(value) is float and math.isfinite(value) and is_long(value):
        # The compiler has already worked out 1/3, but the width of its text tells it from the decimal.
        width = (place.end_col_offset or 0) - (place.col_offset or 0) if place else 0
        top, bottom = Fraction(value).limit_denominator(1000).as_integer_ratio()
        texts = [repr(value), *([f"{top}/{bottom}", f"{top} / {bottom}"] if top / bottom == value else [])]
        return next((f"({text})" for text in texts if len(text) == width), "...")
    return f"({value!r})" if type(value) in (int, bool, str, type(None), float) else _UNKNOWN
