"""Work that grows with the number of variables either looks at the clock or is bounded."""

import pytest
import sympy as sp

from symlearn.instances import constructions
from symlearn.instances.survey import MAX_CHAINED, Survey
from symlearn.kernel.errors import OutOfTime, time_limit
from symlearn.language.translator import Translator

x = sp.Symbol("x", real=True)


def survey(claim, *given):
    return Survey(Translator([claim, *given]).statement(claim, given))


def matrices(count):
    return [sp.MatrixSymbol(f"A{k}", 2, 2) for k in range(count)]


@pytest.mark.parametrize(
    "claim",
    [sp.Add(*sp.symbols("q:30", real=True)) > 0, sp.Eq(*matrices(2))],
    ids=["numbers", "matrices"],
)
def test_special_values_are_not_sought_once_the_time_is_up(claim):
    surveyed = survey(claim)
    with time_limit(0), pytest.raises(OutOfTime):
        constructions.optional(surveyed)


def test_special_values_grow_no_faster_than_the_claim():
    def count(size):
        first, *rest = matrices(size)
        return len(constructions.optional(survey(sp.Eq(first, sp.MatAdd(*rest), evaluate=False))))

    assert count(60) <= 2 * count(30)


def test_not_every_lower_bound_is_compared_with_every_upper_one():
    lows, highs = sp.symbols("a:40", real=True), sp.symbols("b:40", real=True)
    surveyed = survey(x > 0, *(low <= x for low in lows), *(x <= high for high in highs))
    assert sum(map(len, surveyed.limits.values())) <= 2 * (len(lows) + len(highs) + MAX_CHAINED**2)
