"""What lies within a paragraph: formulas, words, labels, references and notes."""

import html
import re
from collections.abc import Callable

from ..environments import NOTE, STRUCK
from ..macros import DEFINERS
from ..tokens import END, FAULT, PARAGRAPH, WORDS, Place, Token, beginning, command, comment, scan

FOOTNOTE = "\5"  # starts a token that stands for a footnote, and its key follows

_SAME_PARAGRAPH = r"\n(?![ \t>]*\n)"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,500}+\}){0,500}+\}){0,500}+\}"
_FORMULA = rf"(?:\\(?:text[a-z]*|mbox){_BRACES}|\\.|[^$\\\n]|{_SAME_PARAGRAPH}){{1,5000}}+"
_CROSS_REFERENCE = r"(?i:eq|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|sec|fig|tbl|alg)[-:][\w:.-]*\w"

# What may run over several lines, and hides the marks of Markdown within it.
_OPAQUE = rf"""<!--(?P<comment>.*?)-->
    |(?P<code>(?<!`)(?P<ticks>`++)(?:[^\n]|{_SAME_PARAGRAPH}){{1,2000}}?(?<!`)(?P=ticks)(?!`)
        |<(?P<tag>pre|code|script|style)\b.*?</(?P=tag)>
        |\{{%-?\s*(?P<liquid>comment|highlight)\b.*?end(?P=liquid)\s*-?%\}})
    |(?P<escaped>\\[$`*_\#<>~!|&%])
    |\$\$(?P<double>(?:\\.|[^$\\]|\$(?!\$)){{1,50000}}+)\$\$
    |\$`(?P<quoted>[^`]{{1,2000}})`\$
    |\$(?!\s)(?P<single>{_FORMULA})(?<!\s)\$(?!\d)
    |(?P<slashes>\\\\?)(?:\[(?P<square>.{{0,50000}}?)(?<!\\)(?P=slashes)\]|\((?P<round>.{{0,2000}}?)(?P=slashes)\))
    |(?P<raw>\\begin\{{(?P<name>[A-Za-z]+\*?)\}}.{{0,50000}}?\\end\{{(?P=name)\}})
    |(?P<definition>(?:{"|".join(map(re.escape, DEFINERS))})(?![A-Za-z])(?:{_BRACES}|[^\n]){{0,2000}}+)
    |\$(?=[^$]{{0,2000}}?[\\^_=<>]|\s*[A-Za-z]\s*\$)(?P<padded>{_FORMULA})\$(?![\w\\$])
    |(?P<stray>\$\$|\\[\[(]|\\begin\{{|<!--|<(?:pre|code|script|style)\b|\{{%-?\s*(?:comment|highlight)\b)"""
OPAQUE = re.compile(_OPAQUE, re.VERBOSE | re.DOTALL)
_SPAN = re.compile(
    rf"""(?P<word>[^\W_]+|[.,;?()']|-(?!-8<))|(?P<space>\s+)
    |(?:\{{(?P<role>[a-z:-]+)\}}|:(?P<sphinx>[a-z_]+):)`(?P<content>[^`]{{0,2000}})`
    |{_OPAQUE}
    |\{{[^{{}}\n\#]{{0,200}}(?<![^\s{{:])\#(?P<label>[\w:.-]+)[^{{}}\n]{{0,500}}\}}
    |(?<!\w)@(?P<reference>{_CROSS_REFERENCE})|\\@ref\((?P<bookdown>[^()\s]{{1,200}})\)
    |(?P<tex>\\(?:label|ref|eqref|[cC]ref|autoref|input|include|cite[pt]?|footnote|(?:sub)*section\*?){_BRACES})
    |\{{\{{<\s*include\s+(?P<include>[^>\n]{{1,500}}?)\s*>\}}\}}|--8<--[ ]+(?P<snippet>"[^"\n]{{1,500}}")
    |\{{%-?\s*(?:include\s+)?(?:side|margin)(?:note|figure)\S*(?P<margin>.{{0,5000}}?)%\}}
    |\[\^(?P<footnote>[^\]\s]{{1,200}})\]
    |(?P<strike>~~|</?(?:del|s|strike)>)
    |(?P<opening>[!^]?\[)|(?P<closing>\](?:\((?:[^()\s]|\([^()\s]*\)){{0,2000}}+(?:\s+"[^"\n]*")?\)|\{{\.[^{{}}\n]*\}})?)
    |(?P<markup></?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^<>\n]{{0,500}})?\s*/?>|<https?:[^<>\s]{{0,2000}}>|\{{[:.-][^{{}}\n]{{0,200}}\}}
        |\{{%[^%$\n]{{0,200}}%\}}|:end_tab:)
    |(?P<dollar>\$(?=\\[a-z]|[A-Za-z][ ]?[=<>^_+]))
    |(?P<entity>&\#?\w{{1,10}};)
    |(?P<sign>\\[A-Za-z]+(?:\{{[^{{}}$\n]{{0,200}}\}})*|\\[{{}}]|(?<=[^\s_*(\[])_(?=[^\W_]|[{{\\(])|[:!<>=+/^|{{}}]|[^\0-\x7f])""",
    re.VERBOSE | re.DOTALL,
)
_MYST_LABEL = re.compile(r"[ \t]*\((?P<key>[A-Za-z][\w:.-]*)\)[ \t]*$", re.MULTILINE)
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:.-]+)\)")
_ENTITIES = re.compile(r"&(?:lt|gt|amp);")


class Spans:
    """The tokens of one paragraph, heading or title."""

    def __init__(self, text: str, place: Callable[[int], Place], *, after_bullet: bool = False) -> None:
        self.text, self.place, self._after_bullet = text, place, after_bullet
        self.tokens: list[Token] = []
        self._brackets: list[tuple[int, str]] = []  # where each open one is among the tokens, and how it was written
        self._struck: int | None = None

    def read(self, start: int = 0, end: int | None = None) -> list[Token]:
        end = len(self.text) if end is None else end
        while found := _SPAN.search(self.text, start, end):
            start = self._span(found) or found.end()
        return self.tokens

    def _span(self, found: re.Match[str]) -> int | None:
        """Where to go on from, if not from its end."""
        kind, place, tokens = found.lastgroup or "", self.place(found.start()), self.tokens
        if kind in ("word", "space"):
            tokens.append(Token(found[0] if kind == "word" else " ", place))
        elif kind == "sign":
            tokens.append(Token(WORDS + found[0], place))
        elif kind == "entity":
            tokens.append(Token(WORDS + html.unescape(found[0]), place))
        elif kind in ("single", "quoted", "round", "padded", "square", "double"):
            return self._formula(found, kind)
        elif kind in ("raw", "definition", "tex"):
            tokens += self.tex(*found.span())
        elif kind == "comment":
            tokens += comment(re.sub(r"\n(\s*symlearn:)?", ", ", found[kind].strip()), place)
        elif kind in ("stray", "dollar"):
            tokens.append(Token(f"{FAULT}this {found[0]} is never closed", place))
        elif kind == "content":
            self._role(found["role"] or found["sphinx"], found, place)
        elif kind == "label":
            self._label(found[kind], place)
        elif kind in ("reference", "bookdown"):
            tokens += command("\\ref", found[kind][0].lower() + found[kind][1:], place)
        elif kind in ("include", "snippet"):
            tokens += command("\\input", found[kind].strip("'\""), place)
        elif kind == "footnote":
            tokens.append(Token(FOOTNOTE + found[kind], place))
        elif kind == "margin":
            inside = Spans(self.text, self.place).read(*found.span(kind))
            tokens += [*beginning(NOTE, place), *inside, Token(END + NOTE, place)]
        elif kind == "strike":
            self._strike(place)
        elif kind == "opening":
            self._brackets.append((len(tokens), found[0]))
            tokens.append(Token(WORDS + found[0], place))
        elif kind == "closing":
            self._close(found[0], place)
        return None

    def tex(self, start: int, end: int) -> list[Token]:
        """A bookdown label within it becomes LaTeX's."""
        tokens = []
        for label in _BOOKDOWN_LABEL.finditer(self.text, start, end):
            tokens += scan(self.text, self.place, start, label.start())
            tokens += scan(f"\\label{{{label[1]}}}", lambda _: self.place(end - 1))
            start = label.end()
        for entity in _ENTITIES.finditer(self.text, start, end):
            tokens += scan(self.text, self.place, start, entity.start())
            tokens.append(Token(html.unescape(entity[0]), self.place(entity.start())))
            start = entity.end()
        return tokens + scan(self.text, self.place, start, end)

    def formula(self, start: int, end: int, opened: Place, *, shown: bool) -> list[Token]:
        opening, closing = ("\\[", "\\]") if shown else ("\\(", "\\)")
        inside = (token for token in self.tex(start, end) if token.text != PARAGRAPH)
        return [Token(opening, opened), *inside, Token(closing, self.place(end))]

    def _formula(self, found: re.Match[str], kind: str) -> int | None:
        label = _MYST_LABEL.match(self.text, found.end()) if kind == "double" else None
        shown = kind == "square" or (kind == "double" and self._stands_alone(found, (label or found).end()))
        self.tokens += self.formula(*found.span(kind), self.place(found.start()), shown=shown)
        if not (label and shown):
            return None
        self._label(label["key"], self.place(label.start("key")))
        return label.end()

    def _stands_alone(self, found: re.Match[str], end: int) -> bool:
        """kramdown writes inline mathematics between $$ too."""
        before = self.text[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0]
        if "\n" in found[0] or re.match(r"\s*\{#", after):
            return True
        is_first = not before.strip() and not (self._after_bullet and found.start() == 0)
        return is_first and not re.sub(r"<!--.*|:eqlabel:.*", "", after).strip(" \t.,;")

    def _label(self, key: str, place: Place) -> None:
        if self.tokens and self.tokens[-1].text == " " and self._struck is None:
            self.tokens.pop()
        self.tokens += command("\\label", key, place)

    def _role(self, name: str, found: re.Match[str], place: Place) -> None:
        key = found["content"].rpartition("<")[2].removesuffix(">")
        if name == "math":
            self.tokens += self.formula(*found.span("content"), place, shown=False)
        elif name.endswith("label"):
            self._label(key, place)
        elif name == "eq" or name.endswith("ref"):
            self.tokens += command("\\ref", key, place)

    def _strike(self, place: Place) -> None:
        if self._struck is None:
            self._struck = len(self.tokens)
        else:
            self._brackets = [bracket for bracket in self._brackets if bracket[0] < self._struck]
            self._wrap(self._struck, STRUCK, place)
            self._struck = None

    def _close(self, written: str, place: Place) -> None:
        at, opening = self._brackets.pop() if self._brackets else (0, "")
        if not opening or (written == "]" and opening != "^["):
            self.tokens.append(Token(WORDS + "]", place))
            return
        del self.tokens[at]
        self._struck = self._struck if self._struck is None or self._struck <= at else None
        if opening != "[" or re.search(r"\.(aside|column-margin)\b", written):
            self._wrap(at, NOTE, place)
        elif written.startswith("](#"):
            self.tokens += command("\\ref", written[3:-1], place)

    def _wrap(self, at: int, kind: str, place: Place) -> None:
        self.tokens[at:at] = beginning(kind, self.tokens[at].place if at < len(self.tokens) else place)
        self.tokens.append(Token(END + kind, place))
