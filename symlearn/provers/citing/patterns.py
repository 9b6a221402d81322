"""Matching a lemma's pattern: in any order of factors, and in the other ways that a normal form may be read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ...kernel.build import all_of, flattened, times, total
from ...kernel.definitions import plain
from ...kernel.polynomials import word_term
from ...kernel.terms import Term, node
from ..algebra import monomials, product, whole_exponent, whole_subterms
from ..matrices.atoms import halves
from ..sums.functionals import as_mean
from .index import may_match
from .matching import Match, open_in

MAX_OPERANDS = 6


def readings(*terms: Term) -> list[Term]:
    """The subterms. A probability is also a mean and the reverse, and a trace is an inner product or a length."""
    parts = [part for part in whole_subterms(*map(plain, terms)) if part.args]
    return list(dict.fromkeys(reading for part in parts for reading in (part, as_mean(part), *_abbreviations(part))))


def _abbreviations(term: Term) -> list[Term]:
    if term.op == "trace":
        return [node("norm", p) if p == q else node("dot", p, q) for p, q in halves(term)]
    return [node("prob", *term.args[0].args)] if term.op == "expect" and term.args[0].op == "indicator" else []


def _is_blank(pattern: Term) -> bool:
    """Whether it is an unknown, or an unknown function's value."""
    head = pattern.args[0] if pattern.op == "apply" else pattern
    return head.op == "var" and head in open_in(head)


class PatternMatch(Match):
    def _structure(self, pattern: Term, term: Term) -> Iterator[Match]:
        if pattern.op == "and" or (pattern.op in ("add", "mul") and pattern.sort.scalar and term.sort.scalar):
            if len(operands := flattened(term, pattern.op)) <= MAX_OPERANDS:
                yield from self._shared_out(pattern.op, flattened(pattern, pattern.op), operands)
        elif pattern.op == term.op == "matmul":
            yield from self._in_runs(flattened(pattern, "matmul"), flattened(term, "matmul"))
        elif pattern.op == "apply" and _is_blank(pattern) and pattern.args[1].args:
            for part in whole_subterms(term):  # g(sup f) is anything that has a supremum in it
                for match in self.unify(pattern.args[1], part) if may_match(pattern.args[1], part) else ():
                    yield from match._function(match.apply(pattern.args[0]), part, term)
        elif term.op in ("mul", "pow") and (k := whole_exponent(pattern) or 0) > 1 and whole_exponent(term) != k:
            (coefficient, powers), *others = list(monomials(term)) or [(Fraction(0), [])]
            if coefficient == 1 and not others and all(n % k == 0 for _, n in powers):
                yield from self.unify(pattern.args[0], product((atom, n // k) for atom, n in powers))
        else:
            yield from super()._structure(pattern, term)

    def _shared_out(self, op: str, patterns: Sequence[Term], terms: Sequence[Term]) -> Iterator[Match]:
        """An operand with a form of its own takes one term, a constant takes all constants, and the others share."""
        join = {"add": total, "mul": times, "and": all_of}[op]
        first, *rest = sorted(patterns, key=lambda p: (_is_blank(self.apply(p)), self._moves(p)))
        if not rest:
            yield from self.unify(first, join(terms))
            return
        places, blank = range(len(terms)), _is_blank(self.apply(first))
        choices = [some for size in (range(1, len(terms)) if blank else [1]) for some in combinations(places, size)]
        if blank and first.op == "var" and not first.random and any(map(self._moves, rest)):
            choices = [tuple(k for k in places if not self._moves(terms[k]))]
        for some in choices:
            for match in self.unify(first, join(terms[k] for k in some)):
                assert isinstance(match, PatternMatch)
                yield from match._shared_out(op, rest, [terms[k] for k in places if k not in some])

    def _in_runs(self, patterns: Sequence[Term], terms: Sequence[Term]) -> Iterator[Match]:
        """Each factor of a product of matrices takes some that stand side by side."""
        first, *rest = patterns
        for k in range(1, len(terms) - len(rest) + 1) if rest else [len(terms)]:
            for match in self.unify(first, word_term(tuple(terms[:k]))):
                assert isinstance(match, PatternMatch)
                yield from match._in_runs(rest, terms[k:]) if rest else [match]

    def _moves(self, term: Term) -> bool:
        return term.random or not term.free.isdisjoint(self.indices)

    def _rearranged(self, pattern: Term, term: Term) -> Iterator[Match]:
        if pattern.op not in ("mul", "pow"):
            yield from super()._rearranged(pattern, term)
