"""Sums, products, quotients and brackets, of numbers and of matrices."""

from __future__ import annotations

import re
from fractions import Fraction

from ...kernel.build import ONE, ZERO, in_order, zero
from ...kernel.terms import Term, matrix_sort, node, num
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.progressions import stretched
from ..syntax.reach import RUNS_ON
from ..syntax.tree import NOTHING, Node, free_keys, key, unbracketed
from . import calls
from .factors import note_commuting, regrouped
from .facts import name_of
from .primes import notice_primes
from .reading import RULES, PastLimit, Reading, Revised, described
from .sorts import SCALAR_LETTERS, head_of, letter, want_matrix
from .symbols import comprehension


def collapsed(term: Term) -> Term:
    """A 1×1 product is a scalar."""
    return node("trace", term) if term.sort.shape == (ONE, ONE) else term


def as_column(term: Term) -> Term:
    """(a, b) where a vector is needed."""
    is_numbers = term.op == "tuple" and all(part.sort.scalar for part in term.args)
    return node("table", *term.args, data=matrix_sort(len(term.args), 1)) if is_numbers else term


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
            for name in in_order(matrix.free & r.dotted):
                want_matrix(r, name)
            r.want_number(matrix)
            for size in matrix.sort.shape:
                r.match_sizes(size, ONE)
        if ONE in term.sort.shape and matrix.sort.shape[::-1][term.sort.shape.index(ONE)] == ONE:
            want_row_slopes(r, term, matrix)
        for mine, theirs in zip(term.sort.shape, matrix.sort.shape, strict=False):
            r.match_sizes(mine, theirs)
        if term.sort != matrix.sort and term != ZERO:
            raise IllTyped(f"{text(matrix)}, {described(matrix)}, is {doing} {text(term)}, {described(term)}")
    return [zero(matrix.sort) if term == ZERO else term for term in terms]


def want_row_slopes(r: Reading, *terms: Term) -> None:
    """Some authors take ∂f/∂w for a row."""
    if not r.guesses.row_slopes and r.guesses.opaque and any(part in r.slopes for t in terms for part in t.subterms()):
        r.guesses.row_slopes = True
        raise Revised


def note_taken_as_number(r: Reading, term: Term) -> None:
    """Of what stands in a norm or an inner product and could not be taken for a vector."""
    for entry in (part for part in term.subterms() if part.op == "entry"):
        want_matrix(r, entry, wholly=True)  # x_t is an iterate, and no entry of x
    if any(name in r.open or name not in r.origins for name in term.free):
        r.caveat(f"{text(term)} is a number, and no vector", default=True, routine=True)


def square(r: Reading, term: Term, doing: str) -> Term:
    if term.sort.kind != "matrix":
        want_matrix(r, term)
        raise Unreadable(f"{doing} {text(term)}, which is not known to be a matrix")
    r.match_sizes(*term.sort.shape)
    if term.sort.shape[0] != term.sort.shape[1]:
        r.want_number(term)
        raise IllTyped(f"{doing} {text(term)}, {described(term)}, which is not square")
    return term


def _flat(r: Reading, factors: tuple[Node, ...]) -> list[Node]:
    """With each a(b + c) that is no call taken apart."""
    return regrouped(r, tuple(part for factor in factors for part in (calls.as_factors(r, factor) or [factor])))


def _without_dots(whole: Node) -> tuple[Node, ...]:
    if any(part.op == "dots" or part.op == "minus" and part.args[0].op == "dots" for part in whole.args):
        raise Unreadable("… is not read: write a sum or a product")
    return whole.args


def _product(r: Reading, product: Node) -> Term:
    scalars: list[Term] = []
    matrices: list[Term] = []
    sign, mean, previous = "", None, NOTHING
    numbers: dict[Node, Term] = {}
    for factor in _flat(r, _without_dots(product)):
        if factor.op == "times":
            sign = factor.text
            continue
        term = r.value(factor)
        if term.sort.scalar:
            numbers[factor] = term
        elif matrices and not sign:
            notice_primes(r, previous, matrices[-1], factor, term)
        previous = previous if term.sort.scalar else factor
        if term.random and mean and mean.text == "()" and mean.args[0].op == "add":
            r.caveat(
                "in E(x - a)(y - b), the expectation is taken to end with its bracket: write E[...]", has_rival=True
            )
        mean = calls.mean_bracket(r, factor.args[0] if factor.op == "transpose" else factor)
        name = name_of(factor) if factor.op != "power" else ""
        if factor.op in ("bracket", "binder") and not _has_number(factor):
            name = min((other for other in free_keys(factor) if letter(other) not in SCALAR_LETTERS), default="")
        if term.sort.scalar and matrices and name and _takes_vector(matrices[-1], name):
            want_matrix(r, term)
        if sign == "\\cdot" and bool(matrices) == term.sort.scalar:
            r.dotted.add(head_of(term if matrices or not scalars else scalars[-1]))
        if sign and matrices and term.sort.kind == "matrix" and term.sort.shape[1] == matrices[-1].sort.shape[1] == ONE:
            if sign != "\\cdot":
                raise Unreadable(f"{sign} between vectors is not read")
            left = _multiplied(r, matrices, scalars)
            matrices, term = [], node("dot", *alike(r, [left, term], "in an inner product with"))
        (scalars if term.sort.scalar else matrices).append(term)
        sign = ""
    note_commuting(r, numbers, among_matrices=bool(matrices))
    if matrices and (whole := _multiplied(r, matrices, scalars)).sort.kind == "matrix":
        return node("scale", _times(scalars), whole) if scalars else whole
    return _times([*scalars, *([whole] if matrices else [])])


def _times(scalars: list[Term]) -> Term:
    return scalars[0] if len(scalars) == 1 else node("mul", *scalars)


def _has_number(factor: Node) -> bool:
    """As (1 − p) has, which is then a number too."""
    inner = unbracketed(factor)
    return inner.op == "add" and any(not free_keys(part) for part in inner.args)


def _takes_vector(left: Term, name: str) -> bool:
    """Whether a letter on the right of this is more likely a vector or matrix than a number."""
    return left.sort.shape[1] != ONE and left.op != "identity" and letter(name) not in SCALAR_LETTERS


def _multiplied(r: Reading, matrices: list[Term], scalars: list[Term]) -> Term:
    """A run from a row to a column is a scalar, and joins the scalars if it does not fit otherwise."""
    run: list[Term] = []
    outer: list[list[Term]] = []
    for at, matrix in enumerate(matrices):
        if run and run[0].sort.shape[0] == run[-1].sort.shape[1] == ONE:
            scalars.append(collapsed(matrix_product(run)))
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
        scalars.append(collapsed(matrix_product(run)))
        run = outer.pop()
    return collapsed(matrix_product(run))


def matrix_product(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else node("matmul", *factors)


def _fraction(r: Reading, fraction: Node) -> Term:
    top, bottom = map(r.value, fraction.args)
    if not bottom.sort.scalar:
        r.want_number(bottom)
        raise IllTyped(f"{text(top)}/{text(bottom)} divides by {described(bottom)}")
    if top.op == bottom.op == "num" and bottom.data:
        return num(top.data / bottom.data)
    return bottom**-1 if top == ONE else top / bottom


def _bracket(r: Reading, bracket: Node) -> Term:
    shape, items = bracket.text, bracket.args
    if shape in ("()", "[]", "\\{\\}"):
        if shape == "\\{\\}" and key(items[0]):
            raise Unreadable("a set is not a value")
        if shape == "[]" and key(items[0]) and r.term(items[0]).sort.scalar:
            raise Unreadable("square brackets round one letter may be its integer part, or a set")
        return r.term(items[0])
    if shape in ("\\lfloor\\rfloor", "\\lceil\\rceil"):
        return node("floor" if "floor" in shape else "ceiling", r.scalar(items[0], "what is rounded"))
    if shape == "\\langle,\\rangle":
        terms = [r.value(item) for item in items]
        for term in terms:
            if term.sort.scalar:
                want_matrix(r, term, wholly=any(other.sort.shape for other in terms))
        terms = alike(r, terms, "in an inner product with")
        if not terms[0].sort.scalar:
            return node("dot", *terms)
        note_taken_as_number(r, terms[0])
        return terms[0] * terms[1]
    if set(shape[1:-1]) == {","} and shape[0] in "([" and [part.op for part in stretched(items)] == ["stretch"]:
        return r.term(stretched(items)[0])
    if set(shape[1:-1]) == {","} and shape[0] == "(":
        return node("tuple", *map(r.term, _without_dots(bracket)))
    raise Unreadable("a set or a list is not a value")


def _cases(r: Reading, cases: Node) -> Term:
    if not cases.args:
        raise Unreadable("there are no cases")
    values = alike(r, [r.value(case.args[0]) for case in cases.args], "a case beside")
    result = ZERO**-1 * values[0]  # no value, where no case applies
    for case, value in zip(cases.args[::-1], values[::-1], strict=True):
        result = value if case.args[1] == NOTHING else node("ite", r.condition(case.args[1]), value, result)
    return result


def _operation(r: Reading, operation: Node) -> Term:
    if operation.text != "\\odot":
        raise Unreadable(f"{operation.text} is not read")
    terms = [r.value(part) for part in operation.args]
    for term in terms:
        want_matrix(r, term)
    if any(term.sort.scalar for term in terms):
        return terms[0] * terms[1]
    first, second = alike(r, terms, "multiplied entry by entry with")
    rows, columns = first.sort.shape
    return comprehension(rows, columns, lambda i, j: node("entry", first, i, j) * node("entry", second, i, j))


def _either_sign(r: Reading, signed: Node) -> Term:
    if r.upper_sign is None or r.unfolding:
        raise PastLimit("± is read only in a relation, which then holds for both signs")
    term = r.value(signed.args[0])
    return term if r.upper_sign == (signed.text == "\\pm") else -term


_NO_LAW = re.compile(r"(?:signed|finite|Lebesgue|counting|Borel|Radon|\ba|any) measure|unnormali[sz]ed|antiderivative")


def _require_laws(r: Reading, mean: Node) -> None:
    """∫ g(x) dF(x) is no mean if a formula defines F, or words make it another kind of measure."""
    for name in (key(drawn.args[1]) for drawn in mean.args[1].args if drawn.text == "\\sim"):
        is_defined = any(fact.parameters and fact.tree.op != "moment" for fact in r.known.about(name, "definition"))
        if is_defined or any(_NO_LAW.search(fact.text) for fact in r.known.about(name, "described")):
            raise Unreadable("an integral is read only against a probability measure")


def _guess(r: Reading, guess: Node) -> Term:
    if guess.op == "default" and guess.args[0].op == "moment" and guess.args[0].args[1:]:
        _require_laws(r, guess.args[0])
    r.caveat(guess.text, default=guess.op == "default", has_rival=guess.text != RUNS_ON)
    return r.term(guess.args[0])


RULES["either sign"] = _either_sign
RULES.update(
    number=lambda r, number: num(Fraction(number.text)),
    add=lambda r, added: node("add", *alike(r, [r.value(part) for part in _without_dots(added)], "added to")),
    minus=lambda r, minus: -r.value(minus.args[0]),
    product=_product,
    fraction=_fraction,
    bracket=_bracket,
    cases=_cases,
    guess=_guess,
    default=_guess,
    operation=_operation,
)
