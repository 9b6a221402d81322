"""Words that tie a random variable to a list of others: "an independent copy of", "a function of"."""

from __future__ import annotations

import re

from ...parsing.meaning.facts import Knowledge, index_letters
from ...parsing.meaning.sorts import is_capital
from ...parsing.syntax.conditions import families
from ...parsing.syntax.progressions import DOTS, apart
from ...parsing.syntax.tree import Node, key, tree

_IS = r"(?:be|is|are|denotes?) "
_COPY = re.compile(_IS + r"(?:an? )?(?:independent|i\.?i\.?d\.?) cop(?:y|ies) of")
_GHOST = re.compile(_IS + r"(?:an?|the) (?:independent |second )?[`'\"“]*ghost[`'\"”]* sample(?: ?[.,;]|$)")
_FUNCTION = re.compile(r"is an? (?:measurable |deterministic )?function of")
# After these the list is over, and nothing takes back what was said.
_ENDS = re.compile(r"(?:only|alone)?[ ,]*(?:$|[.;:)]|(?:and )?(?:so|then|hence|thus|therefore|we|it|let|that)\b)")


def tie(subject: Node, after: str, listed: list[Node], ending: str, known: Knowledge) -> Node | None:
    """`after` stands between the subject and the formulas listed, and `ending` after those."""
    original = subject.args[0] if subject.op == "prime" and index_letters(subject) else None
    if original and _GHOST.match(after) and known.about(key(original), "random"):
        return tree("is", subject, original, text="copy")
    if not (key(subject) and listed and _ENDS.match(ending)):
        return None
    if _COPY.fullmatch(after) and len(models := families(listed)) == 1 and key(models[0]):
        if index_letters(models[0]) == index_letters(subject):
            return tree("is", subject, models[0], text="copy")
        is_sample = original and "copy" in after and known.about(key(original), "random")
        return tree("is", subject, original, text="copy") if original and is_sample else None
    may_be_random = known.about(key(subject), "random") or is_capital(key(subject))
    are_random = all(part == DOTS or known.about(key(part), "random") for part in apart(listed))
    if _FUNCTION.fullmatch(after) and may_be_random and are_random and not known.about(key(subject), "function"):
        return tree("is", subject, *listed, text="determined")
    return None
