"""`symlearn verify`."""

import sys
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from ..certificates.errors import CertificateError, InvalidProof
from ..certificates.replay import TIMEOUT, verify_certificate
from ..render.text import printable
from .common import FAULT, MISUSE


def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Certificates, as `symlearn certify` writes.")],
    timeout: Annotated[float, typer.Option(help="The seconds allowed for each file.")] = TIMEOUT,
) -> None:
    """Replay saved proofs with the kernel alone, and print what they prove."""
    status = 0
    for path in files:
        try:
            verified = verify_certificate(path, timeout=timeout)
            print(printable(f"{path}: proved, in {verified.steps:,} steps"), indent(str(verified), "  "), sep="\n")
        except CertificateError as error:
            print("symlearn:", printable(str(error)), file=sys.stderr)
            status = max(status, FAULT if isinstance(error, InvalidProof) else MISUSE)
    raise typer.Exit(status)
