"""Sets of functions that have a parameter, such as {x ↦ w·x}, restated as what the evaluator can go through."""

from functools import lru_cache
from typing import NamedTuple

from ..kernel.binding import apply, bind, fresh, lam, open_with, transform
from ..kernel.build import all_of, eq, flattened, ite, provided
from ..kernel.terms import INT, OPERATORS, REAL, Term, node, num
from .machine import Closure, Machine, Outcome, is_total, loosened, unfolded, with_names
from .signals import Bindings, Undecided

_POINTS = (1, 0, -1, 2)
_MAY_SKIP = ("ite", "and", "or", "implies", "lambda", "named")  # these need not read all their arguments


class Family(NamedTuple):
    """The functions member(w), for the parameters w with allowed(w). Both are lambdas."""

    allowed: Term
    member: Term


@lru_cache(maxsize=256)
def membership(formula: Term) -> tuple[Term, Family] | None:
    """The h and the family of a formula ∃w. allowed(w) ∧ h = member(w). The h may be a variable bound further out."""
    if formula.op != "exists":
        return None
    function = formula.args[0]
    *others, last = flattened(function.args[0], "and")
    if last.op != "eq" or last.args[1].op != "lambda":
        return None
    h, family = last.args[0], Family(function.with_args(all_of(others)), function.with_args(last.args[1]))
    apart = not h.loose or (h.op == "bound" and h.data[0] > 0)
    plain = not any(inner.random or OPERATORS[inner.op].freezes for part in family for inner in part.subterms())
    return (h, family) if apart and plain and not any(part.loose for part in family) else None


def _filled(function: Term, entry: Term) -> Term:
    """The scalar, or the matrix whose entries are all that scalar, that a lambda takes."""
    if function.data.kind != "matrix":
        return entry
    return node("matrix", lam(INT, lambda _: lam(INT, lambda _: entry)), data=function.data)


def _along_a_line(machine: Machine, family: Family) -> Family:
    """The same family with a real parameter."""
    sort = family.member.data
    one_number = sort == REAL or (sort.kind == "matrix" and machine.shape(sort) == [1, 1])
    if not one_number or not all(map(is_total, family)):
        raise Undecided("a class has more than one parameter, or members that may have no value")
    return _with_real_parameter(family)


@lru_cache(maxsize=256)
def _with_real_parameter(family: Family) -> Family:
    w = fresh(REAL)
    parameter = _filled(family.member, w)

    def without_root(part: Term, *_: object) -> Term | None:
        return node("abs", w) if part.op == "norm" and part.args[0] == parameter else None

    return Family(*(bind(w, transform(apply(part, parameter), without_root), "w") for part in family))


@lru_cache(maxsize=256)
def _ranging(term: Term) -> tuple[Family, Term] | None:
    """For a whole ∀, ∃, inf or sup over a family: that, and the lambda that is asked of its members."""
    if term.loose or term.args[0].data.kind != "function":
        return None
    h = fresh(term.args[0].data)
    body = open_with(term.args[0], h)
    if term.op in ("inf", "sup"):
        guard = open_with(term.args[1], h)
    elif body.op == ("implies" if term.op == "forall" else "and"):
        guard, body = body.args[0], all_of(body.args[1:])
    else:
        return None
    found = membership(unfolded(guard))
    if found is None or found[0] != h or any(h in part.free for part in found[1]):
        return None
    return found[1], bind(h, body)


def _strict(function: Term) -> Term:
    """The same function, written so that applying it cannot drop an argument that has no value."""
    read = function.args[0].subterms(lambda part: part.op not in _MAY_SKIP)
    if any(part.op == "bound" for part in read):
        return function
    return lam(function.data, lambda x: ite(eq(x, x), apply(function, x), apply(function, x)), function.hint)


@lru_cache(maxsize=256)
def _over_parameter(op: str, family: Family, asked: Term) -> Term:
    w = fresh(REAL)
    allowed, body = apply(family.allowed, w), apply(asked, _strict(apply(family.member, w)))
    if op in ("inf", "sup"):
        return node(op, bind(w, body, "w"), family.allowed)
    return node(op, bind(w, provided(allowed, body) if op == "forall" else all_of([allowed, body]), "w"))


def over_parameter(machine: Machine, term: Term) -> Term | None:
    """A ∀, ∃, inf or sup over the members of a family, as one over its parameter."""
    found = _ranging(term)
    return None if found is None else _over_parameter(term.op, _along_a_line(machine, found[0]), found[1])


def over_parameter_inside(machine: Machine, term: Term) -> Term | None:
    """The same under other binders, whose variables it keeps."""
    if not term.loose or term.args[0].data.kind != "function":
        return over_parameter(machine, term)
    whole, names = with_names(term)
    restated = over_parameter(machine, whole)
    return None if restated is None else loosened(restated, names)


def _parameter(pattern: Term, term: Term, level: int, found: set[Term]) -> bool:
    """Whether the term is the pattern with whole terms for its parameter, the variable bound `level` lambdas up."""
    if pattern.op == "bound" and pattern.data[0] == level:
        found.add(term)
        return not term.loose and term.sort.fits(pattern.sort)
    if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return False
    inside = level + (pattern.op == "lambda")
    return all(_parameter(*pair, inside, found) for pair in zip(pattern.args, term.args, strict=True))


def is_member(machine: Machine, formula: Term, bindings: Bindings, outcome: Outcome) -> bool | None:
    """It is if it is written as a member, and is not if it differs from each at a few points. None for another ∃."""
    if (found := membership(formula)) is None:
        return None
    h, family = found
    function = machine.value(h, (None, *bindings), outcome)
    if type(function) is Closure:
        parameters = set[Term]()
        written = _parameter(family.member.args[0], function.term, 0, parameters) and len(parameters) == 1
        if written and function.has_no_gap():
            w = machine.supplied(parameters.pop(), (), function.outcome)
            if machine.value(family.allowed.args[0], (w,), outcome):
                return True
        if not function.is_total():
            raise Undecided("a function may not be total")
    if machine.value(_agrees_somewhere(_along_a_line(machine, family)), (function,), outcome):
        raise Undecided("a function is not written as a member of its class, but may be one")
    return False


@lru_cache(maxsize=256)
def _agrees_somewhere(family: Family) -> Term:
    """That some member equals the innermost bound variable at a few points."""
    w = fresh(REAL)
    member = apply(family.member, w)
    if member.data.kind not in ("real", "matrix"):
        raise Undecided("two functions cannot be compared")
    h, points = fresh(member.sort), [_filled(member, num(x)) for x in _POINTS]
    agrees = [eq(apply(h, x), apply(member, x)) for x in points]
    return bind(h, node("exists", bind(w, all_of([apply(family.allowed, w), *agrees])))).args[0]
