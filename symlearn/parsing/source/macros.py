"""The author's macros, expanded as TeX would, within its groups."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..errors import DocumentError
from .arguments import Macro, arguments, filled
from .conditionals import CONDITIONALS, Branches, unknown_conditional
from .definitions import COMMANDS, DEFINERS
from .environments import DISPLAYS
from .programming import ASSIGNMENTS, EXPANDABLE
from .standard import MACROS, STANDARD
from .tokens import FAULT, NOWHERE, Stream, Token, braced, tokenise, written

__all__ = ["DEFINERS", "Expander"]

MAX_EXPANSION = 200_000  # tokens from one use of a macro
MAX_TOTAL = 20_000_000  # tokens from all the macros and files of a document
MAX_NESTING = 60  # of expansions that wait for another, as within \csname

Primitive = Callable[["Expander", Token], None]
_EXPANDABLE: dict[str, Primitive] = EXPANDABLE | CONDITIONALS
_PRIMITIVES: dict[str, Primitive] = COMMANDS | ASSIGNMENTS
_BARE_DISPLAYS = {
    f"\\{end}{name}{star}": f"\\{end or 'begin'}{{{name}{star}}}"
    for name in DISPLAYS - {"split"}
    for star in ("", "*")
    for end in ("", "end")
}
_UNDEFINED = (
    Macro(("\\relax",), final=True),
    Macro(("\\undefined",), final=True),
    Macro(("\\@undefined",), final=True),
)


class _Runaway(Exception):
    pass


class Expander(Stream):
    """A stream in which definitions are obeyed and macros replaced. What a macro makes stands where it was used."""

    def __init__(self) -> None:
        super().__init__()
        self.macros, self.primitives = dict(MACROS), dict(_PRIMITIVES)
        self.kinds: dict[str, str] = {}  # of the environments that \newtheorem and the like declare
        self.counters: dict[str, int] = {}
        self.loaded: set[str] = set()  # packages and classes
        self.options: set[str] = set()  # given to any of them
        self.at_begin_document: list[Token] = []
        self.branches = Branches()
        self.in_math: bool = True
        self.all_global = self.next_global = False
        self._groups: list[tuple[str, dict[str, Macro | None]]] = []  # what opened each, and the meanings to restore
        self._floor = self._made = self._total = self._nesting = 0
        self._first = Token("\\relax", NOWHERE)  # the use of a macro in the source that is being expanded
        self._runaway: set[Macro] = set()

    def next(self) -> Token | None:
        while self.waiting:
            fresh = not self._nesting and (not self._made or len(self.waiting) <= self._floor)
            token = self.waiting.pop()
            if fresh:
                self._made, self._floor, self._first = 0, len(self.waiting), token
            if token.text[0] != "\\":
                if token.text == "{":
                    self.open_group("{")
                elif token.text == "}":
                    self.close_group("{")
                return token
            try:
                if not self.expand(token) and (result := self._obey(token)):
                    return result
            except _Runaway:
                if self._nesting:
                    raise
                return self._give_up()
        return None

    def expand(self, token: Token) -> bool:
        """Put back what one step of expansion makes of a token, unless it cannot be expanded."""
        macro = self.macros.get(token.text)
        if macro and not macro.final:
            self._call(token, macro)
            return True
        name = macro.body[0] if macro else token.text
        primitive = _EXPANDABLE.get(name)
        if not primitive and name.startswith("\\if") and name != "\\iff" and name not in self.primitives:
            primitive = unknown_conditional
        if primitive:
            with self.nested():
                primitive(self, Token(name, token.place))
        return bool(primitive)

    def unexpandable(self) -> Token | None:
        """The next token that cannot be expanded, not obeyed."""
        while self.waiting:
            token = self.single()
            if token.text[0] != "\\" or not self.expand(token):
                return token
        return None

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """Other tokens, with the macros as they stand."""
        with self.reading(tokens):
            return list(iter(self.next, None))

    def expanded_only(self, tokens: list[Token]) -> list[Token]:
        """As \\edef has them: nothing is defined on the way."""
        result: list[Token] = []
        with self.reading(tokens):
            while self.waiting:
                token = self.waiting.pop()
                macro = self.macros.get(token.text)
                if token.text in ("\\noexpand", "\\unexpanded", "\\protect"):
                    result += self.argument() or []
                elif token.text[0] != "\\" or (macro and macro.protected) or not self.expand(token):
                    result.append(token)
        return result

    def name(self) -> str:
        """An argument as it is written."""
        self.take("*")
        return written(self.argument() or [])

    def text(self) -> str:
        """An argument as it expands."""
        return written(self.expanded(self.argument() or []))

    def is_defined(self, name: str) -> bool:
        macro = self.macros.get(name)
        return macro not in _UNDEFINED if macro else name in STANDARD or name in self.primitives

    def define(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        old = self.macros.get(name)
        if self.branches.caveats and self.is_defined(name) and macro != old:
            undecided = Macro(("\\ifundecided",), final=True)
            is_switch = macro.final and macro.body[0] in ("\\iftrue", "\\iffalse")
            macro = undecided if is_switch else replace(macro, caveat=self.branches.caveats[-1])
        if everywhere or self.next_global or self.all_global:
            self.spend(len(self._groups))
            for _, saved in self._groups:
                saved.pop(name, None)
        elif self._groups:
            self._groups[-1][1].setdefault(name, old)
        self.macros[name], self.next_global = macro, False

    def open_group(self, opener: str) -> None:
        self._groups.append((opener, {}))

    def close_group(self, opener: str) -> None:
        """With any that were left open within it."""
        depth = len(self._groups)
        for at in range(depth - 1, max(-1, depth - 20), -1):
            if self._groups[at][0] == opener:
                self._close_groups(at)
                return
            if self._groups[at][0] == "":  # the tokens outside it are not being read
                return

    def insert(self, tokens: list[Token]) -> None:
        """Read a file next. What it holds is not the work of the macro that asked for it."""
        self.spend(len(tokens))
        self.push(tokens)
        self._floor = len(self.waiting)

    def make(self, tokens: list[Token]) -> None:
        """Read next what a macro or a loop has made."""
        self._made += len(tokens) + 1
        self.spend(len(tokens) + 1)
        self._floor = min(self._floor, len(self.waiting))
        if self._made > MAX_EXPANSION:
            raise _Runaway
        self.push(tokens)

    def spend(self, tokens: int) -> None:
        self._total += tokens
        if self._total > MAX_TOTAL:
            raise DocumentError(f"macros and files come to more than {MAX_TOTAL:,} tokens: check it in parts")

    def _close_groups(self, depth: int) -> None:
        while len(self._groups) > depth:
            for name, macro in self._groups.pop()[1].items():
                if macro:
                    self.macros[name] = macro
                else:
                    self.macros.pop(name, None)

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._nesting > MAX_NESTING:
            raise _Runaway
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1

    @contextmanager
    def reading(self, tokens: list[Token]) -> Iterator[None]:
        """What they define outside any group lasts."""
        saved, made, depth = (self.waiting, self._floor, self._first), self._made, len(self._groups)
        self.waiting, self._floor = tokens[::-1], len(tokens)
        self.open_group("")
        try:
            yield
        finally:
            self._close_groups(depth + 1)
            for name, macro in self._groups.pop()[1].items():
                if self._groups:
                    self._groups[-1][1].setdefault(name, macro)
            self.waiting, self._floor, self._first = saved
            self._made = self._made if self._nesting else made

    def _obey(self, token: Token) -> Token | None:
        """The token, if it is for the reader."""
        if macro := self.macros.get(token.text):
            token = self._doubted(token, macro) or Token(macro.body[0], token.place)
        text = token.text
        if primitive := self.primitives.get(text):
            with self.nested():
                primitive(self, token)
            return None
        self.next_global = False
        if text in ("\\begin", "\\end") and self.ahead() == "{":
            with self.nested():
                return self._environment(token)
        if text in _BARE_DISPLAYS:
            self.push(tokenise(_BARE_DISPLAYS[text], token.place))
            return None
        return None if text == "\\qty" and self.ahead() == "(" else token

    def _environment(self, token: Token) -> Token | None:
        """As in LaTeX, the author's own is a pair of macros in a group."""
        given, place, begins = self.argument(), token.place, token.text == "\\begin"
        if given is None:
            return token
        given = self.expanded(given)
        name = written(given)
        if f"\\{name}" in self.macros and f"\\end{name}" in self.macros and name.rstrip("*") not in DISPLAYS:
            texts = ("\\begingroup", f"\\{name}") if begins else (f"\\end{name}", "\\endgroup")
            self.push([Token(text, place) for text in texts])
            return None
        if name != "document":
            (self.open_group if begins else self.close_group)(f"\\begin{name}")
        elif self.at_begin_document:
            self.push([*self.at_begin_document, token, *braced(given, place)])
            self.at_begin_document = []
            return None
        if begins and name.endswith("matrix*"):
            self.optional()  # how its columns are aligned
        self.push(braced(given, place))
        return token

    def _doubted(self, token: Token, macro: Macro) -> Token | None:
        if not (macro.caveat and self.in_math):
            return None
        return Token(f"{FAULT}what {token.text} means depends on {macro.caveat}, which was not decided", token.place)

    def _call(self, token: Token, macro: Macro) -> None:
        place = token.place
        values = arguments(self, macro.parameters, place) if macro.parameters else []
        if self._runaway and macro in self._runaway:
            self._floor = min(self._floor, len(self.waiting))
            raise _Runaway
        if values is None:
            self.make([Token(f"{FAULT}{token.text} lacks an argument, or a brace after it is never closed", place)])
            return
        if macro.ending:
            name, body = macro.ending
            self.define(name, Macro(tuple(text for text, _ in filled(body, values, place, MAX_EXPANSION))))
        doubted = self._doubted(token, macro)
        self.make([doubted] if doubted else filled(macro.body, values, place, MAX_EXPANSION))

    def _give_up(self) -> Token:
        first = self._first
        if culprit := self.macros.get(first.text):
            self._runaway.add(culprit)
        del self.waiting[self._floor :]
        self._made = 0
        return Token(f"{FAULT}the macro {first.text} recurs, or grows past {MAX_EXPANSION:,} tokens", first.place)
