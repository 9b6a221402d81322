"""Derivatives, limits, integrals, extrema and quantifiers."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.binding import apply, bind, lam, substitute
from ...kernel.build import ONE, TRUE, ZERO, all_of, between, eq, ite, provided
from ...kernel.functions import HALF
from ...kernel.terms import INT, REAL, Term, node
from ...render.text import text
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, bound_names, called, key, spelled, symbol, tree
from . import sets
from .calls import applied, as_factors, parameter_variable
from .facts import index_letters, name_of, variable_name
from .reading import RULES, Reading
from .sorts import is_declared, uninterpreted, want_matrix
from .sums import summation
from .symbols import comprehension, definition_of

_MINUS_INFINITY = tree("minus", Node("infinity"))


def _derivative(r: Reading, derivative: Node) -> Term:
    body, *names = derivative.args
    if names[1:]:
        body = tree("derivative", body, *names[1:])
    name = names[0].args[0] if names[0].op == "transpose" else names[0]
    return _slope(r, body, name)


def _slope(r: Reading, body: Node, name: Node, *, gradient: bool = False) -> Term:
    if not name_of(name):
        raise Unreadable("a derivative is taken with respect to what is no variable")
    found = definition_of(r, body.args[0]) if body.op == "call" and body.args[1].op == "bracket" else None
    slots, given = (found[0].parameters, body.args[1].args) if found else ((), ())
    if name in slots and len(slots) == len(given) and key(name) not in r.known.unfolded(body.args[1]):
        # ∇_w L(v) is the gradient of L, at v.
        point, at = r.value(given[slots.index(name)]), slots.index(name)
        body = body._replace(args=(body.args[0], body.args[1]._replace(args=(*given[:at], name, *given[at + 1 :]))))
    else:
        point = r.value(name)
    if gradient and point.sort.scalar and key(name) and not is_declared(r, key(name)):
        want_matrix(r, point)
    x = r.fresh(name, REAL if point.sort.scalar else point.sort)
    with r.binding({name: x}):
        inner = r.value(body)
    if point.op == "entry" and point.args[0].op == "var" and inner.sort.scalar and _is_smooth(inner):
        whole = substitute(inner, {x: point})  # one entry of the gradient
        if point.args[0] in whole.free and not point.random:
            return point.with_args(node("gradient", bind(point.args[0], whole), point.args[0]), *point.args[1:])
    if name.op == "power" and point.op == "pow" and point.args[0].op == "var" and point.args[0] in inner.free:
        if not r.known.about(name_of(name), "condition"):
            r.doubt(f"{name_of(name)} is taken to be the root of its square", f"{name_of(name)} > 0")
        inner = substitute(inner, {point.args[0]: x**HALF})
    inner = _as_member(point, x, inner)
    if x not in inner.free and any(r.origins.get(other, "") and other in r.open for other in inner.free):
        r.doubt(f"nothing says how {text(inner)} depends on {spelled(name_of(name))}")
        return uninterpreted(
            r, f"\\partial_{{{name_of(name)}}}", [inner, point], point.sort if inner.sort.scalar else inner.sort
        )
    if (
        name.op == "call"
        or name.op != "power"
        and point.op not in ("var", "apply", "entry")
        and point.free & inner.free
    ):
        r.doubt("a derivative with respect to an expression is read as one with respect to a new variable")
    r.trace.loosely_shaped |= not gradient and not point.sort.scalar
    if not point.sort.scalar and not inner.sort.scalar:
        raise Unreadable("the derivative of a vector with respect to a vector is not read")
    return node("derivative" if point.sort.scalar else "gradient", bind(x, inner, variable_name(name_of(name))), point)


def _is_smooth(term: Term) -> bool:
    return all(part.op not in ("abs", "max", "min", "ite", "sign", "indicator", "floor") for part in term.subterms())


def _as_member(point: Term, x: Term, body: Term) -> Term:
    """With x also for w_j where the body has w itself or w_i."""
    whole = point.args[0] if point.op in ("apply", "entry") else point
    if whole is point or whole.op != "var" or whole not in body.free or x.sort != REAL:
        return body
    if point.op == "entry":

        def entry(i: Term, j: Term) -> Term:
            return ite(eq(i, point.args[1]) & eq(j, point.args[2]), x, node("entry", whole, i, j))

        return substitute(body, {whole: comprehension(whole.sort.shape[0], whole.sort.shape[1], entry)})
    if point.args[1].sort != INT or _distinct_numbers(whole, point, body):
        return body
    return substitute(body, {whole: lam(INT, lambda i: ite(eq(i, point.args[1]), x, apply(whole, i)), "i")})


def _distinct_numbers(sequence: Term, point: Term, body: Term) -> bool:
    indices = [part.args[1] for part in body.subterms() if part.op == "apply" and part.args[0] == sequence]
    return all(index.op == "num" and index != point.args[1] for index in indices) and point.args[1].op == "num"


def _gradient(r: Reading, gradient: Node) -> Term:
    body, *names = gradient.args
    if gradient.text != "1":
        return _hessian(r.term(gradient._replace(text="1")))
    is_call = body.op == "call" and body.args[1].op == "bracket" and not as_factors(r, body)
    if names:
        return _slope(r, body, names[0], gradient=True)
    found = definition_of(r, body) if key(body) else None
    if found and len(found[0].parameters) == 1:
        return _slope(r, body, found[0].parameters[0], gradient=True)
    if not is_call or len(called(body).args) != 1:
        raise Unreadable("a gradient names no variable: write \\nabla_w")
    slot, point = symbol("point of a gradient"), r.value(called(body).args[0])
    if point.sort.scalar:
        want_matrix(r, point)
    x = r.fresh(slot, REAL if point.sort.scalar else point.sort)
    with r.binding({slot: x}):
        inner = applied(r, body.args[0], called(body)._replace(args=(slot,)))
    return node("derivative" if point.sort.scalar else "gradient", bind(x, inner, "x"), point)


def _hessian(slope: Term) -> Term:
    if slope.op not in ("derivative", "gradient") or slope.sort.shape[1:] not in ((), (ONE,)):
        raise Unreadable("this Hessian is not read")
    function, point = slope.args
    if slope.op == "derivative":
        return node("derivative", lam(REAL, lambda x: node("derivative", function, x), function.hint), point)

    def entry(i: Term, j: Term) -> Term:
        partial = lam(point.sort, lambda x: node("entry", node("gradient", function, x), i, 0), function.hint)
        return node("entry", node("gradient", partial, point), j, 0)

    return comprehension(point.sort.shape[0], point.sort.shape[0], entry)


def _mapping(r: Reading, binder: Node) -> Term:
    body, name, _ = binder.args
    x = parameter_variable(r, name)
    with r.binding({name: x}):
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
    with r.binding({name: x}):
        inner = r.scalar(body, "what has a limit")
    if x not in inner.free and inner.free:
        r.doubt(f"nothing says how {text(inner)} depends on {key(name)}")
        inner = uninterpreted(r, "\\mathrm{at}", [inner, x])
    if side == "+-" and r.known.about(key(name), "condition"):
        r.doubt(f"the limit in {key(name)} is read as two-sided")
    return side, bind(x, inner, key(name)), point


def _limit(r: Reading, binder: Node) -> Term:
    side, function, point = limit_parts(r, binder)
    return node("limit", function, point, data=side)


def _integral(r: Reading, binder: Node) -> Term:
    body, name, (_, _, (low, high)) = binder.args
    x = r.fresh(name, REAL)
    with r.binding({name: x}):
        inner = r.scalar(body, "an integrand")
        if low.op == "chain":
            inner = ite(r.condition(low), inner, 0)
        elif high == NOTHING and low != NOTHING:
            inner = ite(sets.member(r, x, low), inner, 0)
    if r.known.about(key(name), "type") and not parameter_variable(r, name).sort.scalar:
        raise Unreadable("an integral over vectors is not read")
    function = bind(x, inner, key(name))
    if low == NOTHING:
        r.doubt("an integral has no limits")
        return uninterpreted(r, "\\int", [function])
    if high == NOTHING:
        low, high = _MINUS_INFINITY, Node("infinity")

    def up_to(end: Node, side: str, integral: Callable[[Term], Term]) -> Term:
        if end != (Node("infinity") if side == "oo" else _MINUS_INFINITY):
            return integral(r.scalar(end, "the limit of an integral"))
        return node("limit", lam(REAL, integral, "b" if side == "oo" else "a"), ZERO, data=side)

    return up_to(low, "-oo", lambda a: up_to(high, "oo", lambda b: node("integral", function, a, b)))


def _ranging(r: Reading, binder: Node) -> tuple[dict[Node, Term], list[Node]]:
    """The variables of an extremum or a quantifier, and the conditions on them."""
    below = binder.args[1]
    names = bound_names(binder)
    if not names or not all(name.op in ("symbol", "prime") or binder.text.startswith("arg") for name in names):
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


def _extremum(r: Reading, binder: Node) -> Term:
    values, conditions = _ranging(r, binder)
    with r.binding(values):
        body = r.scalar(binder.args[0], f"what {binder.text} is taken of")
        allowed = all_of(r.condition(part) for part in conditions)
    if not set(values.values()) & body.free and body.free:
        r.doubt(f"nothing says how {text(body)} depends on the variable of {binder.text}")
        body = uninterpreted(r, "\\mathrm{at}", [body, *values.values()])
    for name, x in reversed(values.items()):
        extent = r.extent(x)
        within = between(ONE, x, extent) if allowed == TRUE and extent is not None else allowed
        if within == TRUE and x.sort == INT:
            r.doubt(f"the range of {key(name)} is not stated")
        parts = bind(x, body, key(name)), bind(x, within, key(name))
        if binder.text.startswith("arg"):
            if len(values) > 1:
                raise Unreadable(f"{binder.text} over several variables is not read")
            r.doubt(f"{binder.text} is read as a value of which nothing is known")
            return uninterpreted(r, f"\\mathrm{{{binder.text}}}", list(parts), x.sort)
        body, allowed = node("sup" if binder.text in ("max", "sup") else "inf", *parts), TRUE
    return body


def _quantifier(r: Reading, binder: Node) -> Term:
    values, conditions = _ranging(r, binder)
    with r.binding(values):
        allowed = all_of(r.condition(part) for part in conditions)
        claim = r.condition(binder.args[0])
    body = provided(allowed, claim) if binder.text == "forall" else all_of([allowed, claim])
    for name, x in reversed(values.items()):
        extent = r.extent(x)
        if allowed == TRUE and extent is not None:
            body = between(ONE, x, extent) >> body if binder.text == "forall" else between(ONE, x, extent) & body
        body = node(binder.text, bind(x, body, key(name)))
    return body


_BINDERS = {
    **dict.fromkeys(("sum", "prod"), summation),
    **dict.fromkeys(("max", "min", "sup", "inf", "argmin", "argmax", "arginf"), _extremum),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    **dict.fromkeys(("bigcup", "bigcap"), lambda r, binder: RULES["union"](r, binder)),
    "map": _mapping,
    "lim": _limit,
    "int": _integral,
}
RULES.update(derivative=_derivative, gradient=_gradient, binder=lambda r, binder: _BINDERS[binder.text](r, binder))
