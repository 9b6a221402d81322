"""The table that compares notations. Its cells come from the printer, so that it says what will be printed."""

from collections.abc import Sequence

import sympy as sp

from ..language.classes import Hypothesis, HypothesisClass
from ..language.data import Distribution, Sample
from ..language.losses import Loss
from ..language.risks import ERM, BayesPredictor, BayesRisk, EmpiricalRisk, Risk
from ..language.translator import to_term
from ..render.blocks import Table
from ..render.boxes import listed
from ..render.layout import printer
from ..render.lexicon import Lexicon
from ..render.prose import Prose


def notions() -> dict[str, list[object]]:
    m = sp.Symbol("m", integer=True, positive=True)
    x, y, z, guess = sp.symbols("x y z y_hat", real=True)
    data, loss = Distribution(), Loss()
    sample, hypotheses = Sample(data, m), HypothesisClass("H", data)
    h, risk, empirical = Hypothesis("h", hypotheses), Risk(loss, data), EmpiricalRisk(loss, sample)
    return {
        "distribution": [data],
        "sample size": [m],
        "sample": [sample],
        "hypothesis": [hypotheses.contains(h)],
        "prediction": [h(x)],
        "loss of a hypothesis": [Loss.of_hypothesis(Distribution(labels=None))(h, z)],
        "loss of a prediction": [loss(guess, y)],
        "empirical risk": [empirical(h)],
        "risk": [risk(h)],
        "ERM": [ERM(hypotheses, empirical)],
        "Bayes predictor": [BayesPredictor(risk)],
        "Bayes risk": [BayesRisk(risk)],
    }


def comparison(notations: Sequence[tuple[str, Lexicon]], *, plain: bool = False) -> Table:
    headings = ["", *(name for name, _ in notations)]
    rows: list[list[Prose]] = [[[heading] for heading in headings]]
    for notion, expressions in notions().items():
        terms = [to_term(expr) for expr in expressions]
        printers = (printer(terms, plain=plain, notation=notation).small for _, notation in notations)
        cells: list[Prose] = [[listed(*map(p, terms))] for p in printers]
        rows.append([[notion], *cells])
    return Table(rows)
