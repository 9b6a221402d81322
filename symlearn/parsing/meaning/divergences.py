"""The Kullback–Leibler divergence between two named laws."""

from __future__ import annotations

import re

from ...kernel.terms import Term
from ...theories import laws
from ..syntax.tree import Node, key, separators
from .laws import named_law
from .reading import Reading
from .sorts import is_declared

_NAME = re.compile(r"(?:\\math\w+\{D\}|D)_\{?(?:\\math\w+\{)?KL\}*|\\mathrm\{KL\}")


def _law(r: Reading, written: Node) -> laws.Named | None:
    """As written, or as what its letter is defined to be."""
    fact = r.known.latest(key(written), "definition") if written not in r.bound else None
    found = named_law(fact.tree if fact and fact.subject == written else written)
    if found is None or found.caveat or found.is_usual_rate:
        return None
    parameters = tuple(map(r.term, found.parameters))
    if any(part.random or not part.sort.scalar for part in parameters):
        return None
    if fact:
        r.use(fact)
    return laws.Named(found.name, parameters)


def divergence(r: Reading, head: Node, bracket: Node) -> Term | None:
    if not _NAME.fullmatch(key(head)) or is_declared(r, key(head)) or separators(bracket) not in ("|", "||", ","):
        return None
    first, second = _law(r, bracket.args[0]), _law(r, bracket.args[-1])
    return laws.divergence(first, second) if first and second and len(bracket.args) == 2 else None
