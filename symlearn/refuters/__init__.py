"""The search for counterexamples. Nothing here is trusted: a candidate counts once the kernel has evaluated it."""

from .finding import Finding
from .search import Search

__all__ = ["Finding", "Search"]
