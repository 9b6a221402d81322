"""Sums and expectations are linear."""

from collections.abc import Callable

from ..binding import bind, fresh, lam, open_with
from ..build import all_of, eq, for_range, integrable, ite, provided, surely, times
from ..differentials import LINEAR_IN_FIRST, MULTILINEAR
from ..errors import require
from ..terms import INT, Term, node
from ..theorem import parts, rule


def _distribute(body: Term, varies: Callable[[Term], bool], whole: Callable[[Term], Term], stop: set[Term]) -> Term:
    """Move a linear operation, which is `whole` on a term that cannot be split, inside sums and constant factors."""
    op, args = body.op, body.args
    moving = [k for k, arg in enumerate(args) if varies(arg)]
    if body in stop or not moving:
        return whole(body)
    if op == "add":
        return node("add", *(_distribute(arg, varies, whole, stop) for arg in args))
    if (op in MULTILINEAR and len(moving) == 1) or (op in LINEAR_IN_FIRST and moving == [0]):
        k = moving[0]
        return node(op, *args[:k], _distribute(args[k], varies, whole, stop), *args[k + 1 :])
    if op == "mul" and len(moving) < len(args):
        return node(op, *(arg for arg in args if not varies(arg)), whole(times(args[k] for k in moving)))
    if op == "matmul":
        first, last = moving[0], moving[-1] + 1
        if last - first < len(args):
            return node(op, *args[:first], whole(node(op, *args[first:last])), *args[last:])
    return whole(body)


@rule
def sum_linear(term: Term) -> Term:
    """Σ(a f + g + c) = a Σf + Σg + c times the number of terms."""
    function, low, high = parts(term, "sum")
    i = fresh(INT)

    def whole(part: Term) -> Term:
        if i in part.free:
            return node("sum", bind(i, part, function.hint), low, high)
        return ite(low <= high + 1, high - low + 1, 0) * part

    return eq(term, _distribute(open_with(function, i), lambda part: i in part.free, whole, set()))


@rule
def expectation_linear(term: Term, *unsplit: Term) -> Term:
    """E(a X + Y + c) = a E X + E Y + c, if X and Y are integrable. Given a variable, it holds almost surely."""
    body, *given = parts(term, "expect", "cond")
    pieces = []

    def whole(part: Term) -> Term:
        if not part.random:
            return part
        pieces.append(integrable(part))
        return node(term.op, part, *given)

    linear = eq(term, _distribute(body, lambda part: part.random, whole, set(unsplit)))
    return provided(all_of(pieces), integrable(body) & surely(linear))


@rule
def expectation_of_sum(term: Term) -> Term:
    """E Σ f(i) = Σ E f(i), over a range that is not random, if each term is integrable."""
    body, *given = parts(term, "expect", "cond")
    function, low, high = parts(body, "sum")
    require(not low.random and not high.random, "the range of the sum is random")
    termwise = lam(INT, lambda i: node(term.op, open_with(function, i), *given), function.hint)
    each = for_range(low, high, lambda i: integrable(open_with(function, i)))
    return each >> (integrable(body) & surely(eq(term, node("sum", termwise, low, high))))
