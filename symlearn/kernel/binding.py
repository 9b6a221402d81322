"""Substitution, and the opening and closing of binders. Nothing here captures a variable or the outcome."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from .errors import CaptureError, SortError, require
from .terms import OPERATORS, Sort, Term, in_use, make, node, variable

Visit = Callable[[Term, int, bool], Term | None]
_serial = itertools.count()


def fresh(sort: Sort) -> Term:
    """A variable that no term has yet, and that sorts after the earlier ones. A user's name may start with `#` too."""
    names = (f"#{serial:012}" for serial in _serial)
    return variable(next(name for name in names if not in_use(name, sort)), sort)


def transform(term: Term, visit: Visit, sizes: Mapping[Term, Term] = {}) -> Term:
    """Replace each outermost subterm for which `visit(subterm, lambdas above it, is it frozen)` gives a term."""
    found = visit(term, 0, False)
    return _rebuilt(term, 0, False, visit, sizes, {}) if found is None else found


def _rebuilt(
    term: Term, level: int, frozen: bool, visit: Visit, sizes: Mapping[Term, Term], done: dict[object, Term]
) -> Term:
    """Not a closure: one that calls itself is a cycle, which would leave all its terms to the collector."""
    level, frozen = level + (term.op == "lambda"), frozen or OPERATORS[term.op].freezes
    args, same = [], True
    for arg in term.args:
        if (found := done.get(key := (id(arg), level, frozen))) is None:
            found = visit(arg, level, frozen)
            found = done[key] = _rebuilt(arg, level, frozen, visit, sizes, done) if found is None else found
        args.append(found)
        same = same and found is arg
    resized = term.sort.free and not term.sort.free.isdisjoint(sizes)
    if same and not resized:
        return term
    if term.op == "apply" and term.args[0].op != "lambda":
        return apply(*args)
    return make(term.op, tuple(args), _resized(term.data, sizes) if resized else term.data, term.hint)


def _resized(data: object, sizes: Mapping[Term, Term]) -> object:
    if isinstance(data, Sort):
        return resize(data, sizes)
    return tuple(_resized(item, sizes) for item in data) if isinstance(data, tuple) else data


def resize(sort: Sort, values: Mapping[Term, Term]) -> Sort:
    """The sort with values put for the variables in its sizes."""
    shape = tuple(_substitute(size, values) for size in sort.shape)
    return Sort(sort.kind, shape, tuple(resize(part, values) for part in sort.parts), sort.name)


def _placed(value: Term, frozen: bool) -> Term:
    if frozen and value.random:
        raise CaptureError("{} is random, and cannot take the place of a constant inside an expectation", value)
    return value


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free variables, all at once. A lambda that is put for a function is applied."""
    for name, value in values.items():
        require(name.op == "var" and not value.loose, "only a variable is substituted, and only by a whole term")
        if not value.sort.fits(resize(name.sort, values)):
            raise SortError("{} is a {}, and cannot stand for {}, a {}", name, name.sort, value, value.sort)
    return _substitute(term, values)


def _substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    names = frozenset(values)

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        if part.free.isdisjoint(names):
            return part
        return _placed(values[part], frozen and not part.random) if part.op == "var" and part in names else None

    return transform(term, visit, values)


def _shift(term: Term, by: int) -> Term:
    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        if part.loose <= level:
            return part
        return make("bound", data=(part.data[0] + by, part.sort)) if part.op == "bound" else None

    return transform(term, visit) if by and term.loose else term


def open_with(function: Term, argument: Term) -> Term:
    """The body of a lambda, with the argument put for its variable."""
    return _opened(function, argument, id(function), id(argument))  # equal terms may print their variables otherwise


@lru_cache(maxsize=4096)
def _opened(function: Term, argument: Term, *_: int) -> Term:
    require(function.op == "lambda", "{} is not a lambda", function)
    if not argument.sort.fits(function.data):
        raise SortError("the bound variable is a {}, but {} is a {}", function.data, argument, argument.sort)

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        if part.loose <= level:
            return part
        if part.op != "bound":
            return None
        if part.data[0] > level:
            return make("bound", data=(part.data[0] - 1, part.sort))
        require(part.sort == function.data, "a bound variable must have the sort that its binder gives")
        return _placed(_shift(argument, level), frozen)

    return transform(function.args[0], visit)


def apply(function: Term, *arguments: Term) -> Term:
    """f(a), worked out if f is a lambda and a is not captured. So the risk of a random hypothesis stays R(ĥ)."""
    for argument in arguments:
        try:
            function = open_with(function, argument) if function.op == "lambda" else node("apply", function, argument)
        except CaptureError:
            function = node("apply", function, argument)
    return function


def bind(name: Term, body: Term, hint: str | None = None) -> Term:
    """The lambda that takes this variable to the body."""
    require(name.op == "var" and not name.random, "only a variable that is not random can be bound, not {}", name)
    require(not body.loose, "only a whole term can be put under a binder")

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        if name not in part.free:
            return part
        require(name not in part.sort.free, "{} is the size of a matrix, and cannot be bound", name)
        return make("bound", data=(level, name.sort)) if part == name else None

    return make("lambda", (transform(body, visit),), name.sort, name.data[0] if hint is None else hint)


def lam(sort: Sort, body: Callable[[Term], Term], hint: str = "") -> Term:
    """The lambda for a Python function on terms."""
    name = fresh(sort)
    return bind(name, body(name), hint)


def map_body(function: Term, change: Callable[[Term], Term]) -> Term:
    """λx. change(f(x))."""
    return lam(function.data, lambda x: change(open_with(function, x)), function.hint)


@lru_cache(maxsize=1024)
def unnamed(term: Term) -> Term:
    """The term with its meaning in place of each `named` part."""
    return transform(term, lambda part, *_: unnamed(part.args[0]) if part.op == "named" else None)


def counterparts(name: Term, left: Term, right: Term) -> Iterator[Term]:
    """Each whole term that stands on one side where the variable stands on the other. These are only guesses."""
    if name in (left, right):
        other = right if left == name else left
        if not other.loose:
            yield other
    elif left.op == right.op and name in left.free | right.free:
        for ours, theirs in zip(left.args, right.args, strict=False):
            yield from counterparts(name, ours, theirs)
