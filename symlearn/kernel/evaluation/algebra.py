"""The operators of logic, arithmetic and linear algebra."""

import math
import operator
from collections.abc import Callable
from functools import cache, lru_cache, partial, reduce
from typing import NoReturn

from flint import fmpq

from ..build import TRUE
from ..definedness import defined
from ..functions import FUNCTIONS
from ..terms import Sort, Term, make
from . import germs, matrices
from .germs import compare, integer, power, total
from .machine import RULES, Closure, Machine, Outcome, conjunction, rule
from .matrices import Matrix, dot
from .reals import HALF, ONE, ZERO, effort, rational
from .signals import Bindings, Undecided, Undefined, Value

_POINTS = [fmpq(x) for x in (0, 1, -1, 2, 101)]
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


class Stranger(Matrix):
    """Any matrix or function other than those it is compared with. Nothing else can be done with it."""

    def __init__(self) -> None:
        self.met: list[Value] = []

    def __call__(self, *_: Value) -> NoReturn:
        raise Undecided("a quantifier ranges over infinitely many values")

    rows = property(__call__)

    def meet(self, other: Value) -> bool:
        moves = isinstance(other, Matrix) and any(type(entry) is not fmpq for entry in other.entries)
        if moves or (type(other) is Closure and (other.term.loose or other.term.random or not _is_total(other))):
            self()
        self.met.append(other)
        return False


def equal(machine: Machine, sort: Sort, x: Value, y: Value) -> bool:
    if sort.scalar:
        return bool(x == y) if type(x) is type(y) is fmpq else not compare(x, y)
    if Stranger in (type(x), type(y)):
        return bool(x.meet(y) if type(x) is Stranger else y.meet(x))
    if sort.kind == "matrix":
        return _same(x, y)
    if sort.kind == "tuple":
        return conjunction(partial(equal, machine, *parts) for parts in zip(sort.parts, x, y, strict=True))
    return _same_function(machine, sort, x, y) if sort.kind == "function" else x is y


def _is_total(function: Closure) -> bool:
    return function.supplied or (not function.term.loose and defined(function.term) == TRUE)


def _same(x: Matrix, y: Matrix) -> bool:
    pairs = zip(x.entries, y.entries, strict=True)
    return conjunction(partial(lambda a, b: not compare(a, b), a, b) for a, b in pairs if a != b)


def _same_function(machine: Machine, sort: Sort, f: Value, g: Value) -> bool:
    """Total functions are equal if they are written alike, and unequal if they differ at a point."""
    closures = [h for h in (f, g) if type(h) is Closure]
    if not all(map(_is_total, closures)):
        raise Undecided("a function may not be total")
    if f is g or (len(closures) == 2 and f.term == g.term and not f.term.loose and not f.term.random):
        return True
    if machine.tells_apart(f, g):
        return False
    domain, result = sort.parts
    written = [part for h in closures for part in h.term.subterms() if part.op in ("num", "table") and not part.loose]
    points = [machine.value(part, (), machine.nowhere) for part in written if not part.free]
    if domain.scalar:
        points = [x for x in points if type(x) is fmpq and (x.q == 1 or domain.kind == "real")] + _POINTS
    elif domain.kind == "matrix":
        points = [x for x in points if type(x) is Matrix and list(x.shape) == machine.shape(domain)]
        points += [_filled(machine, domain, x) for x in _POINTS]
    if (domain.scalar or domain.kind == "matrix") and not all(equal(machine, result, f(x), g(x)) for x in points):
        return False
    raise Undecided("two functions cannot be compared")


def _filled(machine: Machine, sort: Sort, entry: Value) -> Matrix:
    rows, columns = machine.shape(sort)
    return Matrix([[entry] * columns] * rows)


def _entry(matrix: Matrix, *place: Value) -> Value:
    i, j = map(integer, place)
    if not (0 <= i < matrix.shape[0] and 0 <= j < matrix.shape[1]):
        raise Undefined
    return matrix.rows[i][j]


def _semidefinite(matrix: Matrix) -> bool:
    return _same(matrix, matrix.T) and matrices.semidefinite(matrix)


def _invertible(matrix: Matrix) -> bool:
    return matrices.rank(matrix) == len(matrix.rows)


def _ordered(test: Callable[[Value, Value], bool], x: Value, y: Value) -> bool:
    return test(x, y) if type(x) is type(y) is fmpq else test(compare(x, y), 0)


# These have a value only if all their arguments do.
_STRICT: dict[str, Callable[..., Value]] = {
    **{op: partial(_ordered, test) for op, test in ORDERS.items()},
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    "tuple": lambda *parts: parts,
    "apply": lambda function, argument: function(argument),
    "add": lambda first, *rest: sum(rest, first),
    "mul": lambda first, *rest: math.prod(rest, start=first),
    "floor": germs.floor,
    "scale": lambda factor, matrix: matrix * factor,
    "matmul": lambda *factors: reduce(operator.matmul, factors),
    "transpose": lambda matrix: matrix.T,
    "entry": _entry,
    "trace": lambda matrix: total([row[i] for i, row in enumerate(matrix.rows)]),
    "dot": dot,
    "norm": lambda matrix: power(dot(matrix, matrix), HALF),
    "rank": lambda matrix: fmpq(matrices.rank(matrix)),
    "det": matrices.det,
    "inverse": matrices.inverse,
    "pinv": matrices.pinv,
    "opnorm": matrices.opnorm,
    "invertible": _invertible,
    "symmetric": lambda matrix: _same(matrix, matrix.T),
    "orthogonal": lambda matrix: _same(matrix.T @ matrix, matrices.identity(len(matrix.rows))),
    "positive_semidefinite": _semidefinite,
    "positive_definite": lambda matrix: _semidefinite(matrix) and _invertible(matrix),
}


@rule(*_STRICT)
def _strict(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    args = [machine.value(arg, bindings, outcome) for arg in term.args]
    result = _STRICT[term.op](*args)
    if type(result) is fmpq:
        if result.height_bits() > 256:
            machine.spend(effort(result))
    elif type(result) is Matrix:
        machine.spend(2 + result.bulk // 2)
    return result


@cache
def _template(op: str, sorts: tuple[str, ...]) -> tuple[Term, Term | None]:
    """A function's domain and definition, in terms of bound variables."""
    function = FUNCTIONS[op]
    args = [make("bound", data=(position, Sort(kind))) for position, kind in enumerate(sorts)]
    return function.domain(*args), function.definition(*args) if function.definition else None


@rule(*FUNCTIONS.keys() - _STRICT.keys())
def _function(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    args = tuple([machine.value(arg, bindings, outcome) for arg in term.args])
    domain, meaning = _template(term.op, tuple([arg.sort.kind for arg in term.args]))
    if not machine.value(domain, args, outcome):
        raise Undefined
    return germs.elementary(term.op, *args) if meaning is None else machine.value(meaning, args, outcome)


@rule("pow")
def _power(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    base, exponent = term.args
    if base.op == "norm" and exponent.op == "num" and exponent.data == 2:  # so that no root is taken at 0
        vector = machine.value(base.args[0], bindings, outcome)
        return dot(vector, vector)
    return power(machine.value(base, bindings, outcome), machine.value(exponent, bindings, outcome))


@rule("eq", "ne")
def _equal(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    left, right = [machine.value(arg, bindings, outcome) for arg in term.args]
    return equal(machine, term.args[0].sort, left, right) == (term.op == "eq")


@rule("and", "or", "implies")
def _connective(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    def leaves_open(position: int, part: Term) -> bool:
        settles = term.op == "or" or (term.op == "implies" and position == 1)
        return machine.value(part, bindings, outcome) is not settles

    return conjunction(partial(leaves_open, *part) for part in enumerate(term.args)) == (term.op == "and")


@rule("ite")
def _branch(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    return machine.value(term.args[1 if machine.value(term.args[0], bindings, outcome) else 2], bindings, outcome)


@rule("bound")
def _bound(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    if (value := bindings[term.data[0]]) is None:
        raise Undecided("a bound variable has no value yet")
    return value


def indices(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> list[Value]:
    """Those that a sum or a product runs over."""
    low, high = [integer(machine.value(end, bindings, outcome)) for end in term.args[1:]]
    machine.spend(max(high - low, 0))
    return [fmpq(index) for index in range(low, high + 1)]


@rule("sum", "product")
def _fold(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    body = term.args[0].args[0]
    parts = [machine.value(body, (i, *bindings), outcome) for i in indices(machine, term, bindings, outcome)]
    if term.op == "product":
        return math.prod(parts, start=ONE)
    return total(parts) if parts else ZERO if term.sort.scalar else _filled(machine, term.sort, ZERO)


@rule("matrix")
def _comprehension(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Matrix:
    rows, columns = machine.shape(term.sort)
    body = term.args[0].args[0].args[0]
    return Matrix.of(rows, columns, lambda i, j: machine.value(body, (fmpq(j), fmpq(i), *bindings), outcome))


@rule("table")
def _table(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Matrix:
    rows, columns = machine.shape(term.sort)
    return Matrix.of(rows, columns, lambda i, j: machine.value(term.args[i * columns + j], bindings, outcome))


_number = lru_cache(maxsize=1024)(lambda term: rational(term.data))

RULES["num"] = lambda machine, term, *_: _number(term)
RULES["var"] = lambda machine, term, _, outcome: machine.variable(term, outcome)
RULES["lambda"] = Closure
RULES["named"] = lambda machine, term, *place: machine.value(term.args[0], *place)
RULES["zero"] = lambda machine, term, *_: _filled(machine, term.sort, ZERO)
RULES["identity"] = lambda machine, term, *_: matrices.identity(machine.shape(term.sort)[0])
