"""The value of any term, on NumPy arrays.

`scope` walks a term, and applies the `@rule` of each operator. An operator without one is evaluated by its definition.
The files that are imported below hold the rules. They compute with `arithmetic` (floats, or mpmath), `laws` (the
probability space), `functions` (values for function variables), `search` (the points that a binder tries),
`minimisers`, `cuts` and `differential`.
"""

# ruff: noqa: F401
from . import (
    calculus,
    continuity,
    independence,
    lists,
    matrices,
    optima,
    optimisers,
    probability,
    quantifiers,
    records,
    recursion,
    scalars,
    sets,
    spectra,
    stable,
    sums,
)
