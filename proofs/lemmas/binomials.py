"""The binomial theorem."""

from sympy import Eq, Expr, Lambda, Ne, Sum, binomial

from symlearn import Derivation, ForAll, lemma

from .letters import f, k, m, n, x, y

TITLE = "the binomial theorem"


def row(size: Expr, term: Expr) -> Expr:
    return Sum(binomial(size, k) * term, (k, 0, size))


def pascal() -> Derivation:
    rule = Derivation(binomial(m + 1, k), [m >= 0]).eq(binomial(m, k) + binomial(m, k - 1))
    longer = Sum((binomial(m, k) + binomial(m, k - 1)) * f[k], (k, 0, m + 1))
    return Derivation(row(m + 1, f[k]), m >= 0).eq(longer, using=rule).eq(row(m, f[k] + f[k + 1]))


def expansion(size: Expr) -> Expr:
    return row(size, x**k * y ** (size - k))


@lemma(expansion(m + 1), title="Pascal's rule", routine=True)
def next_row() -> Derivation:
    split = pascal().at(m=m, f=Lambda(k, x**k * y ** (m + 1 - k)))
    return (
        Derivation(expansion(m + 1), m >= 0)
        .eq(row(m, x**k * y ** (m + 1 - k) + x ** (k + 1) * y ** (m - k)), using=split)
        .eq((x + y) * expansion(m))
    )


@lemma(expansion(n), title=TITLE, routine=True)
def binomial_theorem() -> Derivation:
    return Derivation(expansion(n), n >= 0).eq((x + y) ** n)


@lemma(row(n, f[k]), title=TITLE, routine=True)
def binomial_sum_of_a_geometric_sequence() -> Derivation:
    ratio = f[1] / f[0]
    given = [n >= 0, Ne(f[0], 0), ForAll(Eq(f[k], f[0] * ratio**k), (k, 0, n))]
    scaled = Derivation(row(n, f[k]), given).eq(f[0] * row(n, ratio**k))
    return scaled.eq(f[0] * (1 + ratio) ** n, using=binomial_theorem.at(x=ratio, y=1, n=n))
