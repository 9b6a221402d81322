"""A formula as it is printed: letters, signs and fractions with their scripts, without what only styles them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..source.tokens import NOWHERE, Place
from . import vocabulary as v

MAX_NESTING = 50


@dataclass(frozen=True)
class Atom:
    # letter, number, word (a known operator), name (any other), text, open, close, bar, relation, arrow, sign, frac,
    # binom, sqrt, group, grid, cases, row, tab, gap, space, unknown, or bad (malformed; its text says how)
    kind: str
    text: str = ""
    place: Place = NOWHERE
    parts: tuple[Atoms, ...] = ()  # a fraction's halves; what stands over a relation; a text's formulas
    below: Atoms | None = None
    above: Atoms | None = None
    applies: bool = False  # whether a name is set as an operator, and so takes what follows it
    reason: str = ""  # why an unknown atom is not read; `disjoint` on a dotted ∪
    braced: Atoms = ()  # the relation that a brace from here makes of its terms, with a label such as "≤ 0"

    @property
    def scripted(self) -> bool:
        return self.below is not None or self.above is not None

    @property
    def mark(self) -> str:
        """What stands over a relation, in small letters."""
        return "".join(atom.text for part in self.parts for atom in part).lower()


Atoms = tuple[Atom, ...]
FORMULA = "\ufffc"  # stands for a formula within a text


def spell_one(atom: Atom) -> str:
    return f"\\mathrm{{{atom.text}}}" if atom.kind in ("name", "word", "text") else atom.text


def spell(atoms: Sequence[Atom], *, cells: bool = False) -> str:
    """The atoms as LaTeX again, in one spelling. `cells` is for those of a matrix."""
    pieces = []
    for atom in atoms:
        inner = "".join(f"{{{spell(part, cells=atom.kind in ('grid', 'cases'))}}}" for part in atom.parts)
        if atom.kind in ("relation", "arrow"):
            body = f" {atom.text} "
        elif atom.kind in ("tab", "row") and cells:
            body = " & " if atom.kind == "tab" else " \\\\ "
        elif atom.kind == "unknown":
            body = atom.text + inner
        elif atom.kind == "text":
            body = f" {atom.text} "
            for part in atom.parts:
                body = body.replace(FORMULA, f"${spell(part)}$", 1)
        elif atom.kind == "bad":
            body = atom.text.split()[0] if atom.text[0] == "\\" else " ? "
        elif atom.kind in ("frac", "binom", "sqrt", "grid", "cases"):
            body = f"\\{atom.kind}{inner}"
        elif atom.kind == "word" and atom.text in v.FUNCTIONS.keys() | v.BINDERS.keys():
            body = f"\\{atom.text}"
        else:
            body = inner if atom.kind == "group" else spell_one(atom)
        for mark, script in (("_", atom.below), ("^", atom.above)):
            if script is not None:
                spelled = spell(script)
                body += mark + (spelled if len(spelled) == 1 else f"{{{spelled}}}")
        pieces.append(body + " " * (body[:1] == "\\" and body[-1].isalpha() or body == ","))
    return " ".join("".join(pieces).split())
