"""The mean size of a variable is at most its root mean square."""

from sympy import sqrt

from symlearn import Derivation, E, MatrixSum, Norm, RandomSequence, lemma

from .cauchy_schwarz import TITLE, mean_size
from .letters import each, i, m, total
from .norms import V

U, W = RandomSequence("U"), RandomSequence("W", m)


@lemma(E(Norm(V)), title=TITLE)
def mean_length() -> Derivation:
    return Derivation(E(Norm(V))).le(sqrt(E(Norm(V) ** 2)), using=mean_size.at(X=Norm(V)))


@lemma(E(Norm(MatrixSum(W[i], each))), title=TITLE, routine=True)
def mean_length_of_a_sum() -> Derivation:
    """A sum of independent terms has a second moment that is worked out at once, so this is tried early."""
    length = Norm(MatrixSum(W[i], each))
    return Derivation(E(length)).le(sqrt(E(length**2)), using=mean_size.at(X=length))


@lemma(E(abs(total(U[i]))), title=TITLE, routine=True)
def mean_size_of_a_sum() -> Derivation:
    return Derivation(E(abs(total(U[i])))).le(sqrt(E(total(U[i]) ** 2)), using=mean_size.at(X=total(U[i])))
