"""The slips of the pen that a formula may hold: each edit changes one sign, factor, power, index or transpose."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from ...parsing.meaning.sorts import is_capital, letter
from ...parsing.syntax.atoms import Atom, Atoms, spell
from ...parsing.syntax.displays import outermost
from ..context.steps import walk

_BLANK = ("space", "gap", "tab", "row", "note")
_FACTORS = ("letter", "number", "frac", "sqrt", "open", "word", "name", "group")
_OPPOSITES = {"max": "min", "sup": "inf", "argmax": "argmin", "sum": "prod"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_HALVES = ("numerator", "denominator")
_MOST_PLACES = 3
_OF_BRACKETS = ("log", "ln", "exp")
_NORMS = ("1", "2", "\\infty")
PLUS, MINUS, TOP = Atom("sign", "+"), Atom("sign", "-"), Atom("sign", "\\top")


class Change(NamedTuple):
    atoms: Atoms  # the whole of what was edited
    at: Atom
    advice: str
    is_swap: bool = False  # whether it changes the letters, which an unread hypothesis may also do


@dataclass(frozen=True)
class Stock:
    """What an edit may draw on: what the relation itself has."""

    letters: Sequence[Atom]  # with their scripts
    indices: Sequence[Atom]
    factors: Sequence[Atoms]
    has_matrices: bool


def numeral(value: Fraction | int) -> Atom:
    value = Fraction(value)
    if value.denominator == 1:
        return Atom("number", str(value))
    return Atom("frac", parts=((numeral(value.numerator),), (numeral(value.denominator),)))


def _distinct(atoms: Iterator[Atom]) -> list[Atom]:
    return list({spell([atom]): atom for atom in atoms}.values())


def _unraised(atom: Atom) -> Atom:
    is_power = atom.above and (atom.above[0].kind == "number" or atom.above[0].text in ("\\top", "T", "-"))
    return replace(atom, above=None) if is_power else atom


def stock_of(atoms: Atoms, sizes: Sequence[str], *, has_matrices: bool) -> Stock:
    """`sizes` may be those of a definition that the relation uses, since a lost 1/n leaves no trace in it."""
    indices = _distinct(inner for atom in walk(atoms) for inner in atom.below or () if inner.kind == "letter")
    scripts = {id(inner) for atom in walk(atoms) for inner in walk(atom.below or ())}
    letters = _distinct(_unraised(atom) for atom in walk(atoms) if atom.kind == "letter" and id(atom) not in scripts)
    plain = [atom for atom in letters if not atom.scripted and "\\mathbf" not in atom.text][:5]
    plain = _distinct(iter([*plain, *(Atom("letter", size) for size in sizes[:3])]))
    factors: list[Atoms] = [(numeral(2),), (numeral(Fraction(1, 2)),), *((atom,) for atom in plain)]
    factors += [(Atom("frac", parts=((numeral(1),), (atom,))),) for atom in plain]
    factors += _calls(atoms)[:2]
    return Stock(letters, indices, factors, has_matrices)


def _calls(atoms: Atoms) -> list[Atoms]:
    """Such as f(x)."""
    kinds = ["letter", "open", "letter", "close"]
    found = (atoms[at : at + 4] for at in range(len(atoms)) if [atom.kind for atom in atoms[at : at + 4]] == kinds)
    return list({spell(call): (*call[:3], replace(call[3], above=None)) for call in found}.values())


Editor = Callable[[Atoms, int, str, Stock], Iterator[Change]]


def changes(atoms: Atoms, stock: Stock) -> Iterator[Change]:
    """The likeliest kinds first."""
    if any(atom.kind == "sign" and atom.text in "+-" for atom in outermost(list(atoms[1:]))):
        yield Change((MINUS, Atom("open", "("), *atoms, Atom("close", ")")), atoms[0], "change the sign of this side")
    for editor in _EDITORS:
        yield from _everywhere(atoms, "", stock, editor)
    for editor in (_powers, _indices, _letters):
        yield from _repeated(atoms, stock, editor)


def _repeated(atoms: Atoms, stock: Stock, editor: Editor) -> Iterator[Change]:
    """One edit at each of the two or three places that it fits, as when both norms of a sum lack their squares."""
    alike: dict[tuple[str, str], list[Change]] = {}
    for change in _everywhere(atoms, "", stock, editor):
        alike.setdefault((change.advice, spell([change.at])), []).append(change)
    for first, *others in (group for group in alike.values() if 1 < len(group) <= _MOST_PLACES):
        edited = first.atoms
        for other in others:
            again = _everywhere(edited, "", stock, editor)
            edited = next((c.atoms for c in again if c.at is other.at and c.advice == other.advice), edited)
        yield first._replace(atoms=edited, advice=f"{first.advice}, in all {len(others) + 1} places")


def reversals(atoms: Atoms) -> Iterator[Change]:
    """The edits that may turn a minimum into a maximum."""
    for editor in (_words, _signs, _lost_signs):
        yield from _everywhere(atoms, "", Stock((), (), (), has_matrices=False), editor)


def transposed(atoms: Atoms) -> Iterator[Change]:
    found = _everywhere(atoms, "", Stock((), (), (), has_matrices=True), _transposes)
    return (change for change in found if "transpose" in change.advice)


def _everywhere(atoms: Atoms, role: str, stock: Stock, editor: Editor) -> Iterator[Change]:
    """`role` is below or above within a script, limit over a sum, and part within a fraction or a root."""
    for at, atom in enumerate(atoms):
        if atom.kind in _BLANK or atom.kind in ("text", "relation"):
            continue
        if role != "limit" or editor in (_indices, _dropped, _letters):
            yield from editor(atoms, at, role, stock)
        for number, part in enumerate(atom.parts):
            for change in _everywhere(part, role or "part", stock, editor):
                parts = (*atom.parts[:number], change.atoms, *atom.parts[number + 1 :])
                yield change._replace(atoms=_put(atoms, at, replace(atom, parts=parts)))
        for change in _everywhere(atom.below or (), "below", stock, editor):
            yield _of_script(change, atoms, at, replace(atom, below=change.atoms))
        is_limit = atom.kind == "word" and atom.text in ("sum", "prod")
        for change in _everywhere(atom.above or (), "limit" if is_limit else "above", stock, editor):
            yield _of_script(change, atoms, at, replace(atom, above=change.atoms))


def _of_script(change: Change, atoms: Atoms, at: int, new: Atom) -> Change:
    is_short = new.kind in ("letter", "word") and len(spell([new])) < 25
    advice = f"write {spell([new])} for {spell([atoms[at]])}" if is_short else change.advice
    return change._replace(atoms=_put(atoms, at, new), advice=advice)


def _put(atoms: Atoms, at: int, *new: Atom, count: int = 1) -> Atoms:
    return (*atoms[:at], *new, *atoms[at + count :])


def _for(atoms: Atoms, at: int, *new: Atom, is_swap: bool = False) -> Change:
    return Change(_put(atoms, at, *new), atoms[at], f"write {spell(new)} for {spell([atoms[at]])}", is_swap)


def _before(atoms: Atoms, at: int) -> Atom:
    return next((atom for atom in atoms[:at][::-1] if atom.kind not in _BLANK), Atom("open"))


def _after(atoms: Atoms, at: int) -> Atom:
    return next((atom for atom in atoms[at + 1 :] if atom.kind not in _BLANK), Atom("close"))


def _signs(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom, before = atoms[at], _before(atoms, at)
    if atom.kind == "sign" and atom.text == "-" and before.kind == "open":
        yield Change(_put(atoms, at), atom, "drop this minus sign")
    elif atom.kind == "sign" and atom.text in "+-":
        yield _for(atoms, at, MINUS if atom.text == "+" else PLUS)


def _lost_signs(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom, before = atoms[at], _before(atoms, at)
    if (atom.kind, atom.text) == ("sign", "+") and _after(atoms, at).kind != "number" and not role:
        yield Change(_put(atoms, at), atom, "drop this plus sign")
    elif atom.kind in _FACTORS and role != "below" and before.kind == "open":
        yield Change(_put(atoms, at, MINUS, atom), atom, "put a minus sign here")
    elif atom.kind == "open" and before.kind == "close":
        yield from (Change(_put(atoms, at, sign, atom), atom, f"put {sign.text} here") for sign in (MINUS, PLUS))


def _powers(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom = atoms[at]
    if atom.kind not in ("letter", "close", "bar", "name") or role == "below":
        return
    if atom.above is None and (atom.kind != "bar" or _before(atoms, at).kind not in ("open", "sign")):
        squared = replace(atom, above=(numeral(2),))
        yield (
            _for(atoms, at, squared) if atom.kind == "letter" else Change(_put(atoms, at, squared), atom, "square this")
        )
    elif atom.above and spell(atom.above).lstrip("-").isdigit():
        yield Change(_put(atoms, at, replace(atom, above=None)), atom, f"drop the power {spell(atom.above)}")


def _numbers(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom = atoms[at]
    if atom.kind == "number" and atom.text.isdigit():
        value = int(atom.text)
        others = [value + 1, value - 1, *([2 * value, value // 2] if role != "below" else [])]
        least = {"below": int(_before(atoms, at).kind == "sign"), "above": 1 + (len(atoms) == 1)}.get(role, 1)
        for other in dict.fromkeys(other for other in others if other != value and other >= least):
            yield _for(atoms, at, replace(atom, text=str(other)))
    if atom.kind in ("bar", "close") and spell(atom.below or ()) in _NORMS:
        for norm in (name for name in _NORMS if name != spell(atom.below or ())):
            yield _for(atoms, at, replace(atom, below=(Atom("number" if norm.isdigit() else "sign", norm),)))


def _transposes(atoms: Atoms, at: int, role: str, stock: Stock) -> Iterator[Change]:
    atom, after = atoms[at], _after(atoms, at)
    if not stock.has_matrices or role in ("below", "above") or atom.kind not in ("letter", "close"):
        return
    if spell(atom.above or ()) in ("\\top", "T", "\\prime"):
        yield Change(_put(atoms, at, replace(atom, above=None)), atom, "drop this transpose")
    elif atom.above is None:
        yield Change(_put(atoms, at, replace(atom, above=(TOP,))), atom, f"transpose this {spell([atom])}")
        if is_capital(atom.text):
            yield _for(atoms, at, replace(atom, above=(MINUS, numeral(1))))
    if atom.kind == after.kind == "letter" and atoms[at + 1] is after:
        yield Change(
            _put(atoms, at, after, atom, count=2), atom, f"write {spell([after, atom])} for {spell([atom, after])}"
        )
        for matrix in (other for other in stock.letters if is_capital(other.text) and not other.scripted):
            for new in (matrix, replace(matrix, above=(MINUS, numeral(1)))):
                yield Change(_put(atoms, at, atom, new), after, f"put {spell([new])} before {spell([after])}")
    twins = [k for k, other in enumerate(atoms) if k > at and other.text == atom.text and other.kind == "letter"]
    for k in twins[:2]:
        if {spell(atom.above or ()), spell(atoms[k].above or ())} in ({"", "\\top"}, {"", "T"}, {"", "\\prime"}):
            yield Change(_put(_put(atoms, at, atoms[k]), k, atom), atom, f"move the transpose to the other {atom.text}")


def _words(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom = atoms[at]
    if atom.kind == "word" and atom.text in _OPPOSITES:
        other = _OPPOSITES[atom.text]
        yield Change(_put(atoms, at, replace(atom, text=other)), atom, f"write {other} for {atom.text}")


def _fractions(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom = atoms[at]
    if atom.kind != "frac":
        return

    def having(parts: Sequence[Atoms], advice: str) -> Change:
        return Change(_put(atoms, at, replace(atom, parts=tuple(parts))), atom, advice)

    if spell(atom.parts[0]) != "1":
        yield having(atom.parts[::-1], "turn this fraction upside down")
    for side, (own, other) in enumerate((atom.parts, atom.parts[::-1])):
        name, opposite = _HALVES[side], _HALVES[1 - side]
        if len(own) > 1:
            squared = (Atom("open", "("), *own, Atom("close", ")", above=(numeral(2),)))
            yield having((squared, other)[:: 1 - 2 * side], f"square the {name}")
        if all(part.kind in ("letter", "number", *_BLANK) for part in (*own, *other)):
            for k, factor in enumerate(own):
                parts = _put(own, k) or (numeral(1),), (*other, Atom("sign", "\\cdot"), factor)
                yield having(parts[:: 1 - 2 * side], f"move {spell([factor])} to the {opposite}")


def _reaches(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    """A power or a function on the wrong side of a bracket."""
    atom, before = atoms[at], _before(atoms, at)
    start = next((k for k in range(at) if atoms[k] is before), at)

    def having(first: Atom, second: Atom, advice: str) -> Change:
        return Change((*atoms[:start], first, second, *atoms[at + 1 :]), atom, f"{advice} the bracket")

    if atom.kind == "close" and before.kind in ("letter", "close") and role != "below":
        power = atom.above or before.above or ()
        if spell(power).isdigit() and not (atom.above and before.above):
            moved = replace(before, above=atom.above), replace(atom, above=before.above)
            yield having(*moved, f"move the power {spell(power)} {'inside' if atom.above else 'outside'}")
    if before.text and {before.kind, atom.kind} == {"word", "open"}:
        word = before if before.kind == "word" else atom
        if word.text in _OF_BRACKETS:
            yield having(atom, before, f"move {word.text} {'inside' if word is before else 'outside'}")


def _dropped(atoms: Atoms, at: int, role: str, _: Stock) -> Iterator[Change]:
    atom, before, after = atoms[at], _before(atoms, at), _after(atoms, at)
    is_factor = before.kind in ("letter", "number", "frac", "close") or after.kind in _FACTORS or after.text == "\\cdot"
    if atom.kind in ("letter", "number", "frac") and role != "below" and is_factor:
        yield Change(_put(atoms, at, count=1 + (after.text == "\\cdot")), atom, f"drop the factor {spell([atom])}")
    if atom.kind == "sign" and atom.text in "+-" and after.text == "1" and before.kind != "open":
        end = next(k for k in range(at + 1, len(atoms)) if atoms[k] is after)
        if _after(atoms, end).kind not in _FACTORS:
            yield Change((*atoms[:at], *atoms[end + 1 :]), atom, f"drop this {atom.text} 1")


def _indices(atoms: Atoms, at: int, role: str, stock: Stock) -> Iterator[Change]:
    atom = atoms[at]
    is_end = at == len(atoms) - 1
    if (
        role in ("below", "above", "limit")
        and atom.kind == "letter"
        and is_end
        or role == "part"
        and len(atoms) == 1
        and atom.text in ("n", "m")
    ):
        yield from (_for(atoms, at, atom, sign, numeral(1), is_swap=role == "below") for sign in (PLUS, MINUS))
    if role == "below" and atom.kind in ("letter", "number") and _after(atoms, at).text != "=":
        is_limit = any(other.kind == "relation" for other in atoms)
        idle = "0" * (_before(atoms, at).kind == "sign")
        others = (*(() if is_limit else stock.indices), *map(numeral, (0, 1)))
        yield from (_for(atoms, at, other, is_swap=True) for other in others if other.text not in (atom.text, idle))
    if role == "below" and not at and [other.kind for other in atoms] == ["letter", "letter"]:
        yield Change(atoms[::-1], atom, "exchange the indices")


def _letters(atoms: Atoms, at: int, role: str, stock: Stock) -> Iterator[Change]:
    """One letter for a look-alike, or for another that stands where it might."""
    atom = atoms[at]
    if atom.kind != "letter" or role == "below":
        return
    bare = _unraised(atom)
    for other in stock.letters:
        is_alike = letter(other.text) == letter(atom.text) or len(stock.letters) < 9 and _form(other) == _form(bare)
        if is_alike and spell([other]) != spell([bare]):
            yield _for(
                atoms, at, other if bare is atom else replace(other, above=other.above or atom.above), is_swap=True
            )


def _form(atom: Atom) -> tuple[bool, ...]:
    return (
        is_capital(atom.text),
        "\\mathbf" in atom.text,
        atom.below is None,
        atom.above is None,
        letter(atom.text) in "fgh",
    )


def _added(atoms: Atoms, at: int, role: str, stock: Stock) -> Iterator[Change]:
    atom, before = atoms[at], _before(atoms, at)
    is_first = before.kind == "open" and (not before.text or role == "")
    is_power = role == "above" and atom.kind == "number"
    if atom.kind in (*_FACTORS, "bar") and role != "below" and not is_power and (is_first or before.text in ("+", "-")):
        for factor in stock.factors[: 2 if before.text in ("(", "[") or role == "above" else None]:
            new = (*factor, Atom("sign", "\\cdot")) if atom.kind in ("number", "frac", "open") else factor
            yield Change(
                _put(atoms, at, *new, atom), atom, f"put a factor {spell(factor)} here", factor[0].kind == "letter"
            )


_EDITORS: tuple[Editor, ...] = (_signs, _lost_signs, _powers, _numbers, _transposes, _words, _fractions, _dropped)
_EDITORS += (_reaches, _indices, _letters, _added)
