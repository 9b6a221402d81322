"""What a statement speaks of, coarsely, so that a theorem that cannot bear on a claim is not even built."""

from ..kernel.definitions import plain
from ..kernel.statement import Statement
from ..kernel.terms import Term

_OPERATORS = {
    "chance": "expect cond prob expect_given variance covariance",
    "sum": "sum product series set_sum card",
    "extremum": "inf sup argmin argmax",
    "set": "set_sum card finite",
    "list": "stretch length member",
    "recursion": "recursion",
    "derivative": "derivative gradient",
    "limit": "limit converges grows falls series",
    "integral": "integral infinite_integral",
}
_RELATIONS = ("eq", "ne", "le", "lt", "ge", "gt")


def _topics(*terms: Term) -> frozenset[str]:
    parts = [part for term in terms for part in plain(term).subterms()]
    operators = {part.op for part in parts}
    found = {topic for topic, names in _OPERATORS.items() if not operators.isdisjoint(names.split())}
    found |= {"chance" for part in parts if part.random} | {"matrix" for part in parts if part.sort.shape}
    return frozenset(found)


def spoken_of(statement: Statement) -> frozenset[str]:
    return _topics(statement.claim, *statement.given)


def needed_by(claim: Term) -> set[str]:
    """The topics of each side of the claim, as words. It can help only a statement that has all those of some side."""
    claim = plain(claim)
    if claim.op == "and":
        return set().union(*map(needed_by, claim.args))
    sides = claim.args if claim.op in (*_RELATIONS, "implies") else [claim]
    return {" ".join(sorted(topics)) for topics in map(_topics, sides) if topics} or {""}
