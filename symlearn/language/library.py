"""symlearn's own definitions, for code that has terms and no SymPy expressions.

A file that has a `standard` definition is imported here.
"""

from ..kernel.binding import fresh, substitute
from ..kernel.terms import Term, variable
from . import (  # noqa: F401
    information,  # noqa: F401
    jacobians,
    minimisers,
    norms,
    regularity,
    samples,
    shattering,
    stability,
)
from .definitions import LIBRARY, Definition
from .translator import Translator


def standard_term(name: str, *arguments: Term) -> Term:
    """The definition of this name at the arguments. Raises a SymlearnError if it does not take such."""
    return defined_term(LIBRARY[name], *arguments)


def defined_term(definition: Definition, *arguments: Term) -> Term:
    names = [variable(fresh(a.sort).data[0], a.sort, random=a.random) for a in arguments]
    translator = Translator()
    use = translator.term(definition(*map(translator.sympy, names)))
    return substitute(use, dict(zip(names, arguments, strict=True)))
