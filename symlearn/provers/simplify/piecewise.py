"""abs, max, min, indicators and case distinctions: take the branch if it is known, else a standard form."""

from ...kernel import logic
from ...kernel.build import ZERO, eq, times
from ...kernel.terms import Term, node, num
from ...kernel.theorem import Theorem
from ..algebra import gap, is_comparison, monomials, opaque, primitive
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, follows, need, right


def _branch(context: Context, term: Term) -> Theorem:
    both = logic.branches(term)
    for position in (0, 1):
        case = logic.conjunct(both, position)
        if condition := context.holds(case.conclusion.args[0]):
            return logic.modus_ponens(case, condition)
    raise Stuck


def _distinction(context: Context, term: Term) -> Theorem:
    condition, then, otherwise = term.args
    if (known := attempt(_branch, context, term)) or then.op != "num" or otherwise.op != "num":
        return known or logic.rewrite(term)
    return follows(eq(term, otherwise + (then - otherwise) * node("indicator", condition)), condition)


def _unfolded(context: Context, term: Term) -> Theorem:
    unfolded = logic.unfold(term)
    return chain(unfolded, _branch(context, right(unfolded)))


def _extreme(context: Context, term: Term) -> Theorem:
    a, b = term.args
    for low, high in ((a, b), (b, a)):
        if order := context.holds(low <= high):
            return follows(eq(term, high if term.op == "max" else low), order, a, b)
    need(b.order < a.order)
    return follows(eq(term, node(term.op, b, a)), a, b)


def _abs(context: Context, term: Term) -> Theorem:
    (x,) = term.args
    for sign, value in ((x >= 0, x), (x <= 0, -x)):
        if fact := context.holds(sign):
            return follows(eq(term, value), fact, x)
    content, rest = primitive(x)
    (_, powers), *others = monomials(rest)
    sizes = [node("abs", rest)] if others else [node("abs", atom) ** k for atom, k in powers]
    need(content != 1 or (not others and powers != [(x, 1)]))
    return follows(eq(term, times([num(abs(content)), *sizes])))


def _of_extremes(low: Term, high: Term) -> Term | None:
    """The indicator of low ≤ high by those of simpler events, if a side is a max or a min."""
    if low.op in ("max", "min"):
        events, both = [part <= high for part in low.args], low.op == "max"
    elif high.op in ("max", "min"):
        events, both = [low <= part for part in high.args], high.op == "min"
    else:
        return None
    a, b = (node("indicator", event) for event in events)
    return a * b if both else a + b - a * b


def _indicator(context: Context, term: Term) -> Theorem:
    (event,) = term.args
    if event.op == "not":
        return follows(eq(term, 1 - node("indicator", *event.args)), *event.args)
    if event.op == "and":
        return follows(eq(term, times(node("indicator", part) for part in event.args)), *event.args)
    if event.op == "or" and len(event.args) == 2 and event.random:
        return follows(eq(term, 1 - times(1 - node("indicator", part) for part in event.args)), *event.args)
    if event.op == "lt":
        return follows(eq(term, 1 - node("indicator", event.args[1] <= event.args[0])), *opaque(*event.args))
    if event.op == "le" and (both := _of_extremes(*event.args)) is not None:
        return follows(eq(term, both))
    if is_comparison(event):
        content, difference = primitive(gap(event))
        standard = node(event.op, *((difference, ZERO) if content < 0 and event.op != "eq" else (ZERO, difference)))
        if standard != event:
            return follows(eq(term, node("indicator", standard)))
    return _unfolded(context, term)


STEPS = {"ite": _distinction, "sign": _unfolded, "max": _extreme, "min": _extreme, "abs": _abs, "indicator": _indicator}
