"""Which letters are random, where nothing says so."""

from __future__ import annotations

import re

from ...kernel.terms import INT, Term
from ..syntax.tree import free_keys
from .reading import Reading, Revised, is_bound
from .sorts import is_capital, letter

_CHANCY = re.compile(r"noise|estimat(?:or|e)\b|gaussian|random|stochastic|sampled|drawn", re.IGNORECASE)


def sounds_random(r: Reading, name: str) -> bool:
    return "\\hat" in name or any(_CHANCY.search(fact.text) for fact in r.known.about(name, "described"))


def _is_parameter(r: Reading, name: str) -> bool:
    laws = (fact.tree for fact in r.known.about(name, "condition") if fact.tree.text == "\\sim")
    return any(name in free_keys(law.args[1]) for law in laws)


def randomised(r: Reading, *terms: Term) -> None:
    """Take for random what must be, if an expectation of these is to make sense."""
    free = {name for term in terms for name in term.free}
    if relatives := {r.of_random[name] for name in free if name in r.of_random} - r.guesses.random:
        r.guesses.random |= relatives
        raise Revised
    candidates = [
        name
        for name in free
        if name in r.origins and not name.random and not is_bound(name)
        if not r.known.about(r.origins[name], "constant", "function", "class")
        if not _is_parameter(r, r.origins[name])
        if name.sort.kind != "function" or name.sort.parts[0] == INT
        if name.sort != INT or name not in r.open and name.data[0] not in "nmNdkij"
    ]
    r.guess(r.guesses.random, [name for name in free if name in r.hidden and not name.random])
    inside = [name for name in candidates if r.origins[name] not in r.usage.outside]
    capitals = [name for name in candidates if name in r.open and is_capital(r.origins[name])]
    r.guess(r.guesses.random, [name for name in capitals if name in inside or letter(r.origins[name]) in "XYZ"])
    r.guess(
        r.guesses.random,
        [
            name
            for name in candidates
            if sounds_random(r, r.origins[name]) and (name in r.open or "hat" in name.data[0])
        ],
    )
    if not any(name.random for name in free):
        undeclared = [name for name in inside if name in r.open]
        r.guess(
            r.guesses.random, [name for name in undeclared if letter(r.origins[name]) in "xyz"] or undeclared or inside
        )
        if not any(fact.kind == "random" for facts in r.known.facts.values() for fact in facts):
            r.guess(r.guesses.random, [name for name in candidates if name in r.open])
