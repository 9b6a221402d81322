"""Z3's answers are trusted, so cvc5 is asked every query on which the catalogue rests."""

import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import symlearn as sl
from symlearn.checking.inner import decision_of
from symlearn.kernel.arithmetic import query
from symlearn.kernel.terms import variable


def second_opinions(queries):
    answers, command = [], [sys.executable, Path(__file__).with_name("second_solver.py")]
    # cvc5 refuses a sum or a product of one term, which Z3 reads as that term.
    queries = [text.replace("(+ ", "(+ 0.0 ").replace("(* ", "(* 1.0 ") for text in queries]
    while rest := queries[len(answers) :]:
        done = subprocess.run(command, input="\n".join(rest), capture_output=True, text=True)
        assert done.returncode in (0, -signal.SIGPROF), done.stderr
        answers += done.stdout.split() + ["undecided"] * bool(done.returncode)
    return answers[: len(queries)]


def test_cvc5_can_disagree():
    x = variable("x")
    assert second_opinions([query(goal, "cells").text for goal in (x * x >= 0, x * x > 0)]) == ["confirmed", "disputed"]


@pytest.mark.slow
def test_cvc5_disputes_no_query_of_the_catalogue(capsys):
    proofs = [decision_of(part).proof for theorem in sl.catalogue.values() if theorem for part in theorem.parts]
    uses = (step.arguments for proof in proofs for step in proof.steps() if step.rule == "arithmetic")
    queries = sorted({query(goal, tactic, *support).text for goal, tactic, _, *support in uses})
    answers = second_opinions(queries)
    counts = Counter(answers)
    with capsys.disabled():
        print(f"\ncvc5 confirms {counts['confirmed']:,} of the catalogue's {len(queries):,} arithmetic queries")
    assert [assertions for assertions, answer in zip(queries, answers, strict=True) if answer == "disputed"] == []
    assert counts["confirmed"] > 0.9 * len(queries)
