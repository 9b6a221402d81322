"""Checking one claim."""

import math
import time
from functools import partial
from numbers import Real

from ..kernel.errors import TooLarge
from ..language.errors import Collapsed, InvalidExpression, Unsupported
from ..language.translator import Translator, listed
from ..language.written.intake import as_written
from ..status import Status
from .decision import Decision
from .lines import read_strings
from .registry import library
from .sources import Using, cited, lemmas
from .verdict import Verdict

TIMEOUT = 10.0
STEP_TIMEOUT = 20.0
UNREADABLE = (Collapsed, Unsupported, TooLarge)


def require_timeout(timeout: object) -> None:
    if not isinstance(timeout, Real) or not 0 < float(timeout) < math.inf:
        raise InvalidExpression(f"timeout must be a positive number of seconds, not {timeout!r}")


def check(claim: object, given: object = (), *, using: Using = (), timeout: float = TIMEOUT, seed: int = 0) -> Verdict:
    """Prove or refute a claim under the hypotheses given, and those that its symbols carry.

    Theorems that fit are found without `using`. The same seed gives the same counterexample.
    """
    began = time.monotonic()
    from .inquiry import Inquiry

    require_timeout(timeout)
    claim, given = as_written(claim=claim, given=given)
    instances, given = cited(using), listed(given)
    try:
        written = [claim, *given]
        translator = Translator(written)
        (claim,), given = read_strings([claim], given, translator)
        statement = translator.statement(claim, given)
        chosen = lemmas(instances, translator, written)
        inquiry = Inquiry(statement, using=chosen, library=partial(library, about=written), seed=seed)
        inquiry.run(timeout - (time.monotonic() - began))
        inquiry.require_consistent(min(1.0, max(0.3, timeout - (time.monotonic() - began))))
        return Verdict(inquiry.decision(), translator)
    except UNREADABLE as error:
        return Verdict(Decision(Status.UNKNOWN, str(error)))
