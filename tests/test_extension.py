"""A new scalar function is one record, and a binder or a notion little more, as the page on the architecture says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parents[1]
USE = r"""
import math, sympy as sp, symlearn as sl
from sympy import asinh, atan

assert sl.__file__.startswith(COPY)
x, y, X = sp.Symbol("x", real=True), sp.Symbol("y", positive=True), sl.RandomVariable("X")
for f, number in ((atan, math.atan), (asinh, math.asinh)):
    name = f.__name__
    assert sl.check(f(y) <= y, timeout=60), name
    assert sl.check(f(x) <= x, timeout=60).status == "refuted", name
    assert sl.check(sp.Eq(sp.Limit(f(x) / x, x, 0), 1), timeout=60), name
    assert sl.check(sl.Hold(f(2)) > 1, timeout=60), name
    assert sl.Derivation(x).eq(f(x)).end == f(x)
    assert abs(sl.evaluate(f(x), {x: [0.5, 2]})[1] - number(2)) < 1e-12
    assert abs(sl.evaluate(f(x), {x: 2}, digits=30) - number(2)) < 1e-12
    assert sl.simulate(sl.E(f(X**2)) <= sl.E(X**2)).consistent, name
    assert sl.simulate(sl.E(f(X**2)) >= sl.E(X**2)).violations, name
    assert name in sl.latex(f(x + 1))
    assert sl.parse(sl.latex(f(x + 1))) == f(x + 1)
assert sl.differentiate(atan(x), x) == 1 / (x**2 + 1)
assert sl.check(sl.E(atan(X)) <= 2, timeout=60)
"""
USE_BINDERS = r"""
import sympy as sp, symlearn as sl
from symlearn.language.binders import Average, Strict, Width
from symlearn.language.library import Energy
from symlearn.language.translator import to_term

i, j, n = *sp.symbols("i j", integer=True), sp.Symbol("n", integer=True, positive=True)
a, Z, x = sp.IndexedBase("a", real=True), sl.IIDSequence("Z"), sp.Symbol("x", real=True)
for binder, name in ((Average, "avg"), (Strict, "strictavg")):
    mean = binder(a[i], (i, 1, n))
    assert sl.check(binder(a[i] ** 2, (i, 1, n)) >= 0, timeout=60), name
    assert sl.check(mean <= a[1], timeout=60).status == "refuted", name
    assert sl.check(sp.Sum(binder(i * j, (i, 1, j)), (j, 1, n)) <= n, timeout=60).status == "refuted", name
    assert sl.check(sp.Eq(binder(x, (i, 2, n)), x), timeout=60).status == "undefined", name
    assert sl.evaluate(mean, {a: [1, 2, 6], n: 3}) == 3, name
    assert sl.latex(mean) == r"\operatorname{%s}_{i=1}^n a_i" % name, sl.latex(mean)
    assert name in sp.latex(mean)
    assert to_term(sl.parse(sl.latex(mean), symbols=[a, n])) == to_term(mean), name
    assert isinstance(sl.parse(sl.latex(mean), symbols=[a, n]), binder), name
assert sl.simulate(sl.Var(Average(Z[i], (i, 1, 3))) >= sl.Var(Z[1]), trials=200, settings=12).violations
width = Width(a[i], (i, 1, n))
assert sl.check(width <= 1, timeout=60).status == "refuted"
assert isinstance(sl.parse(sl.latex(width), symbols=[a, n]), Width), sl.latex(width)

w = sp.MatrixSymbol("w", n, 1)
assert sl.parse(sl.latex(Energy(2 * w)), symbols=[w]) == Energy(2 * w)
assert sl.check(r"\mathrm{energy}(w) \ge 0", given=r"w \in \mathbb{R}^d", timeout=60)
assert not sl.check(r"\mathrm{energy}(x) \ge 0", given=r"x \in \mathbb{R}", timeout=1)
"""
MORE_RECORDS = """
declare(
    "strictavg",
    "lambda int int",
    REAL,
    definition=lambda f, low, high: node("avg", f, low, high),
    domain=lambda f, low, high: low <= high,
    reads=_in_range,
)
declare(
    "width",
    "lambda lambda",
    REAL,
    definition=lambda f, among: node("sup", f, among) - node("inf", f, among),
    transparent=True,
    over_set=True,
)
"""
MORE_NODES = """
class Strict(OverRange):
    op = "strictavg"
class Width(OverSet):
    op = "width"
"""
NOTION = r"""
from .definitions import standard
from .nodes import Dot

@standard(latex=r"\mathrm{energy}(#w)")
def Energy(w):
    return Dot(w, w) / 2
"""
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


@pytest.fixture
def copy(tmp_path):
    for source, target in (("symlearn", "symlearn"), ("proofs", "symlearn/proofs")):
        shutil.copytree(ROOT / source, tmp_path / target)
    return tmp_path


def edit(copy, name, change):
    path = copy / "symlearn" / name
    path.write_text(change(path.read_text("utf-8")), "utf-8")


def run(copy, script):
    command = [sys.executable, "-c", f"COPY = {str(copy)!r}{script}"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(copy)}, cwd=copy, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]


def test_a_new_function_is_read_proved_refuted_sampled_and_printed(copy):
    (records,) = re.findall(r"^((?:    \"\w+\": Function\(.*\n(?:    .*\n)*))", PAGE, re.MULTILINE)
    edit(copy, "theories/functions.py", lambda old: old.replace("FUNCTIONS = {\n", "FUNCTIONS = {\n" + records))
    run(copy, USE)


def test_a_new_binder_or_notion_is_read_proved_refuted_sampled_and_printed(copy):
    record, node = map(dedent, re.findall(r"^(    (?:declare\(|class ).*\n(?:    .*\n)*)", PAGE, re.MULTILINE))
    imports = "from ..kernel.signature import averaged\nfrom ..kernel.terms import REAL\n"
    edit(copy, "theories/sums.py", lambda old: old + imports + record + MORE_RECORDS)
    edit(copy, "language/binders.py", lambda old: old + node + MORE_NODES)
    edit(copy, "language/library.py", lambda old: old + NOTION)
    edit(copy, "parsing/meaning/library.py", lambda old: old + r'NOTATIONS[r"\mathrm{energy}(#1)"] = "Energy"')
    run(copy, USE_BINDERS)
