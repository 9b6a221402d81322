"""Numbers, conditions and functions."""

import operator
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from ...kernel.terms import Sort, Term
from ..errors import NotComputable
from ..formulas import RELATIONS, opened
from . import stable
from .arithmetic import Value, missing
from .scope import Scope, along, rule, widened

_PROBES = np.append(np.arange(-128, 129) / 32, [-30, -7, 0.01, -0.01, 7, 30])

rule("num")(lambda term, scope: scope.numbers.number(term.data))
rule("true false")(lambda term, scope: np.float64(term.op == "true"))
rule("named")(lambda term, scope: scope(term.args[0]))
rule("tuple")(lambda term, scope: tuple(scope.each(term.args)))
rule("not")(lambda term, scope: 1 - scope(term.args[0]))
rule("indicator")(lambda term, scope: scope.numbers.convert(scope(term.args[0])))
rule("abs")(lambda term, scope: abs(scope(term.args[0])))


@rule("exp sinh cosh tanh sin cos max min factorial binomial pi")
def _function(term: Term, scope: Scope) -> Value:
    return scope.numbers.call(term.op, *scope.each(term.args))


@rule("floor sign")
def _step(term: Term, scope: Scope) -> Value:
    x = scope(term.args[0])
    if scope.numbers.tolerance and not scope.numbers.precise:
        x = np.where(order(x, np.rint(x), scope, cancels(term.args[0])) == 0, np.rint(x), x)
    return scope.numbers.call(term.op, x)


@rule("pow")
def _power(term: Term, scope: Scope) -> Value:
    base, exponent = term.args
    x = scope(base)
    if exponent.op == "num" and exponent.data == 2:
        return x * x
    return scope.numbers.call("pow", x, scope(exponent))


@rule("add")
def _add(term: Term, scope: Scope) -> Value:
    if (near_zero := stable.exp_minus_one(term, scope)) is not None:
        return near_zero
    parts = [scope(part) for part in term.args]
    total = scope.numbers.add(parts)
    if scope.world.jitter is None or term.sort.kind == "int":
        return total
    return scope.rounded(total, sum(map(abs, parts)))


@rule("mul")
def _multiply(term: Term, scope: Scope) -> Value:
    return stable.rescued(term, scope, reduce(operator.mul, scope.each(term.args)))


def conjunction(truths: Value) -> Value:
    """Along the first axis. A false part settles it, whatever the others are."""
    return np.where(np.any(truths == 0, axis=0), 0.0, np.min(truths, axis=0, initial=1.0))


def both(p: Value, q: Value) -> Value:
    return np.where((p == 0) | (q == 0), 0.0, p * q)


rule("and")(lambda term, scope: reduce(both, scope.each(term.args)))
rule("or")(lambda term, scope: 1 - reduce(both, (1 - scope(part) for part in term.args)))
rule("implies")(lambda term, scope: 1 - both(scope(term.args[0]), 1 - scope(term.args[1])))


@lru_cache(maxsize=8192)
def cancels(term: Term) -> bool:
    """Whether rounding can leave a small number where the true value is 0."""
    if term.op in ("var", "num", "exp", "indicator", "prob"):
        return False
    if term.op == "log" and (rest := stable.less_one(term.args[0])) is not None:
        return cancels(rest)
    if term.op in ("mul", "pow", "abs", "named", "max", "min"):
        return any(map(cancels, term.args))
    return True


def order(x: Value, y: Value, scope: Scope, cancelled: bool = True) -> Value:
    """The sign of x − y, and 0 where they agree to within the tolerance."""
    gap = x - y
    if scope.numbers.precise:
        return np.asarray(scope.numbers.call("sign", gap), float)
    if scope.numbers.tolerance:
        return np.sign(gap) * (abs(gap) > scope.numbers.tolerance * (np.minimum(abs(x), abs(y)) + cancelled))
    return np.sign(gap)


def equal(x: Value, y: Value, sort: Sort, scope: Scope, cancelled: bool = True) -> Value:
    if sort.kind == "tuple":
        return reduce(both, (equal(*parts, scope, cancelled) for parts in zip(x, y, sort.parts, strict=True)))
    if sort.kind == "list":
        alike = (equal(*pair, sort.parts[0], scope, cancelled) for pair in zip(x, y, strict=False))
        return reduce(both, alike, np.float64(len(x) == len(y)))
    if sort.kind == "function":
        return same_function(x, y, sort, scope)
    same = 1 - abs(order(x, y, scope, cancelled))
    return np.min(same, axis=(-2, -1)) if sort.shape else same


@rule(" ".join(RELATIONS))
def _compare(term: Term, scope: Scope) -> Value:
    left, right = term.args
    cancelled = cancels(left) or cancels(right)
    if term.op in ("eq", "ne"):
        same = equal(scope(left), scope(right), left.sort, scope, cancelled)
        return same if term.op == "eq" else 1 - same
    sign = order(scope(left), scope(right), scope, cancelled) * (1 if term.op[0] == "g" else -1)
    return np.maximum(sign, 0) if term.op[1] == "t" else np.minimum(sign + 1, 1)


@dataclass(frozen=True, eq=False)
class Closure:
    function: Term
    home: Scope
    spelled_out = True

    def __call__(self, scope: Scope, argument: Value) -> Value:
        name, body = opened(self.function)
        return self.home._replace(rank=scope.rank, cases=scope.cases).let(name, argument)(body)


@dataclass(frozen=True, eq=False)
class Choice:
    """A function that differs from case to case."""

    picks: Value
    options: list[Value]
    sort: Sort

    def __call__(self, scope: Scope, argument: Value) -> Value:
        return select(self.picks, [option(scope, argument) for option in self.options], self.sort.parts[1])


def select(picks: Value, options: list[Value], sort: Sort) -> Value:
    """In each case, the option that is picked there."""
    if np.size(picks) == 1 and not missing(np.asarray(picks).item()):
        return options[int(np.asarray(picks).item())]
    if sort.kind == "function":
        return Choice(picks, options, sort)
    if sort.kind == "tuple":
        return tuple(select(picks, [option[k] for option in options], part) for k, part in enumerate(sort.parts))
    if sort.kind == "list":
        if len(set(map(len, options))) > 1:
            raise NotComputable("a list must have one length in all cases")
        return tuple(select(picks, list(members), sort.parts[0]) for members in zip(*options, strict=True))
    result: Value = np.nan
    for k, option in enumerate(options):
        result = np.where(widened(picks == k, sort), option, result)
    return result


def same_function(f: Value, g: Value, sort: Sort, scope: Scope) -> Value:
    for one, other in ((f, g), (g, f)):
        if isinstance(one, Choice):
            return select(one.picks, [same_function(h, other, sort, scope) for h in one.options], Sort("bool"))
    if f is g:
        return np.float64(1)
    # Functions that were drawn are told apart by identity, which keeps a drawn class exactly its listed members.
    if hasattr(f, "spelled_out") or hasattr(g, "spelled_out"):
        points, inner = _probes(sort.parts[0], scope), scope.deeper()
        return conjunction(scope.gather(equal(f(inner, points), g(inner, points), sort.parts[1], inner), len(_PROBES)))
    return np.float64(0)


def _probes(sort: Sort, scope: Scope, shift: int = 0) -> Value:
    """Arguments at which to tell functions apart."""
    if sort.kind == "tuple":
        return tuple(_probes(part, scope, 37 * k) for k, part in enumerate(sort.parts))
    if not (sort.scalar or sort.shape):
        raise NotComputable(f"functions of a {sort} cannot be compared")
    points = np.resize(np.roll(_PROBES, shift), (*scope.shape(sort), len(_PROBES) + 50))[..., 50:]
    return along(np.moveaxis(np.rint(points) if sort.kind == "int" else points, -1, 0), scope.rank, len(sort.shape))


rule("lambda")(Closure)
rule("ite")(lambda t, scope: select(scope(t.args[0]), [scope(t.args[2]), scope(t.args[1])], t.sort))


@rule("apply")
def _apply(term: Term, scope: Scope) -> Value:
    function, argument = scope.each(term.args)
    if isinstance(argument, Choice) and term.sort.scalar and not term.args[0].random:  # a risk, once for each option
        return select(argument.picks, [function(scope, option) for option in argument.options], term.sort)
    result = function(scope, argument)
    return result if term.sort.parts or term.sort.kind == "bool" else scope.numbers.convert(result)


def _scalars(value: Value, sort: Sort, scope: Scope) -> list[Value]:
    """The numbers that make up a value. Two terms stand for a sequence."""
    if sort.kind == "tuple":
        return [x for part, kind in zip(value, sort.parts, strict=True) for x in _scalars(part, kind, scope)]
    if sort.kind == "list":
        return [np.float64(len(value)), *(x for member in value for x in _scalars(member, sort.parts[0], scope))]
    if sort.kind == "function":
        if sort.parts[0].kind != "int":
            raise NotComputable("the law of a random function cannot be compared")
        return [x for i in (1, 2) for x in _scalars(value(scope, np.float64(i)), sort.parts[1], scope)]
    return [value[..., i, j] for i, j in np.ndindex(value.shape[-2:])] if sort.shape else [value]


def fingerprint(value: Value, sort: Sort, scope: Scope) -> Value:
    """One number that tells values apart: no simple numbers make two such sums equal."""
    return sum(x * (k + np.pi) ** 0.37 for k, x in enumerate(_scalars(value, sort, scope)))
