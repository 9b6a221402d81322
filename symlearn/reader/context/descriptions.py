"""What the words round a symbol say of it: "let X and Y be random variables", "the variance σ²"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..meaning.facts import Fact, name_of
from ..syntax.conditions import attributed
from ..syntax.properties import closing_properties, properties
from ..syntax.tree import Node, chain, key, number, tree
from .declarations import facts_of, members

_LINKING = """and or of in on at to by for from with without over under onto into than that then if when where let as
    is are be so but not only between about around near via per since because while whose which we us it its this these
    those here hence thus therefore suppose assume consider take fix choose pick define write denote put set given say
    reference surely almost have has get gives yields using use wrt w.r.t i.e e.g now first next finally also again"""
_VERBS = """add subtract multiply divide expand differentiate integrate compute find eliminate factor cancel replace
    substitute isolate apply bound vary move keep hold treat recall note square squaring adding subtracting multiplying
    dividing expanding differentiating integrating computing eliminating replacing substituting applying bounding"""
_NEUTRAL = """argument parameter point value weight coefficient input output feature data datum design label target
    threshold size rate step learning dimension tolerance margin bias observation example sample index term factor
    score offset intercept slope direction quantity letter symbol response outcome predictor model regularisation
    regularization strength list pair entry coordinate training test unknown other another new same temperature"""
_PLAIN = {*_LINKING.split(), *_VERBS.split(), *_NEUTRAL.split(), ""}
_COPULA = re.compile(r"(?:be|is|are|denotes?|represents?|stands? for|ha(?:s|ve)|consists? of|satisf\w+|follows?)\b")
_ENDS = re.compile(r"[.,;:()]|\b(?:and|then|so|such|where|with|satisfying|for|if|we)\b|$")
_TOWARDS = re.compile(r"(?:(?:members?|elements?|examples?|points?|values?|taking values) )?(?:of|in)")
_MOMENTS = {"mean": "E", "value": "E", "expectation": "E", "variance": "Var"}


def _says_more(words: str) -> bool:
    """Whether words that could not be read may restrict what they describe."""
    rest = properties(words)[1].lower().split()
    while (
        rest and (rest[0] in _PLAIN or rest[0].removesuffix("s") in _PLAIN) and rest[0] not in ("of", "that", "which")
    ):
        rest = properties(" ".join(rest[1:]))[1].split()
    return bool(rest)


def described(
    subjects: list[Node], before: str, after: str, following: Node | None, said: Fact, *, in_list: bool
) -> Iterator[Fact]:
    """`following` is the next formula, which may complete the description. In a list after "let", "be" is left out."""
    head, found = closing_properties(before[-200:])
    noun = re.split(r"[^\w.'-]", head.lower())[-1].strip(".")
    unread = noun not in _PLAIN and noun.removesuffix("s") not in _PLAIN and not head.endswith((".", ",", ":"))
    after = " ".join(after.split())
    later, rest = properties(after.removeprefix("consist of").removeprefix("consists of"))
    is_said = bool(_COPULA.match(after)) or bool(later and in_list and after[:1] != ",")
    if not is_said or after.startswith(("is not", "are not")):
        later, rest = [], "not" * is_said
    names = [*found, *later]
    if following is not None and (completed := _completed(subjects, names, rest, following)) is not None:
        yield from (fact for statement in completed for fact in facts_of(statement, said))
        rest = ""
    else:
        yield from (fact for statement in _statements(subjects, names) for fact in facts_of(statement, said))
    ending = _ENDS.search(rest)
    relative = re.match(r"with (?!(a )?(finite )?(mean|expected value|expectation|variance)\b)\w", rest)
    if unread or relative or (ending and _says_more(rest[: ending.start()])):
        for subject in (name for whole in subjects for name in members(whole) if name_of(name)):
            yield replace(said, kind="described", subject=subject)


def _statements(subjects: list[Node], names: list[str]) -> list[Node]:
    if set(names) & {"random", "function", "vector", "matrix", "integer", "class"}:
        names = [name for name in names if name != "real"]
    if "integer" in names and "positive" in names:
        names = ["natural", *(name for name in names if name not in ("integer", "positive"))]
    if "function" in names:
        names = [name for name in names if name != "constant"]
    if not any(subject.op in ("lower", "upper", "bracket") for subject in subjects) and len(subjects) == 1:
        names = [
            name for name in names if name not in ("independent", "uncorrelated", "orthogonal") or "matrix" in names
        ]
    plain = all(name_of(name) for subject in subjects for name in members(subject))
    names = [
        name for name in names if plain or name not in ("function", "vector", "matrix", "real", "constant", "random")
    ]
    return [statement for name in names for statement in attributed(subjects, name)]


def _completed(subjects: list[Node], names: list[str], rest: str, following: Node) -> list[Node] | None:
    others = [name for name in names if name not in ("function", "class", "independent", "iid", "real")]
    if not rest and following.text == "\\to" and {"function", "class"} & set(names):
        kind = "class" if "class" in names else "function"
        return [*attributed(subjects, kind, following), *_statements(subjects, others)]
    if rest in ("of", "from", "with") and names[-1:] in (["independent"], ["uncorrelated"]):
        return [*_statements(subjects, names[:-1]), *attributed(subjects, names[-1], following)]
    if rest == "subset of":
        return [*attributed(subjects, "class", following), *_statements(subjects, others)]
    if rest == "copies of" and names[-1:] in (["independent"], ["iid"]):
        return attributed(subjects, "copies", following)
    is_set = following.op in ("power", "product", "bracket") or key(following).startswith(("\\mathbb", "\\mathcal"))
    if _TOWARDS.fullmatch(rest) and rest != "of" and is_set:
        return [*_statements(subjects, others), *(chain(subject, "\\in", following) for subject in subjects)]
    return None


def moment_named(subject: Node, before: str, variable: Node, said: Fact) -> Fact | None:
    """The definition in "with mean μ", said of a random variable."""
    found = re.search(r"\b(?:with|and|has|have) (?:(?:a|finite|unknown|common) )*(?:expected )?(\w+) *$", before)
    if not found or found[1] not in _MOMENTS or (subject.op == "power") != (found[1] == "variance"):
        return None
    first = variable._replace(args=(variable.args[0], number(1))) if variable.op in ("lower", "upper") else variable
    moment = tree("moment", tree("bracket", first, text="[]"), text=f"{_MOMENTS[found[1]]} -")
    return replace(said, kind="definition", subject=subject, tree=moment)
