"""The conditionals of TeX, and the tests of LaTeX, ifthen, etoolbox and xparse."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .arguments import NO_VALUE, TRUE, Macro
from .environments import ASIDE, DISPLAYS
from .standard import commands
from .tokens import END, END_OF_FILE, FAULT, Token, beginning, braced, is_command, written

if TYPE_CHECKING:
    from .macros import Expander

Test = Callable[["Expander"], bool | None]  # None if it cannot be decided
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_MATHEMATICS = {"$", "\\[", "\\(", *DISPLAYS}


@dataclass
class Branches:
    """The conditionals that are open."""

    taken: int = 0  # those of which one branch is being read, and the others are to be skipped
    caveats: list[str] = field(default_factory=list)  # those of which both are read
    built: Token | None = None  # what \csname made last, which means \relax if it has no meaning

    def opens(self, stream: Expander, name: str, following: str) -> bool:
        """Whether it needs a \\fi."""
        if not name.startswith("\\if"):
            return False
        if macro := stream.macros.get(name):
            return macro.final and (macro.body[0] in _TESTS or macro.body[0] == "\\ifcase")
        is_other = name in _BRACED or name in stream.primitives or name == "\\iff" or following == "{"
        return name in _TESTS or name == "\\ifcase" or not is_other


def number(stream: Expander) -> int | None:
    """None if it is not a constant or the value of a known counter."""
    sign, digits = 1, ""
    while (token := stream.unexpandable()) and token.text in (" ", "+", "-"):
        sign = -sign if token.text == "-" else sign
    if token and token.text == "\\value":
        value = stream.counters.get(stream.text())
        return None if value is None else sign * value
    while token and token.text in tuple("0123456789") and len(digits) < 12:
        digits += token.text
        token = None if stream.ahead() in ("\\else", "\\fi", "\\or") else stream.unexpandable()
    if token and token.text != " " and (digits or not is_command(token.text)):
        stream.push([token])
    return sign * int(digits) if digits else None


def _compare(stream: Expander) -> bool | None:
    left = number(stream)
    sign = next((sign for sign in _COMPARISONS if stream.take(sign)), None)
    right = number(stream) if sign else None
    return None if left is None or right is None or not sign else _COMPARISONS[sign](left, right)


def _is_odd(stream: Expander) -> bool | None:
    value = number(stream)
    return None if value is None else value % 2 == 1


def _on(stream: Expander, tokens: list[Token], test: Test) -> bool | None:
    """A test of some tokens alone, all of which it must use."""
    with stream.reading(tokens):
        truth = test(stream)
        return None if stream.peek() else truth


def _meaning(stream: Expander) -> object:
    if stream.peek() in ("", END_OF_FILE):
        return None
    token = stream.single()
    macro = stream.macros.get(token.text)
    if macro and not macro.final:
        return tuple(text for text in macro.body if text != " "), macro.parameters, macro.caveat
    name = macro.body[0] if macro else token.text
    if is_command(name) and name != "\\relax" and not stream.is_defined(name) and name not in CONDITIONALS:
        return "\\relax" if token is stream.branches.built else ("undefined", name)
    return name


def _same_meaning(stream: Expander) -> bool | None:
    """Two commands that are not known here may both be a package's."""
    meanings = [_meaning(stream), _meaning(stream)]
    parts = [meaning for meaning in meanings if isinstance(meaning, tuple)]
    if any(len(part) == 3 and part[2] for part in parts):
        return None
    unknown = [part[1].lower() for part in parts if part[0] == "undefined"]
    return meanings[0] == meanings[1] or (len(unknown) == 2 and any("undef" in name for name in unknown))


def _same_character(stream: Expander) -> bool:
    characters = []
    for _ in range(2):
        while (token := stream.unexpandable()) and token.text == " ":
            pass
        macro = stream.macros.get(token.text) if token else None
        text = macro.body[0] if macro else token.text if token else ""
        characters.append("\\" if text[:1] == "\\" else text)
    return characters[0] == characters[1]


def _is_defined(stream: Expander) -> bool:
    return stream.is_defined(stream.name())


def _is_named(stream: Expander) -> bool:
    return stream.is_defined("\\" + stream.text())


def _switch(stream: Expander, name: str) -> bool | None:
    macro = stream.macros.get(name)
    test = _TESTS.get(macro.body[0] if macro and macro.final else name)
    return test(stream) if test else None


def _is_empty_macro(stream: Expander) -> bool:
    macro = stream.macros.get(stream.name())
    return bool(macro and not macro.body)


def _macro_is(stream: Expander) -> bool:
    macro = stream.macros.get(stream.name()) or Macro(("\\undefined",))
    return "".join(macro.body).replace(" ", "") == stream.name().replace(" ", "")


def _always(truth: bool | None) -> Test:
    return lambda _: truth


def _negated(test: Test) -> Test:
    return lambda stream: None if (truth := test(stream)) is None else not truth


def _numbers(sign: str = "") -> Test:
    def test(stream: Expander) -> bool | None:
        left = stream.argument() or []
        written_sign = sign or stream.name()
        between = [Token(written_sign or "?", left[0].place)] if left else []
        return _on(stream, [*left, *between, *(stream.argument() or [])], _compare)

    return test


def _ifthen(stream: Expander) -> bool | None:
    """Its \\and and \\or bind alike, from the left."""
    truth = _ifthen_atom(stream)
    while (word := stream.peek().lower()) in ("\\and", "\\or"):
        stream.waiting.pop()
        other = _ifthen_atom(stream)
        truth = None if truth is None or other is None else (truth and other) if word == "\\and" else (truth or other)
    return truth


def _ifthen_atom(stream: Expander) -> bool | None:
    with stream.nested():
        if stream.take("\\not") or stream.take("\\NOT"):
            return _negated(_ifthen_atom)(stream)
        if stream.take("\\("):
            truth = _ifthen(stream)
            return truth if stream.take("\\)") else None
        name = stream.peek()
        return _IFTHEN[name](stream) if name in _IFTHEN and stream.take(name) else _compare(stream)


_IFTHEN: dict[str, Test] = {
    "\\equal": lambda stream: stream.text() == stream.text(),
    "\\boolean": lambda stream: _switch(stream, "\\if" + stream.text()),
    "\\isundefined": _negated(_is_defined),
    "\\isempty": lambda stream: not stream.name(),
    "\\isodd": lambda stream: _on(stream, stream.argument() or [], _is_odd),
}

# As pdflatex decides them.
_TESTS: dict[str, Test] = {
    **dict.fromkeys(commands("iftrue ifpdf ifpdftex ifPDFTeX"), _always(True)),
    **dict.fromkeys(commands("iffalse ifinner ifxetex ifXeTeX ifluatex ifLuaTeX iftutex"), _always(False)),
    **dict.fromkeys(commands("ifundecided ifdim ifcat ifvmode ifhmode ifvoid ifhbox ifvbox ifeof"), _always(None)),
    "\\if": _same_character,
    "\\ifx": _same_meaning,
    "\\ifnum": _compare,
    "\\ifodd": _is_odd,
    "\\ifmmode": lambda stream: stream.in_math,
    "\\ifdefined": _is_defined,
    "\\ifcsname": lambda stream: stream.is_defined("\\" + written(stream.expanded(stream.until("\\endcsname") or []))),
}

# Those that take their two branches as arguments.
_BRACED: dict[str, Test] = {
    "\\ifthenelse": lambda stream: _on(stream, stream.argument() or [], _ifthen),
    "\\ifbool": _IFTHEN["\\boolean"],
    "\\notbool": _negated(_IFTHEN["\\boolean"]),
    "\\iftoggle": lambda stream: _switch(stream, "\\if@toggle@" + stream.text()),
    "\\nottoggle": _negated(lambda stream: _switch(stream, "\\if@toggle@" + stream.text())),
    "\\ifdef": _is_defined,
    "\\ifundef": _negated(_is_defined),
    "\\ifcsdef": _is_named,
    **dict.fromkeys(commands("ifcsundef @ifundefined"), _negated(_is_named)),
    **dict.fromkeys(commands("ifblank ifstrempty ifempty @ifmtarg"), _IFTHEN["\\isempty"]),
    "\\notblank": _negated(_IFTHEN["\\isempty"]),
    "\\ifdefempty": _is_empty_macro,
    "\\ifdefstring": _macro_is,
    "\\ifstrequal": lambda stream: stream.name() == stream.name(),
    "\\IfStrEq": _IFTHEN["\\equal"],
    "\\ifnumcomp": _numbers(),
    "\\ifnumequal": _numbers("="),
    "\\ifnumless": _numbers("<"),
    "\\ifnumgreater": _numbers(">"),
    **dict.fromkeys(commands("@ifpackageloaded @ifclassloaded"), lambda stream: stream.text() in stream.loaded),
}
_XPARSE: dict[str, Test] = {
    "\\IfNoValue": lambda stream: stream.name() == NO_VALUE,
    "\\IfValue": lambda stream: stream.name() != NO_VALUE,
    "\\IfBoolean": lambda stream: stream.name() == TRUE,
    "\\IfBlank": _IFTHEN["\\isempty"],
}


def _branch(stream: Expander, ends: tuple[str, ...]) -> tuple[list[Token], str]:
    """The tokens up to one of the ends, and which it is."""
    tokens, depth, waiting = list[Token](), 0, stream.waiting
    while waiting and waiting[-1].text != END_OF_FILE:
        token = waiting.pop()
        if token.text[0] == "\\":
            macro = stream.macros.get(token.text)
            text = macro.body[0] if macro and macro.final else token.text
            if depth == 0 and text in ends:
                return tokens, text
            depth += stream.branches.opens(stream, token.text, stream.ahead()) - (text == "\\fi")
            if text == "\\newif" and stream.peek() not in ("", END_OF_FILE):
                tokens.append(token)
                token = waiting.pop()
        tokens.append(token)
    stream.searched(len(tokens))
    return tokens, ""


def _skip(stream: Expander, at: Token, ends: tuple[str, ...]) -> str:
    end = _branch(stream, ends)[1]
    if not end:
        stream.push([Token(f"{FAULT}this {at.text} has no \\fi, so the rest of the file was not read", at.place)])
    return end


def _conditional(stream: Expander, at: Token) -> None:
    if at.text == "\\unless":
        name = stream.name()
        truth = _negated(lambda stream: _switch(stream, name))(stream)
    else:
        truth = _TESTS.get(at.text, _always(None))(stream)
    if truth is None:
        _undecided(stream, at)
    elif truth or _skip(stream, at, ("\\else", "\\fi")) == "\\else":
        stream.branches.taken += 1


def unknown_conditional(stream: Expander, at: Token) -> None:
    """From a package, or from a file that is missing. Of three groups or more after it, the last two are branches."""
    groups: list[list[Token]] = []
    while stream.ahead() == "{" and (group := stream.argument()) is not None:
        groups.append(group)
    if len(groups) > 2:
        _both(stream, at, *groups[-2:])
    else:
        stream.push([token for group in groups for token in braced(group, at.place)])
        _undecided(stream, at)


def _undecided(stream: Expander, at: Token) -> None:
    first, end = _branch(stream, ("\\else", "\\fi"))
    if not end:  # so it was no conditional
        stream.push([Token(f"{FAULT}{at.text} is not known, or has no \\fi", at.place), *first])
    else:
        _both(stream, at, first, _branch(stream, ("\\fi",))[0] if end == "\\else" else [])


def _both(stream: Expander, at: Token, *branches: list[Token]) -> None:
    """Neither may be relied on: what they assume stays within them, and what they redefine is in doubt."""
    place, name = at.place, "a switch" if at.text == "\\ifundecided" else at.text
    if stream.in_math:
        stream.push([Token(f"{FAULT}what is printed depends on {name}, which was not decided", place)])
        return
    tokens = [Token("\\begin@doubt", place), *braced([Token(name, place)], place)]
    if any(text in _MATHEMATICS for branch in branches for text, _ in branch):
        tokens.append(Token(f"{FAULT}{name} was not decided, so each branch was read as an aside", place))
        branches = tuple([*beginning(ASIDE, place), *part, Token(END + ASIDE, place)] for part in branches if part)
    stream.make([*tokens, *(token for branch in branches for token in branch), Token("\\end@doubt", place)])


def _case(stream: Expander, at: Token) -> None:
    chosen, end = number(stream), "\\or"
    if chosen is None:
        _undecided(stream, at)
        return
    while chosen and end == "\\or":
        chosen, end = chosen - 1, _skip(stream, at, ("\\or", "\\else", "\\fi"))
    stream.branches.taken += end in ("\\or", "\\else")


def _end_branch(stream: Expander, at: Token) -> None:
    if stream.branches.taken:
        stream.branches.taken -= 1
        if at.text != "\\fi":
            _skip(stream, at, ("\\fi",))
    elif stream.in_math:
        stream.push([Token(f"{FAULT}{at.text} belongs to no conditional", at.place)])


def _choice(test: Test, branches: str = "TF") -> Callable[[Expander, Token], None]:
    def choose(stream: Expander, at: Token) -> None:
        truth = test(stream)
        given = {letter: stream.argument() or [] for letter in branches}
        if truth is None:
            _both(stream, at, *given.values())
        else:
            stream.push(given.get("T" if truth else "F", []))

    return choose


def _if_next(stream: Expander, at: Token) -> None:
    wanted = "*" if at.text == "\\@ifstar" else written(stream.argument() or [])
    present, absent = stream.argument() or [], stream.argument() or []
    found = stream.take("*") if at.text == "\\@ifstar" else stream.peek() == wanted.replace("\\bgroup", "{")
    stream.push(present if found else absent)


CONDITIONALS: dict[str, Callable[[Expander, Token], None]] = {
    **dict.fromkeys((*_TESTS, "\\unless"), _conditional),
    **dict.fromkeys(commands("else or fi"), _end_branch),
    **dict.fromkeys(commands("@ifstar @ifnextchar kernel@ifnextchar"), _if_next),
    **{name: _choice(test) for name, test in _BRACED.items()},
    **{name + branches: _choice(test, branches) for name, test in _XPARSE.items() for branches in ("TF", "T", "F")},
    "\\ifcase": _case,
}
