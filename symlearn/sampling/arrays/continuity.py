"""Differentiability, continuity and closed sets. Numbers cannot show the last two, which hold by their parts."""

from functools import lru_cache

import numpy as np

from ...kernel.build import TRUE
from ...kernel.definitions import bare
from ...kernel.terms import Term, node
from ...theories.calculus.extreme_values import closed_parts, continuous_parts
from ..errors import NotComputable
from ..formulas import is_membership, opened
from .arithmetic import Value, missing, only_where
from .scope import Scope, rule


@lru_cache(maxsize=1024)
def _sufficient(term: Term) -> Term | None:
    said = (closed_parts if term.op == "closed" else continuous_parts)(term).conclusion
    condition = TRUE if said == term else said.args[0]
    return None if any(part.op in ("continuous", "closed") for part in condition.subterms()) else condition


@rule("continuous closed")
def _by_its_parts(term: Term, scope: Scope) -> Value:
    name, body = opened(term.args[0])
    if term.op == "closed" and is_membership(bare(body), name):  # in a simulation, a class is finite
        return scope(TRUE)
    condition = _sufficient(term)
    return float("nan") if condition is None else only_where(scope(condition) == 1, scope(TRUE))


@rule("differentiable")
def _differentiable(term: Term, scope: Scope) -> Value:
    function, point = term.args
    if function.data.shape and function.args[0].sort.shape:
        raise NotComputable("there is no numerical test that a vector is differentiable in a vector")
    slope = node("gradient" if function.data.shape else "derivative", function, point)
    lacking = missing(np.asarray(scope(slope)))
    return np.where(lacking.any(axis=(-2, -1)) if slope.sort.shape else lacking, 0.0, 1.0)
