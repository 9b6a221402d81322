"""Which matrices are evidently symmetric or semidefinite, and so have the eigenvalues and the root that are written."""

from __future__ import annotations

from ...kernel.binding import substitute
from ...kernel.build import ONE, flattened
from ...kernel.polynomials import normal_form, transposed
from ...kernel.terms import Term, node
from ..syntax.tree import Node, key, number
from .reading import Reading
from .sorts import is_declared

_ENDS = {"\\lambda_{\\max}": "max", "\\lambda_{\\min}": "min"}
_SEMIDEFINITE = ("positive_semidefinite", "positive_definite", "\\succeq", "\\succ")


def _is_said(r: Reading, matrix: Term, properties: tuple[str, ...]) -> bool:
    name = r.origins.get(matrix, "")
    facts = (fact.tree for fact in r.known.about(name, "condition") if fact.tree.text in properties)
    return any(key(said.args[0]) == name and said.args[1:] in ((), (number(0),)) for said in facts)


def is_semidefinite(r: Reading, matrix: Term) -> bool:
    word = flattened(matrix, "matmul")
    return _is_said(r, matrix, _SEMIDEFINITE) or (len(word) % 2 == 0 and transposed(word) == word)


def _is_symmetric(r: Reading, matrix: Term) -> bool:
    said = {name: name + name.T for name in matrix.free if _is_said(r, name, ("symmetric", *_SEMIDEFINITE))}
    general = substitute(matrix, said)
    return normal_form(general.T) == normal_form(general)


def extreme_eigenvalue(r: Reading, head: Node, bracket: Node) -> Term | None:
    """Of any other matrix, λ_max(A) may mean something else, and is left a function of which nothing is known."""
    end = _ENDS.get(key(head))
    if end is None or is_declared(r, key(head)) or key(head) in r.usage.bare or len(bracket.args) != 1:
        return None
    matrix = r.value(bracket.args[0])
    if len(set(matrix.sort.shape)) != 1 or not _is_symmetric(r, matrix):
        return None
    return node("eigenvalue", matrix, ONE if end == "max" else matrix.sort.shape[0])
