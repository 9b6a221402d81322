"""Sums with random signs."""

from sympy import Product, exp

from symlearn import Derivation, E, HasLaw, IndependentSequence, Rademacher, lemma

from .letters import always, each, f, i, t, total, x

U = IndependentSequence("U")
signs, signed = always(HasLaw(U[i], Rademacher())), total(U[i] * f[i])


@lemma(E(exp(t * signed)), title="a sum with random signs is sub-Gaussian", routine=True)
def mgf_of_a_signed_sum() -> Derivation:
    cosh = Derivation((exp(x) + exp(-x)) / 2).le(exp(x**2 / 2))
    return (
        Derivation(E(exp(t * signed)), signs)
        .eq(Product(E(exp(t * f[i] * U[i])), each))
        .eq(Product((exp(t * f[i]) + exp(-t * f[i])) / 2, each))
        .le(Product(exp((t * f[i]) ** 2 / 2), each), using=Derivation((exp(t * f[i]) + exp(-t * f[i])) / 2).le(exp((t * f[i]) ** 2 / 2), using=cosh.at(x=t * f[i])))
        .eq(exp(t**2 * total(f[i] ** 2) / 2))
    )
