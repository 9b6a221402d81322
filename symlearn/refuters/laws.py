"""Counterexamples under named laws with infinitely many values.

The provers work out each mean, `exact.laws` checks that, and the usual search is made of the parameters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from ..exact import Instance, Prover, exposed
from ..exact.laws import Model, Settler, drawn_in
from ..exact.signals import Undecided
from ..kernel.binding import lam, open_with, substitute
from ..kernel.build import ONE, TRUE, ZERO, eq, zero
from ..kernel.errors import OutOfTime, RuleError, spend, work_limit
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, node, variable
from ..language.roles import NO_VALUE, named
from ..theories.laws import looks_like_law, separately
from .finding import Finding
from .search import Search

WORK = 15_000  # for the means of one case
_UNLISTED = named((NO_VALUE,), ZERO**-1)  # the evaluator is undecided at a gap in an instance


def has_named_laws(statement: Statement) -> bool:
    """Whether some variable has one that no finite law can stand for."""
    parts = (part for whole in (statement.claim, *statement.given) for part in whole.subterms())
    return any(map(looks_like_law, parts)) and bool(drawn_in(_opened(exposed(statement))))


def _opened(statement: Statement) -> Statement:
    """With the claim's leading index as a variable, and its antecedent as a hypothesis."""
    claim, taken = statement.claim, {name.data[0] for name in statement.variables}
    if claim.op == "forall" and (name := claim.args[0].hint).isalpha() and name not in taken:
        return _opened(Statement(open_with(claim.args[0], variable(name, claim.args[0].data)), statement.given))
    if claim.op == "implies" and not claim.args[0].random:
        return _opened(Statement(claim.args[1], (*statement.given, claim.args[0])))
    return statement


def _definitions(statement: Statement) -> dict[Term, Term]:
    """The random variables that hypotheses write in terms of those with laws."""
    drawn, found = drawn_in(statement), dict[Term, Term]()
    for part in (part for hypothesis in statement.given for part in separately(hypothesis) if part.op == "eq"):
        for name, value in (part.args, part.args[::-1]):
            value = substitute(value, found)
            is_new = name.op == "var" and name.random and name not in (*drawn, *found, *value.free)
            if is_new and value.sort.fits(name.sort) and not value.free.isdisjoint(drawn):
                found = {other: substitute(term, {name: value}) for other, term in found.items()} | {name: value}
    return found


def _substituted(statement: Statement, values: Mapping[Term, Term]) -> Statement:
    return Statement(substitute(statement.claim, values), tuple(substitute(part, values) for part in statement.given))


def _special_cases(statement: Statement) -> Iterator[dict[Term, Term]]:
    """Sums of one term; and two variables that are not said to be independent, as one."""
    sums = (part for part in statement.claim.subterms() if part.op in ("sum", "product") and part.random)
    if lengths := {name: ONE for part in sums for name in part.args[2].free if name.sort == INT}:
        yield lengths
    drawn = drawn_in(statement)
    numbers = [name for name in statement.variables if name.random and name.sort == REAL]
    ties = [part.free for hypothesis in statement.given for part in separately(hypothesis) if part.op == "independent"]
    for x, y in combinations(sorted(numbers, key=lambda name: name not in drawn)[:3], 2):
        if x in drawn and (y not in drawn or drawn[x].named == drawn[y].named) and not any({x, y} <= t for t in ties):
            yield {y: x}


def _constant(sort: Sort, value: Term | None = None) -> Term:
    if sort.kind == "function":
        return lam(sort.parts[0], lambda _: _constant(sort.parts[1], value))
    return TRUE if sort == BOOL else zero(sort) if value is None else value


class _Case:
    """The statement with terms put for some variables, and the searches of what that comes to."""

    def __init__(self, whole: UnderLaws, values: Mapping[Term, Term]) -> None:
        self.whole, self.values = whole, values
        self.model = Model(_substituted(whole.opened, values))
        self._settle = whole.settler(self.model.assumptions)

    def _search(self, claim: Term) -> Search | None:
        restated = None
        with suppress(OutOfTime, RecursionError, RuleError, Undecided), work_limit(WORK):
            restated = self.model.restated(claim, self._settle)
        spend(0)
        if restated is None:
            return None
        return Search(restated, self.whole.seed, prove=self.whole.prove, thorough=self.whole.thorough)

    @cached_property
    def of_hypotheses(self) -> Search | None:
        return self._search(TRUE)

    @cached_property
    def of_claim(self) -> Search | None:
        return self.of_hypotheses and self._search(self.model.statement.claim)

    def completed(self, instance: Instance) -> Instance:
        """A variable that has dropped out may be anything. One with a named law cannot be evaluated."""
        known = {*instance.values, *(name for law in instance.laws for name in law.variables)}
        unlisted = {*self.model.drawn, *self.values}
        rest = (name for name in self.whole.opened.variables if name not in known)
        values = {}
        for name in rest:
            with suppress(RuleError):  # its sort has no constant
                values[name] = _constant(name.sort, _UNLISTED if name in unlisted else None)
        values |= {name: value for name, value in self.values.items() if not name.random}
        return Instance({**instance.values, **values}, instance.laws)

    def worded(self, finding: Finding) -> Finding:
        instance, drawn = self.completed(finding.instance), self.model.drawn
        numbers = (name for name in self.whole.opened.variables if name.sort.scalar and not name.random)
        shown = [eq(name, instance.values[name]) for name in numbers if name not in finding.statement.variables]
        laws = [stated.hypothesis for stated in drawn.values()]
        random = [name for name in self.model.statement.variables if name.random]
        laws += [fact for fact in self.model.built if fact.op == "mutual"]
        laws += [node("independent", x, y) for x, y in combinations(random, 2) if x in drawn or y in drawn]
        laws += [eq(name, value) for name, value in self.values.items() if name.random]
        statement = Statement(finding.statement.claim, (*finding.statement.given, *shown))
        judgement, claim = finding.judgement, self.whole.opened.claim
        if claim.random and not self.model.statement.claim.free.isdisjoint(drawn) and judgement.sides:
            judgement = replace(judgement, term=eq(node("prob", claim), 1))
        return Finding(statement, instance, judgement, tuple(laws))


class UnderLaws(Search):
    """Effort 0 looks only for an instance of the hypotheses, since most true claims are proved before effort 1."""

    def __init__(
        self,
        statement: Statement,
        seed: int,
        settler: Callable[[Iterable[Term]], Settler],
        *,
        prove: Prover | None,
        thorough: bool,
    ) -> None:
        super().__init__(statement, seed, prove=prove, thorough=thorough)
        self.seed, self.settler, self.prove, self.opened = seed, settler, prove, _opened(self.statement)

    @cached_property
    def _cases(self) -> list[_Case]:
        written = _definitions(self.opened)
        special = _special_cases(_substituted(self.opened, written))
        return [
            _Case(self, {x: substitute(term, more) for x, term in written.items()} | more) for more in ({}, *special)
        ]

    def run(self, effort: int) -> Finding | None:
        for case in self._cases[: None if effort > 1 else 1]:
            if self.example is None and (search := case.of_hypotheses):
                search.run(0)
                if search.example is None:
                    search.run(min(effort, 1))
                self.example = search.example and case.completed(search.example)
            if effort and not self._finished and (search := case.of_claim):
                if finding := search.run(effort):
                    self.finding = case.worded(finding)
                self._passed |= {(case, k): case.completed(found) for k, found in enumerate(search.instances)}
        return self.finding
