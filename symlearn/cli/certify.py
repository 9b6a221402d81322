"""`symlearn certify`."""

import re
from pathlib import Path

import typer

import symlearn

from ..kernel.errors import SymlearnError
from ..render import files
from .common import FAULT, Force, Names, Out, complain, report_written


def certify(names: Names = None, out: Out = Path("certificates"), force: Force = False) -> None:
    """Save proofs as certificates, for `symlearn verify`.

    It writes NAME.json for each theorem. Given FILE.py, it saves each verdict, derivation and theorem that has a global
    name there.

    The exit status is 1 if a result is not proved. The others are still written, and an earlier certificate of that
    result is set aside as NAME.json.1.bak.
    """
    from ..certificates import saving
    from ..certificates.errors import InvalidProof
    from .workers import searching_ahead

    chosen: dict[Path, tuple[str, object]] = {}
    for source in names or symlearn.catalogue:
        for name, result in _results_of(source).items():
            path = out / (re.sub(r"[^\w-]", "_", name) + ".json")
            if chosen.setdefault(path, (name, result))[1] is not result:
                raise SymlearnError(f"two results would be {path}; rename one")
    files.check_writable(chosen, force=force)
    status = 0
    with searching_ahead(names or (), len(chosen)) as reach:
        for path, (name, result) in chosen.items():
            reach()
            try:
                saving.certify(result, path, name, force=force)
                report_written([path])
            except InvalidProof as error:
                complain(error)
                status = FAULT
    raise typer.Exit(status)


def _results_of(source: str) -> dict[str, object]:
    from ..certificates.saving import exportable
    from ..publishing.courses import explained, imported, located

    path, wanted = located(source)
    if path is None:
        return {wanted: symlearn.catalogue[wanted]}
    with explained(f"in {path}", [path.resolve()]):
        values = vars(imported(path))
    found = {getattr(value, "name", name): value for name, value in values.items() if exportable(value)}
    if not found:
        raise SymlearnError(f"{path} gives no verdict, derivation or theorem a global name, as in `b = sl.check(...)`")
    if wanted and wanted not in found:
        raise SymlearnError(f"{path} has no result named {wanted!r}; it has {', '.join(found)}")
    return {wanted: found[wanted]} if wanted else found
