"""Independent copies of a random variable, a sequence or a sample."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from ..kernel.binding import apply, lam
from ..kernel.build import forall
from ..kernel.terms import INT, Term, node, num
from ..theories.signs import random_signs
from .data import Sample
from .errors import InvalidExpression
from .kinds import Expression, kind_of
from .node import expression, text
from .variables import OBJECT, Independence, Origin, RandomVariable, Variable, is_random

if TYPE_CHECKING:
    from .forward import Forward


class Copying(NamedTuple):
    """The copy has the law of the original, or without one is of random signs. It is independent of the others."""

    copy: Term
    original: Term | None
    others: Term


def _variables(parts: Expression, forward: Forward) -> Term:
    """A Sample stands for its sequences."""
    terms = [forward.term(x) for part in parts for x in (part.columns if isinstance(part, Sample) else [part])]
    return terms[0] if len(terms) == 1 else node("tuple", *terms)


class Copy(Origin):
    """Its arguments are the original, and what else the copy is independent of."""

    def __new__(cls, *apart: Expression) -> Any:
        return cls.build(OBJECT, *apart)

    def copying(self, variable: Term, forward: Forward) -> Copying:
        return Copying(variable, forward.term(self.args[0]), _variables(self.args, forward))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        original, others = forward.term(self.args[0]), self.copying(variable, forward).others
        apart, identical = node("independent", variable, others), _is_identical(self.args[0])
        if identical is None:
            return [node("same_law", variable, original), apart]
        alike = forall(
            INT, lambda i: node("same_law", apply(variable, i), apply(original, num(1) if identical else i)), "i"
        )
        return [node("mutual", lam(INT, lambda i: apply(variable, i), "i")), alike, apart]


def _is_identical(sequence: Expression) -> bool | None:
    """Whether an independent sequence was declared to have one law. None for anything else."""
    for origin in getattr(sequence, "origins", ()):
        if isinstance(origin, Independence | Copy):
            return _is_identical(origin.args[0]) if isinstance(origin, Copy) else bool(origin.args[0])
    return None


class GhostSample(Sample):
    """A sample that is independent of its last arguments, the first of which is the original."""

    def __new__(cls, distribution: Expression, size: Expression, name: object, *apart: Expression) -> Any:
        return cls.build(OBJECT, distribution, size, text(name), *apart)

    def copying(self, variable: Term, forward: Forward) -> Copying:
        return Copying(*(_variables(parts, forward) for parts in ([self], self.args[3:4], self.args[3:])))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        copy, _, others = self.copying(variable, forward)
        return [*super().hypotheses(variable, forward), node("independent", copy, others)]

    def parameters(self) -> set[Expression]:
        apart = (part.parameters() if isinstance(part, Sample) else part.free_symbols for part in self.args[3:])
        return super().parameters().union(*apart)


class SignsFor(Origin):
    """That a sequence is of random signs, and is independent of a sample."""

    def __new__(cls, sample: Sample) -> Any:
        return cls.build(OBJECT, sample)

    def copying(self, variable: Term, forward: Forward) -> Copying:
        return Copying(variable, None, _variables(self.args, forward))

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return random_signs(variable, _variables(self.args, forward))

    def parameters(self) -> set[Expression]:
        return set(self.args[0].parameters())


def IndependentCopy(original: object, *others: object, name: str = "") -> Expression:
    """A new variable, sequence or `Sample` with the original's law, independent of it and the `others` together.

    Its default `name` is the original's with a prime. A copy that occurs only between the ends of a derivation adds no
    hypothesis to it.
    """
    source, *rest = expression((original, *others))
    if not isinstance(source, Sample) and not (isinstance(source, Variable | RandomVariable) and is_random(source)):
        raise InvalidExpression(f"only a random variable, a random sequence or a Sample has a copy, not {source}")
    name = text(name or f"{source.name}'").name
    if any(part.name == name for part in sp.Tuple(source, *rest).atoms(Variable, sp.Symbol, Sample)):
        raise InvalidExpression(f"the copy of {source} needs a name of its own, and {name} is taken: give name=")
    if isinstance(source, Sample):
        return GhostSample(source.distribution, source.size, name, source, *rest)
    return Variable(name, kind_of(source), True, Copy(source, *rest))


def copying_of(variable: Term, forward: Forward) -> Copying | None:
    """None, unless the variable is a copy or a part of one."""
    origins = getattr(forward.table.symbols.get(variable), "origins", ())
    return next(
        (one.copying(variable, forward) for one in origins if isinstance(one, Copy | GhostSample | SignsFor)), None
    )
