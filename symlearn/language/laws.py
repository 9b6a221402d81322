"""Named laws of a scalar input and its label, and what each lets a proof assume."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from ..kernel.binding import apply
from ..kernel.build import TRUE, all_of, any_of, eq, expect, forall, provided
from ..kernel.terms import REAL, Term, node
from .callables import abstracted
from .errors import InvalidExpression
from .kinds import REALS, Expression
from .node import Node, exact, expression, require
from .variables import OBJECT, RandomVariable, Variable, unused

if TYPE_CHECKING:
    from .forward import Forward


class Part(NamedTuple):
    """Inputs in an interval with a density, or at a point with a probability; and their label."""

    where: Expression  # an Interval, or a FiniteSet of one number
    mass: Expression  # a function of the input
    label: Expression  # likewise

    @property
    def is_point(self) -> bool:
        return isinstance(self.where, sp.FiniteSet)


class Law(Node):
    """Its arguments are the noise's standard deviation, conditions on the parameters, and the parts."""

    def __new__(cls, noise: Expression, conditions: Expression, *parts: Expression) -> Law:
        return require(cls.build(OBJECT, noise, sp.Tuple(*conditions), *(sp.Tuple(*part) for part in parts)), Law)

    @property
    def noise(self) -> Expression:
        return self.args[0]

    @property
    def conditions(self) -> tuple[Expression, ...]:
        return tuple(self.args[1])

    @property
    def parts(self) -> list[Part]:
        return [Part(*part) for part in self.args[2:]]

    @property
    def labels(self) -> Expression:
        values = [part.label.body for part in self.parts]
        return sp.FiniteSet(*values) if self.noise == 0 and all(value.is_number for value in values) else sp.Reals

    def facts(self, x: Term, y: Term, forward: Forward) -> list[Term]:
        found, cells = [forward.term(condition) for condition in self.conditions], []
        for part in self.parts:
            label = apply(forward.term(part.label), forward.term(part.where.args[0]) if part.is_point else x)
            labelled = eq(y, label) if self.noise == 0 else TRUE
            cells.append(all_of([forward.member(x, part.where), labelled]))
            found.append(_share(part, x, labelled, forward))
        if self.noise != 0:
            error = y - apply(forward.term(self.parts[0].label), x)
            found += [node("independent", x, error), eq(expect(error), 0)]
            found.append(eq(expect(error**2), forward.term(self.noise**2)))
        return [fact for fact in (*found, any_of(cells)) if fact != TRUE]


def _share(part: Part, x: Term, labelled: Term, forward: Forward) -> Term:
    """The probability of the point, or of the interval up to any t."""
    if part.is_point:
        mass = part.mass.body.subs(part.mass.variable, part.where.args[0])
        return eq(node("prob", all_of([forward.member(x, part.where), labelled])), forward.term(mass))
    end = unused("t", REALS, *part)
    area = forward.function(end, REAL, sp.Integral(part.mass.body, (part.mass.variable, part.where.start, end)))

    def up_to(t: Term) -> Term:
        return provided(forward.member(t, part.where), eq(node("prob", all_of([x <= t, labelled])), apply(area, t)))

    return forall(REAL, up_to, "t")


def _scalar(value: object, what: str) -> Expression:
    found = exact(expression(value))
    if not isinstance(found, sp.Expr) or found.is_Matrix or found.is_real is False or found is sp.nan:
        raise InvalidExpression(f"{what} must be a real number, not {value!r}")
    if found.has(RandomVariable, Variable):
        raise InvalidExpression(f"{what} cannot be random, as {value} is")
    return found


def _number(value: object, what: str) -> Expression:
    if (found := _scalar(value, what)).free_symbols:
        raise InvalidExpression(f"{what} must be a number, not {value}: only probabilities and parameters are symbols")
    return found


def _conditions(*required: tuple[Expression, str]) -> list[Expression]:
    """Those that are not plainly true, each given with the complaint if it is plainly false."""
    for condition, complaint in required:
        if condition is sp.false:
            raise InvalidExpression(complaint)
    return list(dict.fromkeys(condition for condition, _ in required if condition is not sp.true))


def _chances(table: object, what: str, *, positive: bool = False) -> tuple[dict[Any, Expression], list[Expression]]:
    if not isinstance(table, Mapping) or not table:
        raise InvalidExpression(f"{what} must be a nonempty dict of probabilities, not {table!r}")
    chances = {key: _scalar(chance, f"the probability of {key}") for key, chance in table.items()}
    if sp.cancel(total := sum(chances.values())) != 1:
        raise InvalidExpression(
            f"the probabilities in {what} add up to {total}, not to 1: write thirds and the like as Rational(1, 3)"
        )
    sign = "positive" if positive else "at least 0"
    signs = [
        (chance > 0 if positive else chance >= 0, f"the probability of {key} must be {sign}, not {chance}")
        for key, chance in chances.items()
    ]
    return {key: chance for key, chance in chances.items() if chance != 0}, _conditions(*signs)


def _function(function: object) -> Expression:
    return exact(abstracted(function, {"x": REALS}))


def _constant(value: Expression) -> Expression:
    return _function(lambda _: value)


Spread = list[tuple[Expression, Callable[[Expression], Expression]]]  # where the inputs lie, and their mass there


def _spread(law: Any) -> tuple[Spread, list[Expression]]:
    """Of a dict from values to probabilities, or of a sympy.stats variable; with conditions on its parameters."""
    space: Any = getattr(law, "pspace", None)
    if space is not None and (not hasattr(space, "distribution") or law.has(RandomVariable, Variable)):
        raise InvalidExpression(f"the law of {law} must be a named one, unconditioned and with no random parameter")
    if getattr(space, "is_Continuous", False) and law.is_symbol:
        distribution = space.distribution
        ends = distribution.set.inf, distribution.set.sup
        where = sp.Interval(*(end if end.is_infinite else exact(end) for end in ends))
        density = distribution.func(*map(exact, distribution.args)).pdf
        scales = [value for value in distribution.args[1:] if type(distribution).__name__ == "NormalDistribution"]
        if any(end.free_symbols for end in ends) and not any(end.is_infinite for end in ends):
            scales.append(where.end - where.start)
        return [(where, density)], _conditions(*((scale > 0, f"{scale} must be positive") for scale in scales))
    if getattr(space, "is_Finite", False) and law.is_symbol:
        law = dict(space.distribution.dict)
    if not isinstance(law, Mapping):
        raise InvalidExpression(
            "the law of an input is a dict from values to probabilities, or a continuous or finite variable of "
            f"sympy.stats, such as Uniform('x', -1, 1); not {law!r}"
        )
    chances, conditions = _chances(law, "the law of the input")
    return [(sp.FiniteSet(_number(x, "an input")), _constant(chance)) for x, chance in chances.items()], conditions


def _weighted(spread: Spread, weight: Expression, label: Expression) -> list[Part]:
    """The weight and the label are functions of the input."""
    return [Part(where, _function(lambda x, mass=mass: _at(weight, x) * _at(mass, x)), label) for where, mass in spread]


def _at(function: Any, x: Expression) -> Expression:
    return function.body.subs(function.variable, x) if isinstance(function, Node) else function(x)


def table(probabilities: object) -> Law:
    chances, conditions = _chances(probabilities, "the table")
    if strange := [key for key in chances if not isinstance(key, tuple) or len(key) != 2]:
        raise InvalidExpression(f"the keys of a table are pairs (x, y), and {strange[0]!r} is not one")
    parts = [
        Part(sp.FiniteSet(_number(x, "an input")), _constant(chance), _constant(_number(y, "a label")))
        for (x, y), chance in chances.items()
    ]
    return Law(sp.S.Zero, conditions, *parts)


def mixture(classes: object, priors: object) -> Law:
    chances, conditions = _chances(priors, "the priors", positive=True)
    if not isinstance(classes, Mapping) or set(classes) != set(chances):
        raise InvalidExpression(f"give a dict with the law of the input for each of the labels {list(chances)}")
    parts = []
    for label, prior in chances.items():
        spread, required = _spread(classes[label])
        parts += _weighted(spread, _constant(prior), _constant(_number(label, "a label")))
        conditions += required
    if len({part.is_point for part in parts}) > 1:
        raise InvalidExpression("the classes' laws must all have densities, or all be finite")
    return Law(sp.S.Zero, dict.fromkeys(conditions), *parts)


def regression(function: object, inputs: object, noise: object) -> Law:
    (spread, conditions), deviation = _spread(inputs), _scalar(noise, "the noise's standard deviation")
    conditions += _conditions((deviation >= 0, f"the noise's standard deviation cannot be negative, as {noise} is"))
    return Law(deviation, conditions, *_weighted(spread, _constant(sp.S.One), _function(function)))
