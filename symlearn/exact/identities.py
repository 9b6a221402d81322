"""Exact equality of irrational numbers, by a normal form: a quotient of sums of products of powers of atoms.

Each rewriting is an identity, so a form that cancels is zero. Nothing is concluded from one that does not.
An atom is an integer above 1, or a tuple: ("exp", monomial), ("base", a positive polynomial), or anything opaque.
"""

import math
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpz

from .signals import Undecided, charge

Monomial: TypeAlias = frozenset[tuple[Any, Fraction]]
Polynomial: TypeAlias = frozenset[tuple[Monomial, Fraction]]
Form: TypeAlias = tuple[Polynomial, Polynomial]

MAX_TERMS, MAX_EXPONENT, MAX_BITS = 400, 64, 512
_ONE = Fraction(1)
_UNIT: Polynomial = frozenset({(frozenset(), _ONE)})


def _collect(pairs: Iterable[tuple[Any, Fraction]]) -> frozenset[tuple[Any, Fraction]]:
    totals: dict[Any, Fraction] = {}
    for key, amount in pairs:
        amount = totals[key] = totals[key] + amount if key in totals else amount
        if amount.numerator.bit_length() + amount.denominator.bit_length() > 4 * MAX_BITS:
            raise Undecided("a coefficient is too long")
    return frozenset(pair for pair in totals.items() if pair[1])


def _term(coefficient: Fraction, powers: Iterable[tuple[Any, Fraction]]) -> Polynomial:
    """The product, with whole powers of integers and of bases multiplied out."""
    charge(12)
    kept, bases = [], []
    for atom, exponent in _collect(powers):
        whole = math.floor(exponent) if isinstance(atom, int) or (atom[0] == "base" and exponent > 0) else 0
        if abs(whole) > MAX_EXPONENT:
            raise Undecided("a power is too large to expand")
        if isinstance(atom, int):
            coefficient *= Fraction(atom) ** whole
        else:
            bases += [atom[1]] * whole
        kept.append((atom, exponent - whole))
    return reduce(_times, bases, _collect([(_collect(kept), coefficient)]))


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if _UNIT in (left, right):
        return right if left == _UNIT else left
    if len(left) * len(right) > MAX_TERMS:
        raise Undecided("a product is too large to expand")
    return _collect(part for m, a in left for n, b in right for part in _term(a * b, [*m, *n]))


def constant(value: Fraction) -> Form:
    return _term(value, []), _UNIT


def opaque(*key: Hashable) -> Form:
    return _term(_ONE, [(("opaque", *key), _ONE)]), _UNIT


def add(x: Form, y: Form) -> Form:
    charge(len(x[0]) + len(y[0]))
    if x[1] == y[1]:
        return _collect([*x[0], *y[0]]), x[1]
    return _collect([*_times(x[0], y[1]), *_times(y[0], x[1])]), _times(x[1], y[1])


def mul(x: Form, y: Form) -> Form:
    return _times(x[0], y[0]), _times(x[1], y[1])


def _plainly_positive(polynomial: Polynomial) -> bool:
    atoms = (atom for monomial, _ in polynomial for atom, _ in monomial)
    kinds = all(isinstance(atom, int) or atom[0] in ("exp", "base", "quotient") for atom in atoms)
    return kinds and all(coefficient > 0 for _, coefficient in polynomial)


def _positive_factors(x: Form) -> list[tuple[Any, Fraction]]:
    """A positive number as a product of powers of positive atoms."""
    top, bottom = x
    if bottom != _UNIT:
        if not _plainly_positive(bottom):
            return [(("quotient", x), _ONE)]
        return [*_positive_factors((top, _UNIT)), *((atom, -k) for atom, k in _positive_factors((bottom, _UNIT)))]
    size = max(abs(coefficient) for _, coefficient in top)
    if (size.numerator * size.denominator).bit_length() > MAX_BITS:
        return [(("base", top), _ONE)]
    parts = [(size.numerator, _ONE), (size.denominator, -_ONE)]
    primes = [(int(p), side * int(k)) for whole, side in parts for p, k in fmpz(whole).factor_smooth(12)]
    if len(top) == 1 and _plainly_positive(top):
        return [*next(iter(top))[0], *primes]
    # With the size and the least power of each exponential taken out, 1 + eˣ and 1 + e⁻ˣ have one base.
    rows = [dict(monomial) for monomial, _ in top]
    exponentials = {atom for row in rows for atom in row if isinstance(atom, tuple) and atom[0] == "exp"}
    common = [(atom, min(row.get(atom, 0 * _ONE) for row in rows)) for atom in exponentials]
    return [*primes, *common, (("base", _times(top, _term(1 / size, [(atom, -k) for atom, k in common]))), _ONE)]


def power(x: Form, exponent: Fraction) -> Form:
    """The base is nonzero, and positive unless the exponent is an integer."""
    if exponent.denominator > 1:
        return _term(_ONE, [(atom, k * exponent) for atom, k in _positive_factors(x)]), _UNIT
    if abs(exponent) > MAX_EXPONENT:
        return opaque("pow", x, exponent)
    if exponent < 0 and len(x[0]) == 1:
        ((monomial, coefficient),) = x[0]
        x = _times(x[1], _term(1 / coefficient, [(atom, -k) for atom, k in monomial])), _UNIT
    elif exponent < 0:
        x = x[1], x[0]
    return reduce(mul, [x] * abs(int(exponent)), (_UNIT, _UNIT))


def log(x: Form) -> Form:
    def of(atom: Any) -> Monomial:
        return atom[1] if isinstance(atom, tuple) and atom[0] == "exp" else frozenset({(("log", atom), _ONE)})

    return _collect((of(atom), exponent) for atom, exponent in _positive_factors(x)), _UNIT


def exp(x: Form) -> Form:
    def of(monomial: Monomial) -> Any:
        atom, exponent = next(iter(monomial)) if len(monomial) == 1 else (0, _ONE)
        return atom[1] if isinstance(atom, tuple) and atom[0] == "log" and exponent == 1 else ("exp", monomial)

    if x[1] != _UNIT:
        return opaque("exp", x)
    return _term(_ONE, [(of(monomial), coefficient) for monomial, coefficient in x[0]]), _UNIT
