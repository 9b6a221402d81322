"""The union bound over a range."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE, all_of, between, expect, flattened, range_of
from ...kernel.definitions import plain
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import sums
from ...theories.extrema import is_bound
from ..algebra import atoms, replace, whole_subterms
from ..context import Context
from ..derived import Stuck, cut, first_of, follows, need, right
from ..totals.functionals import Functional
from ..totals.lifting import as_means, spread
from ..totals.maxima import attained


def by_union(context: Context, goal: Term, depth: int) -> Theorem:
    """Put Σ P(Aᵢ) for the chance that some Aᵢ happens, or that the greatest or least term does what one may."""

    def through(chance: Term) -> Theorem:
        events, low, high = _cases(context, plain(chance.args[0]))
        i, _ = context.fresh(INT)
        total = node("sum", bind(i, node("prob", open_with(events, i)), "i"), low, high)
        weaker = logic.assume(replace(goal, {chance: total}))
        theorem = context.having(logic.assume(chance <= total), weaker).prove(goal)
        return cut(theorem, context.prove(weaker.conclusion, depth), _union_bound(context, chance, total, events))

    need(goal.op != "eq")
    return first_of(through, [atom for atom in atoms(goal) if atom.op == "prob"])


def _extrema(event: Term) -> list[Term]:
    return [part for part in whole_subterms(event) if part.op in ("inf", "sup") and part.random]


def _cases(context: Context, event: Term) -> tuple[Term, Term, Term]:
    """Events, and a range in which one of them happens whenever this one does."""
    i, _ = context.fresh(INT)
    if event.op == "exists" and event.args[0].data == INT:
        parts = flattened(open_with(event.args[0], i), "and")
        need(len(parts) > 2)
        case, ends = all_of(parts[2:]), range_of(node("forall", bind(i, all_of(parts[:2]) >> parts[2])))
    else:
        need(len(found := _extrema(event)) == 1 and found[0].args[0].data == INT)
        case, ends = replace(event, {found[0]: open_with(found[0].args[0], i)}), range_of(is_bound(found[0], found[0]))
    if ends is None or any(end.random for end in ends):
        raise Stuck
    return bind(i, case, "i"), *ends


def _at_least_one(terms: Functional, count: Term, somewhere: Theorem) -> Theorem:
    """From ∃i. i is in the range ∧ Aᵢ, that Σ 1{Aᵢ} ≥ 1."""
    j, scope = terms.inner.fresh(INT)
    witness = logic.assume(open_with(somewhere.conclusion.args[0], j))
    pieces = logic.modus_ponens(sums.split_at(count, j), logic.conjunct(witness, 0))
    before, _, after = right(pieces).args
    signs = [_is_a_count(Functional.of(scope, part), part) for part in (before, after)]
    case = logic.conjunct(witness, 1)
    return logic.choose(somewhere, j, follows(count >= 1, pieces, *signs, case, case.conclusion))


def _is_a_count(terms: Functional, count: Term) -> Theorem:
    return terms.lift(follows(terms.body(count) >= 0, *terms.body(count).args))


def _union_bound(context: Context, chance: Term, total: Term, events: Term) -> Theorem:
    """If the event happens, the number of cases that do is at least 1."""
    (event,) = chance.args
    means = Functional.of(context, expect(ONE))
    terms = Functional.of(means.inner, total)
    assert terms.index is not None
    case = open_with(events, terms.index)
    count, happens = terms(node("indicator", case)), node("indicator", event)
    found = [attained(means.inner, extremum) for extremum in _extrema(plain(event))]
    happened = means.inner.having(*found).assuming(event)
    ranged = between(total.args[1], terms.index, total.args[2])
    somewhere = happened.prove(node("exists", bind(terms.index, ranged & case, "i")), 1)
    some = logic.discharge(_at_least_one(terms, count, somewhere), event)
    body = node("add", count, -happens)
    lifted = means.lift(follows(body >= 0, some, _is_a_count(terms, count), event))
    as_mean = as_means(context, chance <= total)
    return logic.modus_ponens(
        logic.symmetric(as_mean), follows(right(as_mean), lifted, spread(means, body, [count, happens]))
    )
