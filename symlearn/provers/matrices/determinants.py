"""Invertibility, and what relates determinants."""

from collections.abc import Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import FALSE, ONE, eq, identity, zero
from ...kernel.polynomials import normal_form, word_term
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ..algebra import by_word, whole_subterms
from ..context import Context
from ..derived_rules import attempt, backwards, chain, conjuncts, first, first_of, follows, left, need, right
from ..knowledge import ground
from ..scalars.decide import decide


def prove_invertible(context: Context, goal: Term, depth: int) -> Theorem:
    """By its determinant, or because it takes no vector but 0 to 0."""
    normal = context.simplify(goal)
    if stated := next((fact for fact in ground(context) if fact.conclusion == right(normal)), None):
        return backwards(normal, stated)
    unfolded = logic.unfold(goal)
    if theorem := context.holds(right(unfolded)):
        return backwards(unfolded, theorem)
    need(depth > 0)
    (matrix,) = goal.args
    if theorem := attempt(first_of, partial(_by_its_inverse, context, goal), _said_inverses(context, matrix)):
        return theorem
    if theorem := attempt(_as_an_update, context, right(normal)):
        return backwards(normal, theorem)
    singular = logic.assume(right(unfolded).args[0])
    somewhere = logic.modus_ponens(matrices.null_vector(matrix), singular)
    v, scope = context.fresh(somewhere.conclusion.args[0].data)
    length, lost = conjuncts(logic.assume(open_with(somewhere.conclusion.args[0], v)))

    def by_its_form() -> Theorem:
        form = logic.rewrite(node("trace", v.T @ left(lost)), lost)
        positive = scope.having(length).prove(left(form) > 0, depth)
        return follows(FALSE, positive, chain(form, scope.simplify(right(form))))

    def by_cancelling() -> Theorem:
        size = logic.rewrite(length.conclusion.args[1], scope.having(lost).prove(eq(v, zero(v.sort)), depth))
        return follows(FALSE, length, chain(size, scope.simplify(right(size))))

    absurd = logic.choose(somewhere, v, first(by_its_form, by_cancelling))
    return follows(goal, logic.discharge(absurd, singular.conclusion))


def _as_an_update(context: Context, goal: Term) -> Theorem:
    """By the determinant of A + u vᵀ."""
    (matrix,) = goal.args
    outer = [word for word in by_word(matrix) if any(letter.sort.shape[1] == ONE for letter in word[:-1])]
    need(len(outer) == 1 and len(by_word(matrix)) > 1)
    found = [context.simplified(fact) for fact in _of_update(context, matrix) if fact]
    need(found)
    unfolded = chain(logic.unfold(goal), context.simplify(right(logic.unfold(goal))))
    return backwards(unfolded, decide(context, right(unfolded), found))


def _said_inverses(context: Context, matrix: Term) -> Iterator[Term]:
    """What the claim says that the inverse is."""
    inverse = node("inverse", matrix)
    for part in whole_subterms(context.session.claim):
        if part.op == "eq" and inverse in part.args:
            yield from (side for side in part.args if inverse not in side.subterms())


def _by_its_inverse(context: Context, goal: Term, inverse: Term) -> Theorem:
    (matrix,) = goal.args
    unit = identity(matrix.sort.shape[0])
    product = logic.rewrite(node("det", matrix @ inverse), context.prove(eq(matrix @ inverse, unit), 1))
    return follows(goal, product, matrices.determinant_laws(matrix, inverse), context.simplify(node("det", unit)))


def facts(context: Context, parts: list[Term]) -> Iterator[Theorem | None]:
    matrices_ = [part.args[0] for part in parts if part.op == "det"]
    equations = [fact for fact in ground(context) if fact.conclusion.op == "eq" and left(fact).sort.shape]
    for matrix in matrices_:
        if invertible := context.holds(node("invertible", matrix), 1):
            yield invertible
        if matrix.op == "inverse" and (both := attempt(context.use, matrices.inverse_cancels(matrix), 1)):
            equations.append(logic.conjunct(both, 0))
        yield from _of_update(context, matrix)
    for equation in equations if matrices_ else ():
        if len(set(left(equation).sort.shape)) == 1:
            yield logic.rewrite(node("det", left(equation)), equation)


def _of_update(context: Context, matrix: Term) -> Iterator[Theorem | None]:
    """det(A + UV) = det A · det(I + V A⁻¹U)."""
    for word, coefficient in by_word(matrix).items():
        base = normal_form(matrix - coefficient * word_term(word)) if word else matrix
        for k in range(1, len(word)) if base.op != "zero" else ():
            yield attempt(_exchange, context, matrix, base, coefficient * word_term(word[:k]), word_term(word[k:]))


def _exchange(context: Context, matrix: Term, base: Term, u: Term, v: Term) -> Theorem:
    scaled = u if base.op == "identity" else node("inverse", base) @ u
    exchanged = next(conjuncts(matrices.determinant_laws(scaled, v)))
    inner = left(exchanged).args[0]
    factored = logic.rewrite(node("det", matrix), context.prove(eq(matrix, base @ inner), 1))
    return logic.conjoin(chain(factored, logic.conjunct(matrices.determinant_laws(base, inner), 1)), exchanged)
