"""Rademacher complexity: how well a class can follow random signs on a sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..kernel.binding import apply, lam
from ..kernel.build import expect
from ..kernel.terms import INT, Term, node
from . import roles
from .classes import HypothesisClass
from .copies import SignsFor
from .data import Sample
from .definitions import by_own_printer
from .errors import InvalidExpression, Unsupported
from .kinds import INTEGERS, REALS, Expression, describe, functions
from .losses import Loss
from .membership import member_kind, predicate
from .node import Node, require
from .sets import as_set
from .variables import Variable

if TYPE_CHECKING:
    from .forward import Forward

Example = Callable[[Term], Sequence[Term]]  # from an index to the parts of that example


def _together(parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else node("tuple", *parts)


def RandomSigns(sample: Sample) -> Expression:
    """The signs `sigma[i]` of the sample's Rademacher complexities. They are independent of each other and the sample.

    Signs that occur only between the ends of a derivation add no hypothesis to it.
    """
    name = "sigma" if require(sample, Sample).name == "S" else f"sigma_{sample.name}"
    return Variable(name, functions(INTEGERS, REALS), True, SignsFor(sample))


class _Complexity(Node):
    """Its arguments are a class, a sample and, if the class is judged by one, a loss."""

    sign: ClassVar[str]  # in LaTeX, with #2 for the sample or its size

    def __new__(cls, members: object, sample: Sample, loss: Loss | None = None) -> Any:
        members, source = as_set(members), require(sample, Sample).distribution
        wanted = functions(source.kinds[0], REALS) if loss is None else require(loss, Loss).hypothesis_kind(source)
        if member_kind(members) != wanted:
            raise InvalidExpression(
                f"a member of {members} is a {describe(member_kind(members))}, but for its Rademacher complexity on "
                f"{sample} it must be a {describe(wanted)}: make both on one distribution"
            )
        return cls.build(REALS, members, sample, *([] if loss is None else [loss]))

    @property
    def may_lack_a_value(self) -> bool:
        return True

    @property
    def sample(self) -> Sample:
        return require(self.args[1], Sample)

    def _example(self, index: Term, forward: Forward) -> list[Term]:
        """Without a loss, the label is not read."""
        return self.sample.example(index, forward)[: 2 if self.args[2:] else 1]

    def _mean_supremum(self, example: Example, forward: Forward) -> Term:
        signs, size = forward.term(RandomSigns(self.sample)), forward.integer(self.sample.size)
        value = self.args[2].on_example(forward) if self.args[2:] else apply
        members = predicate(forward, self.args[0])
        if members.random or any(forward.term(loss).random for loss in self.args[2:]):
            raise Unsupported(
                f"{self.args[0] if members.random else f'the loss {self.args[2]}'} is random, but a Rademacher "
                "complexity is that of a fixed class and loss: write out the mean that you want, with RandomSigns"
            )

        def correlation(h: Term) -> Term:
            return node("sum", lam(INT, lambda i: apply(signs, i) * value(h, *example(i)), "i"), 1, size) / size

        return expect(node("sup", lam(members.data, correlation, "h"), members))

    def _named(self, meaning: Term, subscript: Term, forward: Forward, *above: Term) -> Term:
        members, _, *loss = self.args
        shown = members.labelled(forward) if isinstance(members, HypothesisClass) else forward.term(members)
        template = self.sign + f"^{{#{3 + len(loss)}}}" * len(above) + (r"(#3 \circ #1)" if loss else "(#1)")
        label = roles.STANDARD, type(self).__name__, "latex", template
        return roles.named(label, meaning, shown, subscript, *map(forward.term, loss), *above)

    def _latex(self, printer: Any) -> str:
        return by_own_printer(self)


class RademacherComplexity(_Complexity):
    """ℛₘ(F) = E sup (1/m) Σ σᵢ f(Xᵢ), over a class or set F of real functions on the sample's inputs.

    With a `loss` it is ℛₘ(ℓ∘H), the same for the losses of the class. Neither the class nor the loss can be random. It
    has a value only where its supremum has.
    """

    sign = r"\mathcal{R}_{#2}"

    def to_term(self, forward: Forward) -> Term:
        meaning = self._mean_supremum(lambda i: self._example(i, forward), forward)
        source = self.sample.distribution
        shown = [] if source.name == "D" else [forward.term(source)]  # the size alone does not tell two laws apart
        return self._named(meaning, forward.integer(self.sample.size), forward, *shown)


class EmpiricalRademacherComplexity(_Complexity):
    """The `RademacherComplexity` with the sample held fixed, so that the mean is over the signs alone. It is random.

    To bound it, derive the bound for fixed points and cite that derivation, as the theorem `rademacher-linear` does.
    """

    sign = r"\hat{\mathcal{R}}_{#2}"

    def to_term(self, forward: Forward) -> Term:
        examples = lam(INT, lambda i: _together(self._example(i, forward)), "i")
        drawn = node("stretch", examples, 1, forward.integer(self.sample.size))

        def parts(example: Term) -> list[Term]:
            return [node("component", example, k) for k in (0, 1)] if example.sort.kind == "tuple" else [example]

        on_any = lam(drawn.sort, lambda z: self._mean_supremum(lambda i: parts(node("member", z, i)), forward), "z")
        return self._named(apply(on_any, drawn), forward.term(self.sample), forward)
