"""Where a term has a value. The kernel's functions are total, so this is a formula, proved beside the claim."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from .binding import apply, fresh, map_body, open_with
from .build import TRUE, all_of, any_of, forall, integrable, provided, surely
from .definitions import definition
from .errors import check_time
from .terms import OPERATORS, Term

_ALL_CASES = {"forall": True, "almost_surely": True, "exists": False}  # the truth value that takes every case to show


@lru_cache(maxsize=4096)
def defined(term: Term) -> Term:
    """A condition under which the term has a value. It asks a quantifier's body to have one everywhere."""
    op, args = term.op, term.args
    if OPERATORS[op].transparent and (meaning := definition(term)) is not None:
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
    if OPERATORS[op].transparent and (meaning := definition(term)) is not None:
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
    record = OPERATORS[term.op]
    return record.domain(*term.operands) if record.domain else all_of(map(integrable, _integrands(term)))


def _integrands(term: Term) -> list[Term]:
    return OPERATORS[term.op].integrands(*term.operands)


def _everywhere_inside(term: Term, claim: Callable[[Term], Term]) -> Term:
    """The claim of each argument, at just the places where the term's value depends on that argument."""
    check_time()
    op, args = term.op, term.args
    if op == "ite":
        condition, then, otherwise = args
        return all_of([claim(condition), provided(condition, claim(then)), provided(~condition, claim(otherwise))])
    if op == "lambda":
        return forall(term.data, lambda x: claim(open_with(term, x)), term.hint)
    if (reads := OPERATORS[op].reads) is None:
        return all_of(map(claim, args))
    return all_of([*map(claim, args[1:]), reads(lambda *x: claim(apply(args[0], *x)), *term.operands)])


def _ranges_over_all_functions(term: Term) -> bool:
    over_set = OPERATORS[term.op].over_set
    if not (over_set or term.op in ("forall", "exists")) or term.args[0].data.kind != "function":
        return False
    body = term.args[-1].args[0]
    return body == TRUE if over_set else term.op == "exists" or body.op != "implies"


@lru_cache(maxsize=4096)
def finite(term: Term, truth: bool | None = None, *, is_claim: bool = False) -> Term:
    """That the expectations written in the term are finite, wherever it reads them.

    Given the `truth` that it is to have, it is silent on those that vary with the letter of an ∃, or of a ∀ that is
    denied: they need be finite only at the witness. The antecedent of a claim is read as a hypothesis.
    """
    op, args, inner = term.op, term.args, partial(finite, truth=truth, is_claim=is_claim)
    opposite = None if truth is None else not truth
    if OPERATORS[op].transparent and (meaning := definition(term)) is not None:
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
