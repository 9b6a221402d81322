"""Entries built by hand, so that the printers are tested apart from the provers."""

import os
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from symlearn.kernel import definitions  # noqa: F401  (declares every operator)
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import ONE, between, eq, exp, expect, for_range, forall, log
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.records import Chain, Citation, Entry, Step
from symlearn.render.exposition.theorems import Author
from symlearn.render.fragments import fragment
from symlearn.render.tex import pdf
from symlearn.status import Status, weakest


def step(relation, side, why="", status=Status.PROVED, **more):
    return {"relation": relation, "side": side, "why": why, "status": status, **more}


def derive(start, given, *steps, overall=None):
    def claim(relation, left, right):
        return right if relation == "holds" else node({"iff": "eq"}.get(relation, relation), left, right)

    sides = [start, *(line["side"] for line in steps)]
    made = tuple(
        Step(statement=Statement(claim(line["relation"], left, line["side"]), tuple(given)), **line)
        for left, line in zip(sides, steps, strict=False)
    )
    whole = claim(overall or steps[0]["relation"], start, sides[-1])
    return Chain(Statement(whole, tuple(given)), start, made, weakest(line.status for line in made))


def theorem(name, title, *parts, description=""):
    return Entry(name, title, description, parts, weakest(part.status for part in parts))


def _markov():
    x, t = variable("X", random=True), variable("t")
    given, tail = [x >= 0, t > 0], node("prob", node("ge", x, t))
    first = derive(node("prob", node("gt", x, t)), given, step("le", tail, "a larger event"))
    second = derive(
        tail,
        given,
        step("eq", expect(node("indicator", node("ge", x, t))), "definition of probability"),
        step("le", expect(x / t), "the indicator is at most $X/t$"),
        step("eq", expect(x) / t, "linearity"),
        overall="le",
    )
    return theorem("markov", "Markov's inequality", first, second, description="It is rarely far above $\\mathbb{E}X$.")


def _hoeffding():
    n, eps, t = variable("n", INT), variable("eps"), variable("t")
    z = variable("Z", function_sort(INT, REAL), random=True)
    a, b = (variable(name, function_sort(INT, REAL)) for name in "ab")

    def over(op, body):
        return node(op, lam(INT, body, "i"), 1, n)

    def centred(i):
        return apply(z, i) - expect(apply(z, i))

    spread, mean = over("sum", lambda i: (apply(b, i) - apply(a, i)) ** 2), over("sum", centred) / n
    bounded = for_range(1, n, lambda i: between(apply(a, i), apply(z, i), apply(b, i)))
    given = [n > 0, eps > 0, node("mutual", lam(INT, lambda i: apply(z, i))), bounded, spread > 0]
    bound, factor = exp(-2 * n**2 * eps**2 / spread), exp(-t * n * eps)
    mgf = expect(exp(t * over("sum", centred)))
    lemma = derive(
        mgf,
        given,
        step("eq", over("product", lambda i: expect(exp(t * centred(i)))), "independence"),
        step(
            "le",
            over("product", lambda i: exp(t**2 * (apply(b, i) - apply(a, i)) ** 2 / 8)),
            cites=(Citation("hoeffding-lemma", "Hoeffding's lemma"),),
        ),
        step("eq", exp(t**2 * spread / 8), "algebra"),
        overall="le",
    )
    upper = derive(
        node("prob", node("ge", mean, eps)),
        given,
        step("le", factor * mgf, "for any $t > 0$", cites=(Citation("markov", "Markov's inequality"),)),
        step("le", factor * exp(t**2 * spread / 8), cites=(lemma,)),
        step("eq", bound, "minimising the exponent", chosen=((t, 4 * n * eps / spread),)),
    )
    both = derive(node("prob", node("ge", node("abs", mean), eps)), given, step("le", 2 * bound, "the union bound"))
    return theorem("hoeffding", "Hoeffding's inequality", replace(upper, lemmas=(lemma,)), both)


def _least_squares():
    m, d = variable("m", INT), variable("d", INT)
    x, w, y = variable("X", matrix_sort(m, d)), variable("w", matrix_sort(d, 1)), variable("y", matrix_sort(m, 1))

    def loss(v):
        return node("norm", x @ v - y) ** 2 / (2 * m)

    given, gradient = [m > 0, d > 0], node("gradient", lam(w.sort, loss, "w"), w)
    normal = eq(x.T @ x @ w, x.T @ y)
    return theorem(
        "normal-equations",
        "The normal equations",
        derive(gradient, given, step("eq", x.T @ (x @ w - y) / m, "differentiating")),
        derive(
            forall(w.sort, lambda v: loss(w) <= loss(v), "v"),
            given,
            step("iff", eq(gradient, node("zero", data=w.sort)), "the objective is convex"),
            step("iff", normal, "algebra"),
        ),
        derive(
            w, [*given, node("invertible", x.T @ x), normal], step("eq", node("inverse", x.T @ x) @ x.T @ y, "solving")
        ),
    )


def _slip():
    x, z = variable("x"), variable("Z", function_sort(INT, REAL), random=True)
    iid = [
        node("mutual", lam(INT, lambda i: apply(z, i))),
        forall(INT, lambda i: node("same_law", apply(z, i), apply(z, ONE))),
    ]
    return theorem(
        "slip",
        "A slip",
        derive(
            (x + 1) ** 2,
            [x > 0],
            step(
                "eq", x**2 + 1, "expanding", Status.REFUTED, failure="at x = 1 the left side is 4 and the right side 2"
            ),
            step("ge", 2 * log(x), status=Status.TESTED, failure="no failure in 200 instances"),
            overall="ge",
        ),
        derive(x >= 0, iid, step("holds", apply(z, ONE) ** 2 >= 0, "a square")),
    )


def _long():
    x, y = variable("x"), variable("y")
    polynomial = node("add", *(num(Fraction(k * (-1) ** k, 7)) * x**k * y ** (30 - k) for k in range(2, 28)))
    why = "a reason so long that it could never stand beside its line, " * 3 + "with $\\sum_{i=1}^n x_i \\le 1$"
    return theorem(
        "long",
        "Long sides",
        derive(
            polynomial,
            [polynomial > 0, node("ite", x > 0, x, y) <= 1],
            step("le", exp(polynomial), why),
            step("le", polynomial / (1 + polynomial**2), "a fraction wider than the page"),
            step("le", polynomial ** Fraction(1, 2) + log(polynomial), "w" * 150),
        ),
    )


HOSTILE = r"50% & a_b #1 \input{/no/such} <script> ~^ ] Erdős–Rényi naïve ε ≤ ĥ₁² 漢 costs $5 $\input{x}$ $x^^5c$"


def _hostile():
    x = variable(r"\input{x}%$_")
    chain = derive(
        x,
        [x > 0],
        step("le", x + 1, HOSTILE),
        step("le", x + 2, "[a] $\\ell(h) \\le \\frac12$", cites=(Citation("}", HOSTILE),)),
    )
    return theorem(r"a_%#\b", HOSTILE, chain, description=f"{HOSTILE}\n\nA second paragraph.")


@pytest.fixture(scope="session")
def entries():
    return {entry.name: entry for entry in (_markov(), _hoeffding(), _least_squares(), _slip(), _long(), _hostile())}


@pytest.fixture
def entry_of():
    """An entry from its sides, and a reason for each step."""

    def build(name, sides, reasons):
        steps = [step("le", side, why) for side, why in zip(sides[1:], reasons, strict=False)]
        return theorem(name, name, derive(sides[0], [], *steps))

    return build


@pytest.fixture
def statement_latex():
    return lambda statement: fragment(Author().statement(statement))


@pytest.fixture
def typeset():
    """Compile LaTeX, and insist on a clean log."""
    if not pdf.engine():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("TeX is not installed")

    def run(source, overfull=False):
        compiled = pdf.compile_pdf(source)
        faults = "Missing character|undefined|Rerun to get|multiply defined|Token not allowed" + "|Overfull" * (
            not overfull
        )
        assert re.findall(f".*(?:{faults}).*", compiled.log) == []
        return compiled

    return run
