"""The files that marking writes, and their names."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from ..render import files
from ..render.signatures import SIGNATURE, stamped
from ..render.text import printable
from .feedback import feedback_page, typeset_goals
from .gradebook import Row, as_csv, for_gradescope, pages_in
from .problem import Problem
from .projects import Submission

GRADEBOOK, PAGES, GRADESCOPE, RESULTS = "gradebook.csv", "feedback", "gradescope", "results.json"
_CHECKSUM = ".gradebook.sha256"  # a table has no room for a signature
_LONGEST_NAME = 120  # bytes


def written_in(out: Path) -> list[Path]:
    return [out, *(out / name for name in (GRADEBOOK, PAGES, GRADESCOPE, RESULTS))]


def told_apart(submissions: Sequence[Submission]) -> list[Submission]:
    """Students whose files have the same stem go by as much of their paths as differs."""
    alike: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    for each in submissions:
        alike.setdefault((each.student, each.identifier), []).append(Path(each.file).parts)

    def name(each: Submission) -> str:
        paths = alike[each.student, each.identifier]
        parts, shared = Path(each.file).parts, len(os.path.commonprefix(paths))
        return "/".join(parts[shared:]).lstrip("/") if len(set(paths)) > 1 and parts[shared:] else each.student

    return [replace(each, student=name(each)) for each in submissions]


def _file_names(submissions: Sequence[Submission]) -> list[str]:
    """They differ on any file system, and mean nothing to a shell."""
    names, taken = list[str](), Counter[str]()
    for each in submissions:
        whole = unicodedata.normalize("NFC", " ".join(filter(None, [each.student, each.identifier])))
        name = re.sub(r"[^\w.-]+", "_", whole).encode()[:_LONGEST_NAME].decode(errors="ignore").strip("._-") or "_"
        name = "_" * PureWindowsPath(name).is_reserved() + name
        taken[name.casefold()] += 1
        count = taken[name.casefold()]
        names.append(name + f"+{count}" * (count > 1))
    return names


class Outputs:
    """It raises at once if they could not be written, before any work is done."""

    def __init__(self, out: Path, submissions: Sequence[Submission], *, force: bool) -> None:
        names = _file_names(submissions)
        self._out, self._force, self._gradebook = out, force, out / GRADEBOOK
        self._pages = [f"{PAGES}/{name}.html" for name in names]
        self._results = [out / GRADESCOPE / name / RESULTS for name in names] if names[1:] else [out / RESULTS]
        if self._gradebook.is_file() and not (force or self._is_unedited()):
            raise files.OutputError(
                f"{self._gradebook} may hold marks of yours. Move it, or pass --force to keep a copy and replace it."
            )
        files.check_writable([self._gradebook], force=True)
        files.check_writable([out / _CHECKSUM, *(out / page for page in self._pages), *self._results], force=force)

    def _is_unedited(self) -> bool:
        with contextlib.suppress(OSError):
            return _checksum(self._gradebook.read_bytes()) in (self._out / _CHECKSUM).read_bytes()
        return False

    def save(self, problem: Problem, rows: Sequence[Row]) -> None:
        rows = [row._replace(page=page) for row, page in zip(rows, self._pages, strict=True)]
        table, goals, contents = stamped(as_csv(rows)), typeset_goals(problem), dict[Path, bytes]()
        for row, results in zip(rows, self._results, strict=True):
            page = feedback_page(goals, row.submission.student, row.feedback)
            contents[self._out / row.page] = page.encode(errors="replace")
            contents[results] = for_gradescope(row, printable(problem.name))
        files.save(contents, force=self._force)
        if self._is_unedited():
            with contextlib.suppress(OSError):
                if pages_in(self._gradebook.read_bytes()) - {*self._pages}:
                    files.set_aside(self._gradebook, "lists students who were not marked this time")
                else:
                    self._gradebook.unlink()
        # One that was edited while the marking ran is kept as a copy.
        checksum = f"{SIGNATURE}\n".encode() + _checksum(table) + b"\n"
        files.save({self._gradebook: table, self._out / _CHECKSUM: checksum}, force=True)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
