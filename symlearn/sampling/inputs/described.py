"""Laws that the hypotheses spell out, as those of a named distribution do.

They give the probabilities of points, or a distribution function as the integral of a density, each perhaps jointly
with a label. Or else the label is a function of the input plus noise, of which only two moments are given.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...kernel.binding import fresh, open_with, substitute
from ...kernel.build import ZERO, eq, expect
from ...kernel.terms import REAL, Term
from ...theories.integrals.intervals import Interval
from ..arrays.arithmetic import Value
from ..arrays.laws import Family, Table, quadrature
from ..arrays.scope import Scope
from ..errors import NotComputable
from ..formulas import conjuncts, guarded, opened, ordered, other_side

_CELLS = 512  # for each density
_GAUSS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)
_OFFSETS = np.sinh(np.linspace(-1, 1, 20_001) * 32) / 1e4  # from fine near 0 to about 10⁹
_INPUT = fresh(REAL)


@dataclass(frozen=True)
class _Part:
    """The mass and the label are terms in `_INPUT`. An end that is None is infinite, and a point has equal ends."""

    low: Term | None
    high: Term | None
    mass: Term
    label: Term | None

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high


@dataclass(frozen=True)
class Description:
    input: Term
    parts: tuple[_Part, ...]
    noise: tuple[Term, Term] | None  # the label's mean, in `_INPUT`, and its variance
    facts: frozenset[Term]  # the hypotheses that say all this

    def law(self, family: Family, scope: Scope, p: float = 0.5) -> Table | None:
        """Densities become a fine grid. The noise has two values, the greater with chance p. None if it is no law."""
        dense = [part for part in self.parts if not part.is_point]
        cuts = np.unique(np.concatenate([[], *(_cuts(part, scope) for part in dense)]))
        grid, widths = (cuts[:-1, None] + np.outer(np.diff(cuts), _GAUSS)).ravel(), np.repeat(np.diff(cuts) / 2, 2)
        rows = []
        for part in self.parts:
            low, high = _ends(part, scope)
            inside = (low <= grid) & (grid <= high)
            x, width = (np.array([low]), 1) if part.is_point else (grid[inside], widths[inside])
            label = self.noise[0] if self.noise else ZERO if part.label is None else part.label
            rows.append([x, _at(label, x, scope), _at(part.mass, x, scope) * width])
        x, y, weights = np.concatenate(rows, axis=1)
        if not (np.isfinite(y).all() and weights.min() >= 0 and abs(weights.sum() - 1) < (1e-4 if dense else 1e-9)):
            return None
        name = f"as described, on a grid of {len(grid):,} inputs" * bool(dense)
        if self.noise:
            deviation = np.sqrt(scope(self.noise[1]))
            errors = deviation * np.array([np.sqrt((1 - p) / p), -np.sqrt(p / (1 - p))])
            x, y, weights = np.tile(x, 2), np.add.outer(errors, y).ravel(), np.outer([p, 1 - p], weights).ravel()
            name += f", with the noise {{{errors[0]:.3g}: {p:g}, {errors[1]:.3g}: {1 - p:.2g}}}" * bool(dense)
        kept = weights > 0
        columns = tuple((x if member == self.input else y)[kept] for member in family)
        if not dense:
            return Table(columns, weights[kept] / weights.sum())
        far = np.isin(x, [*grid[:20], *grid[-20:]]) | _remote(x, weights)
        error = float(weights.max() * (2 if self.noise else 1))
        return Table(columns, weights[kept] / weights.sum(), name, far[kept], error)


def of_density(x: Term, mass: Term) -> Description:
    """From the integral of the density over its support."""
    low, high = Interval.of(mass)
    return Description(x, (_Part(low, high, open_with(mass.args[0], _INPUT), None),), None, frozenset())


def _remote(x: Value, weights: Value) -> Value:
    """The inputs that only a heavy tail reaches."""
    order = np.argsort(x)
    low, high = np.interp([0.001, 0.999], weights[order].cumsum(), x[order])
    return abs(x - low) > 1e4 * (high - low) if high > low else False


def _at(term: Term, x: Value, scope: Scope) -> Value:
    return np.broadcast_to(scope.across(_INPUT, x)(term), len(x))


def _ends(part: _Part, scope: Scope) -> tuple[Value, Value]:
    return -np.inf if part.low is None else scope(part.low), np.inf if part.high is None else scope(part.high)


def _cuts(part: _Part, scope: Scope) -> Value:
    """The density's quantiles, out into both tails."""
    low, high = _ends(part, scope)
    centre = np.clip(0, low, high)
    for _ in range(2):
        x = np.unique(np.clip(centre + _OFFSETS, low, high))
        masses = np.nan_to_num(_at(part.mass, (x[1:] + x[:-1]) / 2, scope), posinf=0) * np.diff(x)
        if not masses.sum() > 0:
            raise NotComputable("the mass of a density was not found")
        levels = np.append(0, masses.cumsum()) / masses.sum()
        centre = np.interp(0.5, levels, x)
    return np.interp(quadrature(_CELLS)[0], levels, x)


@lru_cache(maxsize=256)
def description(given: tuple[Term, ...], family: Family) -> Description | None:
    """What the hypotheses say of the law of one real variable, or of an input and its label."""
    if len(family) > 2 or any(name.sort != REAL for name in family):
        return None
    for x in family:
        y = next((name for name in family if name != x), None)
        parts = {fact: part for fact in given if (part := _part(fact, x, y)) is not None}
        noise, moments = _noise(given, x, y) if y is not None else (None, [])
        if parts and (y is None or all((part.label is None) == bool(noise) for part in parts.values())):
            return Description(x, tuple(parts.values()), noise, frozenset([*parts, *moments]))
    return None


def _part(fact: Term, x: Term, y: Term | None) -> _Part | None:
    end, body = opened(fact.args[0]) if fact.op == "forall" else (None, fact)
    guard, claim = guarded(body)
    if claim.op != "eq" or claim.args[0].op != "prob" or any(name.random for name in claim.args[1].free):
        return None
    place, *rest = conjuncts(claim.args[0].args[0])
    label = _equated(rest[0], y) if len(rest) == 1 and y is not None else None
    if rest and (label is None or any(name.random and name != x for name in label.free)):
        return None
    label, value = None if label is None else substitute(label, {x: _INPUT}), claim.args[1]
    if end is None:
        point = _equated(place, x)
        return None if point is None or point.random or claim != body else _Part(point, point, value, label)
    if ordered(place) != (x, end) or value.op not in ("integral", "infinite_integral"):
        return None
    bounds = list(filter(None, map(ordered, conjuncts(guard))))
    low = next((small for small, large in bounds if large == end), None)
    high = next((large for small, large in bounds if small == end), None)
    inner, density = opened(value.args[0])
    return _Part(low, high, substitute(density, {inner: _INPUT}), label)


def _equated(condition: Term, name: Term) -> Term | None:
    return other_side(condition, name) if condition.op == "eq" and name in condition.args else None


def _noise(given: Sequence[Term], x: Term, y: Term) -> tuple[tuple[Term, Term] | None, list[Term]]:
    for fact in given:
        if fact.op == "independent" and fact.args[0] == x and (error := fact.args[1]).op == "add" and y in error.args:
            centred = eq(expect(error), ZERO)
            spread = next((other for other in given if other.op == "eq" and other.args[0] == expect(error**2)), None)
            if centred in given and spread is not None:
                return (-substitute(error, {y: ZERO, x: _INPUT}), spread.args[1]), [fact, centred, spread]
    return None, []
