"""The searches of one job, such as checking a derivation, in the order in which it makes them.

The job runs as ever, but each search is answered from the store. All are, or else none: a search is steered by those
before it, so a mixture could find other proofs than an empty store does.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar

from ..kernel.errors import OutOfTime, check_time, work_limit
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from .folder import Shelf, default_folder, digest, version
from .tables import Reader, Reference, Resolver, Writer

Result = TypeVar("Result")
SHELF = "proofs"
searches = 0  # how many jobs of this process have succeeded by searching, and not from the store


class Stale(Exception):
    """What is stored is no answer to what was asked."""


class _Recording:
    def __init__(self) -> None:
        self.writer = Writer()
        self.records: list[Any] = []


class _Replay:
    def __init__(self, records: Any) -> None:
        self.reader, self.records = Reader(), iter(records)


_journal: ContextVar[_Recording | _Replay | None] = ContextVar("journal", default=None)


@contextmanager
def _keeping(journal: _Recording | _Replay | None) -> Iterator[None]:
    token = _journal.set(journal)
    try:
        yield
    finally:
        _journal.reset(token)


@lru_cache(maxsize=16_384)
def _term_digest(term: Term) -> str:
    data = hex(term.data.numerator) + hex(term.data.denominator) if term.op == "num" else term.data
    return digest(term.op, data, *map(_term_digest, term.args))


def named(value: object) -> str:
    """A digest of terms and plain data, which is the same in every process."""
    if isinstance(value, Term):
        return _term_digest(value)
    if isinstance(value, frozenset):
        return digest(sorted(map(named, value)))
    return digest([*map(named, value)] if isinstance(value, list | tuple) else value)


def stored(key: object, job: Callable[[], Result], succeeded: Callable[[Result], object]) -> Result:
    """The job's result. If it succeeds, its searches are kept under the key. None is the key of a job not to keep.

    Whatever the store holds, a result that comes from it has passed `succeeded`.
    """
    global searches
    folder = None if key is None else default_folder()
    if folder is None:
        with _keeping(None):
            result = job()
        searches += key is not None and bool(succeeded(result))
        return result
    shelf, name = Shelf(folder / SHELF), digest(version(), named(key))
    if found := _replayed(records := shelf.get(name), job, succeeded):
        return found[0]
    with shelf.reserved(name):
        if (newer := shelf.get(name)) != records and (found := _replayed(newer, job, succeeded)):
            return found[0]
        with _keeping(recording := _Recording()):
            result = job()
        if succeeded(result):
            searches += 1
            shelf.put(name, recording.records)
        return result


def _replayed(records: Any, job: Callable[[], Result], succeeded: Callable[[Result], object]) -> tuple[Result] | None:
    if records is None:
        return None
    try:
        with _keeping(replay := _Replay(records)), work_limit(math.inf, apart=True):
            result = job()
            return (result,) if succeeded(result) and not list(replay.records) else None
    except OutOfTime:
        check_time()
    except Exception:  # a damaged record may raise anything; an error of the job's own comes again in the search
        pass
    return None


def is_replaying() -> bool:
    return isinstance(_journal.get(), _Replay)


def answer(
    question: object,
    search: Callable[[], object],
    references: Callable[[], Mapping[Theorem, Reference]],
    resolve: Resolver,
) -> Any:
    """What the search gives, or once gave for this question: theorems, terms and plain data, in lists.

    A theorem has been derived by the kernel in this process. All the rest, and that it is the theorem that was wanted,
    is for the caller to check.
    """
    journal = _journal.get()
    if isinstance(journal, _Replay):
        record = next(journal.records, None)
        if type(record) is not dict or record.get("question") != named(question):
            raise Stale
        try:
            return journal.reader.replay(record, resolve)
        except OutOfTime:
            raise
        except Exception as error:  # as a RuleError, it would pass for a method that does not apply
            raise Stale from error
    with _keeping(None):
        value = search()
    if journal:
        journal.records.append({"question": named(question), **journal.writer.record(value, references())})
    return value
