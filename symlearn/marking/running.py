"""Marking many submissions at once, each in a process that holds only its files and can be stopped.

Those processes belong to joblib's jobs, which only wait for them. So the jobs are threads, or run on any back end that
the caller has chosen, and a job of Dask's loses no worker to a submission.
"""

from __future__ import annotations

import contextlib
import gc
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..isolation import Limits, Stopped, Workers
from ..parsing.errors import DocumentError
from ..store import folder
from .feedback import Feedback, feedback_on, unmarked
from .problem import Problem
from .projects import Project

LIMITS = Limits(seconds=120, megabytes=1_000)


class Job(NamedTuple):
    """All that another machine needs."""

    problem: Problem
    project: Project
    limits: Limits = LIMITS


def mark_all(
    jobs: Sequence[Callable[[], Job]], workers: int = -1, progress: Callable[[int, int], None] = lambda *_: None
) -> list[Feedback]:
    """In the order given. Each job is made only when its turn is near, so that few are in memory at once."""
    from joblib import Parallel, delayed

    done: dict[int, Feedback] = {}
    with contextlib.closing(Workers()) as processes:

        def calls() -> Iterator[object]:
            for number, make in enumerate(jobs):
                try:
                    yield delayed(_numbered)(number, make(), processes)
                except DocumentError as error:
                    done[number] = unmarked(error)

        progress(0, len(jobs))
        parallel = Parallel(workers, prefer="threads", return_as="generator_unordered", batch_size=1)
        results = parallel(calls())
        try:
            for number, feedback in results:
                done[number] = feedback
                progress(len(done), len(jobs))
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that it drops
                results.close()
    return [done[number] for number in range(len(jobs))]


def _numbered(number: int, job: Job, processes: Workers) -> tuple[int, Feedback]:
    cache = folder.default_folder()
    with tempfile.TemporaryDirectory(prefix="symlearn-", ignore_cleanup_errors=True) as scratch:
        try:
            _unpack(job.project, Path(scratch))
            emptied = job._replace(project=job.project._replace(files=dict.fromkeys(job.project.files, b"")))
            return number, processes.call(_marked, emptied, scratch, cache and cache.absolute(), limits=job.limits)
        except (DocumentError, Stopped) as error:
            return number, unmarked(str(error).replace(scratch + os.sep, ""))


def _unpack(project: Project, root: Path) -> None:
    for name, content in project.files.items():
        try:
            path = root / name
            if not path.resolve().is_relative_to(root.resolve()):  # where a name may hold a drive or a backslash
                raise DocumentError(f"{name} has a path that leads out of the submission")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise DocumentError(f"{name} could not be unpacked: {error.strerror}") from error


def _marked(job: Job, root: str, cache: Path | None) -> Feedback:
    """It works within the submission's folder, so that each file has the name that its student gave it."""
    from .marker import mark

    gc.set_threshold(200_000, 20)  # as the command does in its own process
    os.environ[folder.VARIABLE] = str(cache or folder.OFF)  # a relative one would lie among the student's files
    with contextlib.chdir(root):
        try:
            found = mark(job.problem, Path(job.project.main), Path.cwd())
        except DocumentError as error:
            return unmarked(error)
        return feedback_on(found, job.problem, job.project)
