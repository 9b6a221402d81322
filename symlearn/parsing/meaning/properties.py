"""What words say of a letter: independent, convex, symmetric and the like."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.binding import apply, bind
from ...kernel.build import ONE, TRUE, ZERO, all_of, between, eq, exists, forall, zero
from ...kernel.definedness import domain
from ...kernel.terms import INT, REAL, Term, node
from ...render.text import text
from ..errors import Unreadable
from ..syntax.tree import Node, free_keys, key, symbol, tree
from . import sets
from .applying import argument
from .arithmetic import alike, square
from .facts import index_letters
from .reading import RULES, Reading, described

_SIGNS = {"positive": "gt", "nonnegative": "ge", "negative": "lt", "nonzero": "ne"}


def _sequence(r: Reading, subject: Node) -> Term:
    letters = sorted(index_letters(subject) & free_keys(subject))
    if len(letters) != 1:
        raise Unreadable("independence is said of a sequence, such as Z_i, or of two or more variables")
    index = r.fresh(symbol(letters[0]), INT)
    with r.binding({symbol(letters[0]): index}):
        return bind(index, r.term(subject), letters[0])


def independent(r: Reading, subjects: list[Node]) -> Term:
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


def _function(r: Reading, subject: Node) -> Term:
    """What a property of functions is said of: f, or f(x), which may have no declaration."""
    if subject.op == "call" and subject.args[1].text == "()" and key(subject.args[1].args[0]):
        subject = subject.args[0]
    return argument(r, subject)


def _convex(function: Term, sign: str) -> Term:
    if function.sort.kind != "function" or not function.sort.parts[1].scalar:
        raise Unreadable(f"{text(function)} is not known to be a function of one argument")

    def chord(x: Term, y: Term, t: Term) -> Term:
        ends = t * apply(function, x) + (1 - t) * apply(function, y)
        return between(0, t, 1) >> node(sign, apply(function, t * x + (1 - t) * y), ends)

    sort = function.sort.parts[0]
    return forall(sort, lambda x: forall(sort, lambda y: forall(REAL, lambda t: chord(x, y, t), "t"), "y"), "x")


def _convex_set(r: Reading, among: Node) -> Term:
    def segment(x: Term, y: Term, t: Term) -> Term:
        ends = all_of([sets.member(r, x, among), sets.member(r, y, among), between(0, t, 1)])
        return ends >> sets.member(r, t * x + (1 - t) * y, among)

    sort = r.member_sorts[among]
    return forall(sort, lambda x: forall(sort, lambda y: forall(REAL, lambda t: segment(x, y, t), "t"), "y"), "x")


def _differentiable(r: Reading, said: Node) -> Term:
    if said.args[1:]:
        slope = r.term(tree("derivative", *said.args))
        return node("differentiable", *slope.args)
    function = _function(r, said.args[0])
    if function.sort.kind != "function":
        raise Unreadable(f"{text(function)} is not known to be a function")
    x = r.fresh(symbol("x"), function.sort.parts[0])
    return node("forall", bind(x, node("differentiable", bind(x, apply(function, x), "x"), x), "x"))


OF_SEQUENCES: dict[str, Callable[[Reading, list[Node]], Term]] = {
    "independent": independent,
    "identical": _identical,
    "iid": lambda r, subjects: all_of([independent(r, subjects), _identical(r, subjects)]),
    "uncorrelated": _uncorrelated,
    "copies": _copies,
}


def _property(r: Reading, said: Node) -> Term:
    name, subject = said.text, said.args[0]
    if name in OF_SEQUENCES:
        return OF_SEQUENCES[name](r, list(said.args))
    if name == "differentiable":
        return _differentiable(r, said)
    if name == "nonempty":
        sort = sets.element_sort(r, subject) or REAL
        return exists(sort, lambda x: sets.member(r, x, subject), "h")
    if name == "convex" and subject in r.member_sorts:
        return _convex_set(r, subject)
    term = _function(r, subject) if name in ("convex", "concave") else argument(r, subject)
    if name in _SIGNS:
        return sets.everywhere(term, lambda value: node(_SIGNS[name], *alike(r, [value, ZERO], "compared with")))
    if name in ("convex", "concave"):
        return _convex(term, "le" if name == "convex" else "ge")
    if name == "exists" and term.op in ("limit", "integral", "infinite_integral"):
        return domain(term)
    if name in ("centred", "rademacher") and term.random:
        centred = eq(node("expect", term), zero(term.sort))
        return centred if name == "centred" else all_of([eq(term**2, 1), centred])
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


RULES["is"] = _property
