"""What it means to be in a set: one of symlearn's, a class of hypotheses, or one of SymPy's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp

from ..kernel.binding import apply, lam
from ..kernel.build import FALSE, TRUE, all_of, any_of, eq, forall
from ..kernel.errors import SortError
from ..kernel.terms import INT, REAL, Term, node, num
from ..theories.functions import is_integer
from . import roles
from .errors import Unsupported
from .kinds import INTEGERS, REALS, TRUTHS, Expression, Kind, describe, kind_of, tag, widened

if TYPE_CHECKING:
    from .forward import Forward

_INTEGERS_FROM: dict[Expression, int | None] = {sp.S.Integers: None, sp.S.Naturals0: 0, sp.S.Naturals: 1}
_OPERATIONS = {sp.Union: "union", sp.Intersection: "intersection", sp.Complement: "difference"}


def is_set(value: Expression) -> bool:
    kind = kind_of(value)
    return isinstance(value, sp.Set) or (tag(kind) == "function" and kind[2] == TRUTHS)


def value_kind(value: Expression) -> Kind:
    """The kind of a value as a member of a set."""
    return INTEGERS if getattr(value, "is_integer", None) else kind_of(value)


def member_kind(domain: Expression) -> Kind:
    if not is_set(domain):
        raise SortError(f"expected a set, but {domain} is a {describe(kind_of(domain))}")
    if not isinstance(domain, sp.Set):
        return kind_of(domain)[1]
    if type(domain) in _OPERATIONS:
        return combined_kind(_OPERATIONS[type(domain)], domain.args)
    if isinstance(domain, sp.FiniteSet):
        return _common(list(map(value_kind, domain.args)))
    return INTEGERS if isinstance(domain, sp.Range) or domain in _INTEGERS_FROM else REALS


def _common(kinds: list[Kind]) -> Kind:
    if other := next((kind for kind in kinds if widened(kind) != widened(kinds[0])), None):
        raise SortError(f"a set cannot hold both a {describe(kinds[0])} and a {describe(other)}")
    return kinds[0] if len(set(kinds)) == 1 else widened(kinds[0])


def combined_kind(operation: str, sets: Sequence[Expression]) -> Kind:
    kinds = [member_kind(part) for part in sets if part is not sp.S.EmptySet] or [REALS]
    whole = _common(kinds)
    return INTEGERS if INTEGERS in {"union": [], "intersection": kinds, "difference": kinds[:1]}[operation] else whole


def combination(forward: Forward, x: Term, operation: str, sets: Sequence[Expression]) -> Term:
    first, *rest = (member(forward, x, part) for part in sets)
    if operation == "union":
        return node("or", first, *rest) if rest else first
    parts = [part for part in (first, *(~part if operation == "difference" else part for part in rest)) if part != TRUE]
    return node("and", *parts) if len(parts) > 1 else all_of(parts)


def member(forward: Forward, x: Term, domain: Expression) -> Term:
    if tag(kind_of(domain)) == "function":
        test = forward.term(domain)
        if (x.sort, test.sort.parts[0]) == (REAL, INT):
            return is_integer(x) & apply(test, node("floor", x))
        return apply(test, x)
    if type(domain) in _OPERATIONS:
        return combination(forward, x, _OPERATIONS[type(domain)], domain.args)
    if isinstance(domain, sp.Interval):
        ends = []
        if domain.start != -sp.oo:
            ends.append(node("lt" if domain.left_open else "le", forward.scalar(domain.start), x))
        if domain.end != sp.oo:
            ends.append(node("lt" if domain.right_open else "le", x, forward.scalar(domain.end)))
        return all_of(ends)
    if isinstance(domain, sp.FiniteSet):
        return any_of(eq(x, forward.term(element)) for element in domain)
    if domain is sp.S.EmptySet:
        return FALSE
    if isinstance(domain, sp.Range):
        return _in_range(forward, x, domain)
    if domain in _INTEGERS_FROM:
        least = _INTEGERS_FROM[domain]
        return all_of([is_integer(x), TRUE if least is None else num(least) <= x])
    raise Unsupported(f"{domain} is not a set that symlearn knows: write it with SetOf")


def _in_range(forward: Forward, x: Term, domain: Expression) -> Term:
    """As in Python, the stop is left out."""
    start, stop, step = domain.args
    if not step.is_Integer or start.is_infinite:
        raise Unsupported(f"{domain} needs a finite start and a number for its step: write it with SetOf")
    first = forward.integer(start)
    ends = [first <= x if step > 0 else x <= first]
    if not stop.is_infinite:
        ends.append(x <= forward.integer(stop - 1) if step > 0 else forward.integer(stop + 1) <= x)
    return all_of([*ends, is_integer(x if abs(step) == 1 else (x - first) / int(step))])


def predicate(forward: Forward, domain: Expression, kind: Kind = None) -> Term:
    """The set as a lambda, on values of its members' kind or of a wider one."""
    sort = forward.sort(member_kind(domain) if kind is None else kind)
    hint = getattr(domain, "letter", "") or {"int": "i", "function": "h"}.get(sort.kind, "x")
    return lam(sort, lambda x: member(forward, x, domain), hint)


def relation(forward: Forward, sign: str, left: Expression, right: Expression) -> Term:
    """That one set is within (⊆) or equal to (=) another."""
    kind = combined_kind("union", [left, right])
    return related(sign, predicate(forward, left, kind), predicate(forward, right, kind))


def related(sign: str, ours: Term, theirs: Term) -> Term:
    op = "implies" if sign == "⊆" else "eq"
    meaning = forall(ours.data, lambda x: node(op, apply(ours, x), apply(theirs, x)), ours.hint)
    return roles.named((roles.SET_RELATION, sign), meaning, ours, theirs)
