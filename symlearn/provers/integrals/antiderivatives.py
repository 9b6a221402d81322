"""Guesses at an antiderivative, by the methods of a first course. The kernel differentiates the guess."""

from collections.abc import Iterator

from ...kernel.binding import open_with, substitute
from ...kernel.build import ONE, ZERO, exp, log, ne, total
from ...kernel.errors import spend
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, node
from ...theories.calculus.differentials import Differentials
from ...theories.functions import HALF
from ..algebra import atoms, factorise, lowest_terms, mentions, split
from ..context import Context
from ..derived_rules import Stuck, attempt, need
from .shapes import natural, polynomial, shape

MAX_STEPS = 8  # of integrating by parts
_SIMPLER_WHEN_DIFFERENTIATED = ("log", "atan", "erf")


def antiderivative(context: Context, integrand: Term, x: Term) -> Term:
    """Of a term in normal form. The context says where x is."""
    return _Guess(context, x).of(integrand, MAX_STEPS)


def _reduced(term: Term) -> Term:
    top, bottom = lowest_terms(term)
    return top if bottom == ONE else top / bottom


class _Guess:
    def __init__(self, context: Context, x: Term) -> None:
        self.context, self.x = context, x

    def of(self, term: Term, steps: int) -> Term:
        need(steps)
        parts = split(term, mentions(self.x)).items()
        return total(weight * self._of_monomial(part, steps) for part, weight in parts)

    def _of_monomial(self, monomial: Term, steps: int) -> Term:
        def guess() -> Term:
            spend(10)
            for method in (self._power, self._rational, self._bell, self._wave, self._chain_rule):
                if (found := attempt(method, monomial)) is not None:
                    return found
            return self._by_parts(monomial, steps)

        return self.context.remember(("antiderivative", monomial, self.x), guess, inherit=False)

    def _slope(self, term: Term) -> Term:
        return self.context.normal(Differentials(self.x, ONE).of(term)[1])

    def _log(self, term: Term) -> Term:
        return log(-term if self.context.holds(term < 0) else term)

    def _power(self, monomial: Term) -> Term:
        """(ax + b)ˢ."""
        constant, powers, exponent = shape(monomial, self.x)
        need(len(powers) <= 1 and not exponent)
        base, power = next(iter(powers.items()), (self.x, ZERO))
        need(len(line := polynomial(base, self.x) or []) == 2)
        raised = normal_form(power + 1)
        return constant / line[1] * (self._log(base) if raised == ZERO else base**raised / raised)

    def _rational(self, term: Term) -> Term:
        """By partial fractions, with at most one quadratic factor that has no root."""
        x = self.x
        need(all(atom == x or x not in atom.free for atom in atoms(term)))
        found: list[Term] = []
        while True:
            spend(10)
            poles = [(base, -k) for base, k in factorise(term)[1] if k < 0 and x in base.free]
            linear = [(base, k, line) for base, k in poles if len(line := polynomial(base, x) or []) == 2]
            if not linear:
                return total([*found, self._over_quadratic(term, poles)])
            base, k, (offset, rate) = linear[0]
            weight = _reduced(substitute(_reduced(term * base**k), {x: -offset / rate}))
            found.append(weight * self._power(base**-k))
            term = _reduced(term - weight * base**-k)

    def _over_quadratic(self, term: Term, poles: list[tuple[Term, int]]) -> Term:
        x = self.x
        if not poles:
            return self.of(normal_form(_reduced(term)), 1)
        (base, k), *others = poles
        need(k == 1 and not others and len(parabola := polynomial(base, x) or []) == 3)
        (c, b, a), top, whole = parabola, [*(polynomial(_reduced(term * base), x) or []), ZERO], []
        for degree in range(len(top) - 2, 1, -1):
            lead = top[degree] / a
            whole.append(lead * x ** (degree - 1) / (degree - 1))
            top[degree - 1], top[degree - 2] = top[degree - 1] - lead * b, top[degree - 2] - lead * c
        need(self.context.holds(4 * a * c > b**2))
        root = self.context.normal((4 * a * c - b**2) ** HALF)
        angle = node("atan", (2 * a * x + b) / root)
        return total([*whole, top[1] / (2 * a) * self._log(base), (2 * top[0] - top[1] * b / a) / root * angle])

    def _bell(self, monomial: Term) -> Term:
        """xᵏ exp(−a x² + b x), by a recurrence in k that starts from erf."""
        x = self.x
        constant, powers, exponent = shape(monomial, x)
        k = natural(powers.get(x, ZERO))
        need(k >= 0 and powers.keys() <= {x} and x**2 in exponent and exponent.keys() <= {x, x**2})
        a, b = normal_form(-exponent[x**2]), exponent.get(x, ZERO)
        plain, height = ZERO, exp(b * x - a * x**2)
        if b != ZERO or k % 2 == 0:
            root = self.context.normal(a**HALF) if self.context.holds(a > 0) else ZERO
            need(root != ZERO)
            error = node("erf", self.context.normal(root * (x - b / (2 * a))))
            plain = node("pi") ** HALF / (2 * root) * exp(b**2 / (4 * a)) * error
        before, current = ZERO, plain
        for j in range(k):
            before, current = current, normal_form((b * current + j * before - x**j * height) / (2 * a))
        return constant * current

    def _wave(self, monomial: Term) -> Term:
        """exp(ax) times a sine or cosine, or the square of one of those."""
        x = self.x
        constant, powers, exponent = shape(monomial, x)
        need(len(powers) == 1 and exponent.keys() <= {x})
        ((wave, power),) = powers.items()
        need(wave.op in ("sin", "cos") and len(line := polynomial(wave.args[0], x) or []) == 2)
        a, b, slope = exponent.get(x, ZERO), line[1], self._slope(wave)
        if natural(power) == 2 and not exponent:
            return constant * (x - wave * slope / b**2) / 2
        need(power == ONE and exponent)
        return constant * exp(a * x) * (a * wave - slope) / (a**2 + b**2)

    def _chain_rule(self, monomial: Term) -> Term:
        """g(u) u′, for g a power, exp, sin or cos."""
        for candidate in self._outer_functions(monomial):
            ratio = attempt(lambda guess: _reduced(monomial / self._slope(guess)), candidate)
            if ratio is not None and self.x not in ratio.free:
                return ratio * candidate
        raise Stuck

    def _outer_functions(self, monomial: Term) -> Iterator[Term]:
        _, powers, exponent = shape(monomial, self.x)
        if exponent:
            yield exp(total(weight * part for part, weight in exponent.items()))
        for base, power in powers.items():
            if base.op in ("sin", "cos"):
                yield node("cos" if base.op == "sin" else "sin", *base.args)
            if base.op == "derivative" and power == ONE:
                yield open_with(*base.args)
            elif power == -ONE:
                yield self._log(base)
            elif power.op == "num" or self.context.holds(ne(power, -1)):
                yield base ** normal_form(power + 1)

    def _by_parts(self, monomial: Term, steps: int) -> Term:
        _, powers, _ = shape(monomial, self.x)
        kinds = (*_SIMPLER_WHEN_DIFFERENTIATED, "var")
        choices = [(base, k) for base, power in powers.items() if base.op in kinds and (k := natural(power)) > 0]
        need(choices)
        base, k = min(choices, key=lambda choice: kinds.index(choice[0].op))
        need(all(part.op not in ("apply", "derivative") for part in powers))
        rest = self.of(self.context.normal(_reduced(monomial / base**k)), steps - 1)
        return base**k * rest - self.of(self.context.normal(rest * self._slope(base**k)), steps - 1)
