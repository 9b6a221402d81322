"""A theorem about any space, for the sorts that a goal has."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING

from ...kernel.build import TRUE, in_order
from ...kernel.spaces import instantiate_space, spaces_in, statement_with_sorts, with_sorts
from ...kernel.terms import Sort, Term, variable
from ...kernel.theorem import Theorem

if TYPE_CHECKING:
    from .citations import Lemma

MAX_CHOICES = 3


def at_sorts_of(lemma: "Lemma", names: frozenset[Term], goal: Term = TRUE) -> list["Lemma"]:
    """The lemma for the likeliest values of its spaces, going by the sorts of these variables and the goal's means."""
    if lemma.assumes is not None:  # a hypothesis, whose spaces are those of the goal
        return [lemma]
    ours = [name for name in lemma.statement.variables if any(spaces_in(name.sort))]
    if lemma.local and not lemma.fixed and names.issuperset(ours):  # it is written in the goal's own letters
        return [lemma]
    votes: dict[Sort, Counter[Sort]] = {}
    for name in ours:
        for other in [lemma.fixed[name]] if name in lemma.fixed else in_order(names):
            for space, sort in _unified(name.sort, other.sort) or ():
                weight = 100 if name in lemma.fixed or name == other else 1 + name.sort.weight
                votes.setdefault(space, Counter())[sort] += weight * (1 + (name.random == other.random))
    for pattern, given in product(_conditioned_on(lemma.statement.claim), _conditioned_on(goal)):
        for space, sort in _unified(pattern, given) or ():
            votes.setdefault(space, Counter())[sort] += 50
    ranked = [[(space, sort) for sort, _ in counts.most_common(2)] for space, counts in votes.items()]
    return [_at(lemma, dict(choice)) for choice in islice(product(*ranked), MAX_CHOICES)]


def _conditioned_on(formula: Term) -> list[Sort]:
    return list(dict.fromkeys(part.args[1].sort for part in formula.subterms() if part.op == "cond"))


def _unified(pattern: Sort, sort: Sort) -> list[tuple[Sort, Sort]] | None:
    """Sizes are left to matching."""
    if pattern.kind == "space":
        return [(pattern, sort)]
    if pattern.scalar and sort.scalar:
        return []
    if (pattern.kind, len(pattern.parts)) != (sort.kind, len(sort.parts)):
        return None
    found = list(map(_unified, pattern.parts, sort.parts))
    return None if None in found else [pair for pairs in found for pair in pairs or ()]


def _at(lemma: "Lemma", sorts: Mapping[Sort, Sort]) -> "Lemma":
    if all(space == sort for space, sort in sorts.items()):
        return lemma

    def choice(space: Sort) -> Sort:
        return sorts.get(space, space)

    @cache
    def proof() -> Theorem | None:
        theorem = lemma.proof()
        for space, sort in _one_at_a_time(sorts):
            theorem = theorem and instantiate_space(theorem, variable("x", space), variable("x", sort))
        return theorem

    fixed = {with_sorts(name, choice): value for name, value in lemma.fixed.items()}
    return replace(lemma, statement=statement_with_sorts(lemma.statement, choice), proof=proof, fixed=fixed)


def _one_at_a_time(sorts: Mapping[Sort, Sort]) -> Iterator[tuple[Sort, Sort]]:
    """By way of new spaces, since the goal's may have the same names."""
    between = {space: Sort("space", name=f"\ufffe{space.name}") for space in sorts}
    yield from between.items()
    yield from ((between[space], sort) for space, sort in sorts.items())
