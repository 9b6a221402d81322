"""Where to look for a slip: with all of a step's context if it fails there, and else with less."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...kernel.binding import apply
from ...kernel.build import eq, forall
from ...kernel.signature import ORDERS
from ...kernel.terms import REAL, Term
from ...parsing.meaning.facts import TWO_VALUED, variable_name
from ...refuters import Finding
from ..context.steps import Question
from .abstraction import Abstraction, has_hard_terms, is_of_unknown_function
from .faults import idle_extremum
from .posing import Posed, Premise, unread_about, usual_ranges
from .proving import Attempt
from .slips import Mend, Mender, undone, with_positive_letters

_LABELS = ("y", "z", "Y", "Z")


class Slip(NamedTuple):
    evidence: str
    mend: Mend | None = None
    finding: Finding | None = None  # at which it fails as written, in the context shown
    shown: Posed | None = None


def find_slip(question: Question, attempts: list[Attempt], finding: Finding | None, *, is_sure: bool) -> Slip | None:
    """`attempts` go from the least context to the most, with which it fails at any finding."""
    whole = attempts[-1].given
    if any(fact.origin == "comment" for _, fact in unread_about(whole)):
        return None
    if _is_misread(whole):
        attempts, finding = [other for other in attempts if not _is_misread(other.given)], None
        if not attempts or attempts[-1].given.claim == whole.claim:
            return None
    if not question.known.annotated and (slip := _above_one(question, attempts[-1])):
        return slip
    if not is_sure and _is_a_matter_of_signs(attempts[0].given):
        return None
    if finding is None:
        slip = _with_less(question, attempts)
    elif evidence := idle_extremum(question):
        return Slip(evidence, finding=finding)
    else:
        slip = _with_all(question, attempts, finding, is_sure=is_sure)
    is_power = slip and (not slip.mend or re.search(r"\^|power|square", slip.mend.advice))
    return None if slip and is_power and not is_sure and _holds_of_labels(slip.shown or whole) else slip


def find_hidden_slip(question: Question, least: Posed) -> Slip | None:
    """In a step that holds wherever it was tried, perhaps only because its unknown functions were constant there."""
    abstraction = Abstraction.as_written(least)
    if _is_misread(least) or not all(map(is_of_unknown_function, abstraction.values)):
        return None
    mend = _in_the_abstract(question, least, abstraction)
    return mend and _mended(mend)


def _is_a_matter_of_signs(posed: Posed) -> bool:
    """Whether it is a bound that holds if its letters, means and unknown values are positive, as losses are."""
    if posed.claim.op not in ORDERS:
        return False
    lenient = Attempt(with_positive_letters(Abstraction.as_written(posed).posed(posed)))
    return not lenient.failure(0) and bool(lenient.search.passed and lenient.prove(0))


def _is_misread(posed: Posed) -> bool:
    own = any(caveat.has_rival for caveat in posed.trace.caveats)
    return own or any(caveat.has_rival and caveat.routine for caveat in posed.caveats)


def _mended(mend: Mend, finding: Finding | None = None, shown: Posed | None = None) -> Slip:
    return Slip(f"with that edit it {mend.evidence}", mend, finding, shown or mend.stage)


def _with_all(question: Question, attempts: list[Attempt], finding: Finding, *, is_sure: bool) -> Slip | None:
    stages = [attempt.given for attempt in attempts]
    lenient = Attempt(with_positive_letters(stages[-1]))
    if not is_sure and lenient.given.premises != stages[-1].premises:
        if (narrower := lenient.failure(1 + lenient.has_rare_instances)) is None and lenient.search.passed:
            return None
        finding = narrower or finding
    if mend := Mender(question, stages, [finding.instance]).find():
        # The least context in which the edit holds is the easiest in which to see the slip.
        if is_sure or mend.stage is stages[-1]:
            return _mended(mend, finding, stages[-1])
        return _mended(mend, Attempt(mend.stage).failure(1))
    evidence = undone(question, stages[-1])
    return Slip(evidence, finding=finding) if evidence else None


def _with_less(question: Question, attempts: list[Attempt]) -> Slip | None:
    """Hypotheses may leave few instances or none, and a slip in an identity shows without them."""
    stages, finding = _failing(attempts)
    has_failed = bool(finding)
    if finding and _holds_if_positive(stages[-1]):
        finding = None
    if finding and (mend := Mender(question, stages, [finding.instance], is_partial=True).find()):
        return _mended(mend, finding if mend.stage is stages[-1] else Attempt(mend.stage).failure(1))
    if mend := next(filter(None, _without_instances(question, attempts, has_failed=has_failed)), None):
        return _mended(mend)
    evidence = undone(question, stages[-1]) if finding else ""
    return Slip(evidence, finding=finding) if evidence else None


def _holds_if_positive(posed: Posed) -> bool:
    lenient = Attempt(with_positive_letters(posed))
    return lenient.given.premises != posed.premises and not lenient.failure(1) and bool(lenient.search.passed)


def _failing(attempts: list[Attempt]) -> tuple[list[Posed], Finding | None]:
    stages = [attempt.given for attempt in attempts]
    for at, attempt in reversed(list(enumerate(attempts))):
        if finding := attempt.failure(1):
            return stages[: at + 1], finding
    bare = Attempt(_with_bounds_alone(stages[0]))
    is_less = bare.given.statement != stages[0].statement
    return ([bare.given], bare.failure(1)) if is_less and bare.failure(1) else (stages, None)


def _without_instances(question: Question, attempts: list[Attempt], *, has_failed: bool) -> Iterator[Mend | None]:
    stages = [attempt.given for attempt in attempts]
    folded = (stage for stage in stages if stage.claim == stages[0].claim)
    fullest = max(folded, key=lambda stage: len(stage.premises))
    yield _in_the_abstract(question, fullest, Abstraction.as_written(fullest))
    if stages[-1].claim != fullest.claim:
        yield _in_the_abstract(question, stages[-1], Abstraction.as_written(stages[-1]))
    least = next((attempt for attempt in attempts if has_hard_terms(attempt.given.claim)), None)
    if least and attempts[-1].search.passed < 2:
        yield _in_the_abstract(question, least.given, Abstraction.worked_out(least))
    if not has_failed:
        yield Mender(question, [_with_bounds_alone(stages[0])], []).find()
    if _is_rewritten(stages[-1]):
        yield Mender(question, stages, []).find()


def _in_the_abstract(question: Question, stage: Posed, abstraction: Abstraction) -> Mend | None:
    """Not for what may be a new definition, which differs from the last by a small edit as a matter of course."""
    if question.may_define or not abstraction.values:
        return None
    finding = Attempt(with_positive_letters(abstraction.posed(stage))).failure(1)  # as many a mean or sum is
    if finding is None:
        return None
    return Mender(question, [stage], [finding.instance], is_partial=True, abstraction=abstraction).find()


def _with_bounds_alone(posed: Posed) -> Posed:
    bounded = posed.under(
        premise for premise in posed.premises if len(premise.term.free) == 1 and premise.term.depth < 4
    )
    return bounded.under([*bounded.premises, *usual_ranges(bounded)])


def _is_rewritten(posed: Posed) -> bool:
    """Whether a hypothesis gives the value of one of its terms."""
    parts = {part for part in posed.claim.subterms() if part.args}
    return any(premise.term.op == "eq" and premise.term.args[0] in parts for premise in posed.premises)


def _above_one(question: Question, last: Attempt) -> Slip | None:
    """A probability that is said to equal a bound on it, which can exceed 1."""
    posed, relation = last.given, question.relation
    if relation.sign.text != "=" or len(posed.sides) != 2 or posed.sides[0].op != "prob":
        return None
    bound = posed.sides[1]
    if any(name.random for name in bound.free):
        return None
    fixed = posed.under(premise for premise in posed.premises if not any(name.random for name in premise.term.free))
    if not Attempt(with_positive_letters(replace(fixed, claim=bound <= 1, sides=()))).failure(1):
        return None
    weaker = relation._replace(sign=replace(relation.sign, text="\\le"))
    edited = posed.reread(weaker)
    if edited is None or not (any(map((attempt := Attempt(edited)).prove, range(3))) or attempt.look_up(0)):
        return None
    # P(U ≤ t) = t lacks only its range.
    within = Attempt(
        with_positive_letters(posed.under([*posed.premises, Premise(bound < 1, unstated="it is below 1")]))
    )
    if not (within.failure(1) or within.failure(2)):
        return None
    return _mended(Mend(relation.sign, "write \\le for =", weaker.written, "is proved", posed))


def _holds_of_labels(posed: Posed) -> bool:
    """Whether the text speaks of binary values, and the step holds if its labels are 0 or 1, or else ±1."""
    if TWO_VALUED not in posed.known.conventions:
        return False
    names = {*_LABELS, *(variable_name(fact.name) for _, fact in unread_about(posed))}
    labels = [name for name in posed.claim.free if name.data[0] in names and REAL in (name.sort, *name.sort.parts[1:])]
    for label in sorted(labels, key=lambda name: name.data[0]):
        for low in (0, -1):
            trial = Attempt(posed.under([*posed.premises, Premise(_either(label, low), unstated="it is a label")]))
            if not trial.failure(1) and trial.search.passed > 1:
                return True
    return False


def _either(label: Term, low: int) -> Term:
    if label.sort.kind == "function":
        return forall(label.sort.parts[0], lambda i: _either(apply(label, i), low), "i")
    return eq(label, low) | eq(label, 1)
