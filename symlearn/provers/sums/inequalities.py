"""Facts about sums and means that come from facts about their terms: signs, bounds and order."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from ...kernel.binding import open_with
from ...kernel.build import in_order, times
from ...kernel.definitions import plain
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import atoms, gap, is_comparison, replace, whole_subterms
from ..context import Context, is_local
from ..derived_rules import attempt
from ..knowledge import ground, instances
from ..scalars.atom_facts import lifted_bounds
from ..scalars.decide import Problem
from .closed_forms import closed_form
from .functionals import Functional, as_mean
from .lifting import functionals_in

MAX_FACTS = 12
Facts = Iterable[Theorem | None]


class Family:
    """The atoms of one functional in a problem: as they were written, and in normal form."""

    def __init__(self, functional: Functional, written: Term, problem: Problem) -> None:
        self.functional, self.problem = functional, problem
        self.context, self.inner = functional.outer, functional.inner
        sources = [written, *(fact.conclusion for fact in self.context.facts if is_comparison(fact.conclusion))]
        raw = [as_mean(part) for part in whole_subterms(*map(plain, sources))]
        self.written = [functional.body(part) for part in raw if functional.covers(part)][:MAX_FACTS]
        self.bodies = [functional.body(atom) for atom in problem.atoms if functional.covers(atom)][:MAX_FACTS]
        self.wanted = [functional.body(atom) for atom in whole_subterms(problem.goal) if functional.covers(atom)]

    def lifted(self, body: Term, depth: int = 0) -> Theorem:
        return self.context.simplified(self.functional.lift(self.inner.prove(body >= 0, depth)))

    def signs(self) -> Facts:
        for body in self.written:
            if body not in self.bodies and (sign := attempt(self.functional.sign, body)):
                yield self.context.simplified(sign)

    def bounds(self) -> Facts:
        for body in self.wanted:
            yield from lifted_bounds(self.functional, body)

    def comparisons(self) -> Facts:
        pairs = [(a, b) for a in self.wanted for b in self.bodies if a != b][:MAX_FACTS]
        for a, b in dict.fromkeys(pair for both in pairs for pair in (both, both[::-1])):
            yield attempt(self.lifted, b - a)
            if b.op == "abs":
                yield attempt(self.lifted, b + a)

    def hypotheses(self) -> Facts:
        """What holds of each term holds of the total: so do products of such facts, and weighted ones."""
        gaps = list(dict.fromkeys(self._gaps()))[:6]
        weights = {w for body in self.bodies for w in _cofactors(body) if self.inner.holds(w >= 0)}
        weighted = [g * w for g in gaps for w in in_order(weights)]
        for body in [*gaps, *(a * b for a, b in combinations(gaps, 2)), *weighted][: 2 * MAX_FACTS]:
            yield attempt(self.lifted, body)

    def _gaps(self) -> Iterator[Term]:
        terms = whole_subterms(*self.bodies)
        yield from (
            1 - part for body in self.wanted if body.op == "mul" for part in body.args if part.op == "indicator"
        )
        general = [i for fact in self.inner.facts_of("forall") for i in instances(self.inner, fact, terms)]
        for fact in [*ground(self.inner), *map(self.inner.simplified, general)]:
            claim = fact.conclusion
            if is_comparison(claim) and any(self.functional.moving(a) and a.sort != INT for a in atoms(claim)):
                difference = gap(claim)
                sizes = [part for part in whole_subterms(difference) if part.op == "abs"][:1]
                yield from (normal_form(replace(difference, {a: s * a.args[0]})) for a in sizes for s in (1, -1))
                yield from (difference, normal_form(-difference)) if claim.op == "eq" else (difference,)

    def below_their_sums(self) -> Iterator[Term]:
        """What `single_terms` mostly comes to, at the indices that the goal reads. It is not proved."""
        reads = [part.args[1] for part in whole_subterms(self.problem.goal) if part.op in ("apply", "entry")]
        indices = [index for index in dict.fromkeys(reads) if index.sort == INT and self.functional.op == "sum"]
        for whole, index in product(map(self.functional, self.bodies), indices):
            term = self.context.normal(open_with(whole.args[0], index))
            if self.context.holds(term >= 0):
                yield term <= whole
            elif self.context.holds(term <= 0):
                yield whole <= term

    def single_terms(self) -> Facts:
        """A sum of nonnegative terms is at least any one of them, and at least any part of it."""
        if self.functional.op != "sum":
            return
        reads = [part.args[1] for part in whole_subterms(*self.problem.atoms) if part.op in ("apply", "entry")]
        others = [end for atom in self.problem.atoms if atom.op == "sum" for end in atom.args[1:]]
        ends = [normal_form(end + step) for end in others if end not in self.functional.setting for step in (0, -1, 1)]
        ends = ends and [ends[0], self.functional.setting[1], *ends[1:]]  # a longer sum is split at this one's end
        named = [
            n
            for claim in self.context.known
            for n in in_order(claim.free)
            if is_local(n) and n != self.functional.index
        ]
        indices = [index for index in dict.fromkeys([*reads, *named, *ends]) if index.sort == INT][:4]
        for body, index in product(self.bodies, indices):
            if pieces := attempt(self.context.use, sums.split_at(self.functional(body), index)):
                yield self.context.simplified(pieces)

    def closed_forms(self) -> Facts:
        if self.functional.op == "sum":
            yield from (attempt(closed_form, self.context, self.functional(body)) for body in self.bodies)


def _cofactors(body: Term) -> Iterator[Term]:
    """A monomial with one factor taken out."""
    for k in range(len(body.args)) if body.op == "mul" else ():
        yield times(body.args[:k] + body.args[k + 1 :])


def families(context: Context, written: Term, problem: Problem) -> list[Family]:
    return [Family(functional, written, problem) for functional in functionals_in(context, problem.atoms)[:3]]
