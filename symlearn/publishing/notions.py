"""The definitions of the notions that a document uses, each before its first use."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..kernel.binding import transform
from ..kernel.errors import SymlearnError
from ..kernel.terms import BOOL, Term, variable
from ..language import library
from ..language.definitions import Definition, labelled
from ..language.roles import DEFINED, STANDARD, role_of
from ..render.blocks import Block, Display, Paragraph
from ..render.boxes import Box, Level, related
from ..render.layout import printer
from ..render.layout.names import symbol
from ..render.lexicon import Lexicon
from ..render.prose import Prose, paragraphs
from ..render.text import write
from ..render.widths import width

_IN_A_LINE = 22  # em


@dataclass(frozen=True)
class Notion:
    use: Term  # at letters, where that can be had
    description: str = ""

    def look(self, notation: Lexicon) -> Box:
        return printer([self.use], notation=notation).small(self.use)

    def blocks(self, notation: Lexicon) -> list[Block]:
        p, meaning = printer([self.use], notation=notation), self.use.args[0]
        if self.use.sort == BOOL:
            lead: Prose = ["We say that " if self.use.data[2] == "words" else "We write ", p.small(self.use), " if"]
            small, large = p.small(meaning), p(meaning)
        else:
            lead = ["We write"]
            small, large = (related(each(self.use), "=", each(meaning, Level.SUM)) for each in (p.small, p))
        stated = Paragraph([*lead, " ", small, "."]) if width(small) < _IN_A_LINE else Display(lead, large)
        return [stated, *(Paragraph(p.renamed(prose)) for prose in paragraphs(self.description))]


@dataclass
class Glossary:
    """It remembers what has been defined."""

    notions: list[Notion] = field(default_factory=list)
    _seen: set[Term] = field(default_factory=set)

    def new_in(self, terms: Iterable[Term]) -> list[Notion]:
        """Each comes after those that its own definition uses."""
        count = len(self.notions)
        for term in terms:
            self._visit(term)
        return self.notions[count:]

    def _visit(self, term: Term) -> None:
        if term in self._seen:
            return
        self._seen.add(term)
        is_use = role_of(term) in (DEFINED, STANDARD)
        for part in term.args[is_use:]:
            self._visit(part)
        is_use &= role_of(term) == DEFINED or bool(is_use and labelled(term.data))  # a named law has no short formula
        if is_use and not any(_covers(notion, term) for notion in self.notions):
            notion = _in_general(term)
            self._visit(notion.use.args[0])
            self.notions.append(notion)


def _covers(notion: Notion, use: Term) -> bool:
    """The library has one meaning for each name. A user's two files may have two."""
    if notion.use.data != use.data:
        return False
    return use.data[0] == STANDARD or len(labelled(use.data)) == 1 or _in_general(use).use == notion.use


def _in_general(use: Term) -> Notion:
    """A definition is believed only if it gives this very term at these arguments."""
    use = _closed(use)
    for definition in labelled(use.data):
        with contextlib.suppress(SymlearnError):
            letters = list(_letters(definition, use))
            general = library.defined_term(definition, *letters)
            again = library.defined_term(definition, *use.args[1:])
            if again.args[0] == use.args[0]:
                words = inspect.cleandoc(definition.__doc__ or "") * (use.data[0] == DEFINED)
                return Notion(general, words)
    return Notion(use)


def _closed(term: Term) -> Term:
    """With letters for the variables that are bound outside it."""

    def visit(part: Term, level: int, _: bool) -> Term | None:
        if part.loose <= level:
            return part
        return variable(f"u_{part.data[0] - level + 1}", part.sort) if part.op == "bound" else None

    return transform(term, visit)


def _letters(definition: Definition, use: Term) -> Iterator[Term]:
    """Those of the parameters. One that is named by a word takes a letter that is free."""
    names = list(inspect.signature(definition).parameters)
    sizes = {name.data[0] for argument in use.args[1:] for name in argument.sort.free}
    taken = {*names, *sizes}
    for name, argument in zip(names, use.args[1:], strict=True):
        if name in sizes or (len(name) > 1 and write(symbol(name)) == name):
            usual = name[0] + "fgh" if argument.sort.kind == "function" else "xzuv"
            taken.add(name := next(letter for letter in usual + "abcpqrstwy" if letter not in taken))
        yield variable(name, argument.sort, random=argument.random)
