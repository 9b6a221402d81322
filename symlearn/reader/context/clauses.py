"""Whether a phrase is said of a letter itself and outright. Words that are not known to be harmless rule it out."""

from __future__ import annotations

import re

_RELATING = """of on in at to by for from with between over under onto into than given times plus minus whose which that
    where when if or nor not no is are be has have"""
# A word of a noun phrase, which leaves it the same thing.
WORD = rf"(?!(?:{'|'.join(_RELATING.split())})\b)[^\s\ufffc.;:]+"
_NOUN = (
    rf"(?:\b(?:the|an?|each|every|any|all|both|our|this) (?:{WORD} ){{0,6}}"
    r"|(?:function|loss|matrix|vector|point|(?:random )?variable)s? )?"
)
_OPENS = re.compile(
    rf"""(?:^|[,;:(]\ ?|(?:^|[,;:]\ |\b(?:that|then|and)\ )(?:for|given)\ |\b(?:let(?:ting)?|suppos(?:e|ing)
    |assum(?:e|ing)|provided|that|where|if|when(?:ever)?|and|but|while|then|since|because|as|so|thus|hence|therefore
    |here|now|also|fix|take|consider|choose|pick|say|recall|note|know)\ )(?-x:{_NOUN})$""",
    re.VERBOSE | re.IGNORECASE,
)
_ONE_OF_TWO = re.compile(rf"\b(?:of|between) {_NOUN}(?:\ufffc,? )+(?:and )?$", re.IGNORECASE)
_START = r"(?:^|, |\b(?:that|then|suppose|assume) )"
_ON_A_SET = re.compile(
    rf"{_START}(?:on|over|in|within) (?:the (?:\w+ )?(?:\ufffc|set|interval|event|region|ball)|\ufffc)", re.IGNORECASE
)
_RESERVED = re.compile(
    rf"""\b(?:conditional\w*|conditione?d|conditioning|neither|either|unlike|locally|on\ average|in\ expectation)\b
    |(?-x:{_START})(?:under|near|with\ (?:\w+\ )?probability(?!\ one)|given\ (?:that\ )?\ufffc)
    |\b(?:if|when(?:ever)?)\ \ufffc,?\ (?:then\ )?(?:the\ [\w -]+)?$""",
    re.VERBOSE | re.IGNORECASE,
)
# After a phrase, nothing may take it back or confine it, as the end of "increasing and concave on C" does.
_AND = rf"and\b(?! then (?!we\b|\ufffc)| (?:(?!let\b){WORD} )+(?:on|over|in|for|near|when|if|given)\b)"
_NEXT = r"then|so|such|where|which|we|let|it|its|the|there|this|that is|i\.e|hence|thus|since|because"
_COMMA = rf", ?(?:$|{_AND}|(?:{_NEXT}|for (?:all|any|each|every))\b)"
EXCHANGED = r"\b(?:vice versa|the other way)"
END = rf"(?!.*{EXCHANGED}|[^\ufffc]*\brespectively)(?=\s*(?:$|[.;:)]|{_AND}|(?<!and )(?:then|so|such)\b|{_COMMA}))"


_OPERAND = re.compile(
    rf"""(?:\b(?:minus|plus|times|twice|half|negative|log|exp|of|between|than|nor|no|neither|by|at|to|on|in|over|from)
    |\ufffc\ (?:given|(?:\w+ed\ )?with))\ (?-x:{_NOUN})$""",
    re.VERBOSE | re.IGNORECASE,
)
_ITS_PARTS = re.compile(
    rf"\b(?:entr(?:y|ies)|(?:component|coordinate|element|member|value)s?|all|each|both) of {_NOUN}$", re.IGNORECASE
)
_CONDITIONED = re.compile(r"\bcondition(?:al|ed|ing)\w* on\b|\bgiven \ufffc ?,(?![^,]*\blet\b)", re.IGNORECASE)


def is_operand(before: str, after: str) -> bool:
    """Whether the verb that follows is about something made from it: "minus f is", "the variance of X is"."""
    before = before.strip()[-200:] + " "
    is_within = _OPERAND.search(before) or _ONE_OF_TWO.search(before) and after.startswith(("is", "has"))
    return bool(is_within) and not _ITS_PARTS.search(before)


def is_in_a_condition(before: str, after: str) -> bool:
    """As after "given Z," or "conditionally on Z,". In "given Z, X and Y are", Z looks like one of the subjects."""
    is_listed = before.lower().endswith("given") and after.startswith("are")
    return is_listed or bool(_CONDITIONED.search(before))


def opens_with_a_set(before: str) -> bool:
    """As "on [0, 1], f is convex" does. The words have a mark for each formula."""
    return bool(_ON_A_SET.search(before))


def is_outright(before: str) -> bool:
    """Not so after "given Z," or "with high probability,"."""
    return not (_RESERVED.search(before.strip() + " ") or opens_with_a_set(before))


def is_subject(before: str, after: str) -> bool:
    """Whether what stands between these words is what its clause is about: not the f of "the slope of f is"."""
    before = (before.strip()[-200:] + " ").lstrip()
    return bool(_OPENS.search(before)) and (after.startswith("be ") or not _ONE_OF_TWO.search(before))
