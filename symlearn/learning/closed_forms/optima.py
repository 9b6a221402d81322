"""The least risk, over all predictors or over a class, and a predictor that has it."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import sympy as sp

from ...checking.errors import CannotCompute
from ...language.kinds import Expression
from .bounded import within_limit
from .forms import tidy
from .parameters import Parameters
from .pieces import Piece, ordered, pieces, settled, signs
from .population import Component, Population, a, x


class Optimum(NamedTuple):
    risk: Expression
    predictor: Expression  # in x. It is ±∞ where the least loss is only approached
    threshold: Expression = None  # where it jumps, if it is constant on both sides of one point


def at(loss: Expression, prediction: Expression) -> Expression:
    return sp.limit(loss, a, prediction) if prediction.is_infinite else loss.subs(a, prediction)


def _present(population: Population) -> Iterator[tuple[Expression, Expression, list[Component]]]:
    """The points, or the intervals, at which the inputs lie, each with the components that are there."""
    components = population.components
    ends = ordered([end for part in components for end in part[:2]], population.known)
    if population.finite:
        for point in ends:
            here = [part for part in components if part.low == point]
            yield point, point, [Component(point, point, *(f.subs(x, point) for f in part[2:])) for part in here]
        return
    for place, (low, high) in enumerate(itertools.pairwise(ends)):
        inside = [part for part in components if ends.index(part.low) <= place < ends.index(part.high)]
        if inside:
            yield low, high, inside


def _stationary(losses: list[Expression], masses: list[Expression]) -> list[Expression]:
    """The predictions at which a weighted sum of smooth losses has slope 0."""
    weights = [sp.Dummy(positive=True) for _ in masses]
    slope = sp.Add(*(weight * loss.diff(a) for weight, loss in zip(weights, losses, strict=True)))
    roots = _roots(slope, a) if slope.is_polynomial(a) and sp.degree(slope, a) < 2 else within_limit(_roots, slope, a)
    if roots is None:
        raise CannotCompute("no closed form was found for the prediction at which the mean loss has slope 0")
    return [root.xreplace(dict(zip(weights, masses, strict=True))) for root in roots]


def _roots(slope: Expression, unknown: Expression) -> list[Expression]:
    return [sp.factor(root) for root in sp.solve(sp.together(slope), unknown) if not root.has(sp.I)]


def _candidates(losses: list[Expression], here: list[Component], known: Parameters) -> list[Expression]:
    """Among which the best prediction is: the labels, the kinks, and the best of each smooth piece."""
    masses = [part.mass for part in here]
    if not any(loss.has(sp.Piecewise) for loss in losses):
        return _stationary(losses, masses) or [end for end in (sp.oo, -sp.oo) if at(sum(losses), end).is_finite]
    if len(here) == 1 and losses[0].subs(a, here[0].label) == 0 and here[0].label.has(x):
        return [here[0].label]
    found = [part.label for part in here]
    for low, high, smooth in pieces(sp.Tuple(*losses), a, -sp.oo, sp.oo, known):
        found += [end for end in (low, high) if not end.is_infinite]
        if smooth.has(a):
            found += _stationary(list(smooth), masses)
        elif not (low.is_infinite and high.is_infinite):
            found.append(high - 1 if low.is_infinite else low + 1 if high.is_infinite else (low + high) / 2)
    costs = {candidate: [loss.subs(a, candidate) for loss in losses] for candidate in found}
    kept: list[Expression] = []
    for candidate, own in costs.items():
        if not any(all((p - q).is_nonnegative for p, q in zip(own, costs[other], strict=True)) for other in kept):
            kept.append(candidate)
    return kept


def _cheapest(options: list[tuple[Expression, Expression]]) -> Expression:
    """Of pairs (choice, cost), the first choice whose cost is least."""
    branches = [
        (choice, sp.And(*(sp.Le(cost - other, 0) for _, other in options[k + 1 :])))
        for k, (choice, cost) in enumerate(options)
    ]
    return sp.Piecewise(*branches)


def best_predictions(population: Population, loss: Expression) -> list[tuple[Piece, list[Component]]]:
    """Input by input, with the components that are there. The loss is an expression in a and y."""
    known, found = population.known, []
    for low, high, here in _present(population):
        losses = [population.at_label(loss, part.label) for part in here]
        candidates = _candidates(losses, here, known)
        if not candidates:
            raise CannotCompute("the mean loss has no least value that could be found")
        costs = [sum(part.mass * at(own, c) for part, own in zip(here, losses, strict=True)) for c in candidates]
        best = _cheapest(list(zip(candidates, costs, strict=True)))
        parts = [Piece(low, high, settled(best, known))] if population.finite else pieces(best, x, low, high, known)
        found += [(piece._replace(formula=tidy(piece.formula)), here) for piece in parts]
        population.cuts |= {piece.high for piece, _ in found}
    return found


def bayes_predictor(population: Population, loss: Expression) -> Optimum:
    """Without its risk, which may be a hard integral."""
    return Optimum(None, *_joined([piece for piece, _ in best_predictions(population, loss)], population.finite))


def bayes_risk(population: Population, loss: Expression) -> Expression:
    shares = (
        population.share(at(population.at_label(loss, part.label), formula), part._replace(low=low, high=high))
        for (low, high, formula), here in best_predictions(population, loss)
        for part in here
    )
    return tidy(sum(shares))


def _joined(found: list[Piece], finite: bool) -> tuple[Expression, Expression]:
    """One predictor from its pieces, and its threshold."""
    runs = [list(run)[-1] for _, run in itertools.groupby(found, key=lambda piece: piece.formula)]
    predictor = sp.Piecewise(*((run.formula, x <= run.high) for run in runs[:-1]), (runs[-1].formula, True))
    one_jump = len(runs) == 2 and not finite and not any(run.formula.has(x) for run in runs)
    return predictor, runs[0].high if one_jump else None


def risk_of(population: Population, loss: Expression, predictor: Expression) -> Expression:
    return population.mean(loss.subs(a, predictor))


def best_combination(
    population: Population, loss: Expression, features: list[Expression], bound: Expression = None
) -> Optimum:
    """By the normal equations. A bound is on the size of the weight of a lone feature."""
    if not loss.is_polynomial(a) or sp.degree(loss, a) != 2:
        raise CannotCompute("the best linear or polynomial predictor has a closed form only for a quadratic loss")
    square, linear, constant = sp.Poly(loss, a).all_coeffs()
    products = {product: population.mean(square * product) for product in {f * g for f in features for g in features}}
    gram = sp.Matrix([[products[f * g] for g in features] for f in features])
    target = sp.Matrix([population.mean(-linear * feature / 2) for feature in features])
    weights = sp.zeros(len(features), 1)
    kept: list[int] = []
    for k in range(len(features)):  # a feature that the earlier ones span on these inputs is left out
        if population.known.holds(sp.Ne(sp.factor(gram.extract([*kept, k], [*kept, k]).det()), 0)):
            kept.append(k)
    solution = gram.extract(kept, kept).LUsolve(target.extract(kept, [0])) if kept else []
    for k, weight in zip(kept, solution, strict=True):
        weights[k] = tidy(weight)
    if bound is not None:
        weights[0] = settled(
            sp.Piecewise((bound, weights[0] > bound), (-bound, weights[0] < -bound), (weights[0], True)),
            population.known,
        )
    risk = population.mean(constant) + (weights.T * (gram * weights - 2 * target))[0]
    return Optimum(tidy(risk), weights.dot(features))


def best_of(population: Population, loss: Expression, predictors: list[Expression]) -> Optimum:
    options = [Optimum(risk_of(population, loss, predictor), predictor) for predictor in predictors]
    return options[settled(_cheapest([(k, option.risk) for k, option in enumerate(options)]), population.known)]


def step(threshold: Expression) -> Expression:
    if threshold.is_infinite:
        return sp.S.Zero if threshold > 0 else sp.S.One
    return sp.Piecewise((0, x <= threshold), (1, True))


def best_threshold(population: Population, loss: Expression) -> Optimum:
    """It is an end, or a point at which predicting 1 starts to cost less than predicting 0."""
    known, points = population.known, [-sp.oo]
    for low, high, here in _present(population):
        saving = sum(part.mass * population.at_label(loss.subs(a, 0) - loss.subs(a, 1), part.label) for part in here)
        for piece in [] if population.finite else pieces(saving, x, low, high, known):
            points += [piece.low, *signs(piece.formula, x, known)[1]]
        points.append(high)
    points = list(dict.fromkeys(points))
    ideal = bayes_predictor(population, loss)
    if ideal.threshold is not None and ideal.predictor == step(ideal.threshold):
        return ideal._replace(risk=bayes_risk(population, loss))
    best = best_of(population, loss, list(map(step, points)))
    return best._replace(threshold=next(point for point in points if step(point) == best.predictor))
