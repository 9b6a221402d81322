"""Sequences that are defined by a start and a step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.binding import apply, fresh, lam, open_with
from ..kernel.errors import CaptureError
from ..kernel.terms import INT, Term, node, variable
from . import roles
from .callables import abstracted
from .errors import InvalidExpression, Unsupported
from .kinds import INTEGERS, Expression, compound, functions, kind_of, widened
from .node import expression, text
from .variables import NamedObject
from .written.intake import as_written

if TYPE_CHECKING:
    from .forward import Forward


def Recursion(name: str | Sequence[str], start: object, step: Callable[..., Any], first: object = 0) -> Any:
    """The sequence with `w[first] = start` and `w[t + 1] = step(t, w[t])`.

    Its members are numbers or matrices, and are random if the start or the step is. A member has no value before
    `first`, or after a step that has none. A random member cannot stand inside an expectation in its own step, but a
    `Risk` can be applied to it. A verdict or a theorem prints the equations.

    With tuples of names and starts it returns several sequences, and the step takes and returns a member of each.

    >>> F, G = sl.Recursion(("F", "G"), (0, 1), lambda t, F, G: (G, F + G))
    >>> sl.check(sp.Eq(F[10], 55)).status
    'proved'
    """
    start, first = as_written(start=start, first=first)
    several = isinstance(name, tuple | list)
    names, starts = sp.Tuple(*map(text, name if several else [name])), expression(start if several else [start])
    if not isinstance(starts, sp.Tuple) or not 0 < len(set(names)) == len(names) == len(starts):
        raise InvalidExpression(f"give a recursion one start for each of its distinct names, not {start} for {name}")
    kinds = {str(letter): widened(kind_of(value)) for letter, value in zip(names, starts, strict=True)}
    index = "t" if "t" not in kinds else "t" + "'" * max(map(len, kinds))
    following = function = abstracted(step, {index: INTEGERS, **kinds})
    for _ in range(len(kinds) + 1):
        following = following.body
    if several and not (isinstance(following, sp.Tuple) and len(following) == len(names)):
        raise InvalidExpression(f"the step of {name} must give a tuple of {len(names)}, not {following}")
    if several and len(names) == 1:
        raise InvalidExpression(f"for one sequence, give the name {name[0]!r} and its start without a tuple")
    found = tuple(Iterates(names, sp.Integer(k), starts, function, expression(first)) for k in range(len(names)))
    return found if several else found[0]


class Iterates(NamedObject):
    """One of the sequences of a recursion. Its arguments: all their names, its place, their starts, the step, first."""

    def __new__(cls, names: Expression, place: Expression, starts: Expression, *rest: Expression) -> Any:
        kind = functions(INTEGERS, widened(kind_of(starts[place])))
        return cls.build(kind, names, place, starts, *rest)

    @property
    def name(self) -> str:
        return str(self.args[0][self.args[1]])

    @property
    def may_lack_a_value(self) -> bool:
        return True

    def integer_parts(self) -> tuple[Expression, ...]:
        return (self.args[4],)

    def to_term(self, forward: Forward) -> Term:
        names, place, starts, function, first = self.args
        several, given = len(names) > 1, forward.term(function)
        start = forward.term(starts if several else starts[0])
        kinds = [widened(kind_of(value)) for value in starts]
        sort = forward.sort(compound("tuple", *kinds) if several else kinds[0])

        def following(t: Term, state: Term) -> Term:
            return apply(given, t, *([node("component", state, k) for k in range(len(names))] if several else [state]))

        step = lam(INT, lambda t: lam(sort, lambda w: following(t, w), ",".join(map(str, names))), given.hint)
        if step.random or start.random:
            self._require_no_mean_of_itself(step)

        def member(n: Term) -> Term:
            whole = node("recursion", step, start, forward.integer(first), n)
            return node("component", whole, int(place)) if several else whole

        return roles.named((roles.RECURSION, self.name), lam(INT, member, "n"))

    def _require_no_mean_of_itself(self, step: Term) -> None:
        """A step is a function of the value of the member before, so E(w) would be w."""
        try:
            open_with(open_with(step, fresh(INT)), variable(self.name, step.args[0].data, random=True))
        except CaptureError:
            raise Unsupported(
                f"{self} is random, and its step has it inside an expectation. To hold "
                "it fixed there, apply a function such as a Risk to it"
            ) from None
