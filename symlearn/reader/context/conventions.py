"""What a text says that no one letter carries: the order of eigenvalues, the half in μ‖x − y‖²/2, labels."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...parsing.meaning.facts import FALLING, RISING, SIGNS, TWO_VALUED, UNHALVED
from ...parsing.source.tokens import written
from .sentences import Sentence

_FIRST_TWO = r"\\lambda_\{{?[01]\}}?(?:\([^()]*\))? ?(?:{})(?:slant)? ?(?:\\lambda_\{{?\d|\\\w?dots|\.\.\.)"
_ORDERS = {
    RISING: (r"(?<!non-)\b(?:increasing|ascending)|non-?decreasing|(?:th|second|nd)[ -]smallest", r"<|\\leq?"),
    FALLING: (r"(?<!non-)\b(?:decreasing|descending)|non-?increasing|(?:th|second|nd)[ -]largest", r">|\\geq?"),
}
_DEFINED = re.compile(r"\b(strongly[ -]convex|smooth)\b[^.;]{0,60}?\b(?:if|iff|when|means?|i\.e|that is)\b")
_TWO_VALUES = re.compile(r"\b(?:binary|boolean|bernoulli|indicators?|(?:0|zero)(?: or |[/-])(?:1|one))\b", re.I)
_SQUARE = re.compile(r"(?:\||Vert|\)|\})(?:_\{?2\}?)?\^\{?2")


def stated_in(sentence: Sentence) -> Iterator[str]:
    words = sentence.before(len(sentence.parts))
    is_spectral = "eigenvalue" in words.lower()
    source = " ".join(written(part.tokens) for part in sentence.parts)
    for order, (said, sign) in _ORDERS.items():
        chain = re.search(_FIRST_TWO.format(sign), source)
        if is_spectral and (chain or re.search(said, words)) or chain and re.search(r"dots|\.\.\.", source):
            yield order
    if _TWO_VALUES.search(words):
        yield TWO_VALUED
    if "Rademacher" in words:
        yield SIGNS
    defined = _DEFINED.search(words)
    if defined and _SQUARE.search(source) and not re.search(r"2|0\.5", re.sub(r"[_^]\{?2", "", source)):
        yield f"{UNHALVED} {re.sub('[ -]', '_', defined[1])}"
