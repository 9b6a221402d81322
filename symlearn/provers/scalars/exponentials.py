"""What the values of exp at different points say of each other. A logarithm is a point at which exp is known."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ...kernel import arithmetic, logic
from ...kernel.build import ZERO, eq, exp, log
from ...kernel.polynomials import expand
from ...kernel.terms import Term, variable
from ...kernel.theorem import Theorem
from ...theories import functions, sums
from ..algebra import opaque, product
from ..context import Context
from ..derived_rules import chain, conjuncts, follows, instantiate, proved_once

_U, _V = variable("u"), variable("v")
MAX_POINTS = 7


def exp_facts(u: Term) -> list[Theorem]:
    """exp u is positive, and lies above 1 + u, strictly unless u = 0."""
    return list(conjuncts(functions.function_facts(exp(u))))[:3]


@proved_once
def _above_tangent() -> Theorem:
    tangent = exp(_U) * (1 + _V - _U)
    joined = chain(logic.rewrite(exp(_V), arithmetic.ring(_V, _U + (_V - _U))), sums.exp_of_sum(_U + (_V - _U)))
    claim = (tangent <= exp(_V)) & eq(eq(_U, _V), eq(tangent, exp(_V)))
    return follows(claim, joined, *exp_facts(_V - _U), exp_facts(_U)[0], effort=2)


@proved_once
def _monotone() -> Theorem:
    claim = eq(_U < _V, exp(_U) < exp(_V)) & eq(_V < _U, exp(_V) < exp(_U))
    both = above_tangent(_U, _V), above_tangent(_V, _U)
    return follows(claim, *both, exp_facts(_U)[0], exp_facts(_V)[0], effort=2)


def above_tangent(u: Term, v: Term) -> Theorem:
    """exp v ≥ exp u · (1 + v − u), with equality only for u = v."""
    return instantiate(_above_tangent(), {_U: u, _V: v})


def monotone(u: Term, v: Term) -> Theorem:
    """exp u and exp v are in the order of u and v."""
    return instantiate(_monotone(), {_U: u, _V: v})


@proved_once
def _against_zero() -> Theorem:
    claim = eq(_U < 0, exp(_U) < 1)
    return follows(claim, monotone(_U, ZERO), *exp_facts(ZERO))


def facts_at(u: Term) -> list[Theorem]:
    return [*exp_facts(u), instantiate(_against_zero(), {_U: u})]


def points(atoms: list[Term]) -> list[Term]:
    return [atom.args[0] for atom in atoms if atom.op == "exp"][:MAX_POINTS]


def order_facts(atoms: list[Term]) -> list[Theorem]:
    return [monotone(u, v) for u, v in combinations(points(atoms), 2)]


def tangent_facts(atoms: list[Term]) -> list[Theorem]:
    found = [u for u in points(atoms) if u.free]
    facts = [above_tangent(u, v) for u in points(atoms) for v in found if u != v]
    return [*facts, *(above_tangent(u, ZERO) for u in found), *exp_facts(ZERO)]


def product_facts(context: Context, atoms: list[Term]) -> Iterator[Theorem]:
    """exp(u)ᵃ = exp(v)ᵇ exp(w)ᶜ wherever a u = b v + c w with small integers."""
    from flint import fmpq, fmpq_mat

    found = [u for u in points(atoms) if u.op != "log" and u != ZERO]
    keys = list(dict.fromkeys(key for u in found for key in expand(u)))
    if len(found) < 2:
        return
    rows = [[fmpq(*expand(u).get(key, Fraction(0)).as_integer_ratio()) for u in found] for key in keys]
    kernel, count = fmpq_mat(rows).numer_denom()[0].nullspace()
    for column in range(count):
        weights = [int(kernel[row, column]) for row in range(len(found))]
        weights = [weight // math.gcd(*weights) for weight in weights]
        if sum(map(abs, weights)) <= 12:
            a, b = (
                product((exp(u), sign * k) for u, k in zip(found, weights, strict=True) if sign * k > 0)
                for sign in (1, -1)
            )
            simpler = context.simplify(a), context.simplify(b)
            if simpler[0].conclusion.args[1] == simpler[1].conclusion.args[1]:
                yield chain(simpler[0], logic.symmetric(simpler[1]))


def logarithms(relation: Term) -> Theorem:
    """For positive a and b: a ≤ b is log a ≤ log b, and likewise for < and =."""
    a, b = relation.args
    back = [functions.function_facts(log(side)) for side in (a, b)]
    claim = ((a > 0) & (b > 0)) >> eq(relation, relation.with_args(log(a), log(b)))
    return follows(claim, monotone(log(a), log(b)), *back, *opaque(a, b))


def exponentials(relation: Term) -> Theorem:
    """a ≤ b is exp a ≤ exp b, and likewise for < and =."""
    a, b = relation.args
    return follows(eq(relation, relation.with_args(exp(a), exp(b))), monotone(a, b), a, b)
