"""Sets, their cardinality, and sums over them."""

from ...kernel.binding import apply, bind
from ...kernel.build import FALSE, all_of, flattened
from ...kernel.terms import BOOL, Term
from ..boxes import (
    DOTS,
    Box,
    Fence,
    Glyph,
    Level,
    Script,
    at_least,
    joined,
    listed,
    related,
    row,
    superscript,
    words,
)
from . import binders
from .context import Layout, Printer, Rule
from .logic import integer_range, ranging

_SUCH_THAT = Glyph(":", "relation")


def _is_in(x: Term, formula: Term) -> bool:
    """Of a set that holds values of just its sort: the integers in a set of reals are not that set."""
    return formula.op == "apply" and formula.args[1] == x and formula.args[0].sort.parts[0] == x.sort


def _is_equal(x: Term, formula: Term) -> bool:
    if formula.op != "eq" or formula.args[0] != x:
        return False
    return x not in formula.args[1].free and formula.args[1].sort.fits(x.sort)


def _named(p: Printer, x: Term, inside: Term) -> Box | None:
    """The set of the x that meet a condition, if it can be written without a letter for them."""
    if _is_in(x, inside) and x not in inside.args[0].free:
        return p(inside.args[0])
    if ends := integer_range(x, inside):
        return Fence("{", listed(p(ends[0]), DOTS, p(ends[1])), "}")
    cases = flattened(inside, "or")
    if all(_is_equal(x, case) for case in cases):
        return Fence("{", listed(*(p(case.args[1]) for case in cases)), "}")
    if inside.op == "exists":
        return _image(p, x, inside)
    if inside.op == "forall":
        return _subsets(p, x, inside)
    return _combined(p, x, inside) if inside.op in ("and", "or") else Glyph("∅") if inside == FALSE else None


def _image(p: Printer, x: Term, inside: Term) -> Box | None:
    inner, y, body = p.enter(inside.args[0])
    *others, last = flattened(body, "and")
    if not _is_equal(x, last) or any(x in part.free for part in others):
        return None
    return Fence("{", row(inner(last.args[1]), _SUCH_THAT, _values(inner, y, all_of(others), words("with"))), "}")


def _subsets(p: Printer, x: Term, inside: Term) -> Box | None:
    inner, y, body = p.enter(inside.args[0])
    if body.op != "implies" or not _is_in(y, body.args[0]) or body.args[0].args[0] != x or x in body.args[1].free:
        return None
    return superscript(Glyph("2", "number"), of(p.small, bind(y, body.args[1])))


def _combined(p: Printer, x: Term, inside: Term) -> Box | None:
    """A union, an intersection or a difference, if each operand can be so written."""
    first, *rest = flattened(inside, "or") if inside.op == "or" else _grouped(x, inside)
    is_difference = inside.op == "and" and len(rest) == 1 and rest[0].op == "not"
    write = _selected if inside.op == "or" else _named
    boxes = [write(p, x, part) for part in (first, *(rest[0].args if is_difference else rest))]
    if None in boxes:
        return None
    sign = "∖" if is_difference else "∩" if inside.op == "and" else "∪"
    return joined(Glyph(sign, "binary"), [at_least(Level.OPEN, box) for box in boxes if box], Level.SUM)


def _grouped(x: Term, inside: Term) -> list[Term]:
    """The operands, with the two ends of a leading range as one."""
    parts = list(inside.args)
    is_range = inside.op == "and" and len(parts) > 2 and integer_range(x, all_of(parts[:2]))
    return [all_of(parts[:2]), *parts[2:]] if is_range else parts


def _values(p: Printer, x: Term, inside: Term, such_that: Box) -> Box:
    """`x ∈ A`, or `x ∈ A : x > 0`."""
    if (whole := _named(p, x, inside)) is not None:
        return related(p(x), "∈", whole)
    first, *rest = _grouped(x, inside) if inside.op == "and" else [inside]
    if rest and (whole := _named(p, x, first)) is not None:
        return row(related(p(x), "∈", whole), such_that, p(all_of(rest), Level.OR), level=Level.RELATION)
    return ranging(p, x, inside, such_that)


def _selected(p: Printer, x: Term, inside: Term) -> Box | None:
    """As `_named`, or else as those members of such a set that meet a condition."""
    if (box := _named(p, x, inside)) is not None or inside.op != "and":
        return box
    return _named(p, x, _grouped(x, inside)[0]) and Fence("{", _values(p, x, inside, _SUCH_THAT), "}")


def of(p: Printer, member: Term) -> Box:
    """The set that a lambda tests membership of."""
    if member.op != "lambda":
        return p(member)
    if member.sort.parts[1] != BOOL:
        return binders.RULES["lambda"](p, member)
    inner, x, inside = p.enter(member)
    return _selected(inner, x, inside) or binders.RULES["lambda"](p, member)


def _sum(p: Printer, term: Term) -> Box:
    inner, x, body = p.enter(term.args[0])
    below = _values(inner.small, x, apply(term.args[1], x), _SUCH_THAT)
    return binders.governing(Script(Glyph("Σ"), below), inner(body))


def _relation(p: Printer, term: Term, given: list[Term]) -> Box | None:
    sides = term.args[1:]
    if len(sides) != 2 or term.data[1:] not in (("⊆",), ("=",)) or any(s.sort.parts[1:] != (BOOL,) for s in sides):
        return None
    return related(of(p, sides[0]), term.data[1], of(p, sides[1]))


RULES: dict[str, Rule] = {
    "lambda": of,
    "set_sum": _sum,
    "card": lambda p, term: Fence("|", of(p, term.args[0]), "|"),
    "finite": lambda p, term: row(of(p, term.args[0]), words("is finite"), level=Level.RELATION),
}
LAYOUTS: dict[str, Layout] = {"set_relation": _relation}
