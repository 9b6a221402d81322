"""Functions that are exactly as curved or as steep as a hypothesis allows."""

from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.binding import lam
from ..kernel.build import ONE, ZERO, magnitude
from ..kernel.terms import REAL, Term, node
from ..language.roles import standard_use
from .hypotheses import head, helper
from .survey import Survey


def _quadratic(curvature: Term, x: Term) -> Term:
    return curvature / 2 * (node("dot", x, x) if x.sort.shape else x**2)


_EXTREMES: list[tuple[str, Callable[[Term, Term], Term]]] = [
    ("smooth", _quadratic),
    ("smooth", lambda curvature, x: _quadratic(curvature / 4, x)),  # the step 1/L solves the other one at once
    ("strongly_convex", _quadratic),
    ("lipschitz", lambda slope, x: slope * magnitude(x)),
]


def convex_sequences(survey: Survey) -> dict[Term, list[Term]]:
    """For each f of which every f(t, ·) is said to be convex: linear losses that are fixed, or turn, or are curved."""
    uses = (standard_use(part, "convex") for part in survey.subterms)
    heads = (head(use[0].args[0]) for use in uses if use and use[0].op == "lambda" and use[0].loose)
    names = (name for name in heads if name.op == "var" and not name.random and name.sort.parts)
    return {name: _losses(name) for name in names if name.sort.parts[1].parts[1:] == (REAL,) and survey.is_free(name)}


def _losses(name: Term) -> list[Term]:
    index, point = name.sort.parts[0], name.sort.parts[1].parts[0]
    if not index.scalar:
        return []

    def losses(slope: Callable[[Term], Term], curvature: Term) -> Term:
        def loss(t: Term, x: Term) -> Term:
            v = helper(name, "v", point)
            return slope(t) * (node("dot", v, x) if point.shape else v * x) + _quadratic(curvature, x)

        return lam(index, lambda t: lam(point, partial(loss, t), "x"), "t")

    return [losses(lambda _: ONE, ZERO), losses(lambda t: 2 - t, ZERO), losses(lambda t: 2 - t, ONE)]


def extreme_forms(survey: Survey, name: Term) -> Iterator[Term]:
    """For a real function variable."""
    argument, result = name.sort.parts
    itself = lam(argument, lambda x: node("apply", name, x))
    for part in survey.subterms if result == REAL else ():
        for notion, form in _EXTREMES:
            function, constant = standard_use(part, notion) or (None, name)
            if function == itself and not (constant.loose or constant.random):
                yield lam(argument, partial(form, constant), "x")
