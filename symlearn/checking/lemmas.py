"""Lemmas: theorems that the provers find by a pattern, and that are neither listed nor printed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import sympy as sp

from ..kernel.definitions import plain
from ..kernel.errors import work_limit
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.errors import InvalidExpression
from ..language.translator import Translator
from .theorem import Body, Result

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma
    from ..provers.citing.index import Entry


class LibraryLemma(Result):
    def __init__(self, body: Body, title: str, patterns: Sequence[sp.Basic], routine: bool) -> None:
        super().__init__(body, body.__name__.replace("_", "-"), title or body.__name__.replace("_", " "))
        self._patterns, self._routine = patterns, routine

    def _read_patterns(self) -> list[Term]:
        with work_limit(math.inf, apart=True):
            translator = Translator(self._patterns)
            return [plain(translator.term(pattern)) for pattern in self._patterns]

    @cached_property
    def _entry(self) -> Entry:
        from ..provers.citing.index import Entry

        def parts() -> list[Lemma]:
            with work_limit(math.inf, apart=True):
                return self._searchable()

        return Entry(self._read_patterns, parts, self._routine)

    def _proofs(self) -> list[Theorem]:
        """Those that have been asked for."""
        checked = (vars(part).get("_attempted") for part in vars(self).get("parts", ()))
        return [part.proof for part in checked if part and part.proof]


def lemma(*patterns: object, title: str = "", routine: bool = False) -> Callable[[Body], Result]:
    """Make a lemma of a function that returns a Derivation, or a list of them.

    If a course has it in its `LEMMAS`, it is tried wherever all the patterns occur, and proved once it has helped.
    `title` is the reason printed for such a step. A `routine` lemma is tried even in a shallow search.
    """
    if not patterns or not all(isinstance(pattern, sp.Basic) and not pattern.is_Atom for pattern in patterns):
        raise InvalidExpression(
            f"a lemma needs the expressions that call for it, as in @lemma(Dot(u, v)), but got {patterns!r}"
        )
    return lambda body: LibraryLemma(body, title, patterns, routine)
