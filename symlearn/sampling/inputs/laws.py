"""Users' laws: distributions of SciPy or SymPy, finite tables, and arrays to resample."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from ..arrays.arithmetic import Floats, Value
from ..arrays.laws import Continuous, Family, Law, Table
from ..errors import BadValue
from ..formulas import value_sort
from .values import read_array, real_array

_MAX_VALUES = 10**6  # of a discrete law
_NEGLIGIBLE = 1e-100  # a mass from which the values of a discrete law are cut off
# NumPy draws these twice as fast as SciPy's general method does.
_DIRECT: dict[str, Callable[[np.random.Generator, int], Value]] = {
    "uniform": np.random.Generator.random,
    "norm": np.random.Generator.standard_normal,
    "expon": np.random.Generator.standard_exponential,
}


def read_law(names: Family, given: Any) -> Law:
    label = ", ".join(map(str, names))
    if set(map(str, names)) <= set(getattr(given, "columns", ())):
        given = tuple(given[str(name)] for name in names) if names[1:] else given[str(names[0])]
    if isinstance(given, tuple) and len(given) == len(names) > 1 and all(hasattr(part, "shape") for part in given):
        if len(set(counts := [len(np.atleast_1d(part)) for part in given])) > 1:
            raise BadValue(f"the arrays for ({label}) need as many rows each, but have {counts}")
        given = list(zip(*map(np.atleast_1d, given), strict=True))
    if isinstance(given, Mapping):
        return _table(names, list(given), real_array(f"the law of {label}", list(given.values()), Floats()))
    if not (isinstance(given, sp.Basic) or hasattr(given, "cdf")) or isinstance(given, sp.MatrixBase):
        rows = given if isinstance(given, list | tuple) else np.asarray(given)
        if isinstance(rows, np.ndarray) and not rows.ndim:
            raise BadValue(f"the law of {label} must be a distribution, a table of probabilities or an array of data")
        if not len(rows):
            raise BadValue(f"the data for the law of {label} are empty")
        return replace(_table(names, rows, np.ones(len(rows)) / len(rows)), name=f"{len(rows):,} data points")
    if len(names) > 1 or not value_sort(names[0]).scalar:
        raise BadValue(f"the law of {label} must be a table or an array, not being of one scalar: pass a sample")
    law = _from_sympy(label, given) if isinstance(given, sp.Basic) else _from_scipy(label, given)
    read_array(names[0], value_sort(names[0]), law.table().columns[0], Floats(), 1)
    return law


def _table(names: Family, rows: Any, weights: Value) -> Table:
    label = ", ".join(map(str, names))
    if weights.ndim != 1 or np.any(weights < 0) or abs(weights.sum() - 1) > 1e-9:
        raise BadValue(
            f"the law of {label} needs probabilities that are nonnegative and add up to 1, not {weights.sum()}"
        )
    if len(names) > 1 and not all(hasattr(row, "__len__") and len(row) == len(names) for row in rows):
        raise BadValue(f"each outcome in the law of ({label}) needs {len(names)} parts")
    parts = [rows] if len(names) == 1 else [[row[k] for row in rows] for k in range(len(names))]
    columns = [read_array(name, value_sort(name), part, Floats(), 1) for name, part in zip(names, parts, strict=True)]
    for name, column in zip(names, columns, strict=True):
        if column.ndim != 1 + len(value_sort(name).shape):
            raise BadValue(f"{name} is a {value_sort(name)}, but each outcome has the shape {column.shape[1:]}")
    return Table(tuple(column[weights > 0] for column in columns), weights[weights > 0] / weights.sum())


def _from_scipy(label: str, law: Any) -> Law:
    quantile: Any = getattr(law, "ppf", None) or getattr(law, "icdf", None)
    try:
        median = np.asarray(quantile(0.5))
    except TypeError:
        median = np.asarray(np.nan)
    if median.ndim or not np.isfinite(median):
        raise BadValue(f"the law of {label} must be a distribution of one scalar, with valid parameters given")
    name = getattr(law, "name", None) or str(law)
    if hasattr(law, "dist"):
        name = f"{law.dist.name}({', '.join([*map(str, law.args), *(f'{k}={v}' for k, v in law.kwds.items())])})"
    if not (hasattr(law, "pmf") and law.pmf(median) > 0):
        return Continuous(quantile, name, _sampler(law))
    if (listed := getattr(getattr(law, "dist", law), "xk", None)) is not None:
        values = np.asarray(listed, float) + (law.support()[0] - min(listed))
        masses = np.asarray(getattr(law, "dist", law).pk, float)
        return Table((values[masses > 0],), masses[masses > 0], name)
    return on_lattice(label, name, law.pmf, float(median), law.support())


def on_lattice(
    label: str,
    name: str,
    pmf: Callable[[Value], Value],
    centre: float,
    ends: tuple[float, float],
    most: int = _MAX_VALUES,
) -> Table:
    """A law whose values are whole steps from the centre. SciPy's quantiles can take gigabytes in a heavy tail."""
    reach = 32
    while True:
        values = np.arange(max(centre - reach, ends[0]), min(centre + reach, ends[1]) + 1)
        masses = pmf(values)
        outermost = [masses[k] for k in (0, -1) if values[k] != ends[k]]
        if (masses.sum() > 1 - 1e-9 and max(outermost, default=0) < _NEGLIGIBLE) or len(values) > most:
            break
        reach *= 2
    if abs(masses.sum() - 1) > 1e-9:
        raise BadValue(f"the law of {label} spreads over more than {len(values):,} values: pass a sample of it")
    values, masses = values[masses >= _NEGLIGIBLE], masses[masses >= _NEGLIGIBLE]
    if np.isfinite(ends).all():
        return Table((values,), masses / masses.sum(), name)
    far = np.zeros(len(values), bool)
    for k in (0, -1):
        if np.isinf(ends[k]) and values[k] != centre:
            far |= ((values - centre) / (values[k] - centre) > 0.7) & (masses < 1e-12)
    return Table((values,), masses / masses.sum(), name, far, 1e-9)


def _sampler(law: Any) -> Callable[[np.random.Generator, int], Value] | None:
    family = getattr(law, "dist", None)
    if family is None or family.name not in _DIRECT:
        return partial(_variates, law) if hasattr(law, "rvs") else None
    draw, scale = _DIRECT[family.name], law.std() / family.std()
    shift = law.mean() - scale * family.mean()
    return draw if (shift, scale) == (0, 1) else partial(_rescaled, draw, shift, scale)


def _variates(law: Any, rng: np.random.Generator, count: int) -> Value:
    return law.rvs(size=count, random_state=rng)


def _rescaled(draw: Callable[..., Value], shift: float, scale: float, rng: np.random.Generator, count: int) -> Value:
    return shift + scale * draw(rng, count)


def _from_sympy(label: str, law: Any) -> Law:
    from sympy.stats import density
    from sympy.stats.rv import RandomSymbol

    from .symbolic import Inverted, conditioned, counterpart, family_of, numerical, support

    space: Any = law.pspace if isinstance(law, RandomSymbol) else None
    is_scalar = space and (space.is_Finite or space.is_Discrete or space.is_Continuous) and len(space.symbols) == 1
    if not is_scalar or space.free_symbols - {law.symbol} or space.atoms(RandomSymbol) - {law}:
        raise BadValue(f"the law of {label} must be one sympy.stats variable with numbers for its parameters")
    distribution: Any = getattr(space, "distribution", None)
    name = (
        f"{family_of(distribution)}({', '.join(map(str, distribution.args))})"
        if distribution
        else f"{law}, conditioned"
    )
    if space.is_Finite:
        masses = density(law).dict if hasattr(density(law), "dict") else density(law)
        if not (rows := [(x, p) for x, p in masses.items() if p]):
            raise BadValue(f"the condition in the law of {label} has probability 0")
        values, weights = real_array(f"the law of {label}", rows, Floats()).T
        return Table((values,), weights, name)
    if distribution is None:
        return Continuous(conditioned(label, space), name)
    if (same := counterpart(distribution)) is not None:
        return replace(_from_scipy(label, same), name=name)
    x = sp.Dummy("x", real=True)
    formula = sp.Lambda(x, distribution.pdf(x))
    low, high = support(distribution)
    if space.is_Discrete:
        pmf = np.vectorize(numerical(label, formula), otypes=[float])
        return on_lattice(label, name, pmf, float(np.clip(0, low, high)), (low, high), most=_MAX_VALUES // 100)
    return Continuous(Inverted(label, formula, low, high), name)
