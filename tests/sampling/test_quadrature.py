"""Quadrature finds the mass of an integrand, however narrow it is and however far from 0."""

import numpy as np
import pytest
import sympy as sp
from sympy import Integral, Rational, exp, oo, pi, sqrt

import symlearn as sl

x, m = sp.symbols("x m", real=True)
s = sp.Symbol("s", positive=True)

DENSITIES = {
    "bell": exp(-((x - m) ** 2) / (2 * s**2)) / (s * sqrt(2 * pi)),
    "two bells": (exp(-(((x - m) / s) ** 2)) + exp(-(((x - 2 * m) / s) ** 2))) / (2 * s * sqrt(pi)),
    "Laplace": exp(-abs(x - m) / s) / (2 * s),
    "Cauchy": s / (pi * ((x - m) ** 2 + s**2)),
    "box": sl.Indicator((x > m) & (x < m + s)) / s,
    "box by its size": sl.Indicator(abs(x - m) < s) / (2 * s),
}
NARROW = {m: 3000, s: 0.001}


@pytest.mark.parametrize("name", DENSITIES)
def test_a_narrow_density_far_from_the_origin_has_mass_1(name):
    assert sl.evaluate(Integral(DENSITIES[name], (x, -oo, oo)), NARROW) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("low", "high", "mass"), [(0, oo, 1), (-oo, m, 0.5), (0, 10**6, 1), (10**6, 0, -1), (0, 10, 0)]
)
def test_it_counts_only_between_the_ends(low, high, mass):
    assert sl.evaluate(Integral(DENSITIES["bell"], (x, low, high)), NARROW) == pytest.approx(mass, abs=1e-5)


def test_each_case_has_its_own_cuts():
    means = np.array([-500.0, 0.0, 40.0])
    assert sl.evaluate(Integral(x * DENSITIES["bell"], (x, -oo, oo)), {m: means, s: 0.01}) == pytest.approx(means)


def test_a_pole_at_an_end_is_not_cut_off():
    assert sl.evaluate(Integral(sp.log(1 - x**2 / s**2) / s, (x, 0, s)), {s: 0.3}) == pytest.approx(np.log(4) - 2)


def test_with_digits():
    assert (
        abs(sl.evaluate(Integral(DENSITIES["bell"], (x, 0, 1000)), {m: 300, s: Rational(1, 30)}, digits=8) - 1) < 1e-7
    )


def test_a_simulation_raises_no_false_alarm():
    mass = Integral(DENSITIES["bell"], (x, -oo, oo))
    assert sl.simulate(sp.Eq(mass, 1), values=NARROW).consistent
