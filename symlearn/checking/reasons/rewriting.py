"""The moves by which a student changes one side of a step. Each only proposes a term; `opening` has it checked."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations

from ...kernel.binding import bind, fresh, map_body, open_with, substitute
from ...kernel.build import ONE, ZERO, expect, flattened, in_order, total
from ...kernel.definitions import bare, definition
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, node
from ...language.roles import GROUP, WRITTEN, role_of
from ...provers.algebra import is_ring_operation, operands, whole_exponent
from ...provers.derived_rules import attempt
from ...theories.linearity import distribute

Change = Callable[[Term, tuple[Term, ...]], "Term | None"]  # of a part, given the variables that are bound round it
TOTALS = ("expect", "cond", "sum")
_ABBREVIATIONS = ("variance", "covariance", "prob", "expect_given")
_MAX_OPERANDS = 6


def is_value(term: Term) -> bool:
    return term.sort.scalar or bool(term.sort.shape)


def everywhere(term: Term, change: Change, bound: tuple[Term, ...] = ()) -> Term:
    """With each outermost part changed that can be. What has a name of its own is not looked into."""
    if (new := change(term, bound)) is not None:
        return new
    if term.op == "lambda":
        x = fresh(term.data)
        return bind(x, everywhere(open_with(term, x), change, (*bound, x)), term.hint)
    if term.op == "named":
        inner = everywhere(term.args[0], change, bound) if role_of(term) in (GROUP, WRITTEN) else term.args[0]
        return term if inner == term.args[0] else inner
    return term.with_args(*(everywhere(arg, change, bound) for arg in term.args)) if term.args else term


def _as_traces(term: Term, _: object = ()) -> Term | None:
    """Inner products and squared norms, so that they can be multiplied out."""
    exponent = whole_exponent(term) or 0
    if exponent > 0 and exponent % 2 == 0 and term.args[0].op == "norm":
        (vector,) = term.args[0].args
        return node("trace", vector.T @ vector) ** (exponent // 2)
    if term.op == "dot":
        return definition(term)
    return None if is_ring_operation(term) or role_of(term) in (GROUP, WRITTEN) else term


def multiplied_out(term: Term) -> Term:
    return normal_form(everywhere(term, _as_traces))


@lru_cache(maxsize=4096)
def canonical(term: Term) -> Term:
    """Terms that differ only by names, abbreviations and the laws of a ring come to look the same."""
    term = bare(term)
    if term.op == "lambda":
        return map_body(term, canonical)
    if term.op in ("pow", "dot") and (traced := _as_traces(term)) is not None and traced != term:
        return canonical(traced)
    if term.op in (*_ABBREVIATIONS, "ge", "gt", "norm") and (meaning := definition(term)) is not None:
        return canonical(meaning)
    inside = term.with_args(*map(canonical, term.args)) if term.args else term
    return normal_form(inside) if is_value(inside) else inside


def _unshared(term: Term, kept: Collection[Term], change: Callable[[Term], Term | None]) -> Term:
    return everywhere(term, lambda part, _: part if part in kept else change(part))


def unfolded(term: Term, kept: Collection[Term]) -> Term:
    """With each probability and variance as a mean. What is `kept` is left alone, here and below."""
    return _unshared(term, kept, lambda part: definition(part) if part.op in _ABBREVIATIONS else None)


def as_moments(term: Term, kept: Collection[Term]) -> Term:
    def change(part: Term) -> Term | None:
        if part.op not in ("variance", "covariance"):
            return None
        x, y = part.args[0], part.args[-1]
        return expect(x**2) - expect(x) ** 2 if x == y else expect(x * y) - expect(x) * expect(y)

    return _unshared(term, kept, change)


def unnamed(term: Term, kept: Collection[Term]) -> Term:
    """With its meaning for each risk, and for whatever else has a name and stands for a formula."""

    def change(part: Term) -> Term | None:
        if part.op not in ("named", "apply") or not is_value(part) or role_of(part) in (GROUP, WRITTEN):
            return None
        meaning = bare(part)
        return None if meaning == part or all(x.op in ("var", "apply") for x in meaning.subterms()) else meaning

    return _unshared(term, kept, change)


def _has_brackets(term: Term, varies: Callable[[Term], bool] = lambda _: True) -> bool:
    """Whether it multiplies a sum that varies by another factor that does."""
    for part in everywhere(term, _as_traces).subterms(is_ring_operation):
        is_power = (whole_exponent(part) or 0) > 1
        factors = [x for x in part.args[:1] * 2 if is_power] or (
            part.args if part.op in ("mul", "matmul", "scale") else ()
        )
        moving = [factor for factor in factors if varies(factor) and factor.op != "num"]
        if moving[1:] and any(x.op == "add" and varies(x) for f in moving for x in f.subterms(is_ring_operation)):
            return True
    return False


def inside(whole: Term) -> tuple[Term, Callable[[Term], bool], Callable[[Term], Term]]:
    """The body of a sum or a mean, what varies in it, and the same total of another body."""
    if whole.op != "sum":
        return whole.args[0], lambda part: part.random, lambda body: whole.with_args(body, *whole.args[1:])
    function = whole.args[0]
    i = fresh(function.data)
    return (
        open_with(function, i),
        lambda part: i in part.free,
        lambda body: whole.with_args(bind(i, body, function.hint), *whole.args[1:]),
    )


def expanded_inside(term: Term, kept: Collection[Term]) -> Term:
    """With the brackets under each sum and mean multiplied out."""

    def change(part: Term) -> Term | None:
        if part.op not in TOTALS:
            return None
        body, varies, again = inside(part)
        return again(multiplied_out(body)) if _has_brackets(body, varies) else None

    return _unshared(term, kept, change)


def _terms(term: Term) -> list[Term]:
    """Those of a sum, also of one that is multiplied by a number."""
    if role_of(term) == WRITTEN:
        return _terms(term.args[0])
    if term.op == "add":
        return [part for arg in term.args for part in _terms(arg)]
    letters = [arg for arg in term.args if arg.free] if term.op in ("mul", "scale") else []
    if len(letters) != 1:
        return [term]
    return [term.with_args(*(part if arg.free else arg for arg in term.args)) for part in _terms(letters[0])]


def expanded(term: Term, kept: Collection[Term]) -> Term:
    """With each term multiplied out, and like terms not yet collected."""
    parts = _terms(term)
    opened = [multiplied_out(part) if part not in kept and _has_brackets(part) else part for part in parts]
    return term if opened == parts else total([x for part in opened for x in operands(part, "add")], term.sort)


def by_linearity(term: Term, kept: Collection[Term], ops: Sequence[str]) -> Term:
    def change(part: Term) -> Term | None:
        if part.op not in ops:
            return None
        body, varies, again = inside(part)

        def whole(piece: Term) -> Term:
            if not varies(piece):
                count = normal_form(part.args[2] - part.args[1] + 1) if part.op == "sum" else ONE
                return piece if count == ONE else count if piece == ONE else count * piece
            if piece.op == "sum" and part.op != "sum":
                return piece.with_args(
                    map_body(piece.args[0], lambda x: distribute(x, varies, whole, set())), *piece.args[1:]
                )
            return again(piece)

        spread = distribute(body, varies, whole, set())
        return None if spread == part else spread

    return _unshared(term, kept, change)


def replaced(term: Term, old: Term, new: Term, general: Collection[Term], same: Callable[[Term], Term]) -> Term:
    """With `new` for whatever is the `same` as `old`. The general letters stand for any variables that are bound."""
    letters = in_order(name for name in general if name in old.free | new.free)

    def change(part: Term, bound: tuple[Term, ...]) -> Term | None:
        if not is_value(part) or (not part.args and old.args):
            return None
        for names in permutations(bound, len(letters)):
            values = dict(zip(letters, names, strict=True))
            sides = attempt(lambda values=values: [substitute(side, values) for side in (old, new)])  # type: ignore[misc]
            key = canonical if bound else same
            for piece, put in _pieces(part) if sides else ():
                if sides and piece.sort.shape == sides[0].sort.shape and key(piece) == key(sides[0]):
                    return put(sides[1])
        return None

    return everywhere(term, change)


def _pieces(term: Term) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """The term, and some of its terms or factors together, each with the way to put another in its place."""
    yield term, lambda new: new
    parts = flattened(term, term.op) if term.op in ("add", "mul", "matmul") else ()
    for count in range(2, len(parts)) if len(parts) <= _MAX_OPERANDS else ():
        for places in combinations(range(len(parts)), count):
            if term.op != "matmul" or places[-1] - places[0] < count:

                def put(new: Term, places: tuple[int, ...] = places) -> Term:
                    after = [part for k, part in enumerate(parts) if k > places[0] and k not in places]
                    return node(term.op, *parts[: places[0]], new, *after)

                yield node(term.op, *(parts[k] for k in places)), put


def tidied(term: Term) -> Term:
    """Without terms that are 0 and factors that are 1, and with no brackets round a sum within a sum."""

    def change(part: Term, _: object) -> Term | None:
        if part.op not in ("add", "mul", "matmul", "scale"):
            return None
        parts = [tidied(arg) for arg in part.args]
        if part.op != "add" and any(x == ZERO or x.op == "zero" for x in parts):
            return ZERO if part.sort.scalar else node("zero", data=part.sort)
        if part.op == "scale":
            return parts[1] if parts[0] == ONE else part.with_args(*parts)
        unit = ZERO if part.op == "add" else ONE
        kept = [x for arg in parts for x in operands(arg, part.op)]
        kept = [x for x in kept if x != unit and x.op != ("zero" if part.op == "add" else "identity")] or kept[:1]
        return kept[0] if len(kept) == 1 else node(part.op, *kept)

    return everywhere(term, change)


def differing_bodies(left: Term, right: Term) -> tuple[Term, Term] | None:
    """The two sums or means, if the sides differ only in what stands under one."""
    left, right = (x.args[0] if role_of(x) in (GROUP, WRITTEN) else x for x in (left, right))
    if left.op == right.op and left.op in (*TOTALS, "product") and left.args[1:] == right.args[1:]:
        return left, right
    if left.op != right.op or left.op in ("lambda", "named"):
        return None
    ours, theirs = ([x for x in a.args if x not in b.args] for a, b in ((left, right), (right, left)))
    return differing_bodies(*ours, *theirs) if len(ours) == len(theirs) == 1 else None


def last_term_apart(term: Term, k: Term) -> Term:
    """With each sum or product up to k + 1 as that up to k, and one more."""

    def change(part: Term, _: object) -> Term | None:
        if part.op not in ("sum", "product") or k not in part.args[2].free or k in part.args[0].free:
            return None
        function, low, high = part.args
        shorter = part.with_args(function, low, normal_form(high - 1))
        return node("add" if part.op == "sum" else "mul", shorter, open_with(function, high))

    return everywhere(term, change)


def at_one_outcome(relation: Term) -> Term | None:
    """The comparison whose means are compared, if its sides are linear in means."""
    sides = [unfolded(side, ()) for side in relation.args]
    bodies = [everywhere(side, lambda part, _: part.args[0] if part.op == "expect" else None) for side in sides]
    linear = (by_linearity(x, (), ("expect",)) for pair in zip(sides, map(expect, bodies), strict=True) for x in pair)
    forms = list(map(canonical, linear))
    return relation.with_args(*bodies) if forms[::2] == forms[1::2] and bodies != sides else None
