"""Markdown and notebooks as the tokens of the LaTeX that would say the same."""

import bisect
import json
import json.scanner
import re
from collections.abc import Iterator
from typing import Any

from ..errors import DocumentError
from .macros import DEFINERS
from .tokens import FAULT, PARAGRAPH, Place, Token, comment, tokenise

MAX_UNCLOSED = 200
_SECTIONS = ("\\chapter", "\\section", "\\subsection", "\\subsubsection")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n\s*[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_WITHIN = r"(?:[^\n]|\n(?![ \t]*\n))"  # a character of the same paragraph
_PIECE = re.compile(
    rf"""<!--(?P<comment>.*?)(?:-->|\Z)
    |(?P<code>(?P<ticks>`+){_WITHIN}{{1,2000}}?(?P=ticks)|<(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z)
        |</?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^<>\n]{{0,500}})?\s*/?>|\]\([^()\s]{{0,2000}}\)|\{{\#[^}}\n]{{0,200}}\}}|\\\$)
    |\$\$(?P<double>.{{0,50000}}?)\$\$
    |\$`(?P<quoted>[^`]{{1,2000}})`\$
    |\$(?P<single>(?:\\.|[^$\\\n]|\n(?![ \t]*\n)){{1,2000}})\$(?!\d)
    |(?P<slashes>\\\\?)(?:\[(?P<square>.{{0,50000}}?)(?P=slashes)\]|\((?P<round>.{{0,2000}}?)(?P=slashes)\))
    |(?P<raw>\\begin\{{(?P<name>[A-Za-z]+\*?)\}}.{{0,50000}}?\\end\{{(?P=name)\}}
        |(?:{"|".join(map(re.escape, DEFINERS))})\b[^\n]*)
    |^[ ]{{0,3}}(?P<heading>\#{{1,6}})[ \t]
    |(?P<item>^[ \t]*(?:[-*+]|\d+[.)])[ \t])
    |(?P<blank>\n[ \t>]*(?=\n))
    |(?P<stray>\$\$|\\[\[(]|\\begin\{{|`+)
    |(?P<word>[^\W_]+|[.,:;!?()'-]|[ \t\n])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def _without_code(text: str) -> str:
    """Code blocks and front matter become blank lines, and a `math` block a display."""
    from markdown_it import MarkdownIt

    lines = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    blocks = MarkdownIt("commonmark").disable(["inline", "html_block"]).parse("\n".join(lines))
    counted = dollars = 0
    for block in blocks:
        if block.map is None or block.type not in ("fence", "code_block", "blockquote_open"):
            continue
        start, end = block.map
        dollars += sum(line.count("$$") for line in lines[counted:start])
        counted = max(counted, start)
        if block.type == "blockquote_open":
            lines[start:end] = [re.sub(r"^\s*> ?", "", line) for line in lines[start:end]]
        elif block.info.strip() in ("math", "{math}"):
            lines[start] = lines[end - 1] = "$$"
        elif block.type == "fence" or dollars % 2 == 0:  # an indented line of a display is no code
            lines[start:end] = [""] * (end - start)
    return "\n".join(lines)


def markdown_tokens(source: str, file: str) -> list[Token]:
    text = _without_code(source)
    breaks = [found.start() for found in re.finditer("\n", text)]
    tokens: list[Token] = []
    heading, unclosed = False, 0
    for found in _PIECE.finditer(text):
        place = Place(file, bisect.bisect_left(breaks, found.start()) + 1)
        unclosed += bool(found["stray"])
        if unclosed > MAX_UNCLOSED:
            raise DocumentError(f"{place}: more than {MAX_UNCLOSED} formulas or code spans are never closed")
        ends_heading = heading and found[0][0] == "\n"
        heading = bool(found["heading"]) or (heading and not ends_heading)
        tokens += [Token(PARAGRAPH, place)] if ends_heading else _tokens(found, place)
    return tokens


def _tokens(found: re.Match[str], place: Place) -> list[Token]:
    kind = found.lastgroup
    if kind == "word":
        return [Token(" " if found[0].isspace() else found[0], place)]
    if kind == "comment":
        lines = found[kind].strip().split("\n")
        return comment(", ".join(re.sub(r"(?<=\n)\s*symlearn:", "", "\n".join(lines)).split("\n")), place)
    if kind == "raw":
        return tokenise(found[0], place)
    if kind in ("double", "square", "single", "quoted", "round"):
        if kind == "single" and re.fullmatch(r"\d[\d.,]*\s[^\\=^_]*\s", found[kind]):  # two prices
            return []
        shown = kind == "square" or (kind == "double" and _stands_alone(found))
        inside = tokenise(found[kind].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), place)
        opening, closing = ("\\[", "\\]") if shown else ("\\(", "\\)")
        return [Token(opening, place), *(token for token in inside if token.text != PARAGRAPH), Token(closing, place)]
    if kind == "heading":
        return tokenise(_SECTIONS[min(len(found[kind]), len(_SECTIONS)) - 1] + "{}", place)
    text = {
        "item": "\\item",
        "blank": PARAGRAPH,
        "stray": f"{FAULT}this {found[0]} is never closed" * (found[0][0] != "`"),
    }.get(kind or "")
    return [Token(text, place)] if text else []


def _stands_alone(found: re.Match[str]) -> bool:
    """Some sites write inline mathematics between $$ too."""
    before = found.string[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
    after = found.string[found.end() : found.end() + 80].partition("\n")[0]
    return "\n" in found[0] or not (before.strip() or re.sub(r"\{#.*\}|<!--.*", "", after).strip(" \t.,;"))


class _Located(str):
    offset: int


def _located_json(text: str) -> Any:
    def string(whole: str, offset: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(whole, offset, strict)  # type: ignore[attr-defined]
        located = _Located(value)
        located.offset = offset
        return located, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def notebook_tokens(text: str, file: str) -> Iterator[Token]:
    """The Markdown cells. A line is one of the notebook's own file."""
    breaks = [found.start() for found in re.finditer("\n", text)]
    try:
        sources = [cell["source"] for cell in _located_json(text)["cells"] if cell["cell_type"] == "markdown"]
        cells: list[list[Any]] = [[source] if isinstance(source, str) else source for source in sources]
        offsets = [[part.offset for part in cell for _ in part.removesuffix("\n").split("\n")] for cell in cells]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DocumentError(f"{file} is not a Jupyter notebook of format 4: open and save it in Jupyter") from error
    for cell, starts in zip(cells, offsets, strict=True):
        places = [Place(file, bisect.bisect_left(breaks, offset) + 1) for offset in starts]
        source = "".join(cell).replace("\r", "").encode(errors="replace").decode()
        for token in markdown_tokens(source + "\n\n", file) if places else []:
            yield Token(token.text, places[min(token.place.line, len(places)) - 1])
