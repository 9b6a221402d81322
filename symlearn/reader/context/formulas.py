"""From the clauses of one formula to its steps."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby

from ...parsing.declarations import facts_of, is_declaration, is_head, obscured, saying
from ...parsing.errors import Unreadable
from ...parsing.meaning.facts import Fact, name_of
from ...parsing.source.passages import Passage
from ...parsing.source.tokens import written
from ...parsing.syntax.atoms import FORMULA, Atom, Atoms, spell
from ...parsing.syntax.conditions import FOR_ALL, is_condition, parse_condition, parse_expression, statements_in
from ...parsing.syntax.displays import Clause, clauses, outermost, trimmed
from ...parsing.syntax.tree import free_keys, key
from .chains import Chains, Link, Setting
from .cues import ONE_CASE, Stance, stance_after
from .roles import role_of
from .steps import Relation, Side, Step

_IF = re.compile(r"(if|when|whenever|provided)\b")
_CASE = re.compile(r"\(?(for|if|when|whenever|provided)\b")
_GIVEN = re.compile(r"\b(for( any| all| every)?|if|when|with|where) *$")


def side_of(atoms: Atoms, *, condition: bool = False) -> Side:
    try:
        return Side(atoms, parse_condition(atoms) if condition else parse_expression(atoms))
    except Unreadable as error:
        return Side(atoms, error=str(error))


class Formulas:
    def __init__(self, chains: Chains) -> None:
        self.chains, self.scopes = chains, chains.scopes
        self.last_side: Side | None = None  # with which a display that starts with a relation goes on

    def read(self, atoms: Atoms, setting: Setting, formula: Passage) -> None:
        found = clauses(atoms, one_line=formula.text == "multline")
        self.scopes.open("formula")
        related = [clause for clause in found if clause.has("relation", "arrow", "text")]
        qualifiers = {at: self._qualifier(clause, at, related) for at, clause in enumerate(related)}
        main = [at for at, facts in qualifiers.items() if facts is None]
        if lead := next((related[at].lead for at in qualifiers.keys() - main if "some" in related[at].lead), ""):
            setting = replace(setting, hedge=f"it holds only '{lead}'")
        quantified = (
            atom for clause in found if clause.lead in FOR_ALL and clause not in related for atom in clause.atoms
        )
        setting = replace(
            setting, general=setting.general | {atom.text for atom in quantified if atom.kind == "letter"}
        )
        words = " ".join(note.text for clause in found for _, note in clause.notes)
        is_one_case = setting.is_one_case or bool(ONE_CASE.search(words))
        # What a formula says under "where" comes first.
        for at in sorted(main, key=lambda at: not re.match(r"where|with\b", related[at].lead)):
            clause = related[at]
            stance = stance_after(clause.lead) if clause.lead not in ("", "and", "or") else setting.stance
            self.scopes.open("clause")
            general = setting.general | self._qualify(at, related, qualifiers)
            self._clause(clause, replace(setting, stance=stance, general=general, is_one_case=is_one_case))
            self.scopes.close("clause")
        bad = [atom for clause in found if clause not in related for atom in clause.atoms if atom.kind == "bad"]
        if bad and not related and (setting.display or not re.search("not known|a script|not read", bad[0].text)):
            unread = Step(formula.place, written(formula.tokens)[:200], "unread", bad[0].text, display=setting.display)
            self.chains.steps.append(unread)
        elif len(found) == 1 and not related and not (side := side_of(trimmed(found[0].atoms))).error:
            self.last_side = side if setting.display else self.last_side
            self.chains.lone(side, setting)
        self.scopes.close("formula")

    def _qualifier(self, clause: Clause, at: int, related: list[Clause]) -> list[Fact] | None:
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
        said = saying(spell(clause.atoms), clause.atoms[0].place, "display", certain=clause.lead != "or")
        facts = [fact for statement in filter(is_condition, statements) for fact in facts_of(statement, said)]
        if not statements:
            facts += obscured({atom.text for atom in clause.atoms if atom.kind == "letter"}, said)
        if not is_signature and not clause.lead.startswith("where"):
            return facts
        for fact in facts:
            self.chains.add(fact)
        return []

    def _qualify(self, at: int, related: list[Clause], qualifiers: dict[int, list[Fact] | None]) -> set[str]:
        """Put in force the qualifiers that follow a claim; if none do, the last before it, unless they are a case.

        Gives the letters that they range over.
        """
        runs = [list(run) for is_qualifier, run in groupby(qualifiers, lambda k: bool(qualifiers[k])) if is_qualifier]
        own = next((run for run in runs if run[0] > at), runs[-1] if runs else [])
        is_otherwise = any("otherwise" in note.text for _, note in related[at].notes)
        leading = runs[0] if runs and runs[0][0] == 0 else []
        facts = [fact for k in dict.fromkeys([*leading, *own]) for fact in qualifiers[k] or ()]
        if own and 0 < own[0] < at and (is_otherwise or _IF.match(related[own[0]].lead)):
            facts = [*obscured({name for fact in facts for name in fact.names}, facts[0])]
        is_shared = len(runs) > 1 and sum(found is None for found in qualifiers.values()) < len(runs)
        for fact in facts:
            self.chains.add(replace(fact, certain=fact.certain and not is_shared), "clause")
        return {name for k in own if related[k].lead in FOR_ALL for fact in qualifiers[k] or () for name in fact.names}

    def _clause(self, clause: Clause, setting: Setting) -> None:
        pieces, arrows = clause.cut("arrow")
        if arrows and not pieces[0]:
            setting = replace(setting, unread="it follows from something before it", stance=Stance("concludes"))
            start = next(at for at, atom in enumerate(clause.atoms) if atom is arrows[0]) + 1
            clause, pieces, arrows = Clause(clause.atoms[start:]), pieces[1:], arrows[1:]
        if arrows:
            self._implications(clause, pieces, arrows, setting)
            return
        pieces, signs = clause.cut("relation")
        whole = trimmed(clause.atoms)
        if any(atom.kind == "text" for atom in outermost(list(whole))[1:]):
            side = side_of(whole, condition=True)
            if not side.error and side.tree.op != "chain" and is_condition(side.tree):
                self._chain([Relation(side, Atom("said", "", (signs or whole)[0].place), Side(()))], clause, setting)
                return
        if signs and not pieces[-1]:
            pieces, signs = pieces[:-1], signs[:-1]
        sides = [side_of(piece) for piece in pieces]
        if signs and not pieces[0]:
            if self.last_side and setting.display:
                sides[0], setting = self.last_side, replace(setting, stance=Stance("concludes"))
            elif not setting.display:
                sides, signs = sides[1:], signs[1:]
        if setting.display:
            self.last_side = sides[-1]
        self._chain([Relation(*link) for link in zip(sides, signs, sides[1:], strict=False)], clause, setting)

    def _implications(self, clause: Clause, pieces: list[Atoms], arrows: list[Atom], setting: Setting) -> None:
        sides = [side_of(piece, condition=True) for piece in pieces]
        links = [Relation(*link) for link in zip(sides, arrows, sides[1:], strict=False)]
        marked = any("!" in sign.mark for sign in outermost(list(pieces[0])) if sign.kind == "relation")
        is_definition = all(arrow.text == "\\iff" for arrow in arrows) and self._defines(pieces[0], setting)
        self._chain(links, clause, replace(setting, stance=Stance()) if len(links) > 1 or marked else setting)
        heads = [side.tree.args[0] for side in sides if side.tree.text == "=" and not setting.display]
        said = saying(spell(clause.atoms), arrows[0].place, "prose")
        for fact in obscured({name_of(head) for head in heads if is_head(head)}, said):  # it may define them too
            self.chains.add(fact)
        for side in sides if is_definition and not any(side.error for side in sides) else ():
            self.chains.add(replace(said, kind="condition", tree=side.tree, certain=False))
        if marked:
            self._clause(Clause(list(pieces[0])), setting)

    def _defines(self, atoms: Atoms, setting: Setting) -> bool:
        """Whether it brings in a new name for an expression, as the first half of u = x + 1 ⟺ x = u − 1 does."""
        pieces, signs = Clause(list(atoms)).cut("relation")
        if [sign.text for sign in signs] != ["="] or setting.hedge:
            return False
        link = Relation(side_of(pieces[0]), signs[0], side_of(pieces[1]))
        role = role_of([link], 0, Stance(doubted=setting.stance.doubted), self.scopes.known, self.chains.seen)
        is_expression = bool(free_keys(role.body)) and not key(role.body)
        return role.kind == "definition" and role.head == link.left.tree and is_expression

    def _chain(self, relations: list[Relation], clause: Clause, setting: Setting) -> None:
        links = [Link(relation) for relation in relations]
        positions = {id(atom): at for at, atom in enumerate(clause.atoms)}
        for after, note in clause.notes if links else []:
            link = next((link for link in links[::-1] if positions.get(id(link.relation.sign), 0) < after), links[0])
            words = (atom.text for part in note.parts for atom in part if atom.kind in ("text", "name"))
            link.notes += " ".join(["", note.text, *words])
            self._margin(note, link)
        for link in links:
            for atom in (atom for atom in link.relation.left.atoms if atom.braced):
                self._margin(Atom("text", FORMULA, atom.place, (atom.braced,)), link)
        if links:
            self.chains.read(links, setting)
        for side in (side for relation in relations for side in relation.trees if setting.display):
            self.chains.see(side)

    def _margin(self, note: Atom, link: Link) -> None:
        """A margin may say "for any s > 0", which holds from there on, or give a reason, which is a claim."""
        for before, atoms in zip(note.text.split(FORMULA), note.parts, strict=False):
            is_given = bool(_GIVEN.search(before)) or note.kind == "note" and not before
            for statement in filter(is_condition, statements_in(trimmed(atoms))):
                is_certain = is_given and (is_declaration(statement) or "with" in before)
                said = saying(spell(atoms), note.place, "display", certain=is_certain)
                if is_given and is_declaration(statement):
                    for fact in facts_of(statement, said):
                        self.chains.add(fact, "clause" if re.search(r"\b(if|when) *$", before) else "formula")
                elif free_keys(statement):
                    link.local += facts_of(statement, said)
