"""The user's own definitions."""

import pickle

import pytest
import sympy as sp

import symlearn as sl
from symlearn.kernel.binding import unnamed
from symlearn.kernel.terms import matrix_sort, variable
from symlearn.language import definitions
from symlearn.language.library import standard_term
from symlearn.language.roles import standard_use
from symlearn.language.tracing import point_of
from symlearn.language.translator import Translator, to_term
from symlearn.render.text import text

x, y, t = sp.symbols("x y t", real=True)
s = sp.Symbol("sigma", positive=True)
i, n, d = sp.Symbol("i", integer=True), *sp.symbols("n d", integer=True, positive=True)
X, a, f = sl.RandomVariable("X"), sp.IndexedBase("a", real=True), sp.Function("f", real=True)
u, v = sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("v", d, 1)


@sl.define(words="#X is #sigma-sub-Gaussian")
def SubGaussian(X, sigma):
    return sl.ForAll(sl.E(sp.exp(t * X)) <= sp.exp(sigma**2 * t**2 / 2), t)


@sl.define(latex=r"\mathrm{KL}(#p \| #q)")
def KL(p, q):
    return p * sp.log(p / q) + (1 - p) * sp.log((1 - p) / (1 - q))


@sl.define(latex=r"\|#v\|_1")
def Taxicab(v):
    return sp.Sum(abs(v[i, 0]), (i, 0, v.shape[0] - 1))


@sl.define(words="#f is #L-Lipschitz")
def Lipschitz(f, L):
    p, q = point_of(f, "x"), point_of(f, "y")
    size = sl.Norm if p.is_Matrix else abs
    return sl.ForAll(sl.ForAll(abs(f(p) - f(q)) <= L * size(p - q), q), p)


Mean = sl.define(lambda a, n: sp.Sum(a[i], (i, 1, n)) / n, name="mean")
Ratio = sl.define(lambda a, b: a / b, name="ratio")
Spread = sl.define(lambda a, n: Mean(lambda k: a[k] ** 2, n) - Mean(a, n) ** 2, name="spread")
USES = {
    "X is σ-sub-Gaussian": SubGaussian(X, s),
    "2X is (1 + σ)-sub-Gaussian": SubGaussian(2 * X, sigma=s + 1),
    "KL(x‖y)": KL(x, y),
    "‖u − v‖₁": Taxicab(u - v),
    "f is σ-Lipschitz": Lipschitz(f, s),
    "(u ↦ ⟨u, v⟩) is ‖v‖-Lipschitz": Lipschitz(sp.Lambda(u, sl.Dot(u, v)), sl.Norm(v)),
    "mean(a, n)": Mean(a, n),
    "mean(Z, n)": Mean(sl.IIDSequence("Z"), n),
    "mean(k ↦ k², n)": Mean(lambda k: k**2, n),
    "spread(a, n)": Spread(a, n),
}


@pytest.mark.parametrize("printed", USES)
def test_a_use_prints_by_name_and_survives(printed):
    use = USES[printed]
    assert text(to_term(use)) == printed
    assert sl.latex(use) in sp.latex(use)
    copy = pickle.loads(pickle.dumps(use))
    assert copy == use == use.func(*use.args)
    assert to_term(copy.subs(d, 3)) == to_term(use.subs(d, 3))
    translator = Translator([use])
    term = translator.term(use)
    translator._forward.originals.clear()
    assert translator.sympy(term) == use


def test_substitution_reaches_the_arguments_alone():
    assert SubGaussian(X, s).subs({t: 1, s: 2}) == SubGaussian(X, 2)
    assert Taxicab(v).subs(d, 3) == Taxicab(sp.MatrixSymbol("v", 3, 1))
    assert Lipschitz(f, s).subs(f, sp.sin) == Lipschitz(sp.sin, s)
    assert Ratio(x, y).free_symbols == {x, y}


def test_a_use_means_the_body():
    assert sl.check(SubGaussian(X, 2 * s), given=SubGaussian(X, s), timeout=5)
    assert sl.check(f(x) <= f(0) + s * abs(x), given=Lipschitz(f, s))
    assert sl.check(sp.Eq(Mean(sl.Hold(sp.Lambda(i, x)), n), x))
    assert sl.check(Lipschitz(lambda z: z**2, 1)).status == "refuted"
    assert sl.check(Taxicab(v) <= sl.Norm(v)).status == "refuted"
    assert sl.check(sp.Eq(KL(1, 1), 0)).status == "undefined"
    assert sl.evaluate(Taxicab(v), {v: [1, -2]}) == 3
    assert sl.simulate(sl.E(Mean(sl.IIDSequence("Z"), 3) ** 2) <= 0, trials=100, settings=3).violations


def test_a_condition_or_a_sequence_of_vectors_is_an_argument():
    odds = sl.define(lambda A: sl.P(A) / (1 - sl.P(A)), name="odds")
    assert unnamed(to_term(odds(X > 0))) == to_term(sl.P(X > 0) / (1 - sl.P(X > 0)))
    centre, w = sl.define(lambda w, n: sl.MatrixSum(w[i], (i, 1, n)) / n, name="centre"), sl.VectorSequence("w", d)
    assert centre(w, sp.Symbol("m")).shape == (d, 1)
    assert sl.check(sp.Eq(centre(w, 2), (w[1] + w[2]) / 2))


def test_a_parameter_may_be_a_size():
    half = sl.define(lambda k: sp.Identity(k) / 2, name="half")
    assert half(d).shape == (d, d)
    assert sl.check(sp.Eq(half(d) * v, v / 2))


def test_a_function_takes_vectors_of_a_size_that_is_a_parameter():
    even = sl.define(lambda f, k: sl.ForAll(sp.Eq(f(w := sp.MatrixSymbol("w", k, 1)), f(-w)), w), name="even")
    assert sl.check(sp.Eq(f(v), f(-v)), given=even(f, d))
    assert sl.check(even(lambda w: sl.Dot(w, v), d)).status == "refuted"


def test_the_body_captures_no_letter_of_an_argument():
    assert sl.check(sp.Eq(Mean(lambda k: i, 2), i))
    assert sl.check(sp.Eq(Mean(sp.Lambda(n, x), 2).subs(x, n), n))
    assert t.name in {name.data[0] for name in to_term(SubGaussian(t * X, s)).args[0].free}


SOURCELESS = eval("[lambda z: z / z, lambda z: sp.exp(sp.log(z)) - z + 1, lambda z: 1 + 0 * (1 / z)]")


@pytest.mark.parametrize("body", [lambda z: z / z, lambda z: sp.exp(sp.log(z)) - z + 1, *SOURCELESS])
def test_what_sympy_cancels_in_a_body_keeps_its_condition(body):
    one = sl.define(body, name="one")
    assert sl.check(sp.Eq(one(0), 1)).status == "undefined"
    assert sl.check(sp.Eq(one(s), 1))


def test_what_sympy_cancels_round_a_body_keeps_its_condition():
    nothing = sl.define(lambda z: z - z, name="nothing")
    assert sl.check(sp.Eq(nothing(1 / sl.Hold(0)), 0)).status == "undefined"
    assert sl.check(sp.Eq(Ratio(x, y).subs({x: 0, y: 0}), 1)).status == "undefined"
    assert sl.check(Ratio(1, 0) - Ratio(1, 0) + Ratio(1, 1) <= 1).status == "undefined"
    assert sl.check(sp.Eq(Ratio(x / x, 1), 1), given=sp.Eq(x, 0)).status == "undefined"


def test_namesakes_are_not_confused():
    one, other = sl.define(lambda z: z, name="g"), sl.define(lambda z: -z, name="g")
    assert sl.check(sp.Eq(one(x), other(x))).status == "refuted"
    assert "g" not in text(to_term(sp.Eq(one(x), other(x))))
    assert "g" not in text(to_term(sp.Eq(one(x), other(-x))))


def test_a_notion_does_not_pass_for_something_else():
    assert text(to_term(sl.define(lambda z: 2 * z, name="log")(x))) == "2x"
    assert text(to_term(sl.define(lambda z: 2 * z, name="f")(x) > f(x))) == "2x > f(x)"
    other = sl.define(lambda p, q: p - q, name="gap", latex=r"\mathrm{KL}(#p \| #q)")
    assert "KL" not in text(to_term(other(x, y) <= KL(y, x)))


def test_a_bound_parameter_does_not_miss_an_argument_through_another_definition():
    slope = sl.define(lambda y, x: sp.Derivative(y, x), name="slope")
    twice = sl.define(lambda y, x: 2 * slope(y, x), name="twice")
    with pytest.raises(sl.InvalidExpression, match="binds its parameter x"):
        to_term(twice(x**2, x))
    assert to_term(twice(y**2, x)).op == "named"


def test_a_definition_in_a_body_captures_nothing():
    @sl.define
    def rows(w):
        return sl.define(lambda _: w.shape[0], name="size")(sp.Identity(w.shape[0] + 1))

    with pytest.raises(sl.InvalidExpression, match="size is defined in the body of rows"):
        rows(v)


def test_a_variance_is_no_function_of_a_value():
    at = sl.define(lambda g, z: g(z), name="at")
    verdict = sl.check(sp.Eq(at(sl.Var, X), 0), timeout=1)
    assert verdict.status == "unknown" and "a mean of its own argument" in str(verdict)
    assert to_term(at(lambda z: sl.E(z * X), X)).random


@pytest.mark.parametrize(
    ("complaint", "attempt"),
    [
        ("y is free", lambda: sl.define(lambda z: z + y, name="g")(y)),
        ("f is free", lambda: sl.define(lambda z: f(z), name="g")(x)),
        ("a is free", lambda: sl.define(lambda k: a[k], name="g")(n)),
        ("X is free", lambda: sl.define(lambda z: sl.E(z * X), name="g")(x)),
        ("d is free", lambda: to_term(sl.define(lambda z: sl.Sup(z - sl.Norm(u), u), name="g")(x))),
        ("one branch", lambda: sl.define(lambda p, q: 0 if p == q else 1, name="g")(x, y)),
        ("take a function", lambda: to_term(sl.define(lambda e, z: sp.Derivative(e, z), name="g")(x**2, x))),
        ("needs a name", lambda: sl.define(lambda z: z)),
        ("has no #q", lambda: sl.define(lambda p, q: p, name="g", latex="g(#p)")),
        ("#r is no parameter", lambda: sl.define(lambda p: p, name="g", words="#r is good")),
        ("not known", lambda: sl.define(lambda p: p, name="g", latex=r"\input{#p}")),
        ("missing a required", lambda: KL(x)),
        ("give it what it reads", lambda: KL(sl.Distribution(), x)),
    ],
)
def test_a_mistake_is_named(complaint, attempt):
    with pytest.raises(sl.InvalidExpression, match=complaint):
        attempt()


def test_words_stay_text():
    use = sl.define(lambda z: z > 0, name="g", words=r"#z is <b>100% \input{x}")(x)
    assert r"\input" not in sl.latex(use) + sp.latex(use)
    assert "<b>" not in sl.show(use)._repr_mimebundle_().get("text/html", "")


def test_a_standard_definition_is_known_by_name(monkeypatch):
    @definitions.standard(latex=r"\mathrm{energy}(#w)")
    def Energy(w):
        return sl.Dot(w, w) / 2

    monkeypatch.setitem(definitions.LIBRARY, "Energy", definitions.LIBRARY.pop("Energy"))
    w = variable("w", matrix_sort(variable("d", to_term(d).sort), 1))
    term = standard_term("Energy", w + w)
    assert standard_use(term, "Energy") == (w + w,)
    assert standard_use(to_term(sl.define(lambda w: sl.Norm(w), name="Energy")(v)), "Energy") is None
    assert Translator().sympy(standard_term("Energy", w)) == Energy(
        sp.MatrixSymbol("w", sp.Symbol("d", integer=True), 1)
    )
