"""The mean size of a variable is at most its root mean square."""

from sympy import sqrt

from symlearn import Derivation, E, Norm, lemma

from .cauchy_schwarz import TITLE, mean_size
from .norms import V


@lemma(E(Norm(V)), title=TITLE)
def mean_length() -> Derivation:
    return Derivation(E(Norm(V))).le(sqrt(E(Norm(V) ** 2)), using=mean_size.at(X=Norm(V)))
