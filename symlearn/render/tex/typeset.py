"""Prose, displays and `align*` chains in LaTeX, fitted to the width of the page."""

import math
import re
from collections.abc import Iterator, Sequence

from ..blocks import Calculation, Line
from ..boxes import Box, Glyph, Row, height, spaced
from ..characters import escape
from ..latex import relation, write
from ..prose import Emphasised, Link, Prose, Strong, runs
from ..widths import prose_width, width
from .breaking import lines

_REASON_SCALE = 0.92  # \small
_COLUMN_GAP = 2.5
_NARROWEST_REASON = 10
_SLIDE_ROOM = 30
_ROWS_ON_A_SLIDE, _ROWS_ON_A_PAGE = 3, 15  # that are kept together


def _words(text: str) -> str:
    if isinstance(text, Link):
        return rf"{text.rpartition(chr(0xA0))[0]}~\ref{{{text.label}}}"
    if isinstance(text, Strong | Emphasised):
        return rf"\{'textbf' if isinstance(text, Strong) else 'emph'}{{{_words(str(text))}}}"
    text = re.sub(r'(?<=[\s(])"', "“", text)
    # A word too long for a line may break anywhere.
    return " ".join(
        r"\allowbreak{}".join(escape(word[n : n + 6]) for n in range(0, len(word), 6))
        if len(word) > 20
        else escape(word)
        for word in text.split(" ")
    )


def _inline(box: Box) -> str:
    return "".join(escape(run) if isinstance(run, str) else f"${write(run, True).strip()}$" for run in runs(box))


def _longest_unbroken(box: Box) -> float:
    """TeX breaks a formula in a paragraph only after a relation or an operation that no group encloses."""
    longest = current = 0.0
    for item in _leaves(box):
        breaks = isinstance(item, Glyph) and item.kind in ("words", "relation", "binary")
        current = 0 if breaks else current + width(item)
        longest = max(longest, current)
    return longest


def _leaves(box: Box) -> Iterator[Box]:
    if isinstance(box, Row):
        for item in box.items:
            yield from _leaves(item)
    else:
        yield box


def paragraph(prose: Prose, room: float = math.inf) -> str:
    """A formula that would not sit well in the line is displayed, and takes its punctuation along."""
    done: list[str] = []
    pieces = list(prose)
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            done.append(_words(piece))
        elif room == math.inf or (height(piece) < 3 and _longest_unbroken(piece) < 0.5 * room):
            done.append(_inline(piece))
        else:
            following = pieces[place + 1] if place + 1 < len(pieces) else ""
            stop = following[0] if isinstance(following, str) and following[:1] in (".", ",", ";") else ""
            if stop and isinstance(following, str):
                pieces[place + 1] = following[1:].lstrip()
            done.append(f"\n{display(piece, room, stop)}\n")
    return "".join(done).replace(" \n", "\n").replace("\n\n", "\n").replace("i.i.d. ", "i.i.d.\\ ").strip()


def display(box: Box, room: float, stop: str = "") -> str:
    broken = [source for source, _ in lines(spaced(box), room - 1)]
    if len(broken) == 1:
        return f"\\[\n  {broken[0]}{stop}\n\\]"
    return _align([f"&{source}" for source in broken], room, stop)


def _align(rows: Sequence[str], room: float, stop: str = "") -> str:
    source = "\\begin{align*}\n  " + " \\\\\n  ".join(rows) + stop + "\n\\end{align*}"
    tall = len(rows) > (_ROWS_ON_A_SLIDE if room < _SLIDE_ROOM else _ROWS_ON_A_PAGE)
    return f"\\begingroup\\allowdisplaybreaks\n{source}\n\\endgroup" if tall else source


def _reason_width(prose: Prose) -> float:
    return _REASON_SCALE * prose_width(prose)


def _sign_width(step: Line) -> float:
    return width(Glyph(step.sign, "relation"))


def chain(calculation: Calculation, room: float, ending: str = "") -> str:
    """Reasons stand in a column. Where they would not fit, each is flush right, and drops below a line that is long."""
    start, steps = calculation.start, calculation.lines
    reasons, notes = calculation.annotated()
    sides = max(_sign_width(step) + width(step.side) for step in steps)
    wanted = min(max(map(_reason_width, reasons)), 1.3 * _NARROWEST_REASON)
    first = width(start) if start else 0
    # The first side has a line of its own where it would crowd the others.
    beside = start is not None and (first < 4 or first + sides + _COLUMN_GAP + wanted < room)
    margin = first if beside else 1.0
    limit = room - margin - 1
    broken = [lines(spaced(step.side), limit - _sign_width(step)) for step in steps]
    opening = lines(spaced(start), limit) if start and not beside else []
    extents = [margin + _sign_width(step) + w for step, part in zip(steps, broken, strict=True) for _, w in part]
    column = room - max([*extents, *(extent for _, extent in opening)]) - _COLUMN_GAP
    in_column = all(_fits(reason, column) for reason in reasons)
    rows = [f"&{source}" for source, _ in opening]
    for place, (step, part, reason) in enumerate(zip(steps, broken, reasons, strict=True)):
        last = place == len(steps) - 1
        left = write(start) + " " if start and beside and not place else ""
        indent = r"\quad " if start and not beside else ""
        rows += [f"{left}&{indent}{relation(step.sign, step.doubtful)} {part[0][0]}"]
        rows += [f"&{indent}{source}" for source, _ in part[1:]]
        closing = ending if last and not notes else ""
        rows[-1] += "." * last + (_cell(reason, column, closing) if in_column else _tag(reason, room, closing))
    below = [paragraph(note, room) for note in notes]
    return "\n".join([_align(rows, room), *["\n\n\\noindent ".join(below)] * bool(notes)])


def _fits(reason: Prose, room: float) -> bool:
    """On one line of the column, or on two."""
    parts = [word for piece in reason for word in (piece.split() if type(piece) is str else [piece])]
    widest, needed = max((_reason_width([part]) for part in parts), default=0), _reason_width(reason)
    return not reason or needed <= room or (room >= _NARROWEST_REASON and needed < 1.75 * room and widest < 0.8 * room)


def _cell(reason: Prose, room: float, ending: str) -> str:
    source = paragraph(reason)
    if source and _reason_width(reason) > room:
        return rf" && \parbox[t]{{{room:.1f}em}}{{\raggedright\small {source}\strut}}{ending}"
    tall = any(not isinstance(piece, str) and height(piece) > 1 for piece in reason)  # \text would set it as a display
    return rf" && \{'mbox' if tall else 'text'}{{\small {source}}}{ending}" if source else ending


def _tag(reason: Prose, room: float, ending: str) -> str:
    if not reason:
        return ending
    source = paragraph(reason) + r"\quad" * bool(ending) + ending.strip()
    if _reason_width(reason) > room - 4:
        return rf" \tag*{{\parbox[t]{{{room - 4:.1f}em}}{{\raggedleft\small {source}\strut}}}}"
    return rf" \tag*{{\small {source}}}"


def run_in(box: Box, room: float) -> str:
    """A formula in display style that starts where the line does, as after the label of an item."""
    broken = [source for source, _ in lines(spaced(box), room - 1)]
    if len(broken) == 1:
        return rf"$\displaystyle {broken[0]}$."
    return "$\\begin{aligned}[t]\n  &" + " \\\\\n  &".join(broken) + ".\n\\end{aligned}$"
