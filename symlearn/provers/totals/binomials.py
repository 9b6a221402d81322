"""The binomial theorem."""

from ...kernel import logic
from ...kernel.binding import bind, lam, open_with, substitute
from ...kernel.build import ONE, ZERO, between, eq
from ...kernel.terms import INT, Term, node, num, variable
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import operands
from ..context import LOCAL, Context
from ..derived import chain, follows, instantiate, need, right, then_rewrite
from ..simplify.sums import peel
from .ranges import termwise

_X, _N = variable(f"{LOCAL} ratio"), variable(f"{LOCAL} count", INT)


def binomial_sum(context: Context, term: Term) -> Theorem:
    """Σ C(n, k) c rᵏ = c (1 + r)ⁿ over k from 0 to n, where c and r are read off the first terms."""
    function, low, n = term.args
    k, _ = context.index(low, n)
    coefficient, factors = node("binomial", n, k), operands(open_with(function, k), "mul")
    need(low == ZERO and coefficient in factors)
    rest = node("mul", ONE, *(factor for factor in factors if factor != coefficient))
    first, second = (context.normal(substitute(rest, {k: num(index)})) for index in (0, 1))
    ratio = context.normal(second / first)
    whole = _row(n, ratio)
    same = context.prove(eq(term, first * whole), 1)
    theorem = context.use(instantiate(_theorem(Context(context.session)), {_X: ratio, _N: n}))
    return context.simplified(follows(eq(term, first * right(theorem)), same, theorem, right(theorem)))


def _row(n: Term, x: Term) -> Term:
    return node("sum", lam(INT, lambda k: node("binomial", n, k) * x**k, "k"), ZERO, n)


def _theorem(context: Context) -> Theorem:
    """Σ C(n, k) xᵏ = (1 + x)ⁿ for n ≥ 0, by induction with Pascal's rule."""

    def claim(n: Term) -> Term:
        return eq(_row(n, _X), (1 + _X) ** n)

    n, scope = context.fresh(INT)
    so_far = logic.assume((ZERO <= n) & claim(n))
    inner = scope.having(logic.conjunct(so_far, 0))

    def pascal(there: Context, summand: Term, k: Term) -> Theorem:
        parts = node("binomial", n, k), node("binomial", n, k - 1)
        same = eq(summand.args[0], parts[0] + parts[1])
        cases = [there.prove(case >> same, 2) for case in (eq(k, 0), eq(k, n + 1), between(1, k, n))]
        rule = follows(same, *cases, there.prove(between(0, k, n + 1)), same)
        return follows(eq(summand, parts[0] * _X**k + parts[1] * _X**k), rule)

    split = termwise(inner, _row(n + 1, _X), pascal)
    spread = sums.sum_linear(right(split))
    shifted = sums.shift_index(right(spread).args[1], ONE)
    longer = then_rewrite(chain(split, spread), chain(shifted, peel(inner, right(shifted), last=False)))
    grows = inner.prove(eq(right(longer), (1 + _X) * _row(n, _X)), 1)
    power = inner.prove(eq((1 + _X) ** (n + 1), (1 + _X) * (1 + _X) ** n))
    step = context.for_all(follows(claim(n + 1), so_far, longer, grows, power, right(longer)), n, [so_far.conclusion])
    rule = logic.induction(bind(n, claim(n)), ZERO)
    return logic.specialise(logic.modus_ponens(rule, logic.conjoin(context.prove(claim(ZERO), 1), step)), _N)
