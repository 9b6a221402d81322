"""Sums and products: expand, then cancel and merge what the ring laws alone cannot."""

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, eq, identity, times, total
from ...kernel.polynomials import Monomial, expand, factors, word_term
from ...kernel.terms import Term, node, num
from ...kernel.theorem import Theorem
from ...theories import functions, sums
from ..algebra import (
    factorise,
    is_reciprocal,
    is_ring_operation,
    lowest_terms,
    monomials,
    product,
    root_degree,
)
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, follows, left, need, reflexive, right, then_rewrite
from .matrices import by_entries, through_sum


def simplify(context: Context, term: Term) -> Theorem:
    if not term.args:
        return reflexive(term)
    leaves = [part for part in term.subterms(is_ring_operation) if not is_ring_operation(part)]
    inside = logic.rewrite(term, *map(context.simplify, leaves))
    expanded = chain(inside, arithmetic.expansion(right(inside)))
    step = attempt(_merge, context, right(expanded)) or attempt(_cancel, context, right(expanded))
    if step is None:
        return expanded
    return chain(expanded, step, attempt(context.simplify, right(step)) or reflexive(right(step)))


def _merge(context: Context, polynomial: Term) -> Theorem:
    """Rewrite one group of factors in each monomial that has such a group."""
    summands, equations = [], []
    for (monomial, word), coefficient in expand(polynomial).items():
        parts = factors(monomial)
        if any(atom.op != "var" for atom, _ in monomial) and (found := _merger(context, monomial)):
            group, equation = found
            rest = {atom: k - group.get(atom, 0) for atom, k in monomial}
            parts = [*factors(frozenset(pair for pair in rest.items() if pair[1])), left(equation)]
            equations.append(equation)
        summand = node("mul", num(coefficient), *parts)
        if polynomial.sort.shape:
            summand = summand * (word_term(word) if word else identity(polynomial.sort.shape[0]))
        summands.append(summand)
    need(equations)
    return then_rewrite(arithmetic.ring(polynomial, total(summands, polynomial.sort)), *equations)


def _merger(context: Context, monomial: Monomial) -> tuple[dict[Term, int], Theorem] | None:
    """Some factors of the monomial, and an equation that simplifies their product."""
    powers = dict(sorted(monomial, key=lambda pair: pair[0].order))
    for atom, exponent in powers.items():
        if is_reciprocal(atom) and atom.args[0] in powers:
            if equation := attempt(context.use, arithmetic.field(atom.args[0] * atom, ONE)):
                return {atom: 1, atom.args[0]: 1}, equation
        elif atom.op == "trace" and any(part.op == "matrix" for part in atom.subterms(is_ring_operation)):
            return {atom: 1}, by_entries(context, atom)
        elif atom.op == "trace" and (spread := attempt(through_sum, atom)):
            return {atom: 1}, spread
        elif exponent > 1 and (found := attempt(_lower_power, context, atom, exponent)):
            return {atom: found[0]}, found[1]
    exponentials = {atom: exponent for atom, exponent in powers.items() if atom.op == "exp"}
    if sum(exponentials.values()) > 1:
        arguments = [atom.args[0] for atom, exponent in exponentials.items() for _ in range(exponent)]
        return exponentials, logic.symmetric(sums.exp_of_sum(node("add", *arguments)))
    return None


def _lower_power(context: Context, atom: Term, exponent: int) -> tuple[int, Theorem]:
    """Some power of the atom, no higher than this, that is something simpler."""
    if atom.op in ("abs", "indicator"):
        simpler = atom if atom.op == "indicator" else atom.args[0] ** 2
        return 2, follows(eq(atom**2, simpler), atom.args[0])
    root = atom.args[0] if is_reciprocal(atom) else atom
    degree = root_degree(root)
    if degree is None or degree > exponent:
        raise Stuck
    base = root.args[0]
    sign = context.prove(base >= 0 if root is atom else base > 0)
    claim = eq(atom**degree, base if root is atom else base**-1)
    return degree, follows(claim, sign, root_facts(root), base)


def root_facts(root: Term) -> Theorem:
    """A root of what is nonnegative is nonnegative, and gives it back when raised."""
    facts = functions.function_facts(root)
    return logic.conjunct(facts, len(facts.conclusion.args) - 1)


def _cancel(context: Context, polynomial: Term) -> Theorem:
    """Put the scalar over a common denominator, if some factor of it then cancels."""
    need(polynomial.op == "add" and polynomial.sort.scalar)
    written: dict[Term, int] = {}
    for _, powers in monomials(polynomial):
        for atom, exponent in powers:
            if is_reciprocal(atom) and atom.args[0].op == "add":
                written[atom.args[0]] = max(exponent, written.get(atom.args[0], 0))
    need(written)
    top, bottom = lowest_terms(polynomial)
    content, powers = factorise(bottom)
    need(all(factorise(base)[1] == [(base, 1)] for base in written))
    need(any(dict(powers).get(base, 0) < exponent for base, exponent in written.items()))
    reduced = times([num(1 / content), top, product((base, -exponent) for base, exponent in powers)])
    return context.use(arithmetic.field(polynomial, reduced))
