"""The evidence that a relation which fails is not a slip."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...kernel.terms import INT, Term
from ..meaning.facts import Fact, Knowledge
from ..meaning.reading import Doubt, Trace
from ..meaning.statements import Read
from ..syntax.atoms import spell
from ..syntax.tree import Node, free_keys, key, spelled
from .links import Link, Setting
from .steps import Step

CHANCE = re.compile(
    r"independen\w+|uncorrelated|i\.?i\.?d\b|identically|unbiased|zero.mean|mean zero|cent(?:e?red)|gaussian|normally"
    r"|bernoulli|disjoint|exclusive|uniform\w*",
    re.IGNORECASE,
)
MATRICES = re.compile(
    r"symmetr\w+|orthogonal\w*|orthonormal|idempotent|commut\w+|definite|diagonal|eigen\w+|unit\b", re.I
)
OTHER_BASE = re.compile(r"\bbase[ -](?:2|two|10|ten|\ufffc)|\bin bits\b", re.IGNORECASE)
_QUALIFIED = re.compile(
    r"\b(?:with (?:\w+ )?probability(?! one| 1\b)|w\.(?:h\.)?p|(?:large|small) enough"
    r"|(?:sufficiently|for|for all) (?:large|small)"
    r"|asymptotically|eventually|mod(?:ulo)?|in (?:distribution|probability|law)|to (?:first|second|leading) order)\b",
    re.IGNORECASE,
)
_OTHER_SENSES = ("d", "c", "+c", "p", "law", "\\mathcal{d}", "\\mathcal{l}", "st")  # as marks over a sign
_DISOWNED = re.compile(
    r"\b(?:wrong\w*|false|incorrect\w*|mistake\w*|tempting|erroneous\w*|fallacy|up to (?:an? )?\w* ?constants?|ignor\w+"
    r"|neglect\w*|approximately|(?:not|n't|never) (?:\w+ )?(?:true|hold|have|equal|the case))\b",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(
    r"\b(?:assum\w+|suppos\w+|hypothesis|if|iff|when|whenever|case|constraints?|conditions?|must|need|want|requir\w+"
    r"|solv\w+|at the (?:optim|minim|maxim)\w+|large|small|called|says? that|definition|defined|centred|centered"
    r"|normali[sz]ed|standardi[sz]ed|find|such that|satisf\w+)\b",
    re.IGNORECASE,
)
_RELYING = re.compile(r"\(reference\)|\b(?:plug\w*|substitut\w+|insert\w*|equations?|combining|by induction)\b", re.I)
_EXPLAINING = re.compile(
    r"\b(?:since|because|equat\w+|relation|property|us(?:e|es|ed|ing)|(?:is|are) (?!an? |the |\ufffc)\w+|by \w+)\b",
    re.I,
)
_FLAT = ("symbol", "number", "lower", "upper", "add", "minus", "product", "times", "power", "transpose")
_DECORATED = re.compile(r"\\(?:hat|bar|tilde|dot|ddot)\b|\*|_\{\\mathrm")


def is_settled(known: Knowledge, name: str) -> bool:
    return any(fact.origin == "comment" and fact.kind != "obscure" for fact in known.about(name))


def weigh(step: Step, link: Link, read: Read, alone: bool, setting: Setting) -> None:
    """Give a claim the doubts that its words and its form raise. `alone` is for a chain of one step."""
    known, annotated = setting.scopes.known, setting.scopes.known.annotated
    near = f"{setting.near} {link.notes} {link.sign.mark}"
    step.doubts += _about_words(read.trace, read.terms[-1], near, setting)
    step.likeness = _likeness(link.trees, read, near, alone=alone, annotated=annotated)
    if not annotated:
        new = {name for name in free_keys(link.right.tree) - known.unfolded(link.left.tree) if not known.about(name)}
        new &= step.names  # which I and the sizes are not among
        step.likeness = step.likeness or _unannotated_likeness(link, read.terms[-1], near, new, alone=alone)
    if link.left.tree.op == "symbol" and link.right.tree.op == "add" and link.right.tree.args[0] == link.left.tree:
        step.doubts += [Doubt("it may be an assignment: write \\gets")] * (link.sign.text == "=")
    if not setting.display or link.sign.kind != "relation" and not annotated:
        step.likeness = step.likeness or "it is stated in passing"
    if step.likeness and link.sign.text != "=" and not annotated:
        step.doubts.append(Doubt(f"it may be a condition and no claim: {step.likeness}"))
    if link.sign.text in ("\\ne", "\\notin"):
        step.doubts.append(Doubt("≠ often means only that the sides are not always equal"))
    if "?" in link.sign.mark or link.sign.mark.strip(".") in _OTHER_SENSES:
        step.doubts.append(Doubt(f"its sign is marked '{link.sign.mark}'"))
    if link.sign.scripted:
        step.doubts.append(Doubt("its sign has a script, which is not read"))
    if link.role == "restatement" and not setting.is_claimed:
        step.doubts.append(Doubt(f"it may define {spell(link.left.atoms)} anew: write := if so"))
    if link.sign.text in ("\\in", ":=", "=:") or any(
        fact.origin == "display" and fact.kind == "condition" for fact in step.facts
    ):
        step.likeness = step.likeness or "it may rest on more than the hypotheses that were read"


def about_letters(known: Knowledge, trace: Trace, one_sided: set[str]) -> Iterator[Doubt]:
    for name in sorted(trace.names):
        shown = spelled(name)
        relatives = {name, name.rstrip("_^")} if not known.about(name, "type", "definition") else {name}
        for fact in (fact for other in relatives for fact in known.about(other, "described", "obscure", "lapsed")):
            if fact.kind == "obscure" or not is_settled(known, name):
                yield Doubt(_unread(shown, fact), "" if fact.kind == "obscure" else _advice(known, name))
        is_open = not known.about(name, "definition", "condition") and not is_settled(known, name)
        if name in one_sided and is_open and (_DECORATED.search(name) or name.startswith("\\mathrm")):
            yield Doubt(f"{shown} has no definition", f"{shown} := ...")
        if name in ("e", "\\pi") and not is_settled(known, name):
            yield Doubt(f"{name} is read as a variable", f"{name} \\in \\mathbb{{R}}")


def _unread(shown: str, fact: Fact) -> str:
    if fact.kind == "lapsed":
        return f"what line {fact.place.line} says of {shown} is out of scope here"
    how = "in words" if fact.kind == "described" else f"by {fact.text}"
    return f"{shown} is described {how} at line {fact.place.line}, which symlearn cannot use"


def _advice(known: Knowledge, name: str) -> str:
    stated = known.latest(name, "type", "random", "function")
    usual = "\\in \\mathbb{R}" if stated is None else stated.kind if stated.kind != "type" else ""
    return f"{spelled(name)} {usual}" if usual or stated is None else stated.text


def _about_words(trace: Trace, claim: Term, near: str, setting: Setting) -> Iterator[Doubt]:
    """`near` are the words that lead up to the step, with those in its margin."""
    known, far = setting.scopes.known, setting.far
    annotated = known.annotated
    if found := _DISOWNED.search(near) or not annotated and _CONDITIONAL.search(near):
        yield Doubt(f"the words before it say '{found[0]}'")
    if found := _QUALIFIED.search(f"{near} {setting.after}") or re.search("for some", setting.after):
        yield Doubt(f"the words round it say '{found[0]}'")
    if (found := OTHER_BASE.search(far)) and any(part.op == "log" for part in claim.subterms()):
        yield Doubt(f"\\log is read as natural, and the text says '{found[0]}'")
    unsettled = any(not is_settled(known, name) for name in trace.names if name not in "ijklnmd")
    stated = " ".join(fact.text for fact in trace.facts).lower()
    has_chance = any(part.random for part in claim.subterms())
    has_matrices = any(name.sort.kind == "matrix" for name in claim.free)
    for pattern, applies in ((CHANCE, has_chance), (MATRICES, has_matrices)):
        words = [word for word in pattern.findall(f"{near} {far}") if word.lower()[:6] not in stated]
        if words and applies and (unsettled or not annotated):
            yield Doubt(f"the text says '{words[0]}', which symlearn could not attach to a symbol")


def _likeness(sides: tuple[Node, Node], read: Read, near: str, *, alone: bool, annotated: bool) -> str:
    """Why a step looks more like a condition, or the use of one, than like an identity."""
    trace, terms = read.trace, read.terms if len(read.terms) == 3 else read.terms[-1:] * 2
    left, right = ({name for name in term.free if name.sort != INT} for term in terms[:2])
    if found := _RELYING.search(near):
        return f"it relies on something earlier ('{found[0].strip('()')}')"
    if left - right and right - left and (alone or not annotated):
        return "each side has a letter that the other lacks"
    is_closed = any(part.op == "infinity" or part.text in ("lim", "int") for side in sides for part in side.walk())
    is_derived = any(fact.origin == "comment" and fact.kind in ("definition", "condition") for fact in trace.facts)
    is_flat = all(part.op in _FLAT for side in sides for part in side.walk())
    short = any(not free_keys(side) or key(side) and (is_flat or left != right) for side in sides)
    if short and left | right and (alone or not annotated) and not is_derived and not (is_closed and annotated):
        return "one side is a constant or a single letter"
    return ""


def _unannotated_likeness(link: Link, claim: Term, near: str, new: set[str], *, alone: bool) -> str:
    """Where no comment says what holds, more is taken for a sign that something unsaid does."""
    if found := _EXPLAINING.search(near):
        return f"it may rest on what the words say ('{found[0].strip()}')"
    if new and link.sign.kind == "relation":
        return f"{spelled(min(new))} is new on its right side"
    if not claim.free and any(part.op == "log" for part in claim.subterms()):
        return "its logarithm may have another base"
    parts = [part for side in link.trees for part in side.walk()]
    if alone and link.notes.strip():
        return f"its margin says '{link.notes.strip()}'"
    if alone and claim.free and all(part.op in _FLAT for part in parts):
        return "it has nothing in it to work out"
    members = [{part for part in side.walk() if part.op in ("lower", "upper")} for side in link.trees]
    if alone and members[0] - members[1] and members[1] - members[0] and all(part.op != "binder" for part in parts):
        return "each side has a letter that the other lacks"
    return ""
