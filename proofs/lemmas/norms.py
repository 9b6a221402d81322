"""The triangle inequality, for sums and means of vectors; and the 1-norm and the ∞-norm."""

from sympy import Sum

from symlearn import Derivation, Dot, E, Integrable, MatrixSum, Norm, Norm1, NormInf, RandomMatrix, VectorSequence, lemma

from .letters import d, each, i, m, p, q, total, u, v

TITLE = "the triangle inequality"
r, V = VectorSequence("r", m), RandomMatrix("V", m, d)


@lemma(MatrixSum(r[i], each), Norm(v), title=TITLE, routine=True)
def length_of_a_sum() -> Derivation:
    whole, lengths = MatrixSum(r[i], each), total(Norm(r[i]))
    square = Derivation(Norm(whole) ** 2).eq(total(Dot(whole, r[i]))).le(total(Norm(whole) * Norm(r[i])))
    return Derivation(Norm(whole)).le(lengths, using=square)


@lemma(E(V), Norm(v), title=TITLE, routine=True)
def length_of_a_mean() -> Derivation:
    along = Derivation(Dot(u, E(V)), Integrable(Norm(V))).eq(E(Dot(u, V))).le(E(Norm(u) * Norm(V)))
    return Derivation(Norm(E(V))).le(E(Norm(V)), using=along.at(u=E(V)))


@lemma(Norm1(p), NormInf(q), title="Hölder's inequality")
def hoelder() -> Derivation:
    sizes = Sum(abs(p[i, 0]) * abs(q[i, 0]), (i, 0, d - 1))
    return Derivation(abs(Dot(p, q))).eq(abs(Sum(p[i, 0] * q[i, 0], (i, 0, d - 1)))).le(sizes).le(Norm1(p) * NormInf(q))
