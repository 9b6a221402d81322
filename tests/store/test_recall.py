"""A theorem from the store is the theorem from a search, whatever has befallen the store."""

import copy
import json
import os
import random
import subprocess
import sys

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, P
from symlearn.checking import computing, registry
from symlearn.checking.inner import decision_of, entry_of, script_of
from symlearn.checking.inquiry import Inquiry
from symlearn.kernel import logic
from symlearn.kernel.errors import work_limit
from symlearn.provers.citing.trust import on_trust
from symlearn.store import journals
from symlearn.store.folder import Shelf
from symlearn.store.tables import Writer

x, y = sp.symbols("x y", real=True)
t, n = sp.Symbol("t", positive=True), sp.Symbol("n", integer=True, nonnegative=True)
X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")


@pytest.fixture(autouse=True)
def shelf(monkeypatch, tmp_path):
    monkeypatch.setenv("SYMLEARN_CACHE", str(tmp_path))
    monkeypatch.setattr(registry, "defined", {})
    return Shelf(tmp_path / journals.SHELF)


@pytest.fixture
def searched(monkeypatch):
    """The theorem of each step that has been searched for."""
    run, names = Inquiry.run, []
    monkeypatch.setattr(Inquiry, "run", lambda *a, **o: names.append(registry.being_proved().name) or run(*a, **o))
    return names


def entries(shelf):
    return {path.name: shelf.get(path.name) for path in sorted(shelf.folder.iterdir()) if path.name != "lock"}


def account(theorem):
    verdicts = [(p.verdict.reason, p.verdict.instances, [*map(str, p.verdict.cites)]) for p in theorem.parts]
    return theorem.status, str(theorem), [s.rules for p in entry_of(theorem).parts for s in p.every_step()], verdicts


def chain():
    return Derivation(2 * x * y, [x <= 1, x >= 0]).le(x**2 + y**2).le(1 + y**2)


def citing():
    return Derivation(P(X >= t), [X >= 0, E(X) <= 1]).le(E(X) / t, using="markov").le(1 / t)


def looking_up():
    return Derivation(P(X + Y >= t), [X >= 0, Y >= 0]).le(E(X + Y) / t)


def by_lemma():
    return Derivation(E(X * Y) ** 2).le(E(X**2) * E(Y**2))


def computed():
    return Derivation(1 - t * x <= 0).solve(x)


def argued():
    cases = sl.Cases(Derivation(sp.Abs(x), x >= 0).eq(x).ge(-x), x < 0)
    return [Derivation(sp.Abs(x)).ge(-x, by=cases), Derivation(2**n).ge(n + 1, by=sl.Induction(n))]


@pytest.mark.parametrize("body", [chain, citing, looking_up, by_lemma, computed, argued])
def test_a_full_store_gives_the_same_account_without_a_search(body, searched):
    first = account(sl.theorem(body))
    assert first[0] == "proved" and searched
    searched.clear()
    before = journals.searches
    assert account(sl.theorem(body)) == first
    assert not searched and journals.searches == before


@pytest.mark.parametrize(("body", "kind"), [(citing, "using"), (by_lemma, "lemma")])
def test_a_proof_refers_to_what_it_cites(shelf, body, kind):
    assert sl.theorem(body)
    rows = [row for records in entries(shelf).values() for record in records for row in record["steps"]]
    assert kind in [row["cited"][0] for row in rows if isinstance(row, dict)]


def test_a_computed_step_has_the_same_work_left_with_a_full_store():
    def work():
        script = script_of(Derivation(x**2 / t + t, x > 0))
        with registry.proving(sl.theorem(chain)), work_limit(10**6) as done:
            computing.minimised(script, t, "")
        return done[0], journals.searches

    assert work() == work()


def test_editing_a_proof_searches_again_for_that_theorem_alone(searched):
    def course(middle):
        first = sl.theorem(name="first")(lambda: Derivation(2 * x * y).le(middle).le(x**2 + y**2 + 2))
        return sl.theorem(name="second")(lambda: Derivation(2 * t * y).le(t**2 + y**2 + 2, using=first))

    assert course(x**2 + y**2)
    searched.clear()
    second = course(x**2 + y**2 + 1)
    assert second and set(searched) == {"first"}
    cited = decision_of(second.parts[0].verdict.cites[0].parts[0]).proof
    assert cited in set(decision_of(second.parts[0]).proof.steps())


def test_what_cites_a_theorem_is_no_longer_proved_once_that_is_taken_on_trust():
    def course(on_trust):
        first = sl.theorem(name="first", on_trust=on_trust)(lambda: Derivation(sp.exp(x)).ge(1 + x))
        return sl.theorem(name="second")(lambda: Derivation(sp.exp(t * y)).ge(1 + t * y, using=first))

    assert [course(on_trust).status for on_trust in (False, True, False)] == ["proved", "follows", "proved"]


def forged(value, generator):
    """With one part of it replaced."""
    if isinstance(value, list | dict) and value and generator.random() < 0.93:
        place = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[place] = forged(value[place], generator)
        return value
    return generator.choice([None, 0, 1, 3, -1, 10**9, "assume", [], {}, {"step": 0}, {"term": 0}, {"cited": ["x"]}])


@pytest.mark.parametrize("body", [chain, computed])
def test_a_forged_record_changes_no_status_and_no_statement(shelf, body):
    def shown():
        entry = entry_of(sl.theorem(body))
        return entry.status, [(s.statement, s.status) for part in entry.parts for s in part.steps]

    honest, kept, generator = shown(), entries(shelf), random.Random(0)
    for _ in range(25):
        for name, records in kept.items():
            shelf.put(name, forged(copy.deepcopy(records), generator))
        assert shown() == honest


@pytest.fixture
def gullible(monkeypatch):
    """Every job has one name and every question passes, as a forger can arrange."""
    monkeypatch.setattr(journals, "named", lambda key: str(isinstance(key, tuple) and "instances" in str(key)))


def test_the_proof_of_something_else_proves_nothing(gullible, shelf):
    assert sl.theorem(chain)
    slip = sl.theorem(name="chain")(lambda: Derivation(2 * x * y, [x <= 2, x >= 0]).le(x**2 + y**2).le(1 + y**2))
    assert slip.status == "refuted"


@pytest.mark.parametrize(("marked", "bound", "status"), [(False, x, "refuted"), (True, 2 * x**2, "proved")])
def test_a_forger_cannot_assume_the_claim_or_take_it_on_trust(gullible, shelf, marked, bound, status):
    def claimed():
        return Derivation(x**2).le(bound)

    assert sl.theorem(name="claimed")(lambda: Derivation(x**2).ge(0))
    statement, writer = script_of(claimed()).statement, Writer()
    proof = on_trust(statement, "anything") if marked else logic.assume(statement.goal)
    values = [[[logic.conjoin(), proof], []], [], []], [[proof], []]
    for name in entries(shelf):
        shelf.put(name, [{"question": "False", **writer.record(value, {})} for value in values])
    assert sl.theorem(claimed).status == status


def test_the_instance_of_other_hypotheses_hides_no_contradiction(gullible):
    assert sl.theorem(name="one")(lambda: Derivation(x, [x >= 1, x <= 2]).ge(0))
    with pytest.raises(sl.ContradictoryHypotheses):
        _ = sl.theorem(name="one")(lambda: Derivation(x, [x >= 1, x <= -2]).ge(0)).status


def test_a_derivation_outside_a_theorem_is_not_kept(shelf):
    assert chain() and not shelf.folder.exists()


COURSE = """
import os, pathlib, time
import sympy as sp, symlearn as sl
x, command, marker = sp.Symbol("x", real=True), os.getpid(), pathlib.Path(__file__).with_name("worker")

def numbered(k):
    def body():
        if os.getpid() != command and k == 3:  # a worker has finished the last two
            marker.touch()
        while os.getpid() == command and k == 2 and not marker.exists():
            time.sleep(0.01)
        return sl.Derivation(2 * k * x).le(x**2 + k**2 - int(k == 4))
    return sl.theorem(name=f"t{k}")(body)

THEOREMS = [numbered(k) for k in range(6)]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the course tells a worker by its being a fork")
def test_workers_hand_over_proofs_even_with_the_store_off(tmp_path):
    (tmp_path / "course.py").write_text(COURSE)
    program = """if True:
        import atexit, joblib, sys
        from symlearn.cli import main
        from symlearn.store import journals
        joblib.cpu_count = lambda: 2
        atexit.register(lambda: print(journals.searches, file=sys.stderr))
        main()
    """
    command = [sys.executable, "-c", program, "list", "--json", tmp_path / "course.py"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"SYMLEARN_CACHE": "off"}, timeout=300
    )
    assert [row["status"] for row in json.loads(done.stdout)] == [*["proved"] * 4, "refuted", "proved"]
    assert done.returncode == 1 and int(done.stderr.split()[-1]) <= 4
