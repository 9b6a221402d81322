"""Groups that are labelled with a formula, such as $V$ or $J(w)$. The label is printed in their place."""

from itertools import permutations

from ...kernel.build import in_order
from ...kernel.terms import Term
from ..boxes import Box, Fence, Glyph, Row, call
from ..formulas import fenced, tightened
from ..prose import parse
from .context import Printer
from .names import symbol

_MOST_REORDERED = 4


def _label(group: Term) -> Box | None:
    pieces = parse(group.data[1])
    return pieces[0] if len(pieces) == 1 and not isinstance(pieces[0], str) else None


def is_symbol(group: Term) -> bool:
    return _label(group) is not None


def _head(group: Term) -> Box | None:
    """J for the label J(w), and V for V."""
    match label := _label(group):
        case Row(items=(head, Fence(opening="("))):
            return head
    return label


def _signature(group: Term) -> tuple[Box, list[Term]] | None:
    """J and [w] for the label J(w), if the group has such a variable."""
    match label := _label(group):
        case Row(items=(head, Fence(opening="(", inner=inner))):
            written = [
                item for item in (inner.items if isinstance(inner, Row) else [inner]) if item != Glyph(",", "comma")
            ]
            variables = {symbol(name.data[0]): name for name in in_order(group.free)}
            return (head, [variables[item] for item in written]) if all(map(variables.__contains__, written)) else None
    return None if label is None else (label, [])


def letters(term: Term) -> frozenset[Term]:
    """Those that must be known for a symbol to be defined: J(w) needs no w."""
    signature = _signature(term) if term.data[0] == "group" else None
    return term.free.difference(signature[1] if signature else ())


def function_name(p: Printer, function: Term) -> Box | None:
    """J, for w ↦ J(w)."""
    if function.op != "lambda" or function.args[0].op != "named" or function.args[0].data[:1] != ("group",):
        return None
    inner, bound, body = p.enter(function)
    head = _head(body)
    return head if head is not None and written(inner, body) == call(head, inner(bound)) else None


def definitions(p: Printer) -> list[Term]:
    """For each symbol, the group that gives it its meaning, inner ones first. A variable's letter is not taken."""
    found: dict[Box, Term] = {}
    for group in p.having("group"):
        if not group.loose and (signature := _signature(group)) and signature[0] not in p.names.values():
            found.setdefault(signature[0], group)
    return sorted(found.values(), key=lambda group: group.depth)


def written(p: Printer, group: Term) -> Box | None:
    """The label, with what now stands for its arguments. None if the group has been changed in any other way."""
    model = next((other for other in definitions(p) if _head(other) == _head(group)), None)
    if model is None or (signature := _signature(model)) is None:
        return None
    head, parameters = signature
    values: dict[Term, Term] = {}
    if not _matches(model.args[0], group.args[0], parameters, values):
        return None
    return call(head, *(p(values.get(name, name)) for name in parameters)) if parameters else tightened(fenced(head))


def _matches(model: Term, term: Term, parameters: list[Term], values: dict[Term, Term]) -> bool:
    if model in parameters:
        return not term.loose and values.setdefault(model, term) == term
    if model.free.isdisjoint(parameters):
        return model == term
    alike = (model.op, model.data, len(model.args)) == (term.op, term.data, len(term.args))
    commutes = model.op in ("add", "mul") and len(model.args) <= _MOST_REORDERED  # SymPy sorts them after `subs`
    for args in (permutations(term.args) if commutes else [term.args]) if alike else ():
        found = dict(values)
        if all(_matches(a, b, parameters, found) for a, b in zip(model.args, args, strict=True)):
            values.update(found)
            return True
    return False
