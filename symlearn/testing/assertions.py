"""Each raises AssertionError with what it found, and hides its own frames from pytest.

A seed that is not given is that of `pytest --symlearn-seed`, or else 0.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..checking.claims import check
from ..checking.derivation import Derivation
from ..checking.sampled import simulate
from ..checking.sources import Using
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..language.translator import listed
from ..language.written.intake import as_written
from ..sampling.errors import BadValue
from ..sampling.options import nonnegative
from ..status import Status
from .seeds import chosen_seed
from .theorems import unproved

if TYPE_CHECKING:
    from ..checking.report import Report


def assert_proved(
    claim: object, given: object = (), *, using: Using = (), timeout: float | None = None, seed: int | None = None
) -> None:
    """Raise `AssertionError` unless the claim, derivation or theorem is proved.

    For a claim, the arguments are those of `check`, and the error's argument is the verdict. In all four assertions,
    the default `seed` is that of `pytest --symlearn-seed`, or `$SYMLEARN_SEED`, or else 0.
    """
    __tracebackhide__ = True
    claim, given = as_written(claim=claim, given=given)
    if isinstance(claim, Derivation | Result):
        _require_whole(given, using)
        if not claim:
            raise AssertionError(unproved(claim, chosen_seed(seed)))
    elif not (verdict := check(claim, given, using=using, timeout=timeout, seed=chosen_seed(seed))):
        raise AssertionError(verdict)


def assert_refuted(
    claim: object, given: object = (), *, timeout: float | None = None, seed: int | None = None
) -> Verdict:
    """Raise `AssertionError` unless the claim, derivation or theorem is `refuted`. Return the `Verdict`."""
    __tracebackhide__ = True
    claim, given = as_written(claim=claim, given=given)
    if isinstance(claim, Derivation | Result):
        _require_whole(given)
        parts = claim.parts if isinstance(claim, Result) else (claim,)
        verdict = min((part.verdict for part in parts), key=lambda found: list(Status).index(found.status))
    else:
        verdict = check(claim, given, timeout=timeout, seed=chosen_seed(seed))
    if verdict.status is not Status.REFUTED:
        raise AssertionError(f"not refuted, but {verdict}")
    return verdict


def assert_consistent(claim: object, given: object = (), *, seed: int | None = None, **options: Any) -> Report:
    """Raise `AssertionError` unless sampled data test every part of the claim, and violate none.

    The claim and the options are as for `simulate`. It returns the `Report`.
    """
    __tracebackhide__ = True
    claim, given = as_written(claim=claim, given=given)
    report = simulate(claim, given, seed=chosen_seed(seed), **options)
    if not report.consistent:
        raise AssertionError(report)
    return report


def assert_matches(
    expr: object,
    function: Callable[..., Any],
    given: object = (),
    *,
    arguments: Sequence[object] | None = None,
    values: Any = None,
    rtol: float = 1e-7,
    atol: float = 1e-9,
    inputs: int = 200,
    seed: int | None = None,
) -> None:
    """Raise `AssertionError` unless the Python function computes the expression.

    The function gets NumPy floats, Python integers, flat arrays for vectors and sequences, and two-dimensional arrays
    for matrices. A sequence has the terms that the expression reads. Sizes are passed only if the function names them.
    An exception, a NaN or a wrong shape counts as a difference.

    - `given` holds hypotheses that every input meets, beside the symbols' own assumptions.
    - `arguments` lists the symbols in the order of the call. By default, parameters are matched to symbols by name.
    - `values` fixes some inputs, as for `evaluate`. A function symbol needs one.
    - `rtol` and `atol` are the relative and absolute tolerances. An entry of a matrix is measured against the largest.
    - `inputs` is how many inputs to try, and `seed` fixes them.

    The inputs are small, and include ties, zeros, singular matrices, and magnitudes from 10⁻⁹ to a few thousand. Those
    at which the expression has no value, or itself loses digits in floats, are skipped. A difference is confirmed with
    mpmath, and reported at the smallest input found.

    >>> A, w = sp.MatrixSymbol("A", 3, 2), sp.MatrixSymbol("w", 2, 1)
    >>> sl.assert_matches(sl.Grad(sl.Norm(A * w) ** 2, w), lambda A, w: 2 * A.T @ A @ w, inputs=20)
    """
    __tracebackhide__ = True
    from .matching import Tolerance, smallest_difference

    (given,) = as_written(given=given)
    tolerance = Tolerance(nonnegative("rtol", rtol), nonnegative("atol", atol))
    found = smallest_difference(expr, function, listed(given), arguments, values, tolerance, inputs, chosen_seed(seed))
    if found is not None:
        raise AssertionError(found)


def _require_whole(*additions: object) -> None:
    if any(map(listed, additions)):
        raise BadValue("a derivation or theorem has its own hypotheses and citations: leave out given= and using=")
