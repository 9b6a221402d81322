"""Where a term has a value. The kernel's functions are total, so this is a formula, proved beside the claim."""

from collections.abc import Callable
from functools import lru_cache

from .binding import apply, lam, map_body, open_with
from .build import TRUE, all_of, any_of, between, exists, for_range, forall, integrable, provided, surely
from .definitions import definition
from .functions import FUNCTIONS, power_domain
from .terms import OPERATORS, REAL, Term, node

_THROUGH_DEFINITION = ("named", "apply", "series", "expect_given")
_APPROACHING = ("limit", "converges", "grows", "falls", "eventually")


@lru_cache(maxsize=4096)
def defined(term: Term) -> Term:
    """The condition under which the term has a value."""
    op, args = term.op, term.args
    if op in _THROUGH_DEFINITION and (meaning := definition(term)) is not None:
        unused = [defined(args[1])] if op == "apply" and args[1].op != "lambda" else []
        return all_of([*unused, defined(meaning)])
    if op in ("and", "or", "implies"):
        return _connective(term)
    if op == "apply" and args[0].op == "lambda":
        return all_of([defined(args[1]), apply(map_body(args[0], defined), args[1])])
    inside = _everywhere_inside(term, defined)
    if OPERATORS[op].freezes:
        inside = surely(inside)
    return all_of([inside, domain(term)])


def _connective(term: Term) -> Term:
    """One part that is defined and settles the answer guards the rest."""
    parts = term.args
    settles = [~part if term.op == "and" or (term.op == "implies" and k == 0) else part for k, part in enumerate(parts)]
    guards = [all_of([defined(part), outcome]) for part, outcome in zip(parts, settles, strict=True)]
    return any_of([all_of(map(defined, parts)), *guards])


def domain(term: Term) -> Term:
    """What the outermost operator asks of its arguments, if those have values."""
    op, args = term.op, term.args
    if op in FUNCTIONS:
        return FUNCTIONS[op].domain(*args)
    if op == "pow":
        return power_domain(*args)
    if op == "inverse":
        return node("invertible", *args)
    if op == "entry":
        return all_of(between(0, index, size - 1) for index, size in zip(args[1:], args[0].sort.shape, strict=True))
    if op in ("derivative", "gradient"):
        return node("differentiable", *args)
    if op == "limit":
        return node("converges", *args, data=term.data)
    if op == "integral":
        return node("has_integral", *args)
    if op in ("inf", "sup"):
        nonempty = node("exists", args[1])
        return nonempty & exists(REAL, lambda bound: is_bound(term, bound), "c")
    return all_of(map(integrable, _integrands(term)))


def is_bound(extremum: Term, bound: Term) -> Term:
    """That the number is a lower bound of an infimum's values, or an upper bound of a supremum's."""
    value, member = extremum.args

    def at(x: Term) -> Term:
        return apply(member, x) >> (bound <= apply(value, x) if extremum.op == "inf" else apply(value, x) <= bound)

    return forall(value.data, at, value.hint)


def _integrands(term: Term) -> list[Term]:
    if term.op in ("expect", "cond"):
        return [term.args[0]]
    if term.op == "variance":
        return [term.args[0], term.args[0] ** 2]
    if term.op == "covariance":
        return [*term.args, term.args[0] * term.args[1]]
    return []


def _everywhere_inside(term: Term, claim: Callable[[Term], Term]) -> Term:
    """The claim of each argument, at just the places where the term's value depends on that argument."""
    op, args = term.op, term.args
    if op == "ite":
        condition, then, otherwise = args
        return all_of([claim(condition), provided(condition, claim(then)), provided(~condition, claim(otherwise))])
    if op == "lambda":
        return forall(term.data, lambda x: claim(open_with(term, x)), term.hint)
    if op not in _PLACES:
        return all_of(map(claim, args))
    return all_of([*map(claim, args[1:]), _PLACES[op](term, lambda *x: claim(apply(args[0], *x)))])


def _near(term: Term, claim: Callable[[Term], Term]) -> Term:
    function, point = term.args
    nearby = lam(function.data, claim, function.hint)
    if nearby.args[0] == TRUE:
        return TRUE
    if term.op in _APPROACHING:
        return node("eventually", nearby, point, data=term.data)
    return all_of([claim(point), node("eventually", nearby, point, data="+-")])


def _on_interval(term: Term, claim: Callable[[Term], Term]) -> Term:
    function, a, b = term.args
    return forall(REAL, lambda x: provided(((a < x) & (x < b)) | ((b < x) & (x < a)), claim(x)), function.hint)


def _on_entries(term: Term, claim: Callable[..., Term]) -> Term:
    rows, columns = term.sort.shape
    return for_range(0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: claim(i, j), "j"))


_PLACES: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(("sum", "product"), lambda t, claim: for_range(t.args[1], t.args[2], claim, t.args[0].hint)),
    **dict.fromkeys((*_APPROACHING, "derivative", "gradient", "differentiable"), _near),
    **dict.fromkeys(("integral", "has_integral"), _on_interval),
    **dict.fromkeys(
        ("inf", "sup"),
        lambda t, claim: forall(t.args[0].data, lambda x: provided(apply(t.args[1], x), claim(x)), t.args[0].hint),
    ),
    "matrix": _on_entries,
}


def _ranges_over_all_functions(term: Term) -> bool:
    if term.op not in ("forall", "exists", "inf", "sup") or term.args[0].data.kind != "function":
        return False
    body = term.args[-1].args[0]
    return body == TRUE if term.op in ("inf", "sup") else term.op == "exists" or body.op != "implies"


@lru_cache(maxsize=4096)
def finite(term: Term) -> Term:
    """That the expectations written in the term are finite, wherever it reads them."""
    op, args = term.op, term.args
    if op in _THROUGH_DEFINITION and (meaning := definition(term)) is not None:
        return finite(meaning)
    if op == "apply" and args[0].op == "lambda":
        return apply(map_body(args[0], finite), args[1])
    if op == "implies":
        return all_of([finite(args[0]), provided(args[0], finite(args[1]))])
    if _ranges_over_all_functions(term):
        return TRUE  # only a law with finitely many values has a finite mean under every function
    inside = _everywhere_inside(term, finite)
    if OPERATORS[op].freezes:
        inside = surely(inside)
    return all_of([inside, *(integrable(x) for x in _integrands(term) if x.random)])
