"""What `using=` accepts."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, TypeAlias

import sympy as sp

from ..kernel.binding import lam
from ..kernel.build import eq, ite
from ..kernel.terms import INT, Sort, Term, variable
from ..language.callables import abstracted
from ..language.errors import InvalidExpression
from ..language.kinds import kind_of, tag
from ..language.translator import Translator
from ..records import Chain, Citation
from .registry import catalogue

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma


class Citable(ABC):
    """A theorem or a derivation."""

    @abstractmethod
    def _lemmas(self) -> list[Lemma]: ...

    def _for(self, expressions: Sequence[object]) -> Citable:
        return self

    def at(self, **values: object) -> Instance:
        """This result with expressions put for the variables of these names, for when matching does not find them."""
        names = sorted({name.data[0] for lemma in self._lemmas() for name in lemma.statement.variables})
        if strangers := [name for name in values if name not in names]:
            raise InvalidExpression(f"{self._label} has no variable {strangers[0]}; it has {', '.join(names)}")
        return Instance(self, values)

    @property
    @abstractmethod
    def _label(self) -> str: ...

    @abstractmethod
    def _citation(self) -> Citation | Chain: ...


@dataclass(frozen=True)
class Instance:
    source: Citable
    values: Mapping[str, object]


Using: TypeAlias = Citable | Instance | str | Iterable[Citable | Instance | str]


def cited(using: Using) -> tuple[Instance, ...]:
    several = isinstance(using, Iterable) and not isinstance(using, str)
    found = []
    for item in using if several and isinstance(using, Iterable) else [using]:
        source = catalogue[item] if isinstance(item, str) else item
        if not isinstance(source, Citable | Instance):
            raise InvalidExpression(f"using= takes theorems, their names, or derivations, not {source!r}")
        found.append(source if isinstance(source, Instance) else Instance(source, {}))
    return tuple(found)


class _InductionHypothesis(Citable):
    """For `using=` in the step of an induction. `.at(...)` gives values to the letters that vary."""

    def _lemmas(self) -> list[Lemma]:
        raise InvalidExpression("the induction hypothesis can be cited only in the step of an Induction")

    def at(self, **values: object) -> Instance:
        """The hypothesis with expressions put for the varying letters of these names."""
        return Instance(self, values)

    @property
    def _label(self) -> str:
        return "the induction hypothesis"

    def _citation(self) -> Citation:
        return Citation("induction-hypothesis", "The induction hypothesis")


induction_hypothesis = _InductionHypothesis()


def value_for(sort: Sort, value: object, translator: Translator) -> Term:
    """The term for what an author gives as a value of this sort. A list is a sequence, from index 1."""
    if sort.kind != "function":
        return translator.term(value)
    if isinstance(value, list) and value and sort.parts[0] == INT:
        *members, last = (value_for(sort.parts[1], member, translator) for member in value)
        numbered = list(enumerate(members, 1))[::-1]
        return lam(INT, lambda i: reduce(lambda rest, pair: ite(eq(i, pair[0]), pair[1], rest), numbered, last), "i")
    function = value.__getitem__ if isinstance(value, sp.IndexedBase) else value
    if not (function is not value or inspect.isfunction(value) or isinstance(value, sp.FunctionClass)):
        return translator.term(value)
    kind, takes = kind_of(Translator().sympy(variable("f", sort))), {}
    letters = list(inspect.signature(value).parameters) if inspect.isfunction(value) else []
    while tag(kind) == "function" and (len(takes) < max(len(letters), 1) or isinstance(value, sp.FunctionClass)):
        takes[letters[len(takes)] if letters else "z" + "'" * len(takes)], kind = kind[1], kind[2]
    return translator.term(abstracted(function, takes))


def _available(instance: Instance, about: Sequence[object], hypothesis: Lemma | None) -> list[Lemma]:
    if instance.source is not induction_hypothesis or hypothesis is None:
        return instance.source._for(about)._lemmas()
    varying = {name.data[0] for name in set(hypothesis.statement.variables) - hypothesis.constants}
    if strangers := sorted(instance.values.keys() - varying):
        raise InvalidExpression(f"{strangers[0]} is fixed in the induction hypothesis: list it in varying=")
    return [hypothesis]


def lemmas(
    instances: Iterable[Instance], translator: Translator, about: Sequence[object], hypothesis: Lemma | None = None
) -> list[Lemma]:
    """What the provers may cite. `hypothesis` is that of the induction, inside one."""
    found = []
    for instance in instances:
        for lemma in _available(instance, about, hypothesis):
            names = [name for name in lemma.statement.variables if name.data[0] in instance.values]
            fixed = {name: value_for(name.sort, instance.values[name.data[0]], translator) for name in names}
            found.append(replace(lemma, fixed=fixed))
    return found
