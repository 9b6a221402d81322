"""A confirmed counterexample, and how to say it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from ..exact import Instance, Judgement, Ruling, judge
from ..exact.matrices import entries
from ..exact.reals import Real
from ..exact.signals import Value
from ..kernel.binding import apply, transform
from ..kernel.definedness import defined, domain
from ..kernel.definitions import definition
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..render.text import text
from ..status import Status
from .numbers import literal, simplified
from .survey import bare
from .wording import describe, roll, shown


@dataclass(frozen=True)
class Finding:
    """At this instance the hypotheses hold, and the claim is false or has no value. The kernel evaluated both."""

    statement: Statement
    instance: Instance
    judgement: Judgement

    @property
    def status(self) -> Status:
        return Status.REFUTED if self.judgement.ruling is Ruling.FAILS else Status.UNDEFINED

    @cached_property
    def term(self) -> Term:
        """The part of the claim that is false, or the innermost term that has no value."""
        term, values = self.judgement.term, [literal(value) for value in self.judgement.bindings]
        assert term is not None
        if any(value is None or not value.sort.scalar for value in values[: term.loose]):
            return self.statement.claim if self.judgement.whole is None else self.judgement.whole

        def visit(part: Term, level: int, _: bool) -> Term | None:
            if part.loose <= level:
                return part
            return values[part.data[0] - level] if part.op == "bound" else None

        return transform(term, visit)

    @property
    def missing(self) -> Term | None:
        """A hypothesis under which that term would have a value; None if the claim is false."""
        term, whole = self.judgement.term, self.judgement.whole
        if term is None or whole is None:
            return None
        if term.op == "expect_given" and not term.loose:
            return node("prob", term.args[1]) > 0
        if not term.loose:
            limit = definition(term) if term.op == "series" else None
            return domain(term if limit is None else limit)
        if whole.op in ("derivative", "gradient"):
            at_point = defined(apply(*whole.args))
            if judge(Statement(at_point), self.instance).ruling is Ruling.FAILS:
                return at_point
        return defined(whole)

    def describe(self) -> str:
        """In plain words, such as: n = 2; Z is 0 or 2, each with probability 1/2: left 1/2, right 1/4."""
        place = "; ".join(filter(None, [describe(self.instance, self.statement), self._outcome()]))
        return f"{place}: {self._fault()}" if place else self._fault()

    def _outcome(self) -> str:
        """Where a random claim fails."""
        rolls = [roll(law, index, face) for law, index, face in self.judgement.rolls if len(law.atoms) > 1]
        return f"when {' and '.join(rolls)}" if rolls else ""

    def _fault(self) -> str:
        if self.missing is not None:
            return f"{text(self.term)} has no value. Missing hypothesis: {text(self.missing)}"
        sides, claim = list(map(simplified, self.judgement.sides)), bare(self.statement.claim)
        part = "" if self.term == claim else f"{text(self.term)} fails, with "
        if not sides or not all(map(_is_fixed, sides)):
            return f"it is false that {text(self.term)}"
        digits = next((k for k in (6, 12, 24, 48) if shown(sides[0], k) != shown(sides[1], k)), 6)
        return f"{part}left {shown(sides[0], digits)}, right {shown(sides[1], digits)}"


def _is_fixed(value: Value) -> bool:
    """Whether it is one number or matrix, and does not stand for all the values of a bound variable."""
    return all(type(x) in (fmpq, Real) for x in entries(value))
