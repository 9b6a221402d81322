"""The one printer of terms. It decides order, brackets and names; `text` and `latex` only spell the result.

A `context.Printer` looks up a term's operator in `RULES`, to which `arithmetic`, `binders`, `logic` and `operators`
each bring theirs. An operator without a rule is set by its name. `roles` and `shorthand` lay out `named` terms,
`typed` puts sums and products in the author's order and `order` sorts the others, and `names` sets the name of a
symbol.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...kernel.binding import apply
from ...kernel.build import flattened
from ...kernel.errors import TooLarge
from ...kernel.terms import OPERATORS, Term, variable
from ...theories.functions import FUNCTIONS
from ..lexicon import DEFAULT, Lexicon
from . import arithmetic, binders, logic, operators, recursion, roles, sets, spectra, stretches
from .context import Printer

RULES = arithmetic.RULES | binders.RULES | logic.RULES | operators.RULES | recursion.RULES | sets.RULES
RULES |= spectra.RULES | stretches.RULES
_NO_ALIAS = ("group", "written", "defined", "standard", "distribution")
MAX_SIZE = 100_000  # operators, a repeated subterm counted each time


def printer(
    terms: Iterable[Term], given: Iterable[Term] = (), *, plain: bool = False, notation: Lexicon = DEFAULT
) -> Printer:
    """A printer for terms that are read together, under these hypotheses."""
    given = list(given)
    terms = [*terms, *given]
    if any(term.weight > MAX_SIZE for term in terms):
        raise TooLarge(f"a formula of more than {MAX_SIZE:,} operations is too long to print")
    positive = frozenset(_positive(given))
    slopes = (part for term in terms for part in term.subterms() if part.op in ("derivative", "gradient"))
    seen = [*terms, *(apply(*slope.args) for slope in slopes if not slope.loose and slope.args[1].op == "var")]
    # J(w) may stand only where its w is bound, as in "ŵ minimises J".
    labelled = (part for term in terms for part in term.subterms() if _is_labelled_function(part))
    seen += [apply(function, variable(function.hint, function.data)) for function in labelled]
    named = tuple(dict.fromkeys(part for term in seen for part in term.subterms() if part.op == "named" and part.data))
    variables = {name for term in terms for name in term.free}
    unused = roles.ambiguous(notation, variables, named)
    rules = dict.fromkeys(OPERATORS, binders.by_name) | dict.fromkeys(FUNCTIONS, arithmetic.function) | RULES
    start = Printer(rules, roles.LAYOUTS, notation, unused, plain=plain, flat=plain, positive=positive, named=named)
    known = start.knowing(variables)
    # A variable that has a role, such as the ERM, looks the same wherever it stands.
    aliases = {t.args[0]: t for t in named if t.args[0].op == "var" and t.data[0] not in _NO_ALIAS}
    return replace(known, aliases=aliases, names={**known.names, **roles.short_names(known, variables)})


def _is_labelled_function(term: Term) -> bool:
    body = term.args[0] if term.op == "lambda" and term.hint and not term.loose else term
    return body is not term and body.op == "named" and body.data[:1] == ("group",) and "(" in body.data[1]


def _positive(given: list[Term]) -> Iterator[Term]:
    """What the hypotheses plainly say is positive."""
    for fact in (logic.ascending(part) for formula in given for part in flattened(formula, "and")):
        if fact.op in ("lt", "le") and fact.args[0].op == "num":
            low, value = fact.args
            if low.data > 0 or (low.data == 0 and fact.op == "lt"):
                yield value
