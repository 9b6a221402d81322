"""A learning algorithm as a function of its examples, and how much one example can move it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.terms import Term
from .binders import ForAll
from .callables import abstracted
from .data import Distribution
from .definitions import standard
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, Expression, compound, describe, functions, kind_of, tag, widened
from .losses import PREDICTION, Loss
from .node import Call, expression, require
from .regularity import as_set
from .samples import Replaced, Stretch
from .variables import NamedObject, Variable, symbol_of

if TYPE_CHECKING:
    from .forward import Forward


class Algorithm(NamedObject):
    """An arbitrary fixed function from examples of the distribution `on` to a predictor.

    Call it on a `Sample` or a `Stretch`, as in `A(S)` and `A(Replaced(S, i, z))`. Unlike `Learned`, it lets you compare
    the outputs on two samples. With `like`, its output is a parameter of the same kind as that symbol.
    """

    def __new__(cls, name: object, on: Distribution | None = None, *, like: Expression = None) -> Any:
        source = require(on, Distribution)
        if not isinstance(name, Variable):
            kinds = [*map(widened, source.kinds)]
            example = compound("tuple", *kinds) if kinds[1:] else kinds[0]
            output = functions(kinds[0], REALS) if like is None else widened(kind_of(like))
            name = Variable(name, functions(compound("list", example), output))
        return cls.build(kind_of(name), name, source)

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    def __call__(self, sample: object) -> Expression:
        return Call(self.args[0], getattr(sample, "examples", sample))

    def to_term(self, forward: Forward) -> Term:
        return forward.term(self.args[0])


def _stable(A: Expression, loss: Expression, m: Expression, beta: Expression, labels: Expression = None) -> Expression:
    example = kind_of(A)[1][1]
    parts = dict(zip("xy", example[1:], strict=True)) if tag(example) == "tuple" else {"z": example}
    i, j = symbol_of("i", INTEGERS), symbol_of("j", INTEGERS)
    columns = [Variable(letter, functions(INTEGERS, kind)) for letter, kind in parts.items()]
    new, test = ([symbol_of(letter + primes, kind) for letter, kind in parts.items()] for primes in ("'", "''"))

    def together(values: list[Expression]) -> Expression:
        return sp.Tuple(*values) if values[1:] else values[0]

    sample = Stretch(together([column[j] for column in columns]), (j, 1, m))
    claim = abs(loss(A(sample), *test) - loss(A(Replaced(sample, i, together(new))), *test)) <= beta
    if labels is not None:
        claim = sp.Implies(ForAll(labels(columns[1][j]), (j, 1, m)) & labels(new[1]) & labels(test[1]), claim)
    for variable in (*test, *new, *columns):
        claim = ForAll(claim, variable)
    return ForAll(claim, (i, 1, m))


@standard(words="#A is #beta-stable for the loss #loss on #m examples")
def uniformly_stable(A: Expression, loss: Expression, m: Expression, beta: Expression) -> Expression:
    return _stable(A, loss, m, beta)


@standard(words="#A is #beta-stable for the loss #loss on #m examples with labels in #Y")
def uniformly_stable_on(A: Expression, loss: Expression, m: Expression, beta: Expression, Y: Expression) -> Expression:
    return _stable(A, loss, m, beta, Y)


def UniformlyStable(algorithm: Algorithm, loss: Loss, m: object, beta: object) -> Expression:
    """The condition that replacing one of any m examples changes the loss of the algorithm's output by at most β.

    The loss is taken at any example. All the examples have labels that the algorithm's distribution allows.
    """
    (_, (_, example), output), judge = kind_of(require(algorithm, Algorithm)), require(loss, Loss)
    parts = list(example[1:]) if tag(example) == "tuple" else [example]
    if loss.form == PREDICTION and len(parts) == 2 and tag(output) == "function":
        judge = abstracted(lambda h, x, y: loss(h(x), y), {"h": output, "x": parts[0], "y": parts[1]})
    if kind_of(judge) != functions(output, *parts, REALS):
        raise InvalidExpression(f"the {loss} loss does not judge a {describe(output)} on the examples of {algorithm}")
    arguments, labels = (algorithm.args[0], judge, expression(m), beta), algorithm.args[1].labels
    if labels in (None, sp.Reals):
        return uniformly_stable(*arguments)
    return uniformly_stable_on(*arguments, as_set(labels if isinstance(labels, sp.Set) else sp.Range(labels)))
