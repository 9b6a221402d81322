"""Cutting a formula into chains of relations, the words between them, and the notes in its margin."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile

from .atoms import Atom, Atoms, spell
from .conditions import FOR_ALL, FOR_SOME, SURELY
from .properties import properties

_BLANK = ("tab", "gap", "space", "row")
_JOINING = ("relation", "arrow")
_QUANTIFIERS = (*FOR_ALL, *FOR_SOME)
_PUNCTUATION = (",", ".", ";")
_OPERATORS = ("+", "-", "\\cdot", "\\times", "/", "*", "\\cup", "\\cap", "\\pm")
_CONNECTIVES = {"and", "or", "where", "with", "for", "if", "since", "so", "then", "s.t.", "such", "subject", "as", "by"}
_CONNECTIVES |= {"when", "iff", "i.e.", "because", "hence", "thus", "whenever", "using", "given", "provided", "is"}


@dataclass
class Clause:
    """Sides with the relations or arrows between them."""

    atoms: list[Atom] = field(default_factory=list)
    lead: str = ""  # the words before it
    notes: list[tuple[int, Atom]] = field(default_factory=list)  # words in the margin, after how many atoms

    def has(self, *kinds: str) -> bool:
        return any(atom.kind in kinds for atom in outermost(self.atoms))

    def cut(self, kind: str) -> tuple[list[Atoms], list[Atom]]:
        """The pieces between the outermost atoms of a kind, and those atoms."""
        cuts = [at for at, depth in enumerate(depths(self.atoms)) if not depth and self.atoms[at].kind == kind]
        ends = zip([-1, *cuts], [*cuts, len(self.atoms)], strict=True)
        return [trimmed(self.atoms[start + 1 : end]) for start, end in ends], [self.atoms[at] for at in cuts]


def depths(atoms: list[Atom]) -> list[int]:
    """How deep in brackets each atom is. A bracket that is never closed does not count."""
    opened: list[int] = []
    changes = [0] * (len(atoms) + 1)
    for at, atom in enumerate(atoms):
        if atom.kind == "open":
            opened.append(at)
        elif atom.kind == "close" and opened:
            changes[opened.pop() + 1] += 1
            changes[at] -= 1
        elif atom.kind == "relation" and at and atoms[at - 1].kind in ("tab", "row"):
            opened.clear()
    for at in range(1, len(changes)):
        changes[at] += changes[at - 1]
    return changes[:-1]


def outermost(atoms: list[Atom]) -> list[Atom]:
    return [atom for atom, depth in zip(atoms, depths(atoms), strict=True) if not depth]


def trimmed(atoms: list[Atom] | Atoms) -> Atoms:
    start, end = 0, len(atoms)
    while end and (
        atoms[end - 1].kind in _BLANK or atoms[end - 1].text in _PUNCTUATION and atoms[end - 1].kind == "sign"
    ):
        end -= 1
    while start < end and atoms[start].kind in _BLANK:
        start += 1
    return tuple(atoms[start:end])


@dataclass
class _Piece:
    """A stretch between two places at which a formula might be cut."""

    atoms: list[Atom]
    before: list[Atom]  # the blanks, punctuation and words that come first

    def after(self, *marks: str) -> bool:
        return any(atom.kind in marks or (atom.kind == "sign" and atom.text in marks) for atom in self.before)

    @property
    def words(self) -> list[Atom]:
        return [atom for atom in self.before if atom.kind in ("text", "note")]

    @property
    def relates(self) -> bool:
        return any(atom.kind in _JOINING for atom in outermost(self.atoms))


def _dangles(atom: Atom) -> bool:
    return atom.kind in _JOINING or (atom.kind == "sign" and atom.text in _OPERATORS)


def _is_prose(atoms: list[Atom], at: int) -> bool:
    """Words may also name a quantity, as in `bias = error + noise`."""
    atom = atoms[at]
    before = next((a for a in reversed(atoms[max(0, at - 9) : at]) if a.kind not in _BLANK), None)
    after = next((a for a in atoms[at + 1 : at + 10] if a.kind not in _BLANK), None)
    if atom.text.split()[0].lower().strip(",:") in _CONNECTIVES or atom.parts or atom.text[0] == "(":
        return atom.kind == "text" and not atom.scripted
    if atom.scripted or (at + 1 < len(atoms) and atoms[at + 1].text in ("(", "[") and atom.text.isalnum()):
        return False
    starts = before is None or any(a.kind == "row" for a in atoms[max(0, at - 2) : at])
    return not (before and _dangles(before) or starts and after and _dangles(after))


def _pieces(atoms: list[Atom]) -> list[_Piece]:
    pieces = [_Piece([], [])]
    for at, (atom, depth) in enumerate(zip(atoms, depths(atoms), strict=True)):
        separates = atom.kind in ("tab", "gap", "row") or (atom.kind == "sign" and atom.text in _PUNCTUATION)
        separates |= atom.text == ":" and any(word.text in FOR_ALL for word in pieces[-1].words)
        if atom.kind == "note" or not depth and (separates or atom.kind == "text" and _is_prose(atoms, at)):
            pieces += [_Piece([], [])] * bool(pieces[-1].atoms)
            pieces[-1].before.append(atom)
        elif (atom.kind, atom.text) == ("sign", "\\forall") and not depth:
            pieces.append(_Piece([], [Atom("text", "for all", atom.place)]))
        elif pieces[-1].atoms or atom.kind != "space":
            pieces[-1].atoms.append(atom)
    return pieces


def _is_remark(piece: _Piece) -> bool:
    """A bracket set apart in the margin, such as (1) or (since x > 0)."""
    atoms = trimmed(piece.atoms)
    if not atoms or atoms[0].text not in ("(", "[") or not all(depths(list(atoms))[1:-1]) or atoms[-1].scripted:
        return False
    told = any(atom.kind in ("text", "relation", "name") for atom in atoms) or len(atoms) == 3
    return told and piece.after("gap", "tab") and not piece.after("row")


def _is_in_margin(clause: Clause, pieces: list[_Piece]) -> bool:
    """Whether it is a reason that is set apart without being set as text."""
    piece, atoms = pieces[0], trimmed(pieces[0].atoms)
    is_cut_short = (
        len(pieces) > 1 and not pieces[1].after("row") and any(a.kind in _JOINING for a in pieces[1].atoms[:1])
    )
    if not atoms or piece.after("row") or not piece.after("tab", "gap") or is_cut_short or _dangles(clause.atoms[-1]):
        return False
    if atoms[0].text in ("\\gets", "/"):  # which points at the row, or starts a comment
        return all(atom.kind in ("text", "name", "space") or atom.text == "/" for atom in atoms[1:])
    is_far = sum(atom.kind == "tab" for atom in piece.before) > 1
    is_wordy = atoms[0].kind in ("name", "unknown") and not piece.words
    return not piece.relates and not _dangles(atoms[0]) and (is_far or is_wordy)


def _within_condition(atom: Atom) -> bool:
    """Whether the words are part of a condition, as "is invertible" is."""
    found, rest = properties(atom.text.replace("is not ", "is "))
    known = (*FOR_ALL, *FOR_SOME, *SURELY, "and", "or", "not", "such that", "exists", "is differentiable in")
    return atom.kind == "text" and (atom.text in known or bool(found and not rest and atom.text[:2] in ("is", "ar")))


def clauses(formula: Atoms, *, one_line: bool = False) -> list[Clause]:
    """`one_line` is for a multline, whose rows are all one."""
    pieces = _pieces(_without_repeats(formula))
    arrows = any(atom.kind == "arrow" for piece in pieces for atom in outermost(piece.atoms))
    logical = arrows or any(
        word.text in FOR_SOME or word.text == "or" and not p.after("gap") for p in pieces for word in p.words
    )
    found, aside = [Clause()], list[Clause]()
    for at, piece in enumerate(pieces):
        if piece.after("row") and aside:
            found[-1:-1], aside = aside, []
        current = aside[-1] if aside else found[-1]
        margin = piece.after("tab", "gap") and not piece.after("row")
        words = piece.words
        if words and logical and not (margin and piece.after("tab")) and all(map(_within_condition, words)):
            current.atoms += [*piece.before, *piece.atoms]
            continue
        if logical and piece.after(",", ":") and not words and any(atom.text in _QUANTIFIERS for atom in current.atoms):
            current.atoms += [*piece.before, *piece.atoms]
            continue
        said = [word for word in words if _within_condition(word) and word.text[:2] in ("is", "ar", "ex")]
        current.atoms += said
        words = [word for word in words if word not in said]
        current.notes += [(len(current.atoms), word) for word in words]
        if current.atoms and not _dangles(current.atoms[-1]) and _is_remark(piece):
            current.notes.append((len(current.atoms), Atom("note", "\ufffc", parts=(trimmed(piece.atoms)[1:-1],))))
        elif current.has(*_JOINING) and _is_in_margin(current, pieces[at : at + 2]):
            current.notes.append((len(current.atoms), Atom("note", spell(piece.atoms), piece.atoms[0].place)))
        elif not current.atoms or _continues(current, pieces[at : at + 12], one_line):
            current.lead = current.lead if current.atoms else " ".join(word.text for word in words)
            current.atoms += [atom for atom in piece.before if atom.kind not in ("text", "note")] * bool(current.atoms)
            current.atoms += piece.atoms
        elif piece.atoms:
            row_start = max((k for k, atom in enumerate(piece.before) if atom.kind == "row"), default=0)
            lead = [word for word in words if word in piece.before[row_start:] or word.text in _CONNECTIVES]
            clause = Clause(list(piece.atoms), " ".join(word.text for word in lead))
            interrupts = not piece.after("row") and _resumes(pieces[at + 1 :])
            (aside if interrupts or aside else found).append(clause)
    found[-1:-1] = aside
    for clause in found:
        is_closed_late = clause.lead[:1] == "(" and clause.atoms and clause.atoms[-1].text == ")"
        if is_closed_late and sum((atom.kind == "close") - (atom.kind == "open") for atom in clause.atoms) > 0:
            clause.atoms.pop()
    return [clause for clause in found if clause.atoms]


def _is_led(piece: _Piece) -> bool:
    """Whether words stand before it in its own row."""
    kinds = [atom.kind for atom in piece.before]
    return "text" in kinds[len(kinds) - kinds[::-1].index("row") :]


def _resumes(pieces: list[_Piece]) -> bool:
    """Whether the next row starts with a relation, and so goes on with the chain that this row began with."""
    following = next((piece for piece in pieces if piece.after("row")), None)
    return bool(following and following.atoms and following.atoms[0].kind in _JOINING)


def _follows_variables(clause: Clause, piece: _Piece) -> bool:
    """Whether it is the claim in `for all x, y, f(x) ≥ f(y)`, and no further variable with its set."""
    are_letters = all(atom.kind in ("letter", *_BLANK) or atom.text == "," for atom in clause.atoms)
    is_name = [atom.kind for atom in piece.atoms[:2]] == ["letter", "relation"]
    return (
        clause.lead in _QUANTIFIERS
        and are_letters
        and piece.relates
        and (piece.after(",") and not is_name or piece.after(":"))
    )


def _is_alone_in_row(atoms: list[Atom], at: int) -> bool:
    return any(atom.kind == "row" for atom in takewhile(lambda atom: atom.kind in _BLANK, reversed(atoms[:at])))


def _without_repeats(formula: Atoms) -> list[Atom]:
    """A relation that ends one row is often written again in the next. A row of dots stands for steps left out."""
    kept: list[Atom] = []
    for atom in formula:
        last = next((at for at in range(len(kept) - 1, -1, -1) if kept[at].kind not in _BLANK), None)
        starts_row = last is not None and atom.kind in _JOINING and any(part.kind == "row" for part in kept[last:])
        if last is not None and starts_row and kept[last].text == atom.text:
            del kept[last]
        elif last is not None and starts_row and kept[last].text == "\\dots" and _is_alone_in_row(kept, last):
            kept.insert(last, atom)
        kept.append(atom)
    return kept


def _continues(clause: Clause, pieces: list[_Piece], one_line: bool) -> bool:
    piece, last = pieces[0], trimmed(clause.atoms)[-1:]
    if not piece.atoms or not last:
        return False
    if piece.atoms[0].kind in _JOINING or _dangles(last[0]) and not piece.words:
        return True
    if piece.words and not (piece.after("row") and not _is_led(piece) and clause.has(*_JOINING)):
        return False
    if not clause.has(*_JOINING):
        return not _follows_variables(clause, piece)
    stretch = [piece]
    for later in pieces[1:]:
        if later.after("row") or later.words or (later.after(",", ";", "gap") and not piece.after(",")):
            break
        stretch.append(later)
    relates = any(part.relates for part in stretch)
    if piece.after(":"):
        return False
    if piece.after(",", ";", "."):
        dotted = any(atom.text == "\\dots" for part in stretch[:3] for atom in part.atoms[:1])
        counting = clause.atoms[-1].text == "\\dots" and not piece.relates
        simple = [atom.kind for atom in clause.atoms[:3]] == ["letter", "relation", "number"]
        return not piece.after("row") and (counting or dotted and simple and not piece.relates or not relates)
    if not relates:
        return True
    if piece.after("row"):
        indented = any(atom.kind in ("tab", "gap") for atom in piece.before)
        aligned = any(atom.kind == "tab" for atom in clause.atoms)
        return (
            one_line
            or _dangles(piece.atoms[0])
            and (piece.atoms[0].text != "-" or indented and aligned and piece.relates)
        )
    return _dangles(piece.atoms[0]) or clause.atoms[-1].kind == "arrow"
