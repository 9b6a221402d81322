"""docs/signatures.txt lists what users may rely on, and these tests hold the code to it.

Documented programs keep working. A break comes only where users gain, with its upgrade step in CHANGELOG.md. Stored
files always open.
"""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
import typer
from symlearn.demos import DEMOS

import symlearn as sl
from symlearn.cli import app

PROMISED = (Path(__file__).parents[1] / "docs" / "signatures.txt").read_text("utf-8").splitlines()
HANDED_BACK = ("ClosedForm", "Exercise", "Result", "Status", "Verdict")  # users do not construct these


def signature(function):
    whole = inspect.signature(function)
    shown = [p.replace(annotation=p.empty) for p in whole.parameters.values() if not p.name.startswith("_")]
    return str(inspect.Signature(shown))


def member(example, name):
    value = getattr(example, name)
    return f".{name}{signature(value)}" if inspect.ismethod(value) else f".{name}"


def promised_under(heading):
    after = PROMISED[next(k for k, line in enumerate(PROMISED) if re.match(rf"{heading}\b", line)) + 1 :]
    return [line.strip() for line in after[: next(k for k, line in enumerate(after) if not line.startswith(" "))]]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """One object of each class that has members."""
    x, t, X = sp.Symbol("x", real=True), sp.Symbol("t", positive=True), sl.RandomVariable("X")
    D, squared, line = sl.Distribution.table({(0, 0): 0.5, (1, 2): 0.5}), sl.Loss.squared(), sl.HypothesisClass.linear()
    S, refuted = sl.Sample(D, 2), sl.check(sl.Var(X) <= 1)
    chain, report = sl.Derivation(2 * x).le(x**2 + 1).lt(x**2 + 2), sl.simulate(sl.Var(X) >= 0, trials=100)
    errors, path = sl.measure_errors(line, squared, D, 4, repeats=3), tmp_path_factory.mktemp("proof") / "a.json"
    sl.save_certificate(chain, path)
    risk, mean = sl.Risk(squared, D), sl.EmpiricalRisk(squared, S)
    found = [
        *(refuted, refuted.status, refuted.counterexample, refuted.counterexample.laws[0], chain, chain.steps[0]),
        *(sl.catalogue["markov"], sl.TailBound(sl.Derivation(sl.P(X >= t)).le(sl.E(X**2) / t**2), t)),
        *(sl.closed_form(sl.E(D.X)), sl.drop_each(sl.Derivation(t).lt(2 * t))[0], sl.Compiled(x), report),
        *(report.rows[0], sl.fit(line, squared, np.eye(2), [1, 2]), errors, errors.excess, DEMOS["optimism"]),
        *(sl.show(x), sl.Notation(), sl.exercises(chain, kind="step")[0], sl.verify_certificate(path)),
        *(D, S, squared, sl.HypothesisClass.finite(2), risk, mean, sl.Named("a", x), sl.Space(), sl.Normal()),
    ]
    return {type(example).__name__: example for example in found}


def test_each_public_name_has_its_line_and_a_docstring():
    for name in sl.__all__:
        value = getattr(sl, name)
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        is_called = callable(value) and not is_error and name not in HANDED_BACK
        assert name + (signature(value) if is_called else "") in PROMISED and value.__doc__, name


def test_each_object_has_the_members_that_it_is_promised(examples):
    with_members = [line for line, following in zip(PROMISED, PROMISED[1:], strict=False) if following[:3] == "  ."]
    assert {re.match(r"\w*", line)[0] for line in with_members} - {""} == set(examples)
    for name, example in examples.items():
        promised = promised_under(name)
        names = [re.match(r"\.(\w+)", line)[1] for line in promised]
        assert [member(example, each) for each in names] == promised
        if not isinstance(example, sp.Basic | str | tuple):  # which inherit much that is not ours
            assert {each for each in dir(example) if not each.startswith("_")} <= set(names), name


def test_each_command_has_the_flags_that_it_is_promised():
    for name, command in typer.main.get_command(app).commands.items():
        flags = sorted(flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-")
        assert " ".join(["symlearn", name, *flags]) in PROMISED
