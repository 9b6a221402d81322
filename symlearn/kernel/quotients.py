"""Scalar terms as quotients of polynomials in their atoms, computed by FLINT."""

from functools import reduce
from typing import Any

from .build import in_order
from .errors import TooLarge, check_time, require
from .terms import INT, MAX_BITS, Term

MAX_EXPONENT = 64  # a higher power is an atom
MAX_TERMS = 3000
Quotient = tuple[Any, Any]


def is_rational_operation(term: Term) -> bool:
    if term.op == "pow":
        exponent = term.args[1]
        return exponent.op == "num" and exponent.sort == INT and abs(exponent.data) <= MAX_EXPONENT
    return term.op in ("add", "mul", "num")


class Field:
    """The rational functions of the atoms of some terms."""

    def __init__(self, *terms: Term) -> None:
        import flint

        require(all(term.sort.scalar for term in terms), "a quotient is of scalars")
        found = dict.fromkeys(part for term in terms for part in term.subterms(is_rational_operation))
        self.atoms = in_order(part for part in found if not is_rational_operation(part))
        powers = (part.args for part in found if part.op == "pow" and is_rational_operation(part))
        self.divisors = list(dict.fromkeys(base for base, exponent in powers if exponent.data < 0))
        self._ring = flint.fmpq_mpoly_ctx.get(("x", max(len(self.atoms), 1)), "deglex")
        self._one = self._ring.constant(1)
        generators = zip(self.atoms, self._ring.gens(), strict=False)
        self._values = {atom: (generator, self._one) for atom, generator in generators}

    def quotient(self, term: Term) -> Quotient:
        """Numerator and denominator in lowest terms: the term's value wherever no divisor is 0."""
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def _compute(self, term: Term) -> Quotient:
        if term.op == "num":
            return self._one * term.data.numerator / term.data.denominator, self._one
        if term.op == "add":
            return reduce(_sum, map(self.quotient, term.args))
        if term.op == "mul":
            return reduce(_product, map(self.quotient, term.args))
        top, bottom = self.quotient(term.args[0])
        exponent = int(term.args[1].data)
        require(exponent >= 0 or not top.is_zero(), "a divisor is identically 0")
        factor = (bottom, top) if exponent < 0 else (top, bottom)
        return reduce(_product, [factor] * abs(exponent), (self._one, self._one))


def _sum(a: Quotient, b: Quotient) -> Quotient:
    return _lowest(a[0] * b[1] + b[0] * a[1], a[1] * b[1])


def _product(a: Quotient, b: Quotient) -> Quotient:
    return _lowest(a[0] * b[0], a[1] * b[1])


def _lowest(top: Any, bottom: Any) -> Quotient:
    check_time()
    if max(len(top), len(bottom)) > MAX_TERMS or bottom.total_degree() + top.total_degree() > 8 * MAX_EXPONENT:
        raise TooLarge("the expression has too many terms over a common denominator")
    if any(coefficient.height_bits() > MAX_BITS for coefficient in (*top.coeffs(), *bottom.coeffs())):
        raise TooLarge("a product has too many digits")
    common = top.gcd(bottom) * bottom.leading_coefficient()
    return top / common, bottom / common
