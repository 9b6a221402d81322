"""Keeping a process that runs for days from growing.

Each cache in symlearn is bounded, but there are a hundred, and they would take hours to fill. No verdict depends on
what they hold. Terms are kept only while something refers to them.
"""

import gc
import sys


class Housekeeper:
    def __init__(self, growth: int) -> None:
        """`growth` is in blocks of memory, of which 10,000 come to about 1 MB."""
        self._growth = growth
        gc.freeze()  # what has been imported stays, and need not be looked through
        self.blocks = sys.getallocatedblocks()

    def tidy(self) -> None:
        """Empty the bounded caches, if the process has grown since the last time."""
        if sys.getallocatedblocks() < self.blocks + max(self._growth, self.blocks // 20):
            return
        for module in [module for name, module in [*sys.modules.items()] if name.startswith("symlearn.")]:
            for value in [*vars(module).values()]:
                if hasattr(type(value), "cache_clear") and value.cache_info().maxsize:
                    value.cache_clear()
        gc.collect()
        self.blocks = sys.getallocatedblocks()
