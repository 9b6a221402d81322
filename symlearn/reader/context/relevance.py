"""The few facts and earlier results that may bear on a step, however long the document is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ...parsing.meaning.customs import likelihoods
from ...parsing.meaning.facts import Fact, Knowledge, index_letters, names_written
from ...parsing.meaning.sorts import letter
from ...parsing.syntax.labels import bold_wholes
from ...parsing.syntax.tree import Node, free_keys, key, keys
from .steps import Question

MAX_LEVELS = 8  # of definitions within definitions
MAX_FACTS, MAX_CLAIMS, MAX_LEMMAS = 120, 8, 4
_NEWEST = 24  # facts about one letter, or results of one kind, that are looked at
_OPERATORS = ("binder", "moment", "function", "bars", "indicator", "derivative", "gradient", "transpose")


class Index:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self._spellings: dict[str, dict[str, None]] = defaultdict(dict)  # x_i, x' and bold x go with x
        self._members: dict[Node, list[Fact]] = defaultdict(list)  # the definitions of a_1, a_2 and so on
        self._roots: dict[Node, frozenset[Node]] = {}  # the undefined letters that a definition comes down to
        self._results: dict[str, list[Question]] = defaultdict(list)
        self._seen = 0

    def note_definition(self, fact: Fact) -> None:
        head = fact.subject.args[0] if fact.subject.op == "call" else fact.subject
        self._members[head].append(fact)
        roots = (self._roots.get(name, {name}) for name in names_written(fact.tree) if name not in fact.parameters)
        self._roots[head] = frozenset(sorted(frozenset[Node]().union(*roots))[:MAX_FACTS])

    def note_result(self, question: Question) -> None:
        for operator in _operators(question.relation.tree):
            self._results[operator].append(question)

    def _about(self, tree: Node, done: set[str]) -> Iterator[Fact]:
        """Of another spelling of one of its letters, only what kind of thing that is."""
        for name in islice(reversed(self.known.facts), len(self.known.facts) - self._seen):
            self._spellings[letter(name)][name] = None
        self._seen = len(self.known.facts)
        members, names = _letters(tree)
        for member in members:
            yield from filter(self.known.holds, self._members.get(member, [])[-3:])
        if "\\ell" in names - done:
            yield from likelihoods(self.known)
        for name in sorted(names - done):
            done.add(name)
            for other in self._spellings.get(letter(name), ()):
                is_own = other.rstrip("_^'") == name.rstrip("_^'") or other in bold_wholes(name)
                facts = (fact for fact in self.known.facts[other][-_NEWEST:] if not _is_member(fact))
                yield from (fact for fact in facts if is_own or fact.kind not in ("definition", "condition", "claim"))

    def bearing_on(self, trees: Sequence[Node], cited: Collection[int], more: Sequence[Fact] = ()) -> Knowledge:
        """A definition that lies too deep stands as a term of which only its letters are known."""
        found, level, done = dict.fromkeys(more), [*trees, *(fact.tree for fact in more)], set[str]()
        stubs, claims = dict[Fact, Fact](), list[Fact]()
        for depth in range(MAX_LEVELS + 2):
            new = [*dict.fromkeys(fact for tree in level for fact in self._about(tree, done) if fact not in found)]
            claims += [fact for fact in new if fact.kind == "claim" and depth < 2]
            bounds = [fact for fact in new if fact.kind == "claim" and len(fact.names) == 1 and depth == 2]
            is_far = depth >= MAX_LEVELS or len(found) > MAX_FACTS
            new = [fact for fact in new if fact.kind != "claim"]
            new = [fact for fact in new if fact.kind != "condition" or not is_far and (fact.certain or depth < 3)]
            stubs |= {fact: self._stub(fact) for fact in new if fact.kind == "definition" and is_far}
            if depth == 1:
                parts = {part for tree in trees for part in tree.walk()}
                ours = frozenset[str]().union(*map(free_keys, trees))
                new += sorted(dict.fromkeys(claims), key=lambda claim: _affinity(claim, parts, ours, cited))[
                    -MAX_CLAIMS:
                ]
            found |= dict.fromkeys([*new, *bounds[-2:]])
            level = [stubs.get(fact, fact).tree for fact in new if fact.kind not in ("described", "obscure", "lapsed")]
        part = self.known.only(stubs.get(fact, fact) for fact in sorted(found, key=self.known.position))
        part.called, part.transposed = part.called & done, part.transposed & done
        return part

    def _stub(self, fact: Fact) -> Fact:
        head = fact.subject.args[0] if fact.subject.op == "call" else fact.subject
        letters = (*fact.parameters, *sorted(self._roots.get(head, names_written(fact.tree))))
        return replace(fact, tree=Node("opaque", fact.text.partition("=")[0].strip(" :"), letters))

    def lemmas_for(self, tree: Node, cited: Sequence[Question], barred: set[int]) -> tuple[Question, ...]:
        """The results that it cites, and then those that have the most of its operators and no others."""
        own = _operators(tree)
        others = {result: None for operator in sorted(own) for result in self._results[operator][-_NEWEST:]}
        fitting = [
            result for result in others if _operators(result.relation.tree) <= own and barred.isdisjoint(result.steps)
        ]
        fitting.sort(key=lambda result: (-len(_operators(result.relation.tree)), -result.steps[-1]))
        chosen = list(dict.fromkeys([*cited[-MAX_LEMMAS:], *fitting]))[:MAX_LEMMAS]
        return tuple(replace(result, lemmas=()) for result in chosen)


def _is_member(fact: Fact) -> bool:
    return fact.kind == "definition" and fact.subject.op in ("lower", "upper") and not index_letters(fact.subject)


@lru_cache(maxsize=4096)
def _operators(tree: Node) -> frozenset[str]:
    """With the functions, which a lemma keeps while its letters change."""
    found = {f"{part.op} {part.text.partition(' ')[0]}".strip() for part in tree.walk() if part.op in _OPERATORS}
    return frozenset(found | {key(part.args[0]) for part in tree.walk() if part.op == "call"})


@lru_cache(maxsize=4096)
def _letters(tree: Node) -> tuple[tuple[Node, ...], frozenset[str]]:
    members = dict.fromkeys(name for name in names_written(tree) if name.op in ("lower", "upper"))
    return tuple(members), frozenset(keys(tree) | ({"T"} if "transpose T" in _operators(tree) else set()))


def _affinity(claim: Fact, parts: set[Node], ours: frozenset[str], cited: Collection[int]) -> tuple[float, int]:
    """Being cited counts most, then having a side that the step has too, then shared letters, then being recent."""
    theirs = free_keys(claim.tree)
    shared = sum(side in parts for side in claim.tree.args if free_keys(side))
    overlap = len(ours & theirs) / max(1, len(theirs))
    return 3 * (claim.steps[-1] in cited) + shared + overlap, claim.steps[-1]
