"""A value that reaches a claim by a roundabout way is recovered or refused if it was changed, and else left alone."""

import functools
import importlib
import operator
import os
import random
import runpy
import subprocess
import sys
import time
from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
import sympy as sp
from sympy import Abs, Inverse, Ne, exp, log

import symlearn as sl
from symlearn import Derivation, Norm, check
from symlearn.language.domains import is_evident, needs
from symlearn.language.written.intake import Spoiled, as_written

x, y, a = sp.symbols("x y a", real=True)
t = sp.Symbol("t", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
A, w, u = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("w", n, 1), sp.MatrixSymbol("u", n, 1)
X = sl.RandomVariable("X")


def fate(claim):
    (found,) = as_written(claim=claim)
    if isinstance(found, Spoiled):
        return "refused"
    return "recovered" if any(not is_evident(need) for need in needs(sp.sympify(found)) - needs(claim)) else "taken"


class Model:
    shared = a * y / y

    def __init__(self, top, bottom):
        self.top, self.bottom = top, bottom
        self.quotient = top / bottom

    def __call__(self, value):
        return self.top * value / value

    def ratio(self):
        return self.top / self.bottom

    def projected(self, vector):
        return Inverse(self.top) * self.top * vector

    @property
    def logged(self):
        return exp(log(self.top))

    @staticmethod
    def plain(value):
        return value * x / x


@dataclass
class Case:
    side: object


class Pair(NamedTuple):
    left: object
    right: object


class Cancelling(sp.Function):
    @classmethod
    def eval(cls, value):
        return value * x / x


def with_default(side=a * x / x):
    return side


def checked_by_default(side=a * x / x):
    return fate(side)


def by_keywords(**options):
    return options["side"]


def forwarded(*arguments, **options):
    return fate(*arguments, **options)


def generated(bottom):
    yield a * bottom / bottom


def searched(bottoms):
    for bottom in bottoms:
        return a * bottom / bottom
    return None


@functools.cache
def remembered(bottom):
    return a * bottom / bottom


def filled(bottoms):
    sides = []
    for bottom in bottoms:
        if bottom is not None:
            sides.append(a * bottom / bottom)
    return sides


def replace_first(items, item):
    items[0] = item


def through_an_alias():
    sides = [a]
    alias = sides
    alias[0] = a * x / x
    return fate(sides[0])


def through_a_helper():
    sides = [a]
    replace_first(sides, a * x / x)
    return fate(sides[0])


def in_an_attribute():
    holder = SimpleNamespace()
    holder.kept = a * x / x
    return fate(holder.kept)


def in_a_list_in_an_attribute():
    holder = SimpleNamespace(collected=[])
    holder.collected.append(exp(log(x)))
    return fate(holder.collected[0])


def in_a_dictionary():
    sides = {}
    sides.update(first=a * x / x)
    return [fate(side) for side in sides.values()][0]


def in_a_long_loop():
    sides = []
    for k in range(200):
        sides.append(k * x / x + a)
    return fate(sides[7])


def by_a_handler():
    try:
        side = a * x / x
    except ValueError:
        side = a + 1
    return fate(side)


def as_a_random_variable():
    side = X + log(x) - log(x)
    return fate(side)


spoiled, sound, matrices = Model(a * x, x), Model(a, t), Model(A, 2)
case, pair, TEXT = Case(a * x / x), Pair(a + 1, a * x / x), "a * x / x"
over_x = functools.partial(lambda top, bottom: top / bottom, bottom=x)
SIDES = {"spoiled": a * x / x, "sound": a + y}

RECOVERED = [
    lambda: fate(spoiled.ratio()),
    lambda: fate(matrices.projected(w)),
    lambda: fate(Model(A, 2).projected(w)),
    lambda: fate({v: a * v / v for v in (x, y)}[x]),
    lambda: fate(Model.plain(a)),
    lambda: fate(with_default()),
    lambda: fate(by_keywords(side=a * x / x)),
    lambda: fate(claim=a * x / x),
    lambda: fate(**dict(claim=a * x / x)),  # noqa: C408, PIE804
    lambda: forwarded(a * x / x),
    lambda: forwarded(claim=a * x / x),
    lambda: fate(filled([t, None, x])[1]),
    lambda: fate(eval("a * x / x")),
    lambda: fate(eval(f"a * {x} / {x}")),
    lambda: [fate(side) for _, side in SIDES.items()][0],
    lambda: fate(eval(TEXT, {"a": a, "x": y})),
    lambda: eval("fate(exp(log(x)))"),
    lambda: fate(sp.sympify("a*x^2/x")),
    lambda: fate(sp.parse_expr("exp(log(x))", {"x": x})),
    lambda: fate(sp.expand(a * x) / x),
    lambda: fate(sp.diff(x**4, x) / (x**4).diff(x, 2)),
    lambda: fate(operator.truediv(a * x, x)),
    lambda: fate(functools.reduce(operator.mul, [a, x / x])),
    lambda: fate(functools.reduce(lambda top, bottom: top / bottom, [x], a * x)),
    lambda: fate(list(map(lambda v: v / x, [a * x, y]))[0]),  # noqa: C417
    lambda: fate(sp.prod([a, x, 1 / x])),
    lambda: fate((sp.Matrix([a * x, y]) / x)[0]),
    lambda: fate(spoiled(y)),
    lambda: fate(over_x(a * x)),
    by_a_handler,
    as_a_random_variable,
    lambda: fate(SIDES.get("spoiled")),
]
REFUSED = [
    lambda: fate(spoiled.quotient),
    lambda: fate(spoiled.logged),
    lambda: fate(Model.shared),
    lambda: fate(Model(a * y, y).ratio() + Model.shared),
    lambda: fate(case.side),
    lambda: fate(pair.right),
    lambda: fate(Cancelling(a)),
    lambda: fate((a * x / x).expand()),
    lambda: fate((a * x / x + y).args[0]),
    lambda: fate(sp.simplify(exp(log(x)))),
    lambda: fate(next(generated(x))),
    lambda: fate(searched([x])),
    lambda: fate(remembered(x)),
    lambda: fate(next(map(lambda v: a * v / v, [x]))),  # noqa: C417
    lambda: next(map(fate, [a * x / x])),
    lambda: fate(sp.simplify(a * x) / sp.simplify(x)),
    lambda: fate(next(iter([a * x])) / next(iter([x]))),
    lambda: fate(sp.Matrix([x, a]).dot(sp.Matrix([1 / x, 1]))),
    lambda: fate(sp.Sum(0.1 * x, (n, 1, 3)).doit()),
    lambda: fate(sp.solve([0.3 * x - 1], x)[x] * a),
    checked_by_default,
    through_an_alias,
    through_a_helper,
    in_an_attribute,
    in_a_list_in_an_attribute,
    in_a_dictionary,
    in_a_long_loop,
]
TAKEN = [
    lambda: fate(sound.ratio()),
    lambda: fate(sp.simplify(a) / sp.factor(x**2 - 1)),
    lambda: fate(x / next(iter([2, 3]))),
    lambda: fate(x / sp.simplify(sp.Rational(4, 2))),
    lambda: fate(sp.simplify(0.5 * x + 0.25)),
    lambda: fate(sp.sqrt(2).evalf(5) * x),
    lambda: fate(pair.left),
    lambda: fate(SIDES.get("sound")),
    lambda: [fate(side) for side in sorted(SIDES.values(), key=str)][1],
    lambda: fate(with_default(a / x)),
    lambda: fate(filled([t, x])[0]),
    lambda: fate(next(generated(t))),
    lambda: fate(searched([t])),
    lambda: fate(((x + 1) ** 2 / y).expand()),
    lambda: fate(sp.cancel((x**2 - 1) / (x - 1))),
    lambda: fate(sp.diff(log(x) + 0.5 * x, x) / y),
    lambda: fate(sp.nsimplify(1 / 3) * x),
    lambda: fate(sp.sympify("x/2 + 1/3 + f(x)/y")),
    lambda: fate(eval("a / x + log(t)")),
    lambda: fate(random.Random(0).random() / 3 * x),
    lambda: fate(Derivation(a).eq(a * x / x).end),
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


@pytest.mark.parametrize(
    ("claim", "status"),
    [(a * x / x <= Abs(a), "unknown"), (x**2 + 1 > x, "proved"), pytest.param(1 / t + t >= 2, "proved", id="inverse")],
)
def test_a_parameter_is_not_blamed_for_its_neighbours(claim, status):
    verdict = check(claim)
    assert verdict.status == status and (verdict or "Hold(x)/x" in verdict.reason)


def test_hypotheses_that_were_changed_from_afar_are_not_read_as_they_began():
    aliased, helped, shuffled = [Ne(w, 0)], [Ne(w, 0)], [Ne(w, 0), Ne(u, 0)]
    alias = aliased
    alias[0] = Ne(u, 0)
    replace_first(helped, Ne(u, 0))
    random.Random(1).shuffle(shuffled)
    for given in (aliased, helped, shuffled[:1]):
        assert check(Norm(w) > 0, given).status == "unknown"


def test_hypotheses_may_be_added_from_afar():
    def bound(given, symbol):
        given.append(symbol > 1)

    given = [Ne(w, 0)]
    bound(given, x)
    assert check(Norm(w) * x > 0, given)


def test_an_attribute_is_not_read_as_it_is_now():
    holder = SimpleNamespace(vector=u)
    hypothesis = Ne(holder.vector, 0)
    holder.vector = w
    assert not check(Norm(w) > 0, [hypothesis])
    assert check(Norm(w) > 0, [Ne(holder.vector, 0)])


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_module_that_was_edited_is_not_read(tmp_path, monkeypatch, is_cached):
    path = tmp_path / "edited_values.py"
    start = f"from {__name__} import Ne, a, u, w, x\n"
    path.write_text(start + "hypothesis = Ne(u, 0)\nside = a * x / x\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", not is_cached)
    monkeypatch.delitem(sys.modules, path.stem, raising=False)
    module = importlib.import_module(path.stem)
    path.write_text(start + "hypothesis = Ne(w, 0)\nside = a\n")
    os.utime(path, (time.time() + 2,) * 2)
    assert not check(Norm(w) > 0, [module.hypothesis])
    if is_cached:
        assert "reload" in Derivation(a).eq(module.side).verdict.reason
        importlib.reload(module)
        assert Derivation(a).eq(module.side) and check(Norm(w) > 0, [module.hypothesis])


def test_eval_is_read_however_often_it_runs():
    found = set()
    for _ in range(100):
        found.add(eval("fate(a * x / x)"))
    assert found == {"recovered"}


def test_a_helper_in_another_module_may_fill_a_list(tmp_path, monkeypatch):
    (tmp_path / "filling.py").write_text(f"from {__name__} import a, x\ndef add(items):\n    items.append(a * x / x)\n")
    monkeypatch.syspath_prepend(tmp_path)
    script = tmp_path / "script.py"
    script.write_text("import filling\nsides = []\nfilling.add(sides)\nfound = fate(sides[0])\n")
    assert runpy.run_path(str(script), {"fate": fate})["found"] == "refused"


def test_floats_that_are_summed_in_a_loop():
    short = long = count = 0
    for _ in range(10):
        short += 0.1
    while count < 3:
        count = count + 1
    for _ in range(1000):
        long += 0.1
    assert Derivation(short * count * x).eq(3 * x)
    assert "Rational" in Derivation(long * x).eq(100 * x).verdict.reason
    assert Derivation(sum(0.1 for _ in range(1000))).eq(100)


def test_a_loop_may_be_deeper_than_the_stack():
    total = 0
    for _ in range(10):
        for _ in range(10):
            total = ((total + 0.1) * 3 + 0.3) / 3 - 0.1
    assert Derivation(total).eq(10)


def test_derivatives_and_expansions_are_exact():
    assert Derivation(sp.diff(0.1 * x**3, x)).eq(0.3 * x**2)
    assert Derivation(((0.1 * x + 1 / 3) ** 2).expand()).eq((x / 10 + sp.Rational(1, 3)) ** 2)


def test_a_computation_is_not_blamed_for_a_float_beside_it():
    half = sp.simplify(0.5 * x)
    assert Derivation(half + 1 / 3 * y).eq(x / 2 + y / 3)


@pytest.mark.parametrize("third", [1 / 3])
def test_a_fraction_among_the_parameters_is_exact(third):
    assert Derivation(third * x).eq(x / 3)


def test_a_numpy_integer_divides_exactly():
    three = np.arange(4)[3]
    assert Derivation(1 / three * x).eq(x / 3)


def test_fractions_do_not_grow_without_end():
    iterate = 1.0
    for _ in range(100):
        iterate = iterate - 0.1 * iterate**3
    assert "Rational" in Derivation(iterate * t).le(t).verdict.reason


def test_a_loss_may_be_a_callable_object():
    class Pinball:
        def __init__(self, level):
            self.level = level

        def __call__(self, yhat, label):
            return sp.Max(self.level * (label - yhat), (self.level - 1) * (label - yhat))

    loss = sl.Loss(Pinball(0.9))
    assert Derivation(loss(a, a - 1)).eq(0.1)


@pytest.mark.parametrize("body", [lambda z: sp.diff(z**3, z), lambda z: sp.simplify(z**3).diff(z)])
def test_a_definition_may_compute(body):
    assert Derivation(sl.define(body, name="slope")(x)).eq(3 * x**2)


def test_a_function_that_cannot_take_symbols_is_told_what_to_use():
    with pytest.raises(TypeError, match="Max and Min"):
        sl.Loss(lambda yhat, label: max(0, 1 - yhat * label))


@pytest.mark.parametrize(("start", "wanted"), [("a * x / x", "refused"), ("a", "taken")])
def test_source_that_is_deeper_than_the_stack(tmp_path, start, wanted):
    script = tmp_path / "deep.py"
    script.write_text(f"side = {start}\n" + "side = side + y\n" * 300 + "found = fate(side)\n")
    assert runpy.run_path(str(script), {"fate": fate, "a": a, "x": x, "y": y})["found"] == wanted


def test_outputs_and_magics_of_a_notebook_are_read(tmp_path):
    cells = [
        f"from {__name__} import a, fate, x",
        "a * x / x",
        "print('>', fate(_), fate(Out[2]))",
        "%time timed = a * x / x",
        "%%capture\ncaptured = a * x / x",
        "print('>', fate(timed), fate(captured))",
        "%time print('>', fate(a * x / x))\n%time print('>', fate(a * 1 / 1))",
        "%%time\nside = a * x / x\nprint('>', fate(side))",
    ]
    program = (
        "from IPython import InteractiveShell\n"
        f"for cell in {cells}: InteractiveShell.instance().run_cell(cell, store_history=True)"
    )
    settings = os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    lines = subprocess.check_output([sys.executable, "-c", program], env=settings, text=True).splitlines()
    found = [word for line in lines if line.startswith(">") for word in line.split()[1:]]
    assert found == [*["recovered"] * 5, "taken", "recovered"]


def test_claims_from_data_are_proved():
    weights = np.random.default_rng(0).uniform(size=5)
    total, claims = 0, []
    for weight in weights:
        total += weight * (x - weight) ** 2
    for k in range(1, 100):
        claims.append(x**2 / k + k >= 2 * x / k)
    assert check(total + a**2 >= 2 * a - 1) and check(claims[50])


def test_what_is_asked_of_a_binary_float_is_left_to_it():
    assert Derivation(sp.Rational(0.1)).gt(sp.Rational(1, 10))
    assert Derivation(1 // 0.1 * x).eq(9 * x)
    assert Derivation(sp.Rational(0.1).limit_denominator(100)).eq(0.1)


def test_the_eval_of_a_function_is_not_run_again():
    calls = []

    class Double(sp.Function):
        @classmethod
        def eval(cls, value):
            calls.append(value)
            sp.core.cache.clear_cache()
            return 2 * value if value.is_number else None

    side = Double(x) + 0.5 * a
    assert Derivation(side.subs(x, 1)).eq(2 + a / 2)
    assert Derivation(sp.Lambda(x, side)(2)).eq(4 + a / 2)
    assert calls == [x, 1, 2]


def test_the_answer_to_an_exercise_is_read():
    (exercise,) = sl.exercises(Derivation((x + 1) ** 2).eq(x * (x + 1) + x + 1).eq(x**2 + 2 * x + 1), kind="step")
    assert exercise.check(x * (x + 2) + 1)
    assert exercise.check(x * (x + 2) + x / x).status == "undefined"
    assert exercise.check((x * (x + 2) + x / x).expand()).status == "unknown"


def test_the_hypotheses_of_a_closed_form_are_read():
    D = sl.Distribution.table({(0, 0): 1 - t, (0, 1): t})
    least = sl.BayesRisk(sl.Risk(sl.Loss.zero_one(), D))
    assert sl.closed_form(least, given=[t > 0, t <= 1.1 - 0.6]).value == t
    with pytest.raises(sl.Collapsed):
        sl.closed_form(least, given=[(t * x / x).expand() < 0.5])


def test_a_divisor_that_numpy_or_replace_cancels():
    row = np.array([x, y])
    assert fate((np.array([x, y]) / x)[0] * a) == fate((row / x)[0] * a) == "refused"
    assert fate(np.prod([x, 1 / x, a])) == fate((a * x / y).replace(y, x)) == "recovered"
    assert fate((row / x)[1]) == fate(np.sum([x, a])) == fate((x + y).replace(y, a)) == "taken"
    assert fate(log(x).replace(log, exp)) == fate(np.sum([[x, a], [y, a]])) == "taken"
