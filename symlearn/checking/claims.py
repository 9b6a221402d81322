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
    """Prove or refute a claim, and return a `Verdict`.

    - `claim` is a SymPy condition or a LaTeX string.
    - `given` is a hypothesis or a list of them. A string may be any fact that a `% symlearn:` comment can state. The
      assumptions of the symbols are hypotheses too.
    - `using` cites a theorem, its name, a derivation, or a list of these. Only what is proved or taken on trust can be
      cited. Without it, the theorems that the calling module defines or imports by name are tried first, with the
      catalogue's general inequalities, and the rest of the catalogue last.
    - `timeout` is a limit in seconds, which holds in any thread. Proving a catalogue theorem at its first use counts
      against it. The search for contradictory hypotheses comes afterwards, and may add a second or two.
    - `seed` fixes the counterexample.

    Without a `timeout` the limit is a count of work, so a busy machine gives the same verdict. The exception is a query
    on which Z3 ignores its count, which is stopped after a second or more of CPU time. A claim that stays undecided may
    take twenty seconds.

    It raises `ContradictoryHypotheses`, `ShapeError` or `UnknownTheorem` for such input. A claim that SymPy has already
    made `True` or `False`, that is too large, or that has an unsupported function is `unknown`, and the reason gives
    the way out.

    >>> x, y = sp.symbols("x y", real=True)
    >>> sl.check(x**2 + y**2 >= 2 * x * y).status
    'proved'
    >>> sl.check(x**2 >= x).counterexample.values
    {x: 1/2}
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
