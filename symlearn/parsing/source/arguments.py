"""What a macro is, and how it takes its arguments: as \\def, \\newcommand or xparse says."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .tokens import END_OF_FILE, PARAGRAPH, Place, Stream, Token, braced, tokenise, written

NO_VALUE, TRUE, FALSE = "-NoValue-", "\\BooleanTrue", "\\BooleanFalse"
Texts = tuple[str, ...]


class Parameter(NamedTuple):
    kind: str = "m"  # xparse's m, d, r, g, t, e, l, u or b; `[` for LaTeX's option; `=` for text that must come next
    marks: Texts = ()  # what delimits it
    default: Texts = (NO_VALUE,)
    split: tuple[int, str] | None = None  # \SplitArgument: how often, and at what
    numbered: bool = True


@dataclass(frozen=True)
class Macro:
    body: Texts
    parameters: tuple[Parameter, ...] = ()
    ending: tuple[str, Texts] | None = None  # the command that ends an environment, and its body
    final: bool = False  # a copy of a standard command, which later definitions do not touch
    protected: bool = False  # from \edef
    caveat: str = ""  # the undecided conditional on which its meaning depends


def template(body: Iterable[Token], count: int = 9) -> Texts:
    """With each parameter as one token, and ## as #."""
    texts: list[str] = []
    pending = False
    for text, _ in body:
        if pending and (text == "#" or text in tuple("123456789"[:count])):
            texts[-1] += text.strip("#")
            pending = False
        else:
            texts.append(text)
            pending = text == "#"
    return tuple(texts)


def macro_of(body: str, count: int = 0) -> Macro:
    return Macro(template(tokenise(body), count), (Parameter(),) * count)


def filled(body: Texts, values: list[list[Token]], place: Place, limit: int) -> list[Token]:
    """It stops once it is past the limit."""
    made: list[Token] = []
    for text in body:
        if text[0] == "#" and text[1:].isdigit() and int(text[1:]) <= len(values):
            made += values[int(text[1:]) - 1]
            if len(made) > limit:
                break
        else:
            made.append(Token(text, place))
    return made


def specified(specification: list[Token], environment: str = "") -> tuple[Parameter, ...] | None:
    """The parameters of an xparse command. None if one is of a kind that is not read."""
    stream, parameters, split = Stream(specification), list[Parameter](), None

    def group() -> Texts:
        return template(stream.argument() or [])

    while stream.peek():
        letter = stream.single().text
        if letter in ("+", "!", PARAGRAPH):
            continue
        if letter == ">":
            processor = [text for text in group() if text not in ("{", "}", " ")]
            if len(processor) == 3 and processor[0] == "\\SplitArgument" and processor[1] in tuple("12345678"):
                split = (int(processor[1]), processor[2])
            elif processor != ["\\TrimSpaces"]:
                return None
            continue
        if letter in ("e", "E"):
            marks, defaults = (
                [mark for mark in group() if mark != " "],
                Stream(stream.argument() or [] if letter == "E" else []),
            )
            for _ in marks:
                default = defaults.argument()
                parameters.append(Parameter("e", tuple(marks), (NO_VALUE,) if default is None else template(default)))
            continue
        if letter in ("d", "D", "r", "R"):
            parameter = Parameter(letter.lower(), group() + group())
        elif letter in ("t", "u"):
            parameter = Parameter(letter, group())
        elif letter == "b":
            parameter = Parameter("b", (environment,))
        elif letter in _PLAIN:
            parameter = _PLAIN[letter]
        else:
            return None
        if len(parameter.marks) < {"d": 2, "r": 2, "t": 1, "u": 1}.get(parameter.kind, 0):
            return None
        parameters.append(parameter._replace(default=group() if letter in "ODRG" else (NO_VALUE,), split=split))
        split = None
    return tuple(parameters)


STAR, OPTION = Parameter("t", ("*",)), Parameter("d", ("[", "]"))
_PLAIN = {"m": Parameter(), "s": STAR, "o": OPTION, "O": OPTION, "l": Parameter("l")}
_PLAIN |= dict.fromkeys("gG", Parameter("g"))


def arguments(stream: Stream, parameters: tuple[Parameter, ...], place: Place) -> list[list[Token]] | None:
    """None if one is missing."""
    values: list[list[Token]] = []
    scripts: dict[str, list[Token] | None] = {}
    defaulted, nth = [], 0
    for parameter in parameters:
        kind, marks = parameter.kind, parameter.marks
        if kind == "e":  # in any order
            scripts = scripts if nth else {}
            while (mark := stream.ahead()) in marks and mark not in scripts and stream.take(mark):
                scripts[mark] = stream.argument()
            value, nth = scripts.get(marks[nth]), (nth + 1) % len(marks)
        else:
            value = _argument(stream, parameter, place)
        if value is None and kind not in "[dge":
            return None
        if parameter.numbered:
            defaulted += [(len(values), parameter.default)] * (value is None)
            values.append(_split(value, *parameter.split, place) if parameter.split and value else value or [])
    for at, default in defaulted:
        values[at] = filled(default, values, place, 10_000)
    return values


def _argument(stream: Stream, parameter: Parameter, place: Place) -> list[Token] | None:
    kind, marks = parameter.kind, parameter.marks
    if kind == "m":
        return stream.argument()
    if kind == "[":
        return stream.optional()
    if kind == "g":
        return stream.argument() if stream.ahead() == "{" else None
    if kind == "t":
        return [Token(TRUE if stream.take(marks[0]) else FALSE, place)]
    if kind in "dr":
        if stream.ahead() != marks[0]:
            return None
        stream.peek()
        opening = stream.waiting.pop()
        inside = stream.until(marks[1], marks[0])
        stream.push([opening] * (inside is None))
        return inside
    if kind == "=":
        return [] if all(stream.take(mark) for mark in marks if mark != " ") else None
    if kind == "l":
        before = stream.until("{")
        stream.push([Token("{", place)] * (before is not None))
        return before
    return _body(stream, marks[0]) if kind == "b" else _delimited(stream, marks)


def _delimited(stream: Stream, marks: Texts) -> list[Token] | None:
    """TeX takes away a pair of braces round the whole."""
    taken: list[Token] = []
    while (part := stream.until(marks[0])) is not None:
        taken += part
        rest = len(marks) - 1
        if tuple(text for text, _ in stream.waiting[: -rest - 1 : -1]) == marks[1:]:
            del stream.waiting[len(stream.waiting) - rest :]
            whole = Stream(taken)
            inside = whole.argument() if whole.peek() == "{" else None
            return taken if inside is None or whole.waiting else inside
        taken += [Token(marks[0], taken[-1].place)] if taken else []
    stream.push(taken)
    return None


def _body(stream: Stream, name: str) -> list[Token] | None:
    """Of an environment, whose \\end stays."""
    waiting, depth = stream.waiting, 0
    for at in range(len(waiting) - 1, -1, -1):
        text = waiting[at].text
        if text in ("\\begin", "\\end") and written(waiting[max(0, at - 12) : at][::-1]).startswith(f"{{{name}}}"):
            depth += 1 if text == "\\begin" else -1
            if depth < 0:
                body = waiting[:at:-1]
                del waiting[at + 1 :]
                return body
        elif text == END_OF_FILE:
            break
    stream.searched(len(waiting))
    return None


def _split(value: list[Token], times: int, mark: str, place: Place) -> list[Token]:
    stream, parts = Stream(value), list[list[Token]]()
    while len(parts) < times and (part := stream.until(mark)) is not None:
        parts.append(part)
    parts += [stream.waiting[::-1], *[[Token(NO_VALUE, place)]] * (times - len(parts))]
    return [token for part in parts for token in braced(part, place)]
