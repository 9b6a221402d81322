"""A claim is what was written, and not what SymPy or Python made of it."""

import math
import random
import runpy
from functools import partial

import numpy as np
import pytest
import sympy as sp
from sympy import Abs, And, Eq, Implies, Integral, Inverse, Limit, Ne, Or, Piecewise, Sum, exp, log, oo, sqrt

import symlearn as sl
from symlearn import Derivation, Dot, E, Indicator, Norm, P, Var, check
from symlearn.language.translator import to_term
from symlearn.language.written.intake import as_written

x, y, a = sp.symbols("x y a", real=True)
t = sp.Symbol("t", positive=True)
s = sp.Symbol("s", nonnegative=True)
n, m = sp.symbols("n m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
A, B, w = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("w", n, 1)
f, c = sp.Function("f"), sp.IndexedBase("c")

cancelled = a * x / x
first, second = exp(log(x)), sqrt(x) ** 2
NAMED = {"ratio": a * y / y}
rate = 0.1
rate += 0.2


def ratio(top, bottom=x):
    if top is None:
        return 0
    scaled = top * bottom
    return scaled / bottom


def forwarded(claim):
    return check(claim)


def in_locals():
    z = x
    side = a * z / z
    z = t
    return Derivation(a + z).eq(side + z)


def in_a_closure():
    side = a * x / x
    return (lambda: Derivation(a).eq(side))()


def appended():
    given = [a > 0]
    given.append(Ne(w, 0))
    return check(Norm(w) * a > 0, given)


def in_a_loop():
    for side in (a + 1, a * x / x):
        verdict = Derivation(a).eq(side)
    return verdict


UNDEFINED = [
    lambda: Derivation(x).eq(exp(log(x))),
    lambda: Derivation(a).eq(a * x / x),
    lambda: Derivation(x / x).le(1),
    lambda: check(1 / (1 / x) <= Abs(x)),
    lambda: Derivation(x).eq(sqrt(x) ** 2),
    lambda: Derivation(x).eq(sqrt(x) * sqrt(x)),
    lambda: Derivation(x).eq(x**2 / x),
    lambda: Derivation(x**2).eq(exp(2 * log(x))),
    lambda: Derivation(x).eq(x + 0 * log(x)),
    lambda: Derivation(x).eq(x + log(y) - log(y)),
    lambda: Derivation(x).eq(x * log(y) ** 0),
    lambda: Derivation(x).eq(x + 0 / y),
    lambda: Derivation(x).eq(sp.cos(sp.acos(x))),
    lambda: Derivation(-t).eq(sqrt(-t) ** 2),
    lambda: Derivation(x).eq(x * (y - 1) / (y - 1)),
    lambda: Derivation(x).eq(sp.Mul(x, y, sp.Pow(y, -1))),
    lambda: Derivation(x).eq(sum([x, 1 / y, -1 / y])),
    lambda: Derivation(x).eq((x * a / y).subs(a, y)),
    lambda: Derivation(x).eq(sp.Lambda((a, y), x * a / y)(y, y)),
    lambda: Derivation(x).eq(x + sp.Derivative(Abs(x), x) - sp.Derivative(Abs(x), x)),
    lambda: Derivation(1).eq(Piecewise((1, log(x) > 0), (1, True))),
    lambda: check(And(Or(log(x) > 0, log(x) <= 0), x * x >= a - a * a - 1)),
    lambda: Derivation(w).eq(Inverse(A.T * A) * (A.T * A) * w),
    lambda: Derivation(w).eq(A.inv() @ A @ w),
    lambda: Derivation(w).eq(A**-1 * A * w),
    lambda: Derivation(A).eq(A.I.I),
    lambda: Derivation(A).eq(A + 0 * Inverse(B)),
    lambda: Derivation(w).eq(x * w / x),
    lambda: Derivation(E(X)).eq(E(X * Y / Y)),
    lambda: Derivation(1).eq(Var(X) / Var(X)),
    lambda: Derivation(a).eq(cancelled),
    lambda: Derivation(first).eq(x),
    lambda: Derivation(x).eq(expr=second),
    lambda: Derivation(a).eq(NAMED["ratio"]),
    lambda: Derivation(a).eq(ratio(a)),
    lambda: Derivation(a).eq(*[ratio(a, bottom=y)]),
    lambda: Derivation(2 * a).eq(sum(a * v / v for v in (x, y))),
    lambda: forwarded(a * x / x <= Abs(a)),
    lambda: Derivation(sl.Loss(lambda p, q: p * q / q)(x, y)).eq(x),
    lambda: Derivation(sl.Loss(sp.Lambda((a, y), a * y / y))(x, y)).eq(x),
    lambda: check(Eq(sp.diff(a * y, y) * exp(x), exp(x) * a * x / x + x * (x + 1) - x - x**2)),
    in_locals,
    in_a_closure,
    in_a_loop,
]
REFUTED = [
    lambda: check(Dot(w, w) > 0, given=[Or(Eq(w, 0), Norm(w) > 1)]),
    lambda: check(Implies(Eq(A * w, 0), Norm(w) > 1) & (x <= Abs(x))),
    lambda: check(Eq(P(Eq(A * sl.RandomVector("z", n), 0)), 0)),
    lambda: check(Eq(Indicator(Eq(w, 0)), 0)),
    lambda: check(x > 0, Or(x == 0, x > 1)),
    lambda: check(Eq(Sum(Indicator(n > 0), (n, 0, m)), m + 1)),
    lambda: Derivation(Sum(Abs(n), (n, -1, 1))).eq(0),
    lambda: check(Eq(Limit(Abs(t) / t, t, 0, "-"), 1)),
    lambda: check(sl.ForAll(Eq(sqrt(n**2), n), (n, -1, 1)) & (x <= Abs(x))),
    lambda: Derivation(sp.Max(t, 0).subs(t, -1)).eq(-1),
    lambda: check(sqrt(2.0) * t > sqrt(2) * t),
    lambda: check(math.sqrt(2) * t > sqrt(2) * t),
    lambda: check(2**0.5 * t > sqrt(2) * t),
    lambda: Derivation(1 / 3).lt(sp.S(1) / 3),
    lambda: Derivation(rate).gt(0.3),
    lambda: Derivation(sp.Max(0, log(1 + exp(-22)))).le(0),
    lambda: check(r"\arccos(1/2) < 1"),
    lambda: check(r"\Phi(x) \le 1", r"\Phi function"),
]
PROVED = [
    lambda: check(x > 0, given=[Eq(exp(log(x)), y)]),
    lambda: Derivation(a, Ne(x, 0)).eq(a * x / x),
    lambda: Derivation(a).eq(a * t / t),
    lambda: Derivation(w, sp.Q.invertible(A)).eq(Inverse(A) * A * w),
    lambda: check(Implies(Ne(w, 0), Dot(w, w) > 0)),
    lambda: check(Norm(w) > 0, Ne(w, 0)),
    lambda: check(Norm(w) > 0, (Ne(v, 0) for v in [w])),
    lambda: check(Eq(Norm(A * w), 0), Eq(A * w, 0)),
    lambda: check(t < 2, [0 < t < 1]),
    lambda: check(sl.Integrable(X**2), E(X**2) < oo),
    lambda: check(x < x * x + t + 1, [x < oo, t > 0]),
    lambda: check(Eq(Limit(Abs(t) / t, t, 0, "-"), -1)),
    lambda: check(Eq(0.1 * x + 0.2 * x, 0.3 * x)),
    lambda: check(Eq(sqrt(0.5 * t), sqrt(t / 2))),
    lambda: Derivation(rate * x).eq(0.3 * x),
    lambda: Derivation(1 / 3 * x).eq(x / 3),
    lambda: Derivation(t ** (1 / 3)).eq(sp.cbrt(t)),
    lambda: Derivation(np.log(2) * x).eq(log(2) * x),
    lambda: Derivation(math.pi * x).eq(sp.pi * x),
    lambda: Derivation((x**2 - 1) / (x - 1), x > 1).eq(sp.cancel((x**2 - 1) / (x - 1))),
    lambda: Derivation(sl.Loss(lambda p, q: 0.1 * p + 0.2 * p)(x, y)).eq(0.3 * x),
    lambda: check(r"\arccos(1/2) > 0"),
    lambda: check(r"\arctan(x) < 2"),
    lambda: check(r"\operatorname{erf}(x) + \operatorname{erf}(x) = 2 \operatorname{erf}(x)"),
    lambda: check(sp.Function("g", real=True)(w) ** 2 + 1 > sp.Function("g", real=True)(w)),
    lambda: check(Eq(sp.diff(x**2 / 6, x), 1 / 3 * x * (x + 1) - x**2 / 3)),
    lambda: check(1 / 3 * t * (t + 3) + x**2 >= sp.expand(t * (t + 2) / 3) + 2 * x - 1),
    lambda: check(Eq(sl.differentiate(Dot(w, A * w), w), (A + A.T) * w) & (x < x * x + 1)),
    lambda: check(Eq(sp.MatMul(A, w + w).doit(), (A + B) * w + (A - B) * w)),
    appended,
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "call"),
    [
        pytest.param(status, call, id=f"{status}-line-{call.__code__.co_firstlineno}")
        for status, calls in (("undefined", UNDEFINED), ("refuted", REFUTED), ("proved", PROVED))
        for call in calls
    ],
)
def test_the_verdict_is_on_what_was_written(status, call):
    assert call().status == status


def written(claim):
    return as_written(claim=claim)[0]


def test_what_sympy_does_not_spoil_is_left_alone():
    assert written(Sum(Abs(n) * x / n, (n, 1, m)) <= t / t + 1 / (x * y)) == (Sum(x, (n, 1, m)) <= 1 + 1 / (x * y))
    assert written(Integral(Abs(t), (t, 0, 1))) == Integral(t, (t, 0, 1))
    M = sp.MatrixSymbol("M", n, m)
    assert written(Inverse(M.T * M) * M.T * w) == Inverse(M.T * M) * M.T * w


def test_a_bound_variable_goes_where_its_range_says():
    assert to_term(written(Integral(Abs(t), (t, -1, 1)))) == to_term(Integral(Abs(x), (x, -1, 1)))
    assert written(sp.Derivative(Abs(s), s)).has(Abs)
    assert not written(Sum(c[i] * Sum(Piecewise((1, j > 0), (0, True)), (j, 0, 1)), (i, 1, 2))).function.is_Piecewise


def test_it_is_read_inside_an_assert_and_by_the_assertions():
    assert not check(a * x / x <= Abs(a))
    with pytest.raises(AssertionError, match="x ≠ 0"):
        sl.assert_proved(a * x / x <= Abs(a))


def test_a_whole_claim_that_sympy_has_decided_is_unknown():
    assert check(Eq(x / x, 1)).status == "unknown"


def test_a_hidden_clash_of_symbols_is_an_error():
    with pytest.raises(sl.InvalidExpression, match="two different symbols"):
        check(x**3 > 0, given=[sp.Symbol("x", positive=True) > 0])


def test_no_code_of_the_user_is_run_again():
    calls, numbers = [], iter([a, a])

    def noisy():
        calls.append("function")
        return a * x / x

    class Noisy:
        @property
        def side(self):
            calls.append("property")
            return a

    assert Derivation(a).eq(noisy()).status == "undefined"
    assert Derivation(a).eq(Noisy().side)
    verdict = Derivation(a).eq(next(numbers) * x / x).verdict
    assert verdict.status == "unknown" and "Hold" in verdict.reason
    assert calls == ["function", "property"] and list(numbers) == [a]


def test_a_name_that_was_bound_in_one_of_several_ways():
    side = a + 1
    if side.has(1):
        side = a * x / x
    assert Derivation(a).eq(side).status == "undefined"
    if side.count(a):
        side = a + 0
    assert Derivation(a).eq(side).status == "unknown"
    side = a
    assert Derivation(a).eq(side)
    plain = total = 0
    for v in (x, y):
        plain += v / 2
        total += a * v / v
    assert Derivation(plain).eq((x + y) / 2)
    assert Derivation(total).eq(2 * a).status == "undefined"


def test_a_value_from_another_module_or_an_earlier_cell(tmp_path, monkeypatch):
    (tmp_path / "written_sides.py").write_text("import sympy as sp\nx = sp.Symbol('x')\nside = sp.exp(sp.log(x))\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    script = tmp_path / "script.py"
    script.write_text("from written_sides import side, x\nstatus = Derivation(x).eq(side).status\n")
    assert runpy.run_path(str(script), {"Derivation": Derivation})["status"] == "undefined"
    script.write_text("status = Derivation(a).eq(side).status\n")
    notebook = {"get_ipython": None, "_ih": ["", "side = a * x / x", "..."], "side": a, "a": a, "x": x}
    assert runpy.run_path(str(script), notebook | {"Derivation": Derivation})["status"] == "undefined"


@pytest.mark.parametrize("text", ["E(X * Y / Y)", "1 / Y * Y * E(X)", "Norm(w) / Norm(w)", "Norm(M.I * M * w)"])
def test_our_own_nodes_do_not_cancel_even_without_source(text):
    side = eval(text, globals() | {"M": sl.RandomMatrix("M", n, n)})
    assert check(Abs(side) + 1 > side).status == "undefined"


def test_without_source_a_fault_mentions_a_hypothesis_that_sympy_made_true():
    verdict = eval(compile("(lambda given: check(Norm(w) > 0, given))(Ne(w, 0))", "<stdin>", "eval"))
    assert verdict.status == "refuted" and "evaluate=False" in verdict.reason
    event = "(lambda event: check(Eq(P(event), 0)))(Eq(A * sl.RandomVector('z', n), 0))"
    assert eval(compile(event, "<stdin>", "eval")).status == "unknown"


@pytest.mark.parametrize(
    "text", [r"\operatorname{erfi}(1) > 0", r"\Gamma(3, 0) = 2", r"\Phi(0) = 1/2", r"\lg 2 > 0", r"\gcd(4, 6) = 2"]
)
def test_a_function_that_is_not_known_is_not_taken_for_any_function(text):
    for verdict in (check(text), Derivation(text).holds().verdict):
        assert verdict.status == "unknown" and verdict.counterexample is None


def mistake(p, q):
    return 1 if p != q else 0


class Mistake:
    def __call__(self, p, q):
        return t * (p != q).real


@pytest.mark.parametrize(
    "function",
    [
        lambda p, q: mistake(p, q),
        partial(mistake),
        Mistake(),
        eval("lambda p, q: int(p != q)"),
        lambda p, q: {1: 5}.get(q, 1) * (p - q) ** 2,
        lambda p, q: 0 if abs(p - q) == 37.5 else 1,
        lambda p, q: p if q in {41, 42} else 0,
        lambda p, q: p if p.is_positive else 0,
        lambda p, q: 0 if p == q else 1 + Indicator(p > q),
    ],
)
def test_a_loss_that_branches_on_how_symbols_are_written_is_refused(function):
    with pytest.raises(sl.InvalidExpression, match="Indicator"):
        sl.Loss(function)


def test_so_is_one_of_a_hypothesis_or_of_a_vector():
    with pytest.raises(sl.InvalidExpression, match="Indicator"):
        sl.Loss.of_hypothesis(sl.Distribution(), lambda h, x, y: mistake(h(x), y))
    with pytest.raises(sl.InvalidExpression, match="Indicator"):
        sl.Loss(lambda p, y: mistake(p[0, 0], y), outputs=2)


def _formula(rng, depth):
    if not depth:
        return rng.choice(["x", "x", "y", "(0 * x)", "(0.5 * y)"])
    u = _formula(rng, depth - 1)
    v = u if rng.random() < 0.5 else _formula(rng, rng.randrange(depth))
    return rng.choice(
        ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "exp(log({}))", "sqrt({})**2", "(1 / {})"]
    ).format(u, v)


def test_a_rebuilt_formula_has_a_value_exactly_where_python_finds_one(tmp_path):
    rng = random.Random(0)
    texts = [f"x + {_formula(rng, 3)}" for _ in range(40)]
    script = tmp_path / "formulas.py"
    script.write_text("found = [\n" + "".join(f"    written({text}),\n" for text in texts) + "]\n")
    for text, expr in zip(texts, runpy.run_path(str(script), globals())["found"], strict=True):
        compiled = sl.Compiled(expr)
        for point in ({x: 0, y: 2}, {x: -1, y: 0}, {x: 2, y: -1}, {x: 4, y: 1}):
            try:
                wanted = eval(text, vars(math) | {name.name: value for name, value in point.items()})
            except (ZeroDivisionError, ValueError):
                wanted = None
            try:
                found = compiled({name: value for name, value in point.items() if expr.has(name)})
            except sl.NoValue:
                found = None
            assert found == (wanted if wanted is None else pytest.approx(wanted, abs=1e-9)), (text, point)


u = sp.MatrixSymbol("u", n, 1)


def test_a_collection_that_was_changed_is_not_read_as_it_began():
    popped, turned, replaced = [Ne(w, 0), Ne(u, 0)], [Ne(w, 0), Ne(u, 0)], [Ne(w, 0)]
    popped.pop(0)
    turned.reverse()
    replaced[0] = Ne(u, 0)
    assert not check(Norm(w) > 0, popped) and not check(Norm(w) > 0, turned[:1]) and not check(Norm(w) > 0, replaced)
    assert check(Norm(u) > 0, replaced)
    sides = {"old": a * x / x}
    sides["old"] = a
    sides["new"] = a * y / y
    assert Derivation(a).eq(sides["old"])
    assert Derivation(a).eq(sides["new"]).status == "undefined"


def test_a_function_sees_an_outer_name_as_it_was_at_the_call():
    def side():
        return a * bottom / bottom

    bottom = x
    early = side()
    bottom = t
    late = side()
    bottom = y
    assert Derivation(a).eq(early).status == "undefined"
    assert Derivation(a).eq(late)


def test_a_name_that_another_function_rebinds_is_not_trusted():
    vector = w

    def choose(other):
        nonlocal vector
        vector = other

    choose(u)
    hypothesis = Ne(vector, 0)
    choose(w)
    assert not check(Norm(w) > 0, [hypothesis])
    assert check(Norm(w) > 0, [Ne(vector, 0)])


def test_a_value_from_an_earlier_round_of_a_loop():
    for bottom in (x, t):
        if bottom is t:
            break
        side = a * bottom / bottom
    assert Derivation(a).eq(side).status == "unknown"


def test_a_partial_moves_the_arguments():
    def with_first(first, second):
        return check(Norm(w) > 0, [first])

    bound = partial(with_first, Ne(u, 0))
    assert not bound(Ne(w, 0))
    assert not partial(with_first, Ne(u, 0))(Ne(w, 0))


def test_or_can_choose_a_value():
    scale = t
    assert Derivation(t).eq(scale or 1)


def test_a_file_that_was_edited_since_it_ran_is_not_read(tmp_path):
    script = tmp_path / "edited.py"
    text = "def verdict():\n    return check(Norm(w) > 0, [Ne({}, 0)])\ndef side():\n    return {}\n"
    script.write_text(text.format("u", "a"))
    names = runpy.run_path(str(script), {"check": check, "Norm": Norm, "Ne": Ne, "w": w, "u": u, "a": a, "x": x})
    script.write_text(text.format("w", "a * x / x"))
    verdict, side = names["verdict"], names["side"]
    assert not verdict()
    assert Derivation(a).eq(side())
