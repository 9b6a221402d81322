"""Inversion between a tail bound, a confidence radius and a sample size."""

from __future__ import annotations

from typing import Any

import sympy as sp

from ..checking.claims import check
from ..checking.derivation import Derivation
from ..checking.errors import CannotCompute
from ..checking.operations import solve
from ..language.errors import InvalidExpression
from ..language.node import Hold
from ..language.nodes import P
from ..language.risks import failure_probability


def _oriented(source: object, wanted: str) -> tuple[Any, Any, Any]:
    """The event, the bound and whether it is an upper one, of a derivation that bounds a probability."""
    if isinstance(source, Derivation):
        claim = source.claim
        if isinstance(claim, sp.Le | sp.Lt | sp.Ge | sp.Gt):
            for side, bound, upper in ((claim.lts, claim.gts, True), (claim.gts, claim.lts, False)):
                if isinstance(side, P) and len(side.args) == 1 and not bound.has(P):
                    return side.args[0], bound, upper
    found = source.claim if isinstance(source, Derivation) else repr(source)
    raise InvalidExpression(f"expected a Derivation of {wanted}, not {found}; of a theorem, take one of its .parts")


def _opposite(event: Any) -> Any:
    return event.negated if event.is_Relational and not isinstance(event, sp.Eq | sp.Ne) else sp.Not(event)


def _require_symbol(symbol: Any, expr: Any) -> None:
    if not isinstance(symbol, sp.Symbol) or symbol not in expr.free_symbols:
        names = ", ".join(sorted(map(str, expr.free_symbols)))
        raise InvalidExpression(
            f"{symbol} is not a symbol of {expr}, which has {names}; its assumptions must agree too"
        )


def _tidied(expr: Any) -> Any:
    """As it would be written by hand: log(2/δ) for −log(δ/2)."""
    plain = sp.factor_terms(expr.replace(Hold, lambda inside: inside))
    logarithms = sp.ordered(plain.atoms(sp.log))
    turned = [plain.xreplace({part: -sp.log(1 / part.args[0])}) for part in logarithms]
    return min([plain, *turned], key=lambda form: str(form).count("-"))


class TailBound:
    """A derivation of P(event) ≤ bound, to be solved for the symbol `epsilon` or for a sample size.

    The event may be any that mentions ε, such as one about a whole class. The bound must fall as the unknown grows, or
    the methods raise `CannotCompute`. The kernel checks each answer, but an answer is only as good as the `derivation`,
    whose `status` this has. The `event` and the `bound` are SymPy expressions.

    >>> X, eps, delta = sl.RandomVariable("X", nonnegative=True), *sp.symbols("epsilon delta", positive=True)
    >>> markov = sl.Derivation(sl.P(X >= eps), sp.Eq(sl.E(X), 1)).le(1 / eps)
    >>> sl.TailBound(markov, eps).radius(delta)
    1/delta
    """

    def __init__(self, derivation: Derivation, epsilon: sp.Symbol, *, timeout: float | None = None) -> None:
        self.event, self.bound, upper = _oriented(derivation, "P(deviation >= epsilon) <= bound")
        if not upper:
            raise InvalidExpression(
                f"{derivation.claim} bounds a probability from below: use TailBound.from_confidence"
            )
        _require_symbol(epsilon, self.bound)
        self.status = derivation.status  # proved now, in its own time, and not within a step that cites it
        self.derivation, self.epsilon, self._timeout = derivation, epsilon, timeout

    @classmethod
    def from_confidence(
        cls, derivation: Derivation, delta: sp.Symbol, epsilon: sp.Symbol, *, timeout: float | None = None
    ) -> TailBound:
        """The tail bound behind a derivation of P(deviation ≤ radius) ≥ 1 − δ, with ε for the radius."""
        wanted = "P(deviation <= radius) >= 1 - delta"
        event, bound, upper = _oriented(derivation, wanted)
        _require_symbol(delta, bound)
        if upper or bound != 1 - delta or not isinstance(event, sp.Le | sp.Lt | sp.Ge | sp.Gt):
            raise InvalidExpression(f"expected a Derivation of {wanted}, not {derivation.claim}")
        rest, radius = (event.gts - event.lts).as_independent(delta, as_Add=True)
        given = [fact for fact in derivation.given if delta not in fact.free_symbols]
        chance = _solved(sp.Eq(radius, epsilon), delta, derivation.given, timeout)
        deviation = -rest if event.gts != radius else event.lts
        beyond = P(deviation >= epsilon if event.rel_op in ("<", ">") else deviation > epsilon)
        if derivation.status.is_fault:
            raise InvalidExpression(f"there is no tail bound behind a statement that is {derivation.verdict}")
        # The radius is known only for δ < 1, and a bound of 1 or more needs no proof.
        allowed = [*derivation.given, delta >= chance]
        within = Derivation(radius, allowed, timeout=timeout).le(epsilon, why="solving")
        useful = (
            Derivation(beyond, allowed, timeout=timeout)
            .le(P(_opposite(event)), using=within)
            .eq(1 - P(event), why="the opposite event")
            .le(1 - Hold(bound), using=derivation)
            .eq(delta)
        )
        for cited in (within, useful):
            _ = cited.status  # proved now, each in its own time
        tail = Derivation(beyond, given, timeout=timeout).le(
            chance, using=useful.at(**{delta.name: chance}), why="no probability exceeds 1"
        )
        return cls(tail, epsilon, timeout=timeout)

    def radius(self, delta: object) -> Any:
        """The ε at which the bound is δ."""
        return self._least(self.epsilon, delta)

    def sample_size(self, size: sp.Symbol, delta: object) -> Any:
        """The real number from which on the symbol `size` makes the bound at most δ."""
        _require_symbol(size, self.bound)
        return self._least(size, delta)

    def confidence(self, delta: object) -> Derivation:
        """A `Derivation` that, with ε at the radius, the opposite event has probability at least 1 − δ."""
        radius, given = self.radius(delta), self._given(delta, without=self.epsilon)
        event = self.event.subs(self.epsilon, Hold(radius)).replace(Hold(radius), radius)
        return (
            Derivation(P(_opposite(event)), given, timeout=self._timeout)
            .eq(1 - P(event), why="the opposite event")
            .ge(1 - failure_probability(delta), using=self.derivation.at(**{self.epsilon.name: radius}))
        )

    def guarantee(self, size: sp.Symbol, delta: object) -> Derivation:
        """A `Derivation` that, from the sample size on, the opposite event has probability at least 1 − δ."""
        given = [*self._given(delta), size >= self.sample_size(size, delta)]
        return (
            Derivation(P(_opposite(self.event)), given, timeout=self._timeout)
            .eq(1 - P(self.event), why="the opposite event")
            .ge(1 - self.bound, using=self.derivation)
            .ge(1 - failure_probability(delta), why="the sample is large enough")
        )

    def _given(self, delta: object, without: Any = None) -> list[Any]:
        chance = failure_probability(delta)
        kept = [fact for fact in self.derivation.given if without not in fact.free_symbols]
        return [*kept, *(fact for fact in (chance > 0, chance < 1) if fact is not sp.true)]

    def _least(self, unknown: sp.Symbol, delta: object) -> Any:
        chance = failure_probability(delta)
        symbols = self.bound.free_symbols | chance.free_symbols
        given = [fact for fact in self._given(delta) if fact.free_symbols <= symbols]
        return _solved(self.bound <= chance, unknown, given, self._timeout)

    def __repr__(self) -> str:
        return f"<TailBound {P(self.event)} <= {self.bound}>"


def _solved(condition: Any, unknown: sp.Symbol, given: Any, timeout: float | None) -> Any:
    """What the unknown equals, or must be at least."""
    answer = solve(condition, unknown, given, timeout=timeout)
    if not isinstance(answer, sp.Eq if isinstance(condition, sp.Eq) else sp.Ge):
        raise CannotCompute(f"the bound does not fall as {unknown} grows: {condition} just when {answer}")
    tidy = _tidied(answer.rhs)
    return tidy if check(sp.Eq(Hold(tidy), answer.rhs), given, timeout=timeout) else answer.rhs
