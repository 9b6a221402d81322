"""The operators, and the sorts that each takes and gives. The scalar functions are in functions.py."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from .errors import ShapeError, SortError, require
from .terms import BOOL, INT, REAL, Operator, Sort, Term, _operators, function_sort, matrix_sort

APPROACHES = ("+", "-", "+-", "oo", "-oo")  # towards an infinity, the point is ignored

_KINDS: dict[str, tuple[str, Callable[[Term], bool]]] = {
    "any": ("a term", lambda t: True),
    "bool": ("a condition", lambda t: t.sort == BOOL),
    "int": ("an integer", lambda t: t.sort == INT),
    "scalar": ("a scalar", lambda t: t.sort.scalar),
    "matrix": ("a vector or matrix", lambda t: t.sort.kind == "matrix"),
    "square": ("a square matrix", lambda t: t.sort.kind == "matrix" and t.sort.shape[0] == t.sort.shape[1]),
    "value": ("a scalar or matrix", lambda t: t.sort.scalar or t.sort.kind == "matrix"),
    "function": ("a function", lambda t: t.sort.kind == "function"),
    "lambda": ("a binder", lambda t: t.op == "lambda"),
}


def expect_kind(op: str, kind: str, term: Term) -> None:
    wanted, test = _KINDS[kind]
    if not test(term):
        error = ShapeError if term.sort.kind == "matrix" else SortError
        raise error("{} needs {}, but {} is a {}", op, wanted, term, term.sort)


def declare(names: str, kinds: str, result: Sort | Callable[..., Sort], *, freezes: bool = False) -> None:
    """Add operators. A last kind `x...` repeats. A callable result takes the data, if the kinds start with `data`."""
    wanted = kinds.removeprefix("data").removesuffix("...").split()
    has_data, repeated = kinds.startswith("data"), wanted[-1:] * kinds.endswith("...")

    def operator(op: str) -> Operator:
        def infer(data: Any, *args: Term) -> Sort:
            each = wanted + repeated * (len(args) - len(wanted))
            if len(args) != len(each) or (data is not None) != has_data:
                raise SortError(f"{op} takes: {kinds}")
            for kind, arg in zip(each, args, strict=False):
                expect_kind(op, kind, arg)
            if isinstance(result, Sort):
                return result
            return result(*args) if data is None else result(data, *args)

        return Operator(infer, freezes)

    require(_operators.keys().isdisjoint(names.split()), "an operator is declared once")
    _operators.update({op: operator(op) for op in names.split()})


def _sorted_as(sort: Sort, fits: bool, complaint: str, *details: object) -> Sort:
    if not fits:
        raise SortError(complaint, *details)
    return sort


def common_sort(*terms: Term) -> Sort:
    """The least sort that holds all the terms."""
    sort = terms[0].sort
    for term in terms:
        if term.sort is sort or sort.fits(term.sort):
            sort = term.sort
        elif not term.sort.fits(sort):
            error = ShapeError if "matrix" in (sort.kind, term.sort.kind) else SortError
            raise error("{} is a {}, but {} is a {}", terms[0], terms[0].sort, term, term.sort)
    return sort


def _alike(result: Sort) -> Callable[..., Sort]:
    def infer(*terms: Term) -> Sort:
        common_sort(*terms)
        return result

    return infer


def _averaged(term: Term, *_: Term) -> Sort:
    return REAL if term.sort.scalar else term.sort


def _body(function: Term, kind: str, *domains: str) -> Term:
    """The body of a binder, which must be of this kind and bind a variable of one of these kinds."""
    expect_kind("the binder", kind, function.args[0])
    if domains and function.data.kind not in domains:
        raise SortError(f"the bound variable must be {' or '.join(domains)}, but is a {function.data}")
    return function.args[0]


def _binder(result: Sort, kind: str, *domains: str) -> Callable[..., Sort]:
    def infer(function: Term, *_: Term) -> Sort:
        _body(function, kind, *domains)
        return result

    return infer


def _apply(function: Term, argument: Term) -> Sort:
    domain, result = function.sort.parts
    return _sorted_as(result, argument.sort.fits(domain), "the argument must be a {}, not a {}", domain, argument.sort)


def _power(base: Term, exponent: Term) -> Sort:
    return INT if base.sort == exponent.sort == INT and exponent.op == "num" and exponent.data >= 0 else REAL


def _matmul(*factors: Term) -> Sort:
    for left, right in pairwise(factors):
        if left.sort.shape[1] != right.sort.shape[0]:
            raise ShapeError("cannot multiply {}, a {}, by {}, a {}", left, left.sort, right, right.sort)
    return matrix_sort(factors[0].sort.shape[0], factors[-1].sort.shape[1])


def _of_sort(sort: Sort, *_: Term) -> Sort:
    return _sorted_as(sort, type(sort) is Sort and sort.kind == "matrix", "a {} is no matrix", sort)


def _comprehension(sort: Sort, rows: Term) -> Sort:
    _body(_body(rows, "lambda", "int"), "scalar", "int")
    return _of_sort(sort)


def _table(sort: Sort, *entries: Term) -> Sort:
    rows, columns = _of_sort(sort).shape
    full = rows.op == columns.op == "num" and rows.data > 0 and rows.data * columns.data == len(entries)
    return _sorted_as(sort, full, "{} entries do not fill a {}", len(entries), sort)


def _at_point(function: Term, point: Term, kind: str, *domains: str) -> Term:
    _apply(function, point)
    return _body(function, kind, *domains)


def _differentiable(function: Term, point: Term) -> Sort:
    _at_point(function, point, "value", "real", "matrix")
    return BOOL


def _gradient(function: Term, point: Term) -> Sort:
    _at_point(function, point, "scalar", "matrix")
    return point.sort


def _approach(result: Sort, kind: str) -> Callable[..., Sort]:
    def infer(side: str, function: Term, point: Term) -> Sort:
        # An integer can only go to infinity, and a matrix has no sides.
        domains = {"oo": "real int", "+-": "real matrix"}.get(side, "real").split()
        _at_point(function, point, kind, *domains)
        return _sorted_as(result, side in APPROACHES, "{!r} is none of {}", side, APPROACHES)

    return infer


def _extremum(value: Term, member: Term) -> Sort:
    _body(value, "scalar")
    _body(member, "bool")
    return _sorted_as(REAL, value.data == member.data, "the value and the set must bind variables of one sort")


def _exactly(data: Any, *types: type) -> Any:
    """The data, which must have these very types: Python takes 1 and True for equal, but a term's hash does not."""
    if type(data) is not tuple or tuple(map(type, data)) != types:
        raise SortError(f"the data must be ({', '.join(kind.__name__ for kind in types)}), not {data!r}")
    return data


def _number(value: Fraction) -> Sort:
    _exactly((value,), Fraction)
    return INT if value.denominator == 1 else REAL


def _bound(data: Any) -> Sort:
    index, sort = _exactly(data, int, Sort)
    return _sorted_as(sort, index >= 0, "a de Bruijn index is not negative")


def _named(labels: Any, meaning: Term, *_: Term) -> Sort:
    _exactly(labels, *[str] * len(labels))
    return meaning.sort


declare("var", "data", lambda data: _exactly(data, str, Sort, bool)[1])  # (name, sort, random)
declare("bound", "data", _bound)  # (de Bruijn index, sort)
declare("num", "data", _number)
declare("lambda", "data any", lambda sort, body: function_sort(_exactly((sort,), Sort)[0], body.sort))
declare("apply", "function any", _apply)
declare("tuple", "any...", lambda *parts: Sort("tuple", parts=tuple(part.sort for part in parts)))
# It means its first argument. The data (a tuple of strings) and the other arguments say how it was written.
declare("named", "data any...", _named)

declare("true false", "", BOOL)
declare("not", "bool", BOOL)
declare("and or", "bool...", BOOL)
declare("implies", "bool bool", BOOL)
declare("eq ne", "any any", _alike(BOOL))
declare("lt le gt ge", "scalar scalar", BOOL)
declare("forall exists", "lambda", _binder(BOOL, "bool"))
declare("ite", "bool any any", lambda _, then, otherwise: common_sort(then, otherwise))

declare("add", "value...", common_sort)
declare("mul", "scalar...", common_sort)
declare("pow", "scalar scalar", _power)
declare("sum", "lambda int int", lambda f, low, high: _body(f, "value", "int").sort)
declare("product", "lambda int int", lambda f, low, high: _body(f, "scalar", "int").sort)
declare("series", "lambda int", _binder(REAL, "scalar", "int"))  # the sum from an index to infinity
declare("inf sup", "lambda lambda", _extremum)  # the value, and membership of the set

declare("derivative", "lambda scalar", lambda f, point: _averaged(_at_point(f, point, "value", "real")))
declare("gradient", "lambda matrix", _gradient)
declare("differentiable", "lambda value", _differentiable)
# The data is one of APPROACHES, and the point itself is left out.
declare("limit", "data lambda scalar", _approach(REAL, "scalar"))
declare("converges grows falls", "data lambda scalar", _approach(BOOL, "scalar"))  # to a number, to ∞, to −∞
declare("eventually", "data lambda value", _approach(BOOL, "bool"))
declare("integral", "lambda scalar scalar", _binder(REAL, "scalar", "real"))
declare("has_integral", "lambda scalar scalar", _binder(BOOL, "scalar", "real"))

declare("scale", "scalar matrix", lambda _, matrix: matrix.sort)
declare("matmul", "matrix...", _matmul)
declare("transpose pinv", "matrix", lambda matrix: matrix_sort(*reversed(matrix.sort.shape)))
declare("inverse", "square", lambda matrix: matrix.sort)
declare("zero", "data", _of_sort)  # the data of these four is the matrix's sort
declare("identity", "data", lambda sort: _sorted_as(sort, len(set(_of_sort(sort).shape)) == 1, "I is square"))
declare("matrix", "data lambda", _comprehension)  # entry (i, j) is f(i)(j)
declare("table", "data scalar...", _table)  # the entries, row by row
declare("entry", "matrix int int", REAL)  # counted from 0
declare("trace det", "square", REAL)
declare("dot", "matrix matrix", _alike(REAL))
declare("norm opnorm rank", "matrix", REAL)  # norm is Euclidean, or Frobenius
declare("invertible symmetric orthogonal positive_definite positive_semidefinite", "square", BOOL)

declare("expect", "value", _averaged, freezes=True)
declare("expect_given", "value bool", _averaged, freezes=True)  # given an event
declare("cond", "value any", _averaged, freezes=True)  # given a variable, or a tuple of them; random
declare("prob", "bool", REAL, freezes=True)
declare("variance", "scalar", REAL, freezes=True)
declare("covariance", "scalar scalar", REAL, freezes=True)
declare("almost_surely", "bool", BOOL, freezes=True)
declare("integrable", "value", BOOL, freezes=True)
declare("independent", "any any", BOOL, freezes=True)
declare("mutual", "lambda", _binder(BOOL, "any", "int"), freezes=True)  # f(i) are independent, over all integers i
declare("same_law", "any any", _alike(BOOL), freezes=True)
