"""Checking one claim."""

from functools import partial

from ..kernel.errors import TooLarge
from ..language.errors import Collapsed, Unsupported
from ..language.translator import Translator, listed
from ..language.written.intake import as_written
from ..status import Status
from .allowance import Allowance, require_timeout
from .decision import Decision
from .lines import as_far_as_read, read_strings
from .registry import in_sight, library
from .sources import Using, cited, lemmas
from .verdict import Verdict

UNREADABLE = (Collapsed, Unsupported, TooLarge)


def check(
    claim: object, given: object = (), *, using: Using = (), timeout: float | None = None, seed: int = 0
) -> Verdict:
    """Prove or refute a claim under the hypotheses given, and those that its symbols carry.

    Theorems that fit are found without `using`. The same seed gives the same counterexample. Without a
    `timeout`, the limit is on work, so that a busy machine gives the same verdict.
    """
    require_timeout(timeout)
    allowance = Allowance(timeout)
    from .inquiry import Inquiry

    claim, given = as_written(claim=claim, given=given)
    instances, given = cited(using), listed(given)
    try:
        written = [claim, *given]
        translator = Translator(written)
        (claim,), given = read_strings([claim], given, translator)
        statement = translator.statement(claim, given)
        chosen = lemmas(instances, translator, written, statement.variables)
        known = partial(library, about=written, own=in_sight(), wanted=statement)
        inquiry = Inquiry(statement, using=chosen, library=known, seed=seed)
        inquiry.run(allowance)
        inquiry.require_consistent()
        return Verdict(as_far_as_read(inquiry.decision(), translator), translator)
    except UNREADABLE as error:
        return Verdict(Decision(Status.UNKNOWN, str(error)))
