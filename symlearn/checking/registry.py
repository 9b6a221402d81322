"""The catalogue, which packages fill through an entry point, and the theorems that a user has defined."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from itertools import takewhile
from operator import is_not
from types import FrameType, ModuleType
from typing import TYPE_CHECKING

from .errors import UnknownTheorem
from .topics import needed_by, spoken_of

if TYPE_CHECKING:
    from ..kernel.statement import Statement
    from ..provers.citing.citations import Lemma
    from ..provers.citing.index import Entry
    from .lemmas import LibraryLemma
    from .theorem import Result

ENTRY_POINT = "symlearn.theorems"
_AS_USERS = ("symlearn.proofs", "symlearn.demos")

defined: dict[tuple[str, str], Result] = {}  # by module and name, in the order of definition
_proving: ContextVar[Result | None] = ContextVar("proving", default=None)


class Catalogue(Mapping[str, "Result"]):
    """A mapping from names to the installed theorems, in teaching order, as in `catalogue["markov"]`.

    `symlearn list` shows them. A package adds its own by naming a module in the entry point group `symlearn.theorems`.
    The module has `THEOREMS`, a list in order, and may have:

    - `CHAPTERS`, a dict from titles to lists of them;
    - `TOOLS`, those that a claim is matched against first;
    - `LEMMAS`, a list of those made with `lemma`, which are not listed.
    """

    @cached_property
    def _courses(self) -> list[ModuleType]:
        from importlib.metadata import entry_points

        points = sorted(entry_points(group=ENTRY_POINT), key=lambda point: (point.name != "symlearn", point.name))
        return [point.load() for point in points]

    @cached_property
    def _results(self) -> dict[str, Result]:
        found: dict[str, Result] = {}
        for result in (result for course in self._courses for result in course.THEOREMS):
            found.setdefault(result.name, result)
        return found

    @cached_property
    def _lemmas(self) -> list[LibraryLemma]:
        return [lemma for course in self._courses for lemma in getattr(course, "LEMMAS", ())]

    @cached_property
    def _topics(self) -> dict[Result, list[str]]:
        listed = ((course, getattr(course, "TOPICS", {})) for course in self._courses)
        return {r: topics[r.name] for course, topics in listed for r in course.THEOREMS if r.name in topics}

    def __getitem__(self, name: str) -> Result:
        if name not in self._results:
            close = difflib.get_close_matches(str(name), self._results)
            hint = f"did you mean {' or '.join(close)}? " if close else ""
            raise UnknownTheorem(f"there is no theorem named {name!r}: {hint}`symlearn list` shows them all")
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, result in self._results.items() if not result.auxiliary)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<catalogue of {', '.join(self)}>"


catalogue = Catalogue()


def being_proved() -> Result | None:
    return _proving.get()


@contextmanager
def proving(result: Result | None) -> Iterator[None]:
    """Within the block only the theorems before this one are searched, so that no proof is circular."""
    token = _proving.set(result)
    try:
        yield
    finally:
        _proving.reset(token)


def in_sight() -> list[Result]:
    """The theorems that the calling module defines or names. What else was imported must not change a verdict."""
    frame: FrameType | None = sys._getframe()
    while frame and _is_ours(frame.f_globals.get("__name__", "")):
        frame = frame.f_back
    names = frame.f_globals if frame and defined else {}
    named = set(map(id, names.values()))
    return [result for result in defined.values() if result.module == names.get("__name__") or id(result) in named]


def _is_ours(module: str) -> bool:
    return module == "functools" or module.startswith("symlearn.") and not module.startswith(_AS_USERS)


def is_installed(result: Result | None) -> bool:
    """Whether it is a theorem or a lemma of a course."""
    return result is not None and (catalogue._results.get(result.name) is result or result in catalogue._lemmas)


def earlier_lemmas() -> Iterator[LibraryLemma]:
    """The lemmas of the installed courses. The proof of one may use only those before it."""
    return takewhile(partial(is_not, being_proved()), catalogue._lemmas)


def lemma_index() -> list[Entry]:
    return [lemma._entry for lemma in earlier_lemmas()]


def library(
    rest: bool, about: Sequence[object] = (), own: Sequence[Result] = (), wanted: Statement | None = None
) -> list[Lemma]:
    """What a proof may use without naming it: a user's `own` theorems and each course's TOOLS, or else the rest.

    Of a course's, just those that may bear on what is `wanted`.
    """
    results = list(dict.fromkeys([*catalogue._results.values(), *defined.values()]))
    current = being_proved()
    if current in catalogue._lemmas:
        return []
    if current is not None:
        results = results[: results.index(current)] if current in results else list(catalogue.values())
    usable = {*catalogue.values(), *own}
    results = [result for result in results if result in usable and not result.auxiliary]
    others = {r for course in catalogue._courses for r in course.THEOREMS if r not in getattr(course, "TOOLS", ())}
    results = [result for result in results if (result in others) == rest]
    if wanted is not None:
        topics = spoken_of(wanted)
        results = [result for result in results if result in own or _may_bear_on(result, topics)]
    return [lemma for result in results for lemma in result._for(about)._searchable()]


def topics_of(result: Result) -> list[str]:
    return sorted({side for lemma in result._searchable() for side in needed_by(lemma.statement.claim)})


def _may_bear_on(result: Result, topics: frozenset[str]) -> bool:
    """A course's TOPICS only spare building the theorem."""
    sides = catalogue._topics[result] if result in catalogue._topics else topics_of(result)
    return any(topics.issuperset(side.split()) for side in sides)
