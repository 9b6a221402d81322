"""Finite sets, and sums over them."""

import itertools
from functools import partial

from .logic import Logic
from .values import Unknown, function, some


class Sets(Logic):
    def members(self, predicate, bound, outcome):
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

    def _exists(self, term, bound, outcome):
        """Among sequences, a list of each set that the claim counts is tried too."""
        claim, sort = term.args[0], term.args[0].data
        if sort.kind != "function" or sort.parts[0].kind != "int":
            return super()._exists(term, bound, outcome)
        test = self.value(claim, bound, outcome)

        def by_listing(predicate):
            found = self.members(predicate, bound, outcome) or self.grid(predicate.data)
            return test(function(sort.parts[0], lambda k: found[int(k) % len(found)]))

        counted = [part.args[0] for part in claim.subterms() if part.op == "card" and not part.loose]
        listed = [partial(by_listing, predicate) for predicate in counted if predicate.data == sort.parts[1]]
        return some([*listed, partial(super()._exists, term, bound, outcome)])
