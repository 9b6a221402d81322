"""Statements whose hypotheses let a mean under a named law be infinite."""

from ..kernel.statement import Statement
from ..provers.integrals.ranges import ranges
from ..refuters.laws import has_named_laws
from ..render.text import text
from .allowance import giving_up_within

WORK = 5_000


def where_finite(statement: Statement) -> Statement:
    """With the hypotheses that keep its means finite. No instance is lost: a written mean is assumed to be."""
    with giving_up_within(WORK):
        return Statement(statement.claim, (*statement.given, *(found.condition for found in ranges(statement))))
    return statement


def infinite_mean(statement: Statement) -> str | None:
    """What to tell the author."""
    with giving_up_within(WORK):
        for mean, condition, is_excluded in ranges(statement) if has_named_laws(statement) else ():
            if is_excluded:
                return f"{text(mean)} is infinite under these hypotheses"
            return f"{text(mean)} can be infinite under these hypotheses; it is finite if {text(condition)}"
    return None
