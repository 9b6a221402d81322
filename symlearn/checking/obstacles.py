"""Why there is no proof, in words that say what to do about it."""

from ..kernel import logic
from ..kernel.binding import substitute
from ..kernel.build import all_of, in_order
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import INT, Term, variable
from ..language.dependence import refusal
from ..provers.algebra import operators
from ..provers.citing.citations import Citing
from ..provers.context import Context, is_local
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
    if unmet := unmet_hypothesis(citing):
        return unmet
    if not tried:
        return None
    for lemma in citing.lemmas:
        if all(other.source is not lemma.source for other in citing.matched):
            return (
                f"no instance of {lemma.label} fits here, since its conclusion, {text(lemma.statement.claim)}, "
                "does not match; name one with .at(...)"
            )
    return None


def of_conclusion(citing: Citing, limit: str) -> str | None:
    """Where a cited theorem applies, but says something else."""
    for lemma, claim in citing.gives.items() if citing.chosen else ():
        unmet = [_lettered(hypothesis) for hypothesis, other in citing.unmet.items() if other.source is lemma.source]
        elsewhere = f"; another instance needs the hypothesis {unmet[0]}" if unmet else ""
        return f"{lemma.label} gives {_lettered(claim)}, and no proof from that was found{limit}{elsewhere}"
    return None


def unmet_hypothesis(citing: Citing) -> str | None:
    """One that stands in the way of every instance of a cited theorem that was tried."""
    served = {(lemma.source, *lemma.fixed.values()) for lemma in citing.gives}
    for hypothesis, lemma in citing.unmet.items() if citing.chosen else ():
        if (lemma.source, *lemma.fixed.values()) not in served:
            return f"{lemma.label} needs the hypothesis {_lettered(hypothesis)}, which could not be shown"
    return None


def _lettered(formula: Term) -> str:
    """With letters for the variables of the binders that the search went under."""
    taken = {name.data[0] for name in formula.free}
    letters = {}
    for name in filter(is_local, in_order(formula.free)):
        options = "ijkl" if name.sort == INT else "hgf" if name.sort.parts else "xzuv"
        taken.add(letter := next(x for x in (*options, f"{options[0]}{len(taken)}") if x not in taken))
        letters[name] = variable(letter, name.sort)
    return text(substitute(formula, letters))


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
