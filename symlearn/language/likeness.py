"""Whether two terms differ only by rearrangements that keep both the value and where there is one."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..kernel.build import flattened
from ..kernel.terms import INT, Term

MAX_BITS = 10_000  # of a power that is worked out
_TOTAL = {"var", "bound", "num", "add", "mul", "scale", "matmul", "transpose", "zero", "identity", "dot", "norm", "exp"}
_UNORDERED = ("and", "or", "max", "min")


class _Monomial(NamedTuple):
    above: frozenset[tuple[Hashable, int]] = frozenset()  # factors with their powers; never cancelled against below
    below: frozenset[tuple[Hashable, int]] = frozenset()
    matrices: tuple[Hashable, ...] = ()


_Form: TypeAlias = frozenset[tuple[_Monomial, Fraction]]


def alike(term: Term, other: Term) -> bool:
    """Whether the term can stand for the other."""
    return term == other or (term.sort.fits(other.sort) and _form(term) == _form(other))


def plainly_total(term: Term) -> bool:
    """Whether the term has a value everywhere, by its operators alone."""
    return all(
        part.op in _TOTAL or (part.op == "pow" and (_literal_integer(part.args[1]) or 0) > 0)
        for part in term.subterms()
    )


def _literal_integer(term: Term) -> int | None:
    return int(term.data) if term.op == "num" and term.sort == INT else None


@lru_cache(maxsize=4096)
def _form(term: Term) -> _Form:
    """The term as a linear combination of monomials."""
    op, args = term.op, term.args
    if op in ("num", "zero"):
        return frozenset([(_Monomial(), term.data)] if op == "num" and term.data else [])
    if op == "add":
        return _collected((pair for arg in args for pair in _form(arg)), term)
    if op in ("mul", "scale", "matmul"):
        return _product(term)
    if op == "pow" and args[1].op == "num" and args[1].data:
        return _power(args[0], args[1].data)
    if op in _UNORDERED:
        return _atom((op, frozenset(map(_form, flattened(term, op)))), term)
    parts = [(_form(arg), arg.sort.shape) for arg in args]
    return _atom((op, term.data, frozenset(parts) if op in ("eq", "ne") else tuple(parts)), term)


def _single(key: Hashable, matrix: bool) -> _Monomial:
    return _Monomial(matrices=(key,)) if matrix else _Monomial(above=frozenset([(key, 1)]))


def _atom(key: Hashable, term: Term) -> _Form:
    return frozenset([(_single(key, term.sort.kind == "matrix"), Fraction(1))])


def _collected(pairs: Iterable[tuple[_Monomial, Fraction]], term: Term) -> _Form:
    """A monomial that cancels is kept, times zero, unless it surely has a value."""
    sums: dict[_Monomial, Fraction] = {}
    for monomial, coefficient in pairs:
        sums[monomial] = sums.get(monomial, Fraction(0)) + coefficient
    return frozenset((m, c) for m, c in sums.items() if c or not (m == _Monomial() or plainly_total(term)))


def _factored(term: Term) -> tuple[_Monomial, Fraction]:
    """The term as one monomial times a number. A sum is a single factor, scaled in a standard way."""
    form = _form(term)
    if len(form) == 1:
        return next(iter(form))
    scale = min(form, key=lambda pair: hash(pair[0]))[1] if form else Fraction(0)
    if not form and term.sort.scalar:
        return _Monomial(), scale
    scale = scale or Fraction(1)
    return _single(("add", frozenset((m, c / scale) for m, c in form), term.sort.shape), not term.sort.scalar), scale


def _product(term: Term) -> _Form:
    above: Counter[Hashable] = Counter()
    below: Counter[Hashable] = Counter()
    matrices: list[Hashable] = []
    scale = Fraction(1)
    for monomial, coefficient in map(_factored, term.args):
        above.update(dict(monomial.above))
        below.update(dict(monomial.below))
        matrices += monomial.matrices
        scale *= coefficient
    lone = [*above.elements(), *matrices] if above.total() < 2 and not below else []
    if len(lone) == 1 and isinstance(lone[0], tuple) and lone[0][0] == "add":
        return _collected(((m, c * scale) for m, c in lone[0][1]), term)
    return _collected([(_Monomial(frozenset(above.items()), frozenset(below.items()), tuple(matrices)), scale)], term)


def _power(base: Term, exponent: Fraction) -> _Form:
    monomial, scale = _factored(base)
    times = abs(exponent.numerator)
    bits = times * max(scale.numerator.bit_length(), scale.denominator.bit_length())
    if exponent.denominator != 1 or bits > MAX_BITS or (exponent < 0 and (monomial.below or not scale)):
        monomial, scale, times = _single(("pow", _form(base), abs(exponent)), False), Fraction(1), 1
    above, below = (frozenset((key, count * times) for key, count in side) for side in monomial[:2])
    if exponent < 0:
        return frozenset([(_Monomial(below, above), scale**-times)])
    return frozenset([(_Monomial(above, below), scale**times)])
