"""What holds of any vectors, proved of variables: a sum or a mean in their place would only be expanded."""

from collections.abc import Callable

from ...kernel.build import eq, magnitude
from ...kernel.terms import Term, node, variable
from ...kernel.theorem import Theorem
from ..context import LOCAL, Context
from ..derived_rules import instantiate


def _of_any(context: Context, claim: Callable[..., Term], *values: Term) -> Theorem:
    names = [variable(f"{LOCAL} any {k}", value.sort) for k, value in enumerate(values)]
    while context.parent:
        context = context.parent
    sizes = frozenset().union(*(value.sort.free for value in values))
    about = [fact for fact in context.facts if fact.conclusion.free <= sizes]
    blank = context.remember(("facts about", sizes), lambda: Context(context.session, about), inherit=False)
    general = claim(*names)
    theorem = blank.remember(("of any", general), lambda: blank.prove(general, 2))
    return instantiate(theorem, dict(zip(names, values, strict=True)))


def cauchy_schwarz(context: Context, u: Term, v: Term) -> Theorem:
    def claim(p: Term, q: Term) -> Term:
        a, b = node("norm", p), node("norm", q)
        return (node("abs", node("dot", p, q)) <= a * b) & (a >= 0) & (b >= 0)

    return _of_any(context, claim, u, v)


def of_multiple(context: Context, factor: Term, vector: Term) -> Theorem:
    """The length of c·v, and its inner product with v."""

    def claim(c: Term, v: Term) -> Term:
        length = node("norm", v)
        return eq(node("norm", c * v), node("abs", c) * length) & eq(node("dot", c * v, v), c * length**2)

    return _of_any(context, claim, factor, vector)


def triangle(context: Context, x: Term, centre: Term) -> Theorem:
    """‖x‖ ≤ ‖z‖ + ‖x − z‖, for numbers too."""

    def claim(p: Term, z: Term) -> Term:
        return (magnitude(p) <= magnitude(z) + magnitude(p - z)) & (magnitude(p - z) >= 0)

    return _of_any(context, claim, x, centre)
