"""Using an equation about a sum of matrices, where the normal form has taken that sum out of a trace."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.polynomials import transposed
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ..algebra import letters, operands, whole_subterms
from ..context import Context
from ..derived_rules import left, need, reflexive
from ..knowledge import ground
from ..scalars.decide import decide


def prove(context: Context, goal: Term) -> Theorem:
    equations = [fact for fact in ground(context) if fact.conclusion.op == "eq" and left(fact).sort.shape]
    totals = [part for part in whole_subterms(goal) if part.op == "sum" and part.sort.scalar]
    facts = [fact for equation in equations for total in totals for fact in _multiplied(context, equation, total)]
    need(facts)
    return decide(context, goal, facts)


def _multiplied(context: Context, equation: Theorem, total: Term) -> Iterator[Theorem]:
    """The equation times P, under the trace, if it has Σ Mᵢ in it and the total is Σ tr(P Mᵢ)."""
    i, _ = context.fresh(INT)
    term = open_with(total.args[0], i)
    for stated in whole_subterms(equation.conclusion) if term.op == "trace" else ():
        if stated.op != "sum" or stated.sort != left(equation).sort or stated.args[1:] != total.args[1:]:
            continue
        inner = operands(open_with(stated.args[0], i), "matmul")
        for word in (letters(term), transposed(letters(term))):
            for turned in (word[k:] + word[:k] for k in range(len(word))):
                rest = turned[len(inner) :]
                if turned[: len(inner)] == inner and not any(i in letter.free for letter in rest):
                    product = node("trace", node("matmul", left(equation), *rest))
                    yield context.simplified(logic.rewrite(product, equation, *map(reflexive, rest)))
