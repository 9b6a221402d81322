"""That a set is finite can be declared of any set, but is not thereby true of every set."""

import pytest

import symlearn as sl
from symlearn.parsing.errors import Unreadable


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbb{R} \text{ is a finite set}", []),
        (r"A \text{ is a finite set}", []),
        (r"x > 0 \implies A \text{ is not a finite set}", []),
        ("x > 0", [r"A \text{ is a finite set} \implies x > 0"]),
    ],
)
def test_finiteness_that_is_not_declared_is_not_taken_for_granted(claim, given):
    with pytest.raises(Unreadable, match="only as a declaration"):
        sl.check(claim, given)


def test_a_declared_set_has_a_cardinality():
    assert sl.check("|A| + 1 > |A|", [r"A \text{ is a finite set}"])
