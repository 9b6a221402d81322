"""A sketch's cells written as terms: the instance that the kernel is asked to confirm."""

import itertools
from collections import Counter
from fractions import Fraction
from functools import reduce

from flint import fmpq

from ..exact import Instance, Law
from ..exact.reals import fraction
from ..exact.signals import Undecided, Value
from ..kernel.binding import lam, substitute
from ..kernel.build import FALSE, TRUE, eq, in_order, ite, zero
from ..kernel.terms import INT, Sort, Term, node, num
from .numbers import literal, simplified
from .sets import sets_in, written_out
from .sketch import ELSEWHERE, Sketch, Table


def instance_of(sketch: Sketch) -> Instance:
    """A cell that was never read takes its simplest value."""
    sketch.style = None
    return Writer(sketch).instance()


class Writer:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.variables = sketch, sketch.survey.statement.variables
        self._spare = itertools.count()

    def instance(self) -> Instance:
        sketch, waiting = self.sketch, list(self.variables)
        values: dict[Term, Term] = {}
        chance: dict[Term, list[Term]] = {}
        for name in waiting:
            if name in sketch.values:
                plain = not name.random and name.sort.kind != "function"
                exact = literal(simplified(sketch.variable(name, sketch.nowhere))) if plain else None
                values[name] = self._defined(name) if exact is None else exact
                waiting += [other for other in in_order(values[name].free) if other not in waiting]
            elif name.random:
                chance.setdefault(sketch.survey.blocks[name], []).append(name)
            else:
                values[name] = self.term(name.sort, sketch.atom(name, 0))
        return Instance(values, tuple(map(self._law, chance.values())))

    def _defined(self, name: Term) -> Term:
        """A function of vectors that a prover will be asked about needs numbers for its size and its parameters."""
        sketch, term = self.sketch, self.sketch.values[name]
        if name in sets_in(sketch.survey) and (listed := written_out(sketch, name)) is not None:
            return listed
        if name not in sketch.survey.shaped or not name.sort.free or any(x.random or x.sort.parts for x in term.free):
            return term
        return substitute(term, {x: self.term(x.sort, sketch.variable(x, sketch.nowhere)) for x in in_order(term.free)})

    def _law(self, names: list[Term]) -> Law:
        die, weights = self.sketch.die(names[0]), dict[tuple[Term, ...], Fraction]()
        for face, weight in enumerate(die.weights):
            atom = tuple(self.term(name.sort, self.sketch.atom(name, face)) for name in names)
            weights[atom] = weights.get(atom, 0) + fraction(weight)
        return Law(tuple(names), tuple(weights.values()), tuple(weights), die.repeated)

    def term(self, sort: Sort, value: Value) -> Term:
        if sort.kind == "bool":
            return TRUE if value else FALSE
        if sort.kind == "tuple":
            return node("tuple", *map(self.term, sort.parts, value))
        if sort.kind == "list":
            return self._listed(sort.parts[0], value)
        if type(value) is Table:
            return self._tabulated(value)
        if (term := literal(value)) is None:
            raise Undecided("a value is too long to write")
        return term

    def _listed(self, sort: Sort, values: Value) -> Term:
        *members, last = [self.term(sort, value) for value in values] or [self._simplest(sort)]

        def body(i: Term) -> Term:
            return reduce(lambda rest, k: ite(eq(i, k + 1), members[k], rest), reversed(range(len(members))), last)

        return node("stretch", lam(INT, body, "i"), 1, len(values))

    def _simplest(self, sort: Sort) -> Term:
        if sort.kind == "tuple":
            return node("tuple", *map(self._simplest, sort.parts))
        if sort.parts:
            raise Undecided("an empty list of such members is not written")
        return FALSE if sort.kind == "bool" else zero(self._concrete(sort))

    def _tabulated(self, table: Table) -> Term:
        domain, result = table.sort.parts
        if not table.rows and result.scalar and table.name not in self.variables:
            table.rows[ELSEWHERE] = None, fmpq(next(self._spare))  # members of a class must still differ
        if not table.rows:
            table(None)
        rows = {key: (argument, self.term(result, value)) for key, (argument, value) in list(table.rows.items())}
        usual = rows[ELSEWHERE][1] if ELSEWHERE in rows else Counter(v for _, v in rows.values()).most_common(1)[0][0]
        listed = [(self._argument(domain, argument), value) for argument, value in rows.values() if value != usual]
        listed.sort(key=lambda row: row[0].order, reverse=True)

        def body(x: Term) -> Term:
            term = usual
            for argument, value in listed:
                term = ite(eq(x, argument), value, term)
            return term

        sort = domain if domain.kind == "function" else self._concrete(domain)
        return lam(sort, body, {"int": "i", "function": "h"}.get(domain.kind, "x"))

    def _argument(self, sort: Sort, value: Value) -> Term:
        by_name = type(value) is Table and value.sort == value.name.sort and not value.name.random
        return value.name if by_name else self.term(sort, value)

    def _concrete(self, sort: Sort) -> Sort:
        return Sort(sort.kind, tuple(map(num, self.sketch.shape(sort))), tuple(map(self._concrete, sort.parts)))
