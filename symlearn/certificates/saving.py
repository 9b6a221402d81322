"""Saving the proof of a verdict, a derivation or a theorem."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..render import files
from .envelope import Contents, read, sealed, unsealed
from .errors import CertificateError, InvalidProof, expect
from .writing import tabulated

_STALE = "certifies an earlier proof"


def exportable(result: object) -> bool:
    from ..checking.derivation import Derivation
    from ..checking.theorem import Result
    from ..checking.verdict import Verdict

    return isinstance(result, Verdict | Derivation | Result)


def certificate(result: Any, name: str = "") -> bytes:
    """The file for a proved result. It is replayed first, so that none is written which cannot be read."""
    from ..checking.inner import decision_of
    from .replay import replay

    expect(exportable(result), f"a certificate is of a verdict, derivation or theorem, not a {type(result).__name__}")
    name = name or getattr(result, "name", "")
    if not result:
        said = "only follows from what is taken on trust" if result.status == "follows" else f"is {result.status}"
        raise InvalidProof(f"only what is proved has a certificate, and {name or 'this'} {said}")
    decisions = [decision_of(part) for part in getattr(result, "parts", [result])]
    raw = sealed(tabulated(name, [(d.statement, d.proof) for d in decisions if d.statement and d.proof]))
    replay(unsealed(raw))
    return raw


def save_certificate(result: object, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Write the proof of a `Verdict`, `Derivation` or theorem as JSON, with the proofs of all that it cites.

    A file that symlearn did not write is replaced only with `force`. A copy of it is kept, as of one that was edited.
    If the result is not proved, this raises `CertificateError`, and sets aside an earlier certificate at the path as
    `NAME.json.1.bak`, which can still be verified.
    """
    expect(isinstance(path, str | os.PathLike), f"give the path of the file to write, not a {type(path).__name__}")
    certify(result, Path(path), force=force)


def certify(result: object, path: Path, name: str = "", *, force: bool = False) -> None:
    try:
        raw = certificate(result, name)
    except InvalidProof:
        if _stored(path):
            files.set_aside(path, _STALE)
        raise
    files.save({path: raw}, force=force)


def renew(folder: Path, theorems: Mapping[str, object]) -> list[Path]:
    """Set aside the folder's certificates of other proofs of these theorems. Those still proved get new ones."""
    renewed = []
    for path in sorted(folder.glob("*.json")):
        if (stored := _stored(path)) is None or stored["name"] not in theorems:
            continue
        try:
            raw = certificate(theorems[stored["name"]], stored["name"])
        except CertificateError:
            files.set_aside(path, _STALE)
            continue
        if unsealed(raw) != stored:
            files.set_aside(path, _STALE)
            files.save({path: raw})
            renewed.append(path)
    return renewed


def _stored(path: Path) -> Contents | None:
    """None unless it is a certificate that `verify` would read."""
    try:
        return unsealed(read(path)) if path.is_file() else None
    except CertificateError:
        return None
