"""The determinant of a matrix that is diagonal in a basis of eigenvectors, by induction on its terms."""

from collections.abc import Callable

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, lam, open_with
from ...kernel.build import ONE, ZERO, eq, identity, zero
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices, spectra, sums
from ..context import Context
from ..derived_rules import chain, conjuncts, follows, left, reflexive, right, then_rewrite
from ..sums.ranges import peel, termwise

Orthonormal = Callable[[Context, Term, Term], Theorem]  # tr uᵀv = 1 or 0, for two eigenvectors


def diagonal_determinant(context: Context, base: Term, f: Term, complete: Theorem, angle: Orthonormal) -> Theorem:
    """det Σ fₖuₖuₖᵀ = Π fₖ, given Σ uₖuₖᵀ = I. The matrix is the product of the I + (fₖ − 1) uₖuₖᵀ."""
    size, unit = base.sort.shape[0], identity(base.sort.shape[0])

    def weighted(k: Term, shift: int) -> Term:
        u = spectra.eigenvector(base, k)
        return node("scale", open_with(f, k) - shift if shift else open_with(f, k), u @ u.T)

    def changes(n: Term) -> Term:
        return node("sum", lam(INT, lambda k: weighted(k, 1), "k"), ONE, n)

    def product(n: Term) -> Term:
        return node("product", f, ONE, n)

    n, scope = context.fresh(INT)
    claim = bind(n, (n <= size) >> eq(node("det", unit + changes(n)), product(n)))
    empty = [context.use(sums.empty_range(whole)) for whole in (changes(ZERO), product(ZERO))]
    first = logic.rewrite(node("det", unit + changes(ZERO)), empty[0])
    first = chain(first, context.simplify(right(first)), logic.symmetric(empty[1]))

    so_far, inside = node("le", ZERO, n) & open_with(claim, n), n + 1 <= size
    inner = scope.having(logic.conjunct(logic.assume(so_far), 0), logic.assume(inside))
    before = inner.use(logic.conjunct(logic.assume(so_far), 1))
    back = arithmetic.ring(n + 1 - 1, n)
    longer, more = (then_rewrite(peel(inner, whole, last=True), back) for whole in (changes(n + 1), product(n + 1)))
    u, c = spectra.eigenvector(base, n + 1), open_with(f, n + 1) - 1
    grown = logic.rewrite(node("det", unit + changes(n + 1)), longer)
    factored = _one_more(inner, changes(n), c, u, angle)
    grown = chain(then_rewrite(grown, arithmetic.ring(right(grown).args[0], left(factored).args[0])), factored)
    goal = open_with(claim, n + 1).args[1]
    step = follows(goal, grown, before, more, open_with(f, n + 1))

    proofs = logic.conjoin(
        logic.discharge(first, open_with(claim, ZERO).args[0]), context.for_all(step, n, [so_far, inside])
    )
    whole = context.use(context.use(logic.specialise(logic.modus_ponens(logic.induction(claim, ZERO), proofs), size)))
    diagonal = node("sum", lam(INT, lambda k: weighted(k, 0), "k"), ONE, size)
    spread = termwise(context, changes(size), lambda _, term, k: arithmetic.ring(term, weighted(k, 0) - term.args[1]))
    spread = then_rewrite(chain(spread, sums.sum_linear(right(spread))), complete)
    same = logic.rewrite(unit + changes(size), spread)
    return chain(
        logic.symmetric(logic.rewrite(left(whole), chain(same, arithmetic.ring(right(same), diagonal)))), whole
    )


def _one_more(context: Context, earlier: Term, c: Term, u: Term, angle: Orthonormal) -> Theorem:
    """det(I + T + c uuᵀ) = det(I + T) (1 + c), where T is a sum over other eigenvectors, and so takes u to 0."""

    def vanishes(inner: Context, term: Term, _: Term) -> Theorem:
        weight, projection = term.args[0].args
        across = angle(inner, projection.args[0], u)
        spelled = then_rewrite(arithmetic.ring(term, (weight * left(across)) * projection.args[0]), across)
        return chain(spelled, arithmetic.ring(right(spelled), zero(u.sort)))

    function, low, high = earlier.args
    images = node("sum", lam(INT, lambda k: open_with(function, k) @ u, "k"), low, high)
    zeros = termwise(context, images, vanishes)
    lost = chain(logic.symmetric(sums.sum_linear(images)), zeros, sums.sum_linear(right(zeros)))
    unit = identity(u.sort.shape[0])
    old, new = unit + earlier, unit + node("scale", c, u) @ u.T
    spelled = old @ new - c * (left(lost) @ u.T)
    same = then_rewrite(arithmetic.ring(old + c * (u @ u.T), spelled), lost, reflexive(old @ new))
    same = chain(same, arithmetic.ring(right(same), old @ new))
    exchanged = next(conjuncts(matrices.determinant_laws(node("scale", c, u), u.T)))
    single = context.use(logic.conjunct(matrices.determinant_of(right(exchanged)), 3))
    length = angle(context, u, u)
    value = then_rewrite(chain(exchanged, single, arithmetic.ring(right(single), 1 + c * left(length))), length)
    split = logic.conjunct(matrices.determinant_laws(old, new), 1)
    return then_rewrite(chain(logic.rewrite(node("det", left(same)), same), split), value)
