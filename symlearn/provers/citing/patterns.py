"""Matching a lemma's pattern: in any order of factors, and in the other ways that a normal form may be read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...kernel.build import flattened, times, total
from ...kernel.definitions import plain
from ...kernel.terms import Term, node
from ..algebra import monomials, product, whole_exponent, whole_subterms
from ..matrices.atoms import halves
from ..totals.functionals import as_mean
from .matching import Match, open_in

MAX_OPERANDS = 6


def readings(*terms: Term) -> list[Term]:
    """The subterms. A probability is also a mean and the reverse, and a trace is an inner product or a length."""
    found = [part for part in whole_subterms(*map(plain, terms)) if part.args]
    for part in list(found):
        found.append(as_mean(part))
        if part.op == "expect" and part.args[0].op == "indicator":
            found.append(node("prob", *part.args[0].args))
        elif part.op == "trace":
            found += [node("norm", p) if p == q else node("dot", p, q) for p, q in halves(part)]
    return list(dict.fromkeys(found))


def _is_blank(pattern: Term) -> bool:
    """Whether it is an unknown, or an unknown function's value."""
    head = pattern.args[0] if pattern.op == "apply" else pattern
    return head.op == "var" and head in open_in(head)


class PatternMatch(Match):
    def _structure(self, pattern: Term, term: Term) -> Iterator[Match]:
        if pattern.op in ("add", "mul") and pattern.sort.scalar and term.sort.scalar:
            if len(operands := flattened(term, pattern.op)) <= MAX_OPERANDS:
                yield from self._shared_out(pattern.op, flattened(pattern, pattern.op), operands)
        elif term.op in ("mul", "pow") and (k := whole_exponent(pattern) or 0) > 1 and whole_exponent(term) != k:
            (coefficient, powers), *others = list(monomials(term)) or [(0, [])]
            if coefficient == 1 and not others and all(n % k == 0 for _, n in powers):
                yield from self.unify(pattern.args[0], product((atom, n // k) for atom, n in powers))
        else:
            yield from super()._structure(pattern, term)

    def _shared_out(self, op: str, patterns: Sequence[Term], terms: Sequence[Term]) -> Iterator[Match]:
        """An operand with a form of its own takes one term, a constant takes all constants, and the others share."""
        join = total if op == "add" else times
        first, *rest = sorted(patterns, key=lambda p: (_is_blank(self.apply(p)), self._moves(p)))
        if not rest:
            yield from self.unify(first, join(terms))
            return
        places, blank = range(len(terms)), _is_blank(self.apply(first))
        choices = [some for size in (range(1, len(terms)) if blank else [1]) for some in combinations(places, size)]
        if blank and not self._moves(first) and any(map(self._moves, rest)):
            choices = [tuple(k for k in places if not self._moves(terms[k]))]
        for some in choices:
            for match in self.unify(first, join(terms[k] for k in some)):
                assert isinstance(match, PatternMatch)
                yield from match._shared_out(op, rest, [terms[k] for k in places if k not in some])

    def _moves(self, term: Term) -> bool:
        return term.random or not term.free.isdisjoint(self.indices)

    def _rearranged(self, pattern: Term, term: Term) -> Iterator[Match]:
        if pattern.op not in ("mul", "pow"):
            yield from super()._rearranged(pattern, term)
