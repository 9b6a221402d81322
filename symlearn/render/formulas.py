"""LaTeX that an author typed, rebuilt from a fixed list of commands so that none of it reaches TeX as code."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

from .boxes import Box, Fence, Glyph, Level, Macro, Marked, Row, Script, Stack, at_least, level, stem
from .characters import FUNCTION_NAMES, MATH

_TOKEN = re.compile(r"\\(?:text(?:up|rm)?|mathrm|operatorname\*?)\{[^{}\\]*\}|\\[A-Za-z]+|\\.|#\w|\S", re.DOTALL)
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
_BARS = (Glyph("‖"), Glyph("|"))
_DEEPEST = 20
_MOST_EXPANSIONS = 200
_OPENERS = {")": "(", "]": "["}


class _Unreadable(Exception):
    pass


def formula(source: str) -> Box | None:
    """None if the source is malformed, or has a command that is not on the list."""
    return _read(source, {}, {}, ())


def template(
    source: str, slots: Mapping[str, Box], macros: Mapping[str, str], *, keep: Container[str] = ()
) -> Box | None:
    """As `formula`, with boxes put for placeholders such as #h. The macros in `keep` stay in the LaTeX."""
    box = _read(source, slots, macros, keep)
    return box and tightened(box)


def arity(definition: str) -> int:
    return max(map(int, re.findall(r"#([1-9])", definition)), default=0)


def _read(source: str, slots: Mapping[str, Box], macros: Mapping[str, str], keep: Container[str]) -> Box | None:
    try:
        return _Reader(_tokens(source), slots, macros, keep, []).whole(0)
    except _Unreadable:
        return None


def _tokens(source: str) -> list[str]:
    return [token for token in reversed(_TOKEN.findall(source)) if not _SIZES.fullmatch(token)]


def fenced(box: Box) -> Box:
    """Bars round the whole, as in a norm, are brackets."""
    if not isinstance(box, Row) or len(box.items) < 3:
        return box
    first, *between, last = box.items
    inner = _joined(between)
    script = last if isinstance(last, Script) else None
    if any(stem(item) == stem(first) for item in between) or not (
        isinstance(first, Glyph) and first in _BARS and first == (script.base if script else last)
    ):
        return box
    fence = Fence(first.text, inner.inner if isinstance(inner, Fence) and inner.opening == "(" else inner, first.text)
    return Script(fence, script.below, script.above) if script else fence


def tightened(box: Box) -> Box:
    """A row without an operation or a relation, such as R(h), needs no brackets round it."""
    if type(box) is not Row or any(isinstance(item, Glyph) and item.text in (*_KINDS, "/") for item in box.items):
        return box
    is_call = len(box.items) == 2 and isinstance(box.items[1], Fence) and not stem(box.items[0]).isdigit()
    return Row(box.items, Level.APPLIED if is_call else Level.PRODUCT)


@dataclass(frozen=True)
class _Reader:
    tokens: list[str]  # in reverse order
    slots: Mapping[str, Box]
    macros: Mapping[str, str]
    keep: Container[str]
    expanded: list[str]

    def whole(self, depth: int) -> Box:
        box = self.group(depth)
        if self.tokens or box == Row((), Level.SUM):
            raise _Unreadable
        return box

    def group(self, depth: int) -> Box:
        """Take tokens up to a closing brace."""
        tokens, items = self.tokens, list[Box]()
        while tokens and (token := tokens[-1]) != "}":
            if token in ("_", "^"):
                sign, base = tokens.pop(), items.pop() if items else Glyph("")
                items.append(_scripted(base, sign, self.atom(depth + 1)))
            elif token in ("'", "′"):
                tokens.pop()
                items.append(_scripted(items.pop() if items else Glyph(""), "^", Glyph("′")))
            elif token in _OPENERS and (opener := Glyph(_OPENERS[token])) in items:
                start = len(items) - items[::-1].index(opener)
                items[start - 1 :] = [Fence(opener.text, _joined(items[start:]), tokens.pop())]
            else:
                box = _unary(self.atom(depth + 1), items)
                is_side = not tokens and bool(items) and isinstance(items[-1], Glyph) and items[-1].kind == "relation"
                wanted = Level.SUM if is_side else Level.APPLIED
                items.append(at_least(wanted, box) if token[0] == "#" and not self._enclosed(items) else box)
        return _joined(items)

    def _enclosed(self, before: list[Box]) -> bool:
        """Whether what was just read has a bracket or a comma on each side."""
        opens = not before or before[-1] in (Glyph("("), Glyph("["), Glyph(",", "comma"))
        return opens and (not self.tokens or self.tokens[-1] in (")", "]", ",", "}"))

    def atom(self, depth: int) -> Box:
        tokens = self.tokens
        if not tokens or depth > _DEEPEST or tokens[-1] in ("}", "_", "^", "'"):
            raise _Unreadable
        token = tokens.pop()
        if token == "{":
            inner = self.group(depth)
            if not tokens:
                raise _Unreadable
            tokens.pop()
            return inner
        if token[0] == "#" and token[1:] in self.slots:
            return self.slots[token[1:]]
        if token[0] == "\\" and token[1:] in self.macros:
            return self._macro(token[1:], depth + 1)
        if token in _STACKS:
            return Stack(self.atom(depth + 1), self.atom(depth + 1), _STACKS[token])
        if token[1:] in _MARKS and tokens[-1:] != ["["]:
            return Marked(_MARKS[token[1:]], self.atom(depth + 1))
        return _sign(token)

    def _macro(self, name: str, depth: int) -> Box:
        self.expanded.append(name)
        if len(self.expanded) > _MOST_EXPANSIONS:
            raise _Unreadable
        arguments = {str(place + 1): self.atom(depth) for place in range(arity(self.macros[name]))}
        meaning = tightened(replace(self, tokens=_tokens(self.macros[name]), slots=arguments).whole(depth))
        return Macro((meaning,), level(meaning), name, tuple(arguments.values())) if name in self.keep else meaning


def _joined(items: list[Box]) -> Box:
    return items[0] if len(items) == 1 else Row(tuple(items), Level.SUM)


def _unary(box: Box, before: list[Box]) -> Box:
    first = not before or (isinstance(before[-1], Glyph) and before[-1].text in (*_KINDS, "(", "["))
    return Glyph("−") if first and box == Glyph("−", "binary") else box


def _scripted(base: Box, sign: str, script: Box) -> Box:
    free = isinstance(base, Script) and (base.below if sign == "_" else base.above) is None
    box = base if isinstance(base, Script) and free else Script(base)
    return Script(box.base, script, box.above) if sign == "_" else Script(box.base, box.below, script)


def _sign(token: str) -> Glyph:
    command, brace, argument = token[1:].partition("{")
    if brace and command:
        return Glyph(argument[:-1], _WORDS[command.rstrip("*")])
    if command in FUNCTION_NAMES:
        return Glyph(command, "function")
    sign = _SIGNS.get(token, token)
    if len(sign) > 1 or sign == "\\":
        raise _Unreadable
    return Glyph(sign, _KINDS.get(sign, "letter" if sign.isalpha() else "number" if sign.isdigit() else "symbol"))
