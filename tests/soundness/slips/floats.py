"""Numbers, matrices and calculus in high-precision floats. Derivatives are differences."""

import numpy as np
from mpmath import mp, mpf


class NoValue(Exception):
    pass


class CannotTell(Exception):
    pass


def require(condition):
    if not condition:
        raise NoValue


def matrix(rows, columns, entry):
    return np.array([[entry(i, j) for j in range(columns)] for i in range(rows)], object)


def plain(a):
    return mp.matrix(a.tolist())


class Floats:
    def __init__(self):
        self.tolerance = mpf(10) ** -(mp.dps // 2)
        self.known = {}  # values at the present precision
        self.guessed = False  # whether some points have stood for infinitely many

    # Numbers

    def add(self, parts):
        """A sum that cancels to rounding error is 0."""
        parts = list(parts)
        if parts and isinstance(parts[0], np.ndarray):
            return matrix(*parts[0].shape, lambda i, j: self.add(part[i, j] for part in parts))
        total = mp.fsum(parts)
        return mpf(0) if abs(total) <= self.tolerance * max(map(abs, parts), default=0) else total

    def order(self, x, y):
        return mp.sign(self.add([x, -y]))

    def floor(self, x):
        return mp.nint(x) if not self.order(x, mp.nint(x)) else mp.floor(x)

    def power(self, base, exponent):
        whole = not self.order(exponent, mp.nint(exponent))
        require(base > 0 or (base == 0 and exponent >= 0) or (base < 0 and whole))
        return self.moderate(base ** (mp.nint(exponent) if whole else self.moderate(exponent)))

    def moderate(self, x):
        if x and abs(mp.mag(x)) > 10**9:
            raise CannotTell
        return x

    def scalar_function(self, op, x=None, y=None):
        """Any that mpmath knows by the same name."""
        if op == "log":
            require(x > 0)
            return mp.log(x) if self.order(x, 1) else mpf(0)
        if op in ("factorial", "binomial"):
            require(x >= 0)
            return mp.factorial(x) if op == "factorial" else mp.binomial(x, y) if 0 <= y <= x else mpf(0)
        if op in ("sin", "cos"):
            return self.add([getattr(mp, op)(x), 1]) - 1 if abs(x) > 1 else getattr(mp, op)(x)
        if abs(x) > 10**400:
            raise CannotTell
        value = getattr(mp, op)(x)
        require(isinstance(value, mpf) and mp.isfinite(value))
        return value

    # Matrices

    def times(self, a, b):
        return matrix(len(a), b.shape[1], lambda i, j: self.add(a[i] * b[:, j]))

    def cleaned(self, result, scale):
        return matrix(
            result.rows, result.cols, lambda i, j: result[i, j] * (abs(result[i, j]) > self.tolerance * scale)
        )

    def singular_values(self, a):
        values = list(mp.svd_r(plain(a), compute_uv=False))
        return [value for value in values if value > self.tolerance * max(values)]

    def pinv(self, a):
        u, values, v = mp.svd_r(plain(a))
        inverted = [1 / value if value > self.tolerance * max(values) else 0 for value in values]
        return self.cleaned(v.T * mp.diag(inverted) * u.T, max(inverted))

    def least_eigenvalue(self, a):
        values = list(mp.eigsy(plain(a), eigvals_only=True))
        return min(values) * (abs(min(values)) > self.tolerance * max(map(abs, values)))

    def of_matrix(self, op, a):
        symmetric = a.shape[0] == a.shape[1] and not np.any(self.add([a, -a.T]))
        match op:
            case "trace":
                return self.add(a.diagonal())
            case "norm":
                return mp.sqrt(mp.fsum(x * x for x in a.flat))
            case "opnorm":
                return max(self.singular_values(a), default=mpf(0))
            case "rank":
                return mpf(len(self.singular_values(a)))
            case "invertible":
                return len(self.singular_values(a)) == len(a)
            case "det":
                return mp.det(plain(a)) if self.of_matrix("invertible", a) else mpf(0)
            case "inverse" | "pinv":
                require(op == "pinv" or self.of_matrix("invertible", a))
                return self.pinv(a)
            case "symmetric":
                return symmetric
            case "orthogonal":
                return not np.any(self.add([self.times(a.T, a), matrix(*a.shape, lambda i, j: -mpf(i == j))]))
            case "positive_definite":
                return symmetric and self.least_eigenvalue(a) > 0
            case "positive_semidefinite":
                return symmetric and self.least_eigenvalue(a) >= 0
        raise CannotTell

    # Calculus

    def slope(self, function):
        """At 0. The two sides must agree."""
        step, tolerance = self.tolerance**2, self.tolerance
        with mp.workdps(4 * mp.dps):
            self.tolerance, known, self.known = tolerance**4, self.known, {}
            try:
                here = function(mpf(0))
                left, right = ((function(h) - here) / h for h in (-step, step))
            finally:
                self.tolerance, self.known = tolerance, known
        require(
            np.max(abs(left - right)) <= tolerance * (1 + np.max(abs(right))) and np.max(abs(right)) < 1 / tolerance
        )
        return self.add([left, right]) / 2 * (np.max(abs(right)) > tolerance)

    def gradient(self, function, point):
        def partial_derivative(i, j):
            unit = matrix(*point.shape, lambda *at: mpf(at == (i, j)))
            return self.slope(lambda h: function(point + unit * h))

        return matrix(*point.shape, partial_derivative)

    def limit(self, side, function, point):
        """If the values at points very near agree."""
        near, tolerance = self.tolerance**2, self.tolerance
        with mp.workdps(8 * mp.dps):
            far = mp.nint(1 / near)
            places = {"oo": [far, 2 * far + 1], "-oo": [-far, -2 * far - 1]}.get(side)
            places = places or [point + near * k * int(sign + "1") for sign in side for k in (1, 2)]
            self.tolerance, known, self.known, self.guessed = tolerance**8, self.known, {}, True
            try:
                values = [function(x) for x in places]
            finally:
                self.tolerance, self.known = tolerance, known
        if max(values) - min(values) > tolerance * max(1, abs(values[0])):
            raise CannotTell
        return values[0] * (abs(values[0]) > tolerance)

    def integral(self, function, low, high):
        value, error = mp.quad(function, [low, high], error=True, maxdegree=5)
        if error > self.tolerance * abs(value):
            raise CannotTell
        return value

    def series(self, function, low):
        terms = [function(low + k) for k in range(400)]
        if abs(terms[-1]) + abs(terms[-2]) > self.tolerance * abs(self.add(terms)) / 100:
            raise CannotTell
        return self.add(terms)
