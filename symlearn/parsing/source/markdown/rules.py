"""The blocks that markdown-it does not know. Those with Markdown inside give it as `content`, to be parsed in turn."""

import bisect
import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from ...errors import DocumentError
from .spans import OPAQUE

MAX_UNCLOSED = 200
MAX_NESTING = 40

DIRECTIVE = re.compile(r"\{(?P<name>[A-Za-z][\w:-]*)(?P<options>[ ,][^}]*)?\}[ \t]*(?P<title>.*)")
_COLON_FENCE = re.compile(r"(:{3,})[ \t]*(\{[A-Za-z][\w:-]*\}.*)")
_DIV = re.compile(r"(?::{3,}|/{3,}(?=\s|$))[ \t]*(.*?)[ \t:]*$")
_INDENTED = re.compile(
    r"""(?P<admonition>(?:!!!|\?\?\?\+?)[ \t]*\w.*|===[+!]*[ \t]+".*)|\[\^(?P<footnote>[^\]\s]+)\]:|(?P<term>:[ \t])"""
)
_TARGET = re.compile(r"\(([^()\s]+)\)=[ \t]*$")
_UNDERLINE = re.compile(r"(=+|-+)[ \t]*$")
_OPENER = re.compile(r"[<`$\\{]")


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push(state: StateBlock, kind: str, lines: tuple[int, int], info: str = "", content: str = "") -> bool:
    token = state.push(kind, "", 0)
    token.map, token.info, token.content = list(lines), info, content
    state.line = lines[1]
    return True


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's other way to write a directive."""
    found = None if state.is_code_block(start) else _COLON_FENCE.match(_line(state, start))
    if not found or silent:
        return bool(found)
    closing = re.compile(rf"{found[1]}:*\s*$")
    last = next((line for line in range(start + 1, end) if closing.match(_line(state, line))), end)
    content = state.getLines(start + 1, last, state.sCount[start], True)
    return _push(state, "fence", (start, min(last + 1, end)), found[2], content)


def _mark(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes a div, or MyST's label for the next block."""
    line = _line(state, start)
    found = None if state.is_code_block(start) else _DIV.match(line) or _TARGET.match(line)
    if not found or silent:
        return bool(found)
    return _push(state, "div" if found.re is _DIV else "target", (start, start + 1), found[1])


def _indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition, a footnote or a term's definition, which holds the indented lines after it."""
    line = _line(state, start)
    found = None if state.is_code_block(start) else _INDENTED.match(line)
    if not found or silent:
        return bool(found)
    kind, margin, last = found.lastgroup or "", state.sCount[start], start + 1
    while last < end and (
        state.isEmpty(last)
        or state.sCount[last] > margin
        or (kind == "footnote" and not state.isEmpty(last - 1) and not _interrupts(state, last, end))
    ):
        last += 1
    depths = (state.sCount[at] for at in range(start + 1, last) if not state.isEmpty(at) and state.sCount[at] > margin)
    content = state.getLines(start + 1, last, min(margin + 4, next(depths, margin)), True)
    return _push(state, kind, (start, last), found[kind], line[found.end() :].lstrip() + "\n" + content)


def _interrupts(state: StateBlock, line: int, end: int) -> bool:
    if state.sCount[line] - state.blkIndent > 3 or state.sCount[line] < 0:
        return False
    return any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("paragraph"))


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Within a formula, a line that is blank or starts with + or > ends nothing."""
    parent, state.parentType = state.parentType, "paragraph"
    line, at, underline = start, state.bMarks[start], None
    while True:
        while opener := _OPENER.search(state.src, at, state.eMarks[line]):
            found = OPAQUE.match(state.src, opener.start(), state.eMarks[end - 1])
            at = found.end() if found else opener.end()
            line = max(line, bisect.bisect_left(state.eMarks, at, line, end - 1))
            state.env["unclosed"] += bool(found and found["stray"])
            if state.env["unclosed"] > MAX_UNCLOSED:
                raise DocumentError(f"{state.env['file']}: more than {MAX_UNCLOSED} formulas or tags are never closed")
        line += 1
        if line >= end or state.isEmpty(line):
            break
        if line == start + 1 and state.sCount[line] >= state.blkIndent:
            underline = _UNDERLINE.match(_line(state, line))
        if underline or _interrupts(state, line, end):
            break
        at = state.bMarks[line]
    state.parentType = parent
    content = state.getLines(start, line, state.blkIndent, False)
    if underline:
        return _push(state, "underlined", (start, line + 1), "#" if underline[0][0] == "=" else "##", content)
    return _push(state, "text", (start, line), "", content)


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 2})
    markdown.disable(["inline", "text_join", "html_block", "lheading"])
    for rule in (_colon_fence, _mark, _indented):
        markdown.block.ruler.before("fence", rule.__name__, rule, {"alt": ["paragraph", "reference", "blockquote"]})
    markdown.block.ruler.at("paragraph", _paragraph)
    return markdown
