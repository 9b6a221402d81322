"""The parameters at which a mean under a named law is finite, as far as the exponent of its integrand decides that.

This is a proposal: it tells the refuters where to look, and the author what to assume.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.binding import open_with
from ...kernel.build import TRUE, ZERO, total
from ...kernel.polynomials import normal_form
from ...kernel.statement import Statement
from ...kernel.terms import REAL, Term
from ...theories.integrals.intervals import Interval
from ..algebra import monomials, product
from ..context import Context
from ..derived_rules import attempt, need
from ..search import start
from .named_laws import integral_for
from .shapes import natural_power, shape


class Range(NamedTuple):
    """The mean is finite where the condition holds. It is infinite where the opposite holds strictly."""

    mean: Term
    condition: Term
    is_excluded: bool  # whether the hypotheses make it infinite


def ranges(statement: Statement) -> Iterator[Range]:
    """For each mean of an exponential in the claim, unless the hypotheses keep it within its range."""
    means = [part for part in statement.claim.subterms() if part.op == "expect" and not part.loose]
    means = [mean for mean in means if any(part.op == "exp" and part.random for part in mean.subterms())]
    if means:
        context = start(Statement(TRUE, statement.given).assumptions)
        yield from filter(None, (attempt(_range, context, mean) for mean in means))


def _range(context: Context, mean: Term) -> Range:
    integral, (x, inner) = integral_for(context, mean.args[0]), context.fresh(REAL)
    low, high = Interval.of(integral)
    _, powers, exponent = shape(inner.normal(open_with(integral.args[0], x)), x)
    rates = {natural_power(part, x): rate for part, rate in exponent.items()}
    need(high is None and powers.keys() <= {x} and -1 not in rates)
    need(not rates or low is not None or max(rates) % 2 == 0)
    rate = rates[max(rates)] if rates else ZERO
    need(rate != ZERO and not context.holds(rate < 0, 1))
    above, below = (
        normal_form(total(sign * c * product(powers) for c, powers in monomials(rate) if sign * c > 0))
        for sign in (1, -1)
    )
    return Range(mean, above < below, bool(context.holds(rate > 0, 1)))
