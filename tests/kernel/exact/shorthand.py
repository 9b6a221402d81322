"""Short ways to write terms and instances."""

from fractions import Fraction as F

from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel.binding import lam
from symlearn.kernel.build import TRUE
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, lift, matrix_sort, node, num, variable

HOLDS, FAILS, UNDEFINED = Ruling.HOLDS, Ruling.FAILS, Ruling.UNDEFINED
UNDECIDED, INADMISSIBLE = Ruling.UNDECIDED, Ruling.INADMISSIBLE
x, y, n = variable("x"), variable("y"), variable("n", INT)
f = variable("f", function_sort(REAL, REAL))
X, Y = variable("X", random=True), variable("Y", random=True)
Z = variable("Z", function_sort(INT, REAL), random=True)
ZERO, HALF = num(0), F(1, 2)


def ruling(claim, given=(), values=(), laws=(), **options):
    instance = Instance({name: lift(value) for name, value in dict(values).items()}, tuple(laws))
    return judge(Statement(claim, tuple(given)), instance, **options).ruling


def uniform(names, *atoms):
    return Law(names, (F(1, len(atoms)),) * len(atoms), tuple(tuple(map(lift, atom)) for atom in atoms))


def coins(heads=lambda i: num(1)):
    return Law((Z,), (HALF, HALF), ((lam(INT, lambda i: ZERO),), (lam(INT, heads),)), repeated=True)


def absolute(t):
    return node("abs", t)


def root(t):
    return lift(t) ** HALF


def table(*rows):
    return node("table", *(entry for row in rows for entry in row), data=matrix_sort(len(rows), len(rows[0])))


def slope(body, point):
    return node("derivative", lam(REAL, body), point)


def gradient(body, *point):
    return node("gradient", lam(matrix_sort(len(point), 1), body), table(*([entry] for entry in point)))


def limit(body, side, point=0, sort=REAL):
    return node("limit", lam(sort, body), point, data=side)


def series(body, low=0):
    return node("series", lam(INT, body), low)


def total(body, high):
    return node("sum", lam(INT, body), 1, high)


def least(body, member=lambda t: TRUE, sort=REAL):
    return node("inf", lam(sort, body), lam(sort, member))


def first(w):
    return node("entry", w, 0, 0)


def second(w):
    return node("entry", w, 1, 0)
