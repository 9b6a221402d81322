"""Hypotheses that describe an algorithm, which drawn values would never meet: it is run instead."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from ...instances.hypotheses import head, helper
from ...instances.isolation import replaced
from ...kernel.binding import apply, bind, fresh, lam, substitute, unnamed
from ...kernel.build import ZERO, eq, expect, index_range, ite, magnitude
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Sort, Term, function_sort, matrix_sort, node, variable
from ...language.roles import standard_use
from ..formulas import facts, guarded, opened, ordered

Construction = tuple[dict[Term, Term], list[Term]]  # formulas for some variables, and the hypotheses that are left


def a_ball(stated: Collection[Term], given: Collection[Term], fixed: Collection[str]) -> Construction | None:
    """For a class that is said to be convex. A finite one would have a single member."""
    for part in (part for whole in stated for part in whole.subterms()):
        (name,) = map(unnamed, standard_use(part, "convex_set") or [part])
        if name.op == "var" and not name.random and str(name) not in fixed and unnamed(part) in set(given) - {name}:
            radius, members = helper(name, "radius"), lam(name.sort.parts[0], partial(apply, name))
            met = unnamed(part), node("closed", members), node("exists", members)
            kept = [_across(other, name, radius) for other in given if other not in met]
            return {name: _ball(members.data, radius)}, [radius > 0, *kept]
    return None


def _across(hypothesis: Term, name: Term, radius: Term) -> Term:
    """A bound on the distance between members is met exactly by the ball of that diameter."""
    points, claim = list[Term](), hypothesis
    while claim.op == "forall":
        point, body = opened(claim.args[0])
        guard, claim = guarded(body)
        points += [point] * (point.sort == name.sort.parts[0] and guard == apply(name, point))
    distance, bound = ordered(claim) or (claim, claim)
    if len(points) != 2 or distance.op not in ("norm", "abs") or not bound.free.isdisjoint(points):
        return hypothesis
    is_diameter = normal_form(distance.args[0]) in [normal_form(a - b) for a, b in permutations(points)]
    return eq(bound, 2 * radius) if is_diameter and claim.op in ("le", "ge") else hypothesis


def _ball(sort: Sort, radius: Term) -> Term:
    return lam(sort, lambda x: magnitude(x) <= radius, "x")


class _Equation(NamedTuple):
    """name[places] = value, for all indices in their ranges."""

    name: Term
    places: list[Term]
    value: Term
    ranges: dict[Term, tuple[Term, Term]]
    condition: Term | None  # if the left side is that member's conditional mean, what is given

    @property
    def is_mean(self) -> bool:
        return self.condition is not None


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
        if name.op == "var" and value.sort.fits(side.sort) and (name.random or not value.random):
            yield _Equation(name, places, value, ranges, side.args[1] if side.op == "cond" else None)


def one_sequence(given: Collection[Term], fixed: Collection[str]) -> Construction | None:
    """A formula for one of the sequences. Those that others are written with come first.

    The generator itself meets equations between sequences with one index, so nothing is done if there are no others.
    """
    found = {h: equation for h in given for equation in _equations(h) if str(equation.name) not in fixed}
    if not any(len(each.places) == 2 or (each.is_mean and each.value.random) for each in found.values()):
        return None
    for hypothesis, values in _formulas(given, found, fixed):
        if values:
            return values, [other for other in given if other != hypothesis]
    for hypothesis, equation in found.items():
        if equation.is_mean and (built := _with_noise(hypothesis, equation, found.values(), given)):
            return built
    for hypothesis, equation in found.items():
        if (iterates := _iterates(equation, found.values())) is not None:
            return {equation.name: iterates}, [other for other in given if other != hypothesis]
    return None


def _formulas(
    given: Collection[Term], found: dict[Term, _Equation], fixed: Collection[str]
) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Each hypothesis, with a formula that meets it and needs no recursion, if there is one."""
    yield from ((hypothesis, _two_valued(hypothesis, fixed)) for hypothesis in given)
    for hypothesis, (name, places, value, ranges, condition) in found.items():
        if places == list(ranges) and name not in value.free and condition is None:
            yield hypothesis, {name: _function(places, value)}


def _two_valued(hypothesis: Term, fixed: Collection[str]) -> dict[Term, Term]:
    """A sequence of classifiers, as the sign of a wave whose frequency changes from one to the next."""
    fact = facts(hypothesis)[0]
    calls = {option.args[0] if option.op == "eq" and option.args[1].op == "num" else option for option in fact.args}
    if fact.op != "or" or len(fact.args) != 2 or len(calls) != 1:
        return {}
    name = head(calls.pop())
    takes_two = name.sort.kind == "function" and name.sort.parts[1].parts[1:] == (REAL,)
    if name.op != "var" or name.random or str(name) in fixed or not takes_two:
        return {}
    values = [option.args[1] for option in fact.args]

    def scramble(t: Term, x: Term) -> Term:
        return 10 * t * (apply(helper(name, "feature", name.sort.parts[1]), x) + t)

    first, second = name.sort.parts[0], name.sort.parts[1].parts[0]
    return {name: lam(first, lambda t: lam(second, lambda x: ite(node("sin", scramble(t, x)) > 0, *values)))}


def _function(indices: list[Term], value: Term) -> Term:
    return bind(indices[0], _function(indices[1:], value), "i") if indices else value


def _with_noise(
    hypothesis: Term, equation: _Equation, equations: Collection[_Equation], given: Collection[Term]
) -> Construction | None:
    """The stated conditional mean, and fresh noise along one direction. The iterates that use it are then run."""
    name, places, mean, ranges, condition = equation
    if len(places) != 1 or places != list(ranges) or condition is None:
        return None
    (t,) = places
    noise = variable(f"noise({name})", function_sort(INT, REAL), random=True)
    value = mean + (apply(noise, t) - expect(apply(noise, t))) * helper(name, "direction", name.sort.parts[1])
    values, kept = {name: bind(t, value, "t")}, list(given)
    if (run := _driven(name, t, value, condition)) is not None:
        values = {name: bind(t, replaced(value, condition, run), "t")}
        is_met = not replaced(mean, condition, fresh(condition.sort)).random
        kept = [other for other in given if not (is_met and other == hypothesis)]
    driven = [other._replace(value=substitute(other.value, values)) for other in equations]
    for other in driven:
        if (iterates := _iterates(other, driven)) is not None:
            values = {name: substitute(values[name], {other.name: iterates}), other.name: iterates}
            break
    if name in values[name].free:
        return None
    return values, [*kept, node("mutual", lam(INT, partial(apply, noise), "i"))]


def _driven(name: Term, t: Term, value: Term, member: Term) -> Term | None:
    """The member at t of a recursion whose step reads the sequence at t, with this value for that."""
    if member.op != "recursion" or member.args[3] != t:
        return None
    step, *rest = member.args

    def following(state: Term) -> Term:
        return replaced(apply(step, t, state), apply(name, t), replaced(value, member, state))

    return node("recursion", bind(t, lam(member.sort, following, step.args[0].hint), step.hint), *rest)


def _iterates(equation: _Equation, equations: Collection[_Equation]) -> Term | None:
    """The sequence, if each member is given in terms of the one before. With a second index, a member is a column."""
    if equation.is_mean or not (equation.ranges and equation.places):
        return None
    name, (later, *across), value, ranges, _ = equation
    t, *others = ranges
    shift = normal_form(later - t)
    if across != others or len(across) > 1 or shift.op != "num" or name not in value.free:
        return None
    reads = {part.args[1] for part in value.subterms() if part.op == "apply" and part.args[0] == name}
    if any(index.loose or normal_form(later - 1 - index) != ZERO for index in reads):
        return None
    first, sort = normal_form(ranges[t][0] + shift - 1), apply(name, later).sort
    starts = (other for other in equations if other.name == name and other.places == [first, *other.ranges])
    start = next((_function(list(other.ranges), other.value) for other in starts), helper(name, "start", sort))
    if across and not sort.parts[1].scalar:
        return None
    low, high = ranges[across[0]] if across else (ZERO, ZERO)
    column = matrix_sort(normal_form(high - low + 1), 1)

    def packed(member: Term) -> Term:
        if not across:
            return member
        return node("matrix", lam(INT, lambda i: lam(INT, lambda _: apply(member, i + low))), data=column)

    def unpacked(state: Term) -> Term:
        return lam(INT, lambda i: node("entry", state, i - low, ZERO), "i") if across else state

    def following(before: Term, state: Term) -> Term:
        changes = {t: before + 1 - shift, name: lam(INT, lambda _: unpacked(state))}
        return packed(substitute(_function(across, value), changes))

    step = lam(
        INT, lambda before: lam(column if across else sort, lambda state: following(before, state), str(name)), "t"
    )
    return lam(INT, lambda n: unpacked(node("recursion", step, packed(start), first, n)), "n")
