"""A recursion: by the name of its sequence, or else with its equations."""

from dataclasses import replace

from ...kernel.binding import apply, transform
from ...kernel.definitions import definition
from ...kernel.terms import INT, Term, function_sort, node, variable
from ...records import Operands
from ..boxes import Box, Level, listed, number, parens, related, row, subscript, words
from .arithmetic import tidied
from .context import Printer, Rule
from .names import symbol
from .operators import applied, sequence_member


def _whole(sequence: Term) -> Term:
    """The `recursion` in a named sequence."""
    body = sequence.args[0].args[0]
    return body.args[0] if body.op == "component" else body


def is_component(term: Term) -> bool:
    """Whether it is one of several named sequences that are defined together."""
    return term.data[0] == "recursion" and term.args[0].op == "lambda" and term.args[0].args[0].op == "component"


def _without_start(p: Printer, whole: Term) -> Printer:
    """A start that is called w₀ is no rival of the sequence w."""
    starts = whole.args[1].args if whole.args[1].op == "tuple" else whole.args[1:2]
    looks = [subscript(symbol(letter), p.small(whole.args[2])) for letter in whole.args[0].args[0].hint.split(",")]
    pairs = zip(starts, looks, strict=False) if not whole.args[2].loose else ()
    own = {start.data[0] for start, look in pairs if start.op == "var" and p(start) == look}
    return replace(p, names={name: look for name, look in p.names.items() if name not in own})


def by_name(p: Printer, term: Term, given: list[Term]) -> Box | None:
    name = p.look(term.data[1], "function")
    namesakes = [other for other in p.having("recursion") if other.data == term.data and other != term]
    if term.args[0].op != "lambda" or _whole(term).op != "recursion" or name in p.names.values() or namesakes:
        return None
    if any(part.loose for part in _whole(term).args[:3]):
        return None
    while given and given[0].sort == INT:
        name, given = sequence_member(_without_start(p, _whole(term)), name, p.small(tidied(given[0]))), given[1:]
    return applied(p, name, given)


def _picked(term: Term) -> Term:
    return transform(term, lambda part, *_: definition(part) if part.op == "component" else None)


def _equations(p: Printer, whole: Term) -> tuple[Printer, list[Term], list[Box]]:
    """The sequences, and what defines them."""
    step, start, first, _ = whole.args
    letters, sorts = step.args[0].hint.split(","), whole.sort.parts
    if whole.sort.kind != "tuple" or not 1 < len(letters) == len(sorts):
        letters, sorts = letters[:1], (whole.sort,)
    p, sequences = _without_start(p, whole), []
    for letter, sort in zip(letters, sorts, strict=True):
        p, sequence = p.fresh(function_sort(INT, sort), letter or "w")
        # A random member is held fixed in a mean of its step, so it must not be written inside that.
        sequences.append(variable(sequence.data[0], sequence.sort, random=step.random or start.random or first.random))
    p, t = p.fresh(INT, step.hint)
    following = _picked(apply(step, t, _at(sequences, t)))
    p = replace(p, typed=p.typed.preferring([Operands("add", (apply(each, t), None)) for each in sequences]))  # wₜ + …
    sides = (_at(sequences, first), start), (_at(sequences, t + 1), following)
    boxes = [(p(left), p(right, Level.SUM)) for left, right in sides]
    return p, sequences, [related(left, "=", right) for left, right in boxes if left != right]


def _at(sequences: list[Term], index: Term) -> Term:
    members = [apply(sequence, index) for sequence in sequences]
    return node("tuple", *members) if len(members) > 1 else members[0]


def equations(p: Printer, sequence: Term) -> list[Box]:
    """Those that define a named sequence."""
    return _equations(p, _whole(sequence))[2]


def _spelled_out(p: Printer, term: Term) -> Box:
    inner, sequences, defining = _equations(p, term)
    return parens(row(inner(_at(sequences, term.args[3])), words("where"), listed(*defining), level=Level.RELATION))


def _component(p: Printer, term: Term) -> Box:
    whole, place = term.args
    return subscript(parens(p(whole)) if whole.op == "apply" else p(whole), number(int(place.data) + 1))


RULES: dict[str, Rule] = {"recursion": _spelled_out, "component": _component}
