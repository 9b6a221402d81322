"""What an author may have meant by a step that fails as it is written."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ...kernel.build import in_order, magnitude
from ...kernel.statement import Statement
from ...kernel.terms import REAL, Term
from ...render.text import text
from ..syntax.tree import Node

_COUNTS = ("n", "m", "d", "k", "N", "K", "T")
_FRACTIONS = ("p", "q", "epsilon", "delta", "gamma", "rho")
_SCALES = ("sigma", "eta", "lambda", "alpha", "tau", "L", "M", "B", "G", "R")


class Lenient(NamedTuple):
    statement: Statement
    reason: str  # to be given if this statement does not fail


def rounded(statement: Statement, sides: tuple[Node, Node]) -> Lenient | None:
    """For an equation between numbers, one of which has decimals."""
    numbers = [part.text for part in (sides[0], *sides[1].walk()) if part.op == "number"]
    decimals = [len(number.partition(".")[2]) for number in numbers if "." in number]
    if not decimals or statement.claim.op != "eq" or not statement.claim.args[0].sort.scalar:
        return None
    left, right = statement.claim.args
    close = magnitude(left - right) < Fraction(1, 10 ** max(decimals))
    return Lenient(Statement(close, statement.given), "it holds to the decimals shown: write \\approx")


def _conventions(name: Term) -> list[Term]:
    letter = name.data[0] if name.sort == REAL and not name.random else ""
    positive = [name > 0] if letter in _SCALES + _FRACTIONS else []
    return [name >= 1] if letter in _COUNTS else [*positive, name < 1] if letter in _FRACTIONS else positive


def usual(statement: Statement, former: list[Term], conventional: bool) -> Lenient | None:
    """Under bounds that are out of scope, and perhaps with the other letters in the ranges that they usually have."""
    stated = frozenset[Term]().union(*(hypothesis.free for hypothesis in (*statement.given, *former)))
    names = in_order(statement.claim.free - stated) if conventional else []
    more = [*former, *(bound for name in names for bound in _conventions(name))]
    reason = f"not where {', '.join(map(text, more))}, as is {'said elsewhere' if former else 'usual'}"
    return Lenient(Statement(statement.claim, (*statement.given, *more)), reason) if more else None
