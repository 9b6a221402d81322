"""symlearn beside SymPy and beside Z3 alone, on the claims in tests/claims or in the files that are named.

python tests/benchmarks/claims.py [FILE.jsonl ...]
"""

import contextlib
import json
import operator
import resource
import signal
import statistics
import sys
import time
from functools import reduce
from pathlib import Path

import sympy as sp
import z3

import symlearn as sl

sys.path.insert(0, str(Path(__file__).parents[1]))
from conftest import Case, load_cases  # noqa: E402

TIMEOUT = 5
RIVALS_TIMEOUT = 1  # what takes them longer would only raise their median
RIGHT = {"true": "proved", "false": "refuted", "undefined": "undefined"}
OPERATIONS = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.And: z3.And,
    sp.Or: z3.Or,
    sp.Implies: z3.Implies,
    sp.Equivalent: operator.eq,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Le: operator.le,
    sp.Lt: operator.lt,
    sp.Ge: operator.ge,
    sp.Gt: operator.gt,
    sp.Pow: operator.pow,
    sp.Max: lambda a, b: z3.If(a >= b, a, b),
    sp.Min: lambda a, b: z3.If(a <= b, a, b),
}
UNARY = {sp.Not: z3.Not, sp.Abs: z3.Abs, sl.Indicator: lambda a: z3.If(a, z3.RealVal(1), z3.RealVal(0))}


def for_z3(expr):
    if expr.is_Rational:
        return z3.RealVal(str(expr))
    if type(expr) is sp.Symbol:
        return z3.ToReal(z3.Int(expr.name)) if expr.is_integer else z3.Real(expr.name)
    if expr.is_Pow and expr.exp.is_Integer:
        power = reduce(operator.mul, [for_z3(expr.base)] * abs(int(expr.exp)))
        return power if expr.exp > 0 else 1 / power
    if type(expr) in UNARY:
        return UNARY[type(expr)](for_z3(expr.args[0]))
    return reduce(OPERATIONS[type(expr)], map(for_z3, expr.args))


def by_z3(claim, given):
    solver = z3.Solver()
    solver.set(timeout=1000 * RIVALS_TIMEOUT)
    sizes = [for_z3(name) > 0 for name in claim.free_symbols if name.is_positive]
    solver.add(*sizes, *map(for_z3, given), z3.Not(for_z3(claim)))
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()))


def by_sympy(claim, given):
    answer = sp.simplify(claim)
    if answer not in (sp.true, sp.false):
        answer = sp.ask(answer, sp.And(*given))
    return None if answer is None else "proved" if answer else "refuted"


def by_symlearn(claim, given):
    return sl.check(claim, given, timeout=TIMEOUT).status


def give_up(*_):
    raise TimeoutError


def timed(tool, case):
    """The tool's answer, None if it has none or cannot read the claim, and the seconds that it took."""
    claim, given = case.build()
    answer, began = None, time.perf_counter()
    with contextlib.suppress(*[Exception] * (tool is not by_symlearn)):
        signal.setitimer(signal.ITIMER_REAL, 0 if tool is by_symlearn else RIVALS_TIMEOUT, 0.1)
        try:
            answer = tool(claim, given)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    return answer, time.perf_counter() - began


def main(paths):
    signal.signal(signal.SIGALRM, give_up)
    read = [Case(Path(path).stem, **json.loads(line)) for path in paths for line in Path(path).read_text().splitlines()]
    cases = read or load_cases()
    runs = {tool: [timed(tool, case) for case in cases] for tool in (by_symlearn, by_z3)}
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    runs[by_sympy] = [timed(by_sympy, case) for case in cases]
    ours = runs.pop(by_symlearn)

    for topic in [*dict.fromkeys(case.topic for case in cases), None]:
        chosen = [(c.truth, answer) for c, (answer, _) in zip(cases, ours, strict=True) if topic in (c.topic, None)]
        true = [answer == "proved" for truth, answer in chosen if truth == "true"]
        false = [answer == RIGHT[truth] for truth, answer in chosen if truth != "true"]
        wrong = sum(answer not in (RIGHT[truth], "tested", "unknown") for truth, answer in chosen)
        print(f"{topic or 'all':12} proved {sum(true)}/{len(true)}, caught {sum(false)}/{len(false)}, wrong {wrong}")

    for tool, theirs in runs.items():
        both = [(a, b) for c, (_, a), (answer, b) in zip(cases, ours, theirs, strict=True) if answer == RIGHT[c.truth]]
        a, b = (1000 * statistics.median(times) for times in zip(*both, strict=True))
        print(f"{tool.__name__[3:]} decides {len(both)}: median {b:.1f} ms, symlearn {a:.1f} ms, ratio {a / b:.2f}")
    seconds = [taken for _, taken in ours]
    print(f"under a second: {sum(taken < 1 for taken in seconds) / len(seconds):.0%}; longest {max(seconds):.1f} s")
    print(f"peak memory {memory:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
