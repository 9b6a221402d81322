"""Methods that split a comparison into cases."""

from collections.abc import Iterable, Iterator

from ...kernel import logic
from ...kernel.build import eq
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import PIECEWISE, SMOOTH, atoms, opaque, whole_exponent, whole_subterms
from ..derived_rules import Stuck, backwards, by_cases, first_of, follows, need, right
from ..probability.integrands import said_of_each
from .comparison import Comparison


def by_splitting(task: Comparison) -> Theorem:
    ways = quantified_events, *((uncovered, extreme_events) if task.depth == 1 else (simpler_forms, uncovered))
    return first_of(lambda way: way(task), ways)


def _branching(part: Term) -> Term:
    a, *rest = part.args
    return a if a.sort.kind == "bool" else a <= rest[0] if rest else a > 0 if part.op == "sign" else a >= 0


def _split_on(task: Comparison, conditions: Iterable[Term]) -> Theorem:
    context = task.context
    condition = next((c for c in conditions if not context.holds(c) and not context.holds(~c)), None)
    if condition is None:
        raise Stuck
    return by_cases(condition, lambda case: context.having(case).prove(task.written, task.depth))


def uncovered(task: Comparison) -> Theorem:
    """Split abs and max where they hide a sum, a mean or an extremum."""
    hiding = (part for part in whole_subterms(task.goal) if part.op in ("abs", "max", "min"))
    hidden = {*task.totals, *(atom for atom in atoms(task.goal) if atom.op in ("inf", "sup"))}
    return _split_on(task, (_branching(part) for part in hiding if not hidden.isdisjoint(atoms(part))))


def at_a_base_of_zero(task: Comparison) -> Theorem:
    """A power of what is positive is an exponential. A base that is a sum is left to a deeper search."""
    powers = [part for part in whole_subterms(task.goal) if part.op == "pow" and part.args[1].op != "num"]
    context = task.context
    bases = [base for base, _ in (power.args for power in powers) if context.holds(base >= 0)]
    bases = [base for base in bases if not context.holds(base <= 0)]
    need(bases and all(base.op != "add" for base in bases) and not task.totals and task.may_be_arithmetic)

    def in_case(case: Theorem) -> Theorem:
        inner = context.having(case)
        zero = inner.holds(eq(bases[0], 0)) if case.conclusion.op == "not" else None
        return (inner.having(zero) if zero else inner).prove(task.written, task.depth)

    return by_cases(bases[0] > 0, in_case)


def _splits(task: Comparison) -> Iterator[Term]:
    """Conditions on which the goal takes simpler forms."""
    context = task.context
    for part in whole_subterms(task.goal):
        if part.op == "pow" and whole_exponent(part) is None and part.args[1].op != "num":
            yield part.args[0] > 0
        elif part.op in PIECEWISE and task.has("trace", *SMOOTH):
            yield _branching(part)
    if task.has("exp") and task.goal.op != "eq" and context.holds(task.goal.args[0] >= 0):
        yield task.goal.args[0] > 0


def simpler_forms(task: Comparison) -> Theorem:
    need(task.has("trace") or (task.may_be_arithmetic and task.has("pow", *SMOOTH)))
    return _split_on(task, _splits(task))


def quantified_events(task: Comparison) -> Theorem:
    """Split on an event that arithmetic cannot look inside."""
    inside = (part.args[0] for part in whole_subterms(task.goal) if part.op == "indicator")
    return _split_on(task, (event for event in inside if event.op in ("exists", "forall")))


def extreme_events(task: Comparison) -> Theorem:
    """That a maximum is at most t is an event about each term."""
    events = [part.args[0] for part in whole_subterms(task.goal) if part.op == "indicator"]
    pairs = [(event, each) for event in events if event.op == "le" for each in said_of_each(event)]
    need(pairs)
    restated = logic.rewrite(task.goal, *(task.context.prove(eq(*pair), 1) for pair in pairs))
    return task.done(backwards(restated, task.context.prove(right(restated), task.depth)))


def both_ways(task: Comparison) -> Theorem:
    need(task.goal.op == "eq")
    a, b = task.written.args
    both = task.context.prove(a <= b, task.depth), task.context.prove(b <= a, task.depth)
    return follows(task.written, *both, *opaque(a, b))
