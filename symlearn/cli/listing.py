"""`symlearn list`."""

from __future__ import annotations

from ..render.notations import lexicon_of
from .common import AsJson, Names, NotationOption, print_json


def list_theorems(names: Names = None, as_json: AsJson = False, notation: NotationOption = "default") -> None:
    """Prove the theorems, and list each one's status and title in teaching order.

    A theorem that follows from one on trust is listed with what it rests on, and is not a fault.
    """
    from ..render.fragments import claims_latex
    from ..render.prose import parse
    from ..render.text import prose_text
    from .results import check_all, chosen_theorems, finish, print_table

    written = lexicon_of(notation).expanded()
    results = check_all(chosen_theorems(names), quiet=as_json)
    entries = [result.entry for result in results]
    if as_json:
        print_json(
            [
                {"name": entry.name, "status": entry.status, "statement": claims_latex(entry, written)}
                | {"title": entry.title, "description": entry.description, "rules": entry.rules}
                | {"rests_on": sorted({name for part in entry.parts for name in part.rests_on})}
                for entry in entries
            ]
        )
    else:
        print_table([{"Theorem": e.name, "Status": e.status, "Title": prose_text(parse(e.title))} for e in entries])
    finish(results)
