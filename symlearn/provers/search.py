"""Taking a goal apart by its logical form, and handing each piece to the prover for its kind."""

from collections.abc import Callable, Iterable

from ..kernel.binding import open_with
from ..kernel.build import FALSE, ONE, ZERO, eq
from ..kernel.rules import logic
from ..kernel.terms import BOOL, REAL, Term, node
from ..kernel.theorem import Theorem
from . import laws
from .algebra import atoms, gap, is_comparison, solve_linear, whole_subterms
from .comparisons import prove_comparison
from .context import Context, Session, defines
from .decide import decide, routine
from .derived import Stuck, attempt, backwards, chain, first, first_of, follows, in_order, left, need, right
from .integrability import prove_integrable
from .knowledge import facts_about, ground, is_arithmetic
from .matrices.determinants import prove_invertible
from .matrices.equations import prove_equal
from .neighbourhoods import prove_eventually
from .simplify import simplify
from .simplify.derivatives import prove_differentiable
from .simplify.limits import prove_limit

Method = Callable[[Context, Term, int], Theorem]


def start(assumptions: Iterable[Term]) -> Context:
    """The context in which these formulas are assumed."""
    context = Context(Session(simplify, prove, ground), map(logic.assume, assumptions))
    spread = list(laws.spread(context))
    return context.having(*spread) if spread else context


def prove(context: Context, goal: Term, depth: int) -> Theorem:
    if theorem := attempt(_by_form, context, goal, depth):
        return theorem
    need(goal.op not in ("and", "implies", "forall", "almost_surely"))
    return first_of(lambda method: method(context, goal, depth), _FROM_FACTS if depth else _FROM_FACTS[:1])


def _by_form(context: Context, goal: Term, depth: int) -> Theorem:
    if is_comparison(goal):
        return prove_comparison(context, goal, depth)
    if goal.op in _BY_OPERATOR:
        return _BY_OPERATOR[goal.op](context, goal, depth)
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

    if is_arithmetic(goal) and (theorem := attempt(_arithmetic, context, goal, 0)):
        return theorem
    need(depth or not is_arithmetic(goal))
    splits = [part for part in goal.args if is_arithmetic(part) and len(goal.args) > 1]
    return first(lambda: first_of(one, goal.args), lambda: first_of(otherwise, splits[:2] if depth else []))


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
        return prove_equal(context, goal, depth)
    need(a.sort == BOOL)
    if theorem := attempt(_arithmetic, context, goal, 0):
        return theorem
    return follows(goal, context.prove(a >> b, depth), context.prove(b >> a, depth), a, b)


def _universal(context: Context, goal: Term, depth: int) -> Theorem:
    x, inner = context.fresh(goal.args[0].data)
    return context.for_all(inner.prove(open_with(goal.args[0], x), depth), x)


def _existential(context: Context, goal: Term, depth: int) -> Theorem:
    (function,) = goal.args
    names = in_order(goal.free.union(*(formula.free for formula in context.known)))
    candidates = [
        name for name in names if name.sort.fits(function.data) and not (name.random and function.data.scalar)
    ]
    candidates = [ZERO, ONE, *candidates] if function.data.scalar else candidates
    return first_of(lambda value: context.use(logic.witness(goal, value), depth), candidates[:8])


def _almost_surely(context: Context, goal: Term, depth: int) -> Theorem:
    outcome = context.any_outcome()
    return outcome.almost_surely(outcome.prove(goal.args[0], depth))


def _absurdity(context: Context, goal: Term, depth: int) -> Theorem:
    return decide(context, goal, effort=min(depth, 1))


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
    "exists": _existential,
    "almost_surely": _almost_surely,
    "invertible": lambda context, goal, depth: context.once(goal, lambda: prove_invertible(context, goal, depth)),
    "differentiable": prove_differentiable,
    "eventually": prove_eventually,
    **dict.fromkeys(("converges", "grows", "falls"), prove_limit),
    "integrable": _at_any_depth(prove_integrable),
    "independent": _at_any_depth(laws.prove_independent),
    "mutual": _at_any_depth(laws.prove_mutual),
    "same_law": _at_any_depth(laws.prove_same_law),
}


def _instance(context: Context, goal: Term, depth: int) -> Theorem:
    """The goal is an instance of a general fact."""
    need(not is_arithmetic(goal) and goal.op != "integrable")
    found = next((fact for fact in facts_about(context, goal.op, goal) if fact.conclusion == goal), None)
    if found is None:
        raise Stuck
    return found


def _named_witness(context: Context, goal: Term, depth: int) -> Theorem:
    """Give a name to something that a fact says exists."""
    fact = next((fact for fact in context.facts_of("exists") if fact.conclusion not in context.used), None)
    if fact is None:
        raise Stuck
    x, scope = context.fresh(fact.conclusion.args[0].data)
    inner = scope.setting_aside(fact.conclusion).assuming(open_with(fact.conclusion.args[0], x))
    return logic.choose(fact, x, inner.prove(goal, depth))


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


_FROM_FACTS: tuple[Method, ...] = (_instance, _named_witness, _consequences, _signs, _eliminating, _alternatives)
