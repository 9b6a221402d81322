"""Showing that a combination of inner products is nonnegative, by taking squared lengths out of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...kernel import logic
from ...kernel.build import total
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import opaque, split
from ..context import Context
from ..derived_rules import Stuck, first_of, follows, need
from .atoms import halves, square

MAX_SQUARES = 5
MAX_TRIES = 24


def _is_trace(term: Term) -> bool:
    return term.op == "trace"


@dataclass
class Squares:
    context: Context
    reduced: Callable[[Theorem], Theorem]  # a fact, modulo the equations between matrices
    vectors: list[Term]  # those whose differences are worth a try
    tries: int = 0

    def nonnegative(self, form: Term, room: int = MAX_SQUARES) -> Theorem:
        products = {atom: c for atom, c in split(form, _is_trace).items() if _is_trace(atom)}
        if not products:
            return self.context.prove(form >= 0)
        need(room)
        lengths = [(atom, p) for atom in products for p, q in halves(atom) if p == q]
        lengths.sort(key=lambda pair: (products[pair[0]].op != "num", -len(pair[1].args)))
        atom, vector = next((pair for pair in lengths if self.context.holds(products[pair[0]] > 0)), (None, None))
        if atom is None or vector is None:
            raise Stuck
        weight = products[atom]
        return first_of(lambda u: self._without(form, weight, u, room), self._completions(vector, weight, products))

    def _completions(self, vector: Term, weight: Term, products: dict[Term, Term]) -> Iterator[Term]:
        partners = {
            atom: pair[pair[0] == vector] for atom in products for pair in halves(atom) if pair.count(vector) == 1
        }
        yield total([vector, *(products[atom] / (2 * weight) * other for atom, other in partners.items())], vector.sort)
        alike = [other for other in self.vectors if other.sort == vector.sort and other != vector and other.op != "add"]
        yield from (vector - other for other in alike)

    def _without(self, form: Term, weight: Term, vector: Term, room: int) -> Theorem:
        self.tries += 1
        need(self.tries <= MAX_TRIES)
        sign = self.reduced(square(self.context, vector))
        length = sign.conclusion.args[1]
        rest = self.context.simplify(form - weight * length)
        remainder = rest.conclusion.args[1]
        facts = sign, self.context.prove(weight > 0), logic.symmetric(rest), self.nonnegative(remainder, room - 1)
        return follows(form >= 0, *facts, *opaque(form, weight, length, remainder))
