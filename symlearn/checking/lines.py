"""A derivation as it was written, and what it states."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING, TypeAlias

from ..kernel.binding import substitute
from ..kernel.build import ONE, TRUE, all_of, eq, flattened
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, Term, node
from ..language.copies import Copying
from ..language.errors import InvalidExpression
from ..language.translator import Translator
from ..records import Operands
from ..status import Status
from ..theories.probability.measurability import components
from .decision import Decision
from .sources import Instance

if TYPE_CHECKING:
    from .scopes import Scope

_FAMILIES = (("eq", "le", "lt"), ("eq", "ge", "gt"), ("iff", "implies"))  # in each, a later relation absorbs an earlier
_SIGNS = {"eq": "=", "le": "≤", "lt": "<", "ge": "≥", "gt": ">", "iff": "⟺", "implies": "⟹", "holds": "holds()"}


Inner: TypeAlias = "Script | Method | None"  # a proof inside an argument; None leaves it to the provers


class Method:
    """The shape of an argument, such as an induction."""

    def __init__(self, written: Iterable[object], proofs: Iterable[Inner]) -> None:
        self.proofs = [proof for proof in proofs if proof]
        self.expressions: list[object] = [expr for expr in written if expr is not None]
        self.expressions += [expr for proof in self.proofs for expr in proof.expressions]


@dataclass(frozen=True)
class Line:
    relation: str
    side: object  # an expression, or the term that was computed
    why: str = ""
    using: tuple[Instance, ...] = ()
    chosen: tuple[Term, Term] | None = None  # a parameter that the line minimises over, and its value
    by: Method | None = None
    order: Iterable[Operands] = field(default=(), compare=False)  # in which the side was typed


def composed(first: str, second: str) -> str:
    """The relation between the ends of two steps."""
    for family in _FAMILIES:
        if first in family and second in family:
            return max(first, second, key=family.index)
    raise InvalidExpression(
        f"a chain with both {_SIGNS[first]} and {_SIGNS[second]} says nothing about its ends: start a new Derivation"
    )


def related(relation: str, left: Term, right: Term) -> Term:
    if relation == "holds":
        return right
    if (left.sort == BOOL) != (relation in ("iff", "implies")):
        advice = (
            "conditions are joined by iff and implies" if left.sort == BOOL else "values are joined by eq, le and so on"
        )
        raise InvalidExpression(f"{_SIGNS[relation]} cannot follow a {left.sort}: {advice}")
    if right.op == "num" and right.data == 0 and left.sort.shape:
        right = node("zero", data=left.sort)
    left, right = (
        node("trace", a) if a.sort.shape == (ONE, ONE) and b.sort.scalar else a
        for a, b in ((left, right), (right, left))
    )
    return eq(left, right) if relation == "iff" else node(relation, left, right)


def read_strings(
    expressions: Sequence[object], given: Sequence[object], translator: Translator
) -> tuple[list[object], tuple[object, ...]]:
    """With terms in place of LaTeX strings."""
    if not any(isinstance(part, str) for part in (*expressions, *given)):
        return list(expressions), tuple(given)
    from ..parsing.strings import without_strings

    return without_strings(expressions, given, translator)


def as_far_as_read(decision: Decision, translator: Translator) -> Decision:
    """A fault is none if a string may mean something else, as one with a function whose name gives it a meaning."""
    variables = decision.statement.variables if decision.statement and decision.finding else ()
    reasons = [translator.other_readings[name] for name in variables if name in translator.other_readings]
    return Decision(Status.UNKNOWN, min(reasons), decision.statement) if reasons else decision


@dataclass(frozen=True)
class Script:
    """The expressions of a derivation, and their terms."""

    start: object
    given: tuple[object, ...]
    lines: tuple[Line, ...] = ()
    scope: Scope | None = None  # if it is part of an argument
    order: Iterable[Operands] = field(default=(), compare=False)  # in which the start and the hypotheses were typed

    @property
    def is_obligation(self) -> bool:
        """Whether it is a claim that an argument needs, and that nobody wrote."""
        return self.scope is not None and isinstance(self.start, Term)

    @property
    def typed(self) -> tuple[Iterable[Operands], ...]:
        return self.order, *(line.order for line in self.lines)

    @cached_property
    def expressions(self) -> list[object]:
        values = [value for line in self.lines for instance in line.using for value in instance.values.values()]
        inner = [expr for line in self.lines if line.by for expr in line.by.expressions]
        return [self.start, *self.given, *(line.side for line in self.lines), *values, *inner]

    @cached_property
    def translator(self) -> Translator:
        return self.scope.translator if self.scope else Translator(self.expressions)

    @cached_property
    def _read(self) -> tuple[list[object], tuple[object, ...]]:
        return read_strings([self.start, *(line.side for line in self.lines)], self.given, self.translator)

    @cached_property
    def sides(self) -> list[Term]:
        written = self._read[0]
        if self.is_obligation:
            return [self.translator.term(self.start)] * 2
        conditions = any(line.relation in ("iff", "implies", "holds") for line in self.lines) or isinstance(
            self.start, bool
        )
        sides = [self.translator.condition(side) if conditions else self.translator.term(side) for side in written]
        for place, line in enumerate(self.lines, 1):
            if line.chosen and any(line.chosen[0] in side.free for side in sides[place + 1 :]):
                raise InvalidExpression(
                    f"{line.chosen[0]} has been minimised over, and cannot appear again: use its value, from .chosen"
                )
        return sides

    @cached_property
    def hypotheses(self) -> tuple[Term, ...]:
        """Those written and those that the symbols carry, the parameters' included."""
        written = self.translator.statement(TRUE, self._read[1]).given
        if self.scope and self.is_obligation:
            return self.scope.given
        implicit = self.translator.implicit(*self.sides, *written)
        if self.scope:
            parts = (part for h in (*implicit, *written) if h not in self.scope.given for part in flattened(h, "and"))
            known = {*self.scope.guards, *(part for h in self.scope.given for part in flattened(h, "and"))}
            own = [part for part in parts if part not in known]
            return tuple(dict.fromkeys([*self.scope.given, *own]))
        stated = [self.start, *self.given, *(line.side for line in self.lines[-1:])]
        whole = self.translator.hidden_integers(stated, self.sides[0], self.sides[-1], *written)
        return tuple(dict.fromkeys([*whole, *implicit, *written]))

    def in_force(self, place: int) -> tuple[Term, ...]:
        """The hypotheses at a line: those about a parameter end once it has been chosen."""
        gone = [line.chosen[0] for line in self.lines[:place] if line.chosen]
        return tuple(hypothesis for hypothesis in self.hypotheses if hypothesis.free.isdisjoint(gone))

    def claim_at(self, place: int) -> Term:
        line, before, after = self.lines[place], self.sides[place], self.sides[place + 1]
        if line.chosen is None:
            return related(line.relation, before, after)
        name, value = line.chosen
        allowed = [substitute(h, {name: value}) for h in self.in_force(place) if name in h.free]
        return all_of([eq(substitute(before, {name: value}), after), after <= before, *allowed])

    def step(self, place: int) -> Statement:
        """What one line alone says."""
        claim = self.claim_at(place)
        return Statement(self.scope.claim(claim) if self.scope else claim, self.in_force(place))

    def relation(self, count: int) -> str:
        """What the first lines say of the start and the side after them."""
        if not (lines := self.lines[:count]):
            return "iff" if self.sides[0].sort == BOOL else "eq"
        return reduce(composed, dict.fromkeys(line.relation for line in lines[1:]), lines[0].relation)

    def barred(self, place: int) -> set[str]:
        """The relations that a line cannot have, since the others go the other way."""
        others = {line.relation for at, line in enumerate(self.lines) if at != place}
        allowed = {relation for family in _FAMILIES if others <= {*family} for relation in family}
        return {relation for family in _FAMILIES for relation in family} - allowed

    def statement_to(self, count: int) -> Statement:
        claim = related(self.relation(count), self.sides[0], self.sides[count])
        gone = frozenset().union(*(components(copying.copy) for copying in self.copies)) - claim.free
        return Statement(
            claim, tuple(hypothesis for hypothesis in self.in_force(count) if hypothesis.free.isdisjoint(gone))
        )

    @cached_property
    def copies(self) -> list[Copying]:
        """The independent copies that only the lines between the ends have. The chain assumes nothing about them."""
        stated = [self.sides[0], self.sides[-1], *self.translator.statement(TRUE, self._read[1]).given]
        kept = frozenset().union(*(term.free for term in (*stated, *self.translator.implicit(*stated))))
        kept |= self.scope.variables if self.scope else frozenset()
        return self.translator.copies(frozenset().union(*(hypothesis.free for hypothesis in self.hypotheses)) - kept)

    @cached_property
    def statement(self) -> Statement:
        return self.statement_to(len(self.lines))
