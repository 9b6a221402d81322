"""Headings, lists, quotations, divs, directives and admonitions, as LaTeX's sections and environments."""

import bisect
import re
from collections.abc import Callable, Sequence

from markdown_it.token import Token as Block

from ...errors import DocumentError
from ..environments import ASIDE, NOTE, is_scope, kind_of, statement_in
from ..tokens import END, FAULT, PARAGRAPH, Place, Token, beginning, braced, command, scan, tokenise
from .front_matter import front_matter
from .rules import DIRECTIVE, MAX_NESTING, parser
from .spans import FOOTNOTE, Spans

_SECTIONS = ("\\chapter", "\\section", "\\subsection", "\\subsubsection")
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate"}
_ADMONITIONS = {"admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip"}
_ADMONITIONS |= {"warning", "info", "dropdown", "toggle", "topic", "card", "tab-item", "details"}
_CONTAINERS = {"div", "container", "tab-set", "grid", "grid-item", "grid-item-card", "only", "list-table", "table"}
_CODE = re.compile(
    r"code.*|literalinclude|i?python3?|r|julia|ojs|sql|bash|sh|stan|rcpp|js|css|mermaid|dot|tikz|jupyter.*|eval|glue.*"
)
_OPTIONS = re.compile(r"(?s:---\n.*?\n---\n)|(?:[ \t]*:[\w-]+:(?:[ \t].*)?\n)*")
_KEY = re.compile(r"""\b(?:label|name):[ \t]*["']?([^\s"']+)""")
_QUOTED_STATEMENT = re.compile(r"\s*(?:\[!(?P<alert>\w+)\]|(?:\*\*|__)(?P<bold>[^*_]+))")
_MATHEMATICS = re.compile(r"\$\$|\$[^$\n]*[\\=<>][^$\n]*\$|\\begin\{|:math:|\.\. math::")


class Blocks:
    """The tokens of one file or cell."""

    def __init__(self, source: str, file: str) -> None:
        self._source, self._file, self._lines = source, file, source.split("\n")
        self._tokens: list[Token] = []
        self._open: list[str] = []  # the kinds of what encloses this block; empty for a div that is only layout
        self._targets: list[Token] = []  # labels that wait for the next block
        self._footnotes: dict[str, list[Token]] = {}
        self._untitled: int | None = None  # where the title goes of a div that has just begun
        self._parsing = {"unclosed": 0, "file": file}

    def tokens(self) -> list[Token]:
        start = Place(self._file, 1, 1)
        definitions, body = front_matter(self._source, self._file)
        self._tokens = [*tokenise("\\globaldefs", start), *definitions]  # as MathJax's definitions are
        self._parse(body, 0)
        tokens: list[Token] = []
        for token in self._tokens:
            tokens += self._footnotes.pop(token.text[1:], []) if token.text[0] == FOOTNOTE else [token]
        for key, note in self._footnotes.items():
            if any(text in ("\\(", "\\[") for text, _ in note):
                tokens.append(
                    Token(f"{FAULT}nothing refers to the footnote [^{key}], so it was not read", note[0].place)
                )
        return [token for token in tokens if token.text[0] != FOOTNOTE]

    def _parse(self, text: str, first: int) -> None:
        """`first` is the number of lines of the file before the text."""
        blocks, outer = parser().parse(text, self._parsing), len(self._open)
        line = first
        for at, block in enumerate(blocks):
            line = first + block.map[0] if block.map else line
            if len(self._open) > MAX_NESTING:
                raise DocumentError(f"{self._start(line)}: blocks are nested more than {MAX_NESTING} deep")
            self._block(block, blocks[at + 1 : at + 2], line, outer)
        while len(self._open) > outer:
            self._end(line)

    def _start(self, line: int) -> Place:
        text = self._lines[line]
        return Place(self._file, line + 1, len(text) - len(text.lstrip()) + 1)

    def _places(self, text: str, first: int) -> Callable[[int], Place]:
        """Each line of the text is part of a line of the file, without the marks of what encloses it."""
        starts, margins = [0], []
        for line, part in enumerate(text.split("\n"), first):
            whole, bare = self._lines[min(line, len(self._lines) - 1)], part.lstrip()
            margins.append(max(0, whole.rfind(bare)) - (len(part) - len(bare)))
            starts.append(starts[-1] + len(part) + 1)

        def place(offset: int) -> Place:
            row = bisect.bisect_right(starts, offset) - 1
            line = min(first + row + 1, len(self._lines))
            return Place(self._file, line, max(1, offset - starts[row] + margins[row] + 1))

        return place

    def _spans(self, text: str, line: int) -> list[Token]:
        after_bullet = bool(self._tokens) and self._tokens[-1].text == "\\item"
        return Spans(text, self._places(text, line), after_bullet=after_bullet).read()

    def _block(self, block: Block, following: Sequence[Block], line: int, outer: int) -> None:
        kind, place = block.type, self._start(line)
        untitled, self._untitled = self._untitled, None
        if kind == "text":
            self._tokens += self._spans(block.content, line)
            self._end_paragraph(line + block.content.count("\n"))
        elif kind == "heading_open":
            self._heading(len(block.markup), following[0].content, line, untitled)
        elif kind == "underlined":
            self._heading(len(block.info), block.content, line, untitled)
        elif kind.removesuffix("_open") in _LISTS:
            self._begin(_LISTS[kind.removesuffix("_open")], line)
        elif kind == "list_item_open":
            self._tokens.append(Token("\\item", place))
        elif kind == "blockquote_open":
            said = _QUOTED_STATEMENT.match(following[0].content)
            named = said and (kind_of(said["alert"].lower()) if said["alert"] else statement_in(said["bold"]))
            self._begin(named or ASIDE, line)
        elif kind.endswith(("_list_close", "blockquote_close")) or (kind == "div" and not block.info):
            if len(self._open) > outer:
                self._end(line)
        elif kind == "div":
            self._div(block.info, line)
        elif kind == "target":
            self._targets += command("\\label", block.info, place)
        elif kind == "fence":
            self._fence(block.info.strip(), block.content, line)
        elif kind == "admonition":
            names, _, title = block.info.rstrip().removesuffix('"').partition('"')
            name = [*re.findall(r"\w[\w-]*", names), "tab"][0]
            self._within(kind_of(name.lower(), title), title, block.content, line)
        elif kind == "term":
            self._within("", "", block.content, line)
        elif kind == "footnote":
            tokens, self._tokens = self._tokens, []
            self._within(NOTE, "", block.content, line)
            self._footnotes[block.info], self._tokens = self._tokens, tokens
        elif kind == "code_block" and block.content.lstrip().startswith(("$$", "\\[", "\\begin{")):
            self._warn("this formula is indented by four spaces, so it is printed as code and was not read", line)

    def _warn(self, message: str, line: int) -> None:
        self._tokens.append(Token(FAULT + message, self._start(line)))

    def _label_it(self) -> None:
        self._tokens += self._targets
        self._targets = []

    def _end_paragraph(self, line: int) -> None:
        self._label_it()
        line = min(line, len(self._lines) - 1)
        self._tokens.append(Token(PARAGRAPH, Place(self._file, line + 1, len(self._lines[line]) + 1)))

    def _begin(self, kind: str, line: int, title: str = "") -> None:
        self._open.append(kind)
        if kind:
            self._tokens += beginning(kind, self._start(line), self._spans(title, line))
        self._label_it()

    def _end(self, line: int) -> None:
        if kind := self._open.pop():
            self._tokens.append(Token(END + kind, self._start(line)))

    def _within(self, kind: str, title: str, content: str, line: int) -> None:
        """The content starts on the line of the title."""
        self._begin(kind, line, title)
        self._parse(content, line)
        self._end(min(line + content.rstrip().count("\n"), len(self._lines) - 1))

    def _heading(self, level: int, text: str, line: int, untitled: int | None) -> None:
        title, place = self._spans(text, line), self._start(line)
        if untitled is not None:
            self._tokens[untitled:untitled] = title
        elif any(map(is_scope, self._open)):  # a section would end it
            self._tokens += title
            self._end_paragraph(line)
        else:
            self._tokens += [Token(_SECTIONS[min(level, len(_SECTIONS)) - 1], place), *braced(title, place)]
            self._label_it()

    def _div(self, attributes: str, line: int) -> None:
        quoted = re.search(r'\b(?:name|title)="([^"]*)"', attributes)
        bare = re.match(r"([\w-]+)[ |]*(.*)", attributes)
        unquoted = re.sub(r'"[^"]*"', "", attributes)
        key = re.search(r"#([\w:.-]+)", unquoted)
        title = quoted[1] if quoted else bare[2] if bare and "{" not in bare[2] else ""
        names = [*re.findall(r"#(\w+)-", unquoted), *re.findall(r"\.([\w-]+)", unquoted), *([bare[1]] if bare else [])]
        if "when-" in unquoted or "unless-" in unquoted:  # it is printed in some formats
            names = []
        kinds = [kind_of(name.removeprefix("callout-")) for name in names]
        admonition = next((statement_in(title) or kind for kind in kinds if kind in _ADMONITIONS), "")
        kind, start = next(filter(is_scope, kinds), admonition), len(self._tokens)
        self._targets += command("\\label", key[1], self._start(line)) if key else []
        self._begin(kind, line, title)
        self._untitled = start + 2 if kind and not title and kind != ASIDE else None

    def _fence(self, info: str, content: str, line: int) -> None:
        directive = DIRECTIVE.match(info)
        if info == "math":
            self._display(content, line + 1)
        elif info in ("{=latex}", "{=tex}", "{raw} latex"):
            self._tokens += scan(content, self._places(content, line + 1))
        elif info == "{=html}":
            self._tokens += self._spans(content, line + 1)
        elif directive and not _CODE.fullmatch(directive["name"].lower()):
            self._directive(directive, content, line)

    def _directive(self, directive: re.Match[str], content: str, line: int) -> None:
        name, title = directive["name"].removeprefix("prf:"), directive["title"]
        options = (_OPTIONS.match(content) or [""])[0]
        body = "\n" * (1 + options.count("\n")) + content[len(options) :]
        if key := _KEY.search(options) or re.search(r"""label=["']([^"']+)""", directive["options"] or ""):
            self._targets += command("\\label", key[1], self._start(line))
        kind = kind_of(name.removesuffix("-start").removesuffix("-end"), title if name in _ADMONITIONS else "")
        if name == "math":
            self._display(title + body, line)
        elif name == "include":
            self._tokens += command("\\input", title.strip(), self._start(line))
        elif name in ("figure", "figure-md", "image"):
            self._within(ASIDE, "", body, line)
        elif name.endswith("-start"):
            self._begin(kind, line, title)
            self._parse(body, line)
        elif name.endswith("-end") and self._open[-1:] == [kind]:
            self._end(line)
        elif name in _CONTAINERS or (name in _ADMONITIONS and _MATHEMATICS.search(title)):
            self._within(kind * (name in _ADMONITIONS), "", title * (name in _ADMONITIONS) + body, line)
        elif is_scope(kind) or name in _ADMONITIONS or name != directive["name"]:
            self._within(kind, title, body, line)
        else:
            self._targets = []
            if _MATHEMATICS.search(content):
                self._warn(f"the directive {{{name}}} is not known, so the mathematics in it was not read", line)

    def _display(self, text: str, line: int) -> None:
        """A blank line parts two formulas."""
        places = self._places(text, line)
        for part in re.finditer(r"(?:.*\S.*(?:\n|$))+" if "\\begin" not in text else r"(?s)\S.*", text):
            self._tokens += Spans(text, places).formula(*part.span(), places(part.start()), shown=True)
        self._end_paragraph(line + text.rstrip().count("\n"))
