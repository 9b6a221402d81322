"""From an expression in the language to its value in plain SymPy, with the numerical checks that it must pass."""

from collections.abc import Callable
from functools import cache

import sympy as sp
from sympy.core.function import AppliedUndef

from ...checking.errors import CannotCompute
from ...language.binders import Abstraction
from ...language.classes import HypothesisClass
from ...language.data import Distribution
from ...language.kinds import Expression
from ...language.losses import HYPOTHESIS, Loss
from ...language.node import Call, Cases, Hold, Node, exact
from ...language.nodes import Cov, E, Indicator, Named, P, Var
from ...language.risks import BayesPredictor, BayesRisk, BestRisk, RegressionFunction, Risk
from . import optima
from .optima import Optimum
from .parameters import Parameters
from .population import Component, Population, a, x, y
from .quadrature import Numbers, agree, at_most

Check = Callable[[Numbers], bool]
_NUDGE = sp.Rational(1, 50)
_MAX_TERMS = 100


class Working:
    """The work on one expression, in one case of the parameters."""

    def __init__(self, distribution: Distribution, known: Parameters) -> None:
        law = distribution.law
        assert law is not None
        self.example = {distribution.X: x, distribution.Y: y}
        self.checks: list[Check] = []
        self.optimum: Optimum | None = None  # over a class if one is named, else over all predictors
        self._bayes = cache(self._least_of_all)
        components = [
            Component(part.where.inf, part.where.sup, self.applied(part.mass, x), self.applied(part.label, x))
            for part in law.parts
        ]
        self.population = Population(components, law.noise, known)

    def plain(self, expr: Expression) -> Expression:
        """With Piecewise for every kink, and x and y for the example."""
        if expr in self.example:
            return self.example[expr]
        if isinstance(expr, Node):
            return self._of_node(expr)
        if isinstance(expr, sp.Piecewise):
            return self._of_node(Cases(*(branch.args for branch in expr.args)))
        if not expr.args:
            return exact(expr)
        if isinstance(expr, AppliedUndef):
            raise CannotCompute(f"{expr.func} is arbitrary, so there is no closed form: give a formula for it")
        if isinstance(expr, sp.Sum | sp.Product):
            return self.plain(_written_out(expr))
        parts = list(map(self.plain, expr.args))
        if isinstance(expr, sp.Abs):
            return sp.Piecewise((parts[0], parts[0] >= 0), (-parts[0], True))
        if isinstance(expr, sp.sign):
            return sp.Piecewise((1, parts[0] > 0), (-1, parts[0] < 0), (0, True))
        built = expr.func(*parts)
        return built.rewrite(sp.Piecewise) if isinstance(built, sp.Max | sp.Min) else built

    def _of_node(self, node: Expression) -> Expression:
        if isinstance(node, Hold | Named):
            return self.plain(node.args[-1])
        if isinstance(node, Indicator):
            return sp.Piecewise((1, self.plain(node.args[0])), (0, True))
        if isinstance(node, Cases):
            return sp.Piecewise(*((self.plain(value), self.plain(when)) for value, when in node.args))
        if isinstance(node, Call):
            return self.applied(*node.args)
        if isinstance(node, BayesRisk):
            loss = self._loss(node.args[0])
            best = self._bayes(loss)._replace(risk=optima.bayes_risk(self.population, loss))
            return self._attained(loss, best, []).risk
        if isinstance(node, BestRisk):
            self.optimum = self._least_in(node.args[0], self._loss(node.args[1]))
            return self.optimum.risk
        if isinstance(node, P):
            return self.plain(E(Indicator(node.args[0]), *node.args[1:]))
        if isinstance(node, Var | Cov):
            first, second = node.args[0], node.args[-1]
            return self.plain(E(first * second) - E(first) * E(second))
        if isinstance(node, E) and len(node.args) == 1:
            return self._mean(self.plain(node.args[0]))
        if isinstance(node, E) and isinstance(node.args[1], sp.logic.boolalg.Boolean) and not node.args[1].is_Symbol:
            if not self.population.known.holds(sp.Ne(chance := self.plain(P(node.args[1])), 0)):
                raise CannotCompute(f"{node} has no value, since {node.args[1]} has probability 0")
            return self.plain(E(node.args[0] * Indicator(node.args[1]))) / chance
        raise CannotCompute(
            f"{node} has no closed form here: ask for risks of explicit predictors, the Bayes predictor or risk, the "
            "regression function, the best risk in a class, or means and probabilities of the example"
        )

    def applied(self, function: Expression, *arguments: Expression) -> Expression:
        if isinstance(function, Risk):
            return self._mean(self._loss(function).subs(a, self.applied(arguments[0], x)))
        if isinstance(function, BayesPredictor | RegressionFunction):
            loss = (a - y) ** 2 if isinstance(function, RegressionFunction) else self._loss(function.args[0])
            predictor = self._bayes(loss).predictor
            if predictor.has(sp.oo, -sp.oo):
                raise CannotCompute("there is no Bayes predictor: at some input the least loss is only approached")
            return predictor.subs(x, self.plain(arguments[0]))
        function = function.args[0] if isinstance(function, Loss) else function
        for argument in arguments:
            if not isinstance(function, Abstraction | sp.Lambda):
                raise CannotCompute(f"{function} is arbitrary, so there is no closed form: give a formula for it")
            is_lambda = isinstance(function, sp.Lambda)
            function = function(argument) if is_lambda else function.body.subs(function.variable, argument)
        return self.plain(function)

    def _loss(self, risk: Risk) -> Expression:
        if risk.loss.form == HYPOTHESIS or risk.hypothesis_kind[2] != risk.hypothesis_kind[1]:
            raise CannotCompute(f"closed forms are for a loss l(ŷ, y) of scalar predictions, which {risk.loss} is not")
        return self.applied(risk.loss, a, y)

    def _mean(self, value: Expression) -> Expression:
        mean = self.population.mean(value)
        self.checks.append(lambda numbers: agree(numbers.mean(value), numbers.number(mean)))
        return mean

    def _least_of_all(self, loss: Expression) -> Optimum:
        best = optima.bayes_predictor(self.population, loss)
        self.checks.append(lambda numbers: numbers.is_best_everywhere(loss, best.predictor))
        self.optimum = self.optimum or best
        return best

    def _least_in(self, hypotheses: HypothesisClass, loss: Expression) -> Optimum:
        variety, parts, population = hypotheses.variety, hypotheses.args[3:], self.population
        if variety == "listed":
            members = [self.applied(member, x) for member in parts]
            return self._attained(loss, optima.best_of(population, loss, members), members)
        if variety == "thresholds":
            best = optima.best_threshold(population, loss)
            self.checks.append(lambda numbers: _beats_other_thresholds(numbers, loss, best))
            return self._attained(loss, best, [])
        if variety == "norm_bounded":
            best = optima.best_combination(population, loss, [x], bound := exact(parts[0]))
            return self._attained(
                loss, best, [best.predictor + _NUDGE * (end * x - best.predictor) for end in (bound, -bound)]
            )
        if variety == "linear" or (variety == "polynomials" and parts[0].is_Integer):
            features = [x] if variety == "linear" else [x**k for k in range(parts[0] + 1)]
            best = optima.best_combination(population, loss, features)
            return self._attained(loss, best, [best.predictor + by * f for f in features for by in (_NUDGE, -_NUDGE)])
        raise CannotCompute(
            f"there is no closed form over {hypotheses}: use a listed class, thresholds, linear predictors or "
            "polynomials of a given degree"
        )

    def _attained(self, loss: Expression, best: Optimum, rivals: list[Expression]) -> Optimum:
        def check(numbers: Numbers) -> bool:
            least = numbers.number(best.risk)
            beaten = not all(at_most(least, numbers.risk(loss, rival)) for rival in rivals)
            return not beaten and agree(numbers.risk(loss, best.predictor), least)

        self.checks.append(check)
        return best


def _written_out(expr: Expression) -> Expression:
    """A sum or a product, term by term in its outermost index."""
    *inner, (index, low, high) = expr.limits
    if not (low.is_Integer and high.is_Integer and high - low < _MAX_TERMS):
        raise CannotCompute(f"for a closed form, {expr} needs numbers for its ends, and at most {_MAX_TERMS} terms")
    body = expr.func(expr.function, *inner) if inner else expr.function
    return (sp.Add if isinstance(expr, sp.Sum) else sp.Mul)(*(body.subs(index, k) for k in range(low, high + 1)))


def _beats_other_thresholds(numbers: Numbers, loss: Expression, best: Optimum) -> bool:
    least, others = numbers.number(best.risk), sorted(numbers.inputs())
    tried = others[:: 1 + len(others) // 12]
    return all(at_most(least, numbers.risk(loss, optima.step(sp.Float(t, 30)), t)) for t in tried)
