"""Methods for comparisons of sums and means."""

from ...kernel import logic
from ...kernel.build import ONE, ZERO
from ...kernel.definitions import plain
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, operators, replace, split, whole_exponent, whole_subterms
from ..derived_rules import Stuck, attempt, backwards, first_of, need, right
from ..knowledge import ground
from ..scalars.decide import Problem, decide
from ..scalars.reformulations import views
from ..sums.alignment import aligned
from ..sums.functionals import Functional
from ..sums.inequalities import Family, families
from ..sums.jensen import tangents
from ..sums.lifting import as_means, lift
from ..sums.nested_sums import reordered
from .comparison import Comparison
from .summation import against_its_sum

KINDS = (Family.signs, Family.bounds, Family.single_terms, Family.comparisons, Family.hypotheses, Family.closed_forms)


def term_by_term(task: Comparison) -> Theorem:
    is_explicit = task.has("sum") and operators(task.goal).isdisjoint(("apply", "entry", "expect", "binomial"))
    usual = (with_facts, lifted) if is_explicit else (lifted, with_facts)
    shallow = against_its_sum, in_standard_order, of_matrix_means, convexity, *usual, one_term
    deep = (lifted, jensen) if _is_linear(task) else (jensen, lifted)
    return first_of(lambda way: way(task), shallow if task.depth == 1 else deep)


def _is_linear(task: Comparison) -> bool:
    totals = task.totals
    return set(split(gap(task.goal), lambda atom: any(map(_is_total, atom.subterms())))) <= {ONE, *totals}


def lifted(task: Comparison) -> Theorem:
    need(task.totals or (not task.context.used and any(part.op == "sum" for part in atoms(task.written))))
    as_written = as_means(task.context, task.written)
    if right(as_written) != task.goal and (theorem := attempt(lift, task.context, right(as_written), task.depth)):
        return backwards(as_written, theorem)
    return task.in_some_view(lambda context, claim: lift(context, claim, task.depth))


def with_facts(task: Comparison) -> Theorem:
    """Add each kind of fact about sums and means in turn, until arithmetic can finish."""
    need(task.totals)
    facts: list[Theorem] = []
    for kind in KINDS:
        problem = Problem(task.context, task.goal, facts if kind is Family.closed_forms else ())
        new = [fact for family in families(task.context, task.written, problem) for fact in kind(family) if fact]
        facts += new
        if new and (theorem := attempt(task.by_arithmetic, facts)):
            return theorem
    raise Stuck


def one_term(task: Comparison) -> Theorem:
    """What a fact about a sum says of one of its terms."""
    need(task.has("apply") and not task.totals)
    need(any(atom.op == "sum" for fact in ground(task.context) for atom in atoms(fact.conclusion)))
    found = families(task.context, task.written, Problem(task.context, task.goal, everything=True))
    if any(part.op == "sum" for part in task.context.used):  # a guess at the terms of a goal, which is mostly false
        need(task.may_follow_from([logic.assume(order) for family in found for order in family.below_their_sums()]))
    facts = [fact for family in found for fact in family.single_terms() if fact]
    need(facts)
    return task.done(decide(task.context, task.goal, facts))


def in_standard_order(task: Comparison) -> Theorem:
    need(task.has("sum"))
    standard = reordered(task.context, task.goal)
    return task.done(backwards(standard, decide(task.context, right(standard))))


def convexity(task: Comparison) -> Theorem:
    """Jensen's inequality comes first where functions are written both outside a total and inside one."""
    outside = [
        part for part in whole_subterms(task.written) if _is_curved(part) and any(map(_is_total, part.subterms()))
    ]
    need(outside and task.goal.op == "le" and not task.context.used)
    need(any(_is_curved(part) for total in task.totals for part in total.subterms()))
    return jensen(task)


def _is_total(term: Term) -> bool:
    return term.op in ("sum", "product", "expect", "cond")


def jensen(task: Comparison) -> Theorem:
    need(task.totals)
    found = families(task.context, task.written, Problem(task.context, task.goal))
    facts = [sign for family in found for sign in family.signs() if sign]
    stated = [*(view.claim for view in views(task.context, task.goal)), *(f.conclusion for f in ground(task.context))]
    present, untried = {atom for claim in stated for atom in atoms(claim)}, False
    for tangent in (tangent for family in found for tangent in tangents(family)):
        facts.append(tangent)
        # One that brings in a new value of the function seldom helps alone.
        untried = any(atom not in present for atom in atoms(tangent.conclusion) if atom.op in ("exp", "log", "pow"))
        if not untried and (theorem := attempt(task.by_arithmetic, facts)):
            return theorem
    need(untried)
    return task.by_arithmetic(facts)


def _is_curved(term: Term) -> bool:
    """The tangent of a power whose exponent is a letter takes too long to be tried first."""
    return term.op in ("exp", "log") or (term.op == "pow" and term.args[1].op == "num" and not whole_exponent(term))


def of_matrix_means(task: Comparison) -> Theorem:
    """What is linear in the mean of a matrix has the sign that it has at each outcome."""
    context, parts = task.context, whole_subterms(plain(task.written))
    means = [part for part in parts if part.op == "expect" and part.sort.shape]
    need(means and task.goal.op == "le" and not task.written.random)
    functional = Functional.of(context, means[0])
    low, high = plain(task.written).args
    body = replace(high - low, {mean: mean.args[0] for mean in means})
    return task.done(decide(context, task.goal, [functional.order(ZERO, body, task.depth + 1)]))


def on_one_range(task: Comparison) -> Theorem:
    need(task.has("sum"))
    shorter = aligned(task.context, task.goal)
    need(right(shorter) != task.goal)
    return task.done(backwards(shorter, task.context.prove(right(shorter))))
