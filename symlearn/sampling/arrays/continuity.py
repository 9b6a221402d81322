"""Continuity and closed sets. Numbers cannot show either, so each holds by its parts or is undecided."""

from functools import lru_cache

from ...kernel.build import TRUE
from ...kernel.terms import Term
from ...theories.calculus.extreme_values import closed_parts, continuous_parts
from .arithmetic import Value, only_where
from .scope import Scope, rule


@lru_cache(maxsize=1024)
def _sufficient(term: Term) -> Term | None:
    said = (closed_parts if term.op == "closed" else continuous_parts)(term).conclusion
    condition = TRUE if said == term else said.args[0]
    return None if any(part.op in ("continuous", "closed") for part in condition.subterms()) else condition


@rule("continuous closed")
def _by_its_parts(term: Term, scope: Scope) -> Value:
    condition = _sufficient(term)
    return float("nan") if condition is None else only_where(scope(condition) == 1, scope(TRUE))
