"""The operators that abbreviate others."""

from collections.abc import Callable

from .binding import apply, lam
from .build import ZERO, eq, expect, forall, identity, ite, ne, zero
from .functions import FUNCTIONS, HALF
from .terms import INT, Term, matrix_sort, node


def _quadratic_form(matrix: Term, claim: Callable[[Term, Term], Term]) -> Term:
    vectors = matrix_sort(matrix.sort.shape[0], 1)
    return eq(matrix.T, matrix) & forall(vectors, lambda v: claim(v, node("dot", v, matrix @ v)), "v")


def _table(table: Term) -> Term:
    columns = int(table.sort.shape[1].data)

    def entry(i: Term, j: Term) -> Term:
        cells = [ite(eq(i, k // columns) & eq(j, k % columns), value, 0) for k, value in enumerate(table.args)]
        return node("add", *cells)

    return node("matrix", lam(INT, lambda i: lam(INT, lambda j: entry(i, j), "j"), "i"), data=table.sort)


def _partial_sums(function: Term, low: Term) -> Term:
    return lam(INT, lambda n: node("sum", function, low, n), "N")


_DEFINITIONS: dict[str, Callable[..., Term]] = {
    "named": lambda meaning, *_: meaning,
    "ne": ne,
    "gt": lambda x, y: y < x,
    "ge": lambda x, y: y <= x,
    "series": lambda f, low: node("limit", _partial_sums(f, low), ZERO, data="oo"),
    "dot": lambda u, v: node("trace", u.T @ v),
    "norm": lambda v: node("trace", v.T @ v) ** HALF,
    "rank": lambda a: node("trace", node("pinv", a) @ a),
    "invertible": lambda a: ne(node("det", a), 0),
    "symmetric": lambda a: eq(a.T, a),
    "orthogonal": lambda a: eq(a.T @ a, identity(a.sort.shape[0])) & eq(a @ a.T, identity(a.sort.shape[0])),
    "positive_definite": lambda a: _quadratic_form(a, lambda v, form: ne(v, zero(v.sort)) >> (form > 0)),
    "positive_semidefinite": lambda a: _quadratic_form(a, lambda v, form: form >= 0),
    "prob": lambda event: expect(node("indicator", event)),
    "variance": lambda x: expect((x - expect(x)) ** 2),
    "covariance": lambda x, y: expect((x - expect(x)) * (y - expect(y))),
    "expect_given": lambda x, event: expect(node("indicator", event) * x) / node("prob", event),
    **{name: function.definition for name, function in FUNCTIONS.items() if function.definition},
}


def definition(term: Term) -> Term | None:
    """What the term's outermost operator abbreviates, or None if that is primitive."""
    if term.op == "apply":
        head = definition(term.args[0]) if term.args[0].op in ("named", "apply") else None
        reduced = apply(term.args[0] if head is None else head, term.args[1])
        return None if reduced == term else reduced
    if term.op == "table":
        return _table(term)
    return _DEFINITIONS[term.op](*term.args) if term.op in _DEFINITIONS else None
