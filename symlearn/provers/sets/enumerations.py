"""Choosing a list of a finite set's members. The list is a variable, which no conclusion may keep."""

from typing import NamedTuple

from ...kernel import logic
from ...kernel.binding import apply, fresh, open_with
from ...kernel.build import between
from ...kernel.terms import INT, Term, function_sort, node
from ...kernel.theorem import Theorem
from ...theories import sets
from ..context import Context


class Enumeration(NamedTuple):
    member: Term
    items: Term
    existence: Theorem  # of such a list
    said: Theorem  # that `items` is one, which is assumed

    @property
    def size(self) -> Term:
        return node("card", self.member)

    def item(self, k: Term) -> Term:
        return apply(self.items, k)

    def has_place(self, k: Term) -> Term:
        return between(1, k, self.size)

    def first_time(self, k: Term, placed: Theorem) -> Theorem:
        """That the k-th item is a member, and is none of those before."""
        return logic.modus_ponens(logic.specialise(logic.conjunct(self.said, 1), k), placed)

    def is_member(self, k: Term, placed: Theorem) -> Theorem:
        return logic.conjunct(self.first_time(k, placed), 0)

    def at_place(self, general: Theorem, k: Term, placed: Theorem) -> Theorem:
        """What holds of each member holds of the k-th."""
        return logic.modus_ponens(logic.specialise(general, self.item(k)), self.is_member(k, placed))

    def has(self, x: Term, inside: Theorem) -> Theorem:
        """That a member is among the items."""
        return logic.modus_ponens(logic.specialise(logic.conjunct(self.said, 0), x), inside)

    def forget(self, theorem: Theorem) -> Theorem:
        """The theorem, without what it assumes of the list."""
        return logic.choose(self.existence, self.items, theorem)


def enumerated(finite: Theorem, items: Term | None = None) -> Enumeration:
    (member,) = finite.conclusion.args
    existence = logic.modus_ponens(sets.enumeration(finite.conclusion), finite)
    items = fresh(function_sort(INT, member.data)) if items is None else items
    return Enumeration(member, items, existence, logic.assume(open_with(existence.conclusion.args[0], items)))


def chosen(context: Context, finite: Theorem) -> tuple[Enumeration, Context]:
    """A list with the same name each time, so that answers about it are remembered; and the scope of that name."""
    items, scope = context.fresh(function_sort(INT, finite.conclusion.args[0].data))
    return enumerated(finite, items), scope
