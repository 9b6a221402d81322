"""When one random term is a function of others."""

from collections.abc import Callable

from ...kernel.binding import counterparts, fresh, open_with, substitute, unnamed
from ...kernel.build import FALSE, TRUE, all_of, flattened, for_range, forall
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
    if op == "recursion" and not args[2].random and not args[3].random:
        steps = for_range(args[2], args[3] - 1, lambda t: function_of(open_with(args[0], t), source))
        return all_of([function_of(args[1], source), steps])
    return all_of(function_of(arg, source) for arg in args)


def determined_by(term: Term, given: Term) -> Term:
    """A condition under which the term is a function of the given variable, or tuple of them."""
    sources = components(unnamed(given))
    return function_of(term, lambda part: TRUE if unnamed(part) in sources else None)


def index_in(family: Term, term: Term) -> Term | None:
    """The index, which is not random, at which the term is a component of the family's member."""
    i = fresh(INT)
    for member in components(open_with(family, i)):
        index = next((found for found in counterparts(i, member, term) if found.sort == INT), None)
        if index is not None and not index.random and substitute(member, {i: index}) == term:
            return index
    return None
