"""A document as its reader meets it: words, formulas, comments for symlearn, and the marks of its structure."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from .environments import ASIDE, DISPLAYS, LEVELS, NOTE, STRUCK, is_scope, kind_of
from .files import ALL_SAVED, Unsaved, read_text
from .inputs import Inputs, tokens_of
from .macros import Expander
from .standard import commands
from .tokens import (
    BEGIN,
    COMMENT,
    END,
    END_OF_FILE,
    FAULT,
    PARAGRAPH,
    WORDS,
    Place,
    Token,
    beginning,
    braced,
    tokenise,
    written,
)

__all__ = ["LEVELS", "Passage", "Source", "tokens_of"]


_REFERENCES = commands("ref eqref cref Cref autoref vref Vref nameref labelcref thref refeq crefrange Crefrange")
_UNSPOKEN = commands(
    "cite citep citet includegraphics index vspace hspace bibliography bibliographystyle color textcolor pageref"
    " theoremstyle pagestyle thispagestyle hypersetup tikzset lstset usetheme usetikzlibrary graphicspath"
    " phantom hphantom vphantom"
)
_NOTES = commands(
    "footnote footnotetext thanks caption subcaption captionof todo TODO fixme fxnote marginpar marginnote sidenote"
    " endnote note epigraph blockquote"
)
_STRUCK = commands("sout st xout deleted")
_HEADINGS = commands("paragraph subparagraph frametitle framesubtitle")
_ONLY_IN_FORMULAS = {"^"} | commands(
    "frac dfrac sqrt sum prod int left le leq ge geq neq cdot times in mathbb mathbf mathcal mathrm operatorname"
)
_OPENINGS = {"$": "$", "$$": "$$", "\\]": "\\[", "\\)": "\\("}
_TEXT = ("\\text", "\\mbox", "\\hbox", "\\tag", "\\intertext")
_OVERLAID = commands("only uncover visible onslide alert")


@dataclass(frozen=True)
class Passage:
    kind: str  # words, inline, display, comment, paragraph, item, section, begin, end, label, reference or warning
    place: Place
    text: str = ""  # the words; the kind of an environment; a sectioning command; a key; a warning
    tokens: tuple[Token, ...] = ()  # of a formula, a comment or a title, with the macros expanded


class Source:
    """One document with the files that it reads."""

    def __init__(self, path: Path, roots: list[Path], unsaved: Unsaved = ALL_SAVED) -> None:
        self.path, self.files = path, list[Path]()  # those read so far
        self._stream, self._inputs = Expander(), Inputs(roots, self.files, unsaved)
        self._stream.primitives |= self._inputs.primitives()
        self._stream.in_math = False
        self.macros = self._stream.macros  # as they stand

    def has_finished(self, path: Path) -> bool:
        """Whether a file was read for this document, and has been left again."""
        return path in self.files and all(file.path != path for file in self._inputs.open)

    def preamble(self, path: Path) -> Iterator[Passage]:
        """Take the macros and comments of a file, up to its \\begin{document}."""
        self.files.append(path)
        tokens = tokens_of(read_text(path, self._inputs.unsaved), str(path))
        for passage in self.passages([*tokens, *tokenise("\\begin{document}", Place(str(path), 1, 1))], path):
            if (passage.kind, passage.text) == ("begin", "document"):
                break
            if passage.kind in ("comment", "warning"):
                yield passage

    def passages(self, tokens: list[Token], path: Path) -> Iterator[Passage]:
        self._inputs.start(path)
        self._stream.waiting = tokens[::-1]
        yield from _notes_after_paragraphs(self._in_order())

    def _in_order(self) -> Iterator[Passage]:
        stream, inputs = self._stream, self._inputs
        braces: list[Place] = []
        warned = False  # in this paragraph
        while token := stream.next():
            text, place = token
            if text == END_OF_FILE:
                inputs.leave()
            elif inputs.in_package:  # which prints nothing, and may use any of TeX
                yield from [self._plain(token)] if text[0] == COMMENT else []
            elif text in _ONLY_IN_FORMULAS:
                said = f"{text} is outside any formula that was recognised, so it was not checked: is a macro missing?"
                yield Passage("words", place, " ") if warned else Passage("warning", place, said)
                warned = True
            elif text == "{":
                braces.append(place)
            elif text == "}":
                if not braces:
                    yield Passage("warning", place, "this } closes nothing")
                del braces[-1:]
            elif text == "$":
                double = self._second_dollar()
                yield from self._formula(place, "display" if double else "inline", "$$" if double else "$")
            elif text[0] == "\\" and text[1:]:
                yield from self._command(token)
            else:
                warned = warned and text != PARAGRAPH
                yield self._plain(token)
        if braces:
            yield Passage("warning", braces[-1], "this { is never closed")

    def _plain(self, token: Token) -> Passage:
        text, place = token
        if text[0] == COMMENT:
            with self._in_math():
                return Passage("comment", place, text[1:], tuple(self._stream.expanded(tokenise(text[1:], place))))
        if text[0] == FAULT:
            return Passage("warning", place, text[1:])
        if text[0] == BEGIN:
            return Passage("begin", place, text[1:], self._title(self._stream.argument()))
        if text[0] == END:
            return Passage("end", place, text[1:])
        if text == PARAGRAPH:
            return Passage("paragraph", place)
        return Passage("words", place, text[1:] if text[0] == WORDS else text.replace("~", " "))

    @contextmanager
    def _in_math(self) -> Iterator[None]:
        stream = self._stream
        before, stream.in_math = stream.in_math, True
        stream.open_group("$")
        try:
            yield
        finally:
            stream.close_group("$")
            stream.in_math = before

    def _title(self, tokens: list[Token] | None) -> tuple[Token, ...]:
        """A label in it is read next."""
        if not tokens:
            return ()
        title = self._stream.expanded(tokens)
        while "\\label" in (texts := [text for text, _ in title]) and "}" in texts[texts.index("\\label") :]:
            start = texts.index("\\label")
            end = texts.index("}", start) + 1
            self._stream.push(title[start:end])
            del title[start:end]
        return tuple(Token(text.removeprefix(WORDS), place) for text, place in title if text[0] not in (BEGIN, END))

    def _command(self, token: Token) -> Iterator[Passage]:
        (text, place), stream = token, self._stream
        if text in ("\\[", "\\("):
            yield from self._formula(place, *(("display", "\\]") if text == "\\[" else ("inline", "\\)")))
        elif text == "\\begin":
            yield from self._begin(place)
        elif text == "\\end":
            name = stream.name()
            if name == "document" and len(self._inputs.open) == 1:
                stream.waiting.clear()
            yield Passage("end", place, self._kind(name))
        elif text == "\\ensuremath":
            stream.push([Token("\\(", place), *(stream.argument() or []), Token("\\)", place)])
        elif text == "\\question" or (text == "\\part" and stream.ahead() not in ("{", "*")):  # the exam class's
            stream.optional()
            yield Passage("item", place)
        elif text in LEVELS:
            yield Passage("section", place, text, self._title(self._argument()))
        elif text == "\\label":
            yield Passage("label", place, written(stream.expanded(self._argument())))
        elif text == "\\hyperref":
            yield Passage("reference", place, written(stream.optional() or []))
        elif text in _REFERENCES:
            keys = self._argument() + ([Token(",", place), *self._argument()] if text.endswith("range") else [])
            yield Passage("words", place, " (reference) ")
            for key in written(stream.expanded(keys)).split(","):
                yield Passage("reference", place, key.strip())
        elif (text in _NOTES or text in _STRUCK) and stream.ahead() in ("{", "[", "*", "<"):
            stream.push(self._aside(token))
        elif text in ("\\item", "\\par"):
            self._overlay()
            label = stream.optional() if text == "\\item" else None
            yield Passage("item" if text == "\\item" else "paragraph", place, written(stream.expanded(label or [])))
        elif text in _HEADINGS:
            yield Passage("paragraph", place)
        else:
            if text in _UNSPOKEN:
                self._argument()
            elif text in _OVERLAID:
                self._overlay()
            yield Passage("words", place, " (reference) " if text.endswith("ref") else " ")

    def _argument(self) -> list[Token]:
        """Past a star and the options."""
        self._stream.take("*")
        self._overlay()
        while self._stream.optional() is not None:
            pass
        return self._stream.argument() or []

    def _overlay(self) -> None:
        """Beamer's <2->."""
        if self._stream.waiting and self._stream.waiting[-1].text == "<":
            self._stream.until(">")

    def _aside(self, token: Token) -> list[Token]:
        if token.text == "\\captionof":
            self._argument()
        kind, place = STRUCK if token.text in _STRUCK else NOTE, token.place
        return [*beginning(kind, place), *braced(self._argument(), place), Token(END + kind, place)]

    def _kind(self, name: str) -> str:
        return self._stream.kinds.get(name) or kind_of(name)

    def _begin(self, place: Place) -> Iterator[Passage]:
        stream = self._stream
        name = stream.name()
        if name.rstrip("*") in DISPLAYS or name == "math":
            yield from self._formula(place, "inline" if name == "math" else "display", name.rstrip("*"))
            return
        self._overlay()
        title = stream.optional()
        if name == "restatable":  # [title]{theorem}{macro}, whose \end does not say which it was
            stream.kinds[name] = self._kind(stream.name())
            stream.argument()
        yield Passage("begin", place, self._kind(name), self._title(title))

    def _formula(self, place: Place, kind: str, closing: str) -> list[Passage]:
        with self._in_math():
            return list(self._until(closing, place, kind))

    def _until(self, closing: str, place: Place, kind: str) -> Iterator[Passage]:
        stream, tokens, notes = self._stream, list[Token](), list[Token]()
        in_text, inner = [False], 0  # whether each open brace lies in \text or the like; how many \( are open
        if closing in ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq"):
            self._argument()
        elif closing == "numcases":  # {left side} rows
            tokens += stream.expanded(self._argument()) + tokenise("\\begin{cases}", place)
        while (token := stream.next()) and token.text != END_OF_FILE:
            text = token.text
            if text == PARAGRAPH and (closing[0] == "$" or not self._closes_soon()):
                break
            if text == "\\end":
                name = stream.name()
                if name.rstrip("*") == closing:
                    tokens += tokenise("\\end{cases}", token.place) if closing == "numcases" else []
                    break
                tokens += tokenise(f"\\end{{{name}}}", token.place)
            elif text in ("$", "\\)", "\\]") and self._closes(text, closing, in_text[-1], inner):
                break
            elif text[0] == COMMENT:
                yield self._plain(token)
            elif text[0] in (BEGIN, END):  # of a macro that is an aside in running text
                if text[0] == BEGIN:
                    stream.argument()
            elif text in ("\\footnote", "\\todo", "\\marginpar", "\\marginnote"):
                notes += self._aside(token)
            else:
                inner += (text == "\\(") - (text == "\\)")
                if text == "{":
                    in_text.append(in_text[-1] or (bool(tokens) and tokens[-1].text.startswith(_TEXT)))
                elif text == "}" and in_text[1:2]:
                    in_text.pop()
                tokens.append(token)
        if token is None or token.text in (PARAGRAPH, END_OF_FILE):
            stream.push([token] if token else [])
            yield Passage("warning", place, f"this {_OPENINGS.get(closing, f'{closing} environment')} is never closed")
            tokens = [Token(f"{FAULT}the formula is never closed", place)]
        stream.push(notes)
        if any(text.strip() for text, _ in tokens):
            yield Passage(kind, place, closing, tuple(tokens))

    def _closes(self, text: str, closing: str, in_text: bool, inner: int) -> bool:
        if text == "$":
            return not in_text and (closing == "$" or (closing == "$$" and self._second_dollar()))
        return text == closing and not (inner and text == "\\)")

    def _second_dollar(self) -> bool:
        waiting = self._stream.waiting
        return bool(waiting) and waiting[-1].text == "$" and self._stream.take("$")

    def _closes_soon(self) -> bool:
        """TeX forbids a blank line in a display, but not all of its imitators do."""
        ahead = (text for text, _ in self._stream.waiting[:-2000:-1])
        return next((text for text in ahead if text in ("\\end", "\\]", "\\begin", "\\[", "$")), "") in ("\\end", "\\]")


def _notes_after_paragraphs(passages: Iterable[Passage]) -> Iterator[Passage]:
    """So that a footnote cuts no sentence. A blank line before a display ends none, since Markdown asks for one."""
    notes: list[Passage] = []
    depth, ended = 0, False
    for passage in passages:
        kind, text = passage.kind, passage.text
        if text == NOTE and kind in ("begin", "end"):
            depth, ended = max(0, depth + (1 if kind == "begin" else -1)), False
            notes.append(replace(passage, text=ASIDE))
        elif depth:
            notes.append(passage)
        else:
            if notes and (kind != "words" or text.strip()):
                leaves = kind in ("section", "item", "end") or (kind == "begin" and is_scope(text))
                if (leaves and text != STRUCK) or (ended and kind not in ("display", "paragraph")):
                    yield from notes
                    notes = []
                ended = kind == "paragraph"
            yield passage
    yield from notes
