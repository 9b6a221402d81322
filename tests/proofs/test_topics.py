"""A look-up builds only the theorems that may bear on its claim."""

import subprocess
import sys

import pytest

import symlearn as sl
from symlearn import proofs
from symlearn.checking.registry import topics_of


@pytest.mark.parametrize("name", proofs.TOPICS)
def test_the_topics_are_those_of_the_statement(name):
    assert proofs.TOPICS[name] == topics_of(sl.catalogue[name]), "run python -m tests.proofs.topics"


def test_a_look_up_builds_no_theorem_of_another_topic():
    code = """if True:
        import symlearn as sl
        from symlearn.checking.registry import library
        from symlearn.language.translator import Translator
        wanted = Translator().statement(sl.P(sl.RandomVariable("X") >= 1) <= 0)
        library(False, wanted=wanted)
        print(*(name for name, result in sl.catalogue.items() if "parts" in vars(result)))
    """
    built = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"markov", "chebyshev"} <= set(built) and not {"bernstein", "maximal-inequality"} & set(built)
