"""Equations between products of matrices, found by trading one product for an equal one, in either direction.

The search runs on plain tuples, and only the path that it finds is proved.
"""

import heapq
from collections.abc import Iterator
from itertools import count

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, identity
from ...kernel.errors import spend
from ...kernel.polynomials import Word, transposed
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..algebra import by_word
from ..context import Context
from ..derived_rules import Stuck, chain, left, need, right
from .relations import equations_about

MAX_VISITS = 700
Trade = tuple[Word, Theorem, Word]  # an equation, with what stands before and after it
Trail = dict[Word, tuple[Word, Trade] | None]  # each word that was reached, and from where


def _word(matrix: Term) -> Word | None:
    groups = by_word(matrix)
    return next(iter(groups)) if list(groups.values()) == [ONE] else None


class Trades:
    def __init__(self, context: Context, *terms: Term) -> None:
        self.by_side: dict[Word, dict[Word, Theorem]] = {}
        for equation in equations_about(context, terms):
            for form in (equation, logic.rewrite(left(equation).T, equation)):
                a, b = map(_word, form.conclusion.args)
                if a is not None and b is not None and a != b:
                    self.by_side.setdefault(a, {}).setdefault(b, form)
                    self.by_side.setdefault(b, {}).setdefault(a, logic.symmetric(form))
        need(self.by_side)
        self.lengths = sorted({len(side) for side in self.by_side})

    def _neighbours(self, word: Word, cyclic: bool) -> Iterator[tuple[Word, Trade]]:
        for form in (word[k:] + word[:k] for k in range(len(word) if cyclic else 1)):
            for length in self.lengths:
                for k in range(1 if cyclic else len(form) - length + 1):
                    before, after = form[:k], form[k + length :]
                    for side, equation in self.by_side.get(form[k : k + length], {}).items():
                        size = after[0].sort.shape[0] if after else form[-1].sort.shape[1]
                        if length or left(equation).sort.shape[1] == size:
                            yield before + side + after, (before, equation, after)

    def reach(self, start: Word, target: Trail, cyclic: bool) -> Trail:
        """The short words that equal this one, as far as one that the target has."""
        trail: Trail = {start: None}
        serial = count()
        waiting = [(0, 0, start)]
        for _ in range(MAX_VISITS):
            spend()
            if not waiting or not waiting[0][2] or waiting[0][2] in target:
                break
            word = heapq.heappop(waiting)[2]
            for other, trade in self._neighbours(word, cyclic):
                other = _least_spelling(other) if cyclic else other
                if other not in trail:
                    trail[other] = word, trade
                    heapq.heappush(waiting, (0 if other in target else len(other), next(serial), other))
        return trail


def _least_spelling(word: Word) -> Word:
    forms = [form[k:] + form[:k] for form in (word, transposed(word)) for k in range(len(word))]
    return min(forms, key=lambda form: [hash(letter) for letter in form], default=word)


def _followed(term: Term, trail: Trail, end: Word) -> Theorem:
    """The term, which is the trail's first word or its trace, equals the same of a later word."""
    trades = []
    while step := trail[end]:
        end, trade = step
        trades.append(trade)
    equation = logic.rewrite(term)
    for before, traded, after in reversed(trades):
        product = node("matmul", *before, left(traded), *after)
        product = node("trace", product) if term.sort.scalar else product
        replaced = logic.rewrite(product, traded, *(logic.rewrite(x) for x in (*before, *after) if x != left(traded)))
        equation = chain(equation, arithmetic.ring(right(equation), product), replaced)
    return equation


def connect(context: Context, a: Term, b: Term) -> Theorem:
    """a = b, for two products of matrices or two traces of products."""
    cyclic = a.op == b.op == "trace"
    words = [_word(side.args[0] if cyclic else side) if cyclic or side.sort.shape else None for side in (a, b)]
    first, second = (_least_spelling(word) if cyclic and word else word for word in words)
    if first is None or second is None:
        raise Stuck
    trades = Trades(context, a, b)
    ours = trades.reach(first, {second: None}, cyclic)
    theirs: Trail = trades.reach(second, ours, cyclic) if second else {second: None}
    shared = [word for word in theirs if word in ours]
    need(shared)
    there, back = _followed(a, ours, shared[0]), _followed(b, theirs, shared[0])
    return chain(there, arithmetic.ring(right(there), right(back)), logic.symmetric(back))


def trace_equations(context: Context, traces: list[Term]) -> Iterator[Theorem]:
    """That the two traces are equal, or that the one is that of an identity matrix."""
    need(1 <= len(traces) <= 2)
    if len(traces) == 2:
        yield connect(context, *traces)
        return
    inverses = [fact.conclusion.args[0].sort.shape[0] for fact in context.facts_of("invertible", "positive_definite")]
    need(inverses)
    yield context.simplified(connect(context, traces[0], node("trace", identity(inverses[0]))))
