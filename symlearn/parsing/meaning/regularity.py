"""What words say of a function: convex, differentiable, Lipschitz, smooth, strongly convex."""

from __future__ import annotations

from ...kernel.binding import apply, bind, lam
from ...kernel.build import ONE, between, forall
from ...kernel.terms import REAL, Sort, Term, function_sort, node
from ...render.text import text
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, key, symbol, tree
from . import sets
from .applying import argument
from .facts import UNHALVED, name_of
from .library import standard
from .reading import Reading
from .sorts import is_declared


def _function(r: Reading, subject: Node) -> Term:
    """What a property of functions is said of: f, or f(x), which may have no declaration."""
    if subject.op == "call" and subject.args[1].text == "()" and key(subject.args[1].args[0]):
        subject = subject.args[0]
    function = argument(r, subject)
    if function.sort.kind != "function":
        raise Unreadable(f"{text(function)} is not known to be a function")
    return function


def _of_one_argument(function: Term, *, scalar: bool = True) -> Term:
    takes, gives = function.sort.parts
    if not (gives.scalar or gives.shape and not scalar):
        raise Unreadable(f"{text(function)} is not known to be a function of one argument")
    return lam(takes, lambda x: apply(function, x), "x")


def convex(r: Reading, said: Node) -> Term:
    function = _of_one_argument(_function(r, said.args[0]))
    sort = function.sort.parts[0]

    def chord(x: Term, y: Term, t: Term) -> Term:
        ends = t * apply(function, x) + (1 - t) * apply(function, y)
        inside = apply(function, t * x + (1 - t) * y)
        return between(0, t, 1) >> node("le" if said.text == "convex" else "ge", inside, ends)

    return forall(sort, lambda x: forall(sort, lambda y: forall(REAL, lambda t: chord(x, y, t), "t"), "y"), "x")


def differentiable(r: Reading, said: Node) -> Term:
    if said.args[1:]:
        slope = r.term(tree("derivative", *said.args))
        return node("differentiable", *slope.args)
    function = _function(r, said.args[0])
    x = r.fresh(symbol("x"), function.sort.parts[0])
    return node("forall", bind(x, node("differentiable", bind(x, apply(function, x), "x"), x), "x"))


def _has_one_norm(sort: Sort) -> bool:
    return sort == REAL or sort.shape[1:] == (ONE,)


def graded(r: Reading, said: Node) -> Term:
    """L-Lipschitz, L-smooth or μ-strongly convex, in the Euclidean norm and on the whole space."""
    name, (subject, written, *more) = said.text, said.args
    is_slope = (subject.op, subject.text, len(subject.args)) == ("gradient", "1", 1)
    if name == "lipschitz" and (is_slope or subject.op == "prime" and not is_declared(r, key(subject))):
        name, subject = "smooth", subject.args[0]
    if more or written == NOTHING or f"{UNHALVED} {name}" in r.known.conventions:
        raise Unreadable("its constant is not read, or the text defines the word in its own way")
    if key(subject) and not is_declared(r, key(subject)) and key(subject) not in r.origins.values():
        r.guesses.functions.setdefault(key(subject), function_sort(REAL, REAL))  # until a call shows more
    function, constant = _of_one_argument(_function(r, subject), scalar=name != "lipschitz"), r.value(written)
    takes, gives = function.sort.parts
    if not (_has_one_norm(takes) and (gives.scalar or _has_one_norm(gives)) and constant.sort.scalar):
        raise Unreadable("it is read only of a function of a number or a vector, and with a number for its constant")
    signature = r.known.latest(name_of(subject), "function")
    if signature and signature.tree.args and not sets.is_space(r, signature.tree.args[0]):
        r.caveat(f"what is said of {name_of(subject)} holds beyond its domain", default=True)
    if constant.free:
        r.trace.usual[r.closed(constant > 0)] = f"{text(constant)} > 0"
    return standard(name, function, constant)
