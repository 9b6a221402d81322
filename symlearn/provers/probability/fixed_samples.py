"""A mean that is taken with a sample held fixed, as in the empirical Rademacher complexity."""

from ...kernel import logic
from ...kernel.binding import apply
from ...kernel.build import expect, integrable
from ...kernel.definitions import plain
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import conditioning, expectation
from ..algebra import whole_subterms
from ..context import Context
from ..derived_rules import chain, need
from .integrands import under
from .sources import pieces, together


def is_at_a_sample(term: Term) -> bool:
    return term.op == "apply" and term.args[0].op == "lambda" and term.args[1].op == "stretch" and term.random


def holds_a_sample_fixed(term: Term) -> bool:
    return any(map(is_at_a_sample, whole_subterms(plain(term))))


def over_samples(context: Context, term: Term) -> Theorem:
    """The mean of z ↦ E g(z, Y), at a sample Z that is independent of Y, is E g(Z, Y)."""
    (body,) = term.args
    need(is_at_a_sample(body) and body.args[0].args[0].op == "expect")
    frozen, sample = body.args
    function = frozen.with_args(*frozen.args[0].args)
    independence = context.prove(node("independent", sample, together(pieces(function))))
    fubini = logic.conjunct(context.use(conditioning.freezing(independence, function, sample)), 0)
    finite = context.prove(integrable(apply(function, sample)))
    given = context.pointwise(logic.conjunct(logic.modus_ponens(fubini, finite), 1))
    mean = given.conclusion.args[0]
    tower = logic.conjunct(logic.modus_ponens(expectation.tower(mean), finite), 1)
    return chain(logic.symmetric(under(context, expect(mean), given)), tower)
