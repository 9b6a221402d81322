"""A sum in which one term is made from another value, as when one example of a sample is replaced."""

from ...kernel.binding import bind, open_with
from ...kernel.build import between, eq
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import opaque, replace, whole_subterms
from ..context import Context
from ..derived_rules import first_of, follows, need, right
from .ranges import termwise


def with_one_replaced(context: Context, term: Term) -> Theorem:
    """Σⱼ f(x if j = k, else zⱼ) = Σⱼ f(zⱼ) + f(x) − f(zₖ), for k in the range."""
    j, _ = context.fresh(INT)
    body, (low, high) = open_with(term.args[0], j), term.args[1:]
    cases = [part for part in whole_subterms(body) if part.op == "ite" and part.args[0].op == "eq"]

    def at(case: Term) -> Theorem:
        sides = case.args[0].args
        k = sides[sides[0] == j]
        need(j in sides and j not in k.free and k.sort == INT and term.sort.scalar)
        context.prove(between(low, k, high))
        usual = term.with_args(bind(j, replace(body, {case: case.args[2]}), term.args[0].hint), low, high)
        ours, theirs = (context.use(sums.split_at(whole, k)) for whole in (term, usual))
        others = [
            termwise(context, part, lambda inner, f, i: inner.prove(eq(f, open_with(usual.args[0], i))))
            for part in right(ours).args[::2]
        ]
        new, old = right(ours).args[1], right(theirs).args[1]
        return follows(eq(term, usual + new - old), ours, theirs, *others, *opaque(new, old))

    return first_of(at, cases)
