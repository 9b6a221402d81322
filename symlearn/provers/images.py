"""A set that is written as all g(w) for w in W, as a class of linear predictors or of losses is."""

from collections.abc import Callable

from ..kernel import logic
from ..kernel.binding import apply, bind, open_with
from ..kernel.build import eq
from ..kernel.definedness import domain
from ..kernel.definitions import bare
from ..kernel.terms import INT, Term, node
from ..kernel.theorem import Theorem
from ..theories import extrema
from .context import Context
from .derived_rules import Stuck, backwards, chain, cut, follows, forwards, left, reflexive, right
from .sets.listing import equation_in, image_of

Then = Callable[[Context, Term, Term, Theorem], Theorem]


def _image(context: Context, member: Term) -> tuple[Term, Term]:
    """g and W."""
    x, _ = context.fresh(member.data)
    image = image_of(x, open_with(member, x))
    if image is None:
        raise Stuck
    return image


def _bared(term: Term) -> Theorem:
    """term = its meaning, with the outermost names unfolded."""
    return reflexive(term) if bare(term) == term else chain(step := logic.unfold(term), _bared(right(step)))


def _is_member(member: Term, image: tuple[Term, Term], w: Term) -> Theorem:
    """g(w) is in the set, assuming that w is in W."""
    point, allowed = (open_with(part, w) for part in image)
    meaning = _bared(open_with(member, point))
    witness = logic.witness(right(meaning), w)
    said = follows(left(witness), logic.assume(allowed), reflexive(point))
    return backwards(meaning, logic.modus_ponens(witness, said))


def by_parameters(context: Context, x: Term, guard: Term, then: Then) -> Theorem:
    """What follows from x being in the set, given what follows from x = g(w) and from w being in W."""
    image = _image(context, bind(x, guard))
    w, scope = context.fresh(image[0].data)
    point, allowed = (open_with(part, w) for part in image)
    said = forwards(_bared(guard), logic.assume(guard))
    named = logic.assume(open_with(said.conclusion.args[0], w))
    return logic.choose(said, w, cut(then(scope, w, allowed, equation_in(x, point, named)), follows(allowed, named)))


def has_an_image(context: Context, goal: Term) -> Theorem:
    """The set has a member, if W has."""
    (member,) = goal.args
    image = _image(context, member)
    w, _ = context.fresh(image[0].data)
    found = logic.modus_ponens(logic.witness(goal, open_with(image[0], w)), _is_member(member, image, w))
    return logic.choose(context.prove(node("exists", image[1])), w, found)


def over_parameters(context: Context, term: Term) -> Theorem:
    """An extremum over the set is one over W. Each is a bound on the other's values."""
    function, member = term.args
    image = _image(context, member)
    if image[0].data == INT and any(
        part.op == "named" and part.data[2:] == ("finite",) for part in member.subterms()
    ):  # a class whose members are numbered has facts about those
        raise Stuck
    x, scope = context.fresh(function.data)
    w, _ = scope.fresh(image[0].data)
    guard, point, allowed = open_with(member, x), *(open_with(part, w) for part in image)
    other = term.with_args(bind(w, apply(function, point), image[0].hint), image[1])
    has_value = context.prove(domain(other))
    theirs = logic.modus_ponens(extrema.extremum_bounds(other), has_value)

    def at(_: Context, w: Term, allowed: Term, equation: Theorem) -> Theorem:
        moved = logic.rewrite(open_with(extrema.is_bound(term, other).args[0], x).args[1], equation)
        return backwards(moved, logic.modus_ponens(logic.specialise(theirs, w), logic.assume(allowed)))

    bound = context.for_all(by_parameters(scope, x, guard, at), x, [guard])
    somewhere = context.prove(node("exists", member))
    bounded = logic.modus_ponens(logic.witness(domain(term).args[1], other), bound)
    ours = logic.modus_ponens(extrema.extremum_bounds(term), logic.conjoin(somewhere, bounded))
    back = context.for_all(
        logic.modus_ponens(logic.specialise(ours, point), _is_member(member, image, w)), w, [allowed]
    )
    one = logic.modus_ponens(extrema.best_bound(term, other), logic.conjoin(somewhere, bound))
    two = logic.modus_ponens(extrema.best_bound(other, term), logic.conjoin(logic.conjunct(has_value, 0), back))
    return follows(eq(term, other), one, two)
