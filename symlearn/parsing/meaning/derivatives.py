"""Derivatives, gradients and Hessians."""

from __future__ import annotations

from ...kernel.binding import apply, bind, fresh, lam, substitute
from ...kernel.build import ONE, between, eq, ite
from ...kernel.terms import INT, REAL, Term, node
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ...theories.functions import FUNCTIONS, HALF
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, called, free_keys, key, spelled, symbol, tree, unbracketed
from ..syntax.writing import written
from .calls import as_factors
from .definitions import definition_of
from .facts import name_of, variable_name
from .reading import RULES, Reading, is_bound
from .relatives import with_wholes
from .sorts import is_declared, letter, uninterpreted, want_matrix
from .symbols import comprehension


def _derivative(r: Reading, derivative: Node) -> Term:
    body, *names = derivative.args
    if names[1:]:
        body = tree("derivative", body, *names[1:])
    name = names[0].args[0] if names[0].op == "transpose" else names[0]
    slope = _slope(r, body, name)
    if slope.op != "gradient" or slope.sort.shape[1] != ONE:
        return slope
    r.slopes.add(slope)
    if r.guesses.row_slopes:
        r.caveat("a derivative with respect to a vector is a row", default=True)
    return slope.T if r.guesses.row_slopes else slope


def _point(r: Reading, body: Node, name: Node, is_vectorial: bool) -> tuple[Node, Term, bool]:
    """The body, the point, and whether the point is the variable itself. ∇_w L(v) is the gradient of L, at v."""
    found = definition_of(r, body.args[0]) if body.op == "call" and body.args[1].op == "bracket" else None
    slots, given = (found[0].parameters, body.args[1].args) if found else ((), ())
    if not found and body.op == "call" and len(body.args[1].args) == 1 and body.args[1].op == "bracket":
        (only,) = body.args[1].args
        if (
            key(only)
            and only != name
            and letter(key(only)) == letter(key(name))
            and name.op == "symbol"
            and is_vectorial
        ):
            slots, given = (name,), (only,)
    if name not in slots or len(slots) != len(given) or key(name) in r.known.unfolded(body.args[1]):
        return body, r.value(name), name not in r.bound
    at = slots.index(name)
    bracket = body.args[1]._replace(args=(*given[:at], name, *given[at + 1 :]))
    return body._replace(args=(body.args[0], bracket)), r.value(given[at]), False


def _slope(r: Reading, body: Node, name: Node, *, gradient: bool = False) -> Term:
    if not name_of(name):
        raise Unreadable("a derivative is taken with respect to what is no variable")
    body, point, is_free = _point(r, _by_earlier_formula(r, body, name), name, gradient)
    if gradient and point.sort.scalar and key(name) and not is_declared(r, key(name)):
        want_matrix(r, point)
    x = r.fresh(name, REAL if point.sort.scalar else point.sort, guessed=is_free and point in r.open)
    with r.binding({name: x}, body if name.op == "symbol" else NOTHING):
        inner = r.value(body)
    if is_free and name.op == "lower" and point.op == "entry" and point.args[0].op == "var" and _is_smooth(inner):
        whole = substitute(inner, {x: point})  # one entry of the gradient
        if point.args[0] in whole.free and not point.random and whole.sort.scalar:
            return point.with_args(node("gradient", bind(point.args[0], whole), point.args[0]), *point.args[1:])
    if is_free and point.sort.scalar and (tied := _tied_to(r, name, body)):
        r.caveat(f"{tied} is held fixed in the derivative, though it is tied to {key(name)}", grave=True)
    if is_free:
        inner = _through(r, name, point, x, inner)
    if point.op != "entry":
        inner = with_wholes(r, {name: x}, body, inner)
    if x not in inner.free and _may_depend(r, body, inner):
        r.caveat(f"nothing says how {text(inner)} depends on {spelled(name_of(name))}")
        if point.sort.shape and inner.sort.shape:
            raise Unreadable("the derivative of a vector with respect to a vector is not read")
        sort = point.sort if inner.sort.scalar else inner.sort
        return uninterpreted(r, tagged(f"\\partial_{{{written(name)}}} {HOLE}", unshown=1), [inner, point], sort)
    r.trace.loosely_shaped |= not gradient and not point.sort.scalar
    if not point.sort.scalar and not inner.sort.scalar:
        if gradient or inner.sort.shape[1] != ONE or point.sort.shape[1] != ONE:
            raise Unreadable("this derivative of a vector or a matrix is not read")
        if inner.op != "gradient":
            r.caveat("a Jacobian has a row for each entry of the function", default=True, routine=True, has_rival=True)
        return _jacobian(bind(x, inner, variable_name(name_of(name))), point)
    return node("derivative" if point.sort.scalar else "gradient", bind(x, inner, variable_name(name_of(name))), point)


def _by_earlier_formula(r: Reading, body: Node, name: Node) -> Node:
    """After a claim such as log p(x | θ) = ..., which gives a function of θ by a formula, that is what varies."""
    for fact in r.known.about(key(name), "claim") if not r.is_assuming and name not in r.bound else ():
        if fact.tree.text != "=" or not fact.steps or unbracketed(body) != (left := fact.tree.args[0]):
            continue
        formula, inner = fact.tree.args[1], left.args[0] if left.op == "function" else left
        is_value = inner.op in ("call", "moment") and name in inner.args[inner.op == "call"].args
        if is_value and key(name) in free_keys(formula) and left not in formula.walk():
            r.caveat(f"{r.use(fact).text} holds for every {written(name)}", default=True)
            return formula
    return body


def _tied_to(r: Reading, name: Node, body: Node) -> str:
    """A letter of the body that a hypothesis such as y = 2x makes a function of the variable."""
    equations = (fact.tree.args for fact in r.known.about(key(name), "condition") if fact.tree.text == "=")
    tied = {
        key(one) for sides in equations for one, other in (sides[:2], sides[1::-1]) if key(name) in free_keys(other)
    }
    return min((tied & r.known.unfolded(body)) - {key(name)}, default="")


def _may_depend(r: Reading, body: Node, inner: Term) -> bool:
    """Whether letters may hide a dependence on the variable, as in dy/dx."""
    names = [r.origins[name] for name in inner.free if name in r.origins and name.sort != INT]
    names = [name for name in names if not r.known.about(name, "constant")]
    is_suggestive = key(unbracketed(body)) or body.op == "call" or any("hat" in name for name in names)
    return bool(names and (is_suggestive or not r.known.annotated))


def _through(r: Reading, name: Node, point: Term, x: Term, body: Term) -> Term:
    """The body with x also where the variable is written in another way: σ for σ², or w_i for w_j."""
    if name.op == "power" and point.op == "pow" and point.args[0].op == "var":
        if point.args[0] in body.free and not r.known.about(name_of(name), "condition"):
            r.caveat(f"{name_of(name)} is taken to be the root of its square", f"{name_of(name)} > 0")
        return substitute(body, {point.args[0]: x**HALF})
    if name.op in ("lower", "upper") and not definition_of(r, name):
        _note_range(r, point, body)
        return _as_member(point, x, body)
    if name.op == "call" or point.op != "var" and point.free & body.free:
        r.caveat("a derivative with respect to an expression is read as one with respect to a new variable")
    return body


def _is_smooth(term: Term) -> bool:
    """Whether it is made only of functions that have a slope."""
    for part in term.subterms():
        record = FUNCTIONS.get(part.op)
        if part.op == "ite":
            return False
        if record and not record.slope and any(arg.sort != INT for arg in part.args):
            meaning = record.definition and record.definition(*(fresh(arg.sort) for arg in part.args))
            if meaning is None or not _is_smooth(meaning):
                return False
    return True


def _note_range(r: Reading, member: Term, body: Term) -> None:
    """In ∂/∂w_j of a sum over all the w_k, j is one of the k."""
    if member.op != "apply" or (index := member.args[1]).op != "var" or index.sort != INT or is_bound(index):
        return
    sums = (part for part in body.subterms() if part.op in ("sum", "product") and not part.loose)
    ranges = {part.args[1:] for part in sums if member.args[0] in part.args[0].free}
    for low, high in ranges if len(ranges) == 1 else ():
        if index not in low.free | high.free:
            r.trace.usual[r.closed(between(low, index, high))] = text(between(low, index, high))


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
    if gradient.text not in ("1", "Jacobian"):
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
        inner = r.term(tree("call", body.args[0], called(body)._replace(args=(slot,)), text="function"))
    if gradient.text == "Jacobian":
        return _jacobian(bind(x, inner, "x"), point)
    return node("derivative" if point.sort.scalar else "gradient", bind(x, inner, "x"), point)


def _jacobian(function: Term, point: Term) -> Term:
    takes, gives = function.sort.parts
    if not takes.shape[1:] == gives.shape[1:] == (ONE,):
        raise Unreadable("a Jacobian is read only of a function from columns to columns")

    def entry(i: Term, j: Term) -> Term:
        partial = lam(takes, lambda x: node("entry", apply(function, x), i, 0), function.hint)
        return node("entry", node("gradient", partial, point), j, 0)

    return comprehension(gives.shape[0], takes.shape[0], entry)


def _hessian(slope: Term) -> Term:
    if slope.op not in ("derivative", "gradient") or slope.sort.shape[1:] not in ((), (ONE,)):
        raise Unreadable("this Hessian is not read")
    function, point = slope.args
    if slope.op == "derivative":
        return node("derivative", lam(REAL, lambda x: node("derivative", function, x), function.hint), point)
    return _jacobian(lam(point.sort, lambda x: node("gradient", function, x), function.hint), point)


RULES.update(derivative=_derivative, gradient=_gradient)
