"""When one random term is a function of others."""

from collections.abc import Callable
from functools import lru_cache

from .binding import fresh, open_with, substitute, transform
from .build import FALSE, TRUE, all_of, for_range, forall
from .terms import INT, Term


def components(term: Term) -> tuple[Term, ...]:
    return tuple(part for arg in term.args for part in components(arg)) if term.op == "tuple" else (term,)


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
    return all_of(function_of(arg, source) for arg in args)


def determined_by(term: Term, given: Term) -> Term:
    """A condition under which the term is a function of the given variable, or tuple of them."""
    sources = components(_unnamed(given))
    return function_of(term, lambda part: TRUE if _unnamed(part) in sources else None)


@lru_cache(maxsize=1024)
def _unnamed(term: Term) -> Term:
    return transform(term, lambda part, *_: _unnamed(part.args[0]) if part.op == "named" else None)


def index_in(family: Term, term: Term) -> Term | None:
    """The index, which is not random, at which the term is a component of the family's member."""
    i = fresh(INT)
    for member in components(open_with(family, i)):
        index = _opposite(i, member, term)
        if index is not None and not index.random and substitute(member, {i: index}) == term:
            return index
    return None


def _opposite(name: Term, pattern: Term, term: Term) -> Term | None:
    """An integer that stands in the term where the variable stands in the pattern."""
    if pattern == name:
        return term if term.sort == INT and not term.loose else None
    pairs = zip(pattern.args, term.args, strict=False) if pattern.op == term.op else ()
    found = (_opposite(name, part, other) for part, other in pairs if name in part.free)
    return next((index for index in found if index is not None), None)
