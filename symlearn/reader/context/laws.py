"""Laws in words: "uniformly distributed on [0, L]", "normal with mean μ and variance σ²", "standard normal"."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...parsing.syntax.properties import properties
from ...parsing.syntax.tree import Node, chain, key, number, symbol, tree

_AFTER = r"(?:ly distributed| distributed)?(?: random)?(?: variables?)?"
_ENDS = re.compile(r" ?(?:$|[.;:]|,? ?(?:and )?(?:where|then|let|so|we)\b)")


class _Wording(NamedTuple):
    law: str
    words: tuple[str, ...]  # before each parameter


_WORDINGS = (
    _Wording("Uniform", (rf"uniform{_AFTER} (?:on|over|in)(?: the interval)?",)),
    _Wording("Normal", (rf"(?:normal|gaussian){_AFTER} with mean", "and variance")),
    _Wording("Exponential", (rf"exponential{_AFTER} with rate",)),
    _Wording("Poisson", (rf"poisson{_AFTER} with (?:mean|rate|parameter)",)),
    _Wording("Bernoulli", (rf"bernoulli{_AFTER} with (?:mean|parameter|success probability)",)),
)
_STANDARD = re.compile(rf"standard (?:normal|gaussian){_AFTER}s?(?=[ ,]*(?:$|\. |and let|and$))")


class Said(NamedTuple):
    statements: list[Node]
    properties: str  # the words before the name of the law
    formulas: int  # how many it takes as its parameters


def law_in_words(subjects: list[Node], words: list[str], following: list[Node]) -> Said | None:
    """`words` come after the subjects and after each of the formulas `following` them."""
    said, rest = properties(words[0])
    if not re.match(r"(?:be|is|are)\b", words[0]) or {"vector", "matrix", "complex"} & {*said}:
        return None
    lead, rest = words[0][: words[0].rfind(rest)].strip(), rest.lower()
    if not all(map(key, subjects)):
        return None
    runs_on = following and re.search(r"(?:normal|gaussian)$", words[0], re.IGNORECASE)  # standard normal $k$-vector
    if _STANDARD.match(rest) and not runs_on:
        return Said(_having(subjects, "Normal", [number(0), number(1)]), lead, 0)
    for law, wanted in _WORDINGS:
        count = len(wanted)
        is_worded = len(following) >= count and all(map(re.fullmatch, wanted, [rest, *words[1:]]))
        if is_worded and _ENDS.match(words[count]):
            is_interval = following[0].op == "bracket" and re.fullmatch(r"[(\[],[)\]]", following[0].text)
            parameters = list(following[0].args) if is_interval else following[:count]
            if bool(is_interval) == (law == "Uniform") and all(part.op != "chain" for part in parameters):
                return Said(_having(subjects, law, parameters), lead, count)
    return None


def _having(subjects: list[Node], law: str, parameters: list[Node]) -> list[Node]:
    bracket = tree("bracket", *parameters, text=f"({',' * (len(parameters) - 1)})")
    return [chain(subject, "\\sim", tree("call", symbol(f"\\mathrm{{{law}}}"), bracket)) for subject in subjects]
