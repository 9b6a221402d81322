"""A document as its reader meets it: words, formulas, comments for symlearn, and the marks of its structure."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import DocumentError
from .files import is_markdown, locate, read_text
from .macros import Expander
from .markdown import markdown_tokens, notebook_tokens
from .tokens import COMMENT, FAULT, PARAGRAPH, Place, Token, tokenise, written

MAX_INPUT_DEPTH, MAX_INPUTS = 30, 5_000
DISPLAYS = {"equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath"}
DISPLAYS |= {"IEEEeqnarray", "aligned", "split", "gathered", "empheq", "xalignat"}
LEVELS = {"\\part": 1, "\\chapter": 2, "\\section": 3, "\\subsection": 4, "\\subsubsection": 5}

_INPUTS = {"\\input", "\\include", "\\subfile", "\\import", "\\subimport", "\\usepackage", "\\RequirePackage"}
_UNSPOKEN = {"label", "ref", "eqref", "cref", "Cref", "autoref", "cite", "citep", "citet", "includegraphics", "index"}
_UNSPOKEN |= {"vspace", "hspace", "documentclass", "bibliography", "color", "textcolor", "pageref", "newtheorem"}
_END_OF_FILE = "\1"


@dataclass(frozen=True)
class Passage:
    kind: str  # words, inline, display, comment, paragraph, item, section, begin, end or warning
    place: Place
    text: str = ""  # the words; the name of an environment or a sectioning command; a warning
    tokens: tuple[Token, ...] = ()  # of a formula or a comment, with the macros expanded


def tokens_of(text: str, name: str) -> list[Token]:
    if Path(name).suffix.lower() == ".ipynb":
        return list(notebook_tokens(text, name))
    if is_markdown(name):
        return markdown_tokens(text, name)
    return tokenise(text, Place(name, 1))


@dataclass
class Source:
    """One document with the files that it reads."""

    path: Path
    roots: list[Path]  # the folders within which it may read
    files: list[Path] = field(default_factory=list)  # those read so far
    _open: list[Path] = field(default_factory=list)
    _stream: Expander = field(default_factory=Expander)

    def preamble(self, path: Path) -> Iterator[Passage]:
        """Take the macros and comments of a file, up to its \\begin{document}."""
        self.files.append(path)
        for passage in self.passages(tokens_of(read_text(path), str(path)), path):
            if (passage.kind, passage.text) == ("begin", "document"):
                break
            if passage.kind in ("comment", "warning"):
                yield passage

    def passages(self, tokens: list[Token], path: Path) -> Iterator[Passage]:
        stream, self._open = self._stream, [path]
        stream.waiting = tokens[::-1]
        braces: list[Place] = []
        while token := stream.next():
            text, place = token
            if text == "{":
                braces.append(place)
            elif text == "}":
                if not braces:
                    yield Passage("warning", place, "this } closes nothing")
                del braces[-1:]
            elif text == "$":
                double = bool(stream.waiting) and stream.waiting[-1].text == "$" and stream.take("$")
                yield from self._formula(place, "display" if double else "inline", "$$" if double else "$")
            elif text[0] == "\\" and text[1:]:
                for passage in self._command(token):
                    if (passage.kind, passage.text) == ("end", "document") and len(self._open) == 1:
                        stream.waiting.clear()
                    yield passage
            elif text == _END_OF_FILE:
                del self._open[max(1, len(self._open) - 1) :]
            else:
                yield self._plain(token)
        if braces:
            yield Passage("warning", braces[-1], "this { is never closed")

    def _plain(self, token: Token) -> Passage:
        text, place = token
        if text[0] == COMMENT:
            return Passage("comment", place, text[1:], tuple(self._stream.expanded(tokenise(text[1:], place))))
        if text[0] == FAULT:
            return Passage("warning", place, text[1:])
        return Passage("paragraph", place) if text == PARAGRAPH else Passage("words", place, text.replace("~", " "))

    def _command(self, token: Token) -> Iterator[Passage]:
        (text, place), stream = token, self._stream
        if text in ("\\[", "\\("):
            yield from self._formula(place, *(("display", "\\]") if text == "\\[" else ("inline", "\\)")))
        elif text in ("\\begin", "\\end"):
            name = stream.name().rstrip("*")
            if text == "\\begin" and (name in DISPLAYS or name == "math"):
                yield from self._formula(place, "inline" if name == "math" else "display", name)
            else:
                if text == "\\begin":
                    stream.optional()  # a title
                yield Passage(text[1:], place, name)
        elif text == "\\ensuremath":
            yield Passage("inline", place, "", tuple(stream.expanded(stream.argument() or [])))
        elif text in _INPUTS:
            yield from self._input(token)
        elif text in LEVELS:
            stream.take("*")
            stream.optional()
            stream.argument()
            yield Passage("section", place, text)
        elif text in ("\\item", "\\par", "\\paragraph"):
            yield Passage("item" if text == "\\item" else "paragraph", place, written(stream.optional() or []))
        else:
            if text[1:] in _UNSPOKEN:
                stream.take("*")
                stream.optional()
                stream.argument()
            yield Passage("words", place, " (reference) " if text.endswith("ref") else " ")

    def _formula(self, place: Place, kind: str, closing: str) -> Iterator[Passage]:
        stream, tokens, depth = self._stream, list[Token](), 0
        if closing in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
            stream.optional()
            stream.argument()
        while (token := stream.next()) and token.text != _END_OF_FILE:
            text = token.text
            if text == PARAGRAPH and (closing[0] == "$" or not self._closes_soon()):
                break
            if text == "\\end":
                name = stream.name()
                if name.rstrip("*") == closing:
                    break
                tokens += tokenise(f"\\end{{{name}}}", token.place)
            elif (
                text == closing
                and text[0] == "\\"
                or text == "$"
                and (closing == "$" and not (depth > 0 and _within_text(tokens)) or self._second(closing))
            ):
                break
            elif text[0] == COMMENT:
                yield self._plain(token)
            else:
                depth += (text == "{") - (text == "}")
                tokens.append(token)
        if token is None or token.text in (PARAGRAPH, _END_OF_FILE):
            stream.push([token] if token else [])
            yield Passage("warning", place, f"the formula {written(tokens)[:40]} is never closed")
            tokens = [Token(f"{FAULT}the formula is never closed", place)]
        yield Passage(kind, place, closing, tuple(tokens))

    def _second(self, closing: str) -> bool:
        waiting = self._stream.waiting
        return closing == "$$" and bool(waiting) and waiting[-1].text == "$" and self._stream.take("$")

    def _closes_soon(self) -> bool:
        """TeX forbids a blank line in a display, but not all of its imitators do."""
        ahead = (text for text, _ in self._stream.waiting[:-2000:-1])
        return next((text for text in ahead if text in ("\\end", "\\]", "\\begin", "\\[", "$")), "") in ("\\end", "\\]")

    def _input(self, token: Token) -> Iterator[Passage]:
        stream, package = self._stream, token.text in ("\\usepackage", "\\RequirePackage")
        stream.optional()
        folder = stream.name() + "/" if token.text.endswith("import") else ""
        braced = stream.argument() if stream.peek() == "{" else stream.until(" ") or stream.until(PARAGRAPH)
        names = folder + written(stream.expanded(braced or [])).strip('"')
        for name in reversed(names.split(",")) if package else [names]:
            try:
                folders = [self._open[0].parent, self._open[-1].parent]
                path = locate(name.strip(), folders, self.roots, ".sty" if package else ".tex")
                if not package or path not in self.files:
                    self._enter(path, token.place)
            except DocumentError as error:
                if len(self.files) > MAX_INPUTS:
                    raise
                if not package:  # which is usually TeX's own
                    yield Passage("warning", token.place, str(error))

    def _enter(self, path: Path, place: Place) -> None:
        if path.resolve() in map(Path.resolve, self._open) or len(self._open) > MAX_INPUT_DEPTH:
            raise DocumentError(f"{path} recurs: it is being read already, or lies {MAX_INPUT_DEPTH} files deep")
        self.files.append(path)
        if len(self.files) > MAX_INPUTS:
            raise DocumentError(f"{self.path} reads more than {MAX_INPUTS:,} files: check it in parts")
        tokens = tokenise(read_text(path), Place(str(path), 1))
        self._open.append(path)
        self._stream.insert([*tokens, Token(_END_OF_FILE, place)])


def _within_text(tokens: list[Token]) -> bool:
    """Whether a brace that \\text or the like opened is still open."""
    opened: list[str] = []
    for before, token in zip(tokens, tokens[1:], strict=False):
        if token.text == "{":
            opened.append(before.text)
        elif token.text == "}":
            del opened[-1:]
    return any(command.startswith(("\\text", "\\mbox", "\\hbox")) for command in opened)
