"""Ways to look at terms as polynomials. These only propose; the kernel checks what is made of them."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..kernel.binding import transform
from ..kernel.build import ONE, ZERO, times, total
from ..kernel.polynomials import MAX_EXPONENT, Monomial, Word, collect, expand, factors, normal_form
from ..kernel.quotients import Field
from ..kernel.smt import MAX_EXPONENT as MAX_SOLVER_EXPONENT
from ..kernel.terms import BOOL, INT, Term, num
from ..theories.functions import FUNCTIONS
from .derived_rules import Stuck, attempt

Factors = list[tuple[Term, int]]
Moving = Callable[[Term], bool]
RING_OPERATORS = ("add", "mul", "scale", "matmul", "transpose", "trace", "num", "zero", "identity")
CONNECTIVES = ("and", "or", "not", "implies", "true", "false")
PIECEWISE = ("ite", "abs", "max", "min", "sign", "indicator")
# The functions that have a slope of their own. Any other is piecewise, defined by these, or integer-valued.
SMOOTH = tuple(name for name, function in FUNCTIONS.items() if function.slope)
_OVER_OUTCOMES = ("expect", "cond", "prob", "variance", "covariance", "expect_given", "almost_surely", "integrable")


def is_random(term: Term) -> bool:
    return term.random


def mentions(name: Term) -> Moving:
    return lambda term: name in term.free


def sizes_of(variables: Iterable[Term]) -> frozenset[Term]:
    """The letters in the shapes of these variables."""
    return frozenset[Term]().union(*(name.sort.free for name in variables))


def operands(term: Term, op: str) -> tuple[Term, ...]:
    """The term as a sum or product of this operator, perhaps of one part."""
    return term.args if term.op == op else (term,)


def letters(trace: Term) -> Word:
    return operands(trace.args[0], "matmul")


def whole_exponent(term: Term) -> int | None:
    """The exponent, if the term is a power with a literal integer one."""
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].sort == INT:
        return int(term.args[1].data) if abs(term.args[1].data) <= MAX_EXPONENT else None
    return None


def is_reciprocal(term: Term) -> bool:
    return whole_exponent(term) == -1


def root_degree(term: Term) -> int | None:
    is_root = term.op == "pow" and term.args[1].op == "num" and term.args[1].sort != INT
    return int(term.args[1].data.denominator) if is_root and term.args[1].data.numerator == 1 else None


def is_ring_operation(term: Term) -> bool:
    exponent = whole_exponent(term)
    return term.op in RING_OPERATORS or (exponent is not None and exponent >= 0)


def is_comparison(term: Term) -> bool:
    return term.op in ("le", "lt", "eq") and term.args[0].sort.scalar


def _seen_through(term: Term) -> bool:
    if term.op == "eq":
        return term.args[0].sort.scalar or term.args[0].sort == BOOL
    exponent = whole_exponent(term)
    transparent = term.op in (*CONNECTIVES, *PIECEWISE, "le", "lt", "add", "mul", "num")
    return transparent or (exponent is not None and abs(exponent) <= MAX_SOLVER_EXPONENT)


@lru_cache(maxsize=2048)
def atoms(term: Term) -> tuple[Term, ...]:
    """The subterms that arithmetic takes as unknowns."""
    return tuple(part for part in term.subterms(_seen_through) if not _seen_through(part))


@lru_cache(maxsize=4096)
def operators(term: Term) -> frozenset[str]:
    return frozenset(part.op for part in term.subterms())


def whole_subterms(*terms: Term) -> list[Term]:
    """The subterms outside all binders and expectations."""

    def enter(part: Term) -> bool:
        return part.op != "lambda" and part.op not in _OVER_OUTCOMES

    return list(dict.fromkeys(part for term in terms for part in term.subterms(enter)))


def replace(term: Term, changes: dict[Term, Term]) -> Term:
    """Put terms for subterms, outside expectations if they are random."""

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        return changes[part] if part in changes and not (frozen and part.random) else None

    return transform(term, visit)


def gap(relation: Term) -> Term:
    """The right side less the left, in normal form."""
    return normal_form(relation.args[1] - relation.args[0])


def monomials(term: Term) -> Iterator[tuple[Fraction, Factors]]:
    """The coefficient and the powers of atoms in each scalar monomial."""
    for (monomial, _), coefficient in expand(normal_form(term)).items():
        yield coefficient, sorted(monomial, key=lambda pair: pair[0].order)


def product(powers: Iterable[tuple[Term, int | Fraction]]) -> Term:
    return times(base if exponent == 1 else base**exponent for base, exponent in powers)


def split(term: Term, moving: Moving) -> dict[Term, Term]:
    """A scalar as a combination of monomials in the moving atoms, 1 among them, with their coefficients."""
    groups: dict[Term, dict[tuple[Monomial, Word], Fraction]] = {}
    for (monomial, word), coefficient in expand(normal_form(term)).items():
        varying = frozenset(pair for pair in monomial if moving(pair[0]))
        groups.setdefault(times(factors(varying)), {})[monomial - varying, word] = coefficient
    return {key: collect(group) for key, group in groups.items()}


def by_word(matrix: Term) -> dict[Word, Term]:
    """A matrix in normal form as its words and their scalar coefficients."""
    groups: dict[Word, dict[tuple[Monomial, Word], Fraction]] = {}
    for (monomial, word), coefficient in expand(matrix).items():
        groups.setdefault(word, {})[monomial, ()] = coefficient
    return {word: collect(group) for word, group in groups.items()}


def separate(term: Term, moving: Moving) -> tuple[Term, Term]:
    """The part of a scalar that moves, and the rest."""
    groups = split(term, moving)
    rest = groups.pop(ONE, ZERO)
    return normal_form(total(coefficient * key for key, coefficient in groups.items())), rest


def linear_in(term: Term, atom: Term) -> tuple[Term, Term]:
    """a and b, for a scalar that is a·atom + b."""
    groups = split(term, lambda part: part == atom or (atom.op == "var" and atom in part.free))
    if atom not in groups or not set(groups) <= {atom, ONE}:
        raise Stuck
    return groups[atom], groups.get(ONE, ZERO)


def _spelled(field: Field, polynomial: Any) -> Term:
    summands = []
    for exponents, coefficient in polynomial.terms():
        powers = [(atom, int(k)) for atom, k in zip(field.atoms, exponents, strict=False) if k]
        summands.append(num(Fraction(int(coefficient.p), int(coefficient.q))) * product(powers))
    return normal_form(total(summands))


def primitive(term: Term) -> tuple[Fraction, Term]:
    """A rational, times a polynomial with coprime integer coefficients of which the last is positive."""
    coefficients = list(expand(normal_form(term)).values())
    if not coefficients:
        return Fraction(1), term
    content = Fraction(math.gcd(*(c.numerator for c in coefficients)), math.lcm(*(c.denominator for c in coefficients)))
    content = content if coefficients[-1] > 0 else -content
    return content, normal_form(num(1 / content) * term)


@lru_cache(maxsize=1024)
def factorise(term: Term) -> tuple[Fraction, Factors]:
    """A scalar as a rational times powers of irreducible polynomials in its atoms."""
    field = Field(term)
    content, powers = Fraction(1), []
    for polynomial, direction in zip(field.quotient(term), (1, -1), strict=True):
        unit, irreducibles = polynomial.factor()
        content *= Fraction(int(unit.p), int(unit.q)) ** direction
        for irreducible, multiplicity in irreducibles:
            scale, factor = primitive(_spelled(field, irreducible))
            content *= scale ** (direction * multiplicity)
            powers.append((factor, direction * int(multiplicity)))
    return content, sorted(powers, key=lambda pair: pair[0].order)


def irreducibles(term: Term) -> Factors:
    """The factors that `factorise` gives, and none if it cannot."""
    return (attempt(factorise, term) or (0, []))[1]


@lru_cache(maxsize=1024)
def lowest_terms(term: Term) -> tuple[Term, Term]:
    """Numerator and denominator."""
    field = Field(term)
    top, bottom = field.quotient(term)
    return _spelled(field, top), _spelled(field, bottom)


def solve_linear(term: Term, atom: Term) -> Term:
    """The value of the atom at which the scalar is 0, if its numerator is linear in the atom."""
    slope, rest = linear_in(lowest_terms(term)[0], atom)
    top, bottom = lowest_terms(-rest / slope)
    return top if bottom == ONE else top / bottom


def opaque(*terms: Term) -> list[Term]:
    """Those of the terms that arithmetic can be told not to look inside."""
    return [term for term in terms if term.op != "num"]
