"""Suprema and infima, and the points at which they are attained."""

from __future__ import annotations

from ...kernel.binding import apply, bind, fresh
from ...kernel.build import ONE, TRUE, all_of, between, eq, forall, index_range, provided
from ...kernel.terms import INT, OPERATORS, Term, node
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import Unreadable
from ..syntax.progressions import INDEX
from ..syntax.tree import NOTHING, Node, bound_names, key
from ..syntax.writing import written
from . import sets
from .applying import parameter_variable
from .definitions import varying
from .facts import index_letters
from .finite_sets import selection_letter
from .named_sets import cardinality
from .reading import Reading
from .relatives import with_wholes
from .sorts import head_of, uninterpreted
from .sums import members_at

UPWARD = ("max", "sup", "argmax")


def ranging(r: Reading, binder: Node) -> tuple[dict[Node, Term], list[Node]]:
    """The variables of an extremum or a quantifier, and the conditions on them."""
    below = binder.args[1]
    names = bound_names(binder)
    if not names or not all(map(key, names)):
        raise Unreadable(f"{binder.text} names no variable")
    outer = below.args if below.op == "such" else (below,)
    parts = [part for whole in outer for part in (whole.args if whole.op in ("list", "and") else (whole,))]
    conditions = [part for part in parts if not key(part) and part.op != "bracket"]
    values = {}
    for name in names:
        among = next((part.args[1] for part in conditions if part.text == "\\in" and part.args[0] == name), None)
        sort = among and sets.element_sort(r, among)
        if sort is None and key(name) in index_letters(binder.args[0]):
            sort = INT
        ends = (side for part in conditions if sort == INT and name in part.args for side in part.args)
        for size in (side for side in ends if side not in names and side.text in ("n", "m", "N", "K", "T")):
            if not r.known.about(size.text, "type", "definition") and size not in r.bound:
                r.integer(size, "the end of a range")
        if sort and sort.kind == "function":
            sort = r.guesses.functions.get(key(name), sort)
        values[name] = r.fresh(name, sort) if sort else parameter_variable(r, name)
        if among is None and r.known.about(key(name), "condition") and not conditions:
            r.caveat(f"{key(name)} is taken to range over all its values under {binder.text}")
    return values, conditions


def _problem(r: Reading, binder: Node) -> tuple[dict[Node, Term], Term, Term]:
    """The variables, the objective and the constraint."""
    values, conditions = ranging(r, binder)
    with r.binding(values, binder.args[0]):
        body = r.scalar(binder.args[0], f"what {binder.text} is taken of")
        allowed = all_of(r.condition(part) for part in conditions)
    body = with_wholes(r, values, binder.args[0], body)
    if not set(values.values()) & body.free and body.free:
        r.caveat(f"nothing says how {text(body)} depends on the variable of {binder.text}")
        body = uninterpreted(r, tagged(HOLE, " ".join(map(key, values)), len(values)), [body, *values.values()])
    return values, body, allowed


def _domain(r: Reading, name: Node, x: Term, body: Term, allowed: Term) -> Term:
    extent = r.extent(x)
    within = between(ONE, x, extent) if allowed == TRUE and extent is not None else allowed
    if within == TRUE and x.sort.kind == "function":  # over the functions that have a risk
        means = [part for part in body.subterms() if part.op == "expect" and x in part.free and not part.loose]
        within = all_of(node("integrable", *part.args) for part in means)
    if x.sort == INT and within.op in ("le", "lt") and within.args[0] == x:  # k ≤ n
        r.caveat(f"{key(name)} starts at 1", default=True, has_rival=True)
        within = (x >= 1) & within
    if within == TRUE and x.sort == INT:
        r.caveat(f"the range of {key(name)} is not stated")
    return bind(x, within, key(name))


def is_over_summed_set(r: Reading, binder: Node) -> bool:
    """Whether it ranges over a set that is also summed over, and so is finite."""
    among = binder.args[1].args[1] if binder.args[1].text == "\\in" else NOTHING
    return among in r.usage.summed and bool(key(among)) and sets.resolved(r, among) == among != sets.NATURALS


def _over_list(r: Reading, binder: Node) -> Term:
    (subject, among), index = binder.args[1].args, r.fresh(INDEX, INT)
    within, members = between(ONE, index, cardinality(r, among)), members_at(r, binder.args[0], subject, among, index)
    with r.binding(members, binder.args[0]):
        body = r.scalar(binder.args[0], f"what {binder.text} is taken of")
    body = with_wholes(r, members, binder.args[0], body)
    if index not in body.free:
        raise Unreadable(f"nothing says how {text(body)} depends on the variable of {binder.text}")
    return node("sup" if binder.text in UPWARD else "inf", bind(index, body, "k"), bind(index, within, "k"))


def extremum(r: Reading, binder: Node) -> Term:
    if is_over_summed_set(r, binder) and not selection_letter(r, binder.args[1].args[1]):
        return _over_list(r, binder)
    values, body, allowed = _problem(r, binder)
    waiting = list(allowed.args if allowed.op == "and" else [allowed])
    for at, (name, x) in reversed(list(enumerate(values.items()))):
        own = all_of(part for part in waiting if x in part.free or not at)
        waiting = [part for part in waiting if x not in part.free]
        op = "sup" if binder.text in UPWARD else "inf"
        body = node(op, bind(x, body, key(name)), _domain(r, name, x, body, own))
    return body


def defined_binder(r: Reading, binder: Node) -> Term:
    """One that the kernel has a definition for, and that is written by its name."""
    objective, among = _objective(r, binder)
    if OPERATORS[binder.text].takes == "lambda lambda":
        return node(binder.text, objective, among)
    index = fresh(among.data)
    if (ends := index_range(index, apply(among, index))) is None:
        raise Unreadable(f"{binder.text} runs over the integers from one end to another")
    return node(binder.text, objective, *ends)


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
    others, shown = varying(r, binder), list[str]()

    def hole(part: Node) -> str | None:
        if fact and key(part) in others and key(part) not in shown and part in r.bound:
            shown.append(key(part))
            return HOLE
        return None

    text_with_holes = written(fact.subject if fact else binder, hole)
    order = [*shown, *(name for name in others if name not in shown)]
    name = tagged(text_with_holes, " ".join([written(binder), *order]), len(order) - len(shown))
    point = uninterpreted(
        r, name, [others[letter] for letter in order], objective.data, random=objective.random or among.random
    )
    r.results[head_of(point)] = key(bound_names(binder)[0])
    best = node("sup" if binder.text in UPWARD else "inf", objective, among)
    said = f"the {'maximum' if binder.text in UPWARD else 'minimum'} is attained"
    for condition in (*_attains(binder, objective, among, point), eq(best, apply(objective, point))):
        if condition != TRUE:
            r.trace.usual[r.closed(condition)] = said
    r.caveat(f"{binder.text} is read as any one of the points that attain it")
    return point


def same_optimisers(r: Reading, first: Node, second: Node) -> Term:
    """That the two objectives order the points of one set alike, which is how such a step is mostly meant."""
    (f, among), (g, others) = _objective(r, first), _objective(r, second)
    if f.data != g.data:
        raise Unreadable(f"the two sides of {first.text} range over different kinds of thing")
    if r.is_assuming:  # which says no more than is written

        def in_both(x: Term) -> Term:
            return eq(all_of(_attains(first, f, among, x)), all_of(_attains(second, g, others, x)))

        return forall(f.data, in_both, f.hint)
    r.caveat(f"an equation between {first.text} and {second.text} is read as saying that they order all points alike")

    def alike(x: Term, y: Term) -> Term:
        mine, theirs = _no_worse(first, f, x, y), _no_worse(second, g, x, y)
        return provided(all_of([apply(among, x), apply(among, y)]), (mine >> theirs) & (theirs >> mine))

    same_set = TRUE if among == others else forall(f.data, lambda x: eq(apply(among, x), apply(others, x)), f.hint)
    return all_of([same_set, forall(f.data, lambda x: forall(f.data, lambda y: alike(x, y), f.hint), f.hint)])
