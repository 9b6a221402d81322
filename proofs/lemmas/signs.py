"""Sums with random signs."""

from sympy import Expr, Lambda, Product, exp

from symlearn import Derivation, E, HasLaw, IndependentSequence, Rademacher, lemma

from .letters import always, each, f, i, t, total, x

TITLE, U = "a sum with random signs is sub-Gaussian", IndependentSequence("U")
signs, signed = always(HasLaw(U[i], Rademacher())), total(U[i] * f[i])


def cosh(x: Expr) -> Expr:
    return (exp(x) + exp(-x)) / 2


@lemma(E(exp(t * signed)), title=TITLE, routine=True)
def mgf_of_a_signed_sum() -> Derivation:
    below = Derivation(cosh(x)).le(exp(x**2 / 2))
    return (
        Derivation(E(exp(t * signed)), signs)
        .eq(Product(E(exp(t * f[i] * U[i])), each))
        .eq(Product(cosh(t * f[i]), each))
        .le(Product(exp((t * f[i]) ** 2 / 2), each), using=below.at(x=t * f[i]))
        .eq(exp(t**2 * total(f[i] ** 2) / 2))
    )


@lemma(E(exp(t * total(U[i]))), title=TITLE, routine=True)
def mgf_of_a_sum_of_signs() -> Derivation:
    start = Derivation(E(exp(t * total(U[i]))), signs)
    return start.le(exp(t**2 * total(1) / 2), using=mgf_of_a_signed_sum.at(f=Lambda(i, 1)))
