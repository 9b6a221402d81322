"""What a term is printed in: the format's limits, the notation, and the names that are taken."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..kernel.binding import apply
from ..kernel.terms import INT, Sort, Term, variable
from .boxes import Box, Glyph, Level, at_least
from .names import symbol

Rule = Callable[["Printer", Term], Box]
Layout = Callable[["Printer", Term, list[Term]], Box | None]

_LETTERS = {"int": "i", "function": "h", "matrix": "v", "tuple": "z"}


@dataclass(frozen=True)
class Printer:
    """Call it on a term to lay the term out."""

    rules: Mapping[str, Rule]  # by operator
    notation: Mapping[str, Layout]  # by the role of a `named` term
    plain: bool = False  # for a terminal: one line, and entries counted from 0 as Python counts them
    flat: bool = False  # fractions take a slash
    names: Mapping[str, Box] = field(default_factory=dict)
    positive: frozenset[Term] = frozenset()  # what the hypotheses say is positive
    named: tuple[Term, ...] = ()  # the `named` terms in sight
    aliases: Mapping[Term, Term] = field(default_factory=dict)  # those that mean a variable, by that variable

    def __call__(self, term: Term, wanted: Level = Level.QUANTIFIED) -> Box:
        return at_least(wanted, self.rules[term.op](self, term))

    def having(self, role: str) -> list[Term]:
        return [term for term in self.named if term.data[0] == role]

    @property
    def small(self) -> Printer:
        """For a subscript, an exponent or a line of prose."""
        return self if self.flat else replace(self, flat=True)

    def knowing(self, variables: Iterable[Term]) -> Printer:
        """With these variables in scope. Of two names that would look alike, the second is spelled out."""
        names = dict(self.names)
        for name in sorted({term.data[0] for term in variables} - names.keys(), key=lambda name: (len(name), name)):
            names[name] = Glyph(name, "name") if symbol(name) in map(symbol, names) else symbol(name)
        return replace(self, names=names)

    def fresh(self, sort: Sort, hint: str = "") -> tuple[Printer, Term]:
        """A variable that looks like none in scope, and the printer that has it in scope."""
        taken = set(map(symbol, self.names))
        name = next(name for name in _candidates(sort, hint) if name not in self.names and symbol(name) not in taken)
        return self.knowing([bound := variable(name, sort)]), bound

    def enter(self, function: Term) -> tuple[Printer, Term, Term]:
        """The printer for a lambda's body, its variable and its body."""
        inner, bound = self.fresh(function.data, function.hint)
        return inner, bound, apply(function, bound)


def _candidates(sort: Sort, hint: str) -> Iterator[str]:
    hint = hint.lstrip("_")
    first = hint if hint and not hint.startswith("#") else _LETTERS.get(sort.kind, "x")
    yield first
    if sort == INT:
        yield from "ijkl"
    yield from (first + "'", first + "''")
    yield from (f"{first}_{count}" for count in itertools.count(1))
