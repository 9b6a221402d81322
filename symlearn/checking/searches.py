"""The search for a counterexample that suits a statement. Under named laws it needs the provers' help."""

from collections.abc import Iterable
from functools import cache, partial

from ..exact import Prover
from ..exact.laws import Settler
from ..kernel import logic
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, Term
from ..kernel.theorem import Theorem
from ..provers.derived_rules import attempt
from ..provers.search import start
from ..refuters import Search
from ..refuters.laws import UnderLaws, has_named_laws
from .infinite_means import where_finite


def search_for(statement: Statement, seed: int = 0, *, prove: Prover | None = None, thorough: bool = True) -> Search:
    if has_named_laws(statement):
        return UnderLaws(where_finite(statement), seed, _settler, prove=prove, thorough=thorough)
    return Search(statement, seed, prove=prove, thorough=thorough)


def _settler(assumptions: Iterable[Term]) -> Settler:
    context = cache(partial(start, assumptions))

    def proved(claim: Term) -> Theorem:
        return context().holds(claim) or context().prove(claim, 1)

    def settled(part: Term) -> Theorem:
        said = proved(part) if part.sort == BOOL else context().simplify(part)
        return context().closed(logic.conjoin(proved(defined(said.conclusion)), said))

    return lambda part: attempt(settled, part)
