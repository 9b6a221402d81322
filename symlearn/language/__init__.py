"""The language: inert SymPy nodes, and the converter to and from the kernel's terms.

The names are loaded on first use, so that `roles`, `errors` and `dependence` can be imported without SymPy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if find_spec(f"{__name__}.{name}"):  # `from . import roles` asks here first
            raise AttributeError(name)
        globals()[name] = getattr(import_module(f"{__name__}.public"), name)
        return globals()[name]
