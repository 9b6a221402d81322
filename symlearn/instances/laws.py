"""Laws whose probabilities the hypotheses state, as in P(s = 1) = 1/2."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from ..exact.reals import rational
from ..exact.signals import Value
from ..kernel.definitions import bare
from ..kernel.terms import Term
from .hypotheses import Fact, facts, head
from .sketch import Cell
from .survey import Survey


class Mass(NamedTuple):
    chance: Fraction | None  # None if it is a formula, whose variables will have to follow
    values: dict[Term, Fraction]  # of some random variables, or of each term of some sequences


def _point(fact: Fact) -> Iterator[Mass]:
    """P(X = 0 and Y = 1) = p."""
    for side, chance in (fact.formula.args, fact.formula.args[::-1]) if fact.formula.op == "eq" else ():
        parts = [part.formula for part in facts(side.args[0])] if side.op == "prob" else []
        if parts and all(part.op == "eq" and part.args[1].op == "num" for part in parts):
            values = {head(part.args[0]): part.args[1].data for part in parts}
            if all(name.op == "var" and name.random for name in values) and bare(chance).op != "prob":
                yield Mass(chance.data if chance.op == "num" else None, values)


STATEMENTS: list[Callable[[Fact], Iterator[Mass]]] = [_point]


class StatedLaws:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        tables: dict[frozenset[Term], list[Mass]] = {}
        for mass in (mass for fact in survey.facts for statement in STATEMENTS for mass in statement(fact)):
            if mass not in (table := tables.setdefault(frozenset(mass.values), [])):
                table.append(mass)
        self._dice: dict[Term, list[list[Mass]]] = {}
        taken = set(survey.opaque)
        for names in sorted(tables, key=len, reverse=True):  # a joint law comes before its margins
            chances = [mass.chance or 0 for mass in tables[names]]
            if taken.isdisjoint(names) and min(chances) >= 0 and sum(chances) <= 1:
                taken |= names
                owner = survey.weight_owner(next(iter(tables[names][0].values)))
                self._dice.setdefault(owner, []).append(tables[names])

    def cells(self, rng: Random) -> dict[Cell, Value]:
        """Each law is laid along [0, 1] in some order, and a die has a face for each piece that they cut it into."""
        cells: dict[Cell, Value] = {}
        for owner, stated in self._dice.items():
            tables = [_completed(table, rng) for table in stated]
            tables[1:] = [rng.sample(table, len(table)) for table in tables[1:]]
            ends = [list(accumulate(mass.chance or Fraction(0) for mass in table)) for table in tables]
            cuts = sorted({Fraction(0)}.union(*ends))
            unit = math.lcm(*(cut.denominator for cut in cuts))
            cells[owner, "atoms"] = rational(len(cuts) - 1)
            for face, (low, high) in enumerate(pairwise(cuts)):
                cells[owner, "weight", face] = rational((high - low) * unit)
                for table, own in zip(tables, ends, strict=True):
                    values = table[bisect_left(own, high)].values
                    cells |= {(self.survey.original(name), face): rational(x) for name, x in values.items()}
        return cells


def _completed(table: list[Mass], rng: Random) -> list[Mass]:
    """What is left of 1 goes to the chances that are formulas, and to values that are not stated."""
    known = [mass for mass in table if mass.chance is not None]
    rest = [mass.values for mass in table if mass.chance is None]
    rest += [{}] * (rng.choice((1, 1, 2)) if len(rest) < 2 else 0)
    left, shares = 1 - sum(mass.chance or Fraction(0) for mass in known), [rng.randint(1, 3) for _ in rest]
    return known + [Mass(Fraction(left * k, sum(shares)), values) for k, values in zip(shares, rest, strict=True)]
