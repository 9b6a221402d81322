"""TeX's tokens, each with its place. A run of letters is one token until something takes a single letter of it."""

import bisect
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..errors import DocumentError


class Place(NamedTuple):
    file: str
    line: int
    column: int = 0  # from 1; 0 if it is not known

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def seen_from(self, other: "Place") -> str:
        return f"line {self.line}" if self.file == other.file else str(self)


class Token(NamedTuple):
    text: str
    place: Place


NOWHERE = Place("", 1)
LONGEST_ARGUMENT = 50_000  # tokens
PARAGRAPH = "\n\n"
COMMENT = "%"  # starts a token that holds what follows `symlearn:` in a comment
FAULT = "\0"  # starts a token that says why the text at its place could not be expanded
END_OF_FILE = "\1"
WORDS = "\2"  # starts a token of running text that is not TeX, whatever it looks like
BEGIN, END = "\3", "\4"  # start the tokens round a part of the document, and its kind follows

_VERBATIM = "verbatim|Verbatim|BVerbatim|lstlisting|minted|comment|filecontents|alltt|tikzpicture|Sinput|Soutput|pycode"
_TOKEN = re.compile(
    rf"""(?P<plain>[A-Za-z]+|[!-$&-\[\]-~])
    |(?P<space>\s+)
    |(?P<comment>%[^\n]*)
    |(?P<skipped>\\begin\s*\{{(?P<name>(?:{_VERBATIM})\*?)\}}.*?(?:\\end\s*\{{(?P=name)\}}|(?P<endless>\Z))
        |\\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?|mintinline\{{\w+\}})
            (?:\{{[^}}\n]{{0,2000}}\}}|(?P<mark>[^A-Za-z\s{{])[^\n]{{0,2000}}?(?P=mark))
        |\\(?:url|href)\{{[^}}\n]{{0,2000}}\}}|[\u200b-\u200d\u2060-\u2064\ufeff\u00ad\0-\x08])
    |(?P<other>\\[A-Za-z@]+|\\[^\n]|[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱ]+|[₀-₎ᵢⱼₖₗₘₙₜ]+|.[\u0300-\u036f]*)""",
    re.VERBOSE | re.DOTALL,
)
_OURS = re.compile(r"[%\s]*symlearn\s*:(.*)", re.DOTALL | re.IGNORECASE)


def places_in(text: str, file: str, first_line: int = 1) -> Callable[[int], Place]:
    """The place of each offset in a text."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def place(offset: int) -> Place:
        row = bisect.bisect_right(starts, offset) - 1
        return Place(file, first_line + row, offset - starts[row] + 1)

    return place


def tokenise(text: str, start: Place = NOWHERE) -> list[Token]:
    """The tokens of lines of a file. Given a place with a column, the text stands for the one token that is there."""
    if start.column or not start.file:
        return scan(text, lambda _: start)
    return scan(text, places_in(text, start.file, start.line))


def scan(text: str, place: Callable[[int], Place], start: int = 0, end: int | None = None) -> list[Token]:
    """Without verbatim text, and without comments other than those for symlearn."""
    tokens = []
    for found in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind = found.lastgroup
        if kind in ("plain", "other"):
            tokens.append(Token(found[0], place(found.start())))
        elif kind == "space":
            tokens.append(Token(PARAGRAPH if found[0].count("\n") > 1 else " ", place(found.start())))
        elif kind == "comment":
            tokens += comment(found[0], place(found.start()))
        elif found["endless"] is not None:
            said = f"\\begin{{{found['name']}}} is never ended, so the rest of the file was not read"
            tokens.append(Token(FAULT + said, place(found.start())))
    return tokens


def braced(tokens: Iterable[Token], place: Place) -> list[Token]:
    return [Token("{", place), *tokens, Token("}", place)]


def command(name: str, argument: str, place: Place) -> list[Token]:
    """A command whose argument is a name or a key, and no TeX."""
    return [Token(name, place), *braced([Token(WORDS + argument, place)], place)]


def beginning(kind: str, place: Place, title: Iterable[Token] = ()) -> list[Token]:
    return [Token(BEGIN + kind, place), *braced(title, place)]


def comment(text: str, place: Place) -> list[Token]:
    """The token for a comment, if it is one for symlearn."""
    found = _OURS.match(text)
    return [Token(COMMENT + found[1].strip(), place)] if found else []


def is_command(text: str) -> bool:
    return text[0] == "\\" and text[1:2].isalpha()


def written(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX on one line."""
    parts = [""]
    for text, _ in tokens:
        if text[0] not in (COMMENT, FAULT, END_OF_FILE, BEGIN, END):
            text = text.removeprefix(WORDS) or " "
            parts.append(" " + text if text[0].isalpha() and parts[-1] and is_command(parts[-1]) else text)
    return " ".join("".join(parts).split())


class Stream:
    """Tokens to be taken one at a time, or as the arguments of a command."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self.waiting = list(tokens)[::-1]
        self._searched = 0  # tokens looked through in vain

    def push(self, tokens: list[Token]) -> None:
        self.waiting += tokens[::-1]

    def peek(self) -> str:
        """The next token that is not a space, or the empty string."""
        while self.waiting and self.waiting[-1].text == " ":
            self.waiting.pop()
        return self.waiting[-1].text if self.waiting else ""

    def ahead(self) -> str:
        """As `peek`, but the spaces stay."""
        return next((text for text, _ in reversed(self.waiting) if text != " "), "")

    def take(self, text: str) -> bool:
        """Drop this token if it is next. If it is not, the spaces before it stay."""
        ahead = next((at for at in range(len(self.waiting) - 1, -1, -1) if self.waiting[at].text != " "), None)
        if ahead is None or self.waiting[ahead].text != text:
            return False
        del self.waiting[ahead:]
        return True

    def single(self) -> Token:
        """One token as TeX counts them. There must be one."""
        token = self.waiting.pop()
        if len(token.text) > 1 and token.text.isascii() and token.text.isalpha():
            self.waiting.append(Token(token.text[1:], token.place))
            return Token(token.text[0], token.place)
        return token

    def argument(self) -> list[Token] | None:
        """What a pair of braces holds, or else one token. None if it is missing or never closed."""
        if self.peek() in ("", "}", PARAGRAPH, END_OF_FILE):
            return None
        return self.until("}") if self.take("{") else [self.single()]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def until(self, closing: str, opening: str = "") -> list[Token] | None:
        """The tokens before the next `closing` outside braces, which is dropped. None, and nothing taken, if none.

        Each `opening` on the way needs a `closing` of its own.
        """
        depth, nested, waiting, at = 0, 0, self.waiting, 0
        for at in range(len(waiting) - 1, max(-1, len(waiting) - LONGEST_ARGUMENT), -1):
            text = waiting[at].text
            if depth == 0 and text in (opening, closing):
                nested += -1 if text == closing else 1
            if nested < 0:
                inside = waiting[:at:-1]
                del waiting[at:]
                return inside
            depth += (text == "{") - (text == "}")
            if depth < 0 or text == END_OF_FILE:
                break
        self.searched(len(waiting) - at)
        return None

    def searched(self, tokens: int) -> None:
        self._searched += tokens
        if self._searched > 100 * LONGEST_ARGUMENT:
            where = f"{self.waiting[-1].place}: " if self.waiting else ""
            raise DocumentError(f"{where}too many braces, brackets or conditionals are never closed to read on")
