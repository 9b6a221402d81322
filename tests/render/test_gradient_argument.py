"""A gradient shows in which argument it is taken."""

import sympy as sp

import symlearn as sl
from symlearn.language.translator import to_term
from symlearn.render.text import text

d, t = sp.symbols("d t", integer=True, positive=True)
f, w, x = sp.Function("f", real=True), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("x", d, 1)
loss = sl.Loss.of_hypothesis(sl.Distribution(inputs=d, labels=None), like=w)


def test_the_variable_is_left_out_only_if_no_other_could_be_meant():
    gradients = [sl.Grad(value, x) for value in (f(x), f(t, x), f(w, x), loss(w, x))]
    assert [text(to_term(one)) for one in gradients] == ["∇f(x)", "∇f_t(x)", "∇_x f(w, x)", "∇_x ℓ(w, x)"]
