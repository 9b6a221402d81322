"""Outcomes kept from one run to the next, by the content of a step and the version of symlearn."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
from functools import cache
from pathlib import Path

from ..context.steps import Question
from ..deciding.outcomes import Outcome
from .judging import Task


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


def _content(question: Question) -> object:
    """All that a verdict depends on, and nothing of where the step stands."""
    known, relation = question.known, question.relation
    facts = [
        (f.kind, f.subject, f.tree, f.text, f.origin, f.certain, sorted(f.particular), bool(f.steps)) for f in known
    ]
    habits = sorted(known.called), sorted(known.transposed), known.speaks_of_matrices, known.annotated
    words = (
        question.role,
        question.unread,
        question.reason,
        question.hedge,
        question.cites,
        question.is_asserted,
        question.may_define,
        sorted(question.general),
        sorted(question.is_new),
    )
    chain = [(link.trees, link.sign.text, link is relation) for link in question.chain]
    shape = [(atom.kind, atom.text) for atom in relation.atoms()]
    return relation.tree, shape, facts, habits, words, chain, [*map(_content, question.lemmas)]


def name_of(task: Task) -> str:
    return hashlib.sha256(repr((version(), _content(task.question), task.timeout, task.advise)).encode()).hexdigest()


class Cache:
    """A file for each outcome, sealed with a checksum. One that is missing, damaged or unwritable is passed over."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def get(self, name: str) -> Outcome | None:
        if self.folder is not None:
            with contextlib.suppress(OSError, ValueError, TypeError):
                seal, _, content = (self.folder / "steps" / name).read_text(encoding="ascii").partition("\n")
                if seal == _seal(name, content):
                    return Outcome(*json.loads(content))
        return None

    def put(self, name: str, outcome: Outcome) -> None:
        if self.folder is not None:
            content = json.dumps(outcome)
            with contextlib.suppress(OSError):
                (self.folder / "steps").mkdir(parents=True, exist_ok=True)
                (self.folder / "steps" / name).write_text(f"{_seal(name, content)}\n{content}", encoding="ascii")


def _seal(name: str, content: str) -> str:
    return hashlib.sha256((name + content).encode()).hexdigest()
