"""The search for counterexamples. Nothing here is trusted: a candidate counts once the kernel has evaluated it.

- `search` decides what to try next. Candidates come from the generator of `instances`, or are `models` from Z3.
- `trials` evaluates one. `descent` and `shrinking` move its cells, to break the claim and to simplify a fault.
- `laws` first has the means under named laws worked out.
- What the kernel confirms is a `finding`.
"""

from .finding import Finding
from .search import Search

__all__ = ["Finding", "Search"]
