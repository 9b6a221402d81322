"""The normal form of sums and products, of scalars and of matrices.

A polynomial maps a monomial and a word to a coefficient. A monomial is a set of scalar atoms with exponents. A word
is a product of matrix atoms and their transposes; the empty word is the identity, or 1. A 1×1 factor is a scalar, so
it leaves the word as a trace.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from types import MappingProxyType

from .build import ONE, identity, times, total
from .errors import TooLarge, check_time, spend
from .terms import INT, MAX_BITS, Sort, Term, bits, node, num

Monomial = frozenset[tuple[Term, int]]
Word = tuple[Term, ...]
Polynomial = Mapping[tuple[Monomial, Word], Fraction]

MAX_PRODUCTS = 40_000
MAX_EXPONENT = 1000  # a higher power is an atom
_HIGH = 100
UNIT: Monomial = frozenset()


def constant(value: Fraction | int) -> Polynomial:
    return {(UNIT, ()): Fraction(value)} if value else {}


def add(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: dict[tuple[Monomial, Word], Fraction] = {}
    for polynomial in polynomials:
        for key, coefficient in polynomial.items():
            result[key] = result[key] + coefficient if key in result else coefficient
    return {key: coefficient for key, coefficient in result.items() if coefficient}


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    check_time()
    if len(left) * len(right) > MAX_PRODUCTS:
        raise TooLarge("the expression has too many terms once expanded")
    if sum(max(map(bits, factor.values()), default=0) for factor in (left, right)) > MAX_BITS:
        raise TooLarge("a product has too many digits")
    result = []
    for ((m1, w1), c1), ((m2, w2), c2) in product(left.items(), right.items()):
        scalars, word = _reduced(w1 + w2) if w1 and w2 else (UNIT, w1 + w2)
        result.append({(_merged(_merged(m1, m2), scalars), word): c1 * c2})
    return add(result)


def _merged(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return frozenset(exponents.items())


def transposed(word: Word) -> Word:
    return tuple(letter.args[0] if letter.op == "transpose" else letter.T for letter in reversed(word))


def _reduced(word: Word) -> tuple[Monomial, Word]:
    """The word's 1×1 factors, as traces, and what is left of it."""
    sizes = [letter.sort.shape[0] for letter in word] + [word[-1].sort.shape[1]]
    cuts = [k for k, size in enumerate(sizes) if size == ONE]
    if len(cuts) < 2:
        return UNIT, word
    traces = (_trace_atom(word[start:end], rotate=False) for start, end in zip(cuts, cuts[1:], strict=False))
    return reduce(_merged, traces), word[: cuts[0]] + word[cuts[-1] :]


def _trace_atom(word: Word, *, rotate: bool) -> Monomial:
    starts = range(len(word) if rotate else 1)
    spellings = [form[k:] + form[:k] for form in (word, transposed(word)) for k in starts]
    least = min(spellings, key=word_order)
    return frozenset({(node("trace", word_term(least)), 1)})


def _trace(word: Word, size: Term) -> Monomial:
    if not word:
        return UNIT if size == ONE else frozenset({(node("trace", identity(size)), 1)})
    for k, letter in enumerate(word):
        if letter.sort.shape[0] == ONE:
            return _reduced(word[k:] + word[:k])[0]
    return _trace_atom(word, rotate=True)


def expand(term: Term) -> Polynomial:
    """The term as a polynomial. It is shared, and so cannot be changed."""
    if cost := _cost(term):
        spend(cost)
    return _shared(term)


@lru_cache(maxsize=8192)
def _cost(term: Term) -> int:
    """The work of its high powers of sums, which is paid before it is done."""
    exponent = term.args[1].data if term.op == "pow" and term.args[1].op == "num" else 0
    own = int(exponent) ** 3 // 4000 if _HIGH < exponent <= MAX_EXPONENT and term.args[0].op == "add" else 0
    return max([own, *map(_cost, term.args)])


@lru_cache(maxsize=8192)
def _shared(term: Term) -> Polynomial:
    return MappingProxyType(_expanded(term))


def _expanded(term: Term) -> Polynomial:
    op, args = term.op, term.args
    if op in ("num", "identity", "zero"):
        return constant(term.data if op == "num" else int(op == "identity"))
    if op == "add":
        return add(map(_shared, args))
    if op in ("mul", "scale", "matmul"):
        return reduce(multiply, map(_shared, args))
    if op == "transpose":
        return {(monomial, transposed(word)): c for (monomial, word), c in _shared(args[0]).items()}
    if op == "trace":
        size = args[0].sort.shape[0]
        return add({(_merged(monomial, _trace(word, size)), ()): c} for (monomial, word), c in _shared(args[0]).items())
    if op == "pow" and args[1].op == "num" and args[1].sort == INT and abs(args[1].data) <= MAX_EXPONENT:
        return _power(args[0], int(args[1].data))
    return {(frozenset({(term, 1)}), ()) if term.sort.scalar else _reduced((term,)): Fraction(1)}


def _power(base: Term, exponent: int) -> Polynomial:
    """x⁻ᵏ is (x⁻¹)ᵏ, and x⁻¹ is an atom: nothing cancels, as x may be 0."""
    if exponent >= 0:
        factor = _shared(base)
    elif base.op == "num" and base.data:
        factor = constant(1 / base.data)
    else:
        factor = {(frozenset({(base**-1, 1)}), ()): Fraction(1)}
    return reduce(multiply, [factor] * abs(exponent), constant(1))


def word_order(word: Word) -> tuple[object, ...]:
    return len(word), *(letter.order for letter in word)


def word_term(word: Word) -> Term:
    return word[0] if len(word) == 1 else node("matmul", *word)


def factors(monomial: Monomial) -> list[Term]:
    ordered = sorted(monomial, key=lambda pair: pair[0].order)
    return [atom if exponent == 1 else atom**exponent for atom, exponent in ordered]


def collect(polynomial: Polynomial, sort: Sort = INT) -> Term:
    """The one term of this sort that spells the polynomial."""
    summands = []
    for (monomial, word), coefficient in polynomial.items():
        powers = factors(monomial)
        summand = times([num(coefficient), *powers])
        if not sort.scalar:
            matrix = word_term(word) if word else identity(sort.shape[0])
            summand = matrix if summand == ONE else summand * matrix
        summands.append((word_order(word), [factor.order for factor in powers], summand))
    return total([summand for *_, summand in sorted(summands, key=lambda entry: entry[:2])], sort)


def normal_form(term: Term) -> Term:
    if cost := _cost(term):
        spend(cost)
    return _normal_form(term)


@lru_cache(maxsize=8192)
def _normal_form(term: Term) -> Term:
    return collect(_shared(term), term.sort)
