"""LaTeX that an author typed, rebuilt from a fixed list of commands so that none of it reaches TeX as code."""

import re

from .boxes import Box, Glyph, Level, Marked, Row, Script, Stack
from .characters import BUILT_IN, MATH

_TOKEN = re.compile(r"\\(?:text(?:up|rm)?|mathrm|operatorname\*?)\{[^{}\\]*\}|\\[A-Za-z]+|\\.|\S", re.DOTALL)
_WORDS = {"text": "text", "textup": "text", "textrm": "text", "mathrm": "name", "operatorname": "function"}
_SIGNS = {command: sign for sign, command in reversed(MATH.items()) if command[0] == "\\"} | {
    "-": "−",
    r"\|": "‖",
    r"\%": "%",
}
_ALIASES = "≤leq ≥geq ≠neq →rightarrow …ldots …cdots ‖lVert ‖rVert |lvert |rvert |vert *star *ast ⊤intercal :colon"
_SIGNS |= {"\\" + entry[1:]: entry[0] for entry in _ALIASES.split()}
_SIGNS |= dict.fromkeys((r"\,", r"\;", r"\:", "\\ ", "~", r"\quad", r"\qquad"), " ")
_KINDS = dict.fromkeys("=<>≤≥≠∈∉⊆⊂→←↦↓↑⟺⟹⇒⇔∣≈∼≡∝≪≫", "relation") | dict.fromkeys("+−×·±∪∩", "binary") | {",": "comma"}
_MARKS = {name: name for name in ("sqrt", "hat", "bar", "tilde", "vec", "mathbb", "mathcal", "mathbf", "boldsymbol")}
_MARKS |= {"widehat": "hat", "overline": "bar", "widetilde": "tilde"}
_STACKS = {r"\frac": True, r"\tfrac": True, r"\dfrac": True, r"\binom": False}
_SIZES = re.compile(r"\\(left|right|[bB]igg?[lr]?|!|limits)")
_DEEPEST = 20


class _Unreadable(Exception):
    pass


def formula(source: str) -> Box | None:
    """None if the source is malformed, or has a command that is not on the list."""
    tokens = [token for token in reversed(_TOKEN.findall(source)) if not _SIZES.fullmatch(token)]
    try:
        box = _group(tokens, 0)
    except _Unreadable:
        return None
    return None if tokens or box == Row((), Level.SUM) else box


def _group(tokens: list[str], depth: int) -> Box:
    """Take tokens, which are in reverse order, up to a closing brace."""
    items: list[Box] = []
    while tokens and tokens[-1] != "}":
        if tokens[-1] in ("_", "^"):
            sign, base = tokens.pop(), items.pop() if items else Glyph("")
            items.append(_scripted(base, sign, _atom(tokens, depth + 1)))
        elif tokens[-1] in ("'", "′"):
            tokens.pop()
            items.append(_scripted(items.pop() if items else Glyph(""), "^", Glyph("′")))
        else:
            items.append(_unary(_atom(tokens, depth + 1), items))
    return items[0] if len(items) == 1 else Row(tuple(items), Level.SUM)


def _unary(box: Box, before: list[Box]) -> Box:
    first = not before or (isinstance(before[-1], Glyph) and before[-1].text in (*_KINDS, "(", "["))
    return Glyph("−") if first and box == Glyph("−", "binary") else box


def _scripted(base: Box, sign: str, script: Box) -> Box:
    free = isinstance(base, Script) and (base.below if sign == "_" else base.above) is None
    box = base if isinstance(base, Script) and free else Script(base)
    return Script(box.base, script, box.above) if sign == "_" else Script(box.base, box.below, script)


def _atom(tokens: list[str], depth: int) -> Box:
    if not tokens or depth > _DEEPEST or tokens[-1] in ("}", "_", "^", "'"):
        raise _Unreadable
    token = tokens.pop()
    if token == "{":
        inner = _group(tokens, depth)
        if not tokens:
            raise _Unreadable
        tokens.pop()
        return inner
    if token in _STACKS:
        return Stack(_atom(tokens, depth + 1), _atom(tokens, depth + 1), _STACKS[token])
    if token[1:] in _MARKS and tokens[-1:] != ["["]:
        return Marked(_MARKS[token[1:]], _atom(tokens, depth + 1))
    return _sign(token)


def _sign(token: str) -> Glyph:
    command, brace, argument = token[1:].partition("{")
    if brace and command:
        return Glyph(argument[:-1], _WORDS[command.rstrip("*")])
    if command in BUILT_IN:
        return Glyph(command, "function")
    sign = _SIGNS.get(token, token)
    if len(sign) > 1 or sign == "\\":
        raise _Unreadable
    return Glyph(sign, _KINDS.get(sign, "letter" if sign.isalpha() else "number" if sign.isdigit() else "symbol"))
