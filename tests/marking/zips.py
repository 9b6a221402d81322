"""Folders and archives made for a test."""

import io
import warnings
import zipfile
from pathlib import Path


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """From a dict, or from pairs where a name comes twice."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return packed.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


def patched(archive, offset, value):
    """With a field of the last entry in its directory overwritten."""
    at = archive.rindex(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


def claiming(size, archive):
    return patched(archive, 24, size.to_bytes(4, "little"))


def encrypted(archive):
    return patched(archive, 8, b"\x01")


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
