"""Rearranging what stands under an expectation, for means and for integrability alike."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, map_body, open_with
from ...kernel.build import ONE, eq, exp, for_range, forall, ne, range_of, times, total
from ...kernel.polynomials import normal_form, transposed
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import sums
from ...theories.probability import expectation
from ..algebra import (
    Moving,
    atoms,
    gap,
    is_comparison,
    is_random,
    letters,
    monomials,
    operands,
    product,
    replace,
    split,
)
from ..context import Context
from ..derived_rules import Stuck, attempt, chain, first_of, follows, left, need, reflexive, right

MAX_FACTORS = 6


def under(context: Context, term: Term, equation: Theorem) -> Theorem:
    """E X = E Y, from X = Y. Likewise for a conditional mean and for integrability."""
    if left(equation) == right(equation):
        return reflexive(term)
    equal = logic.modus_ponens(expectation.almost_equal(term, right(equation)), context.almost_surely(equation))
    return context.pointwise(equal) if equal.conclusion.op == "almost_surely" else equal


def unwrapped(context: Context, theorem: Theorem) -> Theorem:
    """The equation, from a rule that concludes `integrable ∧ equation`."""
    equation = logic.conjunct(theorem, 1)
    return context.pointwise(equation) if equation.conclusion.op == "almost_surely" else equation


def absorbed(context: Context, monomial: Term, moving: Moving) -> Theorem:
    """c · Σ f = Σ c f, for a monomial with a moving sum among its factors."""
    if monomial.op == "sum":
        return reflexive(monomial)
    need(monomial.op in ("mul", "pow") and monomial.sort.scalar)
    (_, powers), *others = monomials(monomial)
    inner = next((atom for atom, _ in powers if atom.op == "sum" and moving(atom)), None)
    if inner is None or others:
        raise Stuck
    rest = product((atom, k - (atom == inner)) for atom, k in powers if (atom, k) != (inner, 1))
    whole = inner.with_args(map_body(inner.args[0], lambda body: rest * body), *inner.args[1:])
    spread = sums.sum_linear(whole)
    return chain(arithmetic.ring(monomial, right(spread)), logic.symmetric(spread))


def independent_factors(context: Context, monomial: Term) -> Theorem:
    """The monomial as a product of two independent variables, or of a range of factors."""
    need(context.facts_of("independent", "mutual"))
    if monomial.op == "product":
        return reflexive(monomial)
    if monomial.op == "indicator":
        return context.once(monomial, partial(all_happen, context, monomial))
    if monomial.op == "exp" and (one_sum := attempt(merged, context, monomial.args[0])):
        return chain(logic.rewrite(monomial, one_sum), sums.exp_of_sum(right(one_sum)))
    if monomial.op == "matmul":
        halves = [(monomial.args[:k], monomial.args[k:]) for k in range(1, len(monomial.args))]
        pairs = [(node("matmul", *a), node("matmul", *b)) for a, b in halves]
        candidates = [normal_form(a) @ normal_form(b) for a, b in pairs]
    else:
        need(monomial.sort.scalar and monomial.op in ("mul", "exp"))
        pieces = [piece for factor in operands(monomial, "mul") for piece in _pieces(factor)]
        need(len(pieces) <= MAX_FACTORS)
        groups = [group for size in range(1, len(pieces) // 2 + 1) for group in combinations(pieces, size)]
        candidates = [times(group) * times(piece for piece in pieces if piece not in group) for group in groups]
    for candidate in candidates:
        if all(part.random for part in candidate.args) and context.holds(node("independent", *candidate.args)):
            return chain(context.simplify(monomial), logic.symmetric(context.simplify(candidate)))
    raise Stuck


def _pieces(factor: Term) -> list[Term]:
    if factor.op != "exp":
        return [factor]
    return [exp(coefficient * key) for key, coefficient in split(factor.args[0], is_random).items()]


def merged(context: Context, term: Term) -> Theorem:
    """a Σ f + b Σ g = Σ (a f + b g), for random sums over one range."""
    groups = split(term, is_random)
    ranges = {key.args[1:] if key.op == "sum" else None for key in groups}
    ends = ranges.pop()
    if ranges or ends is None:
        raise Stuck
    i, _ = context.fresh(INT)
    summand = total(coefficient * open_with(key.args[0], i) for key, coefficient in groups.items())
    spread = sums.sum_linear(node("sum", bind(i, summand, "i"), *ends))
    return chain(arithmetic.ring(term, right(spread)), logic.symmetric(spread))


def as_outer_product(monomial: Term) -> tuple[Theorem, Term]:
    """A scalar that is bilinear in two random vectors as tr(A · x yᵀ), and that product x yᵀ."""
    (coefficient, powers), *others = monomials(monomial)
    need(coefficient == 1 and not others and all(atom.op == "trace" for atom, _ in powers))
    words = [letters(atom) for atom, k in powers for _ in range(k)]
    need(len(words) <= 2 and sum(letter.random for word in words for letter in word) == 2)
    ending = [word if word[-1].random else transposed(word) for word in words]
    need(all(word[-1].random and word[-1].sort.shape[1] == ONE for word in ending))
    ending.sort(key=lambda word: word[-1].order)
    cycle = (*ending[0], *transposed(ending[1])) if len(ending) == 2 else (*ending[0][1:], ending[0][0])
    k = next(k for k, letter in enumerate(cycle) if letter.random)
    outer = cycle[k] @ cycle[k + 1]
    need(cycle[k + 1].random)
    return arithmetic.ring(monomial, node("trace", node("matmul", *cycle[:k], outer, *cycle[k + 2 :]))), outer


def all_happen(context: Context, indicator: Term) -> Theorem:
    """That the events of a range all happen has the product of their indicators for its own."""
    (every,) = indicator.args
    ends = range_of(every)
    if ends is None:
        restated = logic.rewrite(
            indicator, first_of(lambda each: context.prove(eq(every, each), 1), filter(range_of, said_of_each(every)))
        )
        return chain(restated, all_happen(context, right(restated)))
    i, inside = context.index(*ends)
    guard, event = open_with(every.args[0], i).args
    whole = node("product", bind(i, node("indicator", event), "i"), *ends)
    happens = logic.modus_ponens(logic.specialise(logic.assume(every), i), logic.assume(guard))
    each = context.for_all(follows(eq(node("indicator", event), 1), happens, event), i, [guard])
    ones = logic.modus_ponens(sums.termwise_equal(whole, bind(i, ONE)), each)
    if_so = logic.discharge(chain(ones, context.simplify(right(ones))), every)
    factor = follows(event, inside.use(sums.split_at(whole, i)), logic.assume(ne(whole, 0)), event)
    only_if = logic.discharge(context.for_all(factor, i, [guard]), ne(whole, 0))
    return follows(eq(indicator, whole), if_so, only_if)


def _counted(term: Term, is_one: bool) -> Term:
    if term.op != "indicator":
        return eq(term, int(is_one))
    return term.args[0] if is_one else ~term.args[0]


def said_of_each(event: Term) -> Iterator[Term]:
    """What may be the same event, said of each term: a count that is none or all, a bound on a maximum."""
    totals = [atom for atom in atoms(event) if atom.random] if is_comparison(event) else []
    if len(totals) == 1 and totals[0].op == "sum" and event.op == "eq" and totals[0].sort == INT:
        function, low, high = totals[0].args
        is_full = ONE in split(gap(event), is_random)
        yield for_range(low, high, lambda i: _counted(open_with(function, i), is_full))
    elif len(totals) == 1 and totals[0].op in ("sup", "inf") and totals[0].args[0].data == INT:
        each, member = totals[0].args
        yield forall(INT, lambda i: open_with(member, i) >> replace(event, {totals[0]: open_with(each, i)}))
