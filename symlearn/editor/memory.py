"""Keeping a process that runs for days from growing.

Each cache in symlearn is bounded, but there are a hundred, and they would take hours to fill. No verdict depends on
what they hold. Terms are kept only while something refers to them.
"""

import gc
import sys

_GROWTH = 200_000  # blocks of memory, which come to about 20 MB


class Housekeeper:
    def __init__(self) -> None:
        gc.freeze()  # what has been imported stays, and need not be looked through
        self.blocks = sys.getallocatedblocks()

    def tidy(self) -> None:
        """Empty the bounded caches, if the process has grown since the last time."""
        if sys.getallocatedblocks() < self.blocks + max(_GROWTH, self.blocks // 8):
            return
        for module in [module for name, module in [*sys.modules.items()] if name.startswith("symlearn.")]:
            for value in [*vars(module).values()]:
                if hasattr(type(value), "cache_clear") and value.cache_info().maxsize:
                    value.cache_clear()
        gc.collect()
        self.blocks = sys.getallocatedblocks()
