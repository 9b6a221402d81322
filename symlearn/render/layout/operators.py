"""Variables, functions, matrices and expectations."""

from ...kernel.binding import apply
from ...kernel.build import ONE, flattened
from ...kernel.terms import BOOL, INT, Sort, Term, node
from ..boxes import (
    DOTS,
    GIVEN,
    Box,
    Fence,
    Glyph,
    Grid,
    Level,
    Marked,
    Stack,
    call,
    listed,
    matrix_of,
    number,
    parens,
    related,
    row,
    stem,
    subscript,
    superscript,
)
from .arithmetic import shifted, tidied
from .context import Printer, Rule
from .names import filled, symbol, taken
from .order import deviation

_CALLED = {"trace": "tr", "det": "det", "rank": "rank", "sign": "sign", "variance": "Var", "covariance": "Cov"}
_FENCED = {"abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceiling": "⌈⌉", "dot": "⟨⟩", "tuple": "()"}
_RAISED: dict[str, Box] = {"transpose": Glyph("⊤"), "pinv": Glyph("†"), "inverse": row(Glyph("−"), number(1))}


def arguments(p: Printer, *terms: Term) -> list[Box]:
    """A tuple of arguments needs no brackets of its own, nor does a stretch that is the only one."""
    parts = [part for term in terms for part in (term.args if term.op == "tuple" else (term,))]
    if len(parts) == 1 and parts[0].op == "stretch" and isinstance(box := p(parts[0]), Fence):
        return [box if box.inner == listed() else box.inner]
    return [p(part) for part in parts]


def _apply(p: Printer, term: Term) -> Box:
    """A variable or a named term, with the arguments that it is applied to, if any."""
    head, given = term, list[Term]()
    while head.op == "apply":
        head, given = head.args[0], [head.args[1], *given]
    named = p.aliases.get(head, head)
    if named.op == "named":
        layout = p.layouts.get(named.data[0]) if named.data else None
        if layout and (box := layout(p, named, given)):
            return box
    if head.op == "named":
        return p(apply(head.args[0], *given))
    if head.op == "var" and (count := taken(head.data[0])):
        return applied(p, filled(head.data[0], [p(argument) for argument in given[:count]]), given[count:])
    if term.sort == BOOL and len(given) == 1 and (given[0].sort != INT or head.op == "var" and not head.random):
        return related(p(given[0], Level.SUM), "∈", _head(p, head))
    box, sort = _head(p, head), head.sort
    if head.op == "var" and not given and sort.parts[:1] == (INT,) and [*p.names.values()].count(box) > 1:
        return parens(listed(*(sequence_member(p, box, number(k)) for k in (1, 2)), DOTS))  # the X_i, beside an X
    while head.op == "var" and given and all(part == INT for part in sort.parts[0].parts or sort.parts[:1]):
        box, sort = sequence_member(p, box, listed(*arguments(p.small, tidied(given.pop(0))))), sort.parts[1]
    if head.op == "var" and given and given[0].sort == INT and _is_on_points(sort.parts[1]):
        box = sequence_member(p, box, p.small(given.pop(0)))  # one of a sequence of functions
    return predicted(p, box, given) if head.op == "var" and is_hypothesis(head) else applied(p, box, given)


def _is_on_points(sort: Sort) -> bool:
    """Whether it is that of a real function of a vector, or of a point of a space."""
    return sort.kind == "function" and sort.parts[0].kind in ("matrix", "space") and sort.parts[1].scalar


def sequence_member(p: Printer, sequence: Box, index: Box) -> Box:
    return row(sequence, Fence("[", index, "]")) if p.has_subscripted(sequence) else subscript(sequence, index)


def is_hypothesis(name: Term) -> bool:
    return name.sort.kind == "function" and stem(symbol(name.data[0])) == "h"


def applied(p: Printer, head: Box, given: list[Term]) -> Box:
    return call(head, *arguments(p, *given)) if given else head


def predicted(p: Printer, hypothesis: Box, given: list[Term]) -> Box:
    written = p.written("prediction", h=hypothesis, x=listed(*arguments(p, *given))) if given else None
    return written or applied(p, hypothesis, given)


def _head(p: Printer, head: Term) -> Box:
    return p.names.get(head.data[0]) or symbol(head.data[0]) if head.op == "var" else p(head, Level.FACTOR)


def _entry(p: Printer, term: Term) -> Box:
    matrix, *indices = term.args
    if matrix.sort.shape[1] == ONE and indices[1].op == "num" and indices[1].data == 0:
        indices.pop()
    if p.plain:
        return row(p(matrix, Level.APPLIED), Fence("[", listed(*map(p, indices)), "]"))
    name = p(matrix)
    if matrix.op != "var" or not isinstance(name, Glyph | Marked):
        name = parens(name)
    elif p.has_subscripted(name):
        name = Fence("[", name, "]")
    return subscript(name, listed(*(p.small(shifted(i, 1)) for i in indices)))


def _table(p: Printer, term: Term) -> Box:
    return matrix_of([*map(p.small, term.args)], int(term.sort.shape[1].data))


def _identity(p: Printer, term: Term) -> Box:
    letter = Glyph("I", "letter")
    return subscript(Glyph("Id", "name") if p.has_subscripted(letter) else letter, p.small(term.sort.shape[0]))


def _cases(p: Printer, term: Term) -> Box:
    branches: list[tuple[Box, Box]] = []
    while term.op == "ite":
        branches.append((p.small(term.args[1]), row(Glyph("if ", "text"), p.small(term.args[0]))))
        term = term.args[2]
    return Grid("cases", (*branches, (p.small(term), Glyph("otherwise", "text"))))


def _expectation(p: Printer, term: Term) -> Box:
    value, *known = term.args
    probability = term.op == "prob" or (bool(known) and value.op == "indicator")
    inner = p(value.args[0] if probability and known else value)
    if known:
        inner = row(inner, GIVEN, listed(*arguments(p, *known)))
    if probability:
        return row(p.written("probability") or Glyph("ℙ"), parens(inner))
    return row(p.written("expectation") or Glyph("𝔼"), Fence("[", inner, "]"), level=Level.FACTOR)


def _either_sign(p: Printer, term: Term) -> Term:
    """What stands between absolute-value bars, where SymPy may have changed its sign."""
    if p.typed.has(term):
        return term
    if term.op == "add" and p.typed.has(term, -1):
        return node("add", *(-summand for summand in flattened(term, "add")))
    return deviation(term)


def _fenced(p: Printer, term: Term) -> Box:
    parts = [_either_sign(p, term.args[0])] if term.op == "abs" and not p.as_written else term.args
    return Fence(_FENCED[term.op][0], listed(*map(p, parts)), _FENCED[term.op][1])


def _binomial(p: Printer, term: Term) -> Box:
    top, bottom = map(p, term.args)
    return call("binomial", top, bottom) if p.plain else Stack(top, bottom, bar=False)


RULES: dict[str, Rule] = {
    **dict.fromkeys(_CALLED, lambda p, term: call(p.written(term.op) or _CALLED[term.op], *map(p, term.args))),
    **dict.fromkeys(_FENCED, _fenced),
    **dict.fromkeys(_RAISED, lambda p, term: superscript(p(term.args[0]), p.written(term.op) or _RAISED[term.op])),
    **dict.fromkeys(("max", "min"), lambda p, term: call(term.op, *map(p, p.typed.operands(term)))),
    **dict.fromkeys(("expect", "expect_given", "cond", "prob"), _expectation),
    **dict.fromkeys(("var", "apply", "named"), _apply),
    "bound": lambda p, term: Glyph(f"#{term.data[0]}", "name"),  # only in a piece cut out of a binder
    "ite": _cases,
    "indicator": lambda p, term: row(p.written("indicator") or Glyph("𝟙"), Fence("{", p.small(term.args[0]), "}")),
    "factorial": lambda p, term: row(p(term.args[0], Level.ATOM), Glyph("!"), level=Level.FACTOR),
    "binomial": _binomial,
    "zero": lambda p, term: number(0),
    "identity": _identity,
    "entry": _entry,
    "table": _table,
    "opnorm": lambda p, term: subscript(Fence("‖", p(term.args[0]), "‖"), Glyph("op", "name")),
}
