"""The binomial theorem, and bounds on a part of its sum."""

from sympy import Eq, Expr, Lambda, Ne, Sum, binomial, exp

from symlearn import Derivation, ForAll, lemma

from .letters import d, f, i, k, m, n, s, x, y

TITLE = "the binomial theorem"


def row(size: Expr, term: Expr) -> Expr:
    return Sum(binomial(size, k) * term, (k, 0, size))


@lemma(binomial(m + 1, k), binomial(m, i), title="Pascal's rule", routine=True)
def pascals_rule() -> Derivation:
    return Derivation(binomial(m + 1, k), [m >= 0]).eq(binomial(m, k) + binomial(m, k - 1))


def pascal() -> Derivation:
    longer = Sum((binomial(m, k) + binomial(m, k - 1)) * f[k], (k, 0, m + 1))
    return Derivation(row(m + 1, f[k]), m >= 0).eq(longer, using=pascals_rule).eq(row(m, f[k] + f[k + 1]))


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


@lemma(row(n, x**k * y ** (n - k) * f[k]), title=TITLE, routine=True)
def binomial_generating_function() -> Derivation:
    given = [n >= 0, ForAll(Eq(f[k], f[1] ** k), (k, 0, n))]
    joined = Derivation(x**k * s**k, k >= 0).eq((x * s) ** k)
    weight = binomial(n, k) * y ** (n - k)
    each = Derivation(weight * x**k * f[k], [*given, 0 <= k, k <= n]).eq(weight * x**k * f[1] ** k)
    each = each.eq(weight * (x * f[1]) ** k, using=joined.at(x=x, s=f[1], k=k))
    return (
        Derivation(row(n, x**k * y ** (n - k) * f[k]), given)
        .eq(row(n, (x * f[1]) ** k * y ** (n - k)), using=each)
        .eq((x * f[1] + y) ** n, using=binomial_theorem.at(x=x * f[1], y=y, n=n))
    )


def moment(size: Expr) -> Expr:
    return row(size, k * x**k * y ** (size - k))


@lemma(moment(n), title="the mean of the binomial law", routine=True)
def binomial_mean() -> Derivation:
    absorbed = Derivation(k * binomial(n, k), [1 <= k, k <= n]).eq(n * binomial(n - 1, k - 1))
    return (
        Derivation(moment(n), n >= 1)
        .eq(Sum(k * binomial(n, k) * x**k * y ** (n - k), (k, 1, n)))
        .eq(Sum(n * binomial(n - 1, k - 1) * x**k * y ** (n - k), (k, 1, n)), using=absorbed)
        .eq(n * x * expansion(n - 1))
        .eq(n * x * (x + y) ** (n - 1), using=binomial_theorem.at(x=x, y=y, n=n - 1))
    )


def partial(term: Expr) -> Expr:
    return Sum(binomial(n, k) * term, (k, 0, d))


@lemma(partial(f[k]), title="the other terms are nonnegative")
def part_of_a_row() -> Derivation:
    return Derivation(partial(f[k]), [0 <= d, d <= n, ForAll(f[k] >= 0, (k, 0, n))]).le(row(n, f[k]))


@lemma(partial(1), x**d, title=TITLE)
def partial_binomial_sum() -> Derivation:
    return (
        Derivation(x**d * partial(1), [0 <= d, d <= n, x > 0, x <= 1])
        .le(partial(x**k))
        .le(row(n, x**k), using=part_of_a_row.at(f=Lambda(k, x**k), n=n, d=d))
        .eq((x + 1) ** n, using=binomial_theorem.at(x=x, y=1, n=n))
    )


@lemma(partial(1), title=TITLE)
def subsets_up_to_a_size() -> list[Derivation]:
    weighted = partial_binomial_sum.at(x=d / n, n=n, d=d)
    few = Derivation(partial(1), [1 <= d, d <= n]).le((n / d) ** d * (d / n + 1) ** n, using=weighted)
    every = Derivation(partial(1), [0 <= d, d <= n]).le(2**n, using=partial_binomial_sum.at(x=1, n=n, d=d))
    return [few.le((n / d) ** d * exp(d)), every]


@lemma(binomial(n, d), 2**n, title=TITLE)
def subsets_of_one_size() -> Derivation:
    one_term = Derivation(f[d], [0 <= d, d <= n, ForAll(f[k] >= 0, (k, 0, n))]).le(Sum(f[k], (k, 0, n)))
    start = Derivation(binomial(n, d), [0 <= d, d <= n]).le(row(n, 1), using=one_term.at(f=Lambda(k, binomial(n, k))))
    return start.eq(2**n, using=binomial_theorem.at(x=1, y=1, n=n))
