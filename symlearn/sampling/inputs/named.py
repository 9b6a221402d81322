"""The named laws that hypotheses give to variables, in the form that is drawn from."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...kernel.binding import unnamed
from ...kernel.terms import Term
from ...theories.integrals.intervals import EXISTENCE, Interval
from ...theories.laws import Stated, stated_in
from ..arrays.arithmetic import Value
from ..arrays.laws import Continuous, Law, Table
from ..arrays.scope import Scope
from ..errors import BadValue, NotComputable
from ..formulas import pieces
from .described import of_density
from .laws import on_lattice

_INSIDE = 1e-8  # of the mass, by which a draw keeps off an end, so that a strict bound holds in floats


def named_in(given: Sequence[Term]) -> dict[Term, Stated]:
    """The first law that each variable is given."""
    found: dict[Term, Stated] = {}
    for stated in (stated for hypothesis in given for stated in stated_in(hypothesis)):
        if not any(name.random for part in stated.named.parameters for name in part.free):
            found.setdefault(stated.variable, stated)
    return found


def granted_by(stated: Stated) -> frozenset[Term]:
    """The parts of the hypothesis that hold of whatever is drawn from the law: all but conditions on its parameters."""
    parts = pieces(unnamed(stated.hypothesis))
    parts += [piece for part in parts if part.op == "almost_surely" for piece in pieces(part.args[0])]
    return frozenset(p for p in parts if stated.variable in p.free or any(q.op in EXISTENCE for q in p.subterms()))


def _normal(mean: float, variance: float, levels: Value) -> Value:
    from scipy.special import ndtri

    return mean + np.sqrt(variance) * ndtri(levels)


def _uniform(low: float, high: float, levels: Value) -> Value:
    return low + (high - low) * np.clip(levels, _INSIDE, 1 - _INSIDE)


def _exponential(rate: float, levels: Value) -> Value:
    return -np.log1p(-np.maximum(levels, _INSIDE)) / rate


def _poisson(mean: float, k: Value) -> Value:
    from scipy.special import gammaln

    return np.exp(k * np.log(mean) - mean - gammaln(k + 1))


_QUANTILES: dict[str, tuple[Callable[..., Value], str]] = {
    "normal": (_normal, "N({:g}, {:g})"),
    "uniform": (_uniform, "Unif[{:g}, {:g}]"),
    "exponential": (_exponential, "Exp(rate {:g})"),
}


def drawn_from(stated: Stated, scope: Scope, index: int = 1) -> Law | None:
    """The law of the variable, or of a member. None if its parameters do not meet its conditions."""
    scope = scope if stated.position is None else scope.let(stated.position, np.float64(index))
    (name, parameters), law = stated.named, stated.named.law
    if isinstance(law.support, Interval) and name not in _QUANTILES:
        return of_density(stated.variable, unnamed(law.over_support(law.weight))).law((stated.variable,), scope)
    if not all(np.all(scope(unnamed(condition)) == 1) for condition in law.conditions):
        return None
    if isinstance(law.support, list):
        values, weights = np.array([(scope(k), scope(unnamed(law.weight(k)))) for k in law.support], float).T
        return Table((values[weights > 0],), weights[weights > 0])
    numbers = [float(scope(unnamed(part))) for part in parameters]
    if not np.isfinite(numbers).all():
        return None
    if name in _QUANTILES:
        quantile, label = _QUANTILES[name]
        return Continuous(partial(quantile, *numbers), label.format(*numbers))
    (mean,) = numbers
    try:
        return on_lattice(str(stated.variable), f"Poisson({mean:g})", partial(_poisson, mean), round(mean), (0, np.inf))
    except BadValue:
        raise NotComputable(f"Poisson({mean:g}) has too many values to list") from None
