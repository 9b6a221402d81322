"""Limits on work, which do not depend on the clock."""

import gc
import itertools
import sys
import time
import types

import pytest
import sympy as sp

import symlearn as sl
from symlearn.checking.allowance import Allowance, giving_up_within
from symlearn.kernel import definedness, polynomials
from symlearn.kernel.errors import OutOfTime, RuleError, spend, time_limit, work_limit


def work(steps):
    for _ in range(steps):
        spend()


def test_a_limit_allows_just_its_steps_and_ends_with_its_block():
    with work_limit(3):
        work(3)
        with pytest.raises(OutOfTime, match="work"):
            work(1)
    work(10)


@pytest.mark.parametrize(("inner", "allowed"), [(2, 2), (100, 6)])
def test_the_nearer_of_two_limits_holds(inner, allowed):
    with work_limit(10):
        work(4)
        with work_limit(inner):
            work(allowed)
            with pytest.raises(OutOfTime):
                work(1)


def test_the_work_of_an_inner_block_counts_outside_it():
    with work_limit(5):
        with work_limit(4):
            work(4)
        work(1)
        with pytest.raises(OutOfTime):
            work(1)


def test_giving_up_is_quiet_and_leaves_the_rest_to_the_next_method():
    done = []
    with work_limit(20):
        for steps in (100, 3):
            with giving_up_within(5):
                work(steps)
                done.append(steps)
    assert done == [3]


@pytest.mark.parametrize(("limit", "size"), [(work_limit, 3), (time_limit, 0)])
def test_a_limit_further_out_still_raises(limit, size):
    with limit(size), pytest.raises(OutOfTime), giving_up_within(10):
        work(100)


def test_giving_up_hides_deep_recursion_and_no_other_error():
    with giving_up_within(10):
        raise RecursionError
    with pytest.raises(RuleError), giving_up_within(10):
        raise RuleError("a rule was misused")


def test_an_allowance_is_shared_out_and_counts_apart():
    allowance = Allowance(None, 100)
    with work_limit(5):
        with allowance.share(0.5):
            work(1000)
        work(5)
    assert allowance.cut_short and allowance.work == 49


def test_a_slow_machine_gets_the_same_verdict(monkeypatch):
    i, n = sp.Symbol("i", integer=True), sp.Symbol("n", integer=True, positive=True)
    ticks = itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: 100.0 * next(ticks))
    claim = sp.Sum(1 / i, (i, 1, n)) <= 5
    assert sl.check(claim).status == "refuted"
    assert sl.check(claim, timeout=10).status != "refuted"


def test_a_proof_costs_the_same_whatever_is_cached(monkeypatch):
    x, y = sp.symbols("x y", positive=True)
    allowances = []
    monkeypatch.setattr(
        "symlearn.checking.claims.Allowance", lambda t: allowances.append(Allowance(t)) or allowances[-1]
    )
    polynomials._shared.cache_clear()
    definedness.defined.cache_clear()
    for _ in range(2):
        assert sl.check(sp.log((x + y) ** 2 / (4 * x * y)) >= 0)
    assert allowances[0].work == allowances[1].work


def test_the_process_is_left_as_it_was(monkeypatch):
    monkeypatch.delattr(gc, "set_threshold")
    monkeypatch.delattr(sys, "setprofile")
    x = sp.Symbol("x", real=True)
    assert sl.Derivation((x + 1) ** 2).ge(0) and sl.check(x**2 + 1 >= 2 * x)


def test_only_the_theorems_in_sight_are_used_unasked():
    elsewhere = types.ModuleType("elsewhere")
    exec(
        "import sympy as sp, symlearn as sl\n"
        "from symlearn.checking.registry import in_sight\n"
        "@sl.theorem\n"
        "def square(): return sl.Derivation(sp.Symbol('x', real=True) ** 2).ge(0)\n"
        "seen = in_sight()",
        vars(elsewhere),
    )
    caller = {"__name__": "caller", "in_sight": elsewhere.in_sight}
    assert elsewhere.seen == [elsewhere.square] and eval("in_sight()", caller) == []
    assert eval("in_sight()", caller | {"imported": elsewhere.square}) == [elsewhere.square]


@pytest.mark.slow
def test_a_huge_power_under_an_integral_ends():
    x = sp.Symbol("x", real=True)
    for power in (10**11, 10**400):
        assert sl.check(sp.Eq(sp.Integral(x**power, (x, 0, 1)), 2, evaluate=False)).status != "proved"
