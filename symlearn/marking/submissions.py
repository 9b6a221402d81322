"""From the paths that were given to one submission for each student."""

from __future__ import annotations

import contextlib
import os
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby
from pathlib import Path, PurePosixPath

from ..parsing.errors import DocumentError
from ..parsing.source.archives import MAX_DEPTH, MAX_INNER_BYTES, MAX_TEXT_BYTES, Member, is_litter, texts_of
from ..parsing.source.files import MAX_BYTES, SUFFIXES
from .projects import Handouts, Submission, documents_among, heads, inside, is_handout, is_main, unwrapped

MAX_SUBMISSIONS, MAX_TEXT_MEGABYTES, MAX_ZIP_MEGABYTES = 2_000, 200, 2_000  # in one archive
_MOODLE = re.compile(r"(?P<student>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<name>.*)", re.DOTALL)
_CANVAS = re.compile(r"(?P<student>[^\W\d_]+(?:-[^\W\d_]+)*)_(?:LATE_)?(?P<number>\d{3,})_\d{4,}_(?P<name>.+)")
_GRADESCOPE, _ROSTER = re.compile(r"submission_\d+"), "submission_metadata.yml"
_PRODUCT = re.compile(r"\.(?:pdf|dvi|log|aux|out|toc|bbl|blg|fls|fdb_latexmk|synctex\.gz|tex~)\Z", re.IGNORECASE)


class Holds(Enum):
    """What a folder or a zip is taken to hold."""

    ONE = auto()
    LIKELY_ONE = auto()  # unless it has several documents, and none is the main one
    LIKELY_MANY = auto()  # unless it has a main.tex that reads every other document
    MANY = auto()


def _on_disk(path: Path, parts: tuple[str, ...]) -> Member:
    try:
        status = path.lstat()
    except OSError as error:
        return Member(parts, refusal=f"cannot be read: {error.strerror}")
    if stat.S_ISLNK(status.st_mode):
        return Member(parts, refusal="is a link, which is not followed")
    if stat.S_ISDIR(status.st_mode):
        return Member(parts, is_folder=True)
    refusal = "is not a regular file" * (not stat.S_ISREG(status.st_mode))
    return Member(parts, status.st_size, lambda: path.open("rb"), refusal)


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


@dataclass
class Pile:
    """It keeps open the archives that its submissions lie in."""

    handouts: Handouts
    ours: Collection[Path]  # the problem, and the folders and files that marking writes; resolved
    stack: contextlib.ExitStack
    notes: list[str] = field(default_factory=list)  # for the marker, on how the paths were taken

    def submissions(self, paths: Sequence[str], holds: Holds | None = None) -> list[Submission]:
        """One folder or zip is likely the class's, and of several each is likely a student's."""
        if missing := [path for path in paths if not os.path.lexists(path)]:
            raise DocumentError(f"cannot read {missing[0]}: there is no such file or folder")
        given = {os.path.abspath(path): path for path in paths}
        chosen = [path for path in given.values() if not self._is_ours(Path(path), is_alone=len(given) == 1)]
        holds = holds or (Holds.LIKELY_MANY if len(chosen) == 1 else Holds.LIKELY_ONE)
        found: list[Submission] = []
        for path in chosen:
            try:
                found += self._given(path, holds, is_alone=len(chosen) == 1)
            except DocumentError:
                if len(chosen) == 1:
                    raise
                found += self._given(path, Holds.ONE, is_alone=False)  # whose row will tell why
        if not found:
            raise DocumentError(f"there is no submission in {', '.join(paths)}")
        return _without_products(found)

    def _is_ours(self, path: Path, *, is_alone: bool = False) -> bool:
        return not (path.is_symlink() or is_alone and path.is_dir()) and path.resolve() in self.ours

    def _given(self, shown: str, holds: Holds, *, is_alone: bool) -> list[Submission]:
        path = Path(os.path.abspath(shown))
        # Among others, a link may be a student's, which the shell has named.
        top = _on_disk(path.resolve() if is_alone and path.is_dir() else path, (path.name,))
        if top.is_folder:
            return self._divided(Submission(shown, path.name, tuple(self._walk(path))), holds, is_zip=False)
        whole = _named(Submission(shown, _stem(path.name), (top,)))
        return self._divided(whole, holds, is_zip=True) if top.is_archive else [whole]

    def _walk(self, folder: Path, parts: tuple[str, ...] = ()) -> Iterator[Member]:
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            yield Member(parts or (folder.name,), refusal=f"cannot be read: {error.strerror}")
            return
        for name in (name for name in names if not is_litter([name]) and not self._is_ours(folder / name)):
            yield (member := _on_disk(folder / name, (*parts, name)))
            if member.is_folder and len(parts) < MAX_DEPTH:
                yield from self._walk(folder / name, member.parts)

    def _divided(self, whole: Submission, holds: Holds, *, is_zip: bool) -> list[Submission]:
        """A folder or a zip, as the submissions that it holds."""
        if holds is Holds.ONE:
            return [whole]
        members, depth = list(whole.members), whole.depth + is_zip
        with contextlib.ExitStack() as stack:
            if is_zip:
                members = stack.enter_context(inside(members[0], whole.depth))
            if holds is not Holds.MANY and self._is_project(whole, members, holds, may_be_wrapped=depth > 0):
                return [whole]
            self.stack.push(stack.pop_all())
        entries = list(self._entries(whole.file, members, depth))
        if len(entries) == 1 and not _is_exported(entries[0][0].file):
            entry, is_folder = entries[0]
            if is_folder or entry.members[0].is_archive:  # it may only wrap the class's
                inner = Holds.LIKELY_MANY if is_folder and depth else Holds.LIKELY_ONE
                return self._divided(entry, inner, is_zip=not is_folder) or [entry]
        found = _by_student(entries)
        if depth:
            _require_small(found, whole.file)
        return found or [whole] * (holds is Holds.LIKELY_ONE)

    def _is_project(self, whole: Submission, members: Sequence[Member], holds: Holds, *, may_be_wrapped: bool) -> bool:
        """In a class's folder, a file that reads the rest may be a student's who is copying."""
        if any(_is_exported(part) for member in members for part in member.parts[:2]):
            return False
        is_likely = holds is Holds.LIKELY_ONE
        files = unwrapped(members) if is_likely or may_be_wrapped else [m for m in members if not m.is_folder]
        documents = documents_among(files, self.handouts)
        try:
            tops = heads(documents, texts_of(documents, whole.file)) + [file.name for file in files if file.is_archive]
        except DocumentError:
            return is_likely and (len(documents) == 1 or any(is_main(each.name) for each in documents))
        if is_likely:
            if len(tops) > 1 and not any(map(is_main, tops)):
                self.notes.append(f"{whole.file} is taken to hold several students' work; if it is one's, give --one")
                return False
            return True
        if len(tops) == 1 and is_main(tops[0]):
            self.notes.append(f"{whole.file} is taken as one student's project; if it holds a class's, give --many")
            return True
        if len(tops) == 1 < len(documents):
            self.notes.append(f"each file in {whole.file} is marked alone; if it is one student's project, give --one")
        return False

    def _entries(self, shown: str, members: Sequence[Member], depth: int) -> Iterator[tuple[Submission, bool]]:
        """Each thing at the top, and whether it is a folder."""
        for name, group in groupby(members, lambda member: member.parts[0]):
            own, path = list(group), os.path.join(shown, name)
            files = [m for m in own if name == ".." or not (m.is_folder or m.parts[1:])]
            for file in files:
                if name == _ROSTER or is_handout(file, self.handouts):
                    self.notes.append(f"{path} is not a submission")
                else:
                    alone = replace(file, parts=file.parts[-1:])
                    yield Submission(os.path.join(shown, file.name), _stem(file.name), (alone,), depth), False
            if len(files) < len(own):
                yield Submission(path, name, tuple(m.within() for m in own if m.parts[1:]), depth), True


def _require_small(found: Sequence[Submission], name: str) -> None:
    """What is past a limit of its own will not be unpacked, and does not count against the others."""
    texts = [sum(m.size for m in each.members if m.is_text and m.size <= MAX_BYTES) for each in found]
    zips = [m.size for each in found for m in each.members if m.is_archive and m.size <= MAX_INNER_BYTES]
    for amount, limit, what in (
        (len(found), MAX_SUBMISSIONS, "submissions"),
        (sum(size for size in texts if size <= MAX_TEXT_BYTES) / 1e6, MAX_TEXT_MEGABYTES, "MB of text"),
        (sum(zips) / 1e6, MAX_ZIP_MEGABYTES, "MB of zips"),
    ):
        if amount > limit:
            raise DocumentError(f"{name} holds more than {limit:,} {what}, the limit for an archive: unzip it first")


def _is_exported(path: str) -> bool:
    """Whether a learning platform gave it this name, for one student."""
    return any(form.fullmatch(Path(path).name) for form in (_MOODLE, _CANVAS, _GRADESCOPE))


def _named(entry: Submission, forms: Sequence[re.Pattern[str]] = (_MOODLE,)) -> Submission:
    found = next(filter(None, (form.fullmatch(Path(entry.file).name) for form in forms)), None)
    return replace(entry, student=found["student"], identifier=found["number"]) if found else entry


def _by_student(entries: Sequence[tuple[Submission, bool]]) -> list[Submission]:
    """Moodle and Canvas put the student's name before that of each file, and may give a student several."""
    students = {found["student"] for entry, _ in entries if (found := _CANVAS.fullmatch(Path(entry.file).name))}
    forms = (_MOODLE, _CANVAS) if len(students) > 1 else (_MOODLE,)  # hw_2026_1001_ann.tex is not Canvas's
    groups: dict[object, list[Submission]] = {}
    for place, (entry, is_folder) in enumerate(entries):
        entry = _named(entry, forms)
        if entry.identifier and not is_folder:
            own = next(filter(None, (form.fullmatch(Path(entry.file).name) for form in forms)))["name"]
            entry = replace(entry, members=(replace(entry.members[0], parts=(own.lstrip(".") or "answer",)),))
        groups.setdefault((entry.student, entry.identifier) if entry.identifier else place, []).append(entry)
    return [_joined(group) for group in groups.values()]


def _without_products(found: Sequence[Submission]) -> list[Submission]:
    """Beside ann.tex, ann.pdf and ann.log are not other students."""
    sources = {path.with_suffix("") for each in found if (path := Path(each.file)).suffix.lower() in SUFFIXES}

    def is_product(each: Submission) -> bool:
        stem, count = _PRODUCT.subn("", each.file)
        return bool(count) and Path(stem) in sources and len(each.members) == 1 and not each.members[0].is_text

    return [each for each in found if not is_product(each)]


def _joined(group: Sequence[Submission]) -> Submission:
    """It goes by the name of a file that can be read."""
    first = min(group, key=lambda entry: not documents_among(entry.members, ()))
    return replace(first, members=tuple(member for entry in group for member in entry.members))
