"""Reciprocals, roots, powers, exp and log.

A monomial keeps at most one exp. The logarithm of a product is split, and comes out of an exp as a power.
"""

from fractions import Fraction

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, ZERO, all_of, eq, exp, log, times, total
from ...kernel.polynomials import expand, normal_form
from ...kernel.terms import INT, Term, node, num, variable
from ...kernel.theorem import Theorem
from ...theories import functions, sums
from ...theories.functions import FUNCTIONS
from ..algebra import Factors, factorise, monomials, opaque, product, root_degree, whole_exponent
from ..context import Context
from ..derived_rules import (
    Stuck,
    attempt,
    chain,
    congruence,
    conjuncts,
    follows,
    instantiate,
    left,
    need,
    proved_once,
    reflexive,
    right,
    then_rewrite,
)
from .polynomials import root_facts

MAX_ROOT = 4  # a higher root is written with exp and log
MAX_FACTORED = 10**12
_LETTERS = tuple(map(variable, "xpq"))


def factored(context: Context, term: Term) -> tuple[Theorem, Fraction, Factors]:
    """term = content · Π factors, with the exponential that its monomials share as a factor of its own."""
    shared = _least_exponent(term)
    if shared == ZERO:
        pulled, rest, outside = reflexive(term), term, []
    else:
        rest, outside = context.normal(exp(-shared) * term), [(exp(shared), 1)]
        pulled = logic.symmetric(context.simplify(exp(shared) * rest))
        need(pulled.conclusion.args[0] == term)
    content, powers = factorise(rest)
    whole = times([num(content), product(outside + powers)])
    return chain(pulled, context.use(arithmetic.field(right(pulled), whole))), content, outside + powers


def _least_exponent(polynomial: Term) -> Term:
    """The first of the monomials' exponents, in an order that adding to all of them does not change."""
    exponents = [
        next((atom.args[0] for atom, _ in powers if atom.op == "exp"), ZERO) for _, powers in monomials(polynomial)
    ]
    keys = expand(normal_form(total(product(powers) for u in exponents for _, powers in monomials(u))))
    return min(exponents, key=lambda u: [expand(u).get(key, 0) for key in reversed(list(keys))], default=ZERO)


def _power(context: Context, term: Term) -> Theorem:
    base, exponent = term.args
    if (whole := whole_exponent(term)) is not None:
        if whole < -1 or base.op == "num":
            return arithmetic.expansion(term)
        return _reciprocal(context, base)
    if base.op == "pow" and base.args[1].op != "num":
        values = dict(zip(_LETTERS, (*base.args, exponent), strict=True))
        if single := attempt(context.use, instantiate(_power_of_power(), values)):
            return single
    if exponent.op == "num" and 1 < exponent.data.denominator <= MAX_ROOT:
        return _root(context, term)
    facts = functions.function_facts(term)
    if positive := context.holds(base > 0):
        return logic.modus_ponens(logic.conjunct(facts, 0), positive)
    if base == ZERO:
        return follows(eq(term, 0), facts, context.prove(exponent > 0))
    offset = expand(exponent).get((frozenset(), ()), 0)
    need(exponent.sort == INT and exponent.op != "num" and 0 < offset <= MAX_ROOT)
    lower = normal_form(exponent - 1)
    step = context.use(list(conjuncts(functions.function_facts(base**lower)))[-1])
    return chain(logic.rewrite(term, reflexive(base), arithmetic.ring(exponent, lower + 1)), step)


@proved_once
def _power_of_power() -> Theorem:
    x, p, q = _LETTERS
    facts = [fact for t in (x**p, (x**p) ** q, x ** (p * q)) for fact in [*conjuncts(functions.function_facts(t))][:2]]
    same = congruence(log(x**p), log(exp(p * log(x)))), congruence(exp(q * log(x**p)), exp(p * q * log(x)))
    claim = all_of([x >= 0, p > 0, q > 0]) >> eq((x**p) ** q, x ** (p * q))
    return follows(claim, *facts, *same, functions.function_facts(exp(p * log(x))), effort=2)


def _reciprocal(context: Context, base: Term) -> Theorem:
    if base.op == "exp":
        (u,) = base.args
        inverse = context.simplify(base * exp(-u))
        return follows(eq(base**-1, exp(-u)), inverse)
    need(base.op in ("add", "mul") or whole_exponent(base) is not None)
    equation, content, powers = factored(context, base)
    need(content and (content != 1 or powers != [(base, 1)]))
    inverted = times([num(1 / content), product((factor, -k) for factor, k in powers)])
    restated = logic.rewrite(base**-1, equation)
    return chain(restated, context.use(arithmetic.field(right(restated), inverted)))


def _root(context: Context, term: Term) -> Theorem:
    base, exponent = term.args
    top, degree = exponent.data.as_integer_ratio()
    root = base ** Fraction(1, degree)
    sign = context.prove(base >= 0 if top > 0 else base > 0)
    if top != 1:
        return follows(eq(term, root**top), sign, root_facts(term), root_facts(root), base, effort=2)
    if base in (ZERO, ONE):
        return follows(eq(term, base), root_facts(term))
    equation, content, powers = factored(context, base)
    sized = [(node("abs", factor), k // degree) for factor, k in powers if k % degree == 0 and factor.op != "exp"]
    sized += [(exp(num(Fraction(1, degree)) * factor.args[0]), k) for factor, k in powers if factor.op == "exp"]
    sized += [(num(prime), k // degree) for prime, k in _primes(abs(content)) if k // degree]
    need(sized)
    outside = context.normal(product(sized))
    inside = context.normal(base * product(sized) ** -degree)
    need(context.normal(outside**degree * inside) == base)
    remaining = inside ** Fraction(1, degree)
    facts = [context.simplify(outside**degree * inside), context.prove(outside >= 0), context.prove(inside >= 0)]
    whole = opaque(base, outside, inside)
    return follows(eq(term, outside * remaining), *facts, sign, root_facts(term), root_facts(remaining), *whole)


def _primes(value: Fraction) -> list[tuple[int, int]]:
    from flint import fmpz

    found = []
    for part, direction in ((value.numerator, 1), (value.denominator, -1)):
        powers = fmpz(part).factor() if part < MAX_FACTORED else [(part, 1)]
        found += [(int(prime), direction * int(k)) for prime, k in powers]
    return found


def _exp_of_logs(context: Context, powers: list[tuple[Term, Fraction]], rest: Term) -> Theorem:
    """exp(Σ k log P + rest) = Π Pᵏ · exp(rest), for positive P."""
    summands = [num(k) * log(base) for base, k in powers]
    each = [logic.symmetric(context.use(logic.conjunct(functions.function_facts(b**k), 0))) for b, k in powers]
    return then_rewrite(sums.exp_of_sum(node("add", *summands, rest)), *each)


def _exp(context: Context, term: Term) -> Theorem:
    (argument,) = term.args
    if argument == ZERO:
        return follows(eq(term, 1), functions.function_facts(term))
    powers = [
        (atoms[0][0].args[0], k if k.denominator <= MAX_ROOT else Fraction(k // 1))
        for k, atoms in monomials(argument)
        if len(atoms) == 1 and atoms[0][0].op == "log" and atoms[0][1] == 1
        if (k.denominator <= MAX_ROOT or k // 1) and abs(k) <= 64 and context.holds(atoms[0][0].args[0] > 0)
    ]
    need(powers)
    rest = normal_form(argument - total(num(k) * log(base) for base, k in powers))
    equation = _exp_of_logs(context, powers, rest)
    return chain(logic.rewrite(term, arithmetic.ring(argument, equation.conclusion.args[0].args[0])), equation)


def _log_of_exp(argument: Term) -> Theorem:
    return list(conjuncts(functions.function_facts(exp(argument))))[-1]


def _log(context: Context, term: Term) -> Theorem:
    (argument,) = term.args
    if argument == ONE:
        return chain(logic.rewrite(term, logic.symmetric(context.simplify(exp(0)))), _log_of_exp(ZERO))
    if argument.op == "exp":
        return _log_of_exp(argument.args[0])
    if root_degree(argument):
        as_exp = context.use(logic.conjunct(functions.function_facts(argument), 0))
        return chain(logic.rewrite(term, as_exp), _log_of_exp(right(as_exp).args[0]))
    if (k := whole_exponent(argument)) and k % 2 == 0 and not context.holds(argument.args[0] > 0):
        size = node("abs", argument.args[0])
        raised = then_rewrite(_exp_of_logs(context, [(size, Fraction(k))], ZERO), context.simplify(exp(0)))
        as_exp = follows(eq(argument, left(raised)), raised, argument.args[0])
        return chain(logic.rewrite(term, as_exp), _log_of_exp(right(as_exp).args[0]))
    equation, content, powers = factored(context, argument)
    need(content)
    positive = _positive_factors(context, content, powers)
    need(positive != [(argument, 1)])
    raised = then_rewrite(
        _exp_of_logs(context, [(b, Fraction(k)) for b, k in positive], ZERO), context.simplify(exp(0))
    )
    same = context.use(arithmetic.field(right(equation), right(raised)))
    as_exp = chain(equation, same, logic.symmetric(raised))
    return chain(logic.rewrite(term, as_exp), _log_of_exp(right(as_exp).args[0]))


def _positive_factors(context: Context, content: Fraction, powers: Factors) -> Factors:
    """The same product, of factors that are each positive. Those of unknown sign stay together."""
    sign, positive, doubtful = (1 if content > 0 else -1), [], []
    for factor, k in powers:
        if context.holds(factor > 0):
            positive.append((factor, k))
        elif context.holds(factor < 0):
            positive.append((normal_form(-factor), k))
            sign *= -1 if k % 2 else 1
        else:
            doubtful.append((factor, k))
    if doubtful or sign < 0:
        positive.append((normal_form(sign * product(doubtful)), 1))
    return [(num(prime), k) for prime, k in _primes(abs(content))] + positive


def _exact(context: Context, term: Term) -> Theorem:
    """The value of a function at numbers, from its defining facts."""
    need(all(arg.op == "num" and abs(arg.data) <= 30 for arg in term.args) or term.op == "floor")
    facts = context.use(functions.function_facts(term))
    if term.op == "floor" and term.args[0].sort == INT:
        return follows(eq(term, term.args[0]), facts, term.args[0])
    need(all(arg.op == "num" for arg in term.args))
    value = FUNCTIONS[term.op].exact(*(arg.data for arg in term.args))
    if value is None:
        raise Stuck
    smaller = [part for part in facts.conclusion.subterms() if part.op == "factorial" and part != term]
    known = [context.simplify(part) for part in smaller if context.normal(part.args[0]).data >= 0]
    return follows(eq(term, num(value)), facts, *known)


def _factorial(context: Context, term: Term) -> Theorem:
    """(n + 1)! is (n + 1) n!."""
    (n,) = term.args
    need(0 < expand(n).get((frozenset(), ()), 0) <= MAX_ROOT and n.op != "num")
    return context.use(logic.conjunct(context.use(functions.function_facts(term)), 2))


STEPS = {name: _exact for name, function in FUNCTIONS.items() if function.takes and not function.definition} | {
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "factorial": lambda context, term: attempt(_factorial, context, term) or _exact(context, term),
}
