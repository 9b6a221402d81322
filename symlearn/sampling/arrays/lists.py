"""Finite lists, each a Python tuple of its members."""

import numpy as np

from ...kernel.errors import check_time
from ...kernel.terms import Term
from ..errors import NotComputable
from ..formulas import opened
from .arithmetic import Value
from .scalars import select
from .scope import Scope, rule
from .sums import MAX_RANDOM_TERMS


@rule("stretch", remember=True)
def _stretch(term: Term, scope: Scope) -> Value:
    name, body = opened(term.args[0])
    low, high = map(scope.integer, term.args[1:])
    if high - low >= MAX_RANDOM_TERMS:
        raise NotComputable(f"a stretch has at most {MAX_RANDOM_TERMS:,} members")
    check_time()
    return tuple(scope.let(name, np.float64(i))(body) for i in range(low, high + 1))


@rule("member")
def _member(term: Term, scope: Scope) -> Value:
    whole, place = scope.each(term.args)
    return select(np.where((place >= 1) & (place <= len(whole)), place - 1, np.nan), list(whole), term.sort)


rule("length")(lambda term, scope: np.float64(len(scope(term.args[0]))))
