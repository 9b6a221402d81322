"""The search for counterexamples. Nothing here is trusted: a candidate counts once the kernel has evaluated it."""

from .edits import small_edits
from .finding import Finding
from .search import Search
from .wording import describe

__all__ = ["Finding", "Search", "describe", "small_edits"]
