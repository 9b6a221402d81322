"""How CPU time grows when a job is ten times as large: python tests/benchmarks/growth.py"""

import time

import sympy as sp

import symlearn as sl


def derivation(steps, letter):
    """Equalities and inequalities by turns, each as hard as the last."""
    x = sp.Symbol(letter, positive=True)
    chain = sl.Derivation(x**2)
    for k in range(1, steps // 2 + 1):
        chain = chain.le(x**2 + k * x).eq(x * (x + k))
    return chain.status


def identity(terms, letter):
    factor, *parts = sp.symbols(f"{letter}:{terms + 1}", real=True)
    claim = sp.Eq(factor * sp.Add(*parts), sp.Add(*(factor * part for part in parts)), evaluate=False)
    return sl.check(claim, timeout=60).status


def seconds(job, size, letter):
    """A letter of its own keeps each run out of the others' caches. The solver's process is not counted."""
    began = time.process_time()
    status = job(size, letter)
    assert status == "proved", f"{job.__name__} of size {size} is {status}"
    return time.process_time() - began


def main():
    for job, size, unit in ((derivation, 20, "steps"), (identity, 100, "terms")):
        seconds(job, size, "w")  # imports and first uses
        small, large = seconds(job, size, "a"), seconds(job, 10 * size, "b")
        print(
            f"{job.__name__}: {size} {unit} {small:.2f} s, {10 * size} {unit} {large:.2f} s, ratio {large / small:.1f}"
        )


if __name__ == "__main__":
    main()
