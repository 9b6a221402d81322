"""Integrals, the densities in them, and an antiderivative between its limits."""

from __future__ import annotations

from functools import partial

from ...kernel.binding import apply, bind, lam
from ...kernel.build import ONE, all_of, eq, forall, ite, provided, zero
from ...kernel.terms import INT, REAL, Term, node, variable
from ...provers.algebra import lowest_terms, mentions, split
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ...theories.integrals.intervals import Interval
from ..errors import Unreadable
from ..syntax.operators import is_space
from ..syntax.tree import NOTHING, Node, chain, free_keys, key, number, replaced, tree
from ..syntax.writing import written
from . import densities, sets
from .applying import parameter_variable
from .reading import RULES, Reading
from .relatives import with_wholes
from .sorts import head_of, uninterpreted
from .symbols import comprehension

_INFINITY = Node("infinity")
_ENDS = tree("minus", _INFINITY), _INFINITY


def integral(r: Reading, binder: Node) -> Term:
    """That of a vector or a matrix is taken entry by entry."""
    body, name, (_, _, (low, high)) = binder.args
    x = r.fresh(name, REAL)
    point = _point(r, name, x, (low, high))
    with r.binding({name: point}, body):
        plain = with_wholes(r, {name: point}, body, r.value(body))
        is_in_set = high == NOTHING and low != NOTHING
        within = None if not is_in_set else r.condition(low) if low.op == "chain" else sets.member(r, point, low)
        masses = dict(densities.masses(r, body, name)) if plain.sort.scalar and _is_whole(binder) else {}

    def function(value: Term) -> Term:
        return bind(x, value if within is None else ite(within, value, zero(value.sort)), key(name))

    if low == NOTHING and point == x and not masses and (key(name) in r.usage.free or name in r.bound):
        r.caveat("an integral has no limits")
        outer = [r.bound[name]] if name in r.bound else []
        return uninterpreted(r, "\\int", [function(plain), *outer], plain.sort if plain.sort.shape else REAL)
    interval = _interval(r, low, high) if point == x else Interval(None, None)
    _note_slopes(r, plain, x)
    if plain.sort.shape:
        rows, columns = plain.sort.shape
        return comprehension(rows, columns, lambda i, j: interval.integral(function(node("entry", plain, i, j))))
    # The mass of a density matters only to a term that is a multiple of it.
    for density, rest in map(lowest_terms, split(plain, mentions(x))) if masses else ():
        if rest == ONE and density in masses:
            mass, said = masses[density]
            for condition in (interval.exists(function(density)), eq(interval.integral(function(density)), mass)):
                r.trace.usual[r.closed(condition)] = said
    if any(part.op == "log" for part in plain.subterms()):
        inside = all_of([Interval(interval.low, x).ordered("lt"), Interval(x, interval.high).ordered("lt")])
        r.trace.usual |= {r.closed(provided(inside, density > 0)): "each density is positive" for density in masses}
    return interval.integral(function(plain))


def _is_whole(total: Node) -> bool:
    """Whether an integral or a sum is over all the values of its variable."""
    if total.text == "sum":
        below = total.args[1]
        return total.args[2] == NOTHING and bool(key(below) or below.text == "\\in" and is_space(below.args[1]))
    low, high = total.args[2].args
    return (low, high) in (_ENDS, (NOTHING, NOTHING)) or high == NOTHING and is_space(low)


def _note_slopes(r: Reading, body: Term, x: Term) -> None:
    """A function whose derivative is integrated has one everywhere, and so no jump at an end."""
    slopes = (part for part in body.subterms() if part.op in ("derivative", "gradient") and x in part.args[1].free)
    for name in (head_of(slope.args[0].args[0]) for slope in slopes if not r.is_assuming):
        if name.op == "var" and not name.random and name.sort.parts[1:] == (REAL,) and name.sort.parts[0] != INT:
            function = lam(name.sort.parts[0], partial(apply, name), "x")
            r.trace.assumed[forall(function.data, partial(node, "differentiable", function), "x")] = ""
            r.caveat(f"{text(name)} is differentiable", default=True)


def with_means_as_totals(r: Reading, left: Node, right: Node) -> tuple[Node, Node]:
    """Across from ∫ q(x) g(x) dx or Σ q(x) g(x), a mean under q is such a total too."""

    def changed(side: Node, other: Node) -> Node:
        totals = [part for part in other.walk() if part.op == "binder" and part.text in ("int", "sum")]
        for mean in (part for part in side.walk() if part.op == "moment") if totals else ():
            for total in filter(_is_whole, totals):
                if weight := densities.averaging(mean, total):
                    r.caveat(f"{written(weight)} is the density of the law in {written(mean.args[1])}", default=True)
                    body = tree("product", weight, Node("times", "\\cdot"), mean.args[0]._replace(text="()"))
                    side = replaced(side, mean, total._replace(args=(body, *total.args[1:])))
        return side

    return changed(left, right), changed(right, left)


def _point(r: Reading, name: Node, x: Term, ends: tuple[Node, Node]) -> Term:
    """x itself, or the vector that it stands for.

    Some map from the line on to ℝᵈ preserves volume, so what holds for every map holds of the integral over vectors.
    """
    is_shaped = r.known.about(key(name), "type") or key(name) in r.usage.transposed
    sort = parameter_variable(r, name).sort if is_shaped else REAL
    if sort.scalar:
        return x
    if not sort.shape or ends[1] != NOTHING and ends != _ENDS:
        raise Unreadable("this integral over vectors is not read")
    r.caveat("of an integral over vectors, only what holds of every integral is known")
    return uninterpreted(r, tagged(f"{{{key(name)}}}({HOLE})", "of an integral"), [x], sort)


def _interval(r: Reading, low: Node, high: Node) -> Interval:
    if low == NOTHING and not _speaks_of_a_law(r):
        r.caveat("the integrals without limits are over one interval", default=True)
        start, end = (variable(tagged(f"\\mathrm{{{end}}}", "of an integral")) for end in ("start", "end"))
        r.trace.usual[start < end] = "an integral without limits is over an interval"
        return Interval(start, end)
    if low == NOTHING:
        r.caveat("an integral without limits is over all the reals", default=True)
    ends = zip((low, high) if high != NOTHING else _ENDS, _ENDS, strict=True)
    return Interval(*(None if end == far else r.scalar(end, "the limit of an integral") for end, far in ends))


def _speaks_of_a_law(r: Reading) -> bool:
    """Whether the formula has a random variable whose density is given."""
    return any(r.known.says(name, "distributed") for name in r.usage.bare)


def _between(r: Reading, between: Node) -> Term:
    """[F(x)] from a to b. Unless it is named, the variable is that of the integral in the same chain."""
    body, low, high, *named = between.args
    names = named or [name for name in r.usage.integrated if key(name) in free_keys(body) and name not in r.bound]
    if len(names) != 1:
        raise Unreadable("a value between limits is read only with its variable, as in [F(x)]_{x=a}^{x=b}")

    def at(end: Node) -> Term:
        if end == number(0) and any(part.text == "log" for part in body.walk()):
            return r.term(tree("binder", body, chain(names[0], "\\downarrow", end), NOTHING, text="lim"))
        return r.scalar(tree("binder", body, chain(names[0], "=", end), NOTHING, text="at"), "an antiderivative")

    return node("add", at(high), -at(low))


RULES.update(between=_between)
