"""Proofs as tables, in which each row refers only to rows before it."""

import json
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..kernel.statement import Statement
from ..kernel.terms import Sort, Term
from ..kernel.theorem import Theorem
from .envelope import Contents


def tabulated(name: str, proofs: Iterable[tuple[Statement, Theorem]]) -> Contents:
    tables = Tables()
    statements = [
        {
            "claim": tables.term(statement.claim),
            "given": [*map(tables.term, statement.given)],
            "proof": tables.step(proof),
        }
        for statement, proof in proofs
    ]
    return {"name": name, "statements": statements, "terms": tables.terms, "steps": tables.steps}


class Tables:
    def __init__(self) -> None:
        self.terms: list[Any] = []
        self.steps: list[Any] = []
        self._places: dict[Term | Theorem | str, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._places:
            row = [term.op, [*map(self.term, term.args)]]
            if term.data is not None:
                row.append(self._data(term.data))
            if term.op == "lambda":
                row.append(term.hint)
            self._places[term] = len(self.terms)
            self.terms.append(row)
        return self._places[term]

    def _data(self, data: object) -> Any:
        if isinstance(data, Sort):
            return {data.kind: data.name or [*map(self.term, data.shape), *map(self._data, data.parts)]}
        if isinstance(data, Fraction):  # str() refuses an int of more than 4,300 digits
            return {"number": [str(Decimal(part)) for part in data.as_integer_ratio()]}
        return [*map(self._data, data)] if isinstance(data, tuple) else data

    def step(self, theorem: Theorem) -> int:
        waiting = [theorem]  # a proof may be deeper than Python's stack
        while waiting:
            top = waiting[-1]
            if premises := [item for item in top.arguments if isinstance(item, Theorem) and item not in self._places]:
                waiting += reversed(premises)
                continue
            row = [top.rule, [*map(self._argument, waiting.pop().arguments)], self.term(top.conclusion)]
            self._places[top] = self._places.setdefault(json.dumps(row), len(self.steps))
            if self._places[top] == len(self.steps):
                self.steps.append(row)
        return self._places[theorem]

    def _argument(self, item: object) -> Any:
        if isinstance(item, Term):
            return {"term": self.term(item)}
        return {"step": self._places[item]} if isinstance(item, Theorem) else item
