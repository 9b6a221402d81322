"""The instances of the library's lemmas that speak of a goal, and whose hypotheses hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from ...kernel import logic
from ...kernel.binding import open_with, substitute
from ...kernel.build import ONE, ZERO, flattened, integrable, times
from ...kernel.definitions import plain
from ...kernel.errors import spend
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import is_comparison, opaque, operands, operators, whole_exponent, whole_subterms
from ..context import Context
from ..derived_rules import Stuck, attempt, cut, follows, instantiate, need
from ..sums.functionals import Functional
from ..sums.lifting import under_functional
from .index import Entry, may_match
from .matching import Match, open_in, oriented, unknowns_for
from .patterns import PatternMatch, readings

if TYPE_CHECKING:
    from .citations import Lemma

MAX_TERMS, MAX_MATCHES = 10, 6  # for one pattern, and for one lemma
_TOTALS = ("sum", "product", "expect", "cond")


@dataclass(frozen=True)
class Instance:
    """Its claim is assumed while it is tried."""

    entry: Entry
    claim: Term
    proof: Callable[[], Theorem]
    side: int | None  # that of a relation which is the lemma's first pattern, and which the other may replace

    @property
    def assumed(self) -> Theorem:
        return logic.assume(self.claim)


def discharged(theorem: Theorem, instances: Sequence[Instance]) -> Theorem:
    """The theorem, with a proof in place of each instance that it assumes."""
    return cut(theorem, *(instance.proof() for instance in instances if instance.claim in theorem.hypotheses))


def find(
    context: Context, terms: Sequence[Term], facts: Sequence[Term], depth: int, concluding: str = ""
) -> list[Instance]:
    """Those whose patterns are among the terms and the facts. Before depth 2, the first must be among the terms.

    With `concluding`, just what has that operator, be it claimed or be it needed for the claim to have a value.
    """
    every = list(dict.fromkeys([*terms, *facts]))
    ones = [Functional.of(context, t)(ONE) for t in every if t.op in ("sum", "expect") and t.sort.scalar]
    pools = every if depth > 1 else terms, [*every, *dict.fromkeys(ones)]  # a constant is a total too
    found: list[Instance] = []
    for entry in context.session.lemmas():
        if not (entry.routine or depth > 1):
            continue
        likely = [[t for t in pools[k > 0] if may_match(p, t)][:MAX_TERMS] for k, p in enumerate(entry.patterns)]
        for lemma in entry.parts() if all(likely) else ():
            search = _Search(context, entry, lemma, likely, depth, concluding)
            found += attempt(context.once, entry, search.run) or []
    return found


@dataclass
class _Search:
    context: Context
    entry: Entry
    lemma: Lemma
    likely: list[list[Term]]  # for each pattern
    depth: int
    concluding: str

    def run(self) -> list[Instance]:
        statement = self.lemma.statement
        whole = statement.goal.args[0] if statement.goal.op == "almost_surely" else statement.goal
        claims = [oriented(part) for part in flattened(whole if self.concluding else statement.claim, "and")]
        claims = [claim for claim in claims if self.concluding in ("", claim.op)]
        need(claims)
        names = list(dict.fromkeys([*statement.variables, *(x for p in self.entry.patterns for x in p.free)]))
        unknowns = unknowns_for(names)
        fixed = [u.data[0] for u in unknowns.values() if not u.random] if any(x.random for x in names) else []
        self.patterns = [substitute(pattern, unknowns) for pattern in self.entry.patterns]
        self.given = [substitute(hypothesis, unknowns) for hypothesis in statement.given]
        found: dict[object, list[Instance]] = {}
        matches = islice(self._matches(PatternMatch(self.context, constants=frozenset(fixed)), ()), MAX_TERMS**2)
        for _, match in sorted(matches, key=lambda pair: max(pair[0])):  # terms as written come before normal forms
            values = {name: match.apply(unknowns[name]) for name in statement.variables}
            if not any(map(open_in, values.values())) and (new := attempt(self._instances, claims, values)):
                found.setdefault(tuple(self.context.normal(instance.claim) for instance in new), new)
                if len(found) == MAX_MATCHES:
                    break
        return [instance for some in found.values() for instance in some]

    def _matches(self, match: Match, places: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Match]]:
        """Each pattern takes a term of its own. What they leave open is read off the facts that a hypothesis needs."""
        given = attempt(lambda: [match.apply(hypothesis) for hypothesis in self.given])
        if given is None or not all(open_in(hypothesis) or self._shown(hypothesis) for hypothesis in given):
            return
        taken = [terms[k] for terms, k in zip(self.likely, places, strict=False)]
        if len(taken) == len(self.patterns):
            for hypothesis in filter(open_in, given):
                match = attempt(next, match.through_hypothesis(hypothesis), match) or match
            yield places, match.solved()
            return
        for k, term in enumerate(self.likely[len(taken)]):
            spend()
            ways = islice(match.unify(self.patterns[len(taken)], term), MAX_MATCHES * (term not in taken))
            for further in attempt(list, ways) or []:
                yield from self._matches(further.solved(), (*places, k))

    def _shown(self, hypothesis: Term) -> Theorem | None:
        """Several patterns combine in many ways, so their hypotheses get less effort, unless those have roots."""
        if hypothesis not in self.context.known and _plainly_unequal(self.context, hypothesis):
            return None
        deeper = self.depth > 2 or (self.depth == 2 and len(self.patterns) == 1)
        deeper |= self.depth > 1 and any(p.op == "pow" and whole_exponent(p) is None for p in hypothesis.subterms())
        return self.context.holds(hypothesis) or self.context.holds(hypothesis, int(deeper))

    def _instances(self, claims: list[Term], values: dict[Term, Term]) -> list[Instance]:
        hypotheses = []
        for assumption in self.lemma.statement.assumptions:
            if (shown := self._shown(substitute(assumption, values))) is None:
                raise Stuck
            hypotheses.append(shown)

        def proof(claim: Term) -> Theorem:
            if (general := self.lemma.proof()) is None:
                raise Stuck
            return self.context.having(cut(instantiate(general, values), *hypotheses)).prove(claim)

        def instance(general: Term) -> Instance:
            claim, sides = substitute(general, values), general.args if general.op in ("le", "lt", "eq") else ()
            side = next((k for k, side in enumerate(sides) if plain(side) == self.entry.patterns[0]), None)
            return Instance(self.entry, claim, partial(proof, claim), side)

        return list(map(instance, claims))


def _plainly_unequal(context: Context, claim: Term) -> bool:
    """Whether it equates different normal forms, of which no equation among the facts speaks."""
    if claim.op == "forall":
        x, scope = context.fresh(claim.args[0].data)
        return _plainly_unequal(scope, open_with(claim.args[0], x))
    if claim.op == "implies":
        return _plainly_unequal(context.assuming(claim.args[0]), claim.args[1])
    if claim.op != "eq" or not is_comparison(claim) or not operators(claim).isdisjoint(("abs", "max", "min", "ite")):
        return False
    difference = context.normal(claim.args[0] - claim.args[1])
    equations = (fact for fact in context.known if "eq" in operators(fact))
    return difference != ZERO and all(fact.free.isdisjoint(difference.free) for fact in equations)


def inside_totals(context: Context, terms: Sequence[Term], depth: int, levels: int = 2) -> Iterator[Instance]:
    """What a lemma says of each term of a sum, or at each outcome, said of the total."""
    totals = [term for term in terms if term.op in _TOTALS and term.sort.scalar and term not in context.used]
    for whole in totals[: MAX_MATCHES * bool(levels)]:
        functional = Functional.of(context, whole)
        body, inner = functional.body(whole), functional.inner
        moving = list(filter(functional.moving, readings(body)))
        for each in [*find(inner, moving, [], depth), *inside_totals(inner, moving, depth, levels - 1)]:
            if is_comparison(each.claim) and (lifted := attempt(_lifted, functional, body, each)):
                yield lifted


def _lifted(functional: Functional, body: Term, each: Instance) -> Instance:
    """The factors that the instance does not speak of are its weight."""
    inner = functional.inner
    spoken = {inner.normal(part) for part in whole_subterms(each.claim) if part.sort.scalar}
    others = [part for part in operands(body, "mul") if functional.moving(part) and inner.normal(part) not in spoken]
    weight = times(others if len(others) < len(operands(body, "mul")) else [])
    signs = [] if each.claim.op == "eq" else [inner.prove(weight >= 0)]
    sides = [times([weight, side]) for side in each.claim.args]
    for side in sides if functional.index is None else ():
        inner.prove(integrable(side))
    relation = each.claim if each.claim.op == "eq" else ZERO <= ONE
    claim = relation.with_args(*map(functional, sides))

    def pointwise(_: Context, goal: Term) -> Theorem:
        return follows(goal, each.proof(), *signs, *opaque(weight, *each.claim.args))

    return Instance(each.entry, claim, partial(under_functional, functional.outer, claim, pointwise), each.side)
