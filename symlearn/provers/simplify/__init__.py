"""Normal forms, with proofs: equal things come to look the same, so that arithmetic sees one atom."""

from collections.abc import Callable

from ...kernel import logic
from ...kernel.definitions import definition
from ...kernel.errors import spend
from ...kernel.terms import OPERATORS, Term
from ...kernel.theorem import Theorem
from ...theories.integrals.intervals import INTEGRALS
from .. import recursion
from ..algebra import PIECEWISE, is_ring_operation
from ..analysis import special
from ..context import Context
from ..derived_rules import attempt, chain, first_of, left, reflexive, right
from ..facts import defined_sequence, defines
from ..integrals.evaluation import simplify_integral
from ..sets import sums as set_sums
from . import (
    derivatives,
    expectations,
    extrema,
    limits,
    lists,
    matrices,
    minimisers,
    piecewise,
    polynomials,
    powers,
    sums,
)

Method = Callable[[Context, Term], Theorem]

_KEPT = (
    *PIECEWISE,
    "determined",
    "invertible",
    "positive_definite",
    "positive_semidefinite",
    "matrix_root",
    "closed",
    "continuous",
)
# These take a term whose arguments are in normal form, and give a simpler one or are stuck.
_STEPS: dict[str, Method] = {**powers.STEPS, **piecewise.STEPS, **matrices.STEPS, **extrema.STEPS, **recursion.STEPS}
_STEPS |= special.STEPS | lists.STEPS | minimisers.STEPS
# These see to their own arguments.
_BINDERS: dict[str, Method] = {**sums.BINDERS, **expectations.BINDERS, **derivatives.BINDERS, **limits.BINDERS}
_BINDERS |= dict.fromkeys(INTEGRALS, simplify_integral)
_BINDERS |= set_sums.BINDERS | lists.BINDERS


def simplify(context: Context, term: Term) -> Theorem:
    if term.op in ("var", "apply") and (value := _definitions(context).get(term)):
        return chain(value, context.simplify(right(value)))
    if term.op == "apply" and context.used and (value := _of_sequence(context, term)):
        return chain(value, context.simplify(right(value)))
    if term.op == "var":
        return reflexive(term)
    if is_ring_operation(term):
        return polynomials.simplify(context, term)
    if term.op not in _KEPT and definition(term) is not None:
        unfolded = logic.unfold(term)
        return chain(unfolded, context.simplify(right(unfolded)))
    if term.op in _BINDERS:
        if (home := context.home(term)) is not context:
            return home.simplify(term)
        return attempt(_BINDERS[term.op], context, term) or reflexive(term)
    if OPERATORS[term.op].freezes or term.op in ("lambda", "forall", "exists"):
        return reflexive(term)
    inside = logic.rewrite(term, *map(context.simplify, term.args))
    if term.op == "pow" and term.args[1].op == "num" and term.args[0] != right(inside).args[0]:
        context.session.radicands.setdefault(right(inside).args[0], term.args[0])
    if is_ring_operation(right(inside)) or (term.op == "apply" and right(inside) != term):
        return chain(inside, context.simplify(right(inside)))
    step = attempt(_STEPS[term.op], context, right(inside)) if term.op in _STEPS else None
    if step is None or left(step) == right(step):
        return inside
    return chain(inside, step, attempt(context.simplify, right(step)) or reflexive(right(step)))


def _of_sequence(context: Context, term: Term) -> Theorem | None:
    """The term of a sequence whose definition has been set aside for this."""
    chosen = (fact for fact in context.facts_of("forall") if fact.conclusion in context.used)
    own = (fact for fact in chosen if defined_sequence(fact.conclusion) == term.args[0])
    return attempt(first_of, lambda fact: context.use(logic.specialise(fact, term.args[1])), own)


def _definitions(context: Context) -> dict[Term, Theorem]:
    """The variables that equations among the facts eliminate."""

    def find() -> dict[Term, Theorem]:
        found: dict[Term, Theorem] = {}
        sizes = frozenset().union(*(name.sort.free for fact in context.facts for name in fact.conclusion.free))
        for fact in context.facts:
            spend()
            if (pair := defines(fact.conclusion)) and pair[0] not in found and pair[0] not in sizes:
                name, value = pair
                if name not in _reached(value, found):
                    found[name] = fact if left(fact) == name else logic.symmetric(fact)
        return found

    return context.remember("definitions", find)


def _reached(term: Term, definitions: dict[Term, Theorem]) -> frozenset[Term]:
    return term.free.union(
        *(_reached(right(definitions[name]), definitions) for name in term.free & definitions.keys())
    )
