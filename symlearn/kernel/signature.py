"""How an operator is declared, and the operators of the logic and of arithmetic. The rest are in the theories."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from .errors import ShapeError, SortError, require
from .terms import BOOL, INT, REAL, Operator, Sort, Term, _operators, function_sort, matrix_sort, node

ORDERS = ("lt", "le", "gt", "ge")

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


def declare(names: str, kinds: str, result: Sort | Callable[..., Sort], **record: Any) -> None:
    """Add operators. A last kind `x...` repeats. The keywords are the other fields of an `Operator`."""
    wanted = kinds.removeprefix("data").removesuffix("...").split()
    has_data, repeated = kinds.startswith("data"), wanted[-1:] * kinds.endswith("...")

    def operator(op: str) -> Operator:
        def infer(data: Any, *args: Term) -> Sort:
            each = wanted if len(args) == len(wanted) else wanted + repeated * (len(args) - len(wanted))
            if len(args) != len(each) or (data is not None) != has_data:
                raise SortError(f"{op} takes: {kinds}")
            for place, arg in enumerate(args):
                if each[place] != "any" and not _KINDS[each[place]][1](arg):
                    expect_kind(op, each[place], arg)
            if isinstance(result, Sort):
                return result
            return result(*args) if data is None else result(data, *args)

        return Operator(infer, kinds, **record)

    require(_operators.keys().isdisjoint(names.split()), "an operator is declared once")
    _operators.update({op: operator(op) for op in names.split()})


def sorted_as(sort: Sort, fits: bool, complaint: str, *details: object) -> Sort:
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


def alike(result: Sort) -> Callable[..., Sort]:
    def infer(*terms: Term) -> Sort:
        common_sort(*terms)
        return result

    return infer


def averaged(term: Term, *_: Term) -> Sort:
    """The sort of a mean or a slope of the term."""
    return REAL if term.sort.scalar else term.sort


def body_of(function: Term, kind: str, *domains: str) -> Term:
    """The body of a binder, which must be of this kind and bind a variable of one of these kinds."""
    expect_kind("the binder", kind, function.args[0])
    if domains and function.data.kind not in domains:
        raise SortError(f"the bound variable must be {' or '.join(domains)}, but is a {function.data}")
    return function.args[0]


def binder(result: Sort, kind: str, *domains: str) -> Callable[..., Sort]:
    def infer(function: Term, *_: Term) -> Sort:
        body_of(function, kind, *domains)
        return result

    return infer


def _apply(function: Term, argument: Term) -> Sort:
    domain, result = function.sort.parts
    return sorted_as(result, argument.sort.fits(domain), "the argument must be a {}, not a {}", domain, argument.sort)


def _matmul(*factors: Term) -> Sort:
    for left, right in pairwise(factors):
        if left.sort.shape[1] != right.sort.shape[0]:
            raise ShapeError("cannot multiply {}, a {}, by {}, a {}", left, left.sort, right, right.sort)
    return matrix_sort(factors[0].sort.shape[0], factors[-1].sort.shape[1])


def transposed_sort(matrix: Term) -> Sort:
    return matrix_sort(*reversed(matrix.sort.shape))


def of_matrix_sort(sort: Sort, *_: Term) -> Sort:
    return sorted_as(sort, type(sort) is Sort and sort.kind == "matrix", "a {} is no matrix", sort)


def body_at(function: Term, point: Term, kind: str, *domains: str) -> Term:
    """As `body_of`, for a binder that also takes a point of its domain."""
    _apply(function, point)
    return body_of(function, kind, *domains)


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
    return sorted_as(sort, index >= 0, "a de Bruijn index is not negative")


def _component(whole: Term, place: Term) -> Sort:
    if whole.sort.kind != "tuple" or place.op != "num" or not 0 <= place.data < len(whole.sort.parts):
        raise SortError("{} is a {}, and has no component {}", whole, whole.sort, place)
    return whole.sort.parts[int(place.data)]


def _named(labels: Any, meaning: Term, *_: Term) -> Sort:
    _exactly(labels, *[str] * len(labels))
    return meaning.sort


declare("var", "data", lambda data: _exactly(data, str, Sort, bool)[1])  # (name, sort, random)
declare("bound", "data", _bound)  # (de Bruijn index, sort)
declare("num", "data", _number)
declare("lambda", "data any", lambda sort, body: function_sort(_exactly((sort,), Sort)[0], body.sort))
declare("apply", "function any", _apply, transparent=True)
declare("tuple", "any...", lambda *parts: Sort("tuple", parts=tuple(part.sort for part in parts)))
declare("component", "any int", _component, definition=lambda x, k: x.args[int(k.data)] if x.op == "tuple" else None)
# It means its first argument. The data (a tuple of strings) and the other arguments say how it was written.
declare("named", "data any...", _named, definition=lambda _, meaning, *__: meaning, transparent=True)

declare("true false", "", BOOL)
declare("not", "bool", BOOL)
declare("and or", "bool...", BOOL)
declare("implies", "bool bool", BOOL)
declare("eq", "any any", alike(BOOL))
declare("ne", "any any", alike(BOOL), definition=lambda x, y: ~node("eq", x, y))
declare("lt le", "scalar scalar", BOOL)
declare("gt", "scalar scalar", BOOL, definition=lambda x, y: y < x)
declare("ge", "scalar scalar", BOOL, definition=lambda x, y: y <= x)
declare("forall exists", "lambda", binder(BOOL, "bool"))
declare("ite", "bool any any", lambda _, then, otherwise: common_sort(then, otherwise))

declare("add", "value...", common_sort)
declare("mul", "scalar...", common_sort)


declare("scale", "scalar matrix", lambda _, matrix: matrix.sort)
declare("matmul", "matrix...", _matmul)
declare("transpose", "matrix", transposed_sort)
declare("trace", "square", REAL)
declare("zero", "data", of_matrix_sort)  # the data is the matrix's sort
declare("identity", "data", lambda sort: sorted_as(sort, len(set(of_matrix_sort(sort).shape)) == 1, "I is square"))

declare("almost_surely", "bool", BOOL, freezes=True)
declare("integrable", "value", BOOL, freezes=True)
