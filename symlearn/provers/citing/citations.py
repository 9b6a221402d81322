"""Proving a goal with the help of theorems that are already proved."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import chain, islice, product, zip_longest
from typing import Any

from ...kernel import logic
from ...kernel.binding import bind, open_with, substitute
from ...kernel.build import flattened, in_order, surely
from ...kernel.definedness import defined
from ...kernel.definitions import plain
from ...kernel.errors import RuleError
from ...kernel.statement import Statement
from ...kernel.terms import INT, OPERATORS, Term, node
from ...kernel.theorem import Theorem
from ..algebra import is_comparison, operands, operators, sizes_of, whole_subterms
from ..comparisons.monotonicity import strip
from ..context import Context, is_local
from ..derived_rules import Stuck, attempt, backwards, conjuncts, cut, instantiate, need, right
from ..knowledge import is_arithmetic
from . import trust
from .consequences import Finish, as_written, with_facts
from .descent import by_replacing, descend
from .matching import Match, alike, matches, open_in, oriented, unknowns_for
from .names import renamed
from .spaces import at_sorts_of

MAX_GUESSES = 10
MAX_TOGETHER = 4


@dataclass(frozen=True, eq=False)
class Lemma:
    """A statement that may be cited. Its proof is asked for only once an instance's hypotheses hold."""

    statement: Statement
    proof: Callable[[], Theorem | None]
    source: Any  # what to credit
    label: str  # what to call it in a message
    fixed: Mapping[Term, Term] = field(default_factory=dict)  # values that the author chose for its variables
    local: bool = False  # whether it was written in the letters of the goal
    constants: frozenset[Term] = frozenset()  # the variables that stand only for themselves
    indices: tuple[Term, ...] = ()  # the letters in `fixed` that stand for bound variables of the goal
    assumes: tuple[Term, ...] | None = None  # what its proof assumes, if that is less than the statement allows

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return self.statement.assumptions if self.assumes is None else self.assumes


Guess = tuple[Lemma, dict[Term, Term]]


@dataclass(frozen=True)
class _Instance:
    """A lemma at some values. Its claim is assumed while it is tried, and proved only if it turns out to help."""

    lemma: Lemma
    values: dict[Term, Term]
    hypotheses: list[Theorem]
    conditions: list[Term]  # hypotheses that may hold in only some cases
    general: Sequence[Term] = ()  # the variables for all of whose values it is stated
    at_outcome: bool = False  # whether it is a fact about numbers, used of the values at one outcome

    @cached_property
    def conclusion(self) -> Term:
        claim = substitute(self.lemma.statement.claim, self.values)
        return claim if self.at_outcome else surely(claim)

    @cached_property
    def claim(self) -> Term:
        claim = reduce(lambda consequence, condition: condition >> consequence, self.conditions[::-1], self.conclusion)
        return reduce(lambda body, name: node("forall", bind(name, body)), self.general, claim)

    def goal(self) -> Theorem:
        """That its terms have values, and that it holds."""
        general = self.lemma.proof()
        if general is None:
            raise Stuck
        return cut(trust.in_general(instantiate(general, self.values)), *self.hypotheses)

    def proof(self, context: Context) -> Theorem:
        whole = self.goal()
        stated = (part for part in conjuncts(whole) if part.conclusion == self.conclusion)
        theorem = next(stated, None) or context.having(whole).prove(self.conclusion)
        return reduce(logic.generalise, self.general, reduce(logic.discharge, self.conditions[::-1], theorem))


class Citing:
    """One attempt to prove a goal from some lemmas, with a record of what was used and what stood in the way."""

    def __init__(self, lemmas: Sequence[Lemma], *, chosen: bool) -> None:
        self.lemmas, self.chosen = lemmas, chosen
        self.used: list[Lemma] = []
        self.unmet: dict[Term, Lemma] = {}
        self.unproved: list[Lemma] = []
        self.matched: set[Lemma] = set()
        self.gives: dict[Lemma, Term] = {}  # the first instance of each whose hypotheses hold
        self._served: set[Lemma] = set()  # those that gave another's hypothesis, and need no instance of their own
        self._is_adapted = False
        self._is_literal = False  # whether an instance must give its part of the goal almost as it stands

    def _adapt(self, context: Context, goal: Term) -> None:
        if not self._is_adapted:
            names = goal.free.union(*(fact.free for fact in context.known))
            lemmas = self.lemmas if self.chosen else _likeliest_first(self.lemmas, goal)
            cases = (case for lemma in lemmas for case in at_sorts_of(lemma, names, goal))
            self.lemmas, self._is_adapted = [_with_indices(lemma, goal, names) for lemma in cases], True

    def prove(self, context: Context, goal: Term) -> Theorem:
        self._adapt(context, goal)
        found = attempt(self._summed, context, goal)
        found = found or (attempt(self._literally, context, goal) if self.chosen else None)
        found = found or attempt(self._matching, context, goal)
        found = found or (attempt(self._replacing, context, goal) if self.chosen else None)
        return found or self.in_general(context, goal, goal)

    def _literally(self, context: Context, goal: Term) -> Theorem:
        """Most steps change one part of a side by the theorem. That is looked for at every depth before any search."""
        self._is_literal, used = True, list(self.used)
        try:
            return self._matching(context, goal)
        except RuleError:
            self.used = used
            raise
        finally:
            self._is_literal = False

    def _replacing(self, context: Context, goal: Term) -> Theorem:
        """The theorem applies under a binder, but the next side is written another way."""
        if goal.op in ("ge", "gt"):
            return backwards(unfolded := logic.unfold(goal), self._replacing(context, right(unfolded)))
        return by_replacing(context, goal, self._rewrites, self._literally)

    def _rewrites(self, context: Context, term: Term) -> Iterator[tuple[Term, Term]]:
        parts = whole_subterms(term)
        for lemma in self.lemmas:
            for values in islice(_guesses(context, term, lemma), 2):
                claim = attempt(substitute, oriented(lemma.statement.claim), values)
                if claim is not None and is_comparison(claim):
                    for old, new in (claim.args, claim.args[::-1]):
                        yield from ((part, new) for part in parts if part.args and alike(part, old))

    def _summed(self, context: Context, goal: Term) -> Theorem:
        """A comparison of totals, from derivations that are about their terms."""
        need(self.chosen and all(_is_of_each_term(lemma, goal) for lemma in self.lemmas))
        ordered = oriented(goal)
        are_alike = is_comparison(ordered) and ordered.args[0].op == ordered.args[1].op in ("sum", "expect")
        if are_alike and (theorem := attempt(self._inside, context, ordered)):
            return context.having(theorem).prove(goal)
        return self._using(context, goal, self._general_facts(context, self.lemmas, goal), partial(_knowing, 1))

    def _matching(self, context: Context, goal: Term) -> Theorem:
        if goal.op in ("ge", "gt", "named"):
            unfolded = logic.unfold(goal)
            return backwards(unfolded, self._matching(context, right(unfolded)))
        is_uniform = goal.op == "le" and all(side.op == "prob" and side.args[0].op == "forall" for side in goal.args)
        if self._is_literal and is_uniform and (theorem := attempt(self._inside, context, goal)):
            return theorem  # to compare such events as wholes is dear
        whole = attempt(self._here, context, goal) if goal.op != "and" or self.chosen else None
        return whole or self._inside(context, goal)

    def in_general(self, context: Context, goal: Term, about: Term) -> Theorem:
        """The goal, with each chosen derivation as a fact for all values of the letters that are not in `about`."""
        self._adapt(context, about)
        if self.chosen and goal != about and (theorem := attempt(self._by_its_terms, context, goal, about)):
            return theorem
        facts = self._general_facts(context, self.lemmas, about)
        need(facts)
        return self._using(context, goal, facts, partial(_knowing, 2))

    def _by_its_terms(self, context: Context, goal: Term, about: Term) -> Theorem:
        """That the terms of a claim have values, because a cited instance has the same terms."""
        lacking = {part for part in flattened(goal, "and") if not context.holds(part)}

        def helps(lemma: Lemma, values: dict[Term, Term]) -> bool:
            claim = attempt(substitute, lemma.statement.claim, values)
            return claim is not None and not lacking.isdisjoint(flattened(defined(claim), "and"))

        guesses = [guess for guess in next(self._rounds(context, oriented(about)), []) if helps(*guess)]
        found = (attempt(self._instance, context, about, *guess) for guess in guesses)
        usable = [instance for instance in found if instance and not instance.conditions]
        need(usable)
        theorem = context.having(*(instance.goal() for instance in usable)).prove(goal)
        self.used += [instance.lemma for instance in usable]
        return theorem

    def _general_facts(self, context: Context, lemmas: Sequence[Lemma], about: Term) -> list[_Instance]:
        found = (attempt(self._generalised, context, lemma, about) for lemma in lemmas if lemma.local)
        return [instance for instance in found if instance]

    def _generalised(self, context: Context, lemma: Lemma, about: Term) -> _Instance:
        statement = lemma.statement
        sizes = sizes_of(statement.variables)
        names = [name for name in in_order(statement.claim.free - about.free - sizes) if not name.random]
        need(not lemma.fixed)
        guards = [hypothesis for hypothesis in statement.assumptions if not hypothesis.free.isdisjoint(names)]
        proofs = [context.prove(hypothesis, 1) for hypothesis in statement.assumptions if hypothesis not in guards]
        self.matched.add(lemma)
        return _Instance(lemma, {}, proofs, guards, names)

    def _inside(self, context: Context, goal: Term) -> Theorem:
        if goal.op == "and":
            return logic.conjoin(
                *(context.holds(part, int(not self._is_literal)) or self._matching(context, part) for part in goal.args)
            )
        if goal.op == "positive_semidefinite" and self.chosen:
            return backwards(unfolded := logic.unfold(goal), self._inside(context, right(unfolded)))
        if goal.op == "implies":
            return logic.discharge(self._matching(context.assuming(goal.args[0]), goal.args[1]), goal.args[0])
        if goal.op == "forall":
            x, inner = context.fresh(goal.args[0].data)
            return context.for_all(self._matching(inner, open_with(goal.args[0], x)), x)
        need(is_comparison(goal) and (self.chosen or all(side.op != "prob" for side in goal.args)))
        return (descend if self.chosen else strip)(
            context, goal, lambda inner, part: inner.holds(part) or self._matching(inner, part)
        )

    def _here(self, context: Context, goal: Term) -> Theorem:
        """Try each instance as it is found, with the earlier ones of its theorem, or of all that the author chose."""
        found: list[_Instance] = []
        for guesses in self._rounds(context, goal):
            wanted = (guess for guess in guesses if guess[0] not in self._served)
            new = [attempt(self._instance, context, goal, lemma, values) for lemma, values in wanted]
            new = [instance for instance in new if instance and all(instance.claim != old.claim for old in found)]
            found += filter(None, new)
            if new:
                related = [other for other in found if self.chosen or other.lemma.source is found[-1].lemma.source]
                if theorem := attempt(self._using, context, goal, related[-MAX_TOGETHER:], as_written):
                    return theorem
            is_named = all(lemma.local or (lemma.fixed and lemma in self.matched) for lemma in self.lemmas)
            is_settled = is_named or (self._is_literal and not any(lemma.fixed for lemma in self.lemmas))
            if len(found) > MAX_TOGETHER or (new and is_settled):
                break
        need(found)
        if self._is_literal:
            claims = (substitute(x.lemma.statement.claim, x.values) for x in found)
            need(any(alike(ours, theirs) for claim in claims for theirs in claim.args for ours in goal.args))
            return self._using(context, goal, found, partial(_knowing, 0))
        if self.chosen and is_comparison(goal) and (theorem := attempt(self._using, context, goal, found, _in_part)):
            return theorem
        idle = [lemma for lemma in self.lemmas if all(lemma is not instance.lemma for instance in found)]
        found += self._general_facts(context, idle, goal)
        return self._using(context, goal, found, partial(_knowing, 2 if self.chosen else 1))

    def _rounds(self, context: Context, goal: Term) -> Iterator[list[Guess]]:
        """The best guesses for all that the author chose go together. Other theorems are tried one by one."""
        by_source: dict[object, list[Lemma]] = {}
        for lemma in self.lemmas:
            by_source.setdefault((lemma.source, *lemma.fixed.values()), []).append(lemma)
        ranked = (_ranked(context, goal, parts) for parts in by_source.values())
        if self.chosen:
            return (list(filter(None, guesses)) for guesses in zip_longest(*ranked))
        return ([guess] for guesses in ranked for guess in guesses)

    def _using(self, context: Context, goal: Term, instances: list[_Instance], finish: Finish) -> Theorem:
        theorem = with_facts(
            context, goal, [renamed(logic.assume(instance.claim), goal) for instance in instances], finish
        )
        if not goal.random and any(hypothesis.random for hypothesis in theorem.hypotheses):
            theorem = attempt(context.closed, theorem) or theorem
        needed = [instance for instance in instances if instance.claim in theorem.hypotheses]
        self.unproved += [instance.lemma for instance in needed if instance.lemma.proof() is None]
        need(self.chosen or not any(trust.rests_on(instance.lemma.proof()) for instance in needed))
        theorem = cut(theorem, *(instance.proof(context) for instance in needed))
        self.used += [instance.lemma for instance in needed]
        return theorem

    @cached_property
    def _cases(self) -> set[Term]:
        """Hypotheses not worth a search: another chosen derivation proves them, or covers the opposite case."""
        statements = [lemma.statement for lemma in self.lemmas if lemma.local and not lemma.fixed]
        alike = [one for one in statements if sum(one.claim == other.claim for other in statements) > 1]
        return {hypothesis for one in alike for hypothesis in one.given} | {one.claim for one in statements}

    def _instance(self, context: Context, goal: Term, lemma: Lemma, values: dict[Term, Term]) -> _Instance:
        self.matched.add(lemma)
        proofs, conditions = [], list[Term]()
        for hypothesis in (substitute(assumption, values) for assumption in lemma.assumptions):
            optional = (is_arithmetic(hypothesis) or hypothesis.op == "exists") and not hypothesis.random
            depth = 1 if optional else 2 - self._is_literal if self.chosen else int(hypothesis.op != "almost_surely")
            depth *= not (optional and hypothesis in self._cases)
            proof = context.holds(hypothesis)
            if self.chosen and not (proof or optional):
                proof = attempt(self._by_the_others, context, lemma, hypothesis)
            if proof := proof or context.holds(hypothesis, depth):
                proofs.append(proof)
                self.unmet.pop(hypothesis, None)  # a shallower search may have missed it
                continue
            self.unmet.setdefault(hypothesis, lemma)
            need(optional and len(conditions) < 2)
            need(not context.holds(~hypothesis))
            conditions.append(hypothesis)
            context = context.assuming(hypothesis)
        claim = substitute(lemma.statement.claim, values)
        if not conditions:
            self.gives.setdefault(lemma, claim)
        is_sure = all(h in context.session.opened for proof in proofs for h in proof.hypotheses if h.random)
        is_pointwise = claim.random and not lemma.statement.claim.random and goal.random
        at_outcome = is_pointwise and not (is_sure and operators(goal) & {"cond", "expect", "prob"})
        return _Instance(lemma, values, proofs, conditions, at_outcome=at_outcome)

    def _by_the_others(self, context: Context, lemma: Lemma, hypothesis: Term) -> Theorem:
        """A hypothesis of one citation, from the rest."""
        others, outcome = (
            Citing([x for x in self.lemmas if x.source is not lemma.source], chosen=True),
            context.any_outcome(),
        )
        need(others.lemmas)
        in_place = (attempt(_as_it_stands, context, other) for other in others.lemmas)
        if (facts := list(filter(None, in_place))) and (theorem := context.having(*facts).holds(hypothesis)):
            self.used += [other for other in others.lemmas if other.local and not other.fixed]
            return theorem
        is_sure = hypothesis.op == "almost_surely"
        theorem = others.prove(outcome, hypothesis.args[0] if is_sure else hypothesis)
        self.used += others.used
        self._served.update(others.used)
        return outcome.almost_surely(theorem) if is_sure else theorem


def _likeliest_first(lemmas: Sequence[Lemma], goal: Term) -> list[Lemma]:
    """Of theorems that nobody chose: those written with the goal's own operators, then the most particular."""
    present, parts = operators(plain(goal)), set(plain(goal).subterms())

    def may_match(claim: Term) -> bool:
        """One about no variable has a single instance, which must be about a part of the goal."""
        return bool(claim.free) or any(side.args and side in parts for side in (claim, *claim.args))

    claims = {lemma: plain(lemma.statement.claim) for lemma in lemmas}
    usable = [lemma for lemma in lemmas if may_match(claims[lemma])]
    return sorted(usable, key=lambda lemma: (not operators(claims[lemma]) <= present, -lemma.statement.claim.depth))


def _with_indices(lemma: Lemma, goal: Term, names: frozenset[Term]) -> Lemma:
    """In `.at(X=Z[i])` the i may be that of a sum in the goal."""
    bound = {(part.hint, part.data) for part in goal.subterms() if part.op == "lambda"}
    strangers = frozenset().union(*(value.free for value in lemma.fixed.values())) - names
    indices = tuple(name for name in in_order(strangers) if name.data[:2] in bound and not name.random)
    return replace(lemma, indices=indices) if indices else lemma


def _as_it_stands(context: Context, lemma: Lemma) -> Theorem:
    """What a derivation in the goal's own letters shows: its claim, and that its terms have values."""
    if not lemma.local or lemma.fixed or (theorem := lemma.proof()) is None:
        raise Stuck
    return cut(theorem, *map(context.prove, lemma.statement.assumptions))


def _is_of_each_term(lemma: Lemma, goal: Term) -> bool:
    """Whether it is in the goal's letters, but speaks of an outcome or an index where the goal does not."""
    claim = lemma.statement.claim
    own = claim.free - goal.free
    in_detail = own or (claim.random and not goal.random)
    return bool(lemma.local and not lemma.fixed and in_detail and all(name.sort == INT for name in own))


def _in_part(context: Context, goal: Term, facts: list[Theorem]) -> Theorem:
    """The facts routinely give the goal, or the part in which its sides differ."""
    inner = context.having(*facts)
    return inner.holds(goal) or strip(inner, goal, Context.prove)


def _knowing(depth: int, context: Context, goal: Term, facts: list[Theorem]) -> Theorem:
    return context.having(*facts).prove(goal, depth)


def _ranked(context: Context, goal: Term, parts: list[Lemma]) -> Iterator[Guess]:
    """First the instances that bring in the least that the goal does not speak of."""
    present = set(whole_subterms(goal, plain(goal)))

    def novelty(guess: Guess) -> int:
        claim = attempt(substitute, guess[0].statement.claim, guess[1])
        found = [] if claim is None else whole_subterms(claim)
        return sum(part not in present for part in found if part.op in ("prob", "expect", "cond", "abs"))

    later = []
    for guess in ((part, v) for part in parts for v in islice(_guesses(context, goal, part), MAX_GUESSES)):
        if novelty(guess):
            later.append(guess)
        else:
            yield guess
    yield from sorted(later, key=novelty)


def _guesses(context: Context, goal: Term, lemma: Lemma) -> Iterator[dict[Term, Term]]:
    """Values for all of the lemma's variables. One that nothing determines is the goal's variable of its name."""
    if lemma.indices:
        opened = [name for name in in_order(goal.free) if is_local(name)]
        for choice in product(*([name for name in opened if name.sort == index.sort] for index in lemma.indices)):
            renaming = dict(zip(lemma.indices, choice, strict=True))
            moved = {name: substitute(value, renaming) for name, value in lemma.fixed.items()}
            yield from _guesses(context, goal, replace(lemma, fixed=moved, indices=()))
        return
    statement = lemma.statement
    present = goal.free.union(*(formula.free for formula in context.known))
    seen = []
    in_place = lemma.local and not lemma.fixed and not set(whole_subterms(goal)).isdisjoint(statement.claim.args[:1])
    if (in_place or statement.claim == goal) and present >= set(statement.variables):
        seen.append({name: name for name in statement.variables})
        yield seen[0]
    unknowns = unknowns_for(statement.variables)
    means = (part for formula in (statement.claim, *statement.given) for part in surely(formula).subterms())
    frozen = frozenset().union(*(part.free for part in means if OPERATORS[part.op].freezes))
    fixed = frozenset(
        u.data[0]
        for n, u in unknowns.items()
        if not n.random and n not in lemma.fixed and (n in frozen and n.sort.scalar or not goal.random)
    )
    known = {name: name for name in in_order(lemma.constants)} | dict(lemma.fixed)
    start = next(Match(context, constants=fixed).each([unknowns[name] for name in known], list(known.values())), None)
    if start is None:
        return
    given = [substitute(hypothesis, unknowns) for hypothesis in statement.given]
    claim = substitute(statement.claim, unknowns)
    claims = [oriented(part) for part in operands(claim, "and")]
    forms = dict.fromkeys((goal, plain(goal)))
    found = (match for form in forms for part in claims for match in matches(start, part, given, form))
    for match in chain([start] if lemma.fixed or len(known) == len(unknowns) else [], _until_refused(found)):
        for name, unknown in unknowns.items():
            if open_in(match.apply(unknown)):
                namesakes = [other for other in present if other.data[0] == name.data[0]]
                match = next((m for other in namesakes for m in match.unify(unknown, other)), match)
        values = {name: match.apply(unknown) for name, unknown in unknowns.items()}
        if values not in seen and not any(map(open_in, values.values())):
            seen.append(values)
            yield values
    if lemma.local and not seen and present >= set(statement.variables):
        yield {name: name for name in statement.variables}


def _until_refused(found: Iterator[Match]) -> Iterator[Match]:
    with contextlib.suppress(RuleError):
        yield from islice(found, 4 * MAX_GUESSES)
