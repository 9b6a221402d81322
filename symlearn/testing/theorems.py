"""What a failed test says of a theorem or a derivation."""

from ..checking.derivation import Derivation
from ..checking.inner import chain_of, decision_of
from ..checking.theorem import Result
from ..status import Status
from .seeds import chosen_seed


def is_trusted(result: Result) -> bool:
    """Whether it is taken on trust, could be read, and met no counterexample."""
    return result.on_trust and all(decision_of(part).statement and chain_of(part).on_trust for part in result.parts)


def failure(result: Result, *, simulate: bool = False) -> str:
    """Why the theorem fails as a test. Empty if it passes."""
    seed = chosen_seed(None)
    if not result:
        return unproved(result, seed)
    if simulate and (report := result.simulate(seed=seed)).violations:
        return f"{result.name} is proved, but sampled data are {report}"
    return ""


def unproved(subject: Result | Derivation, seed: int) -> str:
    """The steps at fault with their counterexamples, or else with what sampled data say of them."""
    name, parts = (subject.name, subject.parts) if isinstance(subject, Result) else ("the derivation", (subject,))
    said = (
        "only follows from what is taken on trust"
        if subject.status is Status.FOLLOWS
        else f"is {subject.status}, not proved"
    )
    blocks = [f"{name} {said}"]
    for number, part in enumerate(parts, 1):
        if not part:
            blocks.append(f"Part {number}:\n" * (len(parts) > 1) + str(part))
        if part.status in (Status.TESTED, Status.UNKNOWN) and decision_of(part).statement:
            blocks.append(f"Sampled data: {part.simulate(seed=seed)}")
    return "\n\n".join(blocks)
