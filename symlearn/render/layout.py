"""The one printer of terms. It decides order, brackets and names; `text` and `latex` only spell the result."""

from collections.abc import Iterable

from ..kernel.terms import Term
from . import arithmetic, binders, logic, notation, operators
from .printer import Printer

RULES = arithmetic.RULES | binders.RULES | logic.RULES | operators.RULES


def printer(terms: Iterable[Term], given: Iterable[Term] = (), *, plain: bool = False) -> Printer:
    """A printer for terms that are read together, under these hypotheses."""
    given = list(given)
    facts = [logic.ascending(part) for formula in given for part in arithmetic.flattened(formula, "and")]
    positive = [
        fact.args[1] for fact in facts if fact.op == "lt" and fact.args[0].op == "num" and fact.args[0].data >= 0
    ]
    start = Printer(RULES, notation.DEFAULT, plain=plain, flat=plain, positive=frozenset(positive))
    return start.knowing(name for term in (*terms, *given) for name in term.free)
