"""`symlearn list`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..records import Entry
from ..render.fragments import claims_latex
from .common import AsJson, Names, print_json
from .results import check_all, chosen_theorems, finish, print_table

if TYPE_CHECKING:
    pass


def list_theorems(names: Names = None, as_json: AsJson = False) -> None:
    """Prove the theorems, and list them in teaching order."""
    results = check_all(chosen_theorems(names), seed=None, quiet=as_json)
    if as_json:
        print_json([_described(result.entry) for result in results])
    else:
        print_table(results, titles=True)
    finish(results)


def _described(entry: Entry) -> dict[str, Any]:
    prose = {"title": entry.title, "description": entry.description}
    return {"name": entry.name, "status": entry.status, "statement": claims_latex(entry), **prose, "rules": entry.rules}
