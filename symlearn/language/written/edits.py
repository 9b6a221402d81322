"""Whether a file still has the source of the code that is running."""

import contextlib
import os
import time
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

_LOADED = time.time()


def is_edited(code: CodeType, names: Mapping[str, Any]) -> bool:
    """Only a file that changed after this module was loaded is compared, since import hooks may alter the code."""
    try:
        changed = os.path.getmtime(code.co_filename)
    except (OSError, ValueError):
        return False
    is_rewritten = "@pytest_ar" in names or ("get_ipython" in names and names.get("__file__") != code.co_filename)
    return changed > _LOADED and not is_rewritten and code not in _compiled(code.co_filename, changed)


@lru_cache(maxsize=64)
def _compiled(path: str, changed: float) -> frozenset[CodeType]:
    with contextlib.suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return frozenset(_nested(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)))
    return frozenset()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    yield from (inner for part in code.co_consts if isinstance(part, CodeType) for inner in _nested(part))
