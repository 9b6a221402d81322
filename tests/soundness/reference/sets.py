"""Finite sets, and sums over them."""

import itertools

from .logic import Logic
from .values import Unknown, function


class Sets(Logic):
    def members(self, predicate, bound, outcome):
        """In an order that depends on the set alone."""
        test, sort = self.value(predicate, bound, outcome), predicate.data
        if sort.kind == "function" and {part.kind for part in sort.parts} == {"bool"}:
            tables = itertools.product((False, True), repeat=2)
            return [f for table in tables if test(f := function(sort.parts[0], lambda p, table=table: table[p]))]
        points = [False, True] if sort.kind == "bool" else self.allowed(predicate.args[0], sort, bound, outcome)
        if points is None:
            raise Unknown
        found = []
        for x in sorted(filter(test, points)):
            found += [] if found and self.equal(x, found[-1]) else [x]
        return found

    def _finite(self, term, bound, outcome):
        self.members(term.args[0], bound, outcome)
        return True

    def _card(self, term, bound, outcome):
        return len(self.members(term.args[0], bound, outcome))

    def _set_sum(self, term, bound, outcome):
        return sum(map(self.value(term.args[0], bound, outcome), self.members(term.args[1], bound, outcome)))

    def _nth(self, term, bound, outcome):
        found, k = self.members(term.args[0], bound, outcome), self.value(term.args[1], bound, outcome)
        if 1 <= k <= len(found):
            return found[-int(k)]
        if not term.sort.scalar:
            raise Unknown
        return self.junk
