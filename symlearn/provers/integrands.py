"""Rearranging what stands under an expectation, for means and for integrability alike."""

from itertools import combinations

from ..kernel.binding import bind, map_body, open_with
from ..kernel.build import exp, times, total
from ..kernel.polynomials import normal_form
from ..kernel.rules import arithmetic, linearity, logic, probability
from ..kernel.terms import INT, Term, node
from ..kernel.theorem import Theorem
from .algebra import Moving, is_random, monomials, product, split
from .context import Context
from .derived import Stuck, chain, left, need, reflexive, right

MAX_FACTORS = 6


def under(context: Context, term: Term, equation: Theorem) -> Theorem:
    """E X = E Y, from X = Y. Likewise for a conditional mean and for integrability."""
    if left(equation) == right(equation):
        return reflexive(term)
    equal = logic.modus_ponens(probability.almost_equal(term, right(equation)), context.almost_surely(equation))
    return context.pointwise(equal) if equal.conclusion.op == "almost_surely" else equal


def unwrapped(context: Context, theorem: Theorem) -> Theorem:
    """The equation, from a rule that concludes `integrable ∧ equation`."""
    equation = logic.conjunct(theorem, 1)
    return context.pointwise(equation) if equation.conclusion.op == "almost_surely" else equation


def absorbed(context: Context, monomial: Term, moving: Moving) -> Theorem:
    """c · Σ f = Σ c f, for a monomial with a moving sum among its factors."""
    if monomial.op == "sum":
        return reflexive(monomial)
    need(monomial.op in ("mul", "pow") and monomial.sort.scalar)
    (_, powers), *others = monomials(monomial)
    inner = next((atom for atom, _ in powers if atom.op == "sum" and moving(atom)), None)
    if inner is None or others:
        raise Stuck
    rest = product((atom, k - (atom == inner)) for atom, k in powers if (atom, k) != (inner, 1))
    whole = inner.with_args(map_body(inner.args[0], lambda body: rest * body), *inner.args[1:])
    spread = linearity.sum_linear(whole)
    return chain(arithmetic.ring(monomial, right(spread)), logic.symmetric(spread))


def independent_factors(context: Context, monomial: Term) -> Theorem:
    """The monomial as a product of two independent variables, or of a range of factors."""
    need(context.facts_of("independent", "mutual"))
    if monomial.op == "product":
        return reflexive(monomial)
    if monomial.op == "exp" and (ranged := _exp_as_product(context, monomial)):
        return ranged
    if monomial.op == "matmul":
        halves = [(monomial.args[:k], monomial.args[k:]) for k in range(1, len(monomial.args))]
        pairs = [(node("matmul", *a), node("matmul", *b)) for a, b in halves]
        candidates = [normal_form(a) @ normal_form(b) for a, b in pairs]
    else:
        need(monomial.sort.scalar and monomial.op in ("mul", "exp"))
        pieces = [
            piece for factor in (monomial.args if monomial.op == "mul" else [monomial]) for piece in _pieces(factor)
        ]
        need(len(pieces) <= MAX_FACTORS)
        groups = [group for size in range(1, len(pieces) // 2 + 1) for group in combinations(pieces, size)]
        candidates = [times(group) * times(piece for piece in pieces if piece not in group) for group in groups]
    for candidate in candidates:
        if all(part.random for part in candidate.args) and context.holds(node("independent", *candidate.args)):
            return chain(context.simplify(monomial), logic.symmetric(context.simplify(candidate)))
    raise Stuck


def _pieces(factor: Term) -> list[Term]:
    if factor.op != "exp":
        return [factor]
    return [exp(coefficient * key) for key, coefficient in split(factor.args[0], is_random).items()]


def _exp_as_product(context: Context, term: Term) -> Theorem | None:
    groups = split(term.args[0], is_random)
    ranges = {key.args[1:] if key.op == "sum" else None for key in groups}
    ends = ranges.pop()
    if ranges or ends is None:
        return None
    i, _ = context.fresh(INT)
    summand = total(coefficient * open_with(key.args[0], i) for key, coefficient in groups.items())
    whole = node("sum", bind(i, summand, "i"), *ends)
    spread = linearity.sum_linear(whole)
    joined = chain(arithmetic.ring(term.args[0], right(spread)), logic.symmetric(spread))
    return chain(logic.rewrite(term, joined), arithmetic.exp_of_sum(whole))
