"""Whether a step that is not proved is a slip. A missing assumption seldom looks like one small edit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from ...checking.allowance import Allowance, giving_up_within
from ...checking.inquiry import start
from ...exact import Instance, Ruling, judge
from ...exact.reals import enclosure, fraction
from ...kernel.build import eq, flattened, magnitude
from ...kernel.errors import spend
from ...kernel.polynomials import expand
from ...kernel.signature import ORDERS
from ...kernel.statement import Statement
from ...kernel.terms import INT, REAL, Term
from ...parsing.meaning.extrema import is_optimiser
from ...parsing.meaning.facts import variable_name
from ...parsing.meaning.sorts import is_capital
from ...parsing.syntax.atoms import Atom
from ...parsing.syntax.tree import Node, free_keys, key
from ...provers.algebra import atoms, gap, operators, whole_subterms
from ...provers.context import Context
from ...refuters import Finding
from ...render.text import text
from ..context.formulas import side_of
from ..context.roles import can_define
from ..context.steps import Question, Relation
from .abstraction import Abstraction, wholes
from .edits import Change, changes, numeral, reversals, stock_of, transposed
from .posing import Posed, Premise, read_as_best, unread_about
from .proving import Attempt, Proof, is_vacuous, proofs

MAX_EDITS, MAX_TRIED, STEPS = 700, 6, 6_000
_WORK, _BLIND_WORK = 8_000, 5_000  # with a witness, which rules most edits out at once, and without
_EDIT_WORK, _BLIND_EDITS = 3_000, 12
_TURNED = {"\\le": ("\\ge",), "\\ge": ("\\le",), "<": (">", "\\le"), ">": ("<", "\\ge")}
_FORGETFUL = ("derivative", "gradient", "variance", "covariance", "limit", "sup", "inf", "ite", "prob", "entry", "det")
_FLAT = ("symbol", "number", "lower", "upper", "add", "minus", "product", "times", "power", "transpose")


class Mend(NamedTuple):
    at: Atom
    advice: str
    result: str  # the relation after it
    evidence: str  # such as "is proved"
    stage: Posed  # of the step as written, in whose context the edit holds


def _occurrences(term: Term, memo: dict[Term, Counter[Term]]) -> Counter[Term]:
    if term not in memo:
        memo[term] = sum((_occurrences(arg, memo) for arg in term.args), Counter([term] * (term.op == "var")))
    return memo[term]


def _untied(posed: Posed) -> set[Term]:
    """The letters that no hypothesis ties to another, and that no operator may do away with."""
    tying = [p.term for p in posed.premises if len(p.term.free) > 1 or "eq" in operators(p.term)]
    tying += [part for part in posed.claim.subterms() if part.op in _FORGETFUL]
    return {name for name in posed.claim.free if name.sort != INT}.difference(*(term.free for term in tying))


def _lonely(posed: Posed) -> int:
    """How many of those occur once. No edit cancels such a letter."""
    counts = _occurrences(posed.claim, {})
    return sum(counts[name] == 1 for name in _untied(posed))


def _is_in_other_letters(posed: Posed) -> bool:
    """Whether each side has such a letter of its own, in one term only. It then rests on what ties them."""
    untied = _untied(posed)

    def has_own(side: Term, other: Term) -> bool:
        terms = list(flattened(side, "add"))
        return any(sum(name in term.free for term in terms) == 1 for name in untied - other.free)

    return has_own(*posed.sides) and has_own(*posed.sides[::-1])


def looks_like_a_condition(question: Question, posed: Posed) -> bool:
    """As x² + y² = 1 and Av = λv do, which are to be solved and are no identities."""
    if len(posed.sides) != 2:
        return len(question.chain) == 1
    left, right = ({name for name in side.free if name.sort != INT} for side in posed.sides)
    trees, is_alone = question.relation.trees, len(question.chain) == 1
    parts = [part for tree in trees for part in tree.walk()]
    is_flat = all(part.op in _FLAT for part in parts)
    is_derived = any(fact.origin == "comment" and fact.kind == "definition" for fact in posed.trace.facts)
    is_closed = any(part.op == "infinity" or part.text in ("lim", "int") for part in parts)
    is_short = any(not free_keys(tree) or key(tree) and (is_flat or left != right) for tree in trees)
    if not left | right or question.known.annotated and not is_alone:
        return False
    if question.known.annotated:
        return bool(left - right and right - left) or is_short and not (is_derived or is_closed)
    return left != right or is_short or is_alone and (is_flat or question.relation.sign.text != "=")


def _is_likely_a_condition(question: Question) -> bool:
    """Even if an edit would make it hold: λ > 0, Ax = 0, P(A) ≤ δ, or a bound that a sentence has in passing."""
    trees, is_bound = question.relation.trees, question.relation.sign.text in _TURNED
    has_number, has_letter = not all(map(free_keys, trees)), any(map(key, trees))
    if question.known.annotated or len(question.chain) > 1:
        return has_number and has_letter and (is_bound or not question.known.annotated)
    if is_bound:
        left, right = map(free_keys, trees)
        is_named = any(tree.op == "symbol" and tree.text not in left & right for tree in trees)
        return has_number or is_named or not question.is_asserted
    return has_number and (has_letter or not question.is_asserted)


def is_rounded(question: Question, posed: Posed, finding: Finding) -> bool:
    """Whether an equation holds to the decimals shown."""
    numbers = [part.text for tree in question.relation.trees for part in tree.walk() if part.op == "number"]
    decimals = [len(number.partition(".")[2]) for number in numbers if "." in number]
    if not decimals or posed.claim.op != "eq" or not posed.sides[0].sort.scalar:
        return False
    close = magnitude(posed.sides[0] - posed.sides[1]) < Fraction(1, 10 ** max(decimals))
    return judge(Statement(close), finding.instance).ruling is not Ruling.FAILS


def with_positive_letters(posed: Posed) -> Posed:
    """A step that fails only where a letter is negative or zero more often lacks a hypothesis than holds a slip."""
    bounded = frozenset[Term]().union(*(premise.term.free for premise in posed.premises if len(premise.term.free) == 1))
    operands = {arg for part in posed.claim.subterms() if part.op not in ("apply", "tuple") for arg in part.args}
    names = sorted((name for name in operands - bounded if name.op == "var" and name.sort == REAL), key=text)
    return posed.under([*posed.premises, *(Premise(name > 0, unstated=text(name > 0)) for name in names)])


class Mender:
    """The search for one small edit that makes a step hold, without making it trivial."""

    def __init__(
        self,
        question: Question,
        stages: list[Posed],
        witnesses: list[Instance],
        *,
        is_partial: bool = False,
        abstraction: Abstraction | None = None,
    ) -> None:
        """The step fails at each witness, where the hypotheses of the last stage hold: all, unless it `is_partial`.

        With an `abstraction`, the witnesses are instances of that.
        """
        self.question, self.stages, self.posed, self.is_partial = question, stages, stages[-1], is_partial
        self.witnesses, self.tried, self.stage = witnesses, 0, self.posed
        self.seen_as = abstraction.posed if abstraction else lambda posed: posed
        self.written, self.seen = Attempt(self.posed), self.seen_as(self.posed)
        self.blind = Allowance(None, _BLIND_WORK * self.written.work_factor)

    def find(self) -> Mend | None:
        """A bound that is turned round may take all the work, if it has few instances, so it has a share of its own."""
        sign, turned = self.question.relation.sign.text, self.witnesses and len(self.posed.sides) == 2
        signs = _TURNED.get(sign, ())[: 1 + self.question.known.annotated] if turned else ()
        is_turnable = bool(signs) and not _is_likely_a_condition(self.question)
        return (self._first(self._signed(*signs)) if is_turnable else None) or self._first(self._candidates())

    def _signed(self, *signs: str) -> Iterator[tuple[Relation, Change]]:
        relation, sign = self.question.relation, self.question.relation.sign
        for other in signs:
            yield relation._replace(sign=replace(sign, text=other)), Change((), sign, f"write {other} for {sign.text}")

    def _first(self, candidates: Iterator[tuple[Relation, Change]]) -> Mend | None:
        with giving_up_within(_WORK * self.written.blind_factor):
            for relation, change, edited in self._likeliest_first(islice(candidates, MAX_EDITS)):
                if self.tried >= MAX_TRIED:
                    break
                if evidence := (self._evidence if self.witnesses else self._blind_evidence)(relation, change, edited):
                    return Mend(change.at, change.advice, relation.written, evidence, self.stage)
        return None

    def _likeliest_first(
        self, candidates: Iterator[tuple[Relation, Change]]
    ) -> Iterator[tuple[Relation, Change, Posed]]:
        """The edits that can be read. Those that need no earlier step come first; with no witness, those of algebra."""
        later: list[tuple[Relation, Change, Posed]] = []
        for relation, change in sorted(candidates, key=_loosening) if self.written.has_rare_instances else candidates:
            spend()
            if not (self.witnesses or self._is_near) and len(later) == _BLIND_EDITS:
                break
            edited = None if relation.error else self.posed.reread(relation)
            if edited is None or not self._says_as_much(relation, edited, change):
                continue
            if self.witnesses and not self._survives(edited):
                continue
            if _stands_alone(self.seen_as(edited)) if self.witnesses else self._cancels(edited):
                yield relation, change, edited
            elif self.witnesses or not change.is_swap:
                later.append((relation, change, edited))
        yield from later

    def _candidates(self) -> Iterator[tuple[Relation, Change]]:
        relation, sign = self.question.relation, self.question.relation.sign
        if all(map(is_optimiser, relation.trees)) and self.witnesses:
            yield from ((relation._replace(right=side_of(c.atoms)), c) for c in reversals(relation.right.atoms))
        if len(self.posed.sides) != 2 or sign.kind not in ("relation", "arrow"):
            return
        is_bound = sign.text in _TURNED
        if _is_likely_a_condition(self.question):
            return
        is_firm = bool(self.witnesses) and not self.is_partial
        may_cancel = _lonely(self.seen) <= is_bound and not _is_in_other_letters(self.seen)
        if (self.witnesses or not is_bound) and may_cancel:
            has_matrices = any(part.sort.kind == "matrix" for part in self.posed.claim.subterms())
            hidden = {name for tree in relation.trees for name in self.question.known.unfolded(tree)}
            sizes = sorted(
                name.data[0] for name in self.posed.claim.free if name.sort == INT and name.data[0] in hidden
            )
            stock = stock_of((*relation.right.atoms, *relation.left.atoms), sizes, has_matrices=has_matrices)
            parsed = partial(side_of, condition=sign.kind == "arrow")
            before = next((link for link in self.question.chain if link.right is relation.left), None)
            if not (before and _is_bridged(self.posed, before, relation, self.posed.sides[0])):
                for change in changes(relation.right.atoms, stock):
                    yield relation._replace(right=parsed(change.atoms)), change
                yield from self._solved()
            # An edit of what an implication supposes may make it hold by never applying.
            is_kept = self.posed.claim.op == "implies" or before and self.is_partial  # the step before had its turn
            is_kept = is_kept or self.question.may_define and can_define(self.question.known, *relation.trees)
            for change in () if is_kept else changes(relation.left.atoms, stock):
                yield relation._replace(left=parsed(change.atoms)), change
        # Otherwise an equation that holds as a bound is more often its case of equality, under a hypothesis.
        if (
            sign.text == "="
            and self.question.known.annotated
            and not self.posed.caveats
            and is_firm
            and self.posed.sides[0].sort.scalar
        ):
            yield from self._signed("\\le", "\\ge")

    def _gap(self, relation: Relation) -> Fraction | None:
        edited = self.posed.reread(relation)
        if edited is None or (edited := self.seen_as(edited)).claim.free != self.seen.claim.free:
            return None
        found = judge(Statement(edited.claim), self.witnesses[0], steps=STEPS).sides
        return fraction(found[0] - found[1]) if found and type(found[0]) is type(found[1]) is fmpq else None

    def _solved(self) -> Iterator[tuple[Relation, Change]]:
        """Each whole number of an equation, replaced by the one that makes it hold at the first witness."""
        relation = self.question.relation
        error = self._gap(relation) if self.witnesses and relation.sign.text == "=" else None
        for at, atom in enumerate(relation.right.atoms if error else ()):
            if atom.kind != "number" or not atom.text.isdigit() or atom.scripted:
                continue

            def having(value: Fraction | int, at: int = at) -> Relation:
                side = relation.right.atoms
                return relation._replace(right=side_of((*side[:at], numeral(value), *side[at + 1 :])))

            moved = self._gap(having(int(atom.text) + 1))
            if error and moved is not None and moved != error:
                value = int(atom.text) + error / (error - moved)
                if value.denominator == 1 and 0 < value < 10 * (int(atom.text) + 1):
                    yield having(value), Change((), atom, f"write {value} for {atom.text}")

    def _survives(self, edited: Posed) -> bool:
        claim = self.seen_as(edited).claim
        rulings = (judge(Statement(claim), witness, steps=STEPS).ruling for witness in self.witnesses)
        return claim.free == self.seen.claim.free and not any(r in (Ruling.FAILS, Ruling.UNDEFINED) for r in rulings)

    def _evidence(self, relation: Relation, change: Change, edited: Posed) -> str:
        if not self._survives(edited):
            return ""
        attempt = Attempt(self.seen_as(edited))
        if found := attempt.failure(1):
            self.witnesses.append(found.instance)
            return ""
        if not self._is_telling(attempt, change):
            return ""
        self.tried += 1
        others = {Attempt(other): stage for stage in self.stages[:-1] if (other := stage.reread(relation))}
        for proved, proof in _first_proof([*others, attempt]):
            stage = others.get(proved, self.posed)
            if is_vacuous(proof) or self.is_partial and _is_needless(proof, stage):
                return ""
            self.stage = stage
            return "is proved"
        if any(part.op == "prob" for part in attempt.given.claim.subterms()) and attempt.look_up(0):
            return "is proved"
        if edited.claim.op == "eq" and not attempt.failure(2) and attempt.search.passed >= 20:
            return f"holds in the {attempt.search.passed} instances tried"
        return ""

    def _is_telling(self, trial: Attempt, change: Change) -> bool:
        """Many an edit makes a bound hold by loosening it. If hypotheses were left out, it must be attained."""
        claim = trial.given.claim
        if self.is_partial and claim.op == "eq" and _is_averaged_out(change.at, self.posed):
            return False
        if claim.op not in ORDERS or not trial.given.sides[0].sort.scalar:
            return True
        if change.at is self.question.relation.sign:  # a ≥ b may well come after a ≤ b
            return not (self.is_partial and any({*p.term.args} == {*claim.args} for p in trial.given.premises))
        if self.is_partial:
            return not _is_slack(trial) and _is_attained(trial.given)
        can_tell = not trial.has_rare_instances or trial.search.passed > 2
        return self.question.known.annotated or not (can_tell and _is_slack(trial))

    def _blind_evidence(self, relation: Relation, change: Change, edited: Posed) -> str:
        """With no witness to rule it out. Algebra is asked about every edit, and the provers about the first few."""
        may_hold = self._cancels(edited)
        if not may_hold and self.blind.work:
            with self.blind.share(0.7 if self.blind.work > 500 else 1):
                may_hold = bool(self._context.holds(edited.claim))
        proof = Attempt(edited).prove(0) if may_hold else None
        return "is proved" * bool(proof and not is_vacuous(proof))

    def _cancels(self, edited: Posed) -> bool:
        return self._is_near and expand(edited.sides[0]) == expand(edited.sides[1])

    @cached_property
    def _is_near(self) -> bool:
        """Whether its sides have a term in common."""
        if not all(side.sort.scalar or side.sort.shape for side in self.posed.sides):
            return False
        left, right = self.posed.sides
        return not expand(left).keys().isdisjoint(expand(right)) or not {*wholes(left)}.isdisjoint(wholes(right))

    @cached_property
    def _context(self) -> Context:
        """Shared by the edits, which have most of their terms in common."""
        return start(self.written.posed.statement.assumptions)

    def _says_as_much(self, relation: Relation, edited: Posed, change: Change) -> bool:
        """An edit may not make the sides the same, nor do away with a letter, as an unread hypothesis might."""
        if _is_same(*relation.trees) or edited.claim.free != self.posed.claim.free or edited.claim == self.posed.claim:
            return False
        if not edited.sides:
            return True
        may_substitute = change.is_swap or can_define(self.question.known, *self.question.relation.trees)
        if may_substitute and edited.sides[0] == edited.sides[1]:
            return False  # it may put in a value that was given in words, or define its letter anew
        if self.question.may_define and len({frozenset(_occurrences(side, {}).items()) for side in edited.sides}) == 1:
            return False  # a variant of the old definition
        before, after = self.question.relation.trees, relation.trees
        if any(free_keys(new) and not free_keys(old) for old, new in zip(before, after, strict=True)):
            return False
        if edited.claim.op in ORDERS and len(atoms(gap(edited.claim))) < len(atoms(gap(self.posed.claim))):
            return False  # it cancels a term, instead of bounding it
        turns_a_matrix = "transpose" in change.advice and is_capital(change.at.text)
        if turns_a_matrix and any(name == change.at.text for name, _ in unread_about(self.posed)):
            return False  # the words may make it symmetric
        if _idle_binders(edited.claim) > _idle_binders(self.posed.claim):
            return False
        if not change.is_swap:
            return True
        had, has = ({part for part in whole_subterms(p.claim) if part.op == "apply"} for p in (self.posed, edited))
        return not has < had or edited.claim.op == "eq" and not any(name.random for name in edited.claim.free)


def _is_needless(proof: Proof, written: Posed) -> bool:
    """Whether the premises that prove the edited step prove it as written too, for positive letters."""
    return bool(Attempt(with_positive_letters(written.under(proof.posed.premises))).prove(max(proof.depth, 0)))


def _is_averaged_out(letter: Atom, posed: Posed) -> bool:
    """Whether it is a random letter of one side only, so that the step turns on its law, as symmetrisation does."""
    name = variable_name(letter.text)
    return sum(any(v.random and v.data[0] == name for v in side.free) for side in posed.sides) == 1


def _stands_alone(edited: Posed) -> bool:
    """Earlier steps may leave only instances at which many a wrong edit holds."""
    stated = [premise for premise in edited.premises if not premise.is_claimed]
    return len(stated) == len(edited.premises) or not Attempt(edited.under(stated)).failure(1)


def _first_proof(attempts: list[Attempt]) -> list[tuple[Attempt, Proof]]:
    """Where instances are rare, many a false edit is put to the provers, and none may take the work of the rest."""
    with giving_up_within(_EDIT_WORK * attempts[-1].work_factor) if attempts[-1].has_rare_instances else nullcontext():
        return list(islice(proofs(attempts), 1))
    return []


def _loosening(edit: tuple[Relation, Change]) -> int:
    """A sign or a power more often makes a bound slack than a factor does, and a few instances cannot show that."""
    advice = edit[1].advice
    return (
        0
        if re.search(r"factor (\d|\\frac\{1\}\{2)|write (\d|\\[lg]e)", advice)
        else 1
        if re.search(r"\bsign\b|write [-+] ", advice)
        else 2
    )


def _is_slack(attempt: Attempt) -> bool:
    """Whether one number parts the sides of a bound at every instance, as 1 parts a probability from exp(t²)."""
    claim = attempt.given.claim
    low, high = claim.args if claim.op in ("le", "lt") else claim.args[::-1]
    found = (judge(Statement(high < low), instance, steps=STEPS).sides for instance in attempt.search.instances)
    pairs = [[enclosure(side) for side in sides] for sides in found if sides]
    return not any(lower > upper for _, lower in pairs for upper, _ in pairs)


def _is_attained(bound: Posed) -> bool:
    """Whether its sides can be equal, and not 0."""
    low, high = bound.sides
    return bool(Attempt(replace(bound, claim=~eq(low, high) | eq(low, 0))).failure(1))


def _idle_binders(claim: Term) -> int:
    """How many sums, suprema and the like run over a variable that their terms do not have."""
    return sum(part.op == "lambda" and not part.args[0].loose for part in claim.subterms())


def _is_same(left: Node, right: Node) -> bool:
    return _without_brackets(left) == _without_brackets(right)


def _without_brackets(tree: Node) -> Node:
    if tree.op == "bracket" and len(tree.args) == 1:
        return _without_brackets(tree.args[0])
    return tree._replace(args=tuple(_without_brackets(arg) for arg in tree.args if arg.op != "times"))


def transpositions(question: Question) -> Iterator[tuple[Relation, Change]]:
    """Those with which the step can be read under all that is known."""
    relation = question.relation
    for name in ("right", "left") if relation.sign.kind == "relation" else ():
        for change in islice(transposed(getattr(relation, name).atoms), 40):
            side = side_of(change.atoms)
            edited = relation._replace(right=side) if name == "right" else relation._replace(left=side)
            if not (side.error or read_as_best(replace(question, relation=edited, chain=()), question.known)[0].error):
                yield edited, change


def undone(question: Question, posed: Posed) -> str:
    """The evidence of a next step that undoes the difference, so that only the side between them is off."""
    following = next((link for link in question.chain if link.left is question.relation.right), None)
    is_undone = (
        following
        and len(posed.sides) == 2
        and not _lonely(posed)
        and _is_bridged(posed, question.relation, following, posed.sides[1])
    )
    return "the sides before and after this one are proved equal" * bool(is_undone)


def _is_bridged(posed: Posed, first: Relation, second: Relation, middle: Term) -> bool:
    """Whether the outer sides of two equations in a chain are equal."""
    if first.error or second.error or not first.sign.text == second.sign.text == "=":
        return False
    bridge = first._replace(right=second.right)
    across = posed.reread(bridge)
    if across is None or _is_same(*bridge.trees) or middle.free - across.claim.free:
        return False
    attempt = Attempt(across.under(premise for premise in across.premises if not premise.is_claimed))
    return not attempt.failure(0) and bool(attempt.prove(1))
