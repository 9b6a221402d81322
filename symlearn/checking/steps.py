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
    """A line of a derivation: its `relation`, such as "le", its `status`, `why` it holds, and else its `failure`."""

    def __init__(self, record: records.Step, translator: Translator, adopt: Callable[..., Derivation]) -> None:
        """`adopt` makes a derivation of a chain that is checked already, and of its proof."""
        self._record, self._translator, self._adopt = record, translator, adopt
        self.relation, self.status, self.failure = record.relation, record.status, record.failure

    @property
    def why(self) -> str:
        """The author's reason, or else what its proof rests on, unless it cites a result or has an argument."""
        return _as_text(self._record.reason)

    @property
    def objection(self) -> str:
        """What is wrong with the author's reason. It is empty unless that names a fact which does not give the step."""
        return _as_text(self._record.objection)

    def open(self) -> Derivation:
        """The step in the lines that a student would write, each checked, and each with its reason."""
        from .reasons.explanation import Explanation

        explanation = self._record.explanation
        if not isinstance(explanation, Explanation):
            raise InvalidExpression(f"only a step that has a proof can be opened, and this one is {self.status}")
        return self._adopt(explanation.lines(self._record), explanation.proof)

    @property
    def branches(self) -> dict[str, tuple[Step, ...]]:
        """The steps of each part of the argument that proves it, by the name of the part, such as "case 2"."""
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
