"""Values and laws for a statement's variables."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...kernel.terms import Sort, Term
from ..arrays.arithmetic import Floats, Value
from ..arrays.laws import Space
from ..arrays.scope import Meter, Scope, World

TOLERANCE = 1e-10  # within which numbers count as equal in a condition


@dataclass
class Setting:
    values: dict[Term, Value]
    space: Space = field(default_factory=Space)
    pools: dict[Sort, list[Value]] = field(default_factory=dict)
    meter: Meter = field(default_factory=Meter)

    def scope(self, numbers: type[Floats] = Floats, **options: Any) -> Scope:
        """The options are fields of `World`."""
        world = World(self.values, numbers(TOLERANCE), self.space, self.pools, self.meter, **options)
        world.roughen(self.space.error)
        return Scope(world)
