"""Memory and time over many different checks in one process: python tests/benchmarks/memory.py [CHECKS]"""

import resource
import sys
import time
from collections import Counter

import sympy as sp

import symlearn as sl
from symlearn.kernel import terms


def claim(k):
    """Each has a number and a symbol of its own, so that no cache helps."""
    x, X = sp.Symbol(f"x{k}", real=True), sl.RandomVariable(f"X{k}")
    v = sp.MatrixSymbol(f"v{k}", 2, 1)
    return [
        x**2 + k**2 >= 2 * k * x,
        sp.Eq(sl.E(k * X + x), k * sl.E(X) + x),
        sp.Eq(sl.Dot(k * v, v), k * sl.Norm(v) ** 2),
        x + k > 2 * x,
    ][k % 4]


def main(checks=10_000):
    statuses, began = Counter(), time.process_time()
    print("checks  peak MB  live terms  CPU ms a check")
    for k in range(1, checks + 1):
        statuses[str(sl.check(claim(k + 1)).status)] += 1
        if k % (checks // 10) == 0:
            peak, now = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.process_time()
            print(f"{k:6}  {peak:7.0f}  {len(terms._classes):10,}  {(now - began) * 10_000 / checks:14.1f}", flush=True)
            began = now
    print(dict(statuses))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
