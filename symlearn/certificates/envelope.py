"""The JSON round a proof: its format, version and checksum. docs/certificates.md describes each field."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ..render.signatures import SIGNATURE
from .errors import CertificateError, expect

FORMAT, VERSION = "symlearn-certificate", 1
MAX_BYTES = 20_000_000
_FIELDS = {"name": str, "statements": list, "terms": list, "steps": list}

Contents = dict[str, Any]


def _checksum(contents: Contents) -> str:
    return hashlib.sha256(json.dumps(contents, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def sealed(contents: Contents) -> bytes:
    """The file, with a line for each row of a table."""

    def spelled(value: Any) -> str:
        if isinstance(value, list):
            return "[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in value) + "\n]"
        return json.dumps(value)

    whole = {"format": FORMAT, "version": VERSION, "note": SIGNATURE, "sha256": _checksum(contents), **contents}
    return ("{\n" + ",\n".join(f'"{key}": {spelled(value)}' for key, value in whole.items()) + "\n}\n").encode()


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CertificateError(f"it cannot be read: {error.strerror}") from error


def unsealed(raw: bytes) -> Contents:
    expect(len(raw) <= MAX_BYTES, f"a certificate has at most {MAX_BYTES:,} bytes")
    try:
        whole = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"it is cut short, damaged or no JSON at all ({error}); get another copy") from None
    expect(type(whole) is dict and whole.get("format") == FORMAT, "it is no certificate; `symlearn certify` makes one")
    version = whole.get("version")
    expect(type(version) is int and version >= 1, "its version must be a positive integer")
    expect(version <= VERSION, f"its format is version {version}, and this release reads up to {VERSION}; upgrade")
    for field, kind in _FIELDS.items():
        expect(type(whole.get(field)) is kind, f"its field {field!r} is missing, or is no {kind.__name__}")
    contents = {field: whole[field] for field in _FIELDS}
    expect(whole.get("sha256") == _checksum(contents), "it was changed after it was written; get another copy")
    return contents
