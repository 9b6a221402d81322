"""Checked derivations in learning theory.

The public names are in `api`, which is loaded on first use, so that replaying a certificate needs no SymPy.
"""

import importlib.util
from typing import TYPE_CHECKING

from . import theories as theories  # so that no term or rule depends on what else was imported

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from . import kernel` asks here first, and must not load the rest.
        is_module = name.isidentifier() and importlib.util.find_spec(f".{name}", __name__)
        if name != "__all__" and (is_module or name.startswith("_") or name not in __dir__()):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(importlib.import_module(".api", __name__), name))

    def __dir__() -> list[str]:
        return list(importlib.import_module(".api", __name__).__all__)
