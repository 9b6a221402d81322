"""Limits on work, which do not depend on the clock."""

import pytest

from symlearn.checking.patience import giving_up_within
from symlearn.kernel.errors import OutOfTime, RuleError, check_time, time_limit, work_limit


def work(steps):
    for _ in range(steps):
        check_time()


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
