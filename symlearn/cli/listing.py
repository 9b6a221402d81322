"""`symlearn list`."""

from __future__ import annotations

from ..render.notations import lexicon_of
from .common import AsJson, Names, NotationOption, print_json


def list_theorems(names: Names = None, as_json: AsJson = False, notation: NotationOption = "default") -> None:
    """Prove the theorems, and list them in teaching order."""
    from ..render.fragments import claims_latex
    from .results import check_all, chosen_theorems, finish, print_table

    written = lexicon_of(notation).expanded()
    results = check_all(chosen_theorems(names), seed=None, quiet=as_json)
    if as_json:
        print_json(
            [
                {"name": entry.name, "status": entry.status, "statement": claims_latex(entry, written)}
                | {"title": entry.title, "description": entry.description, "rules": entry.rules}
                for entry in (result.entry for result in results)
            ]
        )
    else:
        print_table(results, titles=True)
    finish(results)
