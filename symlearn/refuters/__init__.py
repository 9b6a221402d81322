"""The search for counterexamples. Nothing here is trusted: a candidate counts once the kernel has evaluated it.

- `search` decides what to try next, from what `survey` reads off the hypotheses.
- A candidate is some definitions (`constructions`, `classes`) and a table of rational cells, which a `sketch` fills
  from `draws` as the evaluator reads them. `problems` and `models` propose whole candidates.
- `trials` evaluates one. `equations`, `descent` and `shrinking` move its cells: to meet the hypotheses, to break the
  claim, and to simplify a fault.
- `writing` makes it an instance for the kernel. What that confirms is a `finding`, which `wording` puts in words.
- `edits` guesses repairs of a refuted claim.
"""

from .edits import small_edits
from .finding import Finding
from .search import Search

__all__ = ["Finding", "Search", "small_edits"]
