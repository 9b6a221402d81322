"""Putting what a proof says back into the author's letters and abbreviations."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from ...kernel.binding import substitute
from ...kernel.build import ONE, ZERO, flattened, in_order
from ...kernel.definitions import plain
from ...kernel.polynomials import word_term
from ...kernel.statement import Statement
from ...kernel.terms import INT, Term, node, variable
from ...provers.algebra import RING_OPERATORS, is_ring_operation, operators, whole_exponent
from ...provers.derived_rules import attempt
from .rewriting import canonical, everywhere, is_value, tidied

# What any calculation may bring in. Another operator that the author did not write comes from a normal form.
_ELEMENTARY = frozenset({*RING_OPERATORS, "var", "bound", "pow", "norm", "dot", "abs", "lambda", "apply", "entry"})
_ELEMENTARY |= {"eq", "le", "lt", "ge", "gt", "not", "and", "or", "expect", "indicator", "sum"}
_GROWTH, _SLACK = 3, 25


class Lettering:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.letters = set(statement.variables)
        self.written = [statement.claim, *statement.given]
        self._bound = {part.data for part in plain(statement.claim).subterms() if part.op == "lambda"}
        self._parts = {part for term in self.written for part in plain(term).subterms()}
        self.operators = _ELEMENTARY.union(*map(operators, self.written))
        self.operators |= {"exp", "log"} if {"exp", "log"} & self.operators else set()

    def general(self, *terms: Term) -> list[Term]:
        """The variables that the proof brought in."""
        return in_order(frozenset[Term]().union(*(term.free for term in terms)) - self.letters)

    def letter(self, like: Term, hint: str = "") -> Term:
        """A variable for a bound one, under the author's name for that if it is free."""
        binders = (part for term in self.written for part in term.subterms() if part.op == "lambda")
        hints = (part.hint for part in binders if part.data == like.sort and part.hint.isalpha())
        taken = {name.data[0] for name in self.letters}
        names = chain(
            [hint], hints, "ijklm" if like.sort == INT else "uvwxyz", (f"z{k}" for k in range(len(taken) + 1))
        )
        return variable(next(name for name in names if name and name not in taken), like.sort)

    @cached_property
    def _spellings(self) -> dict[Term, Term]:
        """The author's terms by their canonical forms. Those of the claim come first, and then the shortest."""
        found: dict[Term, Term] = {}
        for whole in self.written:
            parts = (x for x in whole.subterms(lambda part: part.op != "named") if x.args and not x.loose)
            for part in sorted(filter(is_value, parts), key=lambda part: plain(part) == part):
                if not is_ring_operation(part) or (whole_exponent(part) and part.args[0].op == "norm"):
                    found.setdefault(canonical(part), part)
        return found

    def restored(self, term: Term, *, sums: bool = True) -> Term:
        """Without `sums`, what has been multiplied out stays so."""

        def change(part: Term, _: object) -> Term | None:
            if not part.args or not is_value(part) or (part.op == "add" and not sums):
                return None
            spelled = self._spellings.get(canonical(part))
            if spelled is not None and (
                spelled.op in ("named", "apply", "pow", "norm", "dot") or spelled.op == part.op
            ):
                return spelled if spelled.sort.shape == part.sort.shape and spelled.random == part.random else None
            simpler = _spelled_out(part)
            return None if simpler is None else self.restored(simpler, sums=sums)

        return tidied(everywhere(term, change))

    def is_fit(self, term: Term) -> bool:
        """Whether a reader can be shown it."""
        largest = max(plain(whole).weight for whole in self.written)
        return (
            term.free <= self.letters
            and operators(term) <= self.operators
            and not any(map(_is_normalised, set(term.subterms()) - self._parts))
            and plain(term).weight <= _GROWTH * largest + _SLACK
        )

    def shown(self, formula: Term) -> Term | None:
        """The formula as the author would write it, with a letter for each index."""
        general, known = self.general(formula), set(self.letters)
        longest = self.statement.claim.weight + _SLACK
        try:
            for name in general:
                if name.random or not (name.sort == INT or name.sort in self._bound or name.data[0].isalpha()):
                    return None
                letter = self.letter(name, name.data[0] if name.data[0].isalpha() else "")
                self.letters.add(letter)
                formula = substitute(formula, {name: letter})
            restored = attempt(self.restored, formula)
            return restored if restored is not None and self.is_fit(restored) and restored.weight <= longest else None
        finally:
            self.letters = known

    def all_shown(self, formulas: Iterable[Term]) -> list[Term]:
        return list(dict.fromkeys(shown for formula in formulas if (shown := self.shown(formula)) is not None))


def _is_normalised(term: Term) -> bool:
    """Whether it is an equation with 0 on its left, as no author writes one."""
    return term.op == "eq" and term.args[0] == ZERO


def _spelled_out(term: Term) -> Term | None:
    """What a normal form has for a norm, an inner product, or a number under exp."""
    first = term.args[0]
    if term.op == "exp":
        return ONE if first == ZERO else first.args[0] if first.op == "log" else None
    if term.op == "transpose":
        return first.args[0] if first.op == "transpose" else None
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data * 2 == 1 and first.op == "trace":
        square = _spelled_out(first)
        return square.args[0] if square is not None and square.op == "pow" else None
    word = flattened(first, "matmul") if term.op == "trace" else ()
    if len(word) < 2 or word[0].op != "transpose":
        return None
    half = word_term(word[len(word) // 2 :])
    if canonical(node("norm", half) ** 2) == canonical(term):
        return node("norm", half) ** 2
    return node("dot", word[0].args[0], word_term(word[1:])) if first.sort.shape[0] == ONE else None
