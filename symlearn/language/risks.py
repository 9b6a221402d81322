"""Risks, the hypotheses that minimise them, and the errors between them."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any, ClassVar

import sympy as sp

from ..kernel.binding import apply, lam
from ..kernel.build import TRUE, eq, expect, forall, integrable, provided, total
from ..kernel.terms import INT, Term, node
from . import roles
from .binders import Abstraction
from .callables import as_hypothesis
from .classes import HypothesisClass
from .data import Distribution, Sample
from .errors import InvalidExpression, Unsupported
from .kinds import INTEGERS, REALS, Expression, Kind, functions, kind_of, tag
from .losses import HYPOTHESIS, Loss
from .node import Call, Cases, Node, exact, expression, require, text
from .nodes import Named, P
from .samples import Stretch
from .variables import Origin, Variable, unused

if TYPE_CHECKING:
    from .forward import Forward


class _MeanLoss(Node):
    """A function from hypotheses to numbers. Its arguments are the loss and the data."""

    @property
    def loss(self) -> Loss:
        return require(self.args[0], Loss)

    @property
    def hypothesis_kind(self) -> Kind:
        return kind_of(self)[1]

    def __call__(self, hypothesis: object) -> Expression:
        if isinstance(hypothesis, ERM | Learned):
            self.require_source(hypothesis.sample)
        return Call(self, as_hypothesis(hypothesis, self.hypothesis_kind))

    def require_source(self, sample: Sample) -> None:
        if sample.distribution != self.distribution:
            raise InvalidExpression(
                f"the sample {sample} is drawn from {sample.distribution}, which is not the distribution "
                f"{self.distribution} of {self}: make both from one Distribution"
            )


class Risk(_MeanLoss):
    """The expected `loss` under the `distribution`, as a function of a hypothesis. It is random if the hypothesis is.

    >>> D, m = sl.Distribution(labels=(0, 1)), sp.Symbol("m", integer=True, positive=True)
    >>> loss, h = sl.Loss.zero_one(), sl.Hypothesis("h", D)
    >>> R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, m))
    >>> sl.check(sp.Eq(sl.E(L(h)), R(h))).status
    'proved'
    """

    def __new__(cls, loss: Loss, distribution: Distribution) -> Any:
        kind = require(loss, Loss).hypothesis_kind(require(distribution, Distribution))
        return cls.build(functions(kind, REALS), loss, distribution)

    @property
    def distribution(self) -> Distribution:
        return require(self.args[1], Distribution)

    def incurred(self, h: Term, forward: Forward) -> Term:
        """The loss of h on a random example."""
        if forward.term(self.loss).random:
            raise Unsupported(
                f"the loss {self.loss} is random, but a risk is that of a fixed loss: write out the mean that you want"
            )
        return self.loss.on_example(forward)(h, *map(forward.term, self.distribution.example))

    def to_term(self, forward: Forward) -> Term:
        meaning = lam(forward.sort(self.hypothesis_kind), lambda h: expect(self.incurred(h, forward)), "h")
        return roles.named((roles.RISK,), meaning, *map(forward.term, self.args))

    def latex(self, *parts: str) -> str:
        return f"L_{{{parts[1]}}}"


class EmpiricalRisk(_MeanLoss):
    """The mean `loss` on the `sample`, as a function of a hypothesis. Its `distribution` is the sample's.

    A loss from `Loss.of_hypothesis` can also be averaged over a `Stretch` of examples, such as `z[1:m]` or
    `Replaced(S, i, z)`.
    """

    def __new__(cls, loss: Loss, sample: Sample) -> Any:
        if isinstance(sample, Stretch):
            return _on_a_stretch(require(loss, Loss), sample)
        kind = require(loss, Loss).hypothesis_kind(require(sample, Sample).distribution)
        return cls.build(functions(kind, REALS), loss, sample)

    @property
    def sample(self) -> Sample:
        return require(self.args[1], Sample)

    @property
    def distribution(self) -> Distribution:
        return self.sample.distribution

    def to_term(self, forward: Forward) -> Term:
        size, loss = forward.integer(self.sample.size), self.loss.on_example(forward)

        def mean(h: Term) -> Term:
            return node("sum", lam(INT, lambda i: loss(h, *self.sample.example(i, forward)), "i"), 1, size) / size

        meaning = lam(forward.sort(self.hypothesis_kind), mean, "h")
        return roles.named((roles.EMPIRICAL_RISK,), meaning, *map(forward.term, self.args))

    def latex(self, *parts: str) -> str:
        return f"L_{{{parts[1]}}}"


def _on_a_stretch(loss: Loss, examples: Stretch) -> Expression:
    (_, judged, rest), member, (low, high) = kind_of(loss), kind_of(examples)[1], examples.outside
    parts = member[1:] if tag(member) == "tuple" else (member,)
    if loss.form != HYPOTHESIS or rest != functions(*parts, REALS):
        raise InvalidExpression(f"{examples} needs a loss of a hypothesis and one of its members, which {loss} is not")
    h, j = unused("h", judged, loss, examples), unused("k", INTEGERS, loss, examples)
    example = examples.body.xreplace({examples.variable: j})
    each = loss(h, *(_part(example, k) for k in range(len(parts)))) if parts[1:] else loss(h, example)
    return Abstraction(sp.Sum(each, (j, low, high)) / (high - low + 1), (h, judged))


def _part(example: Expression, place: int) -> Expression:
    if isinstance(example, Cases):
        return Cases(*((_part(value, place), when) for value, when in example.args))
    return require(example, sp.Tuple)[place]


def _class_for(hypotheses: HypothesisClass, risk: _MeanLoss) -> HypothesisClass:
    require(hypotheses, HypothesisClass).require_members(risk.hypothesis_kind, str(risk))
    return hypotheses


class _Chosen(Origin):
    """A hypothesis of which only some properties are known: a variable, with this node as its origin."""

    stem: ClassVar[str]
    random: ClassVar[bool] = False

    def variable(self, forward: Forward) -> Term:
        # Different arguments give different names, and in every process the same ones.
        name = f"{self.stem}_{zlib.crc32(sp.srepr(self).encode()):08x}"
        return forward.variable(Variable(name, kind_of(self), self.random, self))


class ERM(_Chosen):
    """A member of the class whose empirical risk is least, to within `tolerance`. Ties are broken arbitrarily.

    It is random, and naming it assumes that there is one. It cannot depend on a bound variable, so
    `Limit(E(R(erm)), m, oo)` is unsupported. To compute one on data, use `fit`.
    """

    stem, random = "erm", True

    def __new__(cls, hypotheses: HypothesisClass, empirical_risk: EmpiricalRisk, tolerance: object = 0) -> Any:
        members = _class_for(hypotheses, require(empirical_risk, EmpiricalRisk)).members
        if expression(tolerance).is_negative:
            raise InvalidExpression(f"the tolerance of an ERM cannot be negative, as {tolerance} is")
        return cls.build(members, hypotheses, empirical_risk, expression(tolerance))

    @property
    def sample(self) -> Sample:
        return require(self.args[1].sample, Sample)

    def to_term(self, forward: Forward) -> Term:
        hypotheses, risk, tolerance = self.args
        parts = hypotheses.labelled(forward), *map(forward.term, risk.args), forward.scalar(tolerance)
        return roles.named((roles.ERM,), self.variable(forward), *parts)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        chosen, member, risk = map(forward.term, (self, *self.args[:2]))

        def no_worse(h: Term) -> Term:
            rival = total([apply(risk, h), forward.scalar(self.args[2])])
            return provided(apply(member, h), apply(risk, chosen) <= rival)

        return [fact for fact in (apply(member, chosen), forall(variable.sort, no_worse, "h")) if fact != TRUE]

    def written(self) -> tuple[Expression, ...]:
        return tuple(self.args[:2] if self.args[2] == 0 else self.args)

    def _latex(self, printer: Any) -> str:
        return rf"{{\hat{{h}}_{{{printer._print(self.sample)}}}}}"


class Learned(_Chosen):
    """The output of an arbitrary learning algorithm: a member of the class that may depend on the sample in any way."""

    random = True

    def __new__(cls, hypotheses: HypothesisClass, sample: Sample, name: object = "h_hat") -> Any:
        return cls.build(require(hypotheses, HypothesisClass).members, hypotheses, require(sample, Sample), text(name))

    @property
    def sample(self) -> Sample:
        return require(self.args[1], Sample)

    def to_term(self, forward: Forward) -> Term:
        hypotheses, sample, name = self.args
        variable = forward.variable(Variable(name, kind_of(self), True, self))
        return roles.named((roles.LEARNED, name.name), variable, forward.term(sample), hypotheses.labelled(forward))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return [fact for fact in [forward.member(forward.term(self), self.args[0])] if fact != TRUE]

    def _latex(self, printer: Any) -> str:
        name = self.args[2].name
        return r"\hat{h}" if name == "h_hat" else str(printer._print(sp.Symbol(name)))


class BayesPredictor(_Chosen):
    """A fixed predictor whose risk is finite and least. Naming it assumes that there is one."""

    stem, template = "bayes", r"h_{\mathrm{bayes}}%.0s"

    def __new__(cls, risk: Risk) -> Any:
        return cls.build(require(risk, Risk).hypothesis_kind, risk)

    def to_term(self, forward: Forward) -> Term:
        return roles.named((roles.BAYES_PREDICTOR,), self.variable(forward), *map(forward.term, self.args[0].args))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        best, risk = forward.term(self), forward.term(self.args[0])

        def finite(h: Term) -> Term:
            return integrable(self.args[0].incurred(h, forward))

        return [finite(best), forall(variable.sort, lambda h: finite(h) >> (apply(risk, best) <= apply(risk, h)), "h")]


class RegressionFunction(_Chosen):
    """The function η with η(X) = E[Y given X]."""

    stem, template = "eta", r"\eta%.0s"

    def __new__(cls, distribution: Distribution) -> Any:
        require(distribution, Distribution).require_labels()
        return cls.build(functions(distribution.kinds[0], REALS), distribution)

    def to_term(self, forward: Forward) -> Term:
        return roles.named((roles.REGRESSION_FUNCTION,), self.variable(forward), forward.term(self.args[0]))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        x, y = map(forward.term, self.args[0].example)
        return [eq(apply(forward.term(self), x), node("cond", y, x))]


def _least(risk: Term, member: Term) -> Term:
    sort = risk.sort.parts[0]
    return node("inf", lam(sort, lambda h: apply(risk, h), "h"), lam(sort, lambda h: apply(member, h), "h"))


class BayesRisk(Node):
    """The infimum of the risk over all the predictors for which it is finite."""

    template = r"L_{\mathrm{bayes}}%.0s"

    def __new__(cls, risk: Risk) -> Any:
        return cls.build(REALS, require(risk, Risk))

    def to_term(self, forward: Forward) -> Term:
        (risk,) = self.args
        finite = lam(forward.sort(risk.hypothesis_kind), lambda h: integrable(risk.incurred(h, forward)))
        return roles.named((roles.BAYES_RISK,), _least(forward.term(risk), finite), *map(forward.term, risk.args))


class BestRisk(Node):
    """The infimum of the risk over a class, which need not be attained. Over all predictors it is the Bayes risk."""

    def __new__(cls, hypotheses: HypothesisClass, risk: Risk) -> Any:
        everything = _class_for(hypotheses, require(risk, Risk)).variety == "all"
        return BayesRisk(risk) if everything else cls.build(REALS, hypotheses, risk)

    def to_term(self, forward: Forward) -> Term:
        member, risk = map(forward.term, self.args)
        return roles.named((roles.BEST_RISK,), _least(risk, member), member, *risk.args[1:])

    def latex(self, *parts: str) -> str:
        return rf"\left(\inf_{{{parts[0]}}} {parts[1]}\right)"


def ExcessRisk(hypothesis: object, risk: Risk) -> Expression:
    """The risk of the hypothesis minus the `BayesRisk`, as a `Named` expression."""
    return Named("excess risk", require(risk, Risk)(hypothesis) - BayesRisk(risk))


def EstimationError(hypothesis: object, hypotheses: HypothesisClass, risk: Risk) -> Expression:
    """The risk of the hypothesis minus the `BestRisk` of the class, as a `Named` expression."""
    return Named("estimation error", require(risk, Risk)(hypothesis) - BestRisk(hypotheses, risk))


def ApproximationError(hypotheses: HypothesisClass, risk: Risk) -> Expression:
    """The `BestRisk` of the class minus the `BayesRisk`, as a `Named` expression."""
    return Named("approximation error", BestRisk(hypotheses, risk) - BayesRisk(risk))


def GeneralizationGap(hypothesis: object, risk: Risk, empirical_risk: EmpiricalRisk) -> Expression:
    """The risk of the hypothesis minus its empirical risk, as a `Named` expression."""
    require(risk, Risk).require_source(require(empirical_risk, EmpiricalRisk).sample)
    return Named("generalization gap", risk(hypothesis) - empirical_risk(hypothesis))


def failure_probability(delta: object) -> Expression:
    """δ, with a float as the decimal that it prints as."""
    failure = exact(expression(delta))
    if not isinstance(failure, sp.Expr) or failure.is_positive is False or (1 - failure).is_positive is False:
        raise InvalidExpression(
            f"δ is the probability of failure, and must lie strictly between 0 and 1, not at {delta}"
        )
    return failure


def WithHighProbability(event: object, delta: object) -> Expression:
    """The condition `P(event) >= 1 - delta`, for δ strictly between 0 and 1."""
    return sp.Ge(P(event), 1 - failure_probability(delta), evaluate=False)
