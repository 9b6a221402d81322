"""Hypotheses that describe an algorithm, which drawn values would never meet: it is run instead."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...instances.hypotheses import helper
from ...kernel.binding import apply, bind, lam, substitute
from ...kernel.build import ZERO, expect, index_range, magnitude
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, matrix_sort, node, variable
from ...language.roles import standard_use
from ..formulas import guarded, opened


def balls(stated: Collection[Term], fixed: Collection[str]) -> dict[Term, Term]:
    """A ball for each class that is said to be convex. A finite one would have a single member."""
    uses = (standard_use(part, "convex_set") for whole in stated for part in whole.subterms())
    names = {name for use in uses if use for name in use[0].free if name.sort == use[0].sort and str(name) not in fixed}
    return {name: _ball(name) for name in names if not name.random}


def _ball(name: Term) -> Term:
    return lam(name.sort.parts[0], lambda x: magnitude(x) <= helper(name, "radius"), "x")


class _Equation(NamedTuple):
    """name[places] = value, for all indices in their ranges."""

    name: Term
    places: list[Term]
    value: Term
    ranges: dict[Term, tuple[Term, Term]]
    is_mean: bool  # whether the left side is the conditional mean of that member


def _call(term: Term) -> tuple[Term, list[Term]]:
    places: list[Term] = []
    while term.op == "apply" and term.args[0].sort.parts[0] == INT:
        term, places = term.args[0], [term.args[1], *places]
    return term, places


def _equations(hypothesis: Term) -> Iterator[_Equation]:
    ranges = {}
    while hypothesis.op == "forall":
        index, body = opened(hypothesis.args[0])
        guard, hypothesis = guarded(body)
        if (ends := index_range(index, guard)) is None:
            return
        ranges[index] = ends
    if hypothesis.op == "eq":
        side, value = hypothesis.args
        name, places = _call(side.args[0] if side.op == "cond" else side)
        if name.op == "var" and places and value.sort.fits(side.sort) and (name.random or not value.random):
            yield _Equation(name, places, value, ranges, side.op == "cond")


def one_sequence(given: Collection[Term], fixed: Collection[str]) -> tuple[dict[Term, Term], list[Term]] | None:
    """A formula for one of the sequences, and the hypotheses then. Those that others are written with come first.

    The generator itself meets equations between sequences with one index, so it is left to if there are no others.
    """
    found = {h: equation for h in given for equation in _equations(h) if str(equation.name) not in fixed}
    is_driven = any(equation.is_mean and equation.value.random for equation in found.values())
    if not is_driven and not any(len(equation.places) == 2 for equation in found.values()):
        return None
    for hypothesis, (name, places, value, ranges, is_mean) in found.items():
        if places == list(ranges) and name not in value.free and not is_mean:
            return {name: _function(places, value)}, [other for other in given if other != hypothesis]
    for name, places, value, ranges, is_mean in found.values():
        if places == list(ranges) and name not in value.free and is_mean and len(places) == 1:
            return _with_noise(name, places[0], value, found.values(), given)
    for equation in found.values():
        if (iterates := _iterates(equation, found.values())) is not None:
            return {equation.name: iterates}, list(given)
    return None


def _function(indices: list[Term], value: Term) -> Term:
    return bind(indices[0], _function(indices[1:], value), "i") if indices else value


def _with_noise(
    name: Term, t: Term, mean: Term, equations: Collection[_Equation], given: Collection[Term]
) -> tuple[dict[Term, Term], list[Term]]:
    """The stated conditional mean, and fresh noise. The iterates that it is added to are then run."""
    noise = variable(f"noise({name})", name.sort, random=True)
    values = {name: bind(t, mean + apply(noise, t) - expect(apply(noise, t)), "t")}
    driven = [equation._replace(value=substitute(equation.value, values)) for equation in equations]
    for equation in driven:
        if (iterates := _iterates(equation, driven)) is not None:
            values = {name: substitute(values[name], {equation.name: iterates}), equation.name: iterates}
            break
    return values, [*given, node("mutual", lam(INT, lambda i: apply(noise, i), "i"))]


def _iterates(equation: _Equation, equations: Collection[_Equation]) -> Term | None:
    """The sequence, if each member is given in terms of the one before. With a second index, a member is a column."""
    name, (later, *across), value, ranges, is_mean = equation
    t, *others = list(ranges) or [later]
    shift = normal_form(later - t)
    if is_mean or not ranges or across != others or len(across) > 1 or shift.op != "num" or name not in value.free:
        return None
    first, sort = normal_form(ranges[t][0] + shift - 1), apply(name, later).sort
    starts = (other for other in equations if other.name == name and other.places == [first, *other.ranges])
    start = next((_function(list(other.ranges), other.value) for other in starts), helper(name, "start", sort))
    if across and sort.parts[1].scalar:
        low, high = ranges[across[0]]
        column = matrix_sort(normal_form(high - low + 1), 1)

        def packed(member: Term) -> Term:
            return node("matrix", lam(INT, lambda i: lam(INT, lambda _: apply(member, i + low))), data=column)

        def unpacked(state: Term) -> Term:
            return lam(INT, lambda i: node("entry", state, i - low, ZERO), "i")

    elif not across:
        packed = unpacked = lambda member: member  # noqa: E731
    else:
        return None

    def following(before: Term, state: Term) -> Term:
        changes = {t: before + 1 - shift, name: lam(INT, lambda _: unpacked(state))}
        return packed(substitute(_function(across, value), changes))

    step = lam(INT, lambda before: lam(packed(start).sort, lambda state: following(before, state), str(name)), "t")
    return lam(INT, lambda n: unpacked(node("recursion", step, packed(start), first, n)), "n")
