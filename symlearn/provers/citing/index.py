"""The library of lemmas, as the provers are handed it: each lemma under the operators of its patterns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...kernel.terms import Term
from ..algebra import RING_OPERATORS, operators

if TYPE_CHECKING:
    from .citations import Lemma

# A term may match a pattern without having these.
_INESSENTIAL = {*RING_OPERATORS, "pow", "var", "bound", "apply", "lambda", "le", "lt", "ge", "gt", "and", "not"}


def may_match(pattern: Term, term: Term) -> bool:
    return pattern.op == term.op and operators(pattern) - _INESSENTIAL <= operators(term)


@dataclass(frozen=True, eq=False)
class Entry:
    """Its statement is not built until each pattern has a likely term, nor proved until an instance has helped."""

    read_patterns: Callable[[], Sequence[Term]]
    parts: Callable[[], Sequence[Lemma]]
    routine: bool  # whether it is tried before depth 2

    @cached_property
    def patterns(self) -> Sequence[Term]:
        return self.read_patterns()


Index = Callable[[], Sequence[Entry]]
