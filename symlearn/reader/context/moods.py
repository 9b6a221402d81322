"""What the words before a formula make of it: a claim, a hypothesis or a definition."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..syntax.atoms import FORMULA

_CUE = re.compile(
    r"""\b(?:(?P<claim>then|hence|thus|therefore|so|implies|implying|gives?|yields?|follows|becomes?|holds|equals|claim
        |(?:we|one|you)\ (?:\w+\ )?(?:have|has|gets?|obtains?|see|finds?|used?|know|arrive|write\ it)|let\ us|let's
        |(?:shows?|proves?|note|notice|recall|observe|states?|says?|check|verify|means)\ that|rewritten|simplif\w+)
    |(?P<assume>suppos\w+|assum\w+|such\ that|subject\ to|s\.t\.|satisf\w+|requir\w+|provided|solve|impose)
    |(?P<define>let|define[sd]?|defining|denote[sd]?|write|writing|set|setting|put|choose|choosing|take|fix|consider|given
        |where|here|with)
    |(?P<case>if|when|whenever|unless|iff|in\ case|at(?=\ *$))
    |(?P<each>for|since|because|as))(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_IN_LIST = re.compile(r"[\w ,.-]*\b(and|or|that|surely)[ ,:]*")
_NEW_CLAUSE = re.compile(r", (?!and |or |that )\w+ \w")
_TO_ZERO = re.compile(
    r"\b(?:set|setting|sets|equat\w+|put\w*)\b.{0,80}\b(?:to|equal to|with) (?:zero|0|\ufffc)|vanish|first.order cond"
    r"|stationar\w+ (?:point|cond)|critical point",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mood:
    cue: str = ""  # claim, assume, define, case, each, or nothing
    assumed: bool = False  # whether a relation that defines nothing is a hypothesis
    to_zero: bool = False  # whether something is being set to zero
    words: str = ""

    @property
    def life(self) -> str:
        return {"case": "sentence", "each": "paragraph"}.get(self.cue, "")


def concludes(words: str) -> bool:
    """Whether they hold a word such as "then"."""
    return any(found.lastgroup == "claim" for found in _CUE.finditer(words))


def mood_of(before: str, *, display: bool) -> Mood:
    found = [*_CUE.finditer(before)]
    while found[1:] and found[-1].lastgroup == "each" and FORMULA in before[found[-1].end() :]:
        if all(earlier.lastgroup != "assume" for earlier in found[-4:]):
            break
        found.pop()  # suppose that A for all x, and that B
    if not found:
        return Mood(to_zero=bool(_TO_ZERO.search(before)), words=before)
    cue, word, since = found[-1].lastgroup or "", found[-1][0].lower(), before[found[-1].end() :]
    last = since.rpartition(FORMULA)[2]
    listed = FORMULA not in since or _NEXT_IN_LIST.fullmatch(last) or (not display and last.strip()[-1:] in ",")
    near = len(last.split()) <= (12 if cue == "assume" else 2 if display else 6) and not _NEW_CLAUSE.search(last)
    strong = cue in ("assume", "case") or word in ("let", "where")
    weak = cue in ("define", "each") and word not in ("since", "because", "as", "here", "write", "writing")
    return Mood(cue, bool(listed and near) and (strong or weak and not display), bool(_TO_ZERO.search(before)), before)
