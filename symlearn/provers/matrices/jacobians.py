"""Proposing a Jacobian as a whole matrix. Its definition gives it only entry by entry."""

from ...kernel.binding import bind, open_with
from ...kernel.build import identity, total, zero
from ...kernel.polynomials import word_term
from ...kernel.terms import INT, Term, matrix_sort, node
from ...theories.calculus.differentials import Differentials
from ..algebra import by_word
from ..context import Context
from ..derived_rules import need


def jacobian(context: Context, function: Term, point: Term) -> Term:
    """The J for which the function changes at the rate J v in the direction v."""
    x, scope = context.fresh(function.data)
    v, inner = scope.fresh(function.data)
    _, rate = Differentials(x, v).of(open_with(function, x))
    return _matrix_of(inner, inner.normal(open_with(bind(x, rate), point)), v)


def _matrix_of(context: Context, linear: Term, v: Term) -> Term:
    """The M for which the vector, in normal form, is M v."""
    sort, pieces = matrix_sort(linear.sort.shape[0], v.sort.shape[0]), []
    for word, coefficient in by_word(linear).items():
        if v in coefficient.free:
            slope = context.normal(node("gradient", bind(v, coefficient), zero(v.sort)))
            pieces.append(node("matmul", *word, slope.T))
            continue
        need(word and not any(v in letter.free for letter in word[:-1]))
        pieces.append(coefficient * word_term((*word[:-1], _of_letter(context, word[-1], v))))
    return total(pieces, sort)


def _of_letter(context: Context, letter: Term, v: Term) -> Term:
    if letter == v:
        return identity(v.sort.shape[0])
    need(letter.op == "sum")
    function, low, high = letter.args
    i, inner = context.fresh(INT)
    return node("sum", bind(i, _matrix_of(inner, open_with(function, i), v), function.hint), low, high)
