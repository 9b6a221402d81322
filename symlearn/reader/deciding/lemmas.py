"""Earlier results, at other values of their letters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ...checking.allowance import giving_up_within
from ...checking.inquiry import Inquiry
from ...kernel import logic
from ...kernel.binding import bind, substitute
from ...kernel.build import all_of, in_order
from ...kernel.statement import Statement
from ...kernel.terms import Sort, Term, node
from ...kernel.theorem import Theorem
from ...parsing.meaning.facts import variable_name
from ...parsing.syntax.tree import key
from ...provers.algebra import sizes_of
from ...provers.citing.citations import Lemma
from ..context.steps import Question
from .outcomes import as_fact
from .posing import Posed, Premise, fitting, pose, posed_from, read_as_best, unread_about
from .proving import Attempt, Proof, resting_on
from .unstated import for_all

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
    for earlier in _usable(question):
        known = fitting(earlier)[0]
        posed = pose(earlier, known.only(fact for fact in known if not fact.steps), folded=folded)
        if posed is None or any(caveat.grave for caveat in posed.trace.caveats):
            continue
        own = [premise for premise in posed.premises if premise.term.free <= posed.claim.free]
        trial = Attempt(posed.under(own))
        is_general = not trial.failure(1) and trial.search.passed > 1
        if not is_general and _rests_on_words(posed, question):
            continue
        statement = (trial.posed if is_general else posed).statement
        said = {variable_name(name) for name in earlier.general}
        free = [name for name in statement.variables if is_general or name.data[0] in said]
        sizes = sizes_of(statement.variables)
        bound = in_order(name for name in free if not name.random and name not in sizes)
        fixed = {name: name for name in statement.variables if name not in free}
        yield Lemma(
            statement, partial(_assumed, statement, bound), earlier, earlier.relation.written, fixed, local=True
        )


def _usable(question: Question) -> list[Question]:
    """What holds only on an event says nothing of a mean, which takes in the other outcomes too."""
    parts = (part for side in question.relation.trees for part in side.walk())
    has_means = any(part.op == "moment" or part.op == "call" and key(part.args[0]) in ("E", "P") for part in parts)
    return [earlier for earlier in question.lemmas if not (has_means and earlier.is_on_an_event)]


def _rests_on_words(earlier: Posed, question: Question) -> bool:
    """Whether it may hold only by what unread words said of its letters, which are no longer in force."""
    in_force = {fact.text for fact in question.known}
    return any(fact.text not in in_force for _, fact in unread_about(earlier) if fact.kind == "described")


def quantified(question: Question, step: Posed) -> Iterator[Premise]:
    """The results that are said to hold for all values of some letters, and that are about the step's functions."""
    functions = {name.data[0]: name for name in in_order(step.claim.free) if name.sort.parts}
    for earlier in (earlier for earlier in _usable(question) if earlier.general and functions):
        known = fitting(earlier)[0]
        known = known.only(fact for fact in known if not fact.steps)
        read = read_as_best(earlier, known, folded=step.guesses.folded, shapes=step.guesses.shapes)
        posed = posed_from(earlier, known, *read)
        if posed is None or any(caveat.grave for caveat in posed.trace.caveats) or _rests_on_words(posed, question):
            continue
        sizes = {
            theirs: ours
            for name in posed.claim.free
            if name.data[0] in functions
            for theirs, ours in _sizes(name.sort, functions[name.data[0]].sort)
        }
        claim, *given = (substitute(term, sizes) for term in (posed.claim, *posed.statement.given))
        said = {variable_name(name) for name in earlier.general}
        names = [name for name in in_order(claim.free) if name.data[0] in said and not name.random]
        held = {premise.term for premise in step.premises}
        guards = [term for term in given if term not in held or not term.free.isdisjoint(names)]
        if names and not claim.free.isdisjoint(functions.values()):
            yield Premise(for_all(names, guards, claim), (as_fact(earlier),))


def _sizes(theirs: Sort, ours: Sort) -> Iterator[tuple[Term, Term]]:
    """Where neither states a dimension, two readings of one function name it after different letters."""
    for size, other in zip(theirs.shape, ours.shape, strict=False):
        if size.op == "var" and size.data[0].startswith("\\mathrm{rows"):
            yield size, other
    for part, same in zip(theirs.parts, ours.parts, strict=False):
        yield from _sizes(part, same)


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
