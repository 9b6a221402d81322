"""The union bound."""

from sympy import Expr, Function

from symlearn import Derivation, E, EventSequence, Exists, ForAll, Indicator, Inf, P, RandomSequence, Sup, lemma

from .letters import each, high, i, low, total, x

TITLE = "the union bound"
B, U, phi = EventSequence("B"), RandomSequence("U"), Function("phi", real=True)


@lemma(P(Exists(B[i], each)), title=TITLE, routine=True)
def union_bound() -> Derivation:
    some, count = Exists(B[i], each), total(Indicator(B[i]))
    return Derivation(P(some)).le(E(count), using=Derivation(Indicator(some)).le(count)).eq(total(P(B[i])))


def one_of_the_terms(extremum: Expr) -> Derivation:
    given, terms = [low <= high, ForAll(phi(x) >= 0, x)], total(phi(U[i]))
    return (
        Derivation(E(phi(extremum)), given)
        .le(E(terms), using=Derivation(phi(extremum), given).le(terms))
        .eq(total(E(phi(U[i]))))
    )


@lemma(E(phi(Sup(U[i], each))), title=TITLE, routine=True)
def union_bound_for_a_maximum() -> Derivation:
    return one_of_the_terms(Sup(U[i], each))


@lemma(E(phi(Inf(U[i], each))), title=TITLE, routine=True)
def union_bound_for_a_minimum() -> Derivation:
    return one_of_the_terms(Inf(U[i], each))
