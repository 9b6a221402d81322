"""Showing that an expectation exists."""

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, ZERO, expect, in_order, integrable, magnitude, times, total
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import expectation, independence
from ..algebra import (
    atoms,
    by_word,
    gap,
    is_comparison,
    is_random,
    monomials,
    opaque,
    operands,
    solve_linear,
    split,
    whole_subterms,
)
from ..bounded_classes import integrable_by_size
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, first_of, follows, forwards, left, need, right
from ..integrals.named_laws import integrable_by_law
from ..knowledge import facts_about, ground
from ..scalars.atom_facts import stated_facts
from ..scalars.bounds import size_bound
from ..scalars.decide import decide
from ..simplify.separation import separated
from . import laws
from .exchange import exchanged, knows_laws
from .freezing import integrable_by_freezing
from .integrands import absorbed, as_outer_product, independent_factors, merged, under
from .projections import square_of_mean
from .vectors import integrable_inner_product, integrable_vector


def prove_integrable(context: Context, goal: Term) -> Theorem:
    if context.any_outcome() is not context:
        return context.any_outcome().prove(goal)
    (term,) = goal.args
    if not term.random:
        return _linear(context, term)
    if stated := next((fact for fact in facts_about(context, "integrable", term) if fact.conclusion == goal), None):
        return stated
    if bounded := attempt(integrable_by_size, context, term):
        return bounded
    simpler = separated(context, term, is_random)
    if stated := next((fact for fact in _known(context, term) if fact.conclusion.args[0] == right(simpler)), None):
        return backwards(under(context, goal, simpler), stated)
    if right(simpler) != term:
        return attempt(_linear, context, term) or _through(context, simpler)
    found = attempt(_directly, context, term) or attempt(_by_difference, context, term)
    if found is None:
        context.session.missing[goal] = None
        raise Stuck
    return found


def _directly(context: Context, term: Term) -> Theorem:
    return context.remember(("integrable", term), lambda: first_of(lambda method: method(context, term), _METHODS))


def _through(context: Context, equation: Theorem) -> Theorem:
    """The left side is integrable because the right side is."""
    return backwards(under(context, integrable(left(equation)), equation), context.prove(integrable(right(equation))))


def _linear(context: Context, term: Term, *unsplit: Term) -> Theorem:
    rule = expectation.expectation_linear(expect(term), *unsplit)
    need(rule.conclusion.op != "implies" or rule.conclusion.args[0] != integrable(term))
    return logic.conjunct(context.use(rule), 0)


def _standard_member(context: Context, term: Term) -> Theorem:
    equation = laws.standardised(context, integrable(term))
    return backwards(equation, context.prove(right(equation)))


def _same_joint_law(context: Context, term: Term) -> Theorem:
    need(knows_laws(context))
    stated = [fact for fact in context.facts_of("integrable") if fact.conclusion.args[0].op == term.op]
    return first_of(lambda fact: backwards(exchanged(context, integrable(term), fact.conclusion), fact), stated)


def _known(context: Context, term: Term) -> list[Theorem]:
    """The facts of integrability that share a random variable with the term, in normal form."""
    return context.remember(("known to be integrable", term), lambda: _gathered(context, term), inherit=False)


def _gathered(context: Context, term: Term) -> list[Theorem]:
    found = []
    for fact in facts_about(context, "integrable", term):
        (known,) = fact.conclusion.args
        if known.sort.scalar and (simpler := attempt(separated, context, known, is_random)):
            fact = forwards(under(context, fact.conclusion, simpler), fact)
            standard = attempt(laws.standardised, context, fact.conclusion)
            found += [fact, *([forwards(standard, fact)] if standard else [])]
    return [fact for fact in found if any(name.random for name in fact.conclusion.free & term.free)]


def _degree(term: Term) -> int:
    return max((sum(k for atom, k in powers if atom.random) for _, powers in monomials(term)), default=0)


def _by_difference(context: Context, term: Term) -> Theorem:
    """If c·X + Y and Y are integrable and c ≠ 0, so is X."""
    need(term.sort.scalar)
    wanted = split(term, is_random)
    key = max(wanted, key=_degree)

    def from_fact(fact: Theorem) -> Theorem:
        (known,) = fact.conclusion.args
        groups = split(known, is_random)
        need(
            key in groups
            and _degree(known) == _degree(key)
            and (len(wanted) == 1 or set(wanted) - {ONE} == set(groups) - {ONE})
        )
        ratio = context.normal(wanted[key] / groups[key])
        rest = context.normal(term - ratio * known)
        others = split(rest, is_random)
        need(key not in others)
        need(all(attempt(_directly, context, other) for other in others if _degree(other) >= _degree(key)))
        combination = ratio * known + rest
        inner = context.having(fact, context.prove(integrable(rest)))
        equation = context.prove(node("eq", term, combination))
        return backwards(under(context, integrable(term), equation), _linear(inner, combination, known, rest))

    return first_of(from_fact, _known(context, term))


def _matrix_by_difference(context: Context, term: Term) -> Theorem:
    """If X + Y and Y are integrable, so is X."""
    need(term.sort.shape and term.op == "matmul")

    def from_fact(fact: Theorem) -> Theorem:
        (known,) = fact.conclusion.args
        need(known.sort == term.sort and by_word(context.normal(known)).get(term.args) == ONE)
        rest = context.normal(term - known)
        inner = context.having(fact, context.prove(integrable(rest)))
        equation = logic.symmetric(context.simplify(known + rest))
        return backwards(under(context, integrable(term), equation), _linear(inner, known + rest, known, rest))

    return first_of(from_fact, list(facts_about(context, "integrable", term)))


def _by_its_length(context: Context, term: Term) -> Theorem:
    need(term.sort.shape and term.op in ("var", "apply"))
    length = magnitude(term)
    finite = context.prove(integrable(length))
    return _dominated(context, term, length, follows(length <= magnitude(length), length), finite)


def _bilinear(context: Context, term: Term) -> Theorem:
    need(term.sort.scalar)
    equation, outer = as_outer_product(term)
    return backwards(under(context, integrable(term), equation), _linear(context, right(equation), outer))


def _of_traces(context: Context, term: Term) -> Theorem:
    """Linearity would go inside a trace, and lose the quadratic form that it is."""
    traces = [part for part in whole_subterms(term) if part.op == "trace" and part.random and part != term]
    need(traces and term.sort.scalar)
    return _linear(context, term, *traces)


def _between_known(context: Context, term: Term) -> Theorem:
    """What the facts put between two integrable variables is integrable."""
    need(term.op in ("exp", "log", "sup", "inf", "apply"))
    facts = [*ground(context), *stated_facts(context, term)]
    relations = [f.conclusion for f in facts if is_comparison(f.conclusion) and term in atoms(f.conclusion)]
    limits = [limit for relation in relations if (limit := attempt(solve_linear, gap(relation), term)) is not None]
    need(limits)
    limits += [ZERO, *(term.args if term.op == "log" else ())]

    def bounding(upper: bool) -> tuple[Theorem, Theorem]:
        for limit in limits:
            order = context.holds(term <= limit if upper else limit <= term, 1)
            if order and (finite := context.holds(integrable(limit))):
                return order, finite
        raise Stuck

    (below, low), (above, high) = bounding(False), bounding(True)
    ends = [finite.conclusion.args[0] for finite in (low, high)]
    sizes = [_size(context, finite) for finite in (low, high)]
    bound = magnitude(ends[0]) + magnitude(ends[1])
    smaller = follows(magnitude(term) <= magnitude(bound), below, above, *opaque(term, *ends))
    return _dominated(context, term, bound, smaller, _linear(context.having(*sizes), bound))


def _size(context: Context, finite: Theorem) -> Theorem:
    """|X| is integrable, if X is."""
    (known,) = finite.conclusion.args
    same = follows(magnitude(magnitude(known)) <= magnitude(known), known)
    return _dominated(context, magnitude(known), known, same, finite)


def _conditional_mean(context: Context, term: Term) -> Theorem:
    return logic.conjunct(context.use(expectation.tower(term)), 0)


def _of_sum(context: Context, term: Term) -> Theorem:
    equation = merged(context, term) if term.op == "add" else absorbed(context, term, is_random)
    each = logic.conjunct(context.use(expectation.expectation_of_sum(expect(right(equation)))), 0)
    return backwards(under(context, integrable(term), equation), each)


def _dominated(context: Context, term: Term, bound: Term, smaller: Theorem, finite: Theorem) -> Theorem:
    return logic.modus_ponens(expectation.dominated(term, bound), logic.conjoin(finite, context.almost_surely(smaller)))


def _bounded_factors(context: Context, term: Term) -> Theorem:
    """A bounded variable times an integrable one, which may be 1."""
    need(term.sort.scalar)
    factors = operands(term, "mul")
    size, factor = next(((b, f) for f in factors if f.random and (b := attempt(size_bound, context, f))), (None, term))
    if size is None:
        raise Stuck
    rest, limit = times(other for other in factors if other != factor), size.conclusion.args[1]
    parts = [part for part in opaque(term, factor, rest, limit) if part != factor * rest]
    whole = arithmetic.ring(term, factor * rest)
    smaller = follows(magnitude(term) <= magnitude(limit * rest), size, whole, *parts)
    return _dominated(context, term, limit * rest, smaller, _linear(context, limit * rest, rest))


def _independent_product(context: Context, term: Term) -> Theorem:
    equation = independent_factors(context, term)
    finite = logic.conjunct(context.use(independence.factorise(expect(right(equation)))), 0)
    return backwards(under(context, integrable(term), equation), finite)


def _by_sizes(context: Context, term: Term, parts: list[Theorem], *whole: Term) -> Theorem:
    """The term is no larger than a multiple of the sizes of these integrable variables, and a constant."""
    sizes = [_size(context, part) for part in parts]
    fixed = {
        atom for part in (term, *(size.conclusion.args[0] for size in sizes)) for atom in atoms(part) if not atom.random
    }
    bound = 8 * total(
        [ONE, *(size.conclusion.args[0] for size in sizes), *(a**2 for a in in_order(fixed) if not whole)]
    )
    claim = magnitude(term) <= magnitude(bound)
    smaller = follows(claim, *whole) if whole else decide(context, claim)
    return _dominated(context, term, bound, smaller, _linear(context.having(*sizes), bound))


def _piecewise(context: Context, term: Term) -> Theorem:
    need(term.op in ("abs", "max", "min", "ite"))
    branches = [arg for arg in term.args if arg.sort.scalar]
    return _by_sizes(context, term, [context.prove(integrable(branch)) for branch in branches], *opaque(*term.args))


def _product_of_squares(context: Context, term: Term) -> Theorem:
    """|X Y| ≤ X² + Y²."""
    need(term.op == "mul")
    highest = max((_degree(fact.conclusion.args[0]) for fact in _known(context, term)), default=0)

    def apart(k: int) -> Theorem:
        a, b = times(term.args[:k]), times(term.args[k:])
        need(a.random and 2 * max(_degree(a), _degree(b)) <= highest)
        return _by_sizes(context, term, [context.prove(integrable(part**2)) for part in (a, b)], *term.args)

    return first_of(apart, range(1, len(term.args)))


def _below_known(context: Context, term: Term) -> Theorem:
    need(term.sort.scalar)
    known = list({fact.conclusion: fact for fact in _known(context, term)}.values())[:5]
    own = {atom for atom in atoms(term) if atom.random}
    close = [fact for fact in known if {atom for atom in atoms(fact.conclusion.args[0]) if atom.random} <= own]
    return first_of(lambda parts: _by_sizes(context, term, parts), [parts for parts in (close, known) if parts])


_METHODS = (
    _linear,
    _standard_member,
    _same_joint_law,
    _conditional_mean,
    square_of_mean,
    _bounded_factors,
    _matrix_by_difference,
    _by_its_length,
    _bilinear,
    _of_traces,
    _of_sum,
    _independent_product,
    integrable_by_law,
    _piecewise,
    _product_of_squares,
    integrable_inner_product,
    integrable_vector,
    _between_known,
    _below_known,
    integrable_by_freezing,
)
