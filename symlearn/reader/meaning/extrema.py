"""Suprema and infima, and the points at which they are attained."""

from __future__ import annotations

from ...kernel.binding import apply, bind
from ...kernel.build import ONE, TRUE, all_of, between, eq, forall, in_order, provided
from ...kernel.terms import INT, Term, node
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import Unreadable
from ..syntax.tree import Node, bound_names, key
from ..syntax.writing import written
from . import sets
from .calls import parameter_variable
from .definitions import varying
from .facts import index_letters
from .reading import Reading
from .sorts import uninterpreted

UPWARD = ("max", "sup", "argmax")


def ranging(r: Reading, binder: Node) -> tuple[dict[Node, Term], list[Node]]:
    """The variables of an extremum or a quantifier, and the conditions on them."""
    below = binder.args[1]
    names = bound_names(binder)
    if not names or not all(map(key, names)):
        raise Unreadable(f"{binder.text} names no variable")
    outer = below.args if below.op == "such" else (below,)
    conditions = [part for whole in outer for part in (whole.args if whole.op == "list" else (whole,)) if not key(part)]
    values = {}
    for name in names:
        among = next((part.args[1] for part in conditions if part.text == "\\in" and part.args[0] == name), None)
        sort = among and sets.element_sort(r, among)
        if sort is None and key(name) in index_letters(binder.args[0]):
            sort = INT
        values[name] = r.fresh(name, sort) if sort else parameter_variable(r, name)
        if among is None and r.known.about(key(name), "condition") and not conditions:
            r.doubt(f"{key(name)} is taken to range over all its values under {binder.text}")
    return values, conditions


def _problem(r: Reading, binder: Node) -> tuple[dict[Node, Term], Term, Term]:
    """The variables, the objective and the constraint."""
    values, conditions = ranging(r, binder)
    with r.binding(values):
        body = r.scalar(binder.args[0], f"what {binder.text} is taken of")
        allowed = all_of(r.condition(part) for part in conditions)
    if not set(values.values()) & body.free and body.free:
        r.doubt(f"nothing says how {text(body)} depends on the variable of {binder.text}")
        body = uninterpreted(r, tagged(HOLE, unshown=len(values)), [body, *values.values()])
    return values, body, allowed


def _domain(r: Reading, name: Node, x: Term, body: Term, allowed: Term) -> Term:
    extent = r.extent(x)
    within = between(ONE, x, extent) if allowed == TRUE and extent is not None else allowed
    if within == TRUE and x.sort.kind == "function":  # over the functions that have a risk
        means = [part for part in body.subterms() if part.op == "expect" and x in part.free and not part.loose]
        within = all_of(node("integrable", *part.args) for part in means)
    if within == TRUE and x.sort == INT:
        r.doubt(f"the range of {key(name)} is not stated")
    return bind(x, within, key(name))


def extremum(r: Reading, binder: Node) -> Term:
    values, body, allowed = _problem(r, binder)
    waiting = list(allowed.args if allowed.op == "and" else [allowed])
    for at, (name, x) in reversed(list(enumerate(values.items()))):
        own = all_of(part for part in waiting if x in part.free or not at)
        waiting = [part for part in waiting if x not in part.free]
        op = "sup" if binder.text in UPWARD else "inf"
        body = node(op, bind(x, body, key(name)), _domain(r, name, x, body, own))
    return body


def is_optimiser(side: Node) -> bool:
    return side.op == "binder" and side.text.startswith("arg")


def _objective(r: Reading, binder: Node) -> tuple[Term, Term]:
    """The objective and the set, as functions."""
    values, body, allowed = _problem(r, binder)
    if len(values) > 1:
        raise Unreadable(f"{binder.text} over several variables is not read")
    ((name, x),) = values.items()
    return bind(x, body, key(name)), _domain(r, name, x, body, allowed)


def _no_worse(binder: Node, objective: Term, first: Term, second: Term) -> Term:
    values = apply(objective, first), apply(objective, second)
    return values[0] >= values[1] if binder.text in UPWARD else values[0] <= values[1]


def _attains(binder: Node, objective: Term, among: Term, point: Term) -> list[Term]:
    def beats(x: Term) -> Term:
        return provided(apply(among, x), _no_worse(binder, objective, point, x))

    return [apply(among, point), forall(objective.data, beats, objective.hint)]


def optimises(r: Reading, point: Term, binder: Node) -> Term:
    """That a point is in an argmin or an argmax."""
    return all_of(_attains(binder, *_objective(r, binder), point))


def optimiser(r: Reading, binder: Node) -> Term:
    """Some point at which the extremum is attained. Two letters that are defined as one may be different points."""
    objective, among = _objective(r, binder)
    fact = r.unfolding[-1] if r.unfolding and r.unfolding[-1].tree == binder else None
    others = varying(r, binder)
    name = tagged(written(fact.subject if fact else binder), " ".join([written(binder), *others]), len(others))
    point = uninterpreted(r, name, [*others.values()], objective.data, random=objective.random or among.random)
    best = node("sup" if binder.text in UPWARD else "inf", objective, among)
    said = f"the {'maximum' if binder.text in UPWARD else 'minimum'} is attained"
    for condition in (*_attains(binder, objective, among, point), eq(best, apply(objective, point))):
        if condition != TRUE:
            r.trace.usual[closed(r, condition)] = said
    r.doubt(f"{binder.text} is read as any one of the points that attain it")
    return point


def closed(r: Reading, condition: Term) -> Term:
    """For all values of the variables that are bound round it."""
    while names := [name for name in in_order(condition.free) if name.data[0][0] == "#"]:
        x = names[-1]
        within = between(r.ranges[x][0], x, r.ranges[x][1]) if x in r.ranges else TRUE
        condition = node("forall", bind(x, provided(within, condition), r.origins.get(x, "x")))
    return condition


def same_optimisers(r: Reading, first: Node, second: Node) -> Term:
    """That the two objectives order the points of one set alike, which is how such a step is mostly meant."""
    (f, among), (g, others) = _objective(r, first), _objective(r, second)
    if f.data != g.data:
        raise Unreadable(f"the two sides of {first.text} range over different kinds of thing")
    r.doubt(f"an equation between {first.text} and {second.text} is read as saying that they order all points alike")

    def alike(x: Term, y: Term) -> Term:
        mine, theirs = _no_worse(first, f, x, y), _no_worse(second, g, x, y)
        return provided(all_of([apply(among, x), apply(among, y)]), (mine >> theirs) & (theirs >> mine))

    same_set = TRUE if among == others else forall(f.data, lambda x: eq(apply(among, x), apply(others, x)), f.hint)
    return all_of([same_set, forall(f.data, lambda x: forall(f.data, lambda y: alike(x, y), f.hint), f.hint)])
