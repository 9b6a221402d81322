"""`symlearn check` against pdflatex, on a lecture of 100 different steps and on a book of 1,000.

Run it as `python tests/benchmarks/notes.py`. The checks and pdflatex run one after another.
It ends with 1,000 chained definitions against 100. `--no-book` and `--no-chains` leave those parts out.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

BYTECODE = tempfile.TemporaryDirectory()  # an installed package has its bytecode, so the first run writes it

# Ten steps, in which K and J stand for numbers that differ from section to section.
SECTION = r"""
\section{Topic K}
Let $X \in \mathbb{R}^{m \times d}$, $w \in \mathbb{R}^d$ and $y \in \mathbb{R}^m$. Then
\begin{align*}
  \|Xw - K y\|^2 &= (Xw - K y)^\top (Xw - K y) \\
  &= w^\top X^\top X w - 2 \cdot K y^\top X w + K^2 y^\top y,
\end{align*}
and the gradient is
\[ \nabla_w \|Xw - K y\|^2 = 2 X^\top (Xw - K y). \]
Write $s(z) = 1/(1 + e^{-K z})$. Then
\[ s'(z) = K s(z) (1 - s(z)). \]
Let $\bar{u} = \frac{1}{n} \sum_{i=1}^n u_i$. Then
\begin{align*}
  \sum_{i=1}^n (u_i - K \bar{u})^2 &= \sum_{i=1}^n (u_i^2 - 2 \cdot K u_i \bar{u} + K^2 \bar{u}^2) \\
  &= \sum_{i=1}^n u_i^2 + (K^2 - 2 \cdot K) n \bar{u}^2.
\end{align*}
Let $U$ and $V$ be random variables, and let $t > 0$. Then
\begin{align*}
  \mathrm{Var}(U + K V) &= \mathrm{Var}(U) + 2 \cdot K \mathrm{Cov}(U, V) + K^2 \mathrm{Var}(V), \\
  \log(K t^2) &= \log K + 2 \log t, \\
  \frac{K}{t} - \frac{K}{t + J} &= \frac{K \cdot J}{t (t + J)} \le \frac{K \cdot J}{t^2}.
\end{align*}
"""


def document(sections):
    return wrapped(SECTION.replace("K", str(k + 2)).replace("J", str(k + 3)) for k in range(sections))


def chained(count):
    """Each display defines a letter from the one before. After every fifth comes a true step that needs two of them."""
    body = ["\nLet $x$ be a real number, and define\n\\[ a_{0} = x. \\]\n"]
    for k in range(1, count + 1):
        body.append(f"Define\n\\[ a_{{{k}}} = a_{{{k - 1}}} + {k} x. \\]\n")
        if k % 5 == 0:
            body.append(f"Then\n\\[ a_{{{k}}} - a_{{{k - 2}}} = {2 * k - 1} x. \\]\n")
    return wrapped(body)


def wrapped(body):
    start = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n\\begin{document}"
    return start + "".join(body) + "\\end{document}"


def timed(command, folder):
    """Seconds on the clock, seconds of all processors, and the output."""
    before, began = sum(os.times()[2:4]), time.perf_counter()
    environment = os.environ | {"SYMLEARN_CACHE": str(folder / "cache"), "PYTHONPYCACHEPREFIX": BYTECODE.name}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - before, run.stdout


def check(label, path):
    clock, processor, output = timed([sys.executable, "-m", "symlearn", "check", path.name, "--json"], path.parent)
    statuses = Counter(step["status"] for step in json.loads(output)["steps"])
    print(f"{label:24}{clock:7.2f} s  ({processor:6.2f} s of CPU)  {dict(statuses)}")
    return clock, statuses


def chains():
    found = []
    for count in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "chain.tex")
            path.write_text(chained(count))
            found.append(check(f"{count:,} definitions", path))
    (short, _), (long, statuses) = found
    print(f"1,000 definitions {long / short:.1f}× 100 (aim 12), with {statuses['unread']} steps unread (aim 0)")


def main():
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        lecture, book = Path(first, "lecture.tex"), Path(second, "book.tex")
        lecture.write_text(document(10))
        book.write_text(document(100))
        timed([sys.executable, "-m", "symlearn", "check", "--no-cache", lecture.name], lecture.parent)
        runs = [timed(["pdflatex", "-interaction=batchmode", lecture.name], lecture.parent) for _ in range(3)]
        tex, processor, _ = sorted(runs)[1]
        print(f"{'pdflatex':24}{tex:7.2f} s  ({processor:6.2f} s of CPU)")
        cold, _ = check("lecture, from cold", lecture)
        lecture.write_text(document(10).replace(r"\log 2 + 2 \log t", r"2 \log t + \log 2"))
        edited, _ = check("after a one-line edit", lecture)
        print(f"cold {cold / tex:.1f}× pdflatex (aim 10), after an edit {edited / tex:.1f}× (aim 2)")
        if "--no-book" not in sys.argv:
            whole, _ = check("book, from cold", book)
            megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(f"book {whole / cold:.1f}× the lecture (aim 12); the largest process took {megabytes:.0f} MB")
    if "--no-chains" not in sys.argv:
        chains()


if __name__ == "__main__":
    main()
