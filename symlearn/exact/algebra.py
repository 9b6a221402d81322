"""The operators of logic, sums and products, and linear algebra."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce

from flint import fmpq

from ..kernel.terms import Term
from . import matrices
from .asymptotics import compare, integer, total
from .equality import same_entries
from .machine import Closure, Machine, Outcome, conjunction, rule
from .matrices import Matrix, dot
from .reals import ONE, ZERO, effort, rational
from .signals import Bindings, Undecided, Undefined, Value

_ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


def _entry(matrix: Matrix, *place: Value) -> Value:
    i, j = map(integer, place)
    if not (0 <= i < matrix.shape[0] and 0 <= j < matrix.shape[1]):
        raise Undefined
    return matrix.rows[i][j]


def _semidefinite(matrix: Matrix) -> bool:
    return same_entries(matrix, matrix.T) and matrices.semidefinite(matrix)


def _invertible(matrix: Matrix) -> bool:
    return matrices.rank(matrix) == len(matrix.rows)


def _ordered(test: Callable[[Value, Value], bool], x: Value, y: Value) -> bool:
    return test(x, y) if type(x) is type(y) is fmpq else test(compare(x, y), 0)


# These have a value only if all their arguments do.
_STRICT: dict[str, Callable[..., Value]] = {
    **{op: partial(_ordered, test) for op, test in _ORDERS.items()},
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    "tuple": lambda *parts: parts,
    "apply": lambda function, argument: function(argument),
    "add": lambda first, *rest: sum(rest, first),
    "mul": lambda first, *rest: math.prod(rest, start=first),
    "scale": lambda factor, matrix: matrix * factor,
    "matmul": lambda *factors: reduce(operator.matmul, factors),
    "transpose": lambda matrix: matrix.T,
    "entry": _entry,
    "trace": lambda matrix: total([row[i] for i, row in enumerate(matrix.rows)]),
    "dot": dot,
    "norm": matrices.norm,
    "rank": lambda matrix: fmpq(matrices.rank(matrix)),
    "det": matrices.det,
    "inverse": matrices.inverse,
    "pinv": matrices.pinv,
    "opnorm": matrices.opnorm,
    "invertible": _invertible,
    "symmetric": lambda matrix: same_entries(matrix, matrix.T),
    "orthogonal": lambda matrix: same_entries(matrix.T @ matrix, matrices.identity(len(matrix.rows))),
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
    return total(parts) if parts else ZERO if term.sort.scalar else machine.filled(term.sort, ZERO)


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

rule("num")(lambda machine, term, *_: _number(term))
rule("var")(lambda machine, term, _, outcome: machine.variable(term, outcome))
rule("lambda")(Closure)
rule("named")(lambda machine, term, *place: machine.value(term.args[0], *place))
rule("zero")(lambda machine, term, *_: machine.filled(term.sort, ZERO))
rule("identity")(lambda machine, term, *_: matrices.identity(machine.shape(term.sort)[0]))
