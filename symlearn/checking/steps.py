"""One checked line of a derivation, as the user sees it."""

from typing import Any

from .. import records
from ..language.translator import Translator


class Step:
    """A line of a derivation: its `relation`, such as "le", its `status`, `why` it holds, and else its `failure`."""

    def __init__(self, record: records.Step, translator: Translator) -> None:
        self._record, self._translator = record, translator
        self.relation, self.status, self.why, self.failure = record.relation, record.status, record.why, record.failure

    @property
    def branches(self) -> dict[str, tuple["Step", ...]]:
        """The steps of each part of the argument that proves it, by the name of the part, such as "case 2"."""
        return {
            branch.label: tuple(Step(step, self._translator) for chain in branch.chains for step in chain.steps)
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
