"""`symlearn certify`."""

import re
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

import symlearn

from ..certificates.errors import CertificateError, InvalidProof, expect
from ..certificates.saving import certificate, exportable
from ..render import files
from ..render.text import printable
from .common import FAULT


def certify(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME|FILE.py]...", help="Theorems, or scripts to run; the whole catalogue if none."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for each NAME.json.")] = Path("certificates"),
    force: Annotated[bool, typer.Option("--force", help="Replace a file that symlearn did not generate.")] = False,
) -> None:
    """Save proofs for `symlearn verify`. Of a script: each verdict, derivation and theorem that has a global name."""
    chosen: dict[Path, tuple[str, object]] = {}
    for source in sources or symlearn.catalogue:
        found = _results_of(source) if source.endswith(".py") else {source: symlearn.catalogue[source]}
        for name, result in found.items():
            path = out / (re.sub(r"[^\w-]", "_", name) + ".json")
            expect(chosen.setdefault(path, (name, result))[1] is result, f"two results would be {path}; rename one")
    files.check_writable(chosen, force=force)
    status = 0
    for path, (name, result) in chosen.items():
        try:
            files.save({path: certificate(result, name)}, force=force)
            print("Wrote", printable(str(path)))
        except InvalidProof as error:
            print("symlearn:", printable(str(error)), file=sys.stderr)
            status = FAULT
    raise typer.Exit(status)


def _results_of(script: str) -> dict[str, object]:
    sys.path.insert(0, str(Path(script).resolve().parent))  # as Python does, for the modules beside it
    try:
        names = runpy.run_path(script)
    except (Exception, SystemExit) as error:
        raise CertificateError(f"{script} did not run to its end: {type(error).__name__}: {error}") from error
    found = {getattr(value, "name", name): value for name, value in names.items() if exportable(value)}
    expect(found, f"{script} gives no verdict, derivation or theorem a global name, as in `bound = sl.check(...)`")
    return found
