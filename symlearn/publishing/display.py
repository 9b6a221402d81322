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
    """What `show` returns. A notebook typesets it, and elsewhere it prints as plain text."""

    _writing: Writing
    _notation: Lexicon
    _detail: Detail = Detail.REASONS

    def _blocks(self, notation: Lexicon, *, plain: bool = False) -> Sequence[Block]:
        from ..render.exposition.theorems import Author

        return self._writing(Author(notation, self._detail, plain))

    def latex(self, *, width: float = ARTICLE) -> str:
        """A LaTeX fragment that needs only amsmath and amssymb.

        `width` is that of your text in em, from 15 to 1,000: 33 suits `article`, and 26.5 suits beamer.
        """
        from ..render.fragments import fragment

        return fragment(self._blocks(self._notation), self._notation, width)

    def markdown(self) -> str:
        """Markdown, with the mathematics between dollar signs."""
        from ..render.markdown import fragment

        return fragment(self._blocks(self._notation.expanded()))

    def __repr__(self) -> str:
        from ..render.terminal import blocks_text

        return blocks_text(self._blocks(self._notation, plain=True))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/markdown": self.markdown(), "text/plain": repr(self)}


def show(what: object, /, *, notation: Choice = "default", detail: str = "reasons") -> Shown:
    """An expression, verdict, derivation or theorem as a `Shown`, to display in a notebook or to print.

    `notation` is a `Notation`, a built-in name or the path of a TOML file. At every level of `detail`, what is not
    proved says so. The levels are:

    - `statement`: the hypotheses and the claim.
    - `steps`: also the lemmas and the chain.
    - `reasons`: also a reason for each step.
    - `conditions`: also what each step needs for its terms to have values, and which expectations are assumed finite.
    - `opened`: in place of the conditions, each step in more lines, as from `Step.open`.
    """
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
    r"""An expression as LaTeX for math mode, without delimiters. A verdict, derivation or theorem gives a fragment.

    `notation` is as for `show`. A formula of more than 100,000 operations is not printed. A symbol prints by its name:

    - `eps`, `lam`, `eta`, `Sigma` and `ell` are ε, λ, η, Σ and ℓ.
    - `x_1`, `sigma2` and `h_bayes` have subscripts.
    - `hhat`, `x_bar`, `w_tilde`, `w_star` and `h_prime` have those marks.
    - A name with `\` or `{`, such as `w^{(t)}`, is LaTeX. Any other is upright text.

    Where two things would look alike, one prints another way. Beside a symbol `eps`, `epsilon` prints as its name.
    Beside `w_1` and `Z_1`, an entry is [w]₁ and a member is Z[1]. Beside `e`, `pi` and `I_d`, the exponential, the
    number π and the identity are exp(x), arccos(−1) and Id.

    >>> delta, n = sp.symbols("delta n", positive=True)
    >>> print(sl.latex(sp.sqrt(sp.log(2 / delta) / (2 * n))))
    \sqrt{\frac{\log(2/\delta)}{2n}}
    """
    from ..render.latex import latex as spelled

    if isinstance(what, Derivation | Result | Verdict):
        return show(what, notation=notation).latex()
    return spelled(*_read(what), notation=notation).strip()


def _read(expr: object) -> tuple[Term, list[Term]]:
    """The term, and the signs that its symbols carry, by which the printer knows what roots it may join."""
    translator = Translator([expr])
    term = translator.term(expr)
    return term, [fact for fact in translator.implicit(term) if fact.op in ("gt", "ge") and fact.args[0] in term.free]
