"""Whether a step that fails at an instance is wrong, or may have been meant in another way."""

from __future__ import annotations

from ..kernel.terms import INT
from ..parsing.meaning.facts import variable_name
from ..parsing.syntax.tree import spelled
from ..provers.algebra import operators
from ..reader.context.steps import Question, Step
from ..reader.deciding.posing import Posed
from ..reader.deciding.slips import is_rounded, looks_like_a_condition
from ..refuters import Finding
from .answers import Answer
from .results import Results

_OF_A_LAW = {"expect", "prob", "variance", "covariance"}


def excuse(results: Results, step: Step, question: Question, posed: Posed, finding: Finding) -> str:
    """Empty if there is none. A reason that the student gives is none: the problem says what may be assumed."""
    answer = results.answer
    if question.hedge or question.is_doubted and not question.is_asserted:
        return question.hedge or "the text does not claim it"
    for caveat in (caveat for caveat in posed.caveats if caveat.has_rival or not caveat.routine):
        return caveat.reason
    if posed.trace.opaque:
        return "a part of it is not understood"
    if is_rounded(question, posed, finding):
        return "it holds to the decimals shown"
    for fact in (fact for fact in answer.problem.remarks if fact.name in posed.trace.names):
        return f"the problem says more of {spelled(fact.name)} than was read"
    if supposed := answer.wording.supposition(step):
        return f"'{supposed}' may assume more than was read"
    is_named = answer.wording.relates(step) and len(question.chain) == 1 and not operators(posed.claim) & _OF_A_LAW
    is_condition = is_named or _may_be_a_condition(answer, question, posed)
    return _of_own_letters(results, posed) or "it may be a condition, and no claim" * is_condition


def _of_own_letters(results: Results, posed: Posed) -> str:
    answer = results.answer
    known, chosen = posed.known, {name.data[0] for name, _ in answer.choices}
    free = {name.data[0]: name for name in posed.claim.free if name.sort != INT}
    for name in sorted(posed.trace.names - answer.letters):
        letter = free.get(variable_name(name))
        if letter is None or letter.data[0] in chosen:
            continue
        is_on_each_side = all(letter in side.free for side in posed.sides)
        # Of which nothing is said, and for which a step was proved in general.
        is_parameter = not known.about(name) and any(letter in result.claim.free for result in results.found)
        is_read = known.about(name, "type", "condition") or is_parameter and is_on_each_side
        if not is_read or known.about(name, "obscure"):
            return f"what {spelled(name)} stands for was not read"
        if answer.wording.solves and not is_on_each_side:
            return f"it may be meant for one value of {spelled(name)}"
    return ""


def _may_be_a_condition(answer: Answer, question: Question, posed: Posed) -> bool:
    """As the values of an example are, or an event that a sentence names, or the equation that a minimiser solves."""
    sides = [side for link in question.chain for side in link.trees]
    if not question.is_asserted and all(side.op in ("symbol", "number") for side in sides):
        return True
    if not question.is_asserted and len(question.chain) == 1:
        return posed.claim.random or not operators(posed.claim) & _OF_A_LAW and looks_like_a_condition(question, posed)
    if not answer.wording.solves or posed.claim.op != "eq" or operators(posed.claim) & _OF_A_LAW:
        return False
    is_last = question.chain[-1] == question.relation and len(posed.sides) == 2 and not posed.sides[1].free
    is_solved = is_last or posed.claim.args[0].op == "var" or looks_like_a_condition(question, posed)
    return is_solved and not _is_determined(posed)


def _is_determined(posed: Posed) -> bool:
    """Whether the problem itself gives the equation that is being solved."""
    given = (premise for premise in posed.premises if any(fact.origin == "comment" for fact in premise.facts))
    return any(premise.term.op == "eq" and posed.claim.free <= premise.term.free for premise in given)
