"""Densities: p(x | y) as p(x, y)/p(y) where a formula has both arrangements, and what their integrals are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...kernel.build import ONE
from ...kernel.terms import Term
from ..syntax.tree import Node, bound_names, free_keys, key, separators, tree, unbracketed
from ..syntax.writing import written
from .reading import Reading
from .usage import DENSITIES

_DENSITY = re.compile(r"densit|\bp\.?d\.?f\b", re.IGNORECASE)
_UNNORMALISED = re.compile(r"normali[sz]ed|improper|proportional|spectral|polynomial", re.IGNORECASE)


def _name(call: Node) -> str:
    return key(call.args[0]).replace("\\mathbb{P}", "P") if call.op == "call" else "P"


def _is_rearranged(r: Reading, name: str) -> bool:
    mine = [call for call in r.usage.densities if _name(call) == name.replace("\\mathbb{P}", "P")]
    brackets = {call.args[call.op == "call"] for call in mine}
    return any("|" in b.text for b in brackets) and len({frozenset(b.args) for b in brackets}) < len(brackets)


def by_joint(r: Reading, head: Node, bracket: Node, value: Callable[[Node], Term]) -> Term | None:
    """`value` gives the function of that name at a bracket."""
    marks, name = separators(bracket), key(head)
    if name not in DENSITIES or head in r.bound or not all(map(key, bracket.args)) or not _is_rearranged(r, name):
        return None
    if marks.replace(",", "") not in ("", "|"):
        return None

    def joint(parts: tuple[Node, ...]) -> Term:
        term = value(tree("bracket", *sorted(parts, key=written), text=f"({',' * (len(parts) - 1)})"))
        r.trace.usual[r.closed(term > 0)] = f"{name} is positive"
        return term

    r.caveat(f"{name} is a density, joint or conditional as its arguments show", default=True)
    return joint(bracket.args) / joint(bracket.args[marks.index("|") + 1 :]) if "|" in marks else joint(bracket.args)


def _parts(call: Node) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The arguments before a bar or a semicolon, and those after it."""
    count = len(re.split("[|;]", separators(call.args[1]))[0]) + 1
    return call.args[1].args[:count], call.args[1].args[count:]


def _calls(body: Node, name: Node) -> Iterator[Node]:
    """Those that have a letter as one argument, and no letter that is bound within the body."""
    for call in (part for part in body.walk() if part.op == "call" and part.args[1].op == "bracket"):
        holding = [part for part in call.args[1].args if key(name) in free_keys(part)]
        if holding == [name] and free_keys(call) <= free_keys(body):
            yield call


def _is_density(r: Reading, name: str) -> bool:
    """By the words; or by being named p or q, where no comment declares the letters."""
    words = " ".join(fact.text for fact in r.known.about(name) if fact.origin == "prose")
    is_usual = name.partition("_")[0] in ("p", "q") and not r.known.annotated
    is_other = _UNNORMALISED.search(words) or r.known.about(name, "definition")
    return bool(is_usual or _DENSITY.search(words)) and not is_other


def masses(r: Reading, body: Node, name: Node) -> Iterator[tuple[Term, tuple[Term, str]]]:
    """Each density of a variable in an integrand, with its integral over that variable, and that in words."""
    for call in (call for call in _calls(body, name) if _is_density(r, key(call.args[0]))):
        head, (own, given), marks = call.args[0], _parts(call), separators(call.args[1])
        if "|" in marks and _is_rearranged(r, key(head)) and key(head) in DENSITIES:
            own, given, marks = (*own, *given), (), "," * len(marks)
        if name not in own or own[1:] and key(head) not in DENSITIES:
            continue
        whole = tree("call", head, tree("bracket", *own, *given, text=f"({marks})"), text="function")
        others = [part for part in own if part != name]
        marginal = whole._replace(args=(head, tree("bracket", *others, *given, text=f"({marks[1:]})")))
        said = f"{written(whole)} is a density, whose integral is {written(marginal) if others else 1}"
        yield r.term(whole), (r.term(marginal) if others else ONE, said)


def averaging(mean: Node, total: Node) -> Node | None:
    """The q(x) in an integral or a sum over x, if the subscript of a mean is x ∼ q, x ∼ q(x), q(x) or q."""
    if not mean.text.startswith("E ") or len(mean.args[0].args) != 1 or [len(p.args) for p in mean.args[1:]] != [1]:
        return None
    (law,), names = mean.args[1].args, bound_names(total)
    if law.text == "\\sim" and [law.args[0]] == names:
        law = law.args[1]
    found = {call for name in names[:1] for call in _calls(total.args[0], name) if _parts(call)[0] == (name,)}
    found = {call for call in found if unbracketed(law) in (call, call.args[0])}
    return found.pop() if len(found) == 1 else None
