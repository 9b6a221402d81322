"""Immutable, sorted terms.

The only binder is `lambda`, and bound variables are nameless (de Bruijn indices), so terms that differ only in the
names of their bound variables are equal. A random term depends on the outcome. An expectation binds the outcome as
a lambda binds its variable, and so is not random.
"""

from __future__ import annotations

import operator
import threading
import weakref
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any, NoReturn, TypeAlias

from .errors import SortError, TooLarge

MAX_DEPTH = 120
MAX_WEIGHT, MAX_SORT_WEIGHT = 10_000_000, 2_000  # of symbols, counting a shared part each time that it occurs
MAX_BITS = 200_000  # of a number
_PRINTED_PIECES, _PRINTED_BITS = 2_000, 1_000  # a longer repr is cut short
_KINDS = ("bool", "int", "real", "matrix", "function", "tuple", "list", "space")


class _Entry(weakref.ref[Any]):
    __slots__ = ("key",)
    key: tuple[Any, ...]


# The first of each class of equal terms, and each sort. A WeakValueDictionary would cost a tenth of a search.
_classes: dict[tuple[Any, ...], _Entry] = {}
_classes_lock = threading.RLock()
_dead: list[_Entry] = []  # a callback written in Python would swallow any Ctrl-C that came while it ran


def _first(key: tuple[Any, ...], made: Any) -> Any:
    """What is alive under the key, which is what was just made unless another thread came first."""
    entry = _Entry(made, _dead.append)
    entry.key = key
    with _classes_lock:
        while _dead:
            if _classes.get((old := _dead.pop()).key) is old:
                del _classes[old.key]
        if (found := _classes.setdefault(key, entry)()) is None:
            _classes[key], found = entry, made
    return found


class Sort:
    """Equal sorts are one object."""

    kind: str  # one of _KINDS
    shape: tuple[Term, ...]  # a matrix's rows and columns
    parts: tuple[Sort, ...]  # a function's argument and result; a tuple's components; a list's members
    name: str  # of a space, which is a sort variable
    scalar: bool
    free: frozenset[Term]  # the variables in the sizes
    weight: int

    def __new__(cls, kind: str, shape: tuple[Term, ...] = (), parts: tuple[Sort, ...] = (), name: str = "") -> Sort:
        key = (cls, kind, shape, parts, name)
        sort: Sort | None = entry() if (entry := _classes.get(key)) else None
        if sort is not None:
            return sort
        count = {"function": 2, "list": 1, "tuple": len(parts)}.get(kind, 0)
        if kind not in _KINDS or (len(shape), len(parts)) != (2 * (kind == "matrix"), count):
            raise SortError(f"there is no sort {kind!r} with {len(shape)} sizes and {len(parts)} parts")
        if type(name) is not str or bool(name) != (kind == "space"):
            raise SortError("a space has a name, and no other sort has")
        if any(size.sort != INT or size.random or size.loose for size in shape):
            raise SortError("the size of a matrix must be an integer that is neither random nor bound")
        inner: tuple[Term | Sort, ...] = (*shape, *parts)
        weight = len(inner) + sum(part.weight for part in inner)
        if weight > MAX_SORT_WEIGHT:
            raise TooLarge(f"the type of an expression takes more than {MAX_SORT_WEIGHT:,} symbols to write")
        made, free = object.__new__(cls), frozenset().union(*(part.free for part in inner))
        vars(made).update(kind=kind, shape=shape, parts=parts, name=name, scalar=kind in ("int", "real"))
        vars(made).update(free=free, weight=weight)
        first: Sort = _first(key, made)
        return first

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("sorts are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("sorts are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return Sort, (self.kind, self.shape, self.parts, self.name)

    def fits(self, wanted: Sort) -> bool:
        """Whether every value of this sort is one of the wanted sort."""
        if self is wanted:
            return True
        if self.kind == wanted.kind == "function":
            return self.parts[0] == wanted.parts[0] and self.parts[1].fits(wanted.parts[1])
        if self.kind == wanted.kind in ("tuple", "list") and len(self.parts) == len(wanted.parts):
            return all(map(Sort.fits, self.parts, wanted.parts))
        return (self.kind, wanted.kind) == ("int", "real")

    def __repr__(self) -> str:
        if self.kind == "matrix":
            return "{}×{} matrix".format(*self.shape)
        if self.kind == "space":
            return f"point of {self.name}"
        return f"{self.kind}{list(self.parts)}" if self.parts else self.kind


BOOL, INT, REAL = Sort("bool"), Sort("int"), Sort("real")


def matrix_sort(rows: Operand, columns: Operand) -> Sort:
    return Sort("matrix", shape=(lift(rows), lift(columns)))


def function_sort(argument: Sort, result: Sort) -> Sort:
    return Sort("function", parts=(argument, result))


@dataclass(frozen=True)
class Operator:
    """All that the logic knows of an operator. Each function but `infer` takes a term's `operands`."""

    infer: Callable[..., Sort]  # (data, *args) to the term's sort; raises SortError
    takes: str = ""  # the kinds of its arguments, as they were declared
    definition: Callable[..., Term | None] | None = None  # what it abbreviates
    transparent: bool = False  # whether it has a value just where its definition has
    domain: Callable[..., Term] | None = None  # what it asks of its arguments, if those have values
    reads: Callable[..., Term] | None = None  # (claim, ...) to the claim at each point where it reads its function
    over_set: bool = False  # whether its second argument is the set over which its variable ranges
    freezes: bool = False  # whether it binds the outcome
    random: bool = False  # whether it is random, though it binds the outcome
    integrands: Callable[..., list[Term]] = lambda *_: []  # what must be integrable for it to have a value


_operators: dict[str, Operator] = {}
OPERATORS = MappingProxyType(_operators)


class _Fields:
    """A term while it is being made. It is then given the class Term, which refuses any change."""

    __slots__ = "op args data hint sort random free loose depth weight order _class _hash _kept __weakref__".split()  # noqa: SIM905
    op: str
    args: tuple[Term, ...]
    data: Any  # what the operator needs besides its arguments
    hint: str  # the letter that a lambda's variable prints as; no part of the term's identity
    sort: Sort
    random: bool
    free: frozenset[Term]  # the free variables, those in sizes included
    loose: int  # how many enclosing lambdas the term refers to
    depth: int
    weight: int  # how many symbols it takes to write out
    order: tuple[Any, ...]  # a sort key that is the same in every process
    _class: object  # shared by equal terms. Not one of them: that cycle would keep dead terms for the collector
    _hash: int
    _kept: Term  # the first of its class, if it is another


class Term(_Fields):
    """An operator with its arguments. `==` compares structure; arithmetic, `<`, `&`, `|`, `~` and `>>` build terms."""

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("terms are built by make()")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._class is other._class

    def __hash__(self) -> int:
        return self._hash

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value until it is proved")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data, self.hint)

    def __repr__(self) -> str:
        pieces = self._pieces()
        return "".join(islice(pieces, _PRINTED_PIECES)) + "…" * any(pieces)

    def _pieces(self) -> Iterator[str]:
        if self.op in ("var", "bound"):
            yield f"{'#' * (self.op == 'bound')}{self.data[0]}"
        elif self.op == "num":
            yield str(self.data) if bits(self.data) <= _PRINTED_BITS else f"<a number of {bits(self.data):,} bits>"
        else:
            infix = _INFIX.get(self.op) if len(self.args) > 1 else None
            yield "(" if infix else f"{self.op}("
            for position, arg in enumerate(self.args):
                yield (infix or ", ") if position else ""
                yield from arg._pieces()
            yield ")"

    @property
    def operands(self) -> tuple[Any, ...]:
        """The data, if there is any, and then the arguments."""
        return self.args if self.data is None else (self.data, *self.args)

    def with_args(self, *args: Term) -> Term:
        return make(self.op, args, self.data, self.hint)

    def subterms(self, enter: Callable[[Term], bool] | None = None) -> Iterator[Term]:
        """Each distinct subterm once, outermost first, looking inside those that `enter` accepts."""
        seen, stack = set(), [self]
        while stack:
            term = stack.pop()
            if term._class not in seen:
                seen.add(term._class)
                yield term
                if enter is None or enter(term):
                    stack += term.args[::-1]

    def __add__(self, other: Operand) -> Term:
        return node("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return node("add", other, self)

    def __neg__(self) -> Term:
        return num(-self.data) if self.op == "num" else -1 * self

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Term:
        return other + -self

    def __mul__(self, other: Operand) -> Term:
        left, right = (lift(other), self) if self.sort.kind == "matrix" else (self, lift(other))
        return node("scale" if right.sort.kind == "matrix" else "mul", left, right)

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return self * lift(other) ** -1

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Term:
        return node("pow", self, other)

    def __matmul__(self, other: Term) -> Term:
        return node("matmul", self, other)

    @property
    def T(self) -> Term:
        return node("transpose", self)

    def __lt__(self, other: Operand) -> Term:
        return node("lt", self, other)

    def __le__(self, other: Operand) -> Term:
        return node("le", self, other)

    def __gt__(self, other: Operand) -> Term:
        return node("lt", other, self)

    def __ge__(self, other: Operand) -> Term:
        return node("le", other, self)

    def __and__(self, other: Term) -> Term:
        return node("and", self, other)

    def __or__(self, other: Term) -> Term:
        return node("or", self, other)

    def __invert__(self) -> Term:
        return node("not", self)

    def __rshift__(self, other: Term) -> Term:
        return node("implies", self, other)


Operand: TypeAlias = Term | int | Fraction
Claim: TypeAlias = Callable[..., Term]  # a formula about any terms

_INFIX = {"add": " + ", "mul": "*", "scale": "*", "matmul": "@", "pow": "^", "eq": " = ", "lt": " < ", "le": " <= "}
_INFIX |= {"and": " & ", "or": " | ", "implies": " >> "}
_class_of = operator.attrgetter("_class")
_NOTHING: frozenset[Term] = frozenset()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None, hint: str = "") -> Term:
    """The term, if its parts fit the operator."""
    key = (op, data, *map(_class_of, args))
    entry = _classes.get(key)
    first: Term | None = None if entry is None else entry()
    if first is None:
        first = _first(key, _new(op, args, data, hint))
    if first.hint == hint and (first.args is args or all(map(operator.is_, first.args, args))):
        return first
    term: Any = _Fields()
    term.op, term.args, term.data, term.hint, term.sort = op, args, first.data, hint, first.sort
    term.random, term.free, term.loose, term.depth = first.random, first.free, first.loose, first.depth
    term.weight, term.order, term._class, term._hash = first.weight, first.order, first._class, first._hash
    term._kept, term.__class__ = first, Term
    return term  # type: ignore[no-any-return]


def _new(op: str, args: tuple[Term, ...], data: Any, hint: str) -> Any:
    if (record := _operators.get(op)) is None:
        raise SortError(f"there is no operator {op!r}")
    sort = record.infer(data, *args)
    depth, weight, loose, random = 1, 1 if data is None else 1 + sort.weight, 0, False
    orders, frees = [], []
    for arg in args:
        depth, loose = depth if depth > arg.depth else arg.depth + 1, loose if loose > arg.loose else arg.loose
        weight, random = weight + arg.weight, random or arg.random
        orders.append(arg.order)
        frees.append(arg.free)
    free = frees[0] if len(frees) == 1 and not sort.free else _NOTHING.union(*frees, sort.free)
    if depth > MAX_DEPTH:
        raise TooLarge(f"the expression is nested more than {MAX_DEPTH} deep")
    if weight > MAX_WEIGHT:
        raise TooLarge(f"the expression takes more than {MAX_WEIGHT:,} symbols to write out")
    if op == "num" and bits(data) > MAX_BITS:
        raise TooLarge(f"a number has more than {MAX_BITS:,} binary digits")
    if op == "var":
        random = data[2]
    elif record.freezes:
        random = record.random
    elif op == "named":
        random = args[0].random
    loose = data[0] + 1 if op == "bound" else max(loose - 1, 0) if op == "lambda" else loose
    label = data if op == "num" else "" if data is None else repr(data)
    term: Any = _Fields()
    term.op, term.args, term.data, term.hint, term.sort = op, args, data, hint, sort
    term.random, term.free, term.loose, term.depth = random, free, loose, depth
    term.weight, term.order, term._class = weight, (depth, op, label, *orders), object()
    term._hash = hash((zlib.crc32(op.encode()), label if op == "num" else zlib.crc32(label.encode()), *args))
    term.__class__ = Term
    if op == "var":
        object.__setattr__(term, "free", free | {term})
    return term


def node(op: str, *args: Operand, data: Any = None) -> Term:
    for arg in args:
        if type(arg) is not Term:
            return make(op, tuple(map(lift, args)), data)
    return make(op, args, data)  # type: ignore[arg-type]


def num(value: int | Fraction) -> Term:
    if type(value) not in (int, Fraction):
        raise SortError(f"a number in a term is an int or a Fraction, not {value!r}")
    return _num(value.numerator, value.denominator)  # a Fraction is slow to hash


@lru_cache(maxsize=1024)
def _num(numerator: int, denominator: int) -> Term:
    return make("num", data=Fraction(numerator, denominator))


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


def variable(name: str, sort: Sort = REAL, *, random: bool = False) -> Term:
    """A variable is its name, sort and randomness together."""
    return make("var", data=(name, sort, bool(random)))


def in_use(name: str, sort: Sort) -> bool:
    """Whether any term in this process has such a variable, not random."""
    return ("var", (name, sort, False)) in _classes
