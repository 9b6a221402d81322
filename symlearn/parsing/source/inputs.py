"""The commands that read other files: chapters, local packages and local classes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import DocumentError
from . import packages
from .files import Unsaved, is_markdown, locate, read_text
from .macros import Expander
from .markdown import markdown_tokens
from .notebooks import notebook_tokens
from .tokens import END_OF_FILE, FAULT, PARAGRAPH, Place, Token, tokenise, written

MAX_INPUT_DEPTH, MAX_INPUTS = 30, 5_000
_TEX = (".tex", "")


def tokens_of(text: str, name: str) -> list[Token]:
    if Path(name).suffix.lower() == ".ipynb":
        return list(notebook_tokens(text, name))
    if is_markdown(name):
        return markdown_tokens(text, name)
    return tokenise(text, Place(name, 1))


class _Open(NamedTuple):
    path: Path
    imported: tuple[Path, ...] = ()  # the folders of the \import commands that led to it, the latest first
    is_package: bool = False


@dataclass
class Inputs:
    roots: list[Path]  # the folders within which files may be read
    files: list[Path]  # those read so far
    unsaved: Unsaved
    open: list[_Open] = field(default_factory=list)
    _only: set[str] | None = None  # what \includeonly lists

    def primitives(self) -> dict[str, Callable[[Expander, Token], None]]:
        imports = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
        loaders = ("usepackage", "RequirePackage", "RequirePackageWithOptions")
        table = {
            **dict.fromkeys(("input", "include", "subfile", "subfileinclude"), self._input),
            **dict.fromkeys(imports, self._import),
            **dict.fromkeys((*loaders, "documentclass", "LoadClass", "LoadClassWithOptions"), self._package),
            **dict.fromkeys(("IfFileExists", "InputIfFileExists"), self._if_file_exists),
            "includeonly": self._include_only,
            "endinput": _end_input,
        }
        return {"\\" + name: primitive for name, primitive in table.items()}

    def start(self, path: Path) -> None:
        self.open = [_Open(path)]

    def leave(self) -> None:
        del self.open[max(1, len(self.open) - 1) :]

    @property
    def in_package(self) -> bool:
        return self.open[-1].is_package

    def _find(self, name: str, suffixes: tuple[str, ...] = _TEX) -> Path:
        """TeX looks beside the main file, and the makers of Markdown sites beside the present one."""
        main, present = self.open[0].path, self.open[-1]
        beside = [present.path.parent, main.parent] if is_markdown(main.name) else [main.parent, present.path.parent]
        return locate(name, [*present.imported, *beside], self.roots, suffixes, self.unsaved)

    def _input(self, stream: Expander, token: Token) -> None:
        name = _file_name(stream)
        if token.text != "\\include" or self._only is None or name.removesuffix(".tex") in self._only:
            self._read(stream, token, name, own_folder=token.text.startswith("\\subfile"))

    def _import(self, stream: Expander, token: Token) -> None:
        stream.take("*")
        folder, name = _file_name(stream), _file_name(stream)
        within = self.open[-1].imported[:1] if token.text.startswith("\\sub") else ()
        base = (*within, self.open[0].path.parent)[0]
        self._read(stream, token, name, folder=base / folder)

    def _read(
        self, stream: Expander, token: Token, name: str, folder: Path | None = None, own_folder: bool = False
    ) -> None:
        present = self.open[-1]
        try:
            path = locate(name, [folder], self.roots, _TEX, self.unsaved) if folder else self._find(name)
            first = (folder,) if folder else (path.parent,) * own_folder
            self._enter(stream, _Open(path, (*first, *present.imported), present.is_package), token.place)
        except DocumentError as error:
            if len(self.files) > MAX_INPUTS:
                raise
            stream.push([Token(FAULT + str(error), token.place)])

    def _package(self, stream: Expander, token: Token) -> None:
        stream.options.update(written(stream.optional() or []).replace(" ", "").split(","))
        name, *others = (name.strip() for name in _file_name(stream).split(","))
        if others:
            stream.push(tokenise(f"{token.text}{{{','.join(others)}}}", token.place))
        if name in stream.loaded:
            return
        stream.loaded.add(name)
        path = None if packages.is_distributed(name) else self._local(name, token)
        if path is None:
            packages.load(stream, name)
        elif path not in self.files:
            try:
                self._enter(stream, _Open(path, self.open[-1].imported, is_package=True), token.place)
            except DocumentError as error:
                stream.push([Token(FAULT + str(error), token.place)])

    def _local(self, name: str, loader: Token) -> Path | None:
        try:
            return self._find(name, (".cls",) if "class" in loader.text.lower() else (".sty",))
        except DocumentError:  # so it is one of TeX's own
            return None

    def _if_file_exists(self, stream: Expander, token: Token) -> None:
        name, found, missing = _file_name(stream), stream.argument() or [], stream.argument() or []
        try:
            self._find(name)
        except DocumentError:
            stream.push(found if name.endswith((".sty", ".cls")) else missing)
        else:
            reading = tokenise(f"\\input{{{name}}}", token.place) if token.text == "\\InputIfFileExists" else []
            stream.push(found + reading)

    def _include_only(self, stream: Expander, _: Token) -> None:
        self._only = {name.strip().removesuffix(".tex") for name in _file_name(stream).split(",")}

    def _enter(self, stream: Expander, file: _Open, place: Place) -> None:
        path = file.path
        if len(self.open) > MAX_INPUT_DEPTH or path.resolve() in (other.path.resolve() for other in self.open):
            raise DocumentError(f"{path} recurs: it is being read already, or lies {MAX_INPUT_DEPTH} files deep")
        self.files.append(path)
        if len(self.files) > MAX_INPUTS:
            raise DocumentError(f"{self.open[0].path} reads more than {MAX_INPUTS:,} files: check it in parts")
        stream.insert([*tokens_of(read_text(path, self.unsaved), str(path)), Token(END_OF_FILE, place)])
        self.open.append(file)


def _file_name(stream: Expander) -> str:
    """In braces, or up to the next space."""
    if stream.peek() == "{":
        name = stream.argument() or []
    else:
        name = []
        while stream.waiting and stream.waiting[-1].text not in (" ", "}", "\\relax", PARAGRAPH, END_OF_FILE):
            name.append(stream.waiting.pop())
    return written(stream.expanded(name)).strip('"')


def _end_input(stream: Expander, token: Token) -> None:
    """TeX still reads the rest of the line."""
    line = []
    while stream.waiting and stream.waiting[-1].text != END_OF_FILE:
        following = stream.waiting.pop()
        if following.place[:2] == token.place[:2]:
            line.append(following)
    stream.push(line)
