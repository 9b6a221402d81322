"""p(x | y) as p(x, y)/p(y), in a formula that has the same letters in several arrangements."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.terms import Term
from ..syntax.tree import Node, key, separators, tree
from ..syntax.writing import written
from .reading import Reading
from .usage import DENSITIES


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
