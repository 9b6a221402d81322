"""How fast sampling is, and how well it judges.

python tests/benchmarks/sampling.py speed [TRIALS]    Hoeffding's check with n = 100, beside NumPy and sympy.stats
python tests/benchmarks/sampling.py memory            the same check with 10⁹ draws
python tests/benchmarks/sampling.py alarms [SEEDS]    slips caught, and false alarms on tight claims
python tests/benchmarks/sampling.py catalogue [SEEDS] every theorem's check, its time, and a planted fault in each part
"""

import resource
import runpy
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import sympy as sp
import sympy.stats
from scipy import stats

import symlearn as sl
from symlearn.checking.inner import script_of
from symlearn.checking.simulation import simulate_statements

N, DEVIATION, CHUNK, ROUNDS = 100, 0.05, 10_000, 7
Z, n, i = sl.IIDSequence("Z"), sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
t = sp.Symbol("t", positive=True)
HOEFFDING = sl.P(sp.Sum(Z[i], (i, 1, n)) / n - sl.E(Z[1]) >= t) <= sp.exp(-2 * n * t**2)
LAWS = {
    "uniform": (stats.uniform(), lambda rng, shape: rng.random(shape), sympy.stats.Uniform("U", 0, 1)),
    "fair coin": ({0: 0.5, 1: 0.5}, lambda rng, shape: rng.random(shape) < 0.5, sympy.stats.Bernoulli("B", sp.S.Half)),
}


def by_hand(draw, trials):
    rng = np.random.default_rng(0)
    return sum(np.sum(draw(rng, (CHUNK, N)).mean(axis=1) - 0.5 >= DEVIATION) for _ in range(trials // CHUNK)) / trials


def by_symlearn(law, trials, workers):
    return sl.simulate(HOEFFDING, laws={Z: law}, values={n: N, t: DEVIATION}, trials=trials, workers=workers)


def seconds(function):
    """By the clock, and of CPU time."""
    start = time.perf_counter(), time.process_time()
    function()
    return time.perf_counter() - start[0], time.process_time() - start[1]


def speed(trials=10**6):
    """Prints the table of docs/measurements.md. The contenders take turns, and each one's best round counts."""
    print("| Law | Time | Chunked NumPy loop | symlearn | With 2 workers | `sympy.stats.sample`, from 10⁴ trials |")
    print("|---|---|---|---|---|---|")
    for name, (law, draw, variable) in LAWS.items():
        runs = [partial(by_hand, draw, trials), *(partial(by_symlearn, law, trials, workers) for workers in (1, 2))]
        runs.append(partial(by_hand, lambda _, shape, x=variable: sympy.stats.sample(x, size=shape), CHUNK))
        best = np.min([list(map(seconds, runs)) for _ in range(ROUNDS)], axis=0).T * [1, 1, 1, trials / CHUNK]
        for clock, (hand, *others) in zip(("clock", "CPU"), best, strict=True):
            print(f"| {name} | {clock} | {hand:.2f} s |", *(f"{took:.2f} s, {took / hand:.2f}× |" for took in others))


def memory():
    for workers in (1, 2):
        by_symlearn(stats.uniform(), 10**9 // N, workers)
        print(f"workers={workers}: peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def tests(name):
    return runpy.run_path(str(Path(__file__).parents[1] / "sampling" / f"test_{name}.py"))


def alarms(seeds=10):
    claims, pairs = tests("simulation"), tests("learning")["PAIRS"]
    slips = claims["SLIPS"] | claims["FALSE"] | {name: slip for name, (_, slip) in pairs.items()}
    true = claims["TRUE"] | {name: claim for name, (claim, _) in pairs.items()}
    for group, cases, right in (("violated", slips, lambda report: report.violations), ("consistent", true, bool)):
        counts = {
            name: sum(bool(right(sl.simulate(*case, seed=k))) for k in range(seeds)) for name, case in cases.items()
        }
        short = {name: count for name, count in counts.items() if count < seeds}
        print(f"{len(cases)} claims: {group} in {sum(counts.values())} runs of {len(cases) * seeds}; short: {short}")
    runs = 100 * seeds
    for rate in (0.2, 0.05):
        reports = (simulate_statements(**claims["TIGHT"], seed=seed, false_alarm_rate=rate) for seed in range(runs))
        print(f"tight claims at a stated rate of {rate}: {sum(bool(r.violations) for r in reports)} alarms in {runs}")


def catalogue(seeds=1):
    times, consistent, faults, caught = {}, 0, [], tests("catalogue")["caught"]
    for name, theorem in sl.catalogue.items():
        theorem.simulate(settings=1, trials=10)  # the statements are built, and the libraries loaded
        start = time.process_time()
        count = sum(theorem.simulate(seed=seed).consistent for seed in range(seeds))
        times[name], consistent = (time.process_time() - start) / seeds, consistent + count
        faults += (own := [caught(script_of(part).statement) for part in theorem.parts])
        print(f"{name:32} {times[name]:.1f} s, consistent at {count} seeds of {seeds}, faults caught {own}", flush=True)
    print(f"a planted fault was caught in {sum(faults)} parts of {len(faults)}")
    print(f"{len(times)} theorems, consistent in {consistent} runs of {len(times) * seeds}", end="; ")
    print("CPU seconds:", *(f"{f.__name__} {f(times.values()):.1f}" for f in (statistics.median, max, sum)))


if __name__ == "__main__":
    command, *numbers = sys.argv[1:] or ["speed"]
    {"speed": speed, "memory": memory, "alarms": alarms, "catalogue": catalogue}[command](*map(int, numbers))
