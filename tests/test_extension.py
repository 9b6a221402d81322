"""A new scalar function is one record, as the page on the architecture says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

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


def test_a_new_function_is_read_proved_refuted_sampled_and_printed(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    (records,) = re.findall(r"^((?:    \"\w+\": Function\(.*\n(?:    .*\n)*))", page, re.MULTILINE)
    for source, target in (("symlearn", "symlearn"), ("proofs", "symlearn/proofs")):
        shutil.copytree(ROOT / source, tmp_path / target)
    table = tmp_path / "symlearn" / "theories" / "functions.py"
    table.write_text(table.read_text("utf-8").replace("FUNCTIONS = {\n", "FUNCTIONS = {\n" + records), "utf-8")
    command = [sys.executable, "-c", f"COPY = {str(tmp_path)!r}{USE}"]
    run = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()[-2000:]
