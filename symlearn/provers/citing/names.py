"""A theorem's risks and classes go by its own names. A goal has the same things under others."""

from ...kernel import logic
from ...kernel.binding import fresh, open_with
from ...kernel.definitions import plain
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..derived_rules import attempt, chain, forwards, right


def _names(term: Term) -> list[Term]:
    outermost = term.subterms(lambda part: part.op != "named" or part.loose > 0 or part.random)
    return [part for part in outermost if part.op == "named" and not part.loose and not part.random]


def _unnamed(term: Term) -> Theorem:
    """term = what it means, for a term that is not random."""
    if term.op == "named":
        return chain(logic.unfold(term), _unnamed(term.args[0]))
    if term.op == "lambda":
        x = fresh(term.data)
        return logic.abstract(_unnamed(open_with(term, x)), x, term.hint)
    rewritten = logic.rewrite(term, *map(_unnamed, _names(term)))
    return rewritten if right(rewritten) == term else chain(rewritten, _unnamed(right(rewritten)))


def same(a: Term, b: Term) -> Theorem:
    return chain(_unnamed(a), logic.symmetric(_unnamed(b)))


def renamed(fact: Theorem, goal: Term) -> Theorem:
    """The fact in the goal's names."""
    ours = {plain(name): name for name in _names(goal)}
    pairs = [(name, ours[plain(name)]) for name in _names(fact.conclusion) if ours.get(plain(name), name) != name]
    equal = (attempt(same, theirs, own) for theirs, own in pairs)
    return forwards(logic.rewrite(fact.conclusion, *filter(None, equal)), fact)
