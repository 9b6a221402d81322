"""Statements, derivations and theorems as LaTeX to paste into a document. They need only amsmath and amssymb."""

from collections.abc import Sequence
from numbers import Real

from ..kernel.errors import SymlearnError
from ..kernel.statement import Statement
from ..records import Chain, Entry
from .blocks import Block
from .exposition.theorems import Author
from .latex import definitions
from .notations import DEFAULT, Choice, Notation
from .options import ARTICLE, NARROWEST, WIDEST, Detail
from .tex.writer import Writer


def fragment(blocks: Sequence[Block], notation: Notation = DEFAULT, width: float = ARTICLE) -> str:
    if not isinstance(width, Real) or not NARROWEST <= width <= WIDEST:
        raise SymlearnError(f"width is that of the text in em, from {NARROWEST} to {WIDEST}, not {width!r}")
    return "\n".join([*definitions(notation), Writer(width).blocks(blocks)])


def statement_latex(statement: Statement, *, notation: Choice = DEFAULT, width: float = ARTICLE) -> str:
    """The hypotheses in words, then the claim."""
    author = Author(Notation.load(notation))
    return fragment(author.statement(statement), author.notation, width)


def claims_latex(entry: Entry, *, notation: Choice = DEFAULT) -> str:
    """What the theorem states, without its heading or its proof."""
    author = Author(Notation.load(notation))
    return fragment(author.claims(entry), author.notation)


def chain_latex(chain: Chain, *, notation: Choice = DEFAULT, detail: str = "reasons", width: float = ARTICLE) -> str:
    """The lemmas, the hypotheses, and the steps with their reasons."""
    author = Author(Notation.load(notation), Detail(detail))
    return fragment(author.derivation(chain), author.notation, width)


def entry_latex(entry: Entry, *, notation: Choice = DEFAULT, detail: str = "reasons", width: float = ARTICLE) -> str:
    """The description, the theorem, its lemmas and its proof."""
    author = Author(Notation.load(notation), Detail(detail))
    return fragment(author.theorem(entry), author.notation, width)
