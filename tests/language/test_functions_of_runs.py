"""In LaTeX, a letter that is applied to runs of several lengths is one function."""

import pytest

import symlearn as sl


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{k=n}^{n} f(x_1, \dots, x_k) = f(x_1, \dots, x_n)", []),
        (r"f(x_1, \dots, x_n) = \sum_{k=n}^{n} f(x_1, \dots, x_k)", []),
        (r"f(x_1, \dots, x_n) = f(x_1, \dots, x_m)", ["m = n"]),
    ],
)
def test_it_is_one_function(claim, given):
    assert sl.check(claim, given=given)


def test_its_values_at_two_lengths_may_differ():
    assert sl.check(r"f(x_1, \dots, x_n) = f(x_1, \dots, x_{n+1})").status == "refuted"


def test_it_is_not_taken_for_another_where_its_arguments_are_written_out():
    with pytest.raises(sl.SymlearnError, match="may be the same function"):
        sl.check(r"\sum_{k=1}^{2} f(x_1, \dots, x_k) = f(x_1) + f(x_1, x_2)")
