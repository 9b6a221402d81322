"""Blocks as LaTeX that needs only amsmath and amssymb."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..blocks import Assertion, Block, Calculation, Display, Item, Paragraph, Parts, Proof, Remark, Table, Unchecked
from ..prose import Prose
from . import tables, typeset

_ITEM_INDENT = 3  # em


@dataclass(frozen=True)
class Writer:
    room: float  # the width of the text, in em

    def blocks(self, blocks: Sequence[Block], ending: str = "") -> str:
        """`ending` goes on the last line, if that is in a display."""
        written = (self.block(block, ending * (place == len(blocks))) for place, block in enumerate(blocks, 1))
        return "\n\n".join(filter(None, written))

    def block(self, block: Block, ending: str = "") -> str:
        match block:
            case Paragraph() | Remark():
                return typeset.paragraph(block.prose, self.room)
            case Display():
                return self._after(block.lead, typeset.display(block.formula, self.room, block.stop))
            case Calculation():
                return self._after(block.lead, typeset.chain(block, self.room, ending))
            case Unchecked():
                return f"% symlearn: off\n{self.blocks(block.body)}\n% symlearn: on"
            case Parts():
                opening = typeset.paragraph(block.lead, self.room) or r"\leavevmode"
                return "\n".join([opening, r"\begin{enumerate}", *map(self._item, block.items), r"\end{enumerate}"])
            case Assertion():
                return self.assertion(block)
            case Proof():
                return self.proof(block)
            case Table():
                return tables.table(block)
        raise TypeError(f"only a whole document can hold a {type(block).__name__}")

    def _after(self, lead: Prose, display: str) -> str:
        return f"{typeset.paragraph(lead, self.room)}\n{display}".lstrip()

    def _item(self, item: Item) -> str:
        inner, claim = Writer(self.room - _ITEM_INDENT), item.display.formula
        body = inner.block(item.display) if item.display.lead else typeset.run_in(claim, inner.room)
        return f"\\item[\\textup{{{item.label}}}] {body}"

    def assertion(self, block: Assertion) -> str:
        remark = f" ({typeset.paragraph(block.remark)})" if block.remark else ""
        return rf"\medskip\noindent\textbf{{{block.name}}}{remark}\textbf{{.}}" + f"\n{self.blocks(block.body)}"

    def proof(self, block: Proof) -> str:
        return rf"\smallskip\noindent\textit{{{block.heading}.}}" + f"\n{self.blocks(block.body)}"
