"""What lies behind the public objects, for the packages that print, save and test them. None of it is public."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..records import Chain, Entry
from .decision import Decision
from .derivation import Derivation
from .lines import Script
from .sources import Citable
from .theorem import Body, Result
from .verdict import Verdict

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma


def decision_of(subject: Verdict | Derivation) -> Decision:
    """The statement, with its proof or its counterexample."""
    return (subject.verdict if isinstance(subject, Derivation) else subject)._decision


def script_of(derivation: Derivation) -> Script:
    """The lines as written. Nothing is checked."""
    return derivation._script


def with_script(derivation: Derivation, script: Script) -> Derivation:
    """A derivation of other lines, with the same time limit."""
    return derivation._with(script)


def chain_of(derivation: Derivation) -> Chain:
    return derivation._chain


def entry_of(result: Result) -> Entry:
    return result._record


def record_of(subject: Verdict | Derivation | Result) -> Decision | Chain | Entry:
    """What the printer takes."""
    return subject._decision if isinstance(subject, Verdict) else subject._record


def lemmas_of(source: Citable) -> list[Lemma]:
    """What the provers cite."""
    return source._lemmas()


def body_of(result: Result) -> Body:
    """The function that was made a theorem."""
    return result._body
