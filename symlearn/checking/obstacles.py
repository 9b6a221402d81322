"""Why there is no proof, in words that say what to do about it."""

from ..kernel import logic
from ..kernel.build import all_of
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..language.dependence import refusal
from ..provers.algebra import operators
from ..provers.citing.citations import Citing
from ..provers.context import Context
from ..render.text import text
from .allowance import giving_up_within

WORK = 5_000
_MAY_NOT_EXIST = (
    "derivative",
    "gradient",
    "inf",
    "sup",
    "argmin",
    "argmax",
    "eigenvalue",
    "eigenvector",
    "matrix_root",
)


def dependence(statement: Statement, citing: Citing) -> str | None:
    """What to tell someone who treats a hypothesis that depends on the sample as a fixed one."""
    sources = [lemma.statement for lemma in citing.lemmas if citing.chosen] or [statement]
    return next(filter(None, (refusal(source, statement.claim) for source in sources)), None)


def of_citation(citing: Citing, *, tried: bool) -> str | None:
    """What is wrong with the theorems that the author chose. None is tried until the claim is known to be defined."""
    if not citing.chosen:
        return None
    if citing.unproved:
        return f"only a proved theorem can be cited, and {citing.unproved[0].label} is not proved"
    for hypothesis, lemma in citing.unmet.items():
        return f"{lemma.label} needs the hypothesis {text(hypothesis)}, which could not be shown"
    unused = [lemma for lemma in citing.lemmas if lemma not in citing.matched]
    return f"no instance of {unused[0].label} fits here; name one with .at(...)" if tried and unused else None


def doubtful_term(statement: Statement, context: Context) -> str:
    """The smallest part of the claim that was not shown to have a value, for want of a derivative or the like."""
    parts = (
        part for part in statement.claim.subterms() if not part.loose and part.sort.kind not in ("bool", "function")
    )
    with giving_up_within(WORK):
        for part in sorted(parts, key=lambda part: part.depth):
            if not operators(part).isdisjoint(_MAY_NOT_EXIST) and not context.holds(defined(part), 1):
                return text(part)
    return "each term"


def missing_mean(statement: Statement, context: Context) -> str | None:
    """The expectation, if there is one, whose existence is all that the proof lacks."""
    with giving_up_within(WORK):
        for goals in filter(None, _candidates(statement, context)):
            if context.having(*map(logic.assume, goals), afresh=True).holds(statement.claim, 1):
                assumed = text(all_of(goals))
                return f"no proof was found that an expectation exists; it would suffice to assume {assumed}"
    return None


def _candidates(statement: Statement, context: Context) -> list[list[Term]]:
    """The means in the claim that may not exist; failing those, the ones that the provers asked for."""
    asked = [goal for goal in context.session.missing if goal.free <= set(statement.variables)]
    written = [part for part in defined(statement.claim).subterms() if part.op == "integrable" and not part.loose]
    lacking = [goal for goal in written if not context.holds(goal)]
    return [lacking] if lacking else [*([goal] for goal in asked[:3]), asked[:4]]
