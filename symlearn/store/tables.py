"""Plain data with terms and theorems in it, as JSON. A theorem comes back only through the kernel's rules.

The rows are a certificate's, but for two things. A step does not state its conclusion, which its rule works out. And a
theorem that has a proof of its own is a reference, which the caller resolves.
"""

from collections.abc import Callable, Mapping
from typing import Any

from ..certificates.reading import Terms, earlier, rule_arguments
from ..certificates.replay import derived, within_memory
from ..certificates.writing import Tables
from ..kernel.arithmetic import replaying
from ..kernel.terms import Term
from ..kernel.theorem import Theorem

Reference = list[Any]
Resolver = Callable[[Reference], Theorem | None]


class Writer:
    """Each record has the rows that no earlier one has."""

    def __init__(self) -> None:
        self._tables = Tables()
        self._places: dict[object, int] = {}  # of theorems, and of rows, since a search derives the same thing often
        self._steps: list[Any] = []

    def record(self, value: object, references: Mapping[Theorem, Reference]) -> dict[str, Any]:
        terms, steps = len(self._tables.terms), len(self._steps)
        written = self._written(value, references)
        return {"terms": self._tables.terms[terms:], "steps": self._steps[steps:], "value": written}

    def _written(self, value: object, references: Mapping[Theorem, Reference]) -> Any:
        if isinstance(value, Theorem):
            return {"step": self._step(value, references)}
        if isinstance(value, Term):
            return {"term": self._tables.term(value)}
        if isinstance(value, list | tuple):
            return [self._written(part, references) for part in value]
        if value is not None and not isinstance(value, str | int):
            raise TypeError(f"a store keeps theorems, terms, strings, integers, None and lists of them, not {value!r}")
        return value

    def _step(self, theorem: Theorem, references: Mapping[Theorem, Reference]) -> int:
        places, waiting = self._places, [theorem]  # a proof may be deeper than Python's stack
        while waiting:
            top = waiting[-1]
            if top not in places and top not in references:
                if premises := [item for item in top.arguments if type(item) is Theorem and item not in places]:
                    waiting += reversed(premises)
                    continue
                key = (top.rule, *((places[item],) if type(item) is Theorem else item for item in top.arguments))
                if key not in places:
                    places[key] = self._added([top.rule, self._written(top.arguments, references)])
                places[top] = places[key]
            elif top not in places:
                places[top] = self._added({"cited": references[top]})
            waiting.pop()
        return places[theorem]

    def _added(self, row: object) -> int:
        self._steps.append(row)
        return len(self._steps) - 1


class Reader:
    """Any row may be hostile, and then this raises."""

    def __init__(self) -> None:
        self._terms = Terms()
        self._steps: list[Theorem] = []
        self._held = 0

    def replay(self, record: Any, resolve: Resolver) -> Any:
        for row in record["terms"]:
            self._held = within_memory(self._held + len(self._terms.add(row).free))
        # These come first, since one may need a search, and that must not count as a replay.
        cited = iter([resolve(row["cited"]) for row in record["steps"] if type(row) is dict])
        with replaying():
            for row in record["steps"]:
                theorem = next(cited) if type(row) is dict else self._derived(*row)
                if theorem is None:
                    raise LookupError("what the proof cites has no proof")
                self._steps.append(theorem)
                self._held = within_memory(self._held + len(theorem.hypotheses))
        return self._read(record["value"])

    def _derived(self, rule: str, items: list[Any]) -> Theorem:
        return derived(rule, rule_arguments(rule, items, self._terms.rows, self._steps))

    def _read(self, value: Any) -> Any:
        if type(value) is dict:
            return earlier(self._steps, value["step"]) if "step" in value else earlier(self._terms.rows, value["term"])
        return [*map(self._read, value)] if type(value) is list else value
