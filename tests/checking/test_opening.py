"""An opened step is a derivation of the same claim, in the lines that a student would write."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, E, Norm, P, Var
from symlearn.checking.inner import chain_of
from symlearn.checking.reasons import keeping, opening, rewriting
from symlearn.render.blocks import Document
from symlearn.render.exposition.theorems import Author
from symlearn.render.web import page
from symlearn.store import journals

x, y = sp.symbols("x y", real=True)
t, n, i = sp.Symbol("t", positive=True), sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
X, Y, f = sl.RandomVariable("X"), sl.RandomVariable("Y"), sp.IndexedBase("f", real=True)
u, v, U = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("U", n, n)
VARIANCE = Derivation(Var(X)).eq(E(X**2) - E(X) ** 2)


@pytest.mark.parametrize(
    ("derivation", "reasons"),
    [
        (VARIANCE, ["by definition", "expanding", "linearity of expectation", "collecting terms"]),
        (Derivation(x**2 + y**2).ge(2 * x * y), ["expanding", "squares are nonnegative"]),
        (Derivation(Dot(u, v)).eq((Norm(u + v) ** 2 - Norm(u - v) ** 2) / 4), ["algebra", "expanding"]),
        (Derivation(Norm(U * u - U * v) ** 2, sp.Q.orthogonal(U)).eq(Norm(u - v) ** 2), ["expanding", "since", "exp"]),
        (
            Derivation(E((X + Y) ** 2), [sl.Independent(X, Y), sp.Eq(E(X), 0)]).eq(E(X**2) + E(Y**2)),
            ["expanding", "linearity of expectation", "independence", "since"],
        ),
        (Derivation(P(X >= t), X >= 0).le(E(X) / t), ["by definition", "taking means in"]),
        (Derivation(P(X**2 >= 4)).le(E(X**2) / 4, using="markov"), ["Markov's inequality, with $X^2$ for $X$"]),
        (Derivation(sp.Sum(f[i], (i, 1, n))).le(sp.Sum(abs(f[i]), (i, 1, n))), ["term by term, $f_i"]),
    ],
)
def test_a_step_opens_into_lines_with_its_own_ends(derivation, reasons):
    opened = derivation.steps[0].open()
    said = [step.why for step in opened.steps]
    assert len(said) == len(reasons) and all(map(str.startswith, said, reasons)), str(opened)
    assert opened.status == "proved" and opened.claim == derivation.claim
    for step in opened.steps:
        assert step.status == "proved" and step.claim.free_symbols <= derivation.claim.free_symbols


def test_cases_and_induction_open_into_their_parts():
    (cases,) = Derivation(abs(x)).le(x**2 + 1).steps[0].open().steps
    assert [part[0].side for part in cases.branches.values()] == [x, -x]
    (induction,) = Derivation(sp.Sum(i, (i, 1, n))).eq(n * (n + 1) / 2).steps[0].open().steps
    assert "the induction hypothesis" in [step.why for step in induction.branches["the step"]]


def test_a_step_within_an_argument_opens():
    part = Derivation(2 * abs(x), x >= 0).eq(2 * x).le(x**2 + 1)
    (step,) = Derivation(2 * abs(x)).le(x**2 + 1, by=sl.Cases(part, x < 0)).steps
    assert step.branches["case 1"][1].open().steps[0].side == 2 * x + (x - 1) ** 2


def test_a_step_with_nothing_more_to_show_says_so():
    (step,) = Derivation(E(X + Y)).eq(E(X) + E(Y), why="plainly").steps[0].open().steps
    assert step.why == "linearity of expectation; there is nothing more to show"


def test_a_step_without_a_proof_does_not_open():
    with pytest.raises(sl.SymlearnError, match="this one is refuted"):
        Derivation(x).le(x - 1).steps[0].open()


def test_a_false_line_is_never_shown(monkeypatch):
    monkeypatch.setattr(rewriting, "expanded_inside", lambda term, kept: term + 1)
    monkeypatch.setattr(rewriting, "by_linearity", lambda term, kept, ops: 2 * term)
    opened = Derivation(Var(X)).eq(E(X**2) - E(X) ** 2).steps[0].open()
    assert all(sl.check(step.claim) for step in opened.steps)


def test_what_rests_on_trust_opens_into_what_follows():
    @sl.theorem(on_trust=True)
    def fourth_moment():
        return Derivation(E(X**2) ** 2 <= E(X**4))

    opened = Derivation(E(Y**2) ** 2 + 1).le(E(Y**4) + 1, using=fourth_moment).steps[0].open()
    assert opened.status == "follows" and opened.steps[0].status == "follows"


def test_each_format_opens_a_step_on_request():
    wanted = "collecting terms"
    assert wanted not in str(VARIANCE) and wanted not in VARIANCE.latex()
    assert wanted in repr(sl.show(VARIANCE, detail="opened")) and wanted in VARIANCE.latex(detail="opened")
    notebook = VARIANCE._repr_mimebundle_()["text/markdown"]
    assert notebook.index("<details>") < notebook.index(wanted) < notebook.index("</details>")
    html = page.source(Document([], Author(opening=True).derivation(chain_of(VARIANCE))))
    assert html.index("</summary>") < html.index(wanted) < html.rindex("</details>") and "<script" not in html


def test_the_store_gives_the_same_reasons_and_lines_without_a_search(tmp_path, monkeypatch):
    def printed():
        @sl.theorem
        def spread():
            start = Derivation(Var(X) + E(X * Y) ** 2)
            return start.eq(E(X**2) - E(X) ** 2 + E(X * Y) ** 2).le(E(X**2) - E(X) ** 2 + E(X**2) * E(Y**2))

        return repr(sl.show(spread, detail="opened"))

    monkeypatch.setenv("SYMLEARN_CACHE", str(tmp_path))
    searched = printed()
    assert "collecting terms" in searched and "Cauchy–Schwarz: " in searched
    monkeypatch.setattr(opening, "opened", None)
    assert printed() == searched
    monkeypatch.undo()
    monkeypatch.setenv("SYMLEARN_CACHE", str(tmp_path))
    monkeypatch.setattr(keeping.recall, "in_theorem", _keeping_only_proofs(keeping.recall.in_theorem))
    assert printed() == searched


def _keeping_only_proofs(in_theorem):
    """So that the lines are worked out afresh, from a proof that was replayed."""

    def kept(about, job, succeeded):
        is_explanation = getattr(about, "func", None) is keeping._about
        return journals.stored(None, job, succeeded) if is_explanation else in_theorem(about, job, succeeded)

    return kept
