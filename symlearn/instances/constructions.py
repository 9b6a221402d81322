"""Variables given as terms in the others: to meet a hypothesis by construction, or to land on a boundary."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from ..kernel.binding import lam
from ..kernel.build import ONE, ZERO, between, in_order, ite
from ..kernel.definedness import domain
from ..kernel.errors import spend
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, node
from ..theories.functions import FUNCTIONS
from ..theories.integrals.intervals import INTEGRALS, Interval
from .classes import choices
from .forms import function_forms, matrix_forms, over_members
from .hypotheses import INDEX, ORDERS, RELATIONS, Fact, ascending, head, helper
from .isolation import isolated, replaced, solutions, solved
from .recurrences import terms_read
from .sets import finite_sets, other_sets
from .survey import Survey

Definition = tuple[Term, Term]
MAX_TWINS = 16  # variables that one may be set equal to
_STRUCTURES = ("positive_definite", "positive_semidefinite", "orthogonal")


def extended(definitions: Mapping[Term, Term], name: Term, term: Term) -> Mapping[Term, Term]:
    """With one more, unless that makes a cycle or does not fit."""
    spend()
    reached, waiting = set(term.free), list(term.free)
    while waiting:
        if (other := waiting.pop()) in definitions:
            waiting += definitions[other].free - reached
            reached |= definitions[other].free
    fits = term.sort.fits(name.sort) and (name.random or not term.random) and not term.loose
    return {**definitions, name: term} if fits and name not in reached else definitions


def _equated(fact: Fact) -> Iterator[Definition]:
    return solutions(*fact.formula.args) if fact.formula.op == "eq" and not fact.binders else iter(())


def _orthogonal_or_idempotent(fact: Fact) -> Iterator[Definition]:
    """For QᵀQ = I, QQᵀ = I or P² = P, a matrix of that kind."""
    formula = fact.formula
    if formula.op != "eq" or fact.binders or formula.random:
        return
    for product, value in (formula.args, formula.args[::-1]):
        names = [part for part in product.args if part.op == "var"] if product.op == "matmul" else []
        for name in names[:1]:
            forms = matrix_forms(name)
            if value.op == "identity" and product in (name.T @ name, name @ name.T):
                yield name, forms.get("orthogonal", forms.get("orthonormal", name))
            elif value == name and product.args == (name, name):
                yield name, ite(helper(name, "c") > 0, forms["oblique projection"], forms["projection"])


def _structured(fact: Fact) -> Iterator[Definition]:
    """A is of the kind that is stated; and if B − A is semidefinite, B is A and a square."""
    formula = fact.formula
    if formula.op in _STRUCTURES and not (formula.random or formula.loose):
        (matrix,) = formula.args
        names = [name for name in in_order(matrix.free) if name.sort == matrix.sort]
        for name in sorted(names, key=lambda name: name not in matrix.args):
            yield from ((name, value) for value in solved(matrix, matrix_forms(name)[formula.op], name))


def _pointwise(fact: Fact) -> Iterator[Definition]:
    """f, from f(x) = … for every x."""
    if fact.formula.op == "eq" and fact.binders == 1:
        for side, target in (fact.formula.args, fact.formula.args[::-1]):
            if side.op == "apply" and side.args[0].op == "var" and side.args[1].op == "bound":
                yield side.args[0], node("lambda", target, data=side.args[1].sort)


def _increments(fact: Fact) -> Iterator[Definition]:
    """A recurrence without end holds if some other sequence in it, read once, makes up the difference."""
    if fact.formula.op == "eq" and fact.binders == 1 and not any(guard.op == "and" for guard in fact.guards):
        for call in terms_read(fact.formula):
            for value in isolated(fact.formula, call) if call.args[1] == INDEX else ():
                yield call.args[0], node("lambda", value, data=INT)


def _bounded_differences(fact: Fact) -> Iterator[Definition]:
    """f(z) = Σ cᵢ 1{zᵢ > 0}, from |f(z) − f(z′)| ≤ cᵢ for all i and all lists that differ there."""
    if fact.formula.op not in ORDERS or not fact.binders:
        return
    change, bound = ascending(fact.formula)
    index = node("bound", data=(fact.binders - 1, INT))
    calls = [part for part in change.subterms() if part.op == "apply" and part.args[1].sort.kind == "list"]
    if len(calls) == 2 and calls[0].args[0] == calls[1].args[0] and (name := calls[0].args[0]).op == "var":

        def step(i: Term, x: Term) -> Term:
            return replaced(bound, index, i) * node("indicator", x > 0)

        if not step(ONE, ONE).loose:
            yield name, lam(name.sort.parts[0], lambda z: over_members(z, step), "z")


def _summable(fact: Fact) -> Iterator[Definition]:
    """Terms that halve, or that telescope, from Σ pₖ ≤ c or Σ pₖ = c."""
    formula = fact.formula
    if formula.op in ("le", "eq") and not fact.binders and formula.args[0].op == "series":
        (terms, low), whole = formula.args[0].args, formula.args[1]
        if (call := terms.args[0]).op == "apply" and call.args[0].op == "var" and call.args[1] == INDEX:
            yield call.args[0], lam(INT, lambda k: whole * node("pow", Fraction(1, 2), k - low + 1), "k")
            yield call.args[0], lam(INT, lambda k: whole / ((k - low + 1) * (k - low + 2)), "k")


def _normalised(fact: Fact) -> Iterator[Definition]:
    """A density that rises in a line, from ∫ p(x, …) dx = 1."""
    mass = fact.formula.args[0] if fact.formula.op == "eq" and fact.formula.args[1] == ONE else ONE
    if mass.op not in INTEGRALS or (name := head(mass.args[0].args[0])).op != "var" or name.sort.parts[:1] != (REAL,):
        return
    low, high = Interval.of(mass)
    low = low if low is not None else ZERO if high is None else high - 1
    high = low + 1 if high is None else high

    def constant(sort: Sort, value: Term) -> Term:
        return lam(sort.parts[0], lambda _: constant(sort.parts[1], value)) if sort.kind == "function" else value

    def rising(x: Term) -> Term:
        return constant(name.sort.parts[1], ite(between(low, x, high), 2 * (x - low) / (high - low) ** 2, 0))

    if not (low.loose or high.loose):
        yield name, lam(REAL, rising, "x")


# Each gives definitions under which a fact holds, the best first.
CONSTRUCTIONS: list[Callable[[Fact], Iterator[Definition]]] = [
    _equated,
    _orthogonal_or_idempotent,
    _structured,
    _pointwise,
    _increments,
    _bounded_differences,
    _summable,
    _normalised,
]


def _meeting(survey: Survey, fact: Fact) -> Iterator[Definition]:
    return _allowed(survey, (found for construction in CONSTRUCTIONS for found in construction(fact)))


def _allowed(survey: Survey, definitions: Iterable[Definition]) -> Iterator[Definition]:
    return (found for found in definitions if survey.is_free(found[0]) and found[1].free.isdisjoint(survey.opaque))


def required(survey: Survey) -> Mapping[Term, Term]:
    """One definition for each hypothesis that a drawn value would almost never meet."""
    definitions: Mapping[Term, Term] = {}
    for name, term in _allowed(survey, [*finite_sets(survey), *choices(survey)]):
        if name not in definitions:
            definitions = extended(definitions, name, term)
    # An order between matrices comes last, and takes whichever of them is still free.
    for fact in sorted(survey.facts, key=lambda fact: fact.formula.op in _STRUCTURES and fact.formula.depth > 2):
        for name, term in _meeting(survey, fact):
            if name not in definitions and name not in survey.repeated:
                definitions, before = extended(definitions, name, term), definitions
                if definitions is not before:
                    break
    return definitions


def _edges(part: Term) -> list[tuple[Term, Term]]:
    """Pairs of terms at whose meeting the part ties, bends or loses its value."""
    if part.op in (*RELATIONS, "max", "min") and part.args[0].sort.scalar:
        return [(part.args[0], part.args[1])]
    if part.op in ("pow", "abs", "sign"):
        return [(part.args[0], ZERO)]
    if part.op in FUNCTIONS and part.sort == REAL:
        bounds = (bound for bound in domain(part).subterms(lambda inner: inner.sort == BOOL) if bound.op in RELATIONS)
        return [(bound.args[0], bound.args[1]) for bound in bounds]
    if part.op in ("norm", "inverse"):
        return [(part.args[0], node("zero", data=part.args[0].sort))]
    return []


def _on_edges(survey: Survey) -> Iterator[Definition]:
    for part in survey.subterms:
        for left, right in [] if part.loose else _edges(part):
            for name, value in solutions(left, right):
                if name.sort == INT:
                    yield from ((name, node("floor", value) + step) for step in (0, 1))
                elif value.op != "num" or name not in survey.limits:
                    yield name, value
                    if name.sort == REAL and part.op in RELATIONS:
                        yield name, value * (1 + helper(name, "s") * Fraction(1, 100))


def optional(survey: Survey, *, exact: bool = True) -> list[Definition]:
    """Special values worth trying now and then: structured matrices; and if `exact`, ties and smooth functions."""
    found = [*choices(survey), *(_on_edges(survey) if exact else ())]
    found += [*finite_sets(survey), *other_sets(survey, exact=exact)]
    found += [definition for fact in survey.facts for definition in _meeting(survey, fact)]
    stated = {name for name, own in survey.limits.items() if any(limit.kind in ("equal", "among") for limit in own)}
    fixed = [name for name in survey.statement.variables if not (name.random or name in stated)]
    for name in fixed:
        spend()
        if name.sort.kind == "matrix" and ONE not in name.sort.shape:
            found += [(name, form) for form in matrix_forms(name).values()]
        if name.sort.kind == "function" and exact:
            found += [(name, form) for form in function_forms(name)]
        if not name.sort.scalar:
            twins = (other for other in fixed if other.sort == name.sort and other != name)
            found += [(name, other) for other in islice(twins, MAX_TWINS)]
    return list(_allowed(survey, dict.fromkeys(found)))
