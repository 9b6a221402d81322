"""The search for a proof that two scalars are equal or in order."""

from collections.abc import Callable
from typing import NamedTuple

from ...kernel import arithmetic
from ...kernel.build import ZERO
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import PIECEWISE, SMOOTH, gap, opaque, operators
from ..context import Context
from ..derived_rules import attempt, first_of, follows
from ..scalars.atom_facts import evident_sign
from ..scalars.decide import routine
from ..sets import binders, regions
from ..sums.products import by_zero_factor
from ..sums.series import by_first_terms
from . import (
    cases,
    conditioning,
    extrema,
    generalisation,
    instantiation,
    integrals,
    lemmas,
    limits,
    optimisation,
    series,
    summation,
    sums_and_means,
    tactics,
)
from .comparison import Comparison


class Tactic(NamedTuple):
    prove: Callable[[Comparison], Theorem]
    depths: tuple[int, ...]
    operators: tuple[str, ...] = ()  # the goal or a fact must have one of them, if any is named


# The cheap and the particular come first. A theorem does not belong here, but in the library of lemmas.
TACTICS = (
    Tactic(sums_and_means.on_one_range, (1,), ("sum",)),
    Tactic(tactics.sums_of_matrices, (1,), ("sum",)),
    Tactic(instantiation.by_definitions, (1, 2), ("forall",)),
    Tactic(optimisation.sections, (1,), ("forall",)),
    Tactic(lemmas.by_lemmas, (1,), ("binomial",)),  # arithmetic on factorials is slow
    Tactic(cases.at_a_base_of_zero, (1,), ("pow",)),
    Tactic(lambda task: by_first_terms(task.context, task.written), (1,), ("series",)),
    Tactic(lambda task: by_zero_factor(task.context, task.written), (1,), ("product",)),
    Tactic(tactics.arithmetic, (1, 3)),
    Tactic(integrals.of_integrals, (1, 2), ("integral", "infinite_integral")),
    Tactic(integrals.of_tails, (1, 2), ("erf",)),
    Tactic(limits.by_limits, (1, 2), ("series", "limit", "exists")),
    Tactic(integrals.of_series, (1, 2), ("limit",)),
    Tactic(integrals.of_named_laws, (1,), ("prob",)),
    Tactic(integrals.of_means, (1,), ("prob",)),
    Tactic(binders.by_listing, (1, 2), ("forall", "exists", "inf", "sup")),
    Tactic(regions.by_regions, (1, 2), ("card", "set_sum")),
    Tactic(instantiation.as_written, (1,), ("forall", "eq")),
    Tactic(conditioning.by_exchange, (1,), ("expect", "cond")),
    Tactic(instantiation.by_recurrence, (1,), ("forall",)),
    Tactic(tactics.of_whole_powers, (2,), ("pow",)),
    Tactic(tactics.slope, (2,), (*SMOOTH, "pow")),
    Tactic(tactics.events, (1, 2), ("prob", "expect")),
    Tactic(lemmas.by_duality, (1,), ("sup",)),
    Tactic(extrema.by_bounds, (1, 2), ("inf", "sup")),
    Tactic(extrema.under_a_mean, (1,), ("inf", "sup")),
    Tactic(extrema.with_the_rest_fixed, (1,), ("inf", "sup")),
    Tactic(extrema.on_any_sample, (1, 2), ("stretch",)),
    Tactic(optimisation.minimality, (1, 2), ("argmin", "argmax")),
    Tactic(optimisation.definite_facts, (1,), ("positive_definite", "positive_semidefinite")),
    Tactic(optimisation.eigenvalues, (1,), ("eigenvalue",)),
    Tactic(lemmas.by_lemmas, (1, 2, 3)),
    Tactic(optimisation.slopes, (2,), ("derivative",)),
    Tactic(summation.by_bounds_on_terms, (1, 2), ("forall",)),
    Tactic(generalisation.in_general, (2,)),
    Tactic(optimisation.diagonalising, (2,), ("trace", "det", "opnorm", "eigenvalue")),
    Tactic(tactics.matrices, (1, 2), ("trace", "det", "opnorm", "entry", "norm", "dot")),
    Tactic(tactics.short_induction, (2,), ("sum", "product", "factorial")),
    Tactic(sums_and_means.term_by_term, (1, 2), ("sum", "expect", "cond")),
    Tactic(cases.by_splitting, (1, 2), (*PIECEWISE, *SMOOTH, "pow")),
    Tactic(conditioning.holding_fixed, (1, 2), ("expect", "cond")),
    Tactic(series.by_partial_sums, (1,), ("limit",)),
    Tactic(tactics.induction, (2,)),
    Tactic(tactics.congruence, (2,)),
    Tactic(tactics.vanishing, (1, 2), ("expect", "prob", "variance")),
    Tactic(cases.both_ways, (2,), ("eq",)),
)


def prove_comparison(context: Context, goal: Term, depth: int) -> Theorem:
    task = Comparison(context, goal, context.simplify(goal), depth)
    if task.goal.op != "lt" and gap(task.goal) == ZERO:
        equal = arithmetic.ring(*task.goal.args)
        return task.done(follows(task.goal, equal, *opaque(*task.goal.args)))
    if depth == 0:
        if goal.op == "le" and goal.args[0] == ZERO and (sign := attempt(evident_sign, context, goal.args[1])):
            return sign
        return task.done(context.known.get(task.goal) or routine(context, task.goal))
    if shallower := context.holds(goal, depth - 1):
        return shallower
    present = frozenset().union(*map(operators, (goal, task.goal, *context.known)))
    called = [tactic for tactic in TACTICS if not tactic.operators or not present.isdisjoint(tactic.operators)]
    return first_of(lambda tactic: tactic.prove(task), [tactic for tactic in called if min(depth, 3) in tactic.depths])
