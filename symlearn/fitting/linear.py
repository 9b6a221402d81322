"""The weights that make a sum of losses plus ridge·‖w‖² least. Of several, those of least norm."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..kernel.errors import check_time
from ..language.losses import Loss
from ..sampling.arrays.arithmetic import Value
from .examples import Examples

_NEWTON_STEPS = 200
_CONFIDENT = 12  # a margin from which the examples may be separable


class Solution(NamedTuple):
    weights: Value
    attained: bool = True


def least_squares(examples: Examples, ridge: float) -> Solution:
    """By the singular value decomposition, so that XᵀX is never formed."""
    roots = np.sqrt(examples.weights)
    X, y = examples.X * roots[:, None], examples.y * roots
    if not ridge:
        return Solution(np.linalg.lstsq(X, y, rcond=None)[0])
    left, values, right = _spanned(X)
    return Solution(right.T @ (values / (values * values + ridge) * (left.T @ y)))


def _spanned(X: Value) -> tuple[Value, Value, Value]:
    """The singular value decomposition, without the directions that are only rounding error."""
    left, values, right = np.linalg.svd(X, full_matrices=False)
    kept = values > values[0] * max(X.shape) * np.finfo(float).eps
    return left[:, kept], values[kept], right[kept]


def logistic(examples: Examples, ridge: float) -> Solution:
    """By Newton's method, in an orthonormal basis of the features, where their scales do not matter."""
    signed, values, right = _spanned(examples.X * examples.y[:, None])
    z = _newton(signed, examples.weights, ridge / values**2)
    escapes = not ridge and np.max(signed @ z, initial=0) > _CONFIDENT and _separable(signed)
    return Solution(right.T @ (z / values), not escapes)


def _newton(signed: Value, counts: Value, penalties: Value) -> Value:
    from scipy.special import expit

    def cost(z: Value) -> Value:
        return counts @ np.logaddexp(0, -signed @ z) + penalties @ (z * z)

    z = np.zeros(signed.shape[1])
    for _ in range(_NEWTON_STEPS):
        check_time()
        wrong = expit(-signed @ z)
        slope = 2 * penalties * z - signed.T @ (counts * wrong)
        curvature = signed.T @ (signed * (counts * wrong * (1 - wrong))[:, None]) + np.diag(2 * penalties)
        scale = np.sqrt(np.diag(curvature)) + 1e-150
        step = np.linalg.lstsq(curvature / np.outer(scale, scale), slope / scale, rcond=None)[0] / scale
        now = cost(z)
        if slope @ step <= 1e-14 * now or now < 1e-17 * counts.sum():
            return z - step if cost(z - step) <= now * (1 + 1e-12) else z
        while cost(z - step) > now - slope @ step / 4 and abs(step).max() > 1e-16 * abs(z).max():
            step = step / 2
        z = z - step
    return z


def _separable(signed: Value) -> bool:
    """Whether some direction raises one margin and lowers none."""
    from scipy.optimize import linprog

    rows = signed / (np.linalg.norm(signed, axis=1, keepdims=True) + 1e-300)
    return bool(-linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1)).fun > 1e-6)


SQUARED = Loss.squared(), Loss.squared(half=True)
SOLVERS: dict[Loss, Callable[[Examples, float], Solution]] = {
    Loss.squared(): least_squares,
    Loss.squared(half=True): lambda examples, ridge: least_squares(examples, 2 * ridge),
    Loss.logistic(): logistic,
}
