"""Reading a document from its first word to its last."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..errors import Unreadable
from ..meaning.facts import Fact, name_of
from ..meaning.reading import Doubt
from ..meaning.usage import usage_of
from ..source.passages import LEVELS, Passage
from ..source.tokens import Place, written
from ..syntax.atoms import FORMULA, Atom, Atoms, atoms_of, spell
from ..syntax.conditions import FOR_ALL, families, is_condition, parse_condition, parse_expression, parse_statements
from ..syntax.displays import Clause, clauses, outermost, trimmed
from ..syntax.tree import NOTHING, Node, free_keys, key, keys
from . import doubts
from .chains import Link, Setting, Side, read_chain
from .comments import DIRECTIVE, names_in, read_comment
from .declarations import facts_of, is_declaration, obscured
from .descriptions import described, moment_named
from .scopes import ENVIRONMENTS, Scopes
from .sentences import Mood, Sentence, mood_of, sentences, with_quantifiers
from .steps import Notice, Step

_AFTERWORD = re.compile(
    r"[\s,]*(?:where|with|for|whenever|provided|if|when|since|because|as long|assuming|here)\b", re.I
)
_SAME_SETTING = re.compile(r"(Keep|In|Under|With) the (setting|assumptions|hypotheses|conditions) of (the t|T)heorem")
_PART = re.compile(r"\s*(?:\\\w+\{)?\(([a-z]|[ivx]+|\d)\)")


@dataclass
class Document:
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


@dataclass
class _Mention:
    """An inline formula, as far as it could be parsed."""

    atoms: Atoms = ()
    statements: tuple[Node, ...] = ()

    @property
    def subjects(self) -> list[Node]:
        found: list[Node] = []
        for statement in self.statements:
            if not is_condition(statement):
                found.append(statement)
            elif statement.text == "=" and any(part.op == "dots" for part in statement.args[1].args):
                found += statement.args[1].args  # S = (Z_1, ..., Z_m)
            elif is_declaration(statement):
                found += [side for side in statement.args[: 1 + (statement.args[0].op == "number")] if free_keys(side)]
        return families(found)


def _side(atoms: Atoms, *, condition: bool = False) -> Side:
    try:
        return Side(atoms, parse_condition(atoms) if condition else parse_expression(atoms))
    except Unreadable as error:
        return Side(atoms, error=error)


def _mention(atoms: Atoms) -> _Mention:
    try:
        return _Mention(atoms, parse_statements(trimmed(atoms)))
    except Unreadable:
        return _Mention(atoms)


def _atoms(passage: Passage) -> Atoms:
    try:
        return atoms_of(passage.tokens)
    except Unreadable as error:
        return (Atom("bad", str(error), passage.place),)


class _Reader:
    def __init__(self) -> None:
        self.document, self.scopes = Document(), Scopes()
        self.seen: set[str] = set()
        self.telling: set[str] = set()  # words of this section such as "independent"
        self.previous = ""  # the sentence before, within the paragraph
        self.last_side: Side | None = None
        self.section, self.off = 0, False
        self.waivers: list[tuple[Place, str, int]] = []  # with how many steps came before

    def mark(self, passage: Passage) -> None:
        kind, text, scopes = passage.kind, passage.text, self.scopes
        if kind == "warning":
            self.document.notices.append(Notice(passage.place, text))
        elif kind == "section":
            scopes.section(LEVELS[text])
            self.section, self.telling, self.last_side = self.section + 1, set(), None
        elif text.lower() in ENVIRONMENTS and kind in ("begin", "end"):
            (scopes.begin if kind == "begin" else scopes.end)(text.lower())
            self.last_side = None
        elif kind == "item" and (label := _PART.match(text)):
            scopes.part(label[1])
        if kind != "warning":
            scopes.close("paragraph")
            self.previous = ""

    def sentence(self, sentence: Sentence) -> None:
        said = sentence.before(len(sentence.parts))
        if label := _PART.match(sentence.words[0]):
            self.scopes.part(label[1])
        if _SAME_SETTING.match(said):
            self.scopes.keep_setting()
        self.scopes.known.speaks_of_matrices |= "matri" in said.lower()
        self.scopes.known.speaks_of_matrices &= not self.scopes.annotated
        sentence = with_quantifiers(sentence)
        self.scopes.open("sentence")
        mentions = {at: _mention(_atoms(part)) for at, part in enumerate(sentence.parts) if part.kind == "inline"}
        for at in _in_order(sentence):
            part = sentence.parts[at]
            if part.kind == "comment":
                self._comment(part)
            elif not self.off:
                self._formula(sentence, at, mentions)
        self.scopes.close("sentence")
        self.telling.update(*(pattern.findall(said) for pattern in (doubts.CHANCE, doubts.MATRICES)))
        self.previous = said

    def _comment(self, comment: Passage) -> None:
        directive = DIRECTIVE.fullmatch(comment.text)
        word = (directive[1] or directive[2]).lower() if directive else ""
        frame = self.scopes.frames[-2]
        if word in ("off", "on"):
            self.off = word == "off"
        elif directive and word in ("skip", "waive"):
            self.waivers.append((comment.place, directive[3], len(self.document.steps)))
        elif word:
            names = names_in(comment.tokens[1:]) if word == "forget" else set(self.scopes.known.facts)
            for fact in [fact for name in names for fact in self.scopes.known.about(name)]:
                self.scopes.forget(
                    fact, next(f for f in self.scopes.frames[::-1] if f.kind not in ("sentence", "paragraph")) or frame
                )
        else:
            for found in read_comment(comment.tokens):
                if isinstance(found, Fact):
                    self.scopes.add(found)
                    self.scopes.known.speaks_of_matrices = False
                    self.seen |= keys(found.tree) | keys(found.subject)
                    continue
                self.document.notices.append(Notice(comment.place, found[0]))
                for fact in obscured(
                    found[1], Fact("", NOTHING, text="a comment", place=comment.place, origin="prose")
                ):
                    self.scopes.add(fact)

    def _formula(self, sentence: Sentence, at: int, mentions: dict[int, _Mention]) -> None:
        part, before = sentence.parts[at], sentence.before(at)
        display = part.kind == "display"
        mood = mood_of(before, display=display)
        after = sentence.words[at + 1] if len(sentence.parts) == at + 1 else ""
        near = f"{self.previous} {before} {after[:200]}"
        setting = Setting(self.scopes, mood, display, near, " ".join(sorted(self.telling)), self.seen)
        atoms = _atoms(part) if display else mentions[at].atoms
        start = len(self.document.steps)
        if display or not self._declare(sentence, at, mentions, mood):
            self._clauses(clauses(atoms, one_line=part.text == "multline"), setting, part)
        if not display:
            self._describe(sentence, at, mentions)
        end = max((token.place.line for token in part.tokens), default=part.place.line)
        for step in self.document.steps[start:]:
            step.formula, step.section = (part.place, end), self.section
        self.seen |= {atom.text for atom in _letters(atoms)}

    def _declare(self, sentence: Sentence, at: int, mentions: dict[int, _Mention], mood: Mood) -> bool:
        """Take an inline formula as facts, if that is all it is."""
        statements = mentions[at].statements
        conditions = [statement for statement in statements if is_condition(statement)]
        if mood.assumed and statements and all(s.op in ("binder", "and") and is_condition(s) for s in statements):
            self._assume(statements, sentence.parts[at], mood)
            return True
        if not statements or any(s.text == "\\to" for s in conditions) or len(conditions) < len(statements):
            return bool(statements)
        if mentions[at].subjects and conditions[0].text == "=":
            conditions = []
        elif not all(map(is_declaration, conditions)) or mood.cue == "claim" and "\\in" not in conditions[0].text:
            return False
        self._assume(conditions, sentence.parts[at], mood)
        return True

    def _assume(self, conditions: Iterable[Node], formula: Passage, mood: Mood) -> None:
        said = Fact("", NOTHING, text=written(formula.tokens).rstrip(".,"), place=formula.place, origin="prose")
        for fact in (fact for condition in conditions for fact in facts_of(condition, said)):
            lasting = fact.kind != "condition" and (fact.kind != "type" or fact.tree.op in ("symbol", "power"))
            self.scopes.add(fact, "" if lasting else mood.life)

    def _describe(self, sentence: Sentence, at: int, mentions: dict[int, _Mention]) -> None:
        joins = lambda k: k in mentions and k + 1 in mentions and sentence.words[k + 1].strip(" ,") in ("and", "")  # noqa: E731
        if not mentions[at].subjects or joins(at) and mentions[at + 1].subjects:
            return
        first = at
        while first > at - 12 and joins(first - 1) and mentions[first - 1].subjects:
            first -= 1
        subjects = families([name for k in range(first, at + 1) for name in mentions[k].subjects] or [])
        if any(written(sentence.parts[k].tokens) in ("\\dots", "\\ldots") for k in range(first, at + 1)):
            subjects = families([*subjects, Node("dots")])
        for subject in subjects:
            self.scopes.known.called |= usage_of(subject).called
        before, after = sentence.words[first], sentence.words[at + 1]
        shown = ", ".join(written(part.tokens) for part in sentence.parts[first : at + 1])
        text = (
            f"{' '.join(sentence.before(first).split(FORMULA)[-1].split()[-3:])} {shown} {' '.join(after.split()[:8])}"
        )
        said = Fact("", NOTHING, text=text.strip(" .,"), place=sentence.parts[at].place, origin="prose")
        following = next(iter(mentions.get(at + 1, _Mention()).statements), None)
        variables = [fact.subject for fact in self.scopes.frames[-2].facts[-6:] if fact.kind == "random"]
        if len(subjects) == 1 and len(set(variables)) == 1 and name_of(subjects[0]) and "random" in sentence.before(at):
            named = moment_named(subjects[0], " ".join(before.split()) + " ", variables[0], said)
            if named and not self.scopes.known.about(named.name, "definition"):
                self.scopes.add(named)
                return
        in_list = bool(re.search(r"\b[Ll]et\b", sentence.before(first)))
        mood = mood_of(sentence.before(first), display=False)
        for fact in described(subjects, " ".join(before.split()), after, following, said, in_list=in_list):
            if fact.kind != "condition" or mood.cue != "claim":
                self.scopes.add(fact, mood.life * (fact.kind == "condition"))

    def _clauses(self, found: list[Clause], setting: Setting, formula: Passage) -> None:
        self.scopes.open("formula")
        related = [clause for clause in found if clause.has("relation", "arrow", "text")]
        main = [clause for at, clause in enumerate(related) if not self._qualifies(clause, at, related, setting)]
        # What a formula says under "where" comes first.
        for clause in sorted(main, key=lambda clause: not re.match(r"where|with\b", clause.lead)):
            mood = mood_of(clause.lead, display=False) if clause.lead else setting.mood
            mood = setting.mood if clause.lead in ("and", "or") else mood
            self._clause(clause, replace(setting, mood=mood, near=f"{setting.near} {clause.lead}"))
        bad = [atom for clause in found if clause not in related for atom in clause.atoms if atom.kind == "bad"]
        if bad and not related and (setting.display or "known" not in bad[0].text):
            self.document.steps.append(Step(formula.place, written(formula.tokens)[:200], "unread", bad[0].text))
        elif setting.display and len(found) == 1 and not related:
            self.last_side = _side(trimmed(found[0].atoms))
        self.scopes.close("formula")

    def _qualifies(self, clause: Clause, at: int, related: list[Clause], setting: Setting) -> bool:
        """Put a clause such as `for all x > 0` in force for the length of its formula."""
        statements = _mention(tuple(clause.atoms)).statements
        is_case = bool(re.match(r"(for|if|when|whenever|provided)\b", clause.lead))
        is_plain = bool(statements) and all(map(is_declaration, statements))
        is_law = is_plain and any(s.text in ("\\sim", "iid") for s in statements)
        is_signature = is_plain and statements[0].text == ":"
        if not (is_signature or len(related) > 1 and (is_case or at and is_plain and not is_law)):
            return False
        said = Fact("", NOTHING, text=spell(clause.atoms), place=clause.atoms[0].place, origin="display")
        if not statements or "some" in clause.lead:
            setting.doubts.append(Doubt(f"'{clause.lead} {said.text}' is not read"))
        for fact in (fact for statement in statements if is_condition(statement) for fact in facts_of(statement, said)):
            self.scopes.add(fact, "formula" * (not is_signature and not clause.lead.startswith("where")))
        return True

    def _clause(self, clause: Clause, setting: Setting) -> None:
        pieces, arrows = clause.cut("arrow")
        if arrows and not pieces[0]:
            setting = replace(setting, doubts=[*setting.doubts, Doubt("it follows from something before it")])
            start = next(at for at, atom in enumerate(clause.atoms) if atom is arrows[0]) + 1
            clause, pieces, arrows = Clause(clause.atoms[start:]), pieces[1:], arrows[1:]
        if arrows:
            sides = [_side(piece, condition=True) for piece in pieces]
            links = [Link(*link) for link in zip(sides, arrows, sides[1:], strict=False)]
            marked = any("!" in atom.text for sign in outermost(list(pieces[0])) for atom in sum(sign.parts, ()))
            self._chain(links, clause, replace(setting, mood=Mood()) if len(links) > 1 or marked else setting)
            if marked or setting.mood.to_zero:
                self._clause(Clause(list(pieces[0])), setting)
            return
        pieces, signs = clause.cut("relation")
        whole = trimmed(clause.atoms)
        if any(atom.kind == "text" for atom in outermost(list(whole))[1:]):
            side = _side(whole, condition=True)
            if not side.error and side.tree.op != "chain" and is_condition(side.tree):
                sign = Atom("said", "", (signs or whole)[0].place)
                self._chain([Link(side, sign, Side(()))], clause, setting)
                return
        if signs and not pieces[-1]:
            pieces, signs = pieces[:-1], signs[:-1]
        sides = [_side(piece) for piece in pieces]
        links = [Link(*link) for link in zip(sides, signs, sides[1:], strict=False)]
        if links and not pieces[0]:
            if self.last_side and setting.display:
                links[0].left = self.last_side
                links[0].doubts += [Doubt("its left side is in an earlier display")] * (
                    FORMULA in setting.mood.words or bool(self.previous and not setting.mood.words)
                )
            elif not setting.display:
                links = links[1:]
        if setting.display:
            self.last_side = sides[-1]
        self._chain(links, clause, setting)

    def _chain(self, links: list[Link], clause: Clause, setting: Setting) -> None:
        positions = {id(atom): at for at, atom in enumerate(clause.atoms)}
        for after, note in clause.notes if links else []:
            link = next((link for link in links[::-1] if positions.get(id(link.sign), 0) < after), links[0])
            link.notes += " " + note.text
            self._margin(note, link, links, setting)
        steps = read_chain(links, setting) if links else []
        self.document.steps += [step for step in steps if setting.display or step.status != "definition"]

    def _margin(self, note: Atom, link: Link, links: list[Link], setting: Setting) -> None:
        """A margin may say "for any s > 0", which holds from there on, or "with s = ...", which holds for one step."""
        words = note.text.split(FORMULA)
        for before, atoms in zip(words, note.parts, strict=False):
            said = Fact("", NOTHING, text=spell(atoms), place=note.place, origin="display")
            for statement in filter(is_condition, _mention(atoms).statements):
                is_given = (
                    re.search(r"\b(for( any| all| every)?|if|when|with|where|since|as|because) *$", before)
                    or note.kind == "note"
                    and not before
                )
                if is_given and statement.text == "=" and key(statement.args[0]) and "with" in before:
                    link.local += facts_of(statement, said)
                elif is_given and is_declaration(statement):
                    for fact in facts_of(statement, said):
                        self.scopes.add(fact, "formula")
                else:
                    link.doubts.append(Doubt(f"its margin says {said.text}"))
        if (
            not note.parts
            and re.match(r"\(?(for|if|when|whenever|provided)\b", note.text)
            and note.text not in (*FOR_ALL, "if")
        ):
            link.doubts.append(Doubt(f"its margin says '{note.text}'"))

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


def _letters(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield from [atom] * (atom.kind == "letter")
        for part in (*atom.parts, atom.below or (), atom.above or ()):
            yield from _letters(part)


def _in_order(sentence: Sentence) -> list[int]:
    """What follows a formula under "where" or "for" is read before it."""
    order = list(range(len(sentence.parts)))
    for at, part in enumerate(sentence.parts):
        if part.kind != "comment" and at + 1 < len(order) and _AFTERWORD.match(sentence.words[at + 1]):
            if part.kind == "inline" and mood_of(sentence.before(at), display=False).assumed:
                continue
            end = next((k for k in range(at + 2, len(order)) if sentence.parts[k].kind == "display"), len(order))
            end = next((k for k in range(at + 2, end) if mood_of(sentence.words[k], display=False).cue == "claim"), end)
            if sentence.parts[at + 1].kind == "inline":
                order.remove(at)
                order.insert(max(order.index(k) for k in range(at + 1, end)) + 1, at)
    return order


def read_document(passages: Iterable[Passage]) -> Document:
    reader = _Reader()
    for unit in sentences(passages):
        if isinstance(unit, Sentence):
            reader.sentence(unit)
        else:
            reader.mark(unit)
    reader.waive()
    return reader.document
