"""How a linear operation, such as a sum or a mean, passes inside a term."""

from collections.abc import Callable

from ..kernel.build import times
from ..kernel.terms import Term, node

MULTILINEAR = ("mul", "scale", "matmul", "dot")
LINEAR_IN_FIRST = ("transpose", "trace", "entry")


def distribute(body: Term, varies: Callable[[Term], bool], whole: Callable[[Term], Term], stop: set[Term]) -> Term:
    """Move a linear operation, which is `whole` on a term that cannot be split, inside sums and constant factors."""
    op, args = body.op, body.args
    moving = [k for k, arg in enumerate(args) if varies(arg)]
    if body in stop or not moving:
        return whole(body)
    if op == "add":
        return node("add", *(distribute(arg, varies, whole, stop) for arg in args))
    if (op in MULTILINEAR and len(moving) == 1) or (op in LINEAR_IN_FIRST and moving == [0]):
        k = moving[0]
        return node(op, *args[:k], distribute(args[k], varies, whole, stop), *args[k + 1 :])
    if op == "mul" and len(moving) < len(args):
        return node(op, *(arg for arg in args if not varies(arg)), whole(times(args[k] for k in moving)))
    if op == "matmul":
        first, last = moving[0], moving[-1] + 1
        if last - first < len(args):
            return node(op, *args[:first], whole(node(op, *args[first:last])), *args[last:])
    return whole(body)
