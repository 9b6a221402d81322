"""A statement as the kernel understands it, whatever labels and names its author chose."""

import itertools
import re
import unicodedata
from functools import cache
from typing import Any

from ..kernel.binding import apply, bind, fresh, lam, open_with
from ..kernel.build import TRUE, all_of, flattened, forall, surely
from ..kernel.definedness import defined, presupposed
from ..kernel.errors import check_time
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, make, node, variable
from ..render.text import text
from ..theories.laws import Named, has_law, law_in, looks_like_law

_LETTERS = "A-Za-zα-ξπ-ωϵϕϑℓΓΔΘΛΞΦΨΩ"  # no two look alike
_WORD = rf"[{_LETTERS}0-9₀-₉\u0302-\u0304]+"
# How a name may print: a word, its primes or star, and a subscript. Never as a number or a formula.
_HONEST = re.compile(rf"(?=[{_LETTERS}]){_WORD}[′*]*(?:[₀-₉]+|_{_WORD}|_\{{{_WORD}(?:,{_WORD})*\}})?[′*]*")
_NOUNS = {"bool": "condition", "int": "integer", "real": "real"}
_SHOW_INTEGERS = ("sum", "product", "series", "matrix", "forall", "exists", "inf", "sup", "argmin", "argmax")


def echo(statement: Statement) -> str:
    """All that the proof may assume is listed, since a label or an unused argument can hide where it comes from."""
    plain = _Plain()
    briefly = {surely(presupposed(h)): surely(_has_values(h)) for h in statement.given if _mentions_law(h)}
    assumed = (briefly.get(formula, formula) for formula in statement.assumptions)
    claim, *given = map(plain.term, (surely(statement.claim), *(formula for formula in assumed if formula != TRUE)))
    kinds: dict[str, list[str]] = {}
    for name in Statement(claim, tuple(given)).variables:
        kinds.setdefault("random " * name.random + _described(name.sort), []).append(text(name))
    sections = {
        "For all": [f"{', '.join(names)}: {kind}" for kind, names in kinds.items()],
        "Given": [text(_explicit(formula)) for formula in dict.fromkeys(given)],
        "Then": [text(_explicit(claim))],
    }
    lines = ((heading * (not k), line) for heading, section in sections.items() for k, line in enumerate(section))
    return "\n".join(f"{heading:9}{line}" for heading, line in lines)


def _mentions_law(term: Term) -> bool:
    return any(map(looks_like_law, term.subterms()))


def _has_values(hypothesis: Term) -> Term:
    """A condition that implies `defined`. A named law has a value wherever its variable and its parameters have."""
    if hypothesis.op == "and":
        return all_of(map(_has_values, hypothesis.args))
    if hypothesis.op == "forall":
        (function,) = hypothesis.args
        return forall(function.data, lambda x: _has_values(open_with(function, x)), function.hint)
    if (found := law_in(hypothesis)) and not found[1].is_density:
        return all_of(surely(defined(part)) for part in hypothesis.args[1:])
    return defined(hypothesis)


def _explicit(formula: Term) -> Term:
    """With a label wherever the usual notation leaves out something that the meaning depends on."""

    @cache
    def rebuilt(term: Term) -> Term:
        check_time()
        args = [*map(rebuilt, term.args)]
        if term.op not in ("eq", "ne"):  # det 0 is 1 if the matrix is empty
            args = [_labelled(arg, f"in {_space(arg.sort)}") if arg.op == "zero" else arg for arg in args]
        if term.op == "cond":  # an event would read as E[Y 1_A]/P(A)
            given = [node("indicator", part) if part.sort == BOOL else part for part in flattened(args[1], "tuple")]
            args[1] = given[0] if len(given) == 1 else node("tuple", *given)
        return _labelled(term.with_args(*args), _hidden_ranges(term))

    return rebuilt(formula)


def _hidden_ranges(term: Term) -> str:
    """What the operator's bound variables range over, unless they are real or the notation shows it."""
    if term.op in ("lambda", "gradient", "differentiable") or (term.op == "apply" and term.sort.kind != "function"):
        return ""
    shown = (REAL, INT) if term.op in _SHOW_INTEGERS else (REAL,)
    ranges = dict.fromkeys(filter(None, map(_bound_sorts, term.args)))
    if all(sort in shown for sorts in ranges for sort in sorts):
        return ""
    return "; ".join("over " + " and ".join(map(_space, sorts)) for sorts in ranges)


def _bound_sorts(term: Term) -> tuple[Sort, ...]:
    return (term.data, *_bound_sorts(term.args[0])) if term.op == "lambda" else ()


def _space(sort: Sort) -> str:
    """ℤ, ℝ → ℝ and the like: how the set of everything of a sort prints."""
    return text(lam(sort, lambda _: TRUE))


def _labelled(term: Term, label: str) -> Term:
    return node("named", term, data=("group", label)) if label else term


def _described(sort: Sort) -> str:
    if sort.kind == "matrix":
        return "{} × {} matrix".format(*map(text, sort.shape))
    if sort.kind == "space":
        return f"point of the space {_space(sort)}"
    parts = [f"({_described(part)})" if part.kind == "function" else _described(part) for part in sort.parts]
    if sort.kind == "function":
        return "function from {} to {}".format(*parts)
    if sort.kind == "list":
        return f"finite list, each member a {parts[0]}"
    return _NOUNS.get(sort.kind) or f"({', '.join(parts)})"


class _Plain:
    """Puts meanings for labels, but for the true label of a law, and gives each variable a name of its own."""

    def __init__(self) -> None:
        self._done: dict[Term, Term] = {}
        self._taken: set[str] = set()
        self._spaces: dict[Sort, Sort] = {}

    def term(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._unlabelled(term) if term.op == "named" else self._rebuilt(term)
        return self._done[term]

    def _unlabelled(self, term: Term) -> Term:
        if (found := law_in(term)) is None:
            return self.term(term.args[0])
        x, named = found
        return has_law(self.term(x), Named(named.name, tuple(map(self.term, named.parameters))))

    def _rebuilt(self, term: Term) -> Term:
        if term.op == "lambda" and term.data == INT and not term.loose and _mentions_law(term):
            i = fresh(INT)
            self._done[i] = i
            return bind(i, self.term(open_with(term, i)), term.hint * _is_honest(term.hint))
        args, data = tuple(map(self.term, term.args)), self._data(term.data)
        if term.op == "var":
            data = self._name(data[0]), *data[1:]
        return apply(*args) if term.op == "apply" else make(term.op, args, data, term.hint * _is_honest(term.hint))

    def _data(self, data: Any) -> Any:
        if isinstance(data, Sort) and data.kind == "space":
            if data not in self._spaces:
                self._spaces[data] = Sort("space", name=self._name(data.name))
            return self._spaces[data]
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
    """Whether it prints as a name. The printer drops a bound variable's leading underscores."""
    if not 0 < len(name) <= 40 or name.startswith("_"):
        return False
    shown = _shown(name)
    return shown not in ("π", "e") and bool(_HONEST.fullmatch(unicodedata.normalize("NFD", shown)))
