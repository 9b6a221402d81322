"""Putting each step of a certificate to the kernel again."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..kernel.arithmetic import PATIENT, TACTICS, Unproved, arithmetic, replaying
from ..kernel.errors import RuleError, TooLarge, check_time
from ..kernel.means import written_finite
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import RULES, Theorem
from ..theories import enclosures
from .envelope import Contents
from .errors import CertificateError, InvalidProof, expect
from .reading import Terms, use_of_rule

MAX_HELD = 5_000_000  # the free variables of all terms and the hypotheses of all steps, which can grow as a square


def replay(contents: Contents) -> list[tuple[Statement, Theorem]]:
    """Each statement, with the theorem that proves it."""
    terms, steps, proved, held = Terms(), list[Theorem](), [], 0
    for place, row in enumerate(contents["terms"]):
        with _blaming(f"term {place}", CertificateError):
            held = within_memory(held + len(terms.add(row).free))
    for place, row in enumerate(contents["steps"]):
        with _blaming(f"step {place}", InvalidProof), replaying():
            steps.append(_step(*use_of_rule(row, terms.rows, steps)))
            held = within_memory(held + len(steps[-1].hypotheses))
    expect(contents["statements"], "it states nothing")
    for place, row in enumerate(contents["statements"], 1):
        with _blaming(f"statement {place}", InvalidProof):
            statement, proof = terms.statement(row, steps)
            statement = statement if statement.is_proved_by(proof) else _with_every_mean_finite(statement)
            if not statement.is_proved_by(proof):
                raise RuleError("its proof shows something else, or assumes more")
            proved.append((statement, proof))
    return proved


def _with_every_mean_finite(statement: Statement) -> Statement:
    """Version 1 lets a proof assume that, even inside an ∃. The statement then says so."""
    return Statement(statement.claim, (*statement.given, written_finite(statement.claim, statement.given)))


def within_memory(held: int) -> int:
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


def _step(name: str, arguments: list[Any], conclusion: Term) -> Theorem:
    """The stated conclusion. The rule may say more today: a function gains facts, and Arb's intervals vary."""
    theorem = derived(name, arguments)
    if theorem.conclusion == conclusion:
        return theorem
    if name == "enclose":
        constant, bits = arguments
        theorem = derived(name, [constant, min(2 * bits + 32, enclosures.MAX_BITS)])
    try:
        return derived("arithmetic", [conclusion, "linearise", 0, theorem])
    except Unproved:
        raise RuleError(f"{name} does not give its conclusion") from None


def derived(name: str, arguments: list[Any]) -> Theorem:
    """Z3's luck varies with its version and the machine, so a query on which it gives up gets more work."""
    try:
        return RULES[name](*arguments)
    except Unproved as failure:
        goal, tactic, _, *support = arguments
        for other in () if failure.satisfiable else dict.fromkeys([tactic, *TACTICS]):
            with suppress(Unproved):
                return arithmetic(goal, other, PATIENT, *support)
        raise
