"""Printing any of symlearn's objects, in a notation of your choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ..checking.derivation import Derivation
from ..checking.inner import record_of
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..kernel.terms import Term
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
    _detail: Detail = Detail.REASONS

    def _blocks(self, notation: Lexicon, *, plain: bool = False) -> Sequence[Block]:
        from ..render.exposition.theorems import Author

        return self._writing(Author(notation, self._detail, plain))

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


def show(what: object, /, *, notation: Choice = "default", detail: str = "reasons") -> Shown:
    """An expression, verdict, derivation or theorem, to display in a notebook or to print."""
    from ..render.blocks import Display
    from ..render.layout import printer
    from ..render.notebook import blocks_of

    lexicon, level = lexicon_of(notation), Detail(detail)
    if isinstance(what, Derivation | Result | Verdict):
        return Shown(partial(blocks_of, record_of(what)), lexicon, level)
    term, signs = _read(what)

    def writing(author: Author) -> list[Block]:
        p = printer([term], signs, plain=author.plain, notation=author.notation)
        return [Display([], p(term), stop="")]

    return Shown(writing, lexicon)


def latex(what: object, /, *, notation: Choice = "default") -> str:
    """An expression as LaTeX for math mode, without delimiters. A verdict, derivation or theorem gives a fragment."""
    from ..render.latex import latex as spelled

    if isinstance(what, Derivation | Result | Verdict):
        return show(what, notation=notation).latex()
    return spelled(*_read(what), notation=notation).strip()


def _read(expr: object) -> tuple[Term, list[Term]]:
    """The term, and the signs that its symbols carry, by which the printer knows what roots it may join."""
    translator = Translator([expr])
    term = translator.term(expr)
    return term, [fact for fact in translator.implicit(term) if fact.op in ("gt", "ge") and fact.args[0] in term.free]
