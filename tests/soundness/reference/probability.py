"""Probability, on three coins."""

import math
from fractions import Fraction
from functools import partial

from .optimisation import Optimisation
from .sets import Sets
from .values import COINS, INTEGERS, Unknown, every


class Model(Optimisation, Sets):
    def variables(self, term, bound):
        return [{outcome: self.value(arg, bound, outcome) for outcome in COINS} for arg in term.args]

    def mass(self, outcomes):
        return sum((self.weights[outcome] for outcome in outcomes), Fraction(0))

    def mean(self, x, outcomes=COINS):
        if not outcomes:
            return x[COINS[0]] * 0 + self.junk
        return sum(x[outcome] * self.weights[outcome] for outcome in outcomes) * (1 / self.mass(outcomes))

    def where(self, x, value):
        return {outcome for outcome in COINS if self.equal(x[outcome], value)}

    def _expect(self, term, bound, outcome):
        return self.mean(*self.variables(term, bound))

    _prob = _expect

    def _expect_given(self, term, bound, outcome):
        x, event = self.variables(term, bound)
        return self.mean(x, self.where(event, True)) if any(event.values()) else x[COINS[0]] * 0

    def _cond(self, term, bound, outcome):
        x, given = self.variables(term, bound)
        return self.mean(x, self.where(given, self.value(term.args[1], bound, outcome)))

    def _covariance(self, term, bound, outcome):
        found = self.variables(term, bound)
        x, y = found[0], found[-1]
        return self.mean({k: x[k] * y[k] for k in COINS}) - self.mean(x) * self.mean(y)

    _variance = _covariance

    def _almost_surely(self, term, bound, outcome):
        return every(partial(self.value, term.args[0], bound, coins) for coins in COINS)

    def _integrable(self, term, bound, outcome):
        return True

    def independent(self, family):
        """It is enough that each value that occurs has the product of its parts' probabilities."""
        events = ([self.where(x, x[outcome]) for x in family] for outcome in COINS)
        return all(self.mass(set.intersection(*parts)) == math.prod(map(self.mass, parts)) for parts in events)

    def _independent(self, term, bound, outcome):
        return self.independent(self.variables(term, bound))

    def _mutual(self, term, bound, outcome):
        members = [{k: self.value(term.args[0], bound, k)(Fraction(i)) for k in COINS} for i in INTEGERS]
        return self.independent(members)

    def _determined(self, term, bound, outcome):
        x, given = self.variables(term, bound)
        return all(self.where(given, given[coins]) <= self.where(x, x[coins]) for coins in COINS)

    def _stretch(self, term, bound, outcome):
        function, low, high = (self.value(arg, bound, outcome) for arg in term.args)
        return [function(i) for i in self.indices(low, high)]

    def _length(self, term, bound, outcome):
        return len(self.value(term.args[0], bound, outcome))

    def _member(self, term, bound, outcome):
        whole, place = (self.value(arg, bound, outcome) for arg in term.args)
        if not 1 <= place <= len(whole):
            raise Unknown
        return whole[int(place) - 1]

    def _same_law(self, term, bound, outcome):
        x, y = self.variables(term, bound)
        return all(self.mass(self.where(x, value)) == self.mass(self.where(y, value)) for value in x.values())
