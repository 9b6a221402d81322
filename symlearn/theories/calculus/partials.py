"""The derivative in one member of a sequence, or in one entry of a matrix, while the others stay as they are."""

from collections.abc import Sequence

from ...kernel.binding import apply, lam, substitute
from ...kernel.build import all_of, eq, ite
from ...kernel.terms import INT, REAL, Term, node

_LABEL = ("standard", "partial_derivative", "latex", r"\frac{\partial #1}{\partial #2}")


def _replaced(whole: Term, indices: Sequence[Term], x: Term, at: Sequence[Term] = ()) -> Term:
    """The sequence or matrix with x at the indices, after it has been given those in `at`."""
    if len(at) < len(indices):
        rest = lam(INT, lambda i: _replaced(whole, indices, x, (*at, i)), "ij"[len(at) % 2])
        return node("matrix", rest, data=whole.sort) if whole.sort.shape and not at else rest
    old = node("entry", whole, *at) if whole.sort.shape else apply(whole, *at)
    return ite(all_of(map(eq, at, indices)), x, old)


def in_member(body: Term, member: Term) -> tuple[Term, Term] | None:
    """The sequence or matrix, and the derivative of a term in its member. None if that is no member that can move."""
    whole, *indices = member.args if member.op == "entry" else (member,)
    while whole.op == "apply" and member.op != "entry":
        whole, indices = whole.args[0], [whole.args[1], *indices]
    if whole.op != "var" or member.random or member.sort != REAL:
        return None
    function = lam(REAL, lambda x: substitute(body, {whole: _replaced(whole, indices, x)}), "x")
    return whole, node("named", node("derivative", function, member), body, member, data=_LABEL)


def is_stale(term: Term) -> bool:
    """Whether it no longer means what its notation says, as ∂(y wⱼ)/∂wⱼ does not once wⱼ is put for y."""
    if term.data != _LABEL:
        return False
    again = None if term.loose else in_member(*term.args[1:])
    return again is None or again[1] != term
