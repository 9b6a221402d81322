"""Finite sums and products."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...kernel.errors import check_time
from ...kernel.terms import Term
from ..errors import NotComputable
from ..formulas import means_in, opened
from .arithmetic import Value
from .scope import Scope, rule, widened

MAX_TERMS = 10**8
MAX_RANDOM_TERMS = 10**5
_STRIDE = 2**16
_AT_ONCE = 100_000


@lru_cache(maxsize=8192)
def _selects_draws(name: Term, body: Term) -> bool:
    """Whether the variable decides which draws an expectation runs over, or how long a list is."""
    ends = (end for part in body.subterms() if part.op == "stretch" for end in part.args[1:])
    return any(name in part.free for part in (*means_in(body), *ends))


def one_at_a_time(name: Term, body: Term, count: float, scope: Scope) -> bool:
    """Whether a binder's variable takes single values: it must, or all at once would not fit the processor's cache."""
    outcomes = len(scope.outcomes.weights) if body.random and scope.outcomes else 0
    return _selects_draws(name, body) or count * outcomes * scope.cases > _AT_ONCE


def terms_of(term: Term, scope: Scope) -> Iterator[tuple[Scope, Value, int]]:
    """A sum's range in pieces: the scope, where the index is in range, and the length of the new axis or else 0."""
    name, body = opened(term.args[0])
    low, high = (np.asarray(scope(end), float) for end in term.args[1:])
    if not (low.size and high.size):
        return
    looped = one_at_a_time(name, body, high.max() - low.min() + 1, scope)
    if not high.max() - low.min() < (MAX_RANDOM_TERMS if looped or body.random else MAX_TERMS):
        limit = f"{MAX_TERMS:,} terms, or {MAX_RANDOM_TERMS:,} if they involve random variables"
        raise NotComputable(f"a {term.op} needs defined ends, and at most {limit}")
    ragged, stop = low.size > 1 or high.size > 1, int(high.max()) + 1
    for start in range(int(low.min()), stop, 1 if looped else _STRIDE):
        check_time()
        if looped:
            inner, length = scope.let(name, np.float64(start)), 0
        else:
            length = min(_STRIDE, stop - start)
            inner = scope.across(name, np.arange(length) + float(start))
        yield inner, (low <= inner.bound[name]) & (inner.bound[name] <= high) if ragged else None, length


@rule("sum product", remember=True)
def _accumulate(term: Term, scope: Scope) -> Value:
    combine = np.add if term.op == "sum" else np.multiply
    body = opened(term.args[0])[1]
    total = scope.numbers.convert(np.full(scope.shape(term.sort), float(combine.identity)))
    size: Value = 0.0
    for inner, inside, length in terms_of(term, scope):
        part = inner(body)
        if inside is not None:
            part = np.where(widened(inside, term.sort), part, combine.identity)
        part = scope.gather(part, length, term.sort) if length else part
        if scope.world.jitter is not None and term.op == "sum" and term.sort.kind != "int":
            size = size + (abs(part).sum(axis=0) if length else abs(part))
        total = combine(total, combine.reduce(part, axis=0) if length else part)
    return scope.rounded(total, size)
