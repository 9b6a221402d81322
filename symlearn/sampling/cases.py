"""A statement, taken apart into single comparisons, each under its own hypotheses."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..kernel.binding import bind, open_with, substitute
from ..kernel.build import ONE, TRUE, ZERO, all_of, provided
from ..kernel.statement import Statement
from ..kernel.terms import Term, node, variable
from .scalars import RELATIONS
from .scope import bare, opened, plain
from .search import conjuncts, guarded, ordered


@dataclass(frozen=True)
class Case:
    claim: Term
    given: tuple[Term, ...]
    written: Term = TRUE  # the claim as it is printed
    aliases: tuple[Term, ...] = ()  # the variables that are printed under another name, with those names
    guard: Term = TRUE  # the claim is made only of the outcomes in which this holds

    @cached_property
    def variables(self) -> list[Term]:
        free = self.claim.free.union(self.guard.free, *(part.free for part in self.given))
        return sorted(free, key=lambda name: (str(name), name.order))

    @cached_property
    def compares(self) -> bool:
        """Whether the claim has two numerical sides."""
        return self.claim.op in RELATIONS and self.claim.args[0].sort.kind in ("int", "real", "matrix")

    @property
    def random(self) -> bool:
        return self.claim.random or self.guard.random

    @cached_property
    def bounded_probability(self) -> tuple[Term, Term] | None:
        """The sides, smaller first, if one is a probability and the other a bound that depends on something."""
        sides = ordered(self.claim)
        if sides is None or [bare(side).op for side in sides].count("prob") != 1:
            return None
        return sides if all(side.free for side in sides) else None

    def witness(self, function: Term) -> Term:
        """The lambda's body at a new variable."""
        name, taken = function.hint or "x", {str(name) for name in self.variables}
        while name in taken or name.startswith("#"):
            name = name.lstrip("#") + "'"
        return open_with(function, variable(name, function.data))


def cases(statement: Statement, fixed: Collection[str]) -> list[Case]:
    """All must hold for the statement to. The variables with these names are not eliminated."""
    found = _split(Case(statement.claim, statement.given))
    return list(dict.fromkeys(_simplified(_unnamed(case), fixed) for case in found))


def _unnamed(case: Case) -> Case:
    parts = (part for whole in (case.claim, *case.given) for part in whole.subterms())
    aliases = tuple(part for part in parts if part.op == "named" and part.args[0].op == "var" and not part.loose)
    return Case(plain(case.claim), tuple(map(plain, case.given)), case.claim, aliases, plain(case.guard))


def _split(case: Case) -> Iterator[Case]:
    claim = bare(case.claim)
    if claim.op in ("and", "almost_surely"):
        for part in claim.args:
            yield from _split(replace(case, claim=part))
    elif claim.op == "forall":
        yield from _split(replace(case, claim=case.witness(claim.args[0])))
    elif claim.op == "implies" and claim.args[0].random:
        yield from _split(replace(case, claim=claim.args[1], guard=all_of([case.guard, claim.args[0]])))
    elif claim.op == "implies":
        yield from _split(replace(case, claim=claim.args[1], given=(*case.given, claim.args[0])))
    elif claim.op == "eq" and claim.args[0].sort.kind == "bool" and not claim.random:
        # Each direction steers the samples to where its antecedent holds; the whole is tried anywhere.
        for p, q in (claim.args, claim.args[::-1]):
            yield from _split(replace(case, claim=p >> q))
        if not any(part.op == "exists" for part in claim.subterms()):  # a search cannot show that there is none
            yield replace(case, claim=claim)
    else:
        yield case


def _simplified(case: Case, fixed: Collection[str]) -> Case:
    """With hypotheses in their smallest parts, and without the functions and random variables that these define."""
    given = tuple(dict.fromkeys(part for whole in case.given for part in _parts(whole) if part != TRUE))
    case = replace(case, given=given)
    for hypothesis in given:
        rest = tuple(part for part in given if part != hypothesis)
        if (pointwise := _pointwise(hypothesis)) is not None:
            return _simplified(replace(case, given=(*rest, pointwise)), fixed)
        if hypothesis.op == "exists" and not hypothesis.random:
            return _simplified(replace(case, given=(*rest, case.witness(hypothesis.args[0]))), fixed)
        if defined := _definition(hypothesis, fixed):
            claim, guard, *others = (substitute(part, defined) for part in (case.claim, case.guard, *rest))
            return _simplified(replace(case, claim=claim, given=tuple(others), guard=guard), fixed)
    return case


def _parts(hypothesis: Term) -> Iterator[Term]:
    """The conjuncts, those under a universal quantifier too."""
    for part in conjuncts(hypothesis):
        if part.op != "forall":
            yield part
            continue
        name, body = opened(part.args[0])
        guard, claim = guarded(body)
        for inner in _parts(claim):
            yield part.with_args(bind(name, provided(guard, inner), part.args[0].hint))


def _pointwise(hypothesis: Term) -> Term | None:
    """What a hypothesis says of every outcome, if it says that an event is sure or impossible."""
    if hypothesis.op == "almost_surely":
        return hypothesis.args[0]
    for side, chance in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
        if side.op == "expect" and side.args[0].op == "indicator":
            side = node("prob", *side.args[0].args)
        if side.op == "prob" and chance in (ZERO, ONE):
            return side.args[0] if chance == ONE else ~side.args[0]
    return None


def _definition(hypothesis: Term, fixed: Collection[str]) -> dict[Term, Term]:
    for side, value in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
        name = bare(side)
        free = name.op == "var" and str(name) not in fixed and name not in value.free and value.sort.fits(name.sort)
        if free and (name.random or (name.sort.kind == "function" and not value.random)):
            return {name: value}
    return {}
