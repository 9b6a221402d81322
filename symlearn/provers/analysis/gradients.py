"""From a directional derivative to the gradient."""

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, lam, open_with
from ...kernel.build import eq, identity, times, total
from ...kernel.polynomials import transposed, word_term
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ..algebra import letters, mentions, split
from ..context import Context
from ..derived_rules import chain, follows, instantiate, left, need, right, then_rewrite


def gradient_from(context: Context, along: Theorem, direction: Term) -> Theorem:
    """∇f = G, from ⟨∇f, V⟩ = a term that is linear in an arbitrary V."""
    gradient = left(along).args[0]
    candidate = context.normal(_dual(context, right(along), direction))
    product = node("dot", candidate, direction)
    paired = context.holds(eq(right(along), product)) or context.prove(eq(right(along), product), 1)
    difference = gradient - candidate
    at_difference = instantiate(chain(along, paired), {direction: difference})
    unfolded = [logic.unfold(side) for side in at_difference.conclusion.args]
    square = node("trace", difference.T @ difference)
    expanded = arithmetic.ring(square, right(unfolded[0]) - right(unfolded[1]))

    return vanishing(
        gradient, candidate, follows(eq(square, 0), expanded, at_difference, *unfolded, square, *map(right, unfolded))
    )


def vanishing(a: Term, b: Term, square_is_zero: Theorem) -> Theorem:
    """A = B, from tr (A − B)ᵀ(A − B) = 0."""
    difference = logic.modus_ponens(logic.conjunct(matrices.sum_of_squares(a - b), 1), square_is_zero)
    return from_difference(a, b, difference)


def from_difference(a: Term, b: Term, difference: Theorem) -> Theorem:
    """A = B, from D = 0 where D is A − B as a polynomial."""
    replaced = then_rewrite(arithmetic.ring(a, left(difference) + b), difference, logic.rewrite(b))
    return chain(replaced, arithmetic.ring(right(replaced), b))


def _dual(context: Context, linear: Term, direction: Term) -> Term:
    """The G for which the term is ⟨G, V⟩."""
    pieces = [c * _dual_of_atom(context, atom, direction) for atom, c in split(linear, mentions(direction)).items()]
    return total(pieces, direction.sort)


def _dual_of_atom(context: Context, atom: Term, direction: Term) -> Term:
    if atom.op == "sum":
        i, inner = context.fresh(INT)
        function, low, high = atom.args
        return node("sum", bind(i, _dual(inner, open_with(function, i), direction), function.hint), low, high)
    if atom.op == "entry" and atom.args[0] == direction:
        row, column = atom.args[1:]
        unit = lam(INT, lambda i: lam(INT, lambda j: times(map(_indicator, (eq(i, row), eq(j, column)))), "j"), "i")
        return node("matrix", unit, data=direction.sort)
    need(atom.op == "trace")
    word = letters(atom)
    word = word if direction in word else transposed(word)
    need(direction in word)
    k = word.index(direction)
    rest = word[k + 1 :] + word[:k]
    return word_term(transposed(rest)) if rest else identity(direction.sort.shape[0])


def _indicator(event: Term) -> Term:
    return node("indicator", event)
