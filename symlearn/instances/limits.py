"""What one fact asks of a variable's values. A `sketch` keeps to it as it draws them."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ..kernel.build import index_range, total
from ..kernel.definitions import bare
from ..kernel.terms import INT, REAL, Term, node, num
from .hypotheses import INDEX, ORDERS, Fact, ascending, head
from .recurrences import recurrence

WHOLE_VALUE = ("equal", "ball", "sphere", "condition")  # the kinds that speak of a matrix, and not of each entry


class Limit(NamedTuple):
    """The kinds are:

    - low, high, among, equal: the value is above, below, one of, or equal to the terms;
    - edge: a hypothesis is tight at the term, so that it is worth taking often;
    - faces: each of two terms is the value on half the faces of a fair die;
    - ball, sphere: the norm is at most, or just, the term;
    - condition: the term is a formula, and a value that makes it false is drawn again.
    """

    kind: str
    terms: tuple[Term, ...]
    strict: bool = False
    guards: tuple[Term, ...] = ()
    shift: int | None = None  # the terms' bound variable is the sequence's index less this

    @property
    def at_one_index(self) -> bool:
        return any(guard.op == "eq" for guard in self.guards)


Limits = Iterator[tuple[Term, Limit]]  # each with what it limits: a variable, or a value of a function


def _bounds(fact: Fact) -> Limits:
    if fact.formula.op in ORDERS:
        low, high = map(bare, ascending(fact.formula))
        strict = fact.formula.op in ("lt", "gt")
        yield high, Limit("low", (low,), strict)
        if low.op == "abs":
            yield low.args[0], Limit("low", (-high,), strict)
        yield low.args[0] if low.op == "abs" else low, Limit("high", (high,), strict)


def _options(fact: Fact) -> Limits:
    """x = a or x = b; and a term of a sequence that is stated."""
    options = fact.formula.args if fact.formula.op == "or" else (fact.formula,)
    if all(option.op == "eq" for option in options) and recurrence(fact) is None:
        for side in (0, 1):
            target, values = bare(options[0].args[side]), tuple(option.args[1 - side] for option in options)
            if len({option.args[side] for option in options}) == 1 and (options[1:] or target.op == "apply"):
                yield target, Limit("among" if options[1:] else "equal", values)


def _recurrence(fact: Fact) -> Limits:
    if found := recurrence(fact):
        yield found.latest, Limit("equal" if fact.formula.op == "eq" else "edge", (found.value,))


def _uniform_bound(fact: Fact) -> Limits:
    """A number that bounds a formula at every index, as a margin does, is best its least or greatest value."""
    if fact.formula.op not in ORDERS or len(fact.guards) != 1 or index_range(INDEX, fact.guards[0]) is None:
        return
    low, high = map(bare, ascending(fact.formula))
    for name, term, kind, op in ((low, high, "high", "inf"), (high, low, "low", "sup")):
        follows = head(term.args[0] if term.op == "abs" else term).op == "var"  # then the sequence keeps to the number
        if name.op == "var" and name.sort == REAL and term.loose == 1 and name not in term.free and not follows:
            extreme = node(op, *(node("lambda", body, data=INT) for body in (term, fact.guards[0])))
            yield name, Limit(kind, (extreme,), fact.formula.op in ("lt", "gt"))
            yield name, Limit("edge", (extreme,))


def _norm(fact: Fact) -> Limits:
    op = fact.formula.op
    sides = [ascending(fact.formula)] if op in ORDERS else [fact.formula.args, fact.formula.args[::-1]] * (op == "eq")
    for size, radius in (map(bare, pair) for pair in sides):
        if size.op == "pow" and size.args[1] == num(2):
            size, radius = size.args[0], radius ** Fraction(1, 2)
        if size.op == "norm" and (op == "eq" or radius.op != "var" or size.random):  # or else the radius follows
            inside = radius * Fraction(9, 10) if op in ("lt", "gt") else radius
            yield bare(size.args[0]), Limit("sphere" if op == "eq" else "ball", (inside,))


def _spectrum(fact: Fact) -> Limits:
    """L I − A is semidefinite if L is at least the operator norm of a symmetric A."""
    if fact.formula.op in ("positive_semidefinite", "positive_definite") and fact.formula.args[0].op == "add":
        parts = fact.formula.args[0].args
        for part in (part for part in parts if part.op == "scale" and part.args[1].op == "identity"):
            size = node("opnorm", total((other for other in parts if other != part), part.sort))
            yield part.args[0], Limit("low", (size,), fact.formula.op == "positive_definite")
            yield part.args[0], Limit("edge", (size,))


READERS: list[Callable[[Fact], Limits]] = [_bounds, _options, _recurrence, _uniform_bound, _norm, _spectrum]
