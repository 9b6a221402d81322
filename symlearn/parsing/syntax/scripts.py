"""What a subscript or a superscript does: it names, indexes, transposes or raises."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..errors import Unreadable
from .atoms import Atom, Atoms, spell
from .cursor import Malformed
from .tree import NOTHING, Node, key, keys, number, replaced, tree

if TYPE_CHECKING:
    from .expressions import Expressions

_INDEX_LETTERS = {*"abcdfghijklmnpqrstKMNT", "\\ell", "\\tau"}
_MARKS = {"*": "*", "\\circ": "\\circ", "+": "+", "-": "-", "\\perp": "\\perp"}
_TRANSPOSES = {"\\top": "", "T": "T"}


def scripted(p: Expressions, base: Node, atom: Atom) -> Node:
    """Marks and `^{(i)}` belong to the name, then comes the subscript, and then whatever is done to the result."""
    above = tuple(part for part in atom.above or () if part.kind != "space")
    if base.op == "bracket" and base.text in ("\\{\\}", "()") and above and "=" in spell(atom.below or ()):
        return _listed(p, base, atom.below or (), above)
    is_evaluated = base.op == "bracket" and atom.below and (above or any(part.text == "=" for part in atom.below))
    if is_evaluated and (
        base.text == "[]" and above and not _is_power_of_entry(atom) or "=" in spell(atom.below or ())
    ):
        return evaluated(p, base, atom)
    if base.op == "symbol":
        base, above = _named(p, base, above)
    if atom.below is not None:
        base = _lowered(p, base, atom.below)
    return raised(p, base, above)


def _is_power_of_entry(atom: Atom) -> bool:
    """As [Ax]_i^2 is, and [F(x)]_0^2 is not."""
    power, index = spell(atom.above or ()).strip(), spell(atom.below or ())
    return power.startswith(("\\top", "T")) or power[:1] == "2" and not re.fullmatch(r"0|-\d+", index)


def _listed(p: Expressions, bracket: Node, below: Atoms, above: Atoms) -> Node:
    """`\\{x_i\\}_{i=1}^n` as `\\{x_1, \\dots, x_n\\}`."""
    start = p.over(below).whole(type(p).condition)
    if start.text != "=" or start.args[0].text not in keys(bracket):
        return evaluated(p, bracket, Atom("bar", below=below, above=above))
    first, last = (replaced(bracket.args[0], start.args[0], end) for end in (start.args[1], p.part(above)))
    middle = len(bracket.text) // 2
    return tree("bracket", first, Node("dots"), last, text=f"{bracket.text[:middle]},,{bracket.text[middle:]}")


def evaluated(p: Expressions, body: Node, atom: Atom) -> Node:
    """`[f]_{x=a}` or `f|_{x=a}`. With a superscript, it is a difference or a power."""
    point = p.over(atom.below or ()).whole(type(p).condition)
    if atom.above and point.op != "chain":
        return tree("between", body, point, p.part(atom.above))
    if point.text != "=" or not key(point.args[0]):
        raise Unreadable("a value at a point is read only with its variable, as in [f(x)]_{x=a}")
    at = tree("binder", body, point, NOTHING, text="at")
    if not atom.above:
        return at
    if any(part.text == "=" for part in atom.above):
        return tree("add", evaluated(p, body, Atom("bar", below=atom.above)), tree("minus", at))
    if body.op == "bracket" and spell(atom.above) in ("2", "3"):
        return raised(p, at, atom.above)
    return tree("between", body, point.args[1], p.part(atom.above), point.args[0])


def _named(p: Expressions, base: Node, above: Atoms) -> tuple[Node, Atoms]:
    if not above:
        return base, above
    first, alone = (
        above[0],
        len(above) == 1 or (above[0].text == "*" and [a.text for a in above[1:]] in (["\\top"], ["T"], ["2"])),
    )
    if first.text in _MARKS and alone or (first.kind in ("name", "text") and len(above) == 1):
        return Node("symbol", f"{base.text}^{{{spell(above[:1])}}}".replace("{*}", "*")), above[1:]
    closing = next((at for at, part in enumerate(above) if part.kind == "close"), 0)
    inside, rest = above[1:closing], above[closing + 1 :]
    is_index = first.text in ("(", "[") and closing and all(part.text in ("\\top", "T") for part in rest)
    if not is_index or above[closing].scripted or base.text == "e" and not _is_counter(inside):
        return base, above
    indices = indices_in(p, inside)
    if indices:
        return tree("upper", base, *indices), rest
    if any(part.kind not in ("letter", "name", "text") for part in inside):
        raise Unreadable(f"{base.text}^{{{spell(above)}}} may be a power or a name")
    return Node("symbol", f"{base.text}^{{({spell(inside)})}}"), rest


def _is_counter(atoms: Atoms) -> bool:
    """The k + 1 of e^{(k+1)}, which is an iterate's error if the text speaks of one, and else an exponent."""
    return bool(re.fullmatch(r"[iknt]([+-]\d)?", spell(atoms).replace(" ", "")))


def indices_in(p: Expressions, atoms: Atoms) -> list[Node]:
    """Empty if the script is a label."""
    atoms = tuple(atom for atom in atoms if atom.kind != "space")
    letters = [atom.text for atom in atoms if atom.kind == "letter"]
    signs = all(atom.kind in ("letter", "number") or atom.text in ("+", "-", ",", "(", ")") for atom in atoms)
    if not signs or not set(letters) <= _INDEX_LETTERS or not atoms or atoms[-1].text in "+-":
        return []
    if len(letters) == len(atoms) > 1 or re.fullmatch(r"[a-z]\d|\d[i-l]", "".join(atom.text for atom in atoms)):
        side_by_side = len(atoms) == 2 and set(letters) <= {*"ijklmnst", "\\ell"}
        return [p.over((atom,)).expression() for atom in atoms] if side_by_side else []
    found = p.attempt(lambda: p.over(atoms).whole(type(p).expressions))
    return list(found.args) if found else []


def _lowered(p: Expressions, base: Node, below: Atoms) -> Node:
    texts = [atom.text for atom in below]
    if texts == ["+"] and base.op == "bracket":
        return tree("function", base, number(0), text="max")
    if texts[1:2] == [","] and texts[0] in (":", "\\cdot") and texts[2:]:
        return tree("slice", base, NOTHING, p.part(below[2:]))
    if texts[-2:-1] == [","] and texts[-1] in (":", "\\cdot") and texts[2:]:
        return tree("slice", base, p.part(below[:-2]), NOTHING)
    indices = indices_in(p, below)
    if indices:
        return tree("lower", base, *indices)
    for atom in below:
        if atom.kind == "bad":
            raise Malformed(atom.text)
    label = spell(below)
    named = p.attempt(lambda: p.over(below).whole(type(p).expressions))
    is_word = len(below) > 2 and all(atom.kind == "letter" for atom in below)
    parts = named.args if named and not is_word else ()
    if base.op == "upper":  # x^{(i)}_\theta
        name = base.args[0]
        return base._replace(args=(Node("symbol", f"{name.text}_{{{label}}}", (name, *parts)), *base.args[1:]))
    if base.op != "symbol":
        if not parts or not all(map(key, parts)):
            raise Unreadable(f"the subscript {label} on a bracket is not read")
        return tree("lower", base, *parts)
    return Node("symbol", f"{base.text}_{label}" if len(label) == 1 else f"{base.text}_{{{label}}}", (base, *parts))


def raised(p: Expressions, base: Node, above: Atoms) -> Node:
    while above and above[0].text == "\\prime" and not above[0].scripted:
        base, above = tree("prime", base), above[1:]
    texts = [atom.text for atom in above if not atom.scripted]
    if not above:
        return base
    if len(texts) == len(above) == 1 and texts[0] in _TRANSPOSES:
        return tree("transpose", base, text=_TRANSPOSES[texts[0]])
    if texts in (["\\dagger"], ["+"]):
        return tree("dagger", base, text=texts[0])
    if texts == ["-", "\\top"]:
        return tree("transpose", raised(p, base, (above[0], Atom("number", "1"))))
    inner = p.over(above)
    exponent = inner.attempt(lambda: inner.whole(type(p).expression))
    if exponent is None:
        raise Unreadable(f"the superscript {spell(above)} is not read")
    return tree("power", base, exponent)
