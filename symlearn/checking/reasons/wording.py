"""A reason in words, from the grounds of a step."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ...kernel.definitions import plain
from ...kernel.terms import BOOL, Term, node
from ...language.roles import GROUP, WRITTEN, role_of
from ...provers.algebra import PIECEWISE, gap, monomials, operators, whole_exponent, whole_subterms
from ...provers.context import is_local
from ...records import Wording
from . import ideas
from .grounds import Ground, MainLine, bare, is_range
from .ideas import Kind
from .rewriting import canonical
from .squares import as_squares

ALGEBRA: Wording = ("algebra",)
SHOWN_BEFORE = "as shown before"
MAX_NAMED = 3
_MEANINGS = {op: f"the definition of the {op}" for op in ("variance", "covariance", "rank")} | {
    "norm": "expanding the norms",
    "prob": "a probability is the mean of an indicator",
}


def core(claim: Term) -> Term:
    """The claim without the conditions that it supposes."""
    return core(claim.args[1]) if claim.op == "implies" and is_relation(claim.args[1]) else bare(claim)


def is_relation(claim: Term) -> bool:
    return claim.op in ("eq", "le", "lt", "ge", "gt") and claim.args[0].sort != BOOL


def ascending(relation: Term) -> Term:
    """With the lesser side on the left."""
    return node(f"l{relation.op[1]}", *relation.args[::-1]) if relation.op in ("ge", "gt") else relation


@lru_cache(maxsize=64)
def changed(claim: Term) -> set[Term]:
    """The subterms that stand on one side alone, as written or as meant."""
    if claim.op not in ("eq", "le", "lt", "ge", "gt", "implies"):
        return {*claim.subterms(), *plain(claim).subterms()}
    left, right = ({*side.subterms(), *plain(side).subterms()} for side in claim.args)
    return left ^ right


def identity(ground: Ground) -> object:
    """What is the same in all instances of one fact."""
    if ground.result:
        return ground.result.title or ground.result.source
    return ground.idea or ground.hypothesis


def leading(line: MainLine, claim: Term) -> list[Ground]:
    """The grounds that a reader needs to be told, each once."""
    claim = core(claim)
    bearing = [ground for ground in _with_jensen(line.grounds) if _bears(ground, claim)]
    if claim.op == "eq" and is_relation(claim):
        bearing = _of_an_equation(bearing, line, claim)
    elif (squares := [ground for ground in bearing if ground.idea is ideas.SQUARES]) and _is_a_square(claim, line):
        return squares[:1]
    grounds = sorted({identity(ground): ground for ground in bearing[::-1]}.values(), key=_rank)
    kinds = {ground.kind for ground in grounds}
    if methods := [ground for ground in grounds if ground.kind is Kind.RESULT and ground.idea]:
        return methods[:1]
    if Kind.RESULT in kinds:
        direct = {identity(g) for g in bearing if not g.aside or claim.op == "eq"}
        return [g for g in grounds if g.kind is Kind.RESULT or (g.kind <= Kind.HYPOTHESIS and identity(g) in direct)]
    last = Kind.SIGN if min(kinds, default=Kind.RANGE) <= Kind.SIGN else Kind.RANGE
    return [ground for ground in grounds if ground.kind <= last]


def _of_an_equation(grounds: list[Ground], line: MainLine, claim: Term) -> list[Ground]:
    """An inequality in its proof is a side condition, unless it bounds a sum, a mean or an infimum both ways."""
    if canonical(claim.args[0]) == canonical(claim.args[1]):
        return [ground for ground in grounds if ground.idea is ideas.DEFINITION]
    if all(ground.kind is Kind.RANGE or ground.idea is ideas.DEFINITION for ground in grounds):
        grounds = [*grounds, *(ground for ground in line.grounds if ground.kind is Kind.IDEA)]
    if not any(ground.idea and ground.idea.orders and ground.kind < Kind.SIGN for ground in grounds):
        return [ground for ground in grounds if not (ground.idea and ground.idea.orders)]
    same = ideas.SAME_EVENT if all(plain(side).op == "prob" for side in claim.args) else ideas.SAME_VALUES
    return [replace(ground, idea=same) if ground.idea is ideas.MONOTONE_MEAN else ground for ground in grounds]


def _is_a_square(claim: Term, line: MainLine) -> bool:
    """Whether its sides, as they are written, differ by squares."""
    return is_relation(claim) and as_squares(gap(plain(ascending(claim))), _by_ranges(line)) is not None


def _by_ranges(line: MainLine) -> Callable[[Term], bool]:
    """A test for what the signs of its letters make nonnegative."""
    ranges = [ascending(g.hypothesis) for g in line.grounds if g.hypothesis is not None and is_range(g.hypothesis)]
    signed = {h.args[1] for h in ranges if h.op != "not" and h.args[0].op == "num" and h.args[0].data >= 0}
    return lambda term: all(c > 0 and all(x in signed or k % 2 == 0 for x, k in xs) for c, xs in monomials(term))


def _with_jensen(grounds: list[Ground]) -> list[Ground]:
    """A tangent at the mean, averaged, is Jensen's inequality."""
    lifted = [ground for ground in grounds if ground.kind is Kind.LIFTING]
    means = {
        part
        for g in lifted
        for part in g.subject.args[0].subterms()
        if part.op in ("sum", "expect", "cond") and not part.loose
    }
    tangents = [ground for ground in grounds if ground.idea in (ideas.EXP_TANGENT, ideas.LOG_TANGENT)]

    def is_a_mean(point: Term) -> bool:
        is_fixed = not point.random and not any(map(is_local, point.free))
        return is_fixed and not means.isdisjoint(point.subterms())

    points = {g: [x for x in whole_subterms(*g.facts) if x.op == "exp"] for g in tangents}
    if not (at_a_mean := [ground for ground in tangents if any(map(is_a_mean, points[ground]))]):
        return grounds
    rest = [ground for ground in grounds if ground not in tangents and ground.kind not in (Kind.LIFTING, Kind.SIGN)]
    return [replace(at_a_mean[0], idea=ideas.JENSEN), *rest]


def _rank(ground: Ground) -> tuple[object, ...]:
    place = ideas.IDEAS.index(ground.idea) if ground.idea in ideas.IDEAS else -1
    return ground.kind, place, name_of(ground)


def _bears(ground: Ground, claim: Term) -> bool:
    """A normal form also works on what the step leaves alone, and has roots and logarithms of its own."""
    idea, differing = ground.idea, changed(claim)
    if idea is None:
        return True
    if idea is ideas.DEFINITION:
        is_meant = ground.subject in differing and role_of(ground.subject) not in (GROUP, WRITTEN)
        return is_meant and (claim.op == "eq" or ground.subject.op != "norm")
    is_order = claim.op != "eq" and is_relation(claim)
    if idea.kind is Kind.ROUTINE and is_order and idea not in (ideas.LOGARITHMS, ideas.ROOTS):
        return False
    if idea in (ideas.LINEAR_MEAN, ideas.LINEAR_SUM) and len(set(ground.theorem.conclusion.args)) == 1:
        return False
    ops = {part.op for part in differing if whole_exponent(part) is None}
    return not idea.about or not ops.isdisjoint(idea.about.split())


def rests_on_squares(line: MainLine) -> bool:
    """Whether arithmetic showed an inequality from signs alone, and it is a sum of squares."""
    goals = (goal for goal, premises in line.arithmetic if all(is_range(premise.conclusion) for premise in premises))
    orders = (goal for goal in goals if goal.op in ("le", "lt"))
    return any(as_squares(gap(goal), _by_ranges(line)) is not None for goal in orders)


def goes_by_cases(line: MainLine, claim: Term) -> bool:
    """Arithmetic looks inside an absolute value, a maximum or an indicator."""
    return any(part.op in PIECEWISE for part in changed(claim)) and (
        bool(line.splits) or any(not operators(goal).isdisjoint(PIECEWISE) for goal, _ in line.arithmetic)
    )


def reason(line: MainLine, claim: Term) -> Wording:
    grounds = leading(line, claim)
    named = [name_of(ground) or SHOWN_BEFORE for ground in grounds if ground.hypothesis is None]
    kinds = {ground.kind for ground in grounds}
    if not kinds & {Kind.RESULT, Kind.IDEA, Kind.SIGN}:
        unseen = [ideas.SQUARES] * rests_on_squares(line) or [ideas.CASES] * (
            goes_by_cases(line, core(claim)) and Kind.HYPOTHESIS not in kinds and ideas.SAME_EVENT.words not in named
        )
        lifted = [name_of(ground) for ground in grounds if ground.kind is Kind.LIFTING]
        named = [*lifted, unseen[0].words] if unseen else named
    stated = [ground.hypothesis for ground in grounds if ground.kind is Kind.HYPOTHESIS]
    if (
        not stated
        and not kinds & {Kind.RESULT, Kind.IDEA, Kind.SIGN}
        and (core(claim).op != "eq" or not named)
        and ideas.SQUARES.words not in named
    ):
        stated = [
            ground.hypothesis
            for ground in line.grounds
            if ground.hypothesis is not None and is_range(ground.hypothesis)
        ]
        stated *= bool(grounds)
    words = joined([(name,) for name in list(dict.fromkeys(filter(None, named)))[:MAX_NAMED]], "; ")
    if not words and core(claim).op == "eq" and not kinds & {Kind.HYPOTHESIS}:
        words = ALGEBRA
    return joined([words, since(h for h in stated if h is not None)], ", ") or ALGEBRA


def name_of(ground: Ground) -> str:
    if ground.result:
        return re.sub(r"^(The|An?) ", lambda article: article[0].lower(), ground.result.title)
    if ground.idea is ideas.DEFINITION:
        return _MEANINGS.get(ground.subject.op, ground.idea.words)
    return ground.idea.words if ground.idea else ""


def since(formulas: Iterable[Term]) -> Wording:
    said = sorted(dict.fromkeys(formulas), key=lambda formula: formula.order)
    if len(said) > MAX_NAMED + 1:
        return ("by the hypotheses",)
    return ("since ", *listed([(formula,) for formula in said])) if said else ()


def joined(clauses: Iterable[Wording], separator: str) -> Wording:
    return tuple(piece for clause in clauses if clause for piece in (separator, *clause))[1:]


def listed(items: Sequence[Wording]) -> Wording:
    return joined([joined(items[:-1], ", "), *items[-1:]], " and ")
