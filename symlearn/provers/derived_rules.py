"""Small combinations of rules that every prover uses."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import ParamSpec, TypeVar

from ..kernel import logic
from ..kernel.arithmetic import Unproved, arithmetic, in_used_context, query
from ..kernel.build import all_of, eq, in_order
from ..kernel.errors import RuleError, spend, work_limit
from ..kernel.terms import Term
from ..kernel.theorem import Theorem

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Stuck(RuleError):
    """A method does not apply, or did not reach its goal."""


def attempt(method: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
    """The method's result, or None if it is stuck or a rule refuses."""
    try:
        return method(*args, **kwargs)
    except RuleError:
        return None


def first(*methods: Callable[[], Theorem]) -> Theorem:
    """The theorem from the first method that gives one."""
    return first_of(lambda method: method(), methods)


def first_of(method: Callable[[Result], Theorem], candidates: Iterable[Result]) -> Theorem:
    """The theorem for the first candidate that gives one."""
    for candidate in candidates:
        if theorem := attempt(method, candidate):
            return theorem
    raise Stuck


def need(condition: object) -> None:
    if not condition:
        raise Stuck


def left(equation: Theorem) -> Term:
    return equation.conclusion.args[0]


def right(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def reflexive(term: Term) -> Theorem:
    return logic.rewrite(term)


def chain(equation: Theorem, *more: Theorem) -> Theorem:
    for following in more:
        if left(equation) == right(equation):
            equation = following
        elif left(following) != right(following):
            equation = logic.transitive(equation, following)
    return equation


def then_rewrite(equation: Theorem, *equations: Theorem) -> Theorem:
    """Continue a = b by rewriting b."""
    return chain(equation, logic.rewrite(right(equation), *equations))


def forwards(equivalence: Theorem, theorem: Theorem) -> Theorem:
    return theorem if left(equivalence) == right(equivalence) else logic.modus_ponens(equivalence, theorem)


def backwards(equivalence: Theorem, theorem: Theorem) -> Theorem:
    return theorem if left(equivalence) == right(equivalence) else forwards(logic.symmetric(equivalence), theorem)


def conjuncts(theorem: Theorem) -> Iterator[Theorem]:
    if theorem.conclusion.op != "and":
        yield theorem
        return
    for position in range(len(theorem.conclusion.args)):
        yield from conjuncts(logic.conjunct(theorem, position))


def cut(theorem: Theorem, *facts: Theorem) -> Theorem:
    """The theorem without the hypotheses that these facts prove."""
    for fact in facts:
        if fact.conclusion in theorem.hypotheses and fact.rule != "assume":
            theorem = logic.modus_ponens(logic.discharge(theorem, fact.conclusion), fact)
    return theorem


def instantiate(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    return logic.instantiate(theorem, *(item for pair in values.items() for item in pair))


def unconditional(theorem: Theorem) -> tuple[Theorem, Theorem]:
    """⊢ H → φ, where H is all of the theorem's hypotheses; and H from them."""
    assumed = logic.conjoin(*map(logic.assume, in_order(theorem.hypotheses)))
    bundle = logic.assume(assumed.conclusion)
    parts = [logic.conjunct(bundle, k) for k in range(len(theorem.hypotheses))]
    return logic.discharge(cut(theorem, *parts), assumed.conclusion), assumed


SOLVER_PLANS = (
    (("linearise", 0), ("cells", 0)),
    (("linearise", 0), ("cells", 1), ("linearise", 1)),
    (("linearise", 1), ("cells", 2), ("linearise", 2)),
)
_PROBE = 10_000  # of Z3's work
_FAILURE, _RUNAWAY = 9, 1_000  # of ours: what a satisfiable query counts, and less than one that had to be stopped


def follows(goal: Term, *support: Theorem | Term, effort: int = 1) -> Theorem:
    """The goal, by arithmetic from the theorems of the support. Its terms are left opaque."""
    for item in support:
        if isinstance(item, Theorem) and item.conclusion == goal:
            return item
    support = tuple(_unscaled(item) if isinstance(item, Term) else item for item in support)
    if effort or query(goal, "linearise", *support).is_linear:
        return _by_plan(goal, support, effort)
    # Most of these fail, which a used context finds out in a fifth of the time. Whether it does depends on the queries
    # before, so it only ever says no, and a failure counts the same work however it was found.
    with work_limit(math.inf, apart=True) as done:
        theorem = None if _has_model(query(goal, "linearise", *support).text) else attempt(_by_plan, goal, support, 0)
    spend(done[0] if theorem or done[0] > _RUNAWAY else _FAILURE)
    if theorem is None:
        raise Stuck
    return theorem


@lru_cache(maxsize=8192)
def _has_model(assertions: str) -> bool:
    return in_used_context(assertions, _PROBE) == "sat"


def _by_plan(goal: Term, support: tuple[Theorem | Term, ...], effort: int) -> Theorem:
    for tactic, work in SOLVER_PLANS[effort]:
        try:
            return arithmetic(goal, tactic, work, *support)
        except Unproved as failure:
            if failure.satisfiable:
                raise
    raise Unproved(satisfiable=False)


def _unscaled(term: Term) -> Term:
    """Were −t opaque, arithmetic could not relate it to t, not even in the definition of |t|."""
    is_multiple = term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num"
    return term.args[1] if is_multiple else term


def by_cases(condition: Term, method: Callable[[Theorem], Theorem]) -> Theorem:
    """What the method proves from the condition, and from its negation."""
    return logic.cases(condition, method(logic.assume(condition)), method(logic.assume(~condition)))


def congruence(a: Term, b: Term) -> Theorem:
    """Equal arguments give equal values, for two terms that differ in some of their arguments."""
    differing = [eq(x, y) for x, y in zip(a.args, b.args, strict=True) if x != y]
    same = [reflexive(x) for x, y in zip(a.args, b.args, strict=True) if x == y]
    condition = all_of(differing)
    equation = logic.rewrite(a, *same, *conjuncts(logic.assume(condition)))
    need(right(equation) == b)
    return logic.discharge(equation, condition)


def proved_once(derive: Callable[[], Theorem]) -> Callable[[], Theorem]:
    """For a lemma with no parameters, whose proof no claim pays for."""

    @cache
    def lemma() -> Theorem:
        with work_limit(math.inf, apart=True):
            return derive()

    return lemma
