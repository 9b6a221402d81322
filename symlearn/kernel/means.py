"""Which of the expectations that a statement writes are assumed finite."""

from collections.abc import Iterator, Sequence

from .binding import map_body, unnamed
from .build import TRUE, all_of, flattened
from .definedness import finite, presupposed
from .signature import ORDERS
from .terms import OPERATORS, Term, node


def assumed_finite(claim: Term, given: Sequence[Term]) -> Term:
    """None is, if a hypothesis denies that something is integrable or the claim asserts it.

    A hypothesis still gives the means that it needs to be true, and so does a comparison that a claim supposes.
    """
    if any(_says_integrable(hypothesis, False) for hypothesis in given):
        return TRUE
    if _says_integrable(claim, True):
        return finite(claim.args[0], True) if claim.op == "implies" and claim.args[0].op in ORDERS else TRUE
    claims = (finite(part, True, is_claim=True) for part in _conjuncts([claim]))
    return all_of([*(finite(part, True) for part in _conjuncts(given)), *claims])


def written_finite(claim: Term, given: Sequence[Term]) -> Term:
    """That every one of them is."""
    return all_of(map(finite, _conjuncts([*given, claim])))


def at_witnesses(given: Sequence[Term]) -> Iterator[Term]:
    """Each hypothesis that is an ∃, with the values that its terms must have at the witness."""
    for part in _conjuncts(given):
        if part.op == "exists" and finite(part, True) != finite(part):
            yield node("exists", map_body(part.args[0], lambda body: all_of([presupposed(body), body])))


def _conjuncts(formulas: Sequence[Term]) -> list[Term]:
    return [part for formula in formulas for part in flattened(formula, "and")]


def _says_integrable(formula: Term, truth: bool) -> bool:
    """Whether, for the formula to have this truth value, something may have to be integrable."""
    seen, waiting = set(), [(unnamed(formula), truth)]
    while waiting:
        term, truth = state = waiting.pop()
        if term.op == "integrable" and truth:
            return True
        if state not in seen:
            seen.add(state)
            for place, arg in enumerate(_said(term)):
                if term.op == "not" or term.op == "implies" and not place:
                    waiting.append((arg, not truth))
                elif term.op in ("and", "or", "implies", "forall", "exists", "almost_surely", "lambda"):
                    waiting.append((arg, truth))
                else:
                    waiting += [(arg, True), (arg, False)]
    return False


def _said(term: Term) -> tuple[Term, ...]:
    """Its arguments. To range over just what is integrable, as the Bayes risk does, says nothing of what is."""
    if OPERATORS[term.op].over_set:
        return term.args[0], _but_for_integrability(term.args[1].args[0])
    if term.op == "forall" and term.args[0].data.kind == "function" and (body := term.args[0].args[0]).op == "implies":
        return (_but_for_integrability(body.args[0]) >> body.args[1],)
    return term.args


def _but_for_integrability(condition: Term) -> Term:
    return all_of(part for part in flattened(condition, "and") if part.op != "integrable")
