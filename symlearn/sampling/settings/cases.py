"""A statement, taken apart into single comparisons, each under its own hypotheses."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...instances.hypotheses import facts
from ...instances.recurrences import unrolled
from ...kernel.binding import lam, open_with, substitute, transform, unnamed
from ...kernel.build import ONE, TRUE, ZERO, all_of
from ...kernel.definitions import bare
from ...kernel.statement import Statement
from ...kernel.terms import INT, Term, node, num, variable
from ..formulas import RELATIONS, both_ways, conjuncts, guarded, opened, ordered, pieces
from .algorithms import a_ball, one_sequence

FAR = 500  # draws, at which a limit is looked at


@dataclass(frozen=True)
class Case:
    claim: Term
    given: tuple[Term, ...]
    written: Term = TRUE  # the claim as it is printed
    stated: tuple[Term, ...] = ()  # the hypotheses as they are printed
    guard: Term = TRUE  # the claim is made only of the outcomes in which this holds
    asymptotic: bool = False  # whether the claim is a limit's equation at one large index, which cannot refute it

    @cached_property
    def variables(self) -> list[Term]:
        free = self.claim.free.union(self.guard.free, *(part.free for part in self.given))
        return sorted(free, key=lambda name: (str(name), name.order))

    @cached_property
    def statement(self) -> Statement:
        """For the generator, which tells samples, classes and losses by the names that they were written with."""
        named = [part for part in self.stated if part.free.issubset(self.variables)]
        said = {piece for part in named for piece in pieces(unnamed(part))}
        claims = [part for part in (self.written, self.claim, self.guard) if part.free.issubset(self.variables)]
        return Statement(all_of(claims), (*named, *(part for part in self.given if part not in said)))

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

    def shown(self, term: Term) -> Term:
        """A part of the claim, with the names that it was written with."""
        named = [part for part in self.written.subterms() if part.op == "named" and not part.loose]
        calls = [part for part in self.written.subterms() if part.op == "apply" and part.args[0] in named]
        originals = {unnamed(part): part for part in (*calls, *reversed(named)) if not part.loose}
        return transform(term, lambda part, *_: originals.get(part))

    def at(self, values: dict[Term, Term], given: Collection[Term]) -> "Case":
        """With formulas for some variables, under these hypotheses."""
        claim, guard, *others = (substitute(part, values) for part in (self.claim, self.guard, *given))
        return replace(self, claim=claim, given=tuple(others), guard=guard)

    def witness(self, function: Term) -> Term:
        """The lambda's body at a new variable."""
        name, taken = function.hint or "x", {str(name) for name in self.variables}
        while name in taken or name.startswith("#"):
            name = name.lstrip("#") + "'"
        return open_with(function, variable(name, function.data))


def cases(statement: Statement, fixed: Collection[str]) -> list[Case]:
    """All must hold for the statement to. The variables with these names are not eliminated."""
    found = _split(Case(statement.claim, statement.given))
    return list(dict.fromkeys(_simplified(_without_names(case), fixed) for case in found))


def _without_names(case: Case) -> Case:
    written = case.written if case.asymptotic else case.claim
    return Case(
        unnamed(case.claim), tuple(map(unnamed, case.given)), written, case.given, unnamed(case.guard), case.asymptotic
    )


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
    elif claim.op == "eq" and claim.args[0].sort.kind == "bool":
        # Each direction steers the samples to where its antecedent holds; the whole is tried anywhere.
        for p, q in both_ways(claim):
            yield from _split(replace(case, claim=p >> q))
        if not any(part.op == "exists" for part in claim.subterms()):  # a search cannot show that there is none
            yield replace(case, claim=claim)
    elif (far_out := _far_out(claim)) is not None:
        yield replace(case, claim=far_out, asymptotic=True, written=claim)
    else:
        yield case


def _far_out(claim: Term) -> Term | None:
    """For the limit of a probability or a mean as draws are added: the equation at one large number of them."""
    for k, side in enumerate(map(bare, claim.args)) if claim.op == "eq" else ():
        if side.op == "limit" and side.data == "oo":
            name, body = opened(side.args[0])
            sums = (part for part in body.subterms() if part.op in ("sum", "product") and part.random)
            if any(name in part.args[2].free for part in sums):
                return claim.with_args(*claim.args[:k], open_with(side.args[0], num(FAR)), *claim.args[k + 1 :])
    return None


def _simplified(case: Case, fixed: Collection[str]) -> Case:
    """With hypotheses in their smallest parts, and without the functions and random variables that these define."""
    given = tuple(dict.fromkeys(part for whole in case.given for part in pieces(whole) if part != TRUE))
    case = replace(case, given=given)
    fixed = {*fixed, *(str(name) for whole in given for name in _lawful(whole))}
    if built := a_ball(case.stated, given, fixed) or one_sequence(given, fixed):
        return _simplified(case.at(*built), fixed)
    for hypothesis in given:
        rest = tuple(part for part in given if part != hypothesis)
        if (pointwise := _pointwise(hypothesis)) is not None:
            return _simplified(replace(case, given=(*rest, pointwise)), fixed)
        if hypothesis.op == "exists" and not hypothesis.random:
            return _simplified(replace(case, given=(*rest, case.witness(hypothesis.args[0]))), fixed)
        guessed = _by_entries(hypothesis, fixed) or _by_steps(hypothesis, given, fixed)
        if guessed or (defined := _definition(hypothesis, fixed)):
            return _simplified(case.at(guessed or defined, given if guessed else rest), fixed)
    return case


def _lawful(hypothesis: Term) -> Iterator[Term]:
    """The variables whose law it describes, or gives to a sample. They must stay variables."""
    for part in hypothesis.subterms():
        if part.op == "same_law" or (part.op == "prob" and any(event.op == "eq" for event in conjuncts(part.args[0]))):
            yield from part.free


def _pointwise(hypothesis: Term) -> Term | None:
    """What a hypothesis says of every outcome, if it says that an event is sure or impossible."""
    if hypothesis.op == "almost_surely":
        return hypothesis.args[0]
    for side, chance in both_ways(hypothesis):
        if side.op == "expect" and side.args[0].op == "indicator":
            side = node("prob", *side.args[0].args)
        if side.op == "prob" and chance in (ZERO, ONE):
            return side.args[0] if chance == ONE else ~side.args[0]
    return None


def _definition(hypothesis: Term, fixed: Collection[str]) -> dict[Term, Term]:
    for side, value in both_ways(hypothesis):
        name = bare(side)
        free = name.op == "var" and str(name) not in fixed and name not in value.free and value.sort.fits(name.sort)
        if free and (name.random or (name.sort.kind == "function" and not value.random)):
            return {name: value}
    return {}


def _by_entries(hypothesis: Term, fixed: Collection[str]) -> dict[Term, Term]:
    """The random matrix whose i-th row or column a hypothesis spells out for each i. The hypothesis checks it."""
    if hypothesis.op != "forall" or hypothesis.args[0].data != INT:
        return {}
    index, body = opened(hypothesis.args[0])
    claim = guarded(body)[1]
    for part, value in both_ways(claim):
        entries = [e for e in part.subterms() if e.op == "entry" and e.args[0].op == "var" and e.args[0].random]
        if len(entries) != 1 or str(name := entries[0].args[0]) in fixed or name in value.free or value.sort.parts:
            continue
        by_rows = index in entries[0].args[1].free

        def entry(row: Term, column: Term, value: Term = value, by_rows: bool = by_rows) -> Term:
            line, at = substitute(value, {index: row if by_rows else column}), column if by_rows else row
            if line.sort.scalar:
                return line
            return node("entry", line, *((at, ZERO) if line.sort.shape[1] == ONE else (ZERO, at)))

        return {name: node("matrix", lam(INT, lambda i: lam(INT, lambda j: entry(i, j))), data=name.sort)}
    return {}


def _by_steps(hypothesis: Term, given: Collection[Term], fixed: Collection[str]) -> dict[Term, Term]:
    """The first terms of a random sequence that a recurrence defines. The hypothesis checks that they are enough."""
    known = [fact for part in given for fact in facts(part)] if hypothesis.random else []
    for name, steps in filter(None, (unrolled(fact, known) for fact in facts(hypothesis) if known)):
        if name.random and str(name) not in fixed and name not in steps.free and steps.sort.fits(name.sort):
            return {name: steps}
    return {}
