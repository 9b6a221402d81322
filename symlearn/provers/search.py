"""Taking a goal apart by its logical form, and handing each piece to the prover for its kind."""

from collections.abc import Callable, Iterable
from functools import partial

from ..kernel import logic
from ..kernel.binding import open_with
from ..kernel.build import FALSE, TRUE, eq, in_order
from ..kernel.terms import BOOL, REAL, Term, node
from ..kernel.theorem import Theorem
from ..theories.integrals.intervals import EXISTENCE
from .algebra import atoms, gap, is_comparison, operators, replace, solve_linear, whole_subterms
from .analysis.minimisers import by_minimality, by_parts, prove_attained, prove_bounded, prove_minimises
from .analysis.neighbourhoods import prove_eventually
from .bounded_classes import said_of_members
from .citing.index import Index
from .comparisons import prove_comparison
from .comparisons.lemmas import concluded
from .comparisons.limits import terms_of_series
from .context import Context, Session
from .convex_sets import between_members
from .derived_rules import Stuck, attempt, backwards, chain, first, first_of, follows, instantiate, left, need, right
from .existence import prove_exists
from .facts import defines
from .integrals import named_laws
from .integrals.evaluation import prove_existence
from .knowledge import as_normalised, facts_about, ground, is_arithmetic
from .matrices.determinants import prove_invertible
from .matrices.equations import by_an_equal_matrix, prove_equal
from .probability import copies, finite_laws, laws
from .probability.determination import prove_determined
from .probability.exchange import prove_same_law
from .probability.fixed_samples import is_at_a_sample
from .probability.freezing import for_any_values
from .probability.independence import prove_independent, prove_mutual
from .probability.integrability import prove_integrable
from .probability.versions import some_function
from .recursion import by_recursion
from .scalars.decide import decide, routine
from .sets.binders import along_lists
from .sets.extension import prove_same_function
from .sets.first_order import by_instances, is_about_members
from .sets.listing import prove_finite, with_memberships
from .simplify import simplify
from .simplify.derivatives import prove_differentiable
from .simplify.limits import prove_limit
from .sums.induction import by_induction

Method = Callable[[Context, Term, int], Theorem]
_STRUCTURAL = ("and", "implies", "forall", "almost_surely")


def start(assumptions: Iterable[Term], lemmas: Index = tuple) -> Context:
    """The context in which these formulas are assumed."""
    useful = (assumption for assumption in assumptions if not named_laws.is_redundant(assumption))
    context = Context(Session(simplify, prove, ground, lemmas), map(logic.assume, useful))
    sources = (named_laws.consequences, finite_laws.stated_values, copies.inherited, laws.spread, terms_of_series)
    for consequences in sources:
        if found := list(consequences(context)):
            context = context.having(*found)
    return context


def prove(context: Context, goal: Term, depth: int) -> Theorem:
    if (informed := with_memberships(context, goal)) is not context:
        return informed.prove(goal, depth)
    if depth and TRUE not in context.used and is_about_members(context, goal):
        found = attempt(context.remember, ("instances", goal), partial(by_instances, context, goal), inherit=False)
        return found or context.setting_aside(TRUE).prove(goal, depth)  # the mark keeps its parts from trying again
    if depth and goal.op not in _STRUCTURAL and (fact := _unnamed(context, goal)):
        return _with_witness(context, fact, lambda inner, _: inner.prove(goal, depth))
    if depth > 1 and goal.op not in _STRUCTURAL and (theorem := attempt(by_recursion, context, goal)):
        return theorem
    if theorem := attempt(_by_form, context, goal, depth):
        return theorem
    need(goal.op not in _STRUCTURAL)
    return first_of(lambda method: method(context, goal, depth), _FROM_FACTS if depth else _routine(goal))


def _by_form(context: Context, goal: Term, depth: int) -> Theorem:
    if is_comparison(goal):
        return prove_comparison(context, goal, depth)
    if goal.op in _BY_OPERATOR:
        return _BY_OPERATOR[goal.op](context, goal, depth)
    return _unfolded(context, goal, depth)


def _unfolded(context: Context, goal: Term, depth: int) -> Theorem:
    unfolded = logic.unfold(goal)
    return backwards(unfolded, context.prove(right(unfolded), depth))


def _conjunction(context: Context, goal: Term, depth: int) -> Theorem:
    return logic.conjoin(*(context.prove(part, depth) for part in goal.args))


def _implication(context: Context, goal: Term, depth: int) -> Theorem:
    condition, claim = goal.args
    inner = context.assuming(condition)
    if theorem := inner.holds(claim, depth):
        return logic.discharge(theorem, condition)
    need(depth and not is_arithmetic(claim))
    return follows(goal, context.prove(~condition), claim)


def _arithmetic(context: Context, goal: Term, depth: int) -> Theorem:
    normal = context.simplify(goal)
    return backwards(normal, decide(context, right(normal)) if depth else routine(context, right(normal)))


def _disjunction(context: Context, goal: Term, depth: int) -> Theorem:
    def one(part: Term) -> Theorem:
        return follows(goal, context.prove(part, depth), *goal.args)

    def otherwise(part: Term) -> Theorem:
        rest = goal.with_args(*(other for other in goal.args if other != part))
        rest = rest.args[0] if len(rest.args) == 1 else rest
        return follows(goal, context.prove(~part >> rest, depth), *goal.args)

    def guarded(part: Term) -> Theorem:
        """The form of the condition for a term to have a value, where one part of it guards the others."""
        guard = (part.args[-1] if part.op == "and" else part).args[0]
        whole = [other for other in goal.args if other != ~guard]
        cases = (guard >> goal.args[0], ~guard >> part)
        return follows(goal, *(context.prove(case, depth) for case in cases), *whole, guard)

    if is_arithmetic(goal) and (theorem := attempt(_arithmetic, context, goal, 0)):
        return theorem
    need(depth or not is_arithmetic(goal))
    general = [part for part in goal.args if part.op == "not" and part.args[0].op == "forall" and len(goal.args) == 2]
    if depth and (theorem := attempt(first_of, otherwise, general[:1])):
        return theorem
    guards = [part for part in goal.args[1:] if (part.args[-1] if part.op == "and" else part).op == "not"]
    ways = [partial(one, goal.args[0]), partial(first_of, guarded, guards[:1])]
    if theorem := attempt(first, *ways[:: -1 if guards and guards[0].op == "not" else 1]):
        return theorem
    splits = [part for part in goal.args if is_arithmetic(part) and len(goal.args) > 1]
    return first(lambda: first_of(one, goal.args[1:]), lambda: first_of(otherwise, splits[:2] if depth else []))


def _negation(context: Context, goal: Term, depth: int) -> Theorem:
    (inside,) = goal.args
    if theorem := attempt(_arithmetic, context, goal, 0):
        return theorem
    need(depth)
    if is_comparison(inside):
        a, b = inside.args
        options = {"le": [b < a], "lt": [b <= a], "eq": [b < a, a < b]}[inside.op]
        proof = attempt(first_of, lambda claim: follows(goal, context.prove(claim, depth)), options)
        return proof or _arithmetic(context, goal, depth)
    if inside.op == "eq" and inside.args[0].sort.shape:
        a, b = inside.args
        length = logic.rewrite(node("norm", a - b), logic.assume(inside), logic.rewrite(-b))
        vanishes = logic.discharge(chain(length, context.simplify(right(length))), inside)
        return follows(goal, vanishes, context.prove(left(length) > 0, depth))
    return follows(goal, context.prove(inside >> FALSE, depth), inside)


def _equality(context: Context, goal: Term, depth: int) -> Theorem:
    a, b = goal.args
    if a == b:
        return logic.rewrite(a)
    if a.sort.shape:
        ways = [partial(prove_equal, context, goal, depth), partial(by_induction, context, goal, 1)]
        return first(*ways[: 2 if depth > 1 and "sum" in operators(goal) else 1])
    if a.sort != BOOL:
        ours, theirs = context.simplify(a), context.simplify(b)
        if right(ours) != right(theirs):
            need(depth and a.sort.kind == "function")
            return prove_same_function(context, goal, depth)
        return chain(ours, logic.symmetric(theirs))
    if theorem := attempt(_arithmetic, context, goal, 0):
        return theorem
    if a.op == b.op and a.op in ("forall", "exists") and a.args[0].data == b.args[0].data:
        x, inner = context.fresh(a.args[0].data)
        if depth and (same := inner.holds(eq(open_with(a.args[0], x), open_with(b.args[0], x)), 1)):
            return logic.rewrite(a, logic.abstract(same, x, a.args[0].hint))
    return follows(goal, context.prove(a >> b, depth), context.prove(b >> a, depth), a, b)


def _universal(context: Context, goal: Term, depth: int) -> Theorem:
    x, inner = context.fresh(goal.args[0].data)
    claim = open_with(goal.args[0], x)
    if x.sort.kind == "function" and claim.op == "implies":
        guard, said = claim.args
        if facts := said_of_members(member := inner.assuming(guard), x):
            return context.for_all(member.having(*facts).prove(said, depth), x, [guard])
    return context.for_all(inner.prove(claim, depth), x)


def _existence(context: Context, goal: Term, depth: int) -> Theorem:
    """A deep search for a witness is long, so a lemma that says just this comes first."""
    stated = attempt(some_function, context, goal) if depth else None
    stated = stated or (attempt(concluded, context, goal, depth, as_stated=True) if depth > 1 else None)
    stated = stated or (attempt(_as_elsewhere, context, goal) if depth else None)
    if found := stated or attempt(prove_attained, context, goal, depth):
        return found
    return first(partial(prove_exists, context, goal, depth), *[partial(prove_bounded, context, goal)] * (depth > 1))


def _as_elsewhere(context: Context, goal: Term) -> Theorem:
    """With the witness that a general fact gives at one point. SymPy may have written the condition another way."""

    def witnessed(inner: Context, x: Term) -> Theorem:
        return inner.use(logic.witness(goal, x), 1)

    found = (fact for fact in facts_about(context, "exists", goal) if fact.conclusion not in context.known)
    fitting = [fact for fact in found if fact.conclusion.args[0].data == goal.args[0].data]
    need(fitting and (goal.random or not any(fact.conclusion.random for fact in fitting)))
    fitting.sort(key=lambda fact: len(fact.conclusion.free ^ goal.free))
    return first_of(lambda fact: context.once(goal, partial(_with_witness, context, fact, witnessed)), fitting[:3])


def _semidefinite(context: Context, goal: Term, depth: int) -> Theorem:
    stated = attempt(by_an_equal_matrix, context, goal, depth)
    stated = stated or attempt(as_normalised, context, goal, context.facts_of(goal.op))
    stated = stated or (attempt(concluded, context, goal, 2, as_stated=True) if depth else None)
    return stated or _unfolded(context, goal, depth)


def _almost_surely(context: Context, goal: Term, depth: int) -> Theorem:
    outcome = context.any_outcome()
    return outcome.almost_surely(outcome.prove(goal.args[0], depth))


def _absurdity(context: Context, goal: Term, depth: int) -> Theorem:
    """By arithmetic, or by disproving a comparison among the facts with the help of the others."""

    def disproving(fact: Theorem) -> Theorem:
        claim = fact.conclusion
        return follows(goal, fact, context.setting_aside(goal).prove(~claim, depth), claim)

    if theorem := attempt(decide, context, goal, effort=min(depth, 1)):
        return theorem
    need(depth and goal not in context.used)
    deep = [f for f in context.facts if is_comparison(f.conclusion) and any(a.args for a in atoms(f.conclusion))]
    return first_of(disproving, deep[:-3:-1])


def _at_any_depth(method: Callable[[Context, Term], Theorem]) -> Method:
    return lambda context, goal, depth: context.prove(goal) if depth else method(context, goal)


_BY_OPERATOR: dict[str, Method] = {
    "true": lambda *_: logic.conjoin(),
    "false": _absurdity,
    "and": _conjunction,
    "or": _disjunction,
    "not": _negation,
    "implies": _implication,
    "eq": _equality,
    "forall": _universal,
    "exists": _existence,
    "almost_surely": _almost_surely,
    "apply": lambda context, goal, depth: _whatever_it_is(context, goal, depth),
    "named": lambda *task: attempt(prove_minimises, *task) or _unfolded(*task),
    "invertible": lambda context, goal, depth: context.once(goal, lambda: prove_invertible(context, goal, depth)),
    "positive_semidefinite": _semidefinite,
    **dict.fromkeys(("continuous", "closed"), by_parts),
    "differentiable": prove_differentiable,
    "eventually": prove_eventually,
    **dict.fromkeys(("converges", "grows", "falls"), prove_limit),
    **dict.fromkeys(EXISTENCE, prove_existence),
    "finite": _at_any_depth(prove_finite),
    "integrable": _at_any_depth(lambda c, goal: attempt(along_lists, c, goal, 0) or prove_integrable(c, goal)),
    "independent": _at_any_depth(prove_independent),
    "mutual": _at_any_depth(prove_mutual),
    "same_law": _at_any_depth(prove_same_law),
    "determined": _at_any_depth(prove_determined),
}


def _instance(context: Context, goal: Term, depth: int) -> Theorem:
    """The goal is an instance of a general fact."""
    need(not is_arithmetic(goal) and goal.op != "integrable")
    found = next((fact for fact in facts_about(context, goal.op, goal) if fact.conclusion == goal), None)
    if found is None:
        raise Stuck
    return found


def _unnamed(context: Context, goal: Term) -> Theorem | None:
    """A fact that something exists, which may bear on the goal and has not been given a name."""
    facts = (fact for fact in context.facts_of("exists") if fact.conclusion not in context.used)
    bearing = (
        fact for fact in facts if not fact.conclusion.free.isdisjoint(goal.free) or goal.op in ("false", "exists")
    )
    return next((fact for fact in bearing if goal.random or goal == FALSE or not fact.conclusion.random), None)


def _with_witness(context: Context, fact: Theorem, finish: Callable[[Context, Term], Theorem]) -> Theorem:
    x, scope = context.fresh(fact.conclusion.args[0].data)
    inner = scope.setting_aside(fact.conclusion).assuming(open_with(fact.conclusion.args[0], x))
    theorem = finish(inner, x)
    if fact.conclusion.random or not any(h.random and x in h.free for h in theorem.hypotheses):
        return logic.choose(fact, x, theorem)
    return context.pointwise(logic.choose(fact, x, inner.almost_surely(theorem)))


def _whatever_it_is(context: Context, goal: Term, depth: int) -> Theorem:
    """A property of a random hypothesis that every member of its class has."""
    if goal.args[0].op != "lambda" or not goal.args[1].random:
        return _unfolded(context, goal, depth)
    if is_at_a_sample(goal):
        return for_any_values(context, goal, [], depth)
    property_, chosen = goal.args
    if chosen.op == "named":
        unnamed = logic.rewrite(goal, logic.unfold(chosen))
        return backwards(unnamed, context.prove(right(unnamed), depth))
    x, scope = context.fresh(property_.data)
    membership = [fact for fact in context.facts_of("apply", "exists") if chosen in fact.conclusion.subterms()]
    member = replace(logic.conjoin(*membership).conclusion, {chosen: x})
    redex = logic.unfold(node("apply", property_, x))
    general = logic.discharge(backwards(redex, scope.assuming(member).prove(right(redex), max(depth, 1))), member)
    return context.use(instantiate(context.closed(general), {x: chosen}))


def _consequences(context: Context, goal: Term, depth: int) -> Theorem:
    """Take the consequence of a conditional fact, where arithmetic would not look inside it."""

    def follow(fact: Theorem) -> Theorem:
        need(not is_arithmetic(fact.conclusion.args[1]) and fact.conclusion.args[1] not in context.known)
        need(fact.conclusion not in context.used)
        inner = context.setting_aside(fact.conclusion)
        return inner.having(logic.modus_ponens(fact, inner.prove(fact.conclusion.args[0], 1))).prove(goal, depth)

    equivalences = [fact for fact in context.facts_of("eq") if fact.conclusion.args[0].sort == BOOL]
    return first_of(follow, [*context.facts_of("implies"), *equivalences, *map(logic.symmetric, equivalences)])


def _alternatives(context: Context, goal: Term, depth: int) -> Theorem:
    """Go through the cases that a fact leaves open, if arithmetic would not."""
    fact = next((f for f in context.facts_of("or") if f.conclusion not in context.used), None)
    if fact is None or depth < 2:
        raise Stuck
    inner = context.setting_aside(fact.conclusion)
    proofs = [logic.discharge(inner.assuming(case).prove(goal, depth), case) for case in fact.conclusion.args]
    return follows(goal, fact, *proofs, goal, *fact.conclusion.args)


def _signs(context: Context, goal: Term, depth: int) -> Theorem:
    """Go through the signs of a number on which a limit depends."""
    need(any(part.op in ("limit", "converges", "grows", "falls", "series") for part in whole_subterms(goal)))
    numbers = [x for x in context.session.undecided if x not in context.used and x.free <= goal.free]
    need(numbers)
    x, inner = numbers[0], context.setting_aside(numbers[0])
    solved = [eq(name, value) for name in in_order(x.free) if (value := attempt(solve_linear, x, name)) is not None]
    cases = [x > 0, x < 0, [*solved, eq(x, 0)][0]]
    return follows(goal, *(logic.discharge(inner.assuming(case).prove(goal, depth), case) for case in cases), goal)


def _eliminating(context: Context, goal: Term, depth: int) -> Theorem:
    """Solve an equation among the facts for a variable."""
    need(depth > 1 and is_comparison(goal))

    def without(choice: tuple[Theorem, Term]) -> Theorem:
        fact, name = choice
        value = context.prove(eq(name, solve_linear(gap(fact.conclusion), name)), 1)
        return context.setting_aside(*equations).having(value).prove(goal, depth)

    facts = [f for f in context.facts_of("eq") if is_comparison(f.conclusion) and not defines(f.conclusion)]
    equations = [fact.conclusion for fact in facts]
    choices = [(f, a) for f in facts if f.conclusion not in context.used for a in atoms(f.conclusion)[::-1]]
    return first_of(without, [(f, a) for f, a in choices if a.op == "var" and a.sort == REAL and a in goal.free][:1])


_FROM_FACTS: tuple[Method, ...] = (
    _instance,
    concluded,
    between_members,
    by_minimality,
    _consequences,
    _signs,
    _eliminating,
    _alternatives,
)


def _routine(goal: Term) -> tuple[Method, ...]:
    """A normal form asks whether a mean exists at depth 0, so that lemmas must answer there."""
    return _FROM_FACTS[: 2 if goal.op == "integrable" else 1]
