import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp

import symlearn as sl
from symlearn import proofs
from symlearn.checking.inner import body_of, entry_of
from symlearn.kernel.theorem import RULES


@pytest.mark.parametrize("name", sl.catalogue)
def test_it_is_proved_and_explained(name):
    result = sl.catalogue[name]
    assert result.status == "proved", [str(part.verdict) for part in result.parts if not part]
    assert result.description.endswith(".") and result.rules and set(result.rules) <= set(RULES)


@pytest.mark.parametrize("name", sl.catalogue)
def test_no_reason_in_it_is_objected_to(name):
    steps = (step for part in entry_of(sl.catalogue[name]).parts for step in part.every_step())
    assert [step.objection for step in steps if step.objection] == []


@pytest.mark.slow
def test_a_step_that_assumes_a_conjunction_opens():
    steps = (step for part in entry_of(sl.catalogue["contraction"]).parts for step in part.every_step())
    explained = (step.explanation for step in steps if step.explanation and not step.branches)
    assert any(said.opened for said in explained if not said.proof.hypotheses <= set(said.whole.assumptions))


@pytest.mark.parametrize("name", sl.catalogue)
def test_its_statement_is_sympy(name):
    result = sl.catalogue[name]
    assert all(isinstance(part, sp.Basic) for part in (result.claim, *result.given))
    assert result.claim not in (sp.true, sp.false)


@pytest.mark.parametrize("name", ["normal-equations", "ols-closed-form", "ridge-closed-form", "markov", "hoeffding"])
def test_its_statement_is_recognised(name):
    result = sl.catalogue[name]
    assert sl.check(result.claim, result.given, timeout=60)


def test_the_chapters_hold_every_theorem_once():
    assert [result.name for result in proofs.THEOREMS if not result.auxiliary] == list(sl.catalogue)


def test_a_theorem_cites_only_earlier_ones():
    order = [result.name for result in proofs.THEOREMS]
    cited = {
        (result.name, source.name)
        for result in proofs.THEOREMS
        for part in result.parts
        for source in part.verdict.cites
        if isinstance(source, sl.Result) and source not in proofs.LEMMAS
    }
    assert ("hoeffding", "hoeffding-lemma") in cited and ("agnostic-pac", "test-set-bound") in cited
    assert all(order.index(source) < order.index(name) for name, source in cited)


def test_the_proofs_use_the_public_api_alone():
    for path in Path(proofs.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and not node.level:
                assert not node.module.startswith("symlearn."), path
            if isinstance(node, ast.Attribute):
                assert not node.attr.startswith("_") or node.attr.endswith("__"), (path, node.attr)


@pytest.mark.parametrize(("name", "most"), [("markov", 12), ("hoeffding-lemma", 32)])
def test_it_fits_on_a_blackboard(name, most):
    assert len(inspect.getsourcelines(body_of(sl.catalogue[name]))[0]) <= most


def test_using_one_theorem_proves_only_what_it_needs():
    code = """if True:
        import symlearn as sl
        assert sl.catalogue["chebyshev"]
        built = {name: vars(result).get("parts", ()) for name, result in sl.catalogue.items()}
        print(*(name for name, parts in built.items() if any("_attempted" in vars(part) for part in parts)))
    """
    proved = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert proved.split() == ["markov", "chebyshev"]
