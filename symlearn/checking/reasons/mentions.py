"""The facts that an author's reason names: results by their titles, ideas by their usual words, and formulas."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_FORMULA = re.compile(r"\$([^$]+)\$")
_PLACE = "\ufffc"  # stands for a formula
_BREAK = re.compile(r"[;,:()]|\.\s|\b(?:and|then|so|but)\b(?=\s*\ufffc)")
_LEAD = re.compile(r"^(?:(?:and|then|so|by|using|use|from|via|apply|applying|since|because|as|again|the|an?) )*")
_TAIL = re.compile(r" (?:applied|with|for|at|on|to|twice|again)\b.*")
_ASIDE = re.compile(
    r"\b(?:not|no|without|unlike|like|as in|as for|cf|compare|instead|than|avoids?|proof of|later|equality|tight)\b"
)
_SUPPOSING = re.compile(r"\b(?:if|when|whenever|unless|for|at|where|provided|case|else|otherwise|suppose|let)\b")
_KINDS = "inequality|lemma|theorem|bound|rule|formula|law|identity|method"
_EPONYM = re.compile(rf"^(?:(.+?)['’]s \w+|[Tt]he ([A-Z]\S*) (?:{_KINDS})|([A-Z]\w+–[A-Z]\w+))$")


class Named(NamedTuple):
    """Results that go by one name."""

    words: str  # the name, as a title has it
    results: tuple[Any, ...]
    is_precise: bool  # whether the words can mean nothing else, as "the Bayes risk" can


def key(words: str) -> str:
    """Without capitals, accents, dashes and possessives."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", words) if not unicodedata.combining(c)).casefold()
    letters = re.sub(r"['’]s\b", "", letters).replace("hoelder", "holder").replace("schwartz", "schwarz")
    return " ".join(re.findall(rf"[\w{_PLACE}]+", letters))


def clauses(why: str) -> list[str]:
    """Those that offer something as a reason, with a mark for each formula."""
    parts = (key(part) for part in _BREAK.split(_FORMULA.sub(_PLACE, why)))
    return [part for part in parts if part and not _ASIDE.search(part)]


def formulas(why: str) -> list[str]:
    """Those that are asserted. One in a sentence about cases or values may be a condition."""
    found = []
    for sentence in re.split(r";(?=[^$]*(?:\$[^$]*\$[^$]*)*$)", why):
        sources, words = _FORMULA.findall(sentence), _FORMULA.sub(_PLACE, sentence)
        if not _SUPPOSING.search(key(words)) and not _ASIDE.search(key(words)):
            for part in _BREAK.split(words):
                own, sources = sources[: part.count(_PLACE)], sources[part.count(_PLACE) :]
                found += own if _LEAD.sub("", key(part)) == _PLACE else []
    return found


def results_named(why: str, results: Sequence[Any]) -> Iterator[Named]:
    """A longer name hides the shorter ones in it: "Hoeffding's lemma" is not Hoeffding's inequality."""
    names: dict[str, Named] = {}
    for result in results:
        title = _LEAD.sub("", key(result.title))
        person = next(filter(None, found.groups())) if (found := _EPONYM.match(result.title)) else ""
        is_precise = bool(person or re.search(rf"\b(?:{_KINDS})$", title))
        for name, words in ((title, result.title), (key(person), person)):
            earlier = names.get(name, Named(words, (), is_precise))
            names[name] = earlier._replace(results=tuple(dict.fromkeys([*earlier.results, result])))
    names.pop("", None)
    for clause in clauses(why):
        whole = _LEAD.sub("", clause)
        for name in sorted(names, key=len, reverse=True):
            named = names[name]
            if name in (whole, _TAIL.sub("", whole)):
                yield named
                break
            # Someone's name with another noun is another result, as the Chebyshev sum inequality or a Markov chain is.
            is_title = any(name == _LEAD.sub("", key(result.title)) for result in named.results)
            after = "" if is_title else r"(?=$| (?:and|applied|with|for|at|on|twice|again)\b)"
            pattern = rf"(?:^|\b(?:the|by|and|then|using|use|from|via|apply|applying) ){re.escape(name)}\b{after}"
            if named.is_precise and re.search(pattern, clause):
                clause = re.sub(rf"\b{re.escape(name)}\b", _PLACE, clause)
                yield named
