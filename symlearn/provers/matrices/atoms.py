"""What is routinely known of a trace, a determinant or an operator norm."""

from collections.abc import Iterable, Iterator

from ...kernel import logic
from ...kernel.binding import lam
from ...kernel.build import ONE, eq, identity, zero
from ...kernel.polynomials import normal_form, transposed, word_term
from ...kernel.terms import INT, Term, matrix_sort, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ..algebra import letters
from ..analysis.gradients import vanishing
from ..context import Context
from ..derived_rules import attempt, chain, follows, forwards, need, right
from ..knowledge import ground
from .eigenbasis import descending, form_of, inner_product, root_equations, stretched

Facts = Iterable[Theorem | None]
DEFINITE = ("positive_definite", "positive_semidefinite")


def halves(atom: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to read a trace as an inner product ⟨P, Q⟩."""
    word = letters(atom)
    for start in range(1 if atom.args[0].sort.shape[0] == ONE else len(word)):
        turned = word[start:] + word[:start]
        for k in range(1, len(word)):
            yield word_term(transposed(turned[:k])), word_term(turned[k:])


def square(context: Context, matrix: Term) -> Theorem:
    """0 ≤ ‖A‖², in normal form."""
    return context.simplified(logic.conjunct(matrices.sum_of_squares(matrix), 0))


def _of_trace(context: Context, atom: Term) -> Facts:
    if atom.args[0].op == "identity" or _definite(context, atom.args[0]):
        as_sum = matrices.trace_as_sum(atom)
        yield chain(as_sum, context.simplify(right(as_sum)))
    yield attempt(_between_eigenvectors, context, atom)
    for p, q in halves(atom):
        if p == q:
            yield square(context, p)
            yield from (attempt(_nonzero, context, fact, p) for fact in context.facts_of("not"))
    for p, q in halves(atom):
        if q.op == "matmul" and normal_form(node("matmul", *q.args[1:])) == p:
            yield from definite_form(context, q.args[0], p)


def _between_eigenvectors(context: Context, atom: Term) -> Theorem:
    """uᵀv and uᵀS u."""
    word = letters(atom)
    need(word[-1].op == "eigenvector" and word[0].op == "transpose" and word[0].args[0].op == "eigenvector")
    u, other = word[0].args[0], word[-1]
    need(u.args[0] == other.args[0])
    fact = form_of(context, stretched(context, u)) if word[2:] else inner_product(context, u, other)
    return context.simplified(fact)


def eigenvectors_in(formula: Term) -> list[Term]:
    """Those of the eigenvalues that it names."""
    return [
        node("eigenvector", *part.args) for part in formula.subterms() if part.op == "eigenvalue" and not part.loose
    ]


def _of_eigenvalue(context: Context, atom: Term) -> Facts:
    """It lies between the first and the last."""
    matrix, k = atom.args
    for i, j in ((ONE, k), (k, matrix.sort.shape[0])):
        yield attempt(descending, context, matrix, i, j) if i != j else None


def _nonzero(context: Context, fact: Theorem, matrix: Term) -> Theorem:
    equation = fact.conclusion.args[0]
    need(equation.op == "eq" and equation.args[0].sort == matrix.sort)
    a, b = equation.args
    vanishes = logic.assume(eq(node("trace", (a - b).T @ (a - b)), 0))
    apart = follows(~vanishes.conclusion, fact, logic.discharge(vanishing(a, b, vanishes), vanishes.conclusion))
    return context.simplified(apart)


def _definite(context: Context, matrix: Term) -> list[Theorem]:
    facts = context.facts_of(*DEFINITE)
    return [fact for fact in facts if fact.conclusion.args[0] == matrix]


def _of_entry(context: Context, atom: Term) -> Facts:
    """A diagonal entry is the quadratic form at a unit vector."""
    matrix, i, j = atom.args
    for fact in _definite(context, matrix) if i == j else ():
        entries = lam(INT, lambda row: lam(INT, lambda _: node("indicator", eq(row, i)), "j"), "i")
        yield attempt(form_at, context, fact, node("matrix", entries, data=matrix_sort(matrix.sort.shape[0], 1)))


def definite_form(context: Context, matrix: Term, vector: Term) -> Iterator[Theorem]:
    """What facts of definiteness say about vᵀAv, and about vᵀA⁻¹v."""
    for fact in context.facts_of(*DEFINITE):
        own = context.normal(fact.conclusion.args[0])
        if matrix in (own, own.T, node("inverse", own)) and vector.sort.shape == (own.sort.shape[0], ONE):
            yield form_at(context, fact, matrix @ vector if matrix.op == "inverse" and matrix != own else vector)


def form_at(context: Context, definite: Theorem, vector: Term) -> Theorem:
    """vᵀAv ≥ 0, and for a definite A it is positive if ‖v‖ is."""
    at_vector = logic.specialise(logic.conjunct(forwards(logic.unfold(definite.conclusion), definite), 1), vector)
    if at_vector.conclusion.op != "implies":
        return context.simplified(at_vector)
    form, size = at_vector.conclusion.args[1].args[1], node("trace", vector.T @ vector)
    is_zero = logic.assume(eq(vector, zero(vector.sort)))
    vanish = [logic.rewrite(part, is_zero) for part in (form, size)]
    vanish = [logic.discharge(chain(e, context.simplify(right(e))), is_zero.conclusion) for e in vanish]
    return context.simplified(follows((form >= 0) & ((size > 0) >> (form > 0)), at_vector, *vanish, form, size))


def _of_determinant(context: Context, atom: Term) -> Facts:
    (matrix,) = atom.args
    yield from (fact for fact in ground(context) if fact.conclusion == node("invertible", matrix))
    if matrix.op == "matrix_root" and (both := attempt(root_equations, context, matrix)):
        squared = logic.rewrite(node("det", matrix @ matrix), logic.conjunct(both, 1))
        yield chain(logic.symmetric(logic.conjunct(matrices.determinant_laws(matrix, matrix), 1)), squared)
    elif normal_form(matrix.T) == matrix or context.facts_of(*DEFINITE):
        yield attempt(context.use, logic.conjunct(matrices.determinant_of(atom), 2), 1)


def _of_operator_norm(context: Context, atom: Term) -> Facts:
    yield logic.conjunct(matrices.operator_norm(atom, identity(atom.args[0].sort.shape[1])), 0)


FACTS = {
    "entry": _of_entry,
    "eigenvalue": _of_eigenvalue,
    "trace": _of_trace,
    "det": _of_determinant,
    "opnorm": _of_operator_norm,
}
