from fractions import Fraction

import pytest
import sympy as sp
from sympy import Eq, Rational

import symlearn as sl
from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import TRUE, eq, exists, expect, forall, ite, ne
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, node, num, variable
from symlearn.language.translator import Translator

Class = sl.HypothesisClass
D, V = sl.Distribution(), sl.Distribution("V", inputs=2)
S = sl.Sample(D, 2)
R = sl.Risk(sl.Loss.squared(), D)
ERRORS = sl.Risk(sl.Loss.zero_one(), D)
h = sl.Hypothesis("h", D)
EXAMPLES = [(1, 1), (2, 0), (2, 1), (3, 1)]  # each with probability 1/4


def ruling(claim, values=()):
    translator = Translator([claim])
    statement, weights = translator.statement(claim), (Fraction(1, 4),) * 4
    names, columns = (tuple(map(translator.term, parts)) for parts in (D.example, S.columns))
    drawn = tuple(tuple(lam(INT, lambda _, x=x: num(x)) for x in example) for example in EXAMPLES)
    laws = Law(names, weights, tuple(tuple(map(num, row)) for row in EXAMPLES)), Law(columns, weights, drawn, True)
    fixed = {translator.term(name).args[0]: value for name, value in values}
    return judge(statement, Instance(fixed, laws)).ruling


@pytest.mark.parametrize(
    ("quantity", "value"),
    [
        (sl.BestRisk(Class.linear(D), R), Rational(1, 4)),  # at w = 1/3
        (sl.BestRisk(Class.norm_bounded(Rational(1, 6), D), R), Rational(3, 8)),
        (sl.BestRisk(Class.thresholds(), ERRORS), Rational(1, 4)),
        (sl.Sup(ERRORS(h), (h, Class.thresholds())), Rational(3, 4)),
    ],
)
def test_an_extremum_over_a_class_is_one_over_its_parameter(quantity, value):
    assert ruling(Eq(quantity, value)) is Ruling.HOLDS
    assert ruling(quantity < value) is Ruling.FAILS


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (sl.ForAll(R(h) >= Rational(1, 4), (h, Class.linear(D))), Ruling.HOLDS),
        (sl.ForAll(R(h) > Rational(1, 4), (h, Class.linear(D))), Ruling.FAILS),
        (sl.Exists(R(h) <= Rational(1, 4), (h, Class.linear(D))), Ruling.HOLDS),
        (sl.Exists(R(h) < Rational(1, 4), (h, Class.linear(D))), Ruling.FAILS),
        (sl.Sup(R(h), (h, Class.linear(D))) >= 0, Ruling.UNDEFINED),
        (sl.BestRisk(Class.polynomials(2), R) >= 0, Ruling.UNDECIDED),
        (Class.linear(D).contains(lambda x: 2 * x), Ruling.HOLDS),
        (Class.linear(D).contains(lambda x: x + 1), Ruling.FAILS),
        (Class.linear(D).contains(lambda x: x * (1 + (x + 1) * (x - 1) * (x - 2))), Ruling.UNDECIDED),
        (Class.linear(D).contains(lambda x: x * sl.Hold(x)), Ruling.FAILS),
        (Class.norm_bounded(1, D).contains(lambda x: 2 * x), Ruling.FAILS),
        (Class.thresholds().contains(lambda x: sl.Indicator(x > 3)), Ruling.HOLDS),
        (Class.thresholds().contains(lambda x: sl.Indicator(x >= 1)), Ruling.UNDECIDED),
        (Class.linear(V).contains(lambda x: sl.Dot(sp.ImmutableMatrix([1, 2]), x)), Ruling.HOLDS),
        (
            sl.ForAll(
                Eq(sl.Hypothesis("f", V)(sp.ImmutableMatrix([1, -1])), 0), (sl.Hypothesis("f", V), Class.linear(V))
            ),
            Ruling.UNDECIDED,
        ),
        (Eq(sl.E(S.Y[2], given=S), S.Y[2]), Ruling.HOLDS),
        (Eq(sl.E(S.Y[3], given=S), Rational(3, 4)), Ruling.HOLDS),
        (Eq(sl.E(S.Y[2], given=S), Rational(3, 4)), Ruling.FAILS),
    ],
    ids=str,
)
def test_rulings(claim, expected):
    assert ruling(claim) is expected


@pytest.mark.parametrize(("least", "expected"), [(-1, Ruling.HOLDS), (Rational(-99, 100), Ruling.FAILS)])
def test_a_vector_of_one_entry_is_swept_like_a_number(least, expected):
    v = sp.MatrixSymbol("v", 1, 1)
    assert ruling(sl.ForAll(sl.Norm(v) ** 2 - 2 * v[0, 0] >= least, v)) is expected


def test_only_the_conditional_mean_is_admitted_as_the_bayes_predictor_of_the_squared_loss():
    bayes = sl.BayesPredictor(R)
    mean = lam(REAL, lambda x: 1 - node("indicator", node("eq", x, 2)) / 2)
    assert ruling(Eq(R(bayes), Rational(1, 8)), [(bayes, mean)]) is Ruling.HOLDS
    assert ruling(Eq(R(bayes), Rational(1, 8)), [(bayes, lam(REAL, lambda x: num(1)))]) is Ruling.INADMISSIBLE


@pytest.mark.parametrize("member", [lambda w, x: w * x, lambda w, x: w, lambda w, x: ite(w > 0, w, x)])
def test_a_member_that_ignores_its_argument_still_needs_it_to_have_a_value(member):
    def is_member(f):
        return exists(REAL, lambda w: (w >= 1) & eq(f, lam(REAL, lambda x: member(w, x))))

    a = variable("a")
    positive = forall(function_sort(REAL, REAL), lambda f: is_member(f) >> (apply(f, 1 / a) > 0))
    assert judge(Statement(positive), Instance({a: num(1)}, ())).ruling is Ruling.HOLDS
    assert judge(Statement(positive), Instance({a: num(0)}, ())).ruling is Ruling.UNDEFINED
    assert judge(Statement(ne(a, 0), (positive,)), Instance({a: num(0)}, ())).ruling is Ruling.INADMISSIBLE


def test_a_guarded_input_with_no_value_does_not_make_the_least_risk_undefined():
    x, predictors = variable("X", random=True), function_sort(REAL, REAL)
    risk = lam(predictors, lambda f: expect(ite(x > 0, apply(f, 1 / x) ** 2, 0)))
    least = node("inf", risk, lam(predictors, lambda _: TRUE))
    coin = Law((x,), (Fraction(1, 2),) * 2, ((num(0),), (num(1),)))
    assert judge(Statement(eq(least, 0)), Instance({}, (coin,))).ruling is Ruling.UNDECIDED


def test_a_function_with_a_gap_is_neither_in_a_class_nor_outside_it():
    assert ruling(Class.linear(D).contains(lambda x: 1 / (x**2 - 3))) is Ruling.UNDECIDED
    assert ruling(Class.linear(D).contains(lambda x: 1 / (x**2 + 3))) is Ruling.FAILS


def test_a_value_written_as_a_member_with_a_gap_is_not_admitted():
    f = variable("f", function_sort(REAL, REAL))
    member = exists(REAL, lambda w: eq(f, lam(REAL, lambda x: w / x)))
    assert judge(Statement(member), Instance({f: lam(REAL, lambda x: 2 / x)})).ruling is Ruling.UNDECIDED


@pytest.mark.parametrize(("ignored", "expected"), [(sp.S.One, Ruling.HOLDS), (1 / sl.Hold(0), Ruling.UNDECIDED)])
def test_a_least_risk_keeps_an_argument_that_a_named_function_ignores(ignored, expected):
    first = sl.Loss(lambda prediction, _: prediction)
    assert ruling(Eq(sl.Inf(first(sl.E((h(D.X) - D.X) ** 2), ignored), h), 0)) is expected


def test_a_least_risk_is_not_separated_at_an_input_that_depends_on_the_function():
    assert ruling(sl.Inf(sl.E(h(D.X + R(h)) ** 2), h) >= 0) is Ruling.UNDECIDED
