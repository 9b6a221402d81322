"""LaTeX and Markdown, read as terms.

`source` turns files into words and formulas, `syntax` a formula into a tree, and `meaning` a tree into a typed term.
`comments` and `declarations` make facts of what is said of a letter, and `strings` reads a formula that Python gives.
"""

from collections.abc import Iterable
from typing import Any

from .errors import Unreadable

__all__ = ["Unreadable", "parse"]


def parse(latex: str, symbols: Iterable[object] = (), *, facts: str | Iterable[str] = (), preamble: str = "") -> Any:
    r"""A formula as a SymPy expression or condition, with nothing cancelled.

    `symbols` are SymPy objects for its letters to stand for. `facts` declare others, as a `% symlearn:` comment would:
    `facts=r"w \in \mathbb{R}^d, X random"`. A bound among them is not carried into the result. Any other letter is
    real. `preamble` defines macros. It raises `Unreadable` for what is malformed, ambiguous or unknown.
    """
    from .strings import parsed

    return parsed(latex, symbols, facts, preamble)
