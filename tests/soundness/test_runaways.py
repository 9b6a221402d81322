"""Every operator gets a verdict, whatever its arguments."""

import random

import pytest

from .runaways import BUILT, LEAVES, around, verdict_on


def test_the_generator_reaches_every_operator():
    assert [op for op in BUILT if around(op, LEAVES, random.Random(0)) is None] == []


@pytest.mark.slow
@pytest.mark.parametrize("first", range(4))
def test_no_claim_crashes(first):
    for seed in range(first, len(BUILT), 4):
        assert verdict_on(seed, work=1000).startswith(("<Verdict", "refused"))
