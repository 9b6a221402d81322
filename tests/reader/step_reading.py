"""What a step of a document is read as, before any search."""

from symlearn.reader.deciding.posing import fitting, posed_from
from symlearn.render.text import text


def posed(step):
    """With all of its context, or None if it is no claim or cannot be read."""
    is_claim = step.question and step.question.role == "claim"
    return posed_from(step.question, *fitting(step.question)[:3]) if is_claim else None


def certain(step):
    """The hypotheses that `proved` may rest on."""
    return [premise.term for premise in posed(step).premises if premise.is_certain]


def given(step):
    return sorted({*map(text, certain(step))})
