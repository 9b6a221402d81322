"""Sums in closed form: guess T with T(i) − T(i − 1) the summand, and telescope."""

from collections.abc import Iterator

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, open_with, substitute
from ...kernel.build import ONE, ZERO, eq
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ..algebra import factorise, lowest_terms, mentions, operands, product, split
from ..context import Context
from ..derived_rules import first_of, follows, need
from .ranges import peel

MAX_DEGREE = 4


def closed_form(context: Context, term: Term) -> Theorem:
    """Σ f(i) = T(high) − T(low − 1), for f a power of i times a geometric factor, or a telescoping fraction."""
    function, low, high = term.args
    i, inner = context.index(low, high)
    summand = open_with(function, i)
    need(not any(part.op in ("apply", "entry", "sum", "expect") and i in part.free for part in summand.subterms()))

    def telescoped(antidifference: Term) -> Theorem:
        return _telescope(context, term, bind(i, antidifference))

    return first_of(telescoped, _antidifferences(inner, summand, i))


def _antidifferences(context: Context, summand: Term, i: Term) -> Iterator[Term]:
    factors = operands(summand, "mul")
    geometric = [f for f in factors if f.op == "exp" or (f.op == "pow" and i in f.args[1].free)]
    polynomial = normal_form(product((f, 1) for f in factors if f not in geometric))
    if (
        set(split(polynomial, mentions(i))) <= {ONE, i, *(i**k for k in range(2, MAX_DEGREE + 1))}
        and len(geometric) < 2
    ):
        power = geometric[0] if geometric else ONE
        ratio = power.args[0] if power.op == "pow" else context.normal(substitute(power, {i: i + 1}) / power)
        need(i not in ratio.free)
        yield _by_parts(polynomial, ratio, i) * power
    elif not geometric:
        # 1/(i (i + 1)) and the like: drop the outermost factor of the denominator.
        content, powers = factorise(summand)
        for factor, _ in powers:
            guess = summand * factor
            top, bottom = lowest_terms(summand / (guess - substitute(guess, {i: i - 1})))
            if i not in top.free | bottom.free:
                reduced = lowest_terms(guess * top / bottom)
                yield reduced[0] / reduced[1]


def _by_parts(polynomial: Term, ratio: Term, i: Term) -> Term:
    """The polynomial q with r·q(i) − q(i − 1) = r·polynomial."""
    q, remainder = ZERO, normal_form(ratio * polynomial)
    for degree in range(MAX_DEGREE, -1, -1):
        coefficient = split(remainder, mentions(i)).get(normal_form(i**degree), ZERO)
        piece = coefficient * (i ** (degree + 1) / (degree + 1) if ratio == ONE else i**degree / (ratio - 1))
        top, bottom = lowest_terms(remainder - ratio * piece + substitute(piece, {i: i - 1}))
        q, remainder = q + piece, normal_form(top / bottom)
    return q


def _telescope(context: Context, term: Term, antidifference: Term) -> Theorem:
    function, low, high = term.args

    def claim(end: Term) -> Term:
        return eq(
            term.with_args(function, low, end), open_with(antidifference, end) - open_with(antidifference, low - 1)
        )

    k, scope = context.fresh(INT)
    start = normal_form(low - 1)
    base = scope.prove(claim(start), 1)
    so_far = logic.assume((start <= k) & claim(k))
    inner = scope.having(logic.conjunct(so_far, 0))
    longer = peel(inner, claim(k + 1).args[0], last=True)
    difference = inner.prove(eq(open_with(function, k + 1), claim(k + 1).args[1] - claim(k).args[1]), 1)
    shorter = next(part for part in longer.conclusion.args[1].args if part.op == "sum")
    same = logic.rewrite(shorter, arithmetic.ring(shorter.args[2], k), logic.rewrite(function))
    step = follows(claim(k + 1), so_far, longer, difference, same, *difference.conclusion.args[:1])
    rule = logic.induction(bind(k, claim(k)), start)
    always = logic.modus_ponens(rule, logic.conjoin(base, context.for_all(step, k, [so_far.conclusion])))
    return context.simplified(context.use(logic.specialise(always, high)))
