"""Other forms of a comparison, each of which implies it: without denominators, in logarithms, exponentiated."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ...kernel import arithmetic, logic
from ...kernel.build import ZERO, ne, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, monomials, opaque, product, root_degree, whole_subterms
from ..context import Context
from ..derived_rules import attempt, backwards, chain, follows, left, need, right
from ..simplify.powers import factored
from . import exponentials


@dataclass(frozen=True)
class View:
    """A comparison in normal form, with the theorem that it implies the goal."""

    implication: Theorem

    @property
    def claim(self) -> Term:
        return self.implication.conclusion.args[0]

    def conclude(self, theorem: Theorem) -> Theorem:
        return logic.modus_ponens(self.implication, theorem)

    def then(self, inner: "View") -> "View":
        return View(logic.discharge(self.conclude(inner.conclude(logic.assume(inner.claim))), inner.claim))


def _equivalent(context: Context, equivalence: Theorem) -> View:
    whole = chain(equivalence, context.simplify(right(equivalence)))
    return View(logic.discharge(backwards(whole, logic.assume(right(whole))), right(whole)))


def cleared(context: Context, goal: Term) -> View:
    """Factorise the difference of the sides, and drop the factors whose sign is known."""
    equation, content, powers = factored(context, gap(goal))
    need(content)
    sign, signs, kept = (1 if content > 0 else -1), [], []
    for factor, k in powers:
        known, factor_sign = _sign(context, factor, k, goal.op)
        if known:
            signs.append(known)
            sign *= factor_sign
        else:
            kept.append((factor, abs(k) if goal.op != "eq" else max(k, 0)))
            signs += [context.prove(ne(factor, 0))] if k < 0 else []
    need(signs)
    core = sign * product(kept)
    reduced = goal.with_args(ZERO, core)
    difference = arithmetic.ring(goal.args[1] - goal.args[0], left(equation))
    whole = opaque(*goal.args, left(equation), *(factor for factor, _ in powers))
    implication = follows(reduced >> goal, difference, equation, *signs, *whole, effort=2)
    return View(implication).then(_equivalent(context, logic.rewrite(reduced)))


def _sign(context: Context, factor: Term, exponent: int, op: str) -> tuple[Theorem | None, int]:
    """A fact that fixes the sign of a power of the factor, and that sign."""
    weak = op == "le" and exponent > 0
    if op == "eq":
        return context.holds(ne(factor, 0)), 1
    if exponent % 2 == 0:
        return (logic.conjoin() if weak else context.holds(ne(factor, 0))), 1
    for sign, claims in ((1, (factor > 0, factor >= 0)), (-1, (factor < 0, factor <= 0))):
        if fact := context.holds(claims[0]) or (context.holds(claims[1]) if weak else None):
            return fact, sign
    return None, 1


def _sides(goal: Term) -> Term:
    """The comparison with its negative monomials on the left and its positive ones on the right."""
    parts = [(c, product(powers)) for c, powers in monomials(gap(goal))]
    return goal.with_args(*(normal_form(total(abs(c) * part for c, part in parts if s * c > 0)) for s in (-1, 1)))


def rearranged(goal: Term, relation: Term) -> View:
    """The goal follows from a relation whose sides have the same difference, as polynomials."""
    ours, theirs = (b - a for a, b in (goal.args, relation.args))
    sides = [side for side in (*goal.args, *relation.args) if side not in (ours, theirs)]
    return View(follows(relation >> goal, arithmetic.ring(ours, theirs), *opaque(*sides)))


def by_its_gap(goal: Term, signed: Theorem) -> Theorem:
    """a ≤ b, from 0 ≤ b − a in any form."""
    return rearranged(goal, signed.conclusion).conclude(signed)


def in_logarithms(context: Context, goal: Term) -> View:
    need(any(atom.op == "exp" for atom in atoms(goal)))
    if same := attempt(context.use, exponentials.logarithms(goal)):
        return _equivalent(context, same)
    relation = _sides(goal)
    return rearranged(goal, relation).then(_equivalent(context, context.use(exponentials.logarithms(relation))))


def exponentiated(context: Context, goal: Term) -> View:
    """Divide by the coefficient of a logarithm, and exponentiate."""
    logs = [
        (c, powers) for c, powers in monomials(gap(goal)) if any(atom.op == "log" and atom.free for atom, _ in powers)
    ]
    need(logs)
    scale = product((atom, k) for atom, k in logs[0][1] if atom.op != "log") * abs(logs[0][0])
    relation = goal.with_args(ZERO, gap(goal) / scale)
    same = arithmetic.ring(goal.args[1] - goal.args[0], gap(goal))
    divided = View(follows(relation >> goal, same, context.prove(scale > 0), gap(goal)))
    view = divided.then(_equivalent(context, exponentials.exponentials(relation)))
    need(not any(part.op == "log" for part in whole_subterms(view.claim)))
    return view


def squared(context: Context, goal: Term) -> View:
    need(any(root_degree(atom) == 2 for atom in atoms(goal)))
    relation = goal if context.holds(goal.args[1] >= 0) else _sides(goal)
    a, b = relation.args
    signs = [context.prove(side >= 0) for side in ((a, b) if goal.op == "eq" else (b,))]
    squares = relation.with_args(a**2, b**2)
    weaker = View(follows(squares >> relation, *signs, *opaque(a, b)))
    return rearranged(goal, relation).then(weaker).then(_equivalent(context, logic.rewrite(squares)))


def views(context: Context, goal: Term) -> Iterator[View]:
    """The goal itself, then its other forms, each once."""
    seen = set()
    for change in (_itself, in_logarithms, exponentiated, squared):
        view = attempt(context.remember, (change, goal), partial(change, context, goal))
        if view is None:
            continue
        without = attempt(context.remember, (cleared, view.claim), partial(cleared, context, view.claim))
        for form in (view, *([view.then(without)] if without else [])):
            if form.claim not in seen:
                seen.add(form.claim)
                yield form


def _itself(context: Context, goal: Term) -> View:
    return View(logic.discharge(logic.assume(goal), goal))
