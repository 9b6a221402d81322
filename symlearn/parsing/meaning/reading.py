"""The state in which trees become terms.

What nothing declares is guessed from its use: n is an integer once it limits a sum, x a vector once it is transposed.
A new guess raises `Revised`, and the formulas that share the guesses are read again.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from ...kernel.binding import bind, fresh
from ...kernel.build import ONE, TRUE, between, in_order, provided
from ...kernel.errors import RuleError
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, variable
from ...kernel.terms import node as term_of
from ...render.layout.names import HOLE, TAG, tagged
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.conditions import is_condition
from ..syntax.tree import NOTHING, Node, free_keys, key
from ..syntax.writing import written
from .facts import Fact, Knowledge, index_letters, name_of, variable_name
from .usage import Usage

MAX_WORK = 50_000  # nodes read for one formula, with its definitions
MAX_DEPTH = 100
T = TypeVar("T")
Rule = Callable[["Reading", Node], Term]
RULES: dict[str, Rule] = {}
NOTATIONS: dict[str, str] = {}  # listed in `library`


class Revised(Exception):
    """A guess was changed."""


class PastLimit(Unreadable):
    """A formula or a definition cannot be read to its end, so no part of it is taken for opaque instead."""


class Caveat(NamedTuple):
    """A reason why a counterexample may not be one to what the author meant. Some bear on a proof as well."""

    reason: str
    advice: str = ""  # the fact that would settle it
    grave: bool = False  # whether neither a proof nor a failure says anything of what the author meant
    routine: bool = False  # whether it is only a documented default, which a string in Python is taken to mean
    default: bool = False  # whether a proof rests on it: the reason is then a statement that the text may not mean
    has_rival: bool = False  # whether another reading is common, so that a failure is not even suspect


@dataclass
class Guesses:
    plain: bool = False  # whether to pass over the weaker signs that a letter is a matrix
    opaque: bool = False  # whether what is not understood is an opaque term, and no error
    folded: bool = False  # whether a defined letter stands for itself, and not for its definition
    averaged: set[str] = field(default_factory=set)  # letters that a subscript on E or P names
    averaged_here: set[str] = field(default_factory=set)  # those that it names outside every definition
    redrawn: set[str] = field(default_factory=set)  # those whose definitions have nothing to average, and are another's
    primes_transpose: bool = False  # whether a prime on a vector is a transpose, and makes no copy
    row_slopes: bool = False  # whether ∂f/∂w is a row
    integers: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    parametric: set[str] = field(default_factory=set)  # names whose label is an argument, as in f_\theta
    sequences: set[str] = field(default_factory=set)  # of vectors, though a vector has their letter
    listed: set[str] = field(default_factory=set)  # functions of a list, to which no run is given as a vector
    from_zero: set[str] = field(default_factory=set)  # sequences with a member 0, which a vector's entries lack
    apart: set[str] = field(default_factory=set)  # sequences that share their letter with another
    shapes: dict[str, str] = field(default_factory=dict)  # vector or matrix
    functions: dict[str, Sort] = field(default_factory=dict)
    held: dict[str, dict[str, Term]] = field(default_factory=dict)  # by each subscript on E, the variables by name
    sizes: dict[Term, Term] = field(default_factory=dict)  # a guessed size, and the size that it must equal


@dataclass
class Trace:
    """What the reading of one formula rested on."""

    facts: dict[Fact, None] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    caveats: dict[Caveat, None] = field(default_factory=dict)
    assumed: dict[Term, str] = field(default_factory=dict)  # conditions that certainly hold, and why
    usual: dict[Term, str] = field(default_factory=dict)  # conditions that authors leave out, and what they say
    extents: list[tuple[Term, Term]] = field(default_factory=list)  # an index, and the size of what it indexes
    members: dict[tuple[Fact, Term], None] = field(default_factory=dict)  # a recursion, and an index that it lacks
    opaque: bool = False  # whether an operator was read as one of which nothing is known
    loosely_shaped: bool = False  # whether it has a prime on a vector, or d/dw: conventions differ on both

    def absorb(self, other: Trace) -> None:
        self.facts |= other.facts
        self.names |= other.names
        self.caveats |= other.caveats
        self.assumed |= other.assumed
        self.usual |= other.usual
        self.extents = list(dict.fromkeys([*self.extents, *other.extents]))
        self.members |= other.members
        self.opaque |= other.opaque
        self.loosely_shaped |= other.loosely_shaped


class Reading:
    def __init__(self, known: Knowledge, usage: Usage, guesses: Guesses) -> None:
        self.known, self.usage, self.guesses = known, Usage(), guesses
        self.notice(usage)
        self.trace = Trace()
        self.bound: dict[Node, Term] = {}
        self.scopes: dict[Node, Node] = {}  # of the bound letters that are the author's own
        self.ranges: dict[Term, tuple[Term, Term]] = {}  # of the indices of the enclosing sums
        self.origins: dict[Term, str] = {}  # the key of each variable made
        self.open: set[Term] = set()  # the variables whose sort nothing declares
        self.hidden: set[Term] = set()  # opaque variables that may be random, though no letter in them is
        self.of_random: dict[Term, str] = {}  # variables whose names are made from a random letter, and their keys
        self.unshaped: dict[Term, str] = {}  # opaque variables whose values may be matrices, and their keys
        self.suspected: set[str] = set()  # letters that only a weak sign makes vectors or matrices
        self.results: dict[Term, str] = {}  # undeclared functions, and the keys for the shapes of their values
        self.dotted: set[Term] = set()  # numbers that stand across a dot from a vector
        self.slopes: set[Term] = set()  # derivatives with respect to vectors, written without ∇
        self.member_sorts: dict[Node, Sort] = {}  # of the sets that have only a name
        self.unranged: set[str] = set()  # the indices of the sums that state no range
        self._letters: dict[str, str] = {}  # for the names of fresh variables
        self._done: dict[Fact, tuple[Any, Trace]] = {}
        self.unfolding: list[Fact] = []
        self.laws: dict[str, dict[str, None]] = {}  # of each letter that is averaged, as subscripts on E give them
        self.first_with_law: dict[str, Term] = {}
        self.first_label: dict[Term, str] = {}  # of the subscripts on E over a variable that do not name it
        self.applied: set[str] = set()  # the functions whose first call has given them their sort
        self.run_shapes: dict[tuple[str, int], tuple[Term, ...]] = {}  # by a function and the place of its argument
        self.is_assuming = False  # whether a fact is being read, and no claim
        self.upper_sign: bool | None = None  # whether ± is read as +
        self._work = self._depth = self._unnamed = 0

    def notice(self, usage: Usage) -> None:
        self.usage = (self.usage | usage).with_transposes(is_power=bool(self.known.about("T", "type", "condition")))

    def term(self, node: Node) -> Term:
        self._work += 1
        if self._work > MAX_WORK or self._depth > MAX_DEPTH:
            raise PastLimit("the formula is too large or too deeply nested once its definitions are put in")
        if self.bound and node.op in ("symbol", "lower", "upper", "call", "power", "prime") and node in self.bound:
            return self.bound[node]
        self._depth += 1
        try:
            if node.op not in RULES:
                raise Unreadable(_REFUSALS.get(node.op, "a part of it is not read"))
            return RULES["standard" if NOTATIONS and node.args else node.op](self, node)
        except (IllTyped, PastLimit):
            raise
        except (Unreadable, RuleError) as error:
            return self.unread(node, self.reason(node, error), condition=is_condition(node))
        finally:
            self._depth -= 1

    def reason(self, node: Node, error: Exception) -> str:
        """What the kernel says of a term is not in the author's letters."""
        return f"{written(node)} is not read" if isinstance(error, RuleError) and self.guesses.opaque else str(error)

    def unread(self, node: Node, reason: str, *, condition: bool = False) -> Term:
        """An opaque term for what is not understood, if such terms are allowed."""
        if not self.guesses.opaque:
            raise Unreadable(reason)
        reason = re.sub(r"#\d+", lambda found: self._letters.get(found[0], "x"), reason)
        return RULES["unread condition" if condition else "unread"](self, Node("unread", reason, (node,)))

    @property
    def has_room(self) -> bool:
        """Whether one more definition can be put in."""
        return self._depth < MAX_DEPTH * 0.7

    def value(self, node: Node) -> Term:
        term = self.term(node)
        if not term.sort.scalar and term.sort.kind != "matrix":
            return self.unread(node, f"{text(term)} is {described(term)}, where a number or a matrix is needed")
        return term

    def scalar(self, node: Node, role: str) -> Term:
        term = self.value(node)
        if not term.sort.scalar:
            self.want_number(term)
            raise IllTyped(f"{role} is {text(term)}, {described(term)}")
        return term

    def integer(self, node: Node, role: str, least: int = 1) -> Term:
        """`least` is where the usual range of an undeclared letter in this role starts."""
        if node.op == "symbol" and node not in self.bound and node.text not in self.origins.values():
            self.guesses.integers.add(node.text)  # in time to spare a second reading
        term = self.scalar(node, role)
        if term.sort != INT:
            self.guess(self.guesses.integers, [name for name in term.free if name in self.open and name.sort == REAL])
            sequences = [name for name in term.free if name in self.open and name.sort.parts == (INT, REAL)]
            self.guess(self.guesses.integers, sequences)
            raise Unreadable(f"{role}, {text(term)}, is not known to be an integer")
        for name in term.free:
            if self.is_unbounded(name) and term_of("ge", name, 0) not in self.trace.usual:
                self.trace.usual.pop(term_of("ge", name, 1), None)
                self.trace.usual[term_of("ge", name, least)] = f"{self.origins[name]} ≥ {least}"
        return term

    def is_unbounded(self, name: Term) -> bool:
        """Whether it is an integer only by its use, and no fact gives it a bound."""
        is_guessed = name.sort == INT and name in self.open and not is_bound(name)
        return (
            is_guessed and not self.known.about(self.origins[name], "type") and not is_bounded(self, self.origins[name])
        )

    def condition(self, node: Node) -> Term:
        term = self.term(node)
        if term.sort != BOOL:
            base = term.args[0] if term.op == "apply" and term.args[1].sort == INT else term
            self.guess(self.guesses.events, [base] * (base in self.open))
            return self.unread(node, f"{text(term)} is {described(term)}, where a condition is needed", condition=True)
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

    def want_number(self, term: Term) -> None:
        """Take back a weak guess that one of its letters is a vector or a matrix, if there is one."""
        names = [self.origins.get(name, "") for name in in_order(term.free) if name in self.open]
        for name in names:
            if name in self.suspected and name not in self.guesses.shapes:
                self.guesses.shapes[name] = ""
                raise Revised

    def use(self, fact: Fact) -> Fact:
        self.trace.facts[fact] = None
        return fact

    def caveat(self, reason: str, advice: str = "", **kinds: bool) -> None:
        self.trace.caveats[Caveat(reason, advice, **kinds)] = None

    def size(self, kind: str = "size", of: str = "I") -> Term:
        """A size that nothing states: the rows or the cols of something, or else a new one each time."""
        self._unnamed += kind == "size"
        shown = of.partition(TAG)[0].replace(HOLE, "\\cdot ")
        size = variable(tagged(f"\\mathrm{{{kind}}}({shown})", str(self._unnamed) if kind == "size" else of), INT)
        while size in self.guesses.sizes:
            size = self.guesses.sizes[size]
        return size

    def match_sizes(self, first: Term, second: Term) -> None:
        """Make a guessed size equal to the other. Nothing happens if both are stated."""
        for size, other in ((first, second), (second, first)):
            guessed = size.op == "var" and size.data[0].startswith(("\\mathrm{size", "\\mathrm{rows", "\\mathrm{col"))
            may_be_other = size not in other.free and not is_bound(other)
            if guessed and may_be_other and (other != ONE or not size.data[0].startswith("\\mathrm{rows")):
                self.guesses.sizes[size] = other
                raise Revised

    def is_itself(self, name: Node) -> bool:
        """Whether a letter stands for its own free variable, as it may even where a definition binds it."""
        value = self.bound.get(name)
        return value is None or self.origins.get(value) == name_of(name) and not is_bound(value)

    def is_shadowed(self, name: Node) -> bool:
        """Whether a letter is bound to another value than it has outside, so that its definition does not apply."""
        if name not in self.bound:
            return False
        outer, self.bound = self.bound, {slot: value for slot, value in self.bound.items() if slot != name}
        try:
            return self.term(name) != outer[name]
        finally:
            self.bound = outer

    def fresh(self, name: Node, sort: Sort, *, guessed: bool = False) -> Term:
        term = fresh(sort)
        self.origins[term] = name_of(name)
        self._letters[term.data[0]] = variable_name(name_of(name))
        self.open.update([term] * guessed)
        return term

    @contextmanager
    def binding(self, values: dict[Node, Term], scope: Node = NOTHING) -> Iterator[None]:
        """`scope` is the tree that is read with them."""
        for name in values:
            self._note_varied_law(name)
        outer = self.bound, self.scopes
        self.bound = self.bound | values
        self.scopes = self.scopes | dict.fromkeys(values if scope != NOTHING else (), scope)
        try:
            yield
        finally:
            self.bound, self.scopes = outer

    def _note_varied_law(self, name: Node) -> None:
        """A variable keeps its one law while a parameter of that law is varied, which is not what an author means."""
        for law in (fact.tree for fact in self.known.about(key(name), "condition") if fact.tree.text == "\\sim"):
            if not self.is_assuming and key(name) in free_keys(law.args[1]) - index_letters(law):
                self.caveat(f"{written(name)} is varied, and is also a parameter of {written(law)}", grave=True)

    def closed(self, condition: Term) -> Term:
        """For all values of the variables that are bound round it."""
        while names := [name for name in in_order(condition.free) if name.data[0].startswith("#")]:
            x = names[-1]
            within = between(self.ranges[x][0], x, self.ranges[x][1]) if x in self.ranges else TRUE
            condition = term_of("forall", bind(x, provided(within, condition), self._letters.get(x.data[0], "x")))
        return condition

    def extent(self, index: Term) -> Term | None:
        """The size of the first vector that has this index."""
        return next((size for used, size in self.trace.extents if used == index), None)


_REFUSALS = {
    "dots": "… is not read: write a sum or a product",
    "infinity": "∞ is read only as a limit of a sum, an integral or a limit",
    "list": "a list is not a value",
}


def is_bounded(r: Reading, name: str) -> bool:
    """Whether a fact such as t > 0 shows it to be a number."""
    said = (fact.tree for fact in r.known.about(name, "condition"))
    conditions = (tree.args[0] if tree.op == "binder" else tree for tree in said)
    return any(
        {"<", ">", "\\le", "\\ge"} & set(tree.text.split()) and name in map(key, tree.args) for tree in conditions
    )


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
