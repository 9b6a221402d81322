"""What words say of a function: convex, increasing, differentiable, Lipschitz, smooth, strongly convex."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from ...kernel.binding import apply, bind, lam
from ...kernel.build import ONE, all_of, between, forall, provided
from ...kernel.terms import REAL, Sort, Term, function_sort, node
from ...render.text import text
from ..errors import Unreadable
from ..syntax.labels import mentions
from ..syntax.tree import NOTHING, Node, free_keys, key, symbol, tree
from ..syntax.writing import written
from . import sets
from .applying import argument, parameter_variable
from .arithmetic import alike
from .facts import UNHALVED, name_of
from .library import standard
from .reading import Reading
from .sorts import is_declared

_DOT = symbol("\\cdot")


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


def _confinement(said: Node, word: str) -> Node:
    """The set that it is said `on`, or the argument that it is said `in`; else nothing."""
    return next((part.args[0] for part in said.args[1:] if part.op == word), NOTHING)


def _domain(r: Reading, subject: Node) -> Node:
    """The set that a function is declared on, unless that is a whole space."""
    facts = r.known.about(name_of(subject), "function", "obscure")
    said = (fact.tree.args[0] for fact in facts if fact.tree.args and (fact.kind == "function" or fact.tree.op == "on"))
    among = next(said, NOTHING)
    return NOTHING if among != sets.INTEGERS and sets.is_space(r, among) else among


def _section(r: Reading, subject: Node, varied: Node) -> tuple[Term, list[Term]]:
    """The function of one argument, and the variables for the others, which may have any values."""
    is_call = subject.op == "call" and subject.args[1].op == "bracket"
    given, varied = subject.args[1].args if is_call else (), _DOT if varied == NOTHING else varied
    if varied == _DOT and not (given[1:] and _DOT in given) or given == (varied,):
        return _function(r, subject), []
    if not name_of(subject):
        raise Unreadable("a property in one argument is read only of a function that has a name")
    head, sorts = subject.args[0] if is_call else subject, list[Sort]()
    sort = argument(r, head).sort
    while sort.kind == "function":
        sorts, sort = [*sorts, sort.parts[0]], sort.parts[1]
    given = given or tuple(symbol(f"z_{at}") for at in range(len(sorts)))
    varied = given[int(varied.text) - 1] if varied.text.isdigit() and int(varied.text) <= len(given) else varied
    if given.count(varied) != 1:
        raise Unreadable(f"{written(varied)} is not an argument of {written(subject)}")
    values = {
        name: r.fresh(name, sorts[at]) if len(sorts) == len(given) else parameter_variable(r, name)
        for at, name in enumerate(given)
        if name == varied or name.op == "symbol" and not r.known.about(name.text, "definition")
    }
    bracket = subject.args[1] if is_call else tree("bracket", *given, text=f"({',' * (len(given) - 1)})")
    with r.binding(values):
        value = r.value(tree("call", head, bracket, text="function"))
    x = values.pop(varied)
    if values:
        r.caveat(f"what is said of {written(head)} holds at every value of its other arguments", default=True)
    return bind(x, value, "x"), list(values.values())


def _for_all(names: list[Term], claim: Term) -> Term:
    return reduce(lambda body, name: node("forall", bind(name, body, "z")), names[::-1], claim)


def _for_pairs(r: Reading, sort: Sort, among: Node, claim: Callable[[Term, Term], Term]) -> Term:
    inside = None if among == NOTHING else sets.indicator_of(r, among, sort)

    def guarded(x: Term, rest: Term) -> Term:
        return rest if inside is None else provided(apply(inside, x), rest)

    return forall(sort, lambda x: guarded(x, forall(sort, lambda y: guarded(y, claim(x, y)), "y")), "x")


def convex(r: Reading, said: Node) -> Term:
    """Or concave; strictly or not; everywhere, or between the points of a set."""
    function, others = _section(r, said.args[0], _confinement(said, "in"))
    function, among = _of_one_argument(function), _confinement(said, "on")
    if among == NOTHING and not others:
        domain = _domain(r, said.args[0])
        if domain != NOTHING and not key(sets.resolved(r, domain)) or key(domain).startswith("\\mathbb"):
            among = domain
        else:  # of a set that only has a name, a text seldom says which points are in it
            _note_domain(r, said.args[0])
    is_strict = said.text.startswith("strictly")
    sign = ("l" if said.text.endswith("convex") else "g") + ("t" if is_strict else "e")
    if others and said.text == "convex" and among == NOTHING:
        return _for_all(others, standard("convex", function))

    def chord(x: Term, y: Term, t: Term) -> Term:
        ends = t * apply(function, x) + (1 - t) * apply(function, y)
        inside = apply(function, t * x + (1 - t) * y)
        within = all_of([t > 0, t < 1, node("ne", x, y)]) if is_strict else between(0, t, 1)
        return within >> node(sign, inside, ends)

    return _for_all(others, _for_pairs(r, function.data, among, lambda x, y: forall(REAL, partial(chord, x, y), "t")))


def monotone(r: Reading, said: Node) -> Term:
    """Increasing or decreasing, on the function's domain if no other set is named."""
    function, others = _section(r, said.args[0], _confinement(said, "in"))
    function, among = _of_one_argument(function), _confinement(said, "on")
    if function.data != REAL:
        raise Unreadable("only a function of a number is read as increasing or decreasing")
    if among == NOTHING and not others:
        among = _domain(r, said.args[0])
    sign = "lt" if said.text.startswith("strictly") else "le"

    def in_order(x: Term, y: Term) -> Term:
        values = apply(function, x), apply(function, y)
        return node(sign, x, y) >> node(sign, *values[:: 1 if said.text.endswith("increasing") else -1])

    return _for_all(others, _for_pairs(r, REAL, among, in_order))


def subgradient(r: Reading, said: Node) -> Term:
    """That the line through f(x) with this slope stays below f."""
    slope, call = said.args
    if call.op != "call" or call.args[1].text != "()" or call.args[1].op != "bracket":
        raise Unreadable("a subgradient is read only of a function of one argument, at a point")
    if r.known.says(name_of(call), "concave"):
        raise Unreadable("the subgradient of a concave function is not read")
    if not any(r.known.says(name_of(call), word) for word in ("convex", "strongly_convex")):
        r.caveat(f"{written(slope)} is a subgradient as of a convex function", default=True)
    g, x = alike(r, [r.value(slope), r.value(call.args[1].args[0])], "a subgradient at")
    y = r.fresh(_DOT, REAL if x.sort.scalar else x.sort)

    def at(point: Term) -> Term:
        with r.binding({_DOT: point}):
            return r.scalar(tree("call", call.args[0], tree("bracket", _DOT, text="()"), text="function"), "a value")

    _note_domain(r, call)
    return node("forall", bind(y, at(y) >= at(x) + (node("dot", g, y - x) if x.sort.shape else g * (y - x)), "y"))


def _note_domain(r: Reading, subject: Node) -> None:
    if _domain(r, subject) != NOTHING:
        r.caveat(f"what is said of {name_of(subject)} holds beyond its domain", default=True)


def differentiable(r: Reading, said: Node) -> Term:
    if said.args[1:]:
        slope = r.term(tree("derivative", *said.args))
        return node("differentiable", *slope.args)
    function = _function(r, said.args[0])
    _note_domain(r, said.args[0])
    x = r.fresh(symbol("x"), function.sort.parts[0])
    return node("forall", bind(x, node("differentiable", bind(x, apply(function, x), "x"), x), "x"))


def _has_one_norm(sort: Sort) -> bool:
    return sort == REAL or sort.shape[1:] == (ONE,)


def graded(r: Reading, said: Node) -> Term:
    """L-Lipschitz, L-smooth or μ-strongly convex, in the Euclidean norm. Only the first is read on a set."""
    name, (subject, stated, *more), among = said.text, said.args, _confinement(said, "on")
    is_slope = (subject.op, subject.text, len(subject.args)) == ("gradient", "1", 1)
    if name == "lipschitz" and (is_slope or subject.op == "prime" and not is_declared(r, key(subject))):
        name, subject = "smooth", subject.args[0]
    if stated == NOTHING or {part.op for part in more} - {"on", "in"} or f"{UNHALVED} {name}" in r.known.conventions:
        raise Unreadable("its constant is not read, or the text defines the word in its own way")
    if among != NOTHING and name != "lipschitz":
        raise Unreadable(f"'{name.replace('_', ' ')}' is not read on a set")
    if key(subject) and not is_declared(r, key(subject)) and key(subject) not in r.origins.values():
        r.guesses.functions.setdefault(key(subject), function_sort(REAL, REAL))  # until a call shows more
    function, others = _section(r, subject, _confinement(said, "in"))
    function, constant = _of_one_argument(function, scalar=name != "lipschitz"), r.value(stated)
    takes, gives = function.sort.parts
    if not (_has_one_norm(takes) and (gives.scalar or _has_one_norm(gives)) and constant.sort.scalar):
        raise Unreadable("it is read only of a function of a number or a vector, and with a number for its constant")
    if others and mentions(stated) & (free_keys(subject) - {name_of(subject)}):
        raise Unreadable("its constant depends on another argument")
    if constant.free:
        r.trace.usual[r.closed(constant > 0)] = f"{text(constant)} > 0"
    if among != NOTHING:
        return _for_all(others, standard("lipschitz_on", function, constant, sets.indicator_of(r, among, takes)))
    _note_domain(r, subject)
    return _for_all(others, standard(name, function, constant))
