"""When one random term is a function of others."""

from collections.abc import Callable

from ...kernel.binding import apply, counterparts, fresh, open_with, substitute, unnamed
from ...kernel.build import FALSE, TRUE, all_of, any_of, between, flattened, for_range, forall, provided
from ...kernel.terms import INT, Term


def components(term: Term) -> tuple[Term, ...]:
    return flattened(term, "tuple")


def function_of(term: Term, source: Callable[[Term], Term | None]) -> Term:
    """A condition under which all of the term's randomness comes from its sources.

    `source` gives the condition under which a subterm is one, or None if it is not. The condition is never random.
    """
    if not term.random:
        return TRUE
    if (condition := source(term)) is not None:
        return condition
    op, args = term.op, term.args
    if op == "var":
        return FALSE
    if op in ("cond", "named"):
        return function_of(args[1 if op == "cond" else 0], source)
    if op == "lambda":
        return forall(term.data, lambda x: function_of(open_with(term, x), source))
    if op in ("sum", "product") and not args[1].random and not args[2].random:
        return for_range(args[1], args[2], lambda i: function_of(open_with(args[0], i), source))
    if op == "stretch" and not args[1].random and not args[2].random:
        return for_range(args[1], args[2], lambda i: _in_each_case(open_with(args[0], i), source))
    if op == "recursion" and not args[2].random and not args[3].random:
        steps = for_range(args[2], args[3] - 1, lambda t: function_of(open_with(args[0], t), source))
        return all_of([function_of(args[1], source), steps])
    return all_of(function_of(arg, source) for arg in args)


def _in_each_case(member: Term, source: Callable[[Term], Term | None]) -> Term:
    """A member that has been replaced is not read."""
    if member.op != "ite" or member.args[0].random or source(member) is not None:
        return function_of(member, source)
    case, then, otherwise = member.args
    return all_of([provided(case, _in_each_case(then, source)), provided(~case, _in_each_case(otherwise, source))])


def determined_by(term: Term, given: Term) -> Term:
    """A condition under which the term is a function of the given variable, or tuple of them."""
    sources = components(unnamed(given))
    stretches = [part.args for part in sources if part.op == "stretch" and not any(e.random for e in part.args[1:])]

    def source(part: Term) -> Term | None:
        if unnamed(part) in sources:
            return TRUE
        if stretches and part.op == "matrix":
            (rows, columns), (entries,) = part.sort.shape, part.args
            return for_range(
                0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: function_of(apply(entries, i, j), source))
            )
        places = [(low, index_in(family, unnamed(part)), high) for family, low, high in stretches]
        inside = [between(low, index, high) for low, index, high in places if index is not None]
        return any_of(inside) if inside else None

    return function_of(term, source)


def reads_only(term: Term, family: Term, allowed: Callable[[Term], Term]) -> Term:
    """A condition under which the term is a function of the family's members at allowed indices."""
    return function_of(term, lambda part: None if (index := index_in(family, part)) is None else allowed(index))


def index_in(family: Term, term: Term) -> Term | None:
    """The index, which is not random, at which the term is a component of the family's member."""
    i = fresh(INT)
    for member in components(open_with(family, i)):
        index = next((found for found in counterparts(i, member, term) if found.sort == INT), None)
        if index is not None and not index.random and substitute(member, {i: index}) == term:
            return index
    return None
