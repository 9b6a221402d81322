"""The table that compares notations. Its cells come from the printer, so that it says what will be printed."""

from collections.abc import Mapping

import sympy as sp

from .. import language as sl
from ..render.blocks import Table
from ..render.boxes import listed
from ..render.layout import printer
from ..render.notations import Notation
from ..render.prose import Prose


def _notions() -> dict[str, list[object]]:
    m = sp.Symbol("m", integer=True, positive=True)
    x, y, z, guess = sp.symbols("x y z y_hat", real=True)
    data, loss = sl.Distribution(), sl.Loss()
    sample, hypotheses = sl.Sample(data, m), sl.HypothesisClass("H", data)
    h, risk, empirical = sl.Hypothesis("h", hypotheses), sl.Risk(loss, data), sl.EmpiricalRisk(loss, sample)
    return {
        "sample size": [m],
        "sample": [sample],
        "hypothesis": [hypotheses.contains(h)],
        "prediction": [h(x)],
        "loss of a hypothesis": [sl.Loss.of_hypothesis(sl.Distribution(labels=None))(h, z)],
        "loss of a prediction": [loss(guess, y)],
        "empirical risk": [empirical(h)],
        "risk": [risk(h)],
        "ERM": [sl.ERM(hypotheses, empirical)],
        "Bayes predictor": [sl.BayesPredictor(risk)],
        "Bayes risk": [sl.BayesRisk(risk)],
    }


def comparison(notations: Mapping[str, Notation], *, plain: bool = False) -> Table:
    rows: list[list[Prose]] = [[[name] for name in ("", *notations)]]
    for notion, expressions in _notions().items():
        terms = [sl.to_term(expr) for expr in expressions]
        printers = (printer(terms, plain=plain, notation=notation).small for notation in notations.values())
        cells: list[Prose] = [[listed(*map(p, terms))] for p in printers]
        rows.append([[notion], *cells])
    return Table(rows)
