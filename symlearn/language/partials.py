"""The derivative in one member of a sequence, or in one entry of a matrix, while the others stay as they are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp

from ..kernel.binding import apply, lam, substitute
from ..kernel.build import all_of, eq, ite
from ..kernel.terms import INT, REAL, Term, node
from . import roles
from .errors import Unsupported
from .kinds import Expression
from .variables import Variable, parameters_of

if TYPE_CHECKING:
    from .forward import Forward

_LABEL = (roles.STANDARD, "partial_derivative", "latex", r"\frac{\partial #1}{\partial #2}")


def _replaced(whole: Term, indices: Sequence[Term], x: Term, at: Sequence[Term] = ()) -> Term:
    """The sequence or matrix with x at the indices, after it has been given those in `at`."""
    if len(at) < len(indices):
        rest = lam(INT, lambda i: _replaced(whole, indices, x, (*at, i)), "ij"[len(at) % 2])
        return node("matrix", rest, data=whole.sort) if whole.sort.shape and not at else rest
    old = node("entry", whole, *at) if whole.sort.shape else apply(whole, *at)
    return ite(all_of(map(eq, at, indices)), x, old)


def in_member(forward: Forward, body: Term, member: Expression, context: Expression) -> Term:
    """The derivative of a term in w[j] or in A[i, j]. The context is the expression that the term came from."""
    point = forward.term(member)
    whole, *indices = point.args if point.op == "entry" else (point,)
    while whole.op == "apply" and point.op != "entry":
        whole, indices = whole.args[0], [whole.args[1], *indices]
    if whole.op != "var" or point.random or point.sort != REAL:
        raise Unsupported(f"a derivative in {member} needs a real sequence or a matrix symbol that is not random")
    written = member.base.label if isinstance(member, sp.Indexed) else member.parent
    for other in context.atoms(Variable):
        if written in parameters_of(other):
            raise Unsupported(f"{other} depends on {written}, which cannot then be a variable of differentiation")
    function = lam(REAL, lambda x: substitute(body, {whole: _replaced(whole, indices, x)}), "x")
    return roles.named(_LABEL, node("derivative", function, point), body, point)
