"""Hunt for a crash or a runaway: python -m tests.soundness.runaways [CLAIMS [FIRST_SEED]]

Each seed gives a claim round one operator, in turn, with arguments that may be huge, tiny or out of its domain. It is
given to `check` with a tenth of the usual work, in 1 GB. It fails if one crashes or takes `SECONDS` of CPU.
"""

import contextlib
import random
import signal
import sys
import time
import traceback
from fractions import Fraction
from functools import partial
from unittest import mock

import symlearn as sl
from symlearn.checking.allowance import CLAIM_WORK, Allowance
from symlearn.kernel.binding import bind
from symlearn.kernel.errors import RuleError, SymlearnError
from symlearn.kernel.terms import BOOL, OPERATORS, matrix_sort, node, num, variable

from .grammar import SEQUENCE, X, Y, a, f, i, j, k, n, p, x

SECONDS, MEMORY = 20, 2**30
SQUARE, COLUMN = matrix_sort(n, n), matrix_sort(n, 1)
A, v = variable("A", SQUARE), variable("v", COLUMN)
NUMBERS = [*map(num, (0, 1, 2, -1, Fraction(1, 2), 1000, 10**9, 10**400, Fraction(1, 10**400), Fraction(10**9, 7)))]
LEAVES = [*NUMBERS, a, x, x, i, k, n, n, X, Y, p, x > 0, X > a, A, A, v, f, SEQUENCE]
LEAVES += [node("stretch", bind(i, node("apply", SEQUENCE, i)), 1, n)]
LEAVES += [node("recursion", bind(i, bind(x, x * x + X)), a, 0, n), node("component", node("tuple", x, X), 1)]
DATA = [None, None, None, "+", "+-", "oo", SQUARE, ("group", ""), matrix_sort(1, 2)]
BUILT = sorted(OPERATORS.keys() - {"var", "num", "bound", "lambda"})


def around(op, pool, rng):
    """A term with this operator, by trial. Where the pool has one, some of its arguments are kept."""
    models = [term.args for term in pool if term.op == op and op in ("recursion", "component")]
    for _ in range(20_000):
        args = [rng.choice(pool) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 3, 4]))]
        args = [rng.choice([arg, rng.choice(pool)]) for arg in models[0]] if models else args
        name = rng.choice([x, x, i, v])
        for place in range(min(len(args), rng.choice([0, 0, 1, 2]))):
            args[place] = bind(name, bind(j, args[place]) if op == "matrix" else args[place])
        with contextlib.suppress(RuleError, TypeError):
            return node(op, *args, data=rng.choice(DATA))
    return None


def claim_of(seed):
    rng, pool = random.Random(seed), list(LEAVES)
    for op in [
        *rng.choices(["add", "mul", "pow", "pow", "exp", "sum", *rng.sample(BUILT, 4)], k=6),
        BUILT[seed % len(BUILT)],
    ]:
        term = around(op, pool, rng)
        pool += [term] * 4 * (term is not None)
    term = pool[-1]
    if term.sort == BOOL:
        return term
    other = rng.choice([other for other in pool if other.sort.fits(term.sort) or term.sort.fits(other.sort)])
    return node(rng.choice(["eq", "le", "lt"]) if term.sort.scalar else "eq", term, other)


def verdict_on(seed, work=CLAIM_WORK // 10):
    """As it is printed. A refusal by symlearn is a verdict too."""
    try:
        with mock.patch("symlearn.checking.claims.Allowance", partial(Allowance, work=work)):
            return repr(sl.check(claim_of(seed)))
    except SymlearnError as error:
        return f"refused: {error}"


def main(claims=500, first=0):
    import faulthandler
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    faulthandler.register(signal.SIGPROF, chain=True)  # shows where, and then ends the run
    faults, longest = 0, 0.0
    for seed in range(first, first + claims):
        print(f"\rseed {seed}", end="", file=sys.stderr)
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        began = time.process_time()
        try:
            verdict_on(seed)
        except Exception:
            faults += 1
            traceback.print_exc(limit=-3)
        longest = max(longest, time.process_time() - began)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"\n{claims} claims: {faults} crashed, and the longest took {longest:.1f} s")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
