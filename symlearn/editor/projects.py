"""The settings, and the main file that gives a chapter its macros and facts."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..kernel.errors import SymlearnError
from ..parsing.errors import DocumentError
from ..parsing.source.files import SUFFIXES, Unsaved, documents_in, is_markdown, project_of, read_text
from ..parsing.source.tokens import Place
from ..reader.context.steps import Notice
from ..reader.findings.checking import Options, opened

MOST_FOLDERS, MOST_FILES, MOST_TRIED = 1_000, 2_000, 20  # in the search for a main file
PACKAGES = (".sty", ".cls")
_NAMED_ROOT = re.compile(
    r"^\W?[ \t]*%[ \t]*![ \t]*(?i:TEX[ \t]+root)[ \t]*=[ \t]*(\S[^\r\n]*)"
    r"|^\W?[ \t]*\\documentclass\[([^\]\r\n]+)\]\{subfiles\}",
    re.MULTILINE,
)
_CLASS = re.compile(r"^[^%\n]*\\documentclass(?![^\n]*\{(?:subfiles|standalone)\})", re.MULTILINE)
_READS_FILES = re.compile(r"include|[Ii]nput|import|subfile|[Pp]ackage|documentclass|--8<--")


class BadSettings(SymlearnError):
    pass


@dataclass(frozen=True)
class Settings:
    """As the options of `symlearn check`."""

    preamble: tuple[Path, ...] = ()
    root: tuple[Path, ...] = ()
    strict: bool = False

    def updated(self, given: Any, folder: Path) -> Settings:
        """With what an editor sends, in which paths are relative to a folder."""
        is_ours = isinstance(given, dict) and "symlearn" in given
        given = given["symlearn"] if is_ours else given
        changes: dict[str, Any] = {}
        for name, value in given.items() if isinstance(given, dict) else ():
            if name in ("preamble", "root"):
                paths = [value] if isinstance(value, str) else [] if value in (None, {}) else value
                if not (isinstance(paths, list) and all(isinstance(path, str) and "\0" not in path for path in paths)):
                    raise BadSettings(f"the setting {name} must be a path or a list of paths, not {value!r}")
                changes[name] = tuple(folder / Path(path).expanduser() for path in paths)
            elif name == "strict":
                if not isinstance(value, bool):
                    raise BadSettings(f"the setting strict must be true or false, not {value!r}")
                changes[name] = value
            elif is_ours:
                raise BadSettings(f"there is no setting {name}: the settings are preamble, root and strict")
        return replace(self, **changes)


class Main(NamedTuple):
    """A document, with all that decides how it is read."""

    path: Path
    project: Path
    preambles: tuple[Path, ...]
    roots: tuple[Path, ...]

    def options(self, unsaved: Unsaved) -> Options:
        return Options(self.preambles, self.roots, unsaved=unsaved)


def heading(text: str) -> tuple[str, bool]:
    """The main file that a text names, if any, and whether it is a whole document itself."""
    named = _NAMED_ROOT.search(text, 0, 5_000)
    return (named[1] or named[2]).strip().strip('"') if named else "", bool(_CLASS.search(text, 0, 20_000))


def _beside(path: Path, name: str, unsaved: Unsaved) -> Path | None:
    with contextlib.suppress(OSError, RuntimeError, ValueError):  # too long a name, or a loop of links
        named = (path.parent / (name.removesuffix(".tex") + ".tex")).resolve()
        return named if named in unsaved or named.is_file() else None
    return None


def missing_main(path: Path, text: str, unsaved: Unsaved) -> list[Notice]:
    """A warning if the main file that a text names is not there."""
    name = "" if is_markdown(path.name) else heading(text)[0]
    if not name or _beside(path, name, unsaved):
        return []
    return [Notice(Place(str(path), text.count("\n", 0, text.find(name)) + 1), f"the main file {name} was not found")]


class Projects:
    """One search, which reads each file once."""

    def __init__(self, folders: Sequence[Path], settings: Settings, unsaved: Unsaved) -> None:
        self._folders, self._settings, self._unsaved = folders, settings, unsaved
        self._texts: dict[Path, dict[Path, str]] = {}  # of each project
        self._parts: dict[Path, set[Path]] = {}

    def main_of(self, path: Path) -> Main | None:
        """None for a package that no document loads."""
        if named := self._named_by(path):
            if self._reads(named, path):
                return self._as_main(named)
            own = self._as_main(path)  # it is not included yet, or \includeonly leaves it out
            return own._replace(preambles=(*own.preambles, named))
        if is_markdown(path.name) or not heading(self._text(path))[1]:
            for candidate in islice(self._candidates(path), MOST_TRIED):
                if self._reads(candidate, path):
                    return self._as_main(candidate)
        return None if path.suffix in PACKAGES else self._as_main(path)

    def _as_main(self, path: Path) -> Main:
        """Its project is its Git repository, or else the editor's folder that holds it, or else its own."""
        holders = [folder for folder in self._folders if path.is_relative_to(folder)]
        project = project_of(path.parent)
        project = project if (project / ".git").exists() else max(holders, default=project)
        return Main(path, project, self._settings.preamble, self._settings.root)

    def _text(self, path: Path) -> str:
        with contextlib.suppress(DocumentError):
            return read_text(path, self._unsaved)
        return ""

    def _named_by(self, path: Path) -> Path | None:
        """The file that it names may name another."""
        chain = [path]
        while not is_markdown(path.name) and (name := heading(self._text(chain[-1]))[0]):
            if (named := _beside(chain[-1], name, self._unsaved)) is None or named in chain:
                break
            chain.append(named)
        return chain[-1] if chain[1:] else None

    def _candidates(self, path: Path) -> Iterator[Path]:
        """The files that mention it, or mention one that does. Whole documents first, then the outermost."""
        texts, levels, waiting = self._including_files(self._as_main(path).project), {path: 0}, [path]
        for inner in waiting:
            mention = re.compile(rf"(?<![^\W_]){re.escape(inner.name if is_markdown(inner.name) else inner.stem)}\b")
            for outer, text in texts.items():
                if outer not in levels and inner.stem in text and mention.search(text):
                    levels[outer] = levels[inner] + 1
                    waiting += [outer] * (not heading(text)[1])
        del levels[path]

        def unlikeliness(outer: Path) -> tuple[bool, int, bool, int]:
            is_whole, shared = heading(texts[outer])[1], len(set(outer.parents) & set(path.parents))
            return not is_whole, -levels[outer] * (not is_whole), outer not in self._unsaved, -shared

        return iter(sorted(levels, key=unlikeliness))

    def _including_files(self, project: Path) -> dict[Path, str]:
        if project not in self._texts:
            found = (file.resolve() for file in islice(documents_in(project, MOST_FOLDERS), MOST_FILES))
            files = [*(file for file in self._unsaved if file.is_relative_to(project)), *found]
            texts = ((file, self._text(file)) for file in files if file.suffix.lower() in SUFFIXES[:-1])
            self._texts[project] = {file: text for file, text in texts if _READS_FILES.search(text)}
        return self._texts[project]

    def _reads(self, outer: Path, inner: Path) -> bool:
        if outer not in self._parts:
            self._parts[outer], main = set(), self._as_main(outer)
            with contextlib.suppress(DocumentError):
                source, passages, before = opened(outer, self._text(outer), main.project, main.options(self._unsaved))
                for _ in passages:
                    pass
                self._parts[outer] = {file.resolve() for file in source.files[before:]}
        return inner in self._parts[outer]
