"""The least and the greatest of independent variables."""

from collections.abc import Callable

from sympy import Basic, Expr, Lambda, Not, Product

from symlearn import Cases, Derivation, E, Exists, ForAll, IndependentSequence, Indicator, Inf, P, Sup, lemma

from .letters import each, f, high, i, low, x

TITLE, U = "independence", IndependentSequence("U")


def all_pass(extremum: Callable[..., Expr], passes: Callable[[Expr], Basic]) -> Derivation:
    """The extremum passes a test just when each term does."""
    some, product = low <= high, Product(Indicator(passes(f[i])), each)
    every, one_fails = ForAll(passes(f[i]), each), Exists(Not(passes(f[i])), each)
    cases = Cases(
        Derivation(product, one_fails).eq(0).eq(Indicator(every)), Derivation(product).eq(1).eq(Indicator(every))
    )
    at_an_outcome = Derivation(product, some).eq(Indicator(every), by=cases).eq(Indicator(passes(extremum(f[i], each))))
    return (
        Derivation(P(passes(extremum(U[i], each))), some)
        .eq(E(Product(Indicator(passes(U[i])), each)), using=at_an_outcome.at(f=Lambda(i, U[i])))
        .eq(Product(P(passes(U[i])), each))
    )


@lemma(P(Inf(U[i], each) > x), title=TITLE, routine=True)
def tail_of_a_minimum() -> Derivation:
    return all_pass(Inf, lambda value: value > x)


@lemma(P(Sup(U[i], each) <= x), title=TITLE, routine=True)
def law_of_a_maximum() -> Derivation:
    return all_pass(Sup, lambda value: value <= x)
