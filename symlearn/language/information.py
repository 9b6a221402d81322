"""Distributions on a finite set, their entropy, and the divergence of one from another."""

import sympy as sp

from .binders import ForAll
from .definitions import standard
from .errors import InvalidExpression
from .kinds import Expression, kind_of, tag
from .node import expression

i = sp.Symbol("i", integer=True)


def _information(p: Expression, ratio: Expression) -> Expression:
    """A point of probability 0 adds nothing."""
    return sp.Piecewise((0, sp.Eq(p, 0)), (p * sp.log(ratio), True))


@standard(latex=r"\mathrm{KL}(#p \| #q)")
def divergence_of_vectors(p: Expression, q: Expression) -> Expression:
    return sp.Sum(_information(p[i, 0], p[i, 0] / q[i, 0]), (i, 0, p.shape[0] - 1))


@standard(latex=r"\mathrm{KL}_{#n}(#p \| #q)")
def divergence_of_sequences(p: Expression, q: Expression, n: Expression) -> Expression:
    return sp.Sum(_information(p[i], p[i] / q[i]), (i, 1, n))


@standard(latex=r"\mathrm{H}(#p)")
def entropy_of_a_vector(p: Expression) -> Expression:
    return -sp.Sum(_information(p[i, 0], p[i, 0]), (i, 0, p.shape[0] - 1))


@standard(latex=r"\mathrm{H}_{#n}(#p)")
def entropy_of_a_sequence(p: Expression, n: Expression) -> Expression:
    return -sp.Sum(_information(p[i], p[i]), (i, 1, n))


@standard(words="#p is a distribution")
def vector_distribution(p: Expression) -> Expression:
    each = (i, 0, p.shape[0] - 1)
    return ForAll(p[i, 0] >= 0, each) & sp.Eq(sp.Sum(p[i, 0], each), 1)


@standard(words="#p is a positive distribution")
def positive_vector_distribution(p: Expression) -> Expression:
    each = (i, 0, p.shape[0] - 1)
    return ForAll(p[i, 0] > 0, each) & sp.Eq(sp.Sum(p[i, 0], each), 1)


@standard(words="#p is a distribution on #n points")
def distribution(p: Expression, n: Expression) -> Expression:
    return ForAll(p[i] >= 0, (i, 1, n)) & sp.Eq(sp.Sum(p[i], (i, 1, n)), 1)


@standard(words="#p is a positive distribution on #n points")
def positive_distribution(p: Expression, n: Expression) -> Expression:
    return ForAll(p[i] > 0, (i, 1, n)) & sp.Eq(sp.Sum(p[i], (i, 1, n)), 1)


def _are_vectors(name: str, n: object, *weights: object) -> bool:
    """Whether they are columns of one size. Sequences need the number of points instead."""
    kinds = {kind_of(expression(p)) if getattr(p, "is_Matrix", False) else None for p in weights}
    if kinds == {None} and n is not None:
        return False
    if n is None and len(kinds) == 1 and all(kind and tag(kind) == "matrix" and kind[2] == 1 for kind in kinds):
        return True
    raise InvalidExpression(
        f"{name} takes column vectors of one size, or sequences and the number of points, "
        f"but got {', '.join(str(part) for part in (*weights, n) if part is not None)}"
    )


def KL(p: object, q: object, n: object = None) -> Expression:
    """The divergence Σ pᵢ log(pᵢ/qᵢ), with p and q as for `IsDistribution`, which it does not assume.

    A term with pᵢ = 0 is 0. It has no value if some pᵢ > 0 has qᵢ = 0.
    """
    return divergence_of_vectors(p, q) if _are_vectors("KL", n, p, q) else divergence_of_sequences(p, q, n)


def Entropy(p: object, n: object = None) -> Expression:
    """The entropy −Σ pᵢ log pᵢ, with p as for `IsDistribution`, which it does not assume. A term with pᵢ = 0 is 0."""
    return entropy_of_a_vector(p) if _are_vectors("Entropy", n, p) else entropy_of_a_sequence(p, n)


def IsDistribution(p: object, n: object = None, *, positive: bool = False) -> Expression:
    """The condition that p₁, …, pₙ are nonnegative and sum to 1. With `positive`, none of them is 0.

    p is a sequence or a Python function of the index. For a column vector, leave out `n`. To speak of every
    distribution, write `ForAll(Implies(IsDistribution(q, n), claim), q)`; a simulation then tries the uniform one,
    those at and near single points, and a few others.
    """
    if _are_vectors("IsDistribution", n, p):
        return (positive_vector_distribution if positive else vector_distribution)(p)
    return (positive_distribution if positive else distribution)(p, n)
