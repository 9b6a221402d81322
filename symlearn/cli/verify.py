"""`symlearn verify`."""

from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from ..certificates.errors import CertificateError, InvalidProof
from ..certificates.verifying import TIMEOUT, verify_certificate
from ..render.text import printable
from .common import FAULT, MISUSE, complain


def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Certificates, or folders of them.")],
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time allowed for each file.")] = TIMEOUT,
) -> None:
    """Replay certificates with the kernel alone, and print what they prove.

    It runs no code from a file, so a certificate from anyone can be checked.

    The exit status is 1 if the kernel refuses a proof. It is 2 if a file is missing, damaged, in a newer format, over
    20 MB or not replayed in time.
    """
    status = 0
    for path in [path for given in files for path in _certificates(given)]:
        try:
            verified = verify_certificate(path, timeout=timeout)
            print(printable(f"{path}: proved, in {verified.steps:,} steps"), indent(str(verified), "  "), sep="\n")
        except CertificateError as error:
            complain(error)
            status = max(status, FAULT if isinstance(error, InvalidProof) else MISUSE)
    raise typer.Exit(status)


def _certificates(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if found := sorted(given.glob("*.json")):
        return found
    raise CertificateError(f"{given} holds no certificate: no file in it ends with .json")
