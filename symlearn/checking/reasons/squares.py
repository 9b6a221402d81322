"""Writing a polynomial so that its sign can be seen: as squares, with weights that are nonnegative. Only a proposal."""

from collections.abc import Callable

from ...kernel.build import ONE, ZERO, times, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, num
from ...provers.algebra import atoms, factorise, monomials, product, split
from ...provers.derived_rules import attempt

MAX_WEIGHT = 300
IsNonnegative = Callable[[Term], bool]


def as_squares(polynomial: Term, is_nonnegative: IsNonnegative = lambda _: False) -> Term | None:
    """The same number, as a sum in which some term has a square and no term is negative."""
    if not polynomial.sort.scalar or polynomial.weight > MAX_WEIGHT:
        return None
    found = attempt(_factored, normal_form(polynomial), is_nonnegative)
    return found if found is not None and any(map(is_square, found.subterms())) else None


def is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data > 0 and term.args[1].data % 2 == 0


def _factored(polynomial: Term, is_nonnegative: IsNonnegative) -> Term | None:
    content, powers = factorise(polynomial)
    plain = [(base, k) for base, k in powers if k % 2 == 0 or is_nonnegative(base)]
    rest = [pair for pair in powers if pair not in plain]
    if not rest:
        return (
            times([num(content), product((_leading(b) if k % 2 == 0 else b, k) for b, k in plain)])
            if content > 0
            else None
        )
    if any(k < 0 for _, k in rest):
        return None
    completed = _completed(normal_form(product(rest) * (1 if content > 0 else -1)), is_nonnegative)
    return None if completed is None else times([num(abs(content)), product(plain), completed])


def _leading(base: Term) -> Term:
    """Of x − y and y − x, the one that begins with a plus."""
    first = next((c for c, powers in monomials(base) if powers), 1)
    return base if first > 0 else normal_form(-base)


def _completed(polynomial: Term, is_nonnegative: IsNonnegative) -> Term | None:
    """Complete the square in one unknown after another, or in its square."""
    parts = []
    for atom in atoms(polynomial):
        groups = split(polynomial, atom.__eq__)
        unknown = next((x for x in (atom, atom**2) if set(groups) <= {ONE, x, normal_form(x**2)}), None)
        lead = None if unknown is None else groups.get(normal_form(unknown**2))
        if unknown is not None and lead is not None and lead.op == "num" and lead.data > 0 and unknown in groups:
            shifted = normal_form(unknown + groups[unknown] * num(1 / (2 * lead.data)))
            parts.append(times([lead, shifted**2]))
            polynomial = normal_form(polynomial - parts[-1])
    for coefficient, powers in monomials(polynomial) if polynomial != ZERO else ():
        if coefficient < 0 or not all(k % 2 == 0 or is_nonnegative(base) for base, k in powers):
            return None
        parts.append(times([num(coefficient), product(powers)]))
    return total(parts)
