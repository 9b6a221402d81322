"""Facts about sums and means that come from facts about their terms: signs, order, Cauchy–Schwarz."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from ...kernel import logic
from ...kernel.build import ONE, eq, exp, in_order, log, times
from ...kernel.definitions import plain
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories import functions, sums
from ..algebra import atoms, gap, is_comparison, opaque, replace, whole_exponent, whole_subterms
from ..context import Context, is_local
from ..derived import attempt, follows, instantiate, need
from ..knowledge import ground, instances
from ..scalars import exponentials
from ..scalars.atom_facts import lifted_bounds
from ..scalars.bounds import bound, limit_of
from ..scalars.decide import Problem
from .binomials import binomial_sum
from .closed_forms import closed_form
from .functionals import Functional, as_mean, discriminant
from .lifting import functionals_in, weights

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

    def extremes(self) -> Facts:
        """2 max(a, b) is a + b + |a − b|, which relates the totals of a maximum, a minimum and a distance."""
        for body in (body for body in self.bodies if body.op in ("max", "min")):
            a, b = body.args
            excess = (2 * body - a - b) * (1 if body.op == "max" else -1) - node("abs", a - b)
            yield from (attempt(self.lifted, excess), attempt(self.lifted, -excess))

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
            for method, body in product((closed_form, binomial_sum), self.bodies):
                yield attempt(method, self.context, self.functional(body))

    def cauchy_schwarz(self) -> Facts:
        """L(B)² ≤ L(A) L(C) wherever A − 2xB + x²C is never negative."""
        bodies = list(dict.fromkeys([*self.written, *self.bodies]))
        signed = [body for body in [ONE, *bodies] if self.inner.holds(body >= 0)]
        for a, c in combinations(signed, 2):
            square = self.inner.normal(a * c)
            for b in [ONE, *bodies]:
                if b not in (a, c) and self.inner.normal(b**2) == square:
                    yield attempt(self._quadratic, a, b, c)
        squares = [body for body in dict.fromkeys(self.written) if whole_exponent(body) == 2][:3]
        for a, c in combinations(squares, 2):
            yield attempt(self._quadratic, a, a.args[0] * c.args[0], c)
        for size in (body for body in dict.fromkeys(self.written) if body.op == "abs"):
            yield attempt(self._quadratic, ONE, size, size.args[0] ** 2)

    def tails(self) -> Facts:
        """L(u) ≤ L(u 1{u ≥ 0}), which Cauchy–Schwarz bounds by L(u²) and the event's measure. Likewise for −u."""
        for body in self.wanted:
            if body.op == "indicator" and body.args[0].op == "le":
                u = gap(body.args[0])
                for size, event in ((u, body), (-u, 1 - body)):
                    if square := attempt(self._quadratic, event, size * event, size**2):
                        yield from (square, attempt(self.lifted, size * event - size))

    def reweighted(self) -> Facts:
        """log L(g) ≥ L(w log(g/w)) for weights w of total 1, since log u ≤ u − 1."""
        inside = (part.args[0] for part in whole_subterms(self.problem.goal) if part.op == "log")
        for whole, (w, amount) in product(filter(self.functional.covers, inside), weights(self.functional, "eq")):
            u = self.functional.body(whole) * amount / (w * whole)
            if (positive := self.inner.holds(u > 0)) and (weight := self.inner.holds(w > 0)):
                facts = functions.function_facts(log(u)), *exponentials.exp_facts(log(u))
                pointwise = follows(w * (u - 1 - log(u)) >= 0, positive, weight, *facts, u, w)
                yield (lifted := attempt(self.functional.lift, pointwise)) and self.context.simplified(lifted)

    def chords(self) -> Facts:
        """Between two bounds on its argument, exp lies below its chord."""
        for body in (body for body in self.wanted if body.op == "exp"):
            yield attempt(self._below_chord, body)

    def _below_chord(self, body: Term) -> Theorem:
        sources = [atom for atom in atoms(body.args[0]) if self.functional.moving(atom)]
        need(len(sources) == 1)
        x = sources[0]
        a, b = (limit_of(bound(self.inner, x, upper, self.functional.index), upper) for upper in (False, True))
        here, low, high = (replace(body.args[0], {x: value}) for value in (x, a, b))
        weights = b - x, x - a
        tangents = [exponentials.above_tangent(here, end) for end in (low, high)]
        balance = self.inner.prove(eq(weights[0] * (low - here) + weights[1] * (high - here), 0))
        signs = [self.inner.prove(weight >= 0) for weight in weights]
        room = weights[0] * exp(low) + weights[1] * exp(high) - (b - a) * body
        pointwise = follows(room >= 0, *tangents, balance, *signs, effort=2)
        return self.context.simplified(self.functional.lift(pointwise))

    def taylor(self) -> Facts:
        """exp u lies below 1 + u + u²/2 for u ≤ 0, and below 1 + u + u² for u ≤ 1."""
        x, scope = self.inner.fresh(REAL)
        for u in (body.args[0] for body in self.wanted if body.op == "exp"):
            end = next((end for end in (0, 1) if self.inner.holds(u <= end, 1)), None)
            if end is not None:
                general = scope.prove((x <= end) >> (1 + x + x**2 / (2 - end) - exp(x) >= 0), 2)
                pointwise = self.inner.use(instantiate(general, {x: u}), 1)
                yield (lifted := attempt(self.functional.lift, pointwise)) and self.context.simplified(lifted)

    def _quadratic(self, a: Term, b: Term, c: Term) -> Theorem:
        x, scope = self.inner.fresh(REAL)
        facts = [self.inner.prove(claim) for claim in (a >= 0, c >= 0, eq(b**2, a * c))]
        whole = opaque(a, b, c)
        pointwise = follows(a + 2 * x * b + x**2 * c >= 0, *facts, *whole, effort=2)
        lifted = self.context.simplified(self.functional.lift(pointwise))
        return logic.conjoin(discriminant(self.context, lifted, x), self.lifted(c), self.lifted(a))


def _cofactors(body: Term) -> Iterator[Term]:
    """A monomial with one factor taken out."""
    for k in range(len(body.args)) if body.op == "mul" else ():
        yield times(body.args[:k] + body.args[k + 1 :])


def families(context: Context, written: Term, problem: Problem) -> list[Family]:
    return [Family(functional, written, problem) for functional in functionals_in(context, problem.atoms)[:3]]
