"""What became of a step, as plain data that does not depend on where in a document the step stands."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...kernel.terms import Term
from ...parsing.meaning.facts import Fact
from ...parsing.syntax.tree import NOTHING
from ..context.steps import Question


class Outcome(NamedTuple):
    status: str
    message: str = ""
    facts: tuple[int, ...] = ()  # by their places among `facts_of` its question
    assumed: tuple[str, ...] = ()
    unstated: tuple[str, ...] = ()  # the side conditions and defaults that it rests on
    described: tuple[
        tuple[int, str], ...
    ] = ()  # each unread fact about a letter that it takes by default, and that letter
    claim: str = ""  # the digest of what was proved
    premises: tuple[tuple[int, str], ...] = ()  # each earlier step that was used, and the digest of how it was read
    instance: str = ""
    edit: tuple[int, str, str] | None = None  # the atom, what to do there, and the result
    comment: str = ""
    is_timed: bool = False  # whether the clock or the machine cut it short, so that it is not worth keeping
    readings: Mapping[str, str] = {}


def as_fact(result: Question) -> Fact:
    relation = result.relation
    place = relation.sign.place
    return Fact("claim", NOTHING, relation.tree, relation.written, place, "display", False, steps=result.steps)


def facts_of(question: Question) -> list[Fact]:
    return [*question.known, *map(as_fact, question.lemmas)]


def numbers_of(question: Question, facts: Iterable[Fact]) -> tuple[int, ...]:
    numbers = {(fact.kind, fact.subject, fact.tree, fact.steps): at for at, fact in enumerate(facts_of(question))}
    found = (numbers.get((fact.kind, fact.subject, fact.tree, fact.steps)) for fact in facts)
    return tuple(dict.fromkeys(number for number in found if number is not None))


def digest(term: Term, done: dict[int, str] | None = None) -> str:
    done = {} if done is None else done
    if id(term) not in done:
        parts = (term.op, repr(term.data), [digest(arg, done) for arg in term.args])
        done[id(term)] = hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
    return done[id(term)]
