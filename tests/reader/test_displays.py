"""How a display is cut into chains."""

import pytest

from symlearn.parsing.source.tokens import tokenise
from symlearn.parsing.syntax.atoms import spell
from symlearn.parsing.syntax.displays import clauses
from symlearn.parsing.syntax.typesetting import atoms_of


@pytest.mark.parametrize(
    ("source", "chains"),
    [
        (r"a &= b \\ &\quad + c \\ &= d", ["a | b+c | d"]),
        (r"a = b = \\ = c", ["a | b | c"]),
        (r"a &= b \\ &\vdots \\ &= c", [r"a | b | \dots | c"]),
        (r"a &= b \\ \intertext{and so} &\le c", ["a | b | c"]),
        (r"a = \underbrace{b + c}_{=: d} + \cancelto{0}{e}", ["a | b+c+e"]),
        (r"a &= b && \mathrm{linearity} \\ &= c && // \text{step} \\ &= d", ["a | b | c | d"]),
        (r"a &= b \quad \leftarrow \text{why} \\ &= c", ["a | b | c"]),
        (r"a &= b & \because x \ge 0 \\ &= c", ["x | 0", "a | b | c"]),
        (r"a &= b \qquad \text{(using } x = 1) \\ &= c", ["x | 1", "a | b | c"]),
        (r"a &= b && c &= d", ["a | b", "c | d"]),
        (r"x_i = 1, \quad i = 1, \dots, n", ["x_i | 1", r"i | 1, \dots , n"]),
        (r"\forall x, y, \; f(x) \ge f(y)", ["x, y", "f(x) | f(y)"]),
        (r"\forall x \in S: f(x) \ge 0", ["x | S", "f(x) | 0"]),
        (r"a = b \footnote{If $c$ is small.}", ["a | b"]),
    ],
)
def test_cut(source, chains):
    found = clauses(atoms_of(list(tokenise(source))))
    assert [" | ".join(map(spell, clause.cut("relation")[0])) for clause in found] == chains
