"""Sums, products, powers and the named functions, for numbers and matrices."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce

from ...kernel.binding import lam
from ...kernel.build import ONE, ZERO, exp, identity, log, zero
from ...kernel.terms import INT, Term, node, num, variable
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.tree import NOTHING, Node, key, symbol, tree
from . import calls
from .reading import RULES, Reading, Revised, described
from .symbols import is_declared, letter, unfolding, want_matrix

MAX_DIGITS = 10_000  # of a power or a factorial of numbers
_MAX_MATRIX_POWER = 8
_SCALAR_LETTERS = {
    "\\alpha",
    "\\gamma",
    "\\delta",
    "\\eta",
    "\\lambda",
    "\\sigma",
    "\\tau",
    "\\rho",
    "n",
    "m",
    "t",
    "k",
}


def collapsed(term: Term) -> Term:
    """A 1×1 product is a scalar."""
    return node("trace", term) if term.sort.shape == (ONE, ONE) else term


def alike(r: Reading, terms: list[Term], doing: str) -> list[Term]:
    """Terms of one shape, where 0 stands for any."""
    matrix = next((term for term in terms if term.sort.kind == "matrix"), None)
    if matrix is None:
        return terms
    for term in terms:
        if term.sort.scalar and term != ZERO:
            if any(name.data[0] == "I" for name in term.free) and "I" not in r.guesses.shapes:
                r.guesses.shapes["I"] = "matrix"
                raise Revised
            want_matrix(r, term)
            for size in matrix.sort.shape:
                r.match_sizes(size, ONE)
        for mine, theirs in zip(term.sort.shape, matrix.sort.shape, strict=False):
            r.match_sizes(mine, theirs)
        if term.sort != matrix.sort and term != ZERO:
            raise IllTyped(f"{text(matrix)}, {described(matrix)}, is {doing} {text(term)}, {described(term)}")
    return [zero(matrix.sort) if term == ZERO else term for term in terms]


def square(r: Reading, term: Term, doing: str) -> Term:
    if term.sort.scalar:
        want_matrix(r, term)
        raise Unreadable(f"{doing} {text(term)}, which is not known to be a matrix")
    r.match_sizes(*term.sort.shape)
    if term.sort.shape[0] != term.sort.shape[1]:
        raise IllTyped(f"{doing} {text(term)}, {described(term)}, which is not square")
    return term


def _flat(r: Reading, factors: tuple[Node, ...]) -> list[Node]:
    """With each a(b + c) that is no call taken apart."""
    return [part for factor in factors for part in (calls.as_factors(r, factor) or [factor])]


def _product(r: Reading, product: Node) -> Term:
    scalars: list[Term] = []
    matrices: list[Term] = []
    sign = ""
    for factor in _flat(r, product.args):
        if factor.op == "times":
            sign = factor.text
            continue
        term = r.value(factor)
        if term.sort.scalar and matrices and key(factor) and _takes_vector(matrices[-1], key(factor)):
            want_matrix(r, term)
        if sign and matrices and term.sort.kind == "matrix" and term.sort.shape[1] == matrices[-1].sort.shape[1] == ONE:
            if sign != "\\cdot":
                raise Unreadable(f"{sign} between vectors is not read")
            left = _multiplied(r, matrices, scalars)
            matrices, term = [], node("dot", *alike(r, [left, term], "in an inner product with"))
        (scalars if term.sort.scalar else matrices).append(term)
        sign = ""
    if matrices and (whole := _multiplied(r, matrices, scalars)).sort.kind == "matrix":
        return node("scale", _times(scalars), whole) if scalars else whole
    return _times([*scalars, *([whole] if matrices else [])])


def _times(scalars: list[Term]) -> Term:
    return scalars[0] if len(scalars) == 1 else node("mul", *scalars)


def _takes_vector(left: Term, name: str) -> bool:
    """Whether a letter on the right of this is more likely a vector or matrix than a number."""
    return left.sort.shape[1] != ONE and left.op != "identity" and letter(name) not in _SCALAR_LETTERS


def _multiplied(r: Reading, matrices: list[Term], scalars: list[Term]) -> Term:
    """A run from a row to a column is a scalar, and joins the scalars if it does not fit otherwise."""
    run: list[Term] = []
    outer: list[list[Term]] = []
    for at, matrix in enumerate(matrices):
        if run and run[0].sort.shape[0] == run[-1].sort.shape[1] == ONE:
            scalars.append(collapsed(_matmul(run)))
            run = outer.pop() if outer else []
        if run and run[-1].sort.shape[1] != matrix.sort.shape[0]:
            r.match_sizes(run[-1].sort.shape[1], matrix.sort.shape[0])
            if matrix.sort.shape[0] != ONE or all(later.sort.shape[1] != ONE for later in matrices[at:]):
                left = run[-1]
                raise IllTyped(f"{text(left)}, {described(left)}, is multiplied by {text(matrix)}, {described(matrix)}")
            outer.append(run)
            run = []
        run.append(matrix)
    while outer:
        scalars.append(collapsed(_matmul(run)))
        run = outer.pop()
    return collapsed(_matmul(run))


def _matmul(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else node("matmul", *factors)


def _fraction(r: Reading, fraction: Node) -> Term:
    top, bottom = map(r.value, fraction.args)
    if not bottom.sort.scalar:
        raise IllTyped(f"{text(top)}/{text(bottom)} divides by {described(bottom)}")
    if top.op == bottom.op == "num" and bottom.data:
        return num(top.data / bottom.data)
    return bottom**-1 if top == ONE else top / bottom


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


def _power(r: Reading, power: Node) -> Term:
    base, above = power.args
    if key(base) and any(fact.subject == power for fact in r.known.about(key(base), "definition")):
        fact = next(fact for fact in r.known.about(key(base), "definition") if fact.subject == power)
        with unfolding(r, fact, {}):
            return r.term(fact.tree)
    lower, exponent = r.value(base), r.scalar(above, "an exponent")
    if lower == exp(1) and base.op == "symbol":
        return _bounded(exp(exponent))
    if lower.sort.scalar:
        return _bounded(lower**exponent)
    if exponent.op != "num" or exponent.sort != INT or abs(exponent.data) > _MAX_MATRIX_POWER:
        raise Unreadable(f"a matrix is raised only to an integer from -{_MAX_MATRIX_POWER} to {_MAX_MATRIX_POWER}")
    if lower.sort.shape[1] == ONE and exponent.data == 2:
        raise Unreadable(f"the square of the vector {text(lower)} is not read: write its norm")
    square(r, lower, "a power is taken of")
    factor = node("inverse", lower) if exponent.data < 0 else lower
    return _matmul([factor] * int(abs(exponent.data))) if exponent.data else identity(lower.sort.shape[0])


def _transpose(r: Reading, transposed: Node) -> Term:
    term = r.value(transposed.args[0])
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
        r.doubt("a root of a negative number is taken to have no value")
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
    if name == "tan":
        return node("sin", terms[0]) / node("cos", terms[0])
    if terms[1:] and terms[1] != exp(1):
        return log(terms[0]) / log(terms[1])
    return _bounded(node(name, terms[0])) if name == "exp" else node(name, terms[0])


def _bars(r: Reading, bars: Node) -> Term:
    inner = bars.args[0]
    if bars.text == "|" and inner.op == "symbol" and is_set(r, inner.text):
        return cardinality(r, inner)
    term = r.value(inner)
    if term.sort.scalar:
        if bars.text != "|":
            want_matrix(r, term)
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
        last = term.sort.shape[0] - 1
        if which == "1":
            return node("sum", entries, 0, last)
        return node("sup", entries, lam(INT, lambda i: (i >= 0) & (i <= last), "i"))
    if not which and not is_vector:
        r.doubt(f"the norm of the matrix {text(term)} is read as Frobenius's: write _F or _2")
    return node("opnorm" if which == "op" else "norm", term)


def is_set(r: Reading, name: str) -> bool:
    return bool(r.known.about(name, "class")) or name.startswith("\\mathcal") and not is_declared(r, name)


def cardinality(r: Reading, among: Node) -> Term:
    size = variable(f"|{among.text}|", INT)
    r.trace.names.add(among.text)
    r.trace.assumed[node("ge", size, 1)] = f"{among.text} is finite and not empty"
    return size


def _bracket(r: Reading, bracket: Node) -> Term:
    shape, items = bracket.text, bracket.args
    if shape in ("()", "[]", "\\{\\}"):
        if shape == "\\{\\}" and key(items[0]):
            raise Unreadable("a set is not a value")
        return r.term(items[0])
    if shape in ("\\lfloor\\rfloor", "\\lceil\\rceil"):
        return node("floor" if "floor" in shape else "ceiling", r.scalar(items[0], "what is rounded"))
    if shape == "\\langle,\\rangle":
        terms = [r.value(item) for item in items]
        for term in terms:
            want_matrix(r, term) if term.sort.scalar else None
        terms = alike(r, terms, "in an inner product with")
        return terms[0] * terms[1] if terms[0].sort.scalar else node("dot", *terms)
    if set(shape[1:-1]) == {","} and shape[0] == "(":
        return node("tuple", *map(r.term, items))
    raise Unreadable("a set or a list is not a value")


def _cases(r: Reading, cases: Node) -> Term:
    if not cases.args:
        raise Unreadable("there are no cases")
    values = alike(r, [r.value(case.args[0]) for case in cases.args], "a case beside")
    result = ZERO**-1 * values[0]  # no value, where no case applies
    for case, value in zip(cases.args[::-1], values[::-1], strict=True):
        result = value if case.args[1] == NOTHING else node("ite", r.condition(case.args[1]), value, result)
    return result


def _guess(r: Reading, guess: Node) -> Term:
    r.doubt(guess.text)
    return r.term(guess.args[0])


def _binomial(r: Reading, binomial: Node) -> Term:
    top, bottom = (r.integer(part, "an argument of a binomial coefficient") for part in binomial.args)
    _bounded(node("factorial", top))
    return node("binomial", top, bottom)


RULES.update(
    number=lambda r, number: num(Fraction(number.text)),
    add=lambda r, added: node("add", *alike(r, [r.value(part) for part in added.args], "added to")),
    minus=lambda r, minus: -r.value(minus.args[0]),
    factorial=lambda r, of: _bounded(node("factorial", r.integer(of.args[0], "the argument of a factorial"))),
    product=_product,
    fraction=_fraction,
    power=_power,
    transpose=_transpose,
    dagger=_dagger,
    root=_root,
    binomial=_binomial,
    function=_function,
    bars=_bars,
    bracket=_bracket,
    cases=_cases,
    guess=_guess,
)
