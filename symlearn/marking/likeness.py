"""When two formulas are the same as written: but for order, brackets and the arithmetic of their numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ..kernel.build import ONE, ZERO, flattened, in_order, times, total
from ..kernel.terms import Term, node, num
from ..provers.algebra import whole_exponent

RELATIONS = ("eq", "le", "lt")
_TURNED = {"ge": "le", "gt": "lt"}
_MOST_DIGITS = 2_000  # of a power of a number that is worked out
Summand = tuple[Fraction, Term]


@lru_cache(maxsize=4096)
def tidied(term: Term) -> Term:
    """Nothing is multiplied out, and like terms are not collected: that is the student's work."""
    if term.op == "named":
        return tidied(term.args[0])
    if term.op in _TURNED:
        return tidied(node(_TURNED[term.op], *term.args[::-1]))
    if term.op in ("add", "mul", "scale") or whole_exponent(term):
        parts = [_scaled(*summand) for summand in summands(term)]
        return total(in_order(parts), term.sort)
    if term.op == "prob" and (event := tidied(term.args[0])).op in ("le", "lt"):
        return term.with_args(node(event.op, ZERO, tidied(event.args[1] - event.args[0])))
    if pair := _inner_product(term):
        first, second = in_order(map(tidied, pair))
        return tidied(node("norm", first) ** 2) if first == second else node("dot", first, second)
    if term.op in ("abs", "norm") and len(term.args) == 1:
        return term.with_args(_unsigned(term.args[0]))
    parts = [*map(tidied, flattened(term, "matmul") if term.op == "matmul" else term.args)]
    return (
        term.with_args(*(in_order(parts) if term.op in ("and", "or", "eq", "max", "min") else parts)) if parts else term
    )


def _inner_product(term: Term) -> tuple[Term, ...]:
    """The two vectors of ⟨u, v⟩ or uᵀv."""
    pair = term.args if term.op == "dot" else ()
    if term.op == "trace" and term.args[0].op == "matmul" and term.args[0].args[0].op == "transpose":
        pair = term.args[0].args[0].args[0], *term.args[0].args[1:]
    return pair * (len(pair) == 2 and all(part.sort.shape[1:] == (ONE,) for part in pair))


def _unsigned(term: Term) -> Term:
    """The same for a − b as for b − a."""
    term = tidied(term)
    return in_order([term, tidied(-term)])[0] if term.op == "add" else term


def _scaled(factor: Fraction, term: Term) -> Term:
    if factor == 1 or term == ONE:
        return term if factor == 1 else num(factor)
    return num(factor) * term


def summands(term: Term) -> list[Summand]:
    """Each with its number apart."""
    if term.op in ("add", "named"):
        return [summand for part in term.args[: None if term.op == "add" else 1] for summand in summands(part)]
    number, scalars, matrices = Fraction(1), list[Term](), list[Term]()
    for factor in _factors(term, 1):
        if factor.op == "num":
            number *= factor.data
        else:
            (scalars if factor.sort.scalar else matrices).append(factor)
    if number == 0 or term.op == "zero":
        return []
    if len(both := scalars + matrices) == 1 and both[0].op == "add":
        return [(number * inner, part) for inner, part in summands(both[0])]
    product = times(in_order(scalars))
    return [(number, (product * matrices[0] if scalars else matrices[0]) if matrices else product)]


def _factors(term: Term, power: int) -> Iterator[Term]:
    """Of the term to this power."""
    exponent = whole_exponent(term)
    if term.op in ("mul", "scale", "named"):
        for part in term.args[: 1 if term.op == "named" else None]:
            yield from _factors(part, power)
    elif exponent and (abs(exponent) == 1 or term.args[0].op == "mul" or whole_exponent(term.args[0])):
        yield from _factors(term.args[0], power * exponent)
    else:
        base, power = (tidied(term.args[0]), power * exponent) if exponent else (tidied(term), power)
        if power % 2 == 0 and base.sort.scalar:
            base = _unsigned(base)
        if power != 1 and base.op == "exp":
            base, power = base.with_args(tidied(power * base.args[0])), 1
        is_number = base.op == "num" and base.data and len(str(base.data)) * abs(power) < _MOST_DIGITS
        yield num(base.data**power) if is_number else base if power == 1 else base**power


def gap_of(relation: Term) -> list[Summand]:
    left, right = relation.args
    return [*summands(right), *((-number, part) for number, part in summands(left))]


def solved_for(side: Term, relation: Term) -> Term | None:
    """The tidied inequality with terms moved across, so that this side stands alone."""
    for sign in (1, -1):
        gap, own = gap_of(relation), [(-sign * number, part) for number, part in summands(side)]
        if own and all(summand in gap for summand in own):
            rest = tidied(total(_scaled(sign * number, part) for number, part in gap if (number, part) not in own))
            return node(relation.op, *(side, rest)[::sign])
    return None


def _collected(parts: list[Summand], *, signed: bool) -> dict[Term, Fraction]:
    """With the first coefficient ±1, or with 1 if the sign does not matter."""
    sums: dict[Term, Fraction] = defaultdict(Fraction)
    for number, part in parts:
        sums[part] += number
    kept = in_order(part for part in sums if sums[part])
    return {part: sums[part] / (abs(sums[kept[0]]) if signed else sums[kept[0]]) for part in kept}


def restates(claim: Term, goal: Term, *, collecting: bool = False) -> bool:
    """Whether it is the goal, perhaps scaled or with terms moved across; with `collecting`, also with terms added."""
    claim, goal = tidied(claim), tidied(goal)
    if claim.op != goal.op or not (is_relation(claim) and is_relation(goal)):
        return claim == goal
    ours, theirs, signed = gap_of(claim), gap_of(goal), goal.op != "eq"
    is_as_long = collecting or len(ours) == len(theirs)
    return is_as_long and _collected(ours, signed=signed) == _collected(theirs, signed=signed)


def is_piece(part: Term, whole: Term) -> bool:
    """Whether both are derivatives, the first of one term of what the second is of."""
    part, whole = tidied(part), tidied(whole)
    if part.op != whole.op or part.op not in ("derivative", "gradient") or part.args[1] != whole.args[1]:
        return False
    ours, theirs = ({term for _, term in summands(side.args[0].args[0])} for side in (part, whole))
    return bool(ours) and ours < theirs


def is_relation(formula: Term) -> bool:
    """Between numbers or matrices, once it is tidied."""
    return formula.op in RELATIONS and (formula.args[0].sort.scalar or formula.args[0].sort.kind == "matrix")
