"""The time to import symlearn and to prove the catalogue from cold, as multiples of the time to import SymPy.

python tests/benchmarks/catalogue.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

CORE = """least-squares-gradient normal-equations ols-closed-form excess-risk-decomposition bayes-classifier markov
hoeffding-lemma hoeffding""".split()  # noqa: SIM905

PROVE = """
import resource, sys
import symlearn as sl
from symlearn.checking.inquiry import Inquiry

run, shares = Inquiry.run, []

def counted(self, allowance, **options):
    work = allowance.work
    run(self, allowance, **options)
    shares.append(1 - allowance.work / work)

Inquiry.run = counted
assert all(sl.catalogue[name] for name in sys.argv[1:] or sl.catalogue)
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"{memory:.0f} MB; the longest step takes {max(shares):.0%} of its limit")
"""


def seconds(code, *arguments):
    began = time.perf_counter()
    output = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    return time.perf_counter() - began, output.stdout.strip()


def main():
    seconds("import sympy; from symlearn import *")
    seconds(PROVE, "hoeffding")
    pairs = [(seconds("import sympy")[0], seconds("from symlearn import *")[0]) for _ in range(9)]
    unit, ours = map(statistics.median, zip(*pairs, strict=True))
    print(f"import sympy: {unit:.2f} s")
    print(f"all of symlearn's names: {ours:.2f} s, {ours / unit:.2f}×")
    for title, names in (("the core eight", CORE), ("the whole catalogue", [])):
        taken, report = seconds(PROVE, *names)
        print(f"{title}: {taken:.1f} s, {taken / unit:.0f}×, {report}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as bytecode:  # as after an installation, which main() first fills
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        main()
