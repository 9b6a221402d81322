"""What is known of a distribution's parameters, and the cases into which an answer falls where that is too little."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import TypeVar

import sympy as sp

from ...checking.errors import CannotCompute
from ...checking.inquiry import start
from ...kernel.build import TRUE
from ...kernel.terms import Term
from ...language.errors import Unsupported
from ...language.kinds import Expression
from ...language.translator import Translator
from ...provers.context import Context
from .forms import without_positive_factors

MAX_CASES, DRAWS = 32, 3000
_VALUES = [sp.Rational(k, 2) for k in range(-2, 7)] + [sp.Rational(k, 12) for k in (1, 3, 4, 8, 9, 11)]
_Answer = TypeVar("_Answer")


class _Open(Exception):
    """The facts leave a condition open."""


def _solution(equation: Expression) -> list[tuple[Expression, Expression]]:
    """A symbol in which it is linear, and that symbol's value."""
    symbol, value = sp.solve_linear(equation)
    return [(symbol, value)] if symbol.is_Symbol else []


class Parameters:
    def __init__(self, facts: Sequence[Expression], symbols: set[Expression], case: Sequence[Expression] = ()) -> None:
        self.facts, self.symbols, self.case = [*facts, *case], symbols, list(case)
        self._given, self._translator = list(facts), Translator()
        self._solved = [pair for fact in self.facts if isinstance(fact, sp.Eq) for pair in _solution(fact)]
        self._known: dict[Expression, bool] = {}

    @cached_property
    def _context(self) -> Context:
        given: list[Term] = []
        for fact in [*self.facts, *(sp.Eq(symbol, symbol, evaluate=False) for symbol in self.symbols)]:
            with contextlib.suppress(Unsupported):  # such as LambertW
                statement = self._translator.statement(TRUE, fact)
                given += statement.assumptions
        return start(dict.fromkeys(given))

    def holds(self, relation: Expression) -> bool:
        """Whether it holds. If the facts do not say, the caller's work is done again in each case."""
        if relation in (sp.true, sp.false):
            return bool(relation)
        if relation not in self._known:
            self._known[relation] = self._decided(relation)
        return self._known[relation]

    def _decided(self, relation: Expression) -> bool:
        gap = (relation.lhs - relation.rhs).subs(self._solved)
        if not gap.free_symbols:
            return bool(relation.func(gap.evalf(60, chop=1e-50), 0))
        if (relation := without_positive_factors(relation.func(gap, 0, evaluate=False))) in (sp.true, sp.false):
            return bool(relation)
        if not relation.free_symbols <= self.symbols:
            raise CannotCompute(f"no closed form was found: it depends on where {relation}")
        for truth, claim in ((True, relation), (False, relation.negated)):
            with contextlib.suppress(Unsupported):
                if claim in self.facts or self._context.holds(self._translator.term(claim), 1):
                    return truth
        raise _Open(relation)

    def sign(self, value: Expression) -> int:
        return 0 if self.holds(sp.Eq(value, 0)) else 1 if self.holds(value > 0) else -1

    def by_cases(self, work: Callable[[Parameters], _Answer]) -> list[tuple[Parameters, _Answer]]:
        """The work's result in each of some cases, which exclude each other and leave out nothing."""
        waiting, done = [self], []
        while waiting:
            current = waiting.pop()
            try:
                done.append((current, work(current)))
            except _Open as error:
                (relation,) = error.args
                if len(done) + len(waiting) >= MAX_CASES:
                    raise CannotCompute(
                        f"the answer falls into more than {MAX_CASES} cases: say in given= whether {relation}"
                    ) from None
                sides = (relation.negated, relation)
                waiting += [Parameters(self._given, self.symbols, [*current.case, side]) for side in sides]
        return done

    def instances(self, count: int) -> list[dict[Expression, Expression]]:
        """Some values of the symbols at which the facts hold."""
        found = dict.fromkeys(itertools.islice(self._draws(), count))
        return [dict(values) for values in found]

    def _draws(self) -> Iterator[tuple[tuple[Expression, Expression], ...]]:
        rng, symbols = Random(0), sorted(self.symbols, key=str)
        written = {number for fact in self.facts for number in fact.atoms(sp.Rational)}
        near = [number + step for number in sorted(written) for step in (-sp.S.Half, 0, sp.S.Half)]
        pools = [[v for v in _VALUES + near if sp.check_assumptions(v, against=symbol)] for symbol in symbols]
        for _ in range(DRAWS if all(pools) else 0):
            values = {symbol: rng.choice(pool) for symbol, pool in zip(symbols, pools, strict=True)}
            if rng.random() < 0.5:  # a draw would seldom meet an equation
                for symbol, value in reversed(self._solved):
                    values[symbol] = value.xreplace(values)
            with contextlib.suppress(TypeError):  # a comparison that is not between reals
                meant = all(sp.check_assumptions(values[symbol], against=symbol) for symbol in symbols)
                if meant and all(fact.xreplace(values) is sp.true for fact in self.facts):
                    yield tuple(values.items())
