"""The letters of the lemmas. None carries an assumption, since each would be a hypothesis to prove at every use."""

import sympy as sp

import symlearn as sl

a, b, c, s, t, x, y = sp.symbols("a b c s t x y", real=True)
i, k, low, high, m, n, d = sp.symbols("i k low high m n d", integer=True)
f, g, h = (sp.IndexedBase(name, real=True) for name in "fgh")
X, Y, Z = map(sl.RandomVariable, "XYZ")
u, v = sp.MatrixSymbol("u", m, d), sp.MatrixSymbol("v", m, d)
A, p, q = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("p", d, 1), sp.MatrixSymbol("q", d, 1)
each = (i, low, high)


def total(term: sp.Expr) -> sp.Expr:
    return sp.Sum(term, each)


def always(*conditions: sp.Basic) -> list[sp.Basic]:
    return [sl.ForAll(condition, each) for condition in conditions]
