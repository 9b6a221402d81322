"""Reading a document from its first word to its last."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...kernel.errors import SymlearnError
from ..meaning.facts import Fact
from ..source.passages import LEVELS, Passage
from ..source.tokens import Place, written
from ..syntax.atoms import FORMULA, Atom, Atoms
from ..syntax.tree import keys
from ..syntax.typesetting import atoms_in
from . import doubts
from .assertions import PREMISE, alternatives, is_asserted, mood_at
from .comments import DIRECTIVE, names_in, read_comment
from .declarations import obscured, saying
from .formulas import Formulas
from .links import Setting
from .prose import Prose
from .scopes import ENVIRONMENTS, Scopes
from .sentences import Sentence, in_order, sentences, with_quantifiers
from .steps import Notice, Step

_SAME_SETTING = re.compile(r"(Keep|In|Under|With) the (setting|assumptions|hypotheses|conditions) of (the t|T)heorem")
_PROOF = re.compile(r"(Attempted p|P)roof( of [\w .()]+)?[.:]")
_CASE = re.compile(r"(?:\\\w+\{)?(?:Case\b|(?:In the )?(?:[Ff]irst|[Ss]econd|[Tt]hird|[Oo]ther|[Ll]ast) case\b)")
_AFTER_CASES = re.compile(r"Otherwise\b|In general\b|In (?:both|either|all|each|any) cases?\b|Conversely\b")
_PART = re.compile(r"\s*(?:\\\w+\{)?\(([a-z]|[ivx]+|\d)\)")


@dataclass
class Document:
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


class _Reader:
    def __init__(self) -> None:
        self.document, self.scopes = Document(), Scopes()
        self.formulas = Formulas(self.scopes, self.document.steps)
        self.seen: set[str] = set()
        self.telling: set[str] = set()  # words of this section such as "independent"
        self.bases: set[str] = set()  # words of the document such as "base 2"
        self.previous = ""  # the sentence before, if it is all words and in the same paragraph
        self.section, self.off = 0, False
        self.waivers: list[tuple[Place, str, int]] = []  # with how many steps came before

    def mark(self, passage: Passage) -> None:
        kind, text, scopes = passage.kind, passage.text, self.scopes
        if kind == "warning":
            self.document.notices.append(Notice(passage.place, text))
        elif kind == "section":
            scopes.section(LEVELS[text])
            self.section, self.telling, self.formulas.last_side = self.section + 1, set(), None
        elif text.lower() in ENVIRONMENTS and kind in ("begin", "end"):
            (scopes.begin if kind == "begin" else scopes.end)(text.lower())
            self.formulas.last_side = None
        elif kind == "item" and (label := _PART.match(text)):
            scopes.part(label[1])
        elif kind == "item":
            self._case(text)
        if kind != "warning":
            scopes.close("paragraph")
            self.previous = ""

    def sentence(self, sentence: Sentence) -> None:
        said, scopes = sentence.before(len(sentence.parts)), self.scopes
        if _PROOF.match(said):
            scopes.start_proof()
        if label := _PART.match(sentence.words[0]):
            scopes.part(label[1])
        self._case(said)
        if _SAME_SETTING.match(said):
            scopes.keep_setting()
        scopes.known.speaks_of_matrices |= "matri" in said.lower() and not scopes.known.annotated
        self.bases.update(doubts.OTHER_BASE.findall(said) if "log" in said.lower() or "entrop" in said else ())
        for alternative in alternatives(sentence):
            prose = Prose(with_quantifiers(alternative), scopes)
            scopes.open("sentence")
            for at in in_order(prose.sentence):
                self._part(prose, at)
            if PREMISE.match(said):
                scopes.keep_premises()
            scopes.close("sentence")
        self.telling.update(*(pattern.findall(said) for pattern in (doubts.CHANCE, doubts.MATRICES)))
        self.previous = "." if FORMULA in said else said

    def _case(self, opening: str) -> None:
        """What one case of an argument assumes does not hold in the next, or after the last."""
        if _CASE.match(opening) or _AFTER_CASES.match(opening):
            self.scopes.end_case()
        if _CASE.match(opening):
            self.scopes.open("case")

    def _part(self, prose: Prose, at: int) -> None:
        part = prose.sentence.parts[at]
        try:
            if part.kind == "comment":
                self._comment(part)
            elif not self.off:
                self.scopes.asserting = is_asserted(prose.sentence, at)
                self._formula(prose, at)
            elif part.kind == "display":
                self._unchecked(part, "waived", "it lies between `off` and `on`")
        except Exception as error:  # one formula must not stop the rest
            self.scopes.close("formula")
            self._unchecked(part, "unread", _excuse(error))
        finally:
            self.scopes.asserting = True

    def _unchecked(self, part: Passage, status: str, message: str) -> None:
        display = part.kind == "display"
        self.document.steps.append(Step(part.place, written(part.tokens[:200]), status, message, display=display))

    def _comment(self, comment: Passage) -> None:
        directive = DIRECTIVE.fullmatch(comment.text)
        word = (directive[1] or directive[2]).lower() if directive else ""
        if word in ("off", "on"):
            self.off = word == "off"
        elif directive and word == "skip":
            self.waivers.append((comment.place, directive[3], len(self.document.steps)))
        elif word == "reset":
            self.scopes.forget(set(self.scopes.known.facts))
        elif word == "forget" and (names := names_in(comment.tokens[1:])):
            self.scopes.forget(names)
        elif word:
            self.document.notices.append(
                Notice(comment.place, "`forget` names no letter: to forget all, write `reset`")
            )
        else:
            self._facts(comment)

    def _facts(self, comment: Passage) -> None:
        self.scopes.known.speaks_of_matrices = False
        for found in read_comment(comment.tokens):
            if isinstance(found, Fact):
                self.scopes.add(found)
                self.seen |= keys(found.tree) | keys(found.subject)
                continue
            self.document.notices.append(Notice(comment.place, found.message))
            for fact in obscured(found.names, saying("a comment", comment.place, "prose")):
                self.scopes.add(fact)

    def _formula(self, prose: Prose, at: int) -> None:
        sentence, start = prose.sentence, len(self.document.steps)
        part, before = sentence.parts[at], sentence.before(at)
        display = part.kind == "display"
        mood = mood_at(sentence, at)
        near = f"{self.previous} {before} {sentence.words[at + 1][:200] * (len(sentence.parts) == at + 1)}"
        atoms = atoms_in(part.tokens) if display else prose.atoms[at]
        if display or not prose.declare(at, mood):
            far = " ".join(sorted(self.telling | self.bases))
            setting = Setting(self.scopes, mood, display, near, sentence.after(at), far, self.seen)
            self.formulas.read(atoms, setting, part)
        if not display:
            prose.describe(at)
        for step in self.document.steps[start:]:
            step.formula, step.section = (part.place, start), self.section
        self.seen |= {atom.text for atom in _letters(atoms)}

    def waive(self) -> None:
        """A waiver is for the steps on its line; else for the next row of its display; else for the next formula."""
        steps = self.document.steps
        for place, reason, before in self.waivers:
            near = [step for step in steps[max(0, before - 50) : before + 500] if step.place.file == place.file]
            later = [step for step in near if step.place.line > place.line]
            chosen = [step for step in near if step.place == place]
            if not chosen and later:
                first = min(later, key=lambda step: step.place.line)
                inside = first.formula[0].line < place.line
                chosen = [s for s in later if (s.place == first.place if inside else s.formula == first.formula)]
            if not chosen or not reason:
                problem = "gives no reason, so it is ignored" if chosen else "has no step after it"
                self.document.notices.append(Notice(place, f"this waiver {problem}: write `symlearn: skip: REASON`"))
            for step in chosen if reason else []:
                step.status, step.message, step.statement = "waived", reason, None


def _excuse(error: Exception) -> str:
    if isinstance(error, SymlearnError):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"symlearn failed on this formula, which is a bug: {error!r}"


def _letters(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield from [atom] * (atom.kind == "letter")
        for part in (*atom.parts, atom.below or (), atom.above or ()):
            yield from _letters(part)


def read_document(passages: Iterable[Passage]) -> Document:
    reader = _Reader()
    for unit in sentences(passages):
        if isinstance(unit, Sentence):
            reader.sentence(unit)
        else:
            reader.mark(unit)
    reader.waive()
    return reader.document
