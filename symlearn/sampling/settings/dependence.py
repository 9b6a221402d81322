"""Which random variables are drawn together, and which share a law, as the hypotheses ask."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ...kernel.definitions import bare
from ...kernel.terms import Term
from ..arrays.laws import Family, Place
from ..formulas import STRUCTURAL, facts, is_drawn, is_sequence

Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True)
class Dependence:
    places: dict[Term, Place]
    identical: frozenset[Family]  # the families that have one law for all indices
    dependent: frozenset[int]  # the groups of sequences whose terms need not be independent

    @property
    def families(self) -> list[Family]:
        return list(dict.fromkeys(place.family for place in self.places.values()))

    def members(self, family: Family) -> list[Term]:
        return [name for name, place in self.places.items() if place.family == family]


def _components(term: Term) -> list[Term | None]:
    """The variable behind each component of a term, or None where that is not a variable or a sequence's term."""
    term = bare(term)
    if term.op == "tuple":
        return [name for part in term.args for name in _components(part)]
    name = bare(term.args[0]) if term.op == "apply" else term
    return [name if name.op == "var" and is_drawn(name) else None]


def _merged(items: Sequence[Item], links: Iterable[Iterable[Item]]) -> dict[Item, tuple[Item, ...]]:
    """For each item, all that links join it to."""
    classes: dict[Item, tuple[Item, ...]] = {item: (item,) for item in items}
    for link in links:
        joined = {member for item in link for member in classes[item]}
        classes.update(dict.fromkeys(joined, tuple(item for item in items if item in joined)))
    return classes


def dependence(variables: Sequence[Term], given: Sequence[Term], apart: Iterable[Family]) -> Dependence:
    """Variables are drawn together unless a hypothesis, or a law given for some of them, sets them apart."""
    names = [name for name in variables if is_drawn(name)]
    stated = [fact for hypothesis in given for fact in facts(hypothesis) if fact.op in STRUCTURAL]
    pairs = [
        (x, y)
        for fact in stated
        if fact.op == "same_law"
        for x, y in zip(*map(_components, fact.args), strict=False)
        if x is not None and y is not None
    ]
    columns = {name: alike[0] for name, alike in _merged(names, pairs).items()}
    sides = [tuple(map(_random_in, fact.args)) for fact in stated if fact.op == "independent"]
    splits = [side for pair in sides if not (pair[0] & pair[1]) or any(map(is_sequence, pair[0])) for side in pair]
    splits += [_random_in(fact.args[0]) for fact in stated if fact.op == "same_law" and _names_plain(fact)]
    splits += [{name for name in names if columns[name] in map(columns.get, family)} for family in apart]
    keys = {name: (is_sequence(name), *(name in side for side in splits)) for name in names}
    groups = {name: list(keys.values()).index(key) for name, key in keys.items()}
    together = ([columns[name] for name in names if groups[name] == group] for group in set(groups.values()))
    families = _merged(list(dict.fromkeys(columns.values())), together)
    places = {
        name: Place(groups[name], families[column], families[column].index(column)) for name, column in columns.items()
    }
    mutual = {groups[name] for fact in stated if fact.op == "mutual" for name in fact.free if name in groups}
    return Dependence(
        places,
        frozenset(places[x].family for x, _ in pairs),
        frozenset({groups[name] for name in names if is_sequence(name)} - mutual),
    )


def _random_in(term: Term) -> set[Term]:
    return {name for name in bare(term).free if name.random}


def _names_plain(fact: Term) -> bool:
    return not all(map(is_sequence, _random_in(fact)))
