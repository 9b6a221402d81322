"""Instances of a general fact that reads a function at a combination of its points, as convexity does."""

from collections.abc import Iterator
from functools import lru_cache

from ..kernel import logic
from ..kernel.binding import open_with, substitute
from ..kernel.build import ZERO, in_order
from ..kernel.definitions import plain
from ..kernel.polynomials import normal_form
from ..kernel.terms import REAL, Term, variable
from ..kernel.theorem import Theorem
from .algebra import by_word, is_reciprocal, lowest_terms, solve_linear, whole_subterms
from .context import LOCAL, Context
from .derived_rules import attempt, need

MAX_CALLS = 5  # of one function
Values = dict[Term, Term]


@lru_cache(maxsize=256)
def _opened(claim: Term) -> tuple[list[Term], list[Term]]:
    """Variables for the claim's quantifiers, and the calls that read them."""
    names: list[Term] = []
    while claim.op in ("forall", "implies"):
        if claim.op == "forall":
            names.append(variable(f"{LOCAL} point {len(names)}", claim.args[0].data))
        claim = open_with(claim.args[0], names[-1]) if claim.op == "forall" else claim.args[1]
    calls = (part for part in whole_subterms(plain(claim)) if part.op == "apply" and not part.free.isdisjoint(names))
    return names, [call for call in calls if call.args[0].free.isdisjoint(names)]


def has_weight(claim: Term) -> bool:
    """Whether one of its variables is a number that is read only in combination with the others."""
    names, reads = _opened(claim)
    arguments = [read.args[1] for read in reads]
    weights = [x for x in names if x not in arguments]
    mixed = (argument for argument in arguments if len(argument.free.intersection(names)) > 1)
    return len(weights) == 1 and weights[0].sort == REAL and any(weights[0] in argument.free for argument in mixed)


def weight_at_zero(difference: Term, t: Term) -> Term:
    """The t at which a scalar or a vector is 0."""
    parts = list(by_word(normal_form(difference)).values()) if difference.sort.shape else [difference]
    moving = [part for part in parts if t in part.free]
    need(moving)
    value = solve_linear(moving[0], t)
    need(all(lowest_terms(substitute(part, {t: value}))[0] == ZERO for part in parts))
    return value


def _matches(names: list[Term], reads: list[Term], calls: list[Term], values: Values) -> Iterator[Values]:
    """Ways to make each read a different one of the calls."""
    if not reads:
        yield from [values] * (len(values) == len(names))
        return
    function, argument = reads[0].args
    unknown = in_order(argument.free.intersection(names).difference(values))
    if len(unknown) != 1:
        yield from _matches(names, reads[1:], calls, values)
        return
    for call in [call for call in calls if call.args[0] == function][:MAX_CALLS]:
        point, (x,) = call.args[1], unknown
        value = point if argument == x else attempt(weight_at_zero, substitute(argument, values) - point, x)
        if value is not None and value.sort.fits(x.sort):
            yield from _matches(names, reads[1:], [c for c in calls if c != call], values | {x: value})


def weighted_instances(context: Context, fact: Theorem, calls: list[Term]) -> Iterator[Theorem]:
    """Its instances at points of the calls, with the weight that makes their combination another such point."""
    names, reads = _opened(fact.conclusion)
    reads = sorted(reads, key=lambda read: read.args[1] not in names)
    calls = [call for call in calls if any(call.args[0] == read.args[0] for read in reads)]
    found = list(_matches(names, reads, calls, {}))
    # Any number is a combination of two others, so a weight that is a quotient is tried only at the first points.
    whole = [values for values in found if not any(map(is_reciprocal, whole_subterms(*values.values())))]
    for values in whole or _matches(names, reads, calls[: len(reads)], {}):
        if instance := attempt(_specialised, context, fact, [values[x] for x in names]):
            yield instance


def _specialised(context: Context, fact: Theorem, values: list[Term]) -> Theorem:
    for value in values:
        while fact.conclusion.op == "implies":
            fact = context.use(fact)
        fact = logic.specialise(fact, value)
    return attempt(context.use, fact) or fact
