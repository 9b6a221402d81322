"""Infima and suprema."""

from ..definedness import domain, is_bound
from ..terms import Term, node
from ..theorem import parts, rule


@rule
def extremum_bounds(term: Term) -> Term:
    """An infimum that exists is a lower bound; a supremum, an upper bound."""
    parts(term, "inf", "sup")
    return domain(term) >> is_bound(term, term)


@rule
def best_bound(term: Term, bound: Term) -> Term:
    """No lower bound of a nonempty set is above its infimum; likewise for a supremum."""
    _, member = parts(term, "inf", "sup")
    return (node("exists", member) & is_bound(term, bound)) >> (bound <= term if term.op == "inf" else term <= bound)
