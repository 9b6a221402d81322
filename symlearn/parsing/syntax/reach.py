"""How far a sum or a minimum reaches over + and −."""

from __future__ import annotations

from .labels import mentions
from .tree import Node, bound_names, key, tree

RUNS_ON = "a sum runs on over the terms that hold its index"
_WIDE = ("max", "min", "sup", "inf", "argmin", "argmax", "arginf", "lim")


def added(terms: list[Node]) -> Node:
    """A sum, a minimum or a limit governs the later terms that hold its variable."""
    for at in range(len(terms) - 2, -1, -1):
        if reaching := _governing(terms[at], terms[at + 1 :]):
            terms[at : at + 1 + reaching[1]] = [reaching[0]]
    return terms[0] if len(terms) == 1 else tree("add", *terms)


def _governing(term: Node, later: list[Node]) -> tuple[Node, int] | None:
    """The term with some later ones taken into the binder that it ends with, and how many."""
    if term.op in ("minus", "product") and (inner := _governing(term.args[-1], later)):
        return term._replace(args=(*term.args[:-1], inner[0])), inner[1]
    if term.op != "binder" or term.text not in (*_WIDE, "sum"):
        return None
    body, names = term.args[0], {key(name) for name in bound_names(term)}
    if term.text == "sum" and term.args[1].text in ("\\ne", "<", ">"):  # either letter may be the index
        names = set()
    count = max((at + 1 for at, other in enumerate(later) if names & mentions(other)), default=0)
    inner = _governing(body, later)
    if inner:
        body, later = inner[0], later[inner[1] :]
    rest = later[: max(count - (inner[1] if inner else 0), 0)]
    if rest:
        body = tree("add", body, *rest)
        if term.text == "sum":
            body = tree("default", body, text=RUNS_ON)
    taken = len(rest) + (inner[1] if inner else 0)
    return (term._replace(args=(body, *term.args[1:])), taken) if taken else None
