"""What is wrong with an author's reason, or with a citation that the proof did without.

A proof that does not use the named fact is no evidence by itself, since the step may have another. So each objection
needs more: the step lacks what the fact is about, or the fact was tried and led nowhere, or a formula is refuted.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ...checking.topics import spoken_of
from ...kernel.build import between, in_order
from ...kernel.definitions import plain
from ...kernel.errors import SymlearnError
from ...kernel.statement import Statement
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...provers import search
from ...provers.algebra import SMOOTH, is_comparison, operators
from ...provers.citing.citations import Citing
from ...provers.comparisons import lemmas, sums_and_means
from ...provers.comparisons.comparison import Comparison
from ...provers.comparisons.monotonicity import strip
from ...provers.context import Context
from ...provers.derived_rules import attempt, need
from ...records import Wording
from ...status import Status
from .. import registry
from ..allowance import giving_up_within
from ..inquiry import start
from ..instance_words import describe
from ..searches import search_for
from . import ideas, mentions, rewriting, wording
from .grounds import main_line
from .ideas import Kind
from .known import known_proofs
from .mentions import Named

if TYPE_CHECKING:
    from .explanation import Explanation

_TRIAL_WORK, _FORMULA_WORK = 20_000, 6_000
_MATRICES = "matmul trace norm dot opnorm det inverse pinv eigenvalue transpose scale entry"
_SQUARES, _ORDERS = "the sign of a square", ("le", "lt", "ge", "gt")
_CHANCE = f"{ideas.MEANS} almost_surely"


class Topic(NamedTuple):
    """An idea as authors call it."""

    pattern: str
    words: str
    subject: str  # operators, of which a step that follows from it has one
    lack: str
    rules: str = ""  # that show it at work, whatever the step speaks of
    orders: bool = False  # whether it yields inequalities only


_TOPICS = (
    Topic("linearity of (the )?(expectation|mean)", ideas.LINEAR_MEAN.words, ideas.MEANS, "has no mean"),
    Topic("monotonicity of (the )?(expectation|mean)", ideas.MONOTONE_MEAN.words, _CHANCE, "has no mean", orders=True),
    Topic(
        "tower (rule|property|law)|(total|iterated) expectations?",
        ideas.TOWER.words,
        ideas.MEANS,
        "has no mean",
        ideas.TOWER.rules,
    ),
    Topic(
        "identical(ly)? distribut|same (law|distribution)",
        ideas.SAME_LAW.words,
        "same_law",
        "assumes no two laws to be the same",
        ideas.SAME_LAW.rules,
    ),
    Topic("squares? (are|is) non ?negative", _SQUARES, "", "", "sum_of_squares", orders=True),
    Topic(
        "(exp|exponential|log|logarithm) is (increasing|monotone)", "monotonicity", "exp log pow", "has no exp or log"
    ),
    Topic("telescop", "telescoping", f"{ideas.SUMS} limit apply", "has no sum"),
    Topic(
        "fubini|tonelli",
        "Fubini's theorem",
        f"{ideas.SUMS} {ideas.INTEGRALS} {ideas.MEANS} limit",
        "has no sum or integral",
    ),
    Topic("penrose", "the Penrose equations", "pinv rank inverse", "has no pseudoinverse", "penrose"),
    Topic("trace is cyclic|cyclic\\w* (property )?of the trace", "the laws of the trace", _MATRICES, "has no matrix"),
    Topic("l hopital", "l'Hôpital's rule", "limit converges grows falls", "has no limit", "lhopital"),
    Topic(
        "integrati\\w+ by parts",
        "integration by parts",
        f"{ideas.INTEGRALS} {ideas.MEANS} gamma erf",
        "has no integral",
    ),
)

# These are also the names of their elementary cases, which no lemma states, and of what follows from them in a line.
_FAMILIES = {
    "jensen|convex|concav": "jensen|convex|chord|lyapunov|geometric|young|triangle|weights|entropy|soft max",
    "cauchy schwarz|holder|lyapunov": "cauchy schwarz|holder|lyapunov|jensen|second moment|norms|young",
    "young|geometric means": "young|geometric means|cauchy schwarz|holder|jensen",
    "triangle": "triangle|cauchy schwarz|jensen|holder",
    "union bound": "union bound",
    "markov|chebyshev|chernoff": "markov|chebyshev|chernoff",
    "taylor|binomial|pascal|spectral|lipschitz|summation by parts|fermat": ".",
}
_SUBJECTS = {
    "union bound": "prob indicator expect card set_sum",
    "triangle": f"abs max min pow sup {_MATRICES}",
    "markov|chebyshev|chernoff": f"{_CHANCE} card indicator",
    "spectral": _MATRICES,
}


def _is_of_a_kind(cited: Term, claim: Term) -> bool:
    """Whether the step has all that the result speaks of. Then a search that fails may only have missed the way."""
    topics = spoken_of(Statement(cited))
    return bool(topics) and topics <= spoken_of(Statement(claim))


def objection(explanation: Explanation) -> Wording:
    review = _Review(explanation)
    return wording.joined([*review.of_results(), *review.of_ideas(), *review.of_formulas()], " ")


def _preposition(reason: str) -> str:
    """What joins a reason to "It holds". It may be a name, a clause, or a phrase such as "term by term"."""
    first = re.split("[;,]", reason)[0]
    if re.match(r"since|by |as |(\w+) by \1\b", first):
        return ""
    return "because " if re.search(r" (is|are|lies) (?!known)", first) else "by "


def _is_product(term: Term) -> bool:
    return term.op == "mul" and sum(bool(factor.free or factor.loose) for factor in term.args) > 1


def _is_linear(term: Term) -> bool:
    """Whether nothing in it is curved."""
    straight = {"var", "bound", "num", "add", "mul", "lambda", "sum", "expect", "cond", "eq", "le", "lt", "ge", "gt"}
    return all(
        part.op in straight and not _is_product(part)
        for part in plain(term).subterms()
        if part.free or part.loose
        if not (part.op == "apply" and part.args[1].sort == INT)
    )


class _Review:
    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.statement = explanation, explanation.statement
        self.claim = wording.core(self.statement.claim)
        self.clauses = mentions.clauses(explanation.why)

    def _speaks_of(self, ops: str, *, supposed: bool = True) -> bool:
        terms = [self.statement.claim, *self.statement.given * supposed]
        return any(not operators(term).isdisjoint(ops.split()) for term in terms)

    @cached_property
    def _is_identity(self) -> bool:
        """Whether it is an equation whose proof has no inequality in its main line."""
        if self.claim.op != "eq" or not wording.is_relation(self.claim):
            return False
        if self._speaks_of(f"{ideas.EXTREMA} abs max min limit", supposed=False):
            return False
        grounds = [ground for ground in self.explanation.main_line.grounds if ground.kind <= Kind.SIGN]
        facts = (wording.core(fact) for ground in grounds if not ground.idea for fact in ground.facts)
        is_ordered = any(ground.idea and ground.idea.orders and ground.kind < Kind.SIGN for ground in grounds)
        return not is_ordered and not any(fact.op in _ORDERS for fact in facts)

    @cached_property
    def _has_no_square(self) -> bool:
        """Whether it rests on another idea, and has no product, power or pair of exponentials to make a square of."""
        parts = {part for term in (self.claim, *self.statement.given) for part in plain(term).subterms() if part.free}
        curved = [x for x in parts if x.op in ("pow", "variance", "covariance", *_MATRICES.split()) or _is_product(x)]
        is_plain = not curved and sum(part.op in SMOOTH for part in parts) < 2
        return is_plain and any(ground.kind <= Kind.IDEA for ground in self.explanation.main_line.grounds)

    @cached_property
    def _is_flat(self) -> bool:
        """Whether it follows by linear arithmetic from hypotheses that are linear too."""
        grounds = self.explanation.main_line.grounds if _is_linear(self.claim) else None
        return grounds is not None and all(
            ground.kind > Kind.IDEA and _is_linear(wording.core(ground.theorem.conclusion)) for ground in grounds
        )

    def _said(self, words: str, *evidence: str | Term) -> Wording:
        actual = self.explanation.reason
        told: Wording = (f"It holds {_preposition(str(actual[0]))}", *actual, ".")
        return (f"This step does not follow from {words}", *((": ", *evidence) if evidence else ()), ". ", *told)

    def of_ideas(self) -> Iterator[Wording]:
        for topic in _TOPICS:
            if not any(re.search(topic.pattern, clause) for clause in self.clauses):
                continue
            if not set(self.explanation.claim.rules).isdisjoint(topic.rules.split()):
                continue
            if topic.subject and not self._speaks_of(topic.subject):
                yield self._said(topic.words, f"it {topic.lack}")
            elif topic.orders and self._is_identity:
                yield self._said(topic.words, "it is an identity")
            elif self._is_idle(topic):
                yield self._said(topic.words)
        yield from self._of_independence()

    def _is_idle(self, topic: Topic) -> bool:
        """Whether the idea finds nothing to work on, and no other is named that may do the work."""
        if topic.words == _SQUARES:
            return self._is_flat or self._has_no_square
        if len(self.clauses) > 1 or " and " in self.clauses[0] or not wording.is_relation(self.claim):
            return False
        if topic.words == ideas.TOWER.words:
            is_routine = all(ground.kind >= Kind.ROUTINE for ground in self.explanation.main_line.grounds)
            return is_routine and self.claim.op == "eq" and not self._speaks_of("cond expect_given")
        if topic.words != ideas.LINEAR_MEAN.words:
            return False
        forms = (rewriting.expanded_inside(rewriting.unfolded(plain(side), ()), ()) for side in self.claim.args)
        is_stuck = all(rewriting.by_linearity(form, (), ("expect", "cond")) == form for form in forms)
        grounds = wording.leading(self.explanation.main_line, self.claim) if is_stuck else []
        return any(ground.kind <= Kind.IDEA for ground in grounds) and not self._speaks_of(_MATRICES)

    def _of_independence(self) -> Iterator[Wording]:
        """The kernel has shown the step for dependent variables too, if its proof assumes no independence."""
        pattern = r"(?<!linear )(?<!linearly )\bindependen(ce|t|tly)\b(?! of)"
        names = [name.data[0] for name in self.statement.variables if name.random]
        of_variable = any(f"independent of ${name}" in self.explanation.why for name in names)
        of_variable &= any("independent of" in clause for clause in self.clauses)
        if not of_variable and not any(re.search(pattern, clause) for clause in self.clauses):
            return
        marks = {"independent", "mutual"}
        if any(
            operators(hypothesis) & marks for hypothesis in (self.statement.claim, *self.explanation.proof.hypotheses)
        ):
            return
        if not set(self.explanation.claim.rules).isdisjoint(ideas.INDEPENDENCE.rules.split()):
            return
        if not self._speaks_of(" ".join(marks)):
            yield self._said("independence", "nothing is assumed to be independent")
        else:
            yield self._said("independence", "it is true of dependent variables too")

    def of_results(self) -> Iterator[Wording]:
        catalogue, explanation = registry.catalogue, self.explanation
        cited = [source for source in explanation.cited if hasattr(source, "title")]
        results = [*catalogue._results.values(), *catalogue._lemmas, *explanation.own, *cited]
        idle = {
            x.source: Named(x.source.title, (x.source,), True) for x in explanation.idle if hasattr(x.source, "title")
        }
        in_words = mentions.results_named(explanation.why, results)
        for named in dict.fromkeys([*idle.values(), *(x for x in in_words if idle.keys().isdisjoint(x.results))]):
            if explanation.within not in named.results and (evidence := self._against(named)) is not None:
                yield self._said(re.sub(r"^(The|An?) ", lambda article: article[0].lower(), named.words), *evidence)

    @cached_property
    def _contained(self) -> set[str]:
        """The titles of the results in its proof, at any depth."""
        known = known_proofs(self.explanation.cited, self.explanation.proof)
        return {mentions.key(known[step].title) for step in self.explanation.proof.steps() if step in known}

    def _against(self, named: Named) -> Wording | None:
        """The evidence that the step does not follow from any of the results, if there is enough."""
        name, titles = mentions.key(named.words), {mentions.key(result.title) for result in named.results}
        kin = next((kin for family, kin in _FAMILIES.items() if re.search(family, name)), None)
        if titles & self._contained or not set(named.results).isdisjoint(self.explanation.cited):
            return None
        if kin and kin != "." and any(re.search(kin, title) for title in self._contained):
            return None
        claims = [lemma.statement.claim for result in named.results for lemma in result._searchable()]
        subject = next((ops for family, ops in _SUBJECTS.items() if re.search(family, name)), "")
        if subject and not self._speaks_of(subject):
            return ("that is about other things",)
        if claims and all(claim.op in _ORDERS for claim in claims) and self._is_identity:
            return ("it is an identity",)
        if kin is None:
            for ops, lack in ((_CHANCE, "nothing in it is random"), (_MATRICES, "it has no matrix")):
                is_about = claims and all(not operators(claim).isdisjoint(ops.split()) for claim in claims)
                if is_about and not self._speaks_of(ops) and not any(x.random for x in self.statement.variables):
                    return (lack,) if named.is_precise or ops == _CHANCE else None
        elif kin == "." or not (self._is_flat or self._is_another_result(kin) or "markov" in kin):
            return None
        return self._tried(named) if named.is_precise or self._is_flat else None

    def _is_another_result(self, kin: str) -> bool:
        """Whether both of its sides are those of an instance of some other result."""
        parts = {rewriting.canonical(x) for x in self.claim.subterms() if not x.loose and rewriting.is_value(x)}
        return any(
            wording.is_relation(fact) and all(rewriting.canonical(side) in parts for side in fact.args)
            for ground in self.explanation.main_line.grounds
            if ground.result and ground.result.title and not re.search(kin, mentions.key(ground.result.title))
            for fact in ground.facts
        )

    def _tried(self, named: Named) -> Wording | None:
        """Look for a proof from the results. A search that runs out of work shows nothing."""
        statement, claim = self.explanation.whole, self.statement.claim
        entries = [result._entry for result in named.results if result in registry.catalogue._lemmas]
        theorems = [result for result in named.results if result not in registry.catalogue._lemmas]
        tactics: list[Callable[[Comparison], Theorem]] = [lemmas.by_lemmas] * bool(entries)
        tactics += [sums_and_means.jensen] * ("jensen" in mentions.key(named.words))
        with giving_up_within(_TRIAL_WORK):
            context = search.start(statement.assumptions, lambda: entries)
            if not self._is_flat and any(attempt(partial(_somewhere, tactic), context, claim) for tactic in tactics):
                return None
            as_cited = [lemma for lemma in self.explanation.idle if lemma.source in theorems]
            citing = Citing(as_cited or [lemma for result in theorems for lemma in result._searchable()], chosen=True)
            if theorems and (proof := attempt(citing.prove, start(statement.assumptions), claim)):
                line = main_line(proof, statement.given, known_proofs(theorems))
                if any(
                    ground.result and ground.result.source.title in {x.title for x in theorems}
                    for ground in line.grounds
                ):
                    return None
            unmet = [h for h in citing.unmet if h.free <= set(statement.variables) and h.op != "integrable"]
            if not unmet and any(_is_of_a_kind(lemma.statement.claim, claim) for lemma in as_cited):
                return None
            return ("it would need ", unmet[0]) if unmet else ()
        return None

    def of_formulas(self) -> Iterator[Wording]:
        for source in mentions.formulas(self.explanation.why):
            formula = self._read(source) if re.search(r"[=<>≤≥]|\\[lg]eq?\b", source) else None
            readings = [] if formula is None else self._readings(formula)
            findings = []
            for reading in readings:
                search = search_for(reading, thorough=False)
                with giving_up_within(_FORMULA_WORK):
                    _ = search.run(0) or search.run(1)
                if not search.finding or search.finding.status is not Status.REFUTED:
                    break
                findings.append(search.finding)
            if readings and len(findings) == len(readings):
                yield (f"The formula ${source}$ in this reason is false. ", describe(findings[0]).rstrip("."), ".")

    def _read(self, source: str) -> Term | None:
        from ...parsing.strings import terms_of

        try:
            (formula,), _ = terms_of([source], (), [self.statement.claim, *self.statement.given])
        except SymlearnError:
            return None
        return formula if wording.is_relation(formula) or formula.op == "and" else None

    def _readings(self, formula: Term) -> list[Statement]:
        """What it may mean. A letter that the step does not have may be meant for small numbers only, or for large."""
        given, own = self.statement.given, set(self.statement.variables)
        if self.statement.claim != self.claim and self.statement.claim.op == "implies":
            return []
        new = in_order(formula.free - own)
        binders = [part for part in self.statement.claim.subterms() if part.op in ("sum", "product") and not part.loose]
        ranges = {part.args[0].hint: part.args[1:] for part in binders}
        indices = [name for name in new if name.sort == INT and name.data[0] in ranges]
        given += tuple(between(ranges[i.data[0]][0], i, ranges[i.data[0]][1]) for i in indices)
        new = [name for name in new if name not in indices]
        is_definition = formula.op == "eq" and (formula.free & own or any(side.op == "var" for side in formula.args))
        is_about_letters = any(side.op == "var" for side in formula.args) and len(set(new) | formula.free) > 1
        if new and (is_definition or is_about_letters or any(not x.sort.scalar or x.random for x in new)):
            return []
        bounds = [[(x > 0) & (x < 1) for x in new if x.sort != INT], [x > 1 for x in new]]
        return [Statement(formula, (*given * bool(formula.free & own), *some)) for some in bounds[: 1 + bool(new)]]


def _somewhere(tactic: Callable[[Comparison], Theorem], context: Context, goal: Term) -> Theorem:
    """What the tactic shows of the goal, or of the part in which its sides differ."""
    if goal.op == "implies":
        return _somewhere(tactic, context.assuming(goal.args[0]), goal.args[1])
    goal = wording.ascending(goal)
    need(is_comparison(goal))
    found = attempt(lambda: tactic(Comparison(context, goal, context.simplify(goal), 2)))
    return found or strip(context, goal, partial(_somewhere, tactic))
