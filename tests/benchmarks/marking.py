"""`symlearn mark` on 300 different submissions against 30: the time, and the memory of all its processes together.

Run it as `python tests/benchmarks/marking.py [FEW MANY]`. Each run starts with no cache, keeps none, and writes all
its outputs. Every student centres the variable at another point, so that no two submissions share their working.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

PROBLEM = r"""% symlearn: X random, c \in \mathbb{R}
% symlearn: goal \mathbb{E}[(X - c)^2] \ge \operatorname{Var}(X)
Show that no constant $c$ is nearer to $X$, in mean square, than its mean.
"""
ROWS = [
    r"\mathbb{E}[(X - c)^2] &= \mathbb{E}[((X - K) - (c - K))^2]",
    r"&= \mathbb{E}[(X - K)^2] - 2 (c - K) \mathbb{E}[X - K] + (c - K)^2",
    r"&= \operatorname{Var}(X) + (\mathbb{E}[X] - K)^2 - 2 (c - K) (\mathbb{E}[X] - K) + (c - K)^2",
    r"&= \operatorname{Var}(X) + ((\mathbb{E}[X] - K) - (c - K))^2",
    r"&\ge \operatorname{Var}(X).",
]
OUTCOMES = ["complete", "complete", "fault", "complete", "incomplete"]


def submission(number):
    rows, outcome = [row.replace("K", str(number + 2)) for row in ROWS], OUTCOMES[number % len(OUTCOMES)]
    if outcome == "fault":
        rows[1 + number % 2] = rows[1 + number % 2].replace("- 2 (c", "+ 2 (c")
    rows = rows[:1] if outcome == "incomplete" else rows
    return f"Centre at ${number + 2}$:\n\\begin{{align*}}\n" + " \\\\\n".join(rows) + "\n\\end{align*}\n"


def megabytes(process):
    held = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                held += each.memory_info().rss
    return held / 1e6


def measured(count):
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as output:
        folder = Path(name)
        (folder / "problem.tex").write_text(PROBLEM)
        (folder / "class").mkdir()
        for number in range(count):
            (folder / "class" / f"{number:04}.tex").write_text(submission(number))
        command = [sys.executable, "-m", "symlearn", "mark", "problem.tex", "class", "--json", "--out", "marks"]
        began, peak, environment = time.perf_counter(), 0, os.environ | {"SYMLEARN_CACHE": "off"}
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stdin=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            time.sleep(0.2)
        seconds = time.perf_counter() - began
        output.seek(0)
        outcomes = [row["outcome"] for row in json.load(output)["submissions"]]
    right = sum(outcome == OUTCOMES[number % len(OUTCOMES)] for number, outcome in enumerate(outcomes))
    print(f"{count:4} submissions {seconds:7.1f} s {peak:6.0f} MB   {right} as deserved: {dict(Counter(outcomes))}")
    return seconds, peak


if __name__ == "__main__":
    few, many = map(int, sys.argv[1:] or (30, 300))
    (short, _), (long, peak) = measured(few), measured(many)
    print(f"{many} take {long / short:.1f}× the time of {few} (aim 12), in {peak:.0f} MB (aim 1,000)")
