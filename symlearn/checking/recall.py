"""The searches of a theorem, answered from the store where it has them.

Statements are always built from the source, and a step's status, reason and rules are worked out from its replayed
proof by the code that follows a search. So whatever else is drawn from a proof needs nothing here. What takes a search
of its own goes through `kept`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any, TypeVar

from ..exact import Instance, judge
from ..exact.instance import Law
from ..kernel.statement import Statement
from ..kernel.terms import Term, num
from ..kernel.theorem import Theorem
from ..provers.citing.citations import Lemma
from ..provers.citing.trust import rests_on
from ..provers.context import Context
from ..store import journals
from ..store.folder import stamp
from ..store.tables import Reference
from . import registry
from .inquiry import Inquiry, side_proof

Result = TypeVar("Result")


def in_theorem(about: Callable[[], object], job: Callable[[], Result], succeeded: Callable[[Result], object]) -> Result:
    """Run a job whose searches are worth keeping, as they are if it is part of a theorem or a lemma."""
    owner = registry.being_proved()
    if owner is None:
        return journals.stored(None, job, succeeded)
    lemmas = registry.catalogue._lemmas
    return journals.stored((owner.name, owner in lemmas, _library_stamp(*lemmas), about()), job, succeeded)


@cache
def _library_stamp(*lemmas: Any) -> str:
    """Any search may use any lemma."""
    files = {getattr(sys.modules.get(lemma.module), "__file__", None) or "" for lemma in lemmas}
    return journals.named([stamp(files), *(lemma.name for lemma in lemmas)])


def kept(question: object, search: Callable[[], object], cited: _Cited | None = None) -> Any:
    """What a search gives: theorems, terms, strings, integers and None, in lists. See `journals.answer`."""
    cited = cited or _Cited(())
    return journals.answer(question, search, cited.references, cited.resolve)


class _Cited:
    """What a proof refers to, and holds no copy of: lemmas, what its step names, and what is looked up."""

    def __init__(self, using: Sequence[Lemma], library: Callable[[bool], Sequence[Lemma]] = lambda _: ()) -> None:
        self._library = library
        self.lists: dict[str, Sequence[Lemma]] = {"using": using}
        self._proofs = {proof: ["using", k] for k, lemma in enumerate(using) if (proof := lemma.proof())}

    def look_up(self, rest: bool) -> Sequence[Lemma]:
        name = "rest" if rest else "tools"

        def proof(place: int, lemma: Lemma) -> Theorem | None:
            if theorem := lemma.proof():
                self._proofs[theorem] = [name, place]
            return theorem

        self.lists[name] = [replace(x, proof=partial(proof, k, x)) for k, x in enumerate(self._library(rest))]
        return self.lists[name]

    def listed(self, name: str) -> Sequence[Lemma]:
        return self.lists[name] if name in self.lists else self.look_up({"rest": True, "tools": False}[name])

    def place_of(self, used: Lemma) -> Reference:
        places = ((name, k, lemma) for name, lemmas in self.lists.items() for k, lemma in enumerate(lemmas))
        return next([name, k] for name, k, lemma in places if lemma.source is used.source)

    def references(self) -> dict[Theorem, Reference]:
        lemmas = ((lemma.name, lemma._proofs()) for lemma in registry.catalogue._lemmas)
        return {proof: ["lemma", name, k] for name, proofs in lemmas for proof, k in proofs.items()} | self._proofs

    def resolve(self, reference: Reference) -> Theorem | None:
        if reference[0] != "lemma":
            return self.listed(reference[0])[reference[1]].proof()
        (lemma,) = (lemma for lemma in registry.earlier_lemmas() if lemma.name == reference[1])
        return lemma._entry.parts()[reference[2]].proof()


def beside(proofs: Sequence[Theorem]) -> _Cited:
    """For a search whose results contain these proofs."""
    return _Cited(
        [Lemma(Statement(x.conclusion), partial(proofs.__getitem__, k), None, "") for k, x in enumerate(proofs)]
    )


def _said(statement: Statement) -> object:
    return statement.claim, statement.given


def _listing(lemmas: Iterable[Lemma]) -> str:
    return journals.named([(_said(lemma.statement), frozenset(lemma.fixed.items())) for lemma in lemmas])


def _with_openings(context: Context, *theorems: Theorem | None) -> list[Any]:
    """With the almost-sure facts that they take to hold at their outcome."""
    opened = context.session.opened
    assumed = frozenset().union(*(theorem.hypotheses for theorem in theorems if theorem))
    return [theorems, [pair for pair in opened.items() if pair[0] in assumed]]


def _reopened(context: Context, found: Sequence[Any]) -> list[Theorem | None]:
    theorems, opened = found
    for formula, theorem in opened:
        context.session.opened.setdefault(formula, theorem)
    if journals.is_replaying() and not all(type(theorem) is Theorem and not rests_on(theorem) for theorem in theorems):
        raise journals.Stale
    return list(theorems)


def theorems(goal: Term, context: Context, search: Callable[[], Sequence[Theorem | None]]) -> list[Theorem | None]:
    """What a search in this context proves."""
    return _reopened(context, kept(goal, lambda: _with_openings(context, *search())))


def settle(inquiry: Inquiry, search: Callable[[], object]) -> None:
    """Leave the inquiry as this search leaves it, unless it is proved already."""
    using = inquiry.citing.lemmas
    cited = _Cited(using, inquiry.library)
    inquiry.library = cited.look_up

    def searched() -> object:
        if not inquiry.proved:
            search()
        consulted = [(name, _listing(lemmas)) for name, lemmas in cited.lists.items()]
        used = [*map(cited.place_of, inquiry.citing.used)]
        return _with_openings(inquiry.context, inquiry.defined, inquiry.claim), used, consulted

    assumed = [proof and proof.hypotheses for proof in (lemma.proof() for lemma in using)]
    found, used, consulted = kept((_said(inquiry.statement), assumed), searched, cited)
    if journals.is_replaying():
        if any(_listing(cited.listed(name)) != listing for name, listing in consulted):
            raise journals.Stale
        inquiry.defined, inquiry.claim = _reopened(inquiry.context, found)
        inquiry.citing.used = [cited.listed(name)[place] for name, place in used]


def require_consistent(inquiry: Inquiry) -> int:
    """Raise if the hypotheses contradict each other, and else say how many instances of them were found.

    A course's statements are held to that by its tests. For any other, the store must give an instance that stands up.
    """
    statement, is_installed = inquiry.statement, registry.is_installed(registry.being_proved())

    def search() -> object:
        inquiry.require_consistent()
        return inquiry.instances, None if is_installed else _written(inquiry.search.example)

    def is_sound(found: Any) -> bool:
        count, example = found
        if type(count) is not int or not (is_installed or example):
            return False
        if is_installed or not journals.is_replaying():
            return True
        return judge(inquiry.search.statement, _instance(*example), prove=side_proof).admissible

    if not statement.given:
        inquiry.require_consistent()
        return inquiry.instances
    count: int = in_theorem(lambda: ("instances", _said(statement)), partial(kept, (), search), is_sound)[0]
    return count


def _written(instance: Instance | None) -> object:
    laws = instance.laws if instance else ()
    rows = [(law.variables, [*map(num, law.weights)], law.atoms, law.repeated) for law in laws]
    return instance and (list(instance.values.items()), rows)


def _instance(values: Any, rows: Any) -> Instance:
    laws = (
        Law(tuple(names), tuple(Fraction(weight.data) for weight in weights), tuple(map(tuple, atoms)), bool(repeated))
        for names, weights, atoms, repeated in rows
    )
    return Instance(dict(values), tuple(laws))
