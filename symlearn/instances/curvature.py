"""Functions that are exactly as curved or as steep as a hypothesis allows."""

from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.binding import lam
from ..kernel.build import magnitude
from ..kernel.terms import REAL, Term, node
from ..language.roles import standard_use
from .survey import Survey


def _quadratic(curvature: Term, x: Term) -> Term:
    return curvature / 2 * (node("dot", x, x) if x.sort.shape else x**2)


_EXTREMES: dict[str, Callable[[Term, Term], Term]] = {
    "smooth": _quadratic,
    "strongly_convex": _quadratic,
    "lipschitz": lambda slope, x: slope * magnitude(x),
}


def extreme_forms(survey: Survey, name: Term) -> Iterator[Term]:
    """For a real function variable."""
    argument, result = name.sort.parts
    itself = lam(argument, lambda x: node("apply", name, x))
    for part in survey.subterms if result == REAL else ():
        for notion, form in _EXTREMES.items():
            function, constant = standard_use(part, notion) or (None, name)
            if function == itself and not (constant.loose or constant.random):
                yield lam(argument, partial(form, constant), "x")
