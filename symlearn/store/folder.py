"""The cache folder, and the files in it. One that is missing, damaged or unwritable is passed over."""

import contextlib
import hashlib
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..kernel.errors import check_time

VARIABLE, OFF = "SYMLEARN_CACHE", "off"
MAX_BYTES, MAX_FILE_BYTES = 100_000_000, 20_000_000  # of a shelf, and of one file
_BLOCK = 4_096  # the least room that a file takes
_WRITES_BETWEEN_EVICTIONS = 200
_LONGEST_WAIT = 120  # seconds, for a process that may have been suspended
_OURS = re.compile(r"[0-9a-f]{64}(\..*\.part)?")
_writes: Counter[Path] = Counter()


def default_folder() -> Path | None:
    """The user's own, and never the project's: a student's files must not bring their verdicts with them."""
    if chosen := os.environ.get(VARIABLE):
        return None if chosen.lower() == OFF else Path(os.path.expanduser(chosen))
    usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    base = Path(usual or os.path.expanduser("~/.cache"))
    return base / "symlearn" if base.is_absolute() else None


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def stamp(files: Iterable[str]) -> str:
    """Changes when one of the files does."""
    stamps = []
    for name in sorted(files):
        with contextlib.suppress(OSError):
            status = os.stat(name)
            stamps.append((name, status.st_size, status.st_mtime_ns))
    return digest(stamps)


@cache
def version() -> str:
    """Changes with any file of the installed package, and with the libraries that steer a search."""
    files = [spec.origin for name in ("sympy", "flint", "z3") if (spec := find_spec(name)) and spec.origin]
    for folder, inner, names in os.walk(Path(__file__).parents[1]):
        inner[:] = [name for name in inner if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    return stamp(files)


class Shelf:
    """A folder of JSON files, each named by a digest and sealed with a checksum. The least recently used go first."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, name: str) -> Any:
        path = self.folder / name
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                seal, _, content = path.read_text(encoding="ascii").partition("\n")
                if seal == _seal(name, content):
                    with contextlib.suppress(OSError):
                        os.utime(path)
                    return json.loads(content)
        return None

    def put(self, name: str, value: object) -> None:
        """A reader sees the old file or the new, never a part."""
        content = json.dumps(value, separators=(",", ":"))
        with contextlib.suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            handle, part = tempfile.mkstemp(".part", f"{name}.", self.folder)
            try:
                with open(handle, "w", encoding="ascii") as file:
                    file.write(f"{_seal(name, content)}\n{content}")
                os.replace(part, self.folder / name)
            finally:
                Path(part).unlink(missing_ok=True)
            if _writes[self.folder] % _WRITES_BETWEEN_EVICTIONS == 0:
                self._evict()
            _writes[self.folder] += 1

    def _evict(self) -> None:
        files = []
        for entry in os.scandir(self.folder):
            with contextlib.suppress(OSError):
                if _OURS.fullmatch(entry.name):
                    files.append((entry.stat().st_mtime_ns, max(entry.stat().st_size, _BLOCK), entry.path))
        held = 0
        for _, size, path in sorted(files, reverse=True):
            if (held := held + size) > MAX_BYTES:
                with contextlib.suppress(OSError):
                    os.unlink(path)

    @contextlib.contextmanager
    def reserved(self, name: str) -> Iterator[None]:
        """Wait while another process works on this name. It only saves work, so without locks there is no wait."""
        place, deadline = int(name[:7], 16), time.monotonic() + _LONGEST_WAIT
        while not self._lock(place, True) and time.monotonic() < deadline:
            check_time()
            time.sleep(0.02)
        try:
            yield
        finally:
            self._lock(place, False)

    def _lock(self, place: int, wanted: bool) -> bool:
        """Take or release one byte of the lock file. False if another process has it."""
        if sys.platform != "win32" and (handle := _lock_file(self.folder)) is not None:
            import fcntl

            try:
                fcntl.lockf(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if wanted else fcntl.LOCK_UN, 1, place)
            except OSError as error:
                return not isinstance(error, BlockingIOError | PermissionError)
        return True


@cache
def _lock_file(folder: Path) -> int | None:
    """It stays open, since closing it anywhere would release all of this process's locks."""
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    return None


def _seal(name: str, content: str) -> str:
    return hashlib.sha256((name + content).encode()).hexdigest()
