"""From the clauses of one formula to its steps."""

from __future__ import annotations

import re
from dataclasses import replace

from ..errors import Unreadable
from ..meaning.facts import Fact, name_of
from ..meaning.reading import Doubt
from ..source.passages import Passage
from ..source.tokens import written
from ..syntax.atoms import FORMULA, Atom, Atoms, spell
from ..syntax.conditions import FOR_ALL, is_condition, parse_condition, parse_expression, statements_in
from ..syntax.displays import Clause, clauses, outermost, trimmed
from ..syntax.tree import NOTHING, key
from .chains import read_chain
from .declarations import facts_of, is_declaration, is_head, obscured
from .links import Link, Setting, Side
from .scopes import Scopes
from .sentences import Mood, mood_of
from .steps import Step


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
        main = [clause for at, clause in enumerate(related) if not self._qualifies(clause, at, related, setting)]
        # What a formula says under "where" comes first.
        for clause in sorted(main, key=lambda clause: not re.match(r"where|with\b", clause.lead)):
            mood = mood_of(clause.lead, display=False) if clause.lead else setting.mood
            mood = setting.mood if clause.lead in ("and", "or") else mood
            self._clause(clause, replace(setting, mood=mood, near=f"{setting.near} {clause.lead}"))
        bad = [atom for clause in found if clause not in related for atom in clause.atoms if atom.kind == "bad"]
        if bad and not related and (setting.display or not re.search("not known|a script|not read", bad[0].text)):
            self.steps.append(
                Step(formula.place, written(formula.tokens)[:200], "unread", bad[0].text, display=setting.display)
            )
        elif setting.display and len(found) == 1 and not related:
            self.last_side = _side(trimmed(found[0].atoms))
        self.scopes.close("formula")

    def _qualifies(self, clause: Clause, at: int, related: list[Clause], setting: Setting) -> bool:
        """Put a clause such as `for all x > 0` in force for the length of its formula."""
        if len(related) == 1 and all(atom.text != ":" for atom in clause.atoms):
            return False
        statements = statements_in(trimmed(clause.atoms))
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
            heads = [side.tree.args[0] for side in sides if side.tree.text == "=" and not setting.display]
            said = Fact("", NOTHING, text=spell(clause.atoms), place=arrows[0].place, origin="prose")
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
            link.notes += " " + note.text
            self._margin(note, link, links, setting)
        steps = read_chain(links, setting) if links else []
        self.steps += [step for step in steps if setting.display or step.status != "definition"]

    def _margin(self, note: Atom, link: Link, links: list[Link], setting: Setting) -> None:
        """A margin may say "for any s > 0", which holds from there on, or "with s = ...", which holds for one step."""
        words = note.text.split(FORMULA)
        for before, atoms in zip(words, note.parts, strict=False):
            said = Fact("", NOTHING, text=spell(atoms), place=note.place, origin="display")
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
                        self.scopes.add(fact, "formula")
                else:
                    link.doubts.append(Doubt(f"its margin says {said.text}"))
        if (
            not note.parts
            and re.match(r"\(?(for|if|when|whenever|provided)\b", note.text)
            and note.text not in (*FOR_ALL, "if")
        ):
            link.doubts.append(Doubt(f"its margin says '{note.text}'"))
