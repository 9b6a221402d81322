"""Values for sets that are counted, summed over or compared. They share a few points, and so overlap in every way."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ..exact.machine import Closure, Machine
from ..exact.sets import distinct_members
from ..exact.signals import Value
from ..kernel.binding import bind, lam
from ..kernel.build import TRUE, any_of, eq
from ..kernel.terms import BOOL, INT, Operand, Sort, Term, variable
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

    return lam(name.sort.parts[0], inside, "x")


def _listed(sort: Sort, members: Sequence[Operand]) -> Term:
    return lam(sort, lambda x: any_of(eq(x, member) for member in members), "x")


def _subsets(sort: Sort, size: int) -> list[Term]:
    return [_listed(sort, some) for count in range(size + 1) for some in combinations(range(1, size + 1), count)]


def finite_sets(survey: Survey) -> Iterator[tuple[Term, Term]]:
    """The first for a variable is the usual one. A class of functions has its own."""
    for name in sets_in(survey):
        sort = name.sort.parts[0]
        if sort.kind != "function":
            points = stock(survey, sort)
            yield name, _some_of(name, points)
            yield name, class_of(points)
        if _holds_sets(sort):
            yield from ((name, _some_of(name, _subsets(sort.parts[0], size))) for size in (1, 2, 3))
        if sort.scalar:
            yield name, _listed(sort, range(1, MANY + 1))


def other_sets(survey: Survey, *, exact: bool) -> Iterator[tuple[Term, Term]]:
    """Classes that do not lie within one another or whose members coincide, and sets that are infinite."""
    counted = [part for part in survey.subterms if part.op in ("card", "set_sum")]
    for members in (part.args[2] for part in survey.with_role(roles.CLASS) if part.data[2] == "finite"):
        if members.op == "var" and any(members in part.free for part in counted):
            yield members, bind(variable("k", INT), stock(survey, members.sort.parts[1])[0])
    for name in sets_in(survey):
        sort = name.sort.parts[0]
        if sort.kind == "function" and not _holds_sets(sort):
            yield name, _some_of(name, stock(survey, sort))
        elif sort.scalar and exact:
            yield name, lam(sort, lambda _: TRUE, "x")


def _holds_sets(sort: Sort) -> bool:
    return sort.parts[1:] == (BOOL,) and sort.parts[0].scalar


def _written(machine: Machine, sort: Sort, value: Value) -> Term | None:
    if sort.kind != "function":
        return literal(value)
    if type(value) is not Closure or sort.parts[1] != BOOL or (found := distinct_members(machine, value)) is None:
        return None
    members = [term for x in found if (term := _written(machine, sort.parts[0], x)) is not None]
    members.sort(key=lambda term: term.order)
    return _listed(sort.parts[0], members) if len(members) == len(found) else None


def written_out(machine: Machine, name: Term) -> Term | None:
    """A set of numbers, vectors or sets as the list of its members, if it is finite."""
    is_class = name.sort.parts[0].kind == "function" and not _holds_sets(name.sort.parts[0])
    return None if is_class else _written(machine, name.sort, machine.variable(name, machine.nowhere))
