"""Users' numbers, arrays and functions, checked and put in the form that evaluation takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from ...kernel.terms import Sort, Term, matrix_sort
from ...multiprecision import called_precisely, mp
from ..arrays.arithmetic import Floats, Value, only_where
from ..arrays.scope import Scope, World, widened
from ..arrays.sets import Listed
from ..errors import BadValue, NotComputable
from ..formulas import is_vector


class ReadsIndexZero(BadValue):
    """A sequence that was counted from 1 is read at 0."""

    def __init__(self, name: Term) -> None:
        super().__init__(f"{name}[0] is read, but the terms of a sequence count from 1")
        self.name = name


def name_of(key: object) -> str:
    if isinstance(key, Term | str):
        return str(key)
    if isinstance(key, sp.Dummy):
        return f"{key.name}_{key.dummy_index}"
    return str(getattr(key, "name", key))


def entries(given: Any, what: str) -> list[tuple[Any, Any]]:
    """Of a mapping, a data frame or None."""
    if given is not None and not hasattr(given, "items"):
        raise BadValue(f"{what} must map symbols or names to what they stand for, but is a {type(given).__name__}")
    return [] if given is None else list(given.items())


def by_name(given: Any, what: str) -> dict[str, Any]:
    return {name_of(key): value for key, value in entries(given, what)}


def _exact(x: Any, numbers: Floats) -> Value:
    """A float by itself is the decimal that it prints as."""
    if isinstance(x, sp.Basic):
        return numbers.number(Fraction(int(x.p), int(x.q))) if x.is_Rational else x._to_mpmath(mp.prec)
    if isinstance(x, float):
        return numbers.number(Fraction(str(x)))
    return numbers.number(Fraction(x) if isinstance(x, int | Decimal) else x)


def real_array(name: object, given: Any, numbers: Floats) -> Value:
    """Finite real numbers. Floats in an array are the binary numbers that they are."""
    try:
        array = np.asarray(given.tolist() if isinstance(given, sp.MatrixBase) else given)
        if hasattr(given, "filled") and np.ma.is_masked(given):
            array = given.astype(float).filled(np.nan)
        if array.dtype.kind not in "biufO":
            raise TypeError
        plain = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise BadValue(f"{name} must be a real number or a rectangular array of them, not {given!r:.60}") from None
    if not np.isfinite(plain).all():
        at = tuple(map(int, np.argwhere(~np.isfinite(plain))[0]))
        where = f" at position {', '.join(map(str, at))}" if at else ""
        raise BadValue(f"{name} holds {plain[at]}{where}: data must be finite, so drop or fill in that entry")
    if not numbers.precise:
        return plain[()]
    if array.ndim and array.dtype.kind != "O":
        return numbers.convert(array)
    return np.frompyfunc(lambda x: _exact(x, numbers), 1, 1)(array.astype(object))


def read_array(name: Term, sort: Sort, given: Any, numbers: Floats, leading: int = 0) -> Value:
    array = real_array(name, given, numbers if sort.kind != "bool" else Floats())
    if sort.kind == "int" and np.any(array % 1 != 0):
        raise BadValue(f"{name} is an integer, but was given {given!r:.60}")
    if sort.shape and np.ndim(array) < 2 + leading:
        columns, rows = (size.op == "num" and size.data == 1 for size in reversed(sort.shape))
        if np.ndim(array) != 1 + leading or not (columns or rows):
            raise BadValue(f"{name} needs the shape of a {sort}, but was given the shape {np.shape(array)}")
        return array[..., None] if columns else array[..., None, :]
    return array


@dataclass(frozen=True, eq=False)
class Data:
    """The terms of a sequence."""

    name: Term
    terms: Value
    first: int = 1
    earlier: tuple[Value, ...] = ()  # the indices that have come, if it takes two

    def __call__(self, scope: Scope, index: Value) -> Value:
        indices = (*self.earlier, np.asarray(index, float) - self.first)
        result = self.name.sort.parts[1]
        if len(indices) < self.terms.ndim - len(result.shape):
            return replace(self, earlier=indices)
        if self.first and any(np.any(at == -1) for at in indices):
            raise ReadsIndexZero(self.name)
        fits = [(at >= 0) & (at < length) for at, length in zip(indices, self.terms.shape, strict=False)]
        inside = reduce(np.logical_and, fits)
        found = self.terms[tuple(np.where(inside, at, 0).astype(int) for at in indices)]
        return only_where(widened(inside, result), found)


def _as_arrays(value: Value, sort: Sort) -> list[tuple[Value, Sort]]:
    """A list of numbers is a vector, and one of vectors has them as rows. A list of pairs is two arguments."""
    if sort.kind != "list":
        return [(value, sort)]
    (member,) = sort.parts
    if member.kind == "tuple":
        columns = [([x[k] for x in value], Sort("list", parts=(part,))) for k, part in enumerate(member.parts)]
        return [array for column in columns for array in _as_arrays(*column)]
    if not (value and (member.scalar or is_vector(member))):
        raise NotComputable("a Python function is given only a list of numbers or vectors that is not empty")
    rows = np.stack(np.broadcast_arrays(*(np.asarray(x)[..., None] if member.scalar else x[..., 0] for x in value)), -2)
    return [(rows, matrix_sort(len(value), 1 if member.scalar else member.shape[0]))]


@dataclass(frozen=True, eq=False)
class Foreign:
    """A user's function of arrays, with vectors along the last axis. It is called once all its arguments have come."""

    name: Term
    function: Callable[..., Any]
    sort: Sort
    earlier: tuple[tuple[Value, Sort], ...] = ()

    def __call__(self, scope: Scope, argument: Value) -> Value:
        domain, result = self.sort.parts
        parts = zip(argument, domain.parts, strict=True) if domain.kind == "tuple" else [(argument, domain)]
        arguments = (*self.earlier, *(array for part in parts for array in _as_arrays(*part)))
        if result.kind == "function":
            return replace(self, sort=result, earlier=arguments)
        returned = self._called([x[..., 0] if is_vector(sort) else x for x, sort in arguments], scope.numbers)
        try:
            if np.iscomplexobj(returned) or returned is None:
                raise TypeError
            found = np.asarray(returned, object if scope.numbers.precise else float)
            found = found[..., None] if is_vector(result) else found
            cases = np.broadcast_shapes(*(_cases(x, sort) for x, sort in arguments))
            np.broadcast_to(np.empty(_cases(found, result)), cases)
        except (TypeError, ValueError):
            shapes = ", ".join(str(np.shape(x)[: -1 if is_vector(sort) else None]) for x, sort in arguments)
            raise BadValue(
                f"the function for {self.name} must give a {result} for each case along the leading axes of its "
                f"arguments, but for the shapes {shapes} it gave {returned!r:.60}"
            ) from None
        return found[()]

    def _called(self, arguments: list[Value], numbers: Floats) -> Any:
        if not numbers.precise:
            return self.function(*arguments)
        try:
            return called_precisely(self.function, arguments)
        except TypeError as error:
            raise BadValue(f"with digits=, the function for {self.name} must take mpmath numbers: {error}") from error


def _cases(value: Value, sort: Sort) -> tuple[int, ...]:
    """The lengths of the axes that run over cases."""
    return np.shape(value)[: np.ndim(value) - len(sort.shape)]


def read_values(variables: Iterable[Term], given: Mapping[str, Any], numbers: Floats) -> dict[Term, Value]:
    """Values for the variables that have one, and for the sizes that the shapes of those tell."""
    values: dict[Term, Value] = {}
    shapes: list[tuple[Term, Sort, tuple[int, ...]]] = []
    for name in (name for name in variables if str(name) in given):
        sort, value = name.sort, given[str(name)]
        if sort.kind != "function":
            values[name] = read_array(name, sort, value, numbers)
            shapes.append((name, sort, np.shape(values[name])[-2:]))
        elif sort.parts[1].kind == "bool" and isinstance(value, set | frozenset | range | sp.FiniteSet):
            values[name] = Listed(tuple(read_array(name, sort.parts[0], x, numbers) for x in value), sort.parts[0])
        elif callable(value):
            values[name] = Foreign(name, value, sort)
        else:
            values[name] = _sequence(name, value, numbers)
            shapes.append((name, sort.parts[1], values[name].terms.shape[-2:]))
    require_shapes([entry for entry in shapes if entry[1].shape], values)
    return values


def _sequence(name: Term, given: Any, numbers: Floats) -> Data:
    domain, result = name.sort.parts
    indices = 1 + (result.kind == "function")
    if domain.kind != "int" or (indices == 2 and not (result.parts[0].kind == "int" and result.parts[1].scalar)):
        raise BadValue(f"{name} is a function: give it a Python function of arrays, not {given!r:.60}")
    terms = read_array(name, result if indices == 1 else result.parts[1], given, numbers, leading=1)
    if np.ndim(terms) != indices + len(result.shape) or not len(terms):
        raise BadValue(f"{name} is a sequence, and needs one entry for each index, not the shape {np.shape(terms)}")
    return Data(name, terms)


def require_shapes(shapes: list[tuple[Term, Sort, tuple[int, ...]]], values: dict[Term, Value]) -> None:
    """Give values to the sizes, from the shapes of the arrays."""
    for _, sort, shape in shapes:
        for size, length in zip(sort.shape, shape, strict=True):
            if size.op == "var":
                values.setdefault(size, np.float64(length))
    scope = Scope(World(values, Floats()))
    for name, sort, shape in shapes:
        if sort.free <= values.keys() and (wanted := tuple(map(scope.integer, sort.shape))) != shape:
            raise BadValue(f"{name} is a {sort}, so here its shape must be {wanted}, but it is {shape}")
        if 0 in shape:
            raise BadValue(f"{name} is empty: a matrix needs at least one row and one column")
