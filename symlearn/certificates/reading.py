"""The rows of a certificate as terms, statements and uses of rules. Any of them may be hostile."""

import inspect
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from ..kernel import arithmetic, logic  # noqa: F401  (each declares its rules)
from ..kernel.statement import Statement
from ..kernel.terms import MAX_BITS, OPERATORS, Sort, Term, make
from ..kernel.theorem import RULES, Theorem
from .errors import CertificateError, expect

Row = TypeVar("Row")
_UNKNOWN = "this release has no {} {!r:.60}; a newer one may"


def earlier(table: Sequence[Row], place: object) -> Row:
    if type(place) is not int or not 0 <= place < len(table):
        raise CertificateError(f"{place!r:.60} is not the number of an earlier row")
    return table[place]


class Terms:
    """The table of terms, read row by row."""

    def __init__(self) -> None:
        self.rows: list[Term] = []
        self._loose: dict[Term, set[tuple[int, Sort]]] = {}  # the bound variables that each term leaves open

    def add(self, row: Any) -> Term:
        match row:
            case ["lambda", list(places), data, str(hint)]:
                term = make("lambda", self._args(places), self._data(data), hint)
            case [str(op), list(places), *data] if len(data) <= 1:
                if op not in OPERATORS:
                    raise CertificateError(_UNKNOWN.format("operator", op))
                term = make(op, self._args(places), *map(self._data, data))
            case _:
                raise CertificateError("a term is an operator, a list of arguments, and perhaps its data")
        if term.loose or term.op == "lambda":
            self._check_binding(term)
        self.rows.append(term)
        return term

    def _check_binding(self, term: Term) -> None:
        inner = (self._loose[arg] for arg in term.args if arg.loose)
        loose = {term.data} if term.op == "bound" else set().union(*inner)
        if term.op == "lambda":
            expect(all(index or sort == term.data for index, sort in loose), "a variable has not its binder's sort")
            loose = {(index - 1, sort) for index, sort in loose if index}
        self._loose[term] = loose

    def _args(self, places: list[Any]) -> tuple[Term, ...]:
        return tuple([earlier(self.rows, place) for place in places])

    def _data(self, data: Any) -> Any:
        match list(data.items()) if type(data) is dict else None:
            case None:
                return tuple(map(self._data, data)) if type(data) is list else data
            case [("number", [str(top), str(bottom)])]:
                expect(max(len(top), len(bottom)) <= MAX_BITS // 3, "a number is too long")
                expect(re.fullmatch(r"-?[0-9]+/[1-9][0-9]*", f"{top}/{bottom}"), "a number is two whole numbers")
                return Fraction(int(Decimal(top)), int(Decimal(bottom)))
            case [("space", str(name))]:
                return Sort("space", name=name)
            case [("matrix", list(sizes))]:
                return Sort("matrix", shape=self._args(sizes))
            case [(kind, list(parts))] if all(type(part) is dict and "number" not in part for part in parts):
                return Sort(kind, parts=tuple(map(self._data, parts)))
        raise CertificateError("its data is neither a number nor a sort")

    def statement(self, row: Any, steps: Sequence[Theorem]) -> tuple[Statement, Theorem]:
        """With the step that is said to prove it."""
        match row:
            case {"claim": claim, "given": list(given), "proof": proof}:
                return Statement(earlier(self.rows, claim), self._args(given)), earlier(steps, proof)
        raise CertificateError("a statement has a claim, a list of what is given, and a proof")


def use_of_rule(row: Any, terms: Sequence[Term], steps: Sequence[Theorem]) -> tuple[str, list[Any], Term]:
    """A rule's name, arguments of the kinds that it takes, and what is said to follow."""
    shaped = type(row) is list and [*map(type, row)] == [str, list, int]
    expect(shaped, "a step is the name of a rule, a list of arguments, and a conclusion")
    return row[0], rule_arguments(row[0], row[1], terms, steps), earlier(terms, row[2])


def rule_arguments(name: str, items: list[Any], terms: Sequence[Term], steps: Sequence[Theorem]) -> list[Any]:
    arguments = []
    for item in items:
        if type(item) is dict and ("term" in item or "step" in item):
            item = earlier(terms, item["term"]) if "term" in item else earlier(steps, item["step"])
        arguments.append(item)
    if name not in RULES:
        raise CertificateError(_UNKNOWN.format("rule", name))
    fixed, repeated = _kinds(name)
    kinds = fixed + repeated * (len(arguments) - len(fixed))
    expect(len(kinds) == len(arguments) and all(map(isinstance, arguments, kinds)), f"{name} takes other arguments")
    return arguments


@cache
def _kinds(name: str) -> tuple[list[Any], list[Any]]:
    """The types of a rule's fixed arguments, and of the one that may repeat."""
    parameters = inspect.signature(RULES[name], eval_str=True).parameters.values()
    return (
        [parameter.annotation for parameter in parameters if parameter.kind is not parameter.VAR_POSITIONAL],
        [parameter.annotation for parameter in parameters if parameter.kind is parameter.VAR_POSITIONAL],
    )
