"""A variable with finitely many values, whose probabilities are stated, as those of a random sign are."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from ...kernel import logic
from ...kernel.arithmetic import ring
from ...kernel.binding import open_with
from ...kernel.build import any_of, between, eq, expect, total
from ...kernel.terms import INT, Term, node, num
from ...kernel.theorem import Theorem
from ...theories.probability import expectation, independence
from ..algebra import opaque
from ..context import Context
from ..derived_rules import attempt, chain, conjuncts, first_of, follows, left, need, reflexive, right, then_rewrite
from ..knowledge import instances
from . import laws
from .exchange import representative
from .integrands import under
from .sources import pieces

MAX_VALUES = 8
Masses = dict[Term, Theorem]  # for each value v, the equation E 1{X = v} = p


@lru_cache(maxsize=4096)
def _valued(fact: Term) -> tuple[Term, ...]:
    """Each X for which the fact may say what P(X = v) is."""
    sides = [side for part in fact.subterms() if part.op == "eq" for side in part.args if side.op == "prob"]
    events = [side.args[0] for side in sides if side.args[0].op == "eq"]
    return tuple(
        x for event in events for x, v in (event.args, event.args[::-1]) if x.random > v.random and x.sort.scalar
    )


def _stated(context: Context, x: Term) -> Masses:
    found: Masses = {}
    general = [fact for fact in context.facts if any(y.free & x.free for y in _valued(fact.conclusion))]
    for fact in context.having(*(part for f in general for part in instances(context, f, [x]))).own:
        for stated in (fact, logic.symmetric(fact)) if fact.conclusion.op == "eq" else ():
            chance, p = stated.conclusion.args
            event = chance.args[0] if chance.op == "prob" and p.op != "prob" else None
            if event is not None and event.op == "eq" and x in event.args and not event.args[event.args[0] == x].random:
                value = event.args[event.args[0] == x]
                unfolded = logic.unfold(chance)
                ordered = follows(eq(node("indicator", eq(x, value)), node("indicator", event)), x)
                mean = under(context, expect(left(ordered)), ordered)
                found.setdefault(value, chain(mean, logic.symmetric(unfolded), stated))
    return found


def masses(context: Context, x: Term) -> Masses:
    """Those of x or of a variable with its law, if they sum to 1."""

    def find() -> Masses:
        found = _stated(context, x)
        if not found and right(law := representative(context, x)) != x:
            for value, mass in _stated(context, right(law)).items():
                moved = next(conjuncts(laws.transfer(law, node("indicator", eq(x, value)), 0)))
                found[value] = chain(moved, mass)
        need(0 < len(found) <= MAX_VALUES)
        context.prove(eq(total(map(right, found.values())), 1))
        return found

    need(any(map(_valued, context.known)))
    return context.remember(("masses", x), find)


def _one_of(context: Context, x: Term, known: Masses) -> Theorem:
    """Just one of the indicators is 1, since the others of them are 0 and their sum has mean 1."""
    events = [node("indicator", eq(x, value)) for value in known]
    apart = [context.prove(~eq(a, b)) for a, b in combinations(known, 2)]
    rest = node("add", 1, *(-event for event in events))
    finite, linear = conjuncts(context.use(expectation.expectation_linear(expect(rest), *events)))
    sign = context.almost_surely(follows(rest >= 0, *apart, x))
    vanishes = logic.conjunct(
        logic.modus_ponens(expectation.expectation_nonnegative(expect(rest)), logic.conjoin(finite, sign)), 1
    )
    no_mean = follows(
        eq(expect(rest), 0), linear, *known.values(), context.prove(eq(total(map(right, known.values())), 1))
    )
    return logic.conjoin(context.pointwise(logic.modus_ponens(vanishes, no_mean)), *apart)


def _values(context: Context, x: Term) -> Theorem:
    """That x almost surely has one of its values, and so lies between the least and the greatest."""
    known = masses(context, x)
    claims = [any_of(eq(x, value) for value in known)]
    if all(value.op == "num" for value in known):
        claims.append(between(min(value.data for value in known), x, num(max(value.data for value in known))))
    return context.almost_surely(follows(node("and", *claims), _one_of(context, x, known), x))


def stated_values(context: Context) -> Iterator[Theorem]:
    """What the probabilities that the facts state say of the values."""
    seen: set[tuple[Term, ...]] = set()
    wanted: list[tuple[Context, Term, Term | None, list[Term]]]
    for fact in [fact for fact in context.known if _valued(fact)]:
        if fact.op != "forall":
            wanted = [(context, x, None, []) for x in _valued(fact) if not x.loose]
        elif fact.args[0].data == INT:
            i, inner = context.fresh(INT)
            body = open_with(fact.args[0], i)
            guards = list(body.args[:1]) if body.op == "implies" else []
            wanted = [
                (inner.assuming(*guards) if guards else inner, x, i, guards) for x in _valued(body) if not x.loose
            ]
        else:
            continue
        for inner, x, index, guards in wanted:
            if (x, *guards) not in seen and (found := attempt(_values, inner, x)):
                yield found if index is None else context.for_all(inner.pointwise(found), index, guards)
            seen.add((x, *guards))


def over_values(context: Context, mean: Term) -> Theorem:
    """E g(X, Y) = Σ P(X = v) E g(v, Y), for a Y that is independent of X."""
    (body,) = mean.args
    need(any(map(_valued, context.known)))
    return first_of(lambda x: _over_values_of(context, mean, x), [x for x in pieces(body) if x.sort.scalar])


def _over_values_of(context: Context, mean: Term, x: Term) -> Theorem:
    (body,), known = mean.args, masses(context, x)
    cases = [logic.rewrite(body, logic.assume(eq(x, value))) for value in known]
    events = [node("indicator", eq(x, value)) for value in known]
    need(all(x not in pieces(right(case)) for case in cases))
    products = [event * right(case) for event, case in zip(events, cases, strict=True)]
    means = [_with_indicator(context, product, mass) for product, mass in zip(products, known.values(), strict=True)]
    whole, one = node("add", *products), _one_of(context, x, known)

    def where(value: Term, case: Theorem) -> Theorem:
        at = [
            follows(eq(event, int(other == value)), logic.assume(eq(x, value)), one, x)
            for event, other in zip(events, known, strict=True)
        ]
        written = logic.rewrite(whole, *at, *map(reflexive, map(right, cases)))
        same = chain(case, logic.symmetric(chain(written, ring(right(written), right(case)))))
        return logic.discharge(same, eq(x, value))

    pointwise = follows(
        eq(body, whole), one, *map(where, known, cases), *([x] if body.sort.shape else opaque(x, whole))
    )
    finite = context.having(*(logic.conjunct(found, 0) for found in means))
    linear = logic.conjunct(finite.use(expectation.expectation_linear(expect(whole), *products)), 1)
    return then_rewrite(chain(under(context, mean, pointwise), linear), *(logic.conjunct(found, 1) for found in means))


def _with_indicator(context: Context, product: Term, mass: Theorem) -> Theorem:
    """1{X = v} Y is integrable, and has the mean p E Y."""
    finite, equation = conjuncts(context.use(independence.factorise(expect(product))))
    return logic.conjoin(finite, then_rewrite(equation, mass, reflexive(right(equation).args[1])))
