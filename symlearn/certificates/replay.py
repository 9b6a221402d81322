"""Verifying a certificate: each step is put to the kernel again."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..kernel.errors import OutOfTime, RuleError, TooLarge, check_time, time_limit
from ..kernel.statement import Statement
from ..kernel.theorem import Theorem
from .envelope import Contents, read, unsealed
from .errors import CertificateError, InvalidProof, expect

TIMEOUT = 120.0
MAX_HELD = 5_000_000  # the free variables of all terms and the hypotheses of all steps, which can grow as a square


@dataclass(frozen=True)
class Verified:
    """What a certificate proves. Its name is only a label: read the statements."""

    name: str
    statements: tuple[Statement, ...]
    steps: int
    rules: tuple[str, ...]

    def __str__(self) -> str:
        from .echo import echo

        return "\n\n".join(map(echo, self.statements))


def verify_certificate(path: str | os.PathLike[str], *, timeout: float = TIMEOUT) -> Verified:
    """Replay a saved proof with the kernel alone. The result prints as what was proved.

    Raises CertificateError if the file is damaged, or its proof is refused or takes more than `timeout` seconds.
    """
    expect(isinstance(path, str | os.PathLike), f"give the path of a certificate, not a {type(path).__name__}")
    expect(isinstance(timeout, int | float) and timeout > 0, f"timeout must be a positive number, not {timeout!r}")
    try:
        with time_limit(timeout):
            return replay(unsealed(read(Path(path))))
    except CertificateError as error:
        raise type(error)(f"{path}: {error}") from None
    except OutOfTime:
        raise CertificateError(f"{path}: it was not replayed in {timeout:g} seconds; allow a longer timeout") from None


def replay(contents: Contents) -> Verified:
    from .reading import Terms, use_of_rule

    terms, steps, statements, held = Terms(), list[Theorem](), [], 0
    for place, row in enumerate(contents["terms"]):
        with _blaming(f"term {place}", CertificateError):
            held = _bounded(held + len(terms.add(row).free))
    for place, row in enumerate(contents["steps"]):
        with _blaming(f"step {place}", InvalidProof):
            steps.append(_derived(*use_of_rule(row, terms.rows, steps)))
            held = _bounded(held + len(steps[-1].hypotheses))
    expect(contents["statements"], "it states nothing")
    for place, row in enumerate(contents["statements"], 1):
        with _blaming(f"statement {place}", InvalidProof):
            statement, proof = terms.statement(row, steps)
            if not statement.is_proved_by(proof):
                raise RuleError("its proof shows something else, or assumes more")
            statements.append(statement)
    return Verified(contents["name"], tuple(statements), len(steps), tuple(sorted({step.rule for step in steps})))


def _bounded(held: int) -> int:
    expect(held <= MAX_HELD, "the proof needs too much memory")
    return held


@contextmanager
def _blaming(row: str, refusal: type[CertificateError]) -> Iterator[None]:
    check_time()
    try:
        yield
    except (CertificateError, TooLarge) as error:
        raise CertificateError(f"{row}: {error}") from None
    except RecursionError:
        raise CertificateError(f"{row}: it is nested too deep") from None
    except RuleError as error:
        raise refusal(f"the kernel refuses {row}: {error!s:.300}") from None


def _derived(name: str, arguments: list[Any]) -> Theorem:
    """Z3's luck varies with its version and the machine, so a query on which it gives up gets more work."""
    from ..kernel.rules.arithmetic import PATIENT, TACTICS, Unproved, arithmetic
    from ..kernel.theorem import RULES

    try:
        return RULES[name](*arguments)
    except Unproved as failure:
        goal, tactic, _, *support = arguments
        for other in () if failure.satisfiable else dict.fromkeys([tactic, *TACTICS]):
            with suppress(Unproved):
                return arithmetic(goal, other, PATIENT, *support)
        raise
