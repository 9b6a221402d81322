"""Sums with random signs."""

from sympy import Expr, Product, exp

from symlearn import Derivation, E, HasLaw, IndependentSequence, Rademacher, lemma

from .letters import always, each, f, i, t, total, x

U = IndependentSequence("U")
signed = total(U[i] * f[i])


def cosh(x: Expr) -> Expr:
    return (exp(x) + exp(-x)) / 2


@lemma(E(exp(t * signed)), title="a sum with random signs is sub-Gaussian", routine=True)
def mgf_of_a_signed_sum() -> Derivation:
    below = Derivation(cosh(x)).le(exp(x**2 / 2))
    return (
        Derivation(E(exp(t * signed)), always(HasLaw(U[i], Rademacher())))
        .eq(Product(E(exp(t * f[i] * U[i])), each))
        .eq(Product(cosh(t * f[i]), each))
        .le(Product(exp((t * f[i]) ** 2 / 2), each), using=below.at(x=t * f[i]))
        .eq(exp(t**2 * total(f[i] ** 2) / 2))
    )
