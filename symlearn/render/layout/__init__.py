"""The one printer of terms. It decides order, brackets and names; `text` and `latex` only spell the result."""

from collections.abc import Iterable
from dataclasses import replace

from ...kernel.binding import apply
from ...kernel.errors import TooLarge
from ...kernel.terms import Term
from ..notations import DEFAULT, Notation
from . import arithmetic, binders, logic, operators, roles
from .context import Printer
from .order import flattened

RULES = arithmetic.RULES | binders.RULES | logic.RULES | operators.RULES
MAX_SIZE = 100_000  # operators, a repeated subterm counted each time


def printer(
    terms: Iterable[Term], given: Iterable[Term] = (), *, plain: bool = False, notation: Notation = DEFAULT
) -> Printer:
    """A printer for terms that are read together, under these hypotheses."""
    given = list(given)
    terms = [*terms, *given]
    if any(term.weight > MAX_SIZE for term in terms):
        raise TooLarge(f"a formula of more than {MAX_SIZE:,} operations is too long to print")
    facts = [logic.ascending(part) for formula in given for part in flattened(formula, "and")]
    bounds = [fact.args for fact in facts if fact.op == "lt"]
    positive = frozenset(value for low, value in bounds if low.op == "num" and low.data >= 0)
    slopes = (part for term in terms for part in term.subterms() if part.op in ("derivative", "gradient"))
    seen = [*terms, *(apply(*slope.args) for slope in slopes if not slope.loose and slope.args[1].op == "var")]
    named = tuple(dict.fromkeys(part for term in seen for part in term.subterms() if part.op == "named" and part.data))
    variables = {name for term in terms for name in term.free}
    unused = roles.ambiguous(notation, variables, named)
    start = Printer(RULES, roles.LAYOUTS, notation, unused, plain=plain, flat=plain, positive=positive, named=named)
    known = start.knowing(variables)
    # A variable that has a role, such as the ERM, looks the same wherever it stands.
    aliases = {t.args[0]: t for t in named if t.args[0].op == "var" and t.data[0] not in ("group", "written")}
    return replace(known, aliases=aliases, names={**known.names, **roles.short_names(known, variables)})
