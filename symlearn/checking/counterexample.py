"""A counterexample as SymPy objects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import sympy as sp

from ..kernel.binding import substitute
from ..kernel.terms import Term
from ..language.translator import Translator
from ..refuters import Finding
from .instance_words import describe


class FiniteLaw(NamedTuple):
    """The joint law of some random variables in a counterexample.

    `table` maps each tuple of values of the `variables` to its probability. If `repeated` is true, the variables are
    sequences, whose values are drawn afresh at each index.
    """

    variables: tuple[Any, ...]
    table: dict[tuple[Any, ...], Any]  # their values, to the probability
    repeated: bool  # whether they are sequences, whose values are drawn afresh at each index


class Counterexample:
    """An instance at which the hypotheses hold, and the claim is false or has no value."""

    def __init__(self, finding: Finding, translator: Translator) -> None:
        self._finding, self._translator = finding, translator

    @property
    def values(self) -> dict[Any, Any]:
        """A dict from symbols to exact SymPy values.

        The value of a function or a sequence is a `Lambda`. An ERM is given only in words, in the verdict's reason.
        """
        values = self._finding.instance.values
        names = (name for name in self._finding.statement.variables if name in values and values[name].op != "named")
        return {self._translator.symbol(name): self._written(values[name]) for name in names}

    @property
    def laws(self) -> tuple[FiniteLaw, ...]:
        """The `FiniteLaw` of each group of random variables. The groups are independent of each other."""
        found = []
        for law in self._finding.instance.laws:
            table: dict[tuple[Any, ...], Any] = {}
            for atom, weight in zip(law.atoms, law.weights, strict=True):
                values = tuple(map(self._written, atom))
                table[values] = table.get(values, 0) + sp.Rational(weight)
            found.append(FiniteLaw(tuple(map(self._translator.symbol, law.variables)), table, law.repeated))
        return tuple(found)

    def _written(self, value: Term) -> Any:
        return self._translator.value(_resolved(value, self._finding.instance.values))

    def __repr__(self) -> str:
        return describe(self._finding)


def _resolved(term: Term, values: Mapping[Term, Term]) -> Term:
    """A value may be written in terms of other variables, without a cycle."""
    if term.free.isdisjoint(values):
        return term
    return substitute(term, {name: _resolved(values[name], values) for name in term.free if name in values})
