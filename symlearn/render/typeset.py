"""Prose, displays and `align*` chains in LaTeX, fitted to the width of the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .boxes import Box, Fence, Glyph, Level, Row, height, row
from .breaking import lines, text_width, width
from .characters import escape
from .latex import write
from .prose import Prose

_REASON_SCALE = 0.92  # \small
_COLUMN_GAP = 2.5
_NARROWEST_REASON = 10
_MARKER_WIDTH = 2.0
_ROWS_KEPT_TOGETHER = 15


class Source(str):
    """A piece of prose that is LaTeX already. Only symlearn makes these."""

    shown: str

    def __new__(cls, source: str, shown: str) -> "Source":
        made = super().__new__(cls, source)
        made.shown = shown
        return made


def _split_at_words(box: Box) -> Iterator[Box]:
    if isinstance(box, Row) and box.level <= Level.RELATION:
        for item in box.items:
            yield from _split_at_words(item)
    elif isinstance(box, Fence) and isinstance(box.inner, Row) and box.inner.level < Level.RELATION:
        yield from (Glyph(box.opening), *_split_at_words(box.inner), Glyph(box.closing))
    else:
        yield box


def _inline(box: Box) -> str:
    """Words within the formula are set as prose, where a line can break."""
    done: list[str] = []
    run: list[Box] = []
    for item in (*_split_at_words(box), Glyph("", "words")):
        if isinstance(item, Glyph) and item.kind == "words":
            done += [f"${write(row(*run), True).strip()}$"] * bool(run) + [escape(item.text)]
            run = []
        else:
            run.append(item)
    return " ".join(done).strip()


def _longest_unbroken(box: Box) -> float:
    """TeX breaks a formula in a paragraph only after a relation or an operation that no group encloses."""
    longest = current = 0.0
    for item in _leaves(box):
        current = (
            0 if isinstance(item, Glyph) and item.kind in ("words", "relation", "binary") else current + width(item)
        )
        longest = max(longest, current)
    return longest


def _leaves(box: Box) -> Iterator[Box]:
    if isinstance(box, Row):
        for item in box.items:
            yield from _leaves(item)
    else:
        yield box


def paragraph(prose: Prose, room: float) -> str:
    """A formula that would not sit well in the line is displayed, and takes its punctuation along."""
    done: list[str] = []
    pieces = list(prose)
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            done.append(piece if isinstance(piece, Source) else _breakable(piece))
        elif height(piece) < 3 and _longest_unbroken(piece) < 0.5 * room:
            done.append(_inline(piece))
        else:
            following = pieces[place + 1] if place + 1 < len(pieces) else ""
            stop = following[0] if isinstance(following, str) and following[:1] in (".", ",", ";") else ""
            if stop and isinstance(following, str):
                pieces[place + 1] = following[1:].lstrip()
            done.append(f"\n{display(piece, room, stop)}\n")
    return "".join(done).replace(" \n", "\n").replace("\n\n", "\n").replace("i.i.d. ", "i.i.d.\\ ").strip()


def _breakable(text: str) -> str:
    """A word too long for a line may break anywhere."""
    return " ".join(
        r"\allowbreak{}".join(escape(word[n : n + 6]) for n in range(0, len(word), 6))
        if len(word) > 20
        else escape(word)
        for word in text.split(" ")
    )


def display(box: Box, room: float, stop: str = "") -> str:
    broken = [source for source, _ in lines(_spaced(box), room - 1)]
    if len(broken) == 1:
        return f"\\[\n  {broken[0]}{stop}\n\\]"
    return _align([f"&{source}" for source in broken], stop)


def _spaced(box: Box) -> Box:
    """In a display, a closing "for all …" or "almost surely" stands a little apart."""
    if not isinstance(box, Row) or box.level > Level.AND or len(box.items) < 2:
        return box
    first, second, *rest = box.items
    if isinstance(second, Glyph) and second.text in ("for all", "for some", "almost surely"):
        return Row((_spaced(first), Glyph("\u2003"), second, *rest), box.level)
    return box


def _align(rows: Sequence[str], stop: str = "") -> str:
    source = "\\begin{align*}\n  " + " \\\\\n  ".join(rows) + stop + "\n\\end{align*}"
    return f"\\begingroup\\allowdisplaybreaks\n{source}\n\\endgroup" if len(rows) > _ROWS_KEPT_TOGETHER else source


@dataclass(frozen=True)
class Line:
    """One step of a chain."""

    sign: str  # LaTeX; empty for a claim that stands alone
    sign_width: float
    side: Box
    reason: Prose
    note: Prose  # always goes below the display


def _prose_width(prose: Prose) -> float:
    texts = (piece.shown if isinstance(piece, Source) else piece for piece in prose)
    return _REASON_SCALE * sum(text_width(piece) if isinstance(piece, str) else width(piece) for piece in texts)


def chain(start: Box | None, steps: Sequence[Line], room: float) -> str:
    """Reasons stand beside their lines. One that has no room there becomes a numbered note below."""
    sides = max(step.sign_width + width(step.side) for step in steps)
    wanted = min(max(_prose_width(step.reason) for step in steps), 1.3 * _NARROWEST_REASON)
    first = width(start) if start else 0
    # The first side has a line of its own where it would crowd the others.
    beside = start is not None and bool(steps[0].sign) and (first < 4 or first + sides + _COLUMN_GAP + wanted < room)
    margin = first if beside else 1.0
    limit = room - margin - _COLUMN_GAP - _MARKER_WIDTH
    broken = [lines(step.side, limit - step.sign_width) for step in steps]
    used = margin + max(
        step.sign_width + extent for step, part in zip(steps, broken, strict=True) for _, extent in part
    )
    opening = lines(start, limit) if start and not beside else []
    used = max([used, *(extent for _, extent in opening)])
    rows = [f"&{source}" for source, _ in opening]
    notes: list[Prose] = []
    for place, (step, part) in enumerate(zip(steps, broken, strict=True)):
        left = write(start) + " " if start and beside and not place else ""
        indent = r"\quad " if start and not beside else ""
        rows += [f"{left}&{indent}{step.sign} {part[0][0]}", *(f"&{indent}{source}" for source, _ in part[1:])]
        rows[-1] += "." * (place == len(steps) - 1) + _comment(step, room - used - _COLUMN_GAP, notes)
    return "\n".join([_align(rows), *(paragraph(note, room) for note in notes)])


def _comment(step: Line, room: float, notes: list[Prose]) -> str:
    """The cell for a step's reason. What does not go into it is added to the notes."""
    reason, marker = step.reason, f"({len(notes) + 1})"
    cell = [*reason, f" {marker}"] if step.note else reason
    needed = _prose_width(cell)
    widest = max((_prose_width([word]) for piece in cell for word in _words(piece)), default=0)
    wraps = room >= _NARROWEST_REASON and needed < 1.75 * room and widest < 0.8 * room
    if any(not isinstance(piece, str) and height(piece) > 2 for piece in cell) or not (needed <= room or wraps):
        notes.append([f"{marker}\u00a0", *sentence(reason), *([" ", *step.note] if step.note else [])])
        cell, needed = [marker], 0
    elif step.note:
        notes.append([f"{marker}\u00a0", *step.note])
    source = paragraph(cell, float("inf"))
    if needed > room:
        return rf" && \parbox[t]{{{room:.1f}em}}{{\raggedright\small {source}\strut}}"
    return rf" && \text{{\small {source}}}" if source else ""


def _words(piece: str | Box) -> Prose:
    return [*piece.split()] if type(piece) is str else [piece]


def sentence(prose: Prose) -> Prose:
    """With a capital and a full stop."""
    if not prose:
        return []
    first = prose[0][0].upper() + prose[0][1:] if type(prose[0]) is str and prose[0][0].isascii() else prose[0]
    return [first, *prose[1:], *([] if isinstance(prose[-1], str) and prose[-1][-1:] in ".?!" else ["."])]


def fits_inline(box: Box, room: float) -> bool:
    return width(box) < room and height(box) < 3
