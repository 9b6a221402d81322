"""One checked line of a derivation, as the user sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import records
from ..language.errors import InvalidExpression
from ..language.translator import Translator

if TYPE_CHECKING:
    from .derivation import Derivation


class Step:
    """One checked line of a derivation.

    It has its `relation`, such as `"le"`, and its `status`. If it is not proved, `failure` says why.
    """

    def __init__(self, record: records.Step, translator: Translator, adopt: Callable[..., Derivation]) -> None:
        """`adopt` makes a derivation of a chain that is checked already, and of its proof."""
        self._record, self._translator, self._adopt = record, translator, adopt
        self.relation, self.status, self.failure = record.relation, record.status, record.failure

    @property
    def why(self) -> str:
        """The author's reason, or else what the main line of the proof rests on.

        No reason is drawn from the proof of a step that cites a result or has an argument.
        """
        return _as_text(self._record.reason)

    @property
    def objection(self) -> str:
        """What is wrong with the author's reason, or an empty string. It does not change the status.

        A reason is checked where it names a theorem or lemma, a common idea such as independence, or a formula. So is a
        theorem in `using=` that the proof did not need. There is an objection only if the step lacks what the fact is
        about, the fact was tried and gave no proof, or the formula has a counterexample. So a wrong reason can pass,
        above all a name with many forms, such as Cauchy–Schwarz.
        """
        return _as_text(self._record.objection)

    def open(self) -> Derivation:
        """A `Derivation` of the step in the lines that a student would write, each checked by the kernel.

        It raises `InvalidExpression` if the step has no proof.
        """
        from .reasons.explanation import Explanation

        explanation = self._record.explanation
        if not isinstance(explanation, Explanation):
            raise InvalidExpression(f"only a step that has a proof can be opened, and this one is {self.status}")
        return self._adopt(explanation.lines(self._record), explanation.proof)

    @property
    def branches(self) -> dict[str, tuple[Step, ...]]:
        """A dict from each part of the step's argument, such as `"case 2"`, to the steps of that part."""
        return {
            branch.label: tuple(Step(step, self._translator, self._adopt) for x in branch.chains for step in x.steps)
            for branch in self._record.branches
            if branch.chains
        }

    @property
    def side(self) -> Any:
        """What stands to the right of the relation, as a SymPy expression."""
        return self._translator.sympy(self._record.side)

    @property
    def claim(self) -> Any:
        """What this line alone says, as a SymPy condition."""
        return self._translator.sympy(self._record.statement.claim)

    def __repr__(self) -> str:
        return f"<Step {self.status}: {self.claim}>"


def _as_text(wording: records.Wording) -> str:
    """With each formula between dollar signs, as an author writes it."""
    from ..render.latex import latex

    return "".join(piece if isinstance(piece, str) else f"${latex(piece).strip()}$" for piece in wording)
