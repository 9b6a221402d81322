"""Matrices and functions of a special kind, as terms in new variables."""

import operator
from collections.abc import Callable
from functools import partial

from ..kernel.binding import lam
from ..kernel.build import ONE, TRUE, exp, identity, ite
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, matrix_sort, node
from .curvature import extreme_forms
from .hypotheses import helper
from .survey import Survey


def _reflection(name: Term, letter: str) -> Term:
    size = name.sort.shape[0]
    normal = helper(name, letter, matrix_sort(size, 1))
    return identity(size) - 2 * (normal @ node("pinv", normal))


def matrix_forms(name: Term) -> dict[str, Term]:
    rows, columns = name.sort.shape
    left, right = helper(name, "u", matrix_sort(rows, 1)), helper(name, "v", matrix_sort(columns, 1))
    free, orthogonal = helper(name, "B", name.sort), _reflection(name, "u") @ _reflection(name, "v")
    if rows != columns:
        corner = lam(INT, lambda i: lam(INT, lambda j: node("indicator", node("eq", i, j))))
        return {"rank one": left @ right.T, "orthonormal": orthogonal @ node("matrix", corner, data=name.sort)}
    return {
        "rank one": left @ right.T,
        "symmetric": free + free.T,
        "skew": free - free.T,
        "positive_semidefinite": free @ free.T,
        "positive_definite": free @ free.T + helper(name, "c") ** 2 * identity(rows),
        "orthogonal": orthogonal,
        "projection": free @ node("pinv", free),
        "oblique projection": left @ node("pinv", right.T @ left) @ right.T,
    }


def over_members(whole: Term, change: Callable[[Term, Term], Term]) -> Term:
    """The sum over a list, of a function of each place and one number from the member there."""

    def number(member: Term) -> Term:
        if member.sort.kind == "tuple":
            return number(node("component", member, len(member.sort.parts) - 1))
        return node("entry", member, 0, 0) if member.sort.shape else member if member.sort.scalar else ONE

    return node("sum", lam(INT, lambda i: change(i, number(node("member", whole, i))), "i"), 1, node("length", whole))


def _has_slopes(*arguments: Sort) -> bool:
    return all(sort == REAL or sort.kind == "matrix" for sort in arguments)


def _of_both(name: Term, power: int, x: Term) -> Term:
    """A power of a linear function of two arguments, which has slopes where a table of values has none."""

    def along(letter: str, z: Term) -> Term:
        slope = helper(name, letter, z.sort)
        return node("dot", slope, z) if z.sort.shape else slope * z

    return lam(name.sort.parts[1].parts[0], lambda y: (along("u", x) + along("v", y)) ** power, "y")


def function_forms(name: Term) -> list[Term]:
    argument, result = name.sort.parts
    a, b, c = (helper(name, letter) for letter in "abc")
    forms: list[Callable[[Term], Term]] = []
    if result == REAL and argument == INT:
        forms = [lambda i: a, lambda i: a * i + b, lambda i: a * b**i, lambda i: a / i]
    elif result == REAL and argument == REAL:
        forms = [lambda x: a * x + b, lambda x: a * x**2, lambda x: a * x**2 + b * x + c, lambda x: a * x**3]
        forms += [lambda x: a * node("abs", x - b), lambda x: ite(x >= a, b, c), lambda x: a * exp(b * x)]
    elif result == REAL and argument.kind == "matrix":
        forms = [lambda x: node("dot", helper(name, "v", argument), x) + b, lambda x: a * node("norm", x) ** 2]
    elif result == REAL and argument.kind == "list":
        forms = [lambda z: over_members(z, lambda _, x: a * x), lambda z: a * over_members(z, lambda _, x: x) ** 2]
    elif result.kind == "function" and result.parts[1] == REAL and _has_slopes(argument, result.parts[0]):
        forms = [partial(_of_both, name, power) for power in (1, 2)]
    return [lam(argument, form, "i" if argument == INT else "x") for form in forms]


def regular_forms(survey: Survey, name: Term) -> list[Term]:
    """Functions that are easily proved convex, concave or Lipschitz. A domain is everything."""
    argument, result = name.sort.parts
    a, b = helper(name, "a"), helper(name, "b")
    forms: list[Callable[[Term], Term]] = []
    if result == argument and (result == REAL or result.shape):
        potentials = [other for other in survey.shaped if other.sort.parts == (argument, REAL) and result.shape]
        # It may stand for the gradient of one of those.
        forms = [partial(operator.mul, slope) for slope in (a, *(2 * helper(other, "a") for other in potentials))]
    if result == REAL and argument == REAL:
        forms += [lambda x: a * x + b, lambda x: a * x**2 + b]
    elif result == REAL and argument.shape:
        forms = [lambda x: a * node("dot", x, x) + b, lambda x: a * node("norm", x) + b]
        forms += [lambda x: node("dot", helper(name, "v", argument), x)]
    elif result == BOOL:
        forms = [lambda x: TRUE]
    return [*(lam(argument, form, "x") for form in forms), *extreme_forms(survey, name)]
