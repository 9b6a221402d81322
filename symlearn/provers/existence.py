"""Finding a witness."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from ..kernel import logic
from ..kernel.binding import bind, counterparts, lam, open_with, substitute
from ..kernel.build import ONE, ZERO, in_order, magnitude, range_of, total, zero
from ..kernel.definitions import plain
from ..kernel.polynomials import normal_form
from ..kernel.terms import INT, REAL, Sort, Term, node, variable
from ..kernel.theorem import Theorem
from .algebra import by_word, gap, is_comparison, solve_linear, whole_subterms
from .bounded_classes import as_stated, has_bound
from .context import LOCAL, Context
from .derived_rules import attempt, first_of
from .images import has_an_image
from .knowledge import instances
from .matrices.atoms import eigenvectors_in
from .proposals import special_points
from .scalars.bounds import bound, limit_of
from .sets.counting import witnesses

MAX_WITNESSES = 10


def prove_exists(context: Context, goal: Term, depth: int) -> Theorem:
    if evident := attempt(first_of, lambda way: way(context, goal), (as_stated, has_bound, has_an_image)):
        return evident
    x, scope = context.fresh(goal.args[0].data)
    body = open_with(goal.args[0], x)
    sources = (_solutions(body, x), _bounds(scope, body, x) if depth else (), _at_hand(context, goal, x, depth))
    found = (
        value
        for value in chain(witnesses(context, body, x) if depth else (), *sources)
        if value.sort.fits(x.sort) and x not in value.free
    )
    candidates = list(dict.fromkeys(islice(found, MAX_WITNESSES)))

    def at(level: int) -> Theorem:
        return first_of(lambda value: context.use(logic.witness(goal, value), level), candidates)

    return first_of(at, range(depth + 1))


def _solutions(body: Term, x: Term) -> Iterator[Term]:
    """Where an equation among the conditions holds."""
    for part in plain(body).subterms(lambda part: part.op == "and"):
        if part.op == "exists" and x in part.free:
            for simple in _simplest(part.args[0].data):
                yield from _solutions(open_with(part.args[0], simple), x)
        if part.op != "eq" or x not in part.free:
            continue
        if x.sort.scalar and is_comparison(part) and (value := attempt(solve_linear, gap(part), x)) is not None:
            yield value
        elif x.sort == part.args[0].sort and x.sort.shape and (slope := by_word(gap(part)).get((x,))) is not None:
            yield normal_form(x - slope**-1 * gap(part))
        else:
            yield from counterparts(x, *part.args)


def _simplest(sort: Sort) -> list[Term]:
    if sort.kind == "function":
        return [lam(sort.parts[0], partial(_constant, value)) for value in _simplest(sort.parts[1])]
    if sort.kind == "space":
        return [variable(f"{LOCAL} point", sort)]
    return [ZERO, ONE] if sort.scalar else [zero(sort)] if sort.shape else []


def _constant(value: Term, _: Term) -> Term:
    return value


def _bounds(context: Context, body: Term, x: Term) -> Iterator[Term]:
    """For x that bounds the values on a set: the sum of their sizes if it is a range, and what general facts give."""
    if body.op != "forall" or body.args[0].args[0].op != "implies":
        return
    member, scope = context.fresh(body.args[0].data)
    guard, order = open_with(body.args[0], member).args
    if order.op != "le" or x not in order.args:
        return
    value = order.args[order.args[0] == x]
    if ends := range_of(body):
        yield (-1 if order.args[0] == x else 1) * node("sum", bind(member, magnitude(value), "i"), *ends)
    inner, upper = scope.assuming(guard), order.args[1] == x
    if member.sort == REAL and (found := attempt(lambda: bound(inner, inner.normal(value), upper, member))):
        yield limit_of(found, upper)
    if member.sort.shape:
        yield from _said_bounds(context.session.claim)
    if member.sort == REAL or member.sort.shape:
        yield from (substitute(value, {member: point}) for point in special_points(inner, value, guard, member))
    terms = whole_subterms(value, *inner.known)
    for fact in (
        inner.facts_of("forall") if x.sort == REAL and (member.sort.scalar or member.sort.kind == "space") else ()
    ):
        for instance in instances(inner, fact, terms):
            sides = instance.conclusion.args if is_comparison(instance.conclusion) else ()
            if inner.normal(value) in map(inner.normal, sides):
                yield from (side for side in sides if member not in side.free)


def _said_bounds(claim: Term) -> Iterator[Term]:
    """What the claim compares an extremum with."""
    if len(claim.args) == 2 and any(side.op in ("inf", "sup") for side in claim.args):
        yield from (side for side in claim.args if side.op not in ("inf", "sup"))


def _at_hand(context: Context, goal: Term, x: Term, depth: int) -> Iterator[Term]:
    """0, 1, the variables about, and numbers larger than them all."""
    names = in_order(goal.free.union(*(formula.free for formula in context.known)))
    fitting = [name for name in names if name.sort.fits(x.sort) and not (name.random and x.sort.scalar)]
    yield from eigenvectors_in(context.session.claim)
    yield from _simplest(x.sort)[: 2 if x.sort.scalar else 1]
    yield from sorted(fitting, key=lambda name: name.sort != x.sort)[:6]
    if depth and x.sort in (INT, REAL):
        large = total([2 * ONE, *(magnitude(name) for name in fitting if name in goal.free)])
        yield from (large, -large)
