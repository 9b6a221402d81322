"""Bounds that do not move: constants above and below a random term, or a term of a sum."""

from collections.abc import Iterator
from fractions import Fraction

from ...kernel import logic
from ...kernel.build import ONE, ZERO, total
from ...kernel.definedness import domain
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, is_comparison, monomials, opaque, product, replace, split
from ..context import Context
from ..derived_rules import first_of, follows, need
from ..knowledge import arithmetic_instances, ground
from ..sums.functionals import Functional
from .exponentials import monotone


def bound(context: Context, term: Term, upper: bool, index: Term | None = None) -> Theorem:
    """term ≤ B, or B ≤ term, for a term in normal form. B is not random; or, given an index, does not depend on it."""
    key = ("bound", term, upper, index)
    return context.remember(key, lambda: _Bounds(context, index).find(term, upper))


def limit_of(theorem: Theorem, upper: bool) -> Term:
    return theorem.conclusion.args[upper]


def size_bound(context: Context, term: Term) -> Theorem:
    """|term| ≤ B, for a B that is not random."""
    low, high = (bound(context, term, upper) for upper in (False, True))
    a, b = limit_of(low, False), limit_of(high, True)
    whole = opaque(term, a, b)
    return follows(node("abs", term) <= node("abs", a) + node("abs", b), low, high, *whole)


def _claim(term: Term, limit: Term, upper: bool) -> Term:
    return term <= limit if upper else limit <= term


class _Bounds:
    def __init__(self, context: Context, index: Term | None) -> None:
        self.context, self.index = context, index

    def moving(self, term: Term) -> bool:
        return term.random if self.index is None else self.index in term.free

    def of(self, term: Term, upper: bool) -> Theorem:
        return bound(self.context, term, upper, self.index)

    def find(self, term: Term, upper: bool) -> Theorem:
        if not self.moving(term):
            return follows(term <= term, *([] if term.op == "num" else [term]))
        methods = (self.stated, self.summed, self.multiplied, self.through_function, self.under_functional, self.signed)
        return first_of(lambda method: method(term, upper), (*methods, self.through_another))

    def stated(self, term: Term, upper: bool) -> Theorem:
        """A bound that some fact gives for the term itself."""
        general = self.context.facts_of("forall")
        parts = [atom for atom in atoms(term) if self.moving(atom)]
        facts = [
            *ground(self.context),
            *(f for atom in parts for f in arithmetic_instances(self.context, general, atom)),
        ]
        limits = [limit for fact in facts for limit in self._limits(fact.conclusion, term)]
        if term.op == "trace":  # a squared length
            limits += [limit**2 for fact in facts for limit in self._limits(fact.conclusion, term ** Fraction(1, 2))]
        if term.op in ("indicator", "sign", "sin", "cos"):
            limits += [ZERO, ONE, -ONE]
        proved = [t for limit in dict.fromkeys(limits) if (t := self.context.holds(_claim(term, limit, upper)))]
        need(proved)
        best = proved[0]
        for other in proved[1:]:
            if self.context.holds(_claim(limit_of(other, upper), limit_of(best, upper), upper)):
                best = other
        return best

    def through_another(self, term: Term, upper: bool) -> Theorem:
        """A bound on another random term, with which a fact compares this variable."""
        need(self.index is None and term.op in ("var", "apply"))
        general = arithmetic_instances(self.context, self.context.facts_of("forall"), term)
        orders = [fact for fact in (*ground(self.context), *general) if fact.conclusion.op in ("le", "lt")]

        def through(fact: Theorem) -> Theorem:
            other = fact.conclusion.args[upper]
            need(fact.conclusion.args[not upper] == term and self.moving(other))
            known = self.of(other, upper)
            return follows(_claim(term, limit_of(known, upper), upper), fact, known)

        return self.context.once("a bound on another", lambda: first_of(through, orders))

    def _limits(self, fact: Term, term: Term) -> Iterator[Term]:
        """The values at which the term makes one of the fact's comparisons an equality."""
        groups = split(term, self.moving)
        key = next((key for key in groups if key != ONE), ONE)
        for relation in filter(is_comparison, fact.subterms(lambda part: part.sort.kind == "bool")):
            difference = gap(relation)
            sizes = [part for part in difference.subterms() if part.op == "abs" and self.moving(part)][:1]
            for form in [replace(difference, {a: sign * a.args[0]}) for a in sizes for sign in (1, -1)] or [difference]:
                slope = split(form, self.moving).get(key)
                if slope is not None:
                    limit = self.context.normal(term - groups[key] * form / slope)
                    if not self.moving(limit):
                        yield limit

    def summed(self, term: Term, upper: bool) -> Theorem:
        groups = split(term, self.moving)
        need(groups != {term: ONE})
        parts = [self._scaled(coefficient, key, upper) for key, coefficient in groups.items()]
        limit = normal_form(total(limit_of(part, upper) for part in parts))
        keys = [key for key in groups if key.op == "abs"]
        return follows(_claim(term, limit, upper), *parts, *keys)

    def _scaled(self, coefficient: Term, key: Term, upper: bool) -> Theorem:
        whole = opaque(coefficient, key)
        for sign, side in ((coefficient >= 0, upper), (coefficient <= 0, not upper)):
            if fact := self.context.holds(sign):
                known = self.of(key, side)
                return follows(
                    _claim(coefficient * key, coefficient * limit_of(known, side), upper), fact, known, *whole
                )
        return self._corners(coefficient, key, upper)

    def multiplied(self, term: Term, upper: bool) -> Theorem:
        need(term.op in ("mul", "pow"))
        (coefficient, powers), *others = monomials(term)
        need(coefficient == 1 and not others)
        (atom, k), *rest = powers
        need(rest or k > 1)
        other = product([*([(atom, k - 1)] if k > 1 else []), *rest])
        if not upper and (nonnegative := self.context.holds(term >= 0)):
            return nonnegative
        corner = self._corners(atom, other, upper)
        return follows(_claim(term, limit_of(corner, upper), upper), corner)

    def _corners(self, a: Term, b: Term, upper: bool) -> Theorem:
        """A product is extreme at a corner of the box that holds its factors."""
        facts = [self.of(factor, side) for factor in (a, b) for side in (False, True)]
        ends = [limit_of(fact, bool(k % 2)) for k, fact in enumerate(facts)]
        op = "max" if upper else "min"
        limit = node(op, *(node(op, x * ends[2], x * ends[3]) for x in ends[:2]))
        whole = opaque(a, b, *ends)
        theorem = follows(_claim(a * b, limit, upper), *facts, *whole, effort=2)
        return logic.modus_ponens(
            logic.rewrite(theorem.conclusion, self.context.simplify(limit), logic.rewrite(a * b)), theorem
        )

    def through_function(self, term: Term, upper: bool) -> Theorem:
        """The function's value at one end of its arguments' ranges, or the worse of both ends."""
        need(term.op in ("exp", "log", "pow", "abs", "max", "min", "ite", "floor"))
        if term.op == "ite":
            term_limits = [self.of(branch, upper) for branch in term.args[1:]]
            limit = node("max" if upper else "min", *(limit_of(fact, upper) for fact in term_limits))
            return follows(_claim(term, limit, upper), *term_limits, term.args[0])

        def at(sides: tuple[bool, ...]) -> Theorem:
            facts = [[self.of(arg, side) for arg in term.args] for side in sides]
            values = [term.with_args(*(limit_of(f, side) for f in row)) for row, side in zip(facts, sides, strict=True)]
            limit = values[0] if len(sides) == 1 else node("max", *values)
            claim = _claim(term, limit, upper)
            self.context.prove(domain(values[0]))
            if term.op == "exp":
                return follows(claim, facts[0][0], monotone(*term.args, *limit.args), *term.args, *limit.args)
            return self.context.having(*(fact for row in facts for fact in row)).prove(claim, int(term.op == "log"))

        if term.op == "abs":
            return at((False, True)) if upper else self.signed(term, upper)
        return first_of(at, [(upper,)] if term.op != "pow" else [(upper,), (not upper,)])

    def under_functional(self, term: Term, upper: bool) -> Theorem:
        need(term.op in ("sum", "cond") and self.index is None)
        functional = Functional.of(self.context, term)
        body = functional.body(term)
        known = bound(functional.inner, body, upper)
        limit = limit_of(known, upper)
        difference = limit - body if upper else body - limit
        lifted = self.context.simplified(functional.lift(follows(difference >= 0, known)))
        return follows(_claim(term, self.context.normal(functional(limit)), upper), lifted)

    def signed(self, term: Term, upper: bool) -> Theorem:
        return first_of(lambda limit: self.context.prove(_claim(term, limit, upper)), (ZERO, ONE) if upper else (ZERO,))
