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
    """What a certificate proves. It prints as its statements."""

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
    """Replay a saved proof with the kernel alone. The result prints as what was proved.

    Raises CertificateError if the file is damaged, or its proof is refused or takes more than `timeout` seconds.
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
