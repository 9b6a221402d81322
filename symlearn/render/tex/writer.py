"""Blocks as LaTeX that needs only amsmath and amssymb."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..blocks import Assertion, Block, Calculation, Display, Item, Paragraph, Parts, Proof, Remark, Table, Unchecked
from ..prose import Prose, Strong
from . import tables, typeset

_ITEM_INDENT = 3  # em


def _opened(block: Calculation | Remark) -> list[Block]:
    """The block, and then its opened steps, if it has any."""
    lines = block.lines if isinstance(block, Calculation) else [block.line]
    below = [x for name, body in Calculation([], None, lines).opened for x in (Paragraph([Strong(f"{name}.")]), *body)]
    closed = [replace(line, opened=()) for line in lines]
    first = replace(block, lines=closed) if isinstance(block, Calculation) else replace(block, line=closed[0])
    return [first, *below] if below else []


@dataclass(frozen=True)
class Writer:
    room: float  # the width of the text, in em

    def blocks(self, blocks: Sequence[Block], ending: str = "") -> str:
        """`ending` goes on the last line, if that is in a display."""
        written = (self.block(block, ending * (place == len(blocks))) for place, block in enumerate(blocks, 1))
        return "\n\n".join(filter(None, written))

    def block(self, block: Block, ending: str = "") -> str:
        match block:
            case Calculation() | Remark() if opened := _opened(block):
                return self.blocks(opened, ending)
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
