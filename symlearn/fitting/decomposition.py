"""The errors of an ERM, measured over many samples, beside their formulas and bounds."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ..checking.sampled import evaluate
from ..kernel.errors import check_time
from ..language.binders import Sup
from ..language.classes import Hypothesis
from ..language.data import Sample
from ..language.node import Hold
from ..language.risks import (
    ERM,
    ApproximationError,
    BayesRisk,
    EmpiricalRisk,
    EstimationError,
    ExcessRisk,
    Learned,
    Risk,
)
from ..sampling.arrays.arithmetic import Floats, Value
from ..sampling.errors import BadValue, MissingMoment
from ..sampling.inputs.values import real_array
from ..sampling.options import chance, whole
from .erm import Learner
from .examples import Examples
from .families import Enumerable, Linear
from .linear import SQUARED
from .measured import Errors, Quantity

_m, _d, _N = sp.symbols("m d N", integer=True, positive=True)
_delta, _sigma, _B = sp.symbols("delta sigma B", positive=True)


class _Trials(NamedTuple):
    """For each sample."""

    risk: Value
    training: Value
    training_of_best: Value
    deviation: Value  # sup |L_D − L_S|, for a class that can be enumerated


class _Symbols(NamedTuple):
    H: Any
    R: Any
    L: Any
    h: Any


def decompose(
    learner: Learner, population: Examples, m: int, *, bayes: Any, repeats: int, delta: float, seed: int, is_data: bool
) -> Errors:
    """`is_data` says that the population is someone's rows, in which noise may not show."""
    m, repeats = whole("m", m, 1, 10**12), whole("repeats", repeats, 2, 10**6)
    delta, seed = chance("delta", delta), whole("seed", seed, 0)
    population = population.present()
    best_costs = learner.costs(learner.family.minimiser(population, 0), population)
    best = float(population.mean(best_costs))
    least, note = _bayes_risk(learner, population, bayes, best, is_data)
    trials = _trials(learner, population, best_costs, np.random.default_rng(seed), m, repeats)
    H, R, L, h = symbols = _symbols(learner)
    estimation = np.maximum(trials.risk - best, 0)
    return Errors(
        _mean("excess error", ExcessRisk(h, R), estimation + (best - least)),
        _mean("estimation error", EstimationError(h, H, R), estimation),
        Quantity("approximation error", ApproximationError(H, R), best - least),
        _mean("training error", L(h), trials.training),
        Quantity("Bayes risk", BayesRisk(R), least, note=note),
        (_two_gaps(learner, symbols, trials, best), *_by_size(learner, population, symbols, trials, best, m, delta)),
        estimation,
        m,
        seed,
    )


def _symbols(learner: Learner) -> _Symbols:
    H, D, loss = learner.family.hypotheses, learner.family.distribution, learner.losses.loss
    L = EmpiricalRisk(loss, S := Sample(D, _m))
    return _Symbols(H, Risk(loss, D), L, Learned(H, S) if learner.ridge else ERM(H, L))


def _bayes_risk(learner: Learner, population: Examples, bayes: Any, best: float, is_data: bool) -> tuple[float, str]:
    if bayes is None:
        distinct = is_data and len(np.unique(population.X, axis=0)) == len(population.X)
        note = "no input repeats, so noise counts as approximation error: pass bayes=" if distinct else ""
        return min(learner.losses.least(population), best), note
    if not callable(bayes):
        raise BadValue(f"bayes must be a function from the inputs to their predictions, not {bayes!r:.60}")
    predict = learner.family.predictor(bayes) if isinstance(bayes, sp.Basic) else bayes
    predictions = np.asarray(real_array("what bayes gives", predict(population.X), Floats()))
    if predictions.shape not in ((), population.y.shape):
        raise BadValue(f"bayes must give the shape {population.y.shape} for these inputs, not {predictions.shape}")
    risk = float(population.mean(learner.losses(predictions, population.y)))
    return risk, "on these rows, a member of the class beats the predictor given" if risk > best * (1 + 1e-9) else ""


def _trials(
    learner: Learner, population: Examples, best_costs: Value, rng: np.random.Generator, m: int, repeats: int
) -> _Trials:
    family, chances, rows = learner.family, population.weights / population.weights.sum(), []
    risks = family.risks(population) if isinstance(family, Enumerable) else None
    for _ in range(repeats):
        check_time()
        sample = population.reweighted(rng.multinomial(m, chances) * 1.0)
        costs = learner.costs(learner.minimiser(sample), population)
        _require_finite(costs, population)
        deviation = abs(risks - family.risks(sample)).max() if isinstance(family, Enumerable) else math.nan
        rows.append((population.mean(costs), sample.mean(costs), sample.mean(best_costs), deviation))
    return _Trials(*np.transpose(rows))


def _require_finite(costs: Value, population: Examples) -> None:
    """On a grid every risk is finite, whatever it is under the density."""
    risk = population.mean(costs)
    if population.far is not None and population.mean(costs * population.far) > 0.02 * risk and risk > 1e-6:
        raise MissingMoment("a risk is not finite under this distribution, or is ruled by its farthest tail")


def _mean(name: str, formula: Any, values: Value, note: str = "") -> Quantity:
    return Quantity(name, formula, float(values.mean()), float(values.std(ddof=1) / math.sqrt(len(values))), note)


def _two_gaps(learner: Learner, symbols: _Symbols, trials: _Trials, best: float) -> Quantity:
    """The three-term decomposition without its middle term, which is positive only under a penalty."""
    H, R, L, h = symbols
    star = Hypothesis("h", H)
    formula = Hold(R(h) - L(h)) + Hold(L(star) - R(star))
    values = (trials.risk - trials.training) + (trials.training_of_best - best)
    if learner.ridge:
        formula += sp.Max(0, L(h) - L(star))
        values += np.maximum(trials.training - trials.training_of_best, 0)
    return _mean("generalization gaps", formula, values, "a bound on every sample, with h the best in the class")


def _by_size(
    learner: Learner, population: Examples, symbols: _Symbols, trials: _Trials, best: float, m: int, delta: float
) -> list[Quantity]:
    """What the size of the class implies."""
    family, (H, R, L, _) = learner.family, symbols
    if isinstance(family, Enumerable):
        h, values = Hypothesis("h", family.distribution), {_m: m, _delta: delta}
        values |= {_N: len(family.risks(population)), _B: family.spread(population)}
        bound = _B * sp.sqrt(2 * sp.log(2 * _N / _delta) / _m)
        value = evaluate(bound, values)
        exceeded = np.count_nonzero(trials.risk - best > value + 1e-12 * best)
        note = f"N = {values[_N]:,}, losses within B = {values[_B]:.3g}, δ = {delta:g}; exceeded on {exceeded} samples"
        uniform = 2 * Sup(abs(Hold(R(h) - L(h))), (h, H))
        return [
            _mean("uniform deviation", uniform, 2 * trials.deviation, "a bound on every sample"),
            Quantity("agnostic PAC bound", bound, value, note=f"{note}, and vacuous" if value >= values[_B] else note),
        ]
    if isinstance(family, Linear) and learner.losses.loss in SQUARED and not learner.ridge:
        formula, rank = _sigma**2 * _d / _m, family.dimension(population)
        note = f"d = {rank}, σ² = {best:.3g}; exact for a fixed design and a linear truth, else a guide for m ≫ d"
        value = evaluate(formula, {_sigma: math.sqrt(best), _d: rank, _m: m})
        return [Quantity("least-squares rate", formula, value, note=note)]
    return []
