"""The continuous laws of `sympy.stats`, by way of SciPy. What is made here can be pickled, to reach a worker."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from scipy import stats
from scipy.stats.sampling import NumericalInversePolynomial, UNURANError

from ...multiprecision import lambdified, mp
from ..arrays.arithmetic import Value
from ..errors import BadValue

_MAX_EVALUATIONS = 60_000  # of a density, to invert it

# By the name of SymPy's class, and with its parameters. SciPy's own quantiles need no bounded density or light tail.
_COUNTERPARTS: dict[str, Callable[..., Any]] = {
    "Arcsin": lambda a, b: stats.arcsine(a, b - a),
    "Beta": stats.beta,
    "BetaPrime": stats.betaprime,
    "Cauchy": stats.cauchy,
    "Chi": stats.chi,
    "ChiSquared": stats.chi2,
    "Dagum": lambda p, a, b: stats.burr(a, p, scale=b),
    "Exponential": lambda rate: stats.expon(scale=1 / rate),
    "FDistribution": stats.f,
    "Frechet": lambda a, s, m: stats.invweibull(a, m, s),
    "Gamma": lambda k, theta: stats.gamma(k, scale=theta),
    "GammaInverse": lambda a, b: stats.invgamma(a, scale=b),
    "Laplace": stats.laplace,
    "Levy": stats.levy,
    "LogLogistic": lambda alpha, beta: stats.fisk(beta, scale=alpha),
    "LogNormal": lambda mean, std: stats.lognorm(std, scale=math.exp(mean)),
    "Logistic": stats.logistic,
    "Lomax": lambda alpha, scale: stats.lomax(alpha, scale=scale),
    "Nakagami": lambda mu, omega: stats.nakagami(mu, scale=math.sqrt(omega)),
    "Normal": stats.norm,
    "Pareto": lambda least, alpha: stats.pareto(alpha, scale=least),
    "PowerFunction": lambda alpha, a, b: stats.powerlaw(alpha, a, b - a),
    "StudentT": stats.t,
    "Uniform": lambda a, b: stats.uniform(a, b - a),
    "Weibull": lambda scale, shape: stats.weibull_min(shape, scale=scale),
}


def family_of(distribution: Any) -> str:
    return type(distribution).__name__.removesuffix("Distribution")


def counterpart(distribution: Any) -> Any:
    """The same law in `scipy.stats`, or None."""
    make = _COUNTERPARTS.get(family_of(distribution))
    is_sympys = type(distribution).__module__.startswith("sympy.")
    return make(*map(float, distribution.args)) if make and is_sympys else None


def support(distribution: Any) -> tuple[float, float]:
    if family_of(distribution) == "Kumaraswamy":  # SymPy has it end at infinity
        return 0.0, 1.0
    return float(distribution.set.inf), float(distribution.set.sup)


def _exp(x: Any) -> Any:
    """Far in a tail, mpmath would take hours over exp(−exp(x))."""
    return mp.zero if mp.re(x) < -1e9 else mp.exp(x)


def numerical(label: str, formula: Any) -> Callable[[float], float]:
    """A density or mass function, from SymPy's `Lambda`."""
    if formula.has(sp.Integral) or any(total.has(sp.oo) for total in formula.atoms(sp.Sum)):
        raise BadValue(f"the law of {label} is given by a series or an integral: pass a scipy.stats distribution")
    function = lambdified(formula.variables, formula.expr, exp=_exp)

    def at(point: float) -> float:
        try:
            return float(function(mp.mpf(float(point))))
        except (ArithmeticError, NameError, TypeError, ValueError):
            raise BadValue(f"the law of {label} has no value at {point:g}: pass a scipy.stats distribution") from None

    return at


@dataclass(frozen=True)
class Inverted:
    """The quantile function of a density, which need not integrate to 1. Each process builds its own table."""

    label: str
    density: Any  # a Lambda
    low: float
    high: float

    def __call__(self, levels: Value) -> Value:
        return _inverse(self).ppf(levels)


class _Counted:
    """UNU.RAN has no limit on its work, but stops at an error in the density."""

    def __init__(self, law: Inverted) -> None:
        self._law, self._density, self._left = law, numerical(law.label, law.density), _MAX_EVALUATIONS

    def pdf(self, x: float) -> float:
        self._left -= 1
        if self._left < 0:
            raise UNURANError
        return self._density(x) if self._law.low < x < self._law.high else 0.0


@lru_cache(maxsize=32)
def _inverse(law: Inverted) -> Any:
    low, high, shape = law.low, law.high, _Counted(law)
    levels = np.linspace(0.001, 0.999, 401)
    spread = np.concatenate([-np.geomspace(1e-3, 1e6, 400), np.geomspace(1e-3, 1e6, 400), [0]])
    points = low + (high - low) * levels if np.isfinite(high - low) else spread + np.clip(0, low, high)
    try:
        return NumericalInversePolynomial(
            shape, center=max(points, key=shape.pdf), domain=(low, high), u_resolution=1e-13
        )
    except UNURANError:
        raise BadValue(f"the law of {law.label} could not be inverted: pass a scipy.stats distribution") from None


def conditioned(label: str, space: Any) -> Inverted:
    """Of `given(X, condition)`."""
    if space.is_Discrete:
        raise BadValue(f"the law of {label} is conditioned, so it must be finite or continuous: pass a sample of it")
    try:
        where = space.domain.set
    except (NotImplementedError, sp.PolynomialError):
        where = None
    if not isinstance(where, sp.Interval):
        raise BadValue(f"the condition in the law of {label} must leave one interval, as X > 0 does: pass a sample")
    (x,) = space.domain.symbols
    shape = space.pdf.as_independent(x, as_Add=False)[1]  # the constant is an integral that SymPy has not worked out
    return Inverted(label, sp.Lambda(x, shape), float(where.inf), float(where.sup))
