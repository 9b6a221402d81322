"""Reading the form of a term. No number is computed here."""

from collections.abc import Iterable
from functools import lru_cache

from ..kernel.binding import bind, fresh, lam, open_with, substitute
from ..kernel.build import ONE, TRUE, all_of
from ..kernel.definitions import bare
from ..kernel.signature import ORDERS
from ..kernel.terms import INT, OPERATORS, REAL, Sort, Term, function_sort, matrix_sort, node
from ..theories.functions import HALF

RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")


STRUCTURAL = ("independent", "mutual", "same_law")


@lru_cache(maxsize=8192)
def opened(function: Term) -> tuple[Term, Term]:
    """A lambda's variable, given a name, and its body."""
    name = fresh(function.data)
    return name, open_with(function, name)


def conjuncts(term: Term) -> list[Term]:
    term = bare(term)
    return [inner for part in term.args for inner in conjuncts(part)] if term.op == "and" else [term]


def summands(term: Term, name: Term) -> list[Term]:
    """Those that depend on the variable."""
    term = bare(term)
    if term.op == "add":
        return [inner for part in term.args for inner in summands(part, name)]
    return [term] if name in term.free else []


def pieces(hypothesis: Term) -> list[Term]:
    """Its conjuncts, also those under a ∀ or a condition."""
    if hypothesis.op == "and":
        return [piece for part in hypothesis.args for piece in pieces(part)]
    if hypothesis.op == "implies":
        return [hypothesis.args[0] >> piece for piece in pieces(hypothesis.args[1])]
    if hypothesis.op == "forall":
        function = hypothesis.args[0]
        name, body = opened(function)
        return [hypothesis.with_args(bind(name, piece, function.hint)) for piece in pieces(body)]
    return [hypothesis]


def both_ways(term: Term) -> list[tuple[Term, Term]]:
    """The sides of an equation, in either order. Nothing for another term."""
    return [(term.args[0], term.args[1]), (term.args[1], term.args[0])] if term.op == "eq" else []


def other_side(relation: Term, side: Term) -> Term:
    return relation.args[1] if relation.args[0] == side else relation.args[0]


def means_in(term: Term) -> list[Term]:
    """The parts that run over all outcomes: expectations, probabilities and statements about laws."""
    return [part for part in term.subterms() if OPERATORS[part.op].freezes]


def listed_functions(parts: Iterable[Term]) -> list[Term]:
    """The formulas that these equate a function with, as membership of a listed class does."""
    sides = (side for part in parts if part.op == "eq" for side in part.args)
    return list(dict.fromkeys(side for side in sides if side.op == "lambda" and not (side.loose or side.random)))


def ordered(term: Term) -> tuple[Term, Term] | None:
    """The smaller and the larger side of an inequality."""
    if term.op in ORDERS:
        return (term.args[0], term.args[1]) if term.op[0] == "l" else (term.args[1], term.args[0])
    return None


def guarded(body: Term) -> tuple[Term, Term]:
    """What a quantifier's body supposes, and what it then claims."""
    body = bare(body)
    return (bare(body.args[0]), bare(body.args[1])) if body.op == "implies" else (TRUE, body)


def facts(hypothesis: Term) -> list[Term]:
    """What a hypothesis says, for whichever indices and under whichever conditions."""
    if hypothesis.op == "forall":
        return [fact for part in conjuncts(guarded(opened(hypothesis.args[0])[1])[1]) for fact in facts(part)]
    return [hypothesis]


def is_membership(term: Term, name: Term) -> bool:
    """Whether it says that the variable is in a class. Every class that sampling draws is finite."""
    if term.op == "exists" and term.args[0].data.kind == "int":
        parts = conjuncts(opened(term.args[0])[1])
        return any(is_membership(part, name) and all(side.op != "lambda" for side in part.args) for part in parts)
    if term.op == "or":
        return all(is_membership(part, name) for part in term.args)
    if term.op == "eq":
        return name.sort.kind == "function" and name in term.args
    return term.op == "apply" and term.args[0].op == "var" and term.args[1] == name


@lru_cache(maxsize=1024)
def parametrised(name: Term, guard: Term, body: Term) -> tuple[Term, Term, Term]:
    """Over the functions h for which some w has h = g(w), range over w. Over a sphere, range over directions."""
    for part in conjuncts(guard):
        if (radius := _radius(name, part)) is not None:
            direction = fresh(name.sort)
            member, length = {name: radius / node("norm", direction) * direction}, node("norm", direction)
            rest = [length > 0, radius >= 0, *(fact for fact in conjuncts(guard) if fact != part)]
            return direction, substitute(all_of(rest), member), substitute(body, member)
        if name.sort.kind != "function" or part.op != "exists" or part.args[0].data.kind == "int":
            continue
        parameter, inside = _as_vector(*opened(part.args[0]))
        for equation in (fact for fact in conjuncts(inside) if fact.op == "eq" and name in fact.args):
            member = {name: other_side(equation, name)}
            rest = [fact for fact in (*conjuncts(guard), *conjuncts(inside)) if fact not in (part, equation)]
            return parameter, substitute(all_of(rest), member), substitute(body, member)
    return name, guard, body


def _radius(name: Term, condition: Term) -> Term | None:
    """Of the sphere on which the condition puts a vector."""
    if not name.sort.shape or condition.op != "eq":
        return None
    length = node("norm", name)
    for size, value in (condition.args, condition.args[::-1]):
        if name not in value.free and size in (length, length**2, node("dot", name, name)):
            return value if size == length else value**HALF
    return None


def _as_vector(parameter: Term, condition: Term) -> tuple[Term, Term]:
    """Coefficients c(0), ..., c(k) that one sum reads, as the entries of a vector."""
    sums = [part for part in condition.subterms() if part.op == "sum" and parameter in part.free]
    if parameter.sort != function_sort(INT, REAL) or len(sums) != 1 or any(end.loose for end in sums[0].args[1:]):
        return parameter, condition
    low, high = sums[0].args[1:]
    vector = fresh(matrix_sort(high - low + 1, 1))
    return vector, substitute(condition, {parameter: lam(INT, lambda j: node("entry", vector, j - low, 0))})


def is_sequence(name: Term) -> bool:
    return name.sort.kind == "function" and name.sort.parts[0].kind == "int" and not name.sort.parts[1].parts


def is_drawn(name: Term) -> bool:
    """Whether a random variable has a law. Other random functions are picked by a rule."""
    return name.random and (is_sequence(name) or not name.sort.parts)


def value_sort(name: Term) -> Sort:
    return name.sort.parts[1] if name.sort.kind == "function" else name.sort


def is_vector(sort: Sort) -> bool:
    return sort.shape[1:] == (ONE,)
