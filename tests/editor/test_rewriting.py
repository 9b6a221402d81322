"""Suggested edits as edits of the source. No prover is needed to try all that the checker can suggest."""

from pathlib import Path

import pytest

from symlearn.editor.rewriting import rewritings
from symlearn.editor.texts import Text
from symlearn.parsing.source.passages import Source, tokens_of
from symlearn.parsing.syntax.displays import clauses
from symlearn.parsing.syntax.typesetting import atoms_in
from symlearn.reader.context.steps import Relation, Side
from symlearn.reader.deciding.edits import changes, stock_of

MACROS = r"\def\bw{\mathbf{w}}\def\T{\top}\def\vect#1{\mathbf{#1}}\def\nm#1{\left\|#1\right\|}"
PATH = Path("notes.tex")


def relation_in(text):
    [formula] = [p for p in Source(PATH, []).passages(tokens_of(text.as_read, PATH.name), PATH) if p.kind == "display"]
    (left, right), [sign] = clauses(atoms_in(formula.tokens))[0].cut("relation")
    return Relation(Side(left), sign, Side(right))


def rewritten(formula):
    """Each suggestion, with the source that reads as it, if one is found."""
    text = Text(PATH, f"{MACROS}\\[{formula}\\]")
    relation = relation_in(text)
    for change in changes(relation.right.atoms, stock_of(relation.right.atoms, ["n"], has_matrices=True)):
        result = relation._replace(right=Side(change.atoms)).written
        proposed = rewritings(text, PATH.name, relation, result)
        right = (new for new in proposed if relation_in(new).written.replace(" ", "") == result.replace(" ", ""))
        yield change.advice, next((new.content[len(MACROS) + 2 : -2] for new in right), None)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (
            r"y &= -12 AB^{-1} + \alpha x_i^2",
            [r"y &= -24 AB^{-1} + \alpha x_i^2", r"y &= -12 AB^{-1} + \alpha x_{i+1}^2"],
        ),
        (r"y = \bw^\T \hat{\vect{x}} - \nm{\bw}^2", [r"y = \bw^\T \hat{\vect{x}} - \nm{\bw}"]),
        (r"y = \frac12 \left( \frac{a b}{\sqrt n} \right)", [r"y = \frac12 \left( \frac{\sqrt n}{a b} \right)"]),
        (r"y = \sum\limits_{k=1}^n \max(u_k, 1)", [r"y = \sum\limits_{k=1}^n \min(u_k, 1)"]),
        (r"y = A^\mathrm{T} B", ["y = A B"]),
        ("y = α \\cdot {x}\n % why\n + 1", ["y = α \\cdot {x}\n % why\n - 1"]),
    ],
)
def test_an_edit_changes_little_and_keeps_the_authors_spelling(formula, expected):
    found = list(rewritten(formula))
    assert set(expected) <= {source for _, source in found}
    assert [advice for advice, source in found if source is None] == []


def test_an_entry_of_a_matrix_is_edited_in_its_cell():
    found = dict(rewritten(r"y = \begin{pmatrix} a & a - b \\ b & a \end{pmatrix}"))
    assert found["write + for -"] == r"y = \begin{pmatrix} a & a + b \\ b & a \end{pmatrix}"
