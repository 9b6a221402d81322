"""`symlearn simulate`."""

from __future__ import annotations

import typer

from ..render.text import printable
from .common import FAULT, AsJson, Names, Seed, Trials, Workers, print_json


def simulate(
    names: Names = None, as_json: AsJson = False, seed: Seed = 0, trials: Trials = None, workers: Workers = 1
) -> None:
    """Compare the two sides of each theorem on sampled data, without proving it."""
    from .results import chosen_theorems, consistency, in_turn, print_table, sampler

    done = in_turn(chosen_theorems(names), sampler(seed, trials, workers), quiet=as_json)
    if as_json:
        print_json([{"name": theorem.name, **report.as_json()} for theorem, report, _ in done])
    else:
        rows = []
        for theorem, report, seconds in done:
            print(*map(printable, f"{theorem.name}: {report}\n".split("\n")), sep="\n")
            rows.append({"Theorem": theorem.name, "Sampled data": consistency(report), "Seconds": f"{seconds:.1f}"})
        print_table(rows)
    raise typer.Exit(FAULT if any(report.violations for _, report, _ in done) else 0)
