"""However a program builds a claim, what is checked is what it wrote, or else nothing."""

import copy
import itertools
import math
import os
import random
import runpy
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Or, Rational, exp, log, sqrt
from sympy.utilities.lambdify import implemented_function

import symlearn as sl
from symlearn import Derivation, check, evaluate
from symlearn.language.domains import is_evident, needs, unheld
from symlearn.language.node import exact
from symlearn.language.written.intake import Spoiled, as_written

x, y, a = sp.symbols("x y a", real=True)
t = sp.Symbol("t", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
A, w = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("w", n, 1)
xs = sp.symbols("x1:4", real=True)


def fate(claim):
    (found,) = as_written(claim=claim)
    if isinstance(found, Spoiled):
        return "refused"
    found, claim = sp.sympify(found), exact(sp.sympify(claim))
    is_changed = unheld(found) != claim or not all(map(is_evident, needs(found) - needs(claim)))
    return "recovered" if is_changed else "taken"


def step(z):
    return 0 if z == 0 else 1


def entropy(z):
    if z == 0:
        return 0
    return -z * log(z)


def assigned_step(z):
    value = 1
    if z is not None and z == 0:
        value = 0
    return value


def mistakes(guesses, labels):
    count = 0
    for guess, label in zip(guesses, labels, strict=True):
        if guess == label:
            continue
        count += 1
    return count


def named_step():
    height = step(x)
    twice = 2 * height
    return fate(twice * a)


def steps(values):
    for value in values:
        if value == 0:
            yield 0
        else:
            yield a


def variance(total, size, unbiased):
    divisor = size
    if unbiased:
        divisor = size - 1
    return total / divisor


def loss(kind, z):
    if kind in ("square", "l2"):
        return z**2
    return -log(z)


def others():
    total = 0
    for u in xs:
        for v in xs:
            if u == v:
                continue
            total += u * v
    return total


def ridge(weight):
    loss = x**2
    if weight != 0:
        penalty = y**2
        loss += weight * penalty
    return loss


def lasso(weight, least=0):
    if not weight:
        return x**2
    return x**2 + weight * abs(y) + least


def polynomial(coefficients, constant=0):
    total = 0
    for degree, coefficient in enumerate(coefficients):
        if coefficient == 0:
            continue
        total += coefficient * x**degree + constant
    return total


def reciprocal(z):
    if z == 0:
        raise ZeroDivisionError
    else:  # noqa: RET506
        return 1 / z


def in_a_context():
    side = sp.simplify(a * x / x)
    with np.errstate():
        side = a + 1
    return fate(side)


def mean_square():
    residuals = np.array(xs)
    return fate((residuals**2).sum() / residuals.size)


class Quotient:
    def __init__(self, top, bottom=y):
        self.top, self.bottom = top, bottom

    def __call__(self, factor):
        return factor * self.top / self.bottom

    def __truediv__(self, other):
        return self.top / other.top

    def value(self):
        return self.top / self.bottom


class Square:
    def __init__(self, base):
        self.base = base

    def value(self):
        return self.base**2


class Scaled(Quotient):
    def __init__(self, top, bottom):
        super().__init__(2 * top, bottom)


class Fitted:
    def __init__(self):
        self.scale = t

    def fit(self, scale):
        self.scale = scale
        return self

    def applied(self, z):
        return z / self.scale


@dataclass(frozen=True)
class Rate:
    gain: object
    cost: object

    def per_unit(self):
        return self.gain / self.cost

    @property
    def inverse(self):
        return self.cost / self.gain


@dataclass
class Normalised:
    raw: object
    unit: object = field(init=False)

    def __post_init__(self):
        self.unit = self.raw / x


class Odds(NamedTuple):
    won: object
    lost: object

    def odds(self):
        return self.won / self.lost


def quotients(pairs):
    for top, bottom in pairs:
        yield top / bottom


def logged(function):
    @wraps(function)
    def wrapper(*arguments, **options):
        return function(*arguments, **options)

    return wrapper


@logged
def divided(top, bottom):
    return top / bottom


def power(base, exponent):
    return 1 if exponent == 0 else base * power(base, exponent - 1)


def scaler(bottom):
    return lambda top: top / bottom


def in_a_handler():
    side = a
    try:
        side = a * x / x
        raise ValueError
    except ValueError:
        return fate(side)


def after_a_try():
    side = a
    try:
        side = a * x / x
    except ValueError:
        return None
    else:
        return fate(side)


def after_a_suppressed_error():
    side = a * x / x
    with suppress(ValueError):
        int("no number")
        side = a
    return fate(side)


def by_a_walrus():
    if (side := a * x / x) is not None:
        return fate(side)
    return None


def before_a_rebinding():
    def inner():
        return fate(side)

    side = a * x / x
    found = inner()
    side = a
    return found


def in_an_early_round():
    def inner():
        return fate(side)

    found = []
    for bottom in (x, t):
        side = a * bottom / bottom
        found.append(inner())
    return found[0]


def mapped():
    for found in map(fate, [a * x / x]):
        return found
    return None


def in_a_thread():
    def work(side):
        return fate(side)

    with ThreadPoolExecutor(1) as pool:
        return next(pool.map(work, [a * x / x]))


def in_a_matrix():
    table = sp.zeros(2, 2)
    for k in range(2):
        table[k, k] = a * x / x
    return fate(table[0, 0])


def by_an_update():
    side = a * x
    side /= x
    return fate(side)


def over_a_grid():
    return [fate(point * x) for point in np.linspace(0, 1, 11)][3]


def from_data():
    data = np.random.default_rng(0).normal(size=4) * 2 + 1
    centre = data.mean()
    return fate((x - centre) ** 2 + data[0] * y)


def from_an_array():
    shares = np.array([1, 2]) / 3
    return fate(shares[0] * x + shares[1] * x)


RECOVERED = [
    lambda: fate(float(Rational(1, 3)) * x),
    lambda: fate(float(sqrt(2)) * x),
    lambda: fate(sqrt(2).evalf() * x),
    lambda: fate(sp.N(x / 3)),
    lambda: fate(sp.Float(1 / 3) * x),
    lambda: fate(math.tau * x),
    lambda: fate(Quotient(a * x, x).value()),
    lambda: fate(Quotient(a * y).value()),
    lambda: fate(Quotient(a, x)(x)),
    lambda: fate(Rate(a * x, cost=x).per_unit()),
    lambda: fate(Odds(a * x, x).odds()),
    lambda: fate(variance(a * (x - 1), x, unbiased=True)),
    lambda: fate({k: p / q for k, (p, q) in enumerate([(a * x, x)], start=1)}[1]),
    lambda: fate(sum(p / q for p, q in zip([a * x], [x], strict=True))),
    lambda: fate(sum(p / q for p, q in itertools.product([a * x], [x]))),
    lambda: fate(sum(a * x / q for q in reversed([x]))),
    lambda: fate(divided(a * x, x)),
    lambda: fate(power(x, 3) / x),
    lambda: fate(scaler(x)(a * x)),
    lambda: fate((lambda z: exp(log(z)))(x)),
    lambda: fate((a * x / y).subs({y: x})),
    lambda: fate((a * x / y).subs([(y, x)])),
    lambda: fate((a * x / y).subs(dict(zip([y], [x], strict=True)))),
    lambda: fate(dict([("p", a * x / x)])["p"]),  # noqa: C406
    lambda: fate(Eq(a * x / x, y).lhs),
    lambda: fate(sp.Add(*[a * v / v for v in xs])),
    lambda: fate(math.prod([a, x, 1 / x])),
    lambda: fate(x**0.5 * x**0.5),
    by_an_update,
    lambda: fate(a * x / {"scale": x}.get("scale")),
    lambda: fate(math.erf(1) * x),
]
REFUSED = [
    lambda: fate(step(x) * a),
    lambda: fate(step(sp.simplify(x)) * a),
    lambda: fate(entropy(x)),
    lambda: fate(assigned_step(x) * a),
    lambda: fate(mistakes([x, y], [a, a]) * t),
    lambda: fate(sum(1 for p, q in zip([x], [y], strict=True) if p == q) + t),
    lambda: fate(int(x != y) * t),
    lambda: fate(sp.Sum(x if i == j else 0, (i, 1, n))),
    lambda: fate(a if x else 0),
    lambda: fate(x if x.is_positive else 0),
    lambda: fate(0 if w == 0 else a),
    lambda: fate(Or(x in (0, 1), x > 1)),
    lambda: fate(next(steps([x]))),
    named_step,
    lambda: fate(np.linalg.norm([1, 1]) * x),
    lambda: fate(math.hypot(1, 1) * x),
    lambda: fate(statistics.mean([0, 0, 1]) * x),
    lambda: fate(float(sp.integrate(x**2, (x, 0, 1))) * x),
    lambda: fate((x / 3).evalf(subs={x: 1}) * x),
    lambda: fate(sp.lambdify(x, x / 3)(1) * x),
    from_an_array,
    lambda: fate(Scaled(a * x, x).value()),
    lambda: fate(Fitted().fit(x).applied(a * x)),
    lambda: fate(Rate(x, a * x).inverse),
    lambda: fate(Normalised(a * x).unit),
    lambda: fate(Quotient(a * x) / Quotient(x)),
    lambda: fate(next(quotients([(a * x, x), (a, t)]))),
    lambda: fate(next(quotients([(a * x, x * y), (a, t)]))),
    lambda: fate((np.array([a * x]) / np.array([x]))[0]),
    lambda: fate(sp.Matrix([a * x]).applyfunc(lambda entry: entry / x)[0]),
    lambda: fate(sp.Matrix(1, 1, lambda r, c: a * x / x)[0]),
    lambda: fate(replace(Rate(a * x, t), cost=x).per_unit()),
    lambda: fate(copy.deepcopy(Odds(a * x, x)).odds()),
    lambda: fate([*itertools.accumulate([a * x, x], lambda top, bottom: top / bottom)][1]),
    lambda: fate(a * [1, 0][x == 0]),
    lambda: fate(a * sp.Integer(x != 0)),
    by_a_walrus,
    in_a_handler,
    after_a_try,
    after_a_suppressed_error,
    before_a_rebinding,
    in_an_early_round,
    mapped,
    in_a_thread,
    in_a_matrix,
    lambda: fate(lasso(a, least=1)),
    lambda: fate(polynomial([a, 0, y], constant=1)),
    lambda: fate(sum(t for c in [a, y] if c)),
    lambda: fate(t * len([c for c in [a, y] if c])),
    lambda: fate(math.prod(c * t for c in [a, y] if c != 0)),
    lambda: fate(y * x if a and y else 0),
    lambda: fate(0 if x == 0 else x**2 / x),
    lambda: fate(t * sum(p != q for p, q in zip([x, y], [y, x], strict=True))),
    lambda: fate(float(x == y) * t),
    lambda: fate(a * x / sp.simplify(x)),
    lambda: fate(y + a / sp.simplify(1 / x)),
    lambda: fate(sqrt(x) * sqrt(sp.simplify(x))),
    lambda: fate(sqrt(sp.simplify(x)) ** 2),
    lambda: fate(a * xs[0] / next(iter(xs))),
]
TAKEN = [
    lambda: fate(step(t) * a),
    lambda: fate(step(2) * a + step(x - x)),
    lambda: fate(entropy(t)),
    lambda: fate(mistakes([1, 2], [1, 1]) * t),
    lambda: fate(sum(u * v for u in xs for v in xs if u != v)),
    lambda: fate(sum(v for v in xs if v != xs[0])),
    lambda: fate(others()),
    lambda: fate(sp.Matrix(2, 2, lambda r, c: x if r == c else 0).trace()),
    lambda: fate(a if x in (x + y).free_symbols else 0),
    lambda: fate(variance(a, x, unbiased=False)),
    lambda: fate(loss("l2", x)),
    lambda: fate(power(x, 3)),
    lambda: fate(Quotient(a, x).value()),
    lambda: fate(Quotient(a * t, t).value()),
    lambda: fate(Square(x).value()),
    lambda: fate(Rate(a, x).per_unit()),
    lambda: fate(sum(u / v for u, v in itertools.combinations(xs, 2))),
    lambda: fate(sum(1 / v for v in sorted(xs, key=str))),
    lambda: fate(sum(x**k / sp.factorial(k) for k in set(range(4)))),
    lambda: fate(float(Rational(1, 4)) * x + float("0.1")),
    lambda: fate(0.12345678901234566 * x + np.array([0.9876543210987654])[0]),
    lambda: fate(sqrt(2).evalf(3) * x),
    lambda: fate(np.mean([1, 2]) * x),
    lambda: fate(Rational(str(np.linalg.norm([1, 1]))) * x),
    lambda: fate(random.random() * x + np.random.rand() * y),
    over_a_grid,
    from_data,
    lambda: fate(ridge(a)),
    lambda: fate(lasso(a)),
    lambda: fate(polynomial([a, 0, y])),
    lambda: fate(reciprocal(x)),
    lambda: fate(sum(c * x**k for k, c in enumerate([a, 0, y]) if c != 0)),
    lambda: fate(sp.Add(*[c * x for c in [a, 0, y] if c])),
    lambda: fate(A + a * sp.Identity(n) if a else A),
    lambda: fate(sum(v**2 for v in sorted((x + y).free_symbols, key=str) if v != x)),
    lambda: fate(sum(v for v in sp.Matrix(xs) if v != xs[0])),
    lambda: fate(sum(u * v for u, v in itertools.product(xs, xs) if u != v)),
    lambda: fate(sum(1 / v for v in xs if str(v) != "x1" and not v.has(x))),
    lambda: fate(sum(v for v in xs if xs.index(v) != 1)),
    lambda: fate(x if len((x + y).free_symbols) == 2 else y),
    lambda: fate(sum(float(k == 1) * v for k, v in enumerate(xs))),
    lambda: fate(Rational(sqrt(2).evalf()) * x),
    lambda: fate(evaluate(sqrt(x), {x: 2}) * x),
    lambda: fate(x**2 + np.finfo(float).eps + sys.float_info.epsilon * y),
    lambda: fate(y + 2 * sqrt(sp.simplify(t**2))),
    lambda: fate(a / sp.solve(x - 2, x)[0]),
    lambda: fate(a / next(iter(xs))),
    lambda: fate(sum(xs) / len(set(xs))),
    in_a_context,
    mean_square,
]


@pytest.mark.parametrize(
    ("wanted", "call"),
    [
        pytest.param(wanted, call, id=f"{wanted}-line-{call.__code__.co_firstlineno}")
        for wanted, calls in (("recovered", RECOVERED), ("refused", REFUSED), ("taken", TAKEN))
        for call in calls
    ],
)
def test_what_becomes_of_a_value(wanted, call):
    assert call() == wanted


def test_an_implemented_function_gives_its_number_and_runs_once():
    calls = []
    gain = implemented_function("gain", lambda z: calls.append(z) or 2.5)
    assert fate(gain(2).evalf() * t) == "taken" and len(calls) == 1


def test_a_claim_that_sympy_has_decided_is_not_blamed_on_shapes():
    reason = check(Eq(x / x, 1)).reason
    assert "Hold(x)/x" in reason and "shape" not in reason


def test_the_verdict_says_how_to_write_the_claim():
    assert "Piecewise" in check(step(x) * (x**2 + 1) > x).reason
    assert "Rational" in check(np.linalg.norm([1, 1]) * x**2 + x**2 * t >= sqrt(2) * x**2).reason
    assert "Assign" in Derivation(a).eq(Scaled(a * x / 2, x).value()).verdict.reason
    assert Derivation(float(Rational(1, 3)) * x).eq(x / 3)
    assert Derivation(sqrt(2).evalf() * x).eq(sqrt(2) * x)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("fate(a * x / x)", "recovered"),
        ("fate(claim=-sp.exp(log(xs[0])) <= abs(a))", "recovered"),
        ("fate(sp.Add(a, y) + sum([x / x, a]))", "recovered"),
        ("fate(1 / 3 * x)", "recovered"),
        ("fate(0.3333333333333333 * x)", "taken"),
        ("fate((0.1 + 0.2) * x)", "refused"),
        ("fate(DRAWN * x)", "taken"),
        ("fate(0.25 * x / t + sqrt(x**2))", "taken"),
        ("fate(a if t.is_positive else x / x)", "taken"),
        ("fate(x / x if t.is_negative else a)", "taken"),
    ],
)
def test_a_call_is_read_at_the_prompt(text, wanted):
    assert eval(compile(text, "<stdin>", "eval"), globals() | {"DRAWN": 0.8444218515250481}) == wanted


NOTEBOOK = """
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
for cell in sys.argv[1:]:
    shell.run_cell(cell, store_history=True)
shell.user_ns["later"]()
"""


def test_a_cell_that_raised_may_not_have_run_to_its_end(tmp_path):
    cells = [
        f"from {__name__} import a, fate, x, y",
        "side = a * x / x",
        "other = a * y / y\n1 / 0\nside = a",
        "print('>', fate(side), fate(other))",
        "side = a",
        "def later(): print('>', fate(side))\nlater()",
        "side = a * x / x",
    ]
    settings = os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    lines = subprocess.check_output([sys.executable, "-c", NOTEBOOK, *cells], env=settings, text=True).splitlines()
    found = [word for line in lines if line.startswith(">") for word in line.split()[1:]]
    assert found == ["refused", "recovered", "taken", "recovered"]


def test_a_cell_may_be_run_again_where_ipython_records_no_errors(tmp_path):
    (script := tmp_path / "script.py").write_text("found = fate(side)\n")
    notebook = {"get_ipython": None, "_ih": ["", *["side = a * x / x"] * 300, "..."], "side": a, "a": a, "x": x}
    assert runpy.run_path(str(script), notebook | {"fate": fate})["found"] == "recovered"


def test_a_loop_at_the_top_of_a_script_may_still_be_running(tmp_path):
    script = tmp_path / "script.py"
    start = "found = []\ndef look():\n    found.append(fate(side))\n"
    script.write_text(start + "for bottom in (x, t):\n    side = a * bottom / bottom\n    look()\n")
    assert runpy.run_path(str(script), {"fate": fate, "a": a, "x": x, "t": t})["found"] == ["recovered", "taken"]


@pytest.mark.parametrize(("side", "wanted"), [(a * x / x, "refused"), (a / y, "taken")])
class TestParametersOfAClass:
    def test_they_are_read(self, side, wanted):
        assert fate(side) == wanted


@pytest.fixture(params=[exp(log(x))])
def varied(request):
    return request.param


def test_the_parameters_of_a_fixture_are_read(varied):
    assert fate(varied) == "refused"


def test_a_shared_fixture_is_read(tmp_path, monkeypatch):
    path = tmp_path / "conftest.py"
    path.write_text(f"from {__name__} import a, pytest, x\n@pytest.fixture\ndef side():\n    return a * x / x\n")
    monkeypatch.setitem(sys.modules, "other.conftest", SimpleNamespace(**runpy.run_path(str(path))))
    (script := tmp_path / "script.py").write_text("def test(side):\n    return fate(side)\n")
    with ThreadPoolExecutor(1) as pool:  # a library makes the call, as pytest would
        assert pool.submit(runpy.run_path(str(script), {"fate": fate})["test"], a).result() == "refused"


@pytest.mark.parametrize("level", [2, np.linalg.norm([1, 1])])
def test_a_rounded_float_spoils_only_the_exact_verdicts_that_have_it(level):
    assert check(x**2 + level > x).status == ("proved" if level == 2 else "unknown")
    assert sl.simulate(x**2 + level > x, trials=10, settings=1).consistent
