"""Working out limits: by continuity, by the arithmetic of infinities, and by l'Hôpital's rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE, ZERO, eq, exp, flattened, log, ne, times, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Term, node, num
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives, limits
from ..algebra import (
    SMOOTH,
    atoms,
    factorise,
    linear_in,
    lowest_terms,
    mentions,
    operands,
    product,
    replace,
    root_degree,
    split,
    whole_exponent,
    whole_subterms,
)
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, chain, forwards, need, right
from .factors import cost_of_inverting, in_reciprocals, inverse, product_below, size_of
from .neighbourhoods import Change, agreement, eventually, throughout
from .special import identities

MAX_RULE_USES = 4
_KINDS = {1: "grows", -1: "falls"}


@dataclass(frozen=True)
class Tendency:
    """`converges f ∧ limit f = value`, or else `grows f` or `falls f`."""

    theorem: Theorem
    sign: int = 0  # of the infinity, and 0 for a finite limit

    @property
    def value(self) -> Term:
        return self.theorem.conclusion.args[1].args[1]

    @property
    def subject(self) -> Term:
        return self.theorem.conclusion if self.sign else self.theorem.conclusion.args[1].args[0]


class Approach:
    """A variable x on its way to a point or to infinity. Functions are given as terms in x."""

    def __init__(self, context: Context, like: Term) -> None:
        self.like = like
        self.x, self.context = context.fresh(like.args[0].data)
        self.uses = 0
        self.needs_cases = False  # on the sign of some number, which no other method can get round

    def about(self, op: str, f: Term) -> Term:
        return node(op, bind(self.x, f, self.like.args[0].hint), self.like.args[1], data=self.like.data)

    def of(self, f: Term) -> Tendency:
        def find() -> Tendency:
            for method in (
                self._collected,
                self._decaying,
                self._by_form,
                self._simplified,
                self._indeterminate,
                self._squeezed,
            ):
                need(not self.needs_cases)
                if found := attempt(method, f):
                    return found
            raise Stuck

        return self.context.remember(("limit", self.about("limit", f)), find, inherit=False)

    def know(self, f: Term, found: Tendency) -> None:
        self.context.remember(("limit", self.about("limit", f)), lambda: found, inherit=False)

    def _finite(self, theorem: Theorem) -> Tendency:
        converges, equation = (logic.conjunct(theorem, k) for k in (0, 1))
        return Tendency(logic.conjoin(converges, chain(equation, self.context.simplify(right(equation)))))

    def _collected(self, f: Term) -> Tendency:
        """a x + b x is (a + b) x, and only the sign of a + b matters."""
        need(f.op == "add" and "oo" in self.like.data and normal_form(f) == f)
        parts = split(f, mentions(self.x))
        need(any(part != ONE and weight.op == "add" for part, weight in parts.items()))
        return self.equal_to(f, total(weight * part for part, weight in parts.items()), self._by_form)

    def _decaying(self, f: Term) -> Tendency:
        """Powers of x + a, times something geometric that falls: x + a is at most exp(ε(x + a))/ε."""
        need(f.op == "mul" and self.like.data == "oo")
        factors = flattened(f, "mul")
        moving = {g: (g.args[0], whole_exponent(g) or 1) if whole_exponent(g) else (g, 1) for g in factors}
        lines = {g: (u, k) for g, (u, k) in moving.items() if k > 0 and self.x not in normal_form(u - self.x).free}
        rest = [g for g in factors if g not in lines and self.x in g.free]
        need(lines and len(rest) == 1 and size_of(rest[0]).op == "exp")
        degree = sum(lines[g][1] for g in factors if g in lines)
        rate = self.context.normal(-linear_in(size_of(rest[0]).args[0], self.x)[0] / (2 * degree))
        positive = self.context.prove(rate > 0, 1)
        sizes = [(exp(rate * lines[g][0]) / rate) ** lines[g][1] if g in lines else size_of(g) for g in factors]
        far = [limits.approach(self.like, normal_form(self.x - u)) for u, _ in lines.values()]
        return self._below(f, factors, sizes, self._simplified, self.context.having(positive), far)

    def _by_form(self, f: Term) -> Tendency:
        if f == self.x and self.like.data in ("oo", "-oo"):
            return self._infinite(f, 1 if self.like.data == "oo" else -1, lambda m: [limits.approach(self.like, m)])
        if self.x not in f.free or f == self.x:
            return self._finite(limits.continuity(self.about("limit", f)))
        need(f.op in ("add", "mul", "pow", "abs", "max", "min", *SMOOTH))
        parts = {arg: self.of(arg) for arg in f.args if self.x in arg.free}
        if not any(part.sign for part in parts.values()):
            rule = limits.continuity(self.about("limit", f))
            rule = forwards(
                logic.rewrite(rule.conclusion, *(logic.conjunct(p.theorem, 1) for p in parts.values())), rule
            )
            known = self.context.having(*(logic.conjunct(part.theorem, 0) for part in parts.values()))
            if theorem := attempt(known.use, rule, 1):
                return self._finite(theorem)
        if f.op in ("add", "mul"):
            return self._combined(f, parts)
        need(list(parts) == [f.args[0]])
        if f.op in ("erf", "atan"):
            return self._levelling(f, parts[f.args[0]].sign)
        if f.op == "pow" and f.args[1].op != "num":
            return self.equal_to(f, exp(f.args[1] * log(f.args[0])))
        return self._composed(f, parts[f.args[0]])

    def _beyond(self, part: Tendency, bound: Term) -> Theorem:
        """A function with an infinite limit ends up past the bound; one with a finite limit, within it of the limit."""
        if part.sign:
            return logic.specialise(forwards(limits.infinite_limit(part.subject), part.theorem), bound)
        return logic.specialise(forwards(limits.limit_definition(part.subject, part.value), part.theorem), bound)

    def _each_bound(
        self, definition: Theorem, facts: Callable[[Term], list[Theorem]], hidden: tuple[Term, ...]
    ) -> Theorem:
        """The left side of a limit's definition, if the facts for each bound imply what it asks eventually."""
        bound, scope = self.context.fresh(REAL)
        body = open_with(right(definition).args[0], bound)
        guards, goal = (body.args[:1], body.args[1]) if body.op == "implies" else ((), body)
        inner = scope.assuming(guards[0]) if guards else scope
        theorem = eventually(
            inner, goal, [inner.use(fact, 1) for fact in facts(bound)], [bind(self.x, t) for t in hidden]
        )
        return backwards(definition, self.context.for_all(theorem, bound, guards))

    def _infinite(self, f: Term, sign: int, facts: Callable[[Term], list[Theorem]], *hidden: Term) -> Tendency:
        return Tendency(self._each_bound(limits.infinite_limit(self.about(_KINDS[sign], f)), facts, hidden), sign)

    def _vanishing(self, f: Term, facts: Callable[[Term], list[Theorem]], *hidden: Term) -> Tendency:
        return Tendency(self._each_bound(limits.limit_definition(self.about("limit", f), ZERO), facts, hidden))

    def _sign(self, value: Term) -> int:
        for sign, claim in ((1, value > 0), (-1, value < 0), (0, eq(value, 0))):
            if self.context.holds(claim, 1):
                return sign
        self.context.session.undecided[value] = None
        self.needs_cases = True
        raise Stuck

    def _combined(self, f: Term, parts: dict[Term, Tendency]) -> Tendency:
        """A sum or product of something infinite and the rest."""
        large = next((arg for arg, part in parts.items() if part.sign), None)
        if large is None:
            raise Stuck
        rest = list(f.args)
        rest.remove(large)
        other = (total if f.op == "add" else times)(rest)
        a, b = parts[large], self.of(other)
        if f.op == "add":
            need(b.sign != -a.sign)
            shift, near = (ZERO, ZERO) if b.sign else (a.sign - b.value, ONE)
            return self._infinite(f, a.sign, lambda m: [self._beyond(a, m + shift), self._beyond(b, near)], *parts)
        sign = b.sign or self._sign(b.value)
        need(sign)
        least = ONE if b.sign else sign * b.value / 2
        near = num(sign) if b.sign else least
        return self._infinite(
            f,
            a.sign * sign,
            lambda m: [self._beyond(a, a.sign * node("abs", m) / least), self._beyond(b, near)],
            *parts,
        )

    def _composed(self, f: Term, part: Tendency) -> Tendency:
        """exp, log, abs or a power, at an end of its domain."""
        u, sign = f.args[0], part.sign
        if f.op == "exp" and sign < 0:
            return self._vanishing(f, lambda eps: [self._beyond(part, log(eps))], u)
        if f.op in ("exp", "abs") and sign:
            return self._infinite(f, 1, lambda m: [self._beyond(part, sign * node("abs", m))], u)
        if f.op == "log" and (sign > 0 or (not sign and part.value == ZERO)):
            facts = [] if sign else [self.context.prove(self.about("eventually", u > 0), 1)]
            return self._infinite(f, sign or -1, lambda m: [self._beyond(part, exp(m)), *facts], u)
        need(f.op == "pow" and f.args[1].op == "num")
        exponent = f.args[1].data
        if sign and exponent < 0:
            power = Fraction(exponent.denominator)
            return self._vanishing(f, lambda eps: [self._beyond(part, sign * (1 + eps**-power))], u)
        if sign:
            result = sign if exponent.numerator % 2 else 1
            return self._infinite(
                f, result, lambda m: [self._beyond(part, sign * (1 + m ** (2 * exponent.denominator)))], u
            )
        need(part.value == ZERO and whole_exponent(f))
        signs = ((1, u > 0), (-1, u < 0), *([(1, ne(u, 0))] if exponent % 2 == 0 else []))
        for side, claim in signs:
            if fact := self.context.holds(self.about("eventually", claim), 1):
                result = side if exponent % 2 else 1
                return self._infinite(f, result, lambda m: [self._beyond(part, 1 / (1 + m**2)), fact], u)  # noqa: B023
        raise Stuck

    def along(self, far: Tendency, large: Term) -> Tendency:
        """Of g(u), for a g with a finite limit at ∞ and a u that grows."""
        growth, f = self.of(large), open_with(far.subject.args[0], large)

        def facts(eps: Term) -> list[Theorem]:
            close = logic.modus_ponens(self._beyond(far, eps), logic.assume(eps > 0))
            rule = limits.composition(close.conclusion, growth.subject)
            return [logic.modus_ponens(rule, logic.conjoin(close, growth.theorem))]

        return Tendency(self._each_bound(limits.limit_definition(self.about("limit", f), far.value), facts, (f,)))

    def _levelling(self, f: Term, sign: int) -> Tendency:
        """erf or arctan of something infinite."""
        if sign > 0:
            return self.along(Tendency(logic.conjoin(*identities(self.context, f)[1:3])), f.args[0])
        return self.equal_to(f, -f.with_args(-f.args[0]))

    def transferred(self, f: Term, change: Change, find: Callable[[Term], Tendency], *facts: Theorem) -> Tendency:
        """The tendency of f is that of what it eventually equals."""
        agree = agreement(self.context, self.about("limit", f), change, *facts)
        found = find(open_with(agree.conclusion.args[0], self.x).args[1])
        other = found.subject.args[0]

        def same(op: str) -> Theorem:
            return logic.modus_ponens(derivatives.agree_nearby(self.about(op, f), other), agree)

        if found.sign:
            return Tendency(backwards(same(_KINDS[found.sign]), found.theorem), found.sign)
        converges = backwards(same("converges"), logic.conjunct(found.theorem, 0))
        return Tendency(logic.conjoin(converges, chain(same("limit"), logic.conjunct(found.theorem, 1))))

    def equal_to(self, f: Term, g: Term, find: Callable[[Term], Tendency] | None = None) -> Tendency:
        claim = bind(self.x, eq(f, g))
        return self.transferred(f, lambda inner, x: inner.prove(open_with(claim, x), 1), find or self.of)

    def _far(self, f: Term) -> Term:
        """The normal form that f has eventually."""
        function = bind(self.x, f)
        agree = agreement(self.context, self.about("limit", f), lambda inner, x: inner.simplify(open_with(function, x)))
        return open_with(agree.conclusion.args[0], self.x).args[1]

    def _simplified(self, f: Term) -> Tendency:
        function = bind(self.x, f)
        return self.transferred(f, lambda inner, x: inner.simplify(open_with(function, x)), self.of)

    def _indeterminate(self, f: Term) -> Tendency:
        need(f.op in ("add", "mul") and all(part.op != "derivative" for part in whole_subterms(f)))
        if found := attempt(self._rational, f) or attempt(self._by_square, f):
            return found
        need(self.uses < MAX_RULE_USES)
        self.uses += 1
        try:
            if self.x.sort == INT:
                return self._through_reals(f)
            forms = self._forms_of_sum(f) if f.op == "add" else self._forms_of_product(f)
            for form in forms:
                if found := attempt(form):
                    return found
            raise Stuck
        finally:
            self.uses -= 1

    def _rational(self, f: Term) -> Tendency:
        """A quotient of polynomials in an x that grows is a power of x times a quotient of polynomials in 1/x."""
        moving = [atom for atom in atoms(f) if self.x in atom.free]
        need(len(moving) == 1 and self.of(moving[0]).sign)
        (x,) = moving
        (top, m), (bottom, n) = (in_reciprocals(polynomial, x) for polynomial in lowest_terms(f))
        return self.equal_to(f, product([(x, m - n)] if m != n else []) * top / bottom, self._by_form)

    def _by_square(self, f: Term) -> Tendency:
        """A product with the root of a logarithm in it vanishes if its square does."""
        radicands = [atom.args[0] for atom in atoms(f) if root_degree(atom) == 2 and self.x in atom.free]
        need(f.op == "mul" and any(atom.op == "log" for u in radicands for atom in atoms(u)))
        signs = [self._beyond(self.of(u), ZERO) for u in radicands if self.of(u).sign > 0]
        square = bind(self.x, f**2)
        same = agreement(self.context, self.about("limit", f), lambda c, x: c.simplify(open_with(square, x)), *signs)
        found = self.of(simpler := open_with(same.conclusion.args[0], self.x).args[1])
        need(not found.sign and found.value == ZERO)
        return self._vanishing(f, lambda eps: [self._beyond(found, eps**2), same], f, simpler)

    def _through_reals(self, f: Term) -> Tendency:
        y, _ = self.context.fresh(REAL)
        real = Approach(self.context, self.like.with_args(bind(y, replace(f, {self.x: y})), ZERO))
        found = real.of(open_with(real.like.args[0], real.x))

        def facts(bound: Term) -> list[Theorem]:
            fact = real._beyond(found, bound)
            if found.sign:
                return [logic.modus_ponens(limits.along_integers(fact.conclusion), fact)]
            there = logic.modus_ponens(fact, logic.assume(bound > 0))
            return [logic.modus_ponens(limits.along_integers(there.conclusion), there)]

        if found.sign:
            return self._infinite(f, found.sign, facts, f)
        return Tendency(self._each_bound(limits.limit_definition(self.about("limit", f), found.value), facts, (f,)))

    def _forms_of_sum(self, f: Term) -> Iterator[Callable[[], Tendency]]:
        content, powers = factorise(f)
        if len(powers) > 1:
            yield lambda: self.equal_to(f, times([num(content), *(base if k == 1 else base**k for base, k in powers)]))
        if any(part.op == "log" for summand in f.args for part in (summand, *summand.args)):
            yield lambda: self.equal_to(f, log(self._far(exp(f))))
        if len(f.args) == 2 and any(root_degree(atom) == 2 for atom in atoms(f)):
            a, b = f.args
            yield lambda: self.equal_to(f, self._far(a**2 - b**2) / (a - b))
        for summand in f.args:
            if self.x in summand.free and (found := attempt(self.of, summand)) and found.sign:
                yield partial(self.equal_to, f, summand * total(ONE if p == summand else p / summand for p in f.args))

    def _forms_of_product(self, f: Term) -> Iterator[Callable[[], Tendency]]:
        factors = [part for arg in f.args for part in operands(arg, "mul")]
        poles = [factor for factor in factors if (whole_exponent(factor) or 0) < 0 and not attempt(self.of, factor)]
        if poles:  # they have no limit from both sides
            yield partial(self._by_lhopital, f, times(g for g in factors if g not in poles), times(map(inverse, poles)))
            return
        tendencies = [self.of(factor) for factor in factors]
        large = [factor for factor, t in zip(factors, tendencies, strict=True) if t.sign]
        small = [factor for factor, t in zip(factors, tendencies, strict=True) if not t.sign and t.value == ZERO]
        need(large and small)
        if rest := [factor for factor in factors if factor not in large + small]:
            yield lambda: self.equal_to(f, times(rest) * times(large + small))
            return
        for top, bottom in sorted([(large, small), (small, large)], key=lambda pair: cost_of_inverting(pair[1])):
            yield partial(self._by_lhopital, f, times(top), times(map(inverse, bottom)))

    def _by_lhopital(self, f: Term, top: Term, bottom: Term) -> Tendency:
        if self.of(bottom).sign < 0:
            top, bottom = -top, -bottom
        functions = bind(self.x, top), bind(self.x, bottom)
        slopes = self.of(node("derivative", functions[0], self.x) / node("derivative", functions[1], self.x))
        quotient = self.about(_KINDS.get(slopes.sign, "limit"), top / bottom)
        facts = [slopes.theorem, self.of(bottom).theorem, self.of(top).theorem]
        theorem = self.context.having(*facts).use(limits.lhopital(quotient, *functions), 1)
        if not slopes.sign:
            theorem = logic.conjoin(
                logic.conjunct(theorem, 0), chain(logic.conjunct(theorem, 1), logic.conjunct(slopes.theorem, 1))
            )
        found = Tendency(theorem, slopes.sign)
        return found if top / bottom == f else self.equal_to(f, top / bottom, lambda _: found)

    def _squeezed(self, f: Term) -> Tendency:
        """|f| is at most something that vanishes."""
        factors = operands(f, "mul")
        sizes = [size_of(factor) for factor in factors]
        need(sizes != list(factors))
        return self._below(f, factors, sizes, self.of, self.context, [])

    def _below(
        self,
        f: Term,
        factors: Sequence[Term],
        sizes: list[Term],
        find: Callable[[Term], Tendency],
        context: Context,
        far: list[Theorem],
    ) -> Tendency:
        """f vanishes, if the product of the sizes does, and each is no smaller than its factor."""
        bound = times(sizes)
        found = find(bound)
        need(not found.sign and found.value == ZERO)
        goal = self.about("eventually", node("abs", f) <= node("abs", bound))
        pairs = [bind(self.x, node("tuple", *pair)) for pair in zip(factors, sizes, strict=True)]

        def at(inner: Context, x: Term) -> Theorem:
            return product_below(inner, open_with(goal.args[0], x), [open_with(pair, x).args for pair in pairs])

        small = throughout(context, goal, at, *far)
        return self._vanishing(f, lambda eps: [self._beyond(found, eps), small], f, bound)
