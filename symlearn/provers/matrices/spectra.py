"""Comparisons by the spectral theorem: eigenvalue by eigenvalue, or at a few eigenvectors."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, permutations

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE
from ...kernel.polynomials import word_term
from ...kernel.terms import REAL, Term, node, variable
from ...kernel.theorem import Theorem
from ...theories import matrices, spectra, sums
from ..algebra import by_word, gap, linear_in, operators, solve_linear, whole_subterms
from ..citing.instances import discharged, find
from ..context import LOCAL, Context
from ..derived_rules import attempt, backwards, chain, conjuncts, first_of, follows, forwards, left, need, right
from ..knowledge import ground
from ..scalars.decide import decide
from .atoms import DEFINITE, form_at, halves, square
from .eigenbasis import Eigenbasis, descending, factor, form_of, stretched, unit_length

MAX_BASES, MAX_VECTORS = 2, 4
SPECTRAL = ("eigenvalue", "eigenvector", "matrix_root")
_DIAGONALISED = variable(f"{LOCAL} diagonalised")  # set aside once the goal is about eigenvalues


def _stated(context: Context) -> list[Theorem]:
    return [fact for fact in ground(context) if not operators(fact.conclusion).isdisjoint(("trace", "det", *SPECTRAL))]


def _bases(context: Context, goal: Term) -> list[Term]:
    """Those whose eigenvalues are named; else the letters that facts may make symmetric, and the products XᵀX."""
    named = [p.args[0] for p in whole_subterms(goal, *(f.conclusion for f in _stated(context))) if p.op in SPECTRAL]
    parts = whole_subterms(goal)
    facts = [fact.conclusion for fact in context.facts_of(*DEFINITE, "eq")]
    said = {name for fact in facts if fact.args[0].sort.shape for name in fact.free}
    own = [part for part in parts if part in said and len(set(part.sort.shape)) == 1]
    inside = (word for part in parts if part.op in ("inverse", "det", "opnorm") for word in by_word(part.args[0]))
    grams = [a @ b for word in inside for a, b in pairwise(word) if a == b.T or b == a.T]
    found = [matrix for matrix in dict.fromkeys(named or [*own, *grams]) if matrix.sort.shape[0] != ONE]
    return found[:MAX_BASES]


def _of_each_eigenvalue(basis: Eigenbasis, goal: Term) -> Iterator[Theorem | None]:
    """What the facts say at the k-th eigenvector."""
    context, inner, u = basis.outer, basis.inner, basis.u
    length = unit_length(inner, u)
    yield attempt(basis.nonnegative) if basis.base.op != "var" else None
    trace = node("trace", basis.base)
    compares_sizes = not operators(goal).isdisjoint(("eigenvalue", "opnorm")) or not attempt(_is_linear, goal, trace)
    if trace in whole_subterms(goal) and compares_sizes and (sign := attempt(basis.nonnegative)):
        yield _below_the_trace(basis, sign)
    for fact in context.facts_of(*DEFINITE):
        matrix = context.normal(fact.conclusion.args[0])
        if matrix.sort == basis.base.sort and (sign := attempt(form_at, inner, fact, u)):
            values = [attempt(basis.acts, word_term(word)) for word in by_word(matrix) if word]
            forms = [length, *(form_of(inner, action) for action in values if action)]
            yield _with(inner, sign, forms)
    for fact in ground(context):
        sides = fact.conclusion.args if fact.conclusion.op == "eq" and left(fact).sort.shape else ()
        if sides and all(map(basis.covers, sides)) and all(part.op != "transpose" for part in sides):
            ours, theirs = (form_of(inner, basis.acts(side)) for side in sides)
            same = logic.rewrite(left(ours), fact, logic.rewrite(u), logic.rewrite(u.T))
            yield attempt(chain, logic.symmetric(ours), same, theirs)
    for norm in whole_subterms(goal, *(fact.conclusion for fact in ground(context))):
        if norm.op == "opnorm" and basis.covers(norm.args[0]):
            bound = logic.conjunct(matrices.operator_norm(norm, u), 1)
            yield _with(inner, forwards(logic.rewrite(bound.conclusion, basis.acts(norm.args[0])), bound), [length])


def _is_linear(goal: Term, trace: Term) -> bool:
    return "trace" not in operators(linear_in(gap(goal), trace)[0])


def _below_the_trace(basis: Eigenbasis, sign: Theorem) -> Theorem:
    """λ ≤ Σλ, from 0 ≤ λ."""
    whole = node("sum", bind(basis.k, factor(basis.acts(basis.base)), "k"), ONE, basis.size)
    pieces, knowing = basis.inner.use(sums.split_at(whole, basis.k)), basis.inner.having(basis.everywhere(sign))
    before, own, after = right(pieces).args
    signs = (knowing.use(sums.termwise_nonnegative(part)) for part in (before, after))
    return follows(own <= whole, pieces, *signs)


def _with(context: Context, fact: Theorem, traces: list[Theorem]) -> Theorem:
    """The fact in normal form, with these values for traces."""
    normal = context.simplified(fact)
    values = [chain(logic.symmetric(arithmetic.expansion(left(trace))), trace) for trace in traces]
    return context.simplified(forwards(logic.rewrite(normal.conclusion, *values), normal))


def _knowing(basis: Eigenbasis, goal: Term) -> list[Theorem]:
    found = [*_of_each_eigenvalue(basis, goal), *map(basis.inner.simplified, basis.signs)]
    return [part for fact in found if fact for part in conjuncts(fact)]


def _in_the_basis(basis: Eigenbasis, formula: Term) -> Theorem:
    parts = whole_subterms(formula)
    sums = [attempt(basis.trace, part) for part in parts if part.op == "trace"]
    sums += [attempt(basis.determinant, part) for part in parts if part.op == "det"]
    return logic.rewrite(formula, *filter(None, sums))


def _is_worthwhile(basis: Eigenbasis, goal: Term) -> bool:
    """Whether the goal has a function of the matrix, and no other matrix is inverted or named by its norm."""
    parts = whole_subterms(goal)
    functions = [part.args[0] for part in parts if part.op in ("inverse", "pinv", "det", "opnorm")]
    traces = [part for part in parts if part.op == "trace"]
    has_one = (
        functions or any(run for trace in traces for _, run in basis.cuts(trace)) or "eigenvalue" in operators(goal)
    )
    return bool(has_one) and all(map(basis.covers, functions)) and "pinv" not in operators(goal)


def may_diagonalise(context: Context, goal: Term) -> bool:
    return _DIAGONALISED not in context.used and bool(_bases(context, goal))


def diagonalised(context: Context, goal: Term, depth: int) -> Theorem:
    """Write traces as sums over the eigenvalues of one matrix, and determinants as products."""

    def through(base: Term) -> Theorem:
        basis = Eigenbasis(context, base)
        need(_is_worthwhile(basis, goal))
        scalar = _in_the_basis(basis, goal)
        stated = [(fact, _in_the_basis(basis, fact.conclusion)) for fact in _stated(context)]
        facts = [forwards(same, fact) for fact, same in stated if right(same) != left(same)]
        facts += map(basis.everywhere, _knowing(basis, goal))
        return backwards(scalar, context.setting_aside(_DIAGONALISED).having(*facts).prove(right(scalar), depth))

    return first_of(through, _bases(context, goal))


def equal_functions(context: Context, a: Term, b: Term, depth: int) -> Theorem:
    """Of one symmetric matrix, if they agree at its eigenvalues."""
    need(not operators(a - b).isdisjoint(SPECTRAL))
    return first_of(partial(_equal_in, context, a, b), _bases(context, a - b))


def _equal_in(context: Context, a: Term, b: Term, base: Term) -> Theorem:
    basis = Eigenbasis(context, base)
    for side in (a, b):
        basis.acts(side)
    return basis.equal(a, b, basis.inner.having(*_knowing(basis, a - b)))


def at_eigenvectors(context: Context, goal: Term) -> Theorem:
    """An eigenvalue is the quadratic form at its eigenvector, where the facts and the lemmas may say more."""
    parts = whole_subterms(goal, *(fact.conclusion for fact in _stated(context)))
    values = [part for part in parts if part.op == "eigenvalue"][:MAX_VECTORS]
    need(values and _DIAGONALISED not in context.used)
    norm = next((part for part in whole_subterms(goal) if part.op == "opnorm" and part not in context.used), None)
    if norm is not None:
        return _where_attained(context, norm, lambda scope, *facts: at_eigenvectors(scope.having(*facts), goal))
    own = [spectra.eigenvector(*value.args) for value in values]
    facts = [fact for u in own for fact in (unit_length(context, u), form_of(context, stretched(context, u)))]
    written = [p for part in parts if part.op == "trace" for pair in halves(part) for p in pair if p.op != "matmul"]
    vectors = [v for v in dict.fromkeys([*own, *written]) if v.sort.shape[1] == ONE][: 2 * MAX_VECTORS]
    for v in vectors:
        facts += [
            square(context, v),
            *filter(None, (attempt(form_at, context, f, v) for f in context.facts_of(*DEFINITE))),
        ]
    for fact in context.facts_of("forall"):
        facts += [logic.specialise(fact, u) for u in own if fact.conclusion.args[0].data == u.sort]
    for norm in (part for part in parts if part.op == "opnorm"):
        facts += filter(None, (attempt(_stretch, context, norm, u) for u in own))
    facts += filter(
        None, (attempt(descending, context, a.args[0], a.args[1], b.args[1]) for a, b in permutations(values, 2))
    )
    facts = list(map(context.simplified, facts))
    if theorem := attempt(decide, context, goal, facts):
        return theorem
    found = [each for value in values for each in find(context, [value], [node("norm", v) for v in vectors], 2)]
    return discharged(decide(context, goal, [*facts, *(context.simplified(each.assumed) for each in found)]), found)


def _stretch(context: Context, norm: Term, u: Term) -> Theorem:
    bound = logic.conjunct(matrices.operator_norm(norm, u), 1)
    return forwards(logic.rewrite(bound.conclusion, stretched(context, u)), bound)


def below_operator_bound(context: Context, goal: Term, depth: int) -> Theorem:
    """‖M‖ₒₚ ≤ c, from ‖M v‖² ≤ c²‖v‖², for a function M of a symmetric matrix."""
    norms = [part for part in whole_subterms(goal) if part.op == "opnorm" and part not in context.used]
    need(goal.op == "le")

    def bounded(norm: Term) -> Theorem:
        need(any(attempt(lambda base: Eigenbasis(context, base).acts(norm.args[0]), b) for b in _bases(context, goal)))
        context.prove(linear_in(gap(goal), norm)[0] < 0)
        limit = solve_linear(gap(goal), norm)

        def there(scope: Context, length: Theorem, image: Theorem) -> Theorem:
            bound = diagonalised(scope, scope.normal(left(image) <= limit**2 * left(length)), depth)
            v = left(length).args[0].args[1]
            forms = filter(None, (attempt(form_at, scope, fact, v) for fact in context.facts_of(*DEFINITE)))
            facts = [bound, scope.simplified(length), scope.simplified(image), *forms]
            theorem = attempt(decide, scope, goal, facts)
            return theorem or decide(scope, goal, [*facts, scope.simplified(scope.prove(limit >= 0, 1))])

        return _where_attained(context, norm, there)

    return first_of(bounded, norms)


def at_a_unit_vector(context: Context, goal: Term) -> Theorem:
    """What the order between matrices says of the numbers in them, as μ I ⪯ A ⪯ L I gives μ ≤ L."""
    numbers = {name for name in goal.free if name.sort == REAL}
    facts = [fact for fact in context.facts_of(*DEFINITE) if numbers & fact.conclusion.free]
    need(facts and all(name.sort.scalar for name in goal.free))

    def there(scope: Context, length: Theorem, _: Theorem) -> Theorem:
        forms = (attempt(form_at, scope, fact, left(length).args[0].args[1]) for fact in context.facts_of(*DEFINITE))
        return decide(scope, goal, [scope.simplified(length), *filter(None, forms)])

    return _where_attained(context, node("opnorm", facts[0].conclusion.args[0]), there)


def _where_attained(context: Context, norm: Term, method: Callable[..., Theorem]) -> Theorem:
    """Name a vector v with ‖v‖² = 1 and ‖M v‖² = ‖M‖ₒₚ². The method gets its scope and these two facts."""
    somewhere = context.use(logic.conjunct(matrices.operator_norm(norm, norm.args[0].T), 2))
    v, scope = context.fresh(somewhere.conclusion.args[0].data)
    facts = conjuncts(logic.assume(open_with(somewhere.conclusion.args[0], v)))
    return logic.choose(somewhere, v, method(scope.setting_aside(norm), *facts))
