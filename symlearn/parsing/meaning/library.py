r"""The notations for symlearn's own definitions, which are in `language`."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache

from ...kernel.errors import OutOfTime, SymlearnError
from ...kernel.terms import Term
from ..errors import Unreadable
from ..source.tokens import tokenise
from ..syntax.conditions import parse_condition
from ..syntax.tree import Node, key, symbol
from ..syntax.typesetting import atoms_of
from .applying import argument
from .reading import NOTATIONS, RULES, Reading
from .sorts import is_declared

# LaTeX with #1, #2, ... for the arguments, to the name of the definition, as in r"\mathrm{KL}(#1 \| #2)": "KL".
NOTATIONS.update({r"\mathrm{KL}(#1 \| #2)": "divergence_of_vectors"})

_SLOTS = (r"\Xi", r"\Upsilon", r"\Psi", r"\Lambda", r"\Theta", r"\varpi", r"\varrho", r"\vartheta", r"\varsigma")


@cache
def _pattern(notation: str) -> Node:
    return parse_condition(atoms_of(tokenise(re.sub(r"#([1-9])", lambda k: _SLOTS[int(k[1]) - 1] + " ", notation))))


def _fits(r: Reading, pattern: Node, written: Node, found: dict[Node, Node]) -> bool:
    """A letter of the notation that the text gives a meaning has that meaning."""
    if pattern.op == "symbol" and pattern.text in _SLOTS:
        return found.setdefault(pattern, written) == written
    alike = (pattern.op, len(pattern.args)) == (written.op, len(written.args))
    if not alike or (pattern.text != written.text and pattern.op != "call"):
        return False
    if pattern.op == "symbol" and (written in r.bound or is_declared(r, key(written))):
        return False
    return all(_fits(r, ours, theirs, found) for ours, theirs in zip(pattern.args, written.args, strict=True))


def standard(name: str, *arguments: Term) -> Term:
    """The definition of this name, at these arguments."""
    from ...language.library import standard_term  # which loads SymPy

    try:
        return standard_term(name, *arguments)
    except OutOfTime:
        raise
    except (SymlearnError, AttributeError, TypeError) as error:
        raise Unreadable(f"'{name.replace('_', ' ')}' is not read of such arguments") from error


def _standard(r: Reading, written: Node) -> Term:
    """The first definition that has this notation and takes such arguments, or else the usual reading."""
    for notation, name in NOTATIONS.items():
        found: dict[Node, Node] = {}
        if _fits(r, _pattern(notation), written, found):
            arguments = [argument(r, found[symbol(slot)]) for slot in _SLOTS[: len(found)]]
            with suppress(Unreadable):
                return standard(name, *arguments)
    return RULES[written.op](r, written)


RULES["standard"] = _standard
