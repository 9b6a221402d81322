"""Whether laws are equal, and variables independent: by where their draws come from, or by characteristic functions."""

import itertools
from collections.abc import Sequence

import numpy as np

from ...kernel.binding import apply
from ...kernel.terms import Term, num
from ..errors import NotComputable
from .arithmetic import Value, missing, only_where
from .laws import Block, Law
from .probability import blocks_read, over_outcomes
from .scalars import fingerprint
from .scope import Scope, along, rule


def _transform(pairs: Sequence[tuple[Term, float]], scope: Scope) -> Value:
    """The joint characteristic function of the terms, at these frequencies."""
    inner, outcomes = over_outcomes([term for term, _ in pairs], scope)
    phase = sum(fingerprint(inner(term), term.sort, inner) * frequency for term, frequency in pairs)
    return scope.gather(np.exp(1j * phase) * along(outcomes.weights, scope.rank), len(outcomes.weights)).sum(axis=0)


def _vanishes(gap: Value) -> Value:
    return only_where(~missing(gap), (abs(gap) < 1e-9) * 1.0)


def _source(term: Term, scope: Scope) -> tuple[Law, list[int]] | None:
    """The law and its columns, if the term is one draw as it comes."""
    space, blocks, columns = scope.world.space, set(), []
    for part in term.args if term.op == "tuple" else [term]:
        name = part.args[0] if part.op == "apply" else part
        if space.mirrored or name not in space.places or part.sort.parts or (name != part and part.args[1].random):
            return None
        blocks.add(space.block(name, None if name == part else scope.integer(part.args[1])))
        columns.append(space.places[name].column)
    return (space.law(blocks.pop()), columns) if len(blocks) == 1 else None


@rule("same_law", remember=True)
def _same_law(term: Term, scope: Scope) -> Value:
    x, y = term.args
    if (source := _source(x, scope)) is not None and source == _source(y, scope):
        return np.float64(1)
    return _vanishes(_transform([(x, 0.737)], scope) - _transform([(y, 0.737)], scope))


def _draws_behind(term: Term, scope: Scope) -> set[Block]:
    if term.sort.kind == "function" and term.sort.parts[0].kind == "int":
        return set(blocks_read([apply(term, num(i)) for i in range(1, 4)], scope))
    return set(blocks_read([term], scope))


@rule("independent", remember=True)
def _independent(term: Term, scope: Scope) -> Value:
    x, y = term.args
    if _draws_behind(x, scope).isdisjoint(_draws_behind(y, scope)):
        return np.float64(1)
    first, second = (x, 0.737), (y, 1.193)
    return _vanishes(_transform([first, second], scope) - _transform([first], scope) * _transform([second], scope))


@rule("determined", remember=True)
def _determined(term: Term, scope: Scope) -> Value:
    """Outcomes at which the second agrees must agree in the first."""
    inner, outcomes = over_outcomes(term.args, scope)
    count = len(outcomes.weights)
    x, given = (scope.gather(fingerprint(inner(part), part.sort, inner), count).ravel() for part in term.args)
    if outcomes.edges is not None or not len(x) == len(given) == count or term.args[1].sort.kind == "function":
        raise NotComputable("that one variable is a function of another is computed only under a finite law")
    order = np.argsort(given)
    differ = (abs(np.diff(given[order])) < 1e-9) & (abs(np.diff(x[order])) > 1e-9)
    return only_where(~missing(x + given).any(), np.float64(not differ.any()))


@rule("mutual", remember=True)
def _mutual(term: Term, scope: Scope) -> Value:
    draws = [_draws_behind(apply(term.args[0], num(i)), scope) for i in range(1, 4)]
    return only_where(all(a.isdisjoint(b) for a, b in itertools.combinations(draws, 2)), np.float64(1))
