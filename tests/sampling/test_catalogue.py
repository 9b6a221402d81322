"""Every theorem's sampled-data check can pass, and can fail. None of this needs a proof."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.checking.inner import script_of
from symlearn.checking.simulation import simulate_statement
from symlearn.kernel.binding import map_body
from symlearn.kernel.build import ONE, ZERO, eq, magnitude
from symlearn.kernel.definitions import bare
from symlearn.sampling.formulas import ordered


def strengthened(claim):
    """An equation that is off by a hundredth, a bound that is ten times too good, or else the opposite."""
    claim = bare(claim)
    if claim.op in ("implies", "and") or (claim.op == "eq" and claim.args[0].sort.kind == "bool"):
        return claim.with_args(*claim.args[:-1], strengthened(claim.args[-1]))
    if claim.op == "forall" and claim.random:
        return claim.with_args(map_body(claim.args[0], strengthened))
    if claim.op == "eq":
        left, right = claim.args
        return eq(left, right * 101 / 100 if right != ZERO else right + 1)
    if sides := ordered(claim):
        small, large = sides
        if bare(large).op == "prob" and bare(large).args[0].op == "forall":  # the bound is the one inside
            return small <= bare(large).with_args(strengthened(bare(large).args[0]))
        if bare(large).op == "prob":
            return 1 - (1 - small) / 10 <= large
        return small <= large - (magnitude(large) * 9 / 10 if ZERO not in sides else ONE / 100)
    return ~claim


def faults(statement):
    """A bound that is loose by more than that is caught without its last hypothesis instead."""
    return [replace(statement, claim=strengthened(statement.claim)), replace(statement, given=statement.given[:-1])]


def caught(statement, seed=0):
    runs = ((fault, settings) for settings in (3, 16, None) for fault in faults(statement))
    return any(simulate_statement(fault, settings=count, trials=2000, seed=seed).violations for fault, count in runs)


@pytest.mark.slow
@pytest.mark.parametrize("name", sl.catalogue)
def test_a_theorem_is_consistent(name):
    report = sl.catalogue[name].simulate(settings=3, trials=500)
    assert not report.violations, report
    if not report.consistent:  # so few settings may all be vacuous
        sl.assert_consistent(sl.catalogue[name], seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", sl.catalogue)
def test_a_fault_in_a_theorem_is_caught(name):
    assert caught(script_of(sl.catalogue[name].parts[-1]).statement)
