"""No theorem is weakened unnoticed. After a change that is meant, run: python -m tests.proofs.statements"""

import pytest
import sympy as sp

import symlearn as sl

from .statements import PINNED, pinned

STATEMENTS = {block.partition("\n")[0]: block for block in PINNED.read_text("utf-8").strip().split("\n\n")}


def test_the_catalogue_is_the_pinned_one():
    assert list(sl.catalogue) == list(STATEMENTS) and len(STATEMENTS) == 88


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_states_what_it_did(name):
    assert pinned(sl.catalogue[name]) == STATEMENTS[name]


def test_a_change_behind_a_name_is_noticed():
    x = sp.Symbol("x", real=True)

    def stating(meaning):
        return pinned(sl.theorem(name="square")(lambda: sl.Derivation(sl.Named("$V$", meaning)).ge(0)))

    assert stating(x**2).split()[1] != stating(x**4).split()[1]
