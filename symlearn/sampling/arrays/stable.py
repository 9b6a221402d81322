"""Logarithms and quotients of exponentials, without overflow or cancellation."""

from functools import lru_cache, reduce

import numpy as np

from ...kernel.build import ONE, total
from ...kernel.definitions import bare, definition
from ...kernel.terms import Term
from ..formulas import opened
from .arithmetic import Value, only_where
from .scope import Scope, rule
from .sums import terms_of

_SAFE = 600  # exp of more than about this overflows, or loses digits to underflow


@lru_cache(maxsize=8192)
def _exponential(term: Term) -> bool:
    return any(part.op in ("exp", "cosh", "sinh", "product") for part in term.subterms())


@lru_cache(maxsize=8192)
def less_one(term: Term) -> Term | None:
    """The x of a term that is 1 + x."""
    if term.op != "add" or ONE not in term.args:
        return None
    at = term.args.index(ONE)
    return total(term.args[:at] + term.args[at + 1 :])


@lru_cache(maxsize=8192)
def _exponent_and_sign(term: Term) -> tuple[Term, int] | None:
    """The x and the sign of a term that is ±(exp x − 1)."""
    for constant, other in (term.args, term.args[::-1]) if len(term.args) == 2 else ():
        if constant == -ONE and other.op == "exp":
            return other.args[0], 1
        if constant == ONE and other.op == "mul" and other.args[-1].op == "exp" and other.args[:-1] == (-ONE,):
            return other.args[-1].args[0], -1
    return None


def exp_minus_one(term: Term, scope: Scope) -> Value | None:
    found = _exponent_and_sign(term)
    return None if found is None else found[1] * scope.numbers.call("expm1", scope(found[0]))


def rescued(term: Term, scope: Scope, plain: Value) -> Value:
    """A product, computed again through logarithms where its factors left the range of floats."""
    if scope.numbers.precise or not _exponential(term):
        return plain
    sound = np.isfinite(plain) & (plain != 0)
    if np.all(sound):
        return plain
    sign, size = _signed_log(term, scope)
    return np.where(sound, plain, sign * np.exp(size))


@rule("log")
def _log(term: Term, scope: Scope) -> Value:
    x = bare(term.args[0])
    rest = less_one(x)
    plain = scope.numbers.call("log", scope(x)) if rest is None else scope.numbers.call("log1p", scope(rest))
    if scope.numbers.precise or not _exponential(x):
        return plain
    sound = (abs(plain) < _SAFE) & ((rest is not None) | (abs(plain) > 1e-3))
    if np.all(sound):
        return plain
    sign, size = _signed_log(x, scope)
    return np.where(sound, plain, only_where(sign > 0, size))


def _signed_log(term: Term, scope: Scope) -> tuple[Value, Value]:
    """The sign of a scalar, and the logarithm of its size."""
    term = bare(term)
    if term.op == "exp":
        size = scope(term.args[0])
        return only_where(size == size, np.float64(1)), size
    if _exponential(term) and term.op in ("add", "mul"):
        return reduce(_added if term.op == "add" else _multiplied, (_signed_log(part, scope) for part in term.args))
    if _exponential(term) and term.op in ("sum", "product"):
        return _accumulated(term, scope)
    if _exponential(term) and term.op == "pow":
        (sign, size), exponent = _signed_log(term.args[0], scope), scope(term.args[1])
        return scope.numbers.call("pow", sign, exponent), np.where(exponent == 0, 0, size * exponent)
    if term.op in ("cosh", "sinh") and (meaning := definition(term)) is not None:
        return _signed_log(meaning, scope)
    value = scope(term)
    return np.sign(value), np.log(abs(value))


def _multiplied(x: tuple[Value, Value], y: tuple[Value, Value]) -> tuple[Value, Value]:
    return x[0] * y[0], x[1] + y[1]


def _added(x: tuple[Value, Value], y: tuple[Value, Value]) -> tuple[Value, Value]:
    larger, ratio = np.maximum(x[1], y[1]), np.nan_to_num(np.exp(-abs(x[1] - y[1]))) * x[0] * y[0]
    return np.where(x[1] >= y[1], x[0], y[0]) * np.sign(1 + ratio), larger + np.log1p(ratio)


def _accumulated(term: Term, scope: Scope) -> tuple[Value, Value]:
    from scipy.special import logsumexp

    adding = term.op == "sum"
    result = unit = (0.0, -np.inf) if adding else (1.0, 0.0)
    for inner, inside, length in terms_of(term, scope):
        sign, size = _signed_log(opened(term.args[0])[1], inner)
        if inside is not None:
            sign, size = np.where(inside, sign, unit[0]), np.where(inside, size, unit[1])
        if length:
            sign, size = np.broadcast_arrays(scope.gather(sign, length), scope.gather(size, length))
            if adding:
                size, sign = logsumexp(size, axis=0, b=sign, return_sign=True)
            else:
                sign, size = sign.prod(axis=0), size.sum(axis=0)
        result = (_added if adding else _multiplied)(result, (sign, size))
    return result
