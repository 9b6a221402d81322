"""Blocks as Unicode text."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

from ..kernel.statement import Statement
from ..records import Chain, Entry
from ..status import Status
from .blocks import (
    Assertion,
    Block,
    Calculation,
    Display,
    Heading,
    Line,
    Paragraph,
    Parts,
    Proof,
    Remark,
    Table,
    Unchecked,
)
from .exposition.theorems import Author
from .lexicon import DEFAULT, Lexicon
from .options import Detail
from .prose import Prose, marked, parse
from .text import printable, prose_text, write

COLUMNS = 100
_INDENT = "    "


def statement_text(statement: Statement) -> str:
    """The hypotheses in words, then the claim."""
    return blocks_text(Author(plain=True).statement(statement))


def chain_text(chain: Chain) -> str:
    """The lemmas, the hypotheses, and the steps with their reasons. A step that is not proved says so."""
    return blocks_text(Author(plain=True).derivation(chain))


def entry_text(
    entry: Entry, notation: Lexicon = DEFAULT, detail: Detail = Detail.REASONS, columns: int = COLUMNS
) -> str:
    """The title and status, the description, the theorem, its lemmas and its proof."""
    title = f"{prose_text(parse(entry.title))} ({printable(entry.name)}): {entry.status}"
    return f"{title}\n\n{blocks_text(Author(notation, detail, plain=True).theorem(entry), columns)}"


def blocks_text(blocks: Iterable[Block], columns: int = COLUMNS) -> str:
    return "\n\n".join(filter(None, (_block(block, columns) for block in blocks)))


def _block(block: Block, columns: int) -> str:
    match block:
        case Heading():
            return f"{block.number} {prose_text(block.title)}".strip()
        case Paragraph():
            return _wrapped(block.prose, columns)
        case Remark():
            return "\n".join([_wrapped(block.prose, columns), *_opened(block.line, columns)])
        case Display():
            return (f"{_wrapped(block.lead, columns)}\n{_INDENT}" if block.lead else "") + write(block.formula)
        case Calculation():
            return "\n".join(filter(None, [_wrapped(block.lead, columns), *_steps(block, columns)]))
        case Parts():
            items = [
                _block(item.labelled, columns) if item.display.lead else f"{item.label} {write(item.display.formula)}"
                for item in block.items
            ]
            return "\n".join(filter(None, [_wrapped(block.lead, columns), *items]))
        case Assertion():
            headed = block.number or block.status is not Status.PROVED
            within = f", {prose_text(block.title)}" * bool(block.number and block.title)
            return (f"{block.name} ({block.status}){within}:\n" if headed else "") + blocks_text(block.body, columns)
        case Proof():
            return f"{block.heading}:\n{blocks_text(block.body, columns)}"
        case Unchecked():
            return blocks_text(block.body, columns)
        case Table():
            return _table([[prose_text(cell) for cell in row] for row in block.rows])
    return ""


def _plain(prose: Prose) -> str:
    return prose_text([marked(piece, piece) if isinstance(piece, str) else piece for piece in prose])


def _wrapped(prose: Prose, columns: int, indent: str = "") -> str:
    """Lines break between the formulas, not within them."""
    pieces = (marked(x, printable(x)) if isinstance(x, str) else write(x).replace(" ", "\u00a0") for x in prose)
    whole = "".join(pieces).strip()
    lines = textwrap.wrap(whole, max(columns - len(indent), 20), break_long_words=False, break_on_hyphens=False)
    return "\n".join(indent + line.replace("\u00a0", " ") for line in lines)


def _steps(calculation: Calculation, columns: int) -> list[str]:
    formulas = [_INDENT + _formula(line) for line in calculation.lines]
    column = max((len(formula) for formula in formulas if len(formula) < 0.6 * columns), default=0) + 3
    lines = [_INDENT + write(calculation.start)] if calculation.start else []
    for line, formula in zip(calculation.lines, formulas, strict=True):
        remark: Prose = [f"[{line.status}] ", *line.reason] if line.doubtful else line.reason
        beside = f"{formula:<{column}}{_plain(remark)}".rstrip()
        fits = len(formula) < column and len(beside) <= columns
        lines += [beside] if fits else [formula, _wrapped(remark, columns, 3 * _INDENT)]
        lines += [_wrapped(line.note, columns, 3 * _INDENT), *_opened(line, columns)]
    return lines


def _opened(line: Line, columns: int) -> list[str]:
    margin = 2 * _INDENT + "│ "
    return [margin + row for row in blocks_text(line.opened, columns - len(margin)).splitlines() if row]


def _formula(line: Line) -> str:
    return f"  {line.sign} " * bool(line.sign) + write(line.side)


def _table(rows: Sequence[Sequence[str]]) -> str:
    def length(cell: str) -> int:
        return sum(not unicodedata.combining(character) for character in cell)

    widths = [max(map(length, column)) + 2 for column in zip(*rows, strict=True)]
    lines = (
        "".join(cell + " " * (size - length(cell)) for cell, size in zip(row, widths, strict=True)) for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)
