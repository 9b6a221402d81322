"""Eigenvalues, eigenvectors and square roots of matrices."""

from ...kernel.build import ONE
from ...kernel.terms import Term
from ..boxes import Box, Glyph, call, number, row, subscript, superscript
from .context import Printer, Rule


def _eigenvalue(p: Printer, term: Term) -> Box:
    matrix, k = term.args
    end = "max" if k == ONE else "min" if k == matrix.sort.shape[0] else ""
    return call(subscript(Glyph("λ", "letter"), Glyph(end, "function") if end else p.small(k)), p(matrix))


RULES: dict[str, Rule] = {
    "eigenvalue": _eigenvalue,
    "eigenvector": lambda p, term: call(subscript(Glyph("eigvec", "name"), p.small(term.args[1])), p(term.args[0])),
    "matrix_root": lambda p, term: superscript(p(term.args[0]), row(number(1), Glyph("/"), number(2))),
}
