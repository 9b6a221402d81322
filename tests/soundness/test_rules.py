"""The quick part of the hunt for a false theorem, and proof that the hunt can find one."""

import contextlib
from collections import Counter, defaultdict
from pathlib import Path

import mpmath
import pytest

from symlearn.exact import Ruling
from symlearn.kernel import binding, logic
from symlearn.kernel.build import TRUE
from symlearn.kernel.definedness import defined
from symlearn.kernel.errors import RuleError
from symlearn.kernel.terms import BOOL, OPERATORS, Term
from symlearn.kernel.theorem import RULES, Theorem
from symlearn.theories import sums
from symlearn.theories.functions import FUNCTIONS
from symlearn.theories.probability import expectation, independence, measurability

from . import reference
from .grammar import Grammar
from .hunt import chain, confirmations, try_rule
from .judging import try_judge
from .reference import COINS, Model, Unknown
from .uses import USES


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_no_model_refutes_a_rule(name):
    counts = Counter()
    for seed in range(200):
        counts += try_rule(name, seed, models=3)
        if counts["confirmed"] >= 20:
            return
    pytest.fail(f"only {counts['confirmed']} uses of {name} could be evaluated")


def test_no_chain_of_rules_reaches_a_falsehood():
    counts = sum(map(chain, range(4)), Counter())
    assert counts["confirmed"] > 200 and counts["chained"] > 10


def test_the_kernels_evaluator_agrees_with_the_reference():
    counts = sum((try_judge(name, seed) for name in USES for seed in range(5)), Counter())
    assert counts[Ruling.HOLDS] > 50 and counts[Ruling.FAILS] > 50 and counts[Ruling.UNDEFINED] > 2


FAULTS = {
    "instantiate": (binding, "_placed", lambda value, frozen: value),
    "generalise": (logic, "_require_arbitrary", lambda *_: None),
    "certain": (expectation, "require", lambda *_: None),
    "take_out_known": (expectation, "determined_by", lambda *_: TRUE),
    "disjoint_blocks": (independence, "reads_only", lambda *_: TRUE),
    "independent_functions": (measurability, "function_of", lambda *_: TRUE),
    "same_law": (independence, "require", lambda *_: None),
    "split_at": (sums, "between", lambda *_: TRUE),
    "swap_sums": (sums, "require", lambda *_: None),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found(monkeypatch, name):
    monkeypatch.setattr(*FAULTS[name])
    with pytest.raises(AssertionError, match="false in the models"):
        for seed in range(300):
            try_rule(name, seed)


def test_a_formula_that_is_defined_does_not_depend_on_values_off_a_domain():
    seen = Counter()
    for seed in range(250):
        grammar = Grammar(seed)
        formula = grammar.smooth(depth=2) > 0 if seed % 4 else grammar.formula()
        models = [Model(seed, junk=junk) for junk in (-3, 0, 5)]
        try:
            has_value = models[0].value(defined(formula), (), COINS[0])
            truths = {model.value(formula, (), COINS[0]) for model in models}
        except Unknown:
            continue
        assert not has_value or len(truths) == 1, formula
        seen[has_value, len(truths)] += 1
    assert seen[True, 1] > 100 and seen[False, 2] > 5


def test_the_reference_knows_every_operator_and_rule_but_no_kernel_code():
    unwritten = [op for op in OPERATORS if op not in Model.meanings and not hasattr(Model, f"_{op}")]
    assert all(op in FUNCTIONS and hasattr(mpmath, op) for op in unwritten), unwritten
    assert USES.keys() == RULES.keys()
    assert not any("symlearn" in path.read_text("utf-8") for path in Path(reference.__file__).parent.glob("*.py"))


def test_a_rule_that_is_given_anything_refuses_it_or_is_right(rounds=8):
    """A certificate may hand any rule any term."""
    grammar, by_operator, accepted = Grammar(0), defaultdict(list), 0
    for name in list(USES) * rounds:
        with contextlib.suppress(RuleError):
            given = list(USES[name](grammar))
            for place, item in enumerate(given):
                for part in item.subterms() if type(item) is Term else ():
                    by_operator[part.op] += [part] * (not part.loose)
                stray = grammar.choice(grammar.choice([*filter(None, by_operator.values()), [TRUE]]))
                if type(item) is Term and grammar.random() < 0.7:
                    given[place] = stray
                elif type(item) is Theorem and stray.sort == BOOL:
                    given[place] = logic.assume(stray)
            accepted += confirmations(RULES[name](*given), [0])
    assert accepted > 5 * rounds
