"""Variables given as terms in the others: to meet a hypothesis by construction, or to land on a boundary."""

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import islice, permutations

from ..kernel.binding import fresh, lam
from ..kernel.build import ONE, TRUE, ZERO, exp, identity, in_order, ite, log, times, total
from ..kernel.definedness import domain
from ..kernel.errors import spend
from ..kernel.terms import BOOL, INT, REAL, Term, matrix_sort, node
from ..provers.algebra import replace
from ..theories.functions import FUNCTIONS
from .classes import choices
from .survey import RELATIONS, Fact, Survey, bare, helper

Definition = tuple[Term, Term]
MAX_UNKNOWNS = 16  # to solve one equation for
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


def _solved(side: Term, target: Term, name: Term) -> Iterator[Term]:
    """Values of a variable that make one side equal the target, if it occurs there once."""
    side = bare(side)
    if side == name:
        yield target
        return
    inside = [arg for arg in side.args if name in arg.free]
    if len(inside) == 1 and side.op in _INVERSES:
        others = [arg for arg in side.args if name not in arg.free]
        for value in _INVERSES[side.op](side, target, others):
            yield from _solved(inside[0], value, name)


def _unpowered(power: Term, target: Term, others: list[Term]) -> list[Term]:
    (other,) = others
    if other is power.args[0]:
        return [log(target) / log(other)]
    if other.op != "num":
        return [target ** (1 / other)]
    if target == ZERO or other.data == 0:
        return [ZERO]
    root = target ** (1 / other.data)
    return [root, -root] if other.data.numerator % 2 == 0 else [root]


def _rescaled(norm: Term, target: Term, _: list[Term]) -> list[Term]:
    name = max(in_order(norm.free), key=lambda name: name.sort.kind == "matrix")
    direction = helper(name, "a", norm.args[0].sort)
    return [(target / norm.with_args(direction)) * direction]


_INVERSES: dict[str, Callable[[Term, Term, list[Term]], list[Term]]] = {
    "add": lambda side, target, others: [total([target, *(-other for other in others)], side.sort)],
    "mul": lambda _, target, others: [target if target == ZERO else target / times(others)],
    "scale": lambda _, target, others: [target / others[0]] if others[0].sort.scalar else [],
    "pow": _unpowered,
    "exp": lambda _, target, __: [log(target)],
    "log": lambda _, target, __: [exp(target)],
    "abs": lambda _, target, __: [target, -target],
    "sin": lambda _, target, __: [node("pi"), node("pi") / 2, -node("pi") / 2],
    "cos": lambda _, target, __: [node("pi"), node("pi") / 2, 2 * node("pi")],
    **dict.fromkeys(("max", "min", "floor", "ceiling"), lambda _, target, __: [target]),
    **dict.fromkeys(("norm", "opnorm"), _rescaled),
}


def _solutions(left: Term, right: Term) -> Iterator[Definition]:
    """Ways to make two sides equal, the plainest first."""
    pairs = sorted([(left, right), (right, left)], key=lambda pair: pair[0].depth)
    for side, target in pairs:
        for name in in_order(side.free - target.free)[:MAX_UNKNOWNS]:
            spend()
            for value in _solved(side, target, name):
                yield name, value


def _reflection(name: Term, letter: str) -> Term:
    size = name.sort.shape[0]
    normal = helper(name, letter, matrix_sort(size, 1))
    return identity(size) - 2 * (normal @ node("pinv", normal))


def _matrix_forms(name: Term) -> dict[str, Term]:
    rows, columns = name.sort.shape
    left, right = helper(name, "u", matrix_sort(rows, 1)), helper(name, "v", matrix_sort(columns, 1))
    free, orthogonal = helper(name, "B", name.sort), _reflection(name, "u") @ _reflection(name, "v")
    if rows != columns:
        corner = lam(INT, lambda i: lam(INT, lambda j: node("indicator", node("eq", i, j))))
        return {"rank one": left @ right.T, "orthonormal": orthogonal @ node("matrix", corner, data=name.sort)}
    return {
        "rank one": left @ right.T,
        "symmetric": free + free.T,
        "skew": free - free.T,
        "positive_semidefinite": free @ free.T,
        "positive_definite": free @ free.T + helper(name, "c") ** 2 * identity(rows),
        "orthogonal": orthogonal,
        "projection": free @ node("pinv", free),
        "oblique projection": left @ node("pinv", right.T @ left) @ right.T,
    }


def _function_forms(name: Term) -> list[Term]:
    argument, result = name.sort.parts
    a, b, c = (helper(name, letter) for letter in "abc")
    forms: list[Callable[[Term], Term]] = []
    if result == REAL and argument == INT:
        forms = [lambda i: a, lambda i: a * i + b, lambda i: a * b**i, lambda i: a / i]
    elif result == REAL and argument == REAL:
        forms = [lambda x: a * x + b, lambda x: a * x**2, lambda x: a * x**2 + b * x + c, lambda x: a * x**3]
        forms += [lambda x: a * node("abs", x - b), lambda x: ite(x >= a, b, c), lambda x: a * exp(b * x)]
    elif result == REAL and argument.kind == "matrix":
        forms = [lambda x: node("dot", helper(name, "v", argument), x) + b, lambda x: a * node("norm", x) ** 2]
    return [lam(argument, form, "i" if argument == INT else "x") for form in forms]


def regular_forms(survey: Survey, name: Term) -> list[Term]:
    """Functions that are easily proved convex, concave or Lipschitz. A domain is everything."""
    argument, result = name.sort.parts
    a, b = helper(name, "a"), helper(name, "b")
    forms: list[Callable[[Term], Term]] = []
    if result == argument and (result == REAL or result.shape):
        potentials = [other for other in survey.shaped if other.sort.parts == (argument, REAL) and result.shape]
        # It may stand for the gradient of one of those.
        forms = [partial(operator.mul, slope) for slope in (a, *(2 * helper(other, "a") for other in potentials))]
    if result == REAL and argument == REAL:
        forms += [lambda x: a * x + b, lambda x: a * x**2 + b]
    elif result == REAL and argument.shape:
        forms = [lambda x: a * node("dot", x, x) + b, lambda x: a * node("norm", x) + b]
        forms += [lambda x: node("dot", helper(name, "v", argument), x)]
    elif result == BOOL:
        forms = [lambda x: TRUE]
    return [lam(argument, form, "x") for form in forms]


def _structure(formula: Term) -> Iterator[Definition]:
    """For QᵀQ = I, QQᵀ = I or P² = P, a matrix of that kind."""
    for product, value in (formula.args, formula.args[::-1]):
        names = [part for part in product.args if part.op == "var"] if product.op == "matmul" else []
        for name in names[:1]:
            forms = _matrix_forms(name)
            if value.op == "identity" and product in (name.T @ name, name @ name.T):
                yield name, forms.get("orthogonal", forms.get("orthonormal", name))
            elif value == name and product.args == (name, name):
                yield name, forms["projection"]


def _increments(equation: Term) -> Iterator[Definition]:
    """A recurrence without end holds if some other sequence in it, read once, makes up the difference."""
    calls = [
        part
        for part in equation.subterms(lambda part: part.op != "lambda")
        if part.op == "apply" and part.args[0].op == "var" and part.loose
    ]
    for call in (call for call in calls if call.args[1].op == "bound" and call.args[1].sort == INT):
        unknown = fresh(call.sort)
        for side, target in permutations(replace(equation, {call: unknown}).args):
            for value in () if unknown in target.free else _solved(side, target, unknown):
                yield call.args[0], node("lambda", value, data=INT)


def _meeting(fact: Fact) -> Iterator[Definition]:
    """Definitions under which a hypothesis holds."""
    formula = fact.formula
    if formula.op == "eq" and not fact.binders:
        yield from _solutions(*formula.args)
        yield from () if formula.random else _structure(formula)
    elif formula.op == "eq" and fact.binders == 1:
        for side, target in (formula.args, formula.args[::-1]):
            if side.op == "apply" and side.args[0].op == "var" and side.args[1].op == "bound":
                yield side.args[0], node("lambda", target, data=side.args[1].sort)
        yield from () if any(guard.op == "and" for guard in fact.guards) else _increments(formula)
    elif formula.op in _STRUCTURES and formula.args[0].op == "var" and not formula.random:
        yield formula.args[0], _matrix_forms(formula.args[0])[formula.op]


def required(survey: Survey) -> Mapping[Term, Term]:
    """One definition for each hypothesis that a drawn value would almost never meet."""
    definitions: Mapping[Term, Term] = {}
    for name, term in choices(survey):
        if name not in definitions:
            definitions = extended(definitions, name, term)
    for fact in survey.facts:
        for name, term in _meeting(fact):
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
            for name, value in _solutions(left, right):
                if name.sort == INT:
                    yield from ((name, node("floor", value) + step) for step in (0, 1))
                elif value.op != "num" or name not in survey.limits:
                    yield name, value
                    if name.sort == REAL and part.op in RELATIONS:
                        yield name, value * (1 + helper(name, "s") * Fraction(1, 100))


def optional(survey: Survey) -> list[Definition]:
    """Special values worth trying now and then: boundaries, ties, structured matrices and smooth functions."""
    found = [*choices(survey), *_on_edges(survey)]
    found += [definition for fact in survey.facts for definition in _meeting(fact)]
    fixed = [name for name in survey.statement.variables if not name.random]
    for name in fixed:
        spend()
        if name.sort.kind == "matrix" and ONE not in name.sort.shape:
            found += [(name, form) for form in _matrix_forms(name).values()]
        if name.sort.kind == "function":
            found += [(name, form) for form in _function_forms(name)]
        if not name.sort.scalar:
            twins = (other for other in fixed if other.sort == name.sort and other != name)
            found += [(name, other) for other in islice(twins, MAX_TWINS)]
    return list(dict.fromkeys(found))
