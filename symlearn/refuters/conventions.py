"""Where a counterexample may surprise someone who knows SymPy."""

from ..exact import Ruling, judge
from ..kernel.statement import Statement
from ..render.text import text
from .finding import Finding

_EMPTY = {"sum": "0, where SymPy would negate it", "product": "1, where SymPy would invert it"}


def reversed_range(finding: Finding) -> str:
    """A sentence, if a sum or product runs backwards at the instance. From n to n − 1, SymPy has it empty too."""
    statement = finding.statement
    for part in (part for term in (statement.claim, *statement.given) for part in term.subterms()):
        if part.op not in _EMPTY or any(end.loose or end.random for end in part.args[1:]):
            continue
        _, low, high = part.args
        if judge(Statement(high + 1 < low), finding.instance).ruling is Ruling.HOLDS:
            return f"The {part.op} from {text(low)} to {text(high)} runs backwards here, so it is {_EMPTY[part.op]}"
    return ""
