"""What `using=` accepts."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from ..kernel.terms import Term
from ..language.callables import abstracted
from ..language.errors import InvalidExpression
from ..language.kinds import kind_of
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


def _value(name: Term, instance: Instance) -> object:
    """A Python function takes what the variable that it stands for takes."""
    value = instance.values[name.data[0]]
    if not inspect.isfunction(value) or name.sort.kind != "function":
        return value
    return abstracted(value, {"z": kind_of(Translator().sympy(name))[1]})


def lemmas(instances: Iterable[Instance], translator: Translator, about: Sequence[object]) -> list[Lemma]:
    found = []
    for instance in instances:
        for lemma in instance.source._for(about)._lemmas():
            names = [name for name in lemma.statement.variables if name.data[0] in instance.values]
            found.append(replace(lemma, fixed={name: translator.term(_value(name, instance)) for name in names}))
    return found
