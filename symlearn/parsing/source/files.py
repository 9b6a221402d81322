"""Opening documents, and the files that they ask for, within their project."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from types import MappingProxyType

from ..errors import DocumentError

SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
MAX_BYTES = 20_000_000
MAX_NOTEBOOK_BYTES = 200_000_000  # its pictures count
ROOT_ADVICE = "; --root FOLDER allows a folder"

Unsaved = Mapping[Path, str | bytes]  # an editor's or a zip's texts, which stand for the files at these resolved paths
ALL_SAVED: Unsaved = MappingProxyType({})


def is_markdown(name: str) -> bool:
    """A notebook's cells are."""
    return Path(name).suffix.lower() in SUFFIXES[1:]


def decode(data: bytes, name: str, limit: int = MAX_BYTES) -> str:
    """UTF-8, with any kind of line end."""
    if len(data) > limit:
        raise DocumentError(f"{name} is larger than {limit // 10**6} MB, the limit for one file: split it")
    advice = "give the LaTeX or Markdown source, saved as UTF-8"
    if b"\0" in data:
        raise DocumentError(f"{name} is a binary file, or UTF-16: {advice}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line, byte = error.object.count(b"\n", 0, error.start) + 1, error.object[error.start]
        raise DocumentError(f"{name}:{line}: the byte 0x{byte:02X} is not UTF-8: {advice}") from None
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, unsaved: Unsaved = ALL_SAVED) -> str:
    limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_BYTES
    if unsaved and (text := unsaved.get(path.resolve())) is not None:
        return decode(text.encode(errors="replace") if isinstance(text, str) else text, str(path), limit)
    try:
        with path.open("rb") as file:
            return decode(file.read(limit + 1), str(path), limit)
    except OSError as error:
        raise DocumentError(f"cannot read {path}: {error.strerror}") from error


def documents_in(folder: Path, most_folders: int | None = None) -> Iterator[Path]:
    """Hidden files and folders are left out, and so are links that lead out of the folder."""
    for parent, folders, files in islice(os.walk(folder), most_folders):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() in SUFFIXES and path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                yield path


def project_of(folder: Path) -> Path:
    """The Git repository that holds a folder, or else the folder."""
    whole = folder.resolve()
    return next((parent for parent in (whole, *whole.parents) if (parent / ".git").exists()), whole)


def locate(name: str, folders: list[Path], roots: list[Path], suffixes: tuple[str, ...], unsaved: Unsaved) -> Path:
    """The file that `\\input{name}` means. Whether a file exists outside the roots is not given away."""
    outside = False
    for path in (Path(os.path.normpath(folder / (name + end))) for folder in folders for end in suffixes):
        try:
            real = path.resolve()
            inside = [real.relative_to(root) for root in roots if real.is_relative_to(root)]
            if not any(all(part[0] != "." for part in relative.parts) for relative in inside):
                outside = True
            elif real in unsaved or real.is_file():
                return path
        except (OSError, RuntimeError, ValueError):  # too long a name, or a loop of links
            continue
    if outside:
        raise DocumentError(f"{name} is hidden or outside the project, and was not read{ROOT_ADVICE}")
    raise DocumentError(f"{name} was not found, so its macros and facts are missing")
