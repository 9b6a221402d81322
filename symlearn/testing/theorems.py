"""What the pytest plugin says of a theorem."""

from ..checking.theorem import Result
from ..status import Status
from .seeds import chosen_seed


def failure(result: Result, *, simulate: bool = False) -> str:
    """Why the theorem fails as a test: the steps at fault, with their counterexamples. Empty if it passes."""
    if result:
        report = result.simulate(seed=chosen_seed(None)) if simulate else None
        return (
            f"{result.name} is proved, but sampled data are {report}"
            if report is not None and report.violations
            else ""
        )
    blocks = [f"{result.name} is {result.status}, not proved"]
    for number, part in enumerate(result.parts, 1):
        if not part:
            blocks.append(f"Part {number}:\n" * (len(result.parts) > 1) + str(part))
        if part.status in (Status.TESTED, Status.UNKNOWN) and part.verdict.statement:
            blocks.append(f"Sampled data: {part.simulate(seed=chosen_seed(None))}")
    return "\n\n".join(blocks)
