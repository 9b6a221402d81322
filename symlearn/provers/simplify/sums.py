"""Sums are split into sums of monomials that hold only what depends on the index. Products become sums of logs."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE, ZERO, eq, log
from ...kernel.polynomials import expand, normal_form
from ...kernel.terms import INT, Term, node, num
from ...kernel.theorem import Theorem
from ...theories import functions, sums
from ..algebra import gap, mentions, monomials, opaque, solve_linear, whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, first_of, follows, left, need, reflexive, right, then_rewrite
from ..recursion import reindexed
from ..sums.ranges import peel, termwise
from ..sums.replaced import with_one_replaced
from .separation import separated

MAX_UNROLLED = 12


def _finite(context: Context, term: Term) -> Theorem:
    function, low, high = term.args
    ends = logic.rewrite(term, logic.rewrite(function), context.simplify(low), context.simplify(high))
    term = right(ends)
    if step := attempt(_shorten, context, term) or attempt(reindexed, context, term):
        return chain(ends, step, context.simplify(right(step)))
    inside = termwise(context, term, lambda inner, body, i: separated(inner, body, mentions(i)))
    return chain(ends, inside, (_sum if term.op == "sum" else _product)(context, right(inside)))


def _shorten(context: Context, term: Term) -> Theorem:
    """Write out a short range, and take off what lies beyond a symbolic end: Σ to n + 1 is Σ to n, and one term."""
    _, low, high = term.args
    count = normal_form(high - low + 1)
    if count.op == "num" and count.data <= 0:
        return context.use(sums.empty_range(term))
    beyond = expand(high).get((frozenset(), ()), 0) if high.op != "num" else 0
    need(count.data <= MAX_UNROLLED if count.op == "num" else 0 < beyond <= 3)
    return peel(context, term, last=True)


def _sum(context: Context, term: Term) -> Theorem:
    spread = sums.sum_linear(term)
    body = term.args[0].args[0]
    if body.op == "trace" and body.loose:  # a sum is kept outside a trace
        spread = reflexive(term)
    if right(spread) != term:
        return chain(spread, context.simplify(right(spread)))
    step = attempt(first_of, lambda way: way(context, term), (_one_index, with_one_replaced, _at_a_break, _unshift))
    return spread if step is None else chain(step, context.simplify(right(step)))


def _one_index(context: Context, term: Term) -> Theorem:
    """Σⱼ 1{j = k} f(j) = f(k), for k in the range."""
    i, _ = context.fresh(INT)
    body = open_with(term.args[0], i)
    events = [atom.args[0] for _, powers in monomials(body) for atom, _ in powers if atom.op == "indicator"]

    def only(event: Term) -> Theorem:
        need(event.op == "eq" and event.args[0].sort == event.args[1].sort == INT)
        pieces = context.use(sums.split_at(term, solve_linear(gap(event), i)))
        before, _, after = right(pieces).args
        return then_rewrite(pieces, _vanishing(context, before), _vanishing(context, after))

    need(body.sort.scalar)
    return first_of(only, events)


def _vanishing(context: Context, term: Term) -> Theorem:
    """The sum is 0, or a sum of zeros."""
    if empty := attempt(context.use, sums.empty_range(term)):
        return empty
    equation = termwise(context, term, lambda inner, f, _: inner.simplify(f))
    need(right(equation).args[0].args[0] == ZERO)
    return equation


def _at_a_break(context: Context, term: Term) -> Theorem:
    """Split the range where a case distinction on the index changes its branch."""
    i, _ = context.fresh(INT)
    cases = [part.args[0] for part in whole_subterms(open_with(term.args[0], i)) if part.op == "ite"]
    orders = [case for case in cases if case.op in ("lt", "le") and i in case.args]
    return first_of(lambda order: context.use(sums.split_at(term, solve_linear(gap(order), i))), orders)


def _unshift(context: Context, term: Term) -> Theorem:
    """Σ a(i + 1) becomes a sum of a(i), so that sums which telescope cancel."""
    i, _ = context.fresh(INT)
    body = open_with(term.args[0], i)
    reads = (part.args[1:] for part in body.subterms() if part.op in ("apply", "entry", "stretch", "binomial"))
    indices = {index for places in reads for index in places if i in index.free}
    offsets = {normal_form(index - i) for index in indices if index.sort == INT and not index.loose}
    need(offsets and all(offset.op == "num" for offset in offsets))
    least = min(offset.data for offset in offsets)
    need(least != 0)
    shifted = sums.shift_index(term, num(-least))
    if least != 1 or term.args[1] != ONE:
        return shifted
    function, _, high = right(shifted).args
    longer = peel(context, node("sum", function, ONE, high), last=False)
    first = open_with(function, ONE)
    return chain(shifted, follows(eq(right(shifted), left(longer) - first), longer, *opaque(first), right(shifted)))


def _product(context: Context, term: Term) -> Theorem:
    function = term.args[0]
    if not function.args[0].loose:
        step = context.use(sums.constant_product(term))
    elif function.args[0].op == "mul":
        step = sums.product_of_products(term)
    else:
        step = attempt(_as_exp, context, term) or logic.rewrite(term)
    return step if right(step) == term else chain(step, context.simplify(right(step)))


def _as_exp(context: Context, term: Term) -> Theorem:
    logs = termwise(context, term, lambda inner, f, _: logic.symmetric(inner.use(functions.function_facts(log(f)))))
    function, low, high = right(logs).args
    i, _ = context.fresh(INT)
    summand = bind(i, open_with(function, i).args[0], function.hint)
    return chain(logs, logic.symmetric(sums.exp_of_sum(node("sum", summand, low, high))))


BINDERS = {"sum": _finite, "product": _finite}
