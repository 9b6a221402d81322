"""A label, as in f_θ or x_{1:t}, is part of a name, unless something binds or averages a letter in it."""

from __future__ import annotations

from ...kernel.terms import REAL, Term
from ..syntax.labels import template
from ..syntax.tree import Node, key
from .reading import Reading, Revised
from .sorts import head_of, shaped, stem, uninterpreted


def labelled(r: Reading, name: Node) -> tuple[str, list[Term]] | None:
    """The name with holes and the values in them, if its label varies."""
    if name.op != "symbol" or "_" not in name.text and "^" not in name.text:
        return None
    shown, parts = template(name)
    if name.text not in r.guesses.parametric:
        if not any(p in r.bound or stem(key(p)) in r.guesses.averaged for part in parts for p in part.walk()):
            return None
        r.guesses.parametric.add(name.text)
        raise Revised
    return shown, [r.term(part) for part in parts]


def varying_value(r: Reading, name: Node, shown: str, arguments: list[Term]) -> Term:
    r.trace.names.add(name.text)
    r.caveat(f"nothing is known of how {name.text} depends on its label")
    shape = r.guesses.shapes.get(name.text)
    random = name.text in r.guesses.random or bool(r.known.about(name.text, "random"))
    term = uninterpreted(r, shown, arguments, shaped(r, name.text, shape) if shape else REAL, random=random)
    r.results[head_of(term)] = name.text
    return term
