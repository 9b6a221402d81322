"""The point at which a function is least or greatest. It has a value only if there is exactly one."""

from functools import partial

from ..kernel.binding import apply
from ..kernel.build import all_of, eq, exists, forall
from ..kernel.definedness import domain
from ..kernel.signature import body_of, declare
from ..kernel.terms import Sort, Term, node
from ..kernel.theorem import parts, rule
from .extrema import on_members, over_members


def no_worse(problem: Term, x: Term, y: Term) -> Term:
    """That x does at least as well as y, in an infimum, a supremum, an argmin or an argmax."""
    ours, theirs = apply(problem.args[0], x), apply(problem.args[0], y)
    return ours <= theirs if problem.op in ("inf", "argmin") else theirs <= ours


def attains(problem: Term, x: Term) -> Term:
    """That x is in the set, and does as well as every member."""
    value, member = problem.args
    return apply(member, x) & forall(value.data, lambda y: apply(member, y) >> no_worse(problem, x, y), "y")


def _alone_attains(problem: Term, x: Term) -> Term:
    value, member = problem.args
    alone = forall(value.data, lambda y: all_of([apply(member, y), no_worse(problem, y, x)]) >> eq(y, x), "y")
    return attains(problem, x) & alone


def _point(value: Term, member: Term) -> Sort:
    over_members(value, member)
    body_of(value, "scalar", "int", "real", "matrix")
    return value.sort.parts[0]


def _is_single(op: str, value: Term, member: Term) -> Term:
    return exists(value.data, lambda x: _alone_attains(node(op, value, member), x), value.hint)


for _op in ("argmin", "argmax"):
    declare(_op, "lambda lambda", _point, domain=partial(_is_single, _op), reads=on_members, over_set=True)


@rule
def minimiser(term: Term) -> Term:
    """If exactly one point attains a minimum or a maximum, the argmin or argmax is that point. Warrant: definition."""
    parts(term, "argmin", "argmax")
    return domain(term) >> _alone_attains(term, term)
