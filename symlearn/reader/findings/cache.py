"""Outcomes kept from one run to the next, by the content of a step and the version of symlearn."""

from __future__ import annotations

import contextlib
from pathlib import Path

from ...store.folder import Shelf, digest, version
from ..context.steps import Question
from ..deciding.outcomes import Outcome
from .judging import Task


def _content(question: Question) -> object:
    """All that a verdict depends on, and nothing of where the step stands."""
    known, relation = question.known, question.relation
    facts = [
        (f.kind, f.subject, f.tree, f.text, f.origin, f.certain, sorted(f.particular), bool(f.steps)) for f in known
    ]
    habits = (
        sorted(known.called),
        sorted(known.transposed),
        known.speaks_of_matrices,
        known.annotated,
        sorted(known.conventions),
    )
    words = (
        question.role,
        question.unread,
        question.reason,
        question.hedge,
        question.cites,
        question.is_asserted,
        question.may_define,
        question.is_on_an_event,
        sorted(question.general),
        sorted(question.is_new),
    )
    chain = [(link.trees, link.sign.text, link is relation) for link in question.chain]
    shape = [(atom.kind, atom.text) for atom in relation.atoms()]
    return relation.tree, shape, facts, habits, words, chain, [*map(_content, question.lemmas)]


def name_of(task: Task) -> str:
    return digest(version(), _content(task.question), task.timeout, task.advise)


class Cache:
    """A file for each outcome."""

    def __init__(self, folder: Path | None) -> None:
        self._shelf = folder and Shelf(folder / "steps")

    def get(self, name: str) -> Outcome | None:
        with contextlib.suppress(TypeError):
            return Outcome(*self._shelf.get(name)) if self._shelf else None
        return None

    def put(self, name: str, outcome: Outcome) -> None:
        if self._shelf:
            self._shelf.put(name, outcome)
