"""Derivations and theorems as LaTeX to paste into a document. They need only amsmath and amssymb."""

from collections.abc import Sequence
from numbers import Real

from ..kernel.errors import SymlearnError
from ..records import Chain, Entry
from .blocks import Block
from .exposition.theorems import Author
from .latex import definitions
from .lexicon import DEFAULT, Lexicon
from .notations import Choice, lexicon_of
from .options import ARTICLE, NARROWEST, WIDEST, Detail
from .tex.writer import Writer


def fragment(blocks: Sequence[Block], notation: Lexicon = DEFAULT, width: float = ARTICLE) -> str:
    if not isinstance(width, Real) or not NARROWEST <= width <= WIDEST:
        raise SymlearnError(f"width is that of the text in em, from {NARROWEST} to {WIDEST}, not {width!r}")
    return "\n".join([*definitions(notation), Writer(width).blocks(blocks)])


def claims_latex(entry: Entry, notation: Lexicon) -> str:
    """What the theorem states, without its heading or its proof."""
    return fragment(Author(notation).claims(entry), notation)


def chain_latex(chain: Chain, *, notation: Choice = "default", detail: str = "reasons", width: float = ARTICLE) -> str:
    """The lemmas, the hypotheses, and the steps with their reasons."""
    author = Author(lexicon_of(notation), Detail(detail))
    return fragment(author.derivation(chain), author.notation, width)


def entry_latex(entry: Entry, *, notation: Choice = "default", detail: str = "reasons", width: float = ARTICLE) -> str:
    """The description, the theorem, its lemmas and its proof."""
    author = Author(lexicon_of(notation), Detail(detail))
    return fragment(author.theorem(entry), author.notation, width)
