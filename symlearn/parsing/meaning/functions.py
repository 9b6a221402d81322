"""Powers, roots, norms and the named functions."""

from __future__ import annotations

import math
from functools import reduce

from ...kernel.binding import lam
from ...kernel.build import ONE, between, eq, exp, identity, log
from ...kernel.terms import INT, Term, node, num
from ...render.layout.names import HOLE
from ...render.text import text
from ...theories.functions import FUNCTIONS, HALF
from ..errors import Unreadable
from ..syntax.progressions import DOTS, apart
from ..syntax.tree import Node, key, number, separators, symbol, tree
from .arithmetic import matrix_product, note_taken_as_number, square
from .calls import mean_bracket
from .definitions import meaning_of
from .finite_sets import counted
from .named_sets import cardinality, is_set
from .reading import RULES, Reading, is_bounded
from .sorts import is_declared, sort_of, suspected_shape, uninterpreted, want_matrix
from .spectra import is_semidefinite

MAX_DIGITS = 10_000  # of a power or a factorial of numbers
_MAX_MATRIX_POWER = 8


def _size(term: Term) -> float:
    """About how many digits a term made of numbers has. 0 for any other."""
    if term.free or term.loose:
        return 0
    if term.op == "num":
        return math.log10(max(abs(term.data.numerator), term.data.denominator))
    if term.op in ("pow", "exp", "factorial"):
        exponent = 10 ** min(_size(term.args[-1]), 20)
        return exponent * (0.43 if term.op == "exp" else _size(term.args[0]))
    return sum(map(_size, term.args))


def _bounded(term: Term) -> Term:
    if _size(term) > MAX_DIGITS or term.op == "pow" and _size(term.args[1]) > math.log10(MAX_DIGITS) + 2:
        raise Unreadable(f"a power or factorial is too large: the limit is a number of {MAX_DIGITS:,} digits")
    return term


def _is_euler(r: Reading) -> bool:
    """Under an exponent that is no plain number, e is the base of the exponential unless it is declared."""
    return not is_declared(r, "e") and symbol("e") not in r.bound and not is_bounded(r, "e")


def _is_iterate(r: Reading, base: Node, above: Node) -> bool:
    """A vector has no powers, so x^k is the kth of a sequence."""
    is_index = all(part.op in ("symbol", "number", "add", "minus") for part in above.walk())
    if base.op != "symbol" or not is_index or above in (number(2), tree("minus", number(1))) or base in r.bound:
        return False
    if not r.guesses.opaque or base.text in r.usage.numbers or is_bounded(r, base.text):
        return False
    if base.text + "^" in r.guesses.sequences:
        return True
    sort = sort_of(r, base.text)
    return sort.shape[1:] == (ONE,) if sort else suspected_shape(r, base.text) == "vector"


def _power(r: Reading, power: Node) -> Term:
    base, above = power.args
    fact = next((fact for fact in r.known.about(key(base), "definition") if fact.subject == power), None)
    if fact and not r.is_shadowed(base):
        return meaning_of(r, fact, base, {})
    if (mean := mean_bracket(r, base)) and len(mean.args) == 1:
        inner = mean.args[0]
        if inner.op == "add" or mean.text == "()" and inner.op in ("product", "fraction", "binder"):
            r.caveat("the power after an expectation is read as that of the mean: add brackets", has_rival=True)
    if base == symbol("e") and above.op != "number" and _is_euler(r):
        return _bounded(exp(r.scalar(above, "an exponent")))
    if _is_iterate(r, base, above):
        r.guesses.shapes.setdefault(base.text + "^", "vector")
        return r.term(tree("upper", base, above))
    lower, exponent = r.value(base), r.scalar(above, "an exponent")
    if lower == exp(1) and base.op == "symbol":
        return _bounded(exp(exponent))
    if lower.sort.scalar:
        return _bounded(lower**exponent)
    if exponent in (HALF, -HALF) and ONE not in lower.sort.shape:
        root = _matrix_root(r, lower)
        return root if exponent == HALF else node("inverse", root)
    if exponent.op != "num" or exponent.sort != INT or abs(exponent.data) > _MAX_MATRIX_POWER:
        raise Unreadable(f"a matrix is raised only to an integer from -{_MAX_MATRIX_POWER} to {_MAX_MATRIX_POWER}")
    if lower.sort.shape[1] == ONE and exponent.data == 2:
        raise Unreadable(f"the square of the vector {text(lower)} is not read: write its norm")
    square(r, lower, "a power is taken of")
    factor = node("inverse", lower) if exponent.data < 0 else lower
    return matrix_product([factor] * int(abs(exponent.data))) if exponent.data else identity(lower.sort.shape[0])


def _matrix_root(r: Reading, matrix: Term) -> Term:
    if is_semidefinite(r, square(r, matrix, "a root is taken of")) or not r.guesses.opaque:
        return node("matrix_root", matrix)
    root = uninterpreted(r, f"{{{HOLE}}}^{{1/2}}", [matrix], matrix.sort)
    r.caveat("the root of a matrix is read as any symmetric one")
    for condition in (eq(root @ root, matrix), node("symmetric", root)):
        r.trace.usual[r.closed(condition)] = f"{text(matrix)} has a symmetric square root"
    return root


def _transpose(r: Reading, transposed: Node) -> Term:
    listed = transposed.args[0]
    is_row = listed.op == "bracket" and listed.text[0] in "([" and set(separators(listed)) == {","}
    if is_row and DOTS not in apart(listed.args):
        row = r.term(tree("grid", tree("list", *listed.args)))
        return row.T if row.sort.shape else row
    term = r.value(listed)
    if listed.op == "bracket" and listed.args[1:] and term.sort.shape[1:] == (ONE,):  # (x_1, ..., x_n)ᵀ is the column
        return term
    is_letter = symbol("T") in r.bound or is_declared(r, "T") or "T" in r.usage.bare
    if term.sort.scalar and transposed.text == "T" and (is_letter or transposed.args[0] == symbol("e")):
        return _power(r, tree("power", transposed.args[0], symbol("T")))
    if term.sort.scalar:
        want_matrix(r, term)
        if transposed.text == "T" and not any(part.sort.kind == "matrix" for part in term.subterms()):
            raise Unreadable(f"the T on the number {text(term)} may be a power or a transpose: declare T")
        return term
    return term.T


def _dagger(r: Reading, daggered: Node) -> Term:
    term = r.value(daggered.args[0])
    if term.sort.scalar and daggered.text == "+":
        return node("max", term, 0)
    if term.sort.scalar:
        want_matrix(r, term)
    return node("pinv", term)


def _root(r: Reading, root: Node) -> Term:
    radicand = r.value(root.args[0])
    if not radicand.sort.scalar:
        raise Unreadable("the root of a vector or matrix is not read")
    degree = r.scalar(root.args[1], "the degree of a root") if root.args[1:] else num(2)
    if degree != num(2):
        r.caveat("a root of a negative number is taken to have no value")
    return radicand ** (num(1 / degree.data) if degree.op == "num" and degree.data else degree**-1)


def _function(r: Reading, function: Node) -> Term:
    name = function.text
    if name in ("tr", "det", "rank"):
        term = r.value(function.args[0])
        if term.sort.scalar:
            want_matrix(r, term)
        if term.sort.scalar and name != "rank":
            return term
        return node(name.replace("tr", "trace"), term if name == "rank" else square(r, term, f"{name} is taken of"))
    terms = [r.value(argument) for argument in function.args]
    if not all(term.sort.scalar for term in terms):
        raise Unreadable(f"{name} of a vector or matrix is not read")
    if name in ("max", "min"):
        if len(terms) == 1:
            raise Unreadable(f"{name} has one argument and no range")
        return reduce(lambda first, second: node(name, first, second), terms)
    if name == "log" and terms[1:]:
        return log(terms[0]) if terms[1] == exp(1) else log(terms[0]) / log(terms[1])
    if name == "tan" and name not in FUNCTIONS:
        return node("sin", terms[0]) / node("cos", terms[0])
    if len(terms) != len(FUNCTIONS[name].takes.split()):
        raise Unreadable(f"{name} is given {len(terms)} arguments")
    return _bounded(node(name, *terms)) if name in ("exp", "factorial") else node(name, *terms)


def _bars(r: Reading, bars: Node) -> Term:
    inner = bars.args[0]
    if bars.text in ("|", "#") and (size := counted(r, inner)) is not None:
        return size
    if bars.text == "#" or bars.text == "|" and is_set(r, inner):
        return cardinality(r, inner)
    term = r.value(inner)
    if term.sort.scalar:
        if bars.text != "|":
            want_matrix(r, term)
            note_taken_as_number(r, term)
        return node("abs", term)
    is_vector, which = ONE in term.sort.shape, bars.text.removeprefix("\\|")
    if bars.text == "|":
        return node("norm", term) if is_vector else node("det", square(r, term, "the determinant is taken of"))
    if which in ("op", "2") and not is_vector:
        return node("opnorm", term)
    if which in ("1", "inf"):
        if not is_vector or term.sort.shape[1] != ONE:
            raise Unreadable("the 1-norm and the ∞-norm are read only of a column")
        entries = lam(INT, lambda i: node("abs", node("entry", term, i, 0)), "i")
        size = term.sort.shape[0]  # the ends are written as in the lemmas on these norms
        if which == "1":
            return node("sum", entries, 0, node("add", -1, size))
        return node("sup", entries, lam(INT, lambda i: between(0, i, size - 1), "i"))
    if not which and not is_vector:
        r.caveat(f"the norm of the matrix {text(term)} is read as Frobenius's: write _F or _2", has_rival=True)
    return node("opnorm" if which == "op" else "norm", term)


def _binomial(r: Reading, binomial: Node) -> Term:
    top, bottom = (r.integer(part, "an argument of a binomial coefficient", 0) for part in binomial.args)
    _bounded(node("factorial", top))
    return node("binomial", top, bottom)


RULES.update(
    factorial=lambda r, of: _bounded(node("factorial", r.integer(of.args[0], "the argument of a factorial", 0))),
    power=_power,
    transpose=_transpose,
    dagger=_dagger,
    root=_root,
    binomial=_binomial,
    function=_function,
    bars=_bars,
)
