"""Sums and products print in the order in which they were typed, and mean the same in any."""

import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation
from symlearn.checking.inner import script_of
from symlearn.kernel.terms import node, num, variable
from symlearn.records import Operands
from symlearn.render.boxes import TIMES, Fence, Glyph, Row, Script, Stack
from symlearn.render.layout import printer
from symlearn.render.layout.typed import Typed
from symlearn.render.text import write

a, b, c, x = sp.symbols("a b c x", positive=True)
(n, d), i, z = (
    sp.symbols("n d", integer=True, positive=True),
    sp.Symbol("i", integer=True),
    sp.IndexedBase("z", real=True),
)
A, B, w = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("B", d, d), sp.MatrixSymbol("w", d, 1)


def cost(u):
    return x * u + c


@pytest.mark.parametrize(
    ("chain", "wanted"),
    [
        (Derivation((sp.E * n / d) ** d), "(en/d)^d"),
        (Derivation(x * c * b + a), "xcb + a"),
        (Derivation(-x + b - a), "−x + b − a"),
        (Derivation(abs(x - a) + abs(b - c)), "|x − a| + |b − c|"),
        (Derivation((c + b) / 2 - a), "c/2 + b/2 − a"),
        (Derivation(b**2 * a + a**2 * b), "b²a + a²b"),
        (Derivation(x * sp.sqrt(2 * d * a / n) * c), "x√(2da/n) c"),
        (Derivation(sp.Sum(z[i] * x + a, (i, 1, n))), "Σ_{i=1}^n (z_i x + a)"),
        (Derivation(w + x * a * B * A * w), "w + xaBAw"),
        (Derivation(cost(b)), "xb + c"),
        (Derivation((x * b + c).subs(x, d)), "db + c"),
        (Derivation(sp.Min(n, d)), "min(n, d)"),
        (Derivation(2 * sl.Hold(sl.Dot(w, w)) / sl.Hold(2)), "⟨w, w⟩"),
    ],
)
def test_as_typed(chain, wanted):
    script = script_of(chain)
    p = replace(printer(script.sides, script.hypotheses, plain=True), typed=Typed(*script.typed))
    assert write(p(script.sides[0])) == wanted


def test_each_line_keeps_its_own_order_and_the_provers_see_none():
    chain = Derivation(x * a + b).eq(b + a * x)
    assert re.search(r"xa \+ b\s+= b \+ ax", str(chain))
    assert len(set(script_of(chain).sides)) == 1


def test_e_is_not_printed_beside_a_letter_e():
    assert sl.latex(sp.E * x) == "xe" and "exp" in sl.latex(sp.E * sp.Symbol("e"))


def test_a_repeated_factor_is_printed_on_both_sides_of_a_fraction():
    assert sl.latex(sl.Hold(sp.exp(x)) * sp.exp(x) / (a + b)).count("e^") == 2
    u, v, k = map(variable, "uvk")
    term = node("mul", u, script_of(Derivation(sp.Sum(z[i], (i, 1, n)))).sides[0], u, k**-1)
    p = replace(printer([term], plain=True), typed=Typed([Operands("mul", (None, k**-1))]))
    assert write(p(term)) == "(u/k)(Σ_{i=1}^n z_i)u"


VALUES = {"a": Fraction(3, 7), "b": Fraction(-5, 3), "c": Fraction(11, 2), "x": Fraction(-2, 13)}


def random_term(rng, depth):
    """With its value."""
    if not depth:
        name = rng.choice([*VALUES, Fraction(2), Fraction(-1), Fraction(1, 2), Fraction(-4, 3)])
        return (variable(name), VALUES[name]) if name in VALUES else (num(name), name)
    (s, u), (t, v), (r, y) = (random_term(rng, rng.randrange(depth)) for _ in range(3))
    shapes = [(node("add", s, -t, r), u - v + y), (node("mul", s, t, r), u * v * y), (node("abs", s - t), abs(u - v))]
    return rng.choice([*shapes, (s**2 * t, u**2 * v), *([(s * r / t, u * y / v)] if v else [])])


def as_python(box):
    """Read back as a reader would, with the usual precedence."""
    match box:
        case Row():
            return "".join("*" if item == TIMES else as_python(item) for item in box.items)
        case Fence():
            return f"{'abs' * (box.opening == '|')}({as_python(box.inner)})"
        case Stack():
            return f"(({as_python(box.top)})/({as_python(box.bottom)}))"
        case Script():
            return f"{as_python(box.base)}**({as_python(box.above)})"
        case Glyph(kind="number"):
            return f"F('{box.text}')"
    return {"−": "-", "·": "*"}.get(box.text, box.text)


@pytest.mark.parametrize("plain", [False, True])
def test_no_order_changes_the_meaning(plain):
    rng, changed = random.Random(1), 0
    for _ in range(200):
        term, value = random_term(rng, 3)
        advice = []
        for part in (part for part in term.subterms() if part.op in ("add", "mul")):
            operands = [*(rng.choice([-arg, arg]) if rng.random() < 0.2 else arg for arg in part.args)]
            operands = [-arg for arg in operands] if rng.random() < 0.3 else [*operands, *[None] * rng.randrange(2)]
            advice.append(Operands(part.op, tuple(rng.sample(operands, len(operands)))))
        usual = printer([term], plain=plain)
        box = replace(usual, typed=Typed(advice))(term)
        changed += box != usual(term)
        assert eval(as_python(box), {"F": Fraction, **VALUES}) == value, write(box)
    assert changed > 50
