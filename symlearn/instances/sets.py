"""Values for sets that are counted, summed over or compared. They share a few points, and so overlap in every way."""

from collections.abc import Iterator

from ..exact.machine import Closure, Machine
from ..exact.sets import distinct_members
from ..kernel.binding import bind, lam
from ..kernel.build import TRUE, any_of, eq
from ..kernel.terms import BOOL, INT, Term, variable
from ..language import roles
from .classes import class_of, stock
from .hypotheses import helper
from .numbers import literal
from .survey import Survey

MANY = 6  # members, for a claim that holds of small sets


def sets_in(survey: Survey) -> list[Term]:
    counted = (p for p in survey.subterms if p.op in ("finite", "card", "set_sum"))
    names = frozenset().union(*(part.free for part in (*counted, *survey.with_role(roles.SET_RELATION))))
    return [x for x in survey.statement.variables if x in names and x.sort.parts[1:] == (BOOL,) and not x.random]


def _some_of(name: Term, points: list[Term]) -> Term:
    def inside(x: Term) -> Term:
        return any_of(eq(x, point) & (helper(name, f"in{k}") > 0) for k, point in enumerate(points))

    return lam(points[0].sort, inside, "x")


def finite_sets(survey: Survey) -> Iterator[tuple[Term, Term]]:
    """The first for a variable is the usual one. A class of functions has its own."""
    for name in sets_in(survey):
        sort = name.sort.parts[0]
        if sort.kind != "function":
            points = stock(survey, sort)
            yield name, _some_of(name, points)
            yield name, class_of(points)
        if sort.scalar:
            yield name, lam(sort, lambda x: any_of(eq(x, k + 1) for k in range(MANY)), "x")


def other_sets(survey: Survey, *, exact: bool) -> Iterator[tuple[Term, Term]]:
    """Classes that do not lie within one another or whose members coincide, and sets that are infinite."""
    counted = [part for part in survey.subterms if part.op in ("card", "set_sum")]
    for members in (part.args[2] for part in survey.with_role(roles.CLASS) if part.data[2] == "finite"):
        if members.op == "var" and any(members in part.free for part in counted):
            yield members, bind(variable("k", INT), stock(survey, members.sort.parts[1])[0])
    for name in sets_in(survey):
        sort = name.sort.parts[0]
        if sort.kind == "function":
            yield name, _some_of(name, stock(survey, sort))
        elif sort.scalar and exact:
            yield name, lam(sort, lambda _: TRUE, "x")


def written_out(machine: Machine, name: Term) -> Term | None:
    """A set of numbers or vectors as the list of its members, if it is finite."""
    test = machine.variable(name, machine.nowhere)
    if type(test) is not Closure or test.term.data.kind == "function":
        return None
    found = distinct_members(machine, test)
    members = [term for value in found or () if (term := literal(value)) is not None]
    if found is None or len(members) < len(found):
        return None
    members.sort(key=lambda term: term.order)
    return lam(test.term.data, lambda x: any_of(eq(x, member) for member in members), "x")
