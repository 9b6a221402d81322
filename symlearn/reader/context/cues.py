"""What the words round a formula make of it. A relation is a claim unless they unmistakably assume it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...parsing.source.tokens import written
from ...parsing.syntax.atoms import FORMULA
from .sentences import Sentence

_CUE = re.compile(
    r"""\b(?:(?P<concludes>then|hence|thus|therefore|so|impl(?:y|ies|ying)|giv(?:es?|ing)|yield\w*|follows|becomes?
        |holds|gets?|obtain\w*|have|see|find|know|claim|let\ us|let's|shows?|proves?|note|notice|recall|observe|means
        |otherwise|can|(?:is|are)\ given|rewrit\w+|simplif\w+|since|because|us(?:e|es|ing))
    |(?P<assumes>let(?:ting)?|suppos(?:e|ing)|assum(?:e|ing)|provided|solve)
    |(?P<introduces>defin(?:e[sd]?|ing)|denot(?:e[sd]?|ing)|write|put|choose|pick|take|fix|consider|given|here
        |(?<!convex\ )(?<!finite\ )set|(?-i:Case)\ \w+)
    |(?P<joins>where|with|such\ that|subject\ to|s\.t\.|satisf(?:y|ies|ying))
    |(?P<supposes>if|when|whenever)
    |(?P<ranges>for))(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_LISTING = re.compile(r"(?:[^;:]*\b(?:and|that)|[^;:]*,)? *")
_NEW_CLAUSE = re.compile(r"[,;] (?!and |that )\w|[,;]$|\b(?:which|whose|by|because)\b")
_MOST_WORDS = 10  # between a cue and what it assumes

_DOUBTED = re.compile(
    r"""(?:\b(?:not|never|false|no\ longer|without(?!\ loss))|n't)(?:\ [\w-]+){0,4}\ ?$
    |(?:\bnot|n't|\bnever|\bno\ longer|\bwrong\ to)\ (?:\w+\ ){0,2}(?:assum|suppos|requir)\w*(?:\ [\w-]+){0,8}\ ?$
    |\b(?:unless|whether|iff|only\ if|except(?:\ \w+)?|one\ of|(?:probability|chance|event)(?:\ that|\ of)?)\ ?$
    |\b(?:want|wish|goal|aim|suffices?|need|like\ to|will\ (?:show|prove)|to\ (?:show|prove)|(?-i:Show|Prove))\b
        (?:(?!,\ (?:suppose|let|assume)\b)[^.;])*$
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
_IF = re.compile(r"\b(?:if|when|otherwise)\b", re.IGNORECASE)
_NEXT_CASE = re.compile(r"\b(?:otherwise|or else|whereas)\b|(?:;|\b(?:and|but|while))\s+(?:if|when)\b", re.IGNORECASE)
_REVISING = re.compile(
    r"\b(?:re-?defin\w+|re-?scal\w+|modif\w+|instead|henceforth|from now on|for (?:\w+ )?convenience|convention)\b",
    re.I,
)
_BESIDE = re.compile(r"\s*(?:;|,?\s*(?:and|but|while))\s*")

# Words by which a relation is not meant as it stands. They are the only ones that silence a slip.
HEDGE = re.compile(
    r"""\b(?:wrong\w*|false|incorrect\w*|mistake\w*|tempting|erroneous\w*|fallacy|contradict\w+|approximately
    |mod(?:ulo)?|up\ to\ (?:an?\ )?\w*\ ?constants?|ignor\w+|neglect\w*
    |(?:not|n't|never)\ (?:\w+\ )?(?:true|hold|have|equal|the\ case)
    |(?:large|small)\ enough|(?:sufficiently|for|for\ all)\ (?:large|small)|for\ some|asymptotically|eventually
    |with\ (?:\w+\ )?probability(?!\ one|\ 1\b)|w\.(?:h\.)?p|in\ (?:distribution|probability|law)
    |to\ (?:first|second|leading)\ order|(?:set|region|points?|values?)\ (?:where|at\ which|for\ which))\b""",
    re.VERBOSE | re.IGNORECASE,
)
ONE_CASE = re.compile(
    r"\b(?:if|when(?:ever)?|otherwise|else|unless|only|some|even|odd|case|mistakes?|misclassif\w+|accept\w*)\b",
    re.I,
)
REASON = re.compile(
    r"\b(?:since|because|assum\w+|hypothesis|independen\w+|uncorrelated|unbiased|symmetric|orthogonal|idempotent)\b",
    re.I,
)
# Words that carry a calculation along and say nothing of its letters. Any other word may.
_NARRATING = """a an the and but so then hence thus therefore now next first finally also again here indeed clearly we
    one it its this that these is are be was has have get gets give gives giving yield yields obtain obtains see find
    know note notice recall observe follows becomes equals holds can let us suppose assume for all any every each of to
    in by as with where e in particular general moreover similarly since consequently identity inequality equation
    following expand expanding expanded simplify simplifying simplifies rearrange rearranging factor factoring square
    squares squaring completing complete multiply multiplying out collect collecting terms term bracket brackets algebra
    compute computing calculate calculation differentiate differentiating derivative gradient write define put fix take
    theorem lemma proposition corollary proof exercise show prove satisfy satisfies real number numbers formula i"""
_PLAIN = frozenset(_NARRATING.split())


class Stance(NamedTuple):
    cue: str = ""  # a group of _CUE, or nothing
    near: bool = False  # whether the formula is what that word governs
    doubted: bool = False  # whether it is denied, asked, wished for, limited, or offered as one of two
    revises: bool = False  # whether the words before it announce a change of notation or of a definition

    @property
    def assumes(self) -> bool:
        """Whether any relation is a hypothesis."""
        return self.near and not self.doubted and self.cue in ("assumes", "supposes")

    @property
    def declares(self) -> bool:
        """Whether a bound, a set or a definition is certain."""
        return self.near and not self.doubted and self.cue not in ("", "concludes")

    @property
    def life(self) -> str:
        return {"supposes": "sentence", "ranges": "paragraph"}.get(self.cue, "")


def stance_after(words: str, *, display: bool = False) -> Stance:
    """By the last cue in the words, which have a mark for each formula."""
    cue, joined, end = "", 0, 0
    for found in _CUE.finditer(words):
        kind = found.lastgroup or ""
        governs = cue in ("assumes", "introduces", "supposes", "ranges") and FORMULA in words[end : found.start()]
        is_verb = found[0] in ("satisfy", "satisfies")
        is_joined = (
            governs and not is_verb or cue in ("assumes", "supposes") and not words[: found.start()].endswith("s ")
        )
        if kind == "joins" and is_joined and not _NEW_CLAUSE.search(words[: found.start()].rpartition(FORMULA)[2][:-2]):
            cue, joined = "assumes" if cue == "introduces" else "supposes" if cue == "ranges" else cue, found.end()
        elif kind == "joins" and found[0].lower() not in ("where", "with"):
            cue = ""
        elif not (kind == "ranges" and governs and cue == "assumes" and FORMULA in words[found.end() :]):
            cue, joined, end = kind, found.end(), found.end()
    since = words[joined:]
    last = since.rpartition(FORMULA)[2].strip()
    if FORMULA in since:
        near = bool(_LISTING.fullmatch(last)) and not (display and not last.endswith(("and", "that")))
    else:
        near = not _NEW_CLAUSE.search(last)
    return Stance(cue, near and len(last.split()) <= _MOST_WORDS)


def stance_at(sentence: Sentence, at: int) -> Stance:
    before, after = sentence.before(at), sentence.words[at + 1]
    is_inline, is_last = sentence.parts[at].kind == "inline", at + 1 == len(sentence.parts)
    stance = stance_after(before, display=not is_inline)
    # In "If A, B" and "For all x, B", B is the conclusion, unless a "then" is still to come.
    is_premise = any(
        found.lastgroup == "concludes" for words in sentence.words[at + 1 :] for found in _CUE.finditer(words)
    )
    if stance.life and at and sentence.words[at].strip() == "," and not (is_premise and stance.cue == "supposes"):
        stance = Stance("concludes") if is_last or stance.cue == "supposes" else stance
    limited = is_inline and bool(_LIMITED.match(after) or is_last and after.rstrip().endswith("?"))
    doubted = limited or not is_last and bool(_OR.fullmatch(after)) or _is_of_one_index(sentence, at)
    stance = stance._replace(revises=bool(_REVISING.search(before)))
    return stance._replace(doubted=doubted or bool(_DOUBTED.search(_EARLIER_IN_LIST.sub("", before[-200:]))))


def _is_of_one_index(sentence: Sentence, at: int) -> bool:
    """As in "some x_i > 0", where x_i > 0 alone would be taken for every i."""
    has_index = re.search(r"_\{?[i-l]\b", written(sentence.parts[at].tokens))
    return bool(has_index and re.search(r"(?<!for )\bsome\s*$", sentence.words[at]))


def alternatives(sentence: Sentence) -> Iterator[Sentence]:
    """Each case of "if A then B, and if C then D" or "B if A, and D if C" as a sentence of its own."""
    words, start = sentence.words, 0
    for at in range(1, len(sentence.parts)):
        if not any(map(_IF.search, words[start:at])):
            continue
        is_concluded = any(
            stance_after(link).cue == "concludes" or link.strip() == "," for link in words[start + 1 : at]
        )
        is_beside = _BESIDE.fullmatch(words[at]) and all(_IF.match(words[k + 1].strip(" ,")) for k in (start, at))
        if is_beside or (found := _NEXT_CASE.search(words[at])) and (is_concluded or _has_more(words[at], found)):
            yield Sentence([*words[start:at], ""], sentence.parts[start:at], sentence.cited)
            start = at
    yield Sentence(words[start:], sentence.parts[start:], sentence.cited)


def _has_more(words: str, turn: re.Match[str]) -> bool:
    return not turn[0].endswith(("if", "when")) or bool(words[: turn.start()].strip(" ,"))


def first_unread(words: str) -> str:
    """The first word that may say something of the letters."""
    return next((word for word in re.findall(r"[^\W\d_]+", words) if word.lower() not in _PLAIN), "")
