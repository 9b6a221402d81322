"""Solving an equation for something that occurs in it once."""

from collections.abc import Callable, Iterator
from itertools import permutations

from ..kernel.binding import transform
from ..kernel.build import ZERO, exp, in_order, log, times, total
from ..kernel.definitions import bare
from ..kernel.errors import spend
from ..kernel.terms import Term, node, variable
from .hypotheses import helper

MAX_UNKNOWNS = 16  # to solve one equation for


def solved(side: Term, target: Term, name: Term) -> Iterator[Term]:
    """Values of a variable that make one side equal the target, if it occurs there once."""
    side = bare(side)
    if side == name:
        yield target
        return
    inside = [arg for arg in side.args if name in arg.free]
    if len(inside) == 1 and side.op in _INVERSES:
        others = [arg for arg in side.args if name not in arg.free]
        for value in _INVERSES[side.op](side, target, others):
            yield from solved(inside[0], value, name)


def _unpowered(power: Term, target: Term, others: list[Term]) -> list[Term]:
    (other,) = others
    if other is power.args[0]:
        return [log(target) / log(other)]
    if other.op != "num":
        return [target ** (1 / other)]
    if target == ZERO or other.data == 0:
        return [ZERO]
    root = target ** (1 / other.data)
    return [root, -root] if other.data.numerator % 2 == 0 else [root]


def _rescaled(norm: Term, target: Term, _: list[Term]) -> list[Term]:
    name = max(in_order(norm.free), key=lambda name: name.sort.kind == "matrix")
    direction = helper(name, "a", norm.args[0].sort)
    return [(target / norm.with_args(direction)) * direction]


_INVERSES: dict[str, Callable[[Term, Term, list[Term]], list[Term]]] = {
    "add": lambda side, target, others: [total([target, *(-other for other in others)], side.sort)],
    "mul": lambda _, target, others: [target if target == ZERO else target / times(others)],
    "scale": lambda _, target, others: [target / others[0]] if others[0].sort.scalar else [],
    "pow": _unpowered,
    "exp": lambda _, target, __: [log(target)],
    "log": lambda _, target, __: [exp(target)],
    "abs": lambda _, target, __: [target, -target],
    "sin": lambda _, target, __: [node("pi"), node("pi") / 2, -node("pi") / 2],
    "cos": lambda _, target, __: [node("pi"), node("pi") / 2, 2 * node("pi")],
    **dict.fromkeys(("max", "min", "floor", "ceiling"), lambda _, target, __: [target]),
    **dict.fromkeys(("norm", "opnorm"), _rescaled),
}


def solutions(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to make two sides equal, the plainest first."""
    pairs = sorted([(left, right), (right, left)], key=lambda pair: pair[0].depth)
    for side, target in pairs:
        for name in in_order(side.free - target.free)[:MAX_UNKNOWNS]:
            spend()
            for value in solved(side, target, name):
                yield name, value


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Outside the term's own binders."""
    return transform(term, lambda part, level, _: part if level else new if part == old else None)


def isolated(relation: Term, part: Term) -> Iterator[Term]:
    """Values of a part, such as w[t + 1], at which the two sides are equal."""
    unknown = variable("unknown()", part.sort)
    for side, target in permutations(replaced(relation, part, unknown).args):
        yield from () if unknown in target.free else solved(side, target, unknown)
