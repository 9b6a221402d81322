"""Sums over a range, expectations and conditional expectations are alike: linear, and monotone."""

from __future__ import annotations

from dataclasses import dataclass

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE, ZERO, between, eq
from ...kernel.definitions import definition
from ...kernel.terms import Term, node, variable
from ...kernel.theorem import Theorem
from ...theories import sums
from ...theories.probability import expectation
from ..algebra import Moving, is_random, mentions, split
from ..context import Context
from ..derived_rules import attempt, conjuncts, cut, follows, instantiate, need, proved_once
from ..probability.conditional import conditional_positive


@dataclass(frozen=True)
class Functional:
    """Σ over one range, E, or E given one variable. Its bodies are terms in the inner context."""

    op: str
    setting: tuple[Term, ...]  # the ends of the range, or what is given
    outer: Context
    inner: Context
    index: Term | None

    @staticmethod
    def of(context: Context, atom: Term) -> Functional:
        if atom.op in ("sum", "product"):
            i, inner = context.index(*atom.args[1:])
            return Functional(atom.op, atom.args[1:], context, inner, i)
        return Functional(atom.op, atom.args[1:], context, context.any_outcome(), None)

    @property
    def moving(self) -> Moving:
        return is_random if self.index is None else mentions(self.index)

    def covers(self, atom: Term) -> bool:
        return atom.op == self.op and atom.args[1:] == self.setting and atom.sort.scalar

    def body(self, atom: Term) -> Term:
        return atom.args[0] if self.index is None else open_with(atom.args[0], self.index)

    def __call__(self, body: Term) -> Term:
        return node(self.op, body if self.index is None else bind(self.index, body, "i"), *self.setting)

    def everywhere(self, pointwise: Theorem) -> Theorem:
        if self.index is None:
            return self.inner.almost_surely(pointwise)
        return self.outer.for_all(pointwise, self.index, [between(self.setting[0], self.index, self.setting[1])])

    def lift(self, pointwise: Theorem) -> Theorem:
        """0 ≤ L(g) from 0 ≤ g, and 0 < L(g) from 0 < g if L is a sum of some terms or a mean."""
        body, strict = pointwise.conclusion.args[1], pointwise.conclusion.op == "lt"
        whole = self(body)
        if self.index is not None:
            rule = sums.termwise_positive(whole) if strict else sums.termwise_nonnegative(whole)
            return (
                self.outer.having(self.everywhere(pointwise)).use(rule)
                if strict and self.op == "sum"
                else logic.modus_ponens(rule, self.everywhere(pointwise))
            )
        weak = follows(body >= 0, pointwise, *([] if body.op == "num" else [body]))
        conditions = logic.conjoin(self.inner.prove(node("integrable", body)), self.everywhere(weak))
        sign, vanishes = conjuncts(logic.modus_ponens(expectation.expectation_nonnegative(whole), conditions))
        if self.op == "cond":
            return conditional_positive(self.inner, whole, pointwise) if strict else self.outer.pointwise(sign)
        if not strict:
            return sign
        zero = logic.assume(eq(body, 0))
        absurd = expectation.almost_surely(follows(node("false"), zero, pointwise, body))
        absurd = cut(absurd, *(self.outer.session.opened[h] for h in pointwise.hypotheses if h.random))
        return follows(
            whole > 0, sign, vanishes, logic.discharge(expectation.certain(absurd), vanishes.conclusion.args[1])
        )

    def order(self, low: Term, high: Term, depth: int = 0) -> Theorem:
        """L(low) ≤ L(high), as 0 ≤ the normal form of their difference."""
        return self.outer.simplified(self.lift(self.inner.prove(high - low >= 0, depth)))

    def sign(self, body: Term, depth: int = 0) -> Theorem:
        """0 < L(g) if that can be shown, else 0 ≤ L(g)."""
        weak = self.inner.prove(body >= 0, depth)
        strict = self.inner.holds(body > 0)
        return (strict and attempt(self.lift, strict)) or self.lift(weak)


def as_mean(term: Term) -> Term:
    """A probability, variance or covariance as the expectation that it abbreviates."""
    meaning = definition(term) if term.op in ("prob", "variance", "covariance") else None
    return term if meaning is None else meaning


@proved_once
def _discriminant() -> Theorem:
    a, b, c, x = map(variable, "abcx")
    always = logic.assume(node("forall", bind(x, 0 <= a + b * x + c * x**2)))
    tries = [logic.specialise(always, value) for value in (ZERO, -b / (2 * c), -(a + 1) / b, 1 - a / c, a / c - 1)]
    upwards = follows(c >= 0, tries[0], *tries[3:], effort=2)
    return logic.discharge(follows(b**2 <= 4 * a * c, upwards, *tries[:3], effort=2), always.conclusion)


def discriminant(context: Context, quadratic: Theorem, x: Term) -> Theorem:
    """b² ≤ 4ac, from 0 ≤ a + bx + cx² for an arbitrary x. The polynomial may be written in any way."""
    polynomial = quadratic.conclusion.args[1]
    groups = split(polynomial, mentions(x))
    need(set(groups) <= {ONE, x, x**2})
    a, b, c = (groups.get(key, ZERO) for key in (ONE, x, x**2))
    standard = logic.rewrite(quadratic.conclusion, arithmetic.ring(polynomial, a + b * x + c * x**2))
    always = context.for_all(logic.modus_ponens(standard, quadratic), x)
    lemma = instantiate(_discriminant(), dict(zip(map(variable, "abc"), (a, b, c), strict=True)))
    return logic.modus_ponens(lemma, always)
