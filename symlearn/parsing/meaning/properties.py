"""What words say of a letter: independent, convex, symmetric and the like."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations

from ...kernel.binding import apply, bind, lam
from ...kernel.build import ONE, TRUE, ZERO, all_of, between, eq, exists, forall, magnitude, zero
from ...kernel.definedness import domain
from ...kernel.terms import INT, REAL, Term, node
from ...render.text import text
from ..errors import Unreadable
from ..syntax.properties import GRADED
from ..syntax.tree import Node, chain, free_keys, key, spelled, symbol, tree
from ..syntax.writing import written
from . import finite_sets, laws, regularity, sets
from .applying import argument
from .arithmetic import alike, square
from .facts import index_letters
from .reading import RULES, Reading, described
from .sorts import head_of
from .stretches import as_known
from .sub_gaussian import sub_gaussian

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


def _whole(sequence: Term) -> Term:
    """Z, for i ↦ Z_i."""
    name = head_of(sequence.args[0])
    return (
        name
        if name.op == "var" and name.sort == sequence.sort and lam(INT, partial(apply, name)) == sequence
        else sequence
    )


def _copy(r: Reading, subjects: list[Node]) -> Term:
    """X′ is an independent copy of X, or the Z′ᵢ are of the Zᵢ."""
    letters = [index_letters(subject) & free_keys(subject) for subject in subjects]
    if letters[0] != letters[1] or subjects[0] == subjects[1]:
        raise Unreadable("a copy is read if it has another name than its original, and the same index")
    own, others = set(map(key, subjects)), {name for term, name in r.origins.items() if term.random}
    if others := others - own - free_keys(tree("list", *subjects)):
        reason = f"{written(subjects[0])} may be meant to be independent of {spelled(min(others))} too"
        r.caveat(reason, routine=True, has_rival=True)
    if not letters[0]:
        return all_of([_identical(r, subjects[::-1]), independent(r, subjects)])
    copy, model = (_sequence(r, subject) for subject in subjects)
    alike = forall(INT, lambda i: node("same_law", apply(copy, i), apply(model, i)), "i")
    said = (fact for fact in r.known.about(key(subjects[1]), "condition") if fact.tree.text in ("independent", "iid"))
    if fact := next((fact for fact in said if len(fact.tree.args) == 1), None):
        if r.use(fact).tree.text == "iid":
            alike = forall(INT, lambda i: node("same_law", apply(copy, i), apply(model, ONE)), "i")
        return all_of([node("mutual", copy), alike, node("independent", _whole(copy), _whole(model))])
    r.caveat(f"{written(subjects[0])} may be meant as a copy of the whole sequence", routine=True, has_rival=True)
    return alike & forall(INT, lambda i: node("independent", apply(copy, i), apply(model, i)), "i")


def _determined(r: Reading, subject: Node, *listed: Node) -> Term:
    items = listed[0].args if len(listed) == 1 and listed[0].op == "bracket" else listed
    known = [r.term(part) for part in as_known(items)]
    if not all(term.random for term in known):
        raise Unreadable("'a function of' is read only of what is known to be random")
    return node("determined", r.term(subject), known[0] if len(known) == 1 else node("tuple", *known))


def _closed(r: Reading, said: Node) -> Term:
    members = sets.indicator_of(r, said.args[0], r.member_sorts[said.args[0]])
    if said.text == "closed":
        return node("closed", members)

    def bounds(radius: Term) -> Term:
        return forall(members.data, lambda x: apply(members, x) >> (magnitude(x) <= radius), "x")

    return node("closed", members) & exists(REAL, bounds, "R")


def _uncorrelated(r: Reading, subjects: list[Node]) -> Term:
    if len(subjects) == 1:
        z = _sequence(r, subjects[0])

        def unrelated(i: Term, j: Term) -> Term:
            return node("ne", i, j) >> eq(node("covariance", apply(z, i), apply(z, j)), 0)

        return forall(INT, lambda i: forall(INT, lambda j: unrelated(i, j), "j"), "i")
    terms = [r.scalar(subject, "what is uncorrelated") for subject in subjects]
    return all_of(eq(node("covariance", one, other), 0) for at, one in enumerate(terms) for other in terms[:at])


def _convex_set(r: Reading, among: Node) -> Term:
    def segment(x: Term, y: Term, t: Term) -> Term:
        ends = all_of([sets.member(r, x, among), sets.member(r, y, among), between(0, t, 1)])
        return ends >> sets.member(r, t * x + (1 - t) * y, among)

    sort = r.member_sorts[among]
    return forall(sort, lambda x: forall(sort, lambda y: forall(REAL, lambda t: segment(x, y, t), "t"), "y"), "x")


OF_SEQUENCES: dict[str, Callable[[Reading, list[Node]], Term]] = {
    "independent": independent,
    "identical": _identical,
    "iid": lambda r, subjects: all_of([independent(r, subjects), _identical(r, subjects)]),
    "uncorrelated": _uncorrelated,
    "copies": _copies,
    "copy": _copy,
}


_SHAPES: dict[str, Callable[[Reading, Node], Term]] = {
    **dict.fromkeys(("convex", "concave"), regularity.convex),
    **dict.fromkeys(("increasing", "decreasing"), regularity.monotone),
    "subgradient": regularity.subgradient,
    "valued": laws.has_values,
    "distributed": laws.has_density,
}


def _property(r: Reading, said: Node) -> Term:
    name, subject = said.text, said.args[0]
    if name in OF_SEQUENCES:
        return OF_SEQUENCES[name](r, list(said.args))
    if name == "differentiable":
        return regularity.differentiable(r, said)
    if name in GRADED:
        return regularity.graded(r, said)
    if name == "sub_gaussian":
        return sub_gaussian(r, said)
    if name == "determined":
        return _determined(r, *said.args)
    if name == "disjoint" and said.args[1:]:
        pairs = (tree("intersection", *pair) for pair in combinations(said.args, 2))
        return all_of(r.condition(chain(both, "=", Node("empty"))) for both in pairs)
    if name == "finite":
        return finite_sets.is_finite(r, said)
    if name in ("closed", "compact") and subject in r.member_sorts:
        return _closed(r, said)
    if name == "nonempty":
        sort = sets.element_sort(r, subject) or r.member_sorts.get(subject, REAL)
        return exists(sort, lambda x: sets.member(r, x, subject), "h")
    if name == "convex" and subject in r.member_sorts:
        return _convex_set(r, subject)
    if rule := _SHAPES.get(name.removeprefix("strictly_")):
        return rule(r, said)
    if name in ("closed", "compact", "disjoint"):
        raise Unreadable(f"'{name}' is read only of sets whose members the formula shows")
    term = argument(r, subject)
    if name in _SIGNS:
        return sets.everywhere(term, lambda value: node(_SIGNS[name], *alike(r, [value, ZERO], "compared with")))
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
