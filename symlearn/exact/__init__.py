"""Exact evaluation of a statement at an instance. `refuted`, `undefined` and `tested` rest on this alone.

Whatever is returned is certain; anything else raises one of the two `signals`. From the bottom up:

- Values: `reals` (equal by `identities`), `asymptotics` in a small ε, `matrices`, and `sweeps` along a line.
- `machine` walks a term at an `instance`, and looks up a rule for each operator.
- The rules: `algebra`, `equality`, `scalars`, `calculus`, `probability`, and `ranges` for quantifiers and extrema,
  which over sets of functions are first restated by `families` or `pointwise`.
- `integrals` has rules too. It reads an integrand along a stretch by `integrands`, and on a tail by `growth`.
- `judgement` rules on a whole statement. A hypothesis that it cannot evaluate goes to a prover, by `specialising`.
"""

from . import (  # noqa: F401
    algebra,
    calculus,
    continuity,
    equality,
    integrals,
    lists,
    minimisers,
    probability,
    ranges,
    recursion,
    scalars,
    sets,
    spectra,
)
from .instance import Instance, Law
from .judgement import Judgement, Prover, Ruling, exposed, judge

__all__ = ["Instance", "Judgement", "Law", "Prover", "Ruling", "exposed", "judge"]
