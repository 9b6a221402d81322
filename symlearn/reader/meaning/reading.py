"""The state in which trees become terms.

What nothing declares is guessed from its use: n is an integer once it limits a sum, x a vector once it is transposed.
A new guess raises `Revised`, and the formulas that share the guesses are read again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from ...kernel.binding import fresh
from ...kernel.build import ONE
from ...kernel.errors import RuleError
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, variable
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.tree import Node
from .facts import Fact, Knowledge, name_of
from .usage import Usage

MAX_WORK = 50_000  # nodes read for one formula, with its definitions
MAX_DEPTH = 100
T = TypeVar("T")
Rule = Callable[["Reading", Node], Term]
RULES: dict[str, Rule] = {}


class Revised(Exception):
    """A guess was changed."""


class Doubt(NamedTuple):
    """A reason why a counterexample may not be one to what the author meant."""

    reason: str
    advice: str = ""  # the fact that would settle it
    grave: bool = False  # whether a proof, too, may not be one of what the author meant
    routine: bool = False  # whether it is only a documented default, which a string in Python is taken to mean


@dataclass
class Guesses:
    plain: bool = False  # whether to pass over the weaker signs that a letter is a matrix
    integers: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    parametric: set[str] = field(default_factory=set)  # names whose label is an argument, as in f_\theta
    apart: set[str] = field(default_factory=set)  # sequences that share their letter with another
    shapes: dict[str, str] = field(default_factory=dict)  # vector or matrix
    functions: dict[str, Sort] = field(default_factory=dict)
    sizes: dict[Term, Term] = field(default_factory=dict)  # a guessed size, and the size that it must equal


@dataclass
class Trace:
    """What the reading of one formula rested on."""

    facts: dict[Fact, None] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    doubts: dict[Doubt, None] = field(default_factory=dict)
    assumed: dict[Term, str] = field(default_factory=dict)  # conditions that go without saying, and why
    extents: list[tuple[Term, Term]] = field(default_factory=list)  # an index, and the size of what it indexes
    opaque: bool = False  # whether an operator was read as one of which nothing is known
    loosely_shaped: bool = False  # whether it has a prime on a vector, or d/dw: conventions differ on both

    def absorb(self, other: Trace) -> None:
        self.facts |= other.facts
        self.names |= other.names
        self.doubts |= other.doubts
        self.assumed |= other.assumed
        self.extents = list(dict.fromkeys([*self.extents, *other.extents]))
        self.opaque |= other.opaque
        self.loosely_shaped |= other.loosely_shaped


class Reading:
    def __init__(self, known: Knowledge, usage: Usage, guesses: Guesses) -> None:
        self.known, self.usage, self.guesses = known, Usage(), guesses
        self.notice(usage)
        self.trace = Trace()
        self.bound: dict[Node, Term] = {}
        self.ranges: dict[Term, tuple[Term, Term]] = {}  # of the indices of the enclosing sums
        self.origins: dict[Term, str] = {}  # the key of each variable made
        self.open: set[Term] = set()  # the variables whose sort nothing declares
        self._done: dict[Fact, tuple[Any, Trace]] = {}
        self.unfolding: list[Fact] = []
        self.subscript = ""  # the first one met on an expectation, which is read as the whole expectation
        self._work = self._depth = self._unnamed = 0

    def notice(self, usage: Usage) -> None:
        self.usage = (self.usage | usage).with_transposes(is_power=bool(self.known.about("T", "type", "condition")))

    def term(self, node: Node) -> Term:
        self._work += 1
        if self._work > MAX_WORK or self._depth > MAX_DEPTH:
            raise Unreadable("the formula is too large or too deeply nested once its definitions are put in")
        if self.bound and node.op in ("symbol", "lower", "upper", "call", "power", "prime") and node in self.bound:
            return self.bound[node]
        if node.op not in RULES:
            raise Unreadable(_REFUSALS.get(node.op, "a part of it is not read"))
        self._depth += 1
        try:
            return RULES[node.op](self, node)
        except RuleError as error:
            raise Unreadable(str(error)) from error
        finally:
            self._depth -= 1

    def value(self, node: Node) -> Term:
        term = self.term(node)
        if not term.sort.scalar and term.sort.kind != "matrix":
            raise Unreadable(f"{text(term)} is {described(term)}, where a number or a matrix is needed")
        return term

    def scalar(self, node: Node, role: str) -> Term:
        term = self.value(node)
        if not term.sort.scalar:
            raise IllTyped(f"{role} is {text(term)}, {described(term)}")
        return term

    def integer(self, node: Node, role: str) -> Term:
        if node.op == "symbol" and node not in self.bound and node.text not in self.origins.values():
            self.guesses.integers.add(node.text)  # in time to spare a second reading
        term = self.scalar(node, role)
        if term.sort != INT:
            self.guess(self.guesses.integers, [name for name in term.free if name in self.open and name.sort == REAL])
            sequences = [name for name in term.free if name in self.open and name.sort.parts == (INT, REAL)]
            self.guess(self.guesses.integers, sequences)
            raise Unreadable(f"{role}, {text(term)}, is not known to be an integer")
        return term

    def condition(self, node: Node) -> Term:
        term = self.term(node)
        if term.sort != BOOL:
            base = term.args[0] if term.op == "apply" and term.args[1].sort == INT else term
            self.guess(self.guesses.events, [base] * (base in self.open))
            raise Unreadable(f"{text(term)} is {described(term)}, where a condition is needed")
        return term

    def once(self, fact: Fact, read: Callable[[], T]) -> T:
        """What is read from a fact, which must not depend on what is bound."""
        if fact not in self._done:
            outer, self.trace = self.trace, Trace()
            try:
                self._done[fact] = read(), self.trace
            finally:
                outer.absorb(self.trace)
                self.trace = outer
        self.trace.absorb(self._done[fact][1])
        return cast(T, self._done[fact][0])

    def guess(self, guessed: set[str], variables: list[Term]) -> None:
        new = {self.origins[name] for name in variables} - guessed
        if new:
            guessed |= new
            raise Revised

    def use(self, fact: Fact) -> Fact:
        self.trace.facts[fact] = None
        return fact

    def doubt(self, reason: str, advice: str = "", *, grave: bool = False, routine: bool = False) -> None:
        self.trace.doubts[Doubt(reason, advice, grave, routine)] = None

    def size(self, name: str = "") -> Term:
        """A size that nothing states."""
        self._unnamed += not name
        size = variable(f"\\mathrm{{{name or f'size{self._unnamed}'}}}", INT)
        while size in self.guesses.sizes:
            size = self.guesses.sizes[size]
        return size

    def match_sizes(self, first: Term, second: Term) -> None:
        """Make a guessed size equal to the other. Nothing happens if both are stated."""
        for size, other in ((first, second), (second, first)):
            guessed = size.op == "var" and size.data[0].startswith(("\\mathrm{size", "\\mathrm{rows", "\\mathrm{col"))
            if guessed and size not in other.free and (other != ONE or "rows" not in size.data[0]):
                self.guesses.sizes[size] = other
                raise Revised

    def is_itself(self, name: Node) -> bool:
        """Whether a letter stands for its own free variable, as it may even where a definition binds it."""
        value = self.bound.get(name)
        return value is None or self.origins.get(value) == name_of(name) and not is_bound(value)

    def fresh(self, name: Node, sort: Sort, *, guessed: bool = False) -> Term:
        term = fresh(sort)
        self.origins[term] = name_of(name)
        self.open.update([term] * guessed)
        return term

    @contextmanager
    def binding(self, values: dict[Node, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | values
        try:
            yield
        finally:
            self.bound = outer

    def extent(self, index: Term) -> Term | None:
        """The size of the first vector that has this index."""
        return next((size for used, size in self.trace.extents if used == index), None)


_REFUSALS = {
    "dots": "… is not read: write a sum or a product",
    "infinity": "∞ is read only as a limit of a sum, an integral or a limit",
    "list": "a list is not a value",
}


def is_bound(term: Term) -> bool:
    """Whether it holds the variable of an enclosing sum, derivative or the like."""
    return any(name.data[0].startswith("#") for name in term.free)


def described(term: Term) -> str:
    if term.sort.kind != "matrix":
        return {"bool": "a condition", "function": "a function", "tuple": "a tuple"}.get(term.sort.kind, "a number")
    rows, columns = map(text, term.sort.shape)
    if "1" in (rows, columns):
        return f"a vector of size {rows}" if columns == "1" else f"a row of size {columns}"
    return f"a {rows}×{columns} matrix"
