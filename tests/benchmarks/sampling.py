"""Hoeffding's check with n = 100, beside a hand-written NumPy loop and sympy.stats; and how well sampling judges.

python tests/benchmarks/sampling.py speed [TRIALS]
python tests/benchmarks/sampling.py alarms [SEEDS]
"""

import resource
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import sympy as sp
import sympy.stats
from scipy import stats

from symlearn.language import E, IIDSequence, P, Translator
from symlearn.sampling.simulation import simulate_statement, simulate_statements

N, DEVIATION, CHUNK = 100, 0.05, 10_000
Z, n, i = IIDSequence("Z"), sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
t = sp.Symbol("t", positive=True)
HOEFFDING = Translator().statement(P(sp.Sum(Z[i], (i, 1, n)) / n - E(Z[1]) >= t) <= sp.exp(-2 * n * t**2))
LAWS = {
    "uniform": (stats.uniform(), lambda rng, shape: rng.random(shape), sympy.stats.Uniform("U", 0, 1)),
    "coin": ({0: 0.5, 1: 0.5}, lambda rng, shape: rng.random(shape) < 0.5, sympy.stats.Bernoulli("B", sp.S.Half)),
}


def by_hand(draw, trials):
    rng = np.random.default_rng(0)
    return sum(np.sum(draw(rng, (CHUNK, N)).mean(axis=1) - 0.5 >= DEVIATION) for _ in range(trials // CHUNK)) / trials


def by_symlearn(law, trials, workers):
    return simulate_statement(HOEFFDING, laws={Z: law}, values={n: N, t: DEVIATION}, trials=trials, workers=workers)


def seconds(function, *args, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function(*args)
        times.append(time.perf_counter() - start)
    return min(times)


def speed(trials=10**6):
    repeats = 3 if trials <= 10**6 else 1
    for name, (law, draw, variable) in LAWS.items():
        hand = seconds(by_hand, draw, trials, repeats=repeats)
        print(f"{name}: NumPy loop {hand:.2f} s")
        for workers in (1, 2):
            took = seconds(by_symlearn, law, trials, workers, repeats=repeats)
            print(f"  symlearn, workers={workers}: {took:.2f} s, {took / hand:.2f}x")
        took = seconds(by_hand, lambda _, shape, x=variable: sympy.stats.sample(x, size=shape), CHUNK, repeats=2)
        print(f"  sympy.stats.sample, scaled from {CHUNK:,} trials: {took * trials / CHUNK:.2f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def alarms(seeds=100):
    claims = runpy.run_path(str(Path(__file__).parents[1] / "sampling" / "test_simulation.py"))
    for group in ("SLIPS", "TRUE"):
        for name, claim in claims[group].items():
            start = time.perf_counter()
            reports = [claims["simulate"](*claim, seed=seed) for seed in range(seeds)]
            violated, consistent = sum(bool(r.violations) for r in reports), sum(r.consistent for r in reports)
            each = (time.perf_counter() - start) / seeds
            print(f"{group} {name}: violated at {violated} seeds of {seeds}, consistent at {consistent}; {each:.2f} s")
    runs = 20 * seeds
    for rate in (0.2, 0.05):
        reports = (simulate_statements(**claims["TIGHT"], seed=seed, false_alarm_rate=rate) for seed in range(runs))
        print(f"tight claims at a stated rate of {rate}: {sum(bool(r.violations) for r in reports)} alarms in {runs}")


if __name__ == "__main__":
    {"speed": speed, "alarms": alarms}[sys.argv[1] if sys.argv[1:] else "speed"](*map(int, sys.argv[2:]))
