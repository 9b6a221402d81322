"""The letters in a label, as in f_θ or x_{1:t}."""

from __future__ import annotations

import re
from functools import lru_cache

from ...render.layout.names import HOLE
from .tree import Node, bound_names, free_keys, key, keys, symbol
from .vocabulary import LETTERS

_TOKEN = re.compile(r"\\mathrm\{[^{}]*\}|\\(?:math\w+|hat|bar|tilde)\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]+")


def _letters(token: str) -> list[str]:
    if token[0] == "\\":
        return [token] * (token in LETTERS or token[-1] == "}" and not token.startswith("\\mathrm"))
    return list(token) if len(token) < 3 or set(token) <= set("ijklt") else []


def template(name: Node) -> tuple[str, list[Node]]:
    """The name with holes, and what stands in them. A label that is no expression has one for each letter."""
    start, *scripts = re.split(r"(?=[_^])", name.args[0].text if name.args[1:] else name.text, maxsplit=1)
    label = "".join(scripts)
    letters = [symbol(letter) for token in _TOKEN.findall(label) for letter in _letters(token)]
    shown = start + _TOKEN.sub(lambda token: HOLE * len(_letters(token[0])) or token[0], label)
    if name.args[1:]:
        shown += f"_{{{','.join(HOLE * len(name.args[1:]))}}}"
    return shown, [*letters, *name.args[1:]]


@lru_cache(maxsize=4096)
def label_keys(node: Node) -> frozenset[str]:
    """Of the letters in all the labels of a tree."""
    names = (part for part in node.walk() if part.op == "symbol")
    return frozenset(name for part in names for label in template(part)[1] for name in keys(label))


def mentions(node: Node) -> frozenset[str]:
    """The free keys, and those in labels."""
    bound = {key(name) for part in node.walk() if part.op == "binder" for name in bound_names(part)}
    return free_keys(node) | label_keys(node) - bound
