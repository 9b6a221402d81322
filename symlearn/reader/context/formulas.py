"""From the clauses of one formula to its steps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..errors import Unreadable
from ..meaning.facts import Fact, name_of
from ..meaning.reading import Doubt
from ..source.passages import Passage
from ..source.tokens import written
from ..syntax.atoms import FORMULA, Atom, Atoms, spell
from ..syntax.conditions import FOR_ALL, is_condition, parse_condition, parse_expression, statements_in
from ..syntax.displays import Clause, clauses, outermost, trimmed
from ..syntax.tree import key
from .chains import read_chain
from .declarations import facts_of, is_declaration, is_head, obscured, saying
from .links import Link, Setting, Side
from .moods import Mood, mood_of
from .scopes import Scopes
from .steps import Step

_IF = re.compile(r"(if|when|whenever|provided)\b")
_CASE = re.compile(r"\(?(for|if|when|whenever|provided)\b")


def _side(atoms: Atoms, *, condition: bool = False) -> Side:
    try:
        return Side(atoms, parse_condition(atoms) if condition else parse_expression(atoms))
    except Unreadable as error:
        return Side(atoms, error=error)


class Formulas:
    def __init__(self, scopes: Scopes, steps: list[Step]) -> None:
        self.scopes, self.steps = scopes, steps
        self.last_side: Side | None = None  # with which a display that starts with a relation goes on

    def read(self, atoms: Atoms, setting: Setting, formula: Passage) -> None:
        found = clauses(atoms, one_line=formula.text == "multline")
        self.scopes.open("formula")
        related = [clause for clause in found if clause.has("relation", "arrow", "text")]
        qualifiers = {at: self._qualifier(clause, at, related, setting) for at, clause in enumerate(related)}
        main = [at for at, facts in qualifiers.items() if facts is None]
        # What a formula says under "where" comes first.
        for at in sorted(main, key=lambda at: not re.match(r"where|with\b", related[at].lead)):
            clause = related[at]
            mood = mood_of(clause.lead, display=False) if clause.lead not in ("", "and", "or") else setting.mood
            self.scopes.open("clause")
            doubts = [*setting.doubts, *self._qualify(at, related, qualifiers)]
            self._clause(clause, replace(setting, mood=mood, near=f"{setting.near} {clause.lead}", doubts=doubts))
            self.scopes.close("clause")
        bad = [atom for clause in found if clause not in related for atom in clause.atoms if atom.kind == "bad"]
        if bad and not related and (setting.display or not re.search("not known|a script|not read", bad[0].text)):
            self.steps.append(
                Step(formula.place, written(formula.tokens)[:200], "unread", bad[0].text, display=setting.display)
            )
        elif setting.display and len(found) == 1 and not related:
            self.last_side = _side(trimmed(found[0].atoms))
        self.scopes.close("formula")

    def _qualifier(self, clause: Clause, at: int, related: list[Clause], setting: Setting) -> list[Fact] | None:
        """The facts of a clause such as `for all x > 0`, or None for a claim. Lasting ones are put in force."""
        if len(related) == 1 and all(atom.text != ":" for atom in clause.atoms):
            return None
        statements = statements_in(trimmed(clause.atoms))
        is_case = bool(_CASE.match(clause.lead))
        is_plain = bool(statements) and all(map(is_declaration, statements))
        is_law = is_plain and any(s.text in ("\\sim", "iid") for s in statements)
        is_signature = is_plain and statements[0].text == ":"
        if not (is_signature or len(related) > 1 and (is_case or at and is_plain and not is_law)):
            return None
        said = saying(spell(clause.atoms), clause.atoms[0].place, "display")
        if not statements or "some" in clause.lead:
            setting.doubts.append(Doubt(f"'{clause.lead} {said.text}' is not read"))
        if clause.lead == "or":
            setting.doubts.append(Doubt(f"'or {said.text}' is read as 'and'", grave=True))
        facts = [fact for statement in filter(is_condition, statements) for fact in facts_of(statement, said)]
        if not is_signature and not clause.lead.startswith("where"):
            return facts
        for fact in facts:
            self.scopes.add(fact)
        return []

    def _qualify(self, at: int, related: list[Clause], qualifiers: dict[int, list[Fact] | None]) -> Iterator[Doubt]:
        """Put in force the qualifiers that follow a claim; if none do, the last before it, unless they are a case."""
        runs = [list(run) for is_qualifier, run in groupby(qualifiers, lambda k: bool(qualifiers[k])) if is_qualifier]
        own = next((run for run in runs if run[0] > at), runs[-1] if runs else [])
        is_otherwise = any("otherwise" in note.text for _, note in related[at].notes)
        if own and 0 < own[0] < at and (is_otherwise or _IF.match(related[own[0]].lead)):
            yield Doubt("it may be a further case of the row before")
            return
        leading = runs[0] if runs and runs[0][0] == 0 else []
        facts = [fact for k in dict.fromkeys([*leading, *own]) for fact in qualifiers[k] or ()]
        for fact in facts:
            self.scopes.add(fact, "clause")
        if any(fact.kind == "condition" and not self.scopes.known.holds(fact) for fact in facts):
            yield Doubt("its rows have conditions of their own, which are read together", grave=True)

    def _clause(self, clause: Clause, setting: Setting) -> None:
        pieces, arrows = clause.cut("arrow")
        if arrows and not pieces[0]:
            setting = replace(setting, doubts=[*setting.doubts, Doubt("it follows from something before it")])
            start = next(at for at, atom in enumerate(clause.atoms) if atom is arrows[0]) + 1
            clause, pieces, arrows = Clause(clause.atoms[start:]), pieces[1:], arrows[1:]
        if arrows:
            sides = [_side(piece, condition=True) for piece in pieces]
            links = [Link(*link) for link in zip(sides, arrows, sides[1:], strict=False)]
            marked = any("!" in sign.mark for sign in outermost(list(pieces[0])) if sign.kind == "relation")
            self._chain(links, clause, replace(setting, mood=Mood()) if len(links) > 1 or marked else setting)
            heads = [side.tree.args[0] for side in sides if side.tree.text == "=" and not setting.display]
            said = saying(spell(clause.atoms), arrows[0].place, "prose")
            for fact in obscured({name_of(head) for head in heads if is_head(head)}, said):  # it may define them too
                self.scopes.add(fact)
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
                if FORMULA in setting.mood.words or "." in setting.near[: -len(setting.mood.words) - 2]:
                    links[0].doubts.append(Doubt("its left side is in an earlier display"))
            elif not setting.display:
                links = links[1:]
        if setting.display:
            self.last_side = sides[-1]
        self._chain(links, clause, setting)

    def _chain(self, links: list[Link], clause: Clause, setting: Setting) -> None:
        positions = {id(atom): at for at, atom in enumerate(clause.atoms)}
        for after, note in clause.notes if links else []:
            link = next((link for link in links[::-1] if positions.get(id(link.sign), 0) < after), links[0])
            words = (atom.text for part in note.parts for atom in part if atom.kind in ("text", "name"))
            link.notes += " ".join(["", note.text, *words])
            self._margin(note, link)
        steps = read_chain(links, setting) if links else []
        self.steps += [step for step in steps if setting.display or step.status != "definition"]

    def _margin(self, note: Atom, link: Link) -> None:
        """A margin may say "for any s > 0", which holds from there on, or "with s = ...", which holds for one step."""
        words = note.text.split(FORMULA)
        for before, atoms in zip(words, note.parts, strict=False):
            said = saying(spell(atoms), note.place, "display")
            for statement in filter(is_condition, statements_in(trimmed(atoms))):
                is_given = (
                    re.search(r"\b(for( any| all| every)?|if|when|with|where|since|as|because) *$", before)
                    or note.kind == "note"
                    and not before
                )
                if is_given and statement.text == "=" and key(statement.args[0]) and "with" in before:
                    link.local += facts_of(statement, said)
                elif is_given and is_declaration(statement):
                    for fact in facts_of(statement, said):
                        self.scopes.add(fact, "clause" if re.search(r"\b(if|when) *$", before) else "formula")
                else:
                    link.doubts.append(Doubt(f"its margin says {said.text}"))
        if not note.parts and _CASE.match(note.text) and note.text not in (*FOR_ALL, "if"):
            link.doubts.append(Doubt(f"its margin says '{note.text}'"))
