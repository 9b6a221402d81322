"""Relations, connectives and properties."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from ...kernel.binding import apply, bind
from ...kernel.build import ONE, TRUE, ZERO, all_of, between, eq, exists, forall, provided, surely
from ...kernel.errors import RuleError
from ...kernel.terms import INT, REAL, Term, node
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.tree import Node, free_keys, key, symbol, tree, unbracketed
from . import sets
from .analysis import limit_parts
from .arithmetic import alike, square
from .calls import argument
from .extrema import is_optimiser, optimises, same_optimisers
from .facts import index_letters
from .reading import RULES, PastLimit, Reading, described

ORDERS = {"<": "lt", "\\le": "le", ">": "gt", "\\ge": "ge"}
_DEFINITE = {"\\succeq": "positive_semidefinite", "\\succ": "positive_definite"}
_MIRRORED = {"\\preceq": "\\succeq", "\\prec": "\\succ"}
_SIGNS = {"positive": "gt", "nonnegative": "ge", "negative": "lt", "nonzero": "ne"}
CHECKED = ("=", "\\equiv", ":=", "=:", "\\ne", "\\in", "\\notin", *ORDERS, *_DEFINITE, *_MIRRORED)
_INFINITIES = {Node("infinity"): "grows", tree("minus", Node("infinity")): "falls"}


def relation(r: Reading, left: Node, sign: str, right: Node) -> Term:
    try:
        return _relation(r, left, sign, right)
    except (IllTyped, PastLimit):
        raise
    except (Unreadable, RuleError) as error:
        return r.unread(tree("chain", left, right, text=sign), str(error), condition=True)


def _relation(r: Reading, left: Node, sign: str, right: Node) -> Term:
    if sign in ("=", "\\in", "\\equiv") and is_optimiser(left) and is_optimiser(right):
        return same_optimisers(r, left, right)
    if is_optimiser(right) and sign in ("=", "\\in", ":=") or is_optimiser(left) and sign == "=":
        point, problem = (left, right) if is_optimiser(right) else (right, left)
        return optimises(r, argument(r, point), problem)
    if sign in ("\\in", "\\notin"):
        inside = sets.member(r, argument(r, left), right)
        return inside if sign == "\\in" else ~inside
    if sign == "\\perp":
        return _independent(r, [left, right])
    if sign not in CHECKED:
        raise Unreadable(f"{sign} is not a relation that can be checked")
    if right in _INFINITIES:
        return _infinite(r, unbracketed(left), sign, right)
    return compared(r, r.term(left), sign, r.term(right))


def _infinite(r: Reading, left: Node, sign: str, right: Node) -> Term:
    if sign == "=" and left.op == "binder" and left.text == "lim":
        side, function, point = limit_parts(r, left)
        return node(_INFINITIES[right], function, point, data=side)
    if (sign, _INFINITIES[right]) not in (("<", "grows"), (">", "falls")):
        raise Unreadable("∞ is read only as a limit, or to say that something is finite")
    finite = r.scalar(left, "what is finite")
    return eq(finite, finite)  # which holds where it has a value


def compared(r: Reading, left: Term, sign: str, right: Term) -> Term:
    if sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    if "tuple" in (left.sort.kind, right.sort.kind) and left.sort.kind != right.sort.kind:
        raise Unreadable("a tuple is compared with what is none")
    if not all(side.sort.scalar or side.sort.kind == "matrix" for side in (left, right)):
        return node("ne" if sign == "\\ne" else ORDERS.get(sign, "eq"), left, right)
    left, right = alike(r, [left, right], "compared with")
    if sign in _DEFINITE:
        difference = left if right.op == "zero" else left - right
        return node(_DEFINITE[sign], square(r, difference, f"{sign} is said of"))
    if sign in ORDERS and not left.sort.scalar:
        raise Unreadable(f"{sign} between vectors or matrices is not read: compare entries, or write \\succeq")
    return node("ne" if sign == "\\ne" else ORDERS.get(sign, "eq"), left, right)


def _chain(r: Reading, chain: Node) -> Term:
    links = zip(pairwise(chain.args), chain.text.split(), strict=True)
    return all_of(relation(r, left, sign, right) for (left, right), sign in links)


def generalised(r: Reading, condition: Node, particular: frozenset[str] = frozenset()) -> Term:
    """A fact about Z_i holds for every i, unless i is one of the `particular` letters."""
    letters = sorted(name for name in index_letters(condition) & free_keys(condition) if _is_dummy(r, name))
    letters = [name for name in letters if name not in _particular(condition) | particular]
    if (
        not letters
        or condition.op == "is"
        and condition.text in _OF_SEQUENCES
        and (len(condition.args) == 1 or condition.text == "copies")
    ):
        return r.condition(condition)
    indices = {symbol(name): r.fresh(symbol(name), INT) for name in letters}
    with r.binding(indices):
        claim = r.condition(condition)
    for name, index in indices.items():
        extent = r.extent(index)
        within = between(ONE, index, extent) if extent is not None else TRUE
        if name.text in free_keys(_without_indices(condition)):  # as in a_i ≤ 1/i
            within = all_of([within, index >= 1])
        claim = node("forall", bind(index, provided(within, claim), name.text)) if claim != TRUE else claim
    return claim


def _particular(condition: Node) -> set[str]:
    """The indices of x_i ≤ x_j, which for all i and j would make the sequence constant, unless a range ties them."""
    tied: set[str] = set()
    while condition.op == "binder":
        condition, tied = condition.args[0], tied | free_keys(condition.args[1])
    if condition.op != "chain" or condition.text not in ORDERS:
        return set()
    left, right = (index_letters(side) for side in condition.args)
    is_same = _without_letters(condition.args[0], left) == _without_letters(condition.args[1], right)
    return (left ^ right) - tied if is_same else set()


def _without_letters(whole: Node, letters: set[str]) -> Node:
    return (
        symbol("")
        if key(whole) in letters
        else whole._replace(args=tuple(_without_letters(part, letters) for part in whole.args))
    )


def _without_indices(whole: Node) -> Node:
    return symbol("") if key(whole) and whole.args else whole._replace(args=tuple(map(_without_indices, whole.args)))


def _is_dummy(r: Reading, name: str) -> bool:
    is_size = name in ("n", "m", "d", "N", "M", "T", "K")
    return (
        not r.known.about(name, "definition") and not (is_size and r.known.about(name)) and symbol(name) not in r.bound
    )


def _sequence(r: Reading, subject: Node) -> Term:
    letters = sorted(index_letters(subject) & free_keys(subject))
    if len(letters) != 1:
        raise Unreadable("independence is said of a sequence, such as Z_i, or of two or more variables")
    index = r.fresh(symbol(letters[0]), INT)
    with r.binding({symbol(letters[0]): index}):
        return bind(index, r.term(subject), letters[0])


def _independent(r: Reading, subjects: list[Node]) -> Term:
    if len(subjects) == 1:
        return node("mutual", _sequence(r, subjects[0]))
    terms = [r.term(subject) for subject in subjects]
    if not all(term.random for term in terms):
        raise Unreadable("independence is said of what is not known to be random")
    later = [terms[at:] for at in range(1, len(terms))]
    pairs = zip(terms, later, strict=False)
    return all_of(node("independent", one, rest[0] if len(rest) == 1 else node("tuple", *rest)) for one, rest in pairs)


def _identical(r: Reading, subjects: list[Node]) -> Term:
    if len(subjects) > 1:
        first, *others = map(r.term, subjects)
        return all_of(node("same_law", other, first) for other in others)
    sequence = _sequence(r, subjects[0])
    return forall(INT, lambda i: node("same_law", apply(sequence, i), apply(sequence, ONE)), "i")


def _copies(r: Reading, subjects: list[Node]) -> Term:
    sequence, model = _sequence(r, subjects[0]), r.term(subjects[1])
    return node("mutual", sequence) & forall(INT, lambda i: node("same_law", apply(sequence, i), model), "i")


def _uncorrelated(r: Reading, subjects: list[Node]) -> Term:
    if len(subjects) == 1:
        z = _sequence(r, subjects[0])

        def unrelated(i: Term, j: Term) -> Term:
            return node("ne", i, j) >> eq(node("covariance", apply(z, i), apply(z, j)), 0)

        return forall(INT, lambda i: forall(INT, lambda j: unrelated(i, j), "j"), "i")
    terms = [r.scalar(subject, "what is uncorrelated") for subject in subjects]
    return all_of(eq(node("covariance", one, other), 0) for at, one in enumerate(terms) for other in terms[:at])


def _convex(function: Term, sign: str) -> Term:
    if function.sort.kind != "function" or not function.sort.parts[1].scalar:
        raise Unreadable(f"{text(function)} is not known to be a function of one argument")

    def chord(x: Term, y: Term, t: Term) -> Term:
        ends = t * apply(function, x) + (1 - t) * apply(function, y)
        return between(0, t, 1) >> node(sign, apply(function, t * x + (1 - t) * y), ends)

    sort = function.sort.parts[0]
    return forall(sort, lambda x: forall(sort, lambda y: forall(REAL, lambda t: chord(x, y, t), "t"), "y"), "x")


def _differentiable(r: Reading, said: Node) -> Term:
    if said.args[1:]:
        slope = r.term(tree("derivative", *said.args))
        return node("differentiable", *slope.args)
    function = argument(r, said.args[0])
    if function.sort.kind != "function":
        raise Unreadable(f"{text(function)} is not known to be a function")
    x = r.fresh(symbol("x"), function.sort.parts[0])
    return node("forall", bind(x, node("differentiable", bind(x, apply(function, x), "x"), x), "x"))


_OF_SEQUENCES: dict[str, Callable[[Reading, list[Node]], Term]] = {
    "independent": _independent,
    "identical": _identical,
    "iid": lambda r, subjects: all_of([_independent(r, subjects), _identical(r, subjects)]),
    "uncorrelated": _uncorrelated,
    "copies": _copies,
}


def _property(r: Reading, said: Node) -> Term:
    name, subject = said.text, said.args[0]
    if name in _OF_SEQUENCES:
        return _OF_SEQUENCES[name](r, list(said.args))
    if name == "differentiable":
        return _differentiable(r, said)
    if name == "nonempty":
        sort = sets.element_sort(r, subject) or REAL
        return exists(sort, lambda x: sets.member(r, x, subject), "h")
    term = argument(r, subject)
    if name in _SIGNS:
        return sets.everywhere(term, lambda value: node(_SIGNS[name], *alike(r, [value, ZERO], "compared with")))
    if name in ("convex", "concave"):
        return _convex(term, "le" if name == "convex" else "ge")
    if name == "exists" and term.op in ("limit", "integral"):
        return node("converges" if term.op == "limit" else "has_integral", *term.args, data=term.data)
    if name == "integrable":
        return node("integrable", term)
    if name == "full_column_rank" and term.sort.kind == "matrix":
        return node("invertible", term.T @ term)
    if name in ("symmetric", "invertible", "orthogonal", "positive_definite", "positive_semidefinite"):
        return node(name, square(r, term, f"'{name.replace('_', ' ')}' is said of"))
    if name in ("idempotent", "square"):
        term = square(r, term, f"'{name}' is said of")
        return eq(term @ term, term) if name == "idempotent" else TRUE
    raise Unreadable(f"'{name}' is not read of {text(term)}, {described(term)}")


RULES.update(
    {
        "chain": _chain,
        "is": _property,
        "and": lambda r, parts: node("and", *map(r.condition, parts.args)),
        "or": lambda r, parts: node("or", *map(r.condition, parts.args)),
        "not": lambda r, negated: ~r.condition(negated.args[0]),
        "implies": lambda r, pair: node("implies", *map(r.condition, pair.args)),
        "iff": lambda r, pair: eq(*map(r.condition, pair.args)),
        "surely": lambda r, claim: surely(r.condition(claim.args[0])),
    }
)
