"""Calls whose name has a function or a set for its label: Π_C(x), J_F(x) and H_f(x)."""

from __future__ import annotations

import re

from ...kernel.terms import INT, REAL, Term
from ..errors import Unreadable
from ..syntax.tree import Node, key, tree
from ..syntax.writing import written
from . import sets
from .library import standard
from .reading import Reading
from .sorts import is_declared, want_matrix

_PROJECTIONS = ("\\Pi", "\\mathrm{Proj}", "\\mathrm{proj}", "proj", "P", "\\mathcal{P}")
_SLOPES = {"J": "Jacobian", "\\mathbf{J}": "Jacobian", "H": "Hessian", "\\mathbf{H}": "Hessian"}
_NOT_EUCLIDEAN = re.compile(r"Bregman|KL|entrop|oblique|respect|norm|weighted|generali[sz]ed|growth|shatter", re.I)


def meaning_of_label(r: Reading, head: Node, bracket: Node) -> str:
    """projection, Jacobian or Hessian; or nothing, if the name may mean something else."""
    if head.op not in ("symbol", "lower") or len(head.args) != 2 or bracket.text != "()":
        return ""
    base, label = map(key, head.args)
    if head in r.bound or head.args[1] in r.bound or is_declared(r, key(head)) or key(head) in r.usage.bare:
        return ""
    words = " ".join(fact.text for fact in r.known.about(key(head), "described"))
    if base in _PROJECTIONS:
        is_closed = r.known.says(label, "closed", "compact") or "rojection" in words or "roj" in base
        is_other = _NOT_EUCLIDEAN.search(words) or words and "rojection" not in words
        return "projection" * bool(r.known.says(label, "convex") and is_closed and not is_other)
    is_function = r.known.about(label, "function") or any(f.parameters for f in r.known.about(label, "definition"))
    name = _SLOPES.get(base, "")
    return name * bool(is_function and not is_declared(r, base) and (not words or name in words))


def by_label(r: Reading, name: str, head: Node, bracket: Node) -> Term:
    label = head.args[1]
    if name != "projection":
        r.caveat(f"{written(head)} is the {name} of {written(label)}", default=True, routine=True, has_rival=True)
        r.trace.loosely_shaped = True
        return r.term(tree("gradient", tree("call", label, bracket, text="function"), text=name))
    r.trace.names.add(key(head))
    point, sort = r.value(bracket.args[0]), sets.element_sort(r, label)
    if sort and sort.shape and point.sort.scalar:
        want_matrix(r, point)
    for mine, theirs in zip(point.sort.shape, sort.shape if sort else (), strict=False):
        r.match_sizes(mine, theirs)
    own = REAL if point.sort == INT else point.sort
    if sort not in (None, own):
        raise Unreadable(f"what is projected on {written(label)} has another shape than its members")
    return standard("projection", point, sets.indicator_of(r, label, own))
