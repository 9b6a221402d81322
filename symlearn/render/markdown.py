"""Blocks as Markdown with mathematics between dollar signs, for GitHub, Quarto, Jupyter Book and notebooks.

The mathematics must get past a Markdown parser and then MathJax or KaTeX, which know only part of LaTeX.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from .blocks import (
    Aside,
    Assertion,
    Block,
    Calculation,
    Display,
    Document,
    Heading,
    Item,
    Paragraph,
    Parts,
    Picture,
    Proof,
    Remark,
    Samples,
    Table,
    Unchecked,
)
from .boxes import Box, Brace, Glyph, Row, spaced, stem, with_children
from .characters import clusters, in_math
from .evidence import HEAD, cells, shown
from .latex import relation, write
from .prose import Emphasised, Link, Prose, Strong, marked, unfolded
from .signatures import SIGNATURE
from .text import printable
from .widths import prose_width, width

_ROOM = 42  # em
_FULL_WIDTH = 0xFEE0  # from an ASCII sign to its wide form
_PLAIN = re.compile(r"[A-Za-z0-9 ,.:;'()/+=?!-]+")
_RESPELLED = {r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\,": r"\thinspace ", "<": r"\lt ", ">": r"\gt ", "*": r"\ast "}
_RESPELLED |= {"|": r"\vert ", r"\textup": r"\text", "\\\\": r"\cr "}
_RESPELLING = re.compile("|".join(map(re.escape, _RESPELLED)))


def picture_path(picture: Picture) -> str:
    return f"figures/{picture.name}.png"


def _harmless(box: Box) -> Box:
    """The same, with nothing but plain words inside a text command, whose escapes the renderers disagree about."""
    if isinstance(box, Brace):
        return Brace(_harmless(box.inner), (_harmless(_in_formula(box.label)),))
    if not isinstance(box, Glyph):
        return with_children(box, _harmless)
    spelled = box.kind not in ("text", "words", "name", "function") and None not in map(in_math, clusters(box.text))
    if spelled or box.kind == "blank" or box.text.isspace() or _PLAIN.fullmatch(box.text):
        return box
    pieces = re.findall(rf"{_PLAIN.pattern}|.[\u0300-\u036f]*", box.text.replace("\u00a0", " "), re.DOTALL)
    return Row(tuple(map(_piece, pieces)))


def _piece(text: str) -> Glyph:
    if _PLAIN.fullmatch(text):
        return Glyph(text, "text")
    if all(map(in_math, clusters(text))):
        return Glyph(text, "letter")
    wide = chr(ord(text[0]) + _FULL_WIDTH) if text.isascii() else text  # which nothing takes for markup
    return Glyph(rf"\text{{{wide if text.isprintable() else f'U+{ord(text[0]):04X}'}}}", "verbatim")


def _in_formula(prose: Iterable[str | Box]) -> Box:
    items: list[Box] = []
    for is_text, group in groupby(prose, lambda piece: isinstance(piece, str)):
        pieces = [Glyph(piece, "text") if isinstance(piece, str) else piece for piece in group]
        items += [Glyph("".join(map(stem, pieces)), "text")] if is_text else pieces
    return Row(tuple(items))


def _math(box: Box, small: bool = False) -> str:
    source = _RESPELLING.sub(lambda found: _RESPELLED[found[0]], write(_harmless(box), small))
    return " ".join(re.sub(r"(?<![A-Za-z0-9\\])_", "_ ", source).split())  # such an underscore could open emphasis


def _id(label: str) -> str:
    return label.replace(":", "-")


def _words(text: str) -> str:
    escaped = re.sub(r"[\\`*_{}#|~^@]", r"\\\g<0>", printable(text))
    escaped = re.sub(r"[][&<>]", lambda found: f"&#{ord(found[0])};", escaped).replace("$", r"<span>\$</span>")
    if isinstance(text, Link):
        return f"[{escaped}](#{_id(text.label)})"
    if isinstance(text, Emphasised):
        return marked(text, escaped)
    return f"**{escaped}**" if isinstance(text, Strong) else escaped


def line(prose: Prose) -> str:
    pieces = unfolded(prose)
    source = "".join(_words(piece) if isinstance(piece, str) else f"${_math(piece, True)}$" for piece in pieces).strip()
    return re.sub(r"^(\d*)([-+=:]|(?<=\d)[.)])", r"\1\\\2", source)  # or it would start a list


def _display(source: str) -> str:
    return f"$$\n{source}\n$$"


def _calculation(block: Calculation) -> list[str]:
    widest = max(width(step.side) for step in block.lines)
    reasons, notes = block.annotated(lambda reason: widest + prose_width(reason) > _ROOM)
    beside = block.start is not None and width(block.start) < 8
    rows = [f"& {_math(block.start)}"] if block.start and not beside else []
    for place, (step, reason) in enumerate(zip(block.lines, reasons, strict=True)):
        left = f"{_math(block.start)} " if block.start and beside and not place else ""
        sign = relation(step.sign, step.doubtful).replace("<", r"\lt").replace(">", r"\gt")
        side = _math(step.side) + "." * (place == len(block.lines) - 1)
        rows.append(f"{left}&{sign} {side}" + f" && {_math(_in_formula(reason), True)}" * bool(reason))
    aligned = "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
    return [line(block.lead), _display(aligned), *map(line, notes), *_folded(block.opened)]


def _folded(opened: Iterable[tuple[str, Sequence[Block]]]) -> list[str]:
    """Blank lines round the tags let a Markdown parser read what is between them."""
    return [x for name, body in opened for x in (f"<details><summary>{name}</summary>", *_blocks(body), "</details>")]


def _item(item: Item) -> list[str]:
    if item.display.lead or width(item.display.formula) > _ROOM:
        return _block(item.labelled)
    return [rf"{item.label} $\displaystyle {_math(spaced(item.display.formula))}$."]


def _table(rows: Sequence[Sequence[Prose]]) -> str:
    head, *body = ("| " + " | ".join(map(line, row)) + " |" for row in rows)
    return "\n".join([head, "|" + "---|" * len(rows[0]), *body])


def _anchor(label: str) -> str:
    return f'<a id="{_id(label)}"></a>'


def _titled(heading: Heading) -> str:
    return f"{heading.number} {line(heading.title)}".lstrip()


def _headed(heading: str, body: Sequence[Block]) -> list[str]:
    """The heading runs into the first paragraph, if the body starts with one."""
    first, *rest = _blocks(body)
    return [heading, first, *rest] if first.startswith("$$\n") else [f"{heading} {first}", *rest]


def _block(block: Block) -> list[str]:
    match block:
        case Heading():
            return [_anchor(block.label), f"{'#' * (block.level + 1)} {_titled(block)}"]
        case Paragraph():
            return [line(block.prose)]
        case Remark():
            return [line(block.prose), *_folded(Calculation([], None, [block.line]).opened)]
        case Display():
            return [line(block.lead), _display(_math(spaced(block.formula)) + block.stop)]
        case Calculation():
            return _calculation(block)
        case Unchecked():
            return ["<!-- symlearn: off -->", *_blocks(block.body), "<!-- symlearn: on -->"]
        case Parts():
            return [line(block.lead), *(piece for item in block.items for piece in _item(item))]
        case Assertion():
            heading = f"**{block.name}** ({line(block.remark)})." if block.remark else f"**{block.name}.**"
            return _headed(_anchor(block.label) * bool(block.number) + heading, block.body)
        case Aside():
            heading = f"**{block.name}** ({line(block.title)})." if block.title else f"**{block.name}.**"
            return _headed(_anchor(block.link.label) * bool(block.number) + heading, block.body)
        case Proof():
            return [*_headed(f"*{block.heading}.*", block.body), "∎" * block.complete]
        case Picture():
            return [f"![{line(block.caption)}]({picture_path(block)})"]
        case Table():
            return [_table(block.rows)]
        case Samples():
            rows = [cells(row) for row in shown(block.report, 2) if not block.subject or row.outcome == "violated"]
            return [
                f"**Sampled data:** {line([block.report.summary])}",
                _table([[[c] for c in HEAD], *rows]) * bool(rows),
            ]


def _blocks(blocks: Iterable[Block]) -> list[str]:
    return [piece for block in blocks for piece in _block(block) if piece]


def fragment(blocks: Iterable[Block]) -> str:
    """Without the comments."""
    return "\n\n".join(piece for piece in _blocks(blocks) if not piece.startswith("<!--"))


def source(document: Document) -> str:
    contents = "\n".join(
        f"{'  ' * (heading.level - 1)}- [{_titled(heading)}](#{_id(heading.label)})" for heading in document.contents
    )
    pieces = [f"<!-- {SIGNATURE} -->", f"# {line(document.title)}", contents, *_blocks(document.blocks)]
    return "\n\n".join(filter(None, pieces)) + "\n"
