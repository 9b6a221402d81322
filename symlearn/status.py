"""The answers to a claim."""

from collections.abc import Iterable
from enum import StrEnum


class Status(StrEnum):
    """From the weakest to the strongest. Each member equals its name as a string."""

    REFUTED = "refuted"
    UNDEFINED = "undefined"
    UNKNOWN = "unknown"
    TESTED = "tested"
    FOLLOWS = "follows"
    PROVED = "proved"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def is_fault(self) -> bool:
        return self in (Status.REFUTED, Status.UNDEFINED)

    @property
    def is_derived(self) -> bool:
        """Whether the kernel has derived the claim, if only from something that is taken on trust."""
        return self in (Status.FOLLOWS, Status.PROVED)


def weakest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)
