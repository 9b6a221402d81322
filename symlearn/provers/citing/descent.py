"""Going down to the place where a cited theorem applies: under sums, means, extrema, probabilities and integrals."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with
from ...kernel.build import between, eq
from ...kernel.terms import OPERATORS, Term
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import is_comparison, opaque, replace, whole_subterms
from ..comparisons.monotonicity import Inner, strip
from ..context import Context
from ..derived_rules import attempt, backwards, first, first_of, follows, need, right
from ..probability.events import no_likelier
from .matching import oriented

_EXTREMA = ("inf", "sup")
_STRIPPED = ("sum", "product")  # the binders that `strip` knows


def descend(context: Context, goal: Term, inner: Inner) -> Theorem:
    """A comparison, from what `inner` proves of the parts in which its sides differ."""
    a, b = goal.args
    if a.op == b.op == "expect_given":
        unfolded = logic.rewrite(goal, logic.unfold(a), logic.unfold(b))
        return backwards(unfolded, strip(context, right(unfolded), inner))
    if goal.op == "eq" and a.op == b.op in (*_EXTREMA, "prob"):
        return follows(goal, descend(context, a <= b, inner), descend(context, b <= a, inner), a, b)
    if goal.op == "le" and (a.op == "sup" or b.op == "inf" or a.op == b.op in _EXTREMA):
        return _extremum(context, goal, inner)
    if goal.op == "le" and a.op == b.op in ("prob", "indicator"):
        return _events(context, goal, inner)
    if a.op == b.op and a.op not in _STRIPPED and OPERATORS[a.op].reads and a.args[1:] == b.args[1:]:
        return _binder(context, goal, inner)
    return strip(context, goal, inner)


def _extremum(context: Context, goal: Term, inner: Inner) -> Theorem:
    """A supremum is below whatever bounds each of its values, such as another supremum. An infimum likewise."""
    is_upper = goal.args[0].op == "sup"
    ours, other = goal.args if is_upper else goal.args[::-1]
    x, scope = context.fresh(ours.args[0].data)
    member, value = apply(ours.args[1], x), apply(ours.args[0], x)
    scope = scope.assuming(member)

    def order(low: Term, high: Term) -> Term:
        return low <= high if is_upper else high <= low

    if other.op == ours.op and other.args[0].data == x.sort:
        theirs = apply(other.args[0], x)
        pointwise = inner(scope, order(value, theirs))
        bound = scope.use(logic.specialise(context.use(extrema.extremum_bounds(other), 1), x), 1)
        each = follows(order(value, other), pointwise, bound, *opaque(value, theirs, other))
    else:
        each = inner(scope, order(value, other))
    best = extrema.best_bound(ours, other)
    nonempty = context.prove(best.conclusion.args[0].args[0], 1)
    return logic.modus_ponens(best, logic.conjoin(nonempty, context.for_all(each, x, [member])))


def _events(context: Context, goal: Term, inner: Inner) -> Theorem:
    a, b = (side.args[0] for side in goal.args)
    if goal.args[0].op == "indicator":
        return follows(goal, _implied(context, a, b, inner), a, b)
    return no_likelier(context, _implied(context.any_outcome(), a, b, inner), a, b)


def _implied(context: Context, a: Term, b: Term, inner: Inner) -> Theorem:
    """a → b: an inequality stays true if its larger side grows, or its smaller side shrinks."""
    ours, theirs = oriented(a), oriented(b)

    def by_sides() -> Theorem:
        need(all(event.op in ("le", "lt") for event in (ours, theirs)))
        pairs = ((theirs.args[0], ours.args[0]), (ours.args[1], theirs.args[1]))
        moves = [inner(context, low <= high) for low, high in pairs if low != high]
        return follows(a >> b, *moves, *opaque(*ours.args, *theirs.args))

    def by_parts() -> Theorem:
        need(a.op == b.op in ("and", "or", "not") and len(a.args) == len(b.args))
        pairs = zip(*((b.args, a.args) if a.op == "not" else (a.args, b.args)), strict=True)
        return follows(a >> b, *(_implied(context, x, y, inner) for x, y in pairs if x != y), *a.args, *b.args)

    def by_members() -> Theorem:
        need(a.op == b.op == "forall" and a.args[0].data == b.args[0].data)
        x, scope = context.fresh(a.args[0].data)
        given, wanted = (open_with(event.args[0], x) for event in (a, b))
        need(given.op == wanted.op == "implies" and given.args[0] == wanted.args[0])
        guard = given.args[0]
        known = logic.modus_ponens(logic.specialise(logic.assume(a), x), logic.assume(guard))
        each = logic.modus_ponens(_implied(scope.assuming(guard), given.args[1], wanted.args[1], inner), known)
        return logic.discharge(context.for_all(each, x, [guard]), a)

    return first(by_sides, by_parts, by_members, partial(inner, context, a >> b))


def _binder(context: Context, goal: Term, inner: Inner) -> Theorem:
    """The provers compare two integrals, or two sums over a set, once they have the comparison of their terms."""
    a, b = goal.args
    reads = OPERATORS[a.op].reads
    assert reads
    need(a.args[0].op == b.args[0].op == "lambda")
    termwise = reads(lambda *x: goal.with_args(apply(a.args[0], *x), apply(b.args[0], *x)), *a.operands)
    knowing = context.having(inner(context, termwise))
    return knowing.holds(goal, 1) or knowing.prove(goal, 2)


Rewrites = Callable[[Context, Term], Iterator[tuple[Term, Term]]]  # the parts of a term that a theorem speaks of


def by_replacing(context: Context, goal: Term, rewrites: Rewrites, inner: Inner) -> Theorem:
    """Put the theorem's other side for a part under a binder of one side. The rest is left to the provers."""
    need(is_comparison(goal))

    def through(choice: tuple[int, Term]) -> Theorem:
        place, middle = choice
        a, b = goal.args
        weak = eq if goal.op == "eq" else Term.__le__
        cited, rest = (
            (weak(middle, b), goal.with_args(a, middle)) if place else (weak(a, middle), goal.with_args(middle, b))
        )
        moved = inner(context, cited)
        return follows(goal, moved, context.holds(rest) or context.prove(rest, 1), *opaque(a, middle, b))

    choices = (
        (place, new) for place, side in enumerate(goal.args) for new in _replaced(context, side, rewrites, False)
    )
    return first_of(through, (choice for choice in choices if choice[1] not in goal.args))


def _replaced(context: Context, term: Term, rewrites: Rewrites, is_inside: bool) -> Iterator[Term]:
    for old, new in rewrites(context, term) if is_inside else ():
        if (changed := attempt(replace, term, {old: new})) is not None and changed != term:
            yield changed
    for part in whole_subterms(term):
        for changed in _replaced_in(context, part, rewrites):
            if (whole := attempt(replace, term, {part: changed})) is not None and whole != term:
                yield whole


def _replaced_in(context: Context, term: Term, rewrites: Rewrites) -> Iterator[Term]:
    if term.op in ("expect", "cond"):
        bodies = _replaced(context.any_outcome(), term.args[0], rewrites, True)
        yield from (term.with_args(body, *term.args[1:]) for body in bodies)
    elif term.op in (*_STRIPPED, *_EXTREMA) and term.args[0].op == "lambda":
        x, scope = context.fresh(term.args[0].data)
        scope = scope.assuming(
            apply(term.args[1], x) if term.op in _EXTREMA else between(term.args[1], x, term.args[2])
        )
        for body in _replaced(scope, open_with(term.args[0], x), rewrites, True):
            yield term.with_args(bind(x, body, term.args[0].hint), *term.args[1:])
