"""The answers to a claim."""

from collections.abc import Iterable
from enum import StrEnum


class Status(StrEnum):
    """The answer to a claim. Each member equals its name in lower case, as a string. From strongest to weakest:

    - `PROVED`: wherever the hypotheses hold, every term has a value and the claim holds.
    - `FOLLOWS`: the kernel derived the claim from theorems taken on trust.
    - `TESTED`: there is no proof, and no failure in the instances that were tried.
    - `UNKNOWN`: none of the others applies, and the verdict says why.
    - `UNDEFINED`: at some instance the hypotheses hold and a term has no value.
    - `REFUTED`: at some instance the hypotheses hold and the claim is false.
    """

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
        """Whether it is `refuted` or `undefined`."""
        return self in (Status.REFUTED, Status.UNDEFINED)

    @property
    def is_derived(self) -> bool:
        """Whether it is `proved` or `follows`."""
        return self in (Status.FOLLOWS, Status.PROVED)


def weakest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)
