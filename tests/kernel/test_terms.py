import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from symlearn.kernel import arithmetic
from symlearn.kernel.binding import apply, bind, counterparts, fresh, lam, open_with, substitute
from symlearn.kernel.build import expect, identity
from symlearn.kernel.errors import CaptureError, RuleError, ShapeError, SortError, TooLarge
from symlearn.kernel.terms import (
    INT,
    MAX_BITS,
    MAX_DEPTH,
    REAL,
    Sort,
    function_sort,
    make,
    matrix_sort,
    node,
    num,
    variable,
)

x, y, n, X = variable("x"), variable("y"), variable("n", INT), variable("X", random=True)
A = variable("A", matrix_sort(n, 2))


def test_the_names_of_bound_variables_do_not_matter():
    first, second = bind(x, x + 1), bind(y, y + 1)
    assert first == second and hash(first) == hash(second)
    assert (first.hint, second.hint) == ("x", "y")


def test_a_variable_is_its_name_sort_and_randomness():
    assert len({x, variable("x"), variable("x", INT), variable("x", random=True)}) == 3


def test_substitution_does_not_capture():
    assert substitute(bind(y, x + y), {x: y}) == lam(REAL, lambda t: y + t)
    assert apply(bind(x, bind(y, x - y)), y, x) == y - x


def test_a_function_that_is_put_under_binders_does_not_capture_their_variables():
    f, g = (variable(name, function_sort(REAL, REAL)) for name in "fg")
    value = bind(x, node("derivative", bind(y, x * y), 0))
    for argument in (x, x + 1, node("derivative", bind(y, x - y), x), y):
        assert substitute(bind(x, apply(f, argument)), {f: value}) == bind(x, apply(value, argument))
    assert substitute(node("apply", bind(x, apply(g, x)), y), {g: f}) == node("apply", bind(x, apply(f, x)), y)


def test_a_loose_variable_is_not_captured():
    loose = make("bound", data=(0, REAL))
    for misuse in (lambda: substitute(bind(y, x), {x: loose}), lambda: bind(x, x + loose)):
        with pytest.raises(RuleError, match="whole term"):
            misuse()


def test_data_that_python_takes_for_equal_make_the_same_term():
    other = make("var", data=("x", REAL, 0), hint="another")
    assert other == x and hash(other) == hash(x) and other.random is False


def test_sorts_with_one_hash_may_differ():
    assert matrix_sort(-1, 1) != matrix_sort(-2, 1) and matrix_sort(n, 2) == A.sort != "matrix"


def test_a_term_keeps_the_letters_of_its_binders():
    sums = [node("sum", bind(n, n, hint), 1, 2) for hint in "ij"]
    assert [term.args[0].hint for term in sums] == ["i", "j"]
    assert A * x == x * A and x != "x" and num(9).order < num(10).order


def test_substitution_reaches_sizes():
    assert substitute(A, {n: num(3)}).sort == matrix_sort(3, 2)
    with pytest.raises(RuleError, match="size of a matrix"):
        bind(n, A)


def test_an_expectation_binds_the_outcome():
    assert not expect(X).random and node("cond", X, x).random
    with pytest.raises(CaptureError):
        open_with(bind(x, expect(x)), X)


def test_a_fresh_variable_avoids_names_that_were_made_elsewhere():
    serial = int(fresh(INT).data[0][1:])
    taken = [variable(f"#{serial + k}", INT) for k in range(1, 20)]
    total = node("add", *taken)
    assert lam(INT, lambda i: i + total).free == set(taken)


@pytest.mark.parametrize(
    "build",
    [
        lambda: make("var", data=("a new name", REAL, 0)),
        lambda: make("var", data=("x", "real", False)),
        lambda: make("bound", data=(-1, REAL)),
        lambda: make("bound", data=(False, function_sort(INT, A.sort))),
        lambda: make("num", data=0.123),
        lambda: make("lambda", (x,), "real"),
        lambda: make("add", (x, y), 1),
        lambda: node("named", x, data=(1,)),
        lambda: node("zero", data="matrix"),
        lambda: node("limit", bind(x, x), 0, data="sideways"),
        lambda: node("limit", bind(n, n), 0, data="+"),
        lambda: node("sum", bind(x, x), 1, 2),
        lambda: node("identity", data=A.sort),
        lambda: node("table", 1, 2, 3, data=matrix_sort(2, 2)),
        lambda: node("unheard of"),
        lambda: num(0.5),
        lambda: Sort("complex"),
        lambda: Sort("matrix"),
        lambda: Sort("real", shape=(n, n)),
        lambda: Sort("function", parts=(REAL,)),
        lambda: matrix_sort(x, 1),
        lambda: matrix_sort(node("floor", X), 1),
    ],
)
def test_an_ill_formed_term_is_refused(build):
    with pytest.raises(SortError):
        build()


def test_a_bound_variable_of_the_wrong_sort_is_not_opened():
    with pytest.raises(RuleError, match="sort that its binder gives"):
        open_with(make("lambda", (make("bound", data=(0, INT)),), REAL), x)


def test_mismatched_shapes_are_both_named():
    with pytest.raises(ShapeError, match="n×2 matrix.*2×n matrix"):
        A + A.T


def test_depth_is_limited():
    term = x
    with pytest.raises(TooLarge):
        for _ in range(MAX_DEPTH):
            term += 1


def squared_often(start, step):
    for _ in range(100):
        start = step(start)
    return start


@pytest.mark.parametrize(
    "build",
    [
        lambda: squared_often(x, lambda t: t * t),
        lambda: squared_often(x, lambda t: node("tuple", t, t)),
        lambda: squared_often(n, lambda t: node("floor", node("trace", identity(t + t)))),
        lambda: num(2**MAX_BITS),
        lambda: node("tuple", *[x] * 3000),
        lambda: arithmetic.expansion(((num(3) ** 1000) ** 1000) ** 1000),
        lambda: arithmetic.expansion(node("add", *(x**k for k in range(1001, 1300))) ** 2),
        lambda: arithmetic.field((((num(3) ** 64) ** 64) ** 64) ** 64, x),
        lambda: arithmetic.field(((x + 1) ** 64) ** 64, x),
    ],
)
def test_what_would_grow_without_bound_is_refused(build):
    with pytest.raises(TooLarge):
        build()


def test_any_term_can_be_named_in_a_message():
    assert repr(node("exp", x + 1) <= 2) == "(exp((x + 1)) <= 2)"
    assert repr(x + 10**5000) == "(x + <a number of 16,610 bits>)"
    assert repr(node("add", *[x] * 5000)).endswith("…")
    with pytest.raises(SortError, match="16,610 bits> is a int"):
        ~num(10**5000)


def test_a_term_is_freed_as_soon_as_it_is_unused():
    """With cycles, each pass of the collector would free only the outermost layer, and memory would creep."""
    inner = x + 987_654
    outer, alive = (inner * y + 1) * y, weakref.ref(inner)
    del inner, outer
    assert alive() is None


def test_equal_terms_stay_equal_when_the_first_of_them_is_dropped():
    first, second = bind(x, x + 123_456), bind(y, y + 123_456)
    del first
    assert bind(x, x + 123_456) == second


def test_a_term_survives_pickling():
    term = node("sum", bind(n, n * expect(X)), 1, 3) * A
    assert pickle.loads(pickle.dumps(term)) == term


def test_threads_build_the_same_terms():
    def build(_):
        return [lam(REAL, lambda t, k=k: t * variable(f"v{k}") + k) for k in range(200)]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(build, range(8))
    assert len(set(first)) == 200 and all(other == first for other in others)


def test_counterparts_are_whole_terms_from_either_side():
    a, b, c = map(variable, "abc")
    assert [*counterparts(a, a * b + 2, (c + 1) * b + a)] == [c + 1, num(2)]
    assert [*counterparts(a, a * b, c + b)] == []
    assert [*counterparts(a, bind(b, a + 1), bind(b, b + 1))] == []


def test_a_term_has_one_hash_in_every_process():
    code = "from symlearn.kernel.terms import variable; print(hash(variable('unused') + 1))"
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert int(other.stdout) == hash(variable("unused") + 1)
