"""Theorems as a small textbook: the notation, chapters with their settings and figures, and the common slips."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import sympy as sp

from ..kernel.build import in_order
from ..kernel.errors import SymlearnError
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, Term
from ..language.translator import Translator
from ..records import Entry
from ..render.blocks import Aside, Block, Document, Heading, Paragraph, Picture, Samples, Table, Unchecked, key
from ..render.evidence import Evidence
from ..render.exposition.outline import every_term, lemmas, letters, shared_setting
from ..render.exposition.theorems import Author, Place
from ..render.exposition.wording import separate
from ..render.layout import printer
from ..render.lexicon import DEFAULT, Lexicon
from ..render.options import Detail
from ..render.prose import Prose, paragraphs, parse
from ..render.text import printable, text
from .lectures import Passage
from .notions import Glossary
from .slips import Caught
from .symbols import symbols

_MEASURABLE = "Throughout, functions are measurable, and a relation between random variables holds almost surely."
_SETTINGS = (
    "A result *in* a setting assumes what the setting says of the letters that it mentions. One *in the notation of* "
    "a setting takes from it only what each letter is, and states its other hypotheses itself. A letter that a result "
    "introduces again is a new one."
)
_log = logging.getLogger("symlearn")


@dataclass(frozen=True)
class Section:
    entry: Entry
    chapter: str = ""
    report: Evidence | None = None
    pictures: Sequence[Picture] = ()
    before: Sequence[Passage] = ()
    after: Sequence[Passage] = ()


@dataclass(frozen=True)
class Book:
    title: str
    sections: Sequence[Section]
    detail: Detail = Detail.REASONS
    slips: Sequence[Caught] = ()
    setting_of_slips: Passage | None = None
    other_notations: Sequence[Block] = ()

    def document(self, notation: Lexicon = DEFAULT, on_demand: bool = False) -> Document:
        items = list(self._items())
        numbers = list(_numbers(items))
        writing = _Writing(Author(notation, self.detail, on_demand=on_demand, opening=on_demand))
        for item, number in zip(items, numbers, strict=True):
            if isinstance(item, Section):
                writing.author.expect(item.entry, number)
        body = list(writing.body(items, numbers))
        if self.slips:
            last = str(1 + max((int(number.partition(".")[0]) for number in numbers if number), default=0))
            slips = list(writing.slips(self.slips, self.setting_of_slips, last))
            body += [Heading(1, last, ["Common slips"], f"chapter-{last}"), Unchecked(slips)]
        front = self._notation(writing, listed=bool(Document([], body).contents))
        return Document(parse(self.title), [*front, *body], notation)

    def _items(self) -> Iterator[Section | Passage]:
        """If there is any chapter, every theorem is in one."""
        opening = (passage.kind == "chapter" for each in self.sections for passage in (*each.before, *each.after))
        current = None if any(opening) or any(each.chapter for each in self.sections) else ""
        for section in self.sections:
            if section.chapter != current and not any(passage.kind == "chapter" for passage in section.before):
                yield Passage("chapter", section.chapter or ("Further results" if current else "First results"))
            current = section.chapter
            yield from section.before
            yield section
            yield from section.after

    def _notation(self, writing: _Writing, *, listed: bool) -> list[Block]:
        notation, terms = writing.author.notation, writing.terms
        blocks: list[Block] = [Paragraph([_MEASURABLE])] * any(name.random for term in terms for name in term.free)
        blocks += [Paragraph(parse(_SETTINGS))] * writing.has_settings
        if not notation.is_default and any(each.report is not None or each.pictures for each in self.sections):
            blocks.append(Paragraph(["Figures and the settings of sampled data are in the default notation."]))
        if not listed or not (rows := [*symbols(terms, notation), *writing.defined]):
            return blocks
        table = Table([[["Symbol"], ["Meaning"]], *rows], "list")
        return [Heading(1, "", ["Notation"], "notation"), *blocks, Unchecked([table, *self.other_notations])]


def _numbers(items: Sequence[Section | Passage]) -> Iterator[str]:
    """Theorems are 1.1, 1.2, 2.1 if there are chapters, and otherwise 1, 2, 3. A passage has its chapter's number."""
    chapter = place = 0
    for item in items:
        if isinstance(item, Section):
            place += 1
            yield f"{chapter}.{place}" if chapter else str(place)
        else:
            chapter, place = (chapter + 1, 0) if item.kind == "chapter" else (chapter, place)
            yield str(chapter or "")


@dataclass
class _Writing:
    """The chapters, and what they have said so far."""

    author: Author
    terms: list[Term] = field(default_factory=list)
    defined: list[list[Prose]] = field(default_factory=list)  # rows for the list of notation
    has_settings: bool = False
    _glossary: Glossary = field(default_factory=Glossary)
    _place: Place = field(default_factory=Place)
    _chapter: str = ""
    _asides: int = 0  # that have a number, in this chapter

    def body(self, items: Sequence[Section | Passage], numbers: Sequence[str]) -> Iterator[Block]:
        """What leads up to a theorem stands under its heading, unless it opens the chapter."""
        waiting: list[Block] = []
        opens = True
        for place, (item, number) in enumerate(zip(items, numbers, strict=True)):
            if isinstance(item, Section):
                heading, *blocks = self._section(item, number)
                yield from (*waiting, heading, *blocks) if opens else (heading, *waiting, *blocks)
                waiting, opens = [], False
                continue
            waiting += self._passage(item, number, items[:place], items[place + 1 :])
            opens |= item.kind == "chapter"
            if item.kind == "remark" and len(waiting) == 1:
                yield waiting.pop()
        yield from waiting

    def _section(self, section: Section, number: str) -> Iterator[Block]:
        entry, title = section.entry, parse(section.entry.title or section.entry.name)
        yield Heading(2 if self._chapter else 1, number, title, f"sec:{key(entry.name)}")
        if self.author.detail is Detail.STATEMENT:
            terms = [term for part in entry.parts for term in (*part.statement.given, part.statement.claim)]
        else:
            terms = [term for chain in (*entry.parts, *lemmas(entry.parts)) for term in every_term(chain)]
        place = replace(self._place, definitions=list(self._definitions(terms)))
        yield from self.author.theorem(entry, number, place)
        if section.report is not None:
            yield Samples([*self.author.references[entry.name], ", ", *title], section.report)
        yield from section.pictures

    def slips(self, slips: Sequence[Caught], setting: Passage | None, number: str) -> Iterator[Block]:
        self._place, self._chapter, self._asides = Place(), number, 0
        yield Paragraph(["Each of these occurs in lecture notes or homework, and each is caught when it is checked."])
        yield from self._shared(setting, [slip.statement for slip in slips if slip.statement]) if setting else ()
        for count, slip in enumerate(slips, 1):
            yield from slip.blocks(self.author, f"{number}.{count}", self._place)

    def _passage(
        self, passage: Passage, number: str, earlier: Sequence[Section | Passage], later: Sequence[Section | Passage]
    ) -> Iterator[Block]:
        """Its letters are those of the nearest theorem, in the notation."""
        near = (*earlier[::-1], *later) if passage.kind == "remark" else (*later, *earlier[::-1])
        p = self.author.printer(next(each.entry.parts for each in near if isinstance(each, Section)))
        words = [Paragraph(p.renamed(prose)) for prose in paragraphs(passage.text)]
        if passage.kind == "chapter":
            self._place, self._chapter, self._asides = Place(), number, 0
            yield Heading(1, number, parse(passage.title), f"chapter-{number}")
            yield from words
        elif passage.kind == "setting":
            scope = takewhile(lambda x: isinstance(x, Section) or x.kind not in ("chapter", "setting"), later)
            parts = (part for each in scope if isinstance(each, Section) for part in each.entry.parts)
            yield from self._shared(passage, [part.statement for part in parts])
        elif passage.kind == "definition":
            yield (aside := self._numbered("Definition", parse(passage.title), words))
            self.defined += [[aside.title, ["see ", aside.link]]] * bool(aside.title)
        else:
            yield Aside("Remark", "", parse(passage.title), words)

    def _shared(self, passage: Passage, statements: Sequence[Statement]) -> Iterator[Block]:
        """Of the hypotheses, only those that a theorem really has."""
        self._place = Place()
        things, hypotheses = _read(passage, {name for statement in statements for name in statement.variables})
        assumed = {hypothesis for statement in statements for hypothesis in separate(statement.given)}
        for idle in (h for h in separate(term for term in things if term.sort == BOOL) if h not in assumed):
            said = f"{passage.place}: no theorem of this setting assumes {text(idle)}, so it is left out"
            _log.warning("symlearn: %s. A theorem assumes only what is in its given=", printable(said))
        given = [hypothesis for hypothesis in hypotheses if hypothesis in assumed]
        things = [*(term for term in things if term.sort != BOOL), *given]
        p = printer(things, given, notation=self.author.notation)
        setting, said_once = shared_setting(p, frozenset().union(*(term.free for term in things)), given)
        words = [Paragraph(p.renamed(prose)) for prose in paragraphs(passage.text)]
        if not setting:
            yield from words
            return
        yield from self._definitions(things)
        first = Paragraph([*said_once, *(words[0].prose if words else ())])
        yield (aside := self._numbered("Setting", [], [first, *words[1:]]))
        self._place, self.has_settings = Place(setting, [aside.link]), True

    def _definitions(self, terms: Sequence[Term]) -> Iterator[Block]:
        self.terms += terms
        for notion in self._glossary.new_in(terms):
            yield (aside := self._numbered("Definition", [], notion.blocks(self.author.notation)))
            self.defined.append([[notion.look(self.author.notation)], ["see ", aside.link]])

    def _numbered(self, kind: str, title: Prose, body: Sequence[Block]) -> Aside:
        self._asides += 1
        return Aside(kind, self._chapter + letters(self._asides - 1).upper(), title, body)


def _read(setting: Passage, variables: set[Term]) -> tuple[list[Term], list[Term]]:
    """Its terms, and its hypotheses with those that its letters carry. What a function takes shows only in its use."""
    functions = {item.__name__ for item in setting.about if isinstance(item, sp.FunctionClass)}
    written = [item for item in setting.about if not isinstance(item, sp.FunctionClass)]
    written = [item[1] if isinstance(item, sp.IndexedBase) else item for item in written]
    try:
        translator = Translator(written)
        terms = [translator.term(item) for item in written]
    except SymlearnError as error:
        raise SymlearnError(f"in the setting at {setting.place}: {error}") from error
    used = {name.data[0]: name for name in in_order(variables) if name.sort.kind == "function"}
    terms += [name for spelling, name in used.items() if spelling in functions]
    return terms, separate([*translator.implicit(*terms), *(term for term in terms if term.sort == BOOL)])
