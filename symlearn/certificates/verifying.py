"""Verifying a certificate's file, and saying what it proves."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..kernel.errors import OutOfTime, TooLarge, time_limit
from .envelope import read, unsealed
from .errors import CertificateError, expect

TIMEOUT = 120.0


@dataclass(frozen=True)
class Verified:
    """What a certificate proves. It prints as its `statements`.

    Each statement is text, with its variables and all that its proof may assume. `name` is only a label, `steps` is the
    number of uses of a rule, and `rules` names the kernel rules that were used.
    """

    name: str
    """Only a label: read the statements."""
    statements: tuple[str, ...]
    """Each in words, with its variables and all that its proof may assume."""
    steps: int
    """How many uses of a rule the file has."""
    rules: tuple[str, ...]
    """The kernel rules that the statements rest on."""

    def __str__(self) -> str:
        return "\n\n".join(self.statements)


def verify_certificate(path: str | os.PathLike[str], *, timeout: float = TIMEOUT) -> Verified:
    """Replay a saved proof with the kernel alone, and return a `Verified`. It runs no code from the file.

    It raises `CertificateError` if the file is missing, damaged, in a newer format or over 20 MB, or if its proof is
    refused or takes more than `timeout` seconds. It does not look for contradictory hypotheses.
    """
    from .echo import echo
    from .replay import replay

    expect(isinstance(path, str | os.PathLike), f"give the path of a certificate, not a {type(path).__name__}")
    expect(isinstance(timeout, int | float) and timeout > 0, f"timeout must be a positive number, not {timeout!r}")
    try:
        with time_limit(timeout):
            contents = unsealed(read(Path(path)))
            proved = replay(contents)
            statements = tuple(echo(statement) for statement, _ in proved)
    except CertificateError as error:
        raise type(error)(f"{path}: {error}") from None
    except (TooLarge, RecursionError):
        raise CertificateError(f"{path}: its statement is too large to print") from None
    except OutOfTime:
        raise CertificateError(f"{path}: it was not replayed in {timeout:g} seconds; allow a longer timeout") from None
    rules = {rule for proof in {proof for _, proof in proved} for rule in proof.rules}
    return Verified(contents["name"], statements, len(contents["steps"]), tuple(sorted(rules)))
