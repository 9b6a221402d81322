"""Which random variables, and which members of which sequences, a term reads."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...kernel.binding import bind, fresh, open_with, substitute
from ...kernel.build import ZERO, in_order
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, node

Range = tuple[Term, Term]


def is_member(term: Term) -> bool:
    """Of a random sequence, at an index that is not random."""
    if term.op != "apply" or term.args[0].op != "var":
        return False
    return term.args[0].random and term.args[0].sort.parts[0] == INT and not term.args[1].random


def random_variables(*terms: Term) -> list[Term]:
    return in_order({name for term in terms for name in term.free if name.random})


def together(parts: Sequence[Term]) -> Term:
    """As one value, of nested pairs."""
    return ZERO if not parts else parts[0] if len(parts) == 1 else node("tuple", parts[0], together(parts[1:]))


@lru_cache(maxsize=4096)
def pieces(term: Term) -> tuple[Term, ...]:
    """Variables, members and plain stretches that together determine the term. It is a guess, which a rule checks."""
    return tuple(dict.fromkeys(_pieces(term)))


def _pieces(term: Term) -> Iterator[Term]:
    op, args = term.op, term.args
    if not term.random:
        return
    if op == "var" or is_member(term):
        yield term
    elif op in ("named", "cond"):
        yield from pieces(args[op == "cond"])
    elif op in ("sum", "product", "stretch") and not (args[1].random or args[2].random):
        yield from _over_range(args[0], args[1], args[2])
    elif op == "recursion" and not (args[2].random or args[3].random):
        yield from (*pieces(args[1]), *_over_range(args[0], args[2], args[3] - 1))
    elif op == "lambda":
        x = fresh(term.data)
        for piece in _pieces(open_with(term, x)):
            yield from random_variables(piece) if x in piece.free else [piece]
    else:
        yield from (piece for arg in args for piece in pieces(arg))


def _over_range(function: Term, low: Term, high: Term) -> Iterator[Term]:
    i = fresh(INT)
    for member, (first, last) in _branches(open_with(function, i), i, (low, high)):
        for piece in _pieces(member):
            if i not in piece.free:
                yield piece
            elif is_member(piece) and i not in (offset := normal_form(piece.args[1] - i)).free:
                yield _stretch(piece.args[0], first + offset, last + offset)
            elif piece.op == "stretch":
                ends = substitute(piece.args[1], {i: first}), substitute(piece.args[2], {i: last})
                yield _stretch(random_variables(piece)[0], *ends)
            else:
                yield from random_variables(piece)


def _stretch(sequence: Term, low: Term, high: Term) -> Term:
    i = fresh(INT)
    return node("stretch", bind(i, node("apply", sequence, i), "i"), normal_form(low), normal_form(high))


def _branches(member: Term, i: Term, ends: Range) -> Iterator[tuple[Term, Range]]:
    """Each case of a member, with a range outside which it is not read."""
    chosen = _where(member.args[0], i, ends) if member.op == "ite" else None
    if chosen is None:
        yield member, ends
        return
    yield from _branches(member.args[1], i, chosen)
    for rest, is_empty in (
        ((ends[0], chosen[0] - 1), chosen[0] == ends[0]),
        ((chosen[1] + 1, ends[1]), chosen[1] == ends[1]),
    ):
        yield from () if is_empty else _branches(member.args[2], i, rest)


def _where(condition: Term, i: Term, ends: Range) -> Range | None:
    """The range in which a condition on the index holds."""
    if condition.op == "and":
        found: Range | None = ends
        for part in condition.args:
            found = found and _where(part, i, found)
        return found
    if condition.op not in ("eq", "le", "lt", "ge", "gt") or i not in condition.args:
        return None
    other = condition.args[condition.args[0] == i]
    if other.sort != INT or other.random or i in other.free:
        return None
    if condition.op == "eq":
        return other, other
    is_below, step = (condition.args[0] == i) == (condition.op[0] == "l"), int(condition.op[1] == "t")
    return (ends[0], other - step) if is_below else (other + step, ends[1])
