"""Exact evaluation of a statement at an instance. `refuted`, `undefined` and `tested` rest on this alone.

Whatever is returned is certain; anything else raises one of the two `signals`. From the bottom up:

- Values: `reals` (equal by `identities`), `asymptotics` in a small ε, `matrices`, and `sweeps` along a line.
- `machine` walks a term at an `instance`, and looks up a rule for each operator.
- The rules: `algebra`, `equality`, `scalars`, `calculus`, `probability`, and `ranges` for quantifiers and extrema,
  which over sets of functions are first restated by `families` or `pointwise`.
- `integrals` has rules too. It reads an integrand along a stretch by `integrands`, and on a tail by `growth`.
- `judgement` rules on a whole statement. A hypothesis that it cannot evaluate goes to a prover, by `specialising`.

The main constructs are decided as follows:

- Arithmetic: exact rationals. Otherwise Arb, at 53, 256 and 4,096 bits. Two irrational numbers are equal if a normal
  form for roots, exp and log cancels.
- Matrices: elimination, for rank, determinant, inverse, pseudoinverse and definiteness. The operator norm needs
  rational entries. At most 64 rows and columns.
- Expectations, conditional or not: a sum over the atoms that are read. A long sum of independent rational terms is
  convolved, so n can be in the hundreds.
- Independence, identical laws: checked on the joint law. Mutual independence holds only by construction.
- Derivatives, gradients: power series from each side; for a function other than exp, log, sin and cos, from its
  definition or its slope. A kink needs one-sided slopes that differ or are infinite. A gradient has a value only if no
  comparison inside is tied; ‖r‖² counts as a polynomial.
- Limits: series in powers, logs and exponentials of the variable. Even and odd integers are taken separately.
- Integrals: exact for piecewise polynomials, such as tail probabilities, also up to ∞. Otherwise an enclosure, by
  Taylor's theorem on slices and by bounds on the growth at an infinite or singular end. Those bounds also show
  divergence. An enclosure can refute an equation, but never confirms one.
- Infinite sums: Σ p(i) rⁱ and Σ p(i) rⁱ/i!, for a polynomial p. Otherwise an enclosure, from the first terms and a
  bound on the rest.
- ∀, ∃, inf, sup: over an integer range or a listed class. Over the reals (∀ and ∃ also over the integers), if there are
  finitely many polynomial pieces. ∀ and ∃ over vectors or functions that are only looked up in tables, and over vectors
  of one entry.
- The Bayes risk: separately at each value of the input, if the loss is piecewise polynomial in the prediction.
- Linear, norm-bounded, threshold and polynomial classes: a function is a member if it is written as one. Quantifiers
  and infima run along the parameter, if that is one number.
- The Bayes predictor: its risk is compared with the Bayes risk.
- Conditioning on a sample: as on the tuple of its examples.
- Any other hypothesis, such as that f is convex or X sub-Gaussian: by a proof, after the instance is written into it
  and each expectation is made a finite sum.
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
