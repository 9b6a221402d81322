"""Zip archives, which may come from anyone. Nothing is unpacked until it is asked for, and then only into memory."""

from __future__ import annotations

import contextlib
import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..errors import DocumentError
from .files import MAX_BYTES, SUFFIXES

MAX_MEMBERS, MAX_DIRECTORY_BYTES = 20_000, 6_000_000  # of an archive
MAX_DEPTH, MAX_NAME_BYTES, MAX_PATH_BYTES = 20, 255, 700
MAX_TEXTS, MAX_TEXT_BYTES = 2_000, 50_000_000  # of one project
MAX_INNER_BYTES = 100_000_000  # of a zip within a zip
_TEXT = (*SUFFIXES, ".sty", ".cls", ".clo", ".def", ".cfg", ".ltx", ".inc", ".tikz", ".txt", "")
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, IndexError)
_ENCRYPTED, _UTF8 = 0x41, 0x800  # flags


@dataclass(frozen=True)
class Member:
    """A file of an archive or of a folder, not yet read."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] = io.BytesIO
    refusal: str = ""  # why it will not be read, as the rest of a sentence that starts with its name
    is_folder: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower()

    @property
    def is_text(self) -> bool:
        """Whether a document may read it. Figures, data and PDFs are never unpacked."""
        return not self.is_folder and self.suffix in _TEXT

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and self.suffix == ".zip"

    def within(self) -> Member:
        """As its first folder sees it."""
        return replace(self, parts=self.parts[1:])

    def read(self, limit: int = MAX_BYTES) -> bytes:
        self.require(limit)
        with _explained(self.name), self.open() as file:
            content = file.read(self.size + 1)
        if len(content) > self.size:
            raise DocumentError(f"{self.name} is larger than it was said to be")
        return content

    def require(self, limit: float) -> None:
        if self.refusal:
            raise DocumentError(f"{self.name} {self.refusal}")
        if self.size > limit:
            raise DocumentError(f"{self.name} is larger than {limit / 10**6:g} MB, the limit for one file")


@contextlib.contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DocumentError(f"cannot read {name}: {error.strerror or 'it is damaged'}") from error
    except _DAMAGE as error:
        raise DocumentError(f"{name} is damaged, or does not come from a zip program: {error}") from error


class _SmallDirectory:
    """A file that refuses a long read. `zipfile` takes an archive's whole directory in one, before it counts."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name, self.is_guarded = file, name, True

    def read(self, size: int = -1) -> bytes:
        if self.is_guarded and size > MAX_DIRECTORY_BYTES:
            raise _too_many(self._name)
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _too_many(name: str) -> DocumentError:
    return DocumentError(
        f"{name} lists more than {MAX_MEMBERS:,} files or {MAX_DIRECTORY_BYTES // 10**6} MB of names,"
        " the limit for an archive"
    )


def is_litter(parts: Sequence[str]) -> bool:
    """What an operating system or a tool leaves behind. A document with a hidden name is somebody's work."""
    *folders, last = parts
    is_hidden = last.startswith(".") and not last.lower().endswith(SUFFIXES)
    in_hidden = any(folder.startswith(".") and folder != ".." for folder in folders)
    return is_hidden or in_hidden or last.startswith("._") or any(part in _LITTER for part in parts)


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Member:
    name = entry.filename
    if not entry.flag_bits & _UTF8:  # macOS and Info-ZIP write UTF-8 and do not say so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    sizes = [len(part.encode(errors="replace")) for part in parts]
    refusal = ""
    if ".." in parts or re.match(r"/|[A-Za-z]:", name):
        refusal = "has a path that leads out of the archive"
    elif stat.S_IFMT(entry.external_attr >> 16) == stat.S_IFLNK:
        refusal = "is a link, which is not followed"
    elif entry.flag_bits & _ENCRYPTED:
        refusal = "is encrypted: zip it again without a password"
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a bound
        refusal = "is compressed by a method that is not supported: zip it again with Deflate, the usual one"
    elif len(parts) > MAX_DEPTH or max(sizes, default=0) > MAX_NAME_BYTES or sum(sizes) > MAX_PATH_BYTES:
        refusal = f"has too long a name, or lies more than {MAX_DEPTH} folders deep, which is the limit"
    is_folder = name.endswith("/") and not refusal
    return Member(parts[: MAX_DEPTH + 1], entry.file_size, partial(archive.open, entry), refusal, is_folder)


@contextlib.contextmanager
def members_of(opening: Callable[[], IO[bytes]], name: str) -> Iterator[list[Member]]:
    """By name, and without litter. They can be read within the block."""
    with contextlib.ExitStack() as stack:
        with _explained(name):
            file: Any = _SmallDirectory(stack.enter_context(opening()), name)
            archive = stack.enter_context(zipfile.ZipFile(file))
        file.is_guarded = False
        if len(archive.infolist()) > MAX_MEMBERS:
            raise _too_many(name)
        members = (_member(archive, entry) for entry in archive.infolist())
        yield sorted((m for m in members if m.parts and not is_litter(m.parts)), key=lambda member: member.parts)


def texts_of(members: Sequence[Member], name: str) -> dict[str, bytes]:
    """The text files of one project. Their stated sizes are held to the limits before any is read."""
    texts = [member for member in members if member.is_text and (member.suffix or member.size <= MAX_BYTES)]
    if len(texts) > MAX_TEXTS:
        raise DocumentError(f"{name} holds more than {MAX_TEXTS:,} text files, the limit for one project")
    try:
        for member in texts:
            member.require(MAX_BYTES)
        if sum(member.size for member in texts) > MAX_TEXT_BYTES:
            raise DocumentError(f"there is more than {MAX_TEXT_BYTES // 10**6} MB of text, the limit for one project")
        if twice := [name for name, count in Counter(member.name for member in texts).items() if count > 1]:
            raise DocumentError(f"two files are named {twice[0]}")
        return {member.name: member.read() for member in texts}
    except DocumentError as error:
        raise DocumentError(f"in {name}, {error}") from error


def project_in(archive: Path) -> dict[str, bytes]:
    with members_of(lambda: archive.open("rb"), str(archive)) as members:
        return texts_of(members, str(archive))
