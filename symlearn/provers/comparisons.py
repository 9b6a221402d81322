"""The search for a proof that two scalars are equal or in order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from ..kernel.build import ZERO
from ..kernel.rules import arithmetic
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from . import calculus, events, extrema, monotonicity
from .algebra import PIECEWISE, atoms, gap, opaque, replace, whole_exponent, whole_subterms
from .atom_facts import evident_sign
from .context import Context
from .decide import Problem, decide, routine
from .derived import Stuck, attempt, backwards, by_cases, first_of, follows, instantiate, need, right
from .induction import by_induction
from .inequalities import Family, families
from .instantiation import by_rewriting, function_instances
from .knowledge import ground
from .lifting import as_means, lift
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
        return task.done(follows(task.goal, equal, *opaque(*task.goal.args)))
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
    as_written = as_means(task.context, task.written)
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
            if new and (theorem := attempt(task.in_some_view, partial(decide, extra=facts))):
                return theorem
        raise Stuck

    return method


def _one_term(task: Comparison) -> Theorem:
    """What a fact about a sum says of one of its terms."""
    need(task.has("apply") and not task.totals)
    need(any(atom.op == "sum" for fact in ground(task.context) for atom in atoms(fact.conclusion)))
    found = families(task.context, task.written, Problem(task.context, task.goal, everything=True))
    facts = [fact for family in found for fact in family.single_terms() if fact]
    need(facts)
    return task.done(decide(task.context, task.goal, facts))


def _both_ways(task: Comparison) -> Theorem:
    need(task.goal.op == "eq")
    a, b = task.written.args
    both = task.context.prove(a <= b, task.depth), task.context.prove(b <= a, task.depth)
    return follows(task.written, *both, *opaque(a, b))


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


def _knows_norms(context: Context) -> bool:
    return any(part.op in ("norm", "dot") for part in whole_subterms(*context.known))


def _matrices(task: Comparison) -> Theorem:
    need(task.has("trace", "det", "opnorm", "entry") or (task.has("sum") and _knows_norms(task.context)))
    return task.done(matrix_inequalities.prove(task.context, task.written, task.goal, task.depth))


def _same_shape(task: Comparison) -> Theorem:
    return monotonicity.strip(task.context, task.written, lambda context, claim: context.prove(claim, task.depth))


def _extrema(task: Comparison) -> Theorem:
    need(task.has("inf", "sup"))
    return task.done(extrema.prove(task.context, task.written, task.goal, task.depth))


def _convexity(task: Comparison) -> Theorem:
    """Jensen's inequality comes first where functions are written both outside a total and inside one."""
    outside = [
        part for part in whole_subterms(task.written) if _is_curved(part) and any(map(_is_total, part.subterms()))
    ]
    need(outside and task.goal.op == "le" and not task.context.used)
    need(any(_is_curved(part) for total in task.totals for part in total.subterms()))
    return _jensen(task)


def _is_total(term: Term) -> bool:
    return term.op in ("sum", "product", "expect")


def _jensen(task: Comparison) -> Theorem:
    need(task.totals)
    found = families(task.context, task.written, Problem(task.context, task.goal))
    facts = [sign for family in found for sign in family.signs() if sign]
    for tangent in (tangent for family in found for tangent in family.jensen() if tangent):
        facts.append(tangent)
        if theorem := attempt(task.in_some_view, partial(decide, extra=facts)):
            return theorem
    raise Stuck


def _is_curved(term: Term) -> bool:
    return term.op in ("exp", "log") or (term.op == "pow" and whole_exponent(term) is None)


def _rewritten(task: Comparison) -> Theorem:
    need(any(part.sort.shape for part in whole_subterms(task.written)))
    return by_rewriting(task.context, task.written)


def _of_functions(task: Comparison) -> Theorem:
    facts = function_instances(task.context, task.written)
    need(facts)
    return task.done(decide(task.context, task.goal, facts))


def _events(task: Comparison) -> Theorem:
    ways = events.by_implication, events.by_inclusion
    return first_of(lambda way: way(task.context, task.written, task.depth), ways)


def _by_event(task: Comparison) -> Theorem:
    """Split on an event that arithmetic cannot look inside."""
    inside = (part.args[0] for part in whole_subterms(task.goal) if part.op == "indicator")
    return _split_on(task, (event for event in inside if event.op in ("exists", "forall")))


def _degenerate(task: Comparison) -> Theorem:
    need(any(name.random for name in task.written.free))
    return events.degenerate(task.context, task.written, task.depth)


def _no_mean(task: Comparison) -> Theorem:
    need(task.written.random and events.says_vanishes(task.written) and events.vanishing_means(task.context))
    return _degenerate(task)


def _in_general(task: Comparison) -> Theorem:
    """Put variables for the sums of matrices that stand twice, which expanding would only scatter."""
    uses = Counter(arg for part in whole_subterms(task.written) for arg in part.args)
    repeated = [part for part, count in uses.items() if count > 1 and part.op == "add" and part.sort.shape]
    need(repeated and not any(part.random for part in repeated))
    context, names = task.context, {}
    for part in repeated:
        names[part], context = context.fresh(part.sort)
    general = context.prove(replace(task.written, names), task.depth)
    return instantiate(general, {name: part for part, name in names.items()})


_SIMPLE_FACTS = (
    Family.signs,
    Family.bounds,
    Family.single_terms,
    Family.comparisons,
    Family.hypotheses,
    Family.closed_forms,
)
METHODS: tuple[tuple[Callable[[Comparison], Theorem], ...], ...] = (
    (
        _arithmetic,
        _rewritten,
        _of_functions,
        _matrices,
        _reordered,
        _uncovered,
        _by_event,
        _events,
        _no_mean,
        _extrema,
        _convexity,
        _lifted,
        _with_facts(*_SIMPLE_FACTS),
        _one_term,
    ),
    (
        _by_event,
        _events,
        _extrema,
        _in_general,
        _matrices,
        _with_facts(Family.cauchy_schwarz, Family.signs),
        _with_facts(Family.taylor),
        _quick_induction,
        _jensen,
        _by_slope,
        _lifted,
        _by_cases,
        _uncovered,
        _induction,
        _same_shape,
        _degenerate,
        _both_ways,
    ),
    (_arithmetic,),
)
