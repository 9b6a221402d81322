"""The words that open each part of an argument: "Case 1: …", "For k = 0, …", "Choose x with …"."""

from collections.abc import Sequence

from ...kernel.terms import Term
from ...records import Branch, Step
from ..boxes import related
from ..layout.context import Printer
from ..prose import Prose, unfolded
from .wording import enumerated, separate

_METHODS = {"induction": "by induction", "case": "by cases", "exists": "by a choice", "witness": "by a witness"}
_METHODS |= {"contradiction": "by contradiction"}


def method(step: Step) -> Prose:
    """The reason beside a line that is proved below."""
    way = _METHODS.get(step.branches[0].role)
    return [f"{way}, below" if way else "as shown below"]


def _each(p: Printer, terms: Sequence[Term]) -> Prose:
    return enumerated([[p.small(term)] for term in terms])


def opening(p: Printer, branch: Branch, number: str) -> tuple[Prose, Prose]:
    """The sentences that begin the branch, and the words that lead into its calculation. A case has a number."""
    names, conditions = _each(p, branch.names), _each(p, separate(branch.conditions))
    having = (
        "such that" if any(isinstance(run, str) and " is " in f" {run} " for run in unfolded(conditions)) else "with"
    )
    match branch.role:
        case "induction":
            return _induction(p, branch), []
        case "base":
            return [], ["For ", related(p.small(branch.names[0]), "=", p.small(branch.values[0])), ","]
        case "step":
            return ["Suppose that it holds for ", p.small(branch.names[0]), "."], ["Then"]
        case "case":
            return [f"Case {number}: suppose that ", *conditions, "."], ["Then"]
        case "otherwise":
            return [f"Case {number}: suppose that no earlier case holds."], ["Then"]
        case "cover":
            return [], ["The cases must leave nothing out:"]
        case "exists":
            return [], ["First,"]
        case "choose":
            return ["Choose ", *names, f" {having} ", *conditions, "."], ["Then"]
        case "witness":
            pairs = zip(branch.names, branch.values, strict=True)
            return ["Take ", *enumerated([[related(p.small(x), "=", p.small(value))] for x, value in pairs]), "."], [
                "Then"
            ]
        case "let":
            return ["Let ", *names, " be arbitrary", *([f", {having} ", *conditions] if conditions else []), "."], [
                "Then"
            ]
        case "contradiction":
            return ["Suppose, for a contradiction, that ", *conditions, "."], ["Then"]
    return ["Suppose that ", *conditions, "."], ["Then"]


def _induction(p: Printer, branch: Branch) -> Prose:
    (k, *varying), (low, *high) = branch.names, branch.values
    words: Prose = ["By induction on ", p.small(k)]
    words += [" from ", p.small(low), " to ", p.small(high[0])] if high else []
    words += [", for all ", *_each(p, varying), " at once"] if varying else []
    return [*words, ", we show that ", p.small(branch.conditions[0]), "."] if branch.conditions else [*words, "."]
