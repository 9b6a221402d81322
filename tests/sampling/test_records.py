"""A scalar function that sampling has never heard of is evaluated from its record."""

import math

import mpmath
import numpy as np
import pytest

from symlearn.checking.evaluator import Evaluator
from symlearn.checking.simulation import simulate_statement
from symlearn.kernel.binding import lam
from symlearn.kernel.build import ite, ne
from symlearn.kernel.signature import declare
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, _operators, node, variable
from symlearn.sampling.errors import NoValue
from symlearn.theories.functions import _FUNCTIONS, Function

x = variable("x")
RECORDS = {
    "erf": Function("scalar", enclose=lambda u: u.erf()),  # SciPy has this name, and no library has the others
    "arc": Function(
        "scalar",
        domain=lambda u: u > -1,
        smooth=lambda u: u > -1,
        slope=lambda u: 1 / (1 + u * u),
        enclose=lambda u: u.atan(),
    ),
    "ratio": Function("scalar", domain=lambda u: ne(u, 0), definition=lambda u: node("cosh", u) / node("sinh", u)),
    "ramp": Function("scalar", slope=lambda u: ite(u > 0, 1, 0), smooth=lambda u: ne(u, 0), enclose=lambda u: u.max(0)),
    "whole": Function("scalar", INT, exact=math.trunc),
}


@pytest.fixture(autouse=True)
def records(monkeypatch):
    for name, record in RECORDS.items():
        monkeypatch.setitem(_FUNCTIONS, name, record)
        monkeypatch.setitem(_operators, name, None)
        del _operators[name]  # monkeypatch has noted it, and will take it out again
        declare(name, record.takes, record.gives)


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize(
    ("name", "function"), [("erf", math.erf), ("arc", math.atan), ("ratio", lambda u: 1 / math.tanh(u)), ("whole", int)]
)
def test_values(name, function, digits):
    points = [-0.5, 2.5, 1000]
    found = Evaluator(node(name, x)).rounded({"x": points}, digits)
    np.testing.assert_allclose(found, [function(u) for u in points], rtol=1e-12)


def test_all_digits_are_right():
    with mpmath.workdps(60):
        assert abs(Evaluator(node("arc", x)).precise({"x": 1}, 50) - mpmath.pi / 4) < 1e-50


@pytest.mark.parametrize(("name", "at"), [("arc", -2), ("ratio", 0)])
def test_there_is_no_value_off_the_domain(name, at):
    with pytest.raises(NoValue):
        Evaluator(node(name, x))(x=at)


def test_slopes_and_kinks():
    arc, ramp = (Evaluator(node("derivative", lam(REAL, lambda u, f=f: node(f, u)), x)) for f in ("arc", "ramp"))
    assert (arc(x=2), ramp(x=2)) == pytest.approx((0.2, 1))
    with pytest.raises(NoValue):
        ramp(x=0)


def test_saturation_is_no_alarm():
    assert simulate_statement(Statement(node("erf", x) < 1, ()), values={"x": 30}).consistent
    assert simulate_statement(Statement(node("erf", x) < x, ()), values={"x": 0}).violations
