"""The letters within a name: those of a label, as in f_θ or x_{1:t}, and the x of x̄ or x_1."""

from __future__ import annotations

import re
from functools import lru_cache

from ...render.layout.names import HOLE
from .tree import Node, bound_names, free_keys, key, keys, symbol
from .vocabulary import ACCENTS, LETTERS

_TOKEN = re.compile(r"\\mathrm\{[^{}]*\}|\\(?:math\w+|hat|bar|tilde)\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]+")


def _letters(token: str) -> list[str]:
    if token[0] == "\\":
        return [token] * (token in LETTERS or token[-1] == "}" and not token.startswith("\\mathrm"))
    is_indices = set(token) <= set("ijklt") or set(token) <= set("ijklmnpqrst") and list(token) == sorted(token)
    return list(token) if len(token) < 3 or is_indices else []


def letters_in_words(words: str) -> list[str]:
    """Those that stand alone, as i does in "item i is bad"."""
    return [word for word in words.split() if re.fullmatch("[b-zB-HJ-Z]", word)] * (" " in words)


@lru_cache(maxsize=4096)
def made_from(name: str) -> dict[str, str]:
    """The letters that a key is made from, and how.

    By a script `below` or `above`, by an `accent`, as the `light` entry of a bold letter, or as a `function` of it.
    """
    marks = (
        at for at, mark in enumerate(name) if at and mark in "_^'" and name[:at].count("{") == name[:at].count("}")
    )
    found = {name[:at]: "below" if name[at] == "_" else "above" for at in marks}
    bare = min(found, key=len, default=name)
    if name.endswith("^{-1}"):
        found[name.removesuffix("^{-1}")] = "function"
    if found.get(bare) == "below" and "\\mathbf" not in bare:
        bold = re.sub(r"[^{}]+(?=\}*$)", lambda letter: f"\\mathbf{{{letter[0]}}}", bare, count=1)
        found |= dict.fromkeys([bold, f"\\vec{{{bare}}}"], "light")
    command, inner = match.groups() if (match := re.fullmatch(r"(\\[A-Za-z]+)[{ ](.*?)\}?", bare)) else ("", "")
    if command in (*ACCENTS.values(), "\\Delta"):
        inner += "}" * (inner.count("{") - inner.count("}"))
        letters = [letter for token in _TOKEN.findall(inner) for letter in _letters(token)]
        found |= dict.fromkeys([inner, *letters, *made_from(inner)], "accent")
    return found | dict.fromkeys(letters_in_words(inner) if command == "\\mathrm" else (), "function")


def bold_wholes(name: str) -> list[str]:
    """The bold letters that x_i or a_{ij} may be an entry of."""
    light = name.removesuffix("_")
    is_entry = name != light and re.fullmatch(r"[A-Za-z]|\\[A-Za-z]+", light)
    letters = dict.fromkeys([light, light.upper() if len(light) == 1 else light])
    return [f"\\{font}{{{letter}}}" for letter in letters for font in ("mathbf", "vec")] if is_entry else []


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
