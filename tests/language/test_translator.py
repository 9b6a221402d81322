import pickle
from fractions import Fraction

import pytest
import sympy as sp
from sympy import Eq, oo

import symlearn as sl
from symlearn import E, ForAll, Hold, P
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import between, eq, exists, exp, expect, for_range, forall, ite, log, zero
from symlearn.kernel.definedness import defined
from symlearn.kernel.errors import ShapeError, SortError, TooLarge
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.language.likeness import alike
from symlearn.language.translator import Translator, to_term
from symlearn.theories.functions import FUNCTIONS

x, y = sp.symbols("x y", real=True)
i, j, n, d = sp.symbols("i j n d")
p = sp.Symbol("p", positive=True)
a, f = sp.IndexedBase("a", real=True), sp.Function("f", real=True)
X, Y, Z = sl.RandomVariable("X"), sl.RandomVariable("Y"), sl.IIDSequence("Z")
A, M, w, v = (sp.MatrixSymbol(*shape) for shape in [("A", n, d), ("M", d, d), ("w", d, 1), ("v", d, 1)])
u, xs = sl.RandomVector("u", d), sl.VectorSequence("xs", d)

x_, y_, n_, d_ = variable("x"), variable("y"), variable("n", INT), variable("d", INT)
X_, Y_ = variable("X", random=True), variable("Y", random=True)
a_, f_ = variable("a", function_sort(INT, REAL)), variable("f", function_sort(REAL, REAL))
w_, M_ = variable("w", matrix_sort(d_, 1)), variable("M", matrix_sort(d_, d_))
F, TERMS = lam(REAL, lambda t: apply(f_, t)), lam(INT, lambda k: apply(a_, k))


def implicit(expr):
    translator = Translator()
    return translator.implicit(translator.term(expr))


MEANINGS = [
    (x / y, x_ * y_**-1),
    (sp.E * sp.sqrt(x), exp(1) * x_ ** Fraction(1, 2)),
    (sp.Float(0.1) * x, Fraction(1, 10) * x_),
    (x > y, node("gt", x_, y_)),
    (sp.Max(1, x, y), node("max", node("max", 1, x_), y_)),
    (sp.Equivalent(x < 1, y < 1), eq(x_ < 1, y_ < 1)),
    (sp.Piecewise((x, x < 1), (y, True)), ite(x_ < 1, x_, y_)),
    (Hold(x) / x, x_ * x_**-1),
    (Hold(M) * sp.Inverse(M), M_ @ node("inverse", M_)),
    (Hold(sp.log(1 + sp.exp(-22))) > 0, node("gt", log(1 + exp(-22)), 0)),
    (M**-2, node("inverse", M_) @ node("inverse", M_)),
    (sp.re(sp.Trace(M)), node("trace", M_)),
    (w[-1, 0], node("entry", w_, d_ - 1, 0)),
    (sp.Sum(a[i], (i, 5, 2)), node("sum", TERMS, 5, 2)),
    (sp.Sum(a[i], (i, 1, oo)), node("series", TERMS, 1)),
    (sp.Sum(a[i], (i, 1, i)), node("sum", TERMS, 1, variable("i", INT))),
    (sp.Sum(a[i], (i, 1, j), (j, 1, n)), node("sum", lam(INT, lambda k: node("sum", TERMS, 1, k)), 1, n_)),
    (sp.Integral(f(x), (x, 0, oo)), node("infinite_integral", F, 0, data="oo")),
    (sp.Limit(f(x), x, y), node("limit", F, y_, data="+")),
    (sp.Limit(a[n], n, oo), node("limit", TERMS, 0, data="oo")),
    (Eq(sp.Limit(f(x), x, 0, "-"), -oo), node("falls", F, 0, data="-")),
    (sp.Derivative(f(x), x, 2), node("derivative", lam(REAL, lambda t: node("derivative", F, t)), x_)),
    (sp.Derivative(f(x), x).subs(x, 0), node("derivative", F, 0)),
    (Eq(sl.Grad(sl.Norm(w), w), 0), eq(node("gradient", lam(w_.sort, lambda t: node("norm", t)), w_), zero(w_.sort))),
    (Eq(w.T * w, sl.Dot(w, w)), eq(node("dot", w_, w_), node("trace", w_.T @ w_))),
    (P(X < 1, given=Y), node("cond", node("indicator", X_ < 1), Y_)),
    (E(X, given=Y < 1), node("expect_given", X_, Y_ < 1)),
    (E(X, given=[X, Y]), node("cond", X_, node("tuple", X_, Y_))),
    (sl.Independent(X, Y, x), node("independent", X_, Y_) & node("independent", node("tuple", X_, Y_), x_)),
    (ForAll(a[i] < 1, (i, 1, n)), for_range(1, n_, lambda k: apply(a_, k) < 1)),
    (ForAll(f(p) < 1, p), forall(REAL, lambda t: node("gt", t, 0) >> (apply(f_, t) < 1))),
    (sl.Exists(f(p) < 1, p), exists(REAL, lambda t: node("gt", t, 0) & (apply(f_, t) < 1))),
    (ForAll(f(x) < 1, f), forall(f_.sort, lambda g: apply(g, x_) < 1)),
    (ForAll(a[i] < 1, i), forall(INT, lambda k: apply(a_, k) < 1)),
    (sl.Sup(f(x), (x, sp.Interval(0, 1))), node("sup", F, lam(REAL, lambda t: between(0, t, 1)))),
    (sl.Inf(f(x), x, where=x < y), node("inf", F, lam(REAL, lambda t: t < y_))),
    # SymPy hoists a Piecewise to the top of a sum, which would take its condition out of the expectation.
    (
        sp.Sum(E(sp.Piecewise((X, i > X), (0, True))), (i, 1, n)),
        node("sum", lam(INT, lambda k: expect(ite(k > X_, X_, 0))), 1, n_),
    ),
]
OTHERS = [
    Eq(E(u * u.T), M),
    Eq(sl.MatrixSum(xs[i] * xs[i].T, (i, 1, n)) + M, sl.Var(u)),
    sl.IIDSequence("U", (n, d))[1] * sl.Pinv(A)[0, 0],
    sl.Grad(sl.Dot(w, w), w, at=2 * v)[0, 0] + sl.Rank(A) * sl.OpNorm(A),
    A[i, :] * w,
    sp.BlockMatrix([[w], [sp.Matrix([[x]])]]),
    sp.FunctionMatrix(n, d, sp.Lambda((i, j), i - j)),
    sp.Piecewise((x, x < 1)),
    sp.Integral(f(x), (x, -oo, oo)),
    sl.Named("50% & more", x - y) + sl.Named("rest", y - 1),
    sl.AlmostSurely(sl.Event("B") | (X > 0)) & sl.Integrable(Z[n]) & sl.PositiveSemidefinite(M),
    ForAll(sl.Dot(w, M * w) >= 0, w),
]


@pytest.mark.parametrize(("expr", "term"), MEANINGS, ids=str)
def test_meaning(expr, term):
    assert alike(to_term(expr), term)


@pytest.mark.parametrize("expr", [expr for expr, _ in MEANINGS] + OTHERS, ids=str)
def test_nodes_print_pickle_and_round_trip(expr):
    translator = Translator()
    term = translator.term(expr)
    assert to_term(pickle.loads(pickle.dumps(expr))) == term
    assert "Str(" not in str(expr) + sp.latex(expr) + sp.pretty(expr)
    assert alike(translator.term(back := translator.sympy(term)), term)
    assert "Operation" not in sp.srepr(back)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in ("indicator", "pi")])
def test_each_kernel_function_is_known_by_its_name(name):
    term = node(name, *[n_, d_][: len(FUNCTIONS[name].takes.split())])
    assert type(Translator().sympy(term)).__name__.lower() == name
    assert alike(to_term(Translator().sympy(term)), term)


def test_a_users_function_is_not_the_kernels_of_that_name():
    assert to_term(sp.Function("exp")(x)).op == "apply"


def test_python_numbers():
    assert [to_term(value) for value in (0.1, 1e-30, 3, Fraction(1, 3))] == [
        num(Fraction(value)) for value in ("0.1", "1e-30", "3", "1/3")
    ]


def test_a_piecewise_has_no_value_outside_its_branches():
    assert defined(to_term(sp.Piecewise((x, x < 1)))) == ~(x_ < 1) >> ~eq(0, 0)


def test_equal_sizes_are_equal_terms():
    assert to_term(sp.Identity(n * (n + 1))) == to_term(sp.Identity(n**2 + n))


def test_a_symbol_used_as_an_integer_is_one_everywhere():
    assert Translator([a[n + 1]]).term(n) == n_
    for expr in (a[sp.floor(n)], sp.Sum(a[n], (n, 1, 3))):
        assert Translator([expr]).term(n) == variable("n")
    late = Translator()
    late.term(n)
    with pytest.raises(sl.InvalidExpression, match="integer=True"):
        late.term(a[n])


@pytest.mark.parametrize(
    ("expr", "facts"),
    [
        (x, []),
        (p, [node("gt", variable("p"), 0)]),
        (sp.Symbol("x", nonzero=True), [node("ne", x_, 0)]),
        (sp.Symbol("x", positive=False), [x_ <= 0]),
        (sp.Symbol("n", odd=True), [eq(n_, 2 * node("floor", n_ / 2) + 1)]),
        (a[sp.Symbol("n", positive=True)], [node("ge", n_, 1)]),
        (w, [node("ge", d_, 1)]),
        (sp.Trace(sp.Identity(d)), [node("ge", d_, 1)]),
        (sl.RandomVariable("X", nonnegative=True), [node("ge", X_, 0)]),
        (sp.IndexedBase("a", negative=True)[1], [forall(INT, lambda k: apply(a_, k) < 0)]),
        (sp.Function("f", nonpositive=True)(x), [forall(REAL, lambda t: apply(f_, t) <= 0)]),
        (sp.Sum(p, (p, -1, 1)) + sp.Limit(p, p, 0) + sp.Integral(p, (p, -1, 0)), []),
    ],
    ids=str,
)
def test_implicit_hypotheses(expr, facts):
    assert list(implicit(expr)) == facts


def test_only_an_iid_sequence_has_one_law():
    assert [fact.op for fact in implicit(Z[1])] == ["mutual", "forall"]
    assert [fact.op for fact in implicit(sl.IndependentSequence("Z")[1])] == ["mutual"]
    assert implicit(sl.RandomSequence("Z")[1]) == ()


def test_statement():
    statement = Translator().statement(x < p, [sp.true, x < 0])
    assert statement.given == (node("gt", variable("p"), 0), x_ < 0)
    assert statement == Translator().statement(x < p, x < 0)


def test_subs_respects_binders():
    assert ForAll(x < y, x).free_symbols == {y}
    assert ForAll(x < y, x).subs(x, 1) == ForAll(x < y, x)
    assert to_term(ForAll(x < y, x).subs(y, x)) == forall(REAL, lambda t: t < x_)
    assert ForAll(a[i] > 0, (i, 1, n)).subs(n, 3) == ForAll(a[i] > 0, (i, 1, 3))
    assert sl.Grad(sl.Norm(w), w).subs(w, v) == sl.Grad(sl.Norm(w), w, at=v)
    gradient = node("gradient", lam(w_.sort, lambda t: node("dot", t, w_)), w_)
    assert to_term(sl.Grad(sl.Dot(w, v), w).subs(v, w)) == gradient
    assert E(u).subs(d, 3).shape == (3, 1)


def test_matrix_arithmetic_leaves_the_inside_of_a_node_alone():
    inert = E(sp.Sum(X, (i, 5, 2)))
    assert (inert * w).has(inert)


def test_a_condition_has_no_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(ForAll(x > 0, x))


def nested(depth):
    expr = x
    for _ in range(depth):
        expr = sp.Add(expr, 1, evaluate=False)
    return expr


@pytest.mark.parametrize(
    ("claim", "error", "message"),
    [
        (lambda: x == y, sl.Collapsed, r"`==`.*Eq\(a, b\)"),
        (lambda: P(X == Y) > 0, sl.Collapsed, r"Eq\(a, b\)"),
        (lambda: Eq(x / x, 1), sl.Collapsed, "Hold"),
        (lambda: ForAll(Eq(x / x, 1), x), sl.Collapsed, "Hold"),
        (lambda: Hold(sp.log(1 + sp.exp(-22)) > 0), sl.Collapsed, "Hold"),
        (lambda: x + 1, SortError, "not a condition"),
        (lambda: "x > 0", sl.InvalidExpression, "expected a SymPy expression"),
        (lambda: sp.zeta(x) > 0, sl.Unsupported, "zeta is not supported"),
        (lambda: Hold(sp.factorial(x)) > 0, sl.Unsupported, "integer=True"),
        (lambda: Eq(x * sp.I, y), sl.Unsupported, "not a real number"),
        (lambda: sp.Symbol("q", prime=True) > x, sl.Unsupported, "prime=True"),
        (lambda: Eq(sp.Symbol("z", complex=True), x), sl.Unsupported, "real"),
        (lambda: Eq(sp.Symbol("z", commutative=False), x), sl.Unsupported, "real"),
        (lambda: x > sp.Symbol("x"), sl.InvalidExpression, r"Symbol\('x', real=True\)"),
        (lambda: sp.Symbol("X", real=True) < X, sl.InvalidExpression, "RandomVariable"),
        (lambda: sp.Sum(a[i], (sp.Symbol("i", integer=True), 1, n)) > 0, sl.InvalidExpression, "named i"),
        (lambda: sp.Sum(X, (X, 1, n)) > 0, sl.InvalidExpression, "X is random"),
        (lambda: Eq(sp.Derivative(E(X), X), y), sl.InvalidExpression, "X is random"),
        (lambda: ForAll(X > 0, X), sl.InvalidExpression, "X is random"),
        (lambda: ForAll(x < 1, (x, 0, 1)), sl.InvalidExpression, "Interval"),
        (lambda: ForAll(sl.Norm(w) > 0, (d, 1, 3)), sl.Unsupported, "size of a matrix"),
        (lambda: a[x] > 0, SortError, "integer=True"),
        (lambda: sl.Norm(w * A) > 0, ShapeError, "d×1 matrix.*n×d matrix"),
        (lambda: sl.Dot(w, A) > 0, ShapeError, "d×1 matrix.*n×d matrix"),
        (lambda: Eq(sl.Pinv(A), A), ShapeError, "d×n matrix.*n×d matrix"),
        (lambda: Eq(E(u), 1), ShapeError, "d×1 matrix.*scalar"),
        (lambda: sl.Norm(M**1000) > 0, TooLarge, "at most 64"),
        (lambda: sp.Gt(nested(150), 0, evaluate=False), TooLarge, "nested"),
    ],
)
def test_bad_claims(claim, error, message):
    with pytest.raises(error, match=message):
        Translator().statement(claim())


def test_a_false_hypothesis():
    with pytest.raises(sl.ContradictoryHypotheses, match="hypothesis 2"):
        Translator().statement(x > 0, [x > 1, p < 0])


@pytest.mark.parametrize("number", [1.0000000000000002, 0.1 + 0.2, 0.1, 1 / 3, 1e-300])
def test_no_digit_of_a_float_is_lost(number):
    assert to_term(sp.Float(number)).data == to_term(number).data == Fraction(repr(number))


def test_the_variables_of_sympy_stats_are_not_taken_for_constants():
    from sympy.stats import MatrixNormal, Normal

    for random in (Normal("X", 0, 1), MatrixNormal("R", [[0, 0]], [[1]], [[1, 0], [0, 1]])):
        with pytest.raises(sl.Unsupported, match="sympy.stats"):
            to_term(E(random))
