"""The rest of TeX that preambles use: groups, built names, switches, counters, loops and options."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from .arguments import Macro, macro_of, template
from .conditionals import number
from .standard import commands
from .tokens import END_OF_FILE, FAULT, WORDS, Stream, Token, braced, tokenise, written

if TYPE_CHECKING:
    from .macros import Expander

_RANGE = re.compile(r"([A-Za-z]|\d{1,3}) ?, ?\.\.\. ?, ?([A-Za-z]|\d{1,3})")


def _expand_after(stream: Expander, _: Token) -> None:
    if stream.peek() not in ("", END_OF_FILE):
        first = stream.single()
        if stream.peek()[:1] == "\\" and not stream.expand(second := stream.waiting.pop()):
            stream.push([second])
        stream.push([first])


def _csname(stream: Expander, at: Token) -> None:
    name = ""
    while (token := stream.unexpandable()) and token.text[0] not in ("\\", END_OF_FILE, FAULT):
        name += token.text.strip().removeprefix(WORDS)
    if token and token.text == "\\endcsname":
        stream.branches.built = Token("\\" + (name or "relax"), at.place)
        stream.push([stream.branches.built])
    else:
        stream.push([Token(f"{FAULT}the name that \\csname builds was not read", at.place), *filter(None, [token])])


def _as_text(stream: Expander, at: Token) -> None:
    stream.push(
        [
            Token(WORDS + text, at.place) if text[0] == "\\" else Token(text, at.place)
            for text, _ in stream.argument() or []
        ]
    )


def _number(stream: Expander, at: Token) -> None:
    value = stream.counters.get(stream.text()) if at.text == "\\arabic" else number(stream)
    unknown = [Token(f"{FAULT}the number that {at.text} prints is not known", at.place)] * stream.in_math
    stream.push(unknown if value is None else tokenise(str(value), at.place))


def _new_switch(stream: Expander, at: Token) -> None:
    name = stream.name().removeprefix("\\if")
    name = f"@toggle@{name}" if at.text.endswith("toggle") else name
    if not (at.text.startswith("\\provide") and f"\\if{name}" in stream.macros):
        stream.define(f"\\if{name}", Macro(("\\iffalse",), final=True))
        for truth in ("true", "false"):
            stream.define(f"\\{name}{truth}", Macro(("\\let", f"\\if{name}", f"\\if{truth}")))


def _set_switch(stream: Expander, at: Token) -> None:
    name = "@toggle@" * ("toggle" in at.text) + stream.text()
    truth = stream.text().lower() if at.text.startswith("\\set") else at.text
    stream.define(f"\\if{name}", Macro(("\\iftrue" if truth.endswith("true") else "\\iffalse",), final=True))


def _new_counter(stream: Expander, _: Token) -> None:
    name = stream.text()
    if stream.optional() is None:  # or else a section resets it
        stream.counters[name] = 0
        stream.define(f"\\the{name}", macro_of(f"\\arabic{{{name}}}"), everywhere=True)


def _set_counter(stream: Expander, at: Token) -> None:
    name = stream.text()
    value = 1 if at.text.endswith("stepcounter") else None
    if at.text in ("\\setcounter", "\\addtocounter"):
        with stream.reading(stream.argument() or []):
            value = number(stream)
            value = None if stream.peek() else value
    old = stream.counters.pop(name, None)
    if old is not None and value is not None and not stream.branches.caveats:
        stream.counters[name] = value + old * (at.text != "\\setcounter")


def _items(tokens: list[Token], at: Token) -> list[list[Token]]:
    """Of a list with commas, or of a range such as A,...,Z."""
    if ends := _RANGE.fullmatch(written(tokens)):
        if ends[1].isdigit() and ends[2].isdigit():
            return [tokenise(str(value), at.place) for value in range(int(ends[1]), int(ends[2]) + 1)]
        return [[Token(chr(code), at.place)] for code in range(ord(ends[1]), ord(ends[2]) + 1) if chr(code).isalpha()]
    rest, items = Stream([*tokens, Token(",", at.place)]), []
    while rest.peek() and (item := rest.until(",")) is not None:
        items.append(item)
    return items


def _for_each(stream: Expander, at: Token) -> None:
    """pgffor's, which reads its body in a group."""
    variable = stream.argument() or []
    if not stream.take("in") or stream.peek() != "{":
        stream.push([Token(f"{FAULT}this \\foreach is of a kind that is not read", at.place)])
        return
    items, body = _items(stream.argument() or [], at), stream.argument() or []
    opening, closing, define = (Token(text, at.place) for text in ("\\begingroup", "\\endgroup", "\\def"))
    for item in reversed(items):
        stream.make([opening, define, *variable, *braced(item, at.place), *body, closing])


def _for_list(stream: Expander, at: Token) -> None:
    handler = stream.argument() or [] if at.text == "\\forcsvlist" else [Token("\\do", at.place)]
    for item in reversed(_items(stream.argument() or [], at)):
        stream.make([*handler, *braced(item, at.place)])


def _declare_option(stream: Expander, _: Token) -> None:
    name = "" if stream.take("*") else stream.name()
    stream.define(f"\\ds@{name}", Macro(template(stream.argument() or [], 0)))


def _run_options(stream: Expander, at: Token) -> None:
    stream.take("*")
    chosen = stream.text().replace(" ", "").split(",") if at.text == "\\ExecuteOptions" else stream.options
    declared = [name for name in stream.macros if name.startswith("\\ds@") and name[4:] and name[4:] in chosen]
    stream.spend(len(stream.macros) // 10)
    stream.push([Token(name, at.place) for name in declared])


def _catcode(stream: Expander, at: Token) -> None:
    if stream.take("`") and stream.name() not in ("@", "\\@"):
        stream.push([Token(f"{FAULT}\\catcode is not obeyed, so formulas may be misread", at.place)])


def _global(stream: Expander, at: Token) -> None:
    stream.next_global, stream.all_global = at.text == "\\global", stream.all_global or at.text == "\\globaldefs"


def _at_begin_document(stream: Expander, _: Token) -> None:
    stream.at_begin_document += stream.argument() or []


def _doubt(stream: Expander, at: Token) -> None:
    if at.text == "\\begin@doubt":
        stream.branches.caveats.append(stream.name())
    else:
        del stream.branches.caveats[-1:]


EXPANDABLE: dict[str, Callable[[Expander, Token], None]] = {
    "\\expandafter": _expand_after,
    "\\csname": _csname,
    **dict.fromkeys(commands("string detokenize"), _as_text),
    **dict.fromkeys(commands("number arabic"), _number),
}
ASSIGNMENTS: dict[str, Callable[[Expander, Token], None]] = {
    "\\begingroup": lambda stream, _: stream.open_group("\\begingroup"),
    "\\endgroup": lambda stream, _: stream.close_group("\\begingroup"),
    "\\bgroup": lambda stream, at: stream.push([Token("{", at.place)]),
    "\\egroup": lambda stream, at: stream.push([Token("}", at.place)]),
    "\\noexpand": lambda stream, _: None,
    **dict.fromkeys(commands("global globaldefs"), _global),
    **dict.fromkeys(commands("begin@doubt end@doubt"), _doubt),
    **dict.fromkeys(
        commands("newif newboolean provideboolean newbool providebool newtoggle providetoggle"), _new_switch
    ),
    **dict.fromkeys(commands("setboolean setbool settoggle booltrue boolfalse toggletrue togglefalse"), _set_switch),
    **dict.fromkeys(commands("setcounter addtocounter stepcounter refstepcounter usecounter"), _set_counter),
    **dict.fromkeys(commands("forcsvlist docsvlist"), _for_list),
    **dict.fromkeys(commands("ExecuteOptions ProcessOptions"), _run_options),
    **dict.fromkeys(commands("AtBeginDocument AtEndPreamble"), _at_begin_document),
    "\\newcounter": _new_counter,
    "\\foreach": _for_each,
    "\\DeclareOption": _declare_option,
    "\\catcode": _catcode,
}
