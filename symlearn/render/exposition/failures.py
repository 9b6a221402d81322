"""Why a claim is not proved. The checker words that in the default notation, so another notation needs a key to it."""

import re
from collections.abc import Iterator

from ...kernel.binding import apply
from ...kernel.statement import Statement
from ...kernel.terms import Term, variable
from ..boxes import Box, call
from ..layout import printer
from ..layout.context import Printer
from ..layout.operators import is_hypothesis
from ..messages import message
from ..prose import Prose, sentence
from ..text import text, write
from .wording import enumerated

# The roles of the `named` terms that a notation can change, with letters for the arguments that they are shown with.
_ARGUMENTS = dict.fromkeys(("sample", "class", "distribution", "erm", "learned", "bayes_risk", "bayes_predictor"), "")
_ARGUMENTS |= {"risk": "·", "empirical_risk": "·", "loss": "py"}


def explained(p: Printer, failure: str, statement: Statement | None) -> Prose:
    """The checker's words about the statement, as sentences, for a reader who has seen it as `p` prints it."""
    if not failure:
        return []
    words: Prose = [failure] if p.plain else message(failure)
    said = sentence(words)
    if re.split(r"\W", failure)[0] in p.names:  # a capital would make it another name
        said[0] = words[0]
    if statement is None or p.notation.is_default:
        return said
    pairs = dict.fromkeys(_respelled(p, failure, statement))
    key: list[Prose] = [[old, " for " if place else " stands for ", new] for place, (old, new) in enumerate(pairs)]
    return [*said, " Here ", *enumerated(key), "."] if key else said


def _respelled(p: Printer, failure: str, statement: Statement) -> Iterator[tuple[Box, Box]]:
    """Each symbol that the words mention and the notation changes, as it looks in each."""
    usual, p = printer([statement.claim], statement.given, plain=p.plain).small, p.small
    notions = [term for term in usual.named if term.data[0] in _ARGUMENTS and not term.loose]
    for term in [*(name for name in statement.variables if name not in usual.aliases), *notions]:
        if not re.search(rf"(?<![\w′]){re.escape(text(term))}(?![\w′])", failure):
            continue
        arguments = _arguments(term)
        for given in ([], arguments) if term.op == "var" else (arguments,):
            old, new = usual(whole := apply(term, *given)), p(whole)
            if write(old) != write(new) or (old != new and not p.plain):
                # A counterexample tabulates a loss as l(p, y), and not as l_y(p).
                yield call(usual(term), *map(usual, given)) if given else old, new


def _arguments(term: Term) -> list[Term]:
    letters = _ARGUMENTS[term.data[0]] if term.op == "named" else "·" * is_hypothesis(term)
    found, sort = [], term.sort
    for letter in "hz" if term.data[2:] == ("hypothesis",) else letters:
        found.append(variable(letter, sort.parts[0]))
        sort = sort.parts[1]
    return found
