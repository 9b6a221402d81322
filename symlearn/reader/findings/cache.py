"""Outcomes kept from one run to the next, by the content of a step and the version of symlearn."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
from functools import cache
from pathlib import Path

from ...kernel.terms import Term
from ...status import Status
from .judging import Outcome, Task


def default_folder() -> Path:
    """The user's own, and never the project's: a student's files must not bring their verdicts with them."""
    if chosen := os.environ.get("SYMLEARN_CACHE"):
        return Path(chosen)
    usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(usual or os.path.expanduser("~/.cache")) / "symlearn"


@cache
def version() -> str:
    """Changes with any file of the installed package."""
    package = Path(__file__).parents[2]
    files = sorted(
        os.path.join(folder, name) for folder, _, names in os.walk(package) for name in names if name.endswith(".py")
    )
    stamps = [(name, status.st_size, status.st_mtime_ns) for name in files for status in [os.stat(name)]]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


def _digest(term: Term, done: dict[int, str]) -> str:
    if id(term) not in done:
        parts = (term.op, repr(term.data), term.hint, [_digest(arg, done) for arg in term.args])
        done[id(term)] = hashlib.sha256(repr(parts).encode()).hexdigest()
    return done[id(term)]


class Cache:
    """A file for each outcome, sealed with a checksum. One that is missing, damaged or unwritable is passed over."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def _name(self, task: Task) -> str:
        done: dict[int, str] = {}
        statements = filter(None, (task.statement, task.lenient))
        terms = [[_digest(term, done) for term in (part.claim, *part.given)] for part in statements]
        return hashlib.sha256(
            repr((version(), terms, task.doubted, task.timeout, task.suspected, task.any_sign)).encode()
        ).hexdigest()

    def get(self, task: Task) -> Outcome | None:
        if self.folder is not None:
            name = self._name(task)
            with contextlib.suppress(OSError, ValueError, TypeError):
                seal, _, content = (self.folder / "steps" / name).read_text(encoding="ascii").partition("\n")
                if seal == _seal(name, content) and (outcome := Outcome(*json.loads(content))).status in list(Status):
                    return outcome
        return None

    def put(self, task: Task, outcome: Outcome) -> None:
        if self.folder is not None:
            name, content = self._name(task), json.dumps(outcome)
            with contextlib.suppress(OSError):
                (self.folder / "steps").mkdir(parents=True, exist_ok=True)
                (self.folder / "steps" / name).write_text(f"{_seal(name, content)}\n{content}", encoding="ascii")


def _seal(name: str, content: str) -> str:
    return hashlib.sha256((name + content).encode()).hexdigest()
