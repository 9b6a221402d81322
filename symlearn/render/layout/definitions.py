"""A use of a definition, by its template. The words of a template are text in every format."""

import re
from collections.abc import Iterator, Sequence

from ...kernel.binding import fresh, open_with
from ...kernel.terms import BOOL, OPERATORS, Term
from ...theories.calculus.partials import is_stale
from ..boxes import Box, Glyph, Level, at_least, call, level, related, row, words
from ..formulas import fenced, template
from .context import Printer
from .names import symbol
from .operators import applied
from .shorthand import function_name

_BUILT_IN = ("E", "P", "Var", "Cov", "tr", "ln", "arcsin", "arccos", "arctan", "Γ", "π")  # besides the operators' names


def is_notation(source: str, count: int) -> bool:
    return _typeset(source, [Glyph("x", "letter")] * count) is not None


def _typeset(source: str, arguments: Sequence[Box]) -> Box | None:
    box = template(source, {str(k): argument for k, argument in enumerate(arguments, 1)}, {})
    return box and fenced(box)


def _in_words(source: str, arguments: Sequence[Box]) -> Iterator[Box]:
    """What touches an argument, as in "σ-sub-Gaussian", has no space before it."""
    pieces = re.split(r"#([1-9])", source.strip())
    for k, piece in enumerate(pieces):
        if k % 2:
            apart = not pieces[k - 1][-1:].strip() and not pieces[k + 1][:1].strip()
            yield at_least(Level.SUM if apart else Level.APPLIED, arguments[int(piece) - 1])
            continue
        first, *others = re.split(r"\s+", " " * (k == 0) + piece + " " * (k == len(pieces) - 1))
        yield from [Glyph(first, "text")] * bool(first)
        if between := " ".join(others[:-1]):
            yield words(between)
        elif others and 0 < k < len(pieces) - 1:
            yield Glyph(" ", "text")
        yield from (Glyph(last, "text") for last in others[-1:] if last)


def itself(term: Term) -> Term:
    """f, for x ↦ f(x)."""
    if term.op != "lambda" or term.loose:
        return term
    body = open_with(term, x := fresh(term.data))
    return body.args[0] if body.op == "apply" and body.args[1] == x and x not in body.args[0].free else term


def use(p: Printer, term: Term, given: list[Term]) -> Box | None:
    role, name, form, source = term.data[:4]
    if is_stale(term) or any(_look_alike(term, other) for other in p.having("defined") + p.having("standard")):
        return None
    if form == "call" and (name in p.names or (role == "defined" and (name in OPERATORS or name in _BUILT_IN))):
        return None
    arguments = [function_name(p, part) or p(itself(part)) for part in term.args[1:]]
    if form == "words":
        box: Box | None = row(*_in_words(source, arguments), level=Level.RELATION)
    elif form == "latex":
        box = _typeset(source, arguments)
    else:
        head = symbol(name) if len(name) == 1 else Glyph(name, "name")
        box = call(head, *arguments) if arguments else head
    if box is None:
        return None
    if term.sort == BOOL and level(box) == Level.SUM:
        box = row(box, level=Level.RELATION)
    if len(given) == 1 and term.sort.parts[1] == BOOL:
        return related(p(given[0], Level.SUM), "∈", at_least(Level.APPLIED, box))
    return applied(p, at_least(Level.APPLIED, box), given) if given else box


def _look_alike(term: Term, other: Term) -> bool:
    """Whether two things would look alike. Their meanings are then printed."""
    if term.data != other.data:
        return bool(term.data[2:4] == other.data[2:4] and (term.data[3] or term.data[1] == other.data[1]))
    return term.args[1:] == other.args[1:] and term.args[0] != other.args[0] and not term.loose
