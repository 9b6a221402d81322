"""The mathematics that is taken as given. It is trusted, as the kernel is.

Each theory declares its operators, one record each, and then its axioms, as rules. `linearity` serves several.
"""

from ..kernel import recursion, spaces  # noqa: F401
from . import (  # noqa: F401
    calculus,
    enclosures,
    extrema,
    functions,
    integrals,
    lists,
    matrices,
    minimisers,
    probability,
    sets,
    signs,
    spectra,
    sums,
)
