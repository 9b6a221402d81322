"""Limits, integrals and quantifiers."""

from __future__ import annotations

from ...kernel.binding import bind
from ...kernel.build import ONE, TRUE, ZERO, all_of, between, provided
from ...kernel.terms import INT, REAL, Term, node
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import Unreadable
from ..syntax.progressions import INDEX
from ..syntax.tree import NOTHING, Node, chain, key, tree
from . import opaque, sets  # noqa: F401  `opaque` adds its rules.
from .applying import parameter_variable
from .directions import upwards
from .extrema import defined_binder, extremum, is_over_summed_set, optimiser, ranging
from .facts import variable_name
from .integrals import integral
from .named_sets import cardinality
from .reading import RULES, Reading
from .sorts import uninterpreted
from .sums import members_at, summation

_MINUS_INFINITY = tree("minus", Node("infinity"))


def _at(r: Reading, binder: Node) -> Term:
    name, value = binder.args[1].args
    if value in (Node("infinity"), _MINUS_INFINITY):
        return r.term(tree("binder", binder.args[0], chain(name, "\\to", value), NOTHING, text="lim"))
    with r.binding({name: r.term(value)}, binder.args[0]):
        return r.term(binder.args[0])


def _mapping(r: Reading, binder: Node) -> Term:
    body, name, _ = binder.args
    x = parameter_variable(r, name)
    with r.binding({name: x}, body):
        return bind(x, r.term(body), key(name))


def limit_parts(r: Reading, binder: Node) -> tuple[str, Term, Term]:
    """The side of approach, the function and the point."""
    body, below, _ = binder.args
    if below.op != "chain" or below.text not in ("\\to", "\\downarrow", "\\uparrow") or not key(below.args[0]):
        raise Unreadable("what stands under a limit is not read")
    name, target = below.args
    side = {"\\downarrow": "+", "\\uparrow": "-"}.get(below.text, "+-")
    if target.op == "side":
        side, target = target.text, target.args[0]
    side = "oo" if target.op == "infinity" else "-oo" if target == _MINUS_INFINITY else side
    point = ZERO if side.endswith("oo") else r.value(target)
    x = parameter_variable(r, name)
    if side != "oo" and x.sort == INT:
        x = r.fresh(name, REAL)
    with r.binding({name: x}, body):
        inner = r.scalar(body, "what has a limit")
    if x not in inner.free and inner.free:
        r.caveat(f"nothing says how {text(inner)} depends on {key(name)}")
        inner = uninterpreted(r, tagged(HOLE, key(name), 1), [inner, x])
    if side == "+-" and r.known.about(key(name), "condition"):
        r.caveat(f"the limit in {key(name)} is read as two-sided")
    return side, bind(x, inner, key(name)), point


def _limit(r: Reading, binder: Node) -> Term:
    side, function, point = limit_parts(r, binder)
    return node("limit", function, point, data=side)


def _over_list(r: Reading, binder: Node) -> Term:
    """Over a set that is also summed over, and so is finite."""
    (subject, among), index = binder.args[1].args, r.fresh(INDEX, INT)
    within = between(ONE, index, cardinality(r, among))
    with r.binding(members_at(r, binder.args[0], subject, among, index), binder.args[0]):
        body = r.condition(binder.args[0])
    return node(binder.text, bind(index, within >> body if binder.text == "forall" else within & body, "k"))


def _quantifier(r: Reading, binder: Node) -> Term:
    if is_over_summed_set(r, binder):
        return _over_list(r, binder)
    values, conditions = ranging(r, binder)
    with r.binding(values, binder.args[0]):
        waiting = [r.condition(part) for part in conditions]
        body = r.condition(binder.args[0])
    for at, (name, x) in reversed(list(enumerate(values.items()))):
        allowed = all_of(part for part in waiting if x in part.free or not at)
        waiting = [part for part in waiting if x not in part.free]
        if allowed == TRUE and (extent := r.extent(x)) is not None:
            allowed = between(ONE, x, extent)
        body = provided(allowed, body) if binder.text == "forall" else all_of([allowed, body])
        body = node(binder.text, bind(x, body, variable_name(key(name))))
    return body


_BINDERS = {
    **dict.fromkeys(("sum", "prod"), summation),
    **dict.fromkeys(("max", "min", "sup", "inf"), extremum),
    **dict.fromkeys(("argmin", "argmax", "arginf"), optimiser),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    **dict.fromkeys(("bigcup", "bigcap"), lambda r, binder: RULES["union"](r, binder)),
    "at": _at,
    "map": _mapping,
    "lim": _limit,
    "int": integral,
}
RULES.update(binder=lambda r, binder: _BINDERS.get(binder.text, defined_binder)(r, upwards(r, binder)))
