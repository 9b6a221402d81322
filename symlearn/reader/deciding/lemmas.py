"""Earlier results, at other values of their letters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ...checking.allowance import giving_up_within
from ...checking.inquiry import Inquiry
from ...kernel import logic
from ...kernel.binding import bind
from ...kernel.build import all_of, in_order
from ...kernel.statement import Statement
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...parsing.meaning.facts import variable_name
from ...provers.citing.citations import Lemma
from ..context.steps import Question
from .outcomes import as_fact
from .posing import Posed, Premise, fitting, pose, unread_about
from .proving import Attempt, Proof, resting_on

_WORK, _CITED_WORK = 1_000, 4_000


def _assumed(statement: Statement, general: list[Term]) -> Theorem:
    """The statement's sequent, from the one hypothesis that it holds for all values of these variables."""
    whole = all_of(statement.assumptions) >> statement.goal if statement.assumptions else statement.goal
    theorem = logic.assume(reduce(lambda body, name: node("forall", bind(name, body)), general[::-1], whole))
    theorem = reduce(logic.specialise, general, theorem)
    if not statement.assumptions:
        return theorem
    given = [logic.assume(assumption) for assumption in statement.assumptions]
    return logic.modus_ponens(theorem, logic.conjoin(*given) if given[1:] else given[0])


def _lemmas(question: Question, *, folded: bool) -> Iterator[Lemma]:
    """A result that holds wherever it was tried is taken for all values of its letters; any other only as it says."""
    for earlier in question.lemmas:
        known = fitting(earlier)[0]
        posed = pose(earlier, known.only(fact for fact in known if not fact.steps), folded=folded)
        if posed is None or any(caveat.grave for caveat in posed.trace.caveats):
            continue
        own = [premise for premise in posed.premises if premise.term.free <= posed.claim.free]
        trial = Attempt(posed.under(own))
        is_general = not trial.failure(1) and trial.search.passed > 1
        in_force = {fact.text for fact in question.known}
        if not is_general and any(
            fact.text not in in_force for _, fact in unread_about(posed) if fact.kind == "described"
        ):
            continue  # it may hold only by what those words said
        statement = (trial.posed if is_general else posed).statement
        said = {variable_name(name) for name in earlier.general}
        free = [name for name in statement.variables if is_general or name.data[0] in said]
        sizes = frozenset[Term]().union(*(name.sort.free for name in statement.variables))
        bound = in_order(name for name in free if not name.random and name not in sizes)
        fixed = {name: name for name in statement.variables if name not in free}
        yield Lemma(
            statement, partial(_assumed, statement, bound), earlier, earlier.relation.written, fixed, local=True
        )


def by_lemmas(question: Question, attempt: Attempt) -> Proof | None:
    """The instances that a proof takes on trust become premises, which name the earlier step."""
    posed: Posed = attempt.posed
    with giving_up_within((_CITED_WORK if question.cites else _WORK) * attempt.work_factor):
        lemmas = list(_lemmas(question, folded=posed.guesses.folded))
        if not lemmas:
            return None
        inquiry = Inquiry(posed.statement, library=lambda _: lemmas)
        inquiry.look_up()
        theorem = inquiry.proof()
        if theorem is None:
            return None
        sources = dict.fromkeys(lemma.source for lemma in inquiry.citing.used)
        facts = tuple(as_fact(source) for source in sources)
        trusted = in_order(theorem.hypotheses - set(posed.statement.assumptions))
        if trusted and not facts:
            return None
        return resting_on(posed.under([*posed.premises, *(Premise(term, facts) for term in trusted)]), theorem, -1)
    return None
