import io
import threading
import tracemalloc

import joblib
import pytest
import sympy as sp
import sympy.stats
from distributed import Client, LocalCluster
from scipy import stats

import symlearn as sl
from symlearn.checking import simulation

Z, i = sl.IIDSequence("Z"), sp.Symbol("i", integer=True)
SYMBOLIC = {Z: sympy.stats.Triangular("T", 0, 1, 0.5)}


class Locked:
    """A law that cannot be pickled."""

    def __init__(self):
        self.lock = threading.Lock()

    cdf = ppf = lambda self, level: level


def simulate(length=5, **options):
    claim = sl.P(sp.Sum(Z[i], (i, 1, length)) / length >= 0.6) <= 0.5
    return sl.simulate(claim, **{"laws": {Z: stats.uniform()}, "trials": 200_000} | options)


def test_the_seed_fixes_the_report_for_any_number_of_workers():
    seen = []
    alone = simulate(progress=lambda *counts: seen.append(counts))
    assert alone == simulate(workers=2) == simulate(workers=3)
    assert alone != simulate(seed=1)
    assert len(seen) > 1
    assert seen[-1] == (200_000, 200_000)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_report():
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client, joblib.parallel_config("dask"):
        report, symbolic = simulate(workers=2), simulate(workers=2, laws=SYMBOLIC)
        with pytest.raises(sl.SymlearnError, match="cannot be sent to another process"):
            simulate(workers=2, laws={Z: Locked()})
        assert all(client.run(lambda: "symlearn.sampling.estimates" in __import__("sys").modules).values())
    assert (report, symbolic) == (simulate(), simulate(laws=SYMBOLIC))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["multiprocessing", "loky", "sequential"])
def test_every_back_end_gives_the_same_report(backend):
    for laws in (SYMBOLIC, {Z: stats.beta(2, 3)}):
        with joblib.parallel_config(backend):
            report = simulate(workers=2, laws=laws, trials=1_200_000)
        assert report == simulate(laws=laws, trials=1_200_000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupt_stops_the_workers(workers):
    def interrupt(done, total):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        simulate(trials=10**10, workers=workers, progress=interrupt)
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_memory_does_not_grow_with_the_trials():
    simulate(trials=10)
    tracemalloc.start()
    simulate(length=20, trials=10**6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 10**6  # one number for each trial


def test_a_terminal_shows_the_progress_of_a_long_run(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    simulate()
    assert not terminal.getvalue()
    monkeypatch.setattr(simulation, "_LONG", 1000)
    simulate()
    assert "100%" in terminal.getvalue()
