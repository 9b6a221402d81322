"""Finite lists: (Z₁, …, Zₙ), with a member that has been replaced between the dots."""

from ...kernel.binding import apply, transform
from ...kernel.build import flattened
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, num
from ..boxes import DOTS, Box, Fence, Glyph, Level, Script, call, listed, parens, related, subscript
from .context import Printer, Rule

MAX_LISTED = 4


def _at(function: Term, index: Term) -> Term:
    """The member, with its indices added up and the cases that numbers decide taken."""

    def visit(part: Term, *_: object) -> Term | None:
        if part.op == "ite" and part.args[0].op == "eq" and all(side.op == "num" for side in part.args[0].args):
            return transform(part.args[1 if len(set(part.args[0].args)) == 1 else 2], visit)
        is_constant = part.op == "add" and part.sort == INT and all(arg.op == "num" for arg in part.args)
        return normal_form(part) if is_constant else None

    return transform(apply(function, index), visit)


def _stretch(p: Printer, term: Term) -> Box:
    function, low, high = term.args
    if low.op == high.op == "num" and high.data - low.data < MAX_LISTED:
        places = range(int(low.data), int(high.data) + 1)
        return Fence("(", listed(*(p(_at(function, num(i))) for i in places)), ")")
    inner, index, body = p.enter(function)
    member, shown = body, list[Term | Box]([low, DOTS, high])
    if body.op == "ite" and body.args[0].op == "eq" and index in body.args[0].args and index not in body.args[1].free:
        (place,) = set(body.args[0].args) - {index} or {index}
        is_inside = place.sort == INT and _rises(low, place) and _rises(place, high)
        if is_inside and index not in place.free and _shows_pattern(body.args[2], index):
            member, function = body.args[2], function.with_args(function.args[0].args[2])
            before: list[Term | Box] = [] if place == low else [low, DOTS, normal_form(place - 1)]
            after: list[Term | Box] = [] if place == high else [normal_form(place + 1), DOTS, high]
            shown = [*before, p(body.args[1]), *after]
    if not _shows_pattern(member, index) or not _rises(low, high):
        return Script(parens(inner(body)), related(inner(index), "=", p.small(low)), p.small(high))
    return Fence("(", listed(*(p(_at(function, part)) if isinstance(part, Term) else part for part in shown)), ")")


def _rises(low: Term, high: Term) -> bool:
    """Whether dots between them are read as counting up. Zₙ, …, Z₁ would be taken for n members, and not for none."""
    gap = normal_form(high - low)
    parts = [part for part in flattened(gap, "add") if part.op != "num"] or [gap]
    leading = (flattened(part, "mul")[0] for part in parts)
    return any(factor.op != "num" or factor.data >= 0 for factor in leading)


def _shows_pattern(member: Term, index: Term) -> bool:
    """Whether the first and the last member say what lies between: the index stands only as that of a sequence."""
    readers = [part for part in member.subterms() if index in part.args]
    return bool(readers) and all(part.op == "apply" and part.args[0].sort.parts[0] == INT for part in readers)


RULES: dict[str, Rule] = {
    "stretch": _stretch,
    "length": lambda p, term: call(Glyph("length", "name"), p(term.args[0])),
    "member": lambda p, term: subscript(p(term.args[0], Level.ATOM), p.small(term.args[1])),
}
