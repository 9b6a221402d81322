"""What a sentence asserts: where its cases part, which formula is its conclusion, and which it only mentions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..source.tokens import written
from .moods import Mood, concludes, mood_of
from .sentences import Sentence

PREMISE = re.compile(r"\s*(?:If|For|When|Whenever)\b")
_IF = re.compile(r"\b(?:if|when|otherwise)\b", re.IGNORECASE)
_OTHERWISE = re.compile(r"\b(?:otherwise|or else|whereas)\b", re.IGNORECASE)
_NEXT_CASE = re.compile(r"(?:;|\b(?:and|but|while))\s+(?:if|when)\b")
_BESIDE = re.compile(r"\s*(?:;|,?\s*(?:and|but|while))\s*")

_DENIED = re.compile(
    r"""(?:\b(?:not|never|false|no\ longer|without(?!\ loss))|n't)(?:\ [\w-]+){0,4}\ ?$
    |\b(?:unless|whether|except(?:\ \w+)?|one\ of|(?:probability|chance|event)(?:\ that|\ of)?)\ ?$
    |\b(?:want|wish|goal|aim)(?:\ is)?(?:\ to\ (?:have|get|ensure))?(?:\ that)?\ ?$
    |\ufffc[^\ufffc,;]{0,30},?\ or(?:\ that|\ if)?\ ?$""",
    re.VERBOSE | re.IGNORECASE,
)
_LIMITED = re.compile(
    r"""\s*(?:if\b|when\b|whenever\b|unless\b|on\ average|with\ (?:\w+\ )?probability(?!\ one|\ 1\b)
    |for\ (?:at\ least|most|infinitely|(?:all\ |every\ )?(?:even|odd|large|sufficiently)))""",
    re.VERBOSE,
)
_OR = re.compile(r"[\s,]*(?:(?:is|be|are)(?: [\w-]+){1,3},? )?or(?: that| if)?\s*")
_EARLIER_IN_LIST = re.compile(r"(?:\ufffc,? ?){1,12}and(?: that)?$")


def alternatives(sentence: Sentence) -> Iterator[Sentence]:
    """Each case of "if A then B, and if C then D" or "B if A, and D if C" as a sentence of its own."""
    words, start = sentence.words, 0
    for at in range(1, len(sentence.parts)):
        if not any(map(_IF.search, words[start:at])):
            continue
        is_concluded = any(concludes(link) or link.strip() == "," for link in words[start + 1 : at + 1])
        is_beside = _BESIDE.fullmatch(words[at]) and all(_IF.match(words[k + 1].strip(" ,")) for k in (start, at))
        if is_beside or _OTHERWISE.search(words[at]) or is_concluded and _NEXT_CASE.search(words[at]):
            yield Sentence([*words[start:at], ""], sentence.parts[start:at])
            start = at
    yield Sentence(words[start:], sentence.parts[start:])


def mood_at(sentence: Sentence, at: int) -> Mood:
    """In "If A, B." and "For all x, B.", B is the conclusion, and no further hypothesis."""
    before = sentence.before(at)
    mood = mood_of(before, display=sentence.parts[at].kind == "display")
    stops = sentence.words[-1].strip() == "." or written(sentence.parts[at].tokens).endswith(".")
    is_last = 0 < at == len(sentence.parts) - 1 and stops and sentence.words[at].strip() == ","
    is_premised = PREMISE.match(before) and mood.cue in ("case", "each") and not concludes(before)
    return Mood("claim", words=before) if is_last and is_premised and mood.assumed else mood


def is_asserted(sentence: Sentence, at: int) -> bool:
    """Whether a formula is said to hold, and not denied, asked, wished for, limited, or offered as one of two."""
    after, is_last = sentence.words[at + 1], at + 1 == len(sentence.parts)
    if sentence.parts[at].kind == "inline" and (_LIMITED.match(after) or is_last and after.rstrip().endswith("?")):
        return False
    if not is_last and _OR.fullmatch(after) or _is_of_one_index(sentence, at):
        return False
    return not _DENIED.search(_EARLIER_IN_LIST.sub("", sentence.before(at)[-200:]))


def _is_of_one_index(sentence: Sentence, at: int) -> bool:
    """As in "there is an i such that x_i > 0", where x_i > 0 alone would be taken for every i."""
    words, indices = sentence.words[at].rstrip(), re.findall(r"_\{?([i-l])\b", written(sentence.parts[at].tokens))
    if not indices:
        return False
    is_chosen = bool(at) and written(sentence.parts[at - 1].tokens).partition("\\in")[0].strip() in indices
    is_chosen = is_chosen and not re.search(r"\b(?:all|every|each|any)\s*$", sentence.words[at - 1])
    return is_chosen and words.endswith(("such that", "with")) or bool(re.search(r"(?<!for )\bsome$", words))
