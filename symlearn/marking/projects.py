"""What one student handed in: its text files, and which of them is the answer."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from ..parsing.errors import DocumentError
from ..parsing.source.archives import MAX_INNER_BYTES, Member, members_of, texts_of
from ..parsing.source.files import SUFFIXES
from ..parsing.source.inputs import MAX_INPUTS

MAX_ARCHIVE_DEPTH = 2  # the class's zip, and in it a student's
_WANTED = "hand in the LaTeX or Markdown source"
_READS = re.compile(
    rb"%(?<!\\%).*|(?:\\(?:input|include|subfile|subfileinclude|InputIfFileExists|(?:sub)?(?:import|inputfrom|includefrom)\*?"
    rb"\{[^{}]{0,200}\})|\{\{< include|\{include\}|--8<--)(?![A-Za-z])[ {\"]{0,9}([^{}\"\n>\\]{1,300})"
)
_PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".svg")
_SHOWS = re.compile(rb"%(?<!\\%).*|(\\include(?:graphics|pdf|svg)|!\[|<img\b)")

Handouts = Collection[tuple[str, bytes]]  # the name and content of each of the teacher's files


class Project(NamedTuple):
    main: str
    files: dict[str, bytes]
    unread: tuple[str, ...] = ()  # other files, in which the answer might lie
    has_pictures: bool = False  # which might be scans of handwritten steps


@dataclass(frozen=True)
class Submission:
    """Its files are read only when it is their turn."""

    file: str  # the path as given, or a path within that
    student: str
    members: tuple[Member, ...]
    depth: int = 0  # how many archives lie round it
    identifier: str = ""  # the student's number, if the name of an exported file has it


def is_handout(member: Member, handouts: Handouts) -> bool:
    with contextlib.suppress(DocumentError):
        alike = [content for name, content in handouts if name == member.parts[-1] and len(content) == member.size]
        return bool(alike) and member.read() in alike
    return False


@contextlib.contextmanager
def inside(archive: Member, depth: int) -> Iterator[list[Member]]:
    if depth >= MAX_ARCHIVE_DEPTH:
        raise DocumentError(f"{archive.name} lies within {depth} other archives, which is past the limit: unzip it")
    archive.require(float("inf"))
    opening = partial(io.BytesIO, archive.read(MAX_INNER_BYTES)) if depth else archive.open
    with members_of(opening, archive.name) as members:
        yield members


def unwrapped(members: Sequence[Member]) -> list[Member]:
    """The files, without the folders that hold them all."""
    files = [member for member in members if not member.is_folder]
    while len({member.parts[0] for member in files}) == 1 and all(member.parts[1:] for member in files):
        files = [member.within() for member in files]
    return files


def documents_among(files: Sequence[Member], handouts: Handouts) -> list[Member]:
    """Those that could be an answer."""
    documents = [file for file in files if file.suffix in SUFFIXES]
    documents = documents or [file for file in files if file.suffix in (".txt", ".ltx")]
    return [file for file in documents if _stem(file.name) != "readme" and not is_handout(file, handouts)]


def _stem(name: str) -> str:
    path = PurePosixPath(name.strip().lower())
    return path.stem if path.suffix in SUFFIXES else path.name


def heads(documents: Sequence[Member], texts: Mapping[str, bytes]) -> list[str]:
    """The documents that no other file names as one to read."""
    names, named = [document.name for document in documents], set[str]()
    reads = ((name, found[1]) for name, text in texts.items() for found in _READS.finditer(text) if found[1])
    for name, said in islice(reads, MAX_INPUTS * (len(names) > 1)):
        whole = said.decode(errors="replace")
        named |= {_stem(part) for part in (whole, *whole.split()[:1])} - {_stem(name)}  # without braces a space ends it
    return [name for name in names if _stem(name) not in named] or names


def is_main(name: str) -> bool:
    """Overleaf's name for it."""
    return "/" not in name and _stem(name) == "main"


def project_of(members: Sequence[Member], depth: int, handouts: Handouts) -> Project:
    """An error names no path outside the submission, since the student reads it."""
    files = unwrapped(members)
    archives, documents = [file for file in files if file.is_archive], documents_among(files, handouts)
    if len(archives) == 1 and not documents:
        with inside(archives[0], depth) as inner:
            return project_of(inner, depth + 1, handouts)
    if len(files) == 1 and (files[0].is_text or files[0].refusal):
        text = files[0].read()
        return Project(files[0].name, {files[0].name: text}, has_pictures=_shows_picture(text))
    if not documents:
        if len(files) == 1:
            raise DocumentError(f"{files[0].name} is not read, since it is a {files[0].suffix} file: {_WANTED}")
        held = f", only {_listed([file.name for file in files])}" * bool(files)
        raise DocumentError(f"it holds no answer{held}: {_WANTED}")
    texts = texts_of(files, "the submission")
    candidates = heads(documents, texts)
    ranks = {name: (not is_main(name), b"\\documentclass" not in texts[name], name.count("/")) for name in candidates}
    best = min(ranks.values())
    main, *rivals = (name for name in candidates if ranks[name] == best)
    if rivals:
        raise DocumentError(f"any of {_listed([main, *rivals])} could be the answer: name one main.tex or main.md")
    others = [name for name in candidates if name != main] + [archive.name for archive in archives]
    has_pictures = any(file.suffix in _PICTURES for file in files)
    has_pictures = has_pictures or any(_shows_picture(texts[document.name]) for document in documents)
    return Project(main, texts, (*others, *_loose_pdfs(files, main, texts)), has_pictures)


def _shows_picture(text: bytes) -> bool:
    return any(found[1] for found in _SHOWS.finditer(text))


def _loose_pdfs(files: Sequence[Member], main: str, texts: Mapping[str, bytes]) -> Iterator[str]:
    """Those beside the main file that are neither made from it nor shown in it."""
    for file in (file for file in files[:100] if file.suffix in (".pdf", ".docx") and not file.parts[1:]):
        stem = PurePosixPath(file.name).stem
        if stem != PurePosixPath(main).stem and stem.encode(errors="replace") not in texts[main]:
            yield file.name


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)
