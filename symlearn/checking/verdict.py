"""The answer to a claim."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from ..kernel.build import TRUE, flattened
from ..language.translator import Translator
from ..status import Status
from .counterexample import Counterexample
from .decision import Decision

_VOID = (
    "SymPy had already made a hypothesis True, as it does Ne(w, 0) for a matrix and a < oo for a number: "
    "if it was needed, write it with evaluate=False, or state a bound"
)


def _may_lack_a_hypothesis(decision: Decision) -> bool:
    """Whether the fault is of a kind that such a hypothesis would have ruled out."""
    if not decision.finding:
        return False
    return decision.status is Status.UNDEFINED or any(name.sort.shape for name in decision.finding.statement.variables)


class Verdict:
    """What was found out about a claim. It is truthy only if the claim is proved."""

    def __init__(self, decision: Decision, translator: Translator | None = None) -> None:
        self._decision, self._translator = decision, translator or Translator()
        if self._translator.has_void_hypothesis and _may_lack_a_hypothesis(decision):
            self._decision = replace(decision, reason=f"{decision.reason.rstrip('.')}. {_VOID}")

    @property
    def status(self) -> Status:
        """The `Status`, which can be compared with a string such as `"proved"`."""
        return self._decision.status

    @property
    def reason(self) -> str:
        """The counterexample, the term without a value, or why there is no proof."""
        return self._decision.reason

    @property
    def suggestion(self) -> str | None:
        """A small edit after which a refuted or undefined claim is proved, or `None`.

        It is looked for when first asked. The edits tried are the missing hypothesis, strictness, direction, a
        transpose, a sign, a factor, a square, an off-by-one, and one more hypothesis.
        """
        return self._decision.suggestion

    @property
    def claim(self) -> Any:
        """The claim as it reached symlearn, as a SymPy condition, or `None` if it could not be read."""
        statement = self._decision.statement
        return statement and self._translator.sympy(statement.claim)

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses as SymPy conditions, including those that the symbols carry."""
        statement = self._decision.statement
        return tuple(map(self._translator.sympy, statement.given)) if statement else ()

    @property
    def finite_means(self) -> tuple[Any, ...]:
        """The hypotheses that nobody wrote: that the expectations in the statement are finite."""
        statement = self._decision.statement
        parts = flattened(statement.finite_means, "and") if statement else ()
        return tuple(self._translator.sympy(part) for part in parts if part != TRUE)

    @cached_property
    def counterexample(self) -> Counterexample | None:
        """The `Counterexample` at which the claim is false or has no value, or `None`."""
        finding = self._decision.finding
        return Counterexample(finding, self._translator) if finding else None

    @property
    def instances(self) -> int:
        """How many instances of the hypotheses were found at which the claim holds."""
        return self._decision.instances

    @property
    def rules(self) -> tuple[str, ...]:
        """The kernel rules that the proof rests on."""
        return self._decision.proof.rules if self._decision.proof else ()

    @property
    def cites(self) -> tuple[object, ...]:
        """The theorems and derivations that the proof uses."""
        return self._decision.cites

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The names of the theorems on trust from which the claim follows, directly or through others."""
        return self._decision.rests_on

    def __bool__(self) -> bool:
        return bool(self._decision)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.notebook import bundle

        return bundle(self._decision)

    def __str__(self) -> str:
        from ..render.terminal import statement_text

        statement, explanation = self._decision.statement, self._decision.explanation
        echo = f"\n{statement_text(statement)}" if statement else ""
        return f"{self.status}{': ' if explanation else ''}{explanation}{echo}"

    def __repr__(self) -> str:
        return f"<Verdict {self.status}{': ' if self.reason else ''}{self.reason}>"
