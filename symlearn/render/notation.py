"""How the notions of learning theory are written. A notation maps the role of a `named` term to its layout.

A layout gets the term and the arguments that it is applied to. Where there is none for a role, or it gives None,
the term's meaning is printed.
"""

from collections.abc import Callable
from functools import partial
from itertools import count, islice

from ..kernel.build import ZERO
from ..kernel.terms import INT, Term
from .arithmetic import shifted
from .boxes import (
    Box,
    Brace,
    Fence,
    Glyph,
    Grid,
    Level,
    Marked,
    Script,
    call,
    listed,
    number,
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


def _name(p: Printer, term: Term) -> Box:
    """Of a sample, loss, class or distribution. Namesakes are numbered."""
    role, name = term.data[:2]
    box = (calligraphic if role in ("class", "distribution") else symbol)(name)
    if role == "loss" and term.args[0].op != "var" and len(name.partition("_")[0]) > 3:
        box = Glyph(name.replace("_", "-"), "name")
    namesakes = [other for other in p.having(role) if other.data[1] == name]
    return subscript(box, number(namesakes.index(term) + 1)) if len(namesakes) > 1 and term in namesakes else box


def _applied(p: Printer, head: Box, given: list[Term]) -> Box:
    return call(head, *arguments(p, *given)) if given else head


def _fixed(name: Callable[[Printer, Term], Box]) -> Layout:
    """A symbol of the notation's own. It is numbered if something else in sight has the role or the symbol."""

    def layout(p: Printer, term: Term, given: list[Term]) -> Box:
        own, box = term.args[0].data[0] if term.args[0].op == "var" else None, name(p, term)
        taken = [used for other, used in p.names.items() if other != own]
        rivals = [other for other in dict.fromkeys([*p.having(term.data[0]), term]) if name(p, other) == box]
        if box in taken or len(rivals) > 1:
            free = (numbered for n in count(1) if (numbered := subscript(box, number(n))) not in taken)
            box = next(islice(free, rivals.index(term), None))
        return _applied(p, box, given)

    return layout


def short_names(p: Printer, variables: set[Term]) -> dict[str, Box]:
    """The sequences of the only sample in sight are X_i and Y_i, and the members of the only finite class are h_k."""
    samples, finite = p.having("sample"), [term for term in p.having("class") if term.data[2:] == ("finite",)]
    sequences = [*(samples[0].args[3:] if len(samples) == 1 else ()), *(finite[0].args[2:] if len(finite) == 1 else ())]
    found: dict[str, Box] = {}
    for name in (sequence.data[0] for sequence in sequences if sequence.op == "var"):
        short = symbol(name.partition("_")[0])
        if not any(_could_be_member(short, other) for other in variables if other.data[0] != name):
            found[name] = short
    return found


def _could_be_member(sequence: Box, other: Term) -> bool:
    box = symbol(other.data[0])
    if isinstance(box, Script):
        return box.base == sequence and box.below is not None
    return box == sequence and other.sort.kind == "function" and other.sort.parts[0] == INT


def _group(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if given:
        return None
    return Brace(p(term.args[0]), term.data[1]) if term.data[1] else parens(p(term.args[0]))


def _slice(p: Printer, term: Term, given: list[Term]) -> Box:
    _, matrix, *ends = term.args
    spans = listed(*map(partial(_span, p.small), ends[::2], ends[1::2], matrix.sort.shape))
    return row(p(matrix, Level.APPLIED), Fence("[", spans, "]")) if p.plain else subscript(p(matrix), spans)


def _span(p: Printer, low: Term, end: Term, size: Term) -> Box:
    first, last = shifted(low, int(not p.plain)), shifted(end, 0)
    if low == ZERO and end == size:
        return Glyph(":")
    return p(first) if shifted(low, 1) == last else row(p(first), Glyph(":"), p(last))


def _blocks(p: Printer, term: Term, given: list[Term]) -> Box:
    columns, cells = int(term.data[2]), [*map(p.small, term.args[1:])]
    return Grid("matrix", tuple(tuple(cells[start : start + columns]) for start in range(0, len(cells), columns)))


def _loss(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if term.args[0].op != "var":
        return None
    if term.data[2] == "prediction" and len(given) == 2:
        return call(subscript(_name(p, term), p.small(given[1])), p(given[0]))
    return _applied(p, _name(p, term), given)


def _class(p: Printer, term: Term, given: list[Term]) -> Box:
    return related(p(given[0], Level.SUM), "∈", _name(p, term)) if given else _name(p, term)


def _risk(p: Printer, term: Term, given: list[Term]) -> Box:
    _, loss, over = term.args
    losses = {other.args[1] for role in ("risk", "empirical_risk") for other in p.having(role)}
    head = subscript(_L, _name(p, over))
    return _applied(p, superscript(head, _name(p, loss)) if len(losses) > 1 else head, given)


DEFAULT: dict[str, Layout] = {
    "group": _group,
    "no_value": lambda p, term, given: Glyph("undefined", "name"),
    "slice": _slice,
    "blocks": _blocks,
    "sample": lambda p, term, given: None if given else _name(p, term),
    "loss": _loss,
    "class": _class,
    "risk": _risk,
    "empirical_risk": _risk,
    "erm": _fixed(lambda p, term: subscript(Marked("hat", _H), _name(p, term.args[3]))),
    "learned": lambda p, term, given: _applied(p, symbol(term.data[1]), given),
    "bayes_risk": _fixed(lambda p, term: subscript(_L, _BAYES)),
    "bayes_predictor": _fixed(lambda p, term: subscript(_H, _BAYES)),
    "regression_function": _fixed(lambda p, term: Glyph("η", "letter")),
}
