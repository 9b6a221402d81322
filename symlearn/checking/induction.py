"""Induction as the author writes it.

What passes from each integer to the next is the whole statement there: that under the hypotheses which mention the
integer, the claim's terms have values and it holds. So the means of one step exist in the next.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import sympy as sp

from ..kernel import logic
from ..kernel.binding import bind, open_with, substitute
from ..kernel.build import TRUE, ZERO, all_of, flattened, provided, range_of, surely
from ..kernel.definedness import defined
from ..kernel.definitions import plain
from ..kernel.polynomials import normal_form
from ..kernel.statement import Statement
from ..kernel.terms import INT, Term, node
from ..kernel.theorem import Theorem
from ..provers.citing.citations import Lemma
from ..provers.citing.matching import oriented
from ..provers.context import Context
from ..provers.derived_rules import cut
from ..records import Branch
from ..render.text import text
from .branches import Argument, Unfit, side_condition, variables_for
from .inquiry import start
from .methods import Induction
from .scopes import Scope, Shown
from .sources import induction_hypothesis


@dataclass(frozen=True)
class _Plan:
    k: Term
    low: Term
    high: Term | None
    claim: Term
    carried: tuple[Term, ...]  # the hypotheses that mention k or what varies
    varying: tuple[Term, ...]

    @cached_property
    def needs(self) -> tuple[Term, ...]:
        return Statement(TRUE, self.carried).assumptions

    @cached_property
    def gives(self) -> tuple[Term, Term]:
        return surely(defined(self.claim)), surely(self.claim)

    @cached_property
    def whole(self) -> Term:
        """The statement at k."""
        body = reduce(lambda claim, need: need >> claim, self.needs[::-1], node("and", *self.gives))
        return self.in_general(body)

    def in_general(self, formula: Term) -> Term:
        return reduce(lambda body, name: node("forall", bind(name, body)), self.varying[::-1], formula)

    def at(self, value: Term, formulas: Sequence[Term]) -> list[Term]:
        return [substitute(formula, {self.k: value}) for formula in formulas]

    def claim_at(self, value: Term) -> Term:
        return substitute(self.claim, {self.k: value})

    def applied(self, whole: Theorem, needs: Sequence[Theorem]) -> Theorem:
        return reduce(logic.modus_ponens, needs, reduce(logic.specialise, self.varying, whole))


def by_induction(argument: Argument, scope: Scope, goal: Term, method: Induction) -> Sequence[Theorem]:
    plan = _planned(scope, goal, method)
    k, outer = plan.k, _without(scope, {plan.k, *plan.varying})
    ends = (plan.low,) if plan.high is None else (plan.low, plan.high)
    stated = () if plan.claim == goal else (plan.claim,)
    argument.branches.append(Branch("induction", "", (k, *plan.varying), ends, stated))

    inner = outer.assuming(plan.at(plan.low, plan.carried), plan.at(plan.low, plan.needs))
    branch = Branch("base", f"the base, {text(k)} = {text(plan.low)}", (k,), (plan.low,))
    base = argument.prove(inner, plan.claim_at(plan.low), method.base, branch)
    step = _step(argument, outer, plan, method)
    if base is None or step is None:
        return []
    both = logic.conjoin(_whole(inner.context, plan, plan.low, base), step)
    return _consequences(scope, goal, plan, logic.modus_ponens(logic.induction(bind(k, plan.whole), plan.low), both))


def _planned(scope: Scope, goal: Term, method: Induction) -> _Plan:
    read = scope.translator
    if scope.guards:
        raise Unfit("an induction cannot rest on what holds at one outcome alone: prove it apart, and cite it")
    written = [] if method.claim is None else [read.condition(method.claim)]
    k, *varying = variables_for(scope, [method.variable, *method.varying], method.step, goal, *written)
    ends = [read.term(end) for end in method.ends if end != sp.oo]
    for number in (k, *ends):
        if number.sort != INT or number.random:
            raise Unfit(f"induction is on integers that are not random: declare {text(number)} with integer=True")
    if any(not end.free.isdisjoint([k, *varying]) for end in ends):
        raise Unfit(f"the range of {text(k)} cannot mention {text(k)}, or a letter that varies")
    claim, ends = (written[0], ends) if written else _claim_for(k, goal, ends)
    declared = [h for h in read.implicit(*varying) if not h.free.isdisjoint(varying)]
    carried = [h for h in dict.fromkeys([*scope.given, *declared]) if not h.free.isdisjoint([k, *varying])]
    starts = {h: low for h in carried if (low := _lower_bound(k, h)) is not None and low.free.isdisjoint(varying)}
    low = ends[0] if ends else max(starts.values(), key=lambda x: (x.op != "num", x.data or 0), default=ZERO)
    carried = [*(h for h in carried if starts.get(h) != low), *(k <= high for high in ends[1:])]
    for part in (part for formula in (claim, *carried) for part in formula.subterms()):
        for size in (name for name in (k, *varying) if name in part.sort.free):
            raise Unfit(
                f"{text(size)} is the size of {text(part) if not part.loose else 'a matrix'}, so it cannot change: "
                f"use induction on a new letter, as in Induction((k, 0, {text(size)}), claim=...)"
            )
    return _Plan(k, low, ends[1] if ends[1:] else None, claim, tuple(carried), tuple(varying))


def _claim_for(k: Term, goal: Term, ends: list[Term]) -> tuple[Term, list[Term]]:
    """The goal itself; its body, if it is about each integer; or the goal with k for the end of the range."""
    if k in goal.free:
        return goal, ends
    if ends[1:] and ends[1].op == "var" and ends[1] in goal.free and not _is_for_each(goal):
        if any(ends[1] in name.sort.free for name in goal.free):
            raise Unfit(f"{text(ends[1])} is the size of a matrix in the claim: say with claim= what holds of each")
        return substitute(goal, {ends[1]: k}), ends
    if not _is_for_each(goal):
        raise Unfit(f"the claim does not mention {text(k)}: say with claim= what holds of each {text(k)}")
    guard, body = _opened(goal, k)
    lows = [low for part in flattened(guard, "and") if (low := _lower_bound(k, part)) is not None]
    return body, ends or list(range_of(goal) or lows[:1])


def _is_for_each(goal: Term) -> bool:
    return goal.op == "forall" and goal.args[0].data == INT


def _opened(goal: Term, k: Term) -> tuple[Term, Term]:
    body = open_with(goal.args[0], k)
    return (body.args[0], body.args[1]) if body.op == "implies" and not body.args[0].random else (TRUE, body)


def _lower_bound(k: Term, hypothesis: Term) -> Term | None:
    order = oriented(plain(hypothesis))
    if order.op not in ("le", "lt") or order.args[1] != k:
        return None
    low = order.args[0]
    if low.sort != INT or low.random or k in low.free:
        return None
    return low if order.op == "le" else normal_form(low + 1)


def _without(scope: Scope, names: set[Term]) -> Scope:
    """With nothing known of these letters."""
    if scope.variables.isdisjoint(names):
        return scope
    given, assumed = (tuple(h for h in part if h.free.isdisjoint(names)) for part in (scope.given, scope.assumed))
    return replace(scope, context=start(assumed), given=given, assumed=assumed, hypothesis=None)


def _step(argument: Argument, outer: Scope, plan: _Plan, method: Induction) -> Theorem | None:
    """For each k from the start on, the statement at k gives that at k + 1."""
    k, reached = plan.k, plan.low <= plan.k
    scope = outer.assuming([reached, *plan.at(k + 1, plan.carried)], [reached, *plan.at(k + 1, plan.needs)])
    supposed = logic.assume(reached & plan.whole)
    needs = [] if plan.varying else [side_condition(scope.context, need, 1) for need in plan.needs]
    unmet = [need for need, proof in zip(plan.needs, needs, strict=False) if proof is None]
    if plan.varying or unmet:
        said = plan.in_general(provided(all_of(map(surely, plan.carried)), surely(plan.claim)))
        facts = [logic.conjunct(supposed, 1)]
        is_usable = all(name.sort.scalar for name in plan.varying)  # the provers would try every set or function
        inner = scope.assuming([said], [plan.whole])
        inner = inner if is_usable else replace(inner, context=scope.context)
        general = plan.applied(logic.assume(plan.whole), list(map(logic.assume, plan.needs)))
    else:
        said, both = plan.claim, plan.applied(logic.conjunct(supposed, 1), list(filter(None, needs)))
        facts = [logic.conjunct(both, place) for place in (0, 1)]
        inner = scope.assuming([said], plan.gives)
        general = logic.conjoin(*map(logic.assume, plan.gives))
    statement = Statement(plan.claim, plan.carried)
    hypothesis = Lemma(
        statement,
        lambda: general,
        induction_hypothesis,
        induction_hypothesis._label,
        constants=frozenset(statement.variables) - set(plan.varying),
        assumes=plan.needs if plan.varying or unmet else (),
    )
    note = f"The induction hypothesis needs {text(unmet[0])}, which could not be shown" if unmet else ""
    branch = Branch("step", "the induction step", (k, *plan.varying), conditions=(said,))
    shown = argument.prove(replace(inner, hypothesis=hypothesis), plan.claim_at(k + 1), method.step, branch, note=note)
    if shown is None:
        return None
    following = cut(_whole(inner.context, plan, k + 1, shown, facts), logic.conjunct(supposed, 0))
    return logic.generalise(logic.discharge(following, supposed.conclusion), k)


def _whole(context: Context, plan: _Plan, value: Term, shown: Shown, facts: Sequence[Theorem] = ()) -> Theorem:
    """The statement at this value, from a proof of its claim there."""
    parts = []
    for wanted, theorem in zip(plan.at(value, plan.gives), shown, strict=True):
        sure = context.almost_surely(theorem) if theorem.conclusion.random else context.closed(theorem)
        parts.append(sure if sure.conclusion == wanted else context.having(sure).prove(wanted, 1))
    theorem = reduce(logic.discharge, plan.at(value, plan.needs)[::-1], cut(logic.conjoin(*parts), *facts))
    return reduce(logic.generalise, plan.varying[::-1], theorem)


def _consequences(scope: Scope, goal: Term, plan: _Plan, always: Theorem) -> Sequence[Theorem]:
    """What the induction says that bears on the goal."""
    k = plan.k

    def at(context: Context, value: Term) -> list[Theorem]:
        proofs = []
        for need in (plan.low <= value, *plan.at(value, plan.needs)):
            if (proof := side_condition(context, need)) is None:
                raise Unfit(f"the induction gives the claim only where {text(need)}, which could not be shown")
            proofs.append(context.closed(proof))
        both = plan.applied(logic.modus_ponens(logic.specialise(always, value), proofs[0]), proofs[1:])
        parts = (logic.conjunct(both, place) for place in (0, 1))
        pairs = zip(parts, (defined(plan.claim), plan.claim), strict=True)
        return [context.pointwise(part) if formula.random else part for part, formula in pairs]

    def throughout(guard: Term) -> list[Theorem]:
        facts = at(scope.context.assuming(guard), k)
        return [scope.context.for_all(fact, k, [guard] * (guard != TRUE)) for fact in facts]

    if k in goal.free or k in scope.variables:
        return at(scope.context, k)
    if _is_for_each(goal) and _opened(goal, k)[1] == plan.claim:
        return throughout(_opened(goal, k)[0])
    if not scope.variables.union(goal.free).issuperset(plan.varying):
        return [always]
    if plan.high is None:
        return throughout(plan.low <= k)
    is_last = goal == plan.claim_at(plan.high)
    last = at(scope.context, plan.high) if is_last or side_condition(scope.context, plan.low <= plan.high) else []
    return last if is_last else [*throughout((plan.low <= k) & (k <= plan.high)), *last]
