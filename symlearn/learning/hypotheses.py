"""Why each hypothesis is there: drop it, and look for a counterexample."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..checking.allowance import Allowance, require_timeout
from ..checking.derivation import Derivation
from ..checking.inner import decision_of, lemmas_of, script_of
from ..checking.registry import catalogue, library
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..kernel.binding import transform
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..language.errors import InvalidExpression
from ..language.sizes import size_conventions
from ..language.translator import Translator
from ..sampling.formulas import pieces
from ..sampling.options import whole
from ..status import Status

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma

_REVERSED = {"ge": "le", "gt": "lt"}


def _ascending(formula: Term) -> Term:
    """So that X ≥ 0 and 0 ≤ X are one hypothesis."""

    def turned(part: Term, *_: object) -> Term | None:
        return node(_REVERSED[part.op], *map(_ascending, part.args[::-1])) if part.op in _REVERSED else None

    return transform(formula, turned)


def _text(formula: Term) -> str:
    from ..render.text import text

    return text(formula)


@dataclass(frozen=True)
class Dropped:
    """What becomes of a theorem without one hypothesis.

    `hypothesis` is the SymPy condition, `text` is the same in words, and `verdict` is on the theorem without it.
    """

    hypothesis: Any  # a SymPy condition
    text: str  # the same in words, by which `drop` can name it
    verdict: Verdict

    @property
    def needed(self) -> bool | None:
        """`True` if there is a counterexample without it, `False` if there is a proof, and otherwise `None`."""
        if self.verdict.status.is_fault:
            return True
        return False if self.verdict else None

    def __str__(self) -> str:
        verdict, statement = self.verdict, decision_of(self.verdict).statement
        if verdict:
            return f"Without {self.text}: proved all the same"
        claim = "the claim" if statement is None else _text(statement.claim)
        return f"Without {self.text}: {claim} is {verdict.status}\n    {verdict.reason}"


class DropReport(tuple[Dropped, ...]):
    """One entry for each hypothesis."""

    def __repr__(self) -> str:
        return "\n".join(map(str, self)) or "There is no hypothesis to drop."


class _Subject:
    """A theorem or a derivation, by its parts."""

    def __init__(self, source: object, timeout: float | None, seed: int) -> None:
        require_timeout(timeout)
        found = catalogue[source] if isinstance(source, str) else source
        if not isinstance(found, Result | Derivation):
            raise InvalidExpression(
                f"expected a theorem, its name or a Derivation, not {source!r}: "
                "for a single claim, write Derivation(claim, given).holds()"
            )
        self.parts = found.parts if isinstance(found, Result) else (found,)
        self.timeout, self.seed = timeout, whole("seed", seed, 0)

    @cached_property
    def hypotheses(self) -> dict[Term, tuple[Term, Translator]]:
        """Each as it is written, with the translator of its part."""
        found: dict[Term, tuple[Term, Translator]] = {}
        for script in (script_of(part) for part in self.parts):
            statement = script.statement
            fixed = size_conventions(statement.claim, *statement.given)
            for piece in (piece for given in statement.given if given not in fixed for piece in pieces(given)):
                found.setdefault(_ascending(piece), (piece, script.translator))
        return found

    def named(self, hypothesis: object) -> list[Term]:
        """The pieces that a condition is made of, or the one whose text has these words."""
        texts = {key: _text(piece) for key, (piece, _) in self.hypotheses.items()}
        if isinstance(hypothesis, str):
            exact = [key for key, text in texts.items() if text == hypothesis]
            keys = exact or [key for key, text in texts.items() if hypothesis in text]
            if len(keys) > 1:
                raise InvalidExpression(f"{hypothesis!r} could mean any of: {'; '.join(texts[key] for key in keys)}")
        else:
            expressions = [expr for part in self.parts for expr in script_of(part).expressions]
            keys = list(map(_ascending, pieces(Translator([*expressions, hypothesis]).condition(hypothesis))))
        if not keys or not texts.keys() >= set(keys):
            listed = "; ".join(texts.values()) or "none"
            raise InvalidExpression(f"{hypothesis} is not a hypothesis that can be dropped here; those are: {listed}")
        return keys

    def without(self, keys: list[Term]) -> Verdict:
        """The weakest verdict on the parts that had these hypotheses."""
        from ..checking.inquiry import Inquiry

        allowance = Allowance(self.timeout)
        inquiries = {
            Inquiry(weaker, library=partial(_knowing, part), seed=self.seed): script_of(part).translator
            for part in self.parts
            if (weaker := _weakened(script_of(part).statement, keys)) != script_of(part).statement
        }
        for effort in (1, 2):
            for inquiry in inquiries:
                with allowance.share(0.7 / len(inquiries)):
                    inquiry.search.run(effort)
                if inquiry.search.finding and inquiry.search.finding.status is Status.REFUTED:
                    return Verdict(inquiry.decision(), inquiries[inquiry])
        if not any(inquiry.search.finding for inquiry in inquiries):
            for done, inquiry in enumerate(inquiries):
                inquiry.run(allowance.part(1 / (len(inquiries) - done)))
        faulty = [inquiry for inquiry in inquiries if inquiry.search.finding]
        verdicts = (Verdict(inquiry.decision(), inquiries[inquiry]) for inquiry in faulty or inquiries)
        return min(verdicts, key=lambda verdict: list(Status).index(verdict.status))

    def each(self) -> Iterator[Dropped]:
        for key, (piece, translator) in self.hypotheses.items():
            yield Dropped(translator.sympy(piece), _text(piece), self.without([key]))


def _knowing(part: Derivation, rest: bool) -> list[Lemma]:
    """With the part itself, which settles the matter if its other hypotheses imply the one dropped."""
    return library(rest) if rest else [*lemmas_of(part), *library(rest)]


def _weakened(statement: Statement, keys: list[Term]) -> Statement:
    given = []
    for hypothesis in statement.given:
        parts = pieces(hypothesis)
        kept = [piece for piece in parts if _ascending(piece) not in keys]
        given += [hypothesis] if kept == parts else kept
    return Statement(statement.claim, tuple(given))


def drop(theorem: object, hypothesis: object, *, timeout: float | None = None, seed: int = 0) -> Verdict:
    """Check a theorem without one of its hypotheses, and return the `Verdict`.

    `theorem` is a theorem, its name or a derivation. `hypothesis` is a condition, or words from its text that fit no
    other. Each conjunct counts as a hypothesis, and so does each fact that a symbol or a learning object carries. That
    a matrix has at least one row cannot be dropped.

    >>> sl.drop("markov", sl.RandomVariable("X") >= 0).status
    'refuted'
    """
    subject = _Subject(theorem, timeout, seed)
    return subject.without(subject.named(hypothesis))


def drop_each(theorem: object, *, timeout: float | None = None, seed: int = 0) -> DropReport:
    """Apply `drop` to each hypothesis in turn, and return a tuple of `Dropped`. The `timeout` is for each."""
    return DropReport(_Subject(theorem, timeout, seed).each())
