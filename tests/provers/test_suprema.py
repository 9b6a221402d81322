"""Suprema over classes: their values and means, random signs, and Rademacher complexity."""

import pytest
import sympy as sp
from sympy import Eq, Lambda, Sum, exp

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Inf, Integrable, Norm, Norm1, NormInf, Sup
from symlearn.checking.allowance import giving_up_within

from .test_methods import proves

(i, k), (n, d) = sp.symbols("i k", integer=True), sp.symbols("n d", integer=True, positive=True)
(B, t, x), each = sp.symbols("B t x", real=True), (i, 1, n)
X, W, Z, V = sl.RandomVariable("X"), sl.RandomVariable("W"), sl.RandomSequence("Z"), sl.RandomVector("V", d)
D, g, c = sl.Distribution(), sp.Function("g", real=True), sp.IndexedBase("c", real=True)
S, F, G, f = sl.Sample(D, n), sl.HypothesisClass("F", D), sl.HypothesisClass("G", D), sl.Hypothesis("f", D)
s, w, v = sl.IIDSequence("s", law=sl.Rademacher()), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", d, 1)
bounded, A = ForAll(ForAll(abs(f(x)) <= B, x), (f, F)), sl.Set("A", finite=True)
complexity, observed = sl.RademacherComplexity(F, S), sl.EmpiricalRademacherComplexity(F, S)

# A claim, a false one that is close to it, and the hypotheses.
CLAIMS = {
    "sup of means": (
        Sup(E(f(X)), (f, F)) <= E(Sup(f(X), (f, F))),
        Sup(E(f(X)), (f, F)) >= E(Sup(f(X), (f, F))),
        [bounded],
    ),
    "inf of means": (
        Inf(E(f(X)), (f, F)) >= E(Inf(f(X), (f, F))),
        Inf(E(f(X)), (f, F)) <= E(Inf(f(X), (f, F))),
        [bounded],
    ),
    "given a variable": (
        Sup(E(Z[i], given=W), each) <= E(Sup(Z[i], each), given=W),
        Sup(E(Z[i], given=W), each) <= E(Sup(Z[i], each)),
        [],
    ),
    "a bounded class": (Integrable(Sup(f(X) ** 2 + 3 * f(W), (f, F))), Integrable(Sup(X * f(W), (f, F))), [bounded]),
    "a Lipschitz function of one": (
        Integrable(Sup(g(f(X)), (f, F))),
        Integrable(Sup(g(X + f(X)), (f, F))),
        [bounded, sl.Lipschitz(g(t), t, 2)],
    ),
    "a clipped class": (
        Integrable(Sup(sp.Min(1, sp.Max(0, f(X))), (f, F))),
        Integrable(Sup(sp.Max(0, f(X)), (f, F))),
        [],
    ),
    "a finite set": (
        Integrable(Sup(x * s[1], (x, A))),
        Integrable(Sup(x * X, (x, A))),
        [sl.Exists(x > 0, (x, A)), A.contains(1)],
    ),
    "a ball": (
        Integrable(Sup(Dot(w, V), w, where=Norm(w) <= 2)),
        Integrable(Sup(Dot(w, V) ** 2, w, where=Norm(w) <= 2)),
        [Integrable(Norm(V))],
    ),
    "a signed sum": (
        E(exp(t * Sum(s[i] * c[i], each))) <= exp(t**2 * Sum(c[i] ** 2, each) / 2),
        E(exp(t * Sum(s[i] * c[i], each))) <= exp(t**2 * Sum(c[i] ** 2, each) / 4),
        [],
    ),
    "a sum of signs": (E(exp(Sum(s[i], each) / n)) <= exp(1 / (2 * n)), E(exp(Sum(s[i], each) / n)) <= 1, []),
    "the dual of the 1-norm": (
        Eq(Sup(Dot(w, v), w, where=Norm1(w) <= 3), 3 * NormInf(v)),
        Eq(Sup(Dot(w, v), w, where=Norm1(w) <= 3), 3 * Norm1(v)),
        [],
    ),
    "the dual of the ∞-norm": (
        Eq(Sup(Dot(v, w), w, where=NormInf(w) <= 1), Norm1(v)),
        Sup(Dot(v, w), w, where=NormInf(w) <= 1) <= NormInf(v),
        [],
    ),
    "one term replaced": (
        Eq(Sum(g(sl.Replaced(Z[1:n], k, x)[i]) - g(Z[i]), each), g(x) - g(Z[k])),
        Eq(Sum(g(sl.Replaced(Z[1:n], k, x)[i]) - g(Z[i]), each), g(x)),
        [k >= 1, k <= n],
    ),
    "no complexity is negative": (complexity >= 0, complexity > 0, [bounded]),
    "a smaller class": (
        sl.RademacherComplexity(G, S) <= complexity,
        sl.RademacherComplexity(G, S) >= complexity,
        [bounded, G.within(F)],
    ),
    "the mean over samples": (Eq(E(observed), complexity), Eq(observed, complexity), [bounded]),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_it_proves_the_claim_and_not_its_near_miss(name):
    claim, miss, given = CLAIMS[name]
    assert proves(claim, given, 1)
    with giving_up_within(3_000):
        assert not proves(miss, given, 1)


def test_a_complexity_prints_by_name():
    assert sl.latex(complexity) == r"\mathcal{R}_n(\mathcal{F})"
    assert sl.latex(sl.EmpiricalRademacherComplexity(F, S, sl.Loss())) == r"\hat{\mathcal{R}}_S(l\circ\mathcal{F})"


def test_a_complexity_is_refuted_by_its_value():
    constants = sl.HypothesisClass.of(lambda x: 1, lambda x: -1, on=D)
    verdict = sl.check(sl.RademacherComplexity(constants, sl.Sample(D, 2)) <= sp.Rational(1, 3))
    assert verdict.status == "refuted" and "left 1/2" in verdict.reason


def test_a_class_on_other_inputs_is_refused():
    with pytest.raises(sl.InvalidExpression, match="make both on one distribution"):
        sl.RademacherComplexity(F, sl.Sample(sl.Distribution(inputs=d), n))


def test_signs_are_a_hypothesis_only_at_an_end():
    sign = sl.RandomSigns(S)[1]
    between, at_an_end = Derivation(x).eq(E(x + sign)).le(x + 1), Derivation(x).eq(E(x + sign))
    assert between and "new_signs" in between.rules and "sigma" not in str(between.given)
    assert at_an_end and "new_signs" not in at_an_end.rules and "sigma" in str(at_an_end.given)


def test_a_lambda_of_a_pair_takes_one_example():
    losses = sl.SetOf(Lambda(((x, t),), f(x) * t), (f, F))
    assert str(losses.value_kind[1]) == "(function, (tuple, (real,), (real,)), (real,))"


@pytest.mark.parametrize(("norm", "value"), [(Norm, 10), (Norm1, 8), (NormInf, 14)])
def test_a_linear_function_on_a_ball_is_computed_for_many_cases(norm, value):
    best = Sup(t * Dot(w, v) + 1, w, where=norm(w) <= 2)
    assert list(sl.evaluate(best, {v: [3, -4], t: [1, 0, -2]})) == pytest.approx([value + 1, 1, 2 * value + 1])
