"""Random variables, and their expectations by enumeration or quadrature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...kernel.binding import apply, map_body
from ...kernel.build import expect, magnitude, surely, total
from ...kernel.definitions import bare
from ...kernel.terms import Term, node, num
from ..errors import BadValue, Divergent, NotComputable, TooManyOutcomes
from .arithmetic import Value, everywhere, only_where
from .laws import Block, Outcomes, enumerated, probe, sampled
from .scalars import conjunction, equal, fingerprint
from .scope import Scope, along, rule, tail, widened

_MAX_PAIRS = 10**6  # outcomes matched against outcomes, for a conditional expectation
_FEW_VALUES = 30


@dataclass(frozen=True, eq=False)
class _Sequence:
    name: Term
    outcomes: Outcomes

    def __call__(self, scope: Scope, index: Value) -> Value:
        if not everywhere(index == index):
            raise NotComputable(f"an index of {self.name} has no value")
        outcomes, axis = self.outcomes, self.outcomes.axis
        if not np.ndim(index):
            return along(_drawn(self.name, int(index), outcomes, scope), axis, tail(self.name.sort.parts[1]))
        key = (self.name, index.shape, index.tobytes())
        if key not in outcomes.memo:
            indices, picks = np.unique(index, return_inverse=True)
            draws = np.array([_drawn(self.name, int(i), outcomes, scope) for i in indices])
            outcomes.memo[key] = draws[picks.reshape(index.shape), along(np.arange(draws.shape[1]), axis)]
            scope.world.meter.used += len(indices)
        scope.world.meter.used += outcomes.memo[key].size // 300
        return outcomes.memo[key]


def _drawn(name: Term, index: int | None, outcomes: Outcomes, scope: Scope) -> Value:
    space = scope.world.space
    block, column = space.block(name, index), space.places[name].column
    if space.mirrored and block[1] != index and index is not None and index % 2 == 0:
        values = space.law(block).table().columns[column]
        return values.min(axis=0) + values.max(axis=0) - outcomes.of(block)[column]
    return outcomes.of(block)[column]


@rule("random")
def _random(term: Term, scope: Scope) -> Value:
    space = scope.world.space
    if scope.outcomes is None or not (term in space.places or term in space.chosen):
        raise BadValue(f"{term} is random and has no value here: give it one, or simulate the claim")
    if term in space.chosen:
        if term not in scope.outcomes.memo:
            scope.outcomes.memo[term] = space.chosen[term].pick(
                Scope(scope.world, scope.outcomes.axis + 1, {}, scope.outcomes)
            )
        return scope.outcomes.memo[term]
    if term.sort.kind == "function":
        return _Sequence(term, scope.outcomes)
    return along(_drawn(term, None, scope.outcomes, scope), scope.outcomes.axis, tail(term.sort))


def within(scope: Scope, outcomes: Outcomes) -> Scope:
    """The scope in which random variables run over these outcomes, along a new axis."""
    return scope.deeper()._replace(outcomes=outcomes)


def blocks_read(terms: Sequence[Term], scope: Scope) -> list[Block]:
    """The independent draws on which the terms depend."""
    space = scope.world.space
    names = {name for term in terms for name in term.free if name.random}
    if not names <= {*space.places, *space.chosen}:
        name = min(names - {*space.places, *space.chosen}, key=repr)
        raise BadValue(f"an expectation needs a law for {name}: give it rows of data, or simulate the claim")
    if all(name.sort.kind != "function" for name in names):
        return sorted({space.block(name) for name in names})
    inputs = [(name, x) for name, x in scope.bound.items() if any(name in _steering(term) for term in terms)]
    key = None if any(np.ndim(x) or name.sort.parts for name, x in inputs) else ("blocks", *terms, *inputs)
    if key is None or key not in scope.world.memo:
        read: dict[Block, None] = {}
        within(scope, probe(space, scope.rank, read)).each(terms)
        scope.world.memo[key] = list(read)
    return list(scope.world.memo[key])


@lru_cache(maxsize=8192)
def _steering(term: Term) -> frozenset[Term]:
    """The variables that may decide which terms of a sequence are read."""
    indices = [part.args[1] for part in term.subterms() if part.op == "apply" and part.args[1].sort.kind == "int"]
    ends = [end for part in term.subterms() if part.op in ("sum", "product") for end in part.args[1:]]
    integers = {name for name in term.free if name.sort.kind == "int"}
    return frozenset(integers.union(*(part.free for part in (*indices, *ends))))


def over_outcomes(terms: Sequence[Term], scope: Scope, stretch: bool = False) -> tuple[Scope, Outcomes]:
    """A scope that runs over every outcome that matters to the terms."""
    world = scope.world
    try:
        blocks = blocks_read(terms, scope)
        outcomes, error = enumerated(
            world.space, scope.rank, blocks, stretch=stretch, fine=world.fine, most=world.pilot
        )
    except TooManyOutcomes:
        if not world.pilot:
            raise
        outcomes, error = sampled(world.space, scope.rank, np.random.default_rng(0), world.pilot), 0.0
    world.roughen(error)
    world.meter.used += len(outcomes.weights) // 50
    return within(scope, outcomes), outcomes


@lru_cache(maxsize=8192)
def _by_linearity(x: Term) -> Term | None:
    """E x as a combination of expectations that each read fewer draws."""
    x = bare(x)
    if not x.random:
        return x
    functions = [name for name in x.free if name.random and name.sort.kind == "function"]
    if not functions or any(name.sort.parts[0].kind != "int" for name in functions):  # a learner reads every draw
        return None
    if x.op == "add":
        return total(map(expect, x.args))
    if x.op == "sum" and not any(end.random for end in x.args[1:]):
        return x.with_args(map_body(x.args[0], expect), *x.args[1:])
    if x.op in ("mul", "scale") and sum(part.random for part in x.args) == 1:
        return x.with_args(*(expect(part) if part.random else part for part in x.args))
    return None


@rule("expect", remember=True)
def _expect(term: Term, scope: Scope) -> Value:
    if (simpler := _by_linearity(term.args[0])) is not None:
        return scope(simpler)
    inner, outcomes = over_outcomes(term.args, scope)
    is_of_a_sample = any(name.sort.kind == "list" for name in term.free)
    if is_of_a_sample and scope.outcomes and len(outcomes.weights) * len(scope.outcomes.weights) > _MAX_PAIRS:
        raise NotComputable("a mean with the sample held fixed has too many outcomes for so many samples")
    parts = scope.gather(inner(term.args[0]), len(outcomes.weights), term.sort)
    parts = parts * outcomes.weights.reshape((-1,) + (1,) * (parts.ndim - 1))
    size = abs(parts).sum(axis=0)
    if outcomes.edges is not None:
        heavy = (abs(parts[outcomes.edges]).sum(axis=0) > 0.02 * size) & (size > 1e-6) | (size == np.inf)
        if np.size(heavy) == 1 and heavy:
            raise Divergent(term)
        return only_where(~heavy, parts.sum(axis=0))
    return scope.rounded(parts.sum(axis=0), size)


@rule("cond", remember=True)
def _conditional(term: Term, scope: Scope) -> Value:
    x, given = term.args
    if given.sort.kind == "function":
        if given.sort.parts[0].kind != "int":
            raise NotComputable("conditioning on a random function has no numerical method")
        # Draws at other indices are independent of these, and tell nothing.
        indices = sorted({i for _, i in blocks_read([x], scope) if i is not None} | {1})
        given = node("tuple", *(apply(given, num(i)) for i in indices))
    known = scope(given)
    inner, outcomes = over_outcomes([x, given], scope)
    count = len(outcomes.weights)
    pairs = count * (len(scope.outcomes.weights) if scope.outcomes else 1)
    if outcomes.edges is not None or pairs > _MAX_PAIRS:
        return _by_groups(term, given, known, inner, scope)
    scope.world.meter.used += pairs * len(given.sort.parts or [given]) // 500
    weights = equal(inner(given), known, given.sort, inner, False) * along(outcomes.weights, scope.rank)
    mass = scope.gather(weights, count).sum(axis=0)
    parts = scope.gather(widened(weights, term.sort) * inner(x), count, term.sort)
    return parts.sum(axis=0) / widened(mass, term.sort)


def _by_groups(term: Term, given: Term, known: Value, inner: Scope, scope: Scope) -> Value:
    """A conditional expectation under a law with many values. On a grid, only the ties that it keeps are real."""
    weights = inner.outcomes.weights if inner.outcomes else np.ones(1)
    keys = scope.gather(fingerprint(inner(given), given.sort, inner), len(weights)).ravel()
    parts = scope.gather(inner(term.args[0]), len(weights), term.sort).ravel()
    values, groups = np.unique(keys, return_inverse=True)
    exact = not scope.world.coarseness or given.op == "var" or len(values) < _FEW_VALUES
    if not (exact and len(keys) == len(parts) == len(weights) and term.sort.scalar):
        raise NotComputable("under a law with many values, only the mean of a number given a variable is computed")
    means = np.bincount(groups, parts * weights) / np.bincount(groups, weights)
    wanted = fingerprint(known, given.sort, scope)
    at = np.searchsorted(values, wanted).clip(max=len(values) - 1)
    return only_where(values[at] == wanted, means[at])


@lru_cache(maxsize=8192)
def _distributed(claim: Term) -> Term | None:
    """That the claim holds almost surely, said of parts that each read fewer draws."""
    claim = bare(claim)
    if claim.op == "and":
        return claim.with_args(*map(surely, claim.args))
    if claim.op == "forall" and claim.args[0].data.kind == "int":
        return claim.with_args(map_body(claim.args[0], _surely))
    if claim.op == "implies" and not claim.args[0].random:
        return claim.args[0] >> surely(claim.args[1])
    return None


def _surely(claim: Term) -> Term:
    simpler = _distributed(claim)
    return surely(claim) if simpler is None else simpler


@rule("almost_surely", remember=True)
def _almost_surely(term: Term, scope: Scope) -> Value:
    if (simpler := _distributed(term.args[0])) is not None:
        return scope(simpler)
    inner, outcomes = over_outcomes(term.args, scope, stretch=True)
    return conjunction(scope.gather(inner(term.args[0]), len(outcomes.weights)))


@rule("integrable")
def _integrable(term: Term, scope: Scope) -> Value:
    try:
        size = scope(expect(magnitude(term.args[0])))
    except Divergent:
        return np.float64(0)
    return only_where(np.isfinite(size), np.float64(1))
