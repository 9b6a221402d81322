"""From a recipe to an expression that says what was written.

Floats are exact from the start. Each operation is done as SymPy does it, unless that drops a condition for having a
value, decides a relation, or uses an assumption on a bound variable: then its operands are wrapped in Hold.
"""

import contextlib
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import Application, UndefinedFunction
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from ...kernel.errors import ShapeError
from ..binders import Exists, ForAll, OverRange, OverSet
from ..continuity import Continuous, Differentiable
from ..domains import is_evident, needs, same_domain
from ..errors import Collapsed
from ..kinds import Expression
from ..node import Hold, Node, exact
from ..sets import SetOf
from ..variables import is_random
from . import operations
from .branches import is_branched
from .operations import Attribute, Method
from .outlines import lacks_a_need
from .purity import exact_counterpart, is_data, is_formula, is_number
from .recipe import Caveat, Recipe, as_dict, as_list, as_tuple, is_same, kept, suspects
from .roundings import floats_in, is_long, is_rounded

Bare: TypeAlias = frozenset[tuple[Expression, Expression]]  # bound symbols, each with one that assumes only its range

MAX_EXPONENT = 1000  # in numerator or denominator, for SymPy to work a power out exactly
MAX_BITS = 100_000  # of a fraction that stands for a float: each round of a loop may double them
_TOTAL: tuple[Any, ...] = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.matmul,
    operator.neg,
    operations.total,
    sp.exp,
    abs,
    sp.Abs,
    Method("dot"),
)
_TOTAL += (operator.lt, operator.le, operator.gt, operator.ge, sp.Eq, sp.Ne, operator.and_, operator.or_, sp.And, sp.Or)
_OPERATORS = (*operations.SIGNS.values(), operations.total, operations.product, abs, pow, sp.sqrt, sp.root, sp.cbrt)
_OPERATORS += (sp.det, sp.trace)
_MEMBERS = (Attribute("I"), *map(Method, ("inv", "inverse", "det", "contains", "dot")))
_OPERATOR_CLASSES = (Application, Relational, sp.Add, sp.Mul, sp.Pow, sp.MatPow, sp.Contains)
_NUMERICALLY_DECIDED = (abs, sp.Abs, sp.Max, sp.Min, sp.sign, sp.floor, sp.ceiling, sp.KroneckerDelta)
_ON_BINARY_FLOATS = (sp.Rational, sp.Integer, round, operator.floordiv, operator.mod)  # asked of the float itself
_SUBSTITUTIONS = (Method("subs"), Method("xreplace"), Method("replace"))
_CALLS = (*_SUBSTITUTIONS, operations.call)
_ON_SETS = {operator.sub: sp.Complement, operator.and_: sp.Intersection, operator.or_: sp.Union, operator.add: sp.Union}
_ON_SETS |= {function: function for function in (sp.Complement, sp.Intersection, sp.Union, sp.Eq, sp.Ne)}


def lost(part: object) -> Collapsed:
    try:
        part = str(part)
    except ValueError:  # Python prints no integer of thousands of digits
        part = "something else"
    return Collapsed(
        f"SymPy or Python changed what may be a part of this into {part}, and the whole cannot be rebuilt without "
        "running your code again. Write that part in the call, or keep it from being evaluated: Hold(x)/x, "
        "exp(Hold(log(x))), Ne(w, 0, evaluate=False), Rational(1, 3)"
    )


def _exact(value: Any) -> Any:
    if isinstance(value, float) and math.isfinite(value):
        return sp.Rational(Fraction(repr(float(value))))
    if type(value) in (list, tuple):
        return type(value)(map(_exact, value))
    has_floats = isinstance(value, sp.Expr | sp.MatrixBase) and value.has(sp.Float)
    return exact(value) if has_floats and is_data(value) else value


def rebuilt(recipe: Recipe) -> Any:
    with contextlib.suppress(RecursionError):
        return Rebuilding(recipe.value).value(recipe)
    # The rounds of a loop make a deep recipe for a shallow value, so the innermost go first.
    rebuilding, waiting, seen = Rebuilding(recipe.value), [(recipe, False)], set()
    while waiting:
        part, is_ready = waiting.pop()
        if is_ready:
            rebuilding.value(part)
        elif part not in seen:
            seen.add(part)
            waiting += [(part, True), *((inner, False) for inner in part.parts if part.function)]
    return rebuilding.value(recipe)


class Rebuilding:
    """Of the recipes that went into one argument. A `lenient` one lets SymPy decide what the assumptions settle."""

    def __init__(self, argument: Any, *, lenient: bool = False) -> None:
        self._floats, self._lenient = floats_in(argument), lenient
        self._done: dict[tuple[Recipe, Bare], Any] = {}
        self._unrounded: set[Recipe] = set()  # in doubt, but seen to have given no long float
        self._examiner = self if lenient else Rebuilding(argument, lenient=True)

    def value(self, recipe: Recipe, bare: Bare = frozenset()) -> Any:
        if (recipe, bare) not in self._done:
            self._done[recipe, bare] = recipe.value  # an origin may lead back here
            self._done[recipe, bare] = self._made(recipe, bare)
        return self._done[recipe, bare]

    def _made(self, recipe: Recipe, bare: Bare) -> Any:
        function, value = recipe.function, recipe.value
        if function is None or function is kept:
            return self._taken(recipe, bare)
        if not recipe.known and isinstance(value, Relational):
            return self._made(replace(recipe, function=None), bare)
        if function in _ON_BINARY_FLOATS and all(_is_binary(part.value, function) for part in recipe.parts):
            return _exact(value)
        if function in operations.ROUNDING and len(recipe.parts) == 1 and not isinstance(recipe.parts[0].value, str):
            return self.value(recipe.parts[0], bare)
        if function in operations.CONSTANTS:
            return operations.CONSTANTS[function]
        if isinstance(value, sp.Basic) and not is_formula(value):
            return value
        if function in operations.REPEATED:
            return self._repeated(function, recipe, bare)
        inner = frozenset((dict(bare) | dict(_bound(function, [part.value for part in recipe.parts], bare))).items())
        body = 1 if function is sp.Lambda else 0
        parts = [self.value(part, inner if place == body else bare) for place, part in enumerate(recipe.parts)]
        options = {name: self.value(part, inner if name == "where" else bare) for name, part in recipe.options.items()}
        if function in (as_list, as_tuple, as_dict):
            return function(*parts)
        unchanged = not options and all(map(operator.is_, parts, (part.value for part in recipe.parts)))
        if unchanged and isinstance(value, Node) and not _is_operator(function) and function not in _CALLS:
            return value
        if self._lenient and not bare and _is_settled(value, parts):
            return value
        try:
            return _short(_exact(_operated(function, parts, options, value, bare)), value)
        except Exception as error:
            if isinstance(error, RecursionError):
                raise
            if not recipe.known:  # the stand-in may be of the wrong kind
                return self._made(replace(recipe, function=None), bare)
            if isinstance(error, ShapeError | Collapsed):
                raise
            raise lost(value) from error

    def _taken(self, recipe: Recipe, bare: Bare) -> Any:
        """A value whose making cannot be followed."""
        value = recipe.value
        if recipe.known and (is_formula(value) or is_number(value)) and is_branched(recipe):
            raise Collapsed(Caveat.BRANCHED.value)
        found = suspects(recipe) if is_formula(value) or isinstance(value, float) else []
        same = [one for one in found if isinstance(value, float) and one.known and is_same(one.value, value)]
        readings = {self._examiner.value(one, bare) for one in same}  # as of 1/3 among the parameters of a test
        floats = floats_in(value) if recipe.known else [] if recipe in self._unrounded else self._floats
        for suspect in found:
            if len(readings) != 1 or suspect not in same:
                self._require_unchanged(suspect, bare, floats)
        if recipe.known and is_formula(value) and not isinstance(value, BooleanAtom) and lacks_a_need(recipe):
            raise Collapsed(Caveat.UNSEEN.value)
        may_be_in = not self._lenient or any(map(is_long, self._floats))  # one that is only examined may be unused
        if recipe.known and may_be_in and is_rounded(recipe):
            raise Collapsed(Caveat.ROUNDED.value)
        return _exact(readings.pop() if len(readings) == 1 else value)

    def _repeated(self, function: Any, recipe: Recipe, bare: Bare) -> Any:
        """A computation, done again with exact numbers. SymPy cannot compute with what is held."""
        written = [part.value for part in recipe.parts]
        parts = [self._examiner.value(part, bare) for part in recipe.parts]
        for part, was in zip(parts, written, strict=True):
            if _is_symbolic(part) and part.has(Hold) and part != _exact(was):
                raise lost(was)
        if all(map(operator.is_, parts, written)):
            return recipe.value
        return _short(function(*parts, **{name: part.value for name, part in recipe.options.items()}), recipe.value)

    def _require_unchanged(self, recipe: Recipe, bare: Bare, floats: list[float]) -> None:
        if recipe.caveat and (recipe.caveat is not Caveat.ROUNDED or any(map(is_long, floats))):
            raise Collapsed(recipe.caveat.value)
        if recipe.caveat:
            self._examiner._unrounded.add(recipe)
        value = recipe.value
        if is_data(value) and (is_formula(value) or (self._floats and isinstance(value, float))):
            rebuilt = self._examiner.value(recipe, bare)
            is_made_exact = floats_in(value) and not self._floats and same_domain(sp.sympify(rebuilt), value)
            if rebuilt not in (value, exact(sp.sympify(value))) and not is_made_exact:
                raise lost(value if recipe.known else "something else")


def _is_binary(value: Any, function: Any) -> bool:
    return (is_number(value) and type(value) is not bool) or (function is sp.Rational and isinstance(value, sp.Float))


def _short(value: Any, was: Any) -> Any:
    numbers = value.atoms(sp.Rational) if _is_symbolic(value) else ()
    if any(max(abs(number.p), number.q).bit_length() > MAX_BITS for number in numbers) and floats_in(was):
        raise Collapsed(Caveat.ROUNDED.value)
    return value


def _is_settled(value: Any, parts: list[Any]) -> bool:
    """Whether SymPy decided it between finite scalars that have values, as it does t > 0 for a positive t."""
    if not isinstance(value, BooleanAtom) or not all(is_number(part) or isinstance(part, sp.Expr) for part in parts):
        return False
    sides = list(_flat(parts))
    is_plain = not any(side.is_Matrix or side.is_infinite or side.has(Hold) for side in sides)
    return is_plain and any(side.free_symbols for side in sides) and _keeps_needs(value, parts)


def _operated(function: Any, parts: list[Any], options: dict[str, Any], was: Any, bare: Bare) -> Any:
    if not any(map(_is_symbolic, parts)) and (is_number(was) and not isinstance(was, float)):
        return was
    if function in (operations.both, operations.either) and not any(map(_is_condition, parts)):
        return function(*parts)  # a choice, as in `scale or 1`
    if is_number(was) or function in operations.SYMBOLIC:
        function = exact_counterpart(function) or operations.SYMBOLIC.get(function, function)
        if function in (len, operator.is_, operator.is_not, Fraction) or not all(map(_is_operand, parts)):
            return was
        parts = [sp.sympify(part) for part in parts]
    if function in _ON_SETS and all(isinstance(p, sp.Set) for p in parts) and any(p.free_symbols for p in parts):
        return _ON_SETS[function](*parts, evaluate=False)  # SymPy takes {x, t} − {x} for {t}
    make = partial(function, **options)
    if function in _CALLS:
        return _substituted(make, parts, function is operations.call, bare)
    if _is_subclass(function, ExprWithLimits) and _would_hoist(parts[0]):
        return make(Hold(parts[0]), *parts[1:])
    if not _is_operator(function) or options.get("evaluate") is False:
        return make(*parts)
    if function in (operator.pow, pow, sp.Pow) and _is_long_power(*parts[:2]):
        return make(*_held(parts))
    if function in (operator.mul, operator.truediv) and _is_scaled(*parts):  # one entry may keep what another cancels
        return parts[0].applyfunc(lambda entry: _operated(function, [entry, parts[1]], {}, entry, bare))
    result = make(*parts)
    if not is_formula(result) or not all(map(_is_operand, parts)) or _is_faithful(function, make, parts, result, bare):
        return result
    return _shielded(make, parts)


def _is_scaled(matrix: Any, factor: Any) -> bool:
    is_scalar = isinstance(factor, sp.Expr) and not factor.is_Matrix
    return isinstance(matrix, sp.MatrixBase) and is_scalar and bool(factor.free_symbols)


def _is_operator(function: Any) -> bool:
    """Whether SymPy evaluates it as it builds it."""
    is_class = _is_subclass(function, _OPERATOR_CLASSES) and not isinstance(function, UndefinedFunction)
    return is_class or any(function is known for known in _OPERATORS) or function in _MEMBERS


def _is_subclass(function: Any, classes: Any) -> bool:
    return isinstance(function, type) and issubclass(function, classes)


def _is_symbolic(value: Any) -> bool:
    return isinstance(value, sp.Basic | sp.MatrixBase)


def _is_condition(value: Any) -> bool:
    return isinstance(value, bool | Boolean) and not isinstance(value, sp.Expr)


def _is_operand(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_operand, value))
    return is_number(value) or isinstance(value, sp.Expr | Boolean | sp.MatrixBase | sp.Set)


def _would_hoist(body: Any) -> bool:
    """SymPy moves a Piecewise out of an inner sum, past its index."""
    return _is_symbolic(body) and any(inner.has(sp.Piecewise) for inner in body.atoms(ExprWithLimits))


def _is_long_power(base: Any, exponent: Any) -> bool:
    base, exponent = sp.sympify(base), sp.sympify(exponent)
    has_number = not base.is_Matrix and base.as_coeff_Mul()[0] != 1
    return bool(has_number and exponent.is_Rational and max(abs(exponent.p), exponent.q) > MAX_EXPONENT)


def _flat(parts: Sequence[Any]) -> Iterator[Expression]:
    for part in parts:
        yield from _flat(part) if isinstance(part, tuple) else [sp.sympify(part)]


def _stripped(value: Any, bare: Bare) -> Any:
    if isinstance(value, tuple):
        return tuple(_stripped(part, bare) for part in value)
    value = sp.sympify(value)
    return value.xreplace(dict(bare)) if bare else value


def _is_faithful(function: Any, make: Callable[..., Any], parts: list[Any], result: Any, bare: Bare) -> bool:
    operands = list(_flat(parts))
    if isinstance(result, BooleanAtom):
        return all(part.is_Rational or isinstance(part, BooleanAtom) for part in operands)
    if function in _NUMERICALLY_DECIDED and any(part.is_number and not part.is_Number for part in operands):
        return False
    if bare and any(part.has(*dict(bare)) for part in operands):
        parts, result = [_stripped(part, bare) for part in parts], _stripped(result, bare)
        if sp.sympify(make(*parts)) != result:
            return False
    if function in _TOTAL or (function is operator.pow and type(parts[1]) is int and parts[1] > 0):
        return _keeps_needs(result, parts)
    try:
        reference = make(*_held(parts))
    except (TypeError, ValueError, NotImplementedError):  # as for the order of a 1×1 matrix
        return _keeps_needs(result, parts)
    return same_domain(sp.sympify(reference), sp.sympify(result)) and _keeps_needs(reference, parts)


def _keeps_needs(result: Any, parts: Sequence[Any]) -> bool:
    return all(map(is_evident, frozenset().union(*map(needs, _flat(parts))) - needs(sp.sympify(result))))


def _shielded(make: Callable[..., Any], parts: list[Any]) -> Any:
    if any(part.is_infinite for part in _flat(parts)) and isinstance(make(*parts), BooleanAtom):
        return _with_infinity(make, parts)
    result = make(*_held(parts))
    if isinstance(result, BooleanAtom) or not _keeps_needs(result, parts):
        raise lost(result)
    return result


def _with_infinity(make: Callable[..., Any], parts: list[Any]) -> Any:
    """SymPy knows that even a held number is finite."""
    blanks = [sp.Dummy() for _ in parts]
    relation = make(*blanks)
    if not isinstance(relation, Relational):
        return make(*parts)
    return relation.func(*(parts[blanks.index(side)] for side in relation.args), evaluate=False)


def _held(parts: Sequence[Any]) -> list[Any]:
    """Each operand in a Hold of its own, since equal ones would cancel."""
    seen: set[Expression] = set()
    keeps_numbers = any(part.is_Matrix for part in _flat(parts))

    def hold(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(hold, part))
        value = sp.sympify(part)
        if isinstance(value, BooleanAtom | sp.Set) or value in (sp.oo, -sp.oo) or (keeps_numbers and value.is_Number):
            return Hold(value) if value == 0 and any(map(needs, _flat(parts))) else value
        held = Hold(value)
        while held in seen:
            held = Hold(held)
        seen.add(held)
        return held

    return list(map(hold, parts))


def _substituted(make: Callable[..., Any], parts: list[Any], is_call: bool, bare: Bare) -> Any:
    whole, result = parts[0], make(*parts)
    if not is_formula(result) or not (isinstance(result, Boolean) or needs(sp.sympify(whole)) or whole.has(Relational)):
        return result
    if is_call:
        held = _held(parts[1:])
    elif len(parts) == 3:
        held = [parts[1], *_held(parts[2:])]
    else:
        old, new = zip(*(parts[1].items() if isinstance(parts[1], dict) else parts[1]), strict=True)
        if not all(map(_is_operand, new)):
            return result
        held = [type(parts[1])(zip(old, _held(new), strict=True))]
    try:
        reference = make(whole, *held)
    except Exception:  # as for a size, or a function
        return result
    first, second = _stripped(reference, bare), _stripped(result, bare)
    decided = len(second.atoms(Relational)) < len(first.atoms(Relational))
    return reference if decided or not same_domain(first, second) else result


def _bound(function: Any, parts: Sequence[Any], bare: Bare) -> Iterator[tuple[Expression, Expression]]:
    """The symbols that the call binds in its body, where it does not keep them to their assumptions."""
    for symbol, integer, ends in _ranges(function, parts):
        if isinstance(symbol, sp.Symbol | sp.IndexedBase) and symbol.is_real and not is_random(symbol):
            ends = [_stripped(end, bare) for end in ends]
            signs = ("positive", "negative", "nonnegative", "nonpositive")
            kept = [sign for sign in signs if ends and all(getattr(end, f"is_extended_{sign}", None) for end in ends)]
            facts = [fact for fact in ["real", *kept, *["integer"] * integer] if symbol.assumptions0.get(fact)]
            other = (sp.Symbol if symbol.is_Symbol else sp.IndexedBase)(symbol.name, **dict.fromkeys(facts, True))
            if other.assumptions0 != symbol.assumptions0:
                yield symbol, other


def _ranges(function: Any, parts: Sequence[Any]) -> Iterator[tuple[Any, bool, Sequence[Any]]]:
    """Each variable, whether it stays an integer, and the ends between which it runs."""
    limits = [tuple(part) if isinstance(part, tuple | list | sp.Tuple) else (part,) for part in parts[1:]]
    if function in (sp.Sum, sp.Product, ForAll, Exists) or _is_subclass(function, (OverRange, OverSet, SetOf)):
        yield from ((limit[0], True, (limit[1], sp.oo)) for limit in limits if len(limit) == 3)
    elif function is sp.Integral:
        yield from ((limit[0], False, limit[1:]) for limit in limits if limit)
    elif function is sp.Limit and len(parts) > 2:
        yield parts[1], bool(parts[2] == sp.oo), [] if parts[2] == 0 else parts[2:3]
    elif function is sp.Derivative:
        for symbol in (limit[0] for limit in limits if limit and isinstance(limit[0], sp.Symbol | sp.Indexed)):
            moved = symbol.base if isinstance(symbol, sp.Indexed) else symbol
            yield moved, False, [symbol] if symbol.is_positive or symbol.is_negative else []
    elif function in (Continuous, Differentiable):
        yield from ((limit[0], False, []) for limit in limits if limit)
    elif function is sp.Lambda and parts:
        yield from ((symbol, False, []) for symbol in _flat(parts[:1]))
    elif function is sp.Subs and limits:
        yield from ((symbol, False, []) for symbol in limits[0])
    elif function in _SUBSTITUTIONS and len(parts) > 1:
        pairs = [parts[1:]] if len(parts) == 3 else parts[1].items() if isinstance(parts[1], dict) else parts[1]
        for old, new in (pair for pair in pairs if _is_operand(pair[1])) if isinstance(pairs, Iterable) else ():
            yield old, bool(getattr(sp.sympify(new), "is_integer", False)), [new]
