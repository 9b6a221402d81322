"""Values and laws for a statement's variables, and how they read in words."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...kernel.terms import Sort, Term
from ...language.roles import GROUP
from ...render.text import text
from ..arrays.arithmetic import Floats, Value
from ..arrays.functions import Cycle, Lookup, Members, Written
from ..arrays.laws import Law, Space, Table
from ..arrays.scope import Meter, Scope, World
from ..formulas import is_sequence
from ..inputs.values import Data, Foreign

TOLERANCE = 1e-10  # within which numbers count as equal in a condition
_SHOWN = 12  # entries of an array or outcomes of a law


@dataclass
class Setting:
    values: dict[Term, Value]
    space: Space = field(default_factory=Space)
    pools: dict[Sort, list[Value]] = field(default_factory=dict)
    meter: Meter = field(default_factory=Meter)
    aliases: tuple[Term, ...] = ()

    def scope(self, numbers: type[Floats] = Floats, **options: Any) -> Scope:
        """The options are fields of `World`."""
        world = World(self.values, numbers(TOLERANCE), self.space, self.pools, self.meter, **options)
        world.roughen(self.space.error)
        return Scope(world)

    def __str__(self) -> str:
        parts = [f"{self._name(name)} = {_value(self.values[name])}" for name in sorted(self.values, key=str)]
        groups: dict[int, list[Term]] = {}
        for name, place in self.space.places.items():
            groups.setdefault(place.group, []).append(name)
        subjects: dict[str, list[str]] = {}
        for group, names in groups.items():
            subject = _tupled([self._name(name) + "[i]" * is_sequence(name) for name in names])
            subjects.setdefault(self._laws(group, names), []).append(subject)
        parts += [f"{' and '.join(alike)} ~ {law}" for law, alike in subjects.items()]
        parts += [f"{self._name(name)} is {chooser.description}" for name, chooser in self.space.chosen.items()]
        return "; ".join(parts) or "no variables"

    def _name(self, name: Term) -> str:
        return text(next((alias for alias in self.aliases if alias.args[0] == name and alias.data[0] != GROUP), name))

    def _laws(self, group: int, names: list[Term]) -> str:
        places = [self.space.places[name] for name in names]
        laws = [self.space.law((group, None))] if group in self.space.copied else self.space.laws[places[0].family]
        described = ", then ".join(_law(law, [place.column for place in places]) for law in laws)
        if group in self.space.copied:
            return f"{described}, one draw for all i" + (", reflected at even i" if self.space.mirrored else "")
        return f"{described}, in turn" if len(laws) > 1 else described


def _tupled(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _law(law: Law, columns: list[int]) -> str:
    if law.name or not isinstance(law, Table):
        return law.name
    if len(law.weights) > _SHOWN:
        return f"a law on {len(law.weights):,} points"
    outcomes = (_tupled([_value(law.columns[k][row]) for k in columns]) for row in range(len(law.weights)))
    return "{" + ", ".join(f"{x}: {p:.3g}" for x, p in zip(outcomes, law.weights, strict=True)) + "}"


def _value(value: Value) -> str:
    if isinstance(value, Cycle):
        return f"({', '.join(map(_value, value.terms))}, repeating)"
    if isinstance(value, Members):
        return "{" + "; ".join(map(_value, value.members)) + "}"
    if isinstance(value, Lookup) and len(value.points) > _SHOWN:
        return f"a table of {len(value.points):,} values"
    if isinstance(value, Lookup):
        changed = (f"{_value(x)} ↦ {_value(y)}" for x, y in zip(value.points, value.values, strict=True))
        return f"({', '.join(changed)}, otherwise {_value(value.elsewhere)})"
    if isinstance(value, Written):
        return f"({text(value.function)})"
    if isinstance(value, Data | Foreign):
        return "as given"
    if isinstance(value, tuple):
        return _tupled([_value(part) for part in value])
    if callable(value):
        return f"({value})"
    if np.size(value) > 2 * _SHOWN + 1:
        return "a {}×{} matrix".format(*np.shape(value))
    if np.ndim(value) == 2 and np.shape(value)[1] == 1:
        return _value(value[:, 0])
    return f"[{', '.join(map(_value, value))}]" if np.ndim(value) else f"{value + 0.0:.6g}"
