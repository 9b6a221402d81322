"""A confirmed counterexample."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ..exact import Instance, Judgement, Ruling, judge
from ..instances.numbers import literal
from ..kernel.binding import apply, transform
from ..kernel.definedness import defined, domain
from ..kernel.definitions import definition
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..status import Status


@dataclass(frozen=True)
class Finding:
    """At this instance the hypotheses hold, and the claim is false or has no value. The kernel evaluated both."""

    statement: Statement
    instance: Instance
    judgement: Judgement
    named_laws: tuple[Term, ...] = ()  # what is so of the variables whose means were worked out of the statement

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
