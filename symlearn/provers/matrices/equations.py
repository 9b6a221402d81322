"""The search for a proof that two matrices are equal."""

from collections.abc import Callable

from ...kernel import arithmetic, logic
from ...kernel.binding import lam
from ...kernel.build import ONE, ZERO, between, eq, identity, in_order, total, zero
from ...kernel.polynomials import normal_form, word_term
from ...kernel.terms import INT, REAL, Term, matrix_sort, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ..algebra import by_word, gap, whole_subterms
from ..analysis.gradients import from_difference, vanishing
from ..context import Context
from ..derived_rules import (
    attempt,
    backwards,
    chain,
    conjuncts,
    first,
    first_of,
    instantiate,
    left,
    need,
    right,
    then_rewrite,
)
from ..knowledge import concludes
from ..scalars.decide import decide
from ..scalars.reformulations import rearranged
from ..sums.functionals import discriminant
from .relations import Relations, symmetries
from .spectra import equal_functions
from .words import connect


def prove_equal(context: Context, goal: Term, depth: int) -> Theorem:
    normal = context.simplify(goal)
    a, b = right(normal).args
    if a == b:
        return backwards(normal, logic.rewrite(a))
    if known := context.known.get(right(normal)):
        return backwards(normal, known)
    searches = [_traded, reduces_to, equal_functions, _on_vectors, _variation, _entries, _no_length]
    methods = searches if depth else [_coefficients]
    return backwards(normal, first_of(lambda method: method(context, a, b, depth), methods))


def by_an_equal_matrix(context: Context, goal: Term, depth: int) -> Theorem:
    """A property of a matrix, with the right side of an equation put for its left, as both were written."""
    parts = whole_subterms(goal)
    equations = [f for f in context.facts_of("eq") if left(f).sort.shape and left(f).args and left(f) in parts]

    def through(equation: Theorem) -> Theorem:
        need(equation.conclusion not in context.used)
        rewritten = logic.rewrite(goal, equation)
        return backwards(rewritten, context.setting_aside(equation.conclusion).prove(right(rewritten), depth))

    return first_of(through, equations)


def _coefficients(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    return from_difference(a, b, _all_zero(context, arithmetic.expansion(a - b), depth))


def _all_zero(context: Context, equation: Theorem, depth: int) -> Theorem:
    """M = 0, from M = N where the coefficient of each word of N is 0."""
    matrix = right(equation)
    groups = by_word(matrix)
    zeros = [context.prove(eq(coefficient, 0), depth) for coefficient in groups.values()]
    words = [word_term(word) if word else identity(matrix.sort.shape[0]) for word in groups]
    spelled = total((c * word for c, word in zip(groups.values(), words, strict=True)), matrix.sort)
    replaced = then_rewrite(arithmetic.ring(matrix, spelled), *zeros, *map(logic.rewrite, words))
    return chain(equation, replaced, arithmetic.ring(right(replaced), zero(matrix.sort)))


def reduces_to(context: Context, a: Term, b: Term, depth: int = 1) -> Theorem:
    """Reduce the difference modulo the facts, also after multiplying by a matrix whose inverse is in it."""
    relations = Relations(context, a, b)
    inverses = [part for part in whole_subterms(a, b) if part.op == "inverse" and part.sort.shape[0] == a.sort.shape[0]]

    def vanishes(matrix: Term) -> Theorem:
        reduced = relations.reduce(matrix)
        need(all(coefficient.op != "num" for coefficient in by_word(right(reduced)).values()))
        return _all_zero(context, reduced, 1)

    def cancelling(inverse: Term) -> Theorem:
        onto, unit = conjuncts(context.use(matrices.inverse_cancels(inverse), 1))
        # M M⁻¹ goes first: once M is multiplied out, a part of it may leave the word as a number.
        led = [c * node("matmul", *word[1:]) for word, c in by_word(a - b).items() if word[1:] and word[0] == inverse]
        rest = total(led, a.sort)
        spelled = left(onto) @ rest + inverse.args[0] @ normal_form(a - b - inverse @ rest)
        cancelled = then_rewrite(arithmetic.ring(inverse.args[0] @ (a - b), spelled), onto)
        multiplied = chain(cancelled, vanishes(right(cancelled)))
        restored = logic.rewrite(left(unit) @ (a - b), unit, logic.rewrite(a - b))
        regrouped = then_rewrite(arithmetic.ring(left(restored), inverse @ left(multiplied)), multiplied)
        whole = chain(arithmetic.ring(a - b, right(restored)), logic.symmetric(restored), regrouped)
        return chain(whole, arithmetic.ring(right(whole), zero(a.sort)))

    found = attempt(first, lambda: vanishes(a - b), lambda: first_of(cancelling, inverses))
    while found is None and relations.grow():
        found = attempt(vanishes, a - b)
    return from_difference(a, b, found or first_of(cancelling, inverses))


def _traded(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    need(any(part.op == "pinv" for part in whole_subterms(a, b)))
    return connect(context, a, b)


def _squared_length(a: Term, b: Term) -> Term:
    return node("trace", (a - b).T @ (a - b))


def _is_geometric(term: Term) -> bool:
    is_equation = term.op == "eq" and bool(term.args[0].sort.shape)
    return is_equation or term.op in ("norm", "dot", "trace", "pinv", "opnorm", "positive_semidefinite")


def _no_length(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    need(len(by_word(gap(eq(a, b)))) <= 4 and any(_is_geometric(part) for part in whole_subterms(a, b, *context.known)))
    return vanishing(a, b, context.prove(eq(_squared_length(a, b), 0), depth))


def _variation(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    """An inequality that holds for all vectors, and is tight at one, has no slope there along A − B."""
    general = [fact for fact in context.facts_of("forall") if fact.conclusion.args[0].data == a.sort]
    x, scope = context.fresh(REAL)
    goal = context.simplify(eq(_squared_length(a, b), 0))

    def at(choice: tuple[Theorem, Term]) -> Theorem:
        fact, point = choice
        moved = scope.simplified(logic.specialise(fact, point + x * (a - b)))
        need(moved.conclusion.op == "le")
        quadratic = rearranged(gap(moved.conclusion) >= 0, moved.conclusion).conclude(moved)
        return vanishing(a, b, backwards(goal, decide(context, right(goal), [discriminant(context, quadratic, x)])))

    return first_of(at, [(fact, v) for fact in general for v in in_order(fact.conclusion.free) if v.sort == a.sort])


def _on_vectors(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    """A = B, if equations that hold for all v give A v = B v. A unit vector then picks out each column."""
    vectors = matrix_sort(a.sort.shape[1], ONE)
    general = [f for f in context.facts_of("forall") if f.conclusion.args[0].data == vectors]
    general = [fact for fact in general if concludes(fact.conclusion, "eq")]
    need(general and a.sort.shape[1] != ONE)
    v, scope = context.fresh(vectors)
    knowing = scope.having(*(logic.specialise(fact, v) for fact in general))
    alike = context.for_all(reduces_to(knowing, a @ v, b @ v), v)

    def in_column(cell: Context, i: Term, j: Term) -> Theorem:
        entries = lam(INT, lambda row: lam(INT, lambda _: node("indicator", eq(row, j)), "j"), "i")
        unit = node("matrix", entries, data=vectors)
        matrix, inner = cell.fresh(a.sort)
        picks = inner.prove(eq(node("entry", matrix @ unit, i, ZERO), node("entry", matrix, i, j)))
        ours, theirs = (instantiate(picks, {matrix: side}) for side in (a, b))
        return chain(logic.symmetric(ours), logic.rewrite(left(ours), logic.specialise(alike, unit)), theirs)

    return _entrywise(context, a, b, in_column)


def _entries(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    sources = [a, b, *context.known]
    need(any(part.op in ("matrix", "entry", "sum") for term in sources for part in term.subterms()))

    def from_the_facts(cell: Context, i: Term, j: Term) -> Theorem:
        alike = [fact for fact in (*context.facts_of("eq"), *symmetries(context)) if left(fact).sort == a.sort]
        cell = cell.having(*(logic.rewrite(node("entry", left(fact), i, j), fact) for fact in alike))
        return cell.prove(eq(node("entry", a, i, j), node("entry", b, i, j)), depth)

    return _entrywise(context, a, b, from_the_facts)


def _entrywise(context: Context, a: Term, b: Term, method: Callable[[Context, Term, Term], Theorem]) -> Theorem:
    """A = B, where the method shows that they agree in any row and column."""
    last_row, last_column = (size - 1 for size in a.sort.shape)
    i, row = context.index(ZERO, last_row)
    j, cell = row.index(ZERO, last_column)
    same = method(cell, i, j)
    everywhere = context.for_all(row.for_all(same, j, [between(0, j, last_column)]), i, [between(0, i, last_row)])
    return logic.modus_ponens(matrices.entrywise_equal(eq(a, b)), everywhere)
