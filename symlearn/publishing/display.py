"""Printing any of symlearn's objects, in a notation of your choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..checking.derivation import Derivation
from ..checking.inner import record_of
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..language.translator import Translator
from ..render.lexicon import Lexicon
from ..render.notations import Choice, lexicon_of
from ..render.options import ARTICLE, Detail

if TYPE_CHECKING:
    from ..render.blocks import Block
    from ..render.exposition.theorems import Author

    Writing = Callable[[Author], Sequence[Block]]


@dataclass(frozen=True, repr=False)
class Shown:
    """Typeset in a notebook, and plain text elsewhere."""

    _writing: Writing
    _notation: Lexicon
    _detail: str = "reasons"

    def _blocks(self, notation: Lexicon, *, plain: bool = False) -> Sequence[Block]:
        from ..render.exposition.theorems import Author

        return self._writing(Author(notation, Detail(self._detail), plain))

    def latex(self, *, width: float = ARTICLE) -> str:
        """A fragment that needs amsmath and amssymb. `width` is that of the text, in em."""
        from ..render.fragments import fragment

        return fragment(self._blocks(self._notation), self._notation, width)

    def markdown(self) -> str:
        """With mathematics between dollar signs."""
        from ..render.markdown import fragment

        return fragment(self._blocks(self._notation.expanded()))

    def __repr__(self) -> str:
        from ..render.terminal import blocks_text

        return blocks_text(self._blocks(self._notation, plain=True))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/markdown": self.markdown(), "text/plain": repr(self)}


def show(what: object, *, notation: Choice = "default", detail: str = "reasons") -> Shown:
    """An expression, verdict, derivation or theorem, to display in a notebook or to print."""
    from ..render.blocks import Display
    from ..render.layout import printer
    from ..render.notebook import blocks_of

    chosen, detail = lexicon_of(notation), Detail(detail)
    if not isinstance(what, Derivation | Result | Verdict):
        term = Translator([what]).term(what)
        return Shown(lambda by: [Display([], printer([term], plain=by.plain, notation=by.notation)(term), "")], chosen)
    record = record_of(what)
    return Shown(lambda by: blocks_of(record, by), chosen, detail)


def latex(what: object, *, notation: Choice = "default") -> str:
    """An expression as LaTeX for math mode, without delimiters. A verdict, derivation or theorem gives a fragment."""
    from ..render.latex import latex as spelled

    if isinstance(what, Derivation | Result | Verdict):
        return show(what, notation=notation).latex()
    return spelled(Translator([what]).term(what), notation=notation).strip()
