"""An instance at which a step fails, short enough to check by hand."""

from __future__ import annotations

import re

from ...checking.allowance import giving_up_within
from ...checking.inquiry import Inquiry
from ...checking.instance_words import describe
from ...kernel.statement import Statement
from ...refuters import Finding

MAX_LENGTH = 300  # characters
_SIZE = re.compile(r"(?:rows|cols)\(.*\) = \d+$")  # which the matrix itself shows
_MEMBER = re.compile(r"(?<=[^\s\[(=,])\[(\w+)\]")


def small_instance(finding: Finding) -> str:
    """Without the hypotheses about other letters, if they can be met. Nothing, if it is still too long."""
    statement = finding.statement
    with giving_up_within(10_000):
        own = tuple(given for given in statement.given if given.free & statement.claim.free)
        smaller = Inquiry(Statement(statement.claim, own)).search.run(1)
        finding = smaller if smaller and smaller.status == finding.status else finding
    return worded(finding)


def worded(finding: Finding) -> str:
    """With subscripts, as notes have them."""
    parts = dict.fromkeys(part for part in describe(finding).split("; ") if not _SIZE.match(part))
    said = _MEMBER.sub(r"_\1", "; ".join(parts))
    return said * (len(said) <= MAX_LENGTH)
