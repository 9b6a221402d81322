"""Exponential weights: on experts, and, in boosting, on examples."""

import sympy as sp
from sympy import Eq, Lambda, Product, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, ForAll, Indicator, Induction

from .gradient_descent import T
from .lemmas.weights import weighted_hoeffding
from .online import any_round, eta, rounds, t

(N, m), (i, j, k) = sp.symbols("N m", integer=True, positive=True), sp.symbols("i j k", integer=True)
w, y, v = (sp.IndexedBase(name, real=True) for name in "wyv")
experts = (i, 1, N)


def W(t: sp.Expr, each: tuple[sp.Expr, ...] = experts) -> sp.Expr:
    return Sum(w[t, i], each)


@sl.theorem(title="Exponential weights")
def exponential_weights() -> list[Derivation]:
    """The learner follows $N$ experts in proportion to weights that shrink with their past losses. The total weight
    falls with the learner's loss, but stays above the weight of any expert $j$, the best included."""
    loss = sp.IndexedBase("ell", real=True)
    weights = ForAll(ForAll(Eq(w[t, i], exp(-eta * Sum(loss[k, i], (k, 1, t - 1)))), experts), (t, 1, T + 1))
    given = [ForAll(ForAll((loss[t, i] >= 0) & (loss[t, i] <= 1), experts), rounds), weights]

    ours, theirs, rival = Sum(w[t, i] * loss[t, i], experts) / W(t), Sum(loss[t, j], rounds), [j >= 1, j <= N]
    hoeffding = weighted_hoeffding.at(f=Lambda(i, w[t, i]), g=Lambda(i, loss[t, i]), t=-eta, low=1, high=N)
    shrinks = (
        Derivation(W(t + 1), given + any_round)
        .eq(Sum(w[t, i] * exp(-eta * loss[t, i]), experts))
        .le(W(t) * exp(eta**2 / 8 - eta * ours), using=hoeffding)
    )
    one_round = Derivation(ours, given + any_round).le((log(W(t)) - log(W(t + 1))) / eta + eta / 8, using=shrinks)
    bound = (
        Derivation(Sum(ours, rounds), given + rival)
        .le(Sum(one_round.end, rounds), using=one_round)
        .eq((log(W(1)) - log(W(T + 1))) / eta + eta * T / 8, why="the sum telescopes")
        .le((log(W(1)) - log(w[T + 1, j])) / eta + eta * T / 8, why="each term is at most the sum")
        .eq(theirs + log(N) / eta + eta * T / 8, why="the definition of the weights")
    )
    tuned = Derivation(bound.claim.lhs, [*given, *rival, N >= 2, Eq(eta, sl.minimise(bound.end, eta, N >= 2))])
    return [bound, tuned.le(bound.end, using=bound).eq(theirs + sqrt(T * log(N) / 2))]


examples, x, h = (i, 1, m), sl.VectorSequence("x", sl.Space("X")), sp.Function("h", real=True)
alpha, eps, Z = (sp.IndexedBase(name, real=True) for name in ("alpha", "epsilon", "Z"))
margin, tilt = y[i] * Sum(alpha[t] * h(t, x[i]), rounds), exp(-alpha[t] * y[i] * h(t, x[i]))
reweighting = [ForAll(Eq(w[1, i], 1), examples), ForAll(ForAll(Eq(w[t + 1, i], w[t, i] * tilt), examples), rounds)]
training_error, reweighted = Sum(Indicator(margin <= 0), examples) / m, Sum(w[t, i] * tilt, examples)
a, e, z = sp.symbols("alpha epsilon z", real=True)


def are_signs(values: sp.Expr) -> sp.Basic:
    return ForAll(Eq(values, 1) | Eq(values, -1), examples)


sl.remark(
    r"""The regret grows only as $\sqrt{\log N}$, so the experts may be very many. Boosting, which comes next,
    runs the same update with the examples in the place of the experts."""
)


@sl.theorem(title="The training error of a vote", auxiliary=True)
def error_below_weight() -> Derivation:
    """An example on which the vote fails ends with weight at least 1, and round $t$ multiplies the total by $Z_t$."""
    given = [*reweighting, ForAll(Eq(reweighted, Z[t] * W(t, examples)), rounds)]
    unrolled = Derivation(exp(-margin), [*reweighting, i >= 1, i <= m]).eq(w[T + 1, i], by=Induction((k, 0, T)))
    one_round = Derivation(W(t + 1, examples)).eq(reweighted, why="the update").eq(Z[t] * W(t, examples))
    shrinks = Derivation(ForAll(one_round.claim, rounds), given).holds(by=sl.Let(t, one_round))
    compounds = Derivation(v[T + 1] / m, [Eq(v[1], m), ForAll(Eq(v[t + 1], Z[t] * v[t]), rounds)])
    compounds = compounds.eq(Product(Z[t], rounds), by=Induction((k, 0, T)))
    return (
        Derivation(training_error, given)
        .le(Sum(exp(-margin), examples) / m, using=Derivation(Indicator(z <= 0)).le(exp(-z)))
        .eq(W(T + 1, examples) / m, using=unrolled.at(i=i))
        .eq(Product(Z[t], rounds), using=[compounds.at(v=Lambda(t, W(t, examples))), shrinks])
    )


@sl.theorem(title="The boosting step", auxiliary=True)
def boosting_round() -> Derivation:
    """Predictions $v_i$ are wrong on a share $\\epsilon$ of the weight. A vote $\\alpha$ multiplies that share by
    $e^\\alpha$ and the rest by $e^{-\\alpha}$. The vote here is the one that leaves least."""
    wrong, total, factor = Indicator(sp.Ne(v[i], y[i])), Sum(w[i], examples), (1 - e) * exp(-a) + e * exp(a)
    given = [are_signs(y[i]), are_signs(v[i]), Eq(e * total, Sum(w[i] * wrong, examples))]
    any_vote = (
        Derivation(Sum(w[i] * exp(-a * y[i] * v[i]), examples), given)
        .eq(Sum(w[i] * ((1 - wrong) * exp(-a) + wrong * exp(a)), examples))
        .eq(factor * total)
    )
    best = [e > 0, e < 1, Eq(a, sl.minimise(factor, a, [e > 0, e < 1]).expand())]
    return (
        Derivation(any_vote.claim.lhs, given + best).eq(any_vote.end, using=any_vote).eq(2 * sqrt(e * (1 - e)) * total)
    )


@sl.theorem(title="AdaBoost")
def adaboost() -> list[Derivation]:
    """Each round votes for a classifier $h_t$ with weighted error $\\epsilon_t$, and moves weight to the examples that
    it gets wrong. If each beats a coin by a fixed edge, the training error of the vote falls exponentially."""
    factor = 2 * sqrt(eps[t] * (1 - eps[t]))
    error = Eq(eps[t], Sum(w[t, i] * Indicator(sp.Ne(h(t, x[i]), y[i])), examples) / W(t, examples))
    weak, vote = (eps[t] > 0) & (eps[t] < sp.S.Half), boosting_round.given[-1].subs({a: alpha[t], e: eps[t]})
    given = [are_signs(y[i]), *(ForAll(each, rounds) for each in (are_signs(h(t, x[i])), error, weak, vote))]

    this_round = boosting_round.at(w=Lambda(i, w[t, i]), v=Lambda(i, h(t, x[i])), alpha=alpha[t], epsilon=eps[t])
    shrinks = Derivation(ForAll(Eq(reweighted, sl.Hold(factor) * W(t, examples)), rounds), given).holds(
        using=this_round
    )
    edge = Derivation(factor, weak).le(exp(-2 * (sp.S.Half - eps[t]) ** 2), why="$1 - u \\le e^{-u}$")
    any_votes = error_below_weight.at(Z=Lambda(t, factor))
    return [
        Derivation(training_error, reweighting + given).le(Product(factor, rounds), using=[any_votes, shrinks]),
        Derivation(Product(factor, rounds), ForAll(weak, rounds))
        .le(Product(edge.end, rounds), using=edge)
        .eq(exp(-2 * Sum((sp.S.Half - eps[t]) ** 2, rounds))),
    ]
