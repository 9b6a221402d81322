"""What is known of the letters at one place in a document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...kernel.terms import Term
from ..source.tokens import NOWHERE, Place
from ..syntax.labels import label_keys
from ..syntax.tree import NOTHING, Node, called, free_keys, key

RISING, FALLING, UNHALVED = "eigenvalues rise", "eigenvalues fall", "no half in"  # as `Knowledge.conventions` has them
TWO_VALUED = "something has two values"
SIGNS = "random signs"  # the convention of a text that speaks of Rademacher variables or complexity
_MOST_NAMES = 200  # that definitions are followed through
_TAG = re.compile(r"[A-Z]|\\mathcal")


@dataclass(frozen=True, eq=False)
class Fact:
    # type (the tree is a set), function (any signature), class, random, constant, event, vector, matrix, definition,
    # condition, claim (an earlier step); or described (in words that could not be read), obscure (in such a formula),
    # lapsed (something was said of it that is not in force)
    kind: str
    subject: Node  # of a definition, the whole left side
    tree: Node = NOTHING
    text: str = ""  # as the author wrote it
    place: Place = NOWHERE
    origin: str = "comment"  # or prose, or display
    certain: bool = True  # whether it is unmistakably assumed here, so that what rests on it can be `proved`
    particular: frozenset[str] = frozenset()  # indices that stand for one value, and not for each
    steps: tuple[int, ...] = ()  # the steps of the document that claim it, by their numbers

    @cached_property
    def name(self) -> str:
        """The key of the subject."""
        return name_of(self.subject)

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys that it is filed under."""
        if self.kind not in ("condition", "claim"):
            return frozenset([self.name])
        heads = (part.args[0] for part in self.tree.walk() if part.op == "call")
        labelled = {key(head.args[0]) for head in heads if head.op == "symbol" and head.args}  # l, of l_y(p)
        slopes = {key(self.tree.args[0]).rstrip("'")} if self.tree.text == "lipschitz" else set()  # f, of f'
        return free_keys(self.tree) - index_letters(self.tree) | labelled | slopes - {""}

    @property
    def parameters(self) -> tuple[Node, ...]:
        return called(self.subject).args if self.subject.op == "call" else ()

    def is_for(self, call: Node) -> bool:
        """A capital that a definition takes and never uses is part of its name, as D is in φ(w, D)."""
        given = called(call).args if call.op == "call" else ()
        used = {name_of(part) for part in self.tree.walk()}
        tags = [
            at for at, slot in enumerate(self.parameters) if name_of(slot) not in used and _TAG.match(name_of(slot))
        ]
        return len(given) != len(self.parameters) or all(given[at] == self.parameters[at] for at in tags)


def name_of(subject: Node) -> str:
    return key(subject.args[0] if subject.op in ("call", "power") else subject)


def variable_name(name: str) -> str:
    """As SymPy would have it."""
    name = name.rstrip("_^")
    return name[1:] if re.fullmatch(r"\\[A-Za-z]+", name) else name


def index_letters(node: Node) -> set[str]:
    indices = (index for part in node.walk() if part.op in ("lower", "upper") for index in part.args[1:])
    return {name for index in indices for name in free_keys(index)}


def names_written(node: Node) -> Iterator[Node]:
    """Each letter as it stands, with its indices, and the letters in those."""
    if key(node):
        yield node
    for part in node.args[1:] if key(node) else node.args:
        yield from names_written(part)


@dataclass
class Knowledge:
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    variables: dict[str, Term] = field(default_factory=dict)  # letters that already stand for a kernel variable
    members: dict[Node, Term] = field(default_factory=dict)  # such variables with names like x_1
    called: set[str] = field(default_factory=set)  # letters that have been written as functions
    transposed: set[str] = field(default_factory=set)  # letters that have been written as vectors or matrices
    _filed: dict[Fact, frozenset[str]] = field(default_factory=dict)
    _positions: dict[Fact, int] = field(default_factory=dict)
    speaks_of_matrices: bool = False  # so that a capital letter may well be one
    conventions: frozenset[str] = frozenset()  # that the text has stated, of those on which books differ
    annotated: bool = False  # whether any comment is in force

    def __iter__(self) -> Iterator[Fact]:
        """The oldest first."""
        return iter(self._filed)

    def about(self, name: str, *kinds: str) -> list[Fact]:
        """The newest first."""
        return [fact for fact in reversed(self.facts.get(name, ())) if not kinds or fact.kind in kinds]

    def latest(self, name: str, *kinds: str) -> Fact | None:
        return next((fact for fact in reversed(self.facts.get(name, ())) if not kinds or fact.kind in kinds), None)

    def says(self, name: str, *properties: str) -> bool:
        """Whether words give a letter one of these properties."""
        said = (fact.tree for fact in self.about(name, "condition") if fact.tree.op == "is")
        return any(tree.text in properties and key(tree.args[0]) == name for tree in said)

    def add(self, fact: Fact) -> None:
        """A condition also bears on the letters of the definitions that it uses."""
        if fact not in self._filed:
            through = self.unfolded(fact.tree) - index_letters(fact.tree) if fact.kind == "condition" else set()
            self._file(fact, fact.names | through)

    def _file(self, fact: Fact, names: frozenset[str]) -> None:
        self._filed[fact] = names
        self._positions.setdefault(fact, len(self._positions))
        for name in names:
            self.facts.setdefault(name, []).append(fact)

    def position(self, fact: Fact) -> int:
        """In the order in which the facts were first stated."""
        return self._positions.get(fact, len(self._positions))

    @property
    def history(self) -> list[Fact]:
        """All that it has held."""
        return list(self._positions)

    def holds(self, fact: Fact) -> bool:
        return fact in self._filed

    def remove(self, fact: Fact) -> None:
        for name in self._filed.pop(fact, ()):
            self.facts[name].remove(fact)

    def only(self, facts: Iterable[Fact]) -> Knowledge:
        """A copy with these facts in place of its own."""
        part = replace(self, facts={}, _filed={}, _positions={})
        for fact in facts:
            part._file(fact, self._filed.get(fact, fact.names))
        return part

    def reached(self, whole: Node) -> set[str]:
        """The letters in a tree and in the definitions that it uses, those in labels too."""
        names = self.unfolded(whole)
        trees = [whole, *(fact.tree for name in names for fact in self.about(name, "definition"))]
        return names.union(*map(label_keys, trees))

    def unfolded(self, node: Node) -> set[str]:
        """The free keys of a tree, with those of the definitions that it uses."""
        found, waiting = set[str](), set(free_keys(node))
        while waiting and len(found) < _MOST_NAMES:
            waiting.remove(name := min(waiting))
            found.add(name)
            for fact in self.facts.get(name, ())[-_MOST_NAMES:]:
                if fact.kind == "definition":
                    own = {name_of(parameter) for parameter in (*fact.parameters, *fact.subject.args[1:])}
                    waiting |= free_keys(fact.tree) - own - found
        return found
