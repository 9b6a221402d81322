"""A monomial in normal form, seen as powers of bases times an exponential."""

from typing import NamedTuple

from ...kernel.build import ONE, ZERO, exp
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, num
from ..algebra import mentions, monomials, split
from ..derived_rules import need


class Shape(NamedTuple):
    """constant · Π base^power · exp(Σ coefficient · part), in which each base and part depends on x."""

    constant: Term
    powers: dict[Term, Term]
    exponent: dict[Term, Term]


def shape(monomial: Term, x: Term) -> Shape:
    found = list(monomials(monomial))
    need(len(found) == 1)
    (coefficient, factors), powers, exponent = found[0], dict[Term, Term](), {}
    constant = num(coefficient)

    def multiply(base: Term, power: Term) -> None:
        if base.op == "pow" and x not in base.args[1].free:
            multiply(base.args[0], base.args[1] * power)
        else:
            powers[base] = normal_form(powers.get(base, ZERO) + power)

    for atom, k in factors:
        if x not in atom.free:
            constant *= atom**k
        elif atom.op != "exp":
            multiply(atom, num(k))
        else:
            for part, weight in split(k * atom.args[0], mentions(x)).items():
                if part == ONE:
                    constant *= exp(weight)
                elif part.op == "log":
                    multiply(part.args[0], weight)
                else:
                    exponent[part] = weight
    return Shape(constant, powers, exponent)


def polynomial(term: Term, x: Term) -> list[Term] | None:
    """The coefficients, lowest first, if the term is a polynomial in x."""
    found = {natural_power(part, x): weight for part, weight in split(term, mentions(x)).items()}
    return None if -1 in found else [found.get(k, ZERO) for k in range(max(found, default=0) + 1)]


def natural_power(term: Term, x: Term) -> int:
    """The k of xᵏ, or else −1."""
    if term.op == "pow" and term.args[0] == x:
        return natural(term.args[1])
    return 0 if term == ONE else 1 if term == x else -1


def natural(term: Term) -> int:
    """Its value if it is a natural number, or else −1."""
    return int(term.data) if term.op == "num" and term.data.denominator == 1 and term.data >= 0 else -1
