"""The time that the commands take on the catalogue, as multiples of the time to import SymPy.

python tests/benchmarks/catalogue.py [--work]

With --work, it also searches in one process, to give the memory and the longest step's share of its limit.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from symlearn.proofs import CHAPTERS

WORK = """
import resource, sys
import symlearn as sl
from symlearn.checking.inquiry import Inquiry

run, shares = Inquiry.run, []

def counted(self, allowance, **options):
    work = allowance.work
    run(self, allowance, **options)
    shares.append(1 - allowance.work / work)

Inquiry.run = counted
assert all(sl.catalogue.values())
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"{memory:.0f} MB; the longest step takes {max(shares):.0%} of its limit")
"""


def run(*arguments, store="off"):
    """The seconds that Python takes, and what it prints."""
    began, environment = time.perf_counter(), os.environ | {"SYMLEARN_CACHE": store}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True, env=environment)
    return time.perf_counter() - began, done.stdout


def median(count, *arguments, store="off"):
    return statistics.median(run(*arguments, store=store)[0] for _ in range(count))


def listed(*names, store):
    seconds, output = run("-m", "symlearn", "list", "--json", *names, store=store)
    assert {row["status"] for row in json.loads(output)} == {"proved"}
    return seconds, output


def main(folder):
    chapters = list(CHAPTERS.values())[: list(CHAPTERS).index("Generalization") + 1]
    first = [theorem.name for chapter in chapters for theorem in chapter if not theorem.auxiliary]
    run("-c", "from symlearn import *; import joblib")
    listed("markov", store="off")
    unit, full = median(9, "-c", "import sympy"), f"{folder}/all"

    def row(title, seconds, target=""):
        print(f"| {title} | {seconds:.2f} | {seconds / unit:.1f}× | {target} |", flush=True)

    row("`import sympy`", unit)
    row("Loading every public name", median(5, "-c", "from symlearn import *"))
    row(f"The first {len(first)} theorems, from an empty store", listed(*first, store=f"{folder}/first")[0], "50×")
    seconds, searched = listed(store=full)
    row(f"All {len(json.loads(searched))}, from an empty store", seconds, "200×")
    seconds, replayed = listed(store=full)
    assert replayed == searched, "a full store gives another listing than an empty one"
    row("`symlearn list`, from a full store", seconds, "25×")
    seconds = median(3, "-m", "symlearn", "show", "agnostic-pac", store=full)
    row("`symlearn show agnostic-pac`, from a full store", seconds, "5×")
    if "--work" in sys.argv:
        print(run("-c", WORK)[1], end="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as after an installation: main() first fills the bytecode
        os.environ["PYTHONPYCACHEPREFIX"] = f"{temporary}/bytecode"
        main(temporary)
