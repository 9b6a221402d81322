from symlearn.kernel import logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import TRUE, eq, exists, expect, forall, ite, zero
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, num, variable

p, q, r = (variable(name, BOOL) for name in "pqr")
x, y, c, n = variable("x"), variable("y"), variable("c"), variable("n", INT)
X, Y = variable("X", random=True), variable("Y", random=True)
A = variable("A", matrix_sort(n, n))


def test_assume(concludes, refuses):
    concludes(assume(p), p, p)
    refuses(assume, x)
    refuses(assume, bind(p, p).args[0])
    refuses(assume, True)


def test_discharge(concludes, refuses):
    concludes(logic.discharge(assume(p), p), p >> p)
    concludes(logic.discharge(assume(p), q), q >> p, p)
    refuses(logic.discharge, assume(p), x)


def test_modus_ponens(concludes, refuses):
    concludes(logic.modus_ponens(assume(p >> q), assume(p)), q, p >> q, p)
    concludes(logic.modus_ponens(assume(eq(p, q)), assume(p)), q, eq(p, q), p)
    refuses(logic.modus_ponens, assume(p >> q), assume(q))
    refuses(logic.modus_ponens, assume(p | q), assume(p))


def test_conjoin(concludes, refuses):
    concludes(logic.conjoin(assume(p), assume(q)), p & q, p, q)
    concludes(logic.conjoin(), TRUE)
    refuses(logic.conjoin, [assume(p)])


def test_conjunct(concludes, refuses):
    concludes(logic.conjunct(assume(p & q), 1), q, p & q)
    refuses(logic.conjunct, assume(p | q), 0)
    refuses(logic.conjunct, assume(p & q), 2)
    refuses(logic.conjunct, assume(p & q), -3)


def test_cases(concludes, refuses):
    if_so, if_not = (logic.modus_ponens(assume(case >> q), assume(case)) for case in (p, ~p))
    concludes(logic.cases(p, if_so, if_not), q, p >> q, ~p >> q)
    concludes(logic.cases(p, if_not, if_so), q, p >> q, ~p >> q, p, ~p)
    refuses(logic.cases, p, assume(p), assume(~p))


def test_generalise(concludes, refuses):
    concludes(logic.generalise(logic.discharge(assume(x > 0), x > 0), x), forall(REAL, lambda t: (t > 0) >> (t > 0)))
    refuses(logic.generalise, assume(x > 0), x)
    refuses(logic.generalise, logic.conjoin(), X)
    refuses(logic.generalise, logic.conjoin(), x + 1)
    refuses(logic.generalise, logic.discharge(assume(eq(A, A)), eq(A, A)), n)
    by_size = eq(zero(A.sort), A)
    refuses(logic.generalise, logic.modus_ponens(assume(by_size >> (n < 1)), assume(by_size)), n)


def test_specialise(concludes, refuses):
    law = forall(REAL, lambda t: t > y)
    concludes(logic.specialise(assume(law), X), y < X, law)
    refuses(logic.specialise, assume(exists(REAL, lambda t: t > y)), x)
    refuses(logic.specialise, assume(forall(INT, lambda k: k > y)), x)
    refuses(logic.specialise, assume(forall(REAL, lambda t: eq(expect(t), t))), X)


def test_witness(concludes, refuses):
    claim = exists(INT, lambda k: k > y)
    concludes(logic.witness(claim, n), (n > y) >> claim)
    refuses(logic.witness, claim, x)
    refuses(logic.witness, forall(INT, lambda k: k > y), n)
    refuses(logic.witness, exists(REAL, lambda t: expect(t * X) > 0), X)


def test_choose(concludes, refuses):
    some, other = exists(REAL, lambda t: t > y), exists(REAL, lambda t: t > x)

    def from_case(name, *more):
        return logic.conjunct(logic.conjoin(assume(q), assume(name > y), *map(assume, more)), 0)

    concludes(logic.choose(assume(some), c, from_case(c)), q, some, q)
    concludes(logic.choose(assume(other), c, assume(q)), q, other, q)
    refuses(logic.choose, assume(some), c, assume(c > y))
    refuses(logic.choose, assume(some), c, from_case(c, c < 0))
    refuses(logic.choose, assume(some), y, from_case(y))
    for name in (n, X, c + 1):
        refuses(logic.choose, assume(some), name, from_case(name))
    refuses(logic.choose, assume(forall(REAL, lambda t: t > y)), c, from_case(c))


def test_instantiate(concludes, refuses):
    concludes(logic.instantiate(assume(x < y), x, y, y, x), y < x, y < x)
    concludes(logic.instantiate(assume(expect(X) > x), X, Y * Y, x, Y), expect(Y * Y) > Y, expect(Y * Y) > Y)
    refuses(logic.instantiate, assume(n > 0), n, x)
    refuses(logic.instantiate, assume(x + 1 > 0), x + 1, y)
    refuses(logic.instantiate, assume(expect(x * X) > 0), x, X)
    refuses(logic.instantiate, assume(eq(A, A)), n, node("floor", X))
    refuses(logic.instantiate, assume(x > 0), x)


def test_rewrite(concludes, refuses):
    concludes(logic.rewrite(x + expect(x * X), assume(eq(x, y))), eq(x + expect(x * X), y + expect(y * X)), eq(x, y))
    concludes(logic.rewrite(X + expect(X), assume(eq(X, y))), eq(X + expect(X), y + expect(X)), eq(X, y))
    concludes(logic.rewrite(x + expect(x), assume(eq(x, X))), eq(x + expect(x), X + expect(x)), eq(x, X))
    refuses(logic.rewrite, x, assume(x <= y))
    refuses(logic.rewrite, node("factorial", n), assume(eq(n, x)))


def test_symmetric(concludes, refuses):
    concludes(logic.symmetric(assume(eq(x, y))), eq(y, x), eq(x, y))
    refuses(logic.symmetric, assume(x <= y))


def test_transitive(concludes, refuses):
    concludes(logic.transitive(assume(eq(x, y)), assume(eq(y, c))), eq(x, c), eq(x, y), eq(y, c))
    refuses(logic.transitive, assume(eq(x, y)), assume(eq(x, c)))
    refuses(logic.transitive, assume(x < y), assume(eq(y, c)))
    refuses(logic.transitive, assume(eq(x, y)), assume(y < c))


def test_abstract(concludes, refuses):
    shifted = logic.rewrite(x + y, assume(eq(y, c)))
    concludes(logic.abstract(shifted, x, "t"), eq(bind(x, x + y), bind(x, x + c)), eq(y, c))
    refuses(logic.abstract, shifted, y, "t")
    refuses(logic.abstract, assume(y < c), x, "t")


def test_unfold(concludes, refuses):
    concludes(logic.unfold(node("abs", x)), eq(node("abs", x), ite(x >= 0, x, -x)))
    concludes(logic.unfold(node("apply", bind(x, x + 1), y)), eq(node("apply", bind(x, x + 1), y), y + 1))
    refuses(logic.unfold, x + 1)
    refuses(logic.unfold, apply(bind(x, expect(x * Y)), X))
    refuses(logic.unfold, apply(variable("f", function_sort(REAL, REAL)), x))


def test_branches(concludes, refuses):
    term = ite(p, x, y)
    concludes(logic.branches(term), (p >> eq(term, x)) & (~p >> eq(term, y)))
    refuses(logic.branches, node("add", x, y, c))


def test_induction(concludes, refuses):
    claim = bind(n, n > x)
    step = forall(INT, lambda k: ((k >= 1) & (k > x)) >> (k + 1 > x))
    concludes(logic.induction(claim, num(1)), ((num(1) > x) & step) >> forall(INT, lambda k: (k >= 1) >> (k > x)))
    refuses(logic.induction, bind(y, y > x), x)
    refuses(logic.induction, bind(n, n + 1), num(0))
