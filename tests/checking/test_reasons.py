"""A step's reason is what its proof rests on, and an author's reason is held to that."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, E, Norm, P, Var

x, y, z, a, b = sp.symbols("x y z a b", real=True)
t, n = sp.Symbol("t", positive=True), sp.Symbol("n", integer=True, positive=True)
X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
u, v, A = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("A", n, n)


def step(claim, given=(), why=""):
    derivation = Derivation(claim, given).holds(why=why)
    assert derivation.status == "proved"
    return derivation.steps[0]


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (x**2 + y**2 >= 2 * x * y, [], "squares are nonnegative"),
        (Norm(u + v) ** 2 <= 2 * Norm(u) ** 2 + 2 * Norm(v) ** 2, [], "squares are nonnegative"),
        (sp.Eq((x + y) ** 2, x**2 + 2 * x * y + y**2), [], "algebra"),
        (Dot(u, v) <= Norm(u) * Norm(v), [], "Cauchy–Schwarz"),
        (sp.Eq(E(X * Y), E(X) * E(Y)), [sl.Independent(X, Y)], "independence"),
        (sp.Eq(E(X + 2 * Y), E(X) + 2 * E(Y)), [sl.Independent(X, Y)], "linearity of expectation"),
        (sp.exp(E(X)) <= E(sp.exp(X)), [], "Jensen's inequality"),
        (x + z <= y + z, [x <= y, z <= a, a <= b], r"since $x \le y$"),
        # A norm is nonnegative, and that is no part of these.
        (Norm(u) + x <= Norm(u) + y, [x <= y], r"since $x \le y$"),
        (sp.Eq(sl.Grad(sp.Trace(A * A), A), 2 * A.T), [], "differentiating"),
    ],
)
def test_the_reason_is_what_the_main_line_rests_on(claim, given, reason):
    assert step(claim, given).why == reason


@sl.theorem(title="Smith's bound")
def smith():
    return Derivation(sp.exp(-t)).le(1 / (1 + t))


def test_a_theorem_is_not_its_own_reason():
    @sl.theorem
    def in_one_step():
        return Derivation(2 * x).le(x**2 + 1)

    assert in_one_step.parts[0].steps[0].why == "squares are nonnegative"


@pytest.mark.parametrize(
    ("claim", "given", "why", "said"),
    [
        (E(X * Y) ** 2 <= E(X**2) * E(Y**2), [], "Jensen's inequality", "It holds by Cauchy–Schwarz"),
        (sp.Eq(E(X + Y), E(X) + E(Y)), [], "independence", "nothing is assumed to be independent"),
        (sp.Eq(E(X + Y), E(X) + E(Y)), [sl.Independent(X, Y)], "by independence", "true of dependent variables"),
        (sp.Eq(E(X * Y), E(X) * E(Y)), [sl.Independent(X, Y)], "linearity of expectation", "by independence"),
        (sp.exp(E(X)) <= E(sp.exp(X)), [], "Hoeffding's lemma", "does not follow from Hoeffding's lemma"),
        (x**2 + y**2 >= 2 * x * y, [], "by Markov", "does not follow from Markov"),
        (sp.Eq((x + y) ** 2, x**2 + 2 * x * y + y**2), [], "Cauchy-Schwarz", "it is an identity"),
        (x + z <= y + z, [x <= y], "squares are nonnegative", r"It holds since $x \le y$"),
        (1 + x <= sp.exp(x), [], "squares are nonnegative", "the exponential lies above its tangents"),
        (sp.Eq(E(X * Y), E(X) * E(Y)), [sl.Independent(X, Y)], "Hölder's inequality", "it is an identity"),
        (x**2 + y**2 >= 2 * x * y, [], "Smith's bound", "does not follow from Smith's bound"),
        (1 + x <= sp.exp(x), [], r"since $e^u \le 1 + u$", "is false"),
        (x**2 + y**2 >= 2 * x * y, [], "$(x - y)^2 = x^2 - y^2$", "is false"),
    ],
)
def test_a_wrong_reason_is_named_and_changes_no_status(claim, given, why, said):
    assert said in step(claim, given, why).objection


@pytest.mark.parametrize(
    ("claim", "given", "why"),
    [
        (E(X * Y) ** 2 <= E(X**2) * E(Y**2), [], "Cauchy–Schwarz"),
        (E(X * Y) ** 2 <= E(X**2) * E(Y**2), [], "Hölder's inequality"),
        (E(X * Y) ** 2 <= E(X**2) * E(Y**2), [], "a trick, not Jensen's inequality"),
        # These are proved by other routes.
        (E(X) ** 2 <= E(X**2), [], "Jensen's inequality"),
        (E(X) ** 2 <= E(X**2), [], "Cauchy–Schwarz"),
        (E(abs(X)) <= sp.sqrt(E(X**2)), [], "Jensen"),
        (P(X >= t) <= E(X) / t, [X >= 0], "Markov's inequality"),
        (sp.exp(-2 * t) <= 1 / (1 + 2 * t), [], "Smith's bound"),
        ((a * x + b * y) ** 2 <= (a**2 + b**2) * (x**2 + y**2), [], "Cauchy–Schwarz"),
        (sp.exp(x) + sp.exp(-x) >= 2, [], "squares are nonnegative"),
        (abs(x + y) <= abs(x) + abs(y), [], "the triangle inequality"),
        (P((X > 0) | (Y > 0)) <= P(X > 0) + P(Y > 0), [], "the union bound"),
        (sp.Eq(Var(X + Y), Var(X) + Var(Y)), [sl.Independent(X, Y)], "independence"),
        (sp.Eq(E(a * X), a * E(X)), [], "the factor is independent of the outcome"),
        (x**2 <= x, [x >= 0, x <= 1], r"$u^2 \le u$"),
        (x**2 <= x, [x >= 0, x <= 1], r"$x^2 \le x$; equality holds if $x = 1$"),
        (x**2 + 1 >= x, [], r"as my grandmother said, with $\oint = \nabla$"),
    ],
)
def test_a_sound_or_unknown_reason_is_left_alone(claim, given, why):
    assert step(claim, given, why).objection == ""


def test_a_wrong_reason_is_printed_everywhere():
    derivation = Derivation(E(X + Y)).eq(E(X) + E(Y), why="independence")
    for output in (str(derivation), derivation.latex(), derivation._repr_mimebundle_()["text/markdown"]):
        assert "Wrong reason." in output and "nothing is assumed to be independent" in " ".join(output.split())
    assert "Wrong reason" not in str(Derivation(E(X + Y)).eq(E(X) + E(Y), why="linearity of expectation"))


@pytest.mark.parametrize(
    ("claim", "using", "said"),
    [
        (E(X) ** 2 <= E(X**2), "hoeffding", "does not follow from Hoeffding's inequality"),
        (x**2 + 1 >= 2 * x, "markov", "does not follow from Markov's inequality"),
        (Var(X) >= 0, smith, "does not follow from Smith's bound"),
    ],
)
def test_a_citation_that_plays_no_part_is_objected_to(claim, using, said):
    derivation = Derivation(claim).holds(using=using)
    assert derivation.status == "proved"
    assert said in derivation.steps[0].objection
    assert "Wrong reason" in str(derivation)
    assert not any(line.objection for line in derivation.steps[0].open().steps)


@pytest.mark.parametrize(
    ("claim", "using"),
    [(E(X) ** 2 <= E(X**2), "jensen"), (P(X**2 >= t) <= E(X**2) / t, "markov"), (sp.exp(-t) <= 2 / (1 + t), smith)],
)
def test_a_citation_that_gives_the_step_is_not(claim, using):
    derivation = Derivation(claim).holds(using=using)
    assert derivation.status == "proved"
    assert derivation.steps[0].objection == ""


def test_an_objection_joins_the_true_reason_to_its_sentence():
    i, c = sp.Symbol("i", integer=True), sp.IndexedBase("c", real=True)
    each = sl.ForAll(c[i] <= x, (i, 1, n))
    assert "It holds term by term" in step(sp.Sum(c[i], (i, 1, n)) <= n * x, [each], "independence").objection
    assert "It holds because squares are" in step(x**2 + 1 >= 2 * x, [], "independence").objection


def test_only_a_line_that_needs_the_induction_hypothesis_is_credited_to_it():
    k, c = sp.Symbol("k", integer=True), sp.IndexedBase("c", real=True)
    rule, limit = sl.ForAll(c[k + 1] <= t * c[k] + 1, (k, 0, n - 1)), 1 / (1 - t)
    lines = Derivation(c[k + 1]).le(t * c[k] + 1).le(t * (t**k * c[0] + limit) + 1).eq(t ** (k + 1) * c[0] + limit)
    whole = Derivation(c[n], [rule, t < 1]).le(t**n * c[0] + limit, by=sl.Induction((k, 0, n), lines))
    assert whole.status == "proved"
    (credited,) = (line for line in str(whole).splitlines() if "by the induction hypothesis" in line)
    assert credited.lstrip().startswith("≤")
