"""A step with a letter for each mean, sum, derivative or value of an unknown function.

It has instances where the step has none, or only ones at which such terms all vanish. They rule edits out, and show
nothing of the step itself.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable

from ...checking.allowance import giving_up_within
from ...kernel.signature import ORDERS
from ...kernel.terms import INT, REAL, Term, variable
from ...language.roles import standard_use
from ...provers.algebra import replace
from ...provers.derived_rules import left, right
from ...provers.sums.series import first_terms
from .posing import Posed, at_own_index, usual_ranges
from .proving import Attempt

_OF_FUNCTIONS = ("apply", "gradient", "derivative")
_FINITE = ("sum", "product", "sup", "inf", "set_sum")
_HARD: tuple[str, ...] = ("series", "limit", "integral", "infinite_integral", "expect", "expect_given", "cond", "prob")
_HARD += ("variance", "covariance")
_WORK = 3_000


def is_of_unknown_function(term: Term) -> bool:
    """The members of a sequence are letters already."""
    functions = (name.sort for name in term.free if name.sort.kind == "function")
    return term.op in _OF_FUNCTIONS and any(sort.parts[0] != INT or sort.parts[1].parts for sort in functions)


def _is_whole(term: Term) -> bool:
    return (
        _is_hard(term) or term.op in _FINITE and term.sort == REAL or _has_value(term) and is_of_unknown_function(term)
    )


def _is_hard(term: Term) -> bool:
    """To evaluate at an instance."""
    return _has_value(term) and (term.op in _HARD or bool(standard_use(term, "law_divergence")))


def _has_value(term: Term) -> bool:
    return term.sort == REAL or term.sort.kind == "matrix"


def _outermost(term: Term, is_wanted: Callable[[Term], bool]) -> list[Term]:
    return [*filter(is_wanted, term.subterms(lambda part: part.op != "lambda" and not is_wanted(part)))]


def wholes(term: Term) -> list[Term]:
    """The terms that get a letter."""
    return _outermost(term, _is_whole)


def has_hard_terms(term: Term) -> bool:
    return bool(_outermost(term, _is_hard))


def _lettered(parts: Iterable[Term]) -> dict[Term, Term]:
    return {part: variable(f"term {at}", part.sort) for at, part in enumerate(dict.fromkeys(parts))}


@dataclasses.dataclass(frozen=True)
class Abstraction:
    values: dict[Term, Term]

    @classmethod
    def as_written(cls, posed: Posed) -> Abstraction:
        return cls(_lettered(wholes(posed.claim)))

    @classmethod
    def worked_out(cls, attempt: Attempt) -> Abstraction:
        """With letters only for what is left of its means, integrals and series in their normal forms."""
        claim, forms = attempt.given.claim, dict[Term, Term]()
        if hard := _outermost(claim, _is_hard):
            with giving_up_within(_WORK * attempt.work_factor):
                context = attempt.inquiry.context
                shifts = {left(fact): right(fact) for fact in first_terms(context, claim)}
                forms = {part: context.normal(shifts.get(part, part)) for part in hard}
        letters = _lettered(part for form in forms.values() for part in _outermost(form, _is_hard))
        is_news = len(letters) != len(forms) or not all(map(_is_hard, forms.values()))
        return cls({part: replace(form, letters) for part, form in forms.items()} if is_news else {})

    def of(self, term: Term) -> Term:
        return replace(term, self.values)

    def posed(self, posed: Posed) -> Posed:
        """Under the comparisons that have only its own terms."""
        claim = self.of(posed.claim)
        premises = (
            premise._replace(term=self.of(at_own_index(premise.term, posed.claim))) for premise in posed.premises
        )
        own = [p for p in premises if p.term.free <= claim.free and _is_comparison(p.term) and not wholes(p.term)]
        plain = dataclasses.replace(posed, claim=claim, sides=tuple(map(self.of, posed.sides)), premises=tuple(own))
        return plain.under([*own, *usual_ranges(plain)])


def _is_comparison(term: Term) -> bool:
    return all(map(_is_comparison, term.args)) if term.op in ("and", "or") else term.op in (*ORDERS, "eq", "ne")
