"""What holds near a point, or far out."""

from collections.abc import Callable, Iterator

from ...kernel import logic
from ...kernel.binding import bind, open_with, substitute
from ...kernel.build import TRUE, all_of, flattened, for_range, ne
from ...kernel.definitions import definition
from ...kernel.terms import INT, REAL, Term, node, num, variable
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives, limits
from ...theories.functions import FUNCTIONS, HALF
from ..algebra import SMOOTH, gap, irreducibles, is_comparison, replace, solve_linear
from ..context import LOCAL, Context
from ..derived_rules import attempt, first, instantiate, left, need, right

Change = Callable[[Context, Term], Theorem]  # proves something at a point x, in a context that says where x is


def _open_conditions(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Strict conditions on x under which the parts of the term are smooth."""
    if x not in term.free:
        return
    op, args = term.op, term.args
    if op in ("derivative", "gradient", "differentiable"):
        yield from _open_conditions(context, open_with(*args), x)
    elif op in ("sum", "product"):
        i, inner = context.fresh(INT)
        for condition in _open_conditions(inner, open_with(args[0], i), x):
            yield for_range(args[1], args[2], lambda k, c=condition: substitute(c, {i: k}))  # type: ignore[misc]
    elif (meaning := definition(term)) is not None:
        yield from _open_conditions(context, meaning, x)
    elif op != "lambda":
        for arg in args:
            yield from _open_conditions(context, arg, x)
        if op in ("inverse", "det"):
            yield node("invertible", *args)
        elif op in ("log", "pow") and x in args[0].free:
            whole = op == "pow" and args[1].op == "num" and args[1].sort == INT
            if not (whole and args[1].data >= 0):
                yield from (args[0] > 0, ne(args[0], 0))
        elif op in SMOOTH:
            yield from (part for part in flattened(FUNCTIONS[op].smooth(*args), "and") if part != TRUE)
        elif op in ("le", "lt"):
            yield from (args[0] < args[1], args[1] < args[0])
        elif op == "eq" and args[0].sort.scalar:
            yield ne(*args)


def _region(context: Context, like: Term) -> list[Theorem]:
    """Facts that hold eventually on the approach, and that may help to simplify the function."""
    function, point = like.args
    side = like.data or "+-"
    x, scope = context.fresh(function.data)
    conditions = dict.fromkeys(_open_conditions(scope, open_with(function, x), x))
    if side in ("oo", "-oo"):
        sign = 1 if side == "oo" else -1
        roots = [root for c in conditions for root in _thresholds(c, x) if root.sort.scalar and x not in root.free]
        return [limits.approach(like, bound) for bound in dict.fromkeys([num(2 * sign), *roots])]
    goals = [node("eventually", bind(x, condition), point, data=side) for condition in conditions]
    found = [theorem for goal in goals if (theorem := attempt(_persists, context, goal))]
    if like.data is None or x.sort != REAL:
        return found
    close = node("eventually", bind(x, (point - HALF < x) & (x < point + HALF)), point, data=side)
    return [*found, limits.approach(like, point), _persists(context, close)]


def _thresholds(condition: Term, x: Term) -> Iterator[Term]:
    relation = condition.args[0] if condition.op == "not" else condition
    for factor, _ in irreducibles(gap(relation)) if is_comparison(relation) else []:
        if (root := attempt(solve_linear, factor.args[0] - 1 if factor.op == "log" else factor, x)) is not None:
            yield root


def _persists(context: Context, goal: Term) -> Theorem:
    return context.use(derivatives.persists(goal))


def _from_facts(context: Context, like: Term, facts: list[Theorem], method: Change) -> Theorem:
    """That something holds eventually, from a proof of it at any x where these eventual facts hold."""
    function, point = like.args
    x, scope = context.fresh(function.data)
    region = all_of(open_with(fact.conclusion.args[0], x) for fact in facts)
    inside = method(scope.assuming(region), x)
    goal = node("eventually", bind(x, inside.conclusion, function.hint), point, data=like.data or "+-")
    rule = derivatives.eventually_follows(goal, *(fact.conclusion for fact in facts))
    return context.having(context.for_all(inside, x, [region]), *facts).use(rule)


def eventually(context: Context, goal: Term, facts: list[Theorem], opaque: list[Term]) -> Theorem:
    """The goal, from eventual facts, by reasoning that need not look inside these functions."""

    def at(inner: Context, x: Term) -> Theorem:
        hidden = [part for function in opaque if (part := open_with(function, x)).args]
        names = {part: variable(f"{LOCAL} hidden {k}") for k, part in enumerate(hidden)}
        region = all_of(open_with(fact.conclusion.args[0], x) for fact in facts)
        scope = context.fresh(x.sort)[1]
        general = scope.prove(replace(region >> open_with(goal.args[0], x), names), 1)
        return logic.modus_ponens(
            instantiate(general, {name: part for part, name in names.items()}), logic.assume(region)
        )

    return _from_facts(context, goal, facts, at)


def prove_eventually(context: Context, goal: Term, depth: int) -> Theorem:
    function = goal.args[0]

    def at(inner: Context, x: Term) -> Theorem:
        return inner.prove(open_with(function, x), depth)

    return first(lambda: _persists(context, goal), lambda: throughout(context, goal, at))


def throughout(context: Context, goal: Term, method: Change, *facts: Theorem) -> Theorem:
    """That something holds eventually, from a proof of it at any x that is far enough along."""
    return _from_facts(context, goal, [*_region(context, goal), *facts], method)


def agreement(context: Context, like: Term, change: Change, *facts: Theorem) -> Theorem:
    """Eventually f(x) = g(x), where `change` proves that at each x near the point. g must differ from f."""

    def changed(inner: Context, x: Term) -> Theorem:
        equation = change(inner, x)
        need(left(equation) != right(equation))
        return equation

    return _from_facts(context, like, [*_region(context, like), *facts], changed)


def changed_nearby(context: Context, term: Term, change: Change) -> Theorem:
    """A derivative equals that of a function which agrees with it at the point and near it."""
    function, point = term.args
    agree = agreement(context, term, change)
    x, _ = context.fresh(function.data)
    other = bind(x, open_with(agree.conclusion.args[0], x).args[1], function.hint)
    there = open_with(agree.conclusion.args[0], point)
    at_point = context.holds(there) or context.prove(there, 1)
    return logic.modus_ponens(derivatives.agree_nearby(term, other), logic.conjoin(agree, at_point))
