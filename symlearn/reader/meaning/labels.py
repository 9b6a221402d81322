"""A label, as in f_θ or x_{1:t}, is part of a name, unless something binds or averages a letter in it."""

from __future__ import annotations

import re

from ...kernel.terms import REAL, Term
from ...render.layout.names import HOLE
from ..syntax.tree import Node, key, symbol
from ..syntax.vocabulary import LETTERS
from .reading import Reading, Revised
from .sorts import head_of, shaped, stem, uninterpreted

_TOKEN = re.compile(r"\\mathrm\{[^{}]*\}|\\(?:math\w+|hat|bar|tilde)\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]+")


def _letters(token: str) -> list[str]:
    if token[0] == "\\":
        return [token] * (token in LETTERS or token[-1] == "}" and not token.startswith("\\mathrm"))
    return list(token) if len(token) < 3 or set(token) <= set("ijklt") else []


def _template(name: Node) -> tuple[str, list[Node]]:
    """The name with holes, and what stands in them. A label that is no expression has one for each letter."""
    start, *scripts = re.split(r"(?=[_^])", name.args[0].text if name.args[1:] else name.text, maxsplit=1)
    label = "".join(scripts)
    letters = [symbol(letter) for token in _TOKEN.findall(label) for letter in _letters(token)]
    shown = start + _TOKEN.sub(lambda token: HOLE * len(_letters(token[0])) or token[0], label)
    if name.args[1:]:
        shown += f"_{{{','.join(HOLE * len(name.args[1:]))}}}"
    return shown, [*letters, *name.args[1:]]


def labelled(r: Reading, name: Node) -> tuple[str, list[Term]] | None:
    """The name with holes and the values in them, if its label varies."""
    if name.op != "symbol" or "_" not in name.text and "^" not in name.text:
        return None
    shown, parts = _template(name)
    if name.text not in r.guesses.parametric:
        if not any(p in r.bound or stem(key(p)) in r.guesses.averaged for part in parts for p in part.walk()):
            return None
        r.guesses.parametric.add(name.text)
        raise Revised
    return shown, [r.term(part) for part in parts]


def varying_value(r: Reading, name: Node, shown: str, arguments: list[Term]) -> Term:
    r.trace.names.add(name.text)
    r.doubt(f"nothing is known of how {name.text} depends on its label")
    shape = r.guesses.shapes.get(name.text)
    random = name.text in r.guesses.random or bool(r.known.about(name.text, "random"))
    term = uninterpreted(r, shown, arguments, shaped(r, name.text, shape) if shape else REAL, random=random)
    r.results[head_of(term)] = name.text
    return term
