"""Lemmas: theorems that the provers find by a pattern, and that are neither listed nor printed."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from traceback import walk_stack
from typing import TYPE_CHECKING

import sympy as sp

from ..kernel.definitions import plain
from ..kernel.errors import work_limit
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.errors import InvalidExpression
from ..language.translator import Translator
from ..language.written.intake import as_sympy_leaves_it
from .theorem import Body, Result

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma
    from ..provers.citing.index import Entry

_FRAMES = 1_000


@contextmanager
def _apart() -> Iterator[None]:
    """With work and stack of its own, so that the outcome does not depend on which search came to need it first."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, sum(1 for _ in walk_stack(None)) + _FRAMES))
    try:
        with work_limit(math.inf, apart=True):
            yield
    finally:
        sys.setrecursionlimit(limit)


class LibraryLemma(Result):
    def __init__(self, body: Body, title: str, patterns: Sequence[sp.Basic], routine: bool) -> None:
        # Nobody reads a lemma's statement, and rebuilding it from source can cost a search more than its proof does.
        super().__init__(
            as_sympy_leaves_it()(body), body.__name__.replace("_", "-"), title or body.__name__.replace("_", " ")
        )
        self._patterns, self._routine = patterns, routine

    def _read_patterns(self) -> list[Term]:
        with _apart():
            translator = Translator(self._patterns)
            return [plain(translator.term(pattern)) for pattern in self._patterns]

    @cached_property
    def _entry(self) -> Entry:
        from ..provers.citing.index import Entry

        return Entry(self._read_patterns, cache(self._usable), self._routine)

    def _usable(self) -> list[Lemma]:
        with _apart():
            return [replace(part, proof=_apart()(part.proof)) for part in self._searchable()]

    def _proofs(self) -> dict[Theorem, int]:
        """Those that have been asked for, each with the place of its part."""
        checked = (vars(part).get("_attempted") for part in vars(self).get("parts", ()))
        return {part.proof: place for place, part in enumerate(checked) if part and part.proof}


def lemma(*patterns: object, title: str = "", routine: bool = False) -> Callable[[Body], Result]:
    """Make a lemma of a function that returns a `Derivation`, or a list of them, as in `@lemma(Dot(u, v))`.

    If a module of the `catalogue` has it in its `LEMMAS`, it is tried wherever all the patterns occur, and is proved
    once it has helped. `title` is the reason printed for such a step. A `routine` lemma is tried even in a shallow
    search.
    """
    if not patterns or not all(isinstance(pattern, sp.Basic) and not pattern.is_Atom for pattern in patterns):
        raise InvalidExpression(
            f"a lemma needs the expressions that call for it, as in @lemma(Dot(u, v)), but got {patterns!r}"
        )
    return lambda body: LibraryLemma(body, title, patterns, routine)
