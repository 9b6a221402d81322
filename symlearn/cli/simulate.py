"""`symlearn simulate`."""

from __future__ import annotations

from ..render.text import printable
from .common import AsJson, Names, Seed, print_json


def simulate(names: Names = None, as_json: AsJson = False, seed: Seed = 0) -> None:
    """Compare the two sides of each theorem on sampled data."""
    from .results import check_all, chosen_theorems, finish, print_table

    results = check_all(chosen_theorems(names), seed=seed, quiet=as_json)
    reports = [(result, result.report) for result in results if result.report is not None]
    if as_json:
        print_json([{"name": result.name, "status": result.entry.status, **r.as_json()} for result, r in reports])
    else:
        for result, report in reports:
            print(*map(printable, f"{result.name}: {report}\n".split("\n")), sep="\n")
        print_table(results)
    finish(results, details=not as_json)
