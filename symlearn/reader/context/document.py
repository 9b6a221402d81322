"""Reading a document from its first word to its last."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...kernel.errors import SymlearnError
from ...parsing.comments import DIRECTIVE, names_in, read_comment, split_at_goal
from ...parsing.declarations import obscured, saying
from ...parsing.meaning.facts import Fact
from ...parsing.source.passages import LEVELS, Passage
from ...parsing.source.tokens import Place, written
from ...parsing.syntax.atoms import FORMULA, Atoms
from ...parsing.syntax.tree import Node, free_keys
from ...parsing.syntax.typesetting import atoms_in
from .chains import Chains, Setting
from .conventions import stated_in
from .cues import HEDGE, ONE_CASE, REASON, Stance, alternatives
from .formulas import Formulas
from .prose import Prose
from .scopes import ENVIRONMENTS, PROOFS, THEOREMS, Scopes
from .sentences import Sentence, sentences, with_bare_letters, with_constants
from .steps import Notice, Step

_SAME_SETTING = re.compile(r"(Keep|In|Under|With) the (setting|assumptions|hypotheses|conditions) of (the t|T)heorem")
_HEADING = re.compile(r"(?:Attempted p(?=roof)|(?=[A-Z]))(\w+)(?: of [\w .()]+?| [\d.]*\d)?(?: ?[.:]| \()")
_CASE = re.compile(r"(?:\\\w+\{)?(?:Case\b|(?:In the )?(?:[Ff]irst|[Ss]econd|[Tt]hird|[Oo]ther|[Ll]ast) case\b)")
_AFTER_CASES = re.compile(r"Otherwise\b|In (?:both|either|all|each|any) cases?\b|Combining\b|Altogether\b")
_TURN = re.compile(r"In general\b|More generally\b|Conversely\b|For the (?:converse|other direction)\b")
_WITHDRAWN = re.compile(
    r"\b(?:drop|remov|relax|lift|abandon|dispens|no longer|without)\w* (?:\w+ ){0,3}"
    r"(?:assum|hypothes[ei]s|requir|restrict|symmetry|\w+(?:ivity|exity|ence|ness|ility)\b)|^Otherwise\b"
    r"|\b(?:if|suppose|assume) instead\b|\bnot necessarily\b|\bnon-(?!neg|zero|empty|[di][en]cr|pos|sing)",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"\b(?:[Ff]or (?:example|instance)|[Aa]s an example|e\.g\.|[Ii]n the special case)")
_OTHER_BASE = re.compile(r"\bbase[ -](?:2|two|10|ten|\ufffc)|\bin bits\b", re.IGNORECASE)
_PART = re.compile(r"\s*(?:\\\w+\{)?\(([a-z]|[ivx]+|\d)\)")
_KEY = re.compile(r"\\(label|eqref|ref|[cC]ref|autoref) ?\{([^{}]*)\}")


class Goal(NamedTuple):
    """What a `goal` comment states or marks."""

    place: Place
    steps: list[Step]
    facts: list[Fact]  # all that is in force at the comment


@dataclass
class Document:
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    formulas: int = 0
    goals: list[Goal] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)  # all that were in force at any place


class Reader:
    """An editor resumes it from copies of itself, so all that it has learnt must be in its attributes."""

    def __init__(self) -> None:
        self.document, self.scopes = Document(), Scopes()
        self.chains = Chains(self.scopes, self.document.steps)
        self.formulas = Formulas(self.chains)
        self.unread = ""  # the first word of this section that was not read
        self.previous = Sentence()  # if it is in the same paragraph
        self.labels: list[str] = []  # of the theorem that is being stated
        self.other_base = self.off = self.assuming = False
        self.comments: list[Fact] = []
        self.waivers: list[tuple[Place, str, int]] = []  # with how many steps came before
        self.marks: list[tuple[Goal, int]] = []  # the goals whose comments have no formula, likewise

    def read(self, unit: Sentence | Passage) -> None:
        if isinstance(unit, Sentence):
            self.sentence(unit)
        else:
            self.mark(unit)

    def finish(self) -> Document:
        self.scopes.section(0)
        for proof in self.scopes.proofs:
            self.chains.conclude(proof)
        for goal, before in self.marks:
            goal.steps.extend(self.marked(goal.place, before))
        self.waive()
        self.document.facts = self.scopes.known.history
        return self.document

    def mark(self, passage: Passage) -> None:
        kind, text, scopes = passage.kind, passage.text, self.scopes
        if kind == "warning":
            self.document.notices.append(Notice(passage.place, text))
        elif kind == "label":
            if theorem := scopes.innermost(THEOREMS):
                self.labels.append(text)
                scopes.theorems[text] = theorem
        elif kind == "section":
            scopes.section(LEVELS[text])
            self.unread, self.formulas.last_side = "", None
            self.chains.tails.clear()
        elif kind == "begin" and text in ENVIRONMENTS:
            self._begin(text, 0, [found[2].replace(" ", "") for found in _KEY.finditer(written(passage.tokens))])
        elif kind == "end" and text in ENVIRONMENTS:
            scopes.close(text)
        elif kind == "paragraph" and text:
            self._heading()
        elif kind == "item":
            scopes.part(label[1] if (label := _PART.match(text)) else "")
            self._turn(text)
        elif kind == "end" and text in ("itemize", "enumerate", "description"):
            scopes.end_part()
        elif text == "assumption":
            self.assuming = kind == "begin"
        if kind not in ("warning", "label") and text != "struck":
            scopes.end_paragraph()
            self.previous, self.chains.alone = Sentence(), set()

    def _heading(self) -> None:
        """One that runs into its paragraph. What was assumed under the last is in doubt, as after an item."""
        if not self.scopes.innermost(THEOREMS | PROOFS):
            self.scopes.part("")

    def _begin(self, name: str, level: int, cited: list[str]) -> None:
        self.scopes.begin(name, level, cited)
        if name in THEOREMS | PROOFS:
            self.labels, self.formulas.last_side = [], None

    def sentence(self, sentence: Sentence) -> None:
        said, scopes = sentence.before(len(sentence.parts)), self.scopes
        heading = _HEADING.match(" ".join(sentence.words[0].split()))
        name = heading[1].lower().replace("roof", "proof", heading[1] == "roof") if heading else ""
        enclosing = scopes.innermost(THEOREMS | PROOFS)
        if name in ENVIRONMENTS and not (enclosing and enclosing.level >= 0):
            self._begin(name, -1, sentence.cited * said.startswith("Proof of"))
        elif self.previous.is_empty and not sentence.parts and 0 < len(said.split()) < 5 and said.endswith("."):
            self._heading()
        if (label := _PART.match(sentence.words[0])) and scopes.innermost(THEOREMS | PROOFS):
            scopes.part(label[1])
        self._turn(said)
        if _SAME_SETTING.match(said):
            scopes.keep_setting()
        scopes.known.speaks_of_matrices |= "matri" in said.lower() and not scopes.known.annotated
        self.other_base |= bool(_OTHER_BASE.search(said)) and ("log" in said.lower() or "entrop" in said)
        scopes.known.conventions |= set(stated_in(sentence))
        for alternative in alternatives(with_constants(with_bare_letters(sentence))):
            prose = Prose(alternative, self.chains)
            self.unread = self.unread or prose.unread
            statements = [statement for found in prose.statements.values() for statement in found]
            if (
                _WITHDRAWN.search(alternative.before(len(alternative.parts)))
                and alternative.words[0] == sentence.words[0]
            ):
                scopes.withdraw(
                    {name for statement in statements for name in free_keys(statement)} or scopes.known.facts
                )
            scopes.open("sentence")
            for at in prose.in_order():
                self._part(prose, at)
            scopes.keep_premises()
            scopes.close("sentence")
            for statement in statements:
                self.chains.see(statement)
        self.previous = sentence

    def _turn(self, opening: str) -> None:
        """What one case or example assumes does not hold in the next, or after the last."""
        scopes = self.scopes
        if _TURN.match(opening):
            scopes.turn()
        elif _CASE.match(opening) or _AFTER_CASES.match(opening):
            scopes.end_part(("case",))
        if _CASE.match(opening):
            scopes.open("case", -1)
        elif _EXAMPLE.search(opening):
            scopes.start_example()

    def _part(self, prose: Prose, at: int) -> None:
        part = prose.sentence.parts[at]
        self.document.formulas += part.kind != "comment"
        try:
            if part.kind == "comment":
                self._comment(part)
            elif not self.off and not self.scopes.innermost(["struck"]):
                self._formula(prose, at)
            elif part.kind == "display":
                self._unchecked(part, "waived", "it lies between `off` and `on`" if self.off else "it is struck out")
        except Exception as error:  # one formula must not stop the rest
            self.scopes.close("formula")
            self._unchecked(part, "unread", _excuse(error))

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
            facts, goal = split_at_goal(comment.tokens)
            self._facts(replace(comment, tokens=facts))
            if goal is not None:
                self._goal(comment, goal)

    def _goal(self, comment: Passage, atoms: Atoms) -> None:
        """It is asked for, so no later step may rest on it."""
        start, known = len(self.document.steps), self.scopes.known
        self._note_comments()
        self.formulas.read(atoms, Setting(Stance("concludes", doubted=True), display=True), comment)
        self.document.formulas += bool(atoms)
        self.document.goals.append(goal := Goal(comment.place, self.document.steps[start:], list(known)))
        self.marks += [(goal, start)] * (not atoms)

    def _note_comments(self) -> None:
        self.scopes.known.annotated = any(map(self.scopes.known.holds, self.comments[-200:]))

    def take(self, fact: Fact) -> None:
        """As a comment states it."""
        self.scopes.add(fact)
        self.comments.append(fact)
        self.chains.see(Node("list", "", (fact.tree, fact.subject)))
        if fact.kind == "definition":
            self.chains.index.note_definition(fact)

    def _facts(self, comment: Passage) -> None:
        self.scopes.known.speaks_of_matrices = False
        for found in read_comment(comment.tokens):
            if isinstance(found, Fact):
                self.take(found)
                continue
            self.document.notices.append(Notice(comment.place, found.message))
            for fact in obscured(found.names, saying("a comment", comment.place, "comment")):
                self.scopes.add(fact)

    def _formula(self, prose: Prose, at: int) -> None:
        part, start = prose.sentence.parts[at], len(self.document.steps)
        self._note_comments()
        if part.kind == "inline":
            prose.introduce(at)
        if part.kind == "display" or not prose.declare(at):
            atoms = atoms_in(part.tokens) if part.kind == "display" else prose.atoms[at]
            self.formulas.read(atoms, self._setting(prose, at), part)
            prose.name_factors(at, atoms)
        if part.kind == "inline":
            prose.describe(at)
        for step in self.document.steps[start:]:
            step.formula = part.place, start

    def _setting(self, prose: Prose, at: int) -> Setting:
        sentence, part = prose.sentence, prose.sentence.parts[at]
        source, stance = written(part.tokens), prose.stances[at]
        keys = [(found[1] == "label", found[2].replace(" ", "")) for found in _KEY.finditer(source)]
        before = self.previous.words[0] * (not self.previous.parts)
        near = f"{before} {sentence.before(at)} {sentence.after(at)}"
        hedge = HEDGE.search(near)
        if self.assuming and stance.cue != "concludes":
            stance = Stance("assumes", near=True)
        elif self.scopes.innermost(["definition"]) and stance.cue in ("", "concludes"):
            stance = stance._replace(cue="introduces", near=True)
        setting = Setting(
            stance,
            display=part.kind == "display",
            unread=self.unread and f"the text says '{self.unread}'",
            reason=f"the text says '{found[0]}'" if (found := REASON.search(near)) else "",
            hedge=f"the words round it say '{hedge[0].replace(FORMULA, '…')}'" if hedge else "",
            cited=(*self.previous.cited, *sentence.cited, *(key for is_label, key in keys if not is_label)),
            labels=(*self.labels * bool(self.scopes.innermost(THEOREMS)), *(key for is_label, key in keys if is_label)),
            general=frozenset(prose.general),
            is_one_case=bool(ONE_CASE.search(f"{sentence.before(at)} {sentence.after(at)}")),
            has_witness=HEDGE.findall(near) == ["for some"] and prose.names_witness(at),
        )
        if self.other_base and "\\log" in source and not setting.hedge:
            return replace(setting, hedge="its logarithm may have another base")
        return setting

    def marked(self, place: Place, before: int) -> list[Step]:
        """A comment marks the steps on its line; else the next row of its display; else the next formula."""
        near = [
            step for step in self.document.steps[max(0, before - 50) : before + 500] if step.place.file == place.file
        ]
        near = [
            step
            for step in near
            if not (step.question and step.question.role == "lone") or step.place.line == place.line or step.display
        ]
        later = [step for step in near if step.place.line > place.line]
        chosen = [step for step in near if step.place.line == place.line]
        if chosen or not later:
            return chosen
        first = min(later, key=lambda step: step.place.line)
        inside = first.formula[0].line < place.line
        return [s for s in later if (s.place.line == first.place.line if inside else s.formula == first.formula)]

    def waive(self) -> None:
        for place, reason, before in self.waivers:
            chosen = self.marked(place, before)
            if not chosen or not reason:
                problem = "gives no reason, so it is ignored" if chosen else "has no step after it"
                self.document.notices.append(Notice(place, f"this waiver {problem}: write `symlearn: skip: REASON`"))
            for step in chosen if reason else []:
                step.status, step.message = "waived", reason
                step.question, step.waived = None, step.question or step.waived


def _excuse(error: Exception) -> str:
    if isinstance(error, SymlearnError):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"symlearn failed on this formula, which is a bug: {error!r}"


def read_document(passages: Iterable[Passage], given: Iterable[Fact] = (), about: Iterable[Node] = ()) -> Document:
    """An answer starts from the facts that its problem has `given`, and from the letters that this is `about`."""
    reader = Reader()
    for fact in given:
        reader.take(fact)
    for tree in about:
        reader.chains.see(tree)
    for unit in sentences(passages):
        reader.read(unit)
    return reader.finish()
