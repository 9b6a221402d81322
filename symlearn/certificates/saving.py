"""Saving the proof of a verdict, a derivation or a theorem."""

import os
from pathlib import Path
from typing import Any

from ..render.files import save
from .envelope import sealed, unsealed
from .errors import InvalidProof, expect
from .writing import tabulated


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
        raise InvalidProof(f"only what is proved has a certificate, and {name or 'this'} is {result.status}")
    decisions = [decision_of(part) for part in getattr(result, "parts", [result])]
    raw = sealed(tabulated(name, [(d.statement, d.proof) for d in decisions if d.statement and d.proof]))
    replay(unsealed(raw))
    return raw


def save_certificate(result: object, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Write the whole proof of a proved Verdict, Derivation or theorem as JSON, for `symlearn verify`.

    A file that symlearn did not write is replaced only with `force`.
    """
    expect(isinstance(path, str | os.PathLike), f"give the path of the file to write, not a {type(path).__name__}")
    save({Path(path): certificate(result)}, force=force)
