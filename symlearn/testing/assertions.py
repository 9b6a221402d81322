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
    """Fail unless the claim, derivation or theorem is proved. For a claim, the error's argument is the verdict."""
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
    """Fail unless the claim, or a step of the derivation or theorem, has a counterexample. Return that verdict."""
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
    """Fail unless sampled data test every part of the claim, derivation or theorem, and violate none.

    The options are those of `symlearn.simulate`. Return the report.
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
    """Fail unless the function computes the expression, and report the smallest input at which it does not.

    Its parameters are matched to the symbols by name, or else `arguments` lists the symbols in the order of the call.
    Every input meets the hypotheses, and has the `values` given.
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
