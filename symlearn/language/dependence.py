"""Why a result about a fixed hypothesis says nothing of one that was chosen by looking at the sample."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..kernel.statement import Statement
from ..kernel.terms import OPERATORS, Term
from . import roles
from .roles import role_of

_COMPARISONS = ("eq", "lt", "le", "gt", "ge")
_RISKS = (roles.RISK, roles.EMPIRICAL_RISK)


@dataclass(frozen=True)
class _Fitted:
    """An ERM, or the output of any other algorithm."""

    term: Term

    @property
    def name(self) -> str:
        return "ĥ" if self.term.data[1:] in ((), ("h_hat",)) else str(self.term.data[1])

    def part(self, role: str) -> Term:
        return next(part for part in self.term.args[1:] if role_of(part) == role)

    @property
    def dependence(self) -> str:
        return f"{self.name} depends on {self.part(roles.SAMPLE).data[1]}"

    def spelled(self, risk: Term) -> str:
        return f"L_{risk.args[2].data[1]}({self.name})"


def refusal(cited: Statement, goal: Term) -> str | None:
    """What a hypothesis that depends on the sample puts in the way of a goal, or None if that is not the trouble.

    `cited` is a theorem that did not apply, or else the statement of the goal itself, which was left unproved.
    """
    reasons = _unproved(goal) if cited.claim == goal else _misapplied(cited, goal)
    return next(reasons, None)


def _written(term: Term) -> Iterator[Term]:
    """The subterms that the author wrote, without what the learning objects stand for."""
    return term.subterms(lambda part: part.op != "named" or role_of(part) in (roles.GROUP, roles.DEFINED))


def _fitted_in(term: Term) -> list[_Fitted]:
    return [_Fitted(part) for part in _written(term) if role_of(part) in (roles.ERM, roles.LEARNED)]


def _risks_of(fitted: _Fitted, term: Term, role: str) -> list[Term]:
    calls = (part for part in _written(term) if part.op == "apply" and role_of(part.args[0]) == role)
    return [call.args[0] for call in calls if fitted in _fitted_in(call.args[1])]


def _scored_on_its_own_sample(fitted: _Fitted, term: Term) -> bool:
    sample = fitted.part(roles.SAMPLE)
    columns = set(sample.args[3:])
    sums = (part for part in _written(term) if part.op == "sum" and fitted in _fitted_in(part))
    spelled_out = any(columns.intersection(_written(part)) for part in sums)
    return spelled_out or any(risk.args[2] == sample for risk in _risks_of(fitted, term, roles.EMPIRICAL_RISK))


def _misapplied(cited: Statement, goal: Term) -> Iterator[str]:
    if _fitted_in(cited.claim):
        return
    calls = (part for part in _written(cited.claim) if part.op == "apply" and role_of(part.args[0]) in _RISKS)
    fixed = [call.args[1] for call in calls if not call.args[1].loose and not call.args[1].random]
    uniform = any(part.op == "lambda" and part.data.kind == "function" for part in _written(cited.claim))
    independent = any(part.op in ("mutual", "independent") for given in cited.given for part in given.subterms())
    if not fixed and (uniform or not independent):
        return
    need = "is about a hypothesis that is fixed before the data are drawn" if fixed else "needs independent terms"
    for fitted in _fitted_in(goal):
        if _scored_on_its_own_sample(fitted, goal):
            yield f"the theorem {need}, but {_reused(fitted)}"
        for risk in _risks_of(fitted, goal, roles.EMPIRICAL_RISK):
            yield (
                f"the theorem {need}, but {fitted.dependence}. Every term of {fitted.spelled(risk)} holds the same "
                f"random {fitted.name}, so they are independent only given that sample, and only if "
                f"{risk.args[2].data[1]} is independent of it. State the bound for a fixed hypothesis"
            )
        for risk in _risks_of(fitted, goal, roles.RISK) if fixed else ():
            yield f"the theorem {need}, but {_varying(fitted, risk)}"


def _unproved(goal: Term) -> Iterator[str]:
    for fitted in _fitted_in(goal):
        if _taken_for_constant(fitted, goal):
            yield _varying(fitted, _risks_of(fitted, goal, roles.RISK)[0])
        compared = _risks_of(fitted, goal, roles.RISK) and _scored_on_its_own_sample(fitted, goal)
        if compared and not goal.random and not _pays_for_the_class(fitted, goal):
            yield _reused(fitted)


def _taken_for_constant(fitted: _Fitted, goal: Term) -> bool:
    """Whether the risk is set against a number, or is equated with what has it inside an expectation."""
    if not _risks_of(fitted, goal, roles.RISK):
        return False
    outside = goal.subterms(lambda part: not OPERATORS[part.op].freezes and role_of(part) in (None, roles.GROUP))
    for relation in (part for part in outside if part.op in _COMPARISONS):
        sides = [side for side in relation.args if _risks_of(fitted, side, roles.RISK)]
        varying = any(side.random for side in sides)
        if varying and not all(side.random for side in relation.args):
            return True
        if relation.op == "eq" and len(sides) == 1 and not _risks_of(fitted, relation, roles.EMPIRICAL_RISK):
            return not varying
    return False


def _pays_for_the_class(fitted: _Fitted, goal: Term) -> bool:
    written = set(_written(goal))
    sizes = [part for part in fitted.part(roles.CLASS).args[1:] if part.sort.scalar]
    return any(part.op in ("sup", "inf", "exists", "forall") for part in written) or not written.isdisjoint(sizes)


def _varying(fitted: _Fitted, risk: Term) -> str:
    value = fitted.spelled(risk)
    return (
        f"{value} is random, not a constant: {fitted.dependence}, so its risk changes from one sample to the next. "
        f"Speak of E[{value}], or of what holds with probability at least 1 − δ"
    )


def _reused(fitted: _Fitted) -> str:
    return (
        f"{fitted.dependence}: it was chosen by looking at the very examples that score it, so its losses on them "
        "need not be independent, and their mean can fall far below its risk. Bound the deviation for every member "
        f"of {fitted.part(roles.CLASS).data[1]} at once, as the union bound does for a finite class"
    )
