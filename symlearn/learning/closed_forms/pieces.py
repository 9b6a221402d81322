"""An interval, cut where an expression changes its formula."""

from collections.abc import Iterator
from functools import cmp_to_key
from typing import NamedTuple

import sympy as sp

from ...checking.errors import CannotCompute
from ...language.kinds import Expression
from .forms import hiding, in_lowest_terms
from .parameters import Parameters


class Piece(NamedTuple):
    low: Expression
    high: Expression
    formula: Expression


def _innermost(expr: Expression) -> Expression | None:
    relations = (part for part in sp.postorder_traversal(expr) if part.is_Relational)
    return next(relations, None)


def _knowing(expr: Expression, relation: Expression, truth: bool) -> Expression:
    return expr.xreplace({relation: sp.true if truth else sp.false})


def settled(expr: Expression, known: Parameters) -> Expression:
    """With each comparison decided."""
    while (relation := _innermost(expr)) is not None:
        expr = _knowing(expr, relation, known.holds(relation))
    return expr


def at_most(a: Expression, b: Expression, known: Parameters) -> bool:
    if a.is_infinite or b.is_infinite:
        return bool(a == -sp.oo or b == sp.oo)
    return known.holds(a - b <= 0)


def ordered(points: list[Expression], known: Parameters) -> list[Expression]:
    """Ascending. Two that are written differently may be equal at some values of the parameters."""
    return sorted(dict.fromkeys(points), key=cmp_to_key(lambda a, b: -1 if at_most(a, b, known) else 1))


def pieces(expr: Expression, x: Expression, low: Expression, high: Expression, known: Parameters) -> Iterator[Piece]:
    """From left to right. What happens at the cuts themselves is left out."""
    relation = _innermost(expr)
    if relation is None:
        yield Piece(low, high, expr)
        return
    if x not in relation.free_symbols:
        yield from pieces(_knowing(expr, relation, known.holds(relation)), x, low, high, known)
        return
    sign, roots = signs(relation.lhs - relation.rhs, x, known)
    ahead = [root for root in roots if not isinstance(relation, sp.Eq | sp.Ne) and not at_most(root, low, known)]
    sign *= (-1) ** len(ahead)
    for cut in [*ordered([root for root in ahead if not at_most(high, root, known)], known), high]:
        yield from pieces(_knowing(expr, relation, bool(relation.func(sign, 0))), x, low, cut, known)
        low, sign = cut, sign * (-1) ** ahead.count(cut)


def signs(expr: Expression, x: Expression, known: Parameters) -> tuple[int, list[Expression]]:
    """Its sign for large x, and the points at which that changes."""
    if expr.is_polynomial(x):
        hidden, reveal = hiding(expr, sp.log)
        return _of_polynomial(list(map(reveal, sp.Poly(hidden, x).all_coeffs())), known)
    above, below = sp.fraction(sp.together(expr), exact=True)
    if below.has(x) and not below.is_positive and above != expr:
        first, second = signs(above, x, known), signs(below, x, known)
        return first[0] * second[0], first[1] + second[1]
    return signs(_by_logarithms(above if below.has(x) and below.is_positive else expr, x, known), x, known)


def _of_polynomial(coefficients: list[Expression], known: Parameters) -> tuple[int, list[Expression]]:
    lead, *rest = coefficients
    sign = known.sign(lead)
    if not rest or not sign:
        return _of_polynomial(rest, known) if rest else (sign, [])
    if len(rest) == 1:
        return sign, [in_lowest_terms(-rest[0] / lead)]
    if len(rest) == 2:
        centre = in_lowest_terms(-rest[0] / (2 * lead))
        square = in_lowest_terms((rest[0] ** 2 - 4 * lead * rest[1]) / (2 * lead) ** 2)
        return sign, [centre - sp.sqrt(square), centre + sp.sqrt(square)] if known.holds(square > 0) else []
    if not all(coefficient.is_Rational for coefficient in coefficients):
        raise CannotCompute("no closed form was found: it needs the roots of a polynomial of degree 3 or more")
    return sign, sp.real_roots(sp.Poly(coefficients, sp.Dummy()))


def _by_logarithms(expr: Expression, x: Expression, known: Parameters) -> Expression:
    """A polynomial with the sign of a sum of exponentials of polynomials, if it has at most two terms or one sign."""
    names = {part: sp.Dummy(positive=True) for part in expr.atoms(sp.exp) if part.has(x)}
    plain = expr.xreplace(names)
    polynomial = None if not names or plain.has(x) else plain.as_poly(*names.values())
    if polynomial is not None:
        exponents = [part.args[0] for part in names]
        terms = [
            (known.sign(factor), factor, sum(k * exponent for k, exponent in zip(powers, exponents, strict=True)))
            for powers, factor in polynomial.terms()
        ]
        terms = sorted((term for term in terms if term[0]), key=lambda term: -term[0])
        if len({term[0] for term in terms}) < 2:
            return sp.Integer(terms[0][0] if terms else 0)
        if len(terms) == 2 and (gap := sp.expand(terms[0][2] - terms[1][2])).is_polynomial(x):
            above, below = sp.fraction(sp.factor(-terms[0][1] / terms[1][1]))
            turn = -1 if above.could_extract_minus_sign() else 1  # p/(1 − p), not −p/(p − 1)
            return gap + sp.log((turn * above) / (turn * below))
    raise CannotCompute(f"no closed form was found for where {expr} is positive")
