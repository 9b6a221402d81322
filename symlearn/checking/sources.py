"""What `using=` accepts."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice, product
from typing import TYPE_CHECKING, TypeAlias

import sympy as sp

from ..kernel.binding import lam, resize
from ..kernel.build import ONE, eq, in_order, ite
from ..kernel.errors import SymlearnError
from ..kernel.terms import INT, Sort, Term, variable
from ..language.callables import abstracted
from ..language.errors import InvalidExpression
from ..language.kinds import Kind, kind_of, tag
from ..language.translator import Translator
from ..provers.algebra import sizes_of
from ..records import Chain, Citation
from .registry import catalogue

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma

_MAX_SIZES = 8


class Citable(ABC):
    """A theorem or a derivation."""

    @abstractmethod
    def _lemmas(self) -> list[Lemma]: ...

    def _for(self, expressions: Sequence[object]) -> Citable:
        return self

    def at(self, **values: object) -> Instance:
        """Give values to variables by name, for `using=`, where matching does not find them.

        A value is an expression, which may contain the index of a sum in the step. A function or a sequence takes a
        lambda, a SymPy function or a list; `Lambda(((x, y),), ...)` is a function of an example. Spaces and sizes are
        inferred.
        """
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
    """The induction hypothesis, to cite with `using=` in the step of an `Induction`.

    `induction_hypothesis.at(d=d - 1)` gives values to the letters in `varying`.
    """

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


def _is_function(value: object) -> bool:
    return inspect.isfunction(value) or isinstance(value, sp.FunctionClass | sp.IndexedBase)


def value_for(sort: Sort, value: object, translator: Translator) -> Term:
    """The term for what an author gives as a value of this sort. A list is a sequence, from index 1."""
    if sort.kind != "function":
        return translator.term(value)
    if isinstance(value, list) and value and sort.parts[0] == INT:
        *members, last = (value_for(sort.parts[1], member, translator) for member in value)
        numbered = list(enumerate(members, 1))[::-1]
        return lam(INT, lambda i: reduce(lambda rest, pair: ite(eq(i, pair[0]), pair[1], rest), numbered, last), "i")
    function = value.__getitem__ if isinstance(value, sp.IndexedBase) else value
    if not _is_function(value):
        return translator.term(value)
    kind, takes = kind_of(translator.sympy(variable("#f", sort))), dict[str, Kind]()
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
    instances: Iterable[Instance],
    translator: Translator,
    about: Sequence[object],
    names: Iterable[Term] = (),
    hypothesis: Lemma | None = None,
) -> list[Lemma]:
    """What the provers may cite for a claim with these variables. `hypothesis` is that of the induction, inside one."""
    return [
        _at_values(lemma, instance.values, translator, frozenset(names))
        for instance in instances
        for lemma in _available(instance, about, hypothesis)
    ]


def _at_values(lemma: Lemma, values: Mapping[str, object], translator: Translator, names: frozenset[Term]) -> Lemma:
    """A Python function is called with points of the spaces, and vectors of the sizes, that the claim has."""
    from ..provers.citing.spaces import at_sorts_of

    def read(case: Lemma, sizes: Mapping[Term, Term], wanted: Container[str]) -> Lemma:
        chosen = [name for name in case.statement.variables if name.data[0] in wanted]
        sorts = {name: resize(name.sort, sizes) for name in chosen}
        return replace(case, fixed={name: value_for(sorts[name], values[name.data[0]], translator) for name in chosen})

    known = read(lemma, {}, {name for name, value in values.items() if not _is_function(value)})
    functions = [name for name in lemma.statement.variables if _is_function(values.get(name.data[0]))]
    if not functions:
        return known
    ours = in_order(sizes_of(functions))
    theirs = dict.fromkeys(size for name in in_order(names) for size in _sizes(name.sort) if size != ONE)
    options = [
        [known.fixed[size]] if size in known.fixed else sorted(theirs, key=size.__ne__) or [size] for size in ours
    ]
    errors = []
    for case, choice in product([*at_sorts_of(known, names), known], islice(product(*options), _MAX_SIZES)):
        try:
            return read(case, dict(zip(ours, choice, strict=True)), values)
        except (SymlearnError, AttributeError, TypeError) as error:  # SymPy's, at an argument of the wrong kind
            errors.append(error)
    raise errors[0]


def _sizes(sort: Sort) -> list[Term]:
    return [*sort.shape, *(size for part in sort.parts for size in _sizes(part))]
