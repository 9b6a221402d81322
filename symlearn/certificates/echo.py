"""A statement as the kernel understands it, whatever labels and names its author chose."""

import itertools
import re
from typing import Any

from ..kernel.binding import apply
from ..kernel.statement import Statement
from ..kernel.terms import Sort, Term, make, variable
from ..render.text import text

_HONEST = re.compile(r"[^\W\d_][\w\u0302-\u0304′*{},]{0,30}")  # how a name may print: never as a number or a formula
_NOUNS = {"bool": "condition", "int": "integer", "real": "real"}


def echo(statement: Statement) -> str:
    plain = _Plain()
    claim, *given = map(plain.term, (statement.claim, *statement.given))
    kinds: dict[str, list[str]] = {}
    for name in Statement(claim, tuple(given)).variables:
        kinds.setdefault("random " * name.random + _described(name.sort), []).append(text(name))
    sections = {
        "For all": [f"{', '.join(names)}: {kind}" for kind, names in kinds.items()],
        "Given": [*map(_formula, given)],
        "Then": [_formula(claim)],
    }
    lines = ((heading * (not k), line) for heading, section in sections.items() for k, line in enumerate(section))
    finite = any(
        part.op == "integrable"
        for formula in set(statement.assumptions) - set(statement.given)
        for part in formula.subterms()
    )
    note = ["The expectations written here are assumed finite."] * finite
    return "\n".join([*(f"{heading:9}{line}" for heading, line in lines), *note])


def _formula(formula: Term) -> str:
    return text(formula) + ", almost surely" * formula.random


def _described(sort: Sort) -> str:
    if sort.kind == "matrix":
        return "{} × {} matrix".format(*map(text, sort.shape))
    parts = [f"({_described(part)})" if part.kind == "function" else _described(part) for part in sort.parts]
    if sort.kind == "function":
        return "function from {} to {}".format(*parts)
    return _NOUNS.get(sort.kind) or f"({', '.join(parts)})"


class _Plain:
    """Puts meanings for labels, and gives each variable a name of its own."""

    def __init__(self) -> None:
        self._done: dict[Term, Term] = {}
        self._taken: set[str] = set()

    def term(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self.term(term.args[0]) if term.op == "named" else self._rebuilt(term)
        return self._done[term]

    def _rebuilt(self, term: Term) -> Term:
        args, data = tuple(map(self.term, term.args)), self._data(term.data)
        if term.op == "var":
            data = self._name(data[0]), *data[1:]
        return apply(*args) if term.op == "apply" else make(term.op, args, data, term.hint * _is_honest(term.hint))

    def _data(self, data: Any) -> Any:
        if isinstance(data, Sort):
            return Sort(data.kind, tuple(map(self.term, data.shape)), self._data(data.parts))
        return tuple(map(self._data, data)) if isinstance(data, tuple) else data

    def _name(self, wanted: str) -> str:
        names = itertools.chain([wanted], (f"v{serial}" for serial in itertools.count(len(self._taken) + 1)))
        name = next(name for name in names if _is_honest(name) and _shown(name) not in self._taken)
        self._taken.add(_shown(name))
        return name


def _shown(name: str) -> str:
    return text(variable(name))


def _is_honest(name: str) -> bool:
    return 0 < len(name) <= 40 and _shown(name) not in ("π", "e") and bool(_HONEST.fullmatch(_shown(name)))
