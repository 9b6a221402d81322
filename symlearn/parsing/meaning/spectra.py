"""Which matrices are evidently symmetric or semidefinite, and so have the eigenvalues and the root that are written."""

from __future__ import annotations

from ...kernel.binding import substitute
from ...kernel.build import ONE, flattened
from ...kernel.polynomials import normal_form, transposed
from ...kernel.terms import Term, node
from ..errors import Unreadable
from ..syntax.tree import Node, key, number
from .facts import FALLING, RISING, name_of
from .reading import RULES, Reading
from .sorts import is_declared, want_matrix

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


def _is_ordered(r: Reading) -> bool:
    """Whether a hypothesis such as λ₁(A) ≤ λ₂(A) may say which comes first, and no convention was read from it."""
    said = (fact.tree for fact in r.known.about("\\lambda_", "condition") if fact.tree.op == "chain")
    is_said = any(sum(name_of(side) == "\\lambda_" or side.op == "dots" for side in tree.args) > 1 for tree in said)
    return is_said and r.known.conventions.isdisjoint((RISING, FALLING))


def _rank(r: Reading, index: Node, size: Term) -> Term:
    """The place of λ_k among the eigenvalues, from the largest down."""
    k, is_rising = r.integer(index, "an index"), RISING in r.known.conventions
    r.trace.extents.append((k, size))
    is_stated = is_rising != (FALLING in r.known.conventions)
    reason = f"λ₁ is the {'smallest' if is_rising else 'largest'} eigenvalue"
    r.caveat(reason, routine=True, default=True, has_rival=not is_stated)
    return size if is_rising and k == ONE else ONE if is_rising and k == size else size + 1 - k if is_rising else k


def eigenvalue(r: Reading, head: Node, bracket: Node) -> Term | None:
    """Of any other matrix, λ_max(A) may mean something else, and is left a function of which nothing is known."""
    end = _ENDS.get(key(head))
    is_indexed = key(head) == "\\lambda_" and len(head.args) == 2 and head not in r.bound and not _is_ordered(r)
    if not (end or is_indexed) or is_declared(r, key(head)) or key(head) in r.usage.bare or len(bracket.args) != 1:
        return None
    matrix = r.value(bracket.args[0])
    if len(set(matrix.sort.shape)) != 1 or not _is_symmetric(r, matrix):
        return None
    size = matrix.sort.shape[0]
    return node("eigenvalue", matrix, _rank(r, head.args[1], size) if is_indexed else ONE if end == "max" else size)


def _listed_eigenvalue(r: Reading, listed: Node) -> Term:
    """One of those that the words list for a matrix: its arguments are the matrix, the index and the last index."""
    matrix = r.value(listed.args[0])
    want_matrix(r, matrix)
    size = r.integer(listed.args[2], "an index")
    for side in matrix.sort.shape:
        r.match_sizes(side, size)
    if matrix.sort.shape != (size, size) or not _is_symmetric(r, matrix):
        raise Unreadable("a list of eigenvalues is read only for a symmetric matrix of that size")
    return node("eigenvalue", matrix, _rank(r, listed.args[1], size))


RULES.update(eigenvalue=_listed_eigenvalue)
