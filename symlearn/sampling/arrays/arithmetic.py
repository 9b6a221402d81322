"""Elementwise functions and linear algebra, in floats and in mpmath. Where there is no value, the result is NaN."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from ...multiprecision import mp

Value: TypeAlias = Any  # an array, a tuple of values, or a function from a scope and a value to a value


def missing(x: Value) -> Value:
    return x != x


def everywhere(condition: Value) -> bool:
    return bool(condition.all() if isinstance(condition, np.ndarray) else condition)


def only_where(condition: Value, x: Value) -> Value:
    return x if everywhere(condition) else np.where(condition, x, np.nan)


def each_matrix(function: Callable[..., Value], *stacks: Value) -> Value:
    """Apply a function of single matrices across the leading axes."""
    batch = np.broadcast_shapes(*(stack.shape[:-2] for stack in stacks))
    full = [np.broadcast_to(stack, batch + stack.shape[-2:]) for stack in stacks]
    results = np.array([function(*(stack[at] for stack in full)) for at in np.ndindex(batch)])
    return results.reshape(batch + results.shape[1:])


def _special(name: str) -> Callable[..., Value]:
    def call(*args: Value) -> Value:
        from scipy import special

        return getattr(special, name)(*args)

    return call


class Floats:
    """Double precision. With a tolerance, numbers that agree to within it count as equal."""

    precise = False
    _FUNCTIONS: dict[str, Callable[..., Value]] = {
        **{name: getattr(np, name) for name in ("exp", "expm1", "sinh", "cosh", "tanh", "sin", "cos", "floor", "sign")},
        "log": lambda x: only_where(x > 0, np.log(x)),
        "log1p": lambda x: only_where(x > -1, np.log1p(x)),
        "pow": lambda x, y: only_where(((x != 0) | (y >= 0)) & (x == x) & (y == y), np.power(x, y)),
        "max": np.maximum,
        "min": np.minimum,
        "factorial": lambda n: only_where(n >= 0, _special("gamma")(n + 1)),
        "binomial": lambda n, k: only_where((n >= 0) & (k == k), np.rint(_special("comb")(n, k))),
        "pi": lambda: np.float64(math.pi),
    }

    def __init__(self, tolerance: float = 0.0) -> None:
        self.tolerance = tolerance

    @property
    def epsilon(self) -> Value:
        return 2.0**-52

    def number(self, x: Fraction) -> Value:
        try:
            return np.float64(x)
        except OverflowError:
            return np.float64(math.inf if x > 0 else -math.inf)

    def convert(self, x: Value) -> Value:
        return x

    def add(self, parts: list[Value]) -> Value:
        return reduce(operator.add, parts)

    def call(self, name: str, *args: Value) -> Value:
        return self.apply(self._FUNCTIONS[name], *args)

    def apply(self, function: Callable[..., Value], *args: Value) -> Value:
        return function(*args)

    def spectrum(self, a: Value) -> Value:
        """The singular values, largest first."""
        return self._if_finite(lambda m: np.linalg.svd(m, compute_uv=False), a, 1)

    def rank(self, a: Value) -> Value:
        sizes = self.spectrum(a)
        floor = np.maximum(sizes[..., :1], 1) * self.tolerance + sizes[..., :1] * self.epsilon * max(a.shape[-2:])
        return only_where(~missing(sizes[..., 0]), np.sum(sizes > floor, axis=-1) * 1.0)

    def det(self, a: Value) -> Value:
        return np.where(self.rank(a) < a.shape[-1], 0.0, np.linalg.det(a)) if self.tolerance else np.linalg.det(a)

    def least_eigenvalue(self, a: Value) -> Value:
        return self._if_finite(np.linalg.eigvalsh, a, 1)[..., 0]

    def pinv(self, a: Value) -> Value:
        cut = self.tolerance or self.epsilon * max(a.shape[-2:])
        return self._if_finite(lambda m: np.linalg.pinv(np.where(abs(m) < self.tolerance, 0, m), cut), a, 2)

    def least_squares(self, a: Value, b: Value) -> Value:
        """The pseudoinverse of a, times b."""
        if a.ndim == b.ndim == 2 and not self.tolerance and np.isfinite(a).all() and np.isfinite(b).all():
            return np.linalg.lstsq(a, b, rcond=None)[0]
        return self.pinv(a) @ b

    def solve(self, a: Value, b: Value) -> Value:
        """The inverse of a, times b."""
        rows = 1 if self.tolerance else abs(a).max(axis=-1, keepdims=True)  # the units of a row decide nothing
        regular = np.asarray(self.rank(a / rows) == a.shape[-1])[..., None, None]
        b = b.reshape((1,) * (a.ndim - b.ndim) + b.shape)
        return only_where(regular, np.linalg.solve(np.where(regular, a, np.eye(a.shape[-1])), b))

    @staticmethod
    def _if_finite(function: Callable[[Value], Value], a: Value, tail: int) -> Value:
        finite = np.isfinite(a).all(axis=(-2, -1), keepdims=True)
        return only_where(finite[..., 0] if tail == 1 else finite, function(np.where(finite, a, 0)))


class Wary(Floats):
    """Floats that raise FloatingPointError at a step which may make equal two numbers that differ."""

    def add(self, parts: list[Value]) -> Value:
        total = super().add(parts)
        if any(np.any((part != 0) & (abs(part) < 1e-5 * abs(total))) for part in parts):
            raise FloatingPointError
        return total

    def call(self, name: str, *args: Value) -> Value:
        exact = name in ("pow", "max", "min", "floor", "sign", "factorial", "binomial")
        return self._FUNCTIONS[name](*args) if exact else super().call(name, *args)

    def apply(self, function: Callable[..., Value], *args: Value) -> Value:
        """Only values such as exp 0 and log 1 are trusted."""
        value = function(*args)
        if not all(np.isin(x, (0, 1)).all() for x in (*args, value)):
            raise FloatingPointError
        return value


def _multiprecise(name: str) -> Callable[..., Value]:
    return lambda *args: getattr(mp, name)(*args)  # of the thread that calls it


def _real_power(x: Any, y: Any) -> Any:
    return mp.nan if (x == 0 and y < 0) or (x < 0 and not mp.isint(y)) else x**y


class Precise(Floats):
    """Arrays of mpmath numbers, at the working precision of symlearn's own context."""

    precise = True
    cancelled = False  # whether a sum has lost all its digits
    _FUNCTIONS = {
        **{name: _multiprecise(name) for name in Floats._FUNCTIONS if hasattr(mp, name)},
        "log": lambda x: mp.log(x) if x > 0 else mp.nan,
        "log1p": lambda x: mp.log1p(x) if x > -1 else mp.nan,
        "pow": _real_power,
        "max": max,
        "min": min,
        "factorial": lambda n: mp.factorial(n) if n >= 0 else mp.nan,
        "binomial": lambda n, k: mp.binomial(n, k) if n >= 0 else mp.nan,
    }

    @property
    def epsilon(self) -> Value:
        return +mp.eps

    def number(self, x: Fraction | float) -> Value:
        if isinstance(x, Fraction):
            return mp.mpf(x.numerator) / x.denominator
        return mp.mpf(x.item() if isinstance(x, np.generic) else x)

    def convert(self, x: Value) -> Value:
        return np.frompyfunc(self.number, 1, 1)(x)

    def add(self, parts: list[Value]) -> Value:
        total = super().add(parts)
        self.cancelled = self.cancelled or any(np.any((total == 0) & (part != 0)) for part in parts)
        return total

    def call(self, name: str, *args: Value) -> Value:
        def guarded(*numbers: Any) -> Any:
            return mp.nan if any(map(missing, numbers)) else self._FUNCTIONS[name](*map(self.number, numbers))

        return np.frompyfunc(guarded, len(args), 1)(*args) if args else guarded()

    def spectrum(self, a: Value) -> Value:
        return each_matrix(lambda m: self._svd(m)[1], a)

    def det(self, a: Value) -> Value:
        return each_matrix(lambda m: mp.det(mp.matrix(m.tolist())), a)

    def least_eigenvalue(self, a: Value) -> Value:
        return each_matrix(lambda m: min(mp.eigsy(mp.matrix(m.tolist()), eigvals_only=True)), a)

    def pinv(self, a: Value) -> Value:
        def one(m: Value) -> Value:
            left, sizes, right = self._svd(m)
            floor = sizes[0] * self.epsilon * max(m.shape) * 2**10
            return (right.T * np.array([0 if size <= floor else 1 / size for size in sizes])) @ left.T

        return each_matrix(one, a)

    def least_squares(self, a: Value, b: Value) -> Value:
        return self.pinv(a) @ b

    def solve(self, a: Value, b: Value) -> Value:
        return only_where(np.asarray(self.rank(a) == a.shape[-1])[..., None, None], self.pinv(a) @ b)

    @staticmethod
    def _svd(m: Value) -> tuple[Value, Value, Value]:
        least = min(m.shape)
        if missing(m).any():
            return m[:, :least] * mp.nan, np.full(least, mp.nan), m[:least] * mp.nan
        left, sizes, right = (np.array(part.tolist()) for part in mp.svd_r(mp.matrix(m.tolist())))
        return left[:, :least], sizes[:least, 0], right[:least]
