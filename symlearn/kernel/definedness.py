"""Where a term has a value. The kernel's functions are total, so this is a formula, proved beside the claim."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from .binding import apply, bind, fresh, map_body, open_with
from .build import TRUE, all_of, any_of, between, exists, for_range, forall, integrable, provided, surely
from .definitions import definition
from .errors import check_time
from .functions import FUNCTIONS, power_domain
from .terms import OPERATORS, REAL, Term, node

_THROUGH_DEFINITION = ("named", "apply", "series", "expect_given")
_APPROACHING = ("limit", "converges", "grows", "falls", "eventually")
_ALL_CASES = {"forall": True, "almost_surely": True, "exists": False}  # the truth value that takes every case to show


@lru_cache(maxsize=4096)
def defined(term: Term) -> Term:
    """A condition under which the term has a value. It asks a quantifier's body to have one everywhere."""
    op, args = term.op, term.args
    if op in _THROUGH_DEFINITION and (meaning := definition(term)) is not None:
        arguments = _arguments(term) if op == "apply" else ()  # the meaning may have dropped them
        return all_of([*map(defined, arguments), defined(meaning)])
    if op in ("and", "or", "implies"):
        return _connective(term)
    if op == "apply" and args[0].op == "lambda":
        return all_of([defined(args[1]), apply(map_body(args[0], defined), args[1])])
    inside = _everywhere_inside(term, defined)
    if OPERATORS[op].freezes:
        inside = surely(inside)
    return all_of([inside, domain(term)])


def _arguments(call: Term) -> Iterator[Term]:
    """The a and b of f(a)(b). A lambda need have a value only where it is applied."""
    while call.op in ("apply", "named"):
        if call.op == "apply" and call.args[1].op != "lambda":
            yield call.args[1]
        call = call.args[0]


def _connective(term: Term) -> Term:
    """One part that is defined and settles the answer guards the rest."""
    parts = term.args
    settles = [~part if term.op == "and" or (term.op == "implies" and k == 0) else part for k, part in enumerate(parts)]
    guards = [all_of([defined(part), outcome]) for part, outcome in zip(parts, settles, strict=True)]
    return any_of([all_of(map(defined, parts)), *guards])


def presupposed(hypothesis: Term) -> Term:
    """What may be assumed of the terms in a hypothesis that is true: `defined`, unless that asks too much."""
    return TRUE if _asks_too_much(hypothesis, True) else defined(hypothesis)


@lru_cache(maxsize=4096)
def _asks_too_much(term: Term, truth: bool | None) -> bool:
    """Whether the term may have this truth value (None: any value) where `defined` of it is false.

    One case makes an ∃ true, or a ∀ or an almost-sure claim false, even if other cases have no value.
    """
    op, args = term.op, term.args
    if defined(term) == TRUE:
        return False
    if op in _THROUGH_DEFINITION and (meaning := definition(term)) is not None:
        return _asks_too_much(meaning, truth) or any(_asks_too_much(arg, None) for arg in _arguments(term))
    if op == "lambda":
        return _asks_too_much(open_with(term, fresh(term.data)), truth)
    if _ranges_over_all_functions(term) or _ALL_CASES.get(op, truth) != truth:
        return True
    if op in ("not", "implies"):
        opposite = None if truth is None else not truth
        return _asks_too_much(args[0], opposite) or any(_asks_too_much(arg, truth) for arg in args[1:])
    return any(_asks_too_much(arg, truth if op in ("and", "or", *_ALL_CASES) else None) for arg in args)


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
    check_time()
    op, args = term.op, term.args
    if op == "ite":
        condition, then, otherwise = args
        return all_of([claim(condition), provided(condition, claim(then)), provided(~condition, claim(otherwise))])
    if op == "lambda":
        return forall(term.data, lambda x: claim(open_with(term, x)), term.hint)
    if op not in _PLACES:
        return all_of(map(claim, args))
    return all_of([*map(claim, args[1:]), _PLACES[op](term, lambda *x: claim(apply(args[0], *x)))])


def _in_range(term: Term, claim: Callable[[Term], Term]) -> Term:
    function, low, high = term.args
    return for_range(low, high, claim, function.hint)


def _on_members(term: Term, claim: Callable[[Term], Term]) -> Term:
    value, member = term.args
    return forall(value.data, lambda x: provided(apply(member, x), claim(x)), value.hint)


def _near(term: Term, claim: Callable[[Term], Term]) -> Term:
    """There are always points nearby, so what does not mention the variable is said outright."""
    function, point = term.args
    x = fresh(function.data)
    whole = claim(x)
    parts = whole.args if whole.op == "and" else (whole,)
    fixed, moving = (all_of(part for part in parts if (x in part.free) == moves) for moves in (False, True))
    if moving == TRUE:
        return fixed
    nearby = node("eventually", bind(x, moving, function.hint), point, data=term.data or "+-")
    return all_of([fixed if term.op in _APPROACHING else claim(point), nearby])


def _on_interval(term: Term, claim: Callable[[Term], Term]) -> Term:
    function, a, b = term.args
    return forall(REAL, lambda x: provided(((a < x) & (x < b)) | ((b < x) & (x < a)), claim(x)), function.hint)


def _on_entries(term: Term, claim: Callable[..., Term]) -> Term:
    rows, columns = term.sort.shape
    return for_range(0, rows - 1, lambda i: for_range(0, columns - 1, lambda j: claim(i, j), "j"))


_PLACES: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(("sum", "product"), _in_range),
    **dict.fromkeys((*_APPROACHING, "derivative", "gradient", "differentiable"), _near),
    **dict.fromkeys(("integral", "has_integral"), _on_interval),
    **dict.fromkeys(("inf", "sup"), _on_members),
    "matrix": _on_entries,
}


def _ranges_over_all_functions(term: Term) -> bool:
    if term.op not in ("forall", "exists", "inf", "sup") or term.args[0].data.kind != "function":
        return False
    body = term.args[-1].args[0]
    return body == TRUE if term.op in ("inf", "sup") else term.op == "exists" or body.op != "implies"


@lru_cache(maxsize=4096)
def finite(term: Term, truth: bool | None = None, *, is_claim: bool = False) -> Term:
    """That the expectations written in the term are finite, wherever it reads them.

    Given the `truth` that it is to have, it is silent on those that vary with the letter of an ∃, or of a ∀ that is
    denied: they need be finite only at the witness. The antecedent of a claim is read as a hypothesis.
    """
    op, args, inner = term.op, term.args, partial(finite, truth=truth, is_claim=is_claim)
    opposite = None if truth is None else not truth
    if op in _THROUGH_DEFINITION and (meaning := definition(term)) is not None:
        return inner(meaning)
    if op == "apply" and args[0].op == "lambda":
        return apply(map_body(args[0], inner), args[1])
    if op == "not":
        return inner(args[0], truth=opposite)
    if op == "implies":
        return all_of([finite(args[0], truth if is_claim else opposite), provided(args[0], inner(args[1]))])
    if op in ("and", "or"):
        guards = (part if op == "and" else ~part for part in args if not part.random and finite(part) == TRUE)
        return provided(all_of(guards), all_of(map(inner, args)))
    if _ranges_over_all_functions(term):
        return TRUE  # only a law with finitely many values has a finite mean under every function
    if op == {True: "exists", False: "forall", None: ""}[truth]:
        x = fresh(args[0].data)
        if x in (at_x := inner(open_with(args[0], x))).free:
            return all_of(p for p in at_x.subterms() if p.op == "integrable" and not p.loose and x not in p.free)
    if truth is not None and op not in ("lambda", *_ALL_CASES):
        inner = partial(inner, truth=True)  # inside a value, each quantifier is taken as it is written
    inside = _everywhere_inside(term, inner)
    if OPERATORS[op].freezes:
        inside = surely(inside)
    return all_of([inside, *(integrable(x) for x in _integrands(term) if x.random)])
