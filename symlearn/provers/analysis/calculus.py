"""Inequalities by the sign of a derivative: a function that is nonnegative at a point and grows away from it."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import bind, open_with, transform
from ...kernel.build import ONE, ZERO, eq, exp
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives
from ...theories.calculus.differentials import Differentials
from ..algebra import SMOOTH, atoms, factorise, gap, irreducibles, is_comparison, monomials, opaque, whole_subterms
from ..context import Context
from ..derived_rules import attempt, backwards, by_cases, first, first_of, follows, need, right
from ..knowledge import ground
from ..proposals import roots
from ..scalars.decide import decide
from ..scalars.plausibility import plausible, points, unknowns, value_at
from ..scalars.reformulations import by_its_gap, views

MAX_ORDER = 4
MAX_ANCHORS = 10


def is_transcendental(term: Term) -> bool:
    return any(part.op in SMOOTH and part.free for part in whole_subterms(term))


def by_slope(context: Context, goal: Term, order: int = MAX_ORDER, variable: Term | None = None) -> Theorem:
    """0 ≤ F or 0 < F, by differentiating at most `order` times in one of its unknowns."""
    need(order > 0 and is_transcendental(goal))
    difference = gap(goal)
    inside = {u for part in whole_subterms(difference) if part.op in SMOOTH for u in unknowns(part)}
    choices = [u for u in unknowns(difference) if u.sort.scalar] if variable is None else [variable]
    choices.sort(key=lambda u: (u not in inside, sum(u in unknowns(atom) for atom in atoms(difference)), u.order))
    curves = [curve for unknown in choices if (curve := attempt(_Curve, context, difference, unknown, goal.op, order))]
    theorem = first(
        lambda: first_of(lambda curve: first_of(curve.away_from, curve.anchors), curves),
        lambda: first_of(lambda curve: curve.piece_by_piece(), curves if order == MAX_ORDER else []),
    )
    return by_its_gap(goal, theorem)


def establish(context: Context, claim: Term, order: int, variable: Term | None) -> Theorem:
    """A comparison, by arithmetic or by further derivatives."""
    normal = context.simplify(claim)
    goal = right(normal)
    need(plausible(context, goal))

    def directly() -> Theorem:
        return first_of(lambda view: view.conclude(decide(context, view.claim)), views(context, goal))

    def deeper() -> Theorem:
        forms = [*views(context, goal)][:2][::-1]
        return first_of(lambda view: view.conclude(by_slope(context, view.claim, order, variable)), forms)

    return backwards(normal, context.holds(goal) or first(directly, deeper))


class _Curve:
    """F as a function of one unknown."""

    def __init__(self, context: Context, value: Term, x: Term, op: str, order: int) -> None:
        self.context, self.value, self.x, self.op, self.order = context, value, x, op, order
        y, _ = context.fresh(REAL)
        held = set(unknowns(value))
        body = transform(value, lambda part, *_: y if part == x else part if part in held else None)
        self.function = bind(y, body)
        self.slope = context.normal(open_with(bind(y, Differentials(y, ONE).of(body)[1]), x))
        self.anchors = [a for a in dict.fromkeys(self._candidates()) if x not in unknowns(a) and self._fine_at(a)]
        del self.anchors[MAX_ANCHORS:]

    def _candidates(self) -> Iterator[Term]:
        """Where the slope vanishes, where the range ends, and other special points."""
        factors = [factor for factor, k in irreducibles(self.slope) if k > 0]
        inner = [p.args[0] - int(p.op == "log") for p in whole_subterms(self.value) if p.op in SMOOTH]
        ends = [gap(fact.conclusion) for fact in ground(self.context) if is_comparison(fact.conclusion)]
        yield from (root for factor in factors for root in self._roots(factor))
        yield from (ZERO, ONE)
        yield from (u for u in unknowns(self.value) if u.sort.scalar)
        yield from (root for term in (*inner, *ends) for root in self._roots(term))

    def _roots(self, term: Term) -> Iterator[Term]:
        logs = [c for c, powers in monomials(term) if any(a.op == "log" and self.x in unknowns(a) for a, _ in powers)]
        solvable = self.context.normal(exp(term / abs(logs[0])) - 1) if len(logs) > 1 else term
        return map(self.context.normal, roots(solvable, self.x))

    def claim(self, value: Term) -> Term:
        return node(self.op, ZERO, value)

    def _fine_at(self, anchor: Term) -> bool:
        there = open_with(self.function, anchor)
        sample = points(self.context, self.value + there)
        return all(value_at(there, point) is not None for point in sample) and plausible(self.context, there >= 0)

    def away_from(self, anchor: Term) -> Theorem:
        need(plausible(self.context, (self.x - anchor) * self.slope >= 0))
        return self._from(self.context, anchor)

    def _from(self, context: Context, anchor: Term) -> Theorem:
        there = open_with(self.function, anchor)
        strictly = self.op == "lt" and context.normal(there) == ZERO
        start = establish(context, there >= 0 if strictly else self.claim(there), self.order - 1, None)
        facts = [self._side(context, anchor, upwards, strictly) for upwards in (True, False)]
        equal = eq(self.x, anchor)
        moved = logic.rewrite(node("apply", self.function, self.x), logic.rewrite(self.function), logic.assume(equal))
        ends = [logic.unfold(side) for side in moved.conclusion.args]
        facts.append(logic.discharge(follows(eq(self.value, there), moved, *ends, *opaque(self.value, there)), equal))
        facts += [context.prove(~equal)] if strictly else []
        return follows(self.claim(self.value), start, *facts, *opaque(self.value, there, anchor))

    def _side(self, context: Context, anchor: Term, upwards: bool, strictly: bool) -> Theorem:
        """If x lies on this side of the anchor, F is higher at x."""
        low, high = (anchor, self.x) if upwards else (self.x, anchor)
        rises = node("lt" if strictly else "le", open_with(self.function, anchor), self.value)
        if never := context.holds(~(low < high)):
            return never
        inner = context.assuming(low < high)
        somewhere = inner.use(derivatives.mean_value(self.function, low, high))
        c, scope = inner.fresh(REAL)
        witness = logic.assume(open_with(somewhere.conclusion.args[0], c))
        above, below, rise = (logic.conjunct(witness, k) for k in range(3))
        slope = node("derivative", self.function, c)
        sign = rises.with_args(ZERO, slope if upwards else -slope)
        between = scope.having(above, below)
        signed = establish(between, sign, self.order - 1, c)
        ends = opaque(*rises.args, anchor)
        result = follows(rises, signed, rise, logic.assume(low < high), *ends)
        return logic.discharge(logic.choose(somewhere, c, result), low < high)

    def piece_by_piece(self) -> Theorem:
        """Split the range where the slope changes sign, and use one anchor for each piece."""
        factors = [factor for factor, k in factorise(self.slope)[1] if k > 0]
        turns = [root for factor in factors for root in self._roots(factor) if self.x not in unknowns(root)]
        need(len(self.anchors) > 1 and len(turns) <= 3)
        return self._pieces(self.context, turns)

    def _pieces(self, context: Context, turns: list[Term]) -> Theorem:
        def anchored(anchor: Term) -> Theorem:
            need(plausible(context, (self.x - anchor) * self.slope >= 0))
            return self._from(context, anchor)

        def split_at(turn: Term) -> Theorem:
            rest = [other for other in turns if other != turn]
            return by_cases(self.x <= turn, lambda case: self._pieces(context.having(case), rest))

        return first(lambda: first_of(anchored, self.anchors), lambda: first_of(split_at, turns[:1]))
