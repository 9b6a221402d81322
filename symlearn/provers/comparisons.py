"""The search for a proof that two scalars are equal or in order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..kernel.build import ZERO
from ..kernel.rules import arithmetic, logic
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from . import calculus, extrema, monotonicity
from .algebra import PIECEWISE, atoms, gap, whole_exponent, whole_subterms
from .atom_facts import evident_sign
from .context import Context
from .decide import Problem, decide, routine
from .derived import Stuck, attempt, backwards, by_cases, first_of, follows, need, right
from .induction import by_induction
from .inequalities import Family, families
from .lifting import lift
from .matrices import inequalities as matrix_inequalities
from .nested_sums import reordered
from .plausibility import plausible
from .views import views


@dataclass(frozen=True)
class Comparison:
    context: Context
    written: Term
    normal: Theorem  # the written goal equals its normal form
    depth: int

    @property
    def goal(self) -> Term:
        return right(self.normal)

    def done(self, theorem: Theorem) -> Theorem:
        return backwards(self.normal, theorem)

    def in_some_view(self, method: Callable[[Context, Term], Theorem]) -> Theorem:
        forms = views(self.context, self.goal)
        return self.done(first_of(lambda view: view.conclude(method(self.context, view.claim)), forms))

    @property
    def totals(self) -> list[Term]:
        """The sums and means that are still to be taken apart, but for those that only an indicator reads."""
        parts = self.goal.subterms(lambda part: part.op not in ("indicator", "lambda", "expect", "cond"))
        return [part for part in parts if part.op in ("sum", "expect", "cond") and part not in self.context.used]

    def has(self, *ops: str) -> bool:
        return any(part.op in ops and part not in self.context.used for part in whole_subterms(self.goal))

    @property
    def may_be_arithmetic(self) -> bool:
        """False if the routine facts about its atoms are clearly not enough."""
        return self.context.remember(
            ("plausible", self.goal), lambda: plausible(self.context, self.goal), inherit=False
        )


def prove_comparison(context: Context, goal: Term, depth: int) -> Theorem:
    task = Comparison(context, goal, context.simplify(goal), depth)
    if task.goal.op != "lt" and gap(task.goal) == ZERO:
        equal = arithmetic.ring(*task.goal.args)
        return task.done(follows(task.goal, equal, *(side for side in task.goal.args if side.op != "num")))
    if depth == 0:
        if goal.op == "le" and goal.args[0] == ZERO and (sign := attempt(evident_sign, context, goal.args[1])):
            return sign
        return task.done(context.known.get(task.goal) or routine(context, task.goal))
    if shallower := context.holds(goal, depth - 1):
        return shallower
    return first_of(lambda method: method(task), METHODS[min(depth, len(METHODS)) - 1])


def _arithmetic(task: Comparison) -> Theorem:
    need(task.may_be_arithmetic or task.has("apply", "entry"))
    return task.in_some_view(lambda context, claim: decide(context, claim, effort=1 if task.depth < 3 else 2))


def _lifted(task: Comparison) -> Theorem:
    need(task.totals or (not task.context.used and any(part.op == "sum" for part in atoms(task.written))))
    means = [logic.unfold(part) for part in atoms(task.written) if part.op in ("prob", "variance", "covariance")]
    as_written = logic.rewrite(task.written, *means)
    if right(as_written) != task.goal and (theorem := attempt(lift, task.context, right(as_written), task.depth)):
        return backwards(as_written, theorem)
    return task.in_some_view(lambda context, claim: lift(context, claim, task.depth))


def _with_facts(*kinds: Callable[[Family], Iterable[Theorem | None]]) -> Callable[[Comparison], Theorem]:
    """Add each kind of fact about sums and means in turn, until arithmetic can finish."""

    def method(task: Comparison) -> Theorem:
        need(task.totals)
        facts: list[Theorem] = []
        for kind in kinds:
            found = families(
                task.context,
                task.written,
                Problem(task.context, task.goal, facts if kind is Family.closed_forms else ()),
            )
            new = [fact for family in found for fact in kind(family) if fact]
            facts += new
            if new and (theorem := attempt(task.in_some_view, lambda context, claim: decide(context, claim, facts))):
                return theorem
        raise Stuck

    return method


def _both_ways(task: Comparison) -> Theorem:
    need(task.goal.op == "eq")
    a, b = task.written.args
    both = task.context.prove(a <= b, task.depth), task.context.prove(b <= a, task.depth)
    return follows(task.written, *both, *(side for side in (a, b) if side.op != "num"))


def _by_slope(task: Comparison) -> Theorem:
    need(task.goal.op != "eq" and task.may_be_arithmetic)
    forms = sorted(views(task.context, task.goal), key=lambda view: sum(a.op == "exp" for a in atoms(view.claim)))
    return task.done(first_of(lambda view: view.conclude(calculus.by_slope(task.context, view.claim)), forms))


def _branching(part: Term) -> Term:
    a, *rest = part.args
    return a if a.sort.kind == "bool" else a <= rest[0] if rest else a > 0 if part.op == "sign" else a >= 0


def _split_on(task: Comparison, conditions: Iterable[Term]) -> Theorem:
    context = task.context
    condition = next((c for c in conditions if not context.holds(c) and not context.holds(~c)), None)
    if condition is None:
        raise Stuck
    return by_cases(condition, lambda case: context.having(case).prove(task.written, task.depth))


def _uncovered(task: Comparison) -> Theorem:
    """Split abs and max where they hide a sum or a mean."""
    hiding = (part for part in whole_subterms(task.goal) if part.op in ("abs", "max", "min"))
    return _split_on(
        task,
        (_branching(p) for p in hiding if set(atoms(p)) & set(task.totals)),
    )


def _splits(task: Comparison) -> Iterator[Term]:
    """Conditions on which the goal takes simpler forms."""
    context = task.context
    for part in whole_subterms(task.goal):
        if part.op == "pow" and whole_exponent(part) is None and part.args[1].op != "num":
            yield part.args[0] > 0
        elif part.op in PIECEWISE and task.has("exp", "log", "trace"):
            yield _branching(part)
    if task.has("exp") and task.goal.op != "eq" and context.holds(task.goal.args[0] >= 0):
        yield task.goal.args[0] > 0


def _by_cases(task: Comparison) -> Theorem:
    need(task.has("trace") or (task.may_be_arithmetic and task.has("exp", "log", "pow")))
    return _split_on(task, _splits(task))


def _reordered(task: Comparison) -> Theorem:
    need(task.has("sum"))
    standard = reordered(task.context, task.goal)
    return task.done(backwards(standard, decide(task.context, right(standard))))


def _quick_induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial"))
    return task.done(by_induction(task.context, task.goal, 1))


def _induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial", "apply") or task.may_be_arithmetic)
    return task.done(by_induction(task.context, task.goal, 2))


def _matrices(task: Comparison) -> Theorem:
    need(task.has("trace", "det", "opnorm", "entry"))
    return task.done(matrix_inequalities.prove(task.context, task.written, task.goal, task.depth))


def _same_shape(task: Comparison) -> Theorem:
    return monotonicity.strip(task.context, task.written, lambda context, claim: context.prove(claim, task.depth))


def _extrema(task: Comparison) -> Theorem:
    need(task.has("inf", "sup"))
    return task.done(extrema.prove(task.context, task.goal, task.depth))


_SIMPLE_FACTS = (
    Family.signs,
    Family.bounds,
    Family.single_terms,
    Family.comparisons,
    Family.hypotheses,
    Family.closed_forms,
)
METHODS: tuple[tuple[Callable[[Comparison], Theorem], ...], ...] = (
    (_arithmetic, _matrices, _reordered, _uncovered, _lifted, _extrema, _with_facts(*_SIMPLE_FACTS)),
    (
        _matrices,
        _with_facts(Family.cauchy_schwarz, Family.signs),
        _quick_induction,
        _by_slope,
        _lifted,
        _by_cases,
        _uncovered,
        _with_facts(Family.jensen, Family.signs),
        _induction,
        _same_shape,
        _extrema,
        _both_ways,
    ),
    (_arithmetic,),
)
