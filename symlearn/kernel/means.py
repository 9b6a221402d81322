"""Which of the expectations that a statement writes are assumed finite."""

from collections.abc import Iterator, Sequence

from .binding import map_body, unnamed
from .build import TRUE, all_of, flattened
from .definedness import finite
from .terms import Term, node


def assumed_finite(claim: Term, given: Sequence[Term]) -> Term:
    """Those of the claim are not, if it asserts that something is integrable or a hypothesis denies that."""
    hypotheses, claims = _conjuncts(given), _conjuncts([claim])
    if _says_integrable(claim, True) or any(_says_integrable(hypothesis, False) for hypothesis in given):
        claims = [claim.args[0]] if claim.op == "implies" else []
        claims = [part for part in claims if not _says_integrable(part, False)]
    return all_of(finite(part, witnessed=False) for part in (*hypotheses, *claims))


def written_finite(claim: Term, given: Sequence[Term]) -> Term:
    """That every one of them is."""
    return all_of(map(finite, _conjuncts([*given, claim])))


def at_witnesses(given: Sequence[Term]) -> Iterator[Term]:
    """Each hypothesis that is an ∃, with the means inside it finite at its witness."""
    for part in _conjuncts(given):
        if part.op == "exists" and finite(part, witnessed=False) == TRUE != finite(part):
            yield node("exists", map_body(part.args[0], lambda body: finite(body, witnessed=False) & body))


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
            for place, arg in enumerate(term.args):
                if term.op == "not" or term.op == "implies" and not place:
                    waiting.append((arg, not truth))
                elif term.op in ("and", "or", "implies", "forall", "exists", "almost_surely", "lambda"):
                    waiting.append((arg, truth))
                else:
                    waiting += [(arg, True), (arg, False)]
    return False
