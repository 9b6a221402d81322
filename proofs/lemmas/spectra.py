"""Eigenvalues, and the order of semidefinite matrices."""

from sympy import (
    Determinant,
    FunctionMatrix,
    HadamardProduct,
    Identity,
    KroneckerDelta,
    Lambda,
    MatrixSymbol,
    Max,
    Q,
    Trace,
    log,
)

from symlearn import (
    Derivation,
    Dot,
    MatrixRoot,
    MaxEigenvalue,
    MinEigenvalue,
    Norm,
    OpNorm,
    PositiveSemidefinite,
    lemma,
)

from .letters import A, c, d, i, k, p

B, M = MatrixSymbol("B", d, d), MatrixSymbol("M", d, d)
RAYLEIGH, ORDER = "the Rayleigh quotient", "the semidefinite order"


@lemma(MaxEigenvalue(A), Norm(p), title=RAYLEIGH)
def below_the_largest_eigenvalue() -> Derivation:
    return Derivation(Dot(p, A * p), Q.symmetric(A)).le(MaxEigenvalue(A) * Norm(p) ** 2)


@lemma(MinEigenvalue(A), Norm(p), title=RAYLEIGH)
def above_the_smallest_eigenvalue() -> Derivation:
    return Derivation(Dot(p, A * p), Q.symmetric(A)).ge(MinEigenvalue(A) * Norm(p) ** 2)


@lemma(OpNorm(A) <= c, title="the spectral theorem")
def norm_between_two_bounds() -> Derivation:
    given = [PositiveSemidefinite(c * Identity(d) - A), PositiveSemidefinite(c * Identity(d) + A)]
    return Derivation(OpNorm(A), given).le(c)


@lemma(OpNorm(A), MaxEigenvalue(A), title="the spectral theorem")
def norm_of_a_symmetric_matrix() -> Derivation:
    given, size = Q.symmetric(A), Max(MaxEigenvalue(A), -MinEigenvalue(A))
    between = [Derivation(PositiveSemidefinite(c * Identity(d) + s * A), [given, c >= size]).holds() for s in (-1, 1)]
    upper = Derivation(OpNorm(A), [given, c >= size]).le(c, using=[norm_between_two_bounds.at(A=A, c=c), *between])
    return Derivation(OpNorm(A), given).eq(size, using=[upper.at(c=size), Derivation(OpNorm(A), given).ge(size)])


@lemma(Trace(B), PositiveSemidefinite(A), title=ORDER)
def trace_of_a_semidefinite_matrix() -> Derivation:
    return Derivation(Trace(A), PositiveSemidefinite(A)).ge(0)


@lemma(Trace(A**-1), Trace(B**-1), title=ORDER)
def traces_of_ordered_inverses() -> Derivation:
    given, gap = [Q.positive_definite(A), PositiveSemidefinite(B - A)], A**-1 - B**-1
    reversed_order = Derivation(PositiveSemidefinite(gap), given).holds()
    return Derivation(Trace(B**-1), given).le(
        Trace(A**-1), using=[trace_of_a_semidefinite_matrix.at(A=gap), reversed_order]
    )


@lemma(Determinant(A), Determinant(B), title=ORDER)
def ordered_determinants() -> Derivation:
    definite, update = Q.positive_definite(A), M.T * A**-1 * M
    grows = Derivation(Determinant(Identity(d) + B), PositiveSemidefinite(B)).ge(1)
    factored = Derivation(Determinant(A + M * M.T), definite).eq(Determinant(A) * Determinant(Identity(d) + update))
    updated = factored.ge(Determinant(A), using=grows.at(B=update))
    given, root = [definite, PositiveSemidefinite(B - A)], MatrixRoot(B - A)
    same = Derivation(B, given).eq(A + root * root.T)
    return (
        Derivation(Determinant(B), given)
        .eq(Determinant(A + root * root.T), using=same)
        .ge(Determinant(A), using=updated.at(M=root))
    )


@lemma(Determinant(A), Trace(A), title="the inequality of arithmetic and geometric means")
def determinant_below_the_mean_eigenvalue() -> Derivation:
    given = Q.positive_definite(A)
    tangent = Derivation(log(Determinant(A)), [given, c > 0]).le(Trace(A) / c + d * log(c) - d)
    return Derivation(log(Determinant(A)), given).le(d * log(Trace(A) / d), using=tangent.at(c=Trace(A) / d))


@lemma(Dot(p, (A + p * p.T) ** -1 * p), title="the Sherman–Morrison formula")
def leverage_after_an_update() -> Derivation:
    before = Dot(p, A**-1 * p)
    return Derivation(Dot(p, (A + p * p.T) ** -1 * p), Q.positive_definite(A)).eq(before / (1 + before))


@lemma(HadamardProduct(A, B), title="the Schur product theorem")
def entrywise_product_of_semidefinite_matrices() -> Derivation:
    given, product = [PositiveSemidefinite(A), PositiveSemidefinite(B)], HadamardProduct(A, B)
    scales = FunctionMatrix(d, d, Lambda((i, k), p[i, 0] * KroneckerDelta(i, k)))
    traces = Derivation(Trace(M.T * A.T * M * B), given).ge(0)
    form = (
        Derivation(Dot(p, product * p), given).eq(Trace(scales.T * A.T * scales * B)).ge(0, using=traces.at(M=scales))
    )
    return Derivation(PositiveSemidefinite(product), given).holds(using=form)
