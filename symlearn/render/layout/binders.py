"""Operators that bind a variable: sums, infima, derivatives, limits and integrals."""

from ...kernel.binding import apply
from ...kernel.build import ONE, TRUE, ZERO
from ...kernel.terms import INT, OPERATORS, Term
from ...theories.integrals.intervals import EXISTENCE, INTEGRALS, Interval
from ..boxes import (
    TIMES,
    Box,
    Fence,
    Glyph,
    Level,
    Row,
    Script,
    Stack,
    at_least,
    call,
    edge,
    listed,
    parens,
    related,
    row,
    subscript,
    words,
)
from .arithmetic import quotient, reindexed, shifted
from .context import Printer, Rule
from .definitions import itself
from .logic import counted, integer_range, member, ranging, space
from .names import suggests_an_integer

INFINITY = Glyph("∞")
_D = Glyph("d", "name")
_SIGNS = {"sum": Glyph("Σ"), "series": Glyph("Σ"), "product": Glyph("Π")}


def governing(operator: Box, body: Box) -> Box:
    return row(operator, TIMES, at_least(Level.OPEN, body), level=Level.OPEN)


def _over_range(p: Printer, term: Term) -> Box:
    function, low, *high = term.args
    inner, index, _ = p.enter(function)
    shift = counted(p, function, low)
    start = related(inner(index), "=", p.small(shifted(low, shift)))
    end = p.small(shifted(high[0], shift)) if high else INFINITY
    operator = Script(_SIGNS.get(term.op) or Glyph(term.op, "function"), start, end)
    return governing(operator, inner(reindexed(function, index, shift)))


def _extremum(p: Printer, term: Term) -> Box:
    inner, bound, body = p.enter(term.args[0])
    among = apply(term.args[1], bound)
    name = {"inf": "min", "sup": "max"}.get(term.op, term.op) if integer_range(bound, among) else term.op
    if (ends := integer_range(bound, among)) and name != term.op and counted(p, term.args[0], ends[0]):
        among, body = (ONE <= bound) & (bound <= shifted(ends[1], 1)), reindexed(term.args[0], bound, 1)
    values = ranging(inner.small, bound, among, Glyph(":", "relation"))
    return governing(Script(Glyph(name, "function"), values), inner(body))


def _differentiated(p: Printer, term: Term) -> tuple[Printer, Term, Term]:
    """As `enter`, but where the point is a variable, it serves as the variable of differentiation."""
    function, point = term.args
    if point.op == "var" and point not in function.free and not point.random:
        return p, point, apply(function, point)
    return p.enter(function)


def _is_scaled(box: Box) -> bool:
    """Whether it is a fraction times something, of which a derivative might seem to take the fraction alone."""
    return isinstance(box, Row) and box.level >= Level.OPEN and isinstance(edge(box, 0), Stack)


def _takes_no_other_vector(function: Term) -> bool:
    """∇f(v, w) would not say in which argument."""
    while function.op == "apply" and function.args[1].sort.scalar:
        function = function.args[0]
    return function.op == "var"


def _derivative(p: Printer, term: Term) -> Box:
    if term.op == "gradient" and _takes_no_other_vector(itself(term.args[0])):
        return row(Glyph("∇"), p(apply(*term.args)), level=Level.FACTOR)
    inner, bound, body = _differentiated(p, term)
    name = inner(bound)
    operator = subscript(Glyph("∇"), name) if term.op == "gradient" else quotient(p, _D, row(_D, name))
    function = inner(body)
    slope = governing(at_least(Level.FACTOR, operator), parens(function) if _is_scaled(function) else function)
    if bound == term.args[1]:
        return slope
    # A power on the bracket itself would read as an upper limit.
    return row(Script(Fence("[", slope, "]"), related(name, "=", p.small(term.args[1]))), level=Level.FACTOR)


def _differentiable(p: Printer, term: Term) -> Box:
    inner, bound, body = _differentiated(p, term)
    if bound == term.args[1]:
        return row(inner(body, Level.SUM), words(f"is {term.op} in"), p(bound), level=Level.RELATION)
    point = related(inner(bound), "=", p(term.args[1]))
    return row(inner(body, Level.SUM), words(f"is {term.op} at"), point, level=Level.RELATION)


def _closed(p: Printer, term: Term) -> Box:
    return row(p(itself(term.args[0]), Level.SUM), words("is closed"), level=Level.RELATION)


def _approach(p: Printer, term: Term) -> tuple[Printer, Box, Term]:
    inner, bound, body = p.enter(term.args[0])
    if term.data in ("oo", "-oo"):
        target = INFINITY if term.data == "oo" else row(Glyph("−"), INFINITY)
        approach = related(inner(bound), "→", target)
        # sin(πn) has a limit along the integers, and none along the reals.
        evident = (bound.sort == INT) == suggests_an_integer(inner(bound))
        return inner, approach if evident else listed(approach, member(inner, bound)), body
    return inner, related(inner(bound), {"+": "↓", "-": "↑", "+-": "→"}[term.data], p.small(term.args[1])), body


def _limit(p: Printer, term: Term) -> Box:
    inner, approach, body = _approach(p, term)
    return governing(Script(Glyph("lim", "function"), approach), inner(body))


def _eventually(p: Printer, term: Term) -> Box:
    inner, approach, body = _approach(p, term)
    return row(inner(body, Level.RELATION), words("eventually as"), approach, level=Level.QUANTIFIED)


def _integral(p: Printer, term: Term) -> Box:
    low, high = Interval.of(term)
    inner, bound, body = p.enter(term.args[0])
    below = row(Glyph("−"), INFINITY) if low is None else p.small(low)
    sign = Script(Glyph("∫"), below, INFINITY if high is None else p.small(high))
    return row(sign, TIMES, inner(body, Level.QUOTIENT), TIMES, row(_D, inner(bound)), level=Level.OPEN)


def _lambda(p: Printer, term: Term) -> Box:
    inner, bound, body = p.enter(term)
    if body.sort.kind == "bool":
        if body == TRUE:
            return space(p, bound.sort)
        if body.op == "exists" and body.args[0].data != INT:  # the values of a formula
            within, parameter, said = inner.enter(body.args[0])
            if said.op == "eq" and said.args[0] == bound and bound not in said.args[1].free:
                return Fence("{", related(within(said.args[1]), ":", member(within, parameter)), "}")
        name = inner(bound) if bound.sort.kind == "function" else member(inner, bound)
        return Fence("{", related(name, ":", inner(body)), "}")
    return row(inner(bound), Glyph("↦", "relation"), inner(body), level=Level.QUANTIFIED)


def _comprehension(p: Printer, term: Term) -> Box:
    shift = counted(p, None, ZERO)
    outer, i, _ = p.enter(term.args[0])
    columns = apply(term.args[0], shifted(i, -shift))
    inner, j, _ = outer.enter(columns)
    entries = Fence("[", inner(apply(columns, shifted(j, -shift))), "]")
    sizes = [
        related(inner(index), "≤" if shift else "<", p.small(size))
        for index, size in zip((i, j), term.sort.shape, strict=True)
    ]
    return subscript(subscript(entries, sizes[0]), sizes[1])


def by_name(p: Printer, term: Term) -> Box:
    """An operator without a rule: like a sum, like a supremum, or as a call."""
    rule = {"lambda int int": _over_range, "lambda lambda": _extremum}.get(OPERATORS[term.op].takes)
    return rule(p, term) if rule else call(term.op, *map(p, term.args))


def _exists(rule: Rule) -> Rule:
    return lambda p, term: row(rule(p, term), words("exists"), level=Level.RELATION)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("sum", "product", "series"), _over_range),
    **dict.fromkeys(("inf", "sup"), _extremum),
    **dict.fromkeys(("derivative", "gradient"), _derivative),
    **dict.fromkeys(("differentiable", "continuous"), _differentiable),
    "closed": _closed,
    "limit": _limit,
    "converges": _exists(_limit),
    "grows": lambda p, term: related(_limit(p, term), "=", INFINITY),
    "falls": lambda p, term: related(_limit(p, term), "=", row(Glyph("−"), INFINITY)),
    "eventually": _eventually,
    **dict.fromkeys(INTEGRALS, _integral),
    **dict.fromkeys(EXISTENCE, _exists(_integral)),
    "lambda": _lambda,
    "matrix": _comprehension,
}
