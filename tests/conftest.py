"""Fixtures for the model-labelled claims in claims/.

A test that takes `case` runs once for each claim; `cases` is all of them, by id.
"""

import ast
import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pytest
import sympy as sp

import symlearn as sl

NAMES = {name: getattr(module, name) for module in (sp, sl) for name in module.__all__}
DECLARATIONS = {
    "real": partial(sp.Symbol, real=True),
    "integer": partial(sp.Symbol, integer=True),
    "index": partial(sp.Symbol, integer=True),
    "size": partial(sp.Symbol, integer=True, positive=True),
    "sequence": partial(sp.IndexedBase, real=True),
    "function": partial(sp.Function, real=True),
    "random": sl.RandomVariable,
    "iid": sl.IIDSequence,
    "independent": sl.IndependentSequence,
}


def pytest_configure(config):
    """One store for the whole run. Workers and subprocesses inherit it, so that each theorem is searched for once."""
    if not hasattr(config, "workerinput"):
        os.environ["SYMLEARN_CACHE"] = folder = tempfile.mkdtemp(prefix="symlearn-tests-")
        config.add_cleanup(partial(shutil.rmtree, folder, ignore_errors=True))


@pytest.fixture
def monkeypatch(monkeypatch):
    """A test that patches symlearn neither sees the run's store nor adds to it."""
    shared = os.environ["SYMLEARN_CACHE"]

    def apart(patch, target, *arguments, **options):
        name = target if isinstance(target, str) else getattr(target, "__module__", getattr(target, "__name__", ""))
        if (type(target) is dict or str(name).startswith("symlearn")) and os.environ.get("SYMLEARN_CACHE") == shared:
            monkeypatch.setenv("SYMLEARN_CACHE", "off")
        patch(target, *arguments, **options)

    monkeypatch.setattr, monkeypatch.setitem = partial(apart, monkeypatch.setattr), partial(apart, monkeypatch.setitem)
    return monkeypatch


class ExactIntegers(ast.NodeTransformer):
    def visit_Constant(self, literal):
        if type(literal.value) is not int:
            return literal
        return ast.Call(ast.Name("Integer", ast.Load()), [literal], [])


def read(source, symbols):
    tree = ast.fix_missing_locations(ExactIntegers().visit(ast.parse(source, mode="eval")))
    return eval(compile(tree, "<claim>", "eval"), NAMES | symbols)


@dataclass(frozen=True)
class Case:
    """One line of a file: `truth` is "true", "false" or "undefined", and `topic` is the file's name."""

    topic: str
    id: str
    symbols: dict
    given: list
    claim: str
    truth: str
    witness: str = ""

    def build(self):
        """The claim and the list of its hypotheses, as SymPy objects."""
        symbols = {}
        for name, kind in self.symbols.items():
            if kind.startswith("matrix"):
                symbols[name] = sp.MatrixSymbol(name, *read(kind.removeprefix("matrix"), symbols))
            else:
                symbols[name] = DECLARATIONS[kind](name)
        return read(self.claim, symbols), [read(hypothesis, symbols) for hypothesis in self.given]


@cache
def load_cases():
    files = sorted(Path(__file__).with_name("claims").glob("*.jsonl"))
    lines = [(path.stem, line) for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    return [Case(topic, **json.loads(line)) for topic, line in lines]


@pytest.fixture(scope="session")
def cases():
    return {case.id: case for case in load_cases()}


@pytest.fixture(params=load_cases(), ids=lambda case: case.id)
def case(request):
    return request.param
