"""Jobs on whichever joblib back end the user has chosen."""

import itertools
import pickle
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs, wrap_non_picklable_objects
from joblib.parallel import get_active_backend

from .errors import BadValue

Result = TypeVar("Result")
_ROUND = 8  # jobs for each worker, where results come only when all are done


def spread(work: Callable[..., Result], jobs: Iterable[tuple[int, ...]], workers: int) -> Generator[Result, None, None]:
    """The results in order. Closing it drops the jobs that wait."""
    backend, _ = get_active_backend(prefer="threads")
    if not getattr(backend, "uses_threads", False):
        work = _portable(work)
    calls = (delayed(work)(*job) for job in jobs)
    if backend.supports_return_generator:
        results = Parallel(workers, prefer="threads", return_as="generator")(calls)
        try:
            for result in results:  # noqa: UP028  `yield from` would close it before the warning is silenced
                yield result
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that it drops
                results.close()
        return
    with Parallel(workers, prefer="threads") as parallel:
        while batch := list(itertools.islice(calls, _ROUND * effective_n_jobs(workers))):
            yield from parallel(batch)


def _portable(work: Callable[..., Result]) -> Callable[..., Result]:
    """`multiprocessing` cannot send a closure by itself, and Dask waits for ever on what it cannot send."""
    wrapped: Callable[..., Result] = wrap_non_picklable_objects(work, keep_wrapper=False)
    try:
        pickle.dumps(wrapped)
    except Exception as error:  # a user's object may raise anything
        raise BadValue(f"a law or a value cannot be sent to another process ({error}): use threads") from error
    return wrapped
