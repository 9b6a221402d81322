"""The inside of an integral or a series, and the steps that every method takes there.

A *result* is the theorem that a total exists and equals some value, which at worst is the total itself.
"""

from collections.abc import Callable, Sequence

from ...kernel import logic
from ...kernel.build import ONE, TRUE, eq, ite, total
from ...kernel.terms import INT, REAL, Term
from ...kernel.theorem import Theorem
from ...theories.integrals import totals
from ...theories.integrals.intervals import Interval
from ..context import Context
from ..derived_rules import backwards, by_cases, chain, conjuncts, follows, need, right, then_rewrite

Solver = Callable[[Context, Term], Theorem]


def exists(result: Theorem) -> Theorem:
    return logic.conjunct(result, 0)


def equation(result: Theorem) -> Theorem:
    return logic.conjunct(result, 1)


def subject(result: Theorem) -> Term:
    return result.conclusion.args[1].args[0]


def value(result: Theorem) -> Term:
    return result.conclusion.args[1].args[1]


def detach(context: Context, rule: Theorem, *facts: Theorem) -> Theorem:
    """What a rule concludes. Its conditions are among the facts, which are never simplified, or else are proved."""
    known = {part.conclusion: part for fact in facts for part in (fact, *conjuncts(fact))}

    def proof(formula: Term) -> Theorem:
        if formula in known:
            return known[formula]
        if formula.op == "and":
            return logic.conjoin(*map(proof, formula.args))
        if formula.op == "or" and (given := [known[part] for part in formula.args if part in known]):
            return follows(formula, given[0], *formula.args)
        return context.prove(formula, 1)

    return logic.modus_ponens(rule, proof(rule.conclusion.args[0])) if rule.conclusion.op == "implies" else rule


class Scope(totals.Total):
    """A total, with the context `inner` in which its variable x is in the range."""

    def __init__(self, outer: Context, term: Term, solve: Solver) -> None:
        x, scope = outer.fresh(INT if term.op == "series" else REAL)
        super().__init__(term, x)
        self.outer, self.solve = outer, solve
        self.guards = [] if self.guard == TRUE else [self.guard]
        self.inner = scope.assuming(self.guard) if self.guards else scope

    @property
    def interval(self) -> Interval:
        return Interval.of(self.term)

    def moves(self, term: Term) -> bool:
        return self.x in term.free

    def at(self, term: Term) -> "Scope":
        return Scope(self.outer, term, self.solve)

    def solved(self, body: Term) -> Theorem:
        """The result for another body over the same range."""
        return self.solve(self.outer, self.of(body))

    def throughout(self, theorem: Theorem) -> Theorem:
        """For all x in the range, what was proved at x."""
        return self.outer.for_all(theorem, self.x, self.guards)

    def agreeing(self, same: Theorem, result: Theorem) -> Theorem:
        """The result, from that for a body which this one equals at x."""
        if subject(result) == self.term:
            return result
        both = logic.modus_ponens(totals.total_congruent(self.term, subject(result)), self.throughout(same))
        return logic.conjoin(backwards(exists(both), exists(result)), chain(equation(both), equation(result)))

    def combined(self, parts: Sequence[tuple[Term, Theorem]]) -> Theorem:
        """The result for a sum of multiples of bodies that have results."""
        bodies = [(c, self.beside(subject(result))) for c, result in parts]
        whole = self.of(total(body if c == ONE else c * body for c, body in bodies))
        rule = totals.total_linear(whole, *(subject(result) for _, result in parts))
        spread = detach(self.outer, rule, *(exists(result) for _, result in parts))
        return logic.conjoin(exists(spread), then_rewrite(equation(spread), *(equation(result) for _, result in parts)))

    def as_combination(self, *parts: tuple[Term, Theorem]) -> Theorem:
        result = self.combined(parts)
        return self.agreeing(self.inner.prove(eq(self.body, self.beside(subject(result))), 1), result)

    def in_cases(self, condition: Term) -> Theorem:
        """The result, with a value for each case."""
        need(condition not in self.outer.used)
        outer = self.outer.setting_aside(condition)
        then, otherwise = (self.solve(outer.assuming(case), self.term) for case in (condition, ~condition))
        both = ite(condition, value(then), value(otherwise))

        def in_case(case: Theorem) -> Theorem:
            result, position = (then, 0) if case.conclusion == condition else (otherwise, 1)
            branch = logic.modus_ponens(logic.conjunct(logic.branches(both), position), case)
            return logic.conjoin(exists(result), chain(equation(result), logic.symmetric(branch)))

        return by_cases(condition, in_case)

    def normalised(self, same: Theorem) -> Theorem:
        """The result, by way of another form of the body."""
        return self.agreeing(same, self.solved(right(same)))
