"""What holds near a point, or far out."""

from collections.abc import Iterator

from ..kernel.binding import bind, open_with, substitute
from ..kernel.build import all_of, for_range, ne
from ..kernel.definitions import definition
from ..kernel.rules import calculus, logic
from ..kernel.terms import INT, Term, node
from ..kernel.theorem import Theorem
from .context import Context
from .derived import attempt, first, left, need, right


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
        elif op in ("le", "lt"):
            yield from (args[0] < args[1], args[1] < args[0])


def nearby(context: Context, function: Term, point: Term, side: str) -> tuple[Term, Context, Term, Theorem]:
    """A point x close to the given one: x, its context, what is assumed of it there, and that this holds eventually."""
    x, scope = context.fresh(function.data)

    def eventually(condition: Term) -> Term:
        return node("eventually", bind(x, condition), point, data=side)

    candidates = dict.fromkeys(_open_conditions(scope, open_with(function, x), x))
    found = [theorem for c in candidates if (theorem := attempt(_persists, context, eventually(c)))]
    region = all_of(open_with(theorem.conclusion.args[0], x) for theorem in found)
    together = calculus.eventually_follows(eventually(region), *(theorem.conclusion for theorem in found))
    return x, scope.assuming(region), region, context.having(*found).use(together)


def _persists(context: Context, goal: Term) -> Theorem:
    return context.use(calculus.persists(goal))


def from_region(context: Context, goal: Term, x: Term, region: Term, holds: Theorem, inside: Theorem) -> Theorem:
    """That something holds eventually, from a proof of it at any x in a region that is eventually reached."""
    rule = calculus.eventually_follows(goal, holds.conclusion)
    return logic.modus_ponens(rule, logic.conjoin(context.for_all(inside, x, [region]), holds))


def prove_eventually(context: Context, goal: Term, depth: int) -> Theorem:
    function, point = goal.args

    def throughout() -> Theorem:
        x, inner, region, holds = nearby(context, function, point, goal.data)
        return from_region(context, goal, x, region, holds, inner.prove(open_with(function, x), depth))

    return first(lambda: _persists(context, goal), throughout)


def simplified_nearby(context: Context, term: Term) -> Theorem:
    """A derivative or limit equals that of the function's normal form near the point."""
    function, point = term.args
    side = term.data or "+-"
    x, inner, region, holds = nearby(context, function, point, side)
    equation = inner.simplify(open_with(function, x))
    need(left(equation) != right(equation))
    rule = calculus.agree_nearby(term, bind(x, right(equation), function.hint))
    goal = node("eventually", bind(x, equation.conclusion), point, data=side)
    agree = from_region(context, goal, x, region, holds, equation)
    if term.data is None:
        at_point = context.use(logic.specialise(context.for_all(equation, x, [region]), point))
        agree = logic.conjoin(agree, at_point)
    return logic.modus_ponens(rule, agree)
