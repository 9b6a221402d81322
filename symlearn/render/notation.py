"""How the notions of learning theory are written. A notation maps the role of a `named` term to its layout.

A layout gets the term and the arguments that it is applied to. Where there is none for a role, or it gives None,
the term's meaning is printed.
"""

from collections.abc import Callable

from ..kernel.terms import Term
from .arithmetic import shifted
from .boxes import (
    Box,
    Brace,
    Fence,
    Glyph,
    Grid,
    Level,
    Marked,
    call,
    listed,
    parens,
    related,
    row,
    subscript,
    superscript,
)
from .names import calligraphic, symbol
from .operators import arguments
from .printer import Layout, Printer

# These stand for a formula, which a theorem gives once in its hypotheses.
ABBREVIATIONS = ("class", "risk", "empirical_risk", "bayes_risk")

_H, _L, _BAYES = Glyph("h", "letter"), Glyph("L", "letter"), Glyph("bayes", "name")


def _name(term: Term) -> Box:
    """Of a sample, loss, class or distribution."""
    return (calligraphic if term.data[0] in ("class", "distribution") else symbol)(term.data[1])


def _applied(p: Printer, head: Box, given: list[Term]) -> Box:
    return call(head, *arguments(p, *given)) if given else head


def _only(name: Callable[[Term], Box]) -> Layout:
    """A fixed symbol, which will do only while nothing else in sight has the role or the symbol."""

    def layout(p: Printer, term: Term, given: list[Term]) -> Box | None:
        own = term.args[0].data[0] if term.args[0].op == "var" else None
        taken = name(term) in [box for other, box in p.names.items() if other != own]
        return None if taken or len(p.having(term.data[0])) > 1 else _applied(p, name(term), given)

    return layout


def _group(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if given:
        return None
    return Brace(p(term.args[0]), term.data[1]) if term.data[1] else parens(p(term.args[0]))


def _slice(p: Printer, term: Term, given: list[Term]) -> Box:
    _, matrix, top, bottom, left, right = term.args
    start = 0 if p.plain else 1
    spans = [row(p.small(shifted(low, start)), Glyph(":"), p.small(end)) for low, end in ((top, bottom), (left, right))]
    if p.plain:
        return row(p(matrix, Level.APPLIED), Fence("[", listed(*spans), "]"))
    return subscript(p(matrix), listed(*spans))


def _blocks(p: Printer, term: Term, given: list[Term]) -> Box:
    columns, cells = int(term.data[2]), [*map(p.small, term.args[1:])]
    return Grid("matrix", tuple(tuple(cells[start : start + columns]) for start in range(0, len(cells), columns)))


def _loss(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if term.args[0].op != "var":
        return None
    if term.data[2] == "prediction" and len(given) == 2:
        return call(subscript(_name(term), p.small(given[1])), p(given[0]))
    return _applied(p, _name(term), given)


def _class(p: Printer, term: Term, given: list[Term]) -> Box:
    return related(p(given[0], Level.SUM), "∈", _name(term)) if given else _name(term)


def _risk(p: Printer, term: Term, given: list[Term]) -> Box:
    _, loss, over = term.args
    losses = {other.args[1] for role in ("risk", "empirical_risk") for other in p.having(role)}
    head = subscript(_L, _name(over))
    return _applied(p, superscript(head, _name(loss)) if len(losses) > 1 else head, given)


DEFAULT: dict[str, Layout] = {
    "group": _group,
    "no_value": lambda p, term, given: Glyph("undefined", "name"),
    "slice": _slice,
    "blocks": _blocks,
    "sample": lambda p, term, given: None if given else _name(term),
    "loss": _loss,
    "class": _class,
    "risk": _risk,
    "empirical_risk": _risk,
    "erm": _only(lambda term: subscript(Marked("hat", _H), _name(term.args[3]))),
    "learned": lambda p, term, given: _applied(p, symbol(term.data[1]), given),
    "bayes_risk": _only(lambda term: subscript(_L, _BAYES)),
    "bayes_predictor": _only(lambda term: subscript(_H, _BAYES)),
    "regression_function": _only(lambda term: Glyph("η", "letter")),
}
